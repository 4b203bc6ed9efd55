"""Unpacks gzip and zip, and stops a small file that would grow without end."""

import gzip
import io
import zipfile
from collections.abc import Callable
from typing import IO, Any

from core.files.records import FormatError
from core.model import limits

_CHUNK = 2**16


def check_expansion(packed: int, unpacked: int, items: int = 0) -> None:
    """`items` counts the lines or tags so far, each of which costs far more than a byte."""
    is_large = unpacked > limits.FREELY_UNPACKED_BYTES or items > limits.FREELY_UNPACKED_ITEMS
    if is_large and unpacked > limits.EXPANSION * packed:
        raise FormatError(f"this unpacks to more than {limits.EXPANSION} times its size")


def gunzipped(stream: io.BufferedReader) -> io.BufferedReader:
    packed = unpacked = lines = 0

    def count(data: bytes) -> None:
        nonlocal packed
        packed += len(data)

    def check(data: bytes) -> None:
        nonlocal unpacked, lines
        unpacked, lines = unpacked + len(data), lines + data.count(b"\n")
        check_expansion(packed, unpacked, lines)

    return io.BufferedReader(_Watched(gzip.GzipFile(fileobj=_Watched(stream, count)), check))


def seekable(stream: io.BufferedReader) -> IO[bytes]:
    """xlsx and Parquet keep their index at the end, so a pipe's content has to be held."""
    if stream.seekable():
        return stream
    held = io.BytesIO()
    while data := stream.read(_CHUNK):
        held.write(data)
        if held.tell() > limits.ARCHIVE_BYTES:
            most = f"{limits.ARCHIVE_BYTES:,} bytes"
            raise FormatError(f"piped or gzipped, this may have {most}; give it as a plain file")
    return held


class WatchedZip(zipfile.ZipFile):
    """A workbook's archive. Only the parts that are read count against the limits."""

    def open(self, name: Any, *arguments: Any, **options: Any) -> IO[bytes]:
        part = name if isinstance(name, zipfile.ZipInfo) else self.getinfo(name)
        if part.file_size > limits.ARCHIVE_BYTES:
            raise FormatError(f"{part.filename} has more than {limits.ARCHIVE_BYTES:,} bytes")
        tags = held = 0

        def check(data: bytes) -> None:
            # Rows and shared strings are streamed. All else is held as a tree.
            nonlocal tags, held
            tags += (found := data.count(b"<"))
            held = 0 if b"row>" in data or b"si>" in data else held + found
            check_expansion(part.compress_size, part.file_size, tags)
            if held > limits.XML_TAGS:
                most = f"{limits.XML_TAGS:,} tags"
                raise FormatError(f"{part.filename} has more than {most} without the end of a row")
            if b"<!ENTITY" in data:
                raise FormatError("XML that declares entities is not read")

        return io.BufferedReader(_Watched(super().open(name, *arguments, **options), check))


class _Watched(io.RawIOBase):
    """Shows what is read to a function, which may raise. It waits for no more than one read."""

    def __init__(self, source: Any, watch: Callable[[bytes], None]) -> None:
        self._source, self._watch = source, watch

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._source.read1(min(len(buffer), _CHUNK))
        self._watch(data)
        buffer[: len(data)] = data
        return len(data)
