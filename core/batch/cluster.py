"""The workers of a Dask cluster. Dask itself runs a dead worker's chunks again."""

import logging
import pickle
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from typing import Any

from core.batch.chunks import Chunk, Crew
from core.batch.remote import Task
from core.common.errors import InputError

try:
    import dask.config
    import distributed
except ImportError:
    raise InputError("--scheduler needs Dask: in core's clone, pip install '.[cluster]'") from None

SCHEDULER_PATIENCE = 10  # seconds in which the scheduler must answer
WORKER_PATIENCE = 30  # seconds for which a cluster may have no worker

_POLL = 0.5  # seconds between counts of the workers
_AHEAD = 4  # chunks for each thread


@contextmanager
def cluster(work: Callable[[Any], Any], address: str) -> Iterator[Crew]:
    with _quiet_dask():
        # By default a client keeps its last 1,000 messages, and with them their chunks.
        with dask.config.set({"distributed.admin.low-level-log-length": 0}):
            client = _connect(address)
        try:
            yield _Cluster(client, address, pickle.dumps(work))
        finally:
            with suppress(OSError):
                client.close(timeout=2)  # the scheduler drops whatever was ours


class _Client(distributed.Client):  # type: ignore[misc]
    def __del__(self) -> None:
        """Dask would close a client that never started as Python exits, and hang there."""


def _connect(address: str) -> Any:
    try:
        distributed.comm.get_address_host_port(address)
    except ValueError:
        raise InputError(
            f"--scheduler takes an address such as tcp://HOST:8786, not {address!r}"
        ) from None
    client: Future[Any] = Future()

    def connect() -> None:
        try:
            client.set_result(_Client(address, timeout=SCHEDULER_PATIENCE, set_as_default=False))
        except Exception as error:
            client.set_exception(error)

    # Dask's timeout does not cover a server that accepts the connection and then says nothing.
    threading.Thread(target=connect, daemon=True).start()
    try:
        return client.result(timeout=1.5 * SCHEDULER_PATIENCE)
    except Exception as error:  # each of Dask's transports has its own
        cause = str(error.__cause__ or error).rpartition(">: ")[2] or "it does not answer"
        raise InputError(f"cannot reach a Dask scheduler at {address}: {cause}") from None


@contextmanager
def _quiet_dask() -> Iterator[None]:
    """Dask logs a traceback for each failure that we report in a line."""
    names = ("distributed", "distributed.client", "tornado.application", "asyncio")
    levels = {logger: logger.level for logger in map(logging.getLogger, names)}
    for logger in levels:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="distributed")
            yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)


class _Cluster:
    chunk_seconds = 0.25

    def __init__(self, client: Any, address: str, work: bytes) -> None:
        self._client, self._address, self._work = client, address, work
        self._futures: deque[Any] = deque()
        self._threads = 0
        self._counted_at = float("-inf")
        self._staffed_at = time.monotonic()

    @property
    def has_room(self) -> bool:
        return len(self._futures) < _AHEAD * max(self._threads, 1)

    def submit(self, chunk: Chunk) -> None:
        task = pickle.dumps(Task(self._work, chunk))
        with self._explained():
            self._futures.append(self._client.submit(pickle.loads, task, pure=False))

    def oldest(self) -> bytes:
        future = self._futures.popleft()
        with self._explained():
            while True:
                self._count_workers()
                with suppress(TimeoutError):
                    if not future.done():
                        future.exception(timeout=_POLL)  # waits for the work, but fetches nothing
                    return bytes(future.result(timeout=SCHEDULER_PATIENCE))

    def _count_workers(self) -> None:
        """Workers come and go, and with none at all Dask would wait for ever."""
        if (now := time.monotonic()) - self._counted_at < _POLL:
            return
        if self._client.status != "running":
            raise ConnectionError
        threads = self._client.sync(
            self._client.scheduler.ncores, callback_timeout=SCHEDULER_PATIENCE
        )
        self._threads, self._counted_at = sum(threads.values()), now
        if self._threads:
            self._staffed_at = now
        elif now - self._staffed_at > WORKER_PATIENCE:
            raise InputError(
                f"the cluster at {self._address} has had no worker for {WORKER_PATIENCE} seconds"
            )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except distributed.KilledWorker:
            raise InputError(
                "one chunk of the work killed several workers in turn, perhaps for want of memory"
            ) from None
        except (ImportError, AttributeError) as error:
            raise InputError(
                f"a worker of the cluster lacks this version of core ({error}); "
                "install the same one on every worker, and restart them"
            ) from None
        except Exception as error:
            is_lost = (
                isinstance(error, OSError | CancelledError) or self._client.status != "running"
            )
            cause = "the connection was lost" if is_lost else repr(error)
            raise InputError(f"the cluster at {self._address} failed: {cause}") from None
