"""A total judges every fact, each for a reason that holds, and meets its side conditions."""

import pytest

from core.engine.model.proof import ProofError
from core.engine.model.proof_format import proof_from_json
from core.engine.model.work import proof_budget
from core.engine.verifier.equations import check_equations
from core.engine.verifier.story import StoryIndex
from core.engine.verifier.views import check_views
from tests.engine.verifier.edits import PEARS, WAGES, fault_in, lot_of, proof_of, replaced

VERDICTS = {
    "fits": "in",
    **dict.fromkeys(("slot", "other_end", "later"), "apart"),
    **dict.fromkeys(("part", "summary", "recount"), "counted"),
}
PENS = (
    "Ann has 9 pears. Ann has 4 pens. Ann eats 2 pears. Ann loses 1 pen. How many pears are left?"
)
FRUIT = "Ann picks 3 apples on Monday. She picks 4 pears on Tuesday. How many fruits does she pick?"
COLOURS = (
    "Ann has 3 red pens. She has 4 blue pens. She loses 1 red pen. How many pens does she have?"
)
SHELLS = "Ann finds 7 shells. She loses 2 shells. How many shells does she have?"
BIRDS = "Ann has 9 pears. Ann sees 2 birds. Ann eats 2 pears. How many pears does Ann have?"
PRICES = "A pen costs $2. A book costs $5. Ann buys 3 pens. How much does Ann spend?"
STORIES = [
    PENS,
    FRUIT,
    COLOURS,
    "Ann has 20 pens. She gives 5 pens to the students. How many pens does Ann have?",
    "Ann has 9 pears. She buys 5 pears. 2 of them are red. How many pears does Ann have?",
    "Ann picks 3 apples. She picks 4 pears. How many apples does Ann pick?",
    "Ann picks 9 apples. 4 of them are red. She picks 2 pears. How many fruits does Ann pick?",
    "Ann has 9 pears. Ann washes 3 plates. Ann eats 2 pears. How many pears does Ann have?",
    "Ann had 20 pens. She lost 3 pens on Monday and some pens on Tuesday. She lost 8 pens in all. "
    "How many pens does she have?",
]


def fault_in_totals(proof):
    """Skip the check of the words, so that the forms can be changed without the text."""
    read = proof_from_json(proof)
    story = StoryIndex(read.grounds, proof_budget())
    with pytest.raises(ProofError) as caught:
        check_equations(read.graph, story, check_views(story))
    return str(caught.value)


def retold(text, old, new):
    """Return a proof in whose lots and views one word stands for another."""
    proof = proof_of(text)
    grounds = proof["grounds"]
    grounds["forms"]["facts"] = replaced(grounds["forms"]["facts"], old, new)
    grounds["views"] = replaced(grounds["views"], old, new)
    return proof


def settled(proof):
    judgements = proof["grounds"]["judgements"]
    return [j for j in judgements if all(verdict != "doubt" for _, verdict, _ in j[2])]


@pytest.mark.parametrize("text", STORIES)
def test_no_verdict_can_be_left_out(text):
    proof = proof_of(text)
    assert any(rulings for _, _, rulings, _ in settled(proof))
    for _, _, rulings, _ in settled(proof):
        for position in range(len(rulings)):
            ruling = rulings.pop(position)
            assert fault_in(proof)
            rulings.insert(position, ruling)
    assert fault_in(proof) is None


@pytest.mark.parametrize("text", STORIES)
def test_no_member_can_be_set_aside_and_nothing_else_let_in(text):
    proof = proof_of(text)
    for ruling in (ruling for judgement in settled(proof) for ruling in judgement[2]):
        _, verdict, reason = ruling
        for other in VERDICTS:
            if (other == "fits") != (reason == "fits"):
                ruling[1:] = VERDICTS[other], other
                assert "the total for" in fault_in(proof), (reason, other)
        ruling[1:] = verdict, reason


def test_a_fact_that_is_not_due_cannot_be_a_member():
    proof = proof_of(PEARS)
    lot_of(proof, "eat")["at"] = 9  # after the question
    assert "has no reason to judge 'eats 2 pears' as in" in fault_in(proof)


def test_a_doubt_gives_no_equation():
    proof = proof_of(PENS)
    proof["grounds"] = replaced(proof["grounds"], '"apart", "slot"', '"doubt", "overlap"')
    assert "needs a total that has a member and no doubt" in fault_in(proof)


@pytest.mark.parametrize("text", [PENS, FRUIT])
def test_two_nouns_are_related_only_by_a_cited_entry(text):
    proof = proof_of(text)
    proof["grounds"]["entries"]["nouns"].clear()
    assert "has no reason to judge" in fault_in(proof)


def test_another_persons_event_is_judged_once_it_is_ours():
    text = "Ann picks 3 pears. Bob picks 4 pears. How many pears does Ann pick?"
    assert "ignores 'picks 4 pears'" in fault_in_totals(retold(text, "Bob", "Ann"))


def test_an_event_of_a_wider_verb_may_be_one_of_ours():
    text = "Ann picks 3 pears. Bob gets 4 pears. How many more pears does Bob get than Ann picks?"
    proof = retold(text, "Bob", "Ann")
    proof["grounds"]["judgements"].sort(key=lambda j: j[1] != lot_of(proof, "pick", 1)["id"])
    assert "ignores 'gets 4 pears'" in fault_in_totals(proof)


def test_events_that_may_be_the_same_are_not_added():
    proof = retold(FRUIT.replace("Tuesday", "Monday"), '"pear"', '"fruit"')
    assert "may count 'picks 4 pears on Monday' twice" in fault_in_totals(proof)


def test_counts_that_may_overlap_are_not_added():
    text = "Ann has 3 red pens. She has 4 blue pens. How many pens does she have?"
    proof = retold(text, '"blue"', '"new"')
    proof["grounds"]["judgements"] = [j for j in settled(proof) if "slot" not in str(j)]
    assert "may count" in fault_in_totals(proof)


def test_what_is_lost_was_counted():
    text = "Ann has 3 apples. She has 4 pears. She eats 1 pear. How many fruits does she have?"
    proof = proof_of(text)
    eating, grounds = lot_of(proof, "eat"), proof["grounds"]
    for slots in (eating["slots"], *(v[5] for v in grounds["views"] if v[1] == eating["id"])):
        slots["what"][1] = "plum"
    grounds["entries"]["nouns"] += [["plum", "fruit", "inside"]]
    grounds["entries"]["nouns"] += [["plum", noun, "apart"] for noun in ("apple", "pear")]
    grounds["judgements"] = [j for j in settled(proof) if j[1] == grounds["forms"]["target"][0]]
    assert "never counts what is lost" in fault_in_totals(proof)


def test_an_event_that_no_rule_reads_leaves_a_stock_in_doubt():
    proof = proof_of(BIRDS)
    grounds = proof["grounds"]
    grounds["entries"]["frames"]["see"].remove("idle")
    (harmless,) = (view for view in grounds["views"] if view[2] == "harmless")
    kept = [view for view in grounds["views"] if view is not harmless]
    ids = {view[0]: position for position, view in enumerate(kept)}
    for view in kept:
        view[0], view[7] = ids[view[0]], ids.get(view[7])
    for ruling in (ruling for judgement in grounds["judgements"] for ruling in judgement[2]):
        ruling[0] = ids[ruling[0]]
    grounds["views"] = kept
    assert "ignores 'sees 2 birds'" in fault_in(proof)


def test_a_stock_does_not_start_from_none_with_more():
    proof = proof_of(SHELLS)
    lot_of(proof, "find")["further"] = True
    assert "has no count to start from" in fault_in(proof)


@pytest.mark.parametrize(
    ("text", "assumption"),
    [
        (PEARS, "nothing_changes"),
        (COLOURS, "mentioned_total"),
        (FRUIT, "mentioned_total"),
        (FRUIT, "separate_things"),
        (SHELLS, "starts_from_none"),
        ("Ann had 9 pens. Now she has 4 pens. How many pens did she lose?", "unstated_change"),
    ],
)
def test_an_assumption_must_be_named(text, assumption):
    proof = proof_of(text)
    for judgement in proof["grounds"]["judgements"]:
        judgement[3] = [name for name in judgement[3] if name != assumption]
    assert fault_in(proof).endswith(f"does not name its assumption {assumption}")


@pytest.mark.parametrize(("text", "name"), [(SHELLS, "starts_from_none"), (WAGES, "uniform_rate")])
def test_an_assumption_must_be_a_convention(text, name):
    proof = proof_of(text)
    del proof["grounds"]["entries"]["conventions"][name]
    assert fault_in(proof).endswith(f"assumes {name}, which is not a cited convention")


def test_a_rate_covers_only_what_is_in_its_scope():
    proof = proof_of(PRICES)
    buying, grounds = lot_of(proof, "buy"), proof["grounds"]
    (use,) = (use for use in grounds["uses"] if use[0] == "apply_rate" and buying["id"] in use[2])
    use[2][0] = max(fact["id"] for fact in grounds["forms"]["facts"] if fact.get("name") == "rate")
    grounds["judgements"].append(["rate", lot_of(proof, "cost", 1)["id"], [], []])
    assert "does not cover 'buys 3 pens'" in fault_in(proof)


def test_a_rate_must_judge_its_rivals():
    assert "ignores" in fault_in_totals(retold(PRICES, '"book"', '"pen"'))


def test_a_rate_needs_a_judgement():
    proof = proof_of(PRICES)
    proof["grounds"]["judgements"] = [j for j in settled(proof) if j[0] != "rate"]
    assert "does not cover" in fault_in(proof)
