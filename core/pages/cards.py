"""One case as a page shows it, whichever command it comes from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from core.engine.pipeline import Refused, Solved
from core.files.rows import BadRow

MOST_CASES = 20_000  # on one page

_GOOD = ("correct", "confirmed", "solved")
_BAD = ("wrong", "wrong_key", "ill_posed", "failed")
_DECLINED = ("refused", "not_checked", "missing")


@dataclass(frozen=True)
class Fact:
    name: str
    text: str
    is_latex: bool = False


@dataclass(frozen=True)
class Card:
    id: str
    verdict: str
    problem: str = ""
    is_latex: bool = False  # or else it is a word problem, whose dollar signs are money
    gist: str = ""  # beside the verdict, while the card is closed
    facts: Sequence[Fact] = ()
    groups: Mapping[str, Sequence[str]] = field(default_factory=dict)
    result: Solved | Refused | None = None
    evidence: Sequence[str] = ()
    response: str = ""

    @property
    def is_fault(self) -> bool:
        return self.verdict in (*_BAD, "bad_row")


def tone(verdict: str) -> str:
    if verdict in _GOOD:
        return "good"
    return "bad" if verdict in _BAD else "plain" if verdict in _DECLINED else "unsure"


def gist_of(result: Solved | Refused) -> str:
    if result.status == "solved":
        return result.explanation.answer
    return str(result.refusal.code).replace("_", " ")


def refusal_group(result: Solved | Refused | None) -> dict[str, Sequence[str]]:
    return {"refusal": [str(result.refusal.code)]} if result and result.refusal else {}


def bad_row_card(row: BadRow) -> Card:
    return Card(str(row.id), "bad_row", gist=f"line {row.line}", facts=[Fact("error", row.message)])
