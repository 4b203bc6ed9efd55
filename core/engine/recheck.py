"""Rechecks a stored proof: with the verifier, and then against the grammar that it cites."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from core.engine.loader import load_grammar
from core.engine.model.grounds import Source
from core.engine.model.proof import Proof
from core.engine.model.proof_format import proof_from_json
from core.engine.model.work import proof_budget
from core.engine.parse.grammar import BUILT_IN, Grammar
from core.engine.pipeline import Refused, solve_with
from core.engine.rules import miscitation
from core.engine.units import with_definitions
from core.engine.verifier import find_fault


@dataclass(frozen=True)
class Recheck:
    """The result of checking a stored proof."""

    proof: Proof
    fault: str | None  # None if the proof holds
    grammar: Grammar | None = None  # the one that its citations were checked against, if any


def verify(proof: dict[str, Any], grammar: str | Path | None = None) -> str | None:
    """Check a stored proof again.

    Args:
        proof: JSON values from `Solved.proof`, or from the file of `core solve --proof`.
        grammar: The name or folder of the grammar to check the cited rules and entries against.
            By default it is the built-in grammar that wrote the proof. If this release lacks
            that very grammar, the citations are taken on trust.

    Returns:
        None if the proof holds, and otherwise a sentence that says what is wrong with it.

    Raises:
        InputError: If the value is not a proof in a format that this release reads, if it is too
            large to check, or if the grammar cannot be loaded.

    Example:
        >>> import core
        >>> text = "Ann has 5 pears. Ann eats 2 pears. How many pears does Ann have?"
        >>> proof = core.solve(text).proof
        >>> core.verify(proof) is None
        True
        >>> core.verify(proof | {"answer": "4"})
        'the answer is not the value and unit of the quantity asked for'
    """
    return recheck(proof, None if grammar is None else load_grammar(grammar)).fault


def recheck(stored: dict[str, Any], grammar: Grammar | None = None) -> Recheck:
    """Check a stored proof as `verify` does, and also return it and the grammar that was used."""
    budget = proof_budget()
    proof = proof_from_json(stored, budget)
    try:
        units = with_definitions(proof.definitions)
    except ValueError as error:
        return Recheck(proof, f"a unit of the proof is not well defined: {error}")
    fault = find_fault(proof, units, budget)
    if fault or proof.grounds is None:
        return Recheck(proof, fault)
    grammar = grammar or _built_in(proof.grounds.grammar)
    if grammar:
        fault = miscitation(proof.grounds, grammar) or _misreading(proof, grammar)
    return Recheck(proof, fault, grammar)


def _built_in(source: Source) -> Grammar | None:
    """Return the built-in grammar with this name and digest, if there is one."""
    grammar = load_grammar(source.name) if source.name in BUILT_IN else None
    return grammar if grammar and grammar.digest == source.digest else None


def _misreading(proof: Proof, grammar: Grammar) -> str | None:
    """Solve the proof's text again, and describe any difference in the answer.

    The verifier has no syntax, so by itself it cannot tell "more" from "less".
    """
    result = solve_with(proof.graph.text, grammar)
    if isinstance(result, Refused):
        return f"the grammar {grammar.name} refuses this text: {result.refusal.message}"
    if (result.value, result.unit) != (proof.answer, proof.unit):
        answer = f"{result.value} {result.unit}".rstrip()
        return f"the grammar {grammar.name} reads this text otherwise, and gives {answer}"
    return None
