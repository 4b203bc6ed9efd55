"""Reads Parquet, a batch of rows at a time."""

import io
from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from typing import IO, Any

import pyarrow
import pyarrow.parquet

from core.common import limits
from core.files.columns import TOO_LONG, Record, Unusable
from core.files.text import FormatError, check_expansion

_BATCH_ROWS, _BATCH_BYTES = 1_024, 2**27  # the most that is unpacked at once
_ITEM_BYTES = 64  # what an item of a list takes in memory, however well it was packed
_BUFFER = 2**20  # without one, a group of rows is read whole


def parquet_records(stream: IO[bytes]) -> Iterator[Record]:
    """Stream a table's rows. A record's line is its place in the table."""
    packed = stream.seek(0, io.SEEK_END)
    try:
        table = pyarrow.parquet.ParquetFile(stream, buffer_size=_BUFFER, pre_buffer=False)
        yield from (Record(line, row) for line, row in enumerate(_rows(table, packed), 1))
    except FormatError:
        raise
    except (pyarrow.ArrowException, ValueError, OverflowError) as error:
        raise FormatError(f"this is not a sound Parquet file ({error!s:.200})") from None


def _rows(table: Any, packed: int) -> Iterator[dict[str, Any] | str]:
    if table.metadata.num_columns > limits.COLUMNS:
        raise FormatError(f"the table has more than {limits.COLUMNS:,} columns")
    for index in range(table.num_row_groups):
        group = table.metadata.row_group(index)
        batches = partial(table.iter_batches, row_groups=[index], use_threads=False)
        check_expansion(packed, group.total_byte_size)
        if group.total_byte_size > limits.ARCHIVE_BYTES * max(group.num_rows, 1):
            raise FormatError(f"a row has more than {limits.ARCHIVE_BYTES:,} bytes")
        # On damaged metadata, reading a row raises, but asking for a column ends the process.
        if next(batches(1), None) is None:
            continue
        for batch in batches(_batch_size(group)):
            names, is_large = batch.schema.names, batch.nbytes > limits.ROW_CHARACTERS
            for cells in zip(*map(_values, batch.columns), strict=True):
                is_oversized = is_large and _size(cells) > limits.ROW_CHARACTERS
                yield TOO_LONG if is_oversized else dict(zip(names, cells, strict=True))


def _batch_size(group: Any) -> int:
    """Return how many rows of a group may be unpacked at once."""
    columns = [group.column(index) for index in range(group.num_columns)]
    items = sum(max(column.num_values - group.num_rows, 0) for column in columns)
    unpacked = sum(column.total_uncompressed_size for column in columns) + _ITEM_BYTES * items
    check_expansion(sum(column.total_compressed_size for column in columns), unpacked)
    # A value that repeats is stored once, so every row may be as large as the dictionaries.
    row_bytes = unpacked // max(group.num_rows, 1) + sum(map(_dictionary_bytes, columns))
    return int(min(max(_BATCH_BYTES // max(row_bytes, 1), 1), _BATCH_ROWS))


def _dictionary_bytes(column: Any) -> int:
    """Estimate a dictionary's size, taking it to unpack as the rest of its column does."""
    if not column.has_dictionary_page:
        return 0
    packed = max(column.data_page_offset - column.dictionary_page_offset, 0)
    return int(column.total_uncompressed_size * packed // max(column.total_compressed_size, 1))


def _values(column: Any) -> list[Any]:
    """Return a column's cells. One that Python cannot hold matters only if it is asked for."""
    if pyarrow.types.is_floating(column.type):
        # The shortest text that gives the float back is what its author wrote.
        return [text and Decimal(text) for text in column.cast("string").to_pylist()]
    try:
        return list(column.cast(_floats_as_text(column.type)).to_pylist())
    except (pyarrow.ArrowException, ValueError, OverflowError):  # such as a time in nanoseconds
        return [Unusable(f"holds a {column.type!s:.100} that cannot be read")] * len(column)


def _floats_as_text(kind: Any) -> Any:
    """Return a nested type with text for each 32-bit float, to which Python would add digits."""
    if pyarrow.types.is_struct(kind):
        return pyarrow.struct([part.with_type(_floats_as_text(part.type)) for part in kind])
    if pyarrow.types.is_list(kind):
        return pyarrow.list_(kind.value_field.with_type(_floats_as_text(kind.value_type)))
    return pyarrow.string() if pyarrow.types.is_float32(kind) else kind


def _size(cells: tuple[Any, ...]) -> int:
    return sum(len(cell) for cell in cells if isinstance(cell, str | bytes))
