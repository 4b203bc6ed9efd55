"""Compares sets of real numbers, whether written as intervals, inequalities or unions.

The bounds of both sets cut the line into points and the gaps between them. Each set is then a
choice among those cells, kept as the bits of an integer.
"""

from collections.abc import Iterator
from functools import cmp_to_key, partial, reduce
from itertools import islice
from operator import and_, or_

from core.common.limits import LIST_ITEMS
from core.expr.equality import Comparer, infinite_sign
from core.expr.errors import TooLargeError, UndecidedError, UndefinedError
from core.expr.evaluate import Point
from core.expr.tree import (
    Call,
    Constant,
    Group,
    Listing,
    Measure,
    Negation,
    Node,
    Product,
    Quotient,
    Relation,
    Sum,
    Symbol,
    Unknown,
    difference,
    is_scalar,
    number,
    rewrite,
    substitute,
    symbols,
    walk,
)
from core.grading.compare.equations import MIRRORED
from core.grading.read.shapes import is_equality

REALS = Constant("reals")
_INTERVALS = ("()", "[]", "(]", "[)")
_OPERATIONS = ("union", "intersection", "difference", "such_that")
_POINTS_TRIED = 24  # values of the letters in the bounds, if they have any


class NotRegionError(Exception):
    """This is no set of real numbers, or is not solved for its variable."""


def is_region(node: Node) -> bool:
    """Tell whether this can only be a set of numbers. (1, 2) might be a point, and so is not."""
    if isinstance(node, Listing):
        return any(map(is_region, node.items))
    if isinstance(node, Relation):
        return not is_equality(node) or is_region(node.items[-1])
    if isinstance(node, Group):
        is_unbounded = node.name in _INTERVALS and any(map(infinite_sign, node.items))
        return is_unbounded or node.name in (*_OPERATIONS, "(]", "[)")
    return node == REALS


def regions_differ(gold: Node, given: Node, comparer: Comparer) -> str | None:
    """Return how two sets differ, or raise NotRegionError."""
    if len({part.links for part in walk(gold, given) if isinstance(part, Measure)}) > 1:
        raise NotRegionError
    functions = {part for part in walk(gold, given) if isinstance(part, Unknown)}
    gold, given = (
        rewrite(node, partial(_solve_for_variable, comparer, len(functions) == 1))
        for node in (gold, given)
    )
    variables = _variable(gold, given), _variable(given, gold)
    stated = [v for v, node in zip(variables, (gold, given), strict=True) if not _is_bound(node)]
    if len(stated) == 2 and None not in stated and stated[0] != stated[1]:
        return "the variables differ"
    bounds = [*_bounds(gold, variables[0]), *_bounds(given, variables[1])]
    if len(bounds) > LIST_ITEMS:
        raise TooLargeError(f"there are more than {LIST_ITEMS} bounds")
    has_parameters = bool(symbols(*bounds))
    points = islice(comparer.points(*bounds), _POINTS_TRIED) if has_parameters else [{}]
    agreed = 0
    for point in points:
        try:
            line = _NumberLine(bounds, point, comparer)
            if line.cells(gold, variables[0]) != line.cells(given, variables[1]):
                return "the sets differ"
            agreed += 1
        except (NotRegionError, UndefinedError):
            if not has_parameters:
                raise NotRegionError from None
    if not agreed:
        raise NotRegionError
    if has_parameters and agreed < 3:
        raise UndecidedError("there are too few points at which both sets are defined")
    return None


def _solve_for_variable(comparer: Comparer, has_one_function: bool, node: Node) -> Node:
    """Write bounds on f(x) as bounds on y, and |2x - 1| < 5 as bounds on x."""
    match node:
        case Unknown(_, (Symbol(),)) if has_one_function:
            return Symbol("y")
        case Relation((Call("abs", (inside,)), radius), (link,)) if link in "<≤>≥":
            return _within(inside, link, radius, comparer)
        case Relation((radius, Call("abs", (inside,))), (link,)) if link in "<≤>≥":
            return _within(inside, MIRRORED[link], radius, comparer)
    return node


def _within(inside: Node, link: str, radius: Node, comparer: Comparer) -> Node:
    """Solve |inside| link radius, where the inside is linear in one letter."""
    if len(names := symbols(inside)) != 1 or symbols(radius) or not is_scalar(radius):
        raise NotRegionError
    (name,) = names
    letter = Symbol(name)
    offset, at_one = (substitute(inside, {name: number(value)}) for value in (0, 1))
    slope = difference(at_one, offset)
    try:
        is_linear = comparer.same(inside, Sum((Product((slope, letter)), offset)))
        if not (is_linear and comparer.sign(slope) and comparer.sign(radius) > 0):
            raise NotRegionError
    except UndefinedError:
        raise NotRegionError from None
    middle, reach = Negation(Quotient(offset, slope)), Quotient(radius, Call("abs", (slope,)))
    low, high = difference(middle, reach), Sum((middle, reach))
    if link in "<≤":
        return Relation((low, letter, high), (link, link))
    return Group("union", (Relation((low, letter), (link,)), Relation((letter, high), (link,))))


def _is_bound(node: Node) -> bool:
    """Tell whether a set binds its own variable, as {x | x > 0} does."""
    return isinstance(node, Group) and node.name == "such_that"


def _variable(node: Node, other: Node) -> str | None:
    """Return the letter that a set's conditions are about."""
    relations = [part for part in walk(node) if isinstance(part, Relation)]
    if not relations:
        return None
    alone = ({item.name for item in r.items if isinstance(item, Symbol)} for r in relations)
    names = reduce(and_, alone)
    if len(names) > 1:
        names -= symbols(other)
    if len(names) != 1:
        raise NotRegionError
    return names.pop()


def _bounds(node: Node, variable: str | None) -> Iterator[Node]:
    """Yield the finite numbers at which a set may begin or end."""
    if not is_scalar(node):
        for part in node.parts:
            yield from _bounds(part, variable)
    elif node != Symbol(variable or "") and not infinite_sign(node):
        if variable in symbols(node):
            raise NotRegionError
        yield node


class _NumberLine:
    """The real line, cut at some bounds.

    Cell 2k + 1 is the bound of rank k, and cells 2k and 2k + 2 are the gaps on either side.
    """

    def __init__(self, bounds: list[Node], point: Point, comparer: Comparer) -> None:
        def order(left: Node, right: Node) -> int:
            if comparer.tolerance and not point and comparer.same(left, right):
                return 0
            return comparer.sign(difference(left, right), point)

        self.cell: dict[Node, int] = {}
        ordered = sorted(dict.fromkeys(bounds), key=cmp_to_key(order))
        last = -1
        for index, bound in enumerate(ordered):
            last += 2 if index == 0 or order(ordered[index - 1], bound) else 0
            self.cell[bound] = last
        self.everything = (1 << last + 2) - 1

    def cells(self, node: Node, variable: str | None) -> int:
        """Return the cells that a set holds, as bits."""
        match node:
            case Listing(items, links):
                return self._join_listed(
                    [self.cells(item, variable) for item in items], items, links
                )
            case Relation((Symbol(), members), ("∈" | "∉" as link,)):
                inside = self.cells(members, variable)
                return inside if link == "∈" else self.everything & ~inside
            case Relation((Symbol(), members), ("=",)) if not is_scalar(members):
                return self.cells(members, variable)
            case Relation(items, links):
                return self._chain(items, links, Symbol(variable or ""))
            case Group("such_that", (subject, condition)):
                is_free = isinstance(subject, Symbol)
                within = self.everything if is_free else self.cells(subject, variable)
                return within & self.cells(condition, variable)
            case Group("union" | "intersection" | "difference" as name, (left, right)):
                a, b = self.cells(left, variable), self.cells(right, variable)
                return a | b if name == "union" else a & b if name == "intersection" else a & ~b
            case Group("{}", items):
                return reduce(or_, (self._side("=", item) for item in items), 0)
            case Group(brackets, (low, high)) if brackets in _INTERVALS:
                return self._interval(brackets, low, high)
        return self.everything if node == REALS else self._side("=", node)

    def _interval(self, brackets: str, low: Node, high: Node) -> int:
        above = self._side(">" if brackets[0] == "(" else "≥", low)
        below = self._side("<" if brackets[1] == ")" else "≤", high)
        if not above & below:
            raise NotRegionError
        return above & below

    def _chain(self, items: tuple[Node, ...], links: tuple[str, ...], variable: Symbol) -> int:
        """Return the cells that satisfy a chain such as 1 < x ≤ 3."""
        cells = self.everything
        for left, link, right in zip(items, links, items[1:], strict=False):
            if link not in MIRRORED or (left == variable) == (right == variable):
                raise NotRegionError
            cells &= (
                self._side(link, right) if left == variable else self._side(MIRRORED[link], left)
            )
        if not cells:
            raise NotRegionError
        return cells

    def _side(self, link: str, bound: Node) -> int:
        """Return the cells of the numbers x for which `x link bound` holds."""
        bound = bound.items[0] if isinstance(bound, Measure) else bound
        if sign := infinite_sign(bound):
            if link != ("<" if sign > 0 else ">"):
                raise NotRegionError
            return self.everything
        if bound not in self.cell:
            raise NotRegionError
        at = 1 << self.cell[bound]
        below = at - 1
        chosen = {"=": at, "<": below, "≤": below | at, ">": ~(below | at), "≥": ~below, "≠": ~at}
        return chosen[link] & self.everything

    def _join_listed(self, sets: list[int], items: tuple[Node, ...], links: tuple[str, ...]) -> int:
        """Join conditions. A comma is "and" where they overlap, and otherwise "or"."""
        alternatives = [sets[0]]
        excluding = False
        for before, item, cells, link in zip(items, items[1:], sets[1:], links, strict=False):
            if isinstance(before, Relation):
                excluding = before.links == ("≠",)
            if excluding and is_scalar(item):  # x ≠ 1, 2
                alternatives[-1] &= ~cells
                continue
            is_condition = isinstance(item, Relation) and item.links != ("=",)
            overlaps = bool(alternatives[-1] & cells)
            if is_condition and overlaps and link != "or":
                alternatives[-1] &= cells
            elif (overlaps and (excluding or link != "or")) or (is_condition and link == "and"):
                raise NotRegionError  # what is written is not what can be meant
            else:
                alternatives.append(cells)
        return reduce(or_, alternatives)
