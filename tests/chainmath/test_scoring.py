"""Scores worked out from ChainMath's formula, and the tracing of errors."""

import json

import pytest

from core.chainmath.scoring import score_chain
from core.common import limits
from core.common.errors import InputError

# The weights are 1, 1.5, 2.5, 4 and 6, which make 15.
KEY = {"answers": [{"id": n, "answer": 10 * n, "difficulty": n} for n in range(1, 6)]}
RIGHT = [(1, 10), (2, 20), (3, 30), (4, 40), (5, 50)]


def response(pairs):
    return json.dumps({"answers": [{"id": n, "answer": answer} for n, answer in pairs]})


def final(text, key=KEY, **options):
    return score_chain(text, key, **options)["final_score"]


@pytest.mark.parametrize(
    ("pairs", "expected"),
    [
        (RIGHT, 100),
        (RIGHT[:4], 60),  # 9 / 15
        ([(1, 10), (2, 0), (3, 30)], 23.33),  # 3.5 / 15
        ([], 0),
        (RIGHT[::-1], 88),  # 4 pairs at 15% / 5
        ([(2, 20), (1, 10), (5, 50)], 54.97),  # 8.5 / 15 × 0.97
        ([*RIGHT, (5, 51)], 58.2),  # the last counts, and is out of order: 60 × 0.97
        ([*RIGHT, (5, None)], 58.2),
        ([(1, 0), *RIGHT], 97),
        (RIGHT[::-1] * 3, 85),  # 12 pairs, capped at 15%
        ([*RIGHT, (99, 1)], 100),
        ([(str(n), f" {answer}.0 ") for n, answer in RIGHT], 100),
    ],
)
def test_the_formula(pairs, expected):
    assert final(response(pairs)) == expected


def test_the_json_penalty_comes_last_and_once():
    assert final(response(RIGHT[::-1]), invalid_first_try=True) == 78
    assert final(f"So: {response(RIGHT)}", invalid_first_try=True) == 90
    assert final(response(RIGHT[:1]), invalid_first_try=True) == 0  # 6.67 − 10


def test_a_full_sized_key():
    levels = [1] * 60 + [2] * 50 + [3] * 40 + [4] * 30 + [5] * 20
    key = {"answers": [{"id": n, "answer": 7, "difficulty": d} for n, d in enumerate(levels, 1)]}
    pairs = [(n, 7) for n in (2, 1, *range(3, 191))]
    assert final(response(pairs), key) == 87.3  # (475 − 60) / 475 × (1 − 0.15 / 200)


@pytest.mark.parametrize(
    ("expected", "written", "is_right"),
    [
        (2, "2.01", True),
        (2, "1.99", True),
        (2, "2.0101", False),
        (0, "-0.01", True),
        (-500, "-500.5", True),
        (500, "499.5", True),
        (500, "500.5001", False),
        (500, "5e2", True),
        (3.5, '"7/2"', True),
        (12.5, '"12,5"', False),
        (12, '"12 apples"', False),
        (1, "true", False),
        (1, "[1]", False),
        (1, "NaN", False),
        (1, '"1/0"', False),
        (1, "1e999999999", False),
        pytest.param(1, "9" * 100_000, False, id="long"),
    ],
)
def test_what_counts_as_right(expected, written, is_right):
    key = {"answers": [{"id": 1, "answer": expected, "difficulty": 3}]}
    assert final(f'{{"answers": [{{"id": 1, "answer": {written}}}]}}', key) == 100 * is_right


WHOLE = response(RIGHT)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"\ufeff {WHOLE}\n", 100),
        (f"<think>Maybe {response([(1, 3)])}</think>\n{WHOLE}", 100),
        (WHOLE.removeprefix('{"answers": ').removesuffix("}"), 100),
        (f"```json\n{WHOLE}\n```", 90),
        (f"Here {{you}} are: {WHOLE} in the form {response([(1, 12)])}.", 90),
        (f"{response((n, 0) for n in range(1, 6))} No, rather: {WHOLE}", 90),
        (WHOLE.replace('"', "'"), 90),
        (WHOLE.replace('"', "").replace("}", ",}"), 90),
        (WHOLE.replace('"id"', '"work": {"steps": 2}, "uses": [1], "id"') + " Done.", 90),
        (WHOLE.replace("},", "}, // see [1]\n"), 90),
        (WHOLE[:-2], 90),
        (WHOLE[:-3], 50),  # the last answer may have been about to be 500
        (WHOLE.replace("50", "50,5"), 50),
        (WHOLE.replace("50", "50 + 1"), 50),
        ("I give up.", 0),
        ('{"answers": 5}', 0),
        pytest.param("[" * 50_000 + "{" * 50_000, 0, id="nested"),
    ],
)
def test_recovery(text, expected):
    assert final(text) == expected


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ([], "not a key"),
        ({"answers": []}, "not a key"),
        ({"answers": [{"id": 1, "answer": 2}]}, "entry 1 of the key needs a difficulty"),
        ({"answers": [{"id": 1, "answer": "x", "difficulty": 1}]}, "needs a number"),
        ({"answers": KEY["answers"] * 2}, "entry 6 of the key repeats the id 1"),
        (KEY | {"schema_version": 2}, "schema_version 1, not 2"),
    ],
)
def test_bad_keys(key, message):
    with pytest.raises(InputError, match=message):
        score_chain(WHOLE, key)


FIELDS = ("id", "answer", "difficulty", "language", "depth", "chain", "depends_on", "question")
CHAINED = {
    "answers": [
        dict(zip(FIELDS, row, strict=True))
        for row in [
            (1, 12, 1, "en", 1, 1, [], "What is 3 times 4?"),
            (2, 6, 4, "en", 2, 1, [1], "If that number is even, halve it; otherwise, triple it."),
            (3, 10, 3, "de", 3, 1, [2], "Addiere 4 zum vorherigen Ergebnis."),
            (
                4,
                5,
                5,
                "fr",
                4,
                1,
                [3],
                "Quel nombre, multiplié par 2, donne le résultat précédent ?",
            ),
            (5, 7, 1, "it", 1, 5, [], "Quanto fa 3 più 4?"),
        ]
    ]
}


def errors(*answers):
    report = score_chain(response(enumerate(answers, 1)), CHAINED)
    return {e["id"]: (e["kind"], e["follows"], e["origins"]) for e in report["errors"]}


def test_a_slip_echoes_through_the_other_branch():
    assert errors(13, 39, 43, 21.5, 7) == {
        1: ("slip", "12", []),
        2: ("echo", "39", [1]),
        3: ("echo", "43", [1]),
        4: ("echo", "43/2", [1]),
    }


def test_a_second_slip_is_original_and_takes_over():
    found = errors(14, 7, 12, 6, 7)
    assert (found[3], found[4]) == (("slip", "11", []), ("echo", "6", [3]))


def test_what_cannot_be_reworked():
    assert errors(12, None, 9, 5, 7) == {2: ("missing", None, []), 3: ("untraced", None, [])}
    assert errors(12.5, 7, 10, 5, 7)[2] == ("untraced", None, [])  # 12.5 has no parity
    assert score_chain(response([(1, 11)]), KEY)["errors"][0]["kind"] == "untraced"


def test_breaks_and_accuracy():
    report = score_chain(response(enumerate([12, 8, 12, 5, 7], 1)), CHAINED)
    assert report["first_breaks"] == [
        {"chain": 1, "questions": 4, "errors": 2, "id": 2, "kind": "slip"}
    ]
    assert report["by_language"]["en"] == {"questions": 2, "correct": 1, "accuracy": 0.5}
    assert [group["correct"] for group in report["by_depth"].values()] == [2, 0, 0, 1]
    assert report["error_counts"] == {"slip": 1, "echo": 1, "missing": 0, "untraced": 0}


def test_an_echo_lists_only_its_earliest_origins(monkeypatch):
    monkeypatch.setattr(limits, "CHAIN_ORIGINS", 1)
    texts = ("Take 1.", "Take 1.", "Add the answer to question 1 to the answer to question 2.")
    entries = [
        {"id": n, "answer": 1, "difficulty": 1, "question": text, "depends_on": list(range(1, n))}
        for n, text in enumerate(texts, 1)
    ]
    report = score_chain(response([(1, 5), (2, 5), (3, 10)]), {"answers": entries})
    assert [error["origins"] for error in report["errors"]] == [[], [], [1]]


def test_a_key_with_a_number_too_long_to_print():
    with pytest.raises(InputError, match="400 digits"):
        score_chain("", {"answers": [{"id": 1, "answer": 10**5_000, "difficulty": 1}]})
