"""The one runner: it takes a lane's cases, has them answered and scored, and builds the report."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from core.batch import ordered_map
from core.evals.lane import Cases, Lane, Notify, Options, Outcome
from core.evals.lanes import open_lane
from core.evals.manifest import Manifest
from core.evals.models.asking import ask_model
from core.evals.models.model import Model, endpoint_of
from core.evals.replies import Reply
from core.evals.report import Report, engine_report, model_report
from core.evals.responses import Source, load_responses, replies_to
from core.files.rows import id_key
from core.model.errors import InputError
from core.terminal import progress

T = TypeVar("T")


def run_lane(
    manifest: Manifest,
    options: Options,
    out: Path,
    notify: Notify,
    *,
    model: Model | None = None,
    responses: Source | None = None,
    jobs: int = 1,
) -> Report:
    """Score a model, whose responses are kept in `out`; or saved responses; or else the engine."""
    if model and responses is not None:
        raise InputError("give --model or --responses, not both")
    if jobs < 1:
        raise InputError(f"jobs must be at least 1, not {jobs}")
    if not model and (options.shots is not None or options.train):
        notify("--shots and --train change nothing here, because no model is being asked")
    endpoint = endpoint_of(model) if model else None
    lane = open_lane(manifest, options, notify)
    cases = lane.cases(notify)
    for row in cases.unreadable:
        notify(f"error: {row}")
    if endpoint:
        _refuse_repeated_ids(cases)
        # What was stored is what is graded, so a later regrade cannot come out differently.
        responses = ask_model(endpoint, lane.prompts(cases.selected, notify), out, notify)
        cases = replace(cases, ids_named=None)
    if responses is None:
        return engine_report(manifest, lane, cases, _each(lane.solve, cases.selected, jobs))
    _refuse_repeated_ids(cases)
    saved = load_responses(responses)
    for row in saved.unreadable:
        notify(f"error: {row}")
    replies = replies_to(cases, saved, notify)
    pairs = list(zip(cases.selected, replies, strict=True))
    return model_report(manifest, lane, cases, _each(partial(_judge, lane), pairs, jobs), saved)


def _each(score: Callable[[T], Outcome], items: Sequence[T], jobs: int) -> list[Outcome]:
    with closing(ordered_map(score, items, jobs)) as scored:
        outcomes = [next(scored)]  # processes are forked here, before the bar starts its thread
        with progress("scoring", len(items), done=1, transient=True) as advance:
            for outcome in scored:
                outcomes.append(outcome)
                advance()
    return outcomes


def _judge(lane: Lane[Any], pair: tuple[Any, Reply | None]) -> Outcome:
    case, reply = pair
    outcome = lane.judge(case, reply)
    if reply is None:
        return outcome
    ending = {"finish_reason": reply.finish_reason} if reply.cut_off else {}
    return replace(outcome, row={**outcome.row, **reply.usage, **ending})


def _refuse_repeated_ids(cases: Cases[Any]) -> None:
    name, count = Counter(id_key(case.id) for case in cases.selected).most_common(1)[0]
    if count > 1:
        raise InputError(f"{count} cases have the id {name!r}, but a response needs just one")
