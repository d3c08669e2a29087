import contextlib
import json
import warnings
from collections.abc import Callable, Iterator

from . import _native
from ._errors import CheckError, CheckWarning, Error, Report

_OFF, _ON, _STRICT = range(3)


@contextlib.contextmanager
def check(*, strict: bool = False) -> Iterator[None]:
    """Runs the block's kernels, and those of other threads meanwhile, on the CPU under the checker.

    A call with a fault raises CheckError. Lesser findings are a CheckWarning, or with `strict` an error.
    """
    before = _native.check_mode()
    _native.set_check_mode(max(before, _STRICT if strict else _ON))
    _native.set_prints_check_reports(False)
    try:
        yield
    finally:
        _native.set_check_mode(before)
        _native.set_prints_check_reports(before == _OFF)


def checked(run: Callable[[], float]) -> float:
    """Calls a kernel, and hands what the checker found in it to the kernel's caller."""
    failure = None
    seconds = 0.0
    try:
        seconds = run()
    except Error as error:
        failure = error
    reports: list[Report] = json.loads(_native.take_check_reports())
    for report in reports:
        if report["severity"] == "warning":
            warnings.warn(report["text"], CheckWarning, stacklevel=3)
    if errors := [report for report in reports if report["severity"] == "error"]:
        raise CheckError("\n".join(report["text"] for report in errors), reports)
    if failure:
        raise failure
    return seconds
