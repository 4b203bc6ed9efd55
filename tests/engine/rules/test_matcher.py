"""The matcher: the views that rules give of a lot, and the equations that they make."""

import pytest

from core.engine.model.forms import COUNT, NUMBER, OUTSIDE, Mode, Thing
from tests.engine.rules.writing import (
    ANN,
    FIG,
    FRUIT,
    MONEY,
    PEAR,
    RED_FIG,
    TOM,
    answer,
    asked,
    derivation,
    eats,
    gives,
    has,
    lot,
    number,
    relation,
)

COUPON = Thing(noun="coupon")


def effects(fact, *heads):
    """Return each view with one of some heads, as its head, its party and its things."""
    views = derivation(fact, asked(has())).totals.views
    found = [view for view in views if view.lot == 0 and view.rule and view.head in heads]
    return sorted((v.head, v.slots.get("holder") or v.slots["who"], v.slots["what"]) for v in found)


def unread(fact):
    return [view.lot for view in derivation(fact, asked(has())).totals.unread]


def buys(count=None, dollars=None, what=FIG, seller=OUTSIDE, **slots):
    measures = [(COUNT, f"{what.noun}s", count), ("money", "dollars", dollars)]
    return lot("buy", "", measures=measures, what=what, who=ANN, source=seller, goal=ANN, **slots)


# Views.


def test_a_gift_is_a_loss_and_a_gain_and_someone_gets_it():
    assert effects(gives(3), "gain", "loss", "get") == [
        ("gain", TOM, FIG),
        ("get", TOM, FIG),
        ("loss", ANN, FIG),
    ]


def test_rules_chain_so_that_a_purchase_moves_goods_and_money_once_each():
    assert effects(buys(3, 6, seller=TOM), "gain", "loss") == [
        ("gain", ANN, FIG),
        ("gain", TOM, MONEY),
        ("loss", ANN, MONEY),
        ("loss", TOM, FIG),
    ]


def test_what_one_buys_the_other_sells():
    assert effects(buys(3, 6, seller=TOM), "sell") == [("sell", TOM, FIG)]


def test_whoever_is_beyond_the_story_has_no_view():
    assert effects(eats(3), "gain", "loss") == [("loss", ANN, FIG)]


@pytest.mark.parametrize("mode", [mode for mode in Mode if mode is not Mode.ACTUAL])
def test_what_did_not_happen_has_no_effect(mode):
    plan = eats(3, mode=mode)
    assert (effects(plan, "loss"), unread(plan)) == ([], [])


def test_a_slot_that_a_rule_does_not_name_blocks_it():
    purchase = buys(3, 6, with_=COUPON)
    assert (effects(purchase, "gain", "loss"), unread(purchase)) == ([], [0])


def test_an_ellipsis_lets_any_slot_pass():
    assert effects(lot("see", "see", 3, who=ANN, with_=TOM), "harmless") == [("harmless", ANN, FIG)]


def test_a_verb_of_no_rule_is_unread():
    assert unread(lot("unknown", "trade", 3, who=ANN)) == [0]


def test_a_view_cites_its_rule_and_the_view_that_it_came_from():
    views = derivation(buys(3, 6), asked(has())).totals.views
    view = next(view for view in views if view.head == "loss")
    paid = views[view.parent]
    assert (view.rule, paid.rule, views[paid.parent].rule) == ("paying", "buying", "")


# Equations.


@pytest.mark.parametrize(
    ("name", "unit", "left", "right", "by"),
    [("more", "figs", 12, 9, 3), ("times", "", 27, 9, 3), ("over", "", 3, 9, 3)],
)
def test_an_equation_holds_in_every_direction(name, unit, left, right, by):
    def solved(ann, tom, size, question):
        tie = relation(name, left=0, right=1, by=(2, NUMBER))
        return answer(has(ann), has(tom, TOM), number(size, unit), tie, question)

    assert solved(None, right, by, asked(has())) == left
    assert solved(left, None, by, asked(has(holder=TOM))) == right
    assert solved(left, right, None, relation("sum", unit, left=(2, NUMBER))) == by


@pytest.mark.parametrize(("name", "expected"), [("enough", 4), ("full", 3), ("over_full", 2)])
def test_groups_round_as_their_rule_says(name, expected):
    unit = "figs" if name == "over_full" else "boxes"
    size = number(5, "figs" if name == "over_full" else "figs per box")
    assert answer(has(17), size, relation(name, unit, top=0, by=(1, NUMBER))) == expected


def test_a_relation_with_other_slots_matches_no_rule():
    tie = relation("more", left=0, right=1)
    assert answer(has(), has(9, TOM), tie, asked(has())) is None


def priced(kind, purchase):
    """Each thing of a kind costs $2. What does the purchase cost?"""
    measures = [("money", "dollars", None), (COUNT, f"{purchase.slots['what'].noun}s", None)]
    scope = lot("", "", measures=measures, what=kind, mode=Mode.SUPPOSED)
    price = number(2, f"dollars per {purchase.slots['what'].noun}")
    rate = relation("rate", top=(0, "money"), per=0, by=(1, NUMBER))
    return scope, price, rate, purchase, relation("sum", "dollars", left=(3, "money"))


@pytest.mark.parametrize(
    ("scope", "bought", "cost"),
    [(FIG, FIG, 6), (FRUIT, FIG, 6), (FIG, RED_FIG, 6), (RED_FIG, FIG, None), (PEAR, FIG, None)],
)
def test_a_rate_holds_just_for_the_lots_inside_its_scope(scope, bought, cost):
    assert answer(*priced(scope, buys(3, what=bought))) == cost


def test_each_use_of_a_rule_is_recorded_with_its_facts():
    uses = derivation(*priced(FIG, buys(3))).uses
    assert {("apply_rate", (2, 3)), ("sum", (4,))} <= {(use.rule, use.facts) for use in uses}
