"""The pages that `--html` writes."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from core.auditing import Audited
from core.evals.page import share_of
from core.files.rows import BadRow, RowId
from core.pages.cards import Card, Fact, bad_row_card, gist_of, refusal_group
from core.pages.charts import Chart, Rate
from core.pages.document import listing, write_page
from core.pipeline import Refused, Solved


def write_solution(path: Path, text: str, result: Solved | Refused) -> None:
    write_page(path, "solution", text=text, result=result)


def write_solutions(
    path: Path, name: str, rows: Sequence[tuple[RowId, str, Solved | Refused] | BadRow]
) -> None:
    cards = [bad_row_card(row) if isinstance(row, BadRow) else _solution(*row) for row in rows]
    solved = sum(card.verdict == "solved" for card in cards)
    write_page(
        path,
        "bank",
        command="solve",
        name=name,
        headline=f"{solved:,} of {len(cards):,} solved",
        tone="",
        remark="The verifier has checked every answer. Each refusal gives its reason.",
        charts=_charts("Results", cards),
        listing=listing(cards, faults_first=False),
    )


def write_audit(path: Path, name: str, rows: Sequence[Audited | BadRow]) -> None:
    cards = [bad_row_card(row) if isinstance(row, BadRow) else _finding(row) for row in rows]
    counts = Counter(card.verdict for card in cards)
    faults = counts["wrong_key"] + counts["ill_posed"]
    checked = faults + counts["confirmed"]
    headline = f"{faults or 'No'} {'fault' if faults == 1 else 'faults'} found"
    write_page(
        path,
        "bank",
        command="audit",
        name=name,
        headline=headline if checked else "Nothing could be checked",
        tone="bad" if faults else "good" if checked == len(cards) else "",
        remark=f"Rows checked: {checked:,} of {len(cards):,}. A fault is a wrong key or an "
        "ill-posed problem. A row that was not checked may be right or wrong.",
        charts=_charts("Findings", cards),
        listing=listing(cards),
    )


def write_leaderboard(path: Path, leaderboard: Mapping[str, Any]) -> None:
    boards = [(board, list(map(_standing, board["ranked"]))) for board in leaderboard["boards"]]
    write_page(path, "leaderboard", boards=boards)


def _solution(row_id: RowId, text: str, result: Solved | Refused) -> Card:
    groups = refusal_group(result)
    return Card(
        str(row_id), result.status, text, gist=gist_of(result), groups=groups, result=result
    )


def _finding(row: Audited) -> Card:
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


def _charts(title: str, cards: Sequence[Card]) -> list[Chart]:
    def shares(names: Iterable[str]) -> list[Rate]:
        counts = Counter(names).most_common()
        return [share_of(name.replace("_", " "), count, len(cards)) for name, count in counts]

    refusals = (code for card in cards for code in card.groups.get("refusal", ()))
    return [
        Chart(title, shares(card.verdict for card in cards)),
        Chart("Why the engine gave no answer", shares(refusals)),
    ]


def _standing(run: Mapping[str, Any]) -> Rate:
    best, worst = run["best_rank"], run["worst_rank"]
    note = "" if best == worst else f"could be {best} to {worst}"
    return Rate(run["name"], run["score"], run["score_low"], run["score_high"], note)
