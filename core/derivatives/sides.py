"""Reads one side of an equals sign in a response, in the light of the function that was set."""

import re
from collections.abc import Iterator, Set

from core.common.budget import Budget
from core.common.limits import PENDING_DERIVATIVES
from core.derivatives.reading import (
    OPERATOR,
    TOKEN_STEPS,
    Function,
    holds_derivative,
    read_variable,
    real_tree,
    tokens_of,
)
from core.derivatives.rules import derive
from core.expr.errors import TooLargeError, UnreadableError
from core.expr.notation import Token
from core.expr.reader import parse
from core.expr.tree import E, Node, Symbol, Unknown, rewrite, size, symbols

_OPENERS = frozenset({"OPEN", "_BRACE", "_ROOT", "OPEN_FENCE"})
_CLOSERS = frozenset({"CLOSE", "_END_BRACE", "CLOSE_FENCE"})
_OPEN, _CLOSE = Token("OPEN", "(", "("), Token("CLOSE", ")", ")")
_MARK = "∂"  # stands for d/dx, once that is found
_MOST_STROKES = 20
_NODE_STEPS = 8
_DERIVE = Token("UNKNOWN", _MARK, "d/dx")
_FACTOR_ENDS, _TERM_ENDS = frozenset({"SIGN", "OPERATOR"}), frozenset({"SIGN"})
_WAVE = r"((?:sin|cos|tan|cot|sec|csc)h?(?:\^\{?[0-9]\}?)?|ln)"
_LOOSE = (
    (re.compile(r"(ln|log) ?([0-9]+|[a-z](?![a-z]))"), r"\1(\2)"),  # ln 2 x
    (re.compile(r"([0-9]) ?(\\[dt]?frac)"), r"\1 \\cdot \2"),  # 3 \frac{1}{2}
    (re.compile(r"\^(-?[0-9]+(?:/[0-9]+|[a-z](?![a-z]))|-[a-z]\^[0-9])"), r"^(\1)"),  # e^3x, x^1/2
    (re.compile(r"(?<![\\a-z])a(sin|cos|tan|cot|sec|csc)"), r"a \1"),
    (re.compile(rf"{_WAVE} ?(\w+/\w+|\([^()]+\)\^\{{?\w+\}}?)"), r"\1(\2)"),  # cos x/2, cos(x+1)^2
)


def read_side(side: str, function: Function) -> Node:
    """Read a side that is worked out in full."""
    if holds_derivative(side):
        raise UnreadableError("it leaves a derivative to be taken")
    return _tree(_tokens(side, function), function)


def loose_readings(side: str, function: Function) -> Iterator[Node]:
    """Yield what else a careless writer may have meant, as 1/(2x) by 1/2x."""
    tokens = _tokens(side, function)
    rewritten = (pattern.sub(new, side) for pattern, new in _LOOSE)
    choices = [_tokens(other, function) for other in rewritten if other != side]
    for tokens_meant in (*choices, _with_wide_strokes(tokens)):
        if tokens_meant != tokens:
            try:
                yield _tree(tokens_meant, function)
            except UnreadableError:
                continue


def readings(side: str, function: Function) -> list[Node]:
    """Read a side of the working, where d/dx and primes may remain.

    How far d/dx reaches is seldom written down, so there is a reading for each way.
    """

    def marked(operator: re.Match[str]) -> str:
        if read_variable(operator[operator.lastindex or 0]) != function.variable:
            raise UnreadableError("it is a derivative by another variable")
        return f" {_MARK} "

    side = OPERATOR.sub(marked, side)
    if holds_derivative(side):
        raise UnreadableError("it holds the derivative of something unnamed")
    if side.count(_MARK) + side.count("'") > PENDING_DERIVATIVES:
        raise TooLargeError(f"it holds more than {PENDING_DERIVATIVES} derivatives")
    tokens = _with_primes(_tokens(side, function))
    if not any(token.text == _MARK for token in tokens):
        loose = () if _DERIVE in tokens else loose_readings(side, function)
        return list(dict.fromkeys([_tree(tokens, function), *loose]))
    reaches = (None, _FACTOR_ENDS, _TERM_ENDS, frozenset[str]())
    return list(dict.fromkeys(_tree(_with_operands(tokens, ends), function) for ends in reaches))


def _tokens(side: str, function: Function) -> list[Token]:
    """Scan a side, in which the function's own letters are never functions."""
    function.budget.spend(50 + 3 * len(side))
    tokens = tokens_of("0" if side == "zero" else side, function.letters)
    # Where g or f is a constant of the function, g(t) is a product.
    constants = function.letters & {*"fghFPQ"}
    for at in range(len(tokens) - 1, 0, -1) if constants else ():
        before = tokens[at - 1].text
        if tokens[at].value == "(" and len(before) < 3 and before[-1:] in constants:
            tokens.insert(at, Token("OPERATOR", "*", "*"))
    return tokens


def _tree(tokens: list[Token], function: Function) -> Node:
    """Parse a side, putting the function for y or f(x), and taking any derivative in it."""
    letters, variable, budget = function.letters, function.variable, function.budget
    names = {function.name or "y", function.name or "f"} - letters

    def resolved(node: Node) -> Node:
        if type(node) is Symbol and node.name not in letters:
            return function.tree if node.name in names else E if node.name == "E" else node
        if type(node) is not Unknown or len(node.items) > 1:
            return node
        if node.name == _MARK:
            if not symbols(paid_for(node, budget)) <= letters:
                raise UnreadableError("it differentiates a letter that may stand for a function")
            return derive(real_tree(node.items[0], variable), variable, budget)[0]
        return function.tree if node.name in names and node.items[0] == Symbol(variable) else node

    budget.spend(TOKEN_STEPS * len(tokens))
    tree = parse(tokens)
    if not symbols(tree) <= letters or any(t.text in ("f", "d/dx") for t in tokens):
        tree = paid_for(rewrite(tree, resolved), budget)
    return real_tree(tree, variable)


def paid_for(tree: Node, budget: Budget) -> Node:
    """Pay to walk a tree into which others were put, since it may be far longer than its text."""
    budget.spend(_NODE_STEPS * size(tree, most=max(budget.left, 0) // _NODE_STEPS + 1))
    return tree


def _reach(tokens: list[Token], start: int, ends: Set[str]) -> int:
    """Return the place of the first of `ends` outside brackets, or of the bracket round it all."""
    level = 0
    for at in range(start, len(tokens)):
        kind = tokens[at].type
        level += (kind in _OPENERS) - (kind in _CLOSERS)
        is_end = kind in ends and at > start and tokens[at - 1].type not in ("_CARET", "OPERATOR")
        if level < 0 or (is_end and not level):
            return at
    return len(tokens)


def _with_wide_strokes(tokens: list[Token]) -> list[Token]:
    """Bracket all that follows each stroke, so that 1/2x is 1/(2x)."""
    tokens = tokens[:]
    strokes = [at for at, token in enumerate(tokens) if token.value == "/"]
    for at in reversed(strokes if len(strokes) < _MOST_STROKES else []):
        end = _reach(tokens, at + 1, _FACTOR_ENDS)
        tokens[at + 1 : end] = [_OPEN, *tokens[at + 1 : end], _CLOSE]
    return tokens


def _with_operands(tokens: list[Token], ends: Set[str] | None) -> list[Token]:
    """Bracket what each d/dx acts on. Without `ends`, that is just a bracket that follows it."""
    tokens = tokens[:]
    for at in reversed([at for at, token in enumerate(tokens) if token.text == _MARK]):
        end = _reach(tokens, at + 1, _FACTOR_ENDS if ends is None else ends)
        if ends is None and tokens[at + 1 : end] and tokens[at + 1].type in _OPENERS:
            closed = _reach(tokens, at + 2, frozenset()) + 1
            if closed >= end or tokens[closed].type != "_CARET":
                end = closed
        tokens[at:end] = [_DERIVE, _OPEN, *tokens[at + 1 : end], _CLOSE]
    return tokens


def _with_primes(tokens: list[Token]) -> list[Token]:
    """Read (x²)' as a derivative, unless the bracket is a function's."""
    done: list[Token] = []
    opened: list[int] = []
    start = 0
    for token in tokens:
        if token.type == "OTHER" and token.text == "'" and done and done[-1].type == "CLOSE":
            if start and done[start - 1].type in ("FUNCTION", "LETTERS", "_CARET"):
                raise UnreadableError("a prime has two meanings")
            done[start:] = [_OPEN, _DERIVE, *done[start:], _CLOSE]
            continue
        if token.type in _OPENERS:
            opened.append(len(done))
        elif token.type in _CLOSERS and opened:
            start = opened.pop()
        done.append(token)
    return done
