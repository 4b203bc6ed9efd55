"""`core check`: a claimed answer against the proved one."""

from typing import Annotated

import typer

from core.cli.options import DEFAULT_GRAMMAR, GrammarOption, JsonOption, given_text
from core.cli.render import show_answer, show_refusal
from core.files.text import STANDARD_INPUT
from core.model.canonical import json_line
from core.model.errors import InputError
from core.terminal import Exit, emit, say

_STYLES = {"confirmed": "bold green", "contradicted": "bold red", "refused": "bold yellow"}


def check(
    text: Annotated[
        str, typer.Argument(metavar="TEXT", help="The problem; - reads standard input.")
    ],
    answer: Annotated[
        str,
        typer.Option(
            metavar="CLAIM",
            help="A number, a quantity or a whole response; - reads standard input.",
        ),
    ],
    grammar: GrammarOption = DEFAULT_GRAMMAR,
    as_json: JsonOption = False,
) -> None:
    """Confirm or contradict a claimed answer to a word problem."""
    from core import checking

    if text == answer == STANDARD_INPUT:
        raise InputError("only one of TEXT and --answer can read standard input")
    problem = given_text(text)
    found = checking.check(problem, given_text(answer), grammar)
    if as_json:
        emit(json_line(found.to_json()))
    elif found.result.status == "refused":
        say(("refused", _STYLES["refused"]), ": the problem has no proved answer to check against")
        show_refusal(found.result.refusal, problem)
    else:
        say((found.verdict, _STYLES[found.verdict]), f": {found.reason}")
        if found.verdict != "confirmed":
            show_answer(found.result.explanation)
    raise typer.Exit(Exit.PASSED if found.verdict == "confirmed" else Exit.FAILED)
