"""Fills a template, and writes the page as one file."""

import base64
import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from html import unescape
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from core.files.output import write_atomically
from core.pages.cards import MOST_CASES, Card, stretches, tone
from core.pages.drawing import draw
from core.pages.mathml import formula, typeset, with_slips

_LONGEST_TEXT = 6000  # characters that are shown of a problem or a response
_HEADING = re.compile(
    r'<title>(?P<title>[^<]*) · core</title>.*?"masthead"><b>core</b> (?P<command>\w+)</p>',
    re.DOTALL,
)
_HEADING_BYTES = 2**16  # the style sheet lies between its two parts
_TONES = ("good", "bad", "unsure", "plain")
# Neither controls nor lone surrogates belong in HTML, and an override would reorder the text.
_UNPRINTABLE = re.compile("[\0-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True)
class Rate:
    """A share from 0 to 1, with its interval."""

    name: str
    value: float | Fraction
    low: float | Fraction
    high: float | Fraction
    note: str = ""


@dataclass(frozen=True)
class Chart:
    """Rates that are drawn one above another."""

    title: str
    rates: Sequence[Rate]


@dataclass(frozen=True)
class Listing:
    """The cases that a page lists, and what its filters offer."""

    cards: Sequence[Card]
    left_out: int
    verdicts: Sequence[tuple[str, int]]  # counted over all the cases
    groups: dict[str, list[str]]  # the names on each axis by which the cards can be filtered

    @property
    def index(self) -> list[tuple[str, Mapping[str, Sequence[str]], str]]:
        """Return the verdict, the groups and the searched text of each card."""
        return [(card.verdict, card.groups, _searched(card)) for card in self.cards]


def listing(
    cards: Sequence[Card], faults_first: bool = True, counts: Counter[str] | None = None
) -> Listing:
    """Choose the cards to list. `counts` has every case's verdict, if `cards` are only some."""
    counts = counts or Counter(card.verdict for card in cards)
    verdicts = sorted(counts.items(), key=lambda pair: (_TONES.index(tone(pair[0])), pair[0]))
    if faults_first:
        cards = sorted(cards, key=lambda card: not card.is_fault)
    kept = cards[:MOST_CASES]
    names: dict[str, set[str]] = defaultdict(set)
    for card in kept:
        for axis, members in card.groups.items():
            names[axis].update(members)
    groups = {axis: sorted(names[axis]) for axis in sorted(names) if names[axis]}
    return Listing(kept, counts.total() - len(kept), verdicts, groups)


def write_page(path: Path, template: str, **content: object) -> None:
    """Write the page that a template, named without its ".html", makes of this content."""
    page = _environment().get_template(f"{template}.html").render(content)
    write_atomically(path, _UNPRINTABLE.sub("\ufffd", page).encode())


def is_page(path: Path, command: str, subject: str | None = None) -> bool:
    """Say whether a file is a page that this command wrote, on this subject if one is given."""
    with path.open("rb") as stream:
        found = _HEADING.search(stream.read(_HEADING_BYTES).decode(errors="replace"))
    if not found or found["command"] != command:
        return False
    if subject is None:
        return True
    title, subject = unescape(found["title"]), _UNPRINTABLE.sub("\ufffd", subject)
    return title == subject or (title.endswith("...") and subject.startswith(title[:-3]))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("core.pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    script = _asset("cases.js")
    environment.globals.update(
        style=_asset("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        draw=draw,
        stretches=stretches,
    )
    environment.filters.update(
        abridged=_abridged,
        formula=formula,
        typeset=typeset,
        response=_response,
        tone=tone,
        words=lambda name: str(name).replace("_", " "),
        number=lambda value: f"{value:,}",
        percent=_percent,
    )
    return environment


def _asset(name: str) -> Markup:
    return Markup((files("core.pages") / "templates" / name).read_text("utf-8"))


def _searched(card: Card) -> str:
    refusal = card.result.refusal.message if card.result and card.result.refusal else ""
    facts = (fact.text for fact in card.facts)
    texts = (card.id, card.gist, card.problem, *facts, refusal, card.response)
    return " ".join(map(_abridged, texts)).lower()


def _percent(share: float | Fraction) -> str:
    """Write a share as a percentage, without rounding it to 0% or to 100%."""
    if 0 < share < 0.0005 or 0.9995 <= share < 1:
        return "<0.1%" if share < 0.5 else ">99.9%"
    return f"{float(share):.1%}"


def _response(card: Card, is_typeset: bool) -> str:
    """Write a card's response, with its slips marked unless it is too long to be shown whole."""
    text = _abridged(card.response)
    if card.slips and text == card.response:
        return with_slips(text, [slip.span for slip in card.slips], is_typeset)
    return typeset(text) if is_typeset else text


def _abridged(text: str) -> str:
    """Cut the middle out of a long text. Its end stays, since a question or answer is there."""
    if len(text) <= _LONGEST_TEXT:
        return text
    half = _LONGEST_TEXT // 2
    return f"{text[:half]}\n[… {len(text) - 2 * half:,} characters left out …]\n{text[-half:]}"
