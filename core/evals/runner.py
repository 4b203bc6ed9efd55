"""The one runner: it takes a lane's cases, has them answered and marked, and writes the report."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from core.common.console import progress
from core.common.errors import InputError
from core.evals.cases import Cases
from core.evals.data import data_name, has_own_cases, load_cases, refuse_repeated_ids
from core.evals.folder import Folder, sole_writer
from core.evals.lane import Lane
from core.evals.lanes import open_lane
from core.evals.leaderboard.early_stop import TOP, Race, race_for
from core.evals.leaderboard.runs import Task, as_paths
from core.evals.manifest import load_manifest
from core.evals.models.asking import Answered, ask_model
from core.evals.models.journal import Journal
from core.evals.models.model import Endpoint, Model, endpoint_of
from core.evals.options import Options, log
from core.evals.prompts import make_prompts, read_template, stop_sequences
from core.evals.report import Report, build_report, describe_task, stopped_early
from core.evals.responses import harnesses, pairing
from core.evals.responses.loading import Source, load_responses
from core.evals.responses.store import Responses
from core.evals.scoring import Outcome, mark_case, solve_case
from core.evals.variants import with_originals
from core.files.output import Guard
from core.files.rows import Layout, RowError, short_name
from core.files.text import UTF_8, Encoding
from core.grading.inputs import read_tolerance
from core.parallel import Workers

T = TypeVar("T")


def evaluate(
    lane: str | Path,
    *,
    data: str | Path | None = None,
    model: Model | None = None,
    responses: str | Source | None = None,
    out: str | Path | None = None,
    subset: str | int | Iterable[str | int] = (),
    topic: str | Iterable[str] = (),
    limit: int | None = None,
    seed: int | None = None,
    samples: int | None = None,
    tolerance: float | str | Fraction | None = None,
    system: str | None = None,
    prompt: str | Path | None = None,
    shots: int | None = None,
    train: str | Path | None = None,
    grammar: str | Path | None = None,
    early_stop: str | Path | Iterable[str | Path] = (),
    top: int | None = None,
    dataset: str | None = None,
    model_name: str | None = None,
    first_id: int | None = None,
    column: str | Sequence[str] = (),
    sheet: str | None = None,
    decimal_mark: str | None = None,
    encoding: str = UTF_8.name,
    responses_encoding: str | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    force: bool = False,
) -> Report:
    """Do what `python -m core.evals.run` does, and return the report that it writes.

    A failed gate is in the report. Warnings go to the logger `core.evals`.

    Args:
        lane: A built-in LANE/VERSION, or a folder with a `lane.toml`.
        data: A file or folder of cases, in place of the lane's own.
        model: A model to ask. With neither this nor `responses`, the engine answers.
        responses: A file or folder of saved responses, or a mapping from id to text or texts.
        out: The folder to write in; by default runs/LANE/VERSION.
        subset: The levels or tiers to take.
        topic: The topics to take.
        limit: The number of cases to take; in MATH, of each level.
        seed: Chooses the cases of a lane that generates them.
        samples: The number of responses to each case; by default 1, or all that are saved.
        tolerance: The relative error allowed to a decimal.
        system: A system prompt.
        prompt: A template that holds {problem}, or its file.
        shots: The number of examples in a prompt.
        train: A file or folder to take those examples from.
        grammar: The engine's grammar, in place of the lane's.
        early_stop: Runs to compare with, so as to stop once their top is out of reach.
        top: The number of places in that top; by default 5.
        dataset: What the leaderboard calls the data.
        model_name: What the leaderboard calls whoever gave `responses`.
        first_id: The number of the first row, 0 or 1, where responses give row numbers.
        column: Which column holds a field, as "problem=doc.question".
        sheet: The sheet of `data`, if it is a workbook.
        decimal_mark: That of `data`, if it is in doubt.
        encoding: That of the files that are read.
        responses_encoding: That of `responses`, if it is another.
        jobs: The number of processes that share the marking.
        scheduler: The address of a Dask cluster to mark on.
        force: Whether to replace another job's files in `out`.

    Raises:
        InputError: Wherever the command would stop without a report.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     evaluate("derivative/v1", limit=2, out=folder)["metrics"]["correct"]
    2
    """
    manifest, rivals = load_manifest(str(lane)), as_paths(early_stop)
    saved = Path(responses) if isinstance(responses, str) else responses
    _check_answerer(model, saved, rivals, top, samples, model_name)
    text_encoding = Encoding(encoding, "--encoding")
    options = Options.of(
        Layout.of((), _names(column), sheet, decimal_mark, text_encoding),
        data=data,
        limit=limit,
        seed=seed,
        grammar=grammar and str(grammar),
        subset=_names(subset),
        topic=_names(topic),
        tolerance=read_tolerance(tolerance),
        samples=samples,
        shots=shots,
        train=train,
        system=system,
        prompt=None if prompt is None else read_template(prompt, text_encoding),
        first_id=first_id,
    )
    scoring = open_lane(manifest, options)
    if data is None and not has_own_cases(scoring) and harnesses.holds_problems(saved):
        scoring.options = options = msgspec.structs.replace(options, data=saved)
    options.check(manifest.name, scoring.takes, is_asking=model is not None)
    if dataset is None and options.data and not has_own_cases(scoring):
        dataset = data_name(options.data)
    _check_names(dataset=dataset, model=model.name if model else model_name)
    stops = stop_sequences(options.prompt or manifest.settings.prompt)
    endpoint = endpoint_of(model, stops) if model else None

    inputs = options.data, options.train, saved if isinstance(saved, Path) else None
    folder = Folder(Path(out or manifest.default_out), Guard(force, inputs), out is None)
    folder.check_early(manifest.name, model.name if model else None)
    with progress("preparing the cases"):
        cases = load_cases(scoring, whole=model is not None or saved is not None)
    job = _Job(scoring, folder, Workers(jobs, scheduler), rivals, top or TOP)
    if endpoint:
        report, outcomes = job.ask(cases, endpoint)
    elif saved is not None:
        theirs = responses_encoding and Encoding(responses_encoding, "--responses-encoding")
        layout = replace(options.layout, encoding=theirs or text_encoding)
        report, outcomes = job.regrade(cases, saved, layout, model_name)
    else:
        report, outcomes = job.solve(cases)
    report |= {"dataset": dataset} if dataset else {}
    folder.write(report, outcomes)
    return report


@dataclass(frozen=True)
class _Job:
    """The three ways to have cases answered. Each returns the report, and the cases' outcomes."""

    lane: Lane[Any]
    folder: Folder
    workers: Workers
    rivals: Sequence[Path]
    top: int

    def solve(self, cases: Cases) -> tuple[Report, list[Outcome]]:
        """Have the engine answer."""
        cases = with_originals(cases)
        outcomes = self._each(partial(solve_case, self.lane), cases.selected, len(cases.selected))
        return build_report(self.lane, cases, outcomes, None), outcomes

    def ask(self, cases: Cases, endpoint: Endpoint) -> tuple[Report, list[Outcome]]:
        """Ask a model for whatever the folder does not yet hold."""
        refuse_repeated_ids(cases)
        cases = cases if self.rivals else with_originals(cases)  # a race is over the cases alone
        lane, samples = self.lane, self.lane.options.samples or 1
        if samples > 1 and (
            endpoint.settings.get("temperature") == 0 or "seed" in endpoint.settings
        ):
            log.warning("with temperature 0 or a fixed seed, the samples may all be the same")
        prompts = make_prompts(lane, cases.selected, lane.options.shots, endpoint.model.completions)
        with closing(Responses()) as store:
            with sole_writer(self.folder.path):
                journal = Journal(self.folder.path, endpoint, prompts, store)
                cases = journal.resume(cases, self.folder.guard.force)
                if race := self._race(cases, store):
                    queue = [cases.selected[position] for position in race.order]
                    ask_model(journal, queue, samples, partial(_is_lost, lane, race))
                else:
                    ask_model(journal, cases.selected, samples)
            names = pairing.names_of_selected(pairing.by_own_id(cases), cases, store.counts)
            return self._marked(cases, store, names, samples, race)

    def regrade(
        self, cases: Cases, source: Source, layout: Layout, model_name: str | None
    ) -> tuple[Report, list[Outcome]]:
        """Mark saved responses."""
        refuse_repeated_ids(cases)
        with closing(Responses()) as store:
            with progress("reading the responses"):
                id_field = load_responses(source, layout, cases, store)
            cases, naming = pairing.pair_saved(self.lane, cases, store, id_field)
            if not self.rivals:
                own, cases = len(cases.selected), with_originals(cases, only=store.counts)
                naming = {**{case.name: case for case in cases.selected[own:]}, **naming}
            names = pairing.names_of_selected(naming, cases, store.counts)
            numbers = {sample for name in names.values() for sample in store.samples(name)}
            if 0 not in numbers:
                raise InputError("no response has the sample 0, from which samples are numbered")
            if model_name:
                store.run = {**(store.run or {}), "model": model_name}
            samples = self.lane.options.samples or max(numbers) + 1
            return self._marked(cases, store, names, samples, self._race(cases, store))

    def _marked(
        self,
        cases: Cases,
        store: Responses,
        names: Mapping[str, str],
        samples: int,
        race: Race | None,
    ) -> tuple[Report, list[Outcome]]:
        answered = ((case, store.replies(names.get(case.name), samples)) for case in cases.selected)
        outcomes = self._each(partial(mark_case, self.lane), answered, len(cases.selected))
        if race and (asked := race.lost_after(outcomes[position] for position in race.order)):
            # Replies from past that point are left out, since which of them arrived is an accident.
            outcomes = [outcomes[position] for position in sorted(race.order[:asked])]
            report = build_report(self.lane, cases, outcomes, store)
            return stopped_early(report, race.describe(asked)), outcomes
        return build_report(self.lane, cases, outcomes, store), outcomes

    def _race(self, cases: Cases, store: Responses) -> Race | None:
        if not self.rivals:
            return None
        about, prompt = describe_task(self.lane, cases, True), (store.run or {}).get("prompt")
        name, size = self.lane.manifest.name, len(cases.selected)
        task = Task(name, size, about["digests"], about.get("tolerance"), prompt)
        return race_for(task, self.rivals, self.top, self.folder.path)

    def _each(self, score: Callable[[T], Outcome], items: Iterable[T], count: int) -> list[Outcome]:
        outcomes = []
        with self.workers.map(score, items) as scored, progress("scoring", count) as advance:
            for outcome in scored:
                outcomes.append(outcome)
                advance()
        return outcomes


def _is_lost(lane: Lane[Any], race: Race, answered: Iterator[Answered]) -> bool:
    return race.lost_after(map(partial(mark_case, lane), answered)) is not None


def _check_answerer(
    model: Model | None,
    saved: Source | None,
    rivals: Sequence[Path],
    top: int | None,
    samples: int | None,
    model_name: str | None,
) -> None:
    """Raise `InputError` for options that do not suit whoever is to answer."""
    if model and saved is not None:
        raise InputError("give --model or --responses, not both")
    if model_name and saved is None:
        raise InputError("--model-name needs --responses")
    if not model and saved is None and (rivals or (samples or 1) != 1):
        raise InputError(f"--{'early-stop' if rivals else 'samples'} needs --model or --responses")
    if top is not None and not rivals:
        raise InputError("--top needs --early-stop, with the runs to compare with")
    if top is not None and top < 1:
        raise InputError(f"top must be at least 1, not {top}")


def _check_names(**names: str | None) -> None:
    try:
        for field, name in names.items():
            short_name(field, name)
    except RowError as error:
        raise InputError(str(error)) from None


def _names(given: str | int | Iterable[str | int]) -> tuple[str, ...]:
    return tuple(map(str, [given] if isinstance(given, str | int) else given))
