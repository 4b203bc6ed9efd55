"""`python -m core.evals.run LANE/VERSION`: run a lane, write its report and apply its gate."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
from click import IntRange, option

from core.cli.launch import Exit, launch
from core.cli.options import encoding_option_named, force_option
from core.common.console import say, warn
from core.common.errors import InputError
from core.evals.models.model import Model
from core.files.text import Encoding


@click.command()
@click.argument("lane", metavar="LANE/VERSION|FOLDER")
@option("--out", type=Path, help="The report's folder, in place of runs/LANE/VERSION.")
@force_option
@option("--data", type=Path, help="Score these cases, not the lane's.")
@option("--column", multiple=True, metavar="FIELD=NAME", help="A column of --data. Repeatable.")
@option("--sheet", help="The sheet of --data, if it is a workbook.")
@option("--decimal-mark", help="That of --data, if it is in doubt.")
@encoding_option_named("--encoding", "Of --data, --train and --responses, such as cp1252.")
@option("--subset", multiple=True, help='Only this level, such as "Level 1". Repeatable.')
@option("--topic", multiple=True, help="Only this topic. Repeatable.")
@option(
    "--limit",
    type=IntRange(min=1),
    metavar="N",
    help="Only the first cases; of each level, if there are levels.",
)
@option("--seed", type=int, help="For a lane that generates its cases.")
@option("--grammar", help="Use this grammar, not the lane's.")
@option(
    "--jobs", type=IntRange(min=1), default=1, metavar="N", help="Processes that share the scoring."
)
@option("--scheduler", metavar="ADDRESS", help="Score on this Dask cluster.")
@option("--check", is_flag=True, help="Also fail if the report is not the committed one.")
@option("--responses", type=Path, help="Grade this file's {id, response} rows, not the engine.")
@encoding_option_named("--responses-encoding", "Of --responses, if it is another.", default=None)
@option("--model", help="Ask this model, not the engine.")
@option("--api-url", help="Its OpenAI-compatible endpoint; or set OPENAI_BASE_URL.")
@option("--api-key", help="Its key; or set OPENAI_API_KEY.")
@option(
    "--shots", type=IntRange(min=0), metavar="N", help="Examples in a MATH prompt.  [default: 4]"
)
@option("--train", type=Path, help="Take them from these training problems.")
@option("--temperature", type=float, help="Sent only if given.")
@option("--top-p", type=float, help="Sent only if given.")
@option("--max-tokens", type=int, help="The most tokens in a response.")
@option("--extra-body", metavar="JSON", help="More fields for each request.")
@option("--concurrency", default=Model.concurrency, help="Requests under way at once.")
@option("--retries", default=Model.retries, help="More attempts at a failing request.")
@option("--timeout", type=float, default=Model.timeout, help="Seconds allowed to each attempt.")
@option(
    "--early-stop",
    type=Path,
    multiple=True,
    metavar="RUN",
    help="Stop once the top of these runs is out of reach. Repeatable.",
)
@option("--top", type=IntRange(min=1), metavar="N", help="The places in that top.  [default: 5]")
def run(
    lane: str,
    out: Path | None,
    force: bool,
    data: Path | None,
    column: Sequence[str],
    sheet: str | None,
    decimal_mark: str | None,
    encoding: Encoding,
    subset: tuple[str, ...],
    topic: tuple[str, ...],
    limit: int | None,
    seed: int | None,
    grammar: str | None,
    jobs: int,
    scheduler: str | None,
    check: bool,
    responses: Path | None,
    responses_encoding: Encoding | None,
    model: str | None,
    shots: int | None,
    train: Path | None,
    extra_body: str | None,
    early_stop: Sequence[Path],
    top: int | None,
    **request: Any,
) -> Exit:
    """Run a lane, write its report.json and report.html, and apply its gate."""
    from core.evals.lane import Options
    from core.evals.leaderboard.stopping import early_stop_of
    from core.evals.manifest import load_manifest
    from core.evals.report import first_difference
    from core.evals.runner import run_lane, write_run
    from core.evals.summary import show_summary
    from core.files.rows import Layout
    from core.parallel import Workers

    asked = Model(
        model or "", extra_body={} if extra_body is None else _json(extra_body), **request
    )
    if model is None and asked != Model(""):
        raise InputError("--api-url, --api-key and the other settings of a request need --model")
    manifest = load_manifest(lane)
    folder = out or manifest.default_out
    report, outcomes = run_lane(
        manifest,
        Options(
            data=data,
            limit=limit,
            seed=seed,
            grammar=grammar,
            subset=subset,
            topic=topic,
            shots=shots,
            train=train,
            layout=Layout.of((), column, sheet, decimal_mark, encoding),
        ),
        out,
        warn,
        Workers(jobs, scheduler),
        model=None if model is None else asked,
        responses=responses,
        responses_encoding=responses_encoding,
        early_stop=early_stop_of(early_stop, top),
        force=force,
    )
    # Compare before writing, since --out may be the lane's own folder.
    difference = first_difference(report, manifest.folder) if check else None
    written, page = write_run(report, outcomes, folder)
    show_summary(report)
    if difference:
        say(("FAIL  ", "bold red"), "the report differs from the committed one: ", difference)
    elif check:
        say(("pass  ", "green"), "the report equals the committed one")
    if "early_stop" in report:
        warn("to finish the run, give the same command without --early-stop and --top")
    elif model and (report["metrics"]["failed"] or report["metrics"]["missing"]):
        warn("the same command asks again, for just the cases that have no response")
    warn(f"wrote {written} and {page.name}")
    if report["unreadable"]:
        return Exit.UNUSABLE
    passed = report["exit_criterion"]["passed"] and not difference
    return Exit.PASSED if passed else Exit.FAILED


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"--extra-body is not valid JSON: {error}") from None


def main(arguments: Sequence[str] | None = None) -> None:
    launch(run, "python -m core.evals.run", arguments)


if __name__ == "__main__":
    main()
