"""`core grammar coverage`: how much of a file a grammar answers, and what stops the rest."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from core.cli.options import (
    POSITIVE,
    column_option,
    decimal_mark_option,
    encoding_option,
    grammar_option,
    jobs_option,
    json_option,
    scheduler_option,
    sheet_option,
)
from core.cli.render import section, show_json
from core.files.decoding import Encoding
from core.terminal import complain, table
from core.terminal.launch import Exit

_RANKINGS = {
    "codes": "Refusals by code",
    "causes": "Commonest causes",
    "unknown_words": "Commonest unknown words",
    "unparsed_shapes": "Commonest unparsed shapes",
}


@click.command()
@click.argument("file", type=Path)
@grammar_option
@click.option("--top", type=POSITIVE, default=15, metavar="N", help="Entries in each ranking.")
@json_option
@jobs_option
@scheduler_option
@column_option
@sheet_option
@decimal_mark_option
@encoding_option
def coverage(
    file: Path,
    grammar: str,
    top: int,
    as_json: bool,
    jobs: int,
    scheduler: str | None,
    column: Sequence[str],
    sheet: str | None,
    decimal_mark: str | None,
    encoding: Encoding,
) -> Exit:
    """Count answers, wrong answers and refusals, and rank the causes of refusal.

    FILE has rows of {id, problem}, and any answer; - reads standard input.
    """
    from core.batch import Engine, Workers
    from core.evals.coverage import measure
    from core.files.columns import Layout

    layout = Layout.of(("problem",), column, sheet, decimal_mark, encoding)
    found = measure(file, layout, Engine(grammar), top, Workers(jobs, scheduler))
    for row in found["unreadable"]:
        complain(f"{file}:{row['line']}: {row['error']}")
    if as_json:
        show_json(found, indented=True)
    else:
        _show(found)
    return Exit.UNUSABLE if found["unreadable"] else Exit.PASSED


def _show(found: dict[str, Any]) -> None:
    total = found["counts"]["problems"] or 1
    shares = [(name, count, f"{count / total:.1%}") for name, count in found["counts"].items()]
    table(("", "count", "share"), shares)
    wrong = [f"{w['id']}: {w['answer']}, not {w['label'] or 'a refusal'}" for w in found["wrong"]]
    section("Wrong answers", wrong)
    for key, title in _RANKINGS.items():
        section(title, [f"{e['count']:5}  {e['text']}  (id {e['first_id']})" for e in found[key]])
