"""`python -m core.evals.run LANE/VERSION`: run a lane, write its report and apply its gate."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from core.evals.manifest import load_manifest
from core.evals.report import first_difference, write_report
from core.evals.runner import run_lane
from core.evals.summary import show_summary
from core.terminal import Exit, application, launch, say, warn


def run(
    lane: Annotated[str, typer.Argument(metavar="LANE/VERSION|FOLDER", help="The lane to run.")],
    out: Annotated[
        Path | None, typer.Option(help="The report's folder, in place of runs/LANE/VERSION.")
    ] = None,
    data: Annotated[Path | None, typer.Option(help="Score this file's cases.")] = None,
    grammar: Annotated[str | None, typer.Option(help="Use this grammar, not the lane's.")] = None,
    seed: Annotated[int | None, typer.Option(help="For a lane that generates its cases.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Score only the first cases.")] = None,
    jobs: Annotated[int, typer.Option(min=1, help="Processes that share the cases.")] = 1,
    check: Annotated[
        bool, typer.Option("--check", help="Also fail if the report is not the committed one.")
    ] = False,
) -> None:
    """Run a lane, write its report.json and apply its gate."""
    manifest = load_manifest(lane)
    if seed is not None:
        warn("--seed changes nothing here, because this lane reads its cases from a file")
    report = run_lane(replace(manifest, grammar=grammar or manifest.grammar), data, limit, jobs)
    # Compare before writing, since --out may be the lane's own folder.
    difference = first_difference(report, manifest.folder) if check else None
    written = write_report(report, out or Path("runs", manifest.lane, manifest.version))
    for row in report["unreadable"]:
        warn(("error: ", "bold red"), f"{data}:{row['line']}: {row['error']}")
    show_summary(report)
    if difference:
        say(("FAIL  ", "bold red"), "the report differs from the committed one: ", difference)
    elif check:
        say(("pass  ", "green"), "the report equals the committed one")
    warn(f"wrote {written}")
    if report["unreadable"]:
        raise typer.Exit(Exit.UNUSABLE)
    passed = report["exit_criterion"]["passed"] and not difference
    raise typer.Exit(Exit.PASSED if passed else Exit.FAILED)


def main(arguments: Sequence[str] | None = None) -> None:
    app = application("Run a lane.")
    app.command()(run)
    launch(app, "python -m core.evals.run", arguments)


if __name__ == "__main__":
    main()
