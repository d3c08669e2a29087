import sys
import traceback
import warnings
from collections.abc import Sequence
from typing import Any

Report = dict[str, Any]
"""One finding of the checker, with the keys of its JSON form."""


class Error(RuntimeError):
    """A device is absent, or could not do its work."""


class CompileError(Error):
    """The message holds the compiler's diagnostics."""


class CheckError(Error):
    """The checker found a fault in a kernel."""

    def __init__(self, message: str, reports: Sequence[Report] = ()) -> None:
        super().__init__(message)
        self.reports = list(reports)


class CompileWarning(UserWarning):
    """The source compiled, with warnings."""


class CheckWarning(UserWarning):
    """A kernel or a call does something that works here, but is outside the specification or fails on a Mac."""


class StrideWarning(UserWarning):
    """A kernel got a packed copy of a strided view, to which the view's strides do not apply."""


def warn_of_packing(subject: str) -> None:
    callers = (frame.f_globals.get("__package__") for frame, _ in traceback.walk_stack(sys._getframe()))
    outside = next((level for level, package in enumerate(callers, 1) if package != __package__), 1)
    warnings.warn(
        f"{subject}: the array is strided, and the kernel gets a copy that is packed in C order. Pass "
        "metalloid.strided(array) if the kernel takes the strides, or else a contiguous array",
        StrideWarning,
        stacklevel=outside,
    )
