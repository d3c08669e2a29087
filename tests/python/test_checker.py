import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from kernels import PATH, floats, library

import metalloid


def test_a_race_raises_each_time_with_its_report():
    racy = metalloid.load(PATH, macros={"RACY": 1})
    for _ in range(2):
        with (
            pytest.raises(metalloid.CheckError, match=r"(?s)data race.*kernels.metal:\d+") as caught,
            metalloid.check(),
        ):
            racy.reverse(np.arange(64, dtype=np.int32), 64, grid=64)
        assert caught.value.reports[0]["variable"] == "stage"


def test_bounds_are_those_of_the_array():
    whole = floats(8)
    with pytest.raises(metalloid.CheckError, match="out of bounds"), metalloid.check():
        library.twice(floats(8), whole[:4], grid=8)
    assert list(whole) == [0, 2, 4, 6, 4, 5, 6, 7]


def test_warnings_are_errors_only_if_strict():
    y = np.zeros(1, np.int32)
    with pytest.warns(metalloid.CheckWarning, match="same value"), metalloid.check():
        library.same_value(y, grid=64)
    with pytest.raises(metalloid.CheckError), metalloid.check(strict=True):
        library.same_value(y, grid=64)
    library.same_value(y, grid=64)


def test_each_thread_gets_its_own_faults():
    def faults(threads):
        count = 0
        for _ in range(100):
            try:
                with metalloid.check():
                    library.twice(floats(4), floats(2), grid=threads)
            except metalloid.CheckError:
                count += 1
        return count

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(faults, [2, 3, 2, 3])) == [0, 100, 0, 100]


def test_blocks_may_end_in_any_order():
    y = np.zeros(1, np.int32)
    first, second = metalloid.check(), metalloid.check(strict=True)
    first.__enter__()
    with second:
        first.__exit__(None, None, None)
        with pytest.raises(metalloid.CheckError):
            library.same_value(y, grid=64)
    with warnings.catch_warnings(action="error"):
        library.same_value(y, grid=64)


def test_the_pytest_option():
    Path("test_it.py").write_text(f"""
import metalloid, numpy
def test_it():
    metalloid.load({str(PATH)!r}).twice([1], numpy.zeros(2, "f4"), grid=2)
""")
    run = [sys.executable, "-m", "pytest", "-p", "pytest_metalloid"]
    assert subprocess.run(run, capture_output=True).returncode == 0
    assert b"CheckError" in subprocess.run([*run, "--metalloid-check"], capture_output=True).stdout
