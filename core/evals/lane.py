"""The one shape of a lane: how its cases are read or made, worded and marked."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, ClassVar, Generic

from core.engine.pipeline import Refused, Solved
from core.engine.portable import Engine
from core.evals.cases import Case, Cases, Key
from core.evals.manifest import Manifest, Metrics
from core.evals.options import Options
from core.evals.responses.saved import Reply
from core.evals.verdicts import Mark, Verdict
from core.files.rows import Row
from core.grading import grade
from core.grading.extract.boxes import find_boxes
from core.grading.extract.replies import visible
from core.working import Slip

Tally = Mapping[str, int | Fraction]  # sums over marks; a name that none of them counts gives 0

EXAMPLE_SEED = 1_000_000_007  # of generated examples: far from the seeds that people choose

_CLOSING_MARKS = " \t\r\n.$*\\])"  # what may follow a box that ends a reply


@dataclass(frozen=True)
class Shown:
    """What `report.html` shows of a case, besides its row."""

    problem: str = ""
    key: str | None = None
    result: Solved | Refused | None = None  # the engine's
    is_latex: bool = False  # said of the problem, the key and the answer
    answer: str | None = None  # in full, where the row may clip it
    response: str | None = None
    slips: Sequence[Slip] = ()  # in the response


class Lane(ABC, Generic[Key]):
    """A way to score cases. It needs `solve`, `judge`, and `read` or `generate` or both.

    The runner does the rest: options, prompts, samples, resuming, the gate and the report.
    A lane and its cases are sent to other processes, so both must be picklable.
    """

    # Among data (which needs `read`), seed (`generate`), grammar, subset, topic and tolerance.
    takes: ClassVar[frozenset[str]]
    id_fields: ClassVar[tuple[str, ...]] = ("id", "idx", "unique_id")  # the first that a row has
    takes_row_numbers: ClassVar[bool] = False  # from responses, even where the cases have names
    is_graded: ClassVar[bool] = False  # whether the engine's answers can earn a model's verdicts
    is_latex: ClassVar[bool] = False

    template: ClassVar[str] = "{problem}"
    # What a report says of that template. Runs are compared by it, so it must never change.
    template_record: ClassVar[Mapping[str, Any] | None] = None
    earlier_template: ClassVar[str | None] = None  # of stored runs that name no template
    shots: ClassVar[int] = 0
    shots_by: ClassVar[str | None] = None  # an axis on which an example must match its case
    shows_working: ClassVar[bool] = True  # in its examples; or else they give just the answer
    after_examples: ClassVar[str] = "\n\n"

    def __init__(self, manifest: Manifest, options: Options) -> None:
        self.manifest, self.options = manifest, options

    def read(self, row: Row) -> Case[Key]:
        """Return the case in a row of a file, or raise `RowError`."""
        raise NotImplementedError

    def generate(self, seed: int | None, count: int | None) -> Sequence[Case[Key]]:
        """Return cases made from a seed. None stands for the lane's usual seed or count."""
        raise NotImplementedError

    def select(self, cases: Sequence[Case[Key]], spread: bool = True) -> Sequence[Case[Key]]:
        """Return the cases that the options choose. Without `spread`, a limit takes the first."""
        limit = self.options.limit
        return [case for case in cases if limit is None or (case.place or 0) <= limit]

    def examples(self, count: int) -> Sequence[Case[Any]]:
        """Return up to so many examples for a prompt, when the user gives no training file."""
        return self.generate(EXAMPLE_SEED, count)

    def worked(self, case: Case[Key]) -> str:
        """Return the response that a case shows when it is an example."""
        return case.solution or boxed(case.gold or "")

    @abstractmethod
    def solve(self, case: Case[Key]) -> Mark:
        """Mark the engine's own answer."""

    @abstractmethod
    def judge(self, case: Case[Key], response: str) -> Mark:
        """Mark the text of a model's reply."""

    def mark(self, case: Case[Key], reply: Reply | None) -> Mark:
        """Mark a reply, which may be absent, failed or cut off."""
        if reply is None:
            return Mark(Verdict.MISSING)
        if reply.failure:
            return Mark(Verdict.FAILED, reason=reply.failure)
        # "The answer is 12" may have been about to be 125, and what follows a box may undo it.
        if reply.is_cut_off and not _ends_on_a_box(reply.text):
            return Mark(Verdict.TRUNCATED)
        found = _by_choice(case, reply.text, self.judge(case, reply.text))
        return Mark(Verdict.TRUNCATED) if reply.is_cut_off and not found.score else found

    def metrics(self, tally: Tally) -> Metrics:
        """Return the lane's own figures, from the sums of its marks' `counts`."""
        return {}

    def digests(self, cases: Cases, by_model: bool) -> dict[str, str]:
        """Return digests of whatever else, besides the cases, decides the results."""
        return {}

    def shown(self, case: Case[Key], mark: Mark) -> Shown:
        """Return what the page shows of a case."""
        return Shown(case.question, case.gold, mark.result, self.is_latex, mark.answer)


class GrammarLane(Lane[Key]):
    """A lane whose cases the engine reads as word problems, in the grammar that was chosen."""

    def __init__(self, manifest: Manifest, options: Options) -> None:
        super().__init__(manifest, options)
        self.engine = Engine(options.grammar or manifest.grammar)

    def digests(self, cases: Cases, by_model: bool) -> dict[str, str]:
        return {} if by_model else {"grammar": self.engine.grammar.digest}


def boxed(answer: object) -> str:
    return rf"\boxed{{{answer}}}"


def share(part: int | Fraction, whole: int | Fraction) -> Fraction:
    """Return part ÷ whole, or 0 if there is no whole."""
    return Fraction(part, whole) if whole else Fraction(0)


def _ends_on_a_box(response: str) -> bool:
    text = visible(response)
    boxes = find_boxes(text).closed
    return bool(boxes) and not text[boxes[-1].end :].strip(_CLOSING_MARKS)


def _by_choice(case: Case[Any], response: str, found: Mark) -> Mark:
    """Let a response give the right choice by its letter or by its value, whichever the gold is."""
    choices = case.choices.by_letter
    if found.score or not choices or not case.gold:
        return found
    letter = case.gold.strip("() ")
    others = [choices[letter]] if letter in choices else case.choices.letters_of(case.gold)
    if len(others) != 1:
        return found
    again = Mark.of_grade(grade(others[0], response, problem=case.question))
    if again.score or (again.verdict is Verdict.WRONG and found.verdict is not Verdict.WRONG):
        return replace(found, verdict=again.verdict, answer=again.answer, reason=again.reason)
    return found
