"""One path for every word problem: parse, interpret, solve, verify."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from pathlib import Path
from typing import Any, Literal

from core.engine.explain import Explanation, explain
from core.engine.interpret import interpret
from core.engine.interpret.interpreter import Interpretation
from core.engine.interpret.ledger import NotPlainError, read_plainly
from core.engine.model.effort import Effort
from core.engine.model.proof import Proof
from core.engine.model.proof_format import proof_from_json, proof_to_json
from core.engine.parse.grammar import DEFAULT, Grammar, load_grammar
from core.engine.parse.parser import Parsed, parse
from core.engine.solver import prove
from core.engine.units import load_units
from core.engine.verifier import find_fault
from core.model.canonical import printable
from core.model.errors import NOWHERE, Code, MisreadingError, Refusal, RefusalError, Span, ambiguous

ENGINE_FAULT = "the engine failed on this text"
OUR_FAULTS = (
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    RecursionError,
    TypeError,
)


@dataclass(frozen=True)
class Solved:
    """A verified answer."""

    value: Fraction
    unit: str
    _proof: Proof = field(repr=False)
    status: Literal["solved"] = "solved"
    refusal: None = None

    @property
    def explanation(self) -> Explanation:
        """The answer, its steps, the reading and the assumptions, in plain words."""
        return explain(self._proof, load_units())

    @property
    def proof(self) -> dict[str, Any]:
        """The proof as JSON, for `verify` to recheck later."""
        return proof_to_json(self._proof)

    def to_json(self) -> dict[str, Any]:
        answer = {"status": self.status, "answer": str(self.value), "unit": self.unit}
        return answer | self.explanation.to_json()


@dataclass(frozen=True)
class Refused:
    """No answer, and the reason."""

    refusal: Refusal
    status: Literal["refused"] = "refused"
    value: None = None
    unit: None = None

    def to_json(self) -> dict[str, Any]:
        return {"status": self.status, "refusal": self.refusal.to_json()}


def solve(text: str, grammar: str | Path = DEFAULT) -> Solved | Refused:
    """Solve a word problem, or say why not. `grammar` is "english", "v1" or a folder.

    Bad text gives a refusal. Only a grammar that cannot be loaded raises, with `InputError`.
    """
    return solve_with(text, load_grammar(grammar))


def verify(proof: dict[str, Any]) -> str | None:
    """Recheck a stored proof. Return what is wrong with it, or None if it holds.

    Raises `InputError` if the value is not a proof in a format that this release reads.
    """
    return find_fault(proof_from_json(proof), load_units())


def solve_with(text: str, grammar: Grammar) -> Solved | Refused:
    if not isinstance(text, str):  # such as the None or NaN of an empty cell
        message = f"a problem is text, and not {type(text).__name__}"
        return Refused(Refusal(Code.OUT_OF_GRAMMAR, message, NOWHERE))
    try:
        proof = agreed_proof(printable(text), grammar)
    except RefusalError as error:
        return Refused(error.refusal)
    except OUR_FAULTS as error:
        # A fault of ours must not end a batch, or become an answer.
        message = f"{ENGINE_FAULT} ({type(error).__name__}); please report this text"
        return Refused(Refusal(Code.VERIFICATION_FAILED, message, Span(0, len(text))))
    return Solved(proof.answer, proof.unit, proof)


def agreed_proof(text: str, grammar: Grammar) -> Proof:
    """Prove every reading of a text. All that survive grammar and types must give one answer."""
    effort = Effort(text)
    parsed = parse(text, grammar, effort)
    if grammar.has_ledger and (proof := _plain_proof(text, parsed, grammar)):
        return proof
    proofs = (_proof(found, grammar) for found in _interpretations(text, parsed, grammar, effort))
    first = next(proofs)
    for other in proofs:
        if (first.answer, first.unit) != (other.answer, other.unit):
            raise _disagreement(first, other)
    return first


def interpretations(text: str, grammar: Grammar) -> Iterator[Interpretation]:
    """Yield each reading that survives grammar and types. If none does, raise the first's fault."""
    effort = Effort(text)
    yield from _interpretations(text, parse(text, grammar, effort), grammar, effort)


def _interpretations(
    text: str, parsed: Parsed, grammar: Grammar, effort: Effort
) -> Iterator[Interpretation]:
    sentences, labels, numbers = parsed
    readings = list(product(*sentences))
    fallen: list[RefusalError] = []
    for reading in readings:
        try:
            yield interpret(text, reading, labels, numbers, grammar.lexicon, effort)
        except MisreadingError as error:
            fallen.append(error.with_traceback(None))
    if len(fallen) == len(readings):
        raise fallen[0]


def _proof(interpretation: Interpretation, grammar: Grammar) -> Proof:
    if refusal := interpretation.unintroduced:
        raise RefusalError(refusal.code, refusal.message, refusal.span)
    graph = interpretation.graph
    proof = prove(graph, grammar.lexicon.units, interpretation.effort)
    interpretation.check_unused(proof)
    return _verified(proof, grammar)


def _plain_proof(text: str, parsed: Parsed, grammar: Grammar) -> Proof | None:
    """Try the short cut. It is for the interpreter to say why a problem is refused."""
    if any(len(readings) > 1 for readings in parsed.sentences):
        return None
    statements = [statement for (reading,) in parsed.sentences for statement in reading]
    try:
        graph, idle = read_plainly(text, statements, parsed.labels, grammar.lexicon)
        proof = prove(graph, grammar.lexicon.units)
        return _verified(proof, grammar) if idle.issuperset(proof.irrelevant) else None
    except (NotPlainError, RefusalError):
        return None


def _verified(proof: Proof, grammar: Grammar) -> Proof:
    if fault := find_fault(proof, grammar.lexicon.units):
        message = f"the proof does not hold: {fault}"
        raise RefusalError(Code.VERIFICATION_FAILED, message, proof.graph.question)
    return proof


def _disagreement(first: Proof, second: Proof) -> RefusalError:
    own = [
        [r for r in a.graph.readings if r not in b.graph.readings]
        for a, b in ((first, second), (second, first))
    ]
    rivals = [
        f"{'; '.join(r.meaning for r in readings)}, giving {proof.answer}"
        for readings, proof in zip(own, (first, second), strict=True)
    ]
    span = own[0][0].span if own[0] else first.graph.question
    return ambiguous("two readings of this give different answers", span, *rivals)
