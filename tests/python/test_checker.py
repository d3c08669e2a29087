import subprocess
import sys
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


def test_the_pytest_option():
    Path("test_it.py").write_text(f"""
import metalloid, numpy
def test_it():
    metalloid.load({str(PATH)!r}).twice([1], numpy.zeros(2, "f4"), grid=2)
""")
    run = [sys.executable, "-m", "pytest", "-p", "pytest_metalloid"]
    assert subprocess.run(run, capture_output=True).returncode == 0
    assert b"CheckError" in subprocess.run([*run, "--metalloid-check"], capture_output=True).stdout
