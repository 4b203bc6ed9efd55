"""Compares two whole answers: settles what their notation leaves open, and then their trees."""

import re
from contextlib import suppress
from dataclasses import replace

from core.expr.equality import Comparer
from core.expr.errors import UndecidedError, UndefinedError
from core.expr.tree import (
    PI,
    Group,
    Measure,
    Node,
    Number,
    Quotient,
    Relation,
    Symbol,
    Words,
    in_base_ten,
    is_scalar,
    is_unevaluated,
    lacks_base,
    number,
    substitute,
    symbols,
    walk,
)
from core.grading.compare.comparison import Comparison
from core.grading.compare.lists import lists_differ, solutions_differ
from core.grading.compare.measures import measures_differ
from core.grading.compare.regions import NotRegionError, is_region, regions_differ
from core.grading.compare.statements import statements_differ
from core.grading.compare.words import is_spelled_list, letter_of, numerals_differ, words_differ
from core.grading.read.answer import Answer
from core.grading.read.notations import Clock, Numeral, read_clock
from core.grading.read.passages import is_passage, passages_differ
from core.grading.read.shapes import components, is_amount, is_group, is_list, without_label

_COUNTERS = frozenset("kmn")  # letters that by custom stand for whole numbers
_VARIABLES = frozenset({*"stuxyz", "theta"})  # beside which a constant is one of integration
_CONSTANT = re.compile("[ACcKkD](?:_[01])?")
_NUMBERED_CONSTANT = re.compile("[Cc]_[0-9]")
_OTHER_KIND = "the answer is not of the gold's kind"


def answers_differ(gold: Answer, given: Answer, comparer: Comparer) -> str | None:
    """Return how two answers differ, or None if they do not."""
    if gold == given:
        return None
    comparison = Comparison(comparer, trees_differ)
    if is_passage(gold.tree):
        return passages_differ(gold.tree, given.tree, comparison.differ)
    letters = [answer.choice or letter_of(answer.tree) for answer in (gold, given)]
    if letters[0] and letters[1] and (gold.choice or given.choice or letters[0] in "ABCDE"):
        if letters[0].upper() != letters[1].upper():
            return "the choices differ"
        if not (gold.choice and given.choice):
            return None
    if isinstance(gold.tree, Clock) and isinstance(given.tree, Number):  # 9, for 9 a.m.
        is_hour = given.tree.value in range(1, 13)
        given = replace(given, clock=read_clock(f"{given.tree.value}:00") if is_hour else None)
    if gold.clock and given.clock:
        return _times_differ(gold, given, comparison)
    reason = _differ_in_base_ten(gold.tree, _in_letters_of(gold, given), comparison)
    if reason and (renamed := _with_constants_of(gold.tree, given.tree)):
        reason = _differ_in_base_ten(gold.tree, renamed, comparison) and reason
    if reason and any(map(is_unevaluated, walk(gold.tree, given.tree))):
        raise UndecidedError("sums, limits and integrals are compared as written, and these differ")
    return reason


def trees_differ(gold: Node, given: Node, comparison: Comparison) -> str | None:
    """Hand two trees to the comparer of the first kind that either of them is."""
    if is_scalar(gold) and is_scalar(given):
        return _values_differ(gold, given, comparison)
    if is_region(gold) or is_region(given):
        with suppress(NotRegionError):
            return regions_differ(gold, given, comparison.numbers)
    if is_spelled_list(gold, given) or is_spelled_list(given, gold):
        return None
    if is_list(gold) or is_list(given):
        return lists_differ(gold, given, comparison)
    if is_group(gold, "solution") or is_group(given, "solution"):
        return solutions_differ(gold, given, comparison)
    if isinstance(gold, Relation) or isinstance(given, Relation):
        return statements_differ(gold, given, comparison)
    if isinstance(gold, Numeral) or isinstance(given, Numeral):
        return numerals_differ(gold, given)
    if isinstance(gold, Words) or isinstance(given, Words):
        return words_differ(gold, given)
    if is_amount(gold) and is_amount(given):
        return measures_differ(gold, given, comparison.numbers)
    return _groups_differ(gold, given, comparison)


def _values_differ(gold: Node, given: Node, comparison: Comparison) -> str | None:
    """Compare two numbers or expressions, and name a point at which they differ."""
    try:
        point = comparison.numbers.counterexample(gold, given)
    except UndefinedError as error:
        comparison.numbers.value(gold)  # raises again if it is the gold that has no value
        return f"the answer has no value: {error}"
    if not point:
        return None if point is None else "the values differ"
    if any(max(abs(v.numerator), v.denominator) > 10**30 for v in point.values()):
        return "the expressions differ"
    where = ", ".join(f"{name} = {value}" for name, value in sorted(point.items()))
    return f"the expressions differ at {where}"


def _groups_differ(gold: Node, given: Node, comparison: Comparison) -> str | None:
    """Compare tuples, matrices, unions and ratios, with any label that they have."""
    bare = without_label(gold), without_label(given)
    if bare != (gold, given):  # (3, 4) cm
        labels = {node.links for node in (gold, given) if isinstance(node, Measure)}
        reason = comparison.differ(*bare)
        if not reason and len(labels) > 1:
            raise UndecidedError("the numbers are equal, but their labels are not")
        return reason
    if is_group(gold, "ratio") or is_group(given, "ratio"):
        return _ratios_differ(gold, given, comparison)
    if not (isinstance(gold, Group) and isinstance(given, Group)):
        return _OTHER_KIND
    if gold.name == given.name == "union":
        return comparison.in_any_order(_united(gold), _united(given))
    if gold.name == given.name:
        return comparison.in_order(gold.items, given.items)
    if len(gold.items) == 2 and {gold.name, given.name} <= {"()", "[]", "(]", "[)"}:
        return "the brackets differ"
    expected, actual = components(gold), components(given)
    return comparison.in_order(expected, actual) if expected and actual else _OTHER_KIND


def _ratios_differ(gold: Node, given: Node, comparison: Comparison) -> str | None:
    """Compare ratios up to a common factor. A number x is the ratio x:1."""
    expected, actual = (
        node.parts if is_group(node, "ratio") else (node, number(1)) for node in (gold, given)
    )
    if len(expected) != len(actual) or not all(map(is_scalar, (*expected, *actual))):
        return comparison.in_order(expected, actual) if gold.parts and given.parts else _OTHER_KIND
    with suppress(UndefinedError):
        shares = ([Quotient(term, terms[-1]) for term in terms] for terms in (expected, actual))
        if all(map(comparison.numbers.same, *shares)):
            return None
    return "the ratios differ"


def _united(node: Node) -> list[Node]:
    """Return the sets that a union joins."""
    if not is_group(node, "union"):
        return [node]
    return [part for side in node.parts for part in _united(side)]


def _times_differ(gold: Answer, given: Answer, comparison: Comparison) -> str | None:
    """Compare times of day. If both may be ratios, the two readings must agree."""
    assert gold.clock and given.clock
    as_times = None if gold.clock.agrees_with(given.clock) else "the times differ"
    if is_group(gold.tree, "ratio") and is_group(given.tree, "ratio"):
        is_padded = gold.clock.seconds == given.clock.seconds  # 03:45 and 3:45
        if not as_times and is_padded:
            return None
        if (as_times is None) != comparison.is_same(gold.tree, given.tree):
            raise UndecidedError("it matters whether these are ratios or times of day")
    return as_times


def _in_letters_of(gold: Answer, given: Answer) -> Node:
    """Rename, as the gold names it, a letter that stands for any integer or constant."""
    expected, actual = _value_symbols(gold.tree), _value_symbols(given.tree)
    old, new = sorted(actual - expected), sorted(expected - actual)
    free = [name for name in old if name in given.domains]
    declared = [name for name in new if name in gold.domains]
    is_periodic = len(old) == 1 and {*old, *new} <= _COUNTERS and PI in walk(gold.tree)  # kπ
    old, new = free or old, declared or new
    is_allowed = len(old) == len(new) and (free or declared or is_periodic)
    renaming = dict(zip(old, new, strict=True)) if is_allowed else {}
    domains = {renaming.get(name, name): domain for name, domain in given.domains.items()}
    for name in sorted({*domains, *gold.domains}):
        stated = {gold.domains.get(name), domains.get(name)}
        # In "x > 2, where x is an integer" the domain is part of the answer.
        restricts = is_region(gold.tree) and name not in _COUNTERS
        if len({domain or "reals" for domain in stated} if restricts else stated - {None}) > 1:
            raise UndecidedError(f"the gold and the answer give {name} different domains")
    if not renaming:
        return given.tree
    return substitute(given.tree, {name: Symbol(other) for name, other in renaming.items()})


def _with_constants_of(gold: Node, given: Node) -> Node | None:
    """Return the answer with its arbitrary constants named as the gold's are, if it has any."""
    expected, actual = _value_symbols(gold), _value_symbols(given)
    old, new = sorted(actual - expected), sorted(expected - actual)
    if not (0 < len(old) == len(new) and expected & actual):
        return None
    is_numbered = all(_NUMBERED_CONSTANT.fullmatch(name) for name in (*old, *new))
    # The c of ax + c is one coefficient among others.
    is_constant = new == ["C"] or (new[0] in ("c", "K") and expected.isdisjoint("ab"))
    is_single = len(new) == 1 and is_constant and _CONSTANT.fullmatch(old[0])
    if not (is_numbered or is_single) or not expected & actual & _VARIABLES:
        return None
    return substitute(given, {name: Symbol(other) for name, other in zip(old, new, strict=True)})


def _value_symbols(tree: Node) -> frozenset[str]:
    """Return the letters of an answer, apart from those that name it."""
    if not tree.parts:
        return symbols(tree)
    named = (node.items[0] for node in walk(tree) if isinstance(node, Relation))
    return symbols(tree) - {name.name for name in named if isinstance(name, Symbol)}


def _differ_in_base_ten(gold: Node, given: Node, comparison: Comparison) -> str | None:
    """Compare with log to base 10, as at school. If only base e fits, it is undecided."""
    if not any(map(lacks_base, walk(gold, given))):
        return comparison.differ(gold, given)
    reason = comparison.differ(in_base_ten(gold), in_base_ten(given))
    if reason and comparison.is_same(gold, given):
        raise UndecidedError("the two are equal only if log is the natural logarithm")
    return reason
