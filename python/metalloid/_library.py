import copy
import os
import textwrap
import warnings
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TypedDict, Unpack

from . import _native
from ._checker import checked
from ._errors import CompileWarning

StrPath = str | os.PathLike[str]


class Options(TypedDict, total=False):
    macros: Mapping[str, str | int | float]
    include: Iterable[StrPath]
    language_version: str
    fast_math: bool
    logging: bool
    warnings: str | Iterable[str]
    device: str | None


class Kernel:
    """One kernel of a library."""

    def __init__(self, program: _native.Program, name: str, device: str | None) -> None:
        self.name = name
        self._program = program
        self._device = device
        self._constants: dict[str, object] = {}
        self._prepared: _native.Kernel | None = None

    def __call__(self, /, *arguments: object, **named: object) -> None:
        """Runs the kernel. Its arguments go by position or by name, beside these options:

        grid: the threads, as one to three integers; or threadgroups: the number of threadgroups. The default
            is a thread for each texel of the first texture that the kernel writes to.
        threadgroup: the threads in each. The default is 256 in all.
        device: "cpu", "cuda" or "cuda:N". The default is that of the arrays, else of the library.
        """
        kernel = self._prepared or self._prepare()
        if _native.check_mode():
            checked(lambda: kernel.call(arguments, named, self._device, False))
        else:
            kernel.call(arguments, named, self._device, False)

    def time(self, /, *arguments: object, **named: object) -> float:
        """Runs the kernel once as a call does, waits, and returns the seconds that the device took."""
        kernel = self._prepared or self._prepare()
        if _native.check_mode():
            return checked(lambda: kernel.call(arguments, named, self._device, True))
        return kernel.call(arguments, named, self._device, True)

    def specialize(self, /, **constants: object) -> "Kernel":
        """This kernel with values for its function constants."""
        kernel = copy.copy(self)
        kernel._constants = self._constants | constants
        kernel._prepare()
        return kernel

    @property
    def signature(self) -> str:
        """The parameters that a call gives arguments for, as "twice(float* x, float* y)"."""
        return (self._prepared or self._prepare()).signature

    def __repr__(self) -> str:
        return f"<metalloid.Kernel {self.name}>"

    # This waits for the first use, since a kernel may need its constants first.
    def _prepare(self) -> _native.Kernel:
        self._prepared = _native.Kernel(self._program, self.name, self._constants)
        return self._prepared


class Library:
    """Compiled kernels, as attributes or items. It has no public members that could hide one."""

    def __init__(self, contents: bytes, path: StrPath, options: Options) -> None:
        if unknown := options.keys() - Options.__annotations__.keys():
            raise TypeError(f"there is no option {min(unknown)!r}; there are {', '.join(Options.__annotations__)}")
        include, macros = options.get("include", ()), options.get("macros", {})
        if not isinstance(macros, Mapping) or any(not isinstance(name, str) or macros[name] is None for name in macros):
            raise TypeError("macros takes a dictionary of names and their values")
        device, flags = options.get("device"), options.get("warnings", ())
        self._device = None if device is None else _native.resolve_device(str(device))
        self._program = _native.Program(
            contents,
            os.fsencode(path),
            {name: str(int(value) if isinstance(value, bool) else value) for name, value in macros.items()},
            [os.fsencode(folder) for folder in ([include] if isinstance(include, str | os.PathLike) else include)],
            str(options.get("language_version", "")),
            bool(options.get("fast_math", True)),
            bool(options.get("logging", False)),
            flags.split() if isinstance(flags, str) else [str(flag) for flag in flags],
        )
        self._kernels = {name: Kernel(self._program, name, self._device) for name in self._program.kernel_names}
        # As real attributes, they are found quickly and show in dir().
        vars(self).update(self._kernels | vars(self))
        if self._program.warnings:
            warnings.warn(self._program.warnings, CompileWarning, stacklevel=3)

    def __getitem__(self, name: str) -> Kernel:
        if name not in self._kernels:
            raise KeyError(self._absence(name))
        return self._kernels[name]

    def __getattr__(self, name: str) -> Kernel:
        raise AttributeError(name if name.startswith("_") else self._absence(name))

    def __iter__(self) -> Iterator[str]:
        return iter(self._kernels)

    def __repr__(self) -> str:
        return f"<metalloid.Library of {self._summary()}>"

    def _summary(self) -> str:
        return textwrap.shorten(", ".join(self._kernels), 300) or "no kernels"

    def _absence(self, name: str) -> str:
        return f"there is no kernel {name!r}; the library has {self._summary()}"


def compile(source: str, **options: Unpack[Options]) -> Library:
    """Compiles Metal Shading Language source.

    macros: names and values, as for -D.
    include: folders to look for included files in.
    language_version: as "3.1". The default is 3.2, or 4.0 with METALLOID_APPLE_GPU.
    fast_math: true by default, as on Apple's systems.
    logging: whether os_log prints.
    warnings: the compiler's options for them, as ["-Wall", "-Werror=portability"].
    device: where the kernels run, unless a call says otherwise.
    """
    if not isinstance(source, str):
        raise TypeError(f"compile takes source text, not {type(source).__name__}; load takes a path")
    return Library(source.encode(), "program_source", options)


def load(path: StrPath, **options: Unpack[Options]) -> Library:
    """Compiles a source file with the options of `compile`, or opens a .metallib or .air file."""
    return Library(Path(path).read_bytes(), path, options)
