"""A progress bar on the last line of a terminal.

Rich's own live display would lay the bar out afresh for every line of results that passes above it.
Here Rich lays it out a few times a second, and a line of results only moves the finished text.
"""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from rich import progress
from rich.console import Console

_TICK = 0.2  # seconds


class Bar:
    def __init__(self, label: str, total: int | None, done: int, colour: bool) -> None:
        self._total, self._done = total, done
        self._console = Console(file=sys.stderr, color_system="auto" if colour else None)
        self._layout = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TextColumn("{task.fields[count]}"),
            progress.TimeRemainingColumn() if total else progress.TimeElapsedColumn(),
            console=self._console,
        )
        self._task = self._layout.add_task(label, total=total, completed=done, count="")
        self._drawing = self._erasure = b""
        self._lock = threading.Lock()

    def advance(self) -> None:
        self._done += 1

    @contextmanager
    def shown(self) -> Iterator[None]:
        ended = threading.Event()

        def tick() -> None:
            while not ended.wait(_TICK):
                self._draw()

        ticker = threading.Thread(target=tick, daemon=True)
        self._draw()
        ticker.start()
        try:
            yield
        finally:
            ended.set()
            ticker.join(timeout=1)  # an interrupt may have left the lock held
            _put(self._erasure)

    @contextmanager
    def lifted(self) -> Iterator[None]:
        """Make way for whole lines of other output."""
        with self._lock:
            _put(self._erasure)
            yield
            _put(self._drawing)

    def _draw(self) -> None:
        done, total = self._done, self._total
        count = f"{done:,}/{total:,}" if total else f"{done:,}" if done else ""
        self._layout.update(self._task, completed=done, count=count)
        columns = self._console.width - 1  # a full line would wrap
        with self._console.capture() as captured:
            self._console.print(self._layout, width=columns)
        text = captured.get().partition("\n")[0]
        drawing = f"\r{text}".encode(self._console.encoding, "replace")
        with self._lock:
            if drawing != self._drawing:
                _put(self._erasure + drawing)
                self._drawing, self._erasure = drawing, b"\r" + b" " * columns + b"\r"


def _put(data: bytes) -> None:
    with suppress(OSError):  # work is not lost for want of a bar
        sys.stderr.buffer.write(data)
        sys.stderr.buffer.flush()
