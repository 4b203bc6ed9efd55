"""A problem pasted from a worksheet gives what the bare problem gives."""

import json
from fractions import Fraction

import pytest

import core
from core.engine.model.proof_format import proof_from_json
from core.engine.units import load_units
from core.engine.verifier import find_fault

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


@pytest.mark.parametrize(
    ("start", "value", "display"),
    [
        ("10:40 AM", 695, "11:35 AM"),
        ("11:40 a.m.", 755, "12:35 p.m."),
        ("11:30pm", 25, "12:25 am"),
        ("4.15 pm", 1030, "5:10 pm"),
        ("08:50", 585, "09:45"),
        ("23:30", 25, "00:25"),
        ("11:10", 5, "12:05"),
        ("ten to 3", 225, "3:45"),
        ("half past seven in the evening", 1225, "8:25 PM"),
        ("noon", 775, "12:55 PM"),
    ],
)
def test_a_time_of_day_is_shown_as_the_problem_writes_times(start, value, display):
    result = core.solve(f"A show starts at {start} and lasts 55 minutes. When does it end?")
    assert (result.value, result.display) == (value, display)
    assert core.verify(result.proof) is None


SHOW = "A show starts at 1:40 PM. It lasts 80 minutes. What time does it end?"


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [(right, "confirmed") for right in ("3:00 PM", "3 p.m.", "15:00", "3:00", "3 o'clock")]
    + [(wrong, "contradicted") for wrong in ("3:00 AM", "2:20 PM", "4:00", "900")]
    + [("1:40 and 80 minutes make 3:00, so it ends at **3:00 PM**.", "confirmed")],
)
def test_a_claim_is_judged_as_a_time_of_day(claim, verdict):
    assert core.check(SHOW, claim).verdict == verdict


def test_a_time_of_day_may_be_a_choice():
    assert core.solve(f"{SHOW}\nA. 2:20 PM\nB. 3:00 AM\nC. 3:00 PM").choice == "C"


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (SHOW, "1:40 PM", "1:40 AM"),
        (SHOW, "1:40", "1:45"),
        ("How many inches are in 5 feet 3 inches?", "5 feet", "6 feet"),
        ("How many inches are in 5 feet 3 inches?", "3 inches?", "3 metres?"),
        ("How many legs do 3 spiders have?", "A spider has 8", "A spider has 6"),
    ],
)
def test_the_verifier_reads_times_mixed_units_and_facts_itself(text, old, new):
    stored = json.dumps(core.solve(text).proof)
    fault = find_fault(proof_from_json(json.loads(stored.replace(old, new))), load_units())
    assert fault and ("the text says" in fault or "no word of the text" in fault)


def test_a_page_may_add_a_fact_which_the_answer_shows(tmp_path):
    page = "```grammar\nformat: 1\nextends: english\n```\n```facts\n10 legs: crab\n```\n"
    (tmp_path / "grammar.md").write_text(page)
    result = core.solve("How many legs do 3 crabs have?", tmp_path)
    assert result.value == 30
    assert "A crab has 10 legs." in result.explanation.assumptions
