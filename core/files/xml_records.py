"""Reads XML such as ASDiv's, in which each record is an element whose children are its fields."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any
from xml.parsers import expat

from core.files.columns import Layout
from core.files.records import FormatError, Record, Unusable


@dataclass
class _Element:
    line: int
    fields: dict[str, Any]
    text: list[str] = field(default_factory=list)
    has_records: bool = False


def xml_records(lines: Iterable[str], layout: Layout) -> Iterator[Record]:
    parser = expat.ParserCreate("utf-8")  # the lines are decoded, whatever the file declares
    opened = [_Element(0, {})]
    closed: list[Record] = []
    tags: set[str] = set()  # of the records so far: one that has lost its fields still counts
    skipped = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        opened.append(_Element(parser.CurrentLineNumber + skipped, dict(attributes)))

    def end(tag: str) -> None:
        element, parent = opened.pop(), opened[-1]
        text = " ".join("".join(element.text).split())
        is_record = tag in tags or layout.recognised(list(element.fields)) > bool(text)
        if element.has_records:
            parent.has_records = True
        elif is_record and (element.fields or not text):
            closed.append(Record(element.line, element.fields))
            tags.add(tag)
            parent.has_records = True
        else:
            parent.text += element.text  # markup inside a field, such as <b>, hides no words
            if parent.fields.setdefault(tag, text or None) != (text or None):
                parent.fields[tag] = Unusable("is given twice, with different values")

    def refuse_entity(*_: object) -> None:
        raise FormatError("XML that declares entities is not read")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = lambda text: _add_text(opened[-1], text)
    parser.EntityDeclHandler = refuse_entity
    started = False
    try:
        for line in lines:
            if started or line.strip():  # nothing may stand before the declaration
                parser.Parse(((line if started else line.lstrip()) + "\n").encode())
                started = True
            else:
                skipped += 1
            yield from closed
            closed.clear()
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        cause = f"not valid XML: {expat.ErrorString(error.code)}; nothing after it can be read"
        closed.append(Record(error.lineno + skipped, cause))
    if not closed and not tags:
        raise FormatError("no element of this XML holds a problem; give --column FIELD=NAME")
    yield from closed


def _add_text(element: _Element, text: str) -> None:
    if not element.has_records:
        element.text.append(text)
