"""When the verifier holds that one thing is within another, or apart from it."""

import pytest

from core.engine.model.forms import OUTSIDE, Overlap, Sort, Thing
from core.engine.model.grounds import Entries
from core.engine.verifier.overlap import ThingComparer

ENTRIES = Entries(
    frames={},
    senses=(),
    general=(),
    nouns=(
        ("fruit", "pear", Overlap.AROUND),
        ("pear", "pen", Overlap.APART),
        ("monday", "tuesday", Overlap.APART),
    ),
    exclusive=(("red", "blue"),),
    separate=(("jar", "bag"),),
    spellings=(),
    inert=(),
    supplied=(),
    conventions={},
)
ANN, BOB, CY = (Thing(Sort.PERSON, "person", name=name) for name in ("Ann", "Bob", "Cy"))
BOTH = Thing(Sort.GROUP, members=(ANN, BOB))
MORNING = Thing(noun="morning", owner=Thing(noun="monday"))


def kind(words):
    *modifiers, noun = words.split()
    return Thing(noun=noun, modifiers=tuple(modifiers))


def place(noun, **fields):
    return Thing(Sort.PLACE, noun, **fields)


@pytest.mark.parametrize(
    ("one", "other", "relation"),
    [
        (kind("pear"), kind("fruit"), "within"),
        (kind("red pear"), kind("pear"), "within"),
        (ANN, BOTH, "within"),
        (place("bag", owner=ANN), ANN, "within"),
        (place("bag", owner=ANN), place("bag"), "within"),
        (MORNING, kind("monday"), "within"),
        (kind("pear"), kind("pen"), "apart"),
        (kind("red pear"), kind("blue fruit"), "apart"),
        (kind("ripe pear"), kind("bruised pear"), "apart"),  # which the story contrasts
        (ANN, BOB, "apart"),
        (CY, BOTH, "apart"),
        (ANN, place("jar"), "apart"),
        (place("jar"), place("bag"), "apart"),
        (place("jar"), place("jar", serial=1), "apart"),
        (place("bag", owner=ANN), place("bag", owner=BOB), "apart"),
        (MORNING, kind("tuesday"), "apart"),
        (OUTSIDE, None, "apart"),
        (kind("plum"), kind("pear"), "doubt"),
        (kind("red pear"), kind("big pear"), "doubt"),
        (kind("red fruit"), kind("pear"), "doubt"),
        (ANN, Thing(Sort.GROUP, "student"), "doubt"),
        (ANN, Thing(Sort.BODY, "class"), "doubt"),
        (place("jar"), place("views"), "doubt"),
        (ANN, None, "doubt"),
    ],
)
def test_each_relation_needs_a_reason(one, other, relation):
    things = ThingComparer(ENTRIES, [("bruised", "ripe")], {}, lambda comparisons: None)
    assert things.within(one, other) is (relation == "within")
    assert not things.within(other, one)
    assert things.apart(one, other) is things.apart(other, one) is (relation == "apart")
