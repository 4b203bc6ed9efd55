"""The judge of keys and claims, without the engine. The cases are model-written."""

from fractions import Fraction

import pytest

from core.grading import grade
from core.grading.judge import Amount, judge, read_key

FIGS = "Ann has some figs and 3 pears. How many figs are left?"
FEET = "A wall is 2 yards and a bit. How many feet high is it?"
ROPE = "A rope is 9 feet long, and 24 inches are cut off. How long is it now?"
CASH = "Ann had $10 and spent $3. How much has she left?"
COINS = "Ann has 3 dimes and 2 nickels. How much money has she?"
UK = "Amy has £2 and spends £1.50. How much has she left?"
PENCE = "A pen costs 35p and a pin 15p. How much are both, in pence?"
EUROS = "Eva has €2 and spends €1.50. How much has she left?"
RUG = "A rug is 6 feet by 4 feet. What is its area?"
RUN = "Bo runs 12 miles in 2 hours. How far does he run each hour?"
PAY = "Bo is paid $10 per day for 7 days. How much does he earn per week?"
SHARE = "What percent of the 20 pupils are the 5 girls?"
PART = "What fraction of the 20 pupils are the 5 girls?"
EGGS = "Sara has 36 eggs. How many dozen eggs has she?"
DIVIDE = "What is 29 divided by 4?"
COOKIES = "Four friends share 29 cookies. How many does each get?"
NUMBER = "What is the number?"
TIME = "A film starts at 2:15 PM and lasts 90 minutes. When does it end?"
TENTH = "What is 7 divided by 50? Round your answer to the nearest tenth."

# A problem and its key, and the claims that get each verdict.
KEYED = [
    (FIGS, "7", "correct", ["7", "7 figs", "7 figs left", "7 in total", "x = 9 - 2 = 7"]),
    (FIGS, "7", "incorrect", ["8 figs", "7.04", "700%"]),
    (FIGS, "7", "undecided", ["7 miles", "7%"]),
    (FIGS, "7 figs", "undecided", ["7 dogs", "7 pears"]),
    (FIGS, "7 figs", "correct", ["7 pieces", "7 ripe figs"]),
    (FIGS, "7", "unreadable", [r"\boxed{7 \text{ or } 8}", r"\boxed{7x}", r"\boxed{7, 8}"]),
    (FIGS, "7", "no_answer", ["", None]),
    (FEET, "7", "correct", ["84 inches", "7 ft", "2 yards 1 foot", "7'0\"", r"\boxed{84} inches"]),
    (FEET, "7", "incorrect", ["7 miles", "7 yards", "84", "7 kg", r"So \boxed{7} miles."]),
    (ROPE, "7", "correct", ["7 feet", "84 inches"]),
    (ROPE, "7", "undecided", ["7 miles"]),
    (CASH, "7", "correct", ["$7", "7 dollars", "700 cents", "700c", r"\boxed{\$7.00}"]),
    (CASH, "7", "incorrect", ["7 cents", "7¢", "£7", "$0.07"]),
    (CASH, "$7", "correct", ["7", "700 cents"]),
    (CASH, "$7", "incorrect", ["7 cents", "700"]),
    (COINS, "40", "correct", ["40 cents", "$0.40"]),
    (COINS, "0.4", "correct", ["40 cents", "$0.40"]),
    (COINS, "40", "undecided", ["$40"]),
    ("Bo weighs 100 pounds and gains 5. What does he weigh?", "105", "undecided", ["$105"]),
    (RUG, "24 sq ft", "incorrect", [r"It is \boxed{24} sq in."]),
    (DIVIDE, "7", "incorrect", [r"\boxed{7} remainder 2"]),
    (
        UK,
        "50p",
        "correct",
        [r"\boxed{50\text{p}}", "£0.50", "50 pence", "0.5", "50", "0.5 pounds", "50 pennies"],
    ),
    (UK, "50p", "incorrect", ["£50", "$0.50", "5p"]),
    (PENCE, "50", "correct", ["50p", "£0.50"]),
    (PENCE, "50", "incorrect", ["£50", "0.5"]),
    (EUROS, "0.5", "correct", ["€0.50", "50 cents"]),
    (RUG, "24", "correct", ["24 sq ft", "24 square feet", "24 square units", "3456 sq. in."]),
    (RUG, "24 sq ft", "incorrect", ["24 ft", "24 sq m", "24 cu ft"]),
    (RUN, "6", "correct", ["6 miles", "6 mph", "6 miles an hour"]),
    (RUN, "6 mph", "correct", ["6 miles", "6"]),
    (RUN, "6 miles", "incorrect", ["6 miles per day", "6 hours"]),
    (PAY, "70", "correct", ["$70 per week", "$70/week", "$70"]),
    (SHARE, "25", "correct", ["25%", "25 percent", "25"]),
    (SHARE, "25%", "correct", ["25", "0.25"]),
    (SHARE, "25", "incorrect", ["2500%", "0.25%"]),
    (PART, "1/4", "correct", ["25%", "0.25", "1/4 or 0.25"]),
    (PART, "1/4", "incorrect", ["2.5%", "25"]),
    (EGGS, "3", "correct", ["3 dozen", "3"]),
    (
        DIVIDE,
        "7 R1",
        "correct",
        ["7 r 1", "7r1", "7 remainder 1", r"\boxed{7 \text{ R } 1}", "7.25"],
    ),
    (DIVIDE, "7 R1", "incorrect", ["7 R2", "6 R5", "7", "7.1", "7.5"]),
    (DIVIDE, "29/4", "correct", ["7 R1", "7 with a remainder of 1"]),
    (DIVIDE, "29/4", "incorrect", ["7 R2", "8 R1"]),
    (COOKIES, "7", "correct", ["7 R1", "7 cookies, remainder 1"]),
    (COOKIES, "7", "incorrect", ["7 R3"]),
    (TIME, "3:45 PM", "correct", ["3:45 p.m.", "15:45"]),
    (TIME, "3:45 PM", "incorrect", ["3:45 AM", "3:30 PM"]),
    ("How warm is it?", "20°C", "undecided", ["20°F"]),
    ("How many third graders are there?", "12", "correct", ["12 third graders"]),
    (NUMBER, "0.30000000000000004", "correct", ["0.3", "3/10"]),
    (NUMBER, "0.1", "correct", [100.1 - 100, "0.09999999999999998"]),
    (NUMBER, "0.1", "incorrect", ["0.14", "1/9"]),
    (NUMBER, "0.5", "incorrect", ["5/11", "0.54"]),
    (NUMBER, "2.5", "incorrect", ["27/11", "2.504"]),
    (NUMBER, "0.25", "incorrect", ["15/61", "0.254"]),
    (NUMBER, "18446744073709551617", "incorrect", ["18446744073709551616"]),
]


@pytest.mark.parametrize(
    ("problem", "key", "verdict", "claim"),
    [(problem, key, verdict, claim) for problem, key, verdict, claims in KEYED for claim in claims],
)
def test_a_claim_against_a_key(problem, key, verdict, claim):
    found = judge(problem, read_key(problem, key), claim)
    assert (found.verdict, found.rounded) == (verdict, False)


@pytest.mark.parametrize(
    ("problem", "key", "claim"),
    [
        (NUMBER, "3.33", "10/3"),
        (NUMBER, "3.3", "10/3"),
        (NUMBER, "12.72", "1234/97"),
        (NUMBER, "0.6666666667", "0.67"),
        (CASH, "2.63", "2.625"),
        (TENTH, "0.1", "0.14"),
    ],
)
def test_a_key_may_be_rounded_for_a_reason(problem, key, claim):
    found = judge(problem, read_key(problem, key), claim)
    assert (found.verdict, found.rounded) == ("correct", True)


@pytest.mark.parametrize(
    ("problem", "value", "unit", "rounded", "wrong"),
    [
        (NUMBER, "10/7", "", ["1.4", "1.43", "143%", 10 / 7], ["1", "1.0", "1.42", "-1.43"]),
        (NUMBER, "5/11", "", ["0.45"], ["0.5"]),
        (NUMBER, "1/30", "", ["0.03"], ["0"]),
        (NUMBER, "3.125", "", [], ["3.13", "3.1"]),
        (NUMBER, "0.49999999999999999", "", ["0.5"], ["0.4"]),
        (CASH, "2.625", "dollars", ["2.63", "$2.63", "263 cents"], ["2.6", "3", "2.64"]),
        (CASH, "3.304", "dollars", ["3.3", "3.30"], ["3.31"]),
        (FEET, "3", "feet", ["0.91 m"], ["0.92 m"]),
        (TENTH, "0.14", "", ["0.1"], ["0.2", "0"]),
        ("How far, to the nearest mile?", "6.5625", "miles", ["7", "7 miles"], ["6", "6.6"]),
        ("How far, to the nearest tenth of a mile?", "6.5625", "miles", ["6.6"], ["7", "6.5"]),
        ("What is it, to the nearest hundred?", "1260", "", ["1300"], ["1200", "1000"]),
        ("What is it? Give 2 decimal places.", "3.125", "", ["3.13"], ["3.1"]),
        ("What is it, to 2 significant figures?", "1260", "", ["1300"], ["1000"]),
        ("What is the bill, to the nearest dollar?", "6.75", "dollars", ["$7"], ["6"]),
        ("The nearest shop is 2.6 km away. How far is it?", "2.6", "kilometers", [], ["3"]),
        ("He rounded up 13 sheep in 5 pens. How many per pen?", "2.6", "sheep", [], ["3"]),
    ],
)
def test_a_proved_answer_is_rounded_only_for_a_reason(problem, value, unit, rounded, wrong):
    answer = Amount.proved(Fraction(value), unit, f"{value} {unit}")
    found = {claim: judge(problem, answer, claim) for claim in (*rounded, *wrong)}
    assert {claim: (ruling.verdict, ruling.rounded) for claim, ruling in found.items()} == {
        **dict.fromkeys(rounded, ("correct", True)),
        **dict.fromkeys(wrong, ("incorrect", False)),
    }


@pytest.mark.parametrize(
    "question",
    [
        "How tall is Bo, in inches?",
        "How many inches tall is Bo?",
        "How tall is Bo? Give your answer in inches.",
        "In inches, how tall is Bo?",
        "Convert his height to inches.",
        "What is the number of inches in his height?",
    ],
)
@pytest.mark.parametrize(("value", "unit"), [(84, "inches"), (7, "feet")])
def test_a_bare_number_is_in_the_unit_that_is_asked_for(question, value, unit):
    problem, answer = f"Bo is 7 feet tall. {question}", Amount.proved(Fraction(value), unit, "")
    assert [judge(problem, answer, claim).verdict for claim in (84, 7)] == ["correct", "incorrect"]


@pytest.mark.parametrize(
    ("gold", "right", "wrong"),
    [
        ("24 sq ft", "24 ft^2", "24 sq in"),
        ("24 cu. ft.", "24 cubic feet", "24 ft"),
        ("£0.50", "50p", "5p"),
        ("50p", "£0.50", "£50"),
        ("7 R1", "7 remainder 1", "7 r 2"),
    ],
)
def test_the_grader_reads_the_same_shorthand(gold, right, wrong):
    found = [grade(gold, rf"\boxed{{{answer}}}").verdict == "correct" for answer in (right, wrong)]
    assert found == [True, False]
