from itertools import combinations

import pytest

from core import solve
from core.engine.solver import prove
from core.pages.cards import stretches
from core.pages.drawing import draw

PEARS = "Ann has 15 pears and 4 plums. She eats two pears. How many pears does Ann have?"


def test_quantities_are_marked_by_their_part_in_the_answer():
    found = stretches(PEARS, solve(PEARS))
    assert "".join(part.text for part in found) == PEARS
    assert [(part.text.rstrip("?"), part.roles) for part in found if part.roles] == [
        ("15", "given"),
        ("4", "unused"),
        ("two", "given"),
        ("How many pears does Ann have", "question"),
    ]


def test_a_refusal_marks_the_words_at_fault():
    text = "Ann has 5 pears. She florps 2 pears. How many pears does Ann have?"
    assert [p.text for p in stretches(text, solve(text)) if "fault" in p.roles] == ["florps"]


def test_a_subtraction_reads_left_to_right_and_downwards():
    shapes = {shape.text: shape for shape in draw(solve(PEARS).typed_proof).shapes}
    first, second, minus, answer = (shapes[t] for t in ("15 pears", "2 pears", "−", "13 pears"))
    assert first.x < minus.x < second.x and first.y == second.y < minus.y < answer.y
    assert (answer.role, shapes["4 plums"].role) == ("target", "unused")


def test_what_is_neither_known_nor_needed_is_not_drawn():
    text = "A box holds 6 eggs. Mia buys 4 boxes. Each egg costs $0.25. How much does she pay?"
    drawn = sorted(shape.text for shape in draw(solve(text).typed_proof).shapes)
    assert drawn == ["$0.25 per egg", "$6", "24 eggs", "4 boxes", "6 eggs per box", "×", "×"]


@pytest.mark.parametrize(
    ("relations", "given"),
    [
        (["add x a -> y", "multiply y b -> z", "add z c -> x"], {"a": "1", "b": "1/2", "c": "3"}),
        (["transfer a b c -> x y", "add y c -> z"], {"a": "9", "b": "2", "c": "3"}),
    ],
    ids=["cycle", "two outputs"],
)
def test_nothing_overlaps_or_leaves_the_drawing(graph_of, units, relations, given):
    drawing = draw(prove(graph_of(*relations, ask="z", **given), units))
    assert sum(shape.role == "operation" for shape in drawing.shapes) == len(relations)
    for one, other in combinations(drawing.shapes, 2):
        assert abs(one.x - other.x) >= 148 or abs(one.y - other.y) >= 56
    assert all(0 < s.x < drawing.width and 0 < s.y < drawing.height for s in drawing.shapes)
