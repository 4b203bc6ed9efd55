"""Reads XML such as ASDiv's, in which each record is an element whose children are its fields."""

from collections.abc import Iterable, Iterator
from typing import Any
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from core.common import limits
from core.files.columns import TOO_LONG, Layout, Record, Unusable, last_record
from core.files.text import FormatError


def xml_records(blocks: Iterable[str], layout: Layout) -> Iterator[Record]:
    """Stream the elements that hold fields, dropping each from the tree once it is read."""
    parser: Any = XMLPullParser(("start", "end"))
    opened: list[tuple[Element, int]] = []  # each with its line
    containers = 0  # how many of those hold records, and so are none themselves
    record_tags: set[str] = set()  # a record that has lost its fields still counts
    line, is_begun, size, tags = 1, False, 0, 0  # the last two are since the last record
    try:
        for block in blocks:
            if "<!ENTITY" in block:
                raise FormatError("XML that declares entities is not read")
            parser.feed(block if is_begun else block.lstrip())  # the declaration must come first
            is_begun, size = is_begun or not block.isspace(), size + len(block)
            for event, element in parser.read_events():
                if event == "start":
                    opened.append((element, line))
                    tags += 2  # with its end tag
                    if tags > limits.XML_TAGS or len(opened) > limits.NESTING:
                        raise OverflowError(_excess(tags))
                    continue
                start = opened.pop()[1]
                if len(opened) < containers:
                    containers = len(opened)
                elif _is_record(element, len(opened), record_tags, layout):
                    yield Record(start, _content(element))
                    record_tags.add(element.tag)
                    containers, size, tags = len(opened), 0, 0
                    for container, _ in opened:
                        container.clear()
            if size > 2 * limits.ROW_CHARACTERS:
                raise OverflowError(TOO_LONG)
            line += block.endswith("\n")
        line -= 1
        parser.close()
    except ParseError as error:
        yield last_record(line, f"not valid XML: {str(error).partition(': line')[0]}")
    except OverflowError as error:
        yield last_record(line, error)
    else:
        if not record_tags:
            raise FormatError("no element of this XML holds a problem; give --column FIELD=NAME")


def _excess(tags: int) -> str:
    if tags > limits.XML_TAGS:
        return f"there are more than {limits.XML_TAGS:,} tags without a row"
    return f"the XML is nested too deeply: more than {limits.NESTING} levels"


def _is_record(element: Element, depth: int, record_tags: set[str], layout: Layout) -> bool:
    if not (len(element) or element.keys()):
        return element.tag in record_tags and not (element.text or "").strip()
    if element.tag in record_tags:
        return True
    names = dict(_parts(element))
    has_text = any(map(str.strip, element.itertext()))
    # Deeper down, one with a lone field may well be a field itself: <Question><text>.
    return layout.recognised(names) > has_text or (depth == 1 and "problem" in names)


def _parts(element: Element) -> list[tuple[str, str]]:
    """List the name, without any namespace, and the text of each attribute and child."""
    children = [(c.tag, "".join(c.itertext()) if len(c) else c.text or "") for c in element]
    return [(name.rpartition("}")[2], text) for name, text in (*element.items(), *children)]


def _content(element: Element) -> dict[str, Any] | str:
    fields: dict[str, Any] = {}
    size = 0
    for name, text in _parts(element):
        if (size := size + len(text)) > limits.ROW_CHARACTERS:
            return TOO_LONG
        if fields.setdefault(name, value := " ".join(text.split()) or None) != value:
            fields[name] = Unusable("is given twice, with different values")
    return fields
