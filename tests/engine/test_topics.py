"""Figures, averages, fractions and ratios, with keys that are worked out here."""

from fractions import Fraction
from random import Random
from statistics import mean, median

import pytest

import core
from core.common.errors import InputError
from core.engine.lexicon.figures import Description, read_figures
from core.engine.lexicon.pages import read_blocks
from core.engine.loader import load_grammar


def figures_of(page):
    return read_figures(list(read_blocks(page, "page.md")), load_grammar("english").lexicon.units)


def shown_by(words, attributes=""):
    thing = Description(frozenset(words.split()), frozenset(attributes.split()))
    return load_grammar("english").lexicon.figures.of(thing)


def test_the_fullest_description_gives_the_figure():
    assert shown_by("rectangular tank", "length width") == {"rectangle", "quadrilateral"}
    assert shown_by("rectangular tank", "length width depth") == {"cuboid"}
    assert shown_by("equilateral triangle") == {"equilateral", "triangle"}


def test_measurements_give_a_figure_only_where_no_word_does():
    assert shown_by("rug", "length width") == {"rectangle", "quadrilateral"}
    assert shown_by("triangular rug", "length width") == {"triangle"}


def test_a_thing_of_two_unrelated_figures_is_of_none():
    assert shown_by("rectangular pyramid", "length width height") == set()


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ("```attributes\nlenght: girth\n```", "a dimension is one of"),
        ("```figures\ntube: with girth\n```", "declares 'girth'"),
        ("```figures\ntube: girth for width\n```", "declares 'girth'"),
    ],
)
def test_a_faulty_declaration_is_rejected_at_its_line(page, message):
    with pytest.raises(InputError, match=f"^page.md:2: .*{message}"):
        figures_of(page)


def test_a_circle_without_a_value_of_pi_is_refused_for_that():
    refusal = core.solve("A circle has a radius of 3 cm. Find its area.").refusal
    assert [rival.partition(",")[0] for rival in refusal.rivals] == [
        "with pi rounded down",
        "with pi rounded up",
    ]


def test_a_shape_in_a_skimmed_sentence_is_not_lost():
    scene = "Ann loves sitting about in her triangular garden, humming. "
    story = "The garden is 6 m long and 4 m wide. What is its area?"
    assert core.solve(scene.replace("triangular", "green") + story).value == 24
    assert core.solve(scene + story).status == "refused"


def problems(random):
    a, b, c, k = (random.randint(2, 30) for _ in range(4))
    yield f"A field is {a} m by {b} m. What is its perimeter in cm?", 200 * (a + b)
    yield (
        f"A box holds {a * b * c} cubic cm. It is {a} cm long and {b} cm wide. Find its height.",
        c,
    )
    yield (
        f"A triangle has an area of {a} sq ft and a base of {b} ft. How tall is it?",
        2 * Fraction(a, b),
    )
    values = [Fraction(n) for n in (a, b, c, k)]
    yield f"Bo ran {a}, {b}, {c} and {k} miles. What is the mean distance?", mean(values)
    yield f"Bo ran {a}, {b}, {c} and {k} miles. What is the median distance?", median(values)
    yield f"Al and Bo share ${(a + b) * k} in the ratio {a}:{b}. How much does Bo get?", b * k
    yield (
        f"Al ate 1/{a + 1} of a pie and Bo ate 1/{b + 1} of it. What fraction is left?",
        1 - Fraction(1, a + 1) - Fraction(1, b + 1),
    )
    yield (
        f"It takes {a} men {b} days to dig a pit. How long would {c} men take?",
        Fraction(a * b, c),
    )


@pytest.mark.parametrize("seed", range(2))
def test_any_numbers_give_the_key_with_a_proof_that_holds(seed):
    for text, key in problems(Random(seed)):
        result = core.solve(text)
        assert result.value == key, text
        assert core.verify(result.proof) is None


def test_only_the_rows_that_are_not_looked_up_go_unused():
    result = core.solve(
        "A recipe for 2 people uses 3 eggs and 80 g of ham. How many eggs are needed for 6 people?"
    )
    unused = [span.of(result.typed_proof.graph.text) for span in result.typed_proof.irrelevant]
    assert (result.value, unused) == (9, ["80"])
