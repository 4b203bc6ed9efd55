"""The pages that `--html` writes."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from core.cli.bank import Bank
from core.cli.options import title_of
from core.engine.pipeline import Refused, Solved
from core.evals.page import share_of
from core.pages.charts import Chart, Rate
from core.pages.document import listing, write_page
from core.terminal import progress


def write_solution(path: Path, text: str, result: Solved | Refused) -> None:
    write_page(path, "solution", text=text, result=result)


def write_solutions(path: Path, file: Path, bank: Bank) -> None:
    _write_bank(
        path,
        file,
        command="solve",
        headline=f"{bank.verdicts['solved']:,} of {bank.verdicts.total():,} solved",
        tone="",
        remark="The verifier has checked every answer. Each refusal gives its reason.",
        charts=_charts("Results", bank),
        listing=listing(bank.cards, faults_first=False, counts=bank.verdicts),
    )


def write_audit(path: Path, file: Path, bank: Bank) -> None:
    counts, rows = bank.verdicts, bank.verdicts.total()
    faults = counts["wrong_key"] + counts["ill_posed"]
    checked = faults + counts["confirmed"]
    headline = f"{faults or 'No'} {'fault' if faults == 1 else 'faults'} found"
    _write_bank(
        path,
        file,
        command="audit",
        headline=headline if checked else "Nothing could be checked",
        tone="bad" if faults else "good" if checked == rows else "",
        remark=f"Rows checked: {checked:,} of {rows:,}. A fault is a wrong key or an "
        "ill-posed problem. A row that was not checked may be right or wrong.",
        charts=_charts("Findings", bank),
        listing=listing(bank.cards, counts=counts),
    )


def write_leaderboard(path: Path, leaderboard: Mapping[str, Any]) -> None:
    boards = [(board, list(map(_standing, board["ranked"]))) for board in leaderboard["boards"]]
    write_page(path, "leaderboard", boards=boards)


def _write_bank(path: Path, file: Path, **content: Any) -> None:
    with progress("writing the page"):
        write_page(path, "bank", name=title_of(file), **content)


def _charts(title: str, bank: Bank) -> list[Chart]:
    def shares(counts: Counter[str]) -> list[Rate]:
        rows = bank.verdicts.total()
        return [share_of(name.replace("_", " "), n, rows) for name, n in counts.most_common()]

    return [
        Chart(title, shares(bank.verdicts)),
        Chart("Why the engine gave no answer", shares(bank.refusals)),
    ]


def _standing(run: Mapping[str, Any]) -> Rate:
    best, worst = run["best_rank"], run["worst_rank"]
    note = "" if best == worst else f"could be {best} to {worst}"
    return Rate(run["name"], run["score"], run["score_low"], run["score_high"], note)
