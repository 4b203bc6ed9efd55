"""The evidence that a story is at fault, and the refusals that blame the engine instead."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from core.common.errors import Code, Refusal, RefusalError, Span
from core.engine.model.graph import Quantity


class Witness(NamedTuple):
    """Values for the open amounts under which the whole story holds, and the answer then."""

    chosen: tuple[tuple[Quantity, Fraction], ...]
    answer: Fraction


@dataclass(frozen=True)
class Gap:
    """Two ways to complete a story that give different answers, in this unit."""

    witnesses: tuple[Witness, Witness]
    unit: str


@dataclass(frozen=True)
class Conflict:
    """The words that cannot all be true."""

    spans: tuple[Span, ...]
    is_uneven_share: bool = False  # its author may have meant a remainder to be left


class FlawError(RefusalError):
    """A refusal with evidence that no usual way of reading the story would mend it."""

    def __init__(self, refusal: Refusal, evidence: Gap | Conflict) -> None:
        super().__init__(refusal.code, refusal.message, refusal.span)
        self.evidence = evidence


def pointing_at(text: str, code: Code, message: str, first: Span, second: Span) -> RefusalError:
    """Return a refusal whose span is the first stretch of text, and whose rivals quote both."""
    rivals = tuple(f'"{span.of(text)}"' for span in (first, second)) if first != second else ()
    return RefusalError(code, message, first, rivals=rivals)
