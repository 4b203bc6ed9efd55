"""The kinds of lane. A `lane.toml` chooses one by its `scoring`."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from core.common.errors import InputError
from core.evals.lane import Lane, Notify, Options
from core.evals.lanes.chainmath import ChainMath
from core.evals.lanes.competition import CompetitionMath
from core.evals.lanes.derivative import Derivatives
from core.evals.lanes.expected import ExpectedOutcomes
from core.evals.lanes.fresh_word_problems import FreshWordProblems
from core.evals.lanes.labelled import LabelledProblems
from core.evals.manifest import Manifest
from core.evals.verdicts import reply_metrics
from core.files.rows import Layout

_SCORINGS: Mapping[str, type[Lane[Any]]] = {
    "chainmath": ChainMath,
    "competition_math": CompetitionMath,
    "derivative": Derivatives,
    "expected_outcome": ExpectedOutcomes,
    "fresh_word_problems": FreshWordProblems,
    "labelled": LabelledProblems,
}


def open_lane(manifest: Manifest, options: Options, notify: Notify) -> Lane[Any]:
    if manifest.scoring not in _SCORINGS:
        raise manifest.error(f"scoring must be one of {', '.join(_SCORINGS)}")
    lane = _SCORINGS[manifest.scoring](manifest, options)
    own = list(lane.metrics([]))
    for criteria, known in (
        (manifest.criteria, own),
        (manifest.model_criteria, list(dict.fromkeys([*own, *reply_metrics([])]))),
    ):
        if unknown := [criterion.metric for criterion in criteria if criterion.metric not in known]:
            raise manifest.error(f"no metric {unknown[0]!r}; choose from {', '.join(known)}")
    _check(options, lane, f"{manifest.lane}/{manifest.version}", notify)
    return lane


def _check(options: Options, lane: Lane[Any], name: str, notify: Notify) -> None:
    for option in fields(options):
        if getattr(options, option.name) == option.default or option.name in lane.takes:
            continue
        if option.name == "layout":
            if options.data is None and options.layout != Layout(encoding=options.layout.encoding):
                raise InputError("--column, --sheet and --decimal-mark describe the file of --data")
            continue
        if option.name != "seed":
            raise InputError(f"{name} takes no --{option.name}")
        notify("--seed changes nothing here, because this lane reads its cases from a file")
    for option_name, value, least in (("limit", options.limit, 1), ("shots", options.shots, 0)):
        if value is not None and value < least:
            raise InputError(f"{option_name} must be at least {least}, not {value}")
