"""The keys of word problems, their errata, and the verdict on the engine's answer."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

from core.audit.checking import judge_result
from core.engine.pipeline import Refused, Solved
from core.evals.data import refuse_bad_rows
from core.evals.verdicts import Mark, Verdict
from core.expr.errors import TooLargeError, UnreadableError
from core.files.rows import Row, RowError, RowId, read_rows
from core.grading.judge import Amount, read_key

Label = Amount | None  # None says that only a refusal is right

_FORMS = 'an amount such as 8, 3.5, "7/2" or "$7", or null'
_ALTERNATIVES = [f"any_of.{index}" for index in range(100)]


@dataclass(frozen=True)
class Labels:
    """The answers that a row allows, and those that are right. They differ after an erratum."""

    published: tuple[Label, ...]  # the row's `answer`, then the items of its `any_of`
    right: tuple[Label, ...]

    @classmethod
    def read(cls, row: Row, problem: str, errata: Mapping[RowId, Label]) -> "Labels":
        fields = ["answer", *takewhile(row.has, _ALTERNATIVES)]
        published = tuple(read_label(row, field, problem) for field in fields)
        return cls(published, (errata[row.id],) if row.id in errata else published)

    @property
    def is_corrected(self) -> bool:
        return self.right is not self.published

    def mark(self, mark_by: Callable[[Label], Mark]) -> Mark:
        """Mark an answer by each label. It is disputed if only an erratum makes it right."""
        found = _best(mark_by, self.right)
        if found.verdict is not Verdict.CORRECT or not self.is_corrected:
            return found
        is_published = _best(mark_by, self.published).verdict is Verdict.CORRECT
        return found if is_published else replace(found, verdict=Verdict.DISPUTED)


def _best(mark_by: Callable[[Label], Mark], labels: tuple[Label, ...]) -> Mark:
    marks = [mark_by(label) for label in labels]
    return next((mark for mark in marks if mark.verdict is Verdict.CORRECT), marks[0])


def read_label(row: Row, field: str, problem: str = "") -> Label:
    """Return a row's key, or raise `RowError` if it is not one amount."""
    if (written := row.key(field)) is None:
        return None
    try:
        return read_key(problem, written)
    except (UnreadableError, TooLargeError) as error:
        cause = f"the field {field!r} must be {_FORMS}, not {written[:40]!r}: {error}"
        raise RowError(cause) from None


def written(label: Label) -> str | None:
    return label.written if label else None


def read_errata(folder: Path) -> Mapping[RowId, Label]:
    """Return the right answer for each id whose published label is known to be wrong."""
    errata: dict[RowId, Label] = {}

    def keep(row: Row) -> None:
        row.text("why")  # an erratum without its reason could not be checked
        if row.id in errata:
            raise RowError(f"the id {row.id!r} is already used")
        errata[row.id] = read_label(row, "answer")

    if (path := folder / "errata.jsonl").exists():
        refuse_bad_rows(read_rows(path, keep))
    return errata


def verdict_on(problem: str, result: Solved | Refused, label: Label) -> Verdict:
    """Say whether the engine's result agrees with a label."""
    if result.status == "refused":
        return Verdict.REFUSED
    if label is None:
        return Verdict.WRONG
    found = Mark.of_grade(judge_result(problem, result, label)).verdict
    return found if found in (Verdict.CORRECT, Verdict.WRONG) else Verdict.UNDECIDED
