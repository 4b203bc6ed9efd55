"""The kinds of lane. A `lane.toml` chooses one by its `scoring`."""

from collections.abc import Callable, Mapping
from typing import Any

from core.evals.lane import Lane
from core.evals.lanes.expected import ExpectedOutcomes
from core.evals.lanes.labelled import LabelledProblems
from core.evals.manifest import Manifest

_SCORINGS: Mapping[str, Callable[[Manifest], Lane[Any]]] = {
    "expected_outcome": ExpectedOutcomes,
    "labelled": LabelledProblems,
}


def open_lane(manifest: Manifest) -> Lane[Any]:
    if manifest.scoring not in _SCORINGS:
        raise manifest.error(f"scoring must be one of {', '.join(_SCORINGS)}")
    lane = _SCORINGS[manifest.scoring](manifest)
    known = lane.metrics([])
    for criterion in manifest.criteria:
        if criterion.metric not in known:
            raise manifest.error(f"no metric {criterion.metric!r}; choose from {', '.join(known)}")
    return lane
