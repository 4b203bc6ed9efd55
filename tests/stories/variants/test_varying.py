"""Variants of our own problems. Each key is worked out again from the numbers in the new text."""

import re
from datetime import datetime, timedelta
from fractions import Fraction
from math import ceil

import pytest

import core
from core.engine.loader import load_grammar

FIGS = "Ann has 12 figs. She eats 5 of them. How many figs does Ann have left?"
SHARE = "Omar has 1,092 beads. He shares them equally among 39 friends. How many does each get?"
PENS = "Mia has $20. She buys 3 pens for $1.25 each. How much money does she have left?"
VANS = "There are 50 pupils. Each van holds 8 pupils. How many vans are needed?"


def numbers(text):
    return [Fraction(n.replace(",", "")) for n in re.findall(r"\d+(?:,\d{3})*(?:[./]\d+)?", text)]


def variants(text, count=5, **options):
    found = core.vary(text, seed=3, count=count, **options)
    assert (len(found.variants), found.reason) == (count, None)
    return found.variants


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        (FIGS, lambda had, eaten: had - eaten),
        (SHARE, lambda beads, friends: beads / friends),
        (PENS, lambda money, pens, price: money - pens * price),
        (VANS, lambda pupils, seats: ceil(pupils / seats)),
        ("Bo has 48 cards. He loses 3/4 of them. How many are left?", lambda n, f: n - n * f),
        ("Bo has 60 cards. He loses 25% of them. How many are left?", lambda n, p: n - n * p / 100),
        ("A rope is 7 feet long. How many inches long is the rope?", lambda feet: 12 * feet),
        ("Ann has 4 dozen eggs. She uses 7 eggs. How many eggs are left?", lambda d, n: 12 * d - n),
        (
            "The sum of two numbers is 41. Their difference is 9. Find the larger number.",
            lambda total, gap: (total + gap) / 2,
        ),
    ],
)
def test_each_key_is_right_whole_and_new(text, formula):
    made = variants(text)
    for variant in made:
        assert 0 < variant.answer == formula(*numbers(variant.problem)) != formula(*numbers(text))
        assert (variant.answer * (100 if "$" in text else 1)).denominator == 1
    assert len({tuple(numbers(variant.problem)) for variant in made}) == len(made)


def test_only_numbers_and_names_change_and_pronouns_agree():
    genders = load_grammar("english").lexicon.genders
    wording = r"(\w+) has \d\d figs\. She eats [2-9] of them\. How many figs does \1 have left\?"
    for variant in variants(FIGS):
        name = re.fullmatch(wording, variant.problem)[1]
        assert name != "Ann" and genders[name.lower()] == "female"


def test_titles_and_possessives_follow_a_new_name():
    text = "Mrs. Gray has 9 figs. She gives 4 figs to James' sister. How many figs are left?"
    wording = r"Mrs\. (?!Gray)\w+ has \d+ figs\. She gives \d+ figs to (?!James)\w+'s sister\."
    assert all(re.match(wording, variant.problem) for variant in variants(text))


def test_no_amount_on_the_way_is_none_or_less():
    text = "Bo has 9 figs. He eats 8 figs. Then he buys 30 figs. How many figs does he have?"
    assert all(had > eaten for had, eaten, _ in (numbers(v.problem) for v in variants(text, 20)))


def test_words_stay_words_and_the_language_stays():
    text = (
        "The 4th grade class has twenty-one books. Ann has twice as many books as the class. "
        "She buys a dozen books and 1 pen. How many books does Ann have?"
    )
    wording = r"The 4th grade class has [a-z-]+ books\. \w+ has twice .* a dozen books and 1 pen\."
    assert all(re.match(wording, variant.problem) for variant in variants(text))


def test_an_article_agrees_with_its_number():
    text = "Ann has $50. She buys a $7 hat. How much money does she have left?"
    hats = {re.search(r"an? \$\d+", variant.problem)[0] for variant in variants(text, 20)}
    assert "an $8" in hats and all(hat.startswith("a ") for hat in hats - {"an $8", "an $11"})


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("There are 5 spiders. Each spider has 8 legs. How many legs are there?", "8 legs"),
        ("Ann buys a hat for $13. She pays with a $20 bill. How much change does she get?", "$20 "),
    ],
)
def test_facts_of_the_world_stay(text, kept):
    assert all(kept in variant.problem for variant in variants(text, 4))


def test_a_persons_height_stays_plausible():
    text = "Ann is 60 inches tall. Bo is 6 inches taller than Ann. How tall is Bo?"
    assert all(52 <= numbers(v.problem)[0] < v.answer <= 76 for v in variants(text))


@pytest.mark.parametrize(("pupils", "comes_out"), [(48, True), (50, False)])
def test_a_division_comes_out_only_if_the_original_does(pupils, comes_out):
    for variant in variants(VANS.replace("50", str(pupils))):
        total, seats = numbers(variant.problem)
        assert (total % seats == 0) == comes_out


@pytest.mark.parametrize(
    ("text", "formula"),
    [(FIGS, lambda a, b: a - b), (SHARE, lambda a, b: a / b), (PENS, lambda a, b, c: a - b * c)],
)
def test_an_unanswerable_variant_has_two_witnesses(text, formula):
    for variant in variants(text, 4, unanswerable=1):
        assert variant.answer is None and variant.missing
        assert core.solve(variant.problem).status == "refused"
        first, second = variant.witnesses
        assert first.answer != second.answer
        for witness in variant.witnesses:
            told = numbers(witness.problem)
            assert witness.answer == formula(*told)
            assert sorted(told) == sorted([*numbers(variant.problem), witness.value])


def test_the_share_of_unanswerable_variants_is_kept():
    assert sum(v.answer is None for v in variants(FIGS, 10, unanswerable=0.3)) == 3


def test_an_irrelevant_fact_leaves_the_answer_alone():
    for variant in variants(FIGS, irrelevant=2):
        story = variant.problem
        for sentence in variant.irrelevant:
            story = story.replace(f"{sentence} ", "")
        had, eaten = numbers(story)
        assert (variant.answer, len(numbers(variant.problem))) == (had - eaten, 4)


def test_a_seed_gives_the_same_variants_and_more_only_adds_to_them():
    assert variants(PENS, 6)[:3] == variants(PENS, 3)
    assert core.vary(PENS, seed=4, count=3).variants != variants(PENS, 3)


@pytest.mark.parametrize(
    ("text", "key", "reason"),
    [
        ("Why is the sky blue?", None, "the engine gives no answer"),
        (None, None, "a problem is text"),
        (FIGS, "8", "the engine's answer is 7 figs, but the key is 8"),
        ("Ann has a dozen eggs. She uses half of them. How many are left?", None, "no number"),
    ],
)
def test_a_problem_that_cannot_be_varied_has_a_reason(text, key, reason):
    found = core.vary(text, seed=1, key=key)
    assert not found.variants and reason in found.reason


def test_too_few_variants_have_a_reason():
    found = core.vary("A rope is 3 feet long. How many inches long is the rope?", seed=1, count=50)
    assert 0 < len(found.variants) < 50 and "no other plausible numbers" in found.reason


def test_how_a_text_is_stored_does_not_change_its_variants():
    text = "Zoë has 12 figs. She eats 5. How many figs are left?"
    stored = text.replace("ë", "e\u0308").replace("has 12", "has\xa012")
    made = [variant.problem.replace("\xa0", " ") for variant in variants(stored)]
    assert made == [variant.problem for variant in variants(text)]


@pytest.mark.parametrize(
    "choices", ["\nA) 5\nB) 7\nC) 17\nD) 60", " (A) 7 figs (B) 9 figs (C) 12 figs"]
)
def test_choices_follow_the_answer_and_its_letter_moves(choices):
    made = variants(FIGS + choices)
    for variant in made:
        had, eaten, *offered = numbers(variant.problem)
        assert offered["ABCD".index(variant.choice)] == had - eaten == variant.answer
        assert len(set(offered)) == len(numbers(choices))
    assert len({variant.choice for variant in made}) > 1


def test_times_of_day_change_and_the_key_is_a_time():
    found = core.vary(
        "A film starts at 6:45 PM and lasts 80 minutes. When does it end?", seed=1, count=4
    )
    starts = set()
    for variant in found.variants:
        start, length = re.search(r"at (.+ PM) and lasts (\d+)", variant.problem).groups()
        end = datetime.strptime(start, "%I:%M %p") + timedelta(minutes=int(length))
        assert variant.to_json()["answer"] == end.strftime("%I:%M %p").lstrip("0")
        starts.add(start)
    assert len(starts) > 1


def test_new_sides_still_make_a_triangle():
    found = core.vary(
        "A triangle has sides of 2 cm, 8 cm and 9 cm. Find its perimeter.", seed=1, count=8
    )
    sides = [sorted(map(int, re.findall(r"\d+", variant.problem))) for variant in found.variants]
    assert sides and all(a + b > c for a, b, c in sides)
