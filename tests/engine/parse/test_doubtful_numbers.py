"""Numbers that people write with more than one meaning."""

import pytest

import core


@pytest.mark.parametrize("number", ["1, 200", "2.000", "a million and a half"])
def test_a_number_with_two_readings_is_refused(number):
    result = core.solve(f"Ann has $12. She gets {number} dollars. How much money does she have?")
    assert result.refusal.code == "ambiguous"


def test_a_comma_after_a_label_separates_two_numbers():
    result = core.solve("On day 2, 100 birds came. 5 birds flew away. How many birds came?")
    assert result.value == 100
