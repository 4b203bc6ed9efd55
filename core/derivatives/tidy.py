"""Takes a tree into a form, where it tidies itself, and writes it out again as a person would."""

from fractions import Fraction

from core.common.budget import Budget
from core.common.exact import Exact
from core.common.limits import DERIVATIVE_NODES
from core.derivatives.forms import Algebra, Factors, Form, Kind, constant, scaled, value_of
from core.derivatives.shortening import shortened
from core.expr.errors import TooLargeError
from core.expr.factors import product
from core.expr.tree import (
    Call,
    Constant,
    Negation,
    Node,
    Number,
    Power,
    Product,
    Quotient,
    Sum,
    Symbol,
    number,
)

_HALF = Fraction(1, 2)
# Within a product. The variable comes third.
_ORDER = {Kind.CONSTANT: 1, Kind.LETTER: 2, Kind.BRACKET: 4, Kind.POWER: 5, Kind.CALL: 6}
_RATIOS = {"sin": ("cos", "tan"), "cos": ("sin", "cot"), "sinh": ("cosh", "tanh")}
_AT_ZERO = dict.fromkeys(("sin", "tan", "sinh", "tanh", "asin", "atan"), 0) | {"cos": 1, "cosh": 1}


class Tidier:
    """Tidies trees. It remembers each that it has met or made, so none is tidied twice."""

    def __init__(self, variable: str, budget: Budget) -> None:
        self.algebra = Algebra(budget)
        self.variable = self.algebra.atom(Kind.LETTER, variable)
        self.e = self.algebra.lone(Kind.CONSTANT, "e")
        self._forms: dict[int, tuple[Node, Form]] = {}  # the node is kept, so its id stays its own
        self._written: dict[int, Node] = {}

    def tidy(self, node: Node) -> Node:
        """Collect like terms and factors."""
        return self._remembered(self.form(node))

    def shorten(self, node: Node) -> Node:
        """Tidy a tree, and also try expanding and factoring it."""
        return self._remembered(shortened(self.algebra, self.form(node)))

    def _remembered(self, form: Form) -> Node:
        if self.algebra.size(form) > DERIVATIVE_NODES:
            raise TooLargeError(f"the derivative has more than {DERIVATIVE_NODES:,} symbols")
        node = self._write(form)
        self._forms[id(node)] = node, form
        return node

    def form(self, node: Node) -> Form:
        """Return a tree's form."""
        if id(node) not in self._forms:
            self._forms[id(node)] = node, self._form(node)
        return self._forms[id(node)][1]

    def _form(self, node: Node) -> Form:
        algebra, parts = self.algebra, [self.form(part) for part in node.parts]
        match node:
            case Number(value):
                return constant(value)
            case Symbol(name):
                return algebra.lone(Kind.LETTER, name)
            case Product():
                return algebra.multiply(*parts)
            case Sum():
                return algebra.add(parts)
            case Negation():
                return scaled(parts[0], -1)
            case Quotient():
                return algebra.multiply(parts[0], algebra.power(parts[1], -1))
            case Power():
                return self._power(*parts)
            case Call(name):
                return self._call(name, *parts)
        assert isinstance(node, Constant)
        return algebra.lone(Kind.CONSTANT, node.name)

    def _power(self, base: Form, exponent: Form) -> Form:
        if (value := value_of(exponent)) is not None:
            return self.algebra.power(base, value)
        inner = self.algebra.only_atom(exponent)
        if base == self.e and inner and inner.name == "ln":
            return inner.inside[0]
        return base if value_of(base) == 1 else self.algebra.lone(Kind.POWER, "", base, exponent)

    def _call(self, name: str, x: Form, second: Form | None = None) -> Form:
        algebra = self.algebra
        if name == "sqrt":
            return algebra.power(x, _HALF)
        if name == "exp":
            return self._power(self.e, x)
        if second is not None:
            if name == "root":
                return self._power(x, algebra.power(second, -1))
            if second != self.e:
                return algebra.lone(Kind.CALL, name, x, second)
        if name in ("ln", "log"):
            name, inner = "ln", algebra.only_atom(x)
            if x == self.e or value_of(x) == 1:
                return constant(int(x == self.e))
            if len(x) > 1:
                algebra.atom(Kind.BRACKET, "", x)  # it is about to be a denominator
            if inner and inner.kind == Kind.POWER and inner.inside[0] == self.e:
                return inner.inside[1]
        if not x and name in _AT_ZERO:
            return constant(_AT_ZERO[name])
        return algebra.lone(Kind.CALL, name, x)

    def _write(self, form: Form) -> Node:
        terms = [self._term(factors, amount) for factors, amount in form.items()]
        starts_badly = [type(term) is Negation for term in terms[:2]] == [True, False]
        if starts_badly and (len(terms) == 2 or not next(iter(form))):
            terms.append(terms.pop(0))
        return Sum(tuple(terms)) if len(terms) > 1 else terms[0] if terms else number(0)

    def _term(self, factors: Factors, amount: Exact) -> Node:
        self.algebra.spend(1 + len(factors))
        top: list[Node] = [number(abs(amount.numerator))] if abs(amount.numerator) != 1 else []
        bottom: list[Node] = [number(amount.denominator)] if amount.denominator != 1 else []
        if len(factors) > 1:
            factors = tuple(sorted(self._merged(dict(factors)).items(), key=self._rank))
        for atom, exponent in factors:
            (top if exponent > 0 else bottom).append(self._raised(atom, max(exponent, -exponent)))
        node = product(top or [number(1)])
        node = Quotient(node, product(bottom)) if bottom else node
        return Negation(node) if amount < 0 else node

    def _merged(self, exponents: dict[int, Exact]) -> dict[int, Exact]:
        """Write sin/cos as tan, and x·xⁿ as one power."""
        algebra = self.algebra
        for place in list(exponents):
            atom, exponent = algebra.atoms[place], exponents.get(place, 0)
            if exponent.denominator > 1 or exponent <= 0:
                continue
            if atom.kind == Kind.CALL and atom.name in _RATIOS:
                below, ratio = _RATIOS[atom.name]
                partner = algebra.find(Kind.CALL, below, *atom.inside)
                if partner is not None and exponents.get(partner) == -exponent:
                    del exponents[place], exponents[partner]
                    whole = algebra.atom(Kind.CALL, ratio, *atom.inside)
                    exponents[whole] = exponents.get(whole, 0) + exponent
            elif atom.kind == Kind.POWER:
                self._gather(place, exponents)
        return {atom: exponent for atom, exponent in exponents.items() if exponent}

    def _gather(self, place: int, exponents: dict[int, Exact]) -> None:
        """Join the powers that have the same base as the atom at `place`."""
        algebra = self.algebra
        algebra.budget.spend(len(exponents))
        base, parts = algebra.atoms[place].inside[0], {}
        for other, exponent in exponents.items():
            atom = algebra.atoms[other]
            if atom.kind == Kind.POWER and atom.inside[0] == base and exponent > 0:
                parts[other] = scaled(atom.inside[1], exponent)
            elif atom.kind == Kind.LETTER and atom is algebra.only_atom(base):
                parts[other] = constant(exponent)
        if len(parts) == 1:
            return
        for other in parts:
            del exponents[other]
        if total := algebra.add(parts.values()):
            whole = algebra.atom(Kind.POWER, "", base, total)
            exponents[whole] = exponents.get(whole, 0) + 1

    def _rank(self, factor: tuple[int, Exact]) -> tuple[int, bool, str]:
        """Return the key that puts factors in their usual order."""
        place, exponent = factor
        atom = self.algebra.atoms[place]
        if atom.kind == Kind.BRACKET and value_of(atom.inside[0]) is not None:
            return 0, False, ""
        is_variable = place == self.variable or (
            atom.kind == Kind.POWER and atom.inside[0] == {((self.variable, 1),): 1}
        )
        letter = atom.name if atom.kind == Kind.LETTER else ""
        return 3 if is_variable else _ORDER[atom.kind], exponent.denominator > 1, letter

    def _raised(self, place: int, exponent: Exact) -> Node:
        atom = self.algebra.atoms[place]
        if exponent != 1 and atom.kind == Kind.POWER and exponent.denominator == 1:
            base, inner = atom.inside
            return Power(self._write(base), self._write(scaled(inner, exponent)))
        if place not in self._written:
            inside = tuple(map(self._write, atom.inside))
            self._written[place] = _atom_node(atom.kind, atom.name, inside)
        node = self._written[place]
        if exponent == _HALF:
            return Call("sqrt", (node,))
        return node if exponent == 1 else Power(node, number(exponent))


def _atom_node(kind: Kind, name: str, inside: tuple[Node, ...]) -> Node:
    if kind == Kind.CALL:
        return Call(name, inside)
    if kind == Kind.POWER:
        return Power(*inside)
    return inside[0] if inside else Symbol(name) if kind == Kind.LETTER else Constant(name)
