"""Totals, on forms written directly: each verdict with its reason, and the answer that follows."""

import pytest

from core.engine.model.forms import COUNT, NUMBER, OUTSIDE, Mode, Sort, Thing
from core.engine.model.grounds import TotalKind
from tests.engine.rules.writing import (
    ANN,
    BEN,
    FIG,
    FRIDAY,
    FRUIT,
    GREEN_FIG,
    MONDAY,
    PEAR,
    PEN,
    RED_FIG,
    STUDENTS,
    TOM,
    answer,
    asked,
    derivation,
    eats,
    finds,
    gives,
    has,
    lot,
    number,
    relation,
)

JAR = Thing(Sort.PLACE, "jar")
PACK, ITEM = Thing(noun="pack"), Thing(noun="item")
TRADES = lot("unknown", "trade", 2, who=ANN)
STOCK, EATEN = asked(has()), asked(eats())


def washes(count=None, **fields):
    return lot("act", "wash", count, who=ANN, **fields)


def judgement(facts, question, of=None):
    totals = derivation(*facts).totals
    return totals, totals.judge(question, len(facts) - 1 if of is None else of)


def verdicts(facts, question, of=None):
    """Return the verdict on each fact in turn, with "-" for one that is apart on its face."""
    totals, found = judgement(facts, question, of)
    rulings = {totals.views[r.view].lot: f"{r.verdict}/{r.reason}" for r in found.rulings}
    return [rulings.get(position, "-") for position in range(len(facts) - 1)]


def cases(table):
    """Each row has some facts, of which the last is asked for, their verdicts and the answer."""
    return pytest.mark.parametrize(("facts", "expected", "value"), table.values(), ids=table)


@cases(
    {
        "like events add": ([eats(3), eats(2), EATEN], "in/fits in/fits", 5),
        "narrower kinds are in": (
            [eats(3), eats(2, what=PEAR), asked(eats(what=FRUIT))],
            "in/fits in/fits",
            5,
        ),
        "another kind is apart": ([eats(3), eats(2, what=PEAR), EATEN], "in/fits apart/slot", 3),
        "another colour is apart": (
            [eats(3, what=RED_FIG), eats(2, what=GREEN_FIG), asked(eats(what=RED_FIG))],
            "in/fits apart/slot",
            3,
        ),
        "another day is apart": (
            [eats(3, when=MONDAY), eats(2, when=FRIDAY), asked(eats(when=MONDAY))],
            "in/fits apart/slot",
            3,
        ),
        "another verb is apart": ([eats(3), eats(2, verb="lose"), EATEN], "in/fits apart/slot", 3),
        "another person or mode is passed over": (
            [eats(3), eats(2, TOM), eats(4, mode=Mode.PLANNED), EATEN],
            "in/fits - -",
            3,
        ),
        "a gift is among what its receiver gets": (
            [gives(3, TOM, ANN), finds(2, further=True), asked(finds(verb=""))],
            "in/fits in/fits",
            5,
        ),
        "a part is counted in its lot": (
            [eats(5), eats(2, what=RED_FIG, of=0), EATEN],
            "in/fits counted/part",
            5,
        ),
        "a lot is counted in the part that is asked for": (
            [eats(5), eats(2, what=RED_FIG, of=0), asked(eats(what=RED_FIG))],
            "counted/part in/fits",
            2,
        ),
        "a whole is counted in its parts": (
            [eats(3), eats(), eats(7, whole=True), EATEN],
            "in/fits in/fits counted/summary",
            7,
        ),
        "a whole without parts is a member": ([eats(7, whole=True), EATEN], "in/fits", 7),
        "a member without a number leaves the sum open": (
            [eats(3), eats(), EATEN],
            "in/fits in/fits",
            None,
        ),
        "a wider kind is in doubt": (
            [eats(3), eats(2, what=FRUIT), EATEN],
            "in/fits doubt/overlap",
            None,
        ),
        "an undated event is in doubt": (
            [eats(3, when=MONDAY), eats(2), asked(eats(when=MONDAY))],
            "in/fits doubt/overlap",
            None,
        ),
        "a group that may include her is in doubt": (
            [eats(3), eats(2, STUDENTS), EATEN],
            "in/fits doubt/overlap",
            None,
        ),
        "a general verb is in doubt": (
            [finds(3), finds(2, verb="get"), asked(finds())],
            "in/fits doubt/overlap",
            None,
        ),
        "an event that no rule reads is in doubt": (
            [eats(3), TRADES, EATEN],
            "in/fits doubt/unread",
            None,
        ),
        "a slot that no rule knows is in doubt": (
            [washes(3), washes(2, with_=TOM, further=True), asked(washes())],
            "in/fits doubt/unread",
            None,
        ),
        "what may be the same things again is in doubt": (
            [eats(3), eats(2, what=RED_FIG), EATEN],
            "in/fits doubt/repeat",
            None,
        ),
        "more are other things": (
            [eats(3), eats(2, what=RED_FIG, further=True), EATEN],
            "in/fits in/fits",
            5,
        ),
        "nothing told gives no equation": ([eats(3, TOM), EATEN], "-", None),
    }
)
def test_a_sum_of_events(facts, expected, value):
    assert verdicts(facts, TotalKind.PARTS) == expected.split()
    assert answer(*facts) == value


def test_more_that_comes_after_a_told_whole_is_apart_from_it():
    facts = [eats(3), eats(), eats(7, whole=True), eats(2, further=True), EATEN]
    assert verdicts(facts, TotalKind.PARTS, of=2) == ["in/fits", "in/fits", "-", "apart/later"]
    assert answer(*facts) == 9


@cases(
    {
        "gains add and losses subtract": (
            [has(9), finds(4), eats(2), STOCK],
            "in/fits in/fits in/fits",
            11,
        ),
        "a gift reaches its receiver": ([has(9), gives(2, TOM, ANN), STOCK], "in/fits in/fits", 11),
        "the last count is the start": (
            [has(9), eats(), has(5), eats(2), STOCK],
            "- - in/fits in/fits",
            3,
        ),
        "counts of parts add": (
            [has(9, what=RED_FIG), has(4, what=GREEN_FIG), STOCK],
            "in/fits in/fits",
            13,
        ),
        "another kind is apart": (
            [has(9), has(4, what=PEAR), eats(2, what=PEAR), STOCK],
            "in/fits apart/slot apart/slot",
            9,
        ),
        "other people, plans and looks are passed over": (
            [has(9), gives(2, TOM, BEN), eats(3, mode=Mode.PLANNED), lot("see", "see", 4), STOCK],
            "in/fits - - -",
            9,
        ),
        "what comes later is passed over": ([has(9), eats(2, at=5), STOCK], "in/fits -", 9),
        "a part of the count is counted": (
            [has(9), has(4, what=RED_FIG, of=0), STOCK],
            "in/fits counted/part",
            9,
        ),
        "a part of a change is counted": (
            [has(9), eats(4), eats(1, what=RED_FIG, of=1), STOCK],
            "in/fits in/fits counted/part",
            5,
        ),
        "a later count of a wider kind is a recount": (
            [has(9), has(3, what=PEAR), has(12, what=FRUIT), STOCK],
            "in/fits apart/slot counted/recount",
            9,
        ),
        "a change before a part's count is taken in by it": (
            [eats(2, what=RED_FIG), has(4, what=RED_FIG), has(3, what=GREEN_FIG), STOCK],
            "counted/recount in/fits in/fits",
            7,
        ),
        "a whole of changes is counted in its parts": (
            [has(9), eats(2), eats(3), eats(5, whole=True), STOCK],
            "in/fits in/fits in/fits counted/summary",
            4,
        ),
        "a change without a number leaves the stock open": (
            [has(9), eats(), STOCK],
            "in/fits in/fits",
            None,
        ),
        "a change of a wider kind is in doubt": (
            [has(9), eats(2, what=FRUIT), STOCK],
            "in/fits doubt/overlap",
            None,
        ),
        "a count of a wider kind is in doubt": (
            [has(9, what=FRUIT), has(4, what=RED_FIG), STOCK],
            "doubt/overlap in/fits",
            None,
        ),
        "a change that may come before a part's count is in doubt": (
            [has(3, what=GREEN_FIG), eats(2), has(4, what=RED_FIG), STOCK],
            "in/fits doubt/overlap in/fits",
            None,
        ),
        "a later count of red ones is not of all": (
            [has(9), has(4, what=RED_FIG), STOCK],
            "in/fits doubt/repeat",
            None,
        ),
        "counts that may overlap are in doubt": (
            [has(9, what=RED_FIG), has(4, what=FIG._replace(modifiers=("big",))), STOCK],
            "in/fits doubt/repeat",
            None,
        ),
        "one transfer told from both ends is in doubt": (
            [has(9), gives(2, TOM, ANN), finds(2, verb="get", from_=TOM, source=TOM), STOCK],
            "in/fits in/fits doubt/repeat",
            None,
        ),
        "packs may or may not be items": (
            [finds(2, what=PACK), finds(10, what=PEN, of=0), asked(has(what=ITEM))],
            "doubt/overlap in/fits",
            None,
        ),
        "handling is in doubt": ([has(9), washes(2), STOCK], "in/fits doubt/overlap", None),
        "handling other things is apart": (
            [has(9), washes(2, what=PEN), STOCK],
            "in/fits apart/slot",
            9,
        ),
        "an event that no rule reads is in doubt": (
            [has(9), TRADES, STOCK],
            "in/fits doubt/unread",
            None,
        ),
        "an unread event before the count is passed over": (
            [TRADES, has(9), STOCK],
            "- in/fits",
            9,
        ),
        "a loss of what was never counted is in doubt": (
            [has(9, what=RED_FIG), eats(2, what=GREEN_FIG), STOCK],
            "in/fits doubt/uncovered",
            None,
        ),
        "a first gain starts from none": ([finds(9), eats(2), STOCK], "in/fits in/fits", 7),
        "a gain of more does not": ([finds(9, further=True), STOCK], "in/fits", None),
        "a first loss does not": ([eats(2), finds(9), STOCK], "in/fits in/fits", None),
        "a gift that she never draws on does not": ([gives(2, TOM, ANN), STOCK], "in/fits", None),
    }
)
def test_a_stock(facts, expected, value):
    assert verdicts(facts, TotalKind.STOCK) == expected.split()
    assert answer(*facts) == value


def test_of_two_wholes_the_one_that_happens_later_sums_the_other():
    later, earlier = finds(5, whole=True, at=3), finds(whole=True, at=1)
    assert answer(has(0, at=0), later, has(5, at=2), earlier, asked(has(at=4))) == 5


def test_the_far_end_of_a_gift_to_a_group_is_not_the_giver():
    facts = [has(9), gives(2, to=STUDENTS), STOCK]
    totals, found = judgement(facts, TotalKind.STOCK)
    reasons = {totals.views[ruling.view].head: ruling.reason for ruling in found.rulings}
    assert reasons == {"held": "fits", "loss": "fits", "gain": "other_end"}
    assert answer(*facts) == 7


def test_to_handle_a_container_may_change_what_it_holds():
    facts = [has(9, JAR), washes(1, what=Thing(noun="jar")), asked(has(holder=JAR))]
    assert verdicts(facts, TotalKind.STOCK) == ["in/fits", "doubt/overlap"]


def test_a_stock_is_worked_back_to_an_unknown_start():
    assert answer(eats(2, at=1), finds(4, at=2), has(11, at=3), asked(has(at=0))) == 9


@pytest.mark.parametrize(
    ("facts", "question", "assumptions"),
    [
        ([eats(3), EATEN], TotalKind.PARTS, set()),
        ([eats(3), eats(2), EATEN], TotalKind.PARTS, {"mentioned_total", "separate_things"}),
        ([has(9), eats(2), STOCK], TotalKind.STOCK, {"nothing_changes"}),
        ([finds(9), STOCK], TotalKind.STOCK, {"nothing_changes", "starts_from_none"}),
        (
            [has(9, what=RED_FIG), has(4, what=GREEN_FIG), STOCK],
            TotalKind.STOCK,
            {"nothing_changes", "mentioned_total"},
        ),
    ],
)
def test_a_total_names_its_assumptions(facts, question, assumptions):
    assert set(judgement(facts, question)[1].assumptions) == assumptions


def test_a_grammar_that_does_not_list_an_assumption_cannot_make_it():
    assert answer(finds(9), STOCK, grammar="v1") is None


def price_of(kind):
    measures = [("money", "dollars", None), (COUNT, "figs", None)]
    return lot("", "", measures=measures, what=kind, mode=Mode.SUPPOSED)


@pytest.mark.parametrize(
    ("other", "verdict", "cost"),
    [
        (price_of(PEAR), "-", 6),
        (price_of(FIG), "counted/recount", 6),
        (price_of(RED_FIG), "doubt/overlap", None),
        (TRADES, "doubt/unread", None),
    ],
)
def test_a_rate_holds_unless_a_rival_or_an_unread_event_may_unsettle_it(other, verdict, cost):
    measures = [(COUNT, "figs", 3), ("money", "dollars", None)]
    facts = [
        other,
        price_of(FIG),
        number(2, "dollars per fig"),
        relation("rate", top=(1, "money"), per=1, by=(2, NUMBER)),
        lot("buy", "", measures=measures, who=ANN, source=OUTSIDE, goal=ANN),
        relation("sum", "dollars", left=(4, "money")),
    ]
    assert verdicts(facts, TotalKind.RATE, of=1)[0] == verdict
    assert answer(*facts) == cost
