"""How a check fails."""


class FaultError(Exception):
    """The first thing found wrong with a proof."""
