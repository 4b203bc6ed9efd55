"""Pauses Python's collector of cycles during work that makes many short-lived objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Put off collection until a bounded piece of work is done, and most of its objects are gone.

    Of several threads, only the one that paused the collector starts it again.
    """
    if was_running := gc.isenabled():
        gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()
