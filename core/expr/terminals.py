"""Settles the tokens whose meaning depends on their neighbours, so that LALR can do the rest."""

import re
import string
from collections.abc import Iterator
from functools import cache

from core.expr.errors import UnreadableError
from core.expr.notation import Token, load_notation
from core.expr.scanner import TIGHT
from core.expr.tree import Constant, Number, Symbol

# The tokens that a value can end with.
VALUE_ENDS = frozenset(
    {"NUMBER", "NAME", "LETTERS", "LETTER", "CONSTANT", "SUBSCRIPT", "SUFFIX", "CLOSE"}
    | {"CLOSE_FENCE", "_END_BRACE", "_END_SET", "_END_MATRIX"}
)
_LETTERS = ("LETTERS", "LETTER")
END = Token("$END", None, "the end")

# A token's letter in a row's shape, in which patterns are then found as in text.
_SHAPES = {
    "NUMBER": "9", "NAME": "x", "STACK": "F", "_BRACE": "{", "_END_BRACE": "}", "OPEN": "(",
    "CLOSE": ")", "JOINER": ",", "RELATION": "=", "_CARET": "^", "SIGN": "-",
}  # fmt: skip
_MIXED = re.compile(r"9 F (?: \{9\} | 9 ){2}", re.VERBOSE)  # 2\frac{1}{3}
_APPLICATION = re.compile(
    r"""
    x (?P<inverse> \^\{-9\} )? \(                   # f( or f^{-1}(
    (?P<simple> -?[x9] (?: ,-?[x9] )* \) )?         # x, -2)
    """,
    re.VERBOSE,
)


def is_word(letters: str) -> bool:
    """Say whether a run of letters looks like English, and not like a product such as abc."""
    if len(letters) < 3 or _names_in(letters) or not re.search("[aeiou]", letters.lower()):
        return False
    return letters not in string.ascii_lowercase and not {*letters} <= {*"abcxyz"}


def settle(tokens: list[Token]) -> list[Token]:
    """Return the terminals of the grammar."""
    tokens = list(_with_names(tokens))
    kinds = {token.type for token in tokens}
    if "BAR" in kinds or "_SET" in kinds:
        tokens = list(_with_bars(tokens))
    if "STACK" in kinds:
        tokens = _with_mixed_numbers(tokens)
    if "OPEN" in kinds and "NAME" in kinds:
        tokens = _with_unknown_functions(tokens)
    return tokens


@cache
def _run_of_names() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Compile patterns for names run together, as in 2pir or xsinx, and for each piece."""
    names = "|".join(
        sorted(
            (
                spelling
                for spelling, (kind, value) in load_notation().meanings.items()
                if spelling.isascii() and spelling.isalpha()
                if kind == "_SQRT" or spelling in ("pi", "theta") or kind == "FUNCTION"
                if value not in ("min", "max", "sign", "abs", "binomial") and spelling != "tg"
            ),
            key=lambda spelling: (-len(spelling), spelling),
        )
    )
    return re.compile(f"[a-cinr-tx-z]?(?:(?:{names})[irtx-z]?)++"), re.compile(f"{names}|.")


def _names_in(letters: str) -> list[str]:
    """Split a run of letters into known names and single letters, or else return nothing."""
    if letters in load_notation().meanings:
        return [letters]
    whole, piece = _run_of_names()
    return piece.findall(letters) if len(letters) > 2 and whole.fullmatch(letters) else []


def _with_names(tokens: list[Token]) -> Iterator[Token]:
    """Split runs of letters into functions, constants and symbols."""
    meanings = load_notation().meanings
    for before, token, following in zip([END, *tokens], tokens, [*tokens[1:], END], strict=False):
        if token.type == "SUBSCRIPT" and before.type in _LETTERS:
            continue
        pieces = [token]
        if token.type == "LETTERS":
            letters = token.value
            is_in_term = following.type == "_CARET" or (
                before.type == "NUMBER" and not token.spaced
            )
            if is_word(letters) and not (
                is_in_term and len(letters) < 5 and following.value != "("
            ):
                what = "function" if following.type == "OPEN" else "word"
                raise UnreadableError(f"the {what} {letters[:40]!r} is not known")
            spellings = _names_in(letters) or letters
            pieces = [Token(*meanings.get(s, ("LETTER", s)), s) for s in spellings]
        if following.type == "SUBSCRIPT" and token.type in _LETTERS:
            last = pieces.pop()
            pieces.append(Token("LETTER", last.value + following.value, last.text))
        for piece in pieces:
            if piece.type == "LETTER":
                yield Token("NAME", Symbol(piece.value), piece.text)
            elif piece.type == "CONSTANT":
                yield Token("NAME", Constant(piece.value), piece.text)
            else:
                yield piece


def _with_bars(tokens: list[Token]) -> Iterator[Token]:
    """Turn each bar into an opening, a closing or the "such that" of a set."""
    enclosing: list[str] = []
    before = END
    for token, following in zip(tokens, [*tokens[1:], END], strict=False):
        inside = enclosing[-1] if enclosing else ""
        after_value = before.type in VALUE_ENDS
        if token.type in ("BAR", "_COLON") and inside == "builder" and after_value:
            token, enclosing[-1] = token._replace(type="_SUCH_THAT"), ""
        elif token.type == "BAR":
            closes = inside == "OPEN_FENCE" and after_value
            token = Token("CLOSE_FENCE" if closes else "OPEN_FENCE", "abs", token.text)
        if token.type in ("OPEN", "OPEN_FENCE", "_BRACE", "_SET", "_ROOT"):
            builds = token.type == "_SET" and following.type in ("NAME", "OPEN")
            enclosing.append("builder" if builds else token.type)
        elif token.type in ("CLOSE", "CLOSE_FENCE", "_END_BRACE", "_END_SET") and enclosing:
            enclosing.pop()
        yield token
        before = token


def _shape(tokens: list[Token]) -> str:
    return "".join([_SHAPES.get(token.type, "?") for token in tokens])


def _with_mixed_numbers(tokens: list[Token]) -> list[Token]:
    """Join a whole number to a proper fraction that follows it."""
    for found in reversed(list(_MIXED.finditer(_shape(tokens)))):
        start, end = found.span()
        written = [token for token in tokens[start:end] if token.type == "NUMBER"]
        is_argument = any(token.type == "STACK" for token in tokens[max(start - 2, 0) : start])
        if is_argument or (start and tokens[start - 1].type in TIGHT):
            continue
        if tokens[start + 1].value == "fraction" and all(t.text.isdigit() for t in written):
            whole, top, bottom = (token.value.value for token in written)
            if top >= bottom:
                raise UnreadableError("a number before an improper fraction has two meanings")
            tokens[start:end] = [Token("NUMBER", Number(whole + top / bottom), "a mixed number")]
    return tokens


def _with_unknown_functions(tokens: list[Token]) -> list[Token]:
    """Mark the f of f(x + 1), g(x) and P(x) = ... as functions. k(x + 1) stays a product."""
    shape = _shape(tokens)
    for found in reversed(list(_APPLICATION.finditer(shape))):
        start, end = found.span()
        letter = tokens[start].value
        if not isinstance(letter, Symbol):
            continue
        is_defined = shape[end : end + 1] == "=" and shape[max(start - 1, 0) : start] in ("", ",")
        is_defined &= all(token.value != letter for token in tokens[start + 1 : end])
        always = letter.name == "f" or letter.name.endswith("'")
        is_usual = letter.name in ("g", "h") or (
            letter.name in ("F", "P", "Q") and found["simple"] == "x)"
        )
        if not (always or (found["simple"] and (is_defined or is_usual))):
            continue
        if not found["inverse"]:
            tokens[start] = Token("UNKNOWN", letter.name, letter.name)
        elif "".join(token.text for token in tokens[start + 3 : start + 5]) == "-1":
            tokens[start : start + 6] = [Token("UNKNOWN", letter.name + "^-1", letter.name)]
    return tokens
