"""The two ways in which work stops: a refused problem, and an unusable input."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from enum import StrEnum
from typing import Any, NamedTuple

_FEW_NAMES = 70  # that a message lists


class Span(NamedTuple):
    """A half-open range of character offsets in the problem's text."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def holds(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end


NOWHERE = Span(0, 0)


class Code(StrEnum):
    """Why a problem was refused."""

    UNKNOWN_WORD = "unknown_word"
    UNKNOWN_UNIT = "unknown_unit"
    OUT_OF_GRAMMAR = "out_of_grammar"
    AMBIGUOUS = "ambiguous"
    UNDEFINED_ENTITY = "undefined_entity"
    UNDERDETERMINED = "underdetermined"
    CONTRADICTORY = "contradictory"
    IMPOSSIBLE = "impossible"
    UNIT_MISMATCH = "unit_mismatch"
    TOO_LARGE = "too_large"
    VERIFICATION_FAILED = "verification_failed"


@dataclass(frozen=True)
class Refusal:
    """Why there is no answer, and which words are at fault."""

    code: Code
    message: str
    span: Span
    hint: str = ""
    rivals: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        found: dict[str, Any] = {
            "code": str(self.code),
            "message": self.message,
            "span": list(self.span),
        }
        if self.hint:
            found["hint"] = self.hint
        if self.rivals:
            found["rivals"] = list(self.rivals)
        return found


class RefusalError(Exception):
    """Carries a refusal out of a stage. The pipeline turns it into a result."""

    def __init__(
        self, code: Code, message: str, span: Span, hint: str = "", rivals: tuple[str, ...] = ()
    ) -> None:
        super().__init__(message)
        self.refusal = Refusal(code, message, span, hint, rivals)


class MisreadingError(RefusalError):
    """A reading fails on grammar or types, so a rival reading may stand in its place."""

    def __init__(
        self, message: str, span: Span, code: Code = Code.OUT_OF_GRAMMAR, hint: str = ""
    ) -> None:
        super().__init__(code, message, span, hint)


def unsupported(what: str, span: Span) -> RefusalError:
    """Refuse a reading that may well be meant, but that the engine has no model for."""
    return RefusalError(Code.OUT_OF_GRAMMAR, f"cannot model {what}", span)


def ambiguous(message: str, span: Span, *rivals: str) -> RefusalError:
    return RefusalError(Code.AMBIGUOUS, message, span, rivals=rivals)


def missing(fact: str, span: Span) -> RefusalError:
    return RefusalError(Code.UNDERDETERMINED, f"the text does not give {fact}", span)


class InputError(Exception):
    """A file, a folder or an option cannot be used. The message names the cause."""


def missing_extra(extra: str, feature: str) -> InputError:
    """Return the error for a feature whose optional packages are not installed."""
    return InputError(f"{feature} needs an extra: in your clone, run pip install '.[{extra}]'")


def suggestion(name: str, known: Iterable[str]) -> str:
    """Return the end of a message about an unknown name: the nearest known one, or all of a few."""
    names = sorted(set(known))
    swapped = [other for other in names if other != name and sorted(other) == sorted(name)]
    if close := get_close_matches(name, swapped, n=1) or get_close_matches(name, names, n=1):
        return f"; did you mean {close[0]!r}?"
    return f"; choose from {', '.join(names)}" if 0 < len(names) <= _FEW_NAMES else ""
