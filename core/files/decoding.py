"""Turns bytes into blocks of text, however they were saved and however long their lines are."""

import codecs
import io
import re
from collections.abc import Iterator

BLOCK = 2**16  # a block ends with a line, unless that line is at least this long

_MARKED = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LAST_CHARACTER = re.compile(r"[^\x80-\xbf][\x80-\xbf]{0,3}\Z")  # in bytes of UTF-8


def decoded_blocks(stream: io.BufferedReader) -> Iterator[str]:
    """Stream UTF-8, UTF-16 or Windows-1252. Every line, the last too, ends with a line feed."""
    start = stream.peek()
    encoding = _wide_encoding(start[:4])
    # Latin-1 passes each byte through, so that every line can choose its own encoding.
    decoder = codecs.getincrementaldecoder(encoding or "latin-1")("replace")
    # Only a line feed ends a line, unless the file has carriage returns in their place.
    has_returns = b"\n" not in start and b"\r" in start.rstrip(b"\r\0")
    rest = ""
    while data := stream.read1(BLOCK):
        text = rest + decoder.decode(data)
        if has_returns:
            text = text.replace("\r", "\n")
        if cut := _end_of_block(text):
            yield _tidied(text[:cut], is_narrow=not encoding)
        rest = text[cut:]
    if rest := rest + decoder.decode(b"", True):
        yield _tidied(rest + "\n", is_narrow=not encoding)


def _end_of_block(text: str) -> int:
    if (end := text.rfind("\n") + 1) or len(text) < BLOCK + 4:
        return end
    last = _LAST_CHARACTER.search(text, len(text) - 4)
    return last.start() if last else len(text) - 1


def _tidied(text: str, is_narrow: bool) -> str:
    if is_narrow and not text.isascii():
        text = "\n".join(map(_narrow, text.encode("latin-1").split(b"\n")))
    # Old Windows tools end a file with Ctrl-Z, and files that were joined each keep their mark.
    if "\r" in text or "\x1a" in text or "\ufeff" in text:
        *lines, unfinished = (line.removeprefix("\ufeff") for line in text.split("\n"))
        return "\n".join([*(line.rstrip("\r\x1a") for line in lines), unfinished])
    return text


def _wide_encoding(start: bytes) -> str | None:
    for mark, encoding in _MARKED:
        if start.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows by the zero byte beside each ASCII character.
    zeros = "".join("x" if byte else "0" for byte in start)
    return {"x0x0": "utf-16-le", "0x0x": "utf-16-be"}.get(zeros)


def _narrow(data: bytes) -> str:
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
