"""Reads LaTeX, plain text, Unicode or Python syntax into a tree: all of the text, or none.

The stages are `markup`, `scanner`, `terminals`, and Lark's LALR parser, which calls `builder`.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any, cast

from lark import Lark, UnexpectedToken
from lark.lexer import Lexer

from core.common.limits import EXPRESSION_DEPTH
from core.expr.builder import Builder
from core.expr.errors import TooLargeError, UnreadableError
from core.expr.markup import strip_markup
from core.expr.notation import Token, read_data
from core.expr.scanner import scan
from core.expr.terminals import END, settle
from core.expr.tree import Node, depth


def read(text: str) -> Node:
    r"""Return the tree of a text, or raise UnreadableError or TooLargeError.

    >>> read(r"\frac{x}{y}")
    Quotient(top=Symbol(name='x'), bottom=Symbol(name='y'))
    """
    return parse(scan(strip_markup(text).text))


def parse(tokens: list[Token]) -> Node:
    """Return the tree of scanned tokens, among which a caller may have put WORDS and LABELs."""
    terminals = settle(tokens)
    if len(terminals) == 1 and terminals[0].type in ("NUMBER", "NAME", "WORDS"):
        return cast(Node, terminals[0].value)  # most answers, for which no parser need be built
    state: Any = _parser().parse_interactive("").parser_state
    token = END
    try:
        for token in terminals:
            state.feed_token(token)
        token = END
        tree: Node = state.feed_token(END, True)
    except UnexpectedToken:
        fault = "it ends too soon" if token is END else f"{token.text[:40]!r} is not expected"
        raise UnreadableError(fault) from None
    # Whatever walks the tree may then recurse.
    if 2 * len(terminals) > EXPRESSION_DEPTH and depth(tree) > EXPRESSION_DEPTH:
        raise TooLargeError(f"it is nested more than {EXPRESSION_DEPTH} deep")
    return tree


class _NoLexer(Lexer):
    """Tokens are fed to the parser directly."""

    def __init__(self, settings: object) -> None:
        pass

    def lex(self, lexer_state: Any, parser_state: Any = None) -> Iterator[Any]:
        return iter(())


@cache
def _parser() -> Lark:
    return Lark(read_data("expression.lark"), parser="lalr", lexer=_NoLexer, transformer=Builder())
