"""`core diff`: a derivative with its steps, or the verdict on someone else's."""

from typing import Annotated

import typer

from core.cli.options import JsonOption, given_text
from core.files.text import STANDARD_INPUT
from core.model.canonical import json_line
from core.model.errors import InputError
from core.terminal import Exit, emit, say

# So that an expression may start with a minus sign.
SETTINGS = {"ignore_unknown_options": True}


def diff(
    expression: Annotated[
        str, typer.Argument(help="In LaTeX or Python syntax; - reads standard input.")
    ],
    variable: Annotated[
        str | None,
        typer.Option("--var", metavar="LETTER", help="By default x, or else the only letter."),
    ] = None,
    response: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="Grade this attempt instead; - reads standard input."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Differentiate step by step, and check the result."""
    if expression == response == STANDARD_INPUT:
        raise InputError("only one of the expression and --response can read standard input")
    if expression.startswith("--") and expression[2:3].isalpha():
        raise InputError(f"there is no option {expression}")
    if response is None:
        raise typer.Exit(_differentiate(given_text(expression), variable, as_json))
    raise typer.Exit(_grade(given_text(expression), variable, given_text(response), as_json))


def _differentiate(expression: str, variable: str | None, as_json: bool) -> Exit:
    from core.calculus import differentiate
    from core.cli.render import section, show_refusal

    result = differentiate(expression, variable)
    if as_json:
        emit(json_line(result.to_json()))
    elif result.refusal:
        show_refusal(result.refusal, expression)
    else:
        say(f"d/d{result.variable} [{result.expression}] = ", (f"{result.text}", "bold green"))
        say(("LaTeX: ", "bold"), f"{result.latex}")
        section("Steps", [f"{number}. {step}" for number, step in enumerate(result.steps, 1)])
    return Exit.FAILED if result.refusal else Exit.PASSED


def _grade(expression: str, variable: str | None, response: str, as_json: bool) -> Exit:
    from core.calculus import grade_derivative

    result = grade_derivative(expression, variable, response)
    if as_json:
        emit(json_line(result.to_json()))
    else:
        say((result.verdict, "bold"), f": {result.reason}")
        if result.slip:
            say(("First slip: ", "bold"), f"{result.slip.left} ≠ {result.slip.right}")
    return Exit.PASSED if result.verdict == "correct" else Exit.FAILED
