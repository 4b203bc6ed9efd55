"""`core leaderboard`: rank several runs."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from core.cli import options
from core.cli.launch import Exit
from core.cli.pages import check_page
from core.cli.printing import show_json
from core.common.console import say, table
from core.common.decimals import counted
from core.evals import rank_runs
from core.files.output import Guard
from core.files.text import Encoding
from core.pages.document import Rate, write_page


@click.command()
@click.argument("runs", type=Path, nargs=-1, required=True, metavar="RUN...")
@click.option(
    "--missing-as-wrong", is_flag=True, help="Also rank runs with failed or missing cases."
)
@options.json_option
@options.html_option
@options.encoding_option
@options.force_option
def leaderboard(
    runs: Sequence[Path],
    missing_as_wrong: bool,
    as_json: bool,
    html: Path | None,
    encoding: Encoding,
    force: bool,
) -> Exit:
    """Rank runs, and mark the ranks that the data cannot separate.

    A RUN is a report.json, its folder, or a folder of runs.
    """
    found = rank_runs(runs, missing_as_wrong=missing_as_wrong, encoding=encoding.name)
    if html:
        listed = (run for board in found["boards"] for run in board["ranked"] + board["unranked"])
        guard = Guard(force, [Path(run["report"]) for run in listed])
        check_page(html, guard, "leaderboard", "Leaderboard")
        boards = [(board, list(map(_standing, board["ranked"]))) for board in found["boards"]]
        write_page(html, "leaderboard", boards=boards, table=found["table"])
    if as_json:
        show_json(found, indented=True)
        return Exit.PASSED
    if has_several := len(found["table"]["benchmarks"]) > 1:
        _show_table(found["table"])
    for board in found["boards"]:
        if board["differs"]:
            say()
            say(("Not comparable with the first board: ", "yellow"), "; ".join(board["differs"]))
        _show(board, board["dataset"] if has_several else None)
    return Exit.PASSED


def _show_table(scores: Mapping[str, Any]) -> None:
    def cells(row: Mapping[str, Any]) -> list[str]:
        return ["-" if s is None else f"{s:.2%}" for s in (*row["scores"], row["average"])]

    header = "model", *(column["name"] for column in scores["benchmarks"]), "average"
    table(header, ((row["name"], *cells(row)) for row in scores["models"]))
    for note in scores["notes"]:
        say(("note: ", "yellow"), note)
    say()


def _show(board: Mapping[str, Any], dataset: str | None) -> None:
    name = f"{dataset} ({board['lane']})" if dataset else board["lane"]
    title = f"{name}, {counted(board['cases'], 'case')}"
    table((title, "rank", "could be", "score", "95% interval"), map(_row, board["ranked"]))
    if any(run["not_separated_from"] for run in board["ranked"]):
        say("~ too close to another run for the data to separate them")
    for run in board["unranked"]:
        say(("not ranked: ", "yellow"), f"{run['name']}: {run['reason']}")
    for note in board["notes"]:
        say(("note: ", "yellow"), note)


def _row(run: Mapping[str, Any]) -> tuple[str, ...]:
    best, worst = run["best_rank"], run["worst_rank"]
    return (
        run["name"],
        f"{'~' if run['not_separated_from'] else ''}{run['rank']}",
        f"{best}" if best == worst else f"{best} to {worst}",
        f"{run['score']:.2%}",
        f"{run['score_low']:.2%} to {run['score_high']:.2%}",
    )


def _standing(run: Mapping[str, Any]) -> Rate:
    best, worst = run["best_rank"], run["worst_rank"]
    note = "" if best == worst else f"could be {best} to {worst}"
    return Rate(run["name"], run["score"], run["score_low"], run["score_high"], note)
