"""Each way of spoiling the graph or the steps of a proof must be caught. These are of format 1."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

import core
from core.engine.model.proof_format import proof_to_json
from core.engine.solver import prove
from tests.engine.verifier.edits import changed, leaves

STORED = Path(__file__).with_name("proof_v1.json")
LENGTHS = {"a": "17 feet", "b": "5 feet", "x": "? feet"}
RATIO = LENGTHS | {"x": "?"}
GRAPHS = {
    **{kind: ([f"{kind} a b -> x"], LENGTHS) for kind in ("add", "subtract", "compare_additive")},
    **{kind: ([f"{kind} a b -> x"], LENGTHS) for kind in ("remainder", "distance")},
    **{kind: ([f"{kind} a b -> x"], RATIO) for kind in ("divide", "divide_down", "divide_up")},
    **{
        kind: ([f"{kind} a b -> x"], LENGTHS | {"b": "5"})
        for kind in ("multiply", "apply_rate", "compare_multiplicative")
    },
    "transfer": (["transfer a c b -> x y"], LENGTHS | {"c": "2 feet", "y": "? feet"}),
    "equal": (["equal a -> x"], {"a": "17 feet", "x": "? inches"}),
    "square": (["square a -> x"], {"a": "17 feet", "x": "? square feet"}),
    "root": (["square x -> a"], {"a": "49 square feet", "x": "? feet"}),
    "cube root": (["cube x -> a"], {"a": "4913 cubic feet", "x": "? feet"}),
    "elimination": (["subtract x y -> b", "add x y -> a"], LENGTHS | {"y": "? feet"}),
}


@pytest.fixture
def proof_of(graph_of, units):
    def sound(*relations, **quantities):
        proof = proof_to_json(prove(graph_of(*relations, ask="x", **quantities), units))
        assert core.verify(proof) is None
        return proof

    return sound


@pytest.fixture(params=GRAPHS)
def proof(request, proof_of):
    relations, quantities = GRAPHS[request.param]
    return proof_of(*relations, **quantities)


@pytest.fixture
def stored():
    return json.loads(STORED.read_text("utf-8"))


def mutations(proof):
    """Change each number, id and unit on which the answer's truth depends, one at a time."""
    for path, value in leaves(proof):
        field = next(key for key in reversed(path) if isinstance(key, str))
        if field in ("value", "answer", "multiplier") and value is not None:
            others = [str(Fraction(value) + shift) for shift in (1, -1, Fraction(1, 1000))]
        elif field == "unit":
            others = ["miles", "hours", "cents per hour"]
        elif field in ("id", "target", "quantity", "operation", "equation", "inputs", "outputs"):
            others = [value + 1, value - 1, -1, 10**6]
        elif field in ("question", "irrelevant"):
            others = [value + 1, value - 1]
        else:
            others = []
        yield from ((path, other) for other in others)


def survivors(proof):
    return [change for change in mutations(proof) if not core.verify(changed(proof, *change))]


# These two changes give another sound proof: the same value, by way of another equation.
STILL_SOUND = {
    "equal": [(("operations", 1, "inputs", 0), 0)],
    "elimination": [(("steps", 1, "premises", 0, "operation"), 1)],
}


@pytest.mark.parametrize("name", GRAPHS)
def test_every_changed_number_id_and_unit(proof_of, name):
    relations, quantities = GRAPHS[name]
    assert survivors(proof_of(*relations, **quantities)) == STILL_SOUND.get(name, [])


def test_every_changed_number_id_and_unit_of_a_stored_proof(stored):
    assert len(list(mutations(stored))) > 200
    assert survivors(stored) == []


def test_a_proof_stored_in_version_1_still_holds(stored):
    assert (stored["schema_version"], stored["answer"]) == (1, "9")
    assert core.verify(stored) is None


def test_a_wrong_value_carried_through_to_the_answer(proof):
    right = proof["answer"]
    for shift in (1, -1):
        wrong = str(Fraction(right) + shift)
        steps = [s | {"value": wrong} if s["value"] == right else s for s in proof["steps"]]
        assert core.verify(proof | {"steps": steps, "answer": wrong})


def test_a_dropped_step(proof):
    steps = proof["steps"]
    for at in range(len(steps)):
        assert core.verify(proof | {"steps": steps[:at] + steps[at + 1 :]})


def test_a_repeated_step(proof):
    steps = proof["steps"]
    for at in range(len(steps)):
        assert core.verify(proof | {"steps": steps[: at + 1] + steps[at:]})


def test_steps_out_of_order(proof):
    assert core.verify(proof | {"steps": proof["steps"][::-1]})


def test_a_dropped_premise(proof):
    premises = proof["steps"][0]["premises"]
    assert core.verify(changed(proof, ("steps", 0, "premises"), premises[1:]))


@pytest.mark.parametrize(
    "proof",
    ["subtract", "divide", "divide_down", "divide_up", "remainder", "transfer", "elimination"],
    indirect=True,
)
def test_swapped_operands(proof):
    first, second, *rest = proof["operations"][0]["inputs"]
    assert core.verify(changed(proof, ("operations", 0, "inputs"), [second, first, *rest]))


def test_a_wrong_target_with_its_true_value(proof):
    step = proof["steps"][0]
    target = proof["quantities"][step["quantity"]]
    moved = {"target": target["id"], "answer": step["value"], "question": target["span"]}
    assert "target" in core.verify(proof | moved)


def test_a_number_that_is_not_in_the_text(proof):
    text = proof["text"].replace("17", "18").replace("49", "48")
    assert "the text says" in core.verify(proof | {"text": text})


def test_a_number_that_the_proof_ignores(proof):
    assert "not accounted for" in core.verify(proof | {"text": proof["text"] + "and six more"})


@pytest.mark.parametrize(
    ("value", "around"),
    [("5", "3[5]"), ("5", "[5].5"), ("5", "-[5]"), ("5", ".[5]"), ("5", "[2 and 3]")]
    + [("1", "m[one]y"), ("0", "s[no]w"), ("5", f"[{'-' * 5000}]")],
    ids=lambda text: text[:12],
)
def test_a_number_cut_out_of_something_else(proof_of, value, around):
    proof = proof_of("equal a -> x", a=value)
    start = len(proof["text"])
    proof["labels"] = [proof["quantities"][0]["span"], [start, start + len(around) - 2]]
    proof["text"] += around.replace("[", "").replace("]", "")
    proof["quantities"][0]["span"] = [start + around.index("["), start + around.index("]") - 1]
    fault = core.verify(proof)
    assert "only a piece" in fault or "the text says" in fault


@pytest.mark.parametrize("unit", ["feet", "pens", "gizmos", ""])
def test_another_unit_throughout(unit):
    text = "Ann has 3 pears. Ann has 4 pens. Ann eats 1 pear. How many pears does Ann have?"
    proof = core.solve(text, "v1").proof
    quantities = [quantity | {"unit": unit} for quantity in proof["quantities"]]
    edited = proof | {"quantities": quantities, "unit": unit}
    assert core.verify(edited)
    assert core.verify(edited | {"schema_version": 1})


def test_a_borrowed_unit_that_the_text_never_names(proof_of):
    proof = proof_of("equal a -> x", a="17 miles", x="? feet")
    assert "miles" in core.verify(proof | {"text": proof["text"].replace("miles", "     ")})


def test_a_count_that_is_allowed_to_be_negative(graph_of, units):
    amounts = {"a": "3 pears", "b": "7 pears", "x": "? pears"}
    graph = graph_of("subtract a b -> x", ask="x", signed="x", **amounts)
    assert "cannot be -4" in core.verify(proof_to_json(prove(graph, units)))


@pytest.mark.parametrize("relation", ["subtract a b -> y", "add y b -> a"])
def test_a_negative_count_hidden_by_leaving_out_its_step(proof_of, relation):
    proof = proof_of(relation, "equal a -> x", a="3", b="7", signed="y")
    proof["steps"] = [step for step in proof["steps"] if step["value"] != "-4"]
    assert "no step settles" in core.verify(proof)


def test_an_assumption_cannot_supply_any_number(stored):
    assert "assumed" in core.verify(changed(stored, ("quantities", 0, "assumption"), "I say so."))


def test_a_value_of_the_wrong_type_is_an_input_error(stored):
    for path, _ in leaves(stored):
        for wrong in (1.5, [[]]):
            with pytest.raises(core.InputError):
                core.verify(changed(stored, path, wrong))


def test_a_missing_field_is_an_input_error(stored):
    for field in stored:
        with pytest.raises(core.InputError, match=field):
            core.verify({key: value for key, value in stored.items() if key != field})


@pytest.mark.parametrize(
    "answer",
    ["", "1/0", "1e1000000", "9.0", " 9", "9" * 5000, 9, None],
    ids=lambda value: repr(value)[:12],
)
def test_an_inexact_number_is_an_input_error(stored, answer):
    with pytest.raises(core.InputError, match="exact number"):
        core.verify(stored | {"answer": answer})


@pytest.mark.parametrize("version", [3, "1", True, None])
def test_another_version_is_an_input_error(stored, version):
    with pytest.raises(core.InputError, match="schema_version"):
        core.verify(stored | {"schema_version": version})


@pytest.mark.parametrize("value", [None, [], "proof", 7, {}])
def test_what_is_no_proof_is_an_input_error(value):
    with pytest.raises(core.InputError, match="not a proof"):
        core.verify(value)
