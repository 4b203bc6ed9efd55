"""`core check`: a claimed answer against the proved one."""

import click

from core.cli.options import (
    TextCommand,
    encoding_option,
    given_text,
    grammar_option,
    json_option,
)
from core.cli.render import show_answer, show_json, show_refusal
from core.common.errors import InputError
from core.files.decoding import Encoding
from core.files.text import STANDARD_INPUT
from core.terminal import say
from core.terminal.launch import Exit

_STYLES = {"confirmed": "bold green", "contradicted": "bold red", "refused": "bold yellow"}


@click.command(cls=TextCommand)
@click.argument("text")
@click.option(
    "--answer",
    required=True,
    metavar="CLAIM",
    help="A number, a quantity or a whole response; - reads standard input.",
)
@grammar_option
@json_option
@encoding_option
def check(text: str, answer: str, grammar: str, as_json: bool, encoding: Encoding) -> Exit:
    """Confirm or contradict a claimed answer to a word problem.

    TEXT is the problem; - reads standard input.
    """
    from core.audit import checking

    if text == answer == STANDARD_INPUT:
        raise InputError("only one of TEXT and --answer can read standard input")
    problem = given_text(text, encoding)
    found = checking.check(problem, given_text(answer, encoding), grammar)
    if as_json:
        show_json(found.to_json())
    elif found.result.status == "refused":
        say(("refused", _STYLES["refused"]), ": the problem has no proved answer to check against")
        show_refusal(found.result.refusal, problem)
    else:
        say((found.verdict, _STYLES[found.verdict]), f": {found.reason}")
        if found.verdict != "confirmed":
            show_answer(found.result.explanation)
    return Exit.PASSED if found.verdict == "confirmed" else Exit.FAILED
