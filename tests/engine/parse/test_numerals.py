"""The parser and the verifier each read numbers. Both are held to values known beforehand."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import core
from core.engine.parse.numerals import read_numeral
from core.engine.verifier.numbers import value_of

KNOWN = {
    "0": "0",
    "zero": "0",
    "-3": "-3",
    "−3": "-3",
    "1,250": "1250",
    "1,250.75": "5003/4",
    "0.1": "1/10",
    ".5": "1/2",
    "9007199254740993": "9007199254740993",
    "3/4": "3/4",
    "2 1/2": "5/2",
    "½": "1/2",
    "2 ¾": "11/4",
    "half": "1/2",
    "a half": "1/2",
    "two thirds": "2/3",
    "one fifth": "1/5",
    "two and a half": "5/2",
    "3 and a quarter": "13/4",
    "a dozen": "12",
    "3 dozen": "36",
    "half a dozen": "6",
    "one and a half dozen": "18",
    "a hundred": "100",
    "fifteen hundred": "1500",
    "one thousand , two hundred": "1200",
    "2.5 million": "2500000",
    "half a million": "500000",
    "two and a half million": "2500000",
    "twice": "2",
    "triple": "3",
}
SMALL = [
    "",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
]
SMALL += [
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
]
TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
SIZES = {"billion": 10**9, "million": 10**6, "thousand": 1000, "hundred": 100}


def spelled(number, joiner):
    for name, size in SIZES.items():
        if number >= size:
            rest = number % size
            link = joiner if 0 < rest < 100 else ""
            return f"{spelled(number // size, joiner)} {name} {link} {spelled(rest, joiner)}"
    return SMALL[number] if number < 20 else f"{TENS[number // 10 - 2]} {SMALL[number % 10]}"


def check(text, value):
    words = text.split()
    numeral = read_numeral([*words, "pens"], 0)
    assert (numeral.value, numeral.length) == (value, len(words))
    assert value_of(" ".join(words)) == value


@pytest.mark.parametrize(("text", "value"), KNOWN.items())
def test_known_values(text, value):
    check(text, Fraction(value))


@settings(max_examples=200)
@given(st.integers(1, 10**12 - 1), st.sampled_from(["", "and"]))
def test_whole_numbers_in_words_and_digits(number, joiner):
    for text in (spelled(number, joiner), str(number), f"{number:,}"):
        check(text, number)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("3 a dozen", 3),
        ("two 1/2 cups", 2),
        ("three quarters and a dime", 3),
        ("six third graders", 6),
        ("two fifth graders", 2),
        ("5 and 6", 5),
        ("five , six", 5),
    ],
)
def test_a_number_does_not_swallow_the_next_words(text, value):
    numeral = read_numeral(text.split(), 0)
    assert (numeral.value, numeral.length) == (value, 1)


@pytest.mark.parametrize("text", ["a pen", "a 1/2 cup", "a third pen", "1,25", "1/0", "1.2.3", "٣"])
def test_what_is_no_number(text):
    assert read_numeral(text.split(), 0) is None


@pytest.mark.parametrize(
    "text", ["", "pens", "1/0", "2 and 3", "1e9", "9" * 5000], ids=lambda t: t[:9]
)
def test_what_the_verifier_takes_for_no_number(text):
    assert value_of(text) is None


def test_a_count_does_not_run_into_a_hyphenated_measure():
    text = "Ann has twenty five-dollar bills. How many dollars does Ann have?"
    assert core.solve(text).value in (100, None)
    text = "Ann has twenty five-dollar bills. How many bills does Ann have?"
    assert core.solve(text).value in (20, None)
