"""A problem pasted from a worksheet gives what the bare problem gives."""

from fractions import Fraction

import pytest

import core

FIGS = "Ann has 9 figs. She eats 2. How many figs does she have left?"


@pytest.mark.parametrize(
    "text",
    [
        *(f"{n} {FIGS}" for n in ("3.", "12)", "(4)", "Q3)", "Q.3", "#7", "2b.", "(a)", "iv.")),
        *(f"{n}\n{FIGS}" for n in ("Question 3", "Problem 2:", "5. (2 points)")),
        *(f"{FIGS} {m}" for m in ("[2 marks]", "(1 mark)", "(3 pts)", "[2]", "(Total 2 marks)")),
        f"{FIGS}\n\nShow your working\n\nAnswer: ............ figs\n2 marks",
        f"{FIGS} [1 mark] Explain your answer.",
        f"{FIGS}\n______ figs",
        f"{FIGS} Answer:",
        "Ann has 9 figs\nShe eats 2\nHow many figs does she have left",
        "Ann has 9 figs. She gives\nBo 2 figs. How many figs does\nAnn have left?",
        "• Ann has 9 figs.\n• She eats 2.\n(a) How many figs does she have left?",
    ],
)
def test_what_surrounds_a_problem_leaves_its_answer_alone(text):
    result = core.solve(text)
    assert (result.value, result.unit, result.choice) == (7, "figs", None)
    assert core.verify(result.proof) is None


@pytest.mark.parametrize(
    ("choices", "letter"),
    [
        (" A. 2 B. 7 C. 9 D. 11", "B"),
        ("\nA) 2 figs\nB) 9 figs\nC) 7 figs\nD) None of these", "C"),
        (" (a) 7, (b) 8, (c) 9", "a"),
        ("\nA 2\nB 9\nC 11\nD 7\n[1 mark]", "D"),
        (" Choose the correct answer: (A) six (B) seven", "B"),
    ],
)
def test_an_answer_says_which_choice_it_is(choices, letter):
    result = core.solve(FIGS + choices)
    assert (result.value, result.choice, result.to_json()["choice"]) == (7, letter, letter)
    assert core.verify(result.proof) is None


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [("B", "confirmed"), ("7", "confirmed"), ("(c)", "contradicted"), (r"\boxed{B}", "confirmed")]
    + [("The answer is B.", "confirmed"), ("The answer is (A).", "contradicted")],
)
def test_a_letter_is_judged_as_its_choice(claim, verdict):
    assert core.check(f"{FIGS} A. 2 B. 7 C. 9", claim).verdict == verdict


@pytest.mark.parametrize(
    ("old", "new"), [("[2 marks]", "[2 pears]"), ("B) 7", "B) 8"), ("3.", "3x"), ("C) 9", "C) 7")]
)
def test_the_verifier_reads_margins_and_choices_itself(old, new):
    proof = core.solve(f"3. {FIGS} A) 2 B) 7 C) 9 [2 marks]").proof
    assert core.verify(proof | {"text": proof["text"].replace(old, new)})


@pytest.mark.parametrize(
    "text",
    [
        f"{FIGS} How many did she eat?",
        "Ann has 9 zorbles ∴ 3 blips. How many zorbles and how many blips does she have?",
        "Ann has 9 figs. (a) How many are left if she eats 2? (b) How many if she eats 3?",
        "The sum of two numbers is 30 and their difference is 4. Find the two numbers.",
        "A farm has 9 cows and hens, with 26 legs. How many of each are there?",
    ],
)
def test_two_questions_are_refused_as_such(text):
    assert "two questions" in core.solve(text).refusal.message


@pytest.mark.parametrize(
    ("text", "value", "display"),
    [
        ("Round 2.5 to the nearest whole number.", 3, "3"),
        ("Round -2.5 to the nearest whole number.", -3, "-3"),
        ("Round 149,500 to the nearest thousand.", 150_000, "150000"),
        ("Round 3.496 to 2 d.p.", Fraction(7, 2), "3.50"),
        ("Round 999.5 to 3 significant figures.", 1000, "1000"),
        ("Round 100 to 1 significant figure.", 100, "100"),
        ("What is 10 ÷ 4? Give your answer as a mixed number.", Fraction(5, 2), "2 1/2"),
        ("What is 10 ÷ 4? Give your answer as an improper fraction.", Fraction(5, 2), "5/2"),
        ("What is 1/2 + 1/4? Give your answer as a decimal.", Fraction(3, 4), "0.75"),
    ],
)
def test_an_answer_takes_the_form_that_is_asked_for(text, value, display):
    result = core.solve(text)
    assert (result.value, result.display) == (value, display)


def test_the_verifier_checks_a_rounding():
    proof = core.solve("Round 4,567 to the nearest hundred.").proof
    steps = [
        step | {"value": "4500"} if step["value"] == "4600" else step for step in proof["steps"]
    ]
    assert "does not hold" in core.verify(proof | {"steps": steps, "answer": "4500"})
