"""The cards of a file's rows, gathered for `--html` in bounded memory."""

from collections import Counter
from typing import TYPE_CHECKING

from core.engine.pipeline import Refused, Solved
from core.files.rows import RowId
from core.pages.cards import MOST_CASES, Card, Fact, gist_of, refusal_group

if TYPE_CHECKING:
    from core.audit import Audited


class Bank:
    """Counts every card, and keeps those that a page could list."""

    def __init__(self) -> None:
        self.cards: list[Card] = []
        self.verdicts: Counter[str] = Counter()
        self.refusals: Counter[str] = Counter()
        self._faults = 0

    def add(self, card: Card | None) -> None:
        if card is None:
            return
        rivals = self._faults if card.is_fault else self.verdicts.total()  # faults may go first
        if rivals < MOST_CASES:
            self.cards.append(card)
        self._faults += card.is_fault
        self.verdicts[card.verdict] += 1
        self.refusals.update(card.groups.get("refusal", ()))


def solution_card(row_id: RowId, text: str, result: Solved | Refused) -> Card:
    groups = refusal_group(result)
    return Card(
        str(row_id), result.status, text, gist=gist_of(result), groups=groups, result=result
    )


def finding_card(row: "Audited") -> Card:
    entry, result = row.entry, row.result
    key = [Fact("key", entry.key, "\\" in entry.key)] if entry.key else []
    if result.status == "refused":
        gist, facts, evidence = gist_of(result), key, row.evidence
    else:  # its evidence is its steps, which the card shows anyway
        answer = gist_of(result)
        gist = f"{answer}, not {entry.key}" if row.finding == "wrong_key" else answer
        facts, evidence = [*key, Fact("answer", answer), Fact("reason", row.reason)], ()
    return Card(
        str(entry.id),
        row.finding,
        entry.problem,
        gist=f"{gist} (key rounded)" if row.rounded else gist,
        facts=[*facts, Fact("line", str(entry.line))],
        groups=refusal_group(result),
        result=result,
        evidence=evidence,
    )
