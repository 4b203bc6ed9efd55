"""The work budget of one word problem."""

from core.common import limits
from core.common.budget import Budget
from core.common.errors import Code, RefusalError, Span


def budget_for(text: str) -> Budget:
    """Return a fresh budget for a problem. A step is about as much as comparing two records."""

    def exceeded(steps: int) -> RefusalError:
        message = f"working this out takes more than {steps:,} steps"
        return RefusalError(Code.TOO_LARGE, message, Span(0, len(text)))

    return Budget(limits.PROBLEM_STEPS, exceeded)
