"""Brings a journal up to date: asks a model for each sample that it has not yet given."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from typing import Any

from core.common.console import progress
from core.common.errors import InputError, missing_extra
from core.common.forks import FORK_LOCK
from core.evals.cases import Case
from core.evals.models.journal import Journal
from core.evals.models.wire import Rejection
from core.evals.options import log
from core.evals.responses.saved import Reply

Answered = tuple[Case[Any], Sequence[Reply | None]]
Request = tuple[Case[Any], int]  # a case and the number of a sample

_MOST_FAILURES_IN_A_ROW = 40
_FIRST_CASES = 8  # if the server rejects all of these, it is not their prompts that it minds
# While one slow reply holds up a decision to stop, all that is asked meanwhile may be wasted.
_MOST_ROUNDS_AHEAD = 16


def ask_model(
    journal: Journal,
    cases: Sequence[Case[Any]],
    samples: int,
    enough: Callable[[Iterator[Answered]], bool] | None = None,
) -> None:
    """Ask for every missing sample, and record each reply.

    `enough` reads the cases with their replies in order, whatever the order of their arrival.
    If it returns True, nothing more is asked.
    """
    try:
        with FORK_LOCK:
            from core.evals.models.client import ask_all
    except ImportError:
        raise missing_extra("models", "asking a model") from None
    store, model, total = journal.store, journal.endpoint.model, len(cases) * samples
    lacking = Counter(
        {
            case.name: samples - sum(at < samples for at in store.samples(case.name))
            for case in cases
        }
    )
    if done := total - lacking.total():
        log.warning(f"resuming: {journal.path} holds {done} of the {total} responses")
    todo = [case for case in cases if lacking[case.name]]
    if enough:
        wanted: Iterable[Request] = ((case, at) for case in todo for at in range(samples))
    else:  # those that failed before go last, so that they cannot hold up the rest
        todo.sort(key=lambda case: case.name in journal.failed_before)
        wanted = ((case, at) for at in range(samples) for case in todo)
    requests = (
        ((case, at), journal.prompts.messages(case))
        for case, at in wanted
        if not store.has(case.name, at)
    )
    lead = _MOST_ROUNDS_AHEAD * model.concurrency if enough else total
    with (
        progress(model.name, total, done) as advance,
        closing(ask_all(journal.endpoint, requests, lead, bool(store.counts))) as replies,
    ):
        arrivals = _recorded(replies, journal, todo, advance, keeps_order=bool(enough))

        def in_order() -> Iterator[Answered]:
            for case in cases:
                while lacking[case.name]:
                    if (arrived := next(arrivals, None)) is None:
                        return
                    lacking[arrived.name] -= 1
                yield case, store.replies(case.name, samples)

        if not (enough and enough(in_order())):
            deque(arrivals, maxlen=0)


def _recorded(
    replies: Iterable[tuple[Request, Reply]],
    journal: Journal,
    todo: Sequence[Case[Any]],
    advance: Callable[[], None],
    keeps_order: bool,
) -> Iterator[Case[Any]]:
    """Record each reply and yield its case, until it is plain that the rest would fail too."""
    first = {case.name for case in todo[:_FIRST_CASES]}
    has_worked = bool(journal.store.counts) or len(first) < 2
    streak: Counter[str] = Counter()  # failures since the last success, by case
    for (case, sample), reply in replies:
        journal.record(case, sample, reply)
        advance()
        has_worked |= not reply.error
        if isinstance(reply, Rejection) and not has_worked:
            first.discard(case.name)
            if not first:
                raise InputError(f"{reply.suspicion} ({reply.error})")
        yield case
        if not reply.failure:
            streak.clear()
        # Where cases that failed before keep their place, their failing again must not end the run.
        elif not (keeps_order and case.name in journal.failed_before):
            streak[case.name] += 1
        # The many samples of one bad prompt are no sign that the server is down.
        if streak.total() >= _MOST_FAILURES_IN_A_ROW and len(streak) >= min(
            _MOST_FAILURES_IN_A_ROW, len(todo)
        ):
            log.warning(f"stopped asking, because {streak.total()} requests in a row failed")
            return
