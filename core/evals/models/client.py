"""Sends prompts through the `openai` package, a bounded number at a time, with retries."""

import random
import re
from collections.abc import Generator, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, TypeVar

import anyio
import openai
from anyio.from_thread import start_blocking_portal

from core.common.errors import InputError
from core.evals.cases import Message
from core.evals.models.model import Endpoint
from core.evals.models.wire import (
    Rejection,
    blamed_settings,
    complaint,
    read_completion,
    retry_after,
)
from core.evals.responses.saved import Reply

T = TypeVar("T")

_FIRST_PAUSE = 0.5  # seconds, as are the other waits
_LONGEST_PAUSE = 30
_LONGEST_RETRY_AFTER = 900  # past this, a daily quota has run out
_LONGEST_ERROR = 300
_CONNECT_TIMEOUT = 15

_PASSING = (408, 409, 425, 429)  # statuses that are worth another attempt, as are those from 500
_BAD_KEY = "the server refused the API key; check --api-key or OPENAI_API_KEY"
_NO_CREDIT = "the account has no credit left"
_NOT_FOUND = "the server has no such model or path; check --model, and that --api-url ends in /v1"
_FATAL = {401: _BAD_KEY, 402: _NO_CREDIT, 404: _NOT_FOUND, 405: _NOT_FOUND}
_FORBIDDEN = "the server forbids every request; check the API key, and its access to the model"
# Some servers refuse a key with a 400 or a 403.
_NAMES_KEY = re.compile(r"api [\ _-]? key  # API key not valid", re.VERBOSE | re.IGNORECASE)


@dataclass(frozen=True)
class _Setback:
    """An attempt that failed in a way that the next one may not."""

    cause: str
    wait: float = 0
    unreachable: bool = False
    partial: Reply | None = None  # what arrived before the server broke it off


def ask_all(
    endpoint: Endpoint, prompts: Iterable[tuple[T, Sequence[Message]]], lead: int, has_worked: bool
) -> Generator[tuple[T, Reply], None, None]:
    """Yield each reply as it arrives. Closing the generator cancels the requests under way.

    `has_worked` says that the server has already answered with these settings.
    No more than `lead` prompts are sent, counting from the earliest that is still unanswered.
    Raises `InputError` for a fault that every request would meet, such as a bad key.
    """
    waiting, sent = iter(prompts), 0
    pending: dict[Future[Reply], tuple[int, T]] = {}  # each with the number sent before it
    # The event loop has a thread of its own, since the caller's may already be running one.
    with start_blocking_portal() as portal:
        client = _Client(endpoint, has_worked)
        with portal.wrap_async_context_manager(client.api):
            try:
                while True:
                    ahead = sent - min((before for before, _ in pending.values()), default=sent)
                    room = min(endpoint.model.concurrency - len(pending), lead - ahead)
                    for name, prompt in islice(waiting, room):
                        pending[portal.start_task_soon(client.ask, prompt)] = sent, name
                        sent += 1
                    if not pending:
                        return
                    done, _ = wait(pending, return_when=FIRST_COMPLETED)
                    # Replies go first, so that none is lost to an error that arrived with it.
                    for request in sorted(done, key=lambda r: r.exception() is not None):
                        yield pending.pop(request)[1], request.result()
            finally:
                for request in pending:
                    request.cancel()


class _Client:
    def __init__(self, endpoint: Endpoint, has_worked: bool) -> None:
        self.endpoint, self.has_worked = endpoint, has_worked
        self.settings = dict(endpoint.settings)
        self.reached = False
        self.api = openai.AsyncOpenAI(
            base_url=endpoint.url,
            api_key=endpoint.key,
            default_query=endpoint.query,
            max_retries=0,  # its retries would not cover a cut-off body, or a long Retry-After
            timeout=openai.Timeout(None, connect=_CONNECT_TIMEOUT),
        )

    async def ask(self, prompt: Sequence[Message]) -> Reply:
        result, pause = await self._attempt(prompt), _FIRST_PAUSE
        for _ in range(self.endpoint.model.retries):
            if isinstance(result, Reply):
                break
            # The jitter keeps requests that failed together from returning together.
            await anyio.sleep(max(result.wait, pause * random.SystemRandom().uniform(0.5, 1)))
            result, pause = await self._attempt(prompt), min(2 * pause, _LONGEST_PAUSE)
        if isinstance(result, Reply):
            return result
        if result.unreachable and not self.reached:
            raise InputError(self._shown(f"cannot reach {self.endpoint.url}: {result.cause}"))
        return result.partial or Reply(error=self._shown(result.cause))

    async def _attempt(self, prompt: Sequence[Message]) -> Reply | _Setback:
        model, settings = self.endpoint.model, dict(self.settings)
        try:
            # One deadline for the whole attempt, which a trickle of bytes cannot extend.
            with anyio.fail_after(model.timeout):
                body = await self._post(prompt, settings)
        except TimeoutError:
            return _Setback(f"no reply within {model.timeout:g} seconds")
        except openai.APIConnectionError as error:
            kind = type(error.__cause__).__name__
            cause = f"the connection failed ({str(error.__cause__ or '') or kind})"
            return _Setback(cause, unreachable=kind.startswith(("Connect", "Proxy")))
        except openai.APIStatusError as error:
            self.reached = True
            if "max_tokens" in settings and _wants_max_completion_tokens(error):
                self.settings["max_completion_tokens"] = settings["max_tokens"]
                self.settings.pop("max_tokens", None)
                return await self._attempt(prompt)
            return self._rejection(error, prompt)
        self.reached = True
        reply, hide = read_completion(body), self.endpoint.hide
        if reply.error:
            return _Setback(reply.error)
        self.has_worked = True
        reply = replace(
            reply,
            text=hide(reply.text),
            reasoning=reply.reasoning and hide(reply.reasoning),
            finish_reason=reply.finish_reason and hide(reply.finish_reason),
        )
        return _Setback(reply.failure, partial=reply) if reply.failure else reply

    async def _post(self, prompt: Sequence[Message], settings: dict[str, Any]) -> bytes:
        model = self.endpoint.model
        if model.completions:
            text = "\n\n".join(message["content"] for message in prompt)
            path, body = "/completions", {"model": model.name, "prompt": text, **settings}
        else:
            path, body = "/chat/completions", {"model": model.name, "messages": prompt, **settings}
        return await self.api.post(path, body=body, cast_to=bytes)

    def _rejection(
        self, error: openai.APIStatusError, prompt: Sequence[Message]
    ) -> Reply | _Setback:
        """Decide whether an error ends the run, fails one case, or is worth another attempt."""
        status, seconds = error.status_code, retry_after(error.response.headers)
        cause = f"HTTP {status}: {complaint(error.response.content)}"
        sent = [*self.settings, *(said["role"] for said in prompt if said["role"] == "system")]
        blamed, is_certain = blamed_settings(cause, error.param, sent)
        bad_setting = f"the server rejects the setting {' and '.join(blamed)}"
        fatal = _FATAL.get(status)
        if status in (400, 403) and _NAMES_KEY.search(cause) and not self.has_worked:
            fatal = _BAD_KEY
        elif status in (400, 422) and is_certain and not self.has_worked:
            fatal = bad_setting
        elif "insufficient_quota" in (error.code, error.type):
            fatal = _NO_CREDIT
        elif not fatal and seconds > _LONGEST_RETRY_AFTER:
            fatal = f"the server asks for a wait of {seconds:.0f} seconds; run this again then"
        if fatal:
            raise InputError(f"{fatal} ({self._shown(cause)})") from None
        if status in _PASSING or status >= 500:
            return _Setback(cause, seconds)
        if status == 403 or blamed:
            suspicion = _FORBIDDEN if status == 403 else bad_setting
            return Rejection(error=self._shown(cause), suspicion=suspicion)
        return Reply(error=self._shown(cause))

    def _shown(self, cause: str) -> str:
        return " ".join(self.endpoint.hide_in_error(cause).split())[:_LONGEST_ERROR]


def _wants_max_completion_tokens(error: openai.APIStatusError) -> bool:
    """Say whether a server wants the newer name, and is not just saying that it is too large."""
    text = complaint(error.response.content).lower()
    named = error.status_code in (400, 422) and "max_completion_tokens" in text
    return named and "too large" not in text
