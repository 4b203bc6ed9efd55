"""Finds the equations of a response whose two sides are wholly closed arithmetic."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.common.errors import Span
from core.common.numerals import CARDINALS, SCALES, denominator
from core.working.sides import VALUE_ENDS, Side, runs
from core.working.tokens import Kind, Token, tokenize
from core.working.vocabulary import CLAUSE, JOINING, NAMING, OPERATING, SCALING, TRANSPARENT

_LEAD_WORDS = 5  # "half of the sum of": so many words before a side may act on it
_NEIGHBOUR_WORDS = 4  # "2 boxes of", "out of": so many may join an amount to a side


@dataclass(frozen=True)
class Equation:
    """One link of a chain, such as the b = c of a = b = c."""

    left: Side
    sign: str  # "=", "≈", or the ">>" between a calculator's note and its result
    right: Side
    is_chained: bool  # whether the left side follows an equals sign of its own
    is_continued: bool  # whether the right side comes before one
    before: Side | None  # an amount that words join to the left, as in "2 boxes of 6 + 1"
    after: Side | None  # or to the right, as in "3 out of 4"

    @property
    def span(self) -> Span:
        return Span(self.left.span.start, self.right.span.end)

    @property
    def calculation(self) -> Side:
        """The side that is worked out: the left, but for such as 12 = 3 * 4."""
        is_reversed = self.right.is_calculation and not self.left.is_calculation
        return self.right if is_reversed else self.left


def find_equations(text: str) -> list[Equation]:
    """Return the equations in a text, in order.

    >>> text = "If x + 2 = 9, he has 7 pens * $2 = $14."
    >>> [equation.span.of(text) for equation in find_equations(text)]
    ['7 pens * $2 = $14']
    """
    found = list(_equations(tokenize(text)))
    if "<<" in text:
        opened = _equations(tokenize(text, open_notes=True))
        found += [e for e in opened if e.sign == ">>" or text.startswith(">>", e.right.span.end)]
    return sorted(found, key=lambda equation: (equation.span.start, -equation.span.end))


def _equations(tokens: Sequence[Token]) -> Iterator[Equation]:
    sides = list(runs(tokens))
    for at in range(len(sides) - 1):
        left, right = sides[at : at + 2]
        between = [token for token in tokens[left.stop : right.first] if token.kind is not Kind.ROW]
        if len(between) != 1 or between[0].kind is not Kind.EQUALS:
            continue
        if tokens[right.first - 1].text == "\n" and not tokens[right.first].in_math:
            continue  # a line that ends in "=" may be a question left open
        if (start := _left_start(tokens, left)) is None or not (stop := _right_stop(tokens, right)):
            continue
        lead = tokens[left.first - 1]
        equation = Equation(
            left.part(start),
            between[0].text,
            right.part(0, stop),
            is_chained=not start and lead.kind is Kind.EQUALS,
            is_continued=tokens[right.stop].kind is Kind.EQUALS,
            before=sides[at - 1] if _are_joined(tokens, sides[max(at - 1, 0) : at + 1]) else None,
            after=sides[at + 2] if _are_joined(tokens, sides[at + 1 : at + 3]) else None,
        )
        is_claim = _is_claim(equation, lead)
        if is_claim and equation.left.is_understood() and equation.right.is_understood():
            yield equation


def _are_joined(tokens: Sequence[Token], pair: Sequence[Side]) -> bool:
    """Say whether these are two runs that a few words may join into one amount."""
    if len(pair) < 2:
        return False
    between = tokens[pair[0].stop : pair[1].first]
    words = [*pair[0].pieces[-1].label, *(token.text for token in between)]
    if len(words) > _NEIGHBOUR_WORDS or any(token.kind is not Kind.WORD for token in between):
        return False
    last = words[-2:-1] if words[-1:] == ["the"] else words[-1:]
    return len(words) < 2 or last[0] in JOINING  # as in "5 feet 3" and "7 (3 + 4)"


def _is_claim(equation: Equation, lead: Token) -> bool:
    """Say whether this equates numbers, as "3 boxes = 36" and "Day 2 = 3 + 4" do not."""
    left, right = equation.left, equation.right
    if left.is_calculation or equation.sign == ">>":
        return True
    first = left.pieces[0].token
    is_alone = first.in_math if lead.kind is Kind.WORD else first.spaced or lead.text != "."
    is_reused = left.numbers[0].text in [number.text for number in right.numbers]  # 3 = 3 * 12
    return right.is_calculation and is_alone and not (left.pieces[-1].label or is_reused)


def _unpaired(side: Side) -> tuple[list[int], int | None]:
    """Return the brackets that are left open, up to the first that closes none, and that one."""
    opened: list[int] = []
    for at, piece in enumerate(side.pieces):
        if piece.token.kind is Kind.OPEN:
            opened.append(at)
        elif piece.token.kind is Kind.CLOSE:
            if not opened:
                return [], at
            opened.pop()
    return opened, None


def _left_start(tokens: Sequence[Token], side: Side) -> int | None:
    """Return the piece at which a left side starts, or None if something else belongs to it."""
    first, lead = side.pieces[0].token, tokens[side.first - 1]
    opened, closer = _unpaired(side)
    if closer is not None or (first.kind is Kind.OPERATOR and first.text != "-"):
        return None
    if opened:  # the equation is itself in brackets
        return 1 if opened == [0] and first.text in "([" and lead.kind is not Kind.UNKNOWN else None
    if lead.kind is Kind.ROW:
        return None if _runs_over(tokens, side.first - 1) else 0
    if lead.kind is Kind.WORD:
        return 0 if _is_free_of_words(tokens, side) else None
    is_set_apart = first.in_math and not lead.in_math and lead.kind is Kind.UNKNOWN
    return 0 if is_set_apart or lead.kind in (Kind.BREAK, Kind.EQUALS) else None


def _is_free_of_words(tokens: Sequence[Token], side: Side) -> bool:
    """Say whether the words before a side leave it alone, as "twice" and "the rest -" do not."""
    first, word = tokens[side.first], tokens[side.first - 1].text
    if first.text == "-" and word not in CLAUSE:
        return False
    if first.kind is Kind.OPEN and (tokens[side.first - 1].in_math or not first.spaced):
        return False  # it may be a function's bracket
    if side.shape.startswith("(n)") and word not in CLAUSE:  # Ann (15) + 3
        return False
    if word in NAMING and (re.match(r"n ?[-+(]", side.shape) or " " in first.text):
        return False
    lead = [token.text for token in tokens[max(side.first - _LEAD_WORDS, 0) : side.first]]
    nearest = next((word for word in reversed(lead) if word not in TRANSPARENT), "")
    return not (_acts(nearest.rpartition("-")[2]) or (word == "by" and nearest in SCALING))


def _acts(word: str) -> bool:
    return word in OPERATING or word in CARDINALS or word in SCALES or bool(denominator(word))


def _right_stop(tokens: Sequence[Token], side: Side) -> int | None:
    """Return the piece at which a right side stops, or None if something else belongs to it."""
    opened, closer = _unpaired(side)
    following = tokens[side.stop]
    if opened or closer is not None:
        return closer
    if following.kind is Kind.UNKNOWN and not side.pieces[-1].label:
        return None
    if following.kind is Kind.ROW and _runs_over(tokens, side.stop):
        return None
    return len(side.pieces)


def _runs_over(tokens: Sequence[Token], at: int) -> bool:
    """Say whether a formula may go on past the end of a row, as it does by an operator."""
    start = stop = at
    while tokens[start].kind is Kind.ROW:
        start -= 1
    while tokens[stop].kind is Kind.ROW:
        stop += 1
    before, after = tokens[start], tokens[stop]
    ends = [token.text for token in tokens[start + 1 : stop]]
    if before.kind is Kind.OPERATOR:
        return True
    if after.text == "-" and ("$$" in ends or before.kind is Kind.BREAK):
        return False
    if ends == ["\n"] and before.in_math and before.kind in (*VALUE_ENDS, Kind.UNKNOWN):
        return after.kind is not Kind.EQUALS  # to LaTeX, the end of a line is only a space
    is_spacing = not {"\n", "$$", "\\\\"} & {*ends}  # \quad or &
    return after.kind is Kind.OPERATOR or (is_spacing and Kind.UNKNOWN in (before.kind, after.kind))
