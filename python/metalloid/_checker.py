import contextlib
import json
import threading
import warnings
from collections.abc import Callable, Iterator

from . import _native
from ._errors import CheckError, CheckWarning, Error, Report

_OFF, _ON, _STRICT = range(3)


# The library has one mode and one list of reports for all threads.
_lock = threading.RLock()
_modes: list[int] = []  # the one from before the first open block, and then that of each


@contextlib.contextmanager
def check(*, strict: bool = False) -> Iterator[None]:
    """Runs the block's kernels, and those of other threads meanwhile, on the CPU under the checker.

    A call with a fault raises CheckError. Lesser findings are a CheckWarning, or with `strict` an error.
    """
    mode = _STRICT if strict else _ON
    with _lock:
        if not _modes:
            _modes.append(_native.check_mode())
        _modes.append(mode)
        _native.set_check_mode(max(_modes))
        _native.set_prints_check_reports(False)
    try:
        yield
    finally:
        with _lock:
            del _modes[_modes.index(mode, 1)]
            _native.set_check_mode(max(_modes))
            if len(_modes) == 1:
                _modes.clear()
                _native.set_prints_check_reports(True)


def checked(run: Callable[[], float]) -> float:
    """Calls a kernel, and hands what the checker found in it to the kernel's caller."""
    failure = None
    seconds = 0.0
    with _lock:
        _native.take_check_reports()  # These are of a call that began before the mode changed.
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
