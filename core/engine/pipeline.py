"""One path for every word problem: parse, read, apply the rules, solve, verify."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any, Literal

from core.common.budget import Budget
from core.common.canonical import printable
from core.common.errors import NOWHERE, Code, InputError, Refusal, RefusalError, Span, ambiguous
from core.engine.diagnosis import why_open, why_untrue
from core.engine.explain import Explanation, explain
from core.engine.model.grounds import Source, labels_of
from core.engine.model.proof import Proof
from core.engine.model.proof_format import proof_from_json, proof_to_json
from core.engine.model.proof_work import ProofBudget
from core.engine.model.work import budget_for
from core.engine.parse.grammar import BUILT_IN, DEFAULT, Grammar, load_grammar
from core.engine.reading import Reading, readings
from core.engine.rules import check_relevance, derive, grounds_of, miscitation
from core.engine.solver import OpenError, UntrueError, prove
from core.engine.units import load_units
from core.engine.verifier import find_fault
from core.engine.wording import read_back

# These blame the story, which is fair only if no other reading of it has an answer.
FAULTS_OF_THE_STORY = (Code.UNDERDETERMINED, Code.IMPOSSIBLE, Code.CONTRADICTORY)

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
        return proof_to_json(self._annotated())

    def to_json(self) -> dict[str, Any]:
        answer = {"status": self.status, "answer": str(self.value), "unit": self.unit}
        return answer | self.explanation.to_json()

    def _annotated(self) -> Proof:
        """Add the plain words that a stored proof carries for people. No check rests on them."""
        proof = self._proof
        if proof.grounds is None:
            return proof
        graph = replace(
            proof.graph,
            labels=labels_of(proof.grounds.forms),
            readings=tuple(read_back(proof.grounds.forms, load_units())),
            assumptions=self.explanation.assumptions,
        )
        return replace(proof, graph=graph)


@dataclass(frozen=True)
class Refused:
    """No answer, and the reason."""

    refusal: Refusal
    status: Literal["refused"] = "refused"
    value: None = None
    unit: None = None

    def to_json(self) -> dict[str, Any]:
        return {"status": self.status, "refusal": self.refusal.to_json()}


@dataclass(frozen=True)
class Recheck:
    """What came of checking a stored proof."""

    proof: Proof
    fault: str | None
    grammar: Grammar | None = None  # the one that its citations were checked against


def solve(text: str, grammar: str | Path = DEFAULT) -> Solved | Refused:
    """Solve a word problem, or say why not. `grammar` is "english", "v1" or a folder.

    Bad text gives a refusal. Only a grammar that cannot be loaded raises, with `InputError`.
    """
    return solve_with(text, load_grammar(grammar))


def verify(proof: dict[str, Any], grammar: str | Path | None = None) -> str | None:
    """Recheck a stored proof. Return what is wrong with it, or None if it holds.

    The rules and entries that it cites are checked against `grammar`, or else against the built-in
    grammar that wrote it, if this release has that very grammar.

    Raises `InputError` if the value is not a proof in a format that this release reads.
    """
    return recheck(proof, None if grammar is None else load_grammar(grammar)).fault


def recheck(stored: dict[str, Any], grammar: Grammar | None = None) -> Recheck:
    """Do what `verify` does, and also say what the proof was checked against."""
    budget = ProofBudget()
    proof = proof_from_json(stored, budget)
    fault = find_fault(proof, load_units(), budget)
    if fault or proof.grounds is None:
        return Recheck(proof, fault)
    grammar = grammar or _built_in(proof.grounds.grammar)
    if grammar:
        fault = miscitation(proof.grounds, grammar) or _misreading(proof, grammar)
    return Recheck(proof, fault, grammar)


def _built_in(source: Source) -> Grammar | None:
    grammar = load_grammar(source.name) if source.name in BUILT_IN else None
    return grammar if grammar and grammar.digest == source.digest else None


def _misreading(proof: Proof, grammar: Grammar) -> str | None:
    """Read the text again. The verifier has no syntax, so it cannot tell "more" from "less"."""
    result = solve_with(proof.graph.text, grammar)
    if isinstance(result, Refused):
        return f"the grammar {grammar.name} refuses this text: {result.refusal.message}"
    if (result.value, result.unit) != (proof.answer, proof.unit):
        answer = f"{result.value} {result.unit}".rstrip()
        return f"the grammar {grammar.name} reads this text otherwise, and gives {answer}"
    return None


def solve_with(text: str, grammar: Grammar) -> Solved | Refused:
    if not isinstance(text, str):  # such as the None or NaN of an empty cell
        message = f"a problem is text, and not {type(text).__name__}"
        return Refused(Refusal(Code.OUT_OF_GRAMMAR, message, NOWHERE))
    try:
        proof = agreed_proof(printable(text), grammar)
    except RefusalError as error:
        return Refused(error.refusal)
    except InputError as error:  # the proof is too large to check
        return Refused(Refusal(Code.TOO_LARGE, str(error), Span(0, len(text))))
    except OUR_FAULTS as error:
        # A fault of ours must not end a batch, or become an answer.
        message = f"{ENGINE_FAULT} ({type(error).__name__}); please report this text"
        return Refused(Refusal(Code.VERIFICATION_FAILED, message, Span(0, len(text))))
    return Solved(proof.answer, proof.unit, proof)


def agreed_proof(text: str, grammar: Grammar) -> Proof:
    """Prove every reading of a text. All that survive grammar and types must give one answer."""
    budget = budget_for(text)
    outcomes: list[tuple[Reading, Proof | RefusalError]] = []
    for reading in readings(text, grammar, budget):
        try:
            outcomes.append((reading, proof_of(reading, grammar, budget)))
        except RefusalError as error:
            if error.refusal.code not in FAULTS_OF_THE_STORY:
                raise
            outcomes.append((reading, error.with_traceback(None)))
        if _result(outcomes[0][1]) != _result(outcomes[-1][1]):
            raise _disagreement(outcomes[0], outcomes[-1])
    first = outcomes[0][1]
    if isinstance(first, RefusalError):
        raise first
    return first


def proof_of(reading: Reading, grammar: Grammar, budget: Budget) -> Proof:
    """Take one reading through the rules, the solver and the verifier."""
    lexicon = grammar.lexicon
    apply_rules = partial(derive, rulebook=grammar.rulebook, lexicon=lexicon, budget=budget)
    derivation = apply_rules(reading.forms)
    try:
        proof = prove(derivation.graph, lexicon.units, budget)
    except OpenError as error:
        raise why_open(reading, derivation, error.known, apply_rules) from None
    except UntrueError as error:
        raise why_untrue(reading, derivation, error) from None
    check_relevance(derivation, proof)
    proof = replace(proof, grounds=grounds_of(derivation, grammar))
    if fault := find_fault(proof, lexicon.units):
        message = f"the proof failed its check: {fault}; please report this text"
        raise RefusalError(Code.VERIFICATION_FAILED, message, Span(0, len(proof.graph.text)))
    return proof


def _result(outcome: Proof | RefusalError) -> tuple[Fraction, str] | None:
    return (outcome.answer, outcome.unit) if isinstance(outcome, Proof) else None


def _disagreement(*outcomes: tuple[Reading, Proof | RefusalError]) -> RefusalError:
    """Point at the first choice on which two readings part, and say what each gives."""
    choices = zip(*(reading.choices for reading, _ in outcomes), strict=False)
    parted = next(pair for pair in choices if pair[0] != pair[1])
    rivals = [
        f"{words}, giving {outcome.answer if isinstance(outcome, Proof) else 'no answer'}"
        for (_, words), (_, outcome) in zip(parted, outcomes, strict=True)
    ]
    return ambiguous("two readings of this give different answers", parted[0][0], *rivals)
