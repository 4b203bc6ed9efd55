"""Which model to ask, where, and with what settings."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Annotated, Any
from urllib.parse import parse_qsl, quote, quote_plus, urlsplit

import msgspec

from core.common.canonical import json_line
from core.common.errors import InputError
from core.evals.checks import Count, Positive, bounded, converted, digest

_NO_KEY = "EMPTY"  # a local server needs no key, but the client insists on one
_HIDDEN = "[key]"
_REAL_KEY_LENGTH = 8  # a shorter one, such as "x" or "12", may also be mathematics
_OURS_TO_SET = ("model", "messages", "prompt", "stream", "n")
_COMPLETION_TOKENS = 2048  # unless told otherwise, the completions endpoint gives only 16


@dataclass(frozen=True)
class Model:
    """A model behind an OpenAI-compatible endpoint. A setting that is None is not sent.

    Args:
        name: What the server calls the model.
        api_url: The endpoint, usually ending in /v1; by default `OPENAI_BASE_URL`.
        api_key: By default `OPENAI_API_KEY`.
        temperature: The temperature of sampling.
        top_p: The share of probability that sampling keeps.
        max_tokens: The most tokens in a response; with `completions`, by default 2048.
        completions: Whether to use the completions endpoint, as a base model needs.
        stop: Texts that end a response; with `completions`, by default a next problem's heading.
        extra_body: More fields for each request.
        concurrency: The number of requests under way at once.
        retries: The further attempts at a request that fails.
        timeout: The seconds allowed to each attempt.

    >>> Model("small", "http://127.0.0.1:8000/v1", temperature=0.6).concurrency
    8
    """

    name: str
    api_url: str | None = field(default=None, repr=False)  # its query may hold a secret
    api_key: str | None = field(default=None, repr=False)
    _: KW_ONLY
    temperature: float | None = None
    top_p: float | None = None
    max_tokens: int | None = None
    completions: bool = False
    stop: str | Sequence[str] = ()
    extra_body: Mapping[str, Any] = field(default_factory=dict)
    concurrency: int = 8
    retries: int = 5
    timeout: float = 600


class _Ranges(msgspec.Struct):
    """The values that the numbers of a `Model` may take."""

    temperature: Annotated[float, msgspec.Meta(ge=0)] | None
    top_p: float | None
    max_tokens: Positive | None
    concurrency: Positive
    retries: Count
    timeout: Annotated[float, msgspec.Meta(gt=0)]


@dataclass(frozen=True)
class Endpoint:
    """A model whose settings have been checked, and completed from the environment."""

    model: Model
    url: str  # with no password or query, so it can be shown and stored
    query: Mapping[str, str] = field(repr=False)
    key: str = field(repr=False)
    settings: Mapping[str, Any] = field(repr=False)  # a request's body, less model and messages

    def describe(self, prompt: Mapping[str, Any]) -> dict[str, Any]:
        """Return all that decides a response, as it reads once stored."""
        run = {"model": self.model.name, "api_url": self.url, "settings": self.settings}
        query = {"query_sha256": digest([json_line(self.query)])} if self.query else {}
        described: dict[str, Any] = json.loads(json_line(run | query | {"prompt": prompt}))
        return described | {name: self._without_key(described[name]) for name in run}

    def hide(self, text: str) -> str:
        """Remove the key, and any value of the query, that a server echoed in a reply."""
        for secret in self._secrets():
            text = text.replace(secret, _HIDDEN) if len(secret) >= _REAL_KEY_LENGTH else text
        return text

    def hide_in_error(self, text: str) -> str:
        """Remove secrets from an error, where even a short one is no mathematics."""
        text = self.hide(text)
        for secret in self._secrets():
            text = re.sub(rf"(?<![\w.]){re.escape(secret)}(?!\w)", _HIDDEN, text)
        return text

    def _secrets(self) -> list[str]:
        """List each secret as it is given and as a URL spells it, the longest first."""
        values = [value for value in self.query.values() if value]
        spelled = {spell(value, "") for value in values for spell in (quote, quote_plus)}
        return sorted({self.key, *values, *spelled}, key=lambda secret: (-len(secret), secret))

    def _without_key(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: self._without_key(item) for name, item in value.items()}
        if isinstance(value, list):
            return [self._without_key(item) for item in value]
        is_hidden = isinstance(value, str) and len(self.key) >= _REAL_KEY_LENGTH
        return value.replace(self.key, _HIDDEN) if is_hidden else value


def endpoint_of(model: Model, usual_stops: Sequence[str]) -> Endpoint:
    """Check a model's settings, and raise `InputError` if no request could be made with them."""
    if not model.name.strip():
        raise InputError("the model's name is empty")
    key = (model.api_key or os.environ.get("OPENAI_API_KEY", "")).strip() or _NO_KEY
    if not (key.isascii() and key.isprintable()):
        raise InputError("the API key holds a line break or a character that is not ASCII")
    url, query = _address(model.api_url or os.environ.get("OPENAI_BASE_URL", ""))
    try:
        numbers = {name: getattr(model, name) for name in _Ranges.__struct_fields__}
        converted(json.loads(json.dumps(numbers)), _Ranges)  # as JSON, NumPy's floats are floats
        settings = json.loads(json.dumps(_settings(model, usual_stops), allow_nan=False))
        return Endpoint(model, url, query, key, bounded("the extra body", settings))
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"the model's settings cannot be sent: {error}") from None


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
    path = parts.path.rstrip("/").removesuffix("/chat/completions").removesuffix("/completions")
    return f"{parts.scheme}://{parts.netloc}{path}", dict(parse_qsl(parts.query))


def _settings(model: Model, usual_stops: Sequence[str]) -> dict[str, Any]:
    if not isinstance(model.extra_body, Mapping):
        raise InputError('the extra body must be a JSON object, such as {"top_k": 20}')
    named = {
        "temperature": model.temperature,
        "top_p": model.top_p,
        "max_tokens": model.max_tokens,
        "stop": ([model.stop] if isinstance(model.stop, str) else list(model.stop)) or None,
    }
    settings = {name: value for name, value in named.items() if value is not None}
    if taken := sorted(model.extra_body.keys() & {*_OURS_TO_SET, *settings}):
        raise InputError(f"the extra body cannot hold {taken[0]!r}, which is already set")
    usual = {"max_tokens": _COMPLETION_TOKENS, "stop": usual_stops} if model.completions else {}
    return {**usual, **settings, **model.extra_body}
