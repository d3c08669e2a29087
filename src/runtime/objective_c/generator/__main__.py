import argparse
import sys
from collections.abc import Iterable
from pathlib import Path

from .header import header_lines
from .implementation import implementation_lines
from .reader import read_api
from .statements import DescriptionError

# Each framework's namespace, and the headers that it builds on.
FRAMEWORKS = {
    "Metal": ("MTL", ["Foundation/Foundation.h"]),
    "MetalPerformanceShaders": ("MPS", ["Metal/Metal.h", "simd/simd.h"]),
}


def write(path: Path, lines: Iterable[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(["// Generated from the C++ headers.", *lines, ""]))


def main() -> None:
    parser = argparse.ArgumentParser(description="Makes the Objective-C API of Metal and MPS from the C++ headers.")
    parser.add_argument("cpp_include", type=Path, help="the folder that holds Metal/Metal.hpp")
    parser.add_argument("objc_include", type=Path, help="the folder that gets Metal/Metal.h")
    parser.add_argument("source", type=Path, help="the file that gets the methods")
    arguments = parser.parse_args()
    try:
        api = read_api(
            [header for name in FRAMEWORKS for header in sorted(arguments.cpp_include.glob(f"{name}/*.hpp"))]
        )
    except DescriptionError as error:
        sys.exit(str(error))
    for name, (namespace, imported) in FRAMEWORKS.items():
        write(arguments.objc_include / name / f"{name}.h", header_lines(namespace, imported, api))
    write(arguments.source, implementation_lines(api))


main()
