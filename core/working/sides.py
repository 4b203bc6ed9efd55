"""Gathers tokens into runs of arithmetic, each amount with the words that say what it counts."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from core.common.errors import Span
from core.common.limits import SIDE_STEPS, SIDE_TOKENS, VALUE_BITS
from core.common.numerals import CARDINALS, denominator
from core.engine.units import Unit
from core.expr.arithmetic import bit_size, is_exact
from core.expr.errors import UndecidedError, UndefinedError, UnreadableError, step_budget
from core.expr.evaluate import evaluate
from core.expr.reader import read
from core.grading.vocabulary import UNITS
from core.working.tokens import Kind, Token
from core.working.vocabulary import ALTERING, CLAUSE, EMPTY, MULTIPLIERS, OPERATORS

_LABEL_WORDS = 6  # "$7 for his daily subway fare + ..."
_IRRATIONAL_DIGITS = 40  # to which a root or π is taken, far past what anyone writes
NEGLIGIBLE = Fraction(1, 10**35)  # the relative error of that
VALUE_ENDS = (Kind.NUMBER, Kind.CLOSE, Kind.FACTORIAL)
_VALUE_STARTS = (Kind.NUMBER, Kind.OPEN, Kind.PREFIX)

# The outlines of "(red apples)" and of \frac{\text{miles}}{\text{hour}}.
_LABEL_MARKS = {Kind.WORD: "w", Kind.OPEN: "(", Kind.CLOSE: ")", Kind.PREFIX: "F"}
_BRACKETED_LABEL = re.compile(r"\(w+\)|F\(w+\)\(w+\)")
# Arithmetic that people read in two ways, in a side's shape: see `Side.shape`.
_AMBIGUOUS = re.compile(
    r"""
    /n/n | \^n/n | /n%                      # 6/1/2, 8^1/3, 1/2%
    | [/÷] [ ]? n [ ]? [(Fπ]                # 8/2(1 + 3)
    | (?<![F^]) (?<![F^][ ]) n %? [ ]? n    # 2 3, and 17 % 5
    | n F \{n\} \{n\} [ ]? [(Fπ]            # 2\frac{1}{2}(4)
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Piece:
    """A token of arithmetic. One that ends an amount has the amount's words and currency sign."""

    token: Token
    start: int  # in the response, with any currency sign
    label: tuple[str, ...] = ()
    currency: str = ""

    @property
    def unit(self) -> Unit | None:
        """The unit of measure that the amount is in, if it is known."""
        names = " ".join(self.label[:2]), *self.label[:1], self.currency
        return next((UNITS[name] for name in names if name in UNITS), None)

    @property
    def multiplier(self) -> Fraction | None:
        """The 1/100 of "5%", or the 12 of "5 dozen"."""
        return MULTIPLIERS.get(self.label[0]) if self.label else None

    @property
    def nouns(self) -> frozenset[str]:
        """What the amount counts, in the singular."""
        words = (*self.label, *self.currency)
        return frozenset(
            UNITS[word].name if word in UNITS else word.removesuffix("s").removesuffix("e")
            for word in words
            if word not in EMPTY
        )


@dataclass(frozen=True)
class Side:
    """A run of arithmetic, which may be one side of an equation."""

    pieces: tuple[Piece, ...]
    first: int  # the place of its first token
    stop: int  # the place after its last token, labels included

    @property
    def span(self) -> Span:
        return Span(self.pieces[0].start, self.pieces[-1].token.end)

    @property
    def numbers(self) -> list[Token]:
        return [piece.token for piece in self.pieces if piece.token.kind is Kind.NUMBER]

    @property
    def shape(self) -> str:
        """Its outline, such as "n% * (n + F{n}{n})", in which patterns are found as in text."""
        return "".join(map(_outline, self.pieces)).strip()

    @property
    def text(self) -> str:
        """Its arithmetic alone, without words or typography."""
        return " ".join(piece.token.text for piece in self.pieces)

    @property
    def is_rational(self) -> bool:
        """Whether it is free of roots, powers and π, and so sure to have a rational value."""
        return not re.search(r"\^|\\sqrt|\\pi", self.text)

    @property
    def nouns(self) -> frozenset[str]:
        """All that its amounts count."""
        return frozenset(noun for piece in self.pieces for noun in piece.nouns)

    @property
    def is_calculation(self) -> bool:
        """Whether there is something to work out, and not just a number."""
        return not re.fullmatch(r"[-( ]*n%?[) ]*", self.shape)

    @property
    def terms(self) -> list["Side"]:
        """What stands between the plus and minus signs, at any depth."""
        signs = [
            at
            for at, (before, piece) in enumerate(pairwise(self.pieces), 1)
            if piece.token.text in ("+", "-") and before.token.kind in VALUE_ENDS
        ]
        return [self.part(a + 1, b) for a, b in pairwise([-1, *signs, len(self.pieces)])]

    def part(self, start: int, stop: int | None = None) -> "Side":
        """Return some of the pieces, as a side of their own."""
        return replace(self, pieces=self.pieces[start:stop])

    def is_understood(self) -> bool:
        """Say whether this is closed arithmetic with just one meaning."""
        if not 0 < len(self.pieces) <= SIDE_TOKENS or _AMBIGUOUS.search(self.shape):
            return False
        if any(_is_altered(piece, piece is self.pieces[-1]) for piece in self.pieces):
            return False
        # Speech has no rules of precedence, but the stroke of "3/4 of 8" is no operator.
        spoken = [p.label for p in self.pieces if p.token.kind is Kind.OPERATOR and p.label]
        operators = len(re.findall(r"[-+*/÷^]", self.shape.replace("n/n *", "n *")))
        return not (spoken and operators > 1) and self.value() is not None

    def value(
        self, rewrite: Callable[[Piece], str | None] = lambda _: None, *, scaled: bool = True
    ) -> Fraction | None:
        """Work it out, or return None if it has no real value.

        Args:
            rewrite: Gives other text for any piece, to try another reading.
            scaled: Whether "%", "million" and the like count, or are only labels.
        """
        texts = [rewrite(piece) or piece.token.text for piece in self.pieces]
        tops = {*self._fractions()}
        for at, piece in enumerate(self.pieces):
            if scaled and piece.multiplier:
                texts[at] += f" * {piece.multiplier}"
                if piece.token.kind is Kind.NUMBER and at - 2 not in tops:
                    texts[at] = f"({texts[at]})"
        for at in tops:
            texts[at], texts[at + 2] = f"({texts[at]}", f"{texts[at + 2]})"
        return value_of(" ".join(texts))

    def readings(self) -> list[Fraction]:
        """Return its values with and without its percent signs and scale words."""
        values = dict.fromkeys((self.value(), self.value(scaled=False)))
        return [value for value in values if value is not None]

    def _fractions(self) -> Iterator[int]:
        """Yield the place of each fraction that is one amount, as in 6 ÷ 1/2 and 1/2 dozen."""
        tokens = [piece.token for piece in self.pieces]
        for at in range(len(tokens) - 2):
            top, stroke, bottom = tokens[at : at + 3]
            is_tight = stroke.text == "/" and top.end + 1 == bottom.start
            if is_tight and top.kind is bottom.kind is Kind.NUMBER:
                divides = at > 0 and tokens[at - 1].text in ("/", "÷")
                if divides or self.pieces[at + 2].multiplier:
                    yield at


@lru_cache(maxsize=1024)
def value_of(text: str) -> Fraction | None:
    """Return the real value of some arithmetic, if it has one within the limits."""
    try:
        value = evaluate(read(text), budget=step_budget(SIDE_STEPS), real=True)
    except (UnreadableError, UndefinedError, UndecidedError):
        return None
    if not is_exact(value):
        if not 1e-300 < abs(value) < 10**_IRRATIONAL_DIGITS:
            return None
        value = Fraction(value.context.nstr(value, _IRRATIONAL_DIGITS))
        simple = value.limit_denominator(10**9)  # as √(4/9) is
        value = simple if abs(value - simple) < abs(value) * NEGLIGIBLE else value
    return value if bit_size(value) <= VALUE_BITS else None


def _outline(piece: Piece) -> str:
    token = piece.token
    mark = {Kind.NUMBER: "n", Kind.PREFIX: "F"}.get(token.kind, token.text[0])
    percent = "%" if piece.multiplier == MULTIPLIERS["%"] else ""
    return " " * token.spaced + ("π" if token.text == r"\pi" else mark) + percent


def _is_altered(piece: Piece, is_last: bool) -> bool:
    """Say whether an amount's words change its value, as in "3 squared" or "2 fifths"."""
    if piece.token.kind not in VALUE_ENDS:
        return False
    words = piece.label[:1] if is_last else piece.label
    is_part = any(denominator(w) and w.endswith("s") and w not in UNITS for w in words)
    return is_part or not (ALTERING.isdisjoint(words) and CARDINALS.keys().isdisjoint(words))


def runs(tokens: Sequence[Token]) -> Iterator[Side]:
    """Yield each longest run of arithmetic. It may be ill formed, as the "+ 2" of "x + 2" is."""
    at = 0
    while at < len(tokens):
        if tokens[at].kind in (*_VALUE_STARTS, Kind.OPERATOR, Kind.CURRENCY, Kind.CLOSE):
            side = _run(tokens, at)
            if side.pieces:
                yield side
            at = max(side.stop, at + 1)
        else:
            at += 1


def _run(tokens: Sequence[Token], first: int) -> Side:
    """Read the run that starts at a token."""
    pieces: list[Piece] = []
    at, currency = first, ""
    while True:
        token = tokens[at]
        last = pieces[-1] if pieces and pieces[-1].token.kind in VALUE_ENDS else None
        if last and (operator := _spoken_operator(tokens, at, pieces)):
            spoken = token._replace(kind=Kind.OPERATOR, text=operator)
            pieces.append(Piece(spoken, token.start, (token.text,)))
        elif last and (label := _label(tokens, at, last)):
            pieces[-1] = replace(last, label=(*last.label, *label[0]))
            if token.text in MULTIPLIERS and not last.label:  # it is part of the number's span
                pieces[-1] = replace(pieces[-1], token=last.token._replace(end=token.end))
            at = label[1] - 1
        elif last and _starts_afresh(token, last):
            break
        elif token.kind is Kind.CURRENCY:
            currency = token.text
        elif token.kind in (*_VALUE_STARTS, *VALUE_ENDS, Kind.OPERATOR):
            start = tokens[at - (tokens[at - 1].kind is Kind.CURRENCY)].start
            is_number = token.kind is Kind.NUMBER
            pieces.append(Piece(token, start, currency=currency if is_number else ""))
            currency = "" if is_number else currency
        else:
            break
        at += 1
    return Side(tuple(pieces), first, at)


def _starts_afresh(token: Token, last: Piece) -> bool:
    """Say whether a token after an amount begins another run, as a remark in brackets does."""
    if token.kind not in (*_VALUE_STARTS, Kind.CURRENCY):
        return token.kind is Kind.FACTORIAL and bool(last.label)
    is_remark = token.kind is Kind.OPEN and token.spaced and not token.in_math
    return is_remark or token.kind is Kind.CURRENCY or last.label not in ((), ("%",))


def _spoken_operator(tokens: Sequence[Token], at: int, pieces: Sequence[Piece]) -> str | None:
    """Return the operator that a word between amounts stands for, as in "20% of 50"."""
    word, last = tokens[at], pieces[-1]
    if word.kind is not Kind.WORD or tokens[at + 1].kind not in (*_VALUE_STARTS, Kind.CURRENCY):
        return None
    is_fraction = last.token.text == "}" or [p.token.text for p in pieces[-2:-1]] == ["/"]
    is_share = last.label in (("%",), ("percent",)) or (is_fraction and not last.label)
    return "*" if word.text == "of" and is_share else OPERATORS.get(word.text)


def _label(tokens: Sequence[Token], at: int, amount: Piece) -> tuple[list[str], int] | None:
    """Return the words at `at` that say more of what an amount counts, and where they end."""
    token, following = tokens[at], tokens[min(at + 1, len(tokens) - 1)]
    if len(amount.label) >= _LABEL_WORDS:
        return None
    if token.kind is Kind.WORD:
        return None if token.text in CLAUSE else ([token.text], at + 1)
    if token.kind is Kind.CURRENCY and following.kind is not Kind.NUMBER:
        return [token.text], at + 1  # 5 €
    if token.text == "/" and following.kind is Kind.WORD:  # $5/day, but not 100/speed
        is_rate = amount.label or amount.currency or following.text in UNITS
        return (["per", following.text], at + 2) if is_rate else None
    if token.text == "^" and amount.label and amount.label[-1] in UNITS:  # cm^2 and cm^{2}
        if following.kind is Kind.NUMBER:
            return [], at + 2
        return ([], at + 4) if [t.text for t in tokens[at + 1 : at + 4 : 2]] == ["{", "}"] else None
    if token.kind is Kind.PREFIX or (token.text == "(" and token.spaced):
        near = tokens[at : at + _LABEL_WORDS + 5]
        if found := _BRACKETED_LABEL.match("".join(_LABEL_MARKS.get(t.kind, "?") for t in near)):
            return [t.text for t in near[: found.end()] if t.kind is Kind.WORD], at + found.end()
    return None
