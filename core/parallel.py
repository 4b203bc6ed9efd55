"""A bounded, ordered map over one process, a process pool or a Dask cluster.

Items go to an executor in chunks, a few ahead of the results that have been taken, so memory stays
flat. The results, their order and any error are those of the built-in `map`.
"""

import gc
import hashlib
import logging
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from core.common.console import progress, warn
from core.common.data import data_folder
from core.common.errors import InputError, missing_extra
from core.files.rows import BadRow, Layout, Row, count_rows, noting_repeats, read_rows
from core.files.text import STANDARD_INPUT, display_name

T = TypeVar("T")
R = TypeVar("R")

SCHEDULER_TIMEOUT = 10  # seconds in which a Dask scheduler must answer
WORKER_TIMEOUT = 30  # seconds for which a cluster may have no worker

# How long a chunk should take, to hide the cost of sending it.
POOL_CHUNK_SECONDS = 0.05
CLUSTER_CHUNK_SECONDS = 0.25

_CHUNK_ITEMS, _CHUNK_BYTES = 2_000, 2**20  # the most in a chunk, which bounds memory
_GROWTH = 4  # the most that a chunk grows by, in case the first items were unusually quick
_AHEAD = 6  # chunks for each worker, so that a slow one does not hold up the rest
_POLL_SECONDS = 0.5  # between checks that the workers are still there


@dataclass(frozen=True)
class Workers:
    """Where a batch is done.

    Args:
        jobs: The number of processes on this machine.
        scheduler: The address of a Dask scheduler, in place of `jobs`.

    >>> with Workers().map(abs, [-1, -2]) as results:
    ...     list(results)
    [1, 2]
    """

    jobs: int = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.jobs < 1:
            raise InputError(f"jobs must be at least 1, not {self.jobs}")
        if self.scheduler is not None and self.jobs > 1:
            raise InputError("give --jobs or --scheduler, not both")

    @contextmanager
    def map(self, work: Callable[[T], R], items: Iterable[T]) -> Iterator[Iterator[R]]:
        """Yield an iterator over `work(item)` for each item. The work ends with the block.

        The work, the items and the results must all be picklable.
        """
        if self == Workers():
            yield map(work, items)
            return
        address = self.scheduler
        with _pool(work, self.jobs) if address is None else _cluster(work, address) as backend:
            yield _map_in_order(backend, iter(items))


@contextmanager
def map_rows(
    work: Callable[[T | BadRow], R],
    file: Path,
    convert: Callable[[Row], T],
    layout: Layout,
    workers: Workers,
    label: str,
) -> Iterator[Iterator[R]]:
    """Map `work` over what `read_rows` gives for a file, under a progress bar with this label.

    Raise `InputError` if the file has no rows.
    """

    def rows() -> Iterator[T | BadRow]:
        is_empty = True
        for row in read_rows(file, noting_repeats(convert, file, warn), layout):
            is_empty = False
            yield row
        if is_empty:
            raise InputError(f"{display_name(file)} is empty: it holds no rows")

    def counted(results: Iterator[R], advance: Callable[[], None]) -> Iterator[R]:
        for result in results:
            advance()
            yield result

    is_typed = str(file) == STANDARD_INPUT and os.isatty(0)
    with workers.map(work, rows()) as results:
        if is_typed or not sys.stderr.isatty():
            yield results
        else:
            with progress(label, count_rows(file)) as advance:
                yield counted(results, advance)


class _Backend(NamedTuple):
    """An executor whose workers all do the same work."""

    submit: Callable[[list[bytes]], Future[bytes]]  # starts `_run_chunk` on some pickled items
    count_workers: Callable[[], int]  # raises if they are lost, as a future would wait for ever
    explain: Callable[[Exception], InputError]  # words a failure of the executor
    chunk_seconds: float


def _map_in_order(backend: _Backend, items: Iterator[Any]) -> Iterator[Any]:
    """Yield each item's result. The size of a chunk follows the clock, but no result does."""
    pending: deque[Future[bytes]] = deque()
    size, unreadable = 1, None

    def next_chunk() -> list[bytes]:
        nonlocal unreadable
        chunk, weight = [], 0
        try:
            for item in () if unreadable else items:
                chunk.append(pickle.dumps(item))
                weight += len(chunk[-1])
                if len(chunk) >= size or weight >= _CHUNK_BYTES:
                    break
        except Exception as error:  # raised once the results before it are out
            unreadable = error
        return chunk

    while True:
        try:
            room = _AHEAD * max(backend.count_workers(), 1)
            while len(pending) < room and (chunk := next_chunk()):
                pending.append(backend.submit(chunk))
            if not pending:
                break
            results, failure, seconds = pickle.loads(_wait(pending.popleft(), backend))
        except InputError:
            raise
        except Exception as error:
            raise backend.explain(error) from None
        growth = min(backend.chunk_seconds / seconds, _GROWTH) if seconds else _GROWTH
        size = max(1, min(round(len(results) * growth), _CHUNK_ITEMS))
        yield from results
        if failure:
            raise failure
    if unreadable:
        raise unreadable


def _wait(future: Future[bytes], backend: _Backend) -> bytes:
    while True:
        try:
            future.exception(timeout=_POLL_SECONDS)
        except TimeoutError:
            backend.count_workers()
        else:
            return future.result()


def _run_chunk(work: Callable[[Any], Any], chunk: list[bytes]) -> bytes:
    """Return, pickled, the results up to any error, that error, and the CPU seconds taken."""
    results, failure, start = [], None, time.thread_time()
    try:
        for item in chunk:
            results.append(work(pickle.loads(item)))
    except Exception as error:
        failure = error
    return pickle.dumps((results, failure, time.thread_time() - start))


# A pool of processes

_pool_work: Callable[[Any], Any]  # set in each worker, so that it is sent only once


@contextmanager
def _pool(work: Callable[[Any], Any], jobs: int) -> Iterator[_Backend]:
    jobs = min(jobs, 61) if sys.platform == "win32" else jobs  # the executor's limit there
    # Fork where that is safe and nobody chose otherwise: workers then share the loaded grammar.
    method = multiprocessing.get_start_method(allow_none=True)
    if method is None and sys.platform == "linux" and threading.active_count() == 1:
        method = "fork"
    executor = ProcessPoolExecutor(
        jobs, multiprocessing.get_context(method), _start_worker, (work,)
    )
    # The executor waits for ever on the rest of a result whose writer was killed. Only its private
    # parts let us see that death, and end the pipe.
    processes, results = executor._processes, executor._result_queue

    def submit(chunk: list[bytes]) -> Future[bytes]:
        return executor.submit(_run_in_pool, chunk)

    def count_workers() -> int:
        if any(process.exitcode is not None for process in list(processes.values())):
            raise BrokenExecutor
        return jobs

    def explain(error: Exception) -> InputError:
        if isinstance(error, BrokenExecutor):
            cause = "a worker process was killed, perhaps for want of memory"
        else:
            cause = f"cannot run {jobs} processes: {error}"
        return InputError(f"{cause}; try fewer --jobs")

    try:
        try:
            executor.submit(os.getpid)  # forks now, before a progress bar starts its thread
        except OSError as error:
            raise explain(error) from None
        yield _Backend(submit, count_workers, explain, POOL_CHUNK_SECONDS)
    finally:
        for process in list(processes.values()):
            process.kill()  # a worker holds nothing that needs saving
        results._writer.close()  # type: ignore[attr-defined]
        executor.shutdown()


def _start_worker(work: Callable[[Any], Any]) -> None:
    global _pool_work
    _pool_work = work
    # A terminal signals the whole group, but it is for the parent to end its workers.
    for number in signal.Signals:
        if number.name in ("SIGINT", "SIGHUP"):
            signal.signal(number, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    gc.freeze()  # collecting what was inherited would copy its pages


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_in_pool(chunk: list[bytes]) -> bytes:
    return _run_chunk(_pool_work, chunk)


# A Dask cluster, which itself runs a dead worker's chunks again


@contextmanager
def _cluster(work: Callable[[Any], Any], address: str) -> Iterator[_Backend]:
    try:
        import dask.config
        import distributed
    except ImportError:
        raise missing_extra("cluster", "--scheduler") from None

    threads, counted_at, staffed_at = 0, float("-inf"), time.monotonic()

    def submit(chunk: list[bytes]) -> Future[bytes]:
        task = pickle.dumps(_RemoteChunk((_fingerprint(), pickled_work, chunk)))
        future: Future[bytes] = executor.submit(pickle.loads, task)
        return future

    def count_workers() -> int:
        nonlocal threads, counted_at, staffed_at
        if client.status != "running":
            raise ConnectionError
        if (now := time.monotonic()) - counted_at >= _POLL_SECONDS:
            counts = client.sync(client.scheduler.ncores, callback_timeout=SCHEDULER_TIMEOUT)
            threads, counted_at = sum(counts.values()), now
            staffed_at = now if threads else staffed_at
            if now - staffed_at > WORKER_TIMEOUT:
                cause = f"has had no worker for {WORKER_TIMEOUT} seconds"
                raise InputError(f"the cluster at {address} {cause}")
        return threads

    def explain(error: Exception) -> InputError:
        cause = repr(error)
        if isinstance(error, distributed.KilledWorker):
            cause = "one chunk killed several workers in turn, perhaps for want of memory"
        elif isinstance(error, ImportError | AttributeError) and client.status == "running":
            cause = f"a worker lacks this version of core ({error}); install it, and restart them"
        elif isinstance(error, OSError | CancelledError) or client.status != "running":
            cause = "the connection was lost"
        return InputError(f"the cluster at {address} failed: {cause}")

    with ExitStack() as stack:
        # Dask logs a traceback for each failure that we report in a line. Its warnings still show.
        for name in ("distributed", "distributed.client", "tornado.application", "asyncio"):
            logger = logging.getLogger(name)
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL + 1)
        # By default a client keeps its last 1,000 messages, and with them their chunks.
        with dask.config.set({"distributed.admin.low-level-log-length": 0}):
            client = _connect(distributed, address)
        executor, pickled_work = client.get_executor(pure=False), pickle.dumps(work)
        try:
            yield _Backend(submit, count_workers, explain, CLUSTER_CHUNK_SECONDS)
        finally:
            with suppress(OSError):
                client.close(timeout=2)  # the scheduler drops whatever was ours


def _connect(distributed: Any, address: str) -> Any:
    """Return a Dask client, or raise `InputError` within a bounded time."""
    try:
        distributed.comm.get_address_host_port(address)
    except ValueError:
        wanted = "an address such as tcp://HOST:8786"
        raise InputError(f"--scheduler takes {wanted}, not {address!r}") from None

    class Client(distributed.Client):  # type: ignore[misc]
        def __del__(self) -> None:
            """Do nothing: Dask would close a client that never started, and hang there."""

    def connect() -> None:
        try:
            client.set_result(Client(address, timeout=SCHEDULER_TIMEOUT, set_as_default=False))
        except Exception as error:
            client.set_exception(error)

    # Dask's timeout does not cover a server that accepts the connection and then says nothing.
    client: Future[Any] = Future()
    threading.Thread(target=connect, daemon=True).start()
    try:
        return client.result(timeout=1.5 * SCHEDULER_TIMEOUT)
    except Exception as error:  # each of Dask's transports has its own
        cause = str(error.__cause__ or error).rpartition(">: ")[2] or "it does not answer"
        raise InputError(f"cannot reach a Dask scheduler at {address}: {cause}") from None


@dataclass(frozen=True)
class _RemoteChunk:
    """Runs as it is unpickled, so that Dask is handed only `pickle.loads` and some bytes.

    The scheduler then needs no core, and a worker without one fails with a plain ImportError.
    """

    arguments: tuple[str, bytes, list[bytes]]

    def __reduce__(self) -> tuple[Any, ...]:
        return _run_remotely, self.arguments


def _run_remotely(fingerprint: str, work: bytes, chunk: list[bytes]) -> bytes:
    if _fingerprint() != fingerprint:
        raise ImportError("its code or data differs")
    return _run_chunk(_load_work(work), chunk)


_load_work = lru_cache(maxsize=4)(pickle.loads)  # which may compile a grammar


@cache
def _fingerprint() -> str:
    """Return a digest of our code and data. A version number would miss an edited checkout."""
    digest = hashlib.sha256()
    for folder in (Path(__file__).parent, *map(data_folder, ("grammar", "units", "evals"))):
        found = {path.relative_to(folder).parts: path for path in folder.rglob("[!.]*")}
        for parts, path in sorted(found.items()):
            if path.suffix in (".py", ".md", ".lark", ".toml", ".txt") and parts[0] != "_data":
                digest.update("/".join(parts).encode() + path.read_bytes().replace(b"\r", b""))
    return digest.hexdigest()
