"""Reads XML such as ASDiv's, in which each record is an element whose children are its fields."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any
from xml.parsers import expat

from core.common import limits
from core.files.columns import Layout
from core.files.records import ENDLESS, ENTITIES, TOO_LONG, FormatError, Record, Unusable, fatal

_FEED = 2**20  # characters at a time: expat scans an unfinished tag again at each call


@dataclass
class _Element:
    line: int
    fields: dict[str, Any]  # spaces are tidied only if it proves to be a record
    size: int = 0
    text: list[str] = field(default_factory=list)
    has_records: bool = False


class _SizeError(Exception):
    """A limit that the parser cannot read past."""


def xml_records(blocks: Iterable[str], layout: Layout) -> Iterator[Record]:
    reader = _Reader(layout)
    try:
        for text in _gathered(blocks):
            reader.feed(text)
            yield from reader.closed
            reader.closed.clear()
        reader.parser.Parse(b"", True)
    except expat.ExpatError as error:
        cause = f"not valid XML: {expat.ErrorString(error.code)}"
        reader.closed.append(Record(error.lineno + reader.skipped, fatal(cause)))
    except _SizeError as error:
        reader.closed.append(Record(reader.line, fatal(error)))
    if not reader.closed and not reader.record_tags:
        raise FormatError("no element of this XML holds a problem; give --column FIELD=NAME")
    yield from reader.closed


class _Reader:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.opened = [_Element(0, {})]
        self.closed: list[Record] = []
        self.record_tags: set[str] = set()  # a record that has lost its fields still counts
        self.skipped = self.fed = 0  # blank lines at the top, and bytes
        self.tags = self.record_end = 0  # the tags since the last record, and where that ended
        self.parser = expat.ParserCreate("utf-8")  # the text is decoded, whatever it declares
        self.parser.buffer_text = self.parser.specified_attributes = True
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
        self.parser.CharacterDataHandler = self._add_text
        self.parser.EntityDeclHandler = _refuse_entity

    @property
    def line(self) -> int:
        return self.parser.CurrentLineNumber + self.skipped

    def feed(self, text: str) -> None:
        if not self.fed:  # nothing may stand before the declaration
            self.skipped += text.count("\n", 0, len(text) - len(text := text.lstrip()))
        self.parser.Parse(data := text.encode(errors="replace"))
        self.fed += len(data)
        if self.fed - self.parser.CurrentByteIndex > limits.ROW_CHARACTERS:
            raise _SizeError(f"a tag has more than {limits.ROW_CHARACTERS:,} bytes")
        if self.fed - self.record_end > limits.SKIPPED_CHARACTERS:
            raise _SizeError(ENDLESS)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self.tags += 2  # with its end
        if self.tags > limits.XML_TAGS:
            raise _SizeError(f"there are more than {limits.XML_TAGS:,} tags without a row")
        if len(self.opened) > limits.NESTING:
            raise _SizeError(f"the XML is nested too deeply: more than {limits.NESTING} levels")
        self.opened.append(_Element(self.line, attributes, sum(map(len, attributes.values()))))

    def _add_text(self, text: str) -> None:
        element = self.opened[-1]
        element.size += len(text)
        if not element.has_records and element.size <= limits.ROW_CHARACTERS:
            element.text.append(text)

    def _end(self, tag: str) -> None:
        element, parent = self.opened.pop(), self.opened[-1]
        text = "".join(element.text)
        if element.has_records:
            parent.has_records = True
        elif self._is_record(tag, element, has_text=bool(text) and not text.isspace()):
            self.closed.append(Record(element.line, _content(element)))
            self.record_tags.add(tag)
            self.tags, self.record_end = 0, self.parser.CurrentByteIndex
            parent.has_records = True
        elif not parent.has_records:
            self._add_text(text)  # markup inside a field, such as <b>, hides no words
            parent.size += element.size - len(text)
            _add_field(parent.fields, tag, text if parent.size <= limits.ROW_CHARACTERS else "")

    def _is_record(self, tag: str, element: _Element, has_text: bool) -> bool:
        if not element.fields:
            return tag in self.record_tags and not has_text
        if tag in self.record_tags or self.layout.recognised(element.fields) > has_text:
            return True
        # Deeper down, one with a lone field may well be a field itself: <Question><text>.
        return len(self.opened) == 2 and "problem" in element.fields


def _add_field(fields: dict[str, Any], name: str, text: str) -> None:
    if name not in fields:
        fields[name] = text
    elif not isinstance(fields[name], Unusable):
        twice = Unusable("is given twice, with different values")
        fields[name] = tidy if (tidy := _tidied(text)) == _tidied(fields[name]) else twice


def _content(element: _Element) -> dict[str, Any] | str:
    if element.size > limits.ROW_CHARACTERS:
        return TOO_LONG
    return {name: _tidied(value) for name, value in element.fields.items()}


def _tidied(value: Any) -> Any:
    return " ".join(value.split()) or None if isinstance(value, str) else value


def _gathered(blocks: Iterable[str]) -> Iterator[str]:
    parts, size = [], 0
    for block in blocks:
        parts.append(block)
        if (size := size + len(block)) >= _FEED:
            yield "".join(parts)
            parts, size = [], 0
    yield "".join(parts)


def _refuse_entity(*_: object) -> None:
    raise FormatError(ENTITIES)
