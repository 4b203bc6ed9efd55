"""Answers a prompt's questions in order, each with a verified proof or a refusal."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from fractions import Fraction

from core.chainmath.builder import Builder
from core.chainmath.grammar import Phrase, parse
from core.chainmath.prompt import Question, questions_in
from core.chainmath.tokens import LANGUAGES
from core.common.errors import Code, Refusal, RefusalError, Span, ambiguous, missing
from core.engine.model.proof import Earlier, Link
from core.engine.solver import OpenError, prove
from core.engine.units import load_units
from core.engine.verifier.links import find_link_fault


@dataclass(frozen=True)
class Solution:
    """Questions go by their numbers, in the order of the prompt."""

    answers: Mapping[int, Fraction]
    refused: Sequence[tuple[int, Refusal]]
    refusal: Refusal | None = None  # of the whole prompt


def solve_chain(prompt: str) -> Solution:
    """Answer a prompt from its text alone. Bad text gives refusals, and never an exception."""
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


def work_through(questions: Sequence[Question]) -> Iterator[Link | Refusal]:
    answers: dict[int, Fraction] = {}
    ledger = _Ledger(questions, answers)
    for question in questions:
        if isinstance(result := ledger.settle(question), Link):
            answers[question.number] = result.proof.answer
        yield result


def rework(
    questions: Sequence[Question], wanted: Set[int], given: Mapping[int, Fraction]
) -> dict[int, Fraction]:
    """Answer the wanted questions, where a reference means the answer given."""
    ledger, found = _Ledger(questions, given), {}
    for question in questions:
        if question.number not in wanted:
            ledger.pass_over(question)
        elif isinstance(result := ledger.settle(question), Link):
            found[question.number] = result.proof.answer
    return found


class _Ledger:
    """What the questions so far have established, and so what a reference means."""

    def __init__(self, questions: Sequence[Question], answers: Mapping[int, Fraction]) -> None:
        self.uses = Counter(question.number for question in questions)
        self.answers = answers
        self.passed: list[int] = []
        self.seen: set[int] = set()
        self.latest: dict[str, int] = {}  # the last question that is, or may be, in each language
        self.doubtful: set[int] = set()  # those whose language is not known
        self.number = 0

    def settle(self, question: Question) -> Link | Refusal:
        self._open(question)
        parses: Mapping[str, Phrase] = {}
        try:
            parses = parse(question.text)
            return self._agreed(question, parses)
        except RefusalError as error:
            return error.refusal
        finally:
            self._close(list(parses))

    def pass_over(self, question: Question) -> None:
        """Note only a question's language, by which a later one may cite it."""
        self._open(question)
        try:
            self._close(list(parse(question.text)))
        except RefusalError:
            self._close(())

    def _open(self, question: Question) -> None:
        self.number = question.number
        if self.passed and self.passed[-1] != self.number - 1:
            self.latest.clear()  # a question is missing or misplaced, and may have been the latest

    def _close(self, languages: Sequence[str]) -> None:
        """A question with no parse may be in any language."""
        self.passed.append(self.number)
        self.seen.add(self.number)
        self.latest |= dict.fromkeys(languages or LANGUAGES, self.number)
        if len(languages) != 1:
            self.doubtful.add(self.number)

    def _agreed(self, question: Question, parses: Mapping[str, Phrase]) -> Link:
        whole = Span(0, len(question.text))
        if self.uses[self.number] > 1:
            raise ambiguous(f"several questions have the number {self.number}", whole)
        first, *others = (self._link(question.text, *reading) for reading in parses.items())
        if any(other.proof.answer != first.proof.answer for other in others):
            raise ambiguous("the answer depends on which language this is", whole)
        return first

    def _link(self, text: str, language: str, phrase: Phrase) -> Link:
        units = load_units()
        builder = Builder(text, units, lambda reference: self._cite(reference, language))
        graph = builder.build(phrase)
        try:
            proof = prove(graph, units)
        except OpenError:  # as when the unknown of a riddle is multiplied by 0
            unknown = graph.quantities[graph.target if builder.unknown is None else builder.unknown]
            raise missing(unknown.label, unknown.span) from None
        link = Link(self.number, language, proof, frozenset(builder.cited), builder.measures)
        if fault := find_link_fault(link, Earlier(self.answers, self.latest), units):
            message = f"the proof does not hold: {fault}"
            raise RefusalError(Code.VERIFICATION_FAILED, message, phrase.span)
        return link

    def _cite(self, reference: Phrase, language: str) -> Fraction:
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

    def _question_named(self, reference: Phrase, language: str) -> int:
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

    def _latest(self, reference: Phrase, language: str) -> int:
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
