import multiprocessing
import os
import re
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from kernels import PATH, floats, library
from numpy.testing import assert_array_equal

import metalloid

STORE = "kernel void store(device float* y) { *y = VALUE; }"


def stored(source):
    y = floats(1)
    source.store(y, grid=1)
    return y[0]


def test_options():
    assert stored(metalloid.compile(STORE, macros={"VALUE": 2.5})) == 2.5
    assert stored(metalloid.compile(STORE, macros={"VALUE": True}, device="cpu")) == 1
    assert stored(metalloid.compile(STORE, macros={"VALUE": "__METAL_VERSION__"}, language_version="3.1")) == 310
    assert (
        stored(metalloid.compile(STORE, macros={"VALUE": "__METAL_VERSION__"}, language_version=3.0, fast_math=0))
        == 300
    )
    with pytest.raises(TypeError, match="no option 'macro'"):
        metalloid.compile(STORE, macro={})
    for macros in (["VALUE"], {"VALUE": None}, {1: 1}):
        with pytest.raises(TypeError, match="macros takes a dictionary"):
            metalloid.compile(STORE, macros=macros)


def test_a_file_as_people_save_it_finds_its_includes():
    more = Path(os.fsdecode(b"caf\xe9 <&> $x"))
    for folder in ("my kernels", more):
        Path(folder).mkdir()
    (more / "far.h").write_text("#define FAR 1\n")
    Path("my kernels/k.metal").write_bytes(
        b'\xef\xbb\xbf// caf\xe9\r\n#include "near.h"\r\n#include <far.h>\r\n' + STORE.encode()
    )
    for near in (10, 20):
        Path("my kernels/near.h").write_text(f"#define VALUE {near} + FAR\n")
        assert stored(metalloid.load("my kernels/k.metal", include=[more])) == near + 1


def test_a_compiled_library():
    subprocess.run(["metal", PATH, "-o", "k.metallib"], check=True)
    compiled, y = metalloid.load("k.metallib"), floats(2)
    compiled.twice([3, 4], y, grid=2)
    assert_array_equal(y, [6, 8])
    assert list(compiled) == list(library)
    for option in ({"macros": {"A": 1}}, {"fast_math": False}):
        with pytest.raises(ValueError, match="k.metallib is already compiled"):
            metalloid.load("k.metallib", **option)


def test_diagnostics():
    Path("bad.metal").write_text("\n" + STORE)
    Path("bad.metallib").write_text("MTLB")
    with pytest.raises(metalloid.CompileError, match=r"bad.metal:2:\d+: error: .*VALUE"):
        metalloid.load("bad.metal")
    with pytest.raises(metalloid.CompileError, match="bad.metallib"):
        metalloid.load("bad.metallib")
    with pytest.raises(FileNotFoundError):
        metalloid.load("absent.metal")
    with pytest.warns(metalloid.CompileWarning, match="careful"):
        metalloid.compile("#warning careful")
    with pytest.raises(AttributeError, match="no kernel 'stor'; the library has store"):
        _ = metalloid.compile(STORE, macros={"VALUE": 1}).stor


def test_function_constants():
    y, scaled = floats(2), library.affine.specialize(line=np.array([2, 1]), has_bias=False)
    scaled(y, grid=2)
    scaled.specialize(has_bias=True)(y, [10, 20], grid=2)
    assert_array_equal(y, [13, 27])
    with pytest.raises(TypeError, match="no function constant 'slope'; it uses .*line"):
        library.affine.specialize(slope=1)
    with pytest.raises(ValueError, match="'line'.*float2"):
        library.affine.specialize(line=1, has_bias=False)


def test_other_threads_run_while_a_kernel_does():
    y, moments = np.ones(1, np.uint32), []
    library.spin(y, 1, grid=1)
    done = threading.Event()

    def tick():
        while not done.wait(0.001):
            moments.append(time.monotonic())

    ticker = threading.Thread(target=tick)
    ticker.start()
    start = time.monotonic()
    seconds = library.spin.time(y, 50_000_000, grid=1)
    end = time.monotonic()
    done.set()
    ticker.join()
    assert 0 < seconds <= end - start
    assert sum(start < moment < end for moment in moments) > 5


def test_threads_share_a_kernel():
    def total(step):
        y = floats(1)
        for _ in range(50):
            library.add(y, step, 1, grid=1)
        return y[0]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(total, range(8))) == [50 * step for step in range(8)]


def work_out(value):
    x = np.full((512, 512), value, np.float32)
    library.twice(x, x, grid=x.size)
    return metalloid.matmul(x, x)[-1, -1] + stored(metalloid.compile(STORE, macros={"VALUE": value}))


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_forked_children_work_on_the_cpu_and_are_refused_a_gpu():
    assert work_out(1) == 2049
    with multiprocessing.get_context("fork").Pool(2) as pool:
        results = pool.map_async(work_out, [2, 3])
        if metalloid.default_device() == "cpu":
            assert results.get(120) == [8194, 18435]
        else:
            with pytest.raises(metalloid.Error, match="forked"):
                results.get(120)
    assert work_out(1) == 2049


def test_an_interrupt_leaves_the_library_usable():
    y = floats(1)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A job in the background starts with it ignored.
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
        while True:
            library.spin(np.ones(1, np.uint32), 1_000_000, grid=1)
    library.twice([4], y, grid=1)
    assert y[0] == 8


def test_a_type_checker_knows_the_package():
    Path("user.py").write_text("""
import metalloid
with metalloid.check(strict=True):
    reveal_type(metalloid.load("k.metal", macros={"N": 1}).twice.specialize(n=1).time([1], grid=1))
metalloid.compile("", fastmath=True)
""")
    settings = os.environ | {"MYPYPATH": str(Path(metalloid.__file__).parents[1])}
    said = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "user.py"], env=settings, capture_output=True, text=True
    ).stdout
    assert re.search(r'user.py:4: note: Revealed type is "(builtins.)?float"\nuser.py:5: error: .*"fastmath"', said), (
        said
    )
    assert "Found 1 error" in said
