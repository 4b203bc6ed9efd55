"""One case as a page shows it, whichever command it comes from."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from core.common.errors import Span
from core.engine.model.proof import Proof
from core.engine.pipeline import Refused, Solved
from core.files.rows import BadRow
from core.working import Slip

MOST_CASES = 20_000  # on one page

_GOOD = ("correct", "confirmed", "solved")
_BAD = ("wrong", "wrong key", "flawed problem", "failed")
_DECLINED = ("refused", "not checked", "missing")
_NUMERAL = re.compile(r"\d+(?:[.,/]\d+)*")  # 1,250.5 or 3/4


@dataclass(frozen=True)
class Fact:
    """A named detail on a card."""

    name: str
    text: str
    is_latex: bool = False


@dataclass(frozen=True)
class Card:
    """A case, which a page shows as one line that opens."""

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
    slips: Sequence[Slip] = ()  # in the response
    shows_working: bool = True  # the steps of the result, or its refusal with the code

    @property
    def is_fault(self) -> bool:
        """Say whether the case needs attention, and so is listed first."""
        return self.verdict in (*_BAD, "bad_row", "unreadable row")


def tone(verdict: str) -> str:
    """Return the CSS class that colours a verdict."""
    if verdict in _GOOD:
        return "good"
    return "bad" if verdict in _BAD else "plain" if verdict in _DECLINED else "unsure"


def gist_of(result: Solved | Refused) -> str:
    """Return the answer, or the refusal's code in words."""
    if result.status == "solved":
        return result.explanation.answer
    return str(result.refusal.code).replace("_", " ")


def refusal_group(result: Solved | Refused | None) -> dict[str, Sequence[str]]:
    """Return the group by which a page filters a refusal, if the result is one."""
    return {"refusal": [str(result.refusal.code)]} if result and result.refusal else {}


def bad_row_card(row: BadRow) -> Card:
    """Return the card of a row that could not be read."""
    return Card(str(row.id), "bad_row", gist=f"line {row.line}", facts=[Fact("error", row.message)])


@dataclass(frozen=True)
class Stretch:
    """A part of a word problem's text that is all marked alike."""

    text: str
    roles: str  # of given, unused, numeral, question and fault, those that apply
    quantity: int | None


@dataclass(frozen=True)
class _Mark:
    span: Span
    role: str
    quantity: int | None = None


def stretches(text: str, result: Solved | Refused | None) -> list[Stretch]:
    """Cut a text at the ends of its marks. Without a proof, only numerals and a fault have any."""
    if isinstance(result, Solved):
        marks = _of_proof(result.typed_proof)
    else:
        marks = [_Mark(Span(*found.span()), "numeral") for found in _NUMERAL.finditer(text)]
        marks += [_Mark(result.refusal.span, "fault")] if result else []
    cuts = {0, len(text), *(end for mark in marks for end in mark.span if end < len(text))}
    ordered = sorted(cuts)
    covering: dict[int, list[_Mark]] = defaultdict(list)  # by the start of each stretch
    for mark in marks:
        first, last = (bisect_left(ordered, end) for end in mark.span)
        for start in ordered[first:last]:
            covering[start].append(mark)
    found = []
    for span in map(Span._make, pairwise(ordered)):
        over = covering[span.start]
        roles = " ".join(dict.fromkeys(mark.role for mark in over))
        found.append(Stretch(span.of(text), roles, over[0].quantity if over else None))
    return found


def _of_proof(proof: Proof) -> list[_Mark]:
    stated = [q for q in proof.graph.quantities if q.value is not None and not q.assumption]
    return [
        *(_Mark(q.span, "unused" if q.span in proof.irrelevant else "given", q.id) for q in stated),
        *(_Mark(span, "unused") for span in proof.irrelevant),
        _Mark(proof.graph.question, "question"),
    ]
