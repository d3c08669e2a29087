"""Runs Metal compute kernels on Linux, on the CPU or an NVIDIA GPU."""

from . import _native
from ._checker import check
from ._errors import CheckError, CheckWarning, CompileError, CompileWarning, Error, Report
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
    "check",
    "compile",
    "default_device",
    "devices",
    "load",
    "matmul",
]
__version__ = _native.version()


def devices() -> list[str]:
    """The names of the GPUs, and then "cpu"."""
    return _native.devices()


def default_device() -> str:
    """The device that METALLOID_DEVICE names, else the first GPU, else the CPU."""
    return _native.resolve_device("")
