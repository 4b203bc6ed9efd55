"""The reward functions, called as their trainers call them."""

from functools import partial

import pytest

import core


def boxed(answer):
    return rf"\boxed{{{answer}}}"


def reward(gold, completion, prompt="Work it out."):
    (found,) = core.trl_reward([prompt], [completion], answer=[gold])
    return found


def test_only_the_last_message_of_the_assistant_is_graded():
    completions = [
        boxed(2),
        [{"role": "assistant", "content": boxed(3)}],
        [{"role": "assistant", "content": [{"type": "text", "text": boxed(2)}]}],
        [{"role": "assistant", "content": None}, {"role": "tool", "content": boxed(2)}],
    ]
    rewards = core.trl_reward(
        prompts=["p"] * 4, completions=completions, solution=[boxed(2)] * 4, trainer_state=None
    )
    assert rewards == [1.0, 0.0, 1.0, 0.0]


def test_a_completion_of_any_other_shape_earns_nothing():
    odd = [None, 2, b"2", ["2"], [{"content": 2}], [{"content": [None, {"type": "text"}]}]]
    assert core.trl_reward(completions=odd, gold=["2"] * 6) == [0.0] * 6
    assert core.trl_reward(completions=odd, gold=[None] * 6) == [0.0] * 6


def test_only_a_marked_answer_is_paid():
    marked = [boxed(18), "The answer is 18.", "#### 18", "<answer>18</answer>"]
    assert [reward("18", text) for text in marked] == [1.0] * 4
    assert [reward("18", text) for text in ("18", "So she has 18 eggs.")] == [0.0, 0.0]


@pytest.mark.parametrize(
    ("gold", "undone", "done"),
    [
        ("56088", r"123 \times 456", r"123 \times 456 = 56{,}088"),
        ("12", r"\frac{144}{12}", "x = 12"),
        ("1024", "2^{10}", r"1.024 \times 10^3"),
        ("120", "5!", r"120 \text{ ways}"),
        ("-3", "4 - 7", "-3.0"),
        ("0.75", r"1 - \frac14", r"\frac34"),
        ("5000000", r"5 \cdot 1000000", r"5 \text{ million}"),
        ("(2, 4)", r"(2, \sqrt{16})", "x = 2, y = 4"),
        ("15 cm", r"3 \cdot 5 \text{ cm}", r"0.15 \text{ m}"),
        (r"[4, \infty)", r"x \ge 2^2", r"x \ge 4"),
    ],
)
def test_arithmetic_left_undone_earns_nothing(gold, undone, done):
    assert core.grade(gold, boxed(undone)).verdict == "correct"
    assert (reward(gold, boxed(undone)), reward(gold, boxed(done))) == (0.0, 1.0)


def test_a_gold_that_is_no_plain_number_may_be_met_in_any_form():
    assert reward("2^{100}", boxed("4^{50}")) == reward(r"2\sqrt2", boxed(r"\sqrt8")) == 1.0


def test_the_prompt_is_the_problem():
    text, copy = "Factor $x^2+3x+2$.", boxed("x^2+3x+2")
    chat = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": text}]
    assert [reward("(x+1)(x+2)", copy, prompt) for prompt in (text, chat)] == [0.0, 0.0]
    assert core.compute_score("math", copy, "(x+1)(x+2)", {"question": text}) == 0.0


@pytest.mark.parametrize(
    ("prompt", "closing"),
    [
        ("Add 1 and 1.<|im_start|>assistant\n<think>\n", "</think>"),
        ("User: Add 1 and 1.\nAssistant: Let me think. <reasoning>", "</reasoning>"),
        (
            [{"role": "user", "content": "Add."}, {"role": "assistant", "content": "[THINK]"}],
            "[/THINK]",
        ),
    ],
)
def test_reasoning_that_the_prompt_opens_must_be_closed(prompt, closing):
    assert reward("2", boxed(2), prompt) == 0.0
    assert reward("2", f"1 + 1{closing}{boxed(2)}", prompt) == 1.0


def test_a_prompt_that_only_names_a_tag_opens_nothing():
    for prompt in ("Reason in <think> tags if you like.", "Use <think></think>. Add 1 and 1."):
        assert reward("2", boxed(2), prompt) == 1.0


@pytest.mark.parametrize("null", [None, float("nan")])
def test_declining_is_right_only_for_a_null_key(null):
    declining = [
        boxed(r"\text{cannot be determined}"),
        "We are told only that Ann has 3. There is not enough information to answer.",
        "The answer cannot be determined, because the price of the 4 pens is not given.",
    ]
    others = [
        boxed(5),
        "",
        r"It cannot be determined, so I guess \boxed{5}",
        "It may seem that it cannot be determined. But Ann has 5.",
        "The answer is 5. Or it cannot be determined.",
        "It is not true that this cannot be determined.",
        "<think>It cannot be determined.",
    ]
    assert [reward(null, text) for text in declining] == [1.0] * 3
    assert [reward("5", text) for text in declining] == [0.0] * 3
    assert [reward(null, text) for text in others] == [0.0] * 7
    assert core.compute_score("words", declining[0], null) == 1.0


@pytest.mark.parametrize("gold", ["", r"\frac{1}{", "1/0", "No. This would lead to $0=1$."])
def test_a_gold_that_cannot_be_read_gives_trl_none(gold):
    assert reward(gold, boxed(1)) is reward(gold, "No idea.") is None
    assert core.compute_score("math", boxed(1), gold) == 0.0


def test_the_column_of_the_gold_is_chosen_row_by_row():
    columns = {"answer": [2, None, ""], "solution": ["Add 1 and 1.", boxed(3), boxed(4)]}
    assert core.trl_reward(["p"] * 3, [*map(boxed, "234")], **columns) == [1.0] * 3


def test_trl_is_told_which_column_is_missing():
    with pytest.raises(core.InputError, match="ground_truth.*it has target"):
        core.trl_reward(["p"], ["2"], target=["2"])


def test_a_tolerance_is_honoured_however_it_comes():
    rounded, golds = [boxed("0.333")] * 2, ["1/3"] * 2
    assert core.trl_reward(None, rounded, gold=golds, tolerance=[0.01, None]) == [1.0, 0.0]
    assert partial(core.trl_reward, tolerance=0.01)(None, rounded, gold=golds) == [1.0, 1.0]
    score = partial(core.compute_score, "math", rounded[0], "1/3")
    assert [score(), score(tolerance=0.01), score({"tolerance": 0.01})] == [0.0, 1.0, 1.0]


def test_verl_calls_for_one_response_or_for_a_batch():
    assert core.compute_score("math", boxed("0.5"), ["1/2"]) == 1.0
    one = {"data_source": "math", "ground_truth": "1/2", "extra_info": {}}
    assert core.compute_score(solution_str=boxed("1/"), **one) == 0.0
    scores = core.compute_score(
        data_sources=["math"] * 2,
        solution_strs=[boxed(1), boxed(1)],
        ground_truths=["1", "2"],
        extra_infos=[None, {}],
    )
    assert scores == [1.0, 0.0]
