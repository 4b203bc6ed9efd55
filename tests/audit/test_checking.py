"""`core.check`."""

from fractions import Fraction

import pytest

import core

pytestmark = pytest.mark.usefixtures("solving_once")

FEET = "Hana had 4 feet of rope. She used 12 inches. How many feet does she have now?"
ROPE = "Hana had 4 feet of rope. She used 12 inches. How much rope does she have now?"
SPEED = "A car goes 10 miles in 3 hours. What is its speed in miles per hour?"
DVDS = "Bo had 13 DVDs. He sold 6. How many DVDs are left?"
DOZENS = "Sara has 36 eggs. How many dozen eggs does she have?"
COINS = "Ann has 3 dimes and 2 nickels. How much money does she have?"
SHIRT = "Bo had 3 t-shirts. He sold 2. How many t-shirts are left?"

CLAIMS = {
    "confirmed": {
        FEET: [3, 3.0, "three", "36 inches", "1 yard", r"4 - 1, so \boxed{3} feet of rope."],
        ROPE: ["3", "36"],
        SPEED: [Fraction(10, 3), "3 1/3 mph"],
        DVDS: ["7", "7 DVDs"],
        DOZENS: ["3", "3 dozen"],
        COINS: ["40", "0.4", "$0.40"],
        SHIRT: ["1", "1 t-shirt"],
    },
    "contradicted": {
        FEET: [4, "36", "3 inches", "3 kg", "x = 4", "<think>3</think>It is 5."],
        SPEED: ["3", "3.0", "3.34", "-3.33"],
        DVDS: ["8 DVDs", "7.04"],
        DOZENS: ["36"],
        COINS: ["4", "$40"],
    },
    "refused": {
        FEET: ["", None, "no idea", "3 or 4", "B", float("nan"), [3]],
        DVDS: ["7 dogs", "7%"],
        "Colourless green ideas?": ["3"],
    },
}


@pytest.mark.parametrize(
    ("verdict", "text", "claim"),
    [(v, text, c) for v, texts in CLAIMS.items() for text, claims in texts.items() for c in claims],
)
def test_verdicts(verdict, text, claim):
    found = core.check(text, claim)
    assert (found.verdict, found.rounded) == (verdict, False)


@pytest.mark.parametrize(
    ("text", "claim"),
    [(SPEED, "3.33"), (SPEED, "about 3.3 mph"), (SPEED, 10 / 3), (FEET, "0.91 m")],
)
def test_a_decimal_that_is_rightly_rounded_is_confirmed_and_marked(text, claim):
    found = core.check(text, claim)
    assert (found.verdict, found.rounded) == ("confirmed", True)


def test_a_contradiction_comes_with_the_answer_and_its_proof():
    found = core.check(FEET, "The answer is 5 feet.")
    assert (found.claimed, found.result.value, found.refusal) == ("5 feet", 3, None)
    assert core.verify(found.result.proof) is None


@pytest.mark.parametrize(
    ("text", "answer", "verdict"),
    [(DVDS, 7, "confirmed"), (DVDS, 8, "contradicted"), ("Why?", 8, "refused")],
)
def test_a_slip_is_reported_and_changes_no_verdict(text, answer, verdict):
    found = core.check(text, f"So 13 - 6 = 8. The answer is {answer}.")
    assert found.verdict == verdict
    assert found.to_json()["slips"] == [{"span": [3, 13], "text": "13 - 6 = 8", "value": "7"}]


@pytest.mark.parametrize("claim", [7, None, b"2 + 2 = 5"])
def test_what_is_not_text_has_no_slips(claim):
    assert core.check(DVDS, claim).slips == ()
