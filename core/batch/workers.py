"""Who does a batch. The results, their order and any error are those of one process."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from core.batch.chunks import Crew, Cutter, Done
from core.common.errors import InputError

T = TypeVar("T")
R = TypeVar("R")


@dataclass(frozen=True)
class Workers:
    """The options `--jobs` and `--scheduler`."""

    jobs: int = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.jobs < 1:
            raise InputError(f"jobs must be at least 1, not {self.jobs}")
        if self.scheduler is not None and self.jobs > 1:
            raise InputError("give --jobs or --scheduler, not both")

    @contextmanager
    def map(self, work: Callable[[T], R], items: Iterable[T]) -> Iterator[Iterator[R]]:
        """Do what `map` does, reading only a little ahead. The work ends with the block.

        The work, the items and the results must all be picklable.
        """
        if self.scheduler is not None:
            from core.batch.cluster import cluster

            with cluster(work, self.scheduler) as crew:
                yield _in_order(crew, items)
        elif self.jobs > 1:
            from core.batch.pool import pool

            with pool(work, self.jobs) as crew:
                yield _in_order(crew, items)
        else:
            yield map(work, items)


def _in_order(crew: Crew, items: Iterable[Any]) -> Iterator[Any]:
    cutter, waiting = Cutter(items, crew.chunk_seconds), 0
    while True:
        while crew.has_room and (chunk := cutter.cut()):
            crew.submit(chunk)
            waiting += 1
        if not waiting:
            break
        done: Done = pickle.loads(crew.oldest())
        waiting -= 1
        cutter.learn(done)
        yield from done.results
        if done.error:
            raise done.error
    if cutter.error:
        raise cutter.error
