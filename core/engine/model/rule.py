"""Rules of mathematics, and the notation in which pages and proofs write them.

    transfer
      when e = gives(source=A, goal=B)
      then gain(e, holder=B, other=A)

The notation borrows Python's syntax, but is read with `ast` and never executed.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from core.engine.model.graph import INTEGER_FUNCTIONS, LIST_OPERATIONS, ROUNDINGS

_RULE = re.compile(
    r"""
    (\w+)                      # transfer
    [ ]when[ ] (.+?)           # when e = gives(goal=B)
    [ ]then[ ] (.+?)           # then gain(e, holder=B)
    (?: [ ]assumes[ ] (\w+) )? # assumes nothing_changes
    """,
    re.VERBOSE,
)
_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_LONGEST = 1_000  # characters, which keeps every expression shallow

FUNCTIONS = {"floor": 2, "ceiling": 2, "remainder": 2, "distance": 2, "square": 1, "cube": 1}
FUNCTIONS |= dict.fromkeys(ROUNDINGS, 2)
FUNCTIONS |= {str(kind): inputs for kind, inputs in INTEGER_FUNCTIONS.items()}
HOW_MANY = "count"  # `count(A)` is how many amounts a slot holds
# These take the amounts of a slot one by one. Anywhere else, a slot stands for their sum.
LIST_FUNCTIONS = frozenset({HOW_MANY, *LIST_OPERATIONS})
TOTALS = ("parts", "opening", "gains", "losses")
INSIDE = "inside"
WHOLE = "whole"  # the head of the rule that sums events
ANY_SLOT = "..."


class RuleTerm(NamedTuple):
    """A variable, which is capitalised, or else a word. `T[U]` also has a measure."""

    name: str
    measure: str = ""

    @property
    def is_variable(self) -> bool:
        return self.name[0].isupper()


class Pattern(NamedTuple):
    """`e = head(slot=term)` matches a fact; in a `then`, `head(e, slot=term)` is a view of `e`."""

    fact: str
    head: str
    slots: tuple[tuple[str, RuleTerm], ...]
    argument: str = ""  # the description in `inside(T)`, or `...` to let every slot pass


class Total(NamedTuple):
    """The sum of one measure over some members of a total, as in `total(gains(s))[U]`."""

    of: str
    fact: str
    measure: str


class Call(NamedTuple):
    """An operator or a function, with its operands."""

    operator: str
    operands: tuple["Expression", ...]


Expression = RuleTerm | Total | Call | int


@dataclass(frozen=True)
class Rule:
    """A rule that has been read. It gives further views of a fact, or equations."""

    name: str
    source: str
    patterns: tuple[Pattern, ...]
    views: tuple[Pattern, ...]
    equations: tuple[tuple[Expression, Expression], ...]
    assumption: str


@lru_cache(maxsize=512)
def read_rule(source: str) -> Rule:
    """Read a rule that is written on one line. Raise ValueError if it is malformed."""
    match = _RULE.fullmatch(source) if len(source) <= _LONGEST else None
    if not match:
        raise ValueError("write a rule as `name when patterns then effects [assumes name]`")
    # `from` and `for` are Python's keywords, and slots of ours.
    when, then = (re.sub(r"\b(from|for)=", r"\1_=", part) for part in (match[2], match[3]))
    try:
        given, effects = (_call(ast.parse(f"f({x})", mode="eval").body) for x in (when, then))
    except (SyntaxError, RecursionError, MemoryError):
        raise ValueError(f"cannot read the rule {match[1]}") from None
    if given.args or effects.keywords:
        raise ValueError("name each pattern, as in `e = give(who=A)`, and write `==` in equations")
    patterns = tuple(_pattern(_call(k.value), str(k.arg)) for k in given.keywords)
    views = [_pattern(node, "") for node in effects.args if isinstance(node, ast.Call)]
    equations = [_equation(node) for node in effects.args if not isinstance(node, ast.Call)]
    rule = Rule(match[1], source, patterns, tuple(views), tuple(equations), match[4] or "")
    _check_names(rule)
    return rule


def leaves(expression: Expression) -> Iterator[RuleTerm | Total]:
    """Yield the amounts and totals of an expression."""
    if isinstance(expression, Call):
        for operand in expression.operands:
            yield from leaves(operand)
    elif not isinstance(expression, int):
        yield expression


def _call(node: ast.expr) -> ast.Call:
    """Return a node of the form `name(...)`, or raise ValueError."""
    if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Name)):
        raise ValueError(f"{ast.unparse(node)!r} is not of the form name(...)")
    return node


def _pattern(call: ast.Call, fact: str) -> Pattern:
    """Read the pattern for the fact with this name, or without a name, a view."""
    head, argument = ast.unparse(_call(call).func), "".join(map(ast.unparse, call.args))
    slots = tuple((str(k.arg).removesuffix("_"), _term(k.value)) for k in call.keywords)
    return Pattern(fact, head, slots, argument) if fact else Pattern(argument, head, slots)


def _term(node: ast.expr) -> RuleTerm:
    match node:
        case ast.Name(name):
            return RuleTerm(name)
        case ast.Subscript(ast.Name(name), ast.Name(measure)):
            return RuleTerm(name, measure)
    raise ValueError(f"{ast.unparse(node)!r} is not a name, or a measure such as e[count]")


def _equation(node: ast.expr) -> tuple[Expression, Expression]:
    match node:
        case ast.Compare(left, [ast.Eq()], [right]):
            return _expression(left), _expression(right)
    raise ValueError(f"{ast.unparse(node)!r} is neither a view nor an equation")


def _expression(node: ast.expr) -> Expression:
    match node:
        case ast.Constant(int(value)):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int(value))):
            return -value
        case ast.Constant(float(value)):  # 3.14 is exactly 157/50
            return Call("/", Fraction(str(value)).as_integer_ratio())
        case ast.Call(ast.Name(name), [ast.Name(slot)]) if name in LIST_FUNCTIONS:
            return Call(name, (RuleTerm(slot),))
        case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
            return Call(_OPERATORS[type(operator)], (_expression(left), _expression(right)))
        case ast.Call(ast.Name(name), operands) if FUNCTIONS.get(name) == len(operands):
            return Call(name, tuple(map(_expression, operands)))
        case ast.Subscript(
            ast.Call(ast.Name("total"), [ast.Call(ast.Name(of), [ast.Name(fact)])]),
            ast.Name(measure),
        ) if of in TOTALS:
            return Total(of, fact, measure)
    return _term(node)


def _check_names(rule: Rule) -> None:
    """Raise ValueError if a rule uses a name that none of its patterns binds."""
    facts = {pattern.fact for pattern in rule.patterns}
    bound = facts | {t.name for p in rule.patterns for _, t in p.slots if t.is_variable}
    used = [view.fact for view in rule.views]
    used += [term.name for view in rule.views for _, term in view.slots if term.is_variable]
    used += [pattern.argument for pattern in rule.patterns if pattern.head == INSIDE]
    for side in (side for equation in rule.equations for side in equation):
        used += [leaf.fact if isinstance(leaf, Total) else leaf.name for leaf in leaves(side)]
    if unknown := [name for name in used if name not in bound]:
        raise ValueError(f"no pattern of the rule {rule.name} binds {unknown[0]!r}")
