"""A calculation that is told step by step: "I think of a number. I double it. I get 14."."""

from dataclasses import dataclass

from core.engine.interpret.relations import Applied, Expression
from core.model.errors import MisreadingError, Span, unsupported


@dataclass
class Reckoning:
    """Holds the outcome of the steps so far, until a step, an equation or the question takes it."""

    result: Expression | None = None

    def keep(self, expression: Expression, span: Span) -> None:
        if self.result is not None and not isinstance(expression, Applied):
            raise unsupported("a second number to think of", span)
        self.check_finished(span)
        self.result = expression

    def take(self, span: Span) -> Expression:
        result, self.result = self.result, None
        if result is None:
            raise MisreadingError("no calculation has been described", span)
        return result

    def check_finished(self, span: Span) -> None:
        if isinstance(self.result, Applied):
            raise unsupported("a calculation whose result is never used", span)
