"""Gives work that recurses the same room, however deep its caller's stack already is."""

from collections.abc import Callable
from contextlib import suppress
from typing import ParamSpec, TypeVar

from core.expr.errors import TooLargeError

P = ParamSpec("P")
T = TypeVar("T")


def with_room(work: Callable[P, T], *arguments: P.args, **named: P.kwargs) -> T:
    """Do pure work. If it runs out of stack, do it again on a new thread, whose stack is empty."""
    with suppress(RecursionError):
        return work(*arguments, **named)
    from concurrent.futures import ThreadPoolExecutor  # seldom needed

    with ThreadPoolExecutor(1) as pool, suppress(RecursionError):
        return pool.submit(work, *arguments, **named).result()
    raise TooLargeError("it is nested more deeply than Python's stack allows")
