"""`report.html`: a run's report, with the problems and responses that `report.json` leaves out."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

from core.common.canonical import json_line, read_exact
from core.common.decimals import counted
from core.evals.intervals import bounded_mean, wilson
from core.evals.report import Report
from core.evals.scoring import Outcome
from core.evals.variants import VERSIONS
from core.pages.cards import Card, Fact, gist_of, refusal_group
from core.pages.document import Chart, Rate, listing, write_page

FILE = "report.html"

_MOST_GROUPS = 200
_LONG_AXIS = 15  # one with more groups shows the largest first
_ABOUT = ("variants", "tolerance", "usage", "answered_by", "digests")
_SHOWN_ELSEWHERE = ("id", "case_id", "verdict", "answer", "unit", "refusal")


def write_report_page(report: Report, outcomes: Sequence[Outcome], folder: Path) -> None:
    """Write the page of a report, with a card for each case."""
    cards = [*map(_card, outcomes), *map(_unreadable, report["unreadable"])]
    answered_by = report.get("answered_by")
    about = {name: report[name] for name in _ABOUT if name in report}
    write_page(
        folder / FILE,
        "report",
        report=report,
        answerer=answered_by["model"] or "saved responses" if answered_by else "the engine",
        score=_score(report),
        charts=[
            *([_versions(report["variants"])] if "variants" in report else []),
            *(_chart(axis, report[axis]) for axis in report if axis.startswith("by_")),
            *_charts_within(report["per_case"]),
        ],
        facts=list(_facts(report["metrics"] | about)),
        listing=listing(cards),
    )


def _share_of(name: str, count: int, total: int) -> Rate:
    return Rate(name, count / (total or 1), *wilson(count, total), f"{count:,} of {total:,}")


def _score(report: Report) -> Rate:
    rows = report["per_case"]
    if not any("score" in row for row in rows):
        return _share_of("Correct", report["metrics"]["correct"], len(rows))
    return _mean_of("Score", [read_exact(row["score"]) for row in rows])


def _mean_of(name: str, scores: Sequence[Fraction]) -> Rate:
    mean = sum(scores) / len(scores)
    return Rate(name, mean, *bounded_mean(scores), f"over {counted(len(scores), 'case')}")


def _chart(axis: str, groups: Mapping[str, Mapping[str, Any]]) -> Chart:
    title, names = _title(axis), list(groups)
    if len(names) > _LONG_AXIS:
        names.sort(key=lambda name: -groups[name]["cases_total"])
    if len(names) > _MOST_GROUPS:
        title += f": the largest {_MOST_GROUPS} of {len(names):,}"
    return Chart(title, [_rate(name, groups[name]) for name in names[:_MOST_GROUPS]])


def _rate(name: str, figures: Mapping[str, Any]) -> Rate:
    if "samples" not in figures:
        return _share_of(name, figures["correct"], figures["cases_total"])
    low, high = figures["correct_rate_low"], figures["correct_rate_high"]
    note = f"{figures['cases_total']:,} × {figures['samples']:,} samples"
    return Rate(name, figures["correct_rate"], low, high, note)


def _versions(compared: Mapping[str, Any]) -> Chart:
    """Chart the accuracy on originals against that on their variants."""
    rates = [
        Rate(name, *(found[f"correct_rate{end}"] for end in ("", "_low", "_high")))
        for name in VERSIONS
        if (found := compared.get(name))
    ]
    every = compared["right_in_every_version"], compared["problems"]
    return Chart("Originals and variants", [*rates, _share_of("right in every version", *every)])


def _charts_within(rows: Sequence[Mapping[str, Any]]) -> Iterator[Chart]:
    """Chart the groups of questions within cases. They can fail together, so a case counts once."""
    shares: dict[str, dict[str, list[Fraction]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        for axis in (field for field in row if field.startswith("by_")):
            for name, group in row[axis].items():
                if group["questions"]:
                    shares[axis][name].append(Fraction(group["correct"], group["questions"]))
    for axis, groups in shares.items():
        yield Chart(_title(axis), [_mean_of(*group) for group in groups.items()])


def _title(axis: str) -> str:
    return axis.replace("_", " ").capitalize()


def _card(outcome: Outcome) -> Card:
    row, shown = outcome.row, outcome.shown
    result, answer = shown.result, shown.answer or row.get("answer")
    facts = [Fact("key", shown.key, shown.is_latex)] if shown.key else []
    gist = str(row.get("refusal", "")).replace("_", " ")
    if result and shown.response is None:
        gist = gist_of(result)
        facts += [Fact("answer", gist)] if result.status == "solved" else []
    elif answer:
        is_latex = shown.is_latex or "\\" in answer
        gist = gist if is_latex else answer
        facts.append(Fact("answer", answer, is_latex))
    if "score" in row:
        gist = f"{float(read_exact(row['score'])):.1%}"
    tags = {axis: ", ".join(names) for axis, names in outcome.groups.items()}
    repeated = _SHOWN_ELSEWHERE + (("problem", "gold", "label") if shown.problem else ())
    rest = {name: value for name, value in row.items() if name not in repeated}
    return Card(
        id=str(row.get("id", row.get("case_id"))),
        verdict=row["verdict"],
        problem=shown.problem,
        is_latex=shown.is_latex,
        gist=gist,
        facts=[*facts, *_facts(tags | rest)],
        groups={**outcome.groups, **refusal_group(result)},
        result=result,
        response=shown.response or "",
        slips=shown.slips,
    )


def _unreadable(row: Mapping[str, Any]) -> Card:
    where = f"line {row['line']} of the {row.get('source', 'cases')}"
    return Card(str(row["id"]), "bad_row", gist=where, facts=[Fact("error", row["error"])])


def _facts(fields: Mapping[str, Any], within: str = "") -> Iterator[Fact]:
    """Yield each field as a fact, however it is nested, since lanes add fields of their own."""
    for name, value in fields.items():
        if isinstance(value, dict) and value.keys() >= {"correct", "questions"}:
            yield Fact(f"{within}{name}", f"{value['correct']} of {value['questions']}")
        elif isinstance(value, dict):
            yield from _facts(dict(sorted(value.items())), f"{within}{name} · ")
        elif value not in (None, ""):
            text = value if isinstance(value, str) else json_line(value).decode().strip()
            yield Fact(f"{within}{name}", text)
