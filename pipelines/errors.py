"""The faults that are reported to the operator as one line, with no traceback."""


class TadoruError(Exception):
    """A cause that the operator can act on. The message is shown as it is."""


class UnreadablePageError(Exception):
    """A page past a stated limit. It is skipped and counted under its message."""
