"""Which keys a lane reads, and what an erratum does to one."""

from fractions import Fraction

import pytest

import core
from core.evals.labels import Labels, read_label, verdict_on
from core.evals.verdicts import Mark
from core.files.exact_json import parse_json
from core.files.rows import Row, RowError


def label(written):
    return read_label(Row(1, 1, {"answer": parse_json(written)}), "answer")


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("8.0", "8"),
        ("1e3", "1000"),
        ('"1,250"', "1250"),
        ('" -3 "', "-3"),
        ('"−3"', "-3"),
        ('"３．５"', "7/2"),
        ('"$7"', "7"),
        ('"3 1/2"', "7/2"),
        ('"9 (apples)"', "9"),
        ('"3 + 4 = 7\\n#### 7"', "7"),
        ("18446744073709551617", "18446744073709551617"),
    ],
)
def test_a_label_is_read_exactly(written, value):
    assert label(written).value == Fraction(value)


@pytest.mark.parametrize(
    "written",
    ['"3,5"', '"1/0"', '"see notes"', '"5 or 6"', "true", "[1, 2]", "1e999999999", "9" * 5000],
)
def test_what_is_not_one_amount_is_a_bad_row(written):
    with pytest.raises(RowError, match="'answer'"):
        label(written)


@pytest.mark.parametrize(
    ("written", "right", "verdict"),
    [
        ("5", "5", "correct"),
        ("6", "6", "wrong"),
        ("null", "null", "wrong"),
        ("6", "5", "disputed"),
        ("null", "5", "disputed"),
        ("5", "6", "wrong"),
        ("5", "null", "wrong"),
    ],
)
def test_an_erratum_overrules_its_label(written, right, verdict):
    assert verdict_on_five({"answer": parse_json(written)}, {1: label(right)}) == verdict


@pytest.mark.parametrize(
    ("any_of", "verdict"),
    [(["6", "5"], "correct"), ("[6, 5]", "correct"), (["6", "7"], "wrong"), (None, "wrong")],
)
def test_a_row_may_allow_several_answers(any_of, verdict):
    assert verdict_on_five({"answer": "6", "any_of": any_of}, {}) == verdict


def verdict_on_five(fields, errata):
    text = "Ann has 5 pears. How many pears does Ann have?"
    result, labels = core.solve(text, "v1"), Labels.read(Row(1, 1, fields), text, errata)
    return labels.mark(lambda label: Mark(verdict_on(text, result, label))).verdict
