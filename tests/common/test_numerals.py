"""The shared reader of numbers, against values worked out by hand."""

from fractions import Fraction

import pytest

from core.common.numerals import (
    Allow,
    plain_decimal,
    read_fraction,
    read_spelled,
    scan_number,
    scan_words,
)


@pytest.mark.parametrize(
    ("text", "mark", "separators", "plain"),
    [
        ("−1,250.50", ".", ",", "-1250.50"),
        ("1.250,5", ",", ". ", "1250.5"),
        ("1'250", ".", "'", "1250"),
        ("1,25", ".", ",", None),
        ("1.250,5", ",", "", None),
    ],
)
def test_a_decimal_is_read_under_the_given_marks(text, mark, separators, plain):
    assert plain_decimal(text, mark, separators) == plain


def test_a_fraction_needs_a_denominator_that_is_not_zero():
    found = [read_fraction(text) for text in ("¾", "-6/8", "3/00", "3")]
    assert found == [Fraction(3, 4), Fraction(-3, 4), None, None]


@pytest.mark.parametrize(
    ("text", "allow", "value"),
    [
        ("2 1/2", Allow.ALL, "5/2"),
        ("2 1/2", Allow.NOTHING, "2"),
        ("12,34,567", Allow.ALL, "1234567"),
        ("1,250", Allow.GROUPS, "1"),
        ("1,050", Allow.GROUPS, "1050"),
        ("2e-1", Allow.ALL, "1/5"),
        ("2e-1", Allow.EXPONENT, "2"),
        ("0.1666...", Allow.NOTHING, "1/6"),
    ],
)
def test_a_number_takes_in_only_the_allowed_notations(text, allow, value):
    assert scan_number(text, 0, allow).value == Fraction(value)


def test_a_huge_exponent_is_refused_before_it_is_worked_out():
    with pytest.raises(OverflowError):
        scan_number("1e999999999")


@pytest.mark.parametrize(
    ("text", "value", "length"),
    [
        ("minus three point one four pens", "-3.14", 5),
        ("two million , three hundred and five", "2000305", 7),
        ("one thousand and two thirds", "3002/3", 5),
        ("half a dozen", "6", 3),
        ("one hundred and two hundred", "100", 2),
        ("three quarters", "3", 1),
    ],
)
def test_english_words_give_their_longest_number(text, value, length):
    assert scan_words(text.split())[:2] == (Fraction(value), length)


def test_whole_numbers_are_read_in_other_languages():
    assert read_spelled("quatre vingt dix sept", "fr") == 97
    assert read_spelled("centottanta", "it") == 180
    assert read_spelled("Haus", "de") is None
