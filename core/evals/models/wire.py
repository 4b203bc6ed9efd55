"""Reads what a server sends back. Servers differ, so nothing about its shape is assumed."""

import json
import math
import re
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import Any

from core.evals.responses.saved import Reply, token_counts

_ABOUT_LENGTH = re.compile(
    r"context | too\ long | (?:prompt|input)\ tokens  # maximum context length is 4096 tokens",
    re.VERBOSE | re.IGNORECASE,
)
_EVERYDAY_WORDS = ("stop", "user", "seed", "system")  # in an error, these may name no setting


@dataclass(frozen=True)
class Rejection(Reply):
    """A request that the server turned down, perhaps for its prompt and perhaps for all prompts."""

    suspicion: str = ""  # what to tell the user if it proves to be for all


def read_completion(body: bytes) -> Reply:
    """Return the reply in a completion, or else a reply whose `error` says what is amiss."""
    completion = _object(body)
    if completion is None:
        return Reply(error="the server's reply is not a whole JSON object")
    match completion.get("choices"):
        case [{"message": dict(message)} as choice, *_]:
            text = _text(message.get("content")) or _text(message.get("refusal"))
            reasoning = _text(message.get("reasoning_content") or message.get("reasoning"))
        case [{"text": str(text)} as choice, *_]:
            reasoning = ""
        case _:
            return Reply(error=f"the server's reply holds no message: {complaint(body)}")
    finish_reason = _text(choice.get("finish_reason")) or None
    return Reply(text, reasoning or None, finish_reason, token_counts(completion.get("usage")))


def blamed_settings(message: str, param: object, sent: Iterable[str]) -> tuple[list[str], bool]:
    """Return the settings that an error names, and whether it would hold for any prompt."""
    named = [
        name
        for name in sent
        if name == param or re.search(rf"\b{re.escape(name)}\b", message, re.IGNORECASE)
    ]
    is_plain = any(n not in _EVERYDAY_WORDS or n == param or f"'{n}'" in message for n in named)
    return named, is_plain and not _ABOUT_LENGTH.search(message)


def complaint(body: bytes) -> str:
    """Return the message in the body of an error."""
    match found := _object(body):
        case {"error": {"message": str(text)}} | {"error": str(text)}:
            return text
        case {"message": str(text)} | {"detail": str(text)}:
            return text
    # Writing it again undoes any escapes, behind which an echoed key would go unnoticed.
    return body.decode(errors="replace") if found is None else json.dumps(found)


def retry_after(headers: Mapping[str, str]) -> float:
    """Return the seconds that a server asks us to wait, which it may give as a date."""
    try:
        if 0 <= (milliseconds := float(headers.get("retry-after-ms", ""))) < math.inf:
            return milliseconds / 1000
    except ValueError:
        pass
    given = headers.get("retry-after", "")
    try:
        seconds = float(given)
    except ValueError:
        date = parsedate_tz(given)
        seconds = mktime_tz(date) - time.time() if date and date[0] <= 9999 else 0
    return max(seconds, 0) if math.isfinite(seconds) else 0


def _object(body: bytes) -> dict[str, Any] | None:
    try:
        value = json.loads(body.decode("utf-8-sig", errors="replace"), strict=False)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _text(content: object) -> str:
    """Read content that is text, null, or a list of parts, of which thinking is left out."""
    if isinstance(content, list):
        parts = (part for part in content if isinstance(part, dict) and part.get("type") == "text")
        return "".join(_text(part.get("text")) for part in parts)
    return content if isinstance(content, str) else ""
