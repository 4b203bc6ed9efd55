"""What a size or a rate covers."""

from core.engine.model.forms import Lot, Mode
from tests.engine.reading.forms import read, relations, stating, values


def test_packs_do_not_count_their_contents():
    forms = read("Ann buys 4 packs of pens for $8. How many pens does she buy?")
    lots = [fact for fact in forms.facts if isinstance(fact, Lot)]
    assert {value for lot in lots for value in values(lot).values()} == {
        (4, "packs"),
        (8, "dollars"),
    }


def test_boxes_of_six_covers_its_own_lot_and_each_box_covers_all():
    own = read("Ann has 3 boxes of 6 pens. How many pens does she have?")
    every = read("Ann has 3 boxes. Each box holds 6 pens. How many pens does she have?")
    assert [len(relations(own, name)) for name in ("each", "rate")] == [1, 0]
    (rate,) = relations(every, "rate")
    scope = every.lot(rate.slots["top"][0].fact)
    assert (scope.mode, scope.slots.keys()) == (Mode.SUPPOSED, {"what"})
    assert rate.slots["by"][0].fact == stating(every, "6").id
