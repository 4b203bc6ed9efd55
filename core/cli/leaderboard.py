"""`core leaderboard`: rank several runs."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from core.cli.options import (
    check_page,
    encoding_option,
    html_option,
    json_option,
)
from core.cli.render import show_json
from core.files.decoding import Encoding
from core.files.overwriting import Guard
from core.terminal import say, table
from core.terminal.launch import Exit
from core.terminal.options import force_option


@click.command()
@click.argument("runs", type=Path, nargs=-1, required=True, metavar="RUN...")
@click.option(
    "--missing-as-wrong", is_flag=True, help="Also rank runs with failed or missing cases."
)
@json_option
@html_option
@encoding_option
@force_option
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
    from core.evals.api import rank_runs

    found = rank_runs(runs, missing_as_wrong=missing_as_wrong, encoding=encoding.name)
    if html:
        from core.cli.pages import write_leaderboard

        listed = (run for board in found["boards"] for run in board["ranked"] + board["unranked"])
        guard = Guard(force, [Path(run["report"]) for run in listed])
        check_page(html, guard, "leaderboard", "Leaderboard")
        write_leaderboard(html, found)
    if as_json:
        show_json(found, indented=True)
        return Exit.PASSED
    for board in found["boards"]:
        if board["differs"]:
            say()
            say(("Not comparable with the first board: ", "yellow"), "; ".join(board["differs"]))
        _show(board)
    return Exit.PASSED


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
