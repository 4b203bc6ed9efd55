"""The path that every word problem takes. `agreed_proof` shows all its stages.

text → statements → logical forms → MathProblemGraph → proof → answer
   parse          read           rules              solve   verify
"""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Literal

from core.common.canonical import printable
from core.common.collector import collector_paused
from core.common.errors import (
    NOWHERE,
    Code,
    InputError,
    Refusal,
    RefusalError,
    Span,
    ambiguous,
    unsupported,
)
from core.engine.diagnosis import Conflict, FlawError, Gap, diagnosing
from core.engine.loader import load_grammar
from core.engine.model.grounds import labels_of
from core.engine.model.proof import Proof
from core.engine.model.proof_format import proof_to_json
from core.engine.model.work import budget_for
from core.engine.parse.grammar import DEFAULT, Grammar
from core.engine.reading import Passage, Reading, passage_of, readings
from core.engine.rules import check_relevance, derive, grounds_of
from core.engine.solver import prove
from core.engine.units import Units, with_definitions
from core.engine.verifier import find_fault
from core.engine.wording import Explanation, explain, read_back
from core.engine.wording.choices import matching_choices
from core.engine.wording.numbers import ProofValues

# These refusals blame the story, which is fair only if no other reading of it has an answer.
FAULTS_OF_THE_STORY = (Code.UNDERDETERMINED, Code.IMPOSSIBLE, Code.CONTRADICTORY)

ENGINE_FAULT = "the engine failed on this text"

_Outcome = tuple[Reading, Proof | RefusalError]


class _DisagreementError(RefusalError):
    """Two readings of a text give different answers."""


@dataclass(frozen=True)
class Solved:
    """A word problem's answer, whose proof has passed the verifier.

    Attributes:
        value: The exact answer.
        unit: Its unit, such as "pears" or "miles per hour", or "" for a plain number.
        typed_proof: The proof as the engine's own objects. They may change between releases, so
            store `proof` instead.

    Example:
        >>> result = solve("Ann has 5 pears. Ann eats 2 pears. How many pears does Ann have?")
        >>> result.display, result.proof["answer"]
        ('3 pears', '3')
    """

    value: Fraction
    unit: str
    typed_proof: Proof = field(repr=False)
    status: Literal["solved"] = "solved"
    refusal: None = None

    @property
    def units(self) -> Units:
        """The built-in units, and those that the proof defines."""
        return with_definitions(self.typed_proof.definitions)

    @property
    def display(self) -> str:
        """The answer as people write it, such as "$0.30". It costs less than `explanation`."""
        return ProofValues(self.typed_proof, self.units).of(self.typed_proof.graph.target)

    @property
    def choice(self) -> str | None:
        """The letter of the choice that the answer is, if the problem lists choices."""
        return next(iter(matching_choices(self.typed_proof, self.units)), None)

    @cached_property
    def explanation(self) -> Explanation:
        """The answer, its steps, the reading and the assumptions, in plain words."""
        return explain(self.typed_proof, self.units)

    @property
    def proof(self) -> dict[str, Any]:
        """The proof as JSON values, for `verify` to recheck later."""
        proof = self.typed_proof
        if proof.grounds is None:
            return proof_to_json(proof)
        # A stored proof also carries plain words for people, which are only now worth making.
        graph = replace(
            proof.graph,
            labels=labels_of(proof.grounds.forms),
            readings=tuple(read_back(proof.grounds.forms, self.units)),
            assumptions=self.explanation.assumptions,
        )
        return proof_to_json(replace(proof, graph=graph))

    def to_json(self) -> dict[str, Any]:
        """Return the answer and its explanation as JSON values, without the proof."""
        answer = {"status": self.status, "answer": str(self.value), "unit": self.unit}
        return answer | self.explanation.to_json()


@dataclass(frozen=True)
class Refused:
    """A word problem that gets no answer.

    Attributes:
        refusal: The reason, with its code and the span of the words at fault.
        evidence: What shows that the story itself is at fault, if the engine can show that.

    Example:
        >>> result = solve("Ann has 5 pears. Ann eats 7 pears. How many pears does Ann have?")
        >>> print(result.status, result.refusal.code)
        refused impossible
    """

    refusal: Refusal
    status: Literal["refused"] = "refused"
    value: None = None
    unit: None = None
    evidence: Gap | Conflict | None = field(default=None, repr=False, compare=False)

    def to_json(self) -> dict[str, Any]:
        """Return the status and the refusal as JSON values."""
        return {"status": self.status, "refusal": self.refusal.to_json()}


def solve(text: str, grammar: str | Path = DEFAULT) -> Solved | Refused:
    """Solve a word problem, or say why it cannot be solved.

    Args:
        text: The whole problem, with its question.
        grammar: "english", "v1", or the path of a folder of grammar pages.

    Returns:
        `Solved`, with the answer and its proof, or `Refused`, with the reason. Bad text of any
        kind gives a refusal, and never an exception.

    Raises:
        InputError: If the grammar cannot be loaded.

    Example:
        >>> result = solve("Ann has 5 pears. Ann eats 2 pears. How many pears does Ann have?")
        >>> result.status, result.value, result.unit
        ('solved', Fraction(3, 1), 'pears')
        >>> solve("Ann has some pears. How many pears does Ann have?").status
        'refused'
    """
    return solve_with(text, load_grammar(grammar))


def solve_with(text: str, grammar: Grammar) -> Solved | Refused:
    """Solve a word problem with a loaded grammar, turning every failure into a refusal."""
    if not isinstance(text, str):  # such as the None or NaN of an empty cell
        message = f"a problem is text, and not {type(text).__name__}"
        return Refused(Refusal(Code.OUT_OF_GRAMMAR, message, NOWHERE))
    try:
        with collector_paused():
            proof = _as_story_or_table(passage_of(printable(text), grammar), grammar)
    except FlawError as error:
        return Refused(error.refusal, evidence=error.evidence)
    except RefusalError as error:
        return Refused(error.refusal)
    except InputError as error:  # the proof is too large to check
        return Refused(Refusal(Code.TOO_LARGE, str(error), Span(0, len(text))))
    except Exception as error:  # a bug in the engine must not end a batch, or become an answer
        message = f"{ENGINE_FAULT} ({type(error).__name__}); please report this text"
        return Refused(Refusal(Code.VERIFICATION_FAILED, message, Span(0, len(text))))
    return Solved(proof.answer, proof.unit, proof)


def _as_story_or_table(passage: Passage, grammar: Grammar) -> Proof:
    """Return a text's proof as a story or, failing that, as a table. Raise the story's refusal."""
    try:
        return agreed_proof(passage, grammar)
    except RefusalError as error:
        if _is_final(error) or not grammar.lexicon.tables:
            raise
        try:
            return agreed_proof(passage, grammar.for_tables)
        except RefusalError as other:
            raise (other if other.refusal.code is Code.VERIFICATION_FAILED else error) from None


def _is_final(error: RefusalError) -> bool:
    """Say whether a story's refusal stands, whatever a table could make of the text.

    A table is one more reading, so it can neither mend a flaw nor choose between rival readings.
    """
    return isinstance(error, FlawError | _DisagreementError) or error.refusal.code is Code.TOO_LARGE


def agreed_proof(passage: Passage, grammar: Grammar) -> Proof:
    """Take a text through every stage, and return the proof of its first reading.

    Raises:
        RefusalError: If a stage refuses, or if two readings give different answers.
    """
    budget, units = budget_for(passage.text), grammar.lexicon.units
    apply_rules = partial(derive, rulebook=grammar.rulebook, lexicon=grammar.lexicon, budget=budget)
    outcomes: list[_Outcome] = []
    for reading in readings(passage, grammar, budget):  # parse, and read
        try:
            derivation = apply_rules(reading.forms)  # rules and totals
            with diagnosing(reading, derivation, apply_rules):
                proof = prove(derivation.graph, units, budget)  # solve
            check_relevance(derivation, proof)  # an unused number needs a reason to be unused
            proof = replace(proof, grounds=grounds_of(derivation, grammar))
            _check_choices(reading, proof, units)
            outcomes.append((reading, _verified(proof)))  # verify
        except RefusalError as error:
            if error.refusal.code not in FAULTS_OF_THE_STORY:
                raise
            if reading.skimmed:  # blame no story that was not all read
                raise unsupported("what this says", reading.skimmed) from None
            outcomes.append((reading, error.with_traceback(None)))
        _check_agreement(outcomes[0], outcomes[-1])
    _, first = outcomes[0]
    if isinstance(first, RefusalError):
        raise first
    return first


def _check_choices(reading: Reading, proof: Proof, units: Units) -> None:
    """Refuse a multiple-choice problem unless just one of its choices is the answer."""
    if choices := reading.forms.choices:
        letters, span = (
            matching_choices(proof, units),
            Span(choices[0].span.start, choices[-1].span.end),
        )
        answer = ProofValues(proof, units).of(proof.graph.target)
        if not letters:
            raise RefusalError(Code.CONTRADICTORY, f"no choice matches the answer, {answer}", span)
        if len(letters) > 1:
            raise ambiguous(f"the choices {' and '.join(letters)} all come to {answer}", span)


def _verified(proof: Proof) -> Proof:
    """Return a proof if the verifier accepts it, and otherwise refuse."""
    if fault := find_fault(proof, with_definitions(proof.definitions)):
        message = f"the proof failed its check: {fault}; please report this text"
        raise RefusalError(Code.VERIFICATION_FAILED, message, Span(0, len(proof.graph.text)))
    return proof


def _check_agreement(*outcomes: _Outcome) -> None:
    """Refuse if two readings give different answers, pointing at the first choice that differs."""
    answers = [(end.answer, end.unit) if isinstance(end, Proof) else None for _, end in outcomes]
    if answers[0] == answers[1]:
        return
    choices = list(zip(*(reading.choices for reading, _ in outcomes), strict=False))
    parted = next((pair for pair in choices if pair[0] != pair[1]), choices[-1])  # if worded alike
    told = [str(answer[0]) if answer else "no answer" for answer in answers]
    if told[0] == told[1]:  # only the units differ
        told = [f"{value} {unit}".strip() for value, unit in filter(None, answers)]
    rivals = [f"{words}, giving {end}" for (_, words), end in zip(parted, told, strict=True)]
    message = "two readings of this give different answers"
    raise _DisagreementError(Code.AMBIGUOUS, message, parted[0][0], rivals=tuple(rivals))
