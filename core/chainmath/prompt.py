"""Splits a prompt into its numbered questions."""

import re
import unicodedata
from dataclasses import dataclass

from core.common import limits
from core.common.canonical import printable
from core.common.errors import NOWHERE, Code, RefusalError

_NUMBERED = re.compile(r"^[^\S\n]*(?:Q|Question )?([0-9]{1,9})[.:)](?=\s|$)", re.MULTILINE)
_INVISIBLE = re.compile("[\u00ad\u200b\ufeff\x1a]")


@dataclass(frozen=True)
class Question:
    number: int
    text: str


def questions_in(prompt: str) -> list[Question]:
    """A question runs from its number to the next. What precedes the first is not read."""
    if len(prompt) > limits.CHAIN_CHARACTERS:
        raise _too_large(f"{limits.CHAIN_CHARACTERS:,} characters")
    _, *pieces = _NUMBERED.split(_INVISIBLE.sub("", prompt), limits.CHAIN_QUESTIONS + 1)
    if len(pieces) > 2 * limits.CHAIN_QUESTIONS:
        raise _too_large(f"{limits.CHAIN_QUESTIONS:,} questions")
    if not pieces:
        message = 'there is no question: each must begin a line with its number, as "1. "'
        raise RefusalError(Code.OUT_OF_GRAMMAR, message, NOWHERE)
    return [question(int(n), text) for n, text in zip(pieces[::2], pieces[1::2], strict=True)]


def question(number: int, text: str) -> Question:
    text = printable(" ".join(text.split()))
    # Composing accents is quadratic on a hostile run of them, and so long a text is refused anyway.
    too_long = len(text) > 2 * limits.CHAIN_QUESTION_CHARACTERS
    return Question(number, text if too_long else unicodedata.normalize("NFC", text))


def _too_large(limit: str) -> RefusalError:
    return RefusalError(Code.TOO_LARGE, f"the prompt has more than {limit}", NOWHERE)
