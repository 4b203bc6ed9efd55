"""Helpers that read a text, and pick facts out of its forms."""

from core.engine.loader import load_grammar
from core.engine.model.forms import Lot, Relation
from core.engine.model.work import budget_for
from core.engine.reading import readings


def all_forms(text):
    return [reading.forms for reading in readings(text, load_grammar("english"), budget_for(text))]


def read(text):
    (forms,) = all_forms(text)
    return forms


def stating(forms, number):
    """Return the one fact that states the number which is written so."""
    (found,) = (
        fact
        for fact in forms.facts
        for measure in (fact.measures if isinstance(fact, Lot) else [fact.number])
        if measure and measure.span and measure.span.of(forms.text) == number
    )
    return found


def lot_of(forms, verb):
    return next(f for f in forms.facts if isinstance(f, Lot) and f.word == verb and not f.asked)


def target(forms):
    return forms.lot(forms.target.fact)


def relations(forms, name):
    return [fact for fact in forms.facts if isinstance(fact, Relation) and fact.name == name]


def values(lot):
    return {m.name: (m.value, m.unit) for m in lot.measures if m.value is not None}


def slots(lot, *names):
    """Return the name, or else the noun, in each of some slots."""
    return [lot.slots[name].name or lot.slots[name].noun for name in names]
