"""`core solve`: one problem, or a file of them."""

import json
import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click

from core.cli.options import (
    TextCommand,
    check_page,
    column_option,
    encoding_option,
    given_text,
    grammar_option,
    html_option,
    jobs_option,
    json_option,
    scheduler_option,
    sheet_option,
    title_of,
)
from core.cli.render import show_answer, show_json, show_refusal
from core.common.errors import InputError
from core.files.decoding import Encoding
from core.files.overwriting import Guard
from core.files.text import STANDARD_INPUT, write_atomically
from core.terminal import warn
from core.terminal.launch import Exit
from core.terminal.options import force_option


@click.command(cls=TextCommand)
@click.argument("text", required=False)
@click.option(
    "--file", type=Path, help="Rows of {id, problem}, in any format; - reads standard input."
)
@grammar_option
@json_option
@click.option(
    "--proof",
    type=Path,
    metavar="OUT.json",
    help="Write the proof here; - prints it in place of the answer.",
)
@html_option
@jobs_option
@scheduler_option
@column_option
@sheet_option
@encoding_option
@force_option
def solve(
    text: str | None,
    file: Path | None,
    grammar: str,
    as_json: bool,
    proof: Path | None,
    html: Path | None,
    jobs: int,
    scheduler: str | None,
    column: Sequence[str],
    sheet: str | None,
    encoding: Encoding,
    force: bool,
) -> Exit:
    """Solve a word problem, or say why not.

    TEXT is the problem; - reads standard input.
    """
    if text is not None and file is None:
        if os.path.isfile(text):  # noqa: PTH113 (Path's may raise)
            warn(f"{text} is taken as the problem's text; to solve the file's rows, use --file")
        problem, guard = given_text(text, encoding), Guard(force)
        check_page(html, guard, "solve", problem, proof)
        if proof is not None and str(proof) != STANDARD_INPUT:
            guard.check(proof, partial(_is_proof_of, problem), option="--proof")
        return _solve_text(problem, grammar, as_json, proof, html)
    if text is not None or file is None:
        raise InputError("give either the problem's text, in quotes, or --file")
    if proof is not None:
        raise InputError("--proof writes the proof of one problem, so it cannot go with --file")
    from core.batch import Engine, Workers
    from core.cli.solve_file import solve_file
    from core.files.columns import Layout

    check_page(html, Guard(force, [file]), "solve", title_of(file))
    layout = Layout.of(("problem",), column, sheet, None, encoding)
    return solve_file(file, layout, Engine(grammar), Workers(jobs, scheduler), as_json, html)


def _is_proof_of(problem: str, path: Path) -> bool:
    try:
        stored = json.loads(path.read_bytes())
        return bool(stored["text"] == problem and stored.keys() >= {"schema_version", "answer"})
    except (ValueError, RecursionError, LookupError, TypeError):
        return False


def _solve_text(
    text: str, grammar: str, as_json: bool, proof: Path | None, html: Path | None
) -> Exit:
    from core.engine import pipeline

    result = pipeline.solve(text, grammar)
    if html:
        from core.cli.pages import write_solution

        write_solution(html, text, result)
    if proof is not None:
        if result.status == "refused":
            warn("no proof was written, because the problem was refused")
        elif str(proof) == "-":
            show_json(result.proof, indented=True)
            return Exit.PASSED
        else:
            from core.common.canonical import json_document

            write_atomically(proof, json_document(result.proof))
    if as_json:
        show_json(result.to_json())
    elif result.status == "solved":
        show_answer(result.explanation)
    else:
        show_refusal(result.refusal, text)
    return Exit.PASSED if result.status == "solved" else Exit.FAILED
