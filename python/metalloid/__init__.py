"""Runs Metal compute kernels on Linux, on the CPU or an NVIDIA GPU."""

from . import _native
from ._checker import check
from ._errors import CheckError, CheckWarning, CompileError, CompileWarning, Error, Report, StrideWarning
from ._library import Kernel, Library, compile, load
from ._matmul import matmul

__all__ = [
    "CheckError",
    "CheckWarning",
    "CompileError",
    "CompileWarning",
    "Error",
    "Kernel",
    "Library",
    "Report",
    "StrideWarning",
    "check",
    "compile",
    "default_device",
    "devices",
    "load",
    "matmul",
    "sampler",
    "strided",
    "texture",
]
__version__ = _native.version()


def strided(view: object) -> object:
    """An argument that gives a kernel the view's own memory, for a kernel that follows the strides itself.

    The kernel's pointer is to the view's first element. Nothing is packed, so the kernel may also write to it.
    """
    return _native.Strided(view)


def texture(array: object, *, format: str = "", mipmaps: bool = False) -> object:
    """An argument for a texture, where the array alone does not say enough.

    format: a pixel format, as "BGRA8Unorm_sRGB". The default follows from the dtype and the last axis.
    mipmaps: whether each call makes all the levels below the array's.
    """
    return _native.Texture(array, str(format), bool(mipmaps))


def sampler(**options: str) -> object:
    """An argument for a sampler, with the words of MSL's own: `sampler(filter="linear", address="repeat")`.

    The options are coord, filter, mag_filter, min_filter, mip_filter, address, s_address, t_address, r_address,
    border_color and compare_func.
    """
    return _native.Sampler({name: str(value) for name, value in options.items()})


def devices() -> list[str]:
    """The names of the GPUs, and then "cpu"."""
    return _native.devices()


def default_device() -> str:
    """The device that METALLOID_DEVICE names, else the first GPU, else the CPU."""
    return _native.resolve_device("")
