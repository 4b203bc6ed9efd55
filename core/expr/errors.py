"""The ways in which work on an expression stops. Each message names the cause."""


class UnreadableError(Exception):
    """The text is not, as a whole, something that the grammar reads."""


class UndefinedError(Exception):
    """The expression has no value at this point."""


class UndecidedError(Exception):
    """The question cannot be settled either way."""


class TooLargeError(UndecidedError):
    """The work would pass one of the bounds in `core.common.limits`."""
