"""What travels to a worker and back. It is all bytes, so only the two ends need our code."""

import pickle
import time
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, Protocol

Chunk = list[bytes]  # pickled items

_MOST_ITEMS = 2_000
_MOST_BYTES = 2**20
_GROWTH = 4


class Done(NamedTuple):
    results: list[Any]
    error: Exception | None  # raised by the item after the last result
    seconds: float  # of CPU, so that a busy machine does not shrink the chunks


class Crew(Protocol):
    """Workers that all do the same work."""

    chunk_seconds: float  # long enough to hide the cost of sending a chunk

    @property
    def has_room(self) -> bool: ...

    def submit(self, chunk: Chunk) -> None: ...

    def oldest(self) -> bytes:
        """Wait for what `work_through` makes of the earliest chunk not yet collected."""


def work_through(work: Callable[[Any], Any], chunk: Chunk) -> bytes:
    """Return a pickled `Done`."""
    results, failure, start = [], None, time.thread_time()
    try:
        for item in chunk:
            results.append(work(pickle.loads(item)))
    except Exception as error:
        failure = error
    return pickle.dumps(Done(results, failure, time.thread_time() - start))


class Cutter:
    """Cuts items into chunks, each about as long in the doing as is asked.

    An item may take microseconds or seconds, so the size follows the clock. No result does.
    """

    def __init__(self, items: Iterable[Any], seconds: float) -> None:
        self._items, self._seconds, self._size = iter(items), seconds, 1
        self.error: Exception | None = None  # what ended the items early

    def cut(self) -> Chunk:
        """Return the next chunk, which is empty at the end."""
        chunk: Chunk = []
        weight = 0
        try:
            for item in () if self.error else self._items:
                chunk.append(pickle.dumps(item))
                weight += len(chunk[-1])
                if len(chunk) >= self._size or weight >= _MOST_BYTES:
                    break
        except Exception as error:
            self.error = error
        return chunk

    def learn(self, done: Done) -> None:
        growth = min(self._seconds / done.seconds, _GROWTH) if done.seconds else _GROWTH
        self._size = max(1, min(round(len(done.results) * growth), _MOST_ITEMS))
