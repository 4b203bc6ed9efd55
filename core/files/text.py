"""Reads a text file, and writes one so that it is never half there."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from core.common import limits
from core.common.errors import InputError
from core.files.records import FormatError

STANDARD_INPUT = "-"
BLOCK = 2**16  # characters: a block is a line, or this much of a longer one


@dataclass(frozen=True)
class Encoding:
    """An encoding, and the option by which the user could name another, if there is one."""

    name: str = "utf-8"
    option: str | None = field(default=None, compare=False)

    @property
    def advice(self) -> str:
        """What to do about a file that is not in this encoding."""
        other = f", or name its encoding with {self.option}, such as cp1252 or utf-16"
        return f"save it as UTF-8{other if self.option else ''}"


UTF_8 = Encoding()


def decoded_blocks(stream: io.BufferedReader, encoding: Encoding) -> Iterator[str]:
    """Stream a text. Every line, the last too, ends with a line feed."""
    line, is_ended = 1, True
    try:
        with io.TextIOWrapper(stream, encoding.name) as text:
            while block := text.readline(BLOCK):
                if len(block) < BLOCK and not block.endswith("\n"):
                    block = block.removesuffix("\x1a") + "\n"  # old Windows tools end a file so
                # Files that were joined each keep their byte order mark.
                block = block.removeprefix("\ufeff") if is_ended else block
                line += (is_ended := block.endswith("\n"))
                yield block
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object.count(b"\n", 0, error.start)
        raise FormatError(f"line {line} is not {encoding.name} text; {encoding.advice}") from None
    except LookupError:
        raise FormatError(f"{encoding.name!r} is not an encoding; {encoding.advice}") from None
    if not is_ended:
        yield "\n"


def read_text(path: Path, encoding: Encoding = UTF_8) -> str:
    """Return all of a file, or of standard input, without its last line feed."""
    blocks, size = [], 0
    with opened(path) as stream:
        for block in decoded_blocks(stream, encoding):
            blocks.append(block)
            if (size := size + len(block)) > limits.DOCUMENT_CHARACTERS + 1:
                most = f"{limits.DOCUMENT_CHARACTERS:,} characters"
                raise InputError(f"{display_name(path)} has more than {most}")
    return "".join(blocks).removesuffix("\n")


@contextmanager
def opened(path: Path) -> Iterator[io.BufferedReader]:
    """Open a file or standard input. A failure, now or in reading, gets the file's name."""
    try:
        with open(0, "rb", closefd=False) if str(path) == STANDARD_INPUT else path.open("rb") as f:
            yield f
    except OSError as error:
        raise InputError(f"cannot read {display_name(path)}: {error.strerror or error}") from None
    except FormatError as error:
        raise InputError(f"{display_name(path)}: {error}") from None


def display_name(path: Path) -> str:
    return "<stdin>" if str(path) == STANDARD_INPUT else str(path)
