"""What a kind of lane adds to the runner: its cases and its scoring."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Protocol, TypeVar

from core.evals.manifest import Metrics
from core.files.rows import Row
from core.pipeline import Refused, Solved

Case = TypeVar("Case")


@dataclass(frozen=True)
class Outcome:
    row: Mapping[str, Any]  # the case's entry in the report
    counted_as: frozenset[str]  # the metrics to which it adds one
    groups: Mapping[str, Sequence[str]]  # {"shape": ["transfer"]} counts it under by_shape


class Lane(Protocol[Case]):
    """Cases and lanes are sent to other processes, so both must be picklable."""

    @property
    def id_field(self) -> str:
        """The field that names a case, in its file and in the report."""

    def digests(self) -> dict[str, str]:
        """Digests of whatever else, besides the cases, decides the results."""

    def read_case(self, row: Row) -> Case:
        """Raise `RowError` for a malformed case."""

    def score(self, case: Case) -> Outcome: ...

    def metrics(self, outcomes: Sequence[Outcome]) -> Metrics: ...


def tally(outcomes: Sequence[Outcome], *more: str) -> dict[str, int | Fraction]:
    """Return the metrics that every lane has, with a count of each name in `more`."""
    names = ("correct", "wrong", "refused", *more)
    counts = {name: sum(name in outcome.counted_as for outcome in outcomes) for name in names}
    total = len(outcomes)
    return {"cases_total": total, **counts, "correct_rate": share(counts["correct"], total)}


def share(part: int | Fraction, whole: int | Fraction) -> Fraction:
    return Fraction(part, whole) if whole else Fraction(0)


def brief(result: Solved | Refused) -> dict[str, str]:
    """Return what a report keeps of the engine's result."""
    if result.status == "refused":
        return {"refusal": str(result.refusal.code)}
    return {"answer": str(result.value), "unit": result.unit}
