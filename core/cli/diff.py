"""`core diff`: a derivative with its steps, or the verdict on someone else's."""

import click

from core.cli import options
from core.cli.launch import Exit
from core.cli.printing import (
    section,
    show_json,
    show_refusal,
)
from core.common.console import say
from core.derivatives import differentiate, grade_derivative
from core.files.text import Encoding


@click.command(cls=options.TextCommand)
@click.argument("expression")
@click.option("--var", "variable", metavar="LETTER", help="By default x, or else the only letter.")
@click.option(
    "--response", metavar="TEXT", help="Grade this attempt instead; - reads standard input."
)
@options.json_option
@options.encoding_option
def diff(
    expression: str, variable: str | None, response: str | None, as_json: bool, encoding: Encoding
) -> Exit:
    """Differentiate step by step, and check the result.

    EXPRESSION is in LaTeX or Python syntax; - reads standard input.
    """
    options.check_one_stdin(expression, response, "the expression and --response")
    if response is None:
        return _differentiate(options.given_text(expression, encoding), variable, as_json)
    return _grade(
        options.given_text(expression, encoding),
        variable,
        options.given_text(response, encoding),
        as_json,
    )


def _differentiate(expression: str, variable: str | None, as_json: bool) -> Exit:
    result = differentiate(expression, variable)
    if as_json:
        show_json(result.to_json())
    elif result.refusal:
        show_refusal(result.refusal, expression)
    else:
        say(f"d/d{result.variable} [{result.expression}] = ", (f"{result.text}", "bold green"))
        say(("LaTeX: ", "bold"), f"{result.latex}")
        section("Steps", [f"{number}. {step}" for number, step in enumerate(result.steps, 1)])
    return Exit.FAILED if result.refusal else Exit.PASSED


def _grade(expression: str, variable: str | None, response: str, as_json: bool) -> Exit:
    result = grade_derivative(expression, variable, response)
    if as_json:
        show_json(result.to_json())
    else:
        say((result.verdict, "bold"), f": {result.reason}")
        if result.slip:
            say(("First slip: ", "bold"), f"{result.slip.left} ≠ {result.slip.right}")
    return Exit.PASSED if result.verdict == "correct" else Exit.FAILED
