"""Brings a folder's responses up to date: asks a model whatever it has not yet answered."""

from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from contextlib import closing
from pathlib import Path

from core.common.canonical import printable
from core.common.console import progress
from core.common.errors import missing_extra
from core.evals.lane import Notify, Prompts
from core.evals.models.journal import Journal
from core.evals.models.model import Endpoint
from core.evals.replies import Reply
from core.files.output import sole_writer
from core.files.rows import RowId

_MOST_FAILURES_IN_A_ROW = 40
# While one slow reply holds up a decision to stop, all that is asked meanwhile may be wasted.
_MOST_ROUNDS_AHEAD = 16

Arrivals = Iterator[tuple[RowId, Reply]]


def ask_model(
    endpoint: Endpoint,
    prompts: Prompts,
    folder: Path,
    force: bool,
    notify: Notify,
    enough: Callable[[Iterator[Reply]], bool] | None = None,
) -> Path:
    """Return the responses file.

    `enough` reads the replies in the order of `prompts`, whatever the order of their arrival.
    If it returns True, nothing more is asked.
    """
    try:
        from core.evals.models.client import ask_all
    except ImportError:
        raise missing_extra("models", "asking a model") from None
    texts = {name: printable(text) for name, text in prompts.texts.items()}
    journal = Journal(folder, endpoint.describe() | {"prompt": prompts.description}, texts)
    with sole_writer(folder):
        answered, failed = journal.resume(force)
        if answered:
            notify(f"resuming: {journal.path} answers {len(answered)} of the {len(texts)} cases")
        unanswered = [name for name in texts if name not in answered]
        if not enough:  # those that failed before go last, so that they cannot hold up the rest
            unanswered.sort(key=failed.__contains__)
        lead = _MOST_ROUNDS_AHEAD * endpoint.model.concurrency if enough else len(texts)
        with (
            progress(endpoint.model.name, len(texts), len(answered)) as advance,
            closing(
                ask_all(endpoint, ((name, texts[name]) for name in unanswered), lead)
            ) as replies,
        ):
            # Where they keep their place, their failing again must not end the run.
            arrivals = _recorded(replies, journal, advance, failed if enough else (), notify)
            if not (enough and enough(_in_order(texts, answered, arrivals))):
                deque(arrivals, maxlen=0)
    return journal.path


def _recorded(
    replies: Arrivals,
    journal: Journal,
    advance: Callable[[], None],
    excused: Container[RowId],
    notify: Notify,
) -> Arrivals:
    """Store each reply and pass it on, until too many in a row have failed."""
    failures = 0
    for name, reply in replies:
        journal.record(name, reply)
        advance()
        yield name, reply
        failures = failures + (name not in excused) if reply.error else 0
        if failures == _MOST_FAILURES_IN_A_ROW:
            notify(f"stopped asking, because {failures} requests in a row failed")
            return


def _in_order(
    names: Iterable[RowId], stored: Mapping[RowId, Reply], arrivals: Arrivals
) -> Iterator[Reply]:
    """Yield the reply to each name in turn, waiting for no more arrivals than that takes."""
    ready = dict(stored)
    for name in names:
        while name not in ready:
            if (arrival := next(arrivals, None)) is None:
                return
            ready.update([arrival])
        yield ready.pop(name)
