"""Text that was pasted from a page or a word processor has other kinds of space."""

import pytest

import core


@pytest.mark.parametrize("space", "\u00a0\u2009\u202f", ids=ascii)
def test_any_space_parts_words(space):
    def spaced(text):
        return text.replace(" ", space)

    assert core.grade("1250", spaced("He has 1250 apples.")).verdict == "correct"
    assert core.grade("1250", spaced("The answer is 1 250.")).verdict == "correct"
    assert core.grade("250", spaced("The answer is 1 250.")).verdict != "correct"
    assert core.grade_derivative("x^2", "x", spaced("The answer is 2x.")).verdict == "correct"
