"""`core solve`: one problem, or a file of them."""

from pathlib import Path
from typing import Annotated

import typer

from core.cli.options import (
    DEFAULT_GRAMMAR,
    ColumnOption,
    GrammarOption,
    HtmlOption,
    JobsOption,
    JsonOption,
    SheetOption,
    check_page,
    given_text,
)
from core.cli.render import show_answer, show_refusal
from core.files.columns import Layout
from core.files.text import write_atomically
from core.model.canonical import json_document, json_line
from core.model.errors import InputError
from core.terminal import Exit, emit, warn


def solve(
    text: Annotated[
        str | None, typer.Argument(metavar="TEXT", help="The problem; - reads standard input.")
    ] = None,
    file: Annotated[
        Path | None,
        typer.Option(help="Rows of {id, problem}, in any format; - reads standard input."),
    ] = None,
    grammar: GrammarOption = DEFAULT_GRAMMAR,
    as_json: JsonOption = False,
    jobs: JobsOption = 1,
    proof: Annotated[
        Path | None, typer.Option(help="Write the proof here; - prints it in place of the answer.")
    ] = None,
    html: HtmlOption = None,
    column: ColumnOption = None,
    sheet: SheetOption = None,
) -> None:
    """Solve a word problem, or say why not."""
    check_page(html, file, proof)
    if text is not None and file is None:
        raise typer.Exit(_solve_text(given_text(text), grammar, as_json, proof, html))
    if text is not None or file is None:
        raise InputError("give either the problem's text, in quotes, or --file")
    if proof is not None:
        raise InputError("--proof writes the proof of one problem, so it cannot go with --file")
    from core.cli.solve_file import solve_file

    layout = Layout.of(("problem",), column, sheet, None)
    raise typer.Exit(solve_file(file, layout, grammar, as_json, jobs, html))


def _solve_text(
    text: str, grammar: str, as_json: bool, proof: Path | None, html: Path | None
) -> Exit:
    from core import pipeline

    result = pipeline.solve(text, grammar)
    if html:
        from core.cli.pages import write_solution

        write_solution(html, text, result)
    if proof is not None:
        if result.status == "refused":
            warn("no proof was written, because the problem was refused")
        elif str(proof) == "-":
            emit(json_document(result.proof))
            return Exit.PASSED
        else:
            write_atomically(proof, json_document(result.proof))
    if as_json:
        emit(json_line(result.to_json()))
    elif result.status == "solved":
        show_answer(result.explanation)
    else:
        show_refusal(result.refusal, text)
    return Exit.PASSED if result.status == "solved" else Exit.FAILED
