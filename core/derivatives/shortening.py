"""Tries on a sum what a person would try, and keeps the shortest result."""

import math
from fractions import Fraction

from core.common.exact import Exact
from core.derivatives.forms import Algebra, Factors, Form, Kind, constant, scaled

_MOST_TERMS = 24  # in an expansion
_HIGHEST_POWER = 3  # of a bracket that is multiplied out
_LARGEST_SUM = 150  # symbols; a longer one is left alone

# f² = a + b·g², as f: (a, b, g).
_SQUARES = {
    "sin": (1, -1, "cos"),
    "cos": (1, -1, "sin"),
    "sec": (1, 1, "tan"),
    "csc": (1, 1, "cot"),
    "cosh": (1, 1, "sinh"),
    "sech": (1, -1, "tanh"),
}


def shortened(algebra: Algebra, form: Form) -> Form:
    """Multiply out, take out what is common, go over one denominator, and use Pythagoras."""
    if not form or len(form) > _MOST_TERMS or algebra.size(form) > _LARGEST_SUM:
        return form
    if len(form) == 1:
        return _cancelled(algebra, form)
    best = _expanded_if_shorter(algebra, form)
    common, rest = _split(algebra, form)
    if not common:
        return best
    rest = _expanded_if_shorter(algebra, rest)
    # A sum that has been met before may well be about to cancel, as in ln(sec x + tan x).
    is_familiar = algebra.find(Kind.BRACKET, "", rest) is not None
    factored = algebra.multiply({common: 1}, rest if is_familiar else _factored(algebra, rest))
    is_polynomial = all(algebra.atoms[atom].kind == Kind.LETTER and n > 0 for atom, n in common)
    saving = algebra.size(best) - algebra.size(factored)
    return factored if is_familiar or saving >= (4 if is_polynomial else 1) else best


def _cancelled(algebra: Algebra, term: Form) -> Form:
    """Take a factor out of a bracket where it cancels, as in (t⁴ + t²)/t⁶."""
    for atom, exponent in next(iter(term)):
        if algebra.atoms[atom].kind == Kind.BRACKET and exponent.denominator == 1:
            ((factors, _),) = term.items()
            inside = algebra.atoms[atom].inside[0]
            others = {other for other, n in factors if other != atom}
            if len(inside) > 1 and any(other in others for other, _ in _common(inside)):
                opened = algebra.power(_factored(algebra, inside), exponent)
                choice = algebra.multiply(term, {((atom, -exponent),): 1}, opened)
                term = min(term, choice, key=algebra.size)
    return term


def _factored(algebra: Algebra, form: Form) -> Form:
    common, rest = _split(algebra, form)
    content = _content(rest)
    return algebra.multiply({common: content}, scaled(rest, 1 / content))


def _common(form: Form) -> Factors:
    """Return the lowest power of each atom."""
    terms = [dict(factors) for factors in form]
    atoms = sorted({atom for term in terms for atom in term})
    lowest = ((atom, min(term.get(atom, 0) for term in terms)) for atom in atoms)
    return tuple((atom, exponent) for atom, exponent in lowest if exponent)


def _split(algebra: Algebra, form: Form) -> tuple[Factors, Form]:
    """Return what is common, and the sum that is left without it."""
    common = _common(form)
    if not common:
        return (), form
    inverse: Form = {tuple((atom, -exponent) for atom, exponent in common): 1}
    return common, algebra.add(algebra.multiply({f: n}, inverse) for f, n in form.items())


def _content(form: Form) -> Fraction:
    top = math.gcd(*(number.numerator for number in form.values())) or 1
    return Fraction(top, math.lcm(*(number.denominator for number in form.values())))


def _expanded_if_shorter(algebra: Algebra, form: Form) -> Form:
    expanded = _expanded(algebra, form)
    choices = [form] if expanded is None else [_by_degree(algebra, expanded), form]
    choices += _without_squares(algebra, choices[0])
    return min(choices, key=algebra.size)


def _expanded(algebra: Algebra, form: Form) -> Form | None:
    """Multiply out one level of brackets, unless that makes too many terms."""
    terms: list[Form] = []
    for factors, number in form.items():
        opened = [(atom, n) for atom, n in factors if _can_open(algebra, atom, n)]
        product: Form = {tuple(f for f in factors if f not in opened): number}
        for atom, exponent in opened:
            for _ in range(int(exponent)):
                inside = algebra.atoms[atom].inside[0]
                if len(product) * len(inside) > _MOST_TERMS:
                    return None
                product = _distributed(algebra, product, inside)
        terms.append(product)
    return algebra.add(terms)


def _can_open(algebra: Algebra, atom: int, exponent: Exact) -> bool:
    is_small = exponent.denominator == 1 and 0 < exponent <= _HIGHEST_POWER
    return is_small and algebra.atoms[atom].kind == Kind.BRACKET


def _distributed(algebra: Algebra, left: Form, right: Form) -> Form:
    return algebra.add(
        algebra.multiply({a: m}, {b: n}) for a, m in left.items() for b, n in right.items()
    )


def _without_squares(algebra: Algebra, form: Form) -> list[Form]:
    """Return the sum with each square that can go, in turn, put in terms of its partner's."""
    choices = []
    for number in sorted({atom for factors in form for atom, n in factors if n == 2}):
        atom = algebra.atoms[number]
        if atom.kind != Kind.CALL or atom.name not in _SQUARES:
            continue
        one, sign, name = _SQUARES[atom.name]
        if (partner := algebra.find(Kind.CALL, name, *atom.inside)) is None:
            continue
        square = constant(one) | {((partner, 2),): sign}
        choice = algebra.add(
            _distributed(algebra, {tuple(f for f in factors if f[0] != number): n}, square)
            if (number, 2) in factors
            else {factors: n}
            for factors, n in form.items()
        )
        if len(choice) < len(form):
            choices.append(choice)
    return choices


def _by_degree(algebra: Algebra, form: Form) -> Form:
    """Put a polynomial's highest powers first."""
    if any(algebra.atoms[atom].kind != Kind.LETTER for factors in form for atom, _ in factors):
        return form
    # The variable is the first atom.
    return dict(sorted(form.items(), key=lambda term: -dict(term[0]).get(0, 0)))
