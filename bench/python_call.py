"""Usage: python_call.py PROGRAM

Times a small dispatch from Python beside the same one from C++. PROGRAM is the build's bin/python_call.
On a GPU the arrays are PyTorch's.
"""

import importlib
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import metalloid

CALLS, ROUNDS, THREADS = 2000, 7, 256


def microseconds(x: object, y: object, after_each: Callable[[], None], after_all: Callable[[], None]) -> float:
    library = metalloid.load(Path(__file__).parents[1] / "examples/twice/twice.metal")
    times = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        for _ in range(CALLS):
            library.twice(x, y, grid=THREADS)
            after_each()
        after_all()
        times.append(time.perf_counter() - start)
    return 1e6 * min(times) / CALLS


def nothing() -> None:
    pass


queued, awaited = map(float, subprocess.check_output(sys.argv[1]).split())
if metalloid.default_device() == "cpu":
    x, y = importlib.import_module("numpy").zeros((2, THREADS), "float32")
    rows = [("With a wait", awaited, microseconds(x, y, nothing, nothing))]
else:
    torch = importlib.import_module("torch")
    x, y = torch.zeros(2, THREADS, device=metalloid.default_device())
    wait = torch.cuda.current_stream().synchronize
    rows = [
        ("Queued", queued, microseconds(x, y, nothing, wait)),
        ("With a wait", awaited, microseconds(x, y, wait, wait)),
    ]
for name, native, python in rows:
    print(f"{name}: {native:.1f} µs from C++, {python:.1f} µs from Python")
