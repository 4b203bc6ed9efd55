"""What a model said to one case, and the row of a responses file that stores it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, NamedTuple

from core.common import limits
from core.evals.checks import bounded, check_version
from core.files.rows import Row, RowError, RowId, id_key, is_null

SCHEMA_VERSION = 1
JOURNAL = "responses.jsonl"  # the file in which a run keeps its own
TOKEN_COUNTS = ("prompt_tokens", "completion_tokens", "reasoning_tokens")
ID_FIELDS = ("id", "idx", "unique_id", "case_id")

# Finish reasons, as various servers name them. Any other says that the server broke the reply off.
_FINISHED = ("stop", "stop_sequence", "eos", "eos_token", "end_turn", "complete", "completed")
_CUT_OFF = (
    "length",
    "max_tokens",
    "max_output_tokens",
    "model_length",
    "model_context_window_exceeded",
)


@dataclass(frozen=True)
class Reply:
    text: str = ""
    reasoning: str | None = None  # kept for the reader, and never graded
    finish_reason: str | None = None
    usage: Mapping[str, int] = field(default_factory=dict, compare=False)
    error: str | None = None  # why the request failed, if it did

    @property
    def is_cut_off(self) -> bool:
        """Whether the model ran out of tokens."""
        return (self.finish_reason or "").lower() in _CUT_OFF

    @property
    def failure(self) -> str | None:
        """Why the case must be asked again, if it must."""
        if self.error or self.is_cut_off or (self.finish_reason or "stop").lower() in _FINISHED:
            return self.error
        return f"the server stopped with the finish_reason {self.finish_reason!r:.100}"


class Stamp(NamedTuple):
    """The digests of what a response answers. Release 0.1.0 stored only the prompt's."""

    prompt: str | None = None
    problem: str | None = None


@dataclass(frozen=True)
class Saved:
    """A row of a responses file. Only a row that we wrote says how it was asked."""

    id: RowId
    sample: int
    reply: Reply
    run: Mapping[str, Any] | None = None  # model, api_url, settings and prompt
    stamp: Stamp = Stamp()

    def to_json(self) -> dict[str, Any]:
        reply = self.reply
        optional = {
            "problem_sha256": self.stamp.problem,
            "reasoning": reply.reasoning,
            "finish_reason": reply.finish_reason,
            "usage": reply.usage,
            "error": reply.failure,
        }
        return {
            "schema_version": SCHEMA_VERSION,
            "id": self.id,
            "sample": self.sample,
            "response": None if reply.error else reply.text,
            "run": self.run,
            "prompt_sha256": self.stamp.prompt,
        } | {name: value for name, value in optional.items() if value}


def read_saved(row: Row) -> Saved:
    """Read a row of `{id, response}`, with any other field that a run writes."""
    name, response = row.name(*ID_FIELDS), row.value("response")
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
        return Saved(name, _sample(row), reply, None, Stamp(row.optional_text("prompt_sha256")))
    check_version(version, SCHEMA_VERSION)
    # The settings were sent as floats, and the reader made them exact.
    run = json.loads(json.dumps(bounded("the field 'run'", run), default=float))
    stamp = Stamp(row.optional_text("prompt_sha256"), row.optional_text("problem_sha256"))
    return Saved(name, _sample(row), reply, run, stamp)


def token_counts(usage: object) -> dict[str, int]:
    """Return the counts that a server gave. Any of them may be absent or null."""
    if not isinstance(usage, dict):
        return {}
    details = usage.get("completion_tokens_details")
    given = usage | details if isinstance(details, dict) else usage
    return {name: given[name] for name in TOKEN_COUNTS if type(given.get(name)) is int}


def differences(saved: Mapping[str, Any], wanted: Mapping[str, Any]) -> list[str]:
    """Name each setting in which two runs differ, as "temperature 0.7, not 0.0"."""
    found = []
    for name in sorted(saved.keys() | wanted.keys()) if saved != wanted else ():
        old, new = saved.get(name), wanted.get(name)
        if isinstance(old, dict) and isinstance(new, dict):
            found += differences(old, new)
        elif old != new and name == "query_sha256":
            found.append("another query in --api-url")
        elif old != new:
            found.append(f"{name} {_shown(old)}, not {_shown(new)}")
    return found


def _shown(value: object) -> str:
    return "unset" if value is None else f"{json.dumps(value, ensure_ascii=False):.300}"


def _sample(row: Row) -> int:
    written = id_key(row.name("sample") or 0)
    if not (written.isdecimal() and int(written) < limits.SAMPLES):
        raise RowError(
            f"the field 'sample' must be a whole number from 0 to {limits.SAMPLES - 1:,}"
        )
    return int(written)
