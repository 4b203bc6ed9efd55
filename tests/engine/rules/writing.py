"""Writes logical forms directly, so that rules and totals are tested without any English."""

from dataclasses import replace
from fractions import Fraction

from core.common.errors import Span
from core.engine.loader import load_grammar
from core.engine.model.forms import (
    COUNT,
    NUMBER,
    OUTSIDE,
    Amount,
    Forms,
    Lot,
    Measure,
    Relation,
    Sort,
    Thing,
)
from core.engine.model.work import budget_for
from core.engine.rules import derive
from core.engine.solver import OpenError, prove

ANN, TOM, BEN = (Thing(Sort.PERSON, name=name) for name in ("Ann", "Tom", "Ben"))
STUDENTS = Thing(Sort.GROUP, "student")
FIG, PEAR, FRUIT, PEN, MONEY = (Thing(noun=n) for n in ("fig", "pear", "fruit", "pen", "money"))
RED_FIG, GREEN_FIG = (FIG._replace(modifiers=(colour,)) for colour in ("red", "green"))
MONDAY, FRIDAY = Thing(noun="monday"), Thing(noun="friday")

_WIDTH = 8  # each fact has so many characters of a made-up text
_FLAGS = ("at", "mode", "of", "whole", "further", "asked")


def lot(frame, verb, count=None, *, measures=(), **fields):
    """Return a lot of Ann's figs, unless the slots say otherwise. `from_` is the slot `from`."""
    flags = {"at": None} | {name: fields.pop(name) for name in _FLAGS if name in fields}
    slots = {name.rstrip("_"): value for name, value in ({"what": FIG} | fields).items() if value}
    measures = measures or [(COUNT, f"{slots['what'].noun}s", count)]
    stated = [Measure(n, unit, None if v is None else Fraction(v)) for n, unit, v in measures]
    return Lot(0, Span(0, 0), verb or frame, verb, frame, slots, tuple(stated), **flags)


def has(count=None, holder=ANN, **fields):
    return lot("have", "have", count, holder=holder, **fields)


def eats(count=None, who=ANN, verb="eat", **fields):
    return lot("use", verb, count, who=who, source=who, goal=OUTSIDE, **fields)


def finds(count=None, who=ANN, verb="find", **fields):
    return lot("get", verb, count, **{"who": who, "source": OUTSIDE, "goal": who} | fields)


def gives(count=None, who=ANN, to=TOM, **fields):
    return lot("give", "give", count, who=who, to=to, source=who, goal=to, **fields)


def asked(fact):
    return replace(fact, whole=True, asked=True)


def number(value, unit):
    stated = None if value is None else Fraction(value)
    return Relation(0, Span(0, 0), NUMBER, {}, Measure(NUMBER, unit, stated))


def relation(name, unit=None, **slots):
    """Each slot is a fact's position, for its count, or else a position and a measure."""
    amounts = {
        s: (Amount(*a) if isinstance(a, tuple) else Amount(a, COUNT),) for s, a in slots.items()
    }
    return Relation(0, Span(0, 0), name, amounts, None if unit is None else Measure(NUMBER, unit))


def derivation(*facts, grammar="english"):
    """Run the rules. Facts happen in the order given, and the last one is asked for."""
    placed = tuple(_placed(fact, position) for position, fact in enumerate(facts))
    last = placed[-1]
    measure = last.measures[0] if isinstance(last, Lot) else last.number
    target = Amount(last.id, measure.name)
    forms = Forms("x" * _WIDTH * len(facts), placed, target, measure.unit, last.span)
    loaded = load_grammar(grammar)
    return derive(forms, loaded.rulebook, loaded.lexicon, budget_for(forms.text))


def answer(*facts, grammar="english"):
    """Return what the equations make of the last fact, or None if they leave it open."""
    graph = derivation(*facts, grammar=grammar).graph
    try:
        return prove(graph, load_grammar(grammar).lexicon.units, budget_for(graph.text)).answer
    except OpenError:
        return None


def _placed(fact, position):
    start = position * _WIDTH

    def spanned(measure, offset=0):
        is_stated = measure is not None and measure.value is not None
        return (
            measure._replace(span=Span(start + offset, start + offset + 1))
            if is_stated
            else measure
        )

    fact = replace(fact, id=position, span=Span(start, start + _WIDTH))
    if isinstance(fact, Relation):
        return replace(fact, number=spanned(fact.number))
    measures = tuple(spanned(measure, n) for n, measure in enumerate(fact.measures))
    return replace(fact, measures=measures, at=position if fact.at is None else fact.at)
