"""Cuts text without markup into tokens."""

import re
from fractions import Fraction

from core.common.numerals import Allow, scan_number
from core.expr.errors import TooLargeError, UnreadableError
from core.expr.notation import Token, load_notation
from core.expr.tree import Number

_PIECE = re.compile(
    r"""
    (?P<number> \.?[0-9] )                                      # just its start
    | (?P<letters> [A-Za-z]+ )
    | \\(?:begin|end|mathbb)\{[A-Za-z]+\} | \\sqrt\[ | \\not=   # commands that take in more
    | \\[A-Za-z]+ | \\.                                         # \frac, \{
    | \*\* | [<>=:]= | !! | \+/- | =/= | \.\.\. | .
    """,
    re.DOTALL | re.VERBOSE,
)
_SUBSCRIPT = re.compile(
    r"""
    (?: [ ]?_[ ]? (?: \{ ((?: [^{}] | \{[^{}]*\} ){1,40}) \}    # a_{n+1}
                    | ([0-9]+ | \\[A-Za-z]+ | [A-Za-z]) ) )?    # a_12, a_\theta, a_n
    ('*)                                                        # y'
    """,
    re.VERBOSE,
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
    """Add the subscript or primes of a name, if any, and return their end. A logarithm has none."""
    found = _SUBSCRIPT.match(text, at)
    if not found or not found[0] or tokens[-1].value.endswith("log"):
        return at
    index = re.sub(r"[ \\]|(?<=[_^])\{(.)\}", r"\1", found[1] or found[2] or "")
    tokens.append(Token("SUBSCRIPT", (f"_{index}" if index else "") + found[3], found[0]))
    return found.end()


def _number(
    text: str, at: int, before: str, bracketed: bool, literally: bool
) -> tuple[Number, int]:
    """Read the number at `at`, given the type of the token before it, and say where it ends."""
    if before == "STACK" and text[at] != ".":  # \frac12
        return Number(Fraction(int(text[at]))), at + 1
    allow = Allow.NOTHING if before in TIGHT else Allow.ALL
    if before == "OPERATOR":
        allow &= ~Allow.MIXED
    if literally:
        allow &= ~Allow.SIGNED_EXPONENT
    if literally or bracketed or (at > 1 and text[at - 1] == "," and text[at - 2] != " "):
        allow &= ~Allow.COMMAS  # they may as well be those of a list
    try:
        value, end, places = scan_number(text, at, allow)
    except OverflowError as error:
        raise TooLargeError(str(error)) from None
    except ValueError as error:
        raise UnreadableError(str(error)) from None
    return Number(value, places), end
