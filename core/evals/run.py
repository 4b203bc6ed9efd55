"""`python -m core.evals.run LANE/VERSION`: run a lane, write its report and apply its gate."""

import json
from collections.abc import Sequence
from dataclasses import fields
from itertools import zip_longest
from pathlib import Path
from typing import Any

import click
from click import IntRange, option

from core.cli import options
from core.cli.launch import Exit, launch
from core.cli.options import POSITIVE, encoding_option_named
from core.common.console import say, warn
from core.common.errors import InputError
from core.evals import manifest, page, report, runner, summary
from core.evals.models.model import Model
from core.files.text import Encoding, read_text

_OF_MODEL = [field.name for field in fields(Model) if field.name not in ("name", "extra_body")]


@click.command()
@click.argument("lane", metavar="LANE/VERSION|FOLDER")
@option("--out", type=Path, help="The report's folder, in place of runs/LANE/VERSION.")
@options.force_option
@option("--check", is_flag=True, help="Also fail if the report is not the committed one.")
@option("--data", type=Path, help="Score these cases, not the lane's.")
@option("--dataset", metavar="NAME", help="What the leaderboard calls those cases.")
@options.column_option
@options.sheet_option
@options.decimal_mark_option
@encoding_option_named("--encoding", "Of the files that are read, such as cp1252.")
@option("--subset", multiple=True, help='Only this level, such as "Level 1". Repeatable.')
@option("--topic", multiple=True, help="Only this topic. Repeatable.")
@option("--limit", type=POSITIVE, metavar="N", help="Only so many cases; in MATH, of each level.")
@option("--seed", type=int, help="For a lane that generates its cases.")
@option("--grammar", help="Use this grammar, not the lane's.")
@option("--tolerance", metavar="E", help="The relative error allowed to a decimal, such as 0.01.")
@options.jobs_option
@options.scheduler_option
@option("--responses", type=Path, help="Grade these saved responses, not the engine.")
@encoding_option_named("--responses-encoding", "Of --responses, if it is another.", default=None)
@option("--model-name", metavar="NAME", help="What the leaderboard calls whoever gave them.")
@option("--first-id", type=IntRange(0, 1), help="The first row's number, if they give row numbers.")
@option("--model", help="Ask this model, not the engine.")
@option("--api-url", help="Its OpenAI-compatible endpoint; or set OPENAI_BASE_URL.")
@option("--api-key", help="Its key; or set OPENAI_API_KEY.")
@option(
    "--samples", type=POSITIVE, metavar="K", help="Responses to each case, for pass@k and maj@K."
)
@option("--system", metavar="TEXT", help="A system prompt.")
@option("--prompt", type=Path, metavar="FILE", help="A template that holds {problem}.")
@option("--shots", type=IntRange(min=0), metavar="N", help="Examples in a prompt; in MATH, 4.")
@option("--train", type=Path, help="Take them from these training problems.")
@option("--completions", is_flag=True, help="Use the completions endpoint, for a base model.")
@option("--stop", multiple=True, metavar="TEXT", help="End a response at this text. Repeatable.")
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
@option("--top", type=POSITIVE, metavar="N", help="The places in that top.  [default: 5]")
def run(
    lane: str,
    check: bool,
    model: str | None,
    extra_body: str | None,
    encoding: Encoding,
    responses_encoding: Encoding | None,
    **given: Any,
) -> Exit:
    """Run a lane, write its report.json and report.html, and apply its gate."""
    request = {name: given.pop(name) for name in _OF_MODEL}
    asked = Model(model or "", extra_body=_json(extra_body or "{}"), **request)
    if model is None and asked != Model(""):
        raise InputError("--api-url, --api-key and the other settings of a request need --model")
    found = manifest.load_manifest(lane)
    # Read before the run, since --out may be the lane's own folder.
    committed = found.folder / report.FILE
    expected = read_text(committed) if check and committed.is_file() else None
    result = runner.evaluate(
        lane,
        model=None if model is None else asked,
        encoding=encoding.name,
        responses_encoding=responses_encoding.name if responses_encoding else None,
        **given,
    )
    summary.show_summary(result)
    difference = _difference(committed, expected, report.encoded(result)) if check else None
    if difference:
        say(("FAIL  ", "bold red"), "the report differs from the committed one: ", difference)
    elif check:
        say(("pass  ", "green"), "the report equals the committed one")
    if "early_stop" in result:
        warn("to finish the run, give the same command without --early-stop and --top")
    elif model and (result["metrics"]["failed"] or result["metrics"]["missing"]):
        warn("the same command asks again, for just the cases that have no response")
    warn(f"wrote {(given['out'] or found.default_out) / report.FILE} and {page.FILE}")
    if result["unreadable"]:
        return Exit.UNUSABLE
    return Exit.PASSED if result["exit_criterion"]["passed"] and not difference else Exit.FAILED


def _difference(path: Path, expected: str | None, found: bytes) -> str | None:
    """Say where a committed report first differs from a new one, if it does."""
    if expected is None:
        return f"{path} does not exist"
    lines = found.decode().removesuffix("\n").split("\n")
    for number, (old, new) in enumerate(zip_longest(expected.split("\n"), lines), 1):
        if old != new:
            return f"{path}:{number} has {(old or '').strip()!r}, not {(new or '').strip()!r}"
    return None


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"--extra-body is not valid JSON: {error}") from None


def main(arguments: Sequence[str] | None = None) -> None:
    launch(run, "python -m core.evals.run", arguments)


if __name__ == "__main__":
    main()
