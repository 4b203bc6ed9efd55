"""Which model to ask, where, and with what settings."""

import json
import math
import os
import re
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from core.common.errors import InputError
from core.evals.bounds import modest

_NO_KEY = "EMPTY"  # a local server needs no key, but the client insists on one
_HIDDEN = "[key]"
_REAL_KEY_LENGTH = 8
_OURS_TO_SET = ("model", "messages", "stream", "n")


@dataclass(frozen=True)
class Model:
    """A model behind an OpenAI-compatible endpoint.

    `api_url` and `api_key` default to `OPENAI_BASE_URL` and `OPENAI_API_KEY`. A generation setting
    that is None is not sent. `timeout` is the seconds allowed to each attempt.
    """

    name: str
    api_url: str | None = None
    api_key: str | None = field(default=None, repr=False)
    _: KW_ONLY
    temperature: float | None = None
    top_p: float | None = None
    max_tokens: int | None = None
    extra_body: Mapping[str, Any] = field(default_factory=dict)
    concurrency: int = 8
    retries: int = 5
    timeout: float = 600


@dataclass(frozen=True)
class Endpoint:
    """A model whose settings have been checked, and completed from the environment."""

    model: Model
    url: str  # with no password or query, so it can be shown and stored
    query: Mapping[str, str] = field(repr=False)
    key: str = field(repr=False)
    settings: Mapping[str, Any] = field(repr=False)  # a request's body, less model and messages

    def describe(self) -> dict[str, Any]:
        """Return all that decides a response, as it reads once stored."""
        from core.common.canonical import json_line  # late, since `--help` loads this module

        run = {"model": self.model.name, "api_url": self.url, "settings": self.settings}
        described: dict[str, Any] = self._without_key(json.loads(json_line(run)))
        return described

    def hide(self, text: str) -> str:
        """Remove a key that a server echoed. A stand-in such as "x" is also mathematics."""
        return text.replace(self.key, _HIDDEN) if len(self.key) >= _REAL_KEY_LENGTH else text

    def hide_in_error(self, text: str) -> str:
        return re.sub(rf"(?<!\w){re.escape(self.key)}(?!\w)", _HIDDEN, self.hide(text))

    def _without_key(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: self._without_key(item) for name, item in value.items()}
        if isinstance(value, list):
            return [self._without_key(item) for item in value]
        return self.hide(value) if isinstance(value, str) else value


def endpoint_of(model: Model) -> Endpoint:
    """Raise `InputError` for a setting that no request could be made with."""
    if not model.name.strip():
        raise InputError("the model's name is empty")
    for name, least in (("concurrency", 1), ("retries", 0), ("max_tokens", 1), ("temperature", 0)):
        if (value := getattr(model, name)) is not None and not least <= value < math.inf:
            raise InputError(f"{name} must be at least {least}, not {value}")
    if not model.timeout > 0:
        raise InputError(f"timeout must be more than 0 seconds, not {model.timeout}")
    key = (model.api_key or os.environ.get("OPENAI_API_KEY", "")).strip() or _NO_KEY
    if not (key.isascii() and key.isprintable()):
        raise InputError("the API key holds a line break or a character that is not ASCII")
    url, query = _address(model.api_url or os.environ.get("OPENAI_BASE_URL", ""))
    return Endpoint(model, url, query, key, _settings(model))


def _address(given: str) -> tuple[str, dict[str, str]]:
    try:
        parts = urlsplit(given.strip())
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or " " in given.strip() or not given.strip().isprintable():
        raise InputError("give the model's address as --api-url, such as http://127.0.0.1:8000/v1")
    if "@" in parts.netloc:
        raise InputError("--api-url must hold no user or password; give the key as --api-key")
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    return f"{parts.scheme}://{parts.netloc}{path}", dict(parse_qsl(parts.query))


def _settings(model: Model) -> dict[str, Any]:
    if not isinstance(model.extra_body, Mapping):
        raise InputError('the extra body must be a JSON object, such as {"top_k": 20}')
    named = {"temperature": model.temperature, "top_p": model.top_p, "max_tokens": model.max_tokens}
    settings = {name: value for name, value in named.items() if value is not None}
    if taken := sorted(model.extra_body.keys() & {*_OURS_TO_SET, *settings}):
        raise InputError(f"the extra body cannot hold {taken[0]!r}, which is already set")
    try:
        sent = dict(json.loads(json.dumps({**settings, **model.extra_body}, allow_nan=False)))
        return modest("the extra body", sent)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"the model's settings cannot be sent as JSON: {error}") from None
