"""Compares two whole answers: settles what their notation leaves open, and then their trees."""

import re
from dataclasses import replace

from core.expr.equality import Comparer
from core.expr.errors import UndecidedError
from core.expr.tree import (
    PI,
    Node,
    Number,
    Relation,
    Symbol,
    in_base_ten,
    is_unevaluated,
    lacks_base,
    substitute,
    symbols,
    walk,
)
from core.grading.compare.comparison import Comparison
from core.grading.compare.regions import is_region
from core.grading.compare.words import clocks_differ, letter_of
from core.grading.read.answer import Answer
from core.grading.read.notations import Clock, read_clock
from core.grading.read.passages import is_passage, passages_differ
from core.grading.read.shapes import is_group

_COUNTERS = frozenset("kmn")  # letters that by custom stand for whole numbers
_VARIABLES = frozenset({*"stuxyz", "theta"})  # beside which a constant is one of integration
_CONSTANT = re.compile("[ACcKkD](?:_[01])?")
_NUMBERED_CONSTANT = re.compile("[Cc]_[0-9]")


def answers_differ(gold: Answer, given: Answer, comparer: Comparer) -> str | None:
    """Return how two answers differ, or None if they do not."""
    if gold == given:
        return None
    comparison = Comparison(comparer)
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
    reason = _trees_differ(gold.tree, _in_letters_of(gold, given), comparison)
    if reason and (renamed := _with_constants_of(gold.tree, given.tree)):
        reason = _trees_differ(gold.tree, renamed, comparison) and reason
    if reason and any(map(is_unevaluated, walk(gold.tree, given.tree))):
        raise UndecidedError("sums, limits and integrals are compared as written, and these differ")
    return reason


def _times_differ(gold: Answer, given: Answer, comparison: Comparison) -> str | None:
    """Without a.m. or p.m., either may be a ratio, and the two readings must then agree."""
    assert gold.clock and given.clock
    as_times = clocks_differ(gold.clock, given.clock)
    if is_group(gold.tree, "ratio") and is_group(given.tree, "ratio"):
        is_padded = gold.clock.seconds == given.clock.seconds  # 03:45 and 3:45
        if not as_times and is_padded:
            return None
        if (as_times is None) != comparison.is_same(gold.tree, given.tree):
            raise UndecidedError("it matters whether these are ratios or times of day")
    return as_times


def _in_letters_of(gold: Answer, given: Answer) -> Node:
    """A letter that stands for any integer, or any constant, may go by another name."""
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


def _trees_differ(gold: Node, given: Node, comparison: Comparison) -> str | None:
    """A logarithm without a base is to base 10, as at school. Elsewhere it would be natural."""
    if not any(map(lacks_base, walk(gold, given))):
        return comparison.differ(gold, given)
    reason = comparison.differ(in_base_ten(gold), in_base_ten(given))
    if reason and comparison.is_same(gold, given):
        raise UndecidedError("the two are equal only if log is the natural logarithm")
    return reason
