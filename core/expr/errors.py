"""The errors that stop work on an expression, and the guards on its steps and its stack."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import ParamSpec, TypeVar

from core.common.budget import Budget
from core.common.limits import ARITHMETIC_STEPS

P = ParamSpec("P")
T = TypeVar("T")


class UnreadableError(Exception):
    """The text is not, as a whole, something that the grammar reads."""


class UndefinedError(Exception):
    """The expression has no value at this point."""


class UndecidedError(Exception):
    """The question cannot be settled either way."""


class TooLargeError(UndecidedError):
    """The work would pass one of the bounds in `core.common.limits`."""


def step_budget(steps: int = ARITHMETIC_STEPS) -> Budget:
    """Return a budget that raises TooLargeError once its steps are used up."""
    return Budget(steps, lambda most: TooLargeError(f"it takes more than {most:,} steps of work"))


def retry_on_new_stack(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Call a pure function, and call it again on a new thread if it runs out of stack.

    A new thread's stack is empty, so the result does not depend on how deep the caller is.
    Raise TooLargeError if that stack runs out too.
    """
    with suppress(RecursionError):
        return work(*args, **kwargs)
    with ThreadPoolExecutor(1) as pool, suppress(RecursionError):
        return pool.submit(work, *args, **kwargs).result()
    raise TooLargeError("it is nested more deeply than Python's stack allows")
