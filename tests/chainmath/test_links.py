"""The verifier rejects a chain's proof that was tampered with."""

from dataclasses import replace
from fractions import Fraction

import pytest

from core.chainmath.solving import questions_in, work_through
from core.engine.model.proof import Earlier
from core.engine.verifier.links import find_link_fault

EARLIER = Earlier({1: Fraction(48), 2: Fraction(15)}, {"en": 1, "de": 2})
BRANCH = "Si el resultado de la pregunta 1 es mayor que 2,5, súmale dos; si no, réstale 7."


def link_of(text):
    *_, link = work_through(questions_in(f"1. Take 48.\n2. Nimm 15.\n3. {text}"))
    return link


@pytest.mark.parametrize(
    ("text", "old", "new", "fault"),
    [
        (BRANCH, "pregunta 1", "pregunta 2", "the answer to question 2 is not 48"),
        (BRANCH, "pregunta 1", "pregunta 3", "not the answer to an earlier question"),
        (BRANCH, "2,5", "2.5", "the text says '2.5'"),
        (BRANCH, "dos", "mil", "the text says 'mil'"),
        (BRANCH, "7.", "7. 9", "'9' is not accounted for"),
        (BRANCH, "7.", "70.", "only a piece"),
        ("Double the answer two questions back.", "two", "  1", "question 2 is not 48"),
        ("Halve the answer to the latest question in German.", "German", "French", "earlier"),
        ("Double the previous result.", "Double", "Triple", "the text says 'Triple'"),
        ("Convert 2 hours to minutes.", "hours", "weeks", "in 'hours'"),
    ],
)
def test_another_text(units, text, old, new, fault):
    link = link_of(text)
    assert find_link_fault(link, EARLIER, units) is None
    graph = replace(link.proof.graph, text=text.replace(old, new))
    forged = replace(link, proof=replace(link.proof, graph=graph))
    assert fault in find_link_fault(forged, EARLIER, units)


@pytest.mark.parametrize(("changes", "kind"), [({1: 0, 50: 41}, "exceeds"), ({50: 41}, "choose")])
def test_the_other_branch(units, changes, kind):
    link = link_of(BRANCH)
    graph = link.proof.graph
    (addition,) = (op.outputs[0] for op in graph.operations if op.kind == "add")
    steps = tuple(
        step
        if step.quantity == addition
        else replace(step, value=changes.get(step.value, step.value))
        for step in link.proof.steps
    )
    forged = replace(link, proof=replace(link.proof, steps=steps, answer=Fraction(41)))
    assert f"({kind}) does not hold" in find_link_fault(forged, EARLIER, units)
