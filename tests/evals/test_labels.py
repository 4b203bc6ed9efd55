"""When an answer agrees with a key."""

from fractions import Fraction

import pytest

import core
from core.evals.labels import judge, read_label
from core.files.exact_json import parse_json
from core.files.rows import Row, RowError


def label(written):
    return read_label(Row(1, 1, {"answer": parse_json(written)}), "answer")


@pytest.mark.parametrize(
    ("written", "matching", "other"),
    [
        ("8", "8", "8.001"),
        ("8.0", "8", "8.01"),
        ("1e3", "1000", "1001"),
        ('"1,250"', "1250", "1.25"),
        ('" -3 "', "-3", "3"),
        ('"−3"', "-3", "3"),
        ('"３．５"', "7/2", "35"),
        ('"7/2"', "3.5", "3.501"),
        ("0.6666666667", "2/3", "0.6666666666"),
        ("0.6666666666666666", "2/3", "0.66666666666"),
        ("3.33333", "10/3", "3.33334"),
        ('"2.50"', "2.504", "2.51"),
        ("0.30000000000000004", "3/10", "0.3000000001"),
        ("18446744073709551617", "18446744073709551617", "18446744073709551616"),
    ],
)
def test_a_label_is_compared_at_its_own_precision(written, matching, other):
    assert label(written).matches(Fraction(matching))
    assert not label(written).matches(Fraction(other))


@pytest.mark.parametrize(
    "written", ['"3,5"', '"1/0"', '""', '"seven"', "true", "[1]", "NaN", "1e999999999", "9" * 5000]
)
def test_what_is_not_a_number_is_a_bad_row(written):
    with pytest.raises(RowError, match="'answer'"):
        label(written)


@pytest.mark.parametrize(
    ("question", "written", "verdict"),
    [
        ("How much does Ann spend?", "1.5", "correct"),
        ("How much does Ann spend?", "150", "correct"),
        ("How much does Ann spend?", "15", "wrong"),
        ("How many dollars does Ann have?", "3.5", "correct"),
        ("How many dollars does Ann have?", "350", "wrong"),
        ("How many cents does Ann have?", "3.5", "wrong"),
    ],
)
def test_money_is_in_dollars_or_cents_unless_the_question_says(question, written, verdict):
    story = "Ann has $5. Ann spends $1.50."
    assert judge(core.solve(f"{story} {question}", "v1"), label(written), None) == verdict


@pytest.mark.parametrize(
    ("written", "erratum", "verdict"),
    [
        ("5", None, "correct"),
        ("6", None, "wrong"),
        ("500", None, "wrong"),
        ("null", None, "wrong"),
        ("6", "5", "disputed"),
        ("null", "5", "disputed"),
        ("5", "5", "correct"),
        ("5", "6", "wrong"),
        ("5", "null", "wrong"),
    ],
)
def test_an_erratum_overrules_its_label(written, erratum, verdict):
    result = core.solve("Ann has 5 pears. How many pears does Ann have?", "v1")
    assert judge(result, label(written), erratum and label(erratum)) == verdict
