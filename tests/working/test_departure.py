"""Where a wrong response first leaves the engine's proof."""

import pytest

import core

BAGS = "Tom has 3 bags. Each bag has 4 apples. He eats 2 apples. How many apples does he have left?"
ROPE = "Hana had 4 feet of rope. She used 12 inches. How many feet does she have now?"
SALE = "A coat costs $80. It is on sale for 25% off. What is the sale price?"


@pytest.mark.parametrize(
    ("problem", "response", "amount", "value"),
    [
        (BAGS, "3 + 4 = 7 apples. 7 - 2 = 5. The answer is 5.", "7", "12"),
        (BAGS, "Step 5: 3 * 4 = 12. Step 6: 12 + 2 = 14. The answer is 14.", "14", "10"),
        (BAGS, "He has 3 * 5 = 15 apples. 15 - 2 = 13. The answer is 13.", "5", "12"),
        (BAGS, "3 * 4 = 10, and 10 - 2 = 8. The answer is 8.", "10", "12"),
        (BAGS, "He starts with 12 apples and keeps 9. The answer is 9.", "9", "10"),
        (BAGS, "4 + 4 = 8, 8 + 4 = 12, 12 / 2 = 6. The answer is 6.", "6", "10"),
        (ROPE, "4 feet is 48 inches. 48 + 12 = 60 inches. The answer is 5 feet.", "60", "3"),
        (
            SALE,
            "0.25 * 80 = 20, and 80 + 20 = 100. Then 100 + 5 = 105. The answer is 105.",
            "5",
            "60",
        ),
    ],
)
def test_the_first_amount_that_departs(problem, response, amount, value):
    found = core.check(problem, response).departure
    assert (found.span.of(response), found.text, found.value) == (amount, amount, value)


@pytest.mark.parametrize(
    ("problem", "response"),
    [
        (BAGS, "4 - 2 = 2 in one bag and 4 + 4 = 8 in the rest. The answer is 10."),
        (BAGS, "9"),
        ("Why?", "3 + 4 = 7. The answer is 7."),
    ],
)
def test_a_right_answer_a_bare_one_and_a_refused_problem_have_none(problem, response):
    assert core.check(problem, response).departure is None
