"""Sums of products of powers: the shape in which like terms and like factors meet.

Each rewriting here holds wherever the original has a real value. So only whole powers are spread
over a product, and √(x²) stays as it is.
"""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from enum import IntEnum, auto
from fractions import Fraction

from core.common.budget import Budget
from core.common.exact import Exact, narrowed
from core.common.limits import COEFFICIENT_BITS
from core.expr.arithmetic import bit_size
from core.expr.errors import TooLargeError, UndefinedError

Factors = tuple[tuple[int, Exact], ...]  # each atom's number and exponent, in order of number
Form = dict[Factors, Exact]  # each term's coefficient; never changed once made

_TERM_STEPS = 20  # what it costs to handle one term or factor
_FOLDED_BITS = 128  # a larger power of a number is left as a power


class Kind(IntEnum):
    """What an atom is."""

    CONSTANT = auto()
    LETTER = auto()
    POWER = auto()
    BRACKET = auto()
    CALL = auto()


@dataclass(frozen=True, slots=True)
class Atom:
    """A factor that is not taken apart."""

    kind: Kind
    name: str
    inside: tuple[Form, ...]
    size: int


def constant(value: Exact) -> Form:
    return {(): narrowed(value)} if value else {}


def value_of(form: Form) -> Exact | None:
    """Return the number that a form is, if it is one."""
    return form.get(()) if len(form) == 1 else None if form else 0


def scaled(form: Form, scale: Exact) -> Form:
    return {factors: narrowed(number * scale) for factors, number in form.items()}


class Algebra:
    """The atoms of one piece of work, and arithmetic on forms made of them."""

    def __init__(self, budget: Budget) -> None:
        self.atoms: list[Atom] = []
        self.budget = budget
        self._numbers: dict[Hashable, int] = {}

    def spend(self, terms: int) -> None:
        self.budget.spend(_TERM_STEPS * terms)

    def find(self, kind: Kind, name: str, *inside: Form) -> int | None:
        """Return the number of an atom, if it has been met."""
        return self._numbers.get(_key(kind, name, inside))

    def atom(self, kind: Kind, name: str, *inside: Form) -> int:
        """Return the number of an atom, adding it if it is new."""
        number = self._numbers.setdefault(_key(kind, name, inside), len(self.atoms))
        if number == len(self.atoms):
            size = (kind != Kind.BRACKET) + sum(map(self.size, inside))
            self.atoms.append(Atom(kind, name, inside, size))
        return number

    def lone(self, kind: Kind, name: str, *inside: Form) -> Form:
        """Return the form that is just this atom."""
        return {((self.atom(kind, name, *inside), 1),): 1}

    def only_atom(self, form: Form) -> Atom | None:
        """Return the atom that a form is, if it is just one."""
        if len(form) == 1:
            ((factors, number),) = form.items()
            if number == 1 and len(factors) == 1 and factors[0][1] == 1:
                return self.atoms[factors[0][0]]
        return None

    def size(self, form: Form) -> int:
        """Estimate how many symbols it takes to write a form."""
        total = len(form) - 1 if form else 1
        for factors, number in form.items():
            total += not factors or number not in (1, -1)
            for atom, exponent in factors:
                total += self.atoms[atom].size + (exponent != 1)
        return total

    def add(self, forms: Iterable[Form]) -> Form:
        """Collect like terms, opening any bracket that stands alone."""
        total: Form = {}
        for form in forms:
            self.spend(len(form))
            for factors, number in form.items():
                terms: Iterable[tuple[Factors, Exact]] = ((factors, number),)
                if len(factors) == 1 and factors[0][1] == 1:
                    atom = self.atoms[factors[0][0]]
                    if atom.kind == Kind.BRACKET:
                        terms = scaled(atom.inside[0], number).items()
                for term, amount in terms:
                    total[term] = self._bounded(total[term] + amount) if term in total else amount
        return {factors: number for factors, number in total.items() if number}

    def multiply(self, *forms: Form) -> Form:
        """Collect like factors. A sum is not multiplied out."""
        if not all(forms):
            return {}
        number: Exact = 1
        exponents: dict[int, Exact] = {}
        for form in forms:
            factors, scale = self._as_term(form)
            if scale != 1:
                number = self._bounded(number * scale)
            for atom, exponent in factors:
                exponents[atom] = exponents[atom] + exponent if atom in exponents else exponent
        return self.term(number, exponents)

    def power(self, base: Form, exponent: Exact) -> Form:
        """Raise a form to a rational power, spreading it only where that is safe."""
        if not base:
            if exponent <= 0:
                raise UndefinedError("it divides by zero")
            return {}
        if exponent == 1:
            return base
        if exponent.denominator == 1:
            factors, number = self._as_term(base)
            if _is_foldable(number, exponent):
                scale = 1 if number == 1 else Fraction(number) ** exponent.numerator
                return self.term(scale, {atom: power * exponent for atom, power in factors})
        elif len(base) == 1:
            ((factors, number),) = base.items()
            if not factors and (root := _exact_root(number, exponent.denominator)):
                return self.power(constant(root), exponent.numerator)
            if number == 1 and len(factors) == 1:
                ((atom, inner),) = factors
                if inner == 1 or inner.denominator % 2 == 0:
                    return self.term(1, {atom: inner * exponent})
        return {((self.atom(Kind.BRACKET, "", base), exponent),): 1}

    def term(self, number: Exact, exponents: dict[int, Exact]) -> Form:
        """Make one term. In it (√(2x))² is 2x again, and |x|² is x²."""
        self.spend(1 + len(exponents))
        kept, freed = [], []
        for atom, exponent in sorted(exponents.items()):
            if not exponent:
                continue
            if exponent.denominator == 1 and self._opens(self.atoms[atom], exponent):
                freed.append(self.power(self.atoms[atom].inside[0], exponent.numerator))
            else:
                kept.append((atom, self._bounded(exponent)))
        form = {tuple(kept): narrowed(number)}
        return self.multiply(form, *freed) if freed else form

    def _opens(self, atom: Atom, exponent: Exact) -> bool:
        if atom.kind == Kind.BRACKET and len(atom.inside[0]) == 1:
            return _is_foldable(next(iter(atom.inside[0].values())), exponent)
        return atom.name == "abs" and exponent % 2 == 0

    def _as_term(self, form: Form) -> tuple[Factors, Exact]:
        """Return a form as one term. A sum becomes a bracket, which is shared with its negative."""
        if len(form) == 1:
            return next(iter(form.items()))
        if self.find(Kind.BRACKET, "", form) is None:
            opposite = scaled(form, -1)
            if max(form.values()) < 0 or self.find(Kind.BRACKET, "", opposite) is not None:
                return ((self.atom(Kind.BRACKET, "", opposite), 1),), -1
        return ((self.atom(Kind.BRACKET, "", form), 1),), 1

    def _bounded(self, value: Exact) -> Exact:
        if (bits := bit_size(value)) > COEFFICIENT_BITS:
            raise TooLargeError(f"a number has more than {COEFFICIENT_BITS:,} bits")
        self.budget.spend((bits >> 9) ** 2)
        return narrowed(value)


def _key(kind: Kind, name: str, inside: tuple[Form, ...]) -> Hashable:
    return kind, name, tuple([frozenset(form.items()) for form in inside])


def _is_foldable(number: Exact, exponent: Exact) -> bool:
    return exponent in (1, -1) or (bit_size(number) - 1) * abs(exponent.numerator) <= _FOLDED_BITS


def _exact_root(number: Exact, index: int) -> Fraction | None:
    if number < 0 or bit_size(number) > 50 or index > 50:
        return None
    root = Fraction(*(round(part ** (1 / index)) for part in number.as_integer_ratio()))
    return root if root**index == number else None
