"""Reads answers that are known by their whole form: clock times, numerals, dates and choices.

To add a notation, write a reader that returns a tree or None, and list it in `read_notation`.
Equal trees are the same answer. If unequal ones can be too, or need a reason of their own, give the
new node a case in `compare.answers.trees_differ`, as Numeral has.
"""

import re
from dataclasses import dataclass

from core.common.numerals import CARDINALS
from core.expr.tree import Node, Words
from core.grading.vocabulary import MONTHS

_CLOCK = re.compile(
    r"""
    ([01]?[0-9]|2[0-3]) (?: [ ]?\{?:\}?[ ]? ([0-5][0-9]) (?: :([0-5][0-9]) )? )?    # 4:30:15
    [ ]? (?: ([ap])\.?[ ]?m\.? | (o'clock) )?                                       # p.m.
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NUMERAL = re.compile(
    r"""
    (-?) [ ]? [({]? ( (?:[0-9A-Fa-f]*+\.)? [0-9A-Fa-f]++ ) [)}]? [ ]?               # 352
    (?: _[ ]?\{?[ ]?\(? (?:base[ ])? ([0-9]{1,2}|[a-z]+) \)?[ ]?\}?                 # _{7}
      | \(? (?:in[ ])? base[ -] ([0-9]{1,2}|[a-z]+) \)? )                           # in base seven
    """,
    re.VERBOSE,
)
_DATE = re.compile(
    r"""
    (?: (?P<month>[a-z]{3,9})\.?[ ] | (?:the[ ])? )                 # June
    (?P<day>[0-9]{1,2}) (?: [ ]?(?:st|nd|rd|th) )?                  # 20th
    (?(month) | [ ](?:of[ ])? (?P<later>[a-z]{3,9}) )               # or else "of June"
    (?: ,?[ ] (?P<year>[0-9]{4}) )?
    """,
    re.VERBOSE | re.IGNORECASE,
)
# "(B) 42" or "B. 42".
_CHOICE = re.compile(r"(?:\( ?([A-E]) ?\)[.:]?|([A-E]) ?(?:\)|[.:](?= )))(?: |(?=[0-9\\]))(.+)")
_LETTER = re.compile(r"([A-Z]) ?\)")
_NOONS = {"noon": "12 pm", "12 noon": "12 pm", "midnight": "12 am"}


@dataclass(frozen=True, slots=True)
class Clock(Node):
    """A time of day."""

    seconds: int  # after midnight, or after either twelve if the half of the day is not known
    half_known: bool

    def agrees_with(self, other: "Clock") -> bool:
        """Say whether two times are the same. Like a unit, "p.m." may be left out."""
        hours = 24 if self.half_known and other.half_known else 12
        return (self.seconds - other.seconds) % (hours * 3600) == 0


@dataclass(frozen=True, slots=True)
class Numeral(Node):
    """A number written in a base, kept as its digits."""

    digits: str
    base: int


def read_notation(text: str) -> Node | None:
    """Return the tree of a text that is wholly in one of the notations here, or None."""
    for reader in (_read_numeral, _read_date):
        if tree := reader(text):
            return tree
    return None


def read_clock(text: str) -> Clock | None:
    """Read "4:30 p.m.". It is apart from the other notations, because 4:30 is a ratio too."""
    found = _CLOCK.fullmatch(_NOONS.get(text.lower(), text))
    if not found or not any(found.groups()[1:]):
        return None
    hour, minute, second = (int(part or 0) for part in found.groups()[:3])
    if found[4] and not 1 <= hour <= 12:
        return None
    if found[4]:
        hour = hour % 12 + 12 * (found[4] in "pP")
    half_known = bool(found[4]) or hour > 12 or found[1].startswith("0")
    return Clock((hour if half_known else hour % 12) * 3600 + minute * 60 + second, half_known)


def _read_numeral(text: str) -> Numeral | None:
    """Read "352_7" or "352 in base seven"."""
    found = _NUMERAL.fullmatch(text) if "_" in text or "base" in text else None
    if not found:
        return None
    sign, digits, written = found[1], found[2].upper(), found[3] or found[4]
    base = int(written) if written.isdigit() else CARDINALS.get(written, 0)
    is_name = found[2].isalpha() and (len(digits) == 1 or found[2].islower())  # a_12
    if is_name or max(int(digit, 16) for digit in digits.replace(".", "")) >= base or base < 2:
        return None
    digits = digits.rstrip("0").rstrip(".") if "." in digits else digits
    return Numeral(sign + (digits.lstrip("0") or "0"), base)


def _read_date(text: str) -> Words | None:
    """Read "June 20th" or "20 Jun" as the words "june 20"."""
    found = _DATE.fullmatch(text)
    name = (found["month"] or found["later"]).lower() if found else ""
    for month in MONTHS:
        if found and name in (month, month[:3]):
            return Words(f"{month} {int(found['day'])} {found['year'] or ''}".strip())
    return None


def split_choice(text: str) -> tuple[str | None, str]:
    """Split "(B) 42" into its letter and its value."""
    if found := _LETTER.fullmatch(text):
        return None, found[1]
    found = _CHOICE.fullmatch(text)
    if not found or re.search(r"\([A-E]\)|\b[A-E][).:]|(?:^|\b(?:or|and) |, ?)[A-E]$", found[3]):
        return None, text
    if re.match(r"(?:or|and|maybe|is)\b|[=+*/^,]|- ", found[3]):
        return None, text
    return found[1] or found[2], found[3]
