"""`core chain solve`: answer a prompt from its text alone."""

from pathlib import Path

import click

from core.cli.options import encoding_option
from core.common.errors import Code, InputError
from core.files.decoding import Encoding
from core.files.text import display_name, read_text
from core.terminal import emit, progress, warn
from core.terminal.launch import Exit

_MOST_SHOWN = 10


@click.command()
@click.argument("prompt", type=Path, metavar="PROMPT.txt")
@encoding_option
def solve(prompt: Path, encoding: Encoding) -> Exit:
    """Print a prompt's answers as JSON, and the reason for each refusal.

    PROMPT.txt has the questions; - reads standard input.
    """
    from core.chainmath.answer_sheet import SCHEMA_VERSION, json_number, sheet_bytes
    from core.chainmath.solving import solve_chain

    text = read_text(prompt, encoding)
    with progress("solving"):
        solution = solve_chain(text)
    if solution.refusal and solution.refusal.code is not Code.TOO_LARGE:
        raise InputError(f"{display_name(prompt)}: {solution.refusal.message}")
    sheet: dict[str, object] = {
        "schema_version": SCHEMA_VERSION,
        "answers": [{"id": n, "answer": json_number(v)} for n, v in solution.answers.items()],
        "refused": [{"id": n, "refusal": refusal.to_json()} for n, refusal in solution.refused],
    }
    if solution.refusal:
        sheet["refusal"] = solution.refusal.to_json()
        warn(("refused: ", "red"), solution.refusal.message)
    emit(sheet_bytes(sheet))
    for number, refusal in solution.refused[:_MOST_SHOWN]:
        warn((f"question {number} is refused: ", "red"), refusal.message)
    if len(solution.refused) > _MOST_SHOWN:
        warn(f"and so are {len(solution.refused) - _MOST_SHOWN} more")
    return Exit.FAILED if solution.refusal or solution.refused else Exit.PASSED
