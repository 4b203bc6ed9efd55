"""`core leaderboard`: rank several runs."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from core.cli.options import HtmlOption, JsonOption, check_page
from core.model.canonical import json_document
from core.terminal import emit, say, table


def leaderboard(
    runs: Annotated[
        list[Path],
        typer.Argument(metavar="RUN...", help="A report.json, its folder, or a folder of runs."),
    ],
    missing_as_wrong: Annotated[
        bool,
        typer.Option("--missing-as-wrong", help="Also rank runs with failed or missing cases."),
    ] = False,
    as_json: JsonOption = False,
    html: HtmlOption = None,
) -> None:
    """Rank runs, and mark the ranks that the data cannot separate."""
    from core.evals.api import rank_runs

    found = rank_runs(runs, missing_as_wrong=missing_as_wrong)
    if html:
        from core.cli.pages import write_leaderboard

        listed = (run for board in found["boards"] for run in board["ranked"] + board["unranked"])
        check_page(html, *(Path(run["report"]) for run in listed))
        write_leaderboard(html, found)
    if as_json:
        emit(json_document(found))
        return
    for board in found["boards"]:
        if board["differs"]:
            say()
            say(("Not comparable with the first board: ", "yellow"), "; ".join(board["differs"]))
        _show(board)


def _show(board: Mapping[str, Any]) -> None:
    title = f"{board['lane']}, {board['cases']} case{'' if board['cases'] == 1 else 's'}"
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
