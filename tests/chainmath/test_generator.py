"""The generator's promises, and its agreement with the reader."""

import re
from collections import Counter
from fractions import Fraction

import pytest

from core.chainmath.generator import generate_chainmath
from core.chainmath.generator.benchmark import LANGUAGES
from core.chainmath.generator.phrasing import spell, wording
from core.chainmath.grammar import pieces_of, tokens_of
from core.chainmath.solving import questions_in, solve_chain, work_through
from core.common.errors import InputError
from core.engine.verifier.chain_numbers import value_in


@pytest.fixture(scope="module", params=[0, 42])
def made(request):
    return generate_chainmath(request.param)


def exact(entry):
    return Fraction(str(entry["answer"]))


def test_the_reader_agrees(made):
    entries = made.key["answers"]
    links = list(work_through(questions_in(made.prompt)))
    assert [(link.proof.answer, link.language, len(link.cited)) for link in links] == [
        (exact(entry), entry["language"], len(entry["depends_on"])) for entry in entries
    ]


def test_the_mix(made):
    entries = made.key["answers"]
    levels = [entry["difficulty"] for entry in entries]
    assert [entry["id"] for entry in entries] == list(range(1, 201))
    assert Counter(levels) == {1: 60, 2: 50, 3: 40, 4: 30, 5: 20}
    assert set(levels[:100]) == set(levels[100:]) == {1, 2, 3, 4, 5}
    assert {entry["language"] for entry in entries} == set(LANGUAGES)
    assert max(entry["depth"] for entry in entries) == 15


def test_each_difficulty_is_what_it_claims(made):
    entries = {entry["id"]: entry for entry in made.key["answers"]}
    marks = {
        4: {"parity_condition", "size_condition", "comparison", "anaphora", "distractor"},
        5: {"cross_language_anaphora", "inverse", "deep_chain"},
    }
    for entry in entries.values():
        level, cited = entry["difficulty"], [entries[n] for n in entry["depends_on"]]
        assert entry["depth"] == 1 + max((earlier["depth"] for earlier in cited), default=0)
        assert entry["depth"] in {1: [1], 2: [2], 3: range(3, 11), 4: range(2, 11)}.get(
            level, range(2, 16)
        )
        assert level != 2 or cited[0]["language"] == entry["language"]
        assert level < 4 or marks[level] & set(entry["features"])
        assert level == 5 or not marks[5] & set(entry["features"])


def test_the_tolerance_cannot_pass_a_neighbour(made):
    for value in map(exact, made.key["answers"]):
        last_place = 1 if value.denominator == 1 else Fraction(1, 10)
        assert value >= 2 and (value / last_place).denominator == 1
        assert (value + last_place) / 1000 < last_place


def test_nothing_is_left_unfinished(made):
    slips = r"[{}]|  |\b(de el|a el|de le|à le|de heures|zu dem|von dem|di il|a il|da il)\b"
    for entry in made.key["answers"]:
        assert not re.search(slips, entry["question"])
        assert not re.search(
            r"\d,\d" if entry["language"] == "en" else r"\d\.\d", entry["question"]
        )


def test_seeds_are_stable_and_distinct():
    one, same, other = (generate_chainmath(seed, count=30) for seed in (5, 5, 6))
    assert one == same
    assert one.prompt != other.prompt


@pytest.mark.parametrize(
    ("count", "languages", "depth", "reached"),
    [
        (1, "en", 15, 1),
        (2, "es", 15, 2),
        (7, "fr", 15, 5),  # 2, 2, 1, 1 and 1 of each difficulty
        (40, "German, it", 3, 3),
        (60, ["it"], 11, 11),
        (200, "de,en", 30, 30),
    ],
)
def test_settings(count, languages, depth, reached):
    made = generate_chainmath(3, count=count, languages=languages, depth=depth)
    entries = made.key["answers"]
    assert len(entries) == count and max(entry["depth"] for entry in entries) == reached
    assert {entry["language"] for entry in entries} == set(made.key["settings"]["languages"])
    assert solve_chain(made.prompt).answers == {entry["id"]: exact(entry) for entry in entries}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"count": 0}, "count must be from 1"),
        ({"depth": 2}, "at least 3"),
        ({"languages": "en,pt"}, "no language 'pt'"),
        ({"languages": []}, "no language ''"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(InputError, match=message):
        generate_chainmath(1, **settings)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_words_every_form(language):
    def forms(tables):
        return {name: set(table) for name, table in tables.items() if isinstance(table, dict)}

    assert forms(wording(language)) | {"number": 0} == forms(wording("en")) | {"number": 0}


@pytest.mark.parametrize("language", LANGUAGES)
def test_speller_reader_and_verifier_agree_on_number_words(language):
    for number in range(1, 1000):
        words = spell(number, language)
        assert [token.value for token in tokens_of(pieces_of(words), language)] == [number]
        assert value_in(language, words) == number


def test_irregular_spellings():
    expected = {
        "es": {21: "veintiuno", 100: "cien", 516: "quinientos dieciséis"},
        "fr": {
            71: "soixante et onze",
            80: "quatre-vingts",
            200: "deux cents",
            281: "deux cent quatre-vingt-un",
        },
        "de": {101: "einhunderteins", 731: "siebenhunderteinunddreißig"},
        "it": {28: "ventotto", 123: "centoventitré", 180: "centottanta"},
    }
    for language, words in expected.items():
        assert {number: spell(number, language) for number in words} == words
