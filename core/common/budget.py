"""Bounds work by counting steps, so that a limit is the same on every machine."""

from collections.abc import Callable


class Budget:
    """The steps that one piece of work may still take.

    Args:
        steps: How many steps are allowed.
        exceeded: Makes the error to raise once they are used up, from the number allowed.
    """

    def __init__(self, steps: int, exceeded: Callable[[int], Exception]) -> None:
        self.steps = self.left = steps
        self._exceeded = exceeded

    def spend(self, steps: int) -> None:
        """Count steps, and raise if that takes the work past its limit."""
        self.left -= steps
        if self.left < 0:
            raise self._exceeded(self.steps)
