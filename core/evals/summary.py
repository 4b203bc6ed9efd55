"""A report in a few lines, for the terminal."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from core.common.console import say, table
from core.evals.report import Report
from core.evals.variants import VERSIONS
from core.evals.verdicts import APART, Verdict

_COUNTS = ("correct", "wrong", "refused", "disputed")
_AXES = ("by_shape", "by_kind", "by_level", "by_topic", "by_tier")
_MOST_GROUPS = 15
_MOST_WRONG = 20
_MOST_FAILURES = 3


def show_summary(report: Report) -> None:
    """Print a report's table, what went wrong, and its gate."""
    _show_table(report)
    say()
    if "variants" in report:
        _show_variants(report["variants"])
    if "answered_by" in report:
        _show_model(report)
    else:
        _show_wrong(report)
    for criterion, held in report["exit_criterion"]["criteria"].items():
        value = report["metrics"].get(criterion.split()[0])
        found = "" if value is None else f" (it is {value})"
        say(("pass  ", "green") if held else ("FAIL  ", "bold red"), criterion, found)


def _show_table(report: Report) -> None:
    metrics = report["metrics"]
    rated = "correct_rate_low" in metrics
    # With the verdicts of a model there are many, so those that nothing earned are left out.
    always = ("correct", "wrong") if rated else _COUNTS
    counts = [
        name for name in (*_COUNTS, *APART) if name in metrics and (metrics[name] or name in always)
    ]
    axes = [
        report[axis] for axis in _AXES if len(report.get(axis, ())) in range(1, _MOST_GROUPS + 1)
    ]
    rows = [*(row for groups in axes for row in groups.items()), ("all", metrics)]
    accuracy = ("accuracy", "95% interval") if rated else ()
    table(
        (f"{report['lane']}/{report['version']}", "cases", *counts, *accuracy),
        (
            (name, figures["cases_total"], *(figures[n] for n in counts), *_accuracy(figures))
            for name, figures in rows
        ),
    )


def _accuracy(figures: Mapping[str, Any]) -> tuple[str, ...]:
    if "correct_rate_low" not in figures:
        return ()
    low, high = figures["correct_rate_low"], figures["correct_rate_high"]
    return f"{figures['correct_rate']:.2%}", f"{low:.2%} to {high:.2%}"


def _show_variants(compared: Mapping[str, Any]) -> None:
    rows = (
        (n, compared[n]["cases_total"], *_accuracy(compared[n])) for n in VERSIONS if n in compared
    )
    table(("version", "cases", "accuracy", "95% interval"), rows)
    if drop := compared.get("drop"):
        points = {name: f"{100 * value:.1f}" for name, value in drop.items()}
        say("drop from originals to variants: {mean} points ({low} to {high})".format(**points))
    elif "originals" not in compared:
        say("no original was answered; the id of each is its variants' source")
    right, problems = compared["right_in_every_version"], compared["problems"]
    say(f"right in every version: {right:,} of {problems:,} problems")
    say()


def _show_model(report: Report) -> None:
    prompt, metrics = report["answered_by"]["prompt"], report["metrics"]
    if samples := metrics.get("samples"):
        say(f"the counts are of {samples} samples of each case, and the accuracy is their mean")
        passes = (f"pass@{k} {rate:.2%}" for k, rate in metrics["pass_at"].items())
        say(", ".join([*passes, f"maj@{samples} {metrics['majority_rate']:.2%}"]))
    if isinstance(prompt, dict) and "examples" in prompt:
        say(f"prompt: {prompt.get('shots')}-shot, with {prompt['examples']}")
    if "slips_in_wrong" in metrics:
        line = "slips in the working: {slips_in_wrong} in {wrong_with_slips} wrong responses, and "
        say((line + "{slips_in_correct} in {correct_with_slips} right ones").format(**metrics))
    if (score := metrics.get("final_score")) is not None:
        say(f"final score: {score:.2f} of 100")
    if stop := report.get("early_stop"):
        say(
            (f"stopped early, after {stop['asked']} of {stop['cases']} cases: ", "yellow"),
            f"no hope of the {stop['score_to_reach']:.2%} that the top {stop['top']} takes",
        )
        say("the figures are of those cases alone, and tend to be low")
    if usage := report["usage"]:
        say("tokens: ", ", ".join(f"{n:,} {k.removesuffix('_tokens')}" for k, n in usage.items()))
    failures = Counter(
        row["reason"] for row in report["per_case"] if row["verdict"] == Verdict.FAILED
    )
    for reason, count in failures.most_common(_MOST_FAILURES):
        say((f"{count} failed: ", "red"), reason)


def _show_wrong(report: Report) -> None:
    wrong = [row for row in report["per_case"] if row["verdict"] == Verdict.WRONG]
    for row in wrong[:_MOST_WRONG]:
        say(("wrong: ", "red"), ", ".join(f"{k} {v}" for k, v in row.items() if k != "verdict"))
    if len(wrong) > _MOST_WRONG:
        say(f"and {len(wrong) - _MOST_WRONG} more in the report")
