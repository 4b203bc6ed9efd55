"""Turns the marks of a case's answers into its outcome, with pass@k and the majority vote."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial
from math import comb
from typing import Any

from core.evals.cases import Case
from core.evals.lane import Lane, Shown, boxed
from core.evals.responses.saved import Reply
from core.evals.verdicts import RIGHT, UNANSWERED, Mark, Verdict
from core.grading import grade
from core.working import find_slips

_RATIONAL = re.compile(
    r"(-?[0-9]{1,99}) | \\d?frac \{(-?[0-9]{1,99})\} \{([1-9][0-9]{0,99})\}  # 12, or \frac{1}{2}",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Outcome:
    """All that is kept of a case once it is marked. Its size does not follow its samples'."""

    row: Mapping[str, Any]  # the case's entry in the report
    tally: Mapping[str, int | Fraction]  # what it adds to the sums from which `metrics` works
    groups: Mapping[str, Sequence[str]]  # {"shape": ["transfer"]} counts it under by_shape
    shown: Shown


def solve_case(lane: Lane[Any], case: Case[Any]) -> Outcome:
    """Return the outcome of the engine's answer to a case."""
    mark = lane.solve(case)
    groups = {**case.groups, **mark.groups}
    row = {**case.fields, **mark.to_json()}
    return Outcome(row, _tally(case, [mark]), groups, lane.shown(case, mark))


def mark_case(lane: Lane[Any], answered: tuple[Case[Any], Sequence[Reply | None]]) -> Outcome:
    """Return the outcome of a case with its reply for each sample, or None where there is none."""
    case, replies = answered
    marks = list(map(cache(partial(lane.mark, case)), replies))
    tally = _tally(case, marks)
    if len(marks) == 1:
        chosen, row, groups = 0, marks[0].to_json(), {**case.groups, **marks[0].groups}
    else:
        right = sum(mark.verdict in RIGHT for mark in marks)
        tally |= {f"pass@{k}": pass_at(k, right, len(marks)) for k in pass_sizes(len(marks))}
        winners = vote(case, marks, lane.options.tolerance)
        tally["majority"] = _credit(winners, marks)
        # The row stands for the winning answer, unless a sample is still to be had.
        lacking = [at for at, mark in enumerate(marks) if mark.verdict in UNANSWERED]
        chosen = lacking[0] if lacking else winners[0][0] if winners else 0
        row, groups = _row_of_samples(marks, marks[chosen]), dict(case.groups)
    usage: Counter[str] = Counter()
    for given in filter(None, replies):
        usage.update(given.usage)
    shown = lane.shown(case, marks[chosen])
    slips_in = cache(partial(find_slips, problem=shown.problem))
    for mark, reply in zip(marks, replies, strict=True):
        kind = "correct" if mark.verdict in RIGHT else mark.verdict.value
        if reply and kind in ("correct", "wrong") and (slips := slips_in(reply.text)):
            for name, count in ((f"slips_in_{kind}", len(slips)), (f"{kind}_with_slips", 1)):
                tally[name] = tally.get(name, 0) + count
    if reply := replies[chosen]:
        shown = replace(shown, response=reply.text, slips=slips_in(reply.text))
        row |= {"slips": len(shown.slips)} if shown.slips else {}
        row |= {"finish_reason": reply.finish_reason} if reply.is_cut_off else {}
    return Outcome({**case.fields, **row, **usage}, tally, groups, shown)


def pass_sizes(samples: int) -> list[int]:
    """Return each k for which pass@k is given.

    >>> pass_sizes(6)
    [1, 2, 4, 6]
    """
    return sorted({2**power for power in range(samples.bit_length())} | {samples})


def pass_at(k: int, right: int, samples: int) -> Fraction:
    """Return the share of the sets of k samples that hold a right one.

    This is the unbiased estimator of Chen et al. (2021), "Evaluating Large Language Models Trained
    on Code".

    >>> pass_at(2, right=1, samples=4)
    Fraction(1, 2)
    """
    return 1 - Fraction(comb(samples - right, k), comb(samples, k))


def vote(case: Case[Any], marks: Sequence[Mark], tolerance: Fraction | None) -> list[list[int]]:
    """Group the samples whose answers are equal, and return the largest group, or those that tie.

    A sample without an answer has no vote. The gold plays no part.
    """
    voters: dict[str, list[int]] = {}
    for at, mark in enumerate(marks):
        if ballot := mark.ballot or mark.answer:
            voters.setdefault(case.choices.by_letter.get(ballot, ballot), []).append(at)
    groups: dict[str, list[int]] = {}
    # Equality within a tolerance is not transitive, so the order is fixed: the commonest lead.
    for ballot in sorted(voters, key=lambda ballot: (-len(voters[ballot]), ballot)):
        leader = next((other for other in groups if _equal(other, ballot, tolerance)), ballot)
        groups.setdefault(leader, []).extend(voters[ballot])
    most = max(map(len, groups.values()), default=0)
    return sorted(group for group in groups.values() if len(group) == most)


def _equal(first: str, second: str, tolerance: Fraction | None) -> bool:
    values = _rational(first), _rational(second)
    if None not in values:  # most answers are, and each pair of different ones is compared
        return values[0] == values[1]
    return grade(first, boxed(second), tolerance=tolerance).verdict == "correct"


def _rational(text: str) -> Fraction | None:
    found = _RATIONAL.fullmatch(text)
    return Fraction(int(found[1] or found[2]), int(found[3] or 1)) if found else None


def _credit(winners: Sequence[Sequence[int]], marks: Sequence[Mark]) -> Fraction:
    """Return the chance that the vote is right, if a tie is broken at random."""
    right = [marks[at].verdict in RIGHT for group in winners for at in group]
    return Fraction(sum(right), len(right) or 1)


def _tally(case: Case[Any], marks: Sequence[Mark]) -> dict[str, int | Fraction]:
    counts = Counter({"answers": len(marks)})
    for mark in marks:
        for more in ({mark.verdict.value: 1}, case.counts, mark.counts):
            counts.update(more)
    return {**counts, "score": sum((mark.score for mark in marks), Fraction(0))}


def _row_of_samples(marks: Sequence[Mark], chosen: Mark) -> dict[str, Any]:
    verdicts = Counter(mark.verdict for mark in marks)
    mean = sum((mark.score for mark in marks), Fraction(0)) / len(marks)
    return Mark(chosen.verdict, chosen.answer, chosen.reason, credit=mean).to_json() | {
        "verdicts": {verdict.value: verdicts[verdict] for verdict in Verdict if verdicts[verdict]},
        "right": "".join("1" if mark.verdict in RIGHT else "0" for mark in marks),
    }
