"""`python -m core.evals.run LANE/VERSION`: run a lane, write its report and apply its gate."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from core.evals.models.model import Model
from core.files.columns import Layout
from core.model.errors import InputError
from core.terminal import Exit, application, launch, say, warn


def run(
    lane: Annotated[str, typer.Argument(metavar="LANE/VERSION|FOLDER", help="The lane to run.")],
    out: Annotated[
        Path | None, Option(help="The report's folder, in place of runs/LANE/VERSION.")
    ] = None,
    data: Annotated[Path | None, Option(help="Score these cases, not the lane's.")] = None,
    column: Annotated[
        list[str] | None, Option(metavar="FIELD=NAME", help="A column of --data. Repeatable.")
    ] = None,
    sheet: Annotated[str | None, Option(help="The sheet of --data, if it is a workbook.")] = None,
    decimal_mark: Annotated[str | None, Option(help="That of --data, if it is in doubt.")] = None,
    subset: Annotated[
        list[str] | None, Option(help='Only this level, such as "Level 1". Repeatable.')
    ] = None,
    topic: Annotated[list[str] | None, Option(help="Only this topic. Repeatable.")] = None,
    limit: Annotated[
        int | None, Option(min=1, help="Only the first cases; of each level, if there are levels.")
    ] = None,
    seed: Annotated[int | None, Option(help="For a lane that generates its cases.")] = None,
    grammar: Annotated[str | None, Option(help="Use this grammar, not the lane's.")] = None,
    jobs: Annotated[int, Option(min=1, help="Processes that share the scoring.")] = 1,
    check: Annotated[
        bool, Option("--check", help="Also fail if the report is not the committed one.")
    ] = False,
    responses: Annotated[
        Path | None, Option(help="Grade this file's {id, response} rows, not the engine.")
    ] = None,
    model: Annotated[str | None, Option(help="Ask this model, not the engine.")] = None,
    api_url: Annotated[
        str | None, Option(help="Its OpenAI-compatible endpoint; or set OPENAI_BASE_URL.")
    ] = None,
    api_key: Annotated[str | None, Option(help="Its key; or set OPENAI_API_KEY.")] = None,
    shots: Annotated[
        int | None, Option(min=0, help="Examples in a MATH prompt.  [default: 4]")
    ] = None,
    train: Annotated[Path | None, Option(help="Take them from these training problems.")] = None,
    temperature: Annotated[float | None, Option(help="Sent only if given.")] = None,
    top_p: Annotated[float | None, Option(help="Sent only if given.")] = None,
    max_tokens: Annotated[int | None, Option(help="The most tokens in a response.")] = None,
    extra_body: Annotated[
        str, Option(metavar="JSON", show_default=False, help="More fields for each request.")
    ] = "{}",
    concurrency: Annotated[int, Option(help="Requests under way at once.")] = Model.concurrency,
    retries: Annotated[int, Option(help="More attempts at a failing request.")] = Model.retries,
    timeout: Annotated[float, Option(help="Seconds allowed to each attempt.")] = Model.timeout,
    early_stop: Annotated[
        list[Path] | None,
        Option(metavar="RUN", help="Stop once the top of these runs is out of reach. Repeatable."),
    ] = None,
    top: Annotated[int | None, Option(min=1, help="The places in that top.  [default: 5]")] = None,
) -> None:
    """Run a lane, write its report.json and report.html, and apply its gate."""
    from core.evals.lane import Options
    from core.evals.leaderboard.stopping import early_stop_of
    from core.evals.manifest import load_manifest
    from core.evals.page import write_report_page
    from core.evals.report import first_difference, write_report
    from core.evals.runner import run_lane
    from core.evals.summary import show_summary

    asked = Model(
        model or "",
        api_url,
        api_key,
        temperature=temperature,
        top_p=top_p,
        max_tokens=max_tokens,
        extra_body=_json(extra_body),
        concurrency=concurrency,
        retries=retries,
        timeout=timeout,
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
            subset=tuple(subset or ()),
            topic=tuple(topic or ()),
            shots=shots,
            train=train,
            layout=Layout.of((), column, sheet, decimal_mark),
        ),
        folder,
        warn,
        model=None if model is None else asked,
        responses=responses,
        jobs=jobs,
        early_stop=early_stop_of(early_stop or (), top),
    )
    # Compare before writing, since --out may be the lane's own folder.
    difference = first_difference(report, manifest.folder) if check else None
    written = write_report(report, folder)
    page = write_report_page(report, outcomes, folder)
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
        raise typer.Exit(Exit.UNUSABLE)
    passed = report["exit_criterion"]["passed"] and not difference
    raise typer.Exit(Exit.PASSED if passed else Exit.FAILED)


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"--extra-body is not valid JSON: {error}") from None


def main(arguments: Sequence[str] | None = None) -> None:
    app = application("Run a lane.")
    app.command()(run)
    launch(app, "python -m core.evals.run", arguments)


if __name__ == "__main__":
    main()
