"""Reads Parquet, a batch of rows at a time."""

from collections.abc import Iterator
from decimal import Decimal
from typing import IO, Any

from core.files.records import FormatError, Record

_BATCH = 1_024


def parquet_records(stream: IO[bytes]) -> Iterator[Record]:
    """A record's line is its place in the table."""
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise FormatError("reading Parquet needs: pip install 'core-math[parquet]'") from None

    def values(column: Any) -> list[Any]:
        if not pyarrow.types.is_floating(column.type):
            return list(column.to_pylist())
        # The shortest text that gives the float back is what its author wrote.
        return [text and Decimal(text) for text in column.cast("string").to_pylist()]

    try:
        batches = pyarrow.parquet.ParquetFile(stream).iter_batches(_BATCH)
        rows = (
            dict(zip(batch.schema.names, cells, strict=True))
            for batch in batches
            for cells in zip(*map(values, batch.columns), strict=True)
        )
        yield from (Record(line, fields) for line, fields in enumerate(rows, 1))
    except (pyarrow.ArrowException, ValueError) as error:
        raise FormatError(f"this is not a sound Parquet file ({error})") from None
