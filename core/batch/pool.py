"""Processes on this machine, each on a pipe of its own.

The standard pools share one queue of results, and wait for ever if a worker is killed while it
writes to it. On a pipe of its own, a worker's death is simply the end of that pipe.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any

from core.batch.chunks import Chunk, Crew, work_through
from core.common.errors import InputError

_AHEAD = 8  # chunks for each worker, so that a slow one does not hold up the rest


@contextmanager
def pool(work: Callable[[Any], Any], jobs: int) -> Iterator[Crew]:
    processes: dict[Connection, BaseProcess] = {}
    try:
        try:
            context = _context()
            for _ in range(jobs):
                with _signals_held():
                    ours, theirs = context.Pipe()
                    with theirs:
                        process = context.Process(target=_serve, args=(work, theirs), daemon=True)
                        process.start()
                        processes[ours] = process
        except OSError as error:
            raise InputError(f"cannot start {jobs} processes: {error.strerror}") from None
        yield _Pool(processes)
    finally:
        for process in processes.values():
            process.kill()  # a worker holds nothing that needs saving
        for pipe, process in processes.items():
            process.join()
            pipe.close()


class _Pool:
    """A worker is sent a chunk only when it is idle, so the two never both wait to write."""

    chunk_seconds = 0.05

    def __init__(self, processes: dict[Connection, BaseProcess]) -> None:
        self._processes = processes
        self._idle = list(processes)
        self._busy: dict[Connection, int] = {}  # each with the number of its chunk
        self._unsent: deque[tuple[int, Chunk]] = deque()
        self._finished: dict[int, bytes] = {}
        self._submitted = self._collected = 0

    @property
    def has_room(self) -> bool:
        return self._submitted - self._collected < _AHEAD * len(self._processes)

    def submit(self, chunk: Chunk) -> None:
        self._unsent.append((self._submitted, chunk))
        self._submitted += 1
        self._exchange(timeout=0)

    def oldest(self) -> bytes:
        while self._collected not in self._finished:
            self._exchange(timeout=None)
        self._collected += 1
        return self._finished.pop(self._collected - 1)

    def _exchange(self, timeout: float | None) -> None:
        ready = wait(list(self._busy), timeout)
        for pipe in [pipe for pipe in self._busy if pipe in ready]:
            with self._alive(pipe):
                self._finished[self._busy.pop(pipe)] = pipe.recv_bytes()
            self._idle.append(pipe)
        while self._idle and self._unsent:
            pipe = self._idle.pop()
            self._busy[pipe], chunk = self._unsent.popleft()
            with self._alive(pipe):
                pipe.send(chunk)

    @contextmanager
    def _alive(self, pipe: Connection) -> Iterator[None]:
        try:
            yield
        except (EOFError, OSError):
            process = self._processes[pipe]
            process.join()
            raise InputError(_cause_of_death(process.exitcode or 0)) from None


def _cause_of_death(code: int) -> str:
    if code == -9:
        return "a worker process was killed, perhaps for want of memory; try fewer --jobs"
    return f"a worker process ended early, with {'signal' if code < 0 else 'status'} {abs(code)}"


def _context() -> Any:
    """Fork where that is safe and nobody chose otherwise: workers then share the loaded grammar."""
    method = multiprocessing.get_start_method(allow_none=True)
    if method is None and sys.platform == "linux" and threading.active_count() == 1:
        method = "fork"
    context = multiprocessing.get_context(method)
    if context.get_start_method() != "fork" and sys.platform != "win32":
        resource_tracker.ensure_running()  # which, if left until later, would release the signals
    return context


@contextmanager
def _signals_held() -> Iterator[None]:
    """A worker inherits this, so no signal can give a traceback while it starts."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(
        signal.SIG_BLOCK, (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    )
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(work: Callable[[Any], Any], pipe: Connection) -> None:
    # A terminal signals the whole group, but it is for the parent to end its workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, (signal.SIGTERM,))
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    gc.freeze()  # collecting what was inherited would copy its pages
    with suppress(EOFError, OSError):
        while True:
            pipe.send_bytes(work_through(work, pipe.recv()))


def _end_with_the_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
