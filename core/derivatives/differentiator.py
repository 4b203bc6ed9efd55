"""Reads a function, differentiates it, and checks the result before giving it."""

from dataclasses import dataclass
from typing import Any, Literal

from core.common.errors import Code, Refusal, Span
from core.derivatives.comparison import described, quick_difference
from core.derivatives.reading import UnknownFunctionError, read_function
from core.derivatives.rules import RuleUse, derive
from core.expr.comparison import NoDomainError
from core.expr.errors import TooLargeError, UndefinedError, UnreadableError, retry_on_new_stack
from core.expr.printer import to_latex, to_text
from core.expr.tree import Symbol


@dataclass(frozen=True)
class Derivative:
    """A checked derivative, or else a refusal, with no text and no steps."""

    text: str | None = None  # in Python syntax
    latex: str | None = None
    steps: tuple[RuleUse, ...] = ()
    expression: str | None = None  # as it was read, in Python syntax
    variable: str | None = None
    refusal: Refusal | None = None

    @property
    def status(self) -> Literal["solved", "refused"]:
        return "refused" if self.refusal else "solved"

    def to_json(self) -> dict[str, Any]:
        if self.refusal:
            return {"status": self.status, "refusal": self.refusal.to_json()}
        return {
            "status": self.status,
            "expression": self.expression,
            "variable": self.variable,
            "text": self.text,
            "latex": self.latex,
            "steps": [{"rule": s.rule, "text": s.text, "latex": s.latex} for s in self.steps],
        }


def differentiate(expression: str, variable: str | None = None) -> Derivative:
    """Differentiate a function, and check the result. Bad text gives a refusal, and never raises.

    Args:
        expression: The function, in LaTeX or Python syntax.
        variable: By default that of f(t), or else x, or else the only letter. Others are constants.

    >>> differentiate("a*t**3", "t").text
    '3*a*t**2'
    """
    if not isinstance(expression, str) or not isinstance(variable, str | None):
        return _refused(Code.OUT_OF_GRAMMAR, "the expression and the variable must be text", "")
    try:
        return retry_on_new_stack(_checked_derivative, expression, variable)
    except UnknownFunctionError as error:
        return _refused(Code.UNKNOWN_WORD, str(error), expression, error.name)
    except UnreadableError as error:
        return _refused(Code.OUT_OF_GRAMMAR, f"the expression cannot be read: {error}", expression)
    except (UndefinedError, NoDomainError) as error:
        return _refused(Code.IMPOSSIBLE, str(error), expression)
    except TooLargeError as error:
        return _refused(Code.TOO_LARGE, str(error), expression)


def _checked_derivative(expression: str, variable: str | None) -> Derivative:
    function = read_function(expression, variable)
    result, steps = derive(function.tree, function.variable, function.budget)
    if fault := quick_difference(function, result):
        message = f"the result failed its check at {described(fault.point)}"
        return _refused(Code.VERIFICATION_FAILED, message, expression)
    reading = to_text(function.tree), to_text(Symbol(function.variable))
    return Derivative(to_text(result), to_latex(result), steps, *reading)


def _refused(code: Code, message: str, expression: str, culprit: str = "") -> Derivative:
    start = expression.rfind(culprit) if culprit else -1
    span = Span(0, len(expression)) if start < 0 else Span(start, start + len(culprit))
    return Derivative(refusal=Refusal(code, message, span))
