"""Gives each row of a bank one finding. How findings are shown is the caller's business."""

import re
from dataclasses import dataclass
from typing import Any, Literal, get_args

from core.audit.checking import check_against
from core.audit.flaws import find_flaw, worded
from core.engine.diagnosis import Conflict, Gap
from core.engine.pipeline import Refused, Solved
from core.engine.portable import Engine
from core.files.rows import Row, RowId

SCHEMA_VERSION = 1

Finding = Literal["confirmed", "wrong_key", "ill_posed", "not_checked"]
FINDINGS: tuple[Finding, ...] = get_args(Finding)

_OF_VERDICT: dict[str, Finding] = {"confirmed": "confirmed", "contradicted": "wrong_key"}
_NOT_WHOLE = re.compile(r"[.,]0*[1-9]|/|frac|half|[¼-¾⅐-⅞]", re.IGNORECASE)  # 4.5, 9/2, 4½


@dataclass(frozen=True)
class Entry:
    id: RowId
    line: int
    problem: str
    key: str | None


@dataclass(frozen=True)
class Audited:
    entry: Entry
    finding: Finding
    reason: str
    result: Solved | Refused
    rounded: bool = False
    evidence: tuple[str, ...] = ()  # the steps against a wrong key, or what shows a flaw

    def to_json(self) -> dict[str, Any]:
        found = self.result.to_json() | {
            "schema_version": SCHEMA_VERSION,
            "id": self.entry.id,
            "key": self.entry.key,
            "finding": self.finding,
            "reason": self.reason,
            "rounded": self.rounded,
            "evidence": list(self.evidence),
        }
        if self.finding == "wrong_key" and self.result.status == "solved":
            found["proof"] = self.result.proof
        return found


def audit_entry(engine: Engine, entry: Entry) -> Audited:
    result = engine.solve(entry.problem)
    if result.status == "refused":
        flaw = find_flaw(entry.problem, result.refusal, engine.grammar)
        if flaw is None or _is_excused(flaw, entry.key):
            reason = f"the engine gives no answer ({result.refusal.code}): {result.refusal.message}"
            return Audited(entry, "not_checked", reason, result)
        evidence = worded(flaw, entry.problem, engine.grammar)
        return Audited(entry, "ill_posed", result.refusal.message, result, evidence=evidence)
    if entry.key is None:
        reason = f"the row has no key; the answer is {result.explanation.answer}"
        return Audited(entry, "not_checked", reason, result)
    checked = check_against(entry.problem, result, entry.key, "key")
    finding = _OF_VERDICT.get(checked.verdict, "not_checked")
    steps = result.explanation.steps if finding == "wrong_key" else ()
    return Audited(entry, finding, checked.reason, result, checked.rounded, steps)


def _is_excused(flaw: Gap | Conflict, key: str | None) -> bool:
    """A whole key to an uneven share shows that a remainder was meant."""
    is_uneven = isinstance(flaw, Conflict) and flaw.is_uneven_share
    return is_uneven and key is not None and not _NOT_WHOLE.search(key)


def read_entry(row: Row) -> Entry:
    return Entry(row.id, row.line, row.text("problem"), row.key("answer"))
