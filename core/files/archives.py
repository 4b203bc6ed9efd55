"""Unpacks gzip and zip, and stops a small file that would grow without end."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO, Any

from core.common import limits
from core.files.records import ENTITIES, FormatError

_CHUNK = 2**16
_STREAMED = re.compile(rb"[<:](?:row|si)[ />]")
_GZIP = 16 + zlib.MAX_WBITS


def check_expansion(packed: int, unpacked: int, items: int = 0) -> None:
    """`items` counts the lines or tags so far, each of which costs far more than a byte."""
    is_large = unpacked > limits.FREELY_UNPACKED_BYTES or items > limits.FREELY_UNPACKED_ITEMS
    if is_large and unpacked > limits.EXPANSION * packed:
        raise FormatError(f"this unpacks to more than {limits.EXPANSION} times its size")


def gunzipped(stream: io.BufferedReader) -> io.BufferedReader:
    return io.BufferedReader(_Chunks(_inflated(stream)))


def _inflated(stream: io.BufferedReader) -> Iterator[bytes]:
    """`gzip.GzipFile` reads ahead, and so cannot say how much of its file gave what."""
    read = unpacked = lines = 0
    member, waiting = zlib.decompressobj(_GZIP), b""
    while True:
        if not waiting:
            read += len(waiting := stream.read1(_CHUNK))
        if member.eof:  # another file may have been joined on, or zeros as padding
            if not waiting:
                return
            if not (waiting := waiting.lstrip(b"\0")):
                continue
            member = zlib.decompressobj(_GZIP)
        try:
            data = member.decompress(waiting, _CHUNK)
        except zlib.error as error:
            raise FormatError(f"this is not a sound gzip file ({error})") from None
        if not (data or waiting or member.eof):
            raise FormatError("the gzip file ended before its end was marked: it is cut off")
        waiting = member.unused_data if member.eof else member.unconsumed_tail
        unpacked, lines = unpacked + len(data), lines + data.count(b"\n")
        check_expansion(read - len(waiting), unpacked, lines)
        yield data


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
        source = super().open(name, *arguments, **options)
        return io.BufferedReader(_Chunks(_watched(part, source)))


def _watched(part: zipfile.ZipInfo, source: IO[bytes]) -> Iterator[bytes]:
    """openpyxl streams rows and shared strings, and holds all else as a tree."""
    tags = held = 0
    while data := source.read(_CHUNK):
        tags += (found := data.count(b"<"))
        held = 0 if _STREAMED.search(data) else held + found
        check_expansion(part.compress_size, part.file_size, tags)
        if held > limits.XML_TAGS:
            most = f"{limits.XML_TAGS:,} tags"
            raise FormatError(f"{part.filename} has more than {most} without a row")
        if b"<!ENTITY" in data:
            raise FormatError(ENTITIES)
        yield data


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._rest = filter(None, chunks), b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        waiting = self._rest or next(self._chunks, b"")
        data, self._rest = waiting[: len(buffer)], waiting[len(buffer) :]
        buffer[: len(data)] = data
        return len(data)
