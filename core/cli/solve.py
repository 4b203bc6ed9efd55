"""`core solve`: one problem, or a file of them."""

import json
import os
from functools import partial
from pathlib import Path

import click

from core.cli import options
from core.cli.launch import Exit
from core.cli.pages import BankPage, check_page
from core.cli.printing import (
    BAD_ROW,
    Printed,
    Style,
    print_rows,
    show_answer,
    show_json,
    show_refusal,
)
from core.common.canonical import json_document, json_line
from core.common.console import warn
from core.common.errors import InputError
from core.engine import pipeline
from core.engine.portable import Engine
from core.files.output import Guard, write_atomically
from core.files.rows import BadRow, Layout, Row, RowId
from core.files.text import STANDARD_INPUT
from core.pages.cards import Card, bad_row_card, gist_of, refusal_group
from core.pages.document import write_page
from core.parallel import Workers


@click.command(cls=options.TextCommand)
@click.argument("text", required=False)
@options.file_option("problem")
@options.grammar_option
@options.json_option
@click.option(
    "--proof",
    type=Path,
    metavar="OUT.json",
    help="Write the proof here; - prints it in place of the answer.",
)
@options.html_option
@options.workers_options
@options.layout_options("problem")
@options.force_option
def solve(
    text: str | None,
    file: Path | None,
    grammar: str,
    as_json: bool,
    proof: Path | None,
    html: Path | None,
    workers: Workers,
    layout: Layout,
    force: bool,
) -> Exit:
    """Solve a word problem, or say why not.

    TEXT is the problem; - reads standard input.
    """
    if text is not None and file is None:
        if os.path.isfile(text):  # noqa: PTH113 (Path's may raise)
            warn(f"{text} is taken as the problem's text; to solve the file's rows, use --file")
        problem = options.given_text(text, layout.encoding)
        check_page(html, Guard(force), "solve", problem, proof)
        if proof is not None and str(proof) != STANDARD_INPUT:
            Guard(force).check(proof, partial(_is_proof_of, problem), option="--proof")
        return _solve_text(problem, grammar, as_json, proof, html)
    if text is not None or file is None:
        raise InputError("give either the problem's text, in quotes, or --file")
    if proof is not None:
        raise InputError("--proof writes the proof of one problem, so it cannot go with --file")
    page = BankPage("solve", file)
    check_page(html, Guard(force, [file]), "solve", page.title)
    work = partial(_solve_row, Engine(grammar), Style.of(as_json), html is not None)
    counts = print_rows(
        work, file, _read_problem, layout, workers, "solving", lambda row: page.add(row.card)
    )
    warn(f"{counts['solved']} solved, {counts['refused']} refused, {counts[BAD_ROW]} unreadable")
    if html:
        remark = "The verifier has checked every answer. Each refusal gives its reason."
        page.write(html, f"{counts['solved']:,} of {counts.total():,} solved", remark)
    return Exit.UNUSABLE if counts[BAD_ROW] else Exit.PASSED


def _is_proof_of(problem: str, path: Path) -> bool:
    try:
        stored = json.loads(path.read_bytes())
        return bool(stored["text"] == problem and stored.keys() >= {"schema_version", "answer"})
    except (ValueError, RecursionError, LookupError, TypeError):
        return False


def _solve_text(
    text: str, grammar: str, as_json: bool, proof: Path | None, html: Path | None
) -> Exit:
    result = pipeline.solve(text, grammar)
    if html:
        write_page(html, "solution", text=text, result=result)
    if proof is not None:
        if result.status == "refused":
            warn("no proof was written, because the problem was refused")
        elif str(proof) == STANDARD_INPUT:
            show_json(result.proof, indented=True)
            return Exit.PASSED
        else:
            write_atomically(proof, json_document(result.proof))
    if as_json:
        show_json(result.to_json())
    elif result.status == "solved":
        show_answer(result.explanation)
    else:
        show_refusal(result.refusal, text)
    return Exit.PASSED if result.status == "solved" else Exit.FAILED


def _read_problem(row: Row) -> tuple[RowId, str]:
    return row.id, row.text("problem")


def _solve_row(
    engine: Engine, style: Style, for_page: bool, row: tuple[RowId, str] | BadRow
) -> Printed:
    """Solve a row. Its card is slow to send between processes, so it is made only for a page."""
    if isinstance(row, BadRow):
        printed = style.bad_row(row, "unreadable")
        return printed._replace(card=bad_row_card(row) if for_page else None)
    row_id, text = row
    result = engine.solve(text)
    if style.as_json:
        output = json_line({"id": row_id} | result.to_json())
    elif result.status == "solved":
        output = style.row(row_id, (result.explanation.answer, "green"))
    else:
        output = style.row(row_id, f"refused ({result.refusal.code}): {result.refusal.message}")
    if not for_page:
        return Printed(output, (result.status,))
    gist, groups = gist_of(result), refusal_group(result)
    card = Card(str(row_id), result.status, text, gist=gist, groups=groups, result=result)
    return Printed(output, (result.status,), card=card)
