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
    """A kernel does something that works on Apple's GPUs, but is outside the specification."""
