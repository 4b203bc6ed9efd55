"""ChainMath's JSON, which both keys and answers use: `{"answers": [{"id": 1, "answer": 12}]}`."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import orjson

from core.common.canonical import json_document, json_line
from core.common.decimals import show

SCHEMA_VERSION = 1


def json_number(value: Fraction) -> orjson.Fragment | str:
    """Write a JSON number, as ChainMath does; or "1/3" where no decimal is exact."""
    written = show(value)
    return written if "/" in written else orjson.Fragment(written)


def sheet_bytes(sheet: Mapping[str, Any]) -> bytes:
    """Give each entry one line."""
    lines = {
        name: [orjson.Fragment(json_line(entry).rstrip()) for entry in sheet[name]]
        for name in ("answers", "refused")
        if name in sheet
    }
    return json_document({**sheet, **lines})
