"""Work on many problems: in order, in bounded memory, on any number of processes."""

import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import islice
from typing import TypeVar

from core.parse.grammar import load_grammar
from core.pipeline import Refused, Solved, solve_with

T = TypeVar("T")
R = TypeVar("R")

_CHUNK = 32  # enough work to hide the cost of sending it, and little to wait for on Ctrl-C


class Engine:
    """The pipeline with one grammar, which can be sent to another process."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.grammar = load_grammar(source)

    def solve(self, text: str) -> Solved | Refused:
        return solve_with(text, self.grammar)

    def __reduce__(self) -> tuple[type["Engine"], tuple[str]]:
        # A compiled grammar holds closures, so each process loads its own.
        return Engine, (self.source,)


def ordered_map(work: Callable[[T], R], items: Iterable[T], jobs: int) -> Generator[R, None, None]:
    """Do what `map` does, on `jobs` processes, reading only a little ahead of the results."""
    if jobs == 1:
        yield from map(work, items)
        return
    remaining = iter(items)
    pending: deque[Future[list[R]]] = deque()
    pool = ProcessPoolExecutor(jobs, initializer=_leave_interrupts_to_the_parent)
    try:
        while chunk := list(islice(remaining, _CHUNK)):
            pending.append(pool.submit(_work_through, work, chunk))
            while pending and (len(pending) > 2 * jobs or pending[0].done()):
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _work_through(work: Callable[[T], R], chunk: list[T]) -> list[R]:
    return [work(item) for item in chunk]


def _leave_interrupts_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
