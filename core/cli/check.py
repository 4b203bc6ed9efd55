"""`core check`: a claimed answer against the proved one."""

import click

from core.audit import checking
from core.cli import options
from core.cli.launch import Exit
from core.cli.printing import (
    show_answer,
    show_json,
    show_refusal,
)
from core.common.console import say
from core.files.text import Encoding

_STYLES = {"confirmed": "bold green", "contradicted": "bold red", "refused": "bold yellow"}


@click.command(cls=options.TextCommand)
@click.argument("text")
@click.option(
    "--answer",
    required=True,
    metavar="CLAIM",
    help="A number, a quantity or a whole response; - reads standard input.",
)
@options.grammar_option
@options.json_option
@options.encoding_option
def check(text: str, answer: str, grammar: str, as_json: bool, encoding: Encoding) -> Exit:
    """Confirm or contradict a claimed answer to a word problem.

    TEXT is the problem; - reads standard input.
    """
    options.check_one_stdin(text, answer, "TEXT and --answer")
    problem = options.given_text(text, encoding)
    found = checking.check(problem, options.given_text(answer, encoding), grammar)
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
