"""Reads the text of an answer, be it the gold or the response's."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

from core.common.limits import EXPRESSION_CHARACTERS
from core.expr.errors import TooLargeError, UnreadableError
from core.expr.reader import parse
from core.expr.scanner import scan
from core.expr.tree import E, Measure, Negation, Node, Quotient, Words, number, symbols, walk
from core.grading.read.labels import Letters, WordFinder
from core.grading.read.notations import Clock, read_clock, read_notation, split_choice
from core.grading.read.passages import is_passage, read_passage
from core.grading.read.shapes import is_group, is_list, shaped
from core.grading.read.tidying import tidy, with_notation, without_declarations

_SIMPLE = re.compile(
    r"""
    -? (?: ([0-9]{1,99})                                                    # 12
         | \\d?frac (?: \{([0-9]{1,99})\} \{([0-9]{1,99})\} | ([0-9])([0-9]) ) )  # \frac{1}{2}
    """,
    re.VERBOSE,
)
# "100,200", "2e-1", "5m" or "45 dvds".
_HAS_TWO_READINGS = re.compile(r"[0-9](?:,[0-9]{3}|e[-+][0-9]|[a-z]{1,2}$| [A-Za-z]{2,4}s$)")
_COUNTED = re.compile(r"[0-9][0-9,.]* ([A-Za-z]{2,4}s)")  # "45 dvds": a plural, even with no vowel
# What spreadsheets, R, pandas and databases write for an empty cell.
_MISSING = frozenset({"N/A", "n/a", "NA", "<NA>", "NaN", "nan", "NULL", "null"})
_MAY_DECLARE = re.compile(r"\\in\b|∈|integer|real|constant|number| in ")


@dataclass(frozen=True)
class Answer:
    """An answer's tree, and what was written beside it."""

    tree: Node
    clock: Clock | None = None  # 3:45 is a time as well as a ratio
    choice: str | None = None  # the B of "(B) 42"
    domains: Mapping[str, str] = field(default_factory=dict)  # "where k is an integer"


def read_answer(text: str, other: Answer | None = None) -> Answer:
    """Read all of the text, or raise UnreadableError or TooLargeError.

    Where notation has two readings, the kind of the `other` answer chooses between them.
    """
    if simple := _SIMPLE.fullmatch(text):  # as most answers are; these need no parser
        first, *rest = (number(int(digits)) for digits in simple.groups() if digits)
        value = Quotient(first, rest[0]) if rest else first
        return Answer(Negation(value) if text[0] == "-" else value)
    if len(text) > EXPRESSION_CHARACTERS:
        raise TooLargeError(f"it is longer than {EXPRESSION_CHARACTERS:,} characters")
    plain, marked = tidy(text)
    if not plain:
        raise UnreadableError("it is empty")
    if other and is_passage(other.tree):
        with suppress(UnreadableError):
            return Answer(read_passage(scan(plain)))
    choice, plain = split_choice(plain)
    variables = symbols(other.tree) if other else frozenset()
    letters = _letters(text, other, variables)
    if letters is not Letters.VARIABLES and (counted := _COUNTED.fullmatch(plain)):
        marked |= {counted[1]}
    try:
        return _read(plain, WordFinder(marked, letters, variables), other, choice)
    except UnreadableError:
        if choice is None:
            raise
        return Answer(Words(plain), choice=choice)


@lru_cache(maxsize=1024)  # in training, each gold meets a whole group of responses
def read_gold(text: str) -> Answer:
    """Read a gold, which may also be a passage of words and formulas."""
    if text in _MISSING:
        raise UnreadableError(f"{text!r} marks a missing value")
    try:
        return read_answer(text)
    except UnreadableError:
        with suppress(UnreadableError):
            return Answer(read_passage(scan(tidy(text).text)))
        raise


def has_two_readings(text: str) -> bool:
    """Tell whether a text has notation that only the other answer can settle."""
    return bool(_HAS_TWO_READINGS.search(text))


def written_alike(first: str, second: str) -> bool:
    """Tell whether two texts differ only in markup and spacing."""
    with suppress(TooLargeError):
        first, second = (_spelling(text) for text in (first, second))
    return first != "" and (
        first == second or second == _unnamed(first) or first == _unnamed(second)
    )


def _unnamed(spelling: str) -> str:
    """Drop the "x=" or "f(x)=" from the start of a spelling."""
    return re.sub(r"^[A-Za-z](?:_\w|\([a-z]\))?=(?=[^=]+$)", "", spelling)


def _spelling(text: str) -> str:
    """Return a text without the markup, capitals and spacing that do not change it."""
    if len(text) > EXPRESSION_CHARACTERS:
        return text
    plain = re.sub(r"\\[dt]frac", r"\\frac", tidy(text).text)
    plain = re.sub(r"(?<=[_^])\{(\w)\}(?!\w)", r"\1", plain)
    plain = re.sub(r"(?<![\\A-Za-z])[A-Z][a-z]{2,}", lambda word: word[0].lower(), plain)
    return re.sub(r"(?<![0-9]) | (?![0-9])", "", plain)


def _read(plain: str, finder: WordFinder, other: Answer | None, choice: str | None) -> Answer:
    """Read tidied text as a whole-answer notation, or else by the grammar."""
    clock = read_clock(plain)
    if clock and not plain[-1].isdigit():
        return Answer(clock, clock, choice)
    if whole := read_notation(plain):
        return Answer(whole, None, choice)
    domains: Mapping[str, str] = {}
    if _MAY_DECLARE.search(plain):
        plain, domains = without_declarations(plain)
    if other and is_group(other.tree, "ratio"):
        plain = plain.replace(" to ", ":")
    if other and isinstance(other.tree, Measure):  # 2 hours and 30 minutes
        plain = re.sub(r"(?<=[a-z])(?: and|,) (?=[0-9]+ ?[a-z])", " ", plain)
        plain = re.sub(r"^([0-9.]+) ?p$", r"\1 pence", plain)
    literally = bool(other and has_two_readings(plain) and _is_literal(plain, other.tree))
    tokens = finder.mark(scan(with_notation(plain), literally=literally))
    return Answer(shaped(parse(tokens)), clock, choice, domains)


def _is_literal(plain: str, other: Node) -> bool:
    """Tell whether, against this answer, 100,200 is a list and 2e-1 has Euler's number in it."""
    return (is_list(other) and not re.search(", |and|or", plain)) or E in walk(other)


def _letters(text: str, other: Answer | None, variables: frozenset[str]) -> Letters:
    """Decide from the other answer whether the letters after a number are a unit."""
    if other is None:
        # Between dollar signs a space means nothing, so the m of $2 m$ is a variable.
        return Letters.VARIABLES if re.fullmatch(r"\$.*\b[A-Za-z]\$", text) else Letters.BY_SPACING
    if any(isinstance(node, Measure) for node in walk(other.tree)):
        return Letters.UNITS
    ending = re.search(r"([A-Za-z]{1,3})[^A-Za-z]{0,9}$", text[-20:])
    return Letters.VARIABLES if ending and variables >= {*ending[1]} else Letters.BY_SPACING
