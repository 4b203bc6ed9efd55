"""Parts and comparisons."""

import pytest

from tests.engine.reading.forms import read, relations, slots, stating


def test_a_part_names_its_lot():
    forms = read("Ann has 9 apples. 4 of them are red. How many red apples does she have?")
    part = stating(forms, "4")
    assert (part.of, part.slots["what"].modifiers) == (stating(forms, "9").id, ("red",))


@pytest.mark.parametrize(
    "comparison", ["Tom has 3 more figs than Ann", "Ann has 3 fewer figs than Tom"]
)
def test_a_comparison_puts_the_larger_amount_on_the_left(comparison):
    forms = read(f"Ann has 9 figs. {comparison}. How many figs does Tom have?")
    (more,) = relations(forms, "more")
    sides = (forms.lot(more.slots[side][0].fact) for side in ("left", "right"))
    assert [slots(lot, "holder") for lot in sides] == [["Tom"], ["Ann"]]
    assert more.slots["by"][0].fact == stating(forms, "3").id
