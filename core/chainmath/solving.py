"""Answers a prompt's questions in order, each with a verified proof or a refusal."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from fractions import Fraction

from core.chainmath.builder import GraphBuilder
from core.chainmath.grammar import LANGUAGES, Node, parse
from core.common import limits
from core.common.canonical import printable
from core.common.errors import NOWHERE, Code, Refusal, RefusalError, Span, ambiguous, missing
from core.engine.model.proof import Earlier, Link
from core.engine.solver import OpenError, prove
from core.engine.units import load_units
from core.engine.verifier.links import find_link_fault

_NUMBERED = re.compile(
    r"^ [^\S\n]* (?: Q | Question[ ] )? ([0-9]{1,9}) [.:)] (?= \s | $ )  # 7. or Q7:",
    re.MULTILINE | re.VERBOSE,
)
_INVISIBLE = re.compile("[\u00ad\u200b\ufeff\x1a]")  # what editors leave in a text


@dataclass(frozen=True)
class Question:
    """A question of a prompt, with its number."""

    number: int
    text: str


@dataclass(frozen=True)
class Solution:
    """The answers and refusals of a prompt, by the numbers of its questions and in its order."""

    answers: Mapping[int, Fraction]
    refused: Sequence[tuple[int, Refusal]]
    refusal: Refusal | None = None  # of the whole prompt


def solve_chain(prompt: str) -> Solution:
    """Answer a ChainMath prompt from its text alone, verifying a proof of each answer.

    Args:
        prompt: The questions, each beginning a line with its number. They may be in English,
            Spanish, French, German or Italian, and may refer to earlier answers.

    Returns:
        The `answers` by number, and the questions that were `refused`, each with its reason. If
        the whole prompt is unusable, `refusal` says why. Bad text never raises.

    >>> solve_chain("1. What is 6 times 7?\\n2. Halve the previous result.").answers
    {1: Fraction(42, 1), 2: Fraction(21, 1)}
    """
    try:
        questions = questions_in(prompt)
    except RefusalError as error:
        return Solution({}, (), error.refusal)
    answers, refused = {}, []
    for question, result in zip(questions, work_through(questions), strict=True):
        if isinstance(result, Link):  # only its answer is kept, since a proof is large
            answers[question.number] = result.proof.answer
        else:
            refused.append((question.number, result))
    return Solution(answers, refused)


def questions_in(prompt: str) -> list[Question]:
    """Split a prompt at the numbers of its questions. What precedes the first is not read."""
    if len(prompt) > limits.CHAIN_CHARACTERS:
        raise _too_large(f"{limits.CHAIN_CHARACTERS:,} characters")
    _, *pieces = _NUMBERED.split(_INVISIBLE.sub("", prompt), limits.CHAIN_QUESTIONS + 1)
    if len(pieces) > 2 * limits.CHAIN_QUESTIONS:
        raise _too_large(f"{limits.CHAIN_QUESTIONS:,} questions")
    if not pieces:
        message = 'there is no question: each must begin a line with its number, as "1. "'
        raise RefusalError(Code.OUT_OF_GRAMMAR, message, NOWHERE)
    return [normalised(int(n), text) for n, text in zip(pieces[::2], pieces[1::2], strict=True)]


def normalised(number: int, text: str) -> Question:
    """Return a question with single spaces and composed accents."""
    text = printable(" ".join(text.split()))
    # Composing accents is quadratic on a hostile run of them, and so long a text is refused anyway.
    too_long = len(text) > 2 * limits.CHAIN_QUESTION_CHARACTERS
    return Question(number, text if too_long else unicodedata.normalize("NFC", text))


def _too_large(limit: str) -> RefusalError:
    return RefusalError(Code.TOO_LARGE, f"the prompt has more than {limit}", NOWHERE)


def work_through(questions: Sequence[Question]) -> Iterator[Link | Refusal]:
    """Yield each question's verified proof, or its refusal."""
    answers: dict[int, Fraction] = {}
    history = _History(questions, answers)
    for question in questions:
        if isinstance(result := history.take(question), Link):
            answers[question.number] = result.proof.answer
        assert result is not None
        yield result


def rework(
    questions: Sequence[Question], wanted: Set[int], given: Mapping[int, Fraction]
) -> dict[int, Fraction]:
    """Answer the wanted questions, taking each reference to mean the answer that was given."""
    history = _History(questions, given)
    results = (history.take(question, solve=question.number in wanted) for question in questions)
    return {link.number: link.proof.answer for link in results if isinstance(link, Link)}


class _History:
    """What the questions so far have established, and so what a reference means."""

    def __init__(self, questions: Sequence[Question], answers: Mapping[int, Fraction]) -> None:
        self.uses = Counter(question.number for question in questions)
        self.answers = answers
        self.passed: list[int] = []
        self.seen: set[int] = set()
        self.latest: dict[str, int] = {}  # the last question that is, or may be, in each language
        self.doubtful: set[int] = set()  # those whose language is not known
        self.number = 0

    def take(self, question: Question, *, solve: bool = True) -> Link | Refusal | None:
        """Answer the next question, and note its language, by which a later one may cite it."""
        self.number = question.number
        if self.passed and self.passed[-1] != self.number - 1:
            self.latest.clear()  # a question is missing or misplaced, and may have been the latest
        parses: Mapping[str, Node] = {}
        try:
            parses = parse(question.text)
            return self._agreed(question, parses) if solve else None
        except RefusalError as error:
            return error.refusal
        finally:
            self.passed.append(self.number)
            self.seen.add(self.number)
            self.latest |= dict.fromkeys(parses or LANGUAGES, self.number)
            if len(parses) != 1:
                self.doubtful.add(self.number)

    def _agreed(self, question: Question, parses: Mapping[str, Node]) -> Link:
        """Prove a question in each language that parses it. All must give one answer."""
        whole = Span(0, len(question.text))
        if self.uses[self.number] > 1:
            raise ambiguous(f"several questions have the number {self.number}", whole)
        first, *others = (self._link(question.text, *reading) for reading in parses.items())
        if any(other.proof.answer != first.proof.answer for other in others):
            raise ambiguous("the answer depends on which language this is", whole)
        return first

    def _link(self, text: str, language: str, tree: Node) -> Link:
        """Build, solve and verify one parse."""
        units = load_units()
        builder = GraphBuilder(text, units, lambda reference: self._cite(reference, language))
        graph = builder.build(tree)
        try:
            proof = prove(graph, units)
        except OpenError:  # as when the unknown of a riddle is multiplied by 0
            unknown = graph.quantities[graph.target if builder.unknown is None else builder.unknown]
            raise missing(unknown.label, unknown.span) from None
        link = Link(self.number, language, proof, frozenset(builder.cited), builder.measures)
        if fault := find_link_fault(link, Earlier(self.answers, self.latest), units):
            message = f"the proof does not hold: {fault}"
            raise RefusalError(Code.VERIFICATION_FAILED, message, tree.span)
        return link

    def _cite(self, reference: Node, language: str) -> Fraction:
        """Return the earlier answer that a reference means."""
        cited, span = self._question_named(reference, language), reference.span
        if cited == self.number:
            raise _undefined("this is circular: the question refers to itself", span)
        if cited not in self.uses:
            raise _undefined(f"there is no question {cited}", span)
        if cited > self.number or cited not in self.seen:
            raise _undefined(f"this refers forward, to question {cited}", span)
        if cited not in self.answers:
            message = f"this depends on question {cited}, which was refused"
            raise RefusalError(Code.UNDERDETERMINED, message, span)
        return self.answers[cited]

    def _question_named(self, reference: Node, language: str) -> int:
        """Return the number of the question that a reference names."""
        if reference.meaning == "latest":
            return self._latest(reference, language)
        count = reference.parts[0].value if reference.parts else Fraction(1)
        if count is None or count.denominator != 1 or count < 0:
            raise _undefined(f"{count} does not count questions", reference.span)
        if reference.meaning == "numbered":
            return int(count)
        if count > len(self.passed):
            raise _undefined("this reaches back before the first question", reference.span)
        cited = self.number - int(count)
        if count and cited in self.uses and self.passed[-int(count)] != cited:
            raise ambiguous("the questions before this are not numbered in order", reference.span)
        return cited

    def _latest(self, reference: Node, language: str) -> int:
        """Resolve "the most recent question in French"."""
        wanted = reference.parts[0].meaning.removeprefix("in_")
        if wanted == language:
            raise ambiguous("this question is itself in that language", reference.span)
        if wanted not in self.latest:
            raise _undefined("no question in that language leads up to this", reference.span)
        if (cited := self.latest[wanted]) in self.doubtful:
            raise ambiguous(f"question {cited} may or may not be in that language", reference.span)
        return cited


def _undefined(message: str, span: Span) -> RefusalError:
    return RefusalError(Code.UNDEFINED_ENTITY, message, span)
