"""The generator of word problems, checked by plain arithmetic and against the engine."""

import math
import re
from collections import Counter
from fractions import Fraction
from random import Random

import pytest

import core
from core.stories import Settings, make_problem
from core.stories.plots import END, START, load_language, load_plots
from core.stories.prose import Narrator
from core.stories.settings import KINDS, OPERATIONS, UNKNOWNS
from core.stories.story import Amount, Relation, rework, steps_to

STEP = re.compile(r"[A-Z].+: (\S+) ([-+×÷]) (\S+) = (\S+)")
SIGNS = dict(zip("+-×÷", OPERATIONS, strict=True))
CONVERSIONS = {3, 4, 7, 12, 16, 60, 100, 1000}
MIXED = Settings(steps=(1, 6), irrelevant=(0, 2), unanswerable=0.25)


def problems(count, settings, seed=1):
    return [make_problem(seed, index, settings) for index in range(count)]


def number(text):
    value = Fraction(text.strip("$%").replace(",", ""))
    return value / 100 if text.endswith("%") else value


def stated(text):
    for digits, words in reversed(load_language().numbers.items()):
        text = re.sub(rf"\b{words}\b", digits, text, flags=re.IGNORECASE)
    found = re.findall(r"\d+(?:[,./]\d+)?%?", text.replace("twice", "2"))
    return [number(each) for each in found]


@pytest.fixture(scope="module")
def sample():
    return problems(300, MIXED)


def test_the_steps_are_true_and_lead_from_the_text_to_the_answer(sample):
    for problem in (each for each in sample if each.answer is not None):
        known = set(stated(problem.problem))
        if "conversion" in problem.kinds:
            known |= CONVERSIONS
        signs = []
        for step in problem.steps:
            left, sign, right, result = STEP.fullmatch(step).groups()
            a, b, c = map(number, (left, right, result))
            assert {a, b} <= known, problem
            assert {"+": a + b, "-": a - b, "×": a * b, "÷": a / b}[sign] == c > 0, problem
            known.add(c)
            signs.append(SIGNS[sign])
        assert problem.answer == c * (100 if problem.unit == "percent" else 1)
        assert (len(signs), set(signs)) == (problem.step_count, set(problem.operations))


def test_the_engine_agrees_given_only_the_text(sample):
    """The lane does this for 200 problems, with milder settings."""
    assert [p for p in sample[:15] if core.solve(p.problem).value != p.answer] == []


def test_the_text_is_clean_and_varied(sample):
    texts = [problem.problem for problem in sample]
    assert [t for t in texts if re.search(r"[{}()<>|~@^+]|  | [.,?]|(^|[.?] )[a-z]", t)] == []
    assert len({re.sub(r"[\d$.,]+|[A-Z]\w+", "", text) for text in texts}) > 0.98 * len(texts)
    assert {kind for problem in sample for kind in problem.kinds} == set(KINDS)
    assert {problem.unknown for problem in sample} == set(UNKNOWNS)


def test_an_unanswerable_problem_names_what_it_lacks_and_has_no_steps(sample):
    lacking = [problem for problem in sample if problem.answer is None]
    assert 53 <= len(lacking) <= 97  # 75, give or take three standard deviations
    assert all(problem.missing and not problem.steps for problem in lacking)
    assert not any(problem.missing for problem in sample if problem.answer is not None)


def test_words_and_lengths_do_not_give_the_unanswerable_away():
    """Naive Bayes learns from 600 problems. On 400 more, chance is 0.5 ± 0.025."""

    def features(text):
        words = re.findall(r"[a-z]+|#", re.sub(r"\d[\d.,/]*", "#", text.lower()))
        counts = (len(stated(text)), text.count(". "), words.count("some") + words.count("several"))
        return {*words, *zip(words, words[1:], strict=False), *enumerate(counts)}

    made = problems(1000, Settings(steps=(1, 2), unanswerable=0.5))
    rows = [(features(problem.problem), problem.answer is None) for problem in made]
    seen = {side: Counter(f for fs, s in rows[:600] if s == side for f in fs) for side in (0, 1)}
    sizes = Counter(side for _, side in rows[:600])

    def leaning(found):
        odds = ((seen[1][f] + 1) * sizes[0] / ((seen[0][f] + 1) * sizes[1]) for f in found)
        return sum(map(math.log, odds))

    assert sum((leaning(found) > 0) == side for found, side in rows[600:]) / 400 < 0.58
    vague = Counter(side for found, side in rows if found & {"some", "several"})
    totals = Counter(side for _, side in rows)
    assert abs(vague[0] / totals[0] - vague[1] / totals[1]) < 0.1


@pytest.mark.parametrize(
    ("settings", "holds"),
    [
        (Settings(steps=(8, 8)), lambda p: len(p.steps) == 8),
        (Settings(operations=("divide",)), lambda p: all("÷" in step for step in p.steps)),
        (Settings(operations=("add",)), lambda p: all(" + " in step for step in p.steps)),
        (Settings(units=("money",)), lambda p: "$" in p.problem and "hour" not in p.problem),
        (Settings(units=("counts",)), lambda p: not re.search(r"\$|meter|\binch|hour", p.problem)),
        (Settings(units=("metric",)), lambda p: re.search("meter|gram|liter", p.problem)),
        (Settings(kinds=("percent",)), lambda p: re.search("%|percent", p.problem)),
        (Settings(unknown=("start",)), lambda p: p.unknown == "start"),
        (Settings(unanswerable=1), lambda p: p.answer is None),
        (
            Settings(steps=(1, 1), operations=("add",), irrelevant=(2, 2)),
            lambda p: len(stated(re.sub(r"(?i)\bone\b", "", p.problem))) >= 4,
        ),
    ],
)
def test_settings_are_kept(settings, holds):
    assert [problem for problem in problems(8, settings) if not holds(problem)] == []


def test_neighbouring_seeds_share_no_problem(sample):
    assert not {p.problem for p in sample} & {p.problem for p in problems(30, MIXED, seed=2)}


def test_every_move_lies_on_a_path_and_words_what_it_promises():
    for plot in load_plots():
        reached = {START, *(move.to for move in plot.moves)}
        left = {END, *(state for move in plot.moves for state in move.after)}
        assert reached - {START} == left - {START}, plot.name
        names = {*KINDS, *(move.name for move in plot.moves)}
        for move in plot.moves:
            assert move.not_after | move.ask_without <= names, move.name
            assert set(move.kinds) <= set(KINDS), move.name
            assert bool(move.question) == (move.to == END), move.name
            assert not move.ask or move.vague, move.name
            assert not any("{n}" in each for each in move.vague + move.ask), move.name


def test_steps_run_backwards_and_a_changed_given_can_make_a_story_impossible():
    had, lost, left = (Amount(Fraction(value), "figs", "", {}) for value in (9, 4, 5))
    relations = [Relation(had, "-", lost, left)]
    assert steps_to(had, relations, [lost, left]) == [Relation(left, "+", lost, had)]
    assert steps_to(lost, relations, [had, left]) == [Relation(had, "-", left, lost)]
    assert steps_to(left, relations, [had]) == []
    assert [rework(relations, {lost: Fraction(n)}) for n in (6, 12)] == [3, None]


@pytest.mark.parametrize(
    ("past", "expected"),
    [
        (False, "Mei buys an orange and goes, and twice as many finches fly off."),
        (True, "Mei bought an orange and went, and twice as many finches flew off."),
    ],
)
def test_a_phrase_is_inflected(past, expected):
    narrator = Narrator(load_language(), Random(0), past, spelled=False)
    template = "Mei ~buy a {fruit} and ~go, and 2 times as many finch+ ~~fly off (|)."
    assert narrator.phrase(template, {"fruit": "orange"}) == expected
