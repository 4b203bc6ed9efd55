"""The keys of word problems, their errata, and the verdict on the engine's answer."""

from collections.abc import Mapping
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


def corrected_verdict(
    problem: str, result: Solved | Refused, label: Label, right: Label
) -> Verdict:
    """Judge a result by the right answer, which is the label unless an erratum corrects it."""
    found = verdict_on(problem, result, right)
    if found is Verdict.CORRECT and right is not label:
        return found if verdict_on(problem, result, label) is found else Verdict.DISPUTED
    return found
