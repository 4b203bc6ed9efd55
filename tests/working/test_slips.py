"""Which equations of a response are slips, and what is said of each."""

from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from core.working import find_slips

LINES = Path(__file__).with_name("responses.txt").read_text("utf-8").splitlines()
CASES = [line.split(" | ", 1) for line in LINES if line and not line.startswith("#")]


@pytest.mark.parametrize(("values", "response"), CASES)
def test_the_slips_and_their_true_values(values, response):
    slips = find_slips(response.replace("⏎", "\n"))
    assert (" ".join(slip.value for slip in slips) or "-") == values, slips


def test_a_span_covers_the_equation_and_no_more():
    response = "Voilà 🙂: she has 3 bags × 4 figs = 13 figs, so 13 - 1 = 12 are left."
    (slip,) = find_slips(response)
    assert slip.span.of(response) == slip.text == "3 bags × 4 figs = 13"
    assert find_slips("It costs $80 × 15% = 10% more.")[0].text == "$80 × 15% = 10%"


@pytest.mark.parametrize("response", ["\x1b[32m9 - 2 = 6\x1b[0m", "9&nbsp;- 2 = <b>6</b>"])
def test_what_programs_add_to_a_text_is_passed_over(response):
    assert [slip.value for slip in find_slips(response)] == ["7"]


def test_the_problem_can_set_a_base_or_bring_in_a_unit():
    assert find_slips("7 + 1 = 10") and not find_slips("7 + 1 = 10", "Add in base eight.")
    assert find_slips("3 * 20 = 1 hour") and not find_slips("3 * 20 = 1 hour", "It takes 20 min.")


def test_random_arithmetic_is_a_slip_just_when_it_is_altered():
    random = Random(1)
    for _ in range(100):
        a, b, c = (random.randint(2, 999) for _ in range(3))
        written, value = random.choice(
            [
                (f"{a} + {b} × {c}", a + b * c),
                (rf"\({a} \cdot ({b} - {c})\)", a * (b - c)),
                (f"${a * b:,} ÷ {b} days", a),
            ]
        )
        assert not find_slips(f"We get {written} = {value:,}.")
        (slip,) = find_slips(f"We get {written} = {value + random.choice((1, -1, 10)):,}.")
        assert Fraction(slip.value) == value


def test_no_jumble_of_symbols_raises():
    pieces = r"""1 2 30 4.5 1/2 ½ 0 = = = + - * / ^ ( ) { } % ! $ \frac \sqrt \pi \text{ \boxed{
    \[ \] \\ & << >> x of and m dozen hours ² , . : | ≈ times"""
    random, choices = Random(2), [*pieces.split(), " ", " ", "\n"]
    for _ in range(400):
        text = random.choice(("", " ")).join(random.choices(choices, k=random.randint(1, 9)))
        for response in (text, f"{text} = 7", f"3 + 5 = {text}"):
            assert all(slip.span.of(response) == slip.text for slip in find_slips(response))


@pytest.mark.parametrize(
    "response",
    [
        "1+" * 2_000 + "1 = 5",
        "9" * 5_000 + " + 1 = 5",
        "99999! + 1 = 5",
        "2+2=5 " + "x" * 2_000_000,
    ],
    ids=["a long sum", "a long number", "a vast value", "a long response"],
)
def test_what_is_past_a_limit_is_not_checked(response):
    assert find_slips(response) == ()
