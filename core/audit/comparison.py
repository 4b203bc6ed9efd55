"""Finds the answers that one grammar gains, loses or changes against another."""

from dataclasses import dataclass
from typing import Any, Literal

from core.audit.checking import check_against
from core.audit.findings import Entry
from core.engine.pipeline import Refused, Solved
from core.engine.portable import Engine
from core.files.rows import Row

SCHEMA_VERSION = 1
CHANGES = ("gained", "lost", "changed")

Verdict = Literal["right", "wrong"]
Problem = tuple[Entry, bool]  # with whether its key is null, which says that it has no answer

_OF_CHECK: dict[str, Verdict] = {"confirmed": "right", "contradicted": "wrong"}


@dataclass(frozen=True)
class Outcome:
    """A grammar's result, and what the problem's key says of its answer."""

    result: Solved | Refused
    verdict: Verdict | None

    def to_json(self) -> dict[str, Any]:
        """Return the answer or the refusal as JSON values, with the verdict."""
        kept = ("status", "answer", "unit", "display", "refusal")
        found = {key: value for key, value in self.result.to_json().items() if key in kept}
        return found | {"verdict": self.verdict}


@dataclass(frozen=True)
class Difference:
    """A problem to which two grammars do not give the same answer."""

    entry: Entry
    old: Outcome
    new: Outcome

    @property
    def change(self) -> str:
        """One of `CHANGES`."""
        if self.old.result.status == "refused":
            return "gained"
        return "lost" if self.new.result.status == "refused" else "changed"

    @property
    def is_harmful(self) -> bool:
        """Whether an answer is newly wrong, or one has gone that no key shows to be wrong."""
        return self.new.verdict == "wrong" or (
            self.change != "gained" and self.old.verdict != "wrong" and self.new.verdict != "right"
        )

    def to_json(self) -> dict[str, Any]:
        """Return the row of `core grammar compare --json`."""
        return {
            "schema_version": SCHEMA_VERSION,
            "id": self.entry.id,
            "problem": self.entry.problem,
            "key": self.entry.key,
            "change": self.change,
            "harmful": self.is_harmful,
            "old": self.old.to_json(),
            "new": self.new.to_json(),
        }


def read_problem(row: Row, is_table: bool) -> Problem:
    """Read a row, which need have no key. A table's empty cell, unlike a null, says nothing."""
    has_key = row.has("answer")
    entry = Entry(row.id, row.line, row.text("problem"), row.key("answer") if has_key else None)
    return entry, has_key and not is_table and row.value("answer") is None


def compare(old: Engine, new: Engine, problem: Problem) -> Difference | None:
    """Solve a problem with two grammars, and return how their answers differ, if they do."""
    entry, has_no_answer = problem
    before, after = (engine.solve(entry.problem) for engine in (old, new))
    if (before.value, before.unit) == (after.value, after.unit):
        return None

    def outcome(result: Solved | Refused) -> Outcome:
        if entry.key is None:
            return Outcome(result, "wrong" if has_no_answer and result.status == "solved" else None)
        return Outcome(
            result, _OF_CHECK.get(check_against(entry.problem, result, entry.key).verdict)
        )

    return Difference(entry, outcome(before), outcome(after))
