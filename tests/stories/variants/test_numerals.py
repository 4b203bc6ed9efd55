"""Writing a new number as an old one is written."""

from fractions import Fraction

import pytest

from core.engine.verifier.numbers import value_of
from core.stories.variants.numerals import article_for, read_numeral, spelled


@pytest.mark.parametrize(
    ("old", "new", "written"),
    [
        ("7", "12", "12"),
        ("1,200", "34000", "34,000"),
        ("1200", "3400", "3400"),
        ("-30", "-45", "-45"),
        ("2.75", "3.5", "3.5"),
        (".5", "0.7", ".7"),
        ("0.3333333333333333", "0.42", "0.42"),
        ("Twelve", "41", "Forty-one"),
        ("one hundred and five", "230", "two hundred and thirty"),
        ("3/4", "2/5", "2/5"),
        ("two-thirds", "1/5", "one-fifth"),
        ("one third", "3/4", "three fourths"),
        ("2 1/2", "9/2", "4 1/2"),
        ("2½", "7/2", "3½"),
        ("two and a half", "11/2", "five and a half"),
        ("3 dozen", "60", "5 dozen"),
        ("1.5 million", "2400000", "2.4 million"),
        ("7", "1", None),
        ("7", "7.5", None),
        ("2.5", "3", None),
        ("2.5", "3.25", None),
        ("3 dozen", "50", None),
        ("2 1/2", "13/4", None),
        ("seven", "7.5", None),
    ],
)
def test_a_number_is_written_like_the_one_it_replaces(old, new, written):
    assert read_numeral(old, Fraction(value_of(old))).write(Fraction(new)) == written


def test_money_with_cents_keeps_both_places():
    price = read_numeral("2.25", Fraction(9, 4))
    written = [price.write(Fraction(value), is_money=True) for value in ("3.5", "4", "1.125")]
    assert written == ["3.50", "4.00", None]


@pytest.mark.parametrize("words", ["twice", "half", "a dozen", "half a dozen", "double", "a third"])
def test_words_of_the_language_are_no_numerals(words):
    assert read_numeral(words, Fraction(value_of(words))) is None


def test_the_verifier_reads_back_every_spelling():
    for number in (*range(1, 1300), 20_005, 999_999):
        assert value_of(spelled(number, with_and=number % 2)) == number


def test_an_goes_before_a_vowel_sound():
    numbers = "8 11 18 80 110 180 800 1,100 11,000 18.50 eighty eleven twelve"
    with_an = "8 11 18 80 800 11,000 18.50 eighty eleven"
    assert [n for n in numbers.split() if article_for(n) == "an"] == with_an.split()
