"""Runs a command line, and ends it cleanly whatever stops it."""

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

from core.common.errors import InputError
from core.terminal.output import ClosedPipeError, abandon, complain, emit, sending

_TIDYING = 2  # seconds after a signal in which another is ignored


class Exit(IntEnum):
    """What a command returns."""

    PASSED = 0
    FAILED = 1
    UNUSABLE = 2


class _Stopped(KeyboardInterrupt):
    def __init__(self, signal_number: int) -> None:
        self.status = 128 + signal_number  # as a shell reports it


def launch(command: click.Command, name: str, arguments: Sequence[str] | None) -> NoReturn:
    for stream in ("stdout", "stderr"):
        if getattr(sys, stream) is None:  # closed by whoever started us
            setattr(sys, stream, Path(os.devnull).open("w"))  # noqa: SIM115 (open until the end)
    try:
        with _signals_raise():
            status = _run(command, name, list(sys.argv[1:] if arguments is None else arguments))
    except _Stopped as stop:
        abandon(sys.stdout)
        status = stop.status
    except ClosedPipeError:
        status = 141  # as for SIGPIPE
    sys.exit(status)


def _run(command: click.Command, name: str, arguments: list[str]) -> int:
    try:
        _adapt_help(command)
        with command.make_context(name, arguments, show_default=True) as context:
            return int(command.invoke(context))
    except click.exceptions.Exit as end:
        return end.exit_code
    except click.ClickException as error:
        with suppress(InputError), sending(sys.stderr):
            error.show()
        return Exit.UNUSABLE
    except InputError as error:
        message = str(error)
    except MemoryError:
        message = "there is not enough memory"
    with suppress(InputError):  # standard error may be on the full disk too
        for text in message.split("\n"):
            complain(text)
    return Exit.UNUSABLE


def _adapt_help(command: click.Command) -> None:
    """Click's own `--help` would meet a full disk with a traceback."""

    def show(context: click.Context, _option: click.Parameter, is_asked: bool) -> None:
        if is_asked:
            emit(f"{context.get_help()}\n".encode())
            context.exit()

    if option := command.get_help_option(click.Context(command)):
        option.callback = show
    for member in command.commands.values() if isinstance(command, click.Group) else ():
        member.short_help = (member.help or "").partition("\n")[0]  # which Click would cut short
        _adapt_help(member)


@contextmanager
def _signals_raise() -> Iterator[None]:
    """Make a request to stop unwind the stack, so that workers end and drafts are removed."""
    deaf_until = 0.0

    def stop(number: int, _frame: object) -> None:
        nonlocal deaf_until
        # `timeout` signals twice, and so does an impatient user.
        if (now := time.monotonic()) >= deaf_until:
            deaf_until = now + _TIDYING
            raise _Stopped(number)

    may_listen = threading.current_thread() is threading.main_thread()
    before = {
        number: signal.signal(number, stop)
        for number in signal.Signals
        if number.name in ("SIGINT", "SIGTERM", "SIGHUP")
        and may_listen
        and signal.getsignal(number) is not signal.SIG_IGN  # as under nohup
    }
    try:
        yield
    finally:
        if not deaf_until:  # or else the process is on its way out
            for number, handler in before.items():
                signal.signal(number, handler)
