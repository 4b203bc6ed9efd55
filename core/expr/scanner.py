"""Cuts text without markup into tokens. Numbers are read here, in all their forms."""

import re
from fractions import Fraction

from core.common.limits import LITERAL_DIGITS
from core.expr.errors import TooLargeError, UnreadableError
from core.expr.notation import Token, load_notation
from core.expr.tree import Number

_PIECE = re.compile(
    r"(?P<number>\.?[0-9])|(?P<letters>[A-Za-z]+)"
    r"|\\(?:begin|end|mathbb)\{[A-Za-z]+\}|\\sqrt\[|\\not=|\\[A-Za-z]+|\\."
    r"|\*\*|[<>=:]=|!!|\+/-|=/=|\.\.\.|.",
    re.DOTALL,
)
_DIGITS = re.compile(r"[0-9]*")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([, ])[0-9]{3}(?:\1[0-9]{3})*+(?![0-9]|,[0-9])")
_IN_LAKHS = re.compile(r"[1-9][0-9]?(,)(?:[0-9]{2},){1,9}[0-9]{3}(?![0-9]|,[0-9])")  # 12,34,567
_MIXED = re.compile(r"([0-9]{1,99}) ([0-9]{1,9}) ?[/⁄] ?([0-9]{1,9})(?![0-9^]|\.[0-9])")
_DECIMALS = re.compile(
    r"\.(?=[0-9]|\\overline|\([0-9]+\))([0-9]*)"
    r"(?:\\overline\{([0-9]+)\}|(?<=\.)\(([0-9]+)\)|\(([0-9]+)\)$|( ?\.\.\.))?"
)
_REPEATS = re.compile(r"([0-9]{0,12}?)([0-9]{1,12}?)\2++([0-9]{0,12})")
_EXPONENT = re.compile(r"[eE]([-+]?[0-9]+)(?![0-9^]|\.[0-9])")
_SUBSCRIPT = re.compile(
    r"(?: ?_ ?(?:\{((?:[^{}]|\{[^{}]*\}){1,40})\}|([0-9]+|\\[A-Za-z]+|[A-Za-z])))?('*)"
)

# After one of these, a number is a script or an argument, and takes in nothing that follows it.
TIGHT = frozenset({"_CARET", "_UNDERSCORE", "STACK", "_SQRT"})
_BRACKET_STEPS = {"OPEN": 1, "_ROOT": 1, "_SET": 1, "CLOSE": -1, "_END_SET": -1}


def scan(text: str, *, literally: bool = False) -> list[Token]:
    """Return the tokens. Read `literally`, 1,250 is two numbers and 2e-1 has Euler's e in it.

    A run of letters is left whole, as LETTERS, and anything unknown is OTHER.
    """
    meanings = load_notation().meanings
    tokens: list[Token] = []
    at = brackets = 0
    spaced = False
    while found := _PIECE.match(text, at):
        piece, end = found[0], found.end()
        if piece == " ":
            at, spaced = end, True
            continue
        value: object
        if found.lastgroup == "number":
            kind = "NUMBER"
            before = tokens[-1].type if tokens else ""
            value, end = _number(text, at, before, brackets > 0, literally)
        elif found.lastgroup == "letters":
            kind, value = "LETTERS", piece
        else:
            kind, value = meanings.get(piece, ("OTHER", piece))
            brackets += _BRACKET_STEPS.get(kind, 0)
        tokens.append(Token(kind, value, text[at:end], spaced))
        if kind in ("LETTERS", "LETTER") and text[end : end + 2].lstrip()[:1] in ("_", "'"):
            end = _add_subscript(tokens, text, end)
        at, spaced = end, False
    return tokens


def _add_subscript(tokens: list[Token], text: str, at: int) -> int:
    """A subscript or a prime is part of a name, except that a logarithm's is its base."""
    found = _SUBSCRIPT.match(text, at)
    if not found or not found[0] or tokens[-1].value.endswith("log"):
        return at
    index = re.sub(r"[ \\]|(?<=[_^])\{(.)\}", r"\1", found[1] or found[2] or "")
    tokens.append(Token("SUBSCRIPT", (f"_{index}" if index else "") + found[3], found[0]))
    return found.end()


def _number(
    text: str, at: int, before: str, bracketed: bool, literally: bool
) -> tuple[Number, int]:
    if before == "STACK" and text[at] != ".":  # \frac12
        return Number(Fraction(int(text[at]))), at + 1
    tight = before in TIGHT
    if not tight and before != "OPERATOR" and (mixed := _MIXED.match(text, at)):
        units, top, bottom = map(int, mixed.groups())
        if 0 < top < bottom:
            return Number(units + Fraction(top, bottom)), mixed.end()
    whole = None if tight else _grouped(text, at, bracketed or literally)
    whole = whole or _DIGITS.match(text, at)
    assert whole
    digits, end = whole[0].replace(",", "").replace(" ", ""), whole.end()
    places = None
    if decimals := _DECIMALS.match(text, end):
        (value, places), end = _decimal(digits, decimals), decimals.end()
    else:
        value = Fraction(_integer(digits))
    exponent = None if tight else _EXPONENT.match(text, end)
    if exponent and not (literally and exponent[0][:2] in ("e-", "e+")):
        power = _integer(exponent[1])
        if abs(power) > LITERAL_DIGITS:
            raise TooLargeError(f"a number has more than {LITERAL_DIGITS:,} digits")
        value, end = value * Fraction(10) ** power, exponent.end()
        places = None if places is None else places - power
    return Number(value, places), end


def _grouped(text: str, at: int, commas_separate: bool) -> re.Match[str] | None:
    """Match digits in threes, unless the commas may as well be those of a list."""
    found = _GROUPED.match(text, at) or _IN_LAKHS.match(text, at)
    if not found or found[1] == " " or ",0" in found[0]:
        return found
    in_list = at > 1 and text[at - 1] == "," and text[at - 2] != " "
    return None if commas_separate or in_list else found


def _decimal(whole: str, found: re.Match[str]) -> tuple[Fraction, int | None]:
    fixed, period = found[1], found[2] or found[3] or found[4]
    if found[5]:
        repeats = _REPEATS.fullmatch(fixed)
        if repeats and repeats[2].startswith(repeats[3]):
            fixed, period = repeats[1], repeats[2]
        elif len(fixed) < 3:  # with more, as in 3.14159..., it is a decimal like any other
            raise UnreadableError("a decimal trails off without repeating")
    scale = 10 ** len(fixed)
    value = Fraction(_integer(whole + fixed), scale)
    if not period:
        return value, len(fixed)
    return value + Fraction(_integer(period), scale * (10 ** len(period) - 1)), None


def _integer(digits: str) -> int:
    if len(digits) > LITERAL_DIGITS:
        raise TooLargeError(f"a number has more than {LITERAL_DIGITS:,} digits")
    return int(digits or "0")
