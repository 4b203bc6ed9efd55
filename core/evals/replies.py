"""What a model said to one case, and the row of a responses file that stores it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from core.evals.bounds import modest
from core.files.rows import Row, RowError, RowId, is_null

SCHEMA_VERSION = 1
TOKEN_COUNTS = ("prompt_tokens", "completion_tokens", "reasoning_tokens")

_ID_FIELDS = ("id", "idx", "unique_id", "case_id")


@dataclass(frozen=True)
class Reply:
    text: str = ""
    reasoning: str | None = None  # kept for the reader, and never graded
    finish_reason: str | None = None
    usage: Mapping[str, int] = field(default_factory=dict)
    error: str | None = None  # why the request failed, if it did

    @property
    def cut_off(self) -> bool:
        return self.finish_reason in ("length", "max_tokens")


@dataclass(frozen=True)
class Saved:
    """A row of a responses file. Only a row that we wrote says how it was asked."""

    id: RowId
    reply: Reply
    run: Mapping[str, Any] | None = None  # model, api_url, settings and prompt
    prompt_digest: str | None = None

    def to_json(self) -> dict[str, Any]:
        reply = self.reply
        optional = {
            "reasoning": reply.reasoning,
            "finish_reason": reply.finish_reason,
            "usage": reply.usage,
            "error": reply.error,
        }
        return {
            "schema_version": SCHEMA_VERSION,
            "id": self.id,
            "response": None if reply.error else reply.text,
            "run": self.run,
            "prompt_sha256": self.prompt_digest,
        } | {name: value for name, value in optional.items() if value}


def read_saved(row: Row) -> Saved:
    name, response = row.name(*_ID_FIELDS), row.value("response")
    if name is None:  # its line number would pair it with some case, but perhaps not its own
        raise row.lacks("id")
    if isinstance(response, bool) or not isinstance(response, str | int | Decimal | None):
        raise RowError("the field 'response' must be text, a number or null")
    text = "" if is_null(response) else str(response)
    error, reasoning = row.fields.get("error"), row.fields.get("reasoning")
    reply = Reply(
        text,
        reasoning=reasoning if isinstance(reasoning, str) else None,
        finish_reason=row.optional_text("finish_reason"),
        usage=token_counts(row.fields.get("usage")),
        error=str(error) if error and not text else None,
    )
    version, run = row.fields.get("schema_version"), row.fields.get("run")
    if version is None or not isinstance(run, dict):
        return Saved(name, reply)
    if version != SCHEMA_VERSION:
        raise RowError(f"this release reads schema_version {SCHEMA_VERSION}, not {version!s:.40}")
    # The settings were sent as floats, and the reader made them exact.
    run = json.loads(json.dumps(modest("the field 'run'", run), default=float))
    return Saved(name, reply, run, row.optional_text("prompt_sha256"))


def token_counts(usage: object) -> dict[str, int]:
    """Take the counts that a server gave. Any of them may be absent or null."""
    if not isinstance(usage, dict):
        return {}
    details = usage.get("completion_tokens_details")
    given = usage | details if isinstance(details, dict) else usage
    return {name: given[name] for name in TOKEN_COUNTS if type(given.get(name)) is int}


def differences(saved: Mapping[str, Any], wanted: Mapping[str, Any]) -> list[str]:
    """Name each setting in which two runs differ, as "temperature 0.7, not 0.0"."""
    found = []
    for name in sorted(saved.keys() | wanted.keys()):
        old, new = saved.get(name), wanted.get(name)
        if isinstance(old, dict) and isinstance(new, dict):
            found += differences(old, new)
        elif old != new:
            found.append(f"{name} {_shown(old)}, not {_shown(new)}")
    return found


def _shown(value: object) -> str:
    return "unset" if value is None else json.dumps(value, ensure_ascii=False)
