"""The figures of a report, for all its cases or for a group of them.

To add a figure, count it in a mark's `counts` or in `scoring._tally`, and work it out from the
sums: in `Lane.metrics` for one lane, or in `measure` for all.
"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from core.evals.intervals import bounded_mean, wilson
from core.evals.lane import Lane, share
from core.evals.scoring import Outcome, pass_sizes
from core.evals.verdicts import APART, Verdict

_ALWAYS = (Verdict.CORRECT, Verdict.WRONG, Verdict.REFUSED)
_SLIPS = ("slips_in_wrong", "wrong_with_slips", "slips_in_correct", "correct_with_slips")


def measure(lane: Lane[Any], outcomes: Sequence[Outcome], by_model: bool) -> dict[str, Any]:
    """Return exact figures. Verdicts are counted over samples, and intervals over cases."""
    tally: dict[str, int | Fraction] = defaultdict(int)
    for outcome in outcomes:
        for name, amount in outcome.tally.items():
            tally[name] += amount
    cases = len(outcomes)
    samples = int(share(tally["answers"], cases))
    is_graded = by_model or lane.is_graded
    found: dict[str, Any] = {
        "cases_total": cases,
        **{
            verdict.value: tally[verdict] for verdict in (_ALWAYS + APART if is_graded else _ALWAYS)
        },
        "correct_rate": share(tally[Verdict.CORRECT], tally["answers"]),
    }
    if samples > 1:
        # The samples of a case rise and fall together, so each case is one observation.
        rates = [share(outcome.tally.get(Verdict.CORRECT, 0), samples) for outcome in outcomes]
        found["correct_rate_low"], found["correct_rate_high"] = bounded_mean(rates)
        found["samples"] = samples
        found["pass_at"] = {str(k): share(tally[f"pass@{k}"], cases) for k in pass_sizes(samples)}
        found["majority_rate"] = share(tally["majority"], cases)
    elif is_graded:
        correct = int(tally[Verdict.CORRECT])
        found["correct_rate_low"], found["correct_rate_high"] = wilson(correct, cases)
    if any(tally[name] for name in _SLIPS):
        found |= {name: tally[name] for name in _SLIPS}
    return found | dict(lane.metrics(tally))
