"""Differentiates rule by rule, from the inside out, and keeps each step."""

from dataclasses import dataclass, field
from functools import cached_property

from core.common.budget import Budget
from core.common.limits import CALCULUS_STEPS, DERIVATIVE_NODES, FUNCTION_DEPTH
from core.derivatives.tidy import Tidier
from core.derivatives.vocabulary import load_vocabulary
from core.expr.errors import TooLargeError, retry_on_new_stack, step_budget
from core.expr.factors import product
from core.expr.printer import to_latex, to_text
from core.expr.tree import (
    Call,
    E,
    Negation,
    Node,
    Power,
    Product,
    Quotient,
    Sum,
    Symbol,
    depth,
    difference,
    number,
    size,
    substitute,
)

_ZERO, _ONE, _TWO = number(0), number(1), number(2)


@dataclass(frozen=True)
class RuleUse:
    """One use of a rule. It rests only on the steps before it."""

    rules: tuple[str, ...]  # such as ("power", "chain")
    _variable: str = field(repr=False)
    _sides: tuple[Node, Node, Node] = field(repr=False)  # what was differentiated, as is, and tidy

    @property
    def rule(self) -> str:
        return " and ".join(self.rules) + (" rules" if len(self.rules) > 1 else " rule")

    @property
    def text(self) -> str:
        of, *results = self._shown.values()
        return " = ".join([f"d/d{to_text(Symbol(self._variable))} [{of}]", *results])

    @property
    def latex(self) -> str:
        of, *results = (retry_on_new_stack(to_latex, self._sides[place]) for place in self._shown)
        operator = rf"\frac{{d}}{{d{to_latex(Symbol(self._variable))}}}"
        return " = ".join([rf"{operator}\left[{of}\right]", *results])

    @cached_property
    def _shown(self) -> dict[int, str]:
        """Write each side, by its place. The untidy one goes if tidying only changed its order."""
        texts = {place: retry_on_new_stack(to_text, side) for place, side in enumerate(self._sides)}
        if sorted(texts[1]) == sorted(texts[2]):
            del texts[1]
        return texts

    def __str__(self) -> str:
        return f"{self.rule}: {self.text}"


def derive(
    tree: Node, variable: str, budget: Budget | None = None
) -> tuple[Node, tuple[RuleUse, ...]]:
    """Return the derivative, not yet checked, and its steps."""
    if depth(tree) > FUNCTION_DEPTH:
        raise TooLargeError(f"it is nested more than {FUNCTION_DEPTH} deep")
    derivation = _Derivation(variable, budget or step_budget(CALCULUS_STEPS))
    derivation.tidier.form(tree)  # so that brackets keep their given sign and order
    result = derivation.derivative(tree)
    if result is None:
        result = derivation.step(tree, _ZERO, "constant")
    elif not derivation.steps:
        derivation.step(tree, result, "power")
    steps = tuple(derivation.steps.values())
    # The steps share their subtrees, but whoever walks or prints them meets each many times.
    nodes = size(*(side for step in steps for side in step._sides), most=DERIVATIVE_NODES + 1)
    if nodes > DERIVATIVE_NODES:
        raise TooLargeError(f"the derivative's steps have more than {DERIVATIVE_NODES:,} symbols")
    derivation.tidier.algebra.budget.spend(3 * nodes)
    return result, steps


class _Derivation:
    """The steps so far, with one method for each kind of rule."""

    def __init__(self, variable: str, budget: Budget) -> None:
        self.variable = variable
        self.tidier = Tidier(variable, budget)
        self.steps: dict[Node, RuleUse] = {}

    def derivative(self, node: Node) -> Node | None:
        """Return a node's tidy derivative, or None if it does not hold the variable."""
        if type(node) is Symbol:
            return _ONE if node.name == self.variable else None
        slopes = [self.derivative(part) for part in node.parts]
        if not any(slopes):
            return None
        match node:
            case Sum():
                terms = tuple(slope for slope in slopes if slope)
                return self.step(node, Sum(terms), "sum")
            case Negation():
                assert slopes[0]
                return self.tidier.tidy(Negation(slopes[0]))
            case Product(factors):
                return self._product(node, factors, slopes)
            case Quotient():
                return self._quotient(node, *slopes)
            case Power(base, exponent):
                return self._power(node, base, exponent, *slopes)
        assert isinstance(node, Call)
        return self._call(node, *slopes)

    def step(self, node: Node, applied: Node, *rules: str, tidy: Node | None = None) -> Node:
        """Record that rules turned `node` into `applied`, and return that tidied."""
        tidy = self.tidier.shorten(tidy or applied)
        self.steps.setdefault(node, RuleUse(rules, self.variable, (node, applied, tidy)))
        return tidy

    def _chained(self, node: Node, outer: Node, inner: Node, rule: str) -> Node:
        if inner is _ONE:
            return self.step(node, outer, rule)
        return self.step(node, Product((outer, inner)), rule, "chain")

    def _product(self, node: Node, factors: tuple[Node, ...], slopes: list[Node | None]) -> Node:
        self.tidier.algebra.spend(len(factors) * sum(map(bool, slopes)))
        terms = [
            _times(*factors[:at], slope, *factors[at + 1 :])
            for at, slope in enumerate(slopes)
            if slope
        ]
        if len(terms) == 1:
            return self.step(node, terms[0], "constant multiple")
        return self.step(node, Sum(tuple(terms)), "product")

    def _quotient(self, node: Quotient, du: Node | None, dv: Node | None) -> Node:
        u, v = node.top, node.bottom
        if dv is None:
            assert du
            return self.step(node, Quotient(du, v), "constant multiple")
        top = difference(_times(du, v), _times(u, dv)) if du else Negation(_times(u, dv))
        square = Power(v, _TWO)
        tidy = Quotient(self.tidier.shorten(top), square)
        return self.step(node, Quotient(top, square), "quotient", tidy=tidy)

    def _power(self, node: Node, u: Node, v: Node, du: Node | None, dv: Node | None) -> Node:
        if dv is None:
            assert du
            lowered = self.tidier.tidy(difference(v, _ONE))
            outer = Product((v, u if lowered == _ONE else Power(u, lowered)))
            return self._chained(node, outer, du, "power")
        log = Call("ln", (u,))
        if du is None:
            return self._chained(node, node if u == E else Product((node, log)), dv, "exponential")
        rate = Sum((_times(dv, log), Quotient(_times(v, du), u)))
        tidy = Product((node, self.tidier.shorten(rate)))
        return self.step(node, Product((node, rate)), "general power", tidy=tidy)

    def _call(self, node: Call, du: Node | None, dv: Node | None = None) -> Node:
        u, *second = node.items
        if node.name == "root":
            exponent = Quotient(_ONE, second[0])
            return self._power(node, u, exponent, du, dv and self.derivative(exponent))
        if dv:
            natural = Quotient(Call("ln", (u,)), Call("ln", (second[0],)))
            return self.step(node, self.derivative(natural) or _ZERO, "change of base")
        assert du
        rule, formula = load_vocabulary().derivatives["log_base" if second else node.name]
        outer = substitute(formula, dict(zip("ub", node.items, strict=False)))
        return self._chained(node, outer, du, rule)


def _times(*factors: Node) -> Node:
    return product([factor for factor in factors if factor is not _ONE] or [_ONE])
