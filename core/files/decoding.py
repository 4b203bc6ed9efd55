"""Turns bytes into blocks of text, in the encoding that the user names. Nothing is guessed."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field

from core.files.records import FormatError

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
