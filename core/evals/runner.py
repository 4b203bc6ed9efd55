"""The one runner: it takes a lane's cases, has them answered and scored, and builds the report."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from core.common.console import progress
from core.common.errors import InputError
from core.evals.lane import Cases, Lane, Notify, Options, Outcome, Prompts
from core.evals.lanes import open_lane
from core.evals.leaderboard.likeness import task_of
from core.evals.leaderboard.stopping import EarlyStop, Race, race_for
from core.evals.manifest import Manifest
from core.evals.models.asking import ask_model
from core.evals.models.model import Endpoint, Model, endpoint_of
from core.evals.overwriting import Folder
from core.evals.page import write_report_page
from core.evals.replies import Reply
from core.evals.report import FILE, Report, encoded, engine_report, model_report, stopped_early
from core.evals.responses import Source, load_responses, replies_to
from core.files.output import Guard, drafted
from core.files.rows import id_key
from core.files.text import UTF_8, Encoding
from core.parallel import Workers

T = TypeVar("T")


def run_lane(
    manifest: Manifest,
    options: Options,
    out: Path | None,
    notify: Notify,
    workers: Workers,
    *,
    model: Model | None = None,
    responses: Source | None = None,
    responses_encoding: Encoding | None = None,
    early_stop: EarlyStop | None = None,
    force: bool = False,
) -> tuple[Report, list[Outcome]]:
    """Score a model, whose responses are kept in `out`; or saved responses; or else the engine.

    Raise `InputError` if the report may not replace what `out` holds, unless `force` says so.
    """
    if model and responses is not None:
        raise InputError("give --model or --responses, not both")
    if early_stop and not model and responses is None:
        raise InputError("--early-stop needs --model or --responses")
    if not model and (options.shots is not None or options.train):
        notify("--shots and --train change nothing here, because no model is being asked")
    endpoint = endpoint_of(model) if model else None
    lane = open_lane(manifest, options, notify)
    inputs = options.data, options.train, responses if isinstance(responses, Path) else None
    folder = Folder(out or manifest.default_out, Guard(force, inputs), is_default=out is None)
    folder.check_early(f"{manifest.lane}/{manifest.version}", model.name if model else None)

    def checked(report: Report, outcomes: list[Outcome]) -> tuple[Report, list[Outcome]]:
        folder.check(report, outcomes)
        return report, outcomes

    with progress("preparing the cases"):
        cases = lane.cases(notify)
    for row in cases.unreadable:
        notify(f"error: {row}")

    def race_with(prompt: object) -> Race | None:
        if not early_stop:
            return None
        digests = {"cases": cases.digest, **lane.digests(by_engine=False)}
        task = task_of(f"{manifest.lane}/{manifest.version}", len(cases.selected), digests, prompt)
        return race_for(task, early_stop, folder.path, notify)

    if endpoint:
        _refuse_repeated_ids(cases)
        prompts = lane.prompts(cases.selected, notify)
        race = race_with(prompts.description)
        # What was stored is what is graded, so a later regrade cannot come out differently.
        responses = _ask(endpoint, lane, cases, prompts, race, folder, notify)
        cases = replace(cases, ids_named=None)
    if responses is None:
        outcomes = _each(lane.solve, cases.selected, workers)
        return checked(engine_report(manifest, lane, cases, outcomes), outcomes)
    _refuse_repeated_ids(cases)
    encoding = responses_encoding or options.layout.encoding
    saved = load_responses(responses, UTF_8 if endpoint else encoding)
    for row in saved.unreadable:
        notify(f"error: {row}")
    if not endpoint:
        race = race_with((saved.run or {}).get("prompt"))
    replies = replies_to(cases, saved, notify)
    pairs = list(zip(cases.selected, replies, strict=True))
    outcomes = _each(partial(_judge, lane), pairs, workers)
    if race and (asked := race.lost_after(outcomes[position] for position in race.order)):
        # Replies from past that point are left out, since which of them arrived is an accident.
        outcomes = [outcomes[position] for position in sorted(race.order[:asked])]
        report = model_report(manifest, lane, cases, outcomes, saved)
        return checked(stopped_early(report, race.describe(asked)), outcomes)
    return checked(model_report(manifest, lane, cases, outcomes, saved), outcomes)


def write_run(report: Report, outcomes: Sequence[Outcome], folder: Path) -> tuple[Path, Path]:
    """Write the report and its page, or neither. Return their paths."""
    with drafted(folder / FILE, encoded(report)), progress("writing the page"):
        return folder / FILE, write_report_page(report, outcomes, folder)


def _ask(
    endpoint: Endpoint,
    lane: Lane[Any],
    cases: Cases[Any],
    prompts: Prompts,
    race: Race | None,
    folder: Folder,
    notify: Notify,
) -> Path:
    if race is None:
        return ask_model(endpoint, prompts, folder.path, folder.guard.force, notify)
    queue = [cases.selected[position] for position in race.order]

    def hopeless(replies: Iterator[Reply]) -> bool:
        return race.lost_after(map(lane.judge, queue, replies)) is not None

    texts = {case.id: prompts.texts[case.id] for case in queue}
    return ask_model(
        endpoint, replace(prompts, texts=texts), folder.path, folder.guard.force, notify, hopeless
    )


def _each(score: Callable[[T], Outcome], items: Sequence[T], workers: Workers) -> list[Outcome]:
    outcomes = []
    with workers.map(score, items) as scored, progress("scoring", len(items)) as advance:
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
    shown = replace(outcome.shown, response=reply.text)
    return replace(outcome, row={**outcome.row, **reply.usage, **ending}, shown=shown)


def _refuse_repeated_ids(cases: Cases[Any]) -> None:
    name, count = Counter(id_key(case.id) for case in cases.selected).most_common(1)[0]
    if count > 1:
        raise InputError(f"{count} cases have the id {name!r}, but a response needs just one")
