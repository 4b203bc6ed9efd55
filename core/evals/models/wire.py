"""Reads what a server sends back. Servers differ, so nothing about its shape is assumed."""

import json
import math
import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz
from typing import Any

from core.evals.replies import Reply, token_counts


def read_completion(body: bytes) -> Reply:
    """Return the reply in a chat completion, or else a reply whose `error` says what is amiss."""
    completion = _object(body)
    if completion is None:
        return Reply(error="the server's reply is not a whole JSON object")
    match completion.get("choices"):
        case [{"message": dict(message)} as choice, *_]:
            finish_reason = _text(choice.get("finish_reason")) or None
        case _:
            return Reply(error=f"the server's reply holds no message: {complaint(body)}")
    if finish_reason in ("error", "abort"):
        return Reply(error=f"the server stopped with the finish_reason {finish_reason!r}")
    return Reply(
        _text(message.get("content")) or _text(message.get("refusal")),
        reasoning=_text(message.get("reasoning_content") or message.get("reasoning")) or None,
        finish_reason=finish_reason,
        usage=token_counts(completion.get("usage")),
    )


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
    """Content is text, null, or a list of parts, of which thinking is not the answer."""
    if isinstance(content, list):
        parts = (part for part in content if isinstance(part, dict) and part.get("type") == "text")
        return "".join(_text(part.get("text")) for part in parts)
    return content if isinstance(content, str) else ""
