"""Counts the work on a problem, so that no text can take long, on any machine or in any thread."""

from core.model import limits
from core.model.errors import Code, RefusalError, Span


class Effort:
    """The steps left for one problem. A step is about as much as comparing two records."""

    def __init__(self, text: str) -> None:
        self.left = limits.PROBLEM_STEPS
        self.length = len(text)

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            message = f"working this out takes more than {limits.PROBLEM_STEPS:,} steps"
            raise RefusalError(Code.TOO_LARGE, message, Span(0, self.length))
