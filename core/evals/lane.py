"""What a kind of lane adds to the runner: its cases, its prompt and its scoring."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from core.common.canonical import read_exact
from core.engine.pipeline import Refused, Solved
from core.engine.portable import Engine
from core.evals.manifest import Manifest, Metrics
from core.evals.replies import Reply
from core.files.rows import BadRow, Layout, RowId

Notify = Callable[[str], None]  # tells the user something that does not stop the run


class Named(Protocol):
    @property
    def id(self) -> RowId: ...


Case = TypeVar("Case", bound=Named)


@dataclass(frozen=True)
class Options:
    """What the user chose. Each field is the command line's option of that name."""

    data: Path | None = None
    limit: int | None = None
    seed: int | None = None
    grammar: str | None = None
    subset: tuple[str, ...] = ()
    topic: tuple[str, ...] = ()
    shots: int | None = None
    train: Path | None = None
    layout: Layout = Layout()  # of --data: --column, --sheet, --decimal-mark and --encoding


@dataclass(frozen=True)
class Cases(Generic[Case]):
    selected: Sequence[Case]
    digest: str  # of the selected cases, however they were stored
    unreadable: Sequence[BadRow] = ()
    # Where cases go by several names: given the names in some responses, the id that each means.
    ids_named: Callable[[Set[str]], Mapping[str, RowId]] | None = None


@dataclass(frozen=True)
class Prompts:
    texts: Mapping[RowId, str]
    description: Mapping[str, Any]  # for the report; the same whichever cases are selected


@dataclass(frozen=True)
class Shown:
    """What `report.html` shows of a case, besides its row."""

    problem: str = ""
    key: str | None = None
    result: Solved | Refused | None = None  # the engine's
    is_latex: bool = False  # said of the problem, the key and the answer
    answer: str | None = None  # in full, where the row may clip it
    response: str | None = None  # the runner adds it


@dataclass(frozen=True)
class Outcome:
    row: Mapping[str, Any]  # the case's entry in the report
    counted_as: frozenset[str]  # the metrics to which it adds one
    groups: Mapping[str, Sequence[str]]  # {"shape": ["transfer"]} counts it under by_shape
    score: Fraction | None = None  # from 0 to 1, where a case can be partly right
    shown: Shown = Shown()

    def __post_init__(self) -> None:
        if self.score is not None and not 0 <= self.score <= 1:
            raise ValueError(f"a case's score must be from 0 to 1, not {self.score}")

    @property
    def entry(self) -> dict[str, Any]:
        """The row as the report holds it."""
        return {**self.row, **({} if self.score is None else {"score": str(Fraction(self.score))})}


class Lane(ABC, Generic[Case]):
    """Cases and lanes are sent to other processes, so both must be picklable."""

    takes: ClassVar[frozenset[str]]  # the fields of `Options` that mean something to this lane

    def __init__(self, manifest: Manifest, options: Options) -> None:
        self.manifest, self.options = manifest, options

    @abstractmethod
    def cases(self, notify: Notify) -> Cases[Case]: ...

    @abstractmethod
    def prompts(self, cases: Sequence[Case], notify: Notify) -> Prompts:
        """Called only when a model is to be asked."""

    @abstractmethod
    def solve(self, case: Case) -> Outcome:
        """Score the engine's own answer."""

    @abstractmethod
    def judge(self, case: Case, reply: Reply | None) -> Outcome:
        """Score a model's reply, which is None if the responses have none for this case."""

    @abstractmethod
    def metrics(self, outcomes: Sequence[Outcome]) -> Metrics: ...

    def digests(self, by_engine: bool) -> dict[str, str]:
        """Digests of whatever else, besides the cases, decides the results."""
        return {}


class GrammarLane(Lane[Case]):
    """A lane whose cases the engine reads as word problems, in the grammar that was chosen."""

    def __init__(self, manifest: Manifest, options: Options) -> None:
        super().__init__(manifest, options)
        self.engine = Engine(options.grammar or manifest.grammar)

    def digests(self, by_engine: bool) -> dict[str, str]:
        return {"grammar": self.engine.grammar.digest} if by_engine else {}


def tally(outcomes: Sequence[Outcome], *more: str) -> dict[str, int | Fraction]:
    """Return the metrics that every lane has, with a count of each name in `more`."""
    names = ("correct", "wrong", "refused", *more)
    counts = {name: sum(name in outcome.counted_as for outcome in outcomes) for name in names}
    total = len(outcomes)
    return {"cases_total": total, **counts, "correct_rate": share(counts["correct"], total)}


def score_of(entry: Mapping[str, Any]) -> Fraction:
    """Return a case's own score, or else 1 if it is right and 0 if it is not."""
    if "score" not in entry:
        return Fraction(entry["verdict"] in ("correct", "disputed"))
    if not 0 <= (score := read_exact(entry["score"])) <= 1:
        raise ValueError(f"a case's score must be from 0 to 1, not {score}")
    return score


def share(part: int | Fraction, whole: int | Fraction) -> Fraction:
    return Fraction(part, whole) if whole else Fraction(0)


def brief(result: Solved | Refused) -> dict[str, str]:
    """Return what a report keeps of the engine's result."""
    if result.status == "refused":
        return {"refusal": str(result.refusal.code)}
    return {"answer": str(result.value), "unit": result.unit}
