"""Python runs this as it starts under `metalloid exec`, in worker processes too.

It lets ctypes open Apple's libraries by their names on macOS, and makes platform.mac_ver answer. It imports neither
module, so that a program that uses neither starts as fast as before. Any Python 3.7 or later may run it.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import PathFinder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from importlib.machinery import ModuleSpec
    from typing import Any

HERE = os.path.dirname(os.path.abspath(__file__))
SDK = os.path.dirname(HERE)


def provided_library(name: str) -> str | None:
    """What stands for a framework or a library of macOS, by its bare name."""
    if name in ("Accelerate", "vecLib"):
        bundled = os.path.join(os.path.dirname(SDK), "libopenblas.so.0")
        return bundled if os.path.exists(bundled) else "libopenblas.so.0"
    path = os.path.join(SDK, "lib", f"lib{name}.so")
    return path if os.path.exists(path) else None


def translated(path: str) -> str:
    name = os.path.basename(path)
    if os.path.exists(path):
        return path
    if f"{name}.framework/" in path:
        library = provided_library(name)
        if library is None:
            raise OSError(f"Metalloid has no framework '{name}'")
        return library
    if name.startswith("lib") and name.endswith(".dylib"):
        stem = name[3:].split(".")[0]
        return provided_library("System" if stem in ("c", "m", "dl", "pthread", "dispatch") else stem) or path
    return path


def patch_ctypes(ctypes: Any) -> None:
    initialise = ctypes.CDLL.__init__

    def __init__(self: Any, name: Any, *arguments: Any, **options: Any) -> None:
        if isinstance(name, (str, bytes, os.PathLike)):
            name = translated(os.fsdecode(name))
        initialise(self, name, *arguments, **options)

    ctypes.CDLL.__init__ = __init__


def patch_ctypes_util(util: Any) -> None:
    find_on_system = util.find_library

    def find_library(name: str) -> Any:
        return provided_library(name) or find_on_system(name)

    util.find_library = find_library


def patch_platform(platform: Any) -> None:
    import functools

    @functools.lru_cache(maxsize=1)
    def release() -> str:
        import subprocess

        return subprocess.check_output([os.path.join(SDK, "bin", "sw_vers"), "-productVersion"], text=True).strip()

    def mac_ver(*_defaults: Any, **_named_defaults: Any) -> tuple[str, tuple[str, str, str], str]:
        return release(), ("", "", ""), platform.machine()

    platform.mac_ver = mac_ver


PATCHES: dict[str, Callable[[Any], None]] = {
    "ctypes": patch_ctypes,
    "ctypes.util": patch_ctypes_util,
    "platform": patch_platform,
}


class Patcher:
    """Finds those modules where Python would, and patches each once it has run."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None = None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target) if name in PATCHES else None
        if spec is None or spec.loader is None:
            return None
        loader: Any = spec.loader
        run = loader.exec_module

        def exec_module(module: Any) -> None:
            run(module)
            # The loader of a zip file serves other modules too.
            if module.__name__ == name:
                PATCHES[name](module)

        loader.exec_module = exec_module
        return spec


def run_next_sitecustomize() -> None:
    """Runs the module that this one hides, in its place."""
    spec = PathFinder.find_spec(__name__, [folder for folder in sys.path if os.path.abspath(folder) != HERE])
    if spec is not None and spec.loader is not None:
        from importlib.util import module_from_spec

        sys.modules[__name__] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[__name__])


for loaded in PATCHES.keys() & sys.modules.keys():
    PATCHES[loaded](sys.modules[loaded])
sys.meta_path.insert(0, Patcher)
run_next_sitecustomize()
