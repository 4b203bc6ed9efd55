"""Compares a run's answers to the variants of `core vary` with its answers to their originals.

Each variant's row carries its original. The originals are asked after the cases, as a control, and
count in no figure but those made here. A drop from originals to variants is a sign of memorising.
"""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import replace
from fractions import Fraction
from statistics import mean
from typing import Any

from core.evals.cases import Case, Cases
from core.evals.intervals import bounded_mean
from core.evals.lane import Lane
from core.evals.scoring import Outcome
from core.evals.verdicts import RIGHT, UNANSWERED
from core.files.rows import Row

VERSIONS = ("originals", "variants", "unanswerable")

_ORIGINAL = {"version": ["original"]}  # the group that marks an original, and its card on the page


def read_original(lane: Lane[Any], row: Row) -> Case[Any] | None:
    """Return the original that a row of `core vary` carries, or None for any other row."""
    fields = row.fields.get("original")
    if not (isinstance(fields, dict) and fields.keys() == {"id", "problem", "answer"}):
        return None
    original = lane.read(Row(str(fields["id"]), row.line, fields))
    # The digest of the cases has it already, in its variant's row.
    return replace(original, groups=_ORIGINAL, counts={}, content=b"")


def with_originals(cases: Cases, only: Container[str] | None = None) -> Cases:
    """Select the cases' originals too, after the cases. `only` holds the names to take."""
    taken = {case.name for case in cases.selected}
    originals = {case.original.name: case.original for case in cases.selected if case.original}
    added = [o for n, o in originals.items() if n not in taken and (only is None or n in only)]
    return replace(cases, selected=[*cases.selected, *added])


def without_originals(outcomes: Sequence[Outcome]) -> list[Outcome]:
    """Return the outcomes of the cases themselves."""
    return [outcome for outcome in outcomes if "version" not in outcome.groups]


def compare(cases: Cases, outcomes: Sequence[Outcome]) -> dict[str, Any] | None:
    """Return the figures on originals against variants, or None if no case is a variant.

    The versions of a problem rise and fall together, so each problem is one observation.
    """
    if len(outcomes) < len(cases.selected):  # the run was stopped early
        return None
    scores: dict[str, dict[str, list[Fraction]]] = {name: defaultdict(list) for name in VERSIONS}
    for case, outcome in zip(cases.selected, outcomes, strict=True):
        right = Fraction(sum(outcome.tally.get(v, 0) for v in RIGHT), outcome.tally["answers"])
        if case.original:
            # The engine's refusal of an unanswerable case is counted apart, but it is right.
            is_gap = case.gold is None
            right = Fraction(1) if is_gap and outcome.row["verdict"] == "refused" else right
            scores["unanswerable" if is_gap else "variants"][case.original.name].append(right)
        elif "version" in case.groups and outcome.row["verdict"] not in UNANSWERED:
            scores["originals"][case.name].append(right)
    originals, variants, unanswerable = scores.values()
    if not (problems := variants.keys() | unanswerable.keys()):
        return None
    every = ([s for kind in scores.values() for s in kind.get(name, ())] for name in problems)
    paired = [name for name in variants if name in originals]
    found: dict[str, Any] = {
        "problems": len(problems),
        "right_in_every_version": sum(min(versions) == 1 for versions in every),
        **{name: _accuracy(list(kind.values())) for name, kind in scores.items() if kind},
    }
    if paired:
        drops = [originals[name][0] - mean(variants[name]) for name in paired]
        low, high = bounded_mean([(drop + 1) / 2 for drop in drops])
        found["drop"] = {"mean": mean(drops), "low": 2 * low - 1, "high": 2 * high - 1}
    return found


def _accuracy(problems: Sequence[Sequence[Fraction]]) -> dict[str, Any]:
    """Return the mean over problems of the share of their versions that are right."""
    shares = [mean(versions) for versions in problems]
    low, high = bounded_mean(shares)
    return {
        "cases_total": sum(map(len, problems)),
        "correct_rate": mean(shares),
        "correct_rate_low": low,
        "correct_rate_high": high,
    }
