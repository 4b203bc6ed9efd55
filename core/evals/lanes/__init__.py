"""The ways to score a lane.

To add a benchmark of problems with golds, copy evals/gsm8k/v1/lane.toml. It needs no code.

To add a way of scoring, subclass `Lane` in a file here, name the class in `SCORINGS`, and give that
name as `scoring` in a `lane.toml`. derivative.py is a short example.
"""

from collections.abc import Mapping
from typing import Any

from core.evals.lane import Lane
from core.evals.lanes.chainmath import ChainMath
from core.evals.lanes.derivative import Derivatives
from core.evals.lanes.expected import ExpectedOutcomes
from core.evals.lanes.math_answers import CompetitionMath, MathAnswers
from core.evals.lanes.word_problems import FreshWordProblems, LabelledProblems
from core.evals.manifest import Manifest
from core.evals.metrics import measure
from core.evals.options import Options

SCORINGS: Mapping[str, type[Lane[Any]]] = {
    "chainmath": ChainMath,
    "competition_math": CompetitionMath,
    "derivative": Derivatives,
    "expected_outcome": ExpectedOutcomes,
    "fresh_word_problems": FreshWordProblems,
    "labelled": LabelledProblems,
    "math_answers": MathAnswers,
}


def open_lane(manifest: Manifest, options: Options) -> Lane[Any]:
    """Return the lane, or raise `InputError` if its manifest names an unknown scoring or metric."""
    if manifest.settings.scoring not in SCORINGS:
        raise manifest.error(f"scoring must be one of {', '.join(SCORINGS)}")
    lane = SCORINGS[manifest.settings.scoring](manifest, options)
    for by_model in (False, True):
        known = measure(lane, [], by_model)
        for criterion in manifest.criteria(by_model):
            if criterion.metric not in known:
                choices = ", ".join(known)
                raise manifest.error(f"no metric {criterion.metric!r}; choose from {choices}")
    return lane
