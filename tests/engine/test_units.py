from fractions import Fraction

import pytest

from core.engine.units import COUNT


@pytest.mark.parametrize(
    ("large", "small", "ratio"),
    [
        ("inch", "cm", "2.54"),
        ("mile", "feet", "5280"),
        ("mile", "kilometres", "1.609344"),
        ("acre", "square yards", "4840"),
        ("square mile", "acres", "640"),
        ("pound", "kg", "0.45359237"),
        ("ton", "ounces", "32000"),
        ("gallon", "liters", "3.785411784"),
        ("gallon", "teaspoons", "768"),
        ("week", "minutes", "10080"),
        ("century", "months", "1200"),
        ("dollar", "nickels", "20"),
        ("quarter", "dimes", "5/2"),
        ("dozen", "apples", "12"),
        ("percent", "", "1/100"),
        ("miles per hour", "feet per second", "22/15"),
        ("miles per miles per hour", "minutes", "60"),
    ],
)
def test_conversions_are_exact(units, large, small, ratio):
    quotient = units.scale(large).times(units.scale(small), -1)
    assert (quotient.factor, quotient.dimension) == (Fraction(ratio), ())


@pytest.mark.parametrize(
    ("one", "other"),
    [("month", "days"), ("dollar", "euros"), ("ounce", "fluid ounces"), ("foot", "square feet")],
)
def test_what_has_no_fixed_rate_does_not_convert(units, one, other):
    assert units.scale(one).dimension != units.scale(other).dimension


@pytest.mark.parametrize(
    "word", ["pins", "cats", "hats", "bags", "points", "a per " * 5000 + "b"], ids=lambda w: w[:12]
)
def test_everyday_nouns_are_counts(units, word):
    assert units.scale(word) == COUNT


@pytest.mark.parametrize(
    "pair", ["foot feet", "box boxes", "berry berries", "toy toys", "child children", "fish fish"]
)
def test_plurals(units, pair):
    singular, plural = pair.split()
    assert units.plural(singular) == plural
