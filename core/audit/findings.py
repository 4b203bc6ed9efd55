"""Gives each row of a bank one finding, and accuses a story only with evidence."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from core.audit.checking import check_against
from core.common.canonical import printable
from core.common.errors import Code, Refusal, RefusalError
from core.engine.diagnosis import Conflict, FlawError, Gap
from core.engine.parse.grammar import Grammar
from core.engine.pipeline import FAULTS_OF_THE_STORY, Refused, Solved, agreed_proof
from core.engine.portable import Engine
from core.engine.reading import passage_of
from core.engine.wording.numbers import written
from core.files.columns import GROUPINGS
from core.files.rows import Row, RowId

SCHEMA_VERSION = 1

Finding = Literal["confirmed", "wrong_key", "ill_posed", "not_checked"]
FINDINGS: tuple[Finding, ...] = get_args(Finding)

_OF_VERDICT: dict[str, Finding] = {"confirmed": "confirmed", "contradicted": "wrong_key"}
_NOT_WHOLE = re.compile(r"[.,]0*[1-9]|/|frac|half|[¼-¾⅐-⅞]", re.IGNORECASE)  # 4.5, 9/2, 4½


@dataclass(frozen=True)
class Entry:
    """A row of a bank."""

    id: RowId
    line: int
    problem: str
    key: str | None
    groups: Mapping[str, str | None] = field(default_factory=dict)  # its topic and its grade


@dataclass(frozen=True)
class Audited:
    """The finding on a row, with the engine's result."""

    entry: Entry
    finding: Finding
    reason: str
    result: Solved | Refused
    rounded: bool = False
    evidence: tuple[str, ...] = ()  # the steps against a wrong key, or what shows a flaw

    def to_json(self) -> dict[str, Any]:
        """Return the row of `core audit --json`."""
        found = self.result.to_json() | {
            "schema_version": SCHEMA_VERSION,
            "id": self.entry.id,
            "key": self.entry.key,
            **self.entry.groups,
            "finding": self.finding,
            "reason": self.reason,
            "rounded": self.rounded,
            "evidence": list(self.evidence),
        }
        if self.finding == "wrong_key" and self.result.status == "solved":
            found["proof"] = self.result.proof
        return found


def read_entry(row: Row) -> Entry:
    """Read a row of a bank. Raise RowError if its problem or its key cannot be used."""
    groups = {name: row.group(name) for name in GROUPINGS if row.has(name)}
    return Entry(row.id, row.line, row.text("problem"), row.key("answer"), groups)


def audit_entry(engine: Engine, entry: Entry) -> Audited:
    """Solve a problem, and check its key or, if it is refused, look for a flaw in its story."""
    result = engine.solve(entry.problem)
    if result.status == "refused":
        flaw = _find_flaw(entry.problem, result.refusal, engine.grammar)
        if flaw is None or _is_excused(flaw, entry.key):
            reason = f"the engine gives no answer ({result.refusal.code}): {result.refusal.message}"
            return Audited(entry, "not_checked", reason, result)
        evidence = _describe_flaw(flaw, entry.problem, engine.grammar)
        return Audited(entry, "ill_posed", result.refusal.message, result, evidence=evidence)
    if entry.key is None:
        reason = f"the row has no key; the answer is {result.explanation.answer}"
        return Audited(entry, "not_checked", reason, result)
    checked = check_against(entry.problem, result, entry.key, "key")
    finding = _OF_VERDICT.get(checked.verdict, "not_checked")
    steps = result.explanation.steps if finding == "wrong_key" else ()
    return Audited(entry, finding, checked.reason, result, checked.rounded, steps)


def _is_excused(flaw: Gap | Conflict, key: str | None) -> bool:
    """Tell whether a whole key to an uneven share shows that a remainder was meant."""
    is_uneven = isinstance(flaw, Conflict) and flaw.is_uneven_share
    return is_uneven and key is not None and not _NOT_WHOLE.search(key)


def _find_flaw(text: str, refusal: Refusal, grammar: Grammar) -> Gap | Conflict | None:
    """Return the evidence for a refusal, if the engine has any against the story."""
    if refusal.code in (*FAULTS_OF_THE_STORY, Code.UNDEFINED_ENTITY):
        try:
            agreed_proof(passage_of(printable(text), grammar), grammar)
        except RefusalError as error:
            return error.evidence if isinstance(error, FlawError) else None
    return None


def _describe_flaw(flaw: Gap | Conflict, text: str, grammar: Grammar) -> tuple[str, ...]:
    """Quote the words of a conflict, or give the two ways to fill a gap."""
    text, units = printable(text), grammar.lexicon.units
    if isinstance(flaw, Conflict):
        return ("this cannot be true: " + ", ".join(f'"{span.of(text)}"' for span in flaw.spans),)
    lines = []
    for chosen, answer in flaw.witnesses:
        values = [f"{q.label} = {written(value, q.unit, text, units)}" for q, value in chosen]
        result = written(answer, flaw.unit, text, units)
        lines.append(f"with {' and '.join(values)}, the story holds and the answer is {result}")
    return tuple(lines)
