"""Fetches the evidence behind a refusal that blames the story, and puts it in words."""

from core.common.canonical import printable
from core.common.errors import Code, Refusal, RefusalError
from core.engine.diagnosis import Conflict, FlawError, Gap
from core.engine.parse.grammar import Grammar
from core.engine.pipeline import FAULTS_OF_THE_STORY, agreed_proof
from core.engine.wording.numbers import written


def find_flaw(text: str, refusal: Refusal, grammar: Grammar) -> Gap | Conflict | None:
    """Return the evidence for a refusal, if the engine has any against the story."""
    if refusal.code in (*FAULTS_OF_THE_STORY, Code.UNDEFINED_ENTITY):
        try:
            agreed_proof(printable(text), grammar)
        except RefusalError as error:
            return error.evidence if isinstance(error, FlawError) else None
    return None


def worded(flaw: Gap | Conflict, text: str, grammar: Grammar) -> tuple[str, ...]:
    """Quote the words of a conflict, or give the two ways to fill a gap."""
    text, units = printable(text), grammar.lexicon.units
    if isinstance(flaw, Conflict):
        return ("this cannot be true: " + ", ".join(f'"{span.of(text)}"' for span in flaw.spans),)
    lines = []
    for chosen, answer in flaw.witnesses:
        values = [f"{q.label} = {written(value, q.unit, text, units)}" for q, value in chosen]
        result = written(answer, flaw.unit, text, units)
        lines.append(f"with {' and '.join(values)}, the story holds and the answer is {result}")
    return tuple(lines)
