"""Chooses the points at which expressions are compared. They are the same on every run."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice

from core.expr.evaluate import Point
from core.expr.tree import TRIGONOMETRIC, Call, E, Negation, Node, Number, Power, Symbol, symbols

# Functions that follow one formula wherever they are defined, so that a few points speak for all.
_SMOOTH = TRIGONOMETRIC | {"exp", "atan", "asinh"}
_STEPPED = frozenset({"floor", "ceil"})
_DISCRETE = frozenset({"factorial", "double_factorial", "binomial", "gcd", "lcm"})
_COUNTERS = frozenset("nmkN")  # letters that stand for whole numbers beside a floor or a ceiling
_SCALES = (1, 3, 1, 7, 2, Fraction(1, 5), 13, 1)  # of the first points
_LANDMARKS = 8  # the most extreme of the numbers written, beside which points are taken


def has_branches(nodes: Sequence[Node]) -> bool:
    """Say whether a formula that holds in one region might fail in another, as √x² = x does."""
    return any(
        (type(node) is Call and node.name not in _SMOOTH and not _is_plain(node.items))
        or (type(node) is Power and not _is_whole(node.exponent) and not _is_plain([node.base]))
        for node in nodes
    )


def _is_plain(nodes: Sequence[Node]) -> bool:
    return all(not node.parts and type(node) is not Symbol for node in nodes)


def _is_whole(node: Node) -> bool:
    node = node.operand if type(node) is Negation else node
    return type(node) is Number and node.value.denominator == 1


def sample_points(nodes: Sequence[Node]) -> Iterator[Point]:
    """Yield points for the symbols among `nodes`: fractions of both signs, then whole numbers.

    Then come points on both sides of the numbers written there, where a branch would change.
    """
    names = sorted({node.name for node in nodes if type(node) is Symbol})
    stepped = any(type(node) is Call and node.name in _STEPPED for node in nodes)
    counters = _COUNTERS if stepped else frozenset()  # in ⌊n/2⌋, n is a whole number
    random = draws()

    def point(scale: Fraction | int, signs: str, offset: Fraction | int = 0) -> Point:
        values = {}
        for name, draw in zip(names, random, strict=False):
            size = offset + scale * Fraction(draw % 997 + 11, 1024)
            sign = -1 if signs == "-" or (signs == "±" and draw >> 12 & 1) else 1
            values[name] = Fraction(int(size) + draw % 23 + 1) if name in counters else sign * size
        return values

    for scale in _SCALES:
        for signs in "+-±±" if len(names) > 1 else "+-":
            yield point(scale, signs)
    for start in range(1, 25 if stepped or any(map(_needs_whole_numbers, nodes)) else 1):
        yield {n: Fraction(start + (i and next(random) % 9)) for i, n in _rotated(names, start)}
    written = {abs(node.value) for node in nodes if type(node) is Number} - {0}
    for landmark in islice(sorted(written, key=lambda n: (-max(n, 1 / n), n)), _LANDMARKS):
        for signs in "+-":
            step = min(landmark, Fraction(1))
            yield point(step, signs, landmark)
            yield point(-step, signs, landmark)
            yield point(1 / landmark, signs)
    largest = max([*written, Fraction(1)])
    for scale in (3 * largest, 5 * largest, 20 * largest, 9 * largest**2, 100 * largest**2):
        for signs in "+-±":
            yield point(scale, signs)


def _needs_whole_numbers(node: Node) -> bool:
    """Say whether this may have values only at whole numbers, as n! and (-1)^n do."""
    if type(node) is Power:
        return bool(symbols(node.exponent)) and node.base != E
    return type(node) is Call and node.name in _DISCRETE


def _rotated(names: list[str], turn: int) -> Iterator[tuple[int, str]]:
    """Number the names from a different one each time, so that each is sometimes the least."""
    return (((index + turn) % len(names), name) for index, name in enumerate(names))


def draws() -> Iterator[int]:
    """Yield pseudo-random numbers from Lehmer's generator, with a fixed seed."""
    state = 20_011
    while True:
        state = state * 48_271 % 2_147_483_647
        yield state
