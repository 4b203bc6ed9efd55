"""Answer keys in a lane's cases, their errata, and the verdict on the engine's answer."""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path

from core.audit.checking import judge_result
from core.engine.pipeline import Refused, Solved
from core.evals.cases import read_cases
from core.expr.errors import TooLargeError, UnreadableError
from core.files.rows import Row, RowError, RowId
from core.grading import Verdict
from core.grading.judge import Amount, read_key

Label = Amount | None  # None says that only a refusal is right

_FORMS = 'an amount such as 8, 3.5, "7/2" or "$7", or null'


class Mark(StrEnum):
    """How the engine's result stands to a label."""

    CORRECT = "correct"
    WRONG = "wrong"
    DISPUTED = "disputed"  # it agrees with an erratum, and not with the label
    UNDECIDED = "undecided"
    REFUSED = "refused"


def read_label(row: Row, field: str, problem: str = "") -> Label:
    """Return a row's key, or raise RowError if it is not one amount."""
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
    path = folder / "errata.jsonl"
    return dict(read_cases(path, _erratum, "id")) if path.exists() else {}


def mark(problem: str, result: Solved | Refused, label: Label) -> Mark:
    """Say whether the engine's result agrees with a label."""
    if result.status == "refused":
        return Mark.REFUSED
    verdict = judge_result(problem, result, label).verdict if label else Verdict.INCORRECT
    return {Verdict.CORRECT: Mark.CORRECT, Verdict.INCORRECT: Mark.WRONG}.get(
        verdict, Mark.UNDECIDED
    )


def mark_corrected(problem: str, result: Solved | Refused, label: Label, right: Label) -> Mark:
    """Mark a result by the right answer, which is the label unless an erratum corrects it."""
    found = mark(problem, result, right)
    if found is Mark.CORRECT and right is not label and mark(problem, result, label) is not found:
        return Mark.DISPUTED
    return found


def _erratum(row: Row) -> tuple[RowId, Label]:
    row.text("why")  # an erratum without its reason could not be checked
    return row.id, read_label(row, "answer")
