"""`core grammar coverage`: how much of a file a grammar answers, and what stops the rest."""

from pathlib import Path
from typing import Annotated, Any

import typer

from core.cli.options import (
    DEFAULT_GRAMMAR,
    ColumnOption,
    DecimalMarkOption,
    GrammarOption,
    JobsOption,
    JsonOption,
    SheetOption,
)
from core.cli.render import section
from core.files.columns import Layout
from core.model.canonical import json_document
from core.terminal import Exit, emit, table, warn

_RANKINGS = {
    "codes": "Refusals by code",
    "causes": "Commonest causes",
    "unknown_words": "Commonest unknown words",
    "unparsed_shapes": "Commonest unparsed shapes",
}


def coverage(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="Rows of {id, problem}, and any answer.")
    ],
    grammar: GrammarOption = DEFAULT_GRAMMAR,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="Entries in each ranking.")] = 15,
    as_json: JsonOption = False,
    jobs: JobsOption = 1,
    column: ColumnOption = None,
    sheet: SheetOption = None,
    decimal_mark: DecimalMarkOption = None,
) -> None:
    """Count answers, wrong answers and refusals, and rank the causes of refusal."""
    from core.batch import Engine
    from core.evals.coverage import measure

    layout = Layout.of(("problem",), column, sheet, decimal_mark)
    found = measure(file, layout, Engine(grammar), top, jobs)
    for row in found["unreadable"]:
        warn(("error: ", "bold red"), f"{file}:{row['line']}: {row['error']}")
    if as_json:
        emit(json_document(found))
    else:
        _show(found)
    raise typer.Exit(Exit.UNUSABLE if found["unreadable"] else Exit.PASSED)


def _show(found: dict[str, Any]) -> None:
    total = found["counts"]["problems"] or 1
    shares = [(name, count, f"{count / total:.1%}") for name, count in found["counts"].items()]
    table(("", "count", "share"), shares)
    wrong = [f"{w['id']}: {w['answer']}, not {w['label'] or 'a refusal'}" for w in found["wrong"]]
    section("Wrong answers", wrong)
    for key, title in _RANKINGS.items():
        section(title, [f"{e['count']:5}  {e['text']}  (id {e['first_id']})" for e in found[key]])
