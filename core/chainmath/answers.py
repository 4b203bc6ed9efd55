"""Finds a model's answers in its response, recovering them if it is not valid JSON."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from core.chainmath.key import id_of, number_of
from core.files.exact_json import check_size
from core.grading.extract.replies import visible

_ENTRY = re.compile(
    r"""
    # An object that holds no list of objects: {"id": 1, "answer": 12}, and not the whole document.
    \{ (?: [^{}\[]++ | \{ [^{}]*+ \} | \[ [^{}\[\]]*+ \] )*+ \}
    """,
    re.VERBOSE,
)
_FIELD = re.compile(
    r"""
    [{,] \s*+ ["'“”]? (id|answer) ["'“”]? \s*+ : \s*+ ["'“”]? ([^\s,"'“”{}]*+) ["'“”]? \s*+
    (?= \} | , \s*+ [^\s\d] )    # so that neither 12,5 nor 12 + 5 is taken for 12
    """,
    re.VERBOSE,
)

# Numbers stay text until `number_of`, which reads them exactly and bounds their size.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str)


@dataclass(frozen=True)
class Sheet:
    """Ids and answers in the order given. An answer that is no number is None."""

    entries: tuple[tuple[int, Fraction | None], ...]
    is_valid_json: bool = True


def read_sheet(response: str) -> Sheet:
    """Return the answers in a response. Without valid JSON, recover its longest list of them."""
    # Thinking is no part of the response, so it costs no penalty.
    for text in (response, spoken := visible(response)):
        try:
            document = _decoded(text.strip().removeprefix("\ufeff"))
        except ValueError:
            continue
        listed = document.get("answers") if isinstance(document, dict) else document
        return Sheet(_entries(listed if isinstance(listed, list) else []))
    # Prose may also quote the format or draft a few answers. Of equal lists, the last is final.
    lists = list(map(_entries, _lists_in(spoken)))
    return Sheet(max(reversed(lists), key=len), is_valid_json=False)


def _decoded(text: str) -> object:
    check_size(text)
    return _DECODER.decode(text)


def _entries(listed: list[object]) -> tuple[tuple[int, Fraction | None], ...]:
    return tuple(
        (number, number_of(entry.get("answer")))
        for entry in listed
        if isinstance(entry, dict) and (number := id_of(entry.get("id"))) is not None
    )


def _lists_in(text: str) -> Iterator[list[object]]:
    """Yield each run of whole entries. One that was cut off may have lost digits, so it is lost."""
    run: list[object] = []
    end = 0
    for entry in _ENTRY.finditer(text):
        between = text[end : entry.start()].strip(", \t\r\n")
        if between.startswith("]") or between.endswith("["):
            yield run
            run = []
        if "answer" in entry[0]:
            run.append(_fields(entry[0]))
        end = entry.end()
    yield run


def _fields(entry: str) -> object:
    """Read one entry, leniently if it is not valid JSON."""
    try:
        return _decoded(entry)
    except ValueError:  # single quotes, bare names or a trailing comma
        return dict(_FIELD.findall(entry))
