"""Runs a Click command, and turns whatever stops it into a message and an exit status."""

import atexit
import gc
import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from enum import IntEnum
from pathlib import Path
from typing import NoReturn

import click

from core.common.console import ClosedPipeError, complain, discard, warn
from core.common.errors import InputError

_SIGNALLED = 128  # a shell reports a signal as this plus its number
_CLOSED_PIPE = _SIGNALLED + 13
_CLEAN_UP_SECONDS = 2  # after a signal, in which another is ignored
_ALLOCATIONS_PER_COLLECTION = 50_000  # at the default of 700, collecting takes a fifth of start-up


class Exit(IntEnum):
    """The exit status that a command returns."""

    PASSED = 0
    FAILED = 1
    UNUSABLE = 2


class _SignalledError(KeyboardInterrupt):
    """A signal asked the command to stop. The argument is its number."""


class _Warnings(logging.Handler):
    """Shows what the library logs, above any progress bar."""

    def emit(self, record: logging.LogRecord) -> None:
        warn(record.getMessage())


def launch(command: click.Command, name: str, arguments: Sequence[str] | None) -> NoReturn:
    """Run a command under a program's name, on these arguments or the process's own, and exit."""
    if arguments is None:  # the process is ours, and most of what it loads lives until its end
        gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
        atexit.register(gc.freeze)
    for stream in ("stdout", "stderr"):
        if getattr(sys, stream) is None:  # closed by whoever started us
            setattr(sys, stream, Path(os.devnull).open("w"))  # noqa: SIM115 (open until the end)
    logger, handler = logging.getLogger("core"), _Warnings()
    logger.addHandler(handler)
    try:
        with _raising_on_signals():
            status = _run(command, name, list(sys.argv[1:] if arguments is None else arguments))
    except _SignalledError as stop:
        discard(sys.stdout)
        status = _SIGNALLED + stop.args[0]
    except (ClosedPipeError, BrokenPipeError):
        discard(sys.stdout)
        status = _CLOSED_PIPE
    finally:
        logger.removeHandler(handler)
    sys.exit(status)


def _run(command: click.Command, name: str, arguments: list[str]) -> int:
    try:
        with command.make_context(name, arguments, show_default=True) as context:
            return int(command.invoke(context))
    except click.exceptions.Exit as end:
        return end.exit_code
    except click.ClickException as error:
        with suppress(OSError):
            error.show()
        return Exit.UNUSABLE
    except BrokenPipeError:
        raise
    except OSError as error:  # such as Click's own output meeting a full disk
        discard(sys.stdout)
        message = str(error)
    except InputError as error:
        message = str(error)
    except MemoryError:
        message = "there is not enough memory"
    with suppress(InputError):  # standard error may be on the full disk too
        for text in message.split("\n"):
            complain(text)
    return Exit.UNUSABLE


@contextmanager
def _raising_on_signals() -> Iterator[None]:
    """Make a request to stop unwind the stack, so that workers end and drafts are removed."""
    ignore_until = 0.0

    def stop(number: int, _frame: object) -> None:
        nonlocal ignore_until
        if (now := time.monotonic()) >= ignore_until:  # `timeout` signals twice, as people do
            ignore_until = now + _CLEAN_UP_SECONDS
            raise _SignalledError(number)

    before = {
        number: signal.signal(number, stop)
        for number in signal.Signals
        if number.name in ("SIGINT", "SIGTERM", "SIGHUP")
        and threading.current_thread() is threading.main_thread()
        and signal.getsignal(number) is not signal.SIG_IGN  # as under nohup
    }
    try:
        yield
    finally:
        if not ignore_until:  # or else the process is on its way out
            for number, handler in before.items():
                signal.signal(number, handler)
