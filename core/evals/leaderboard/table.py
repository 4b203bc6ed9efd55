"""One table of models by benchmarks, with each model's average."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from core.common.canonical import json_line
from core.evals.leaderboard.runs import Run, dataset_of


def score_table(runs: Sequence[Run], missing_as_wrong: bool) -> dict[str, Any]:
    """Return the table. Only a model with a score on every benchmark has an average."""
    alike: dict[bytes, list[Run]] = defaultdict(list)
    for run in runs:
        task = run.task
        alike[json_line([task.lane, task.size, task.digests, task.tolerance])].append(run)
    columns = sorted((alike[key] for key in sorted(alike)), key=_title)
    titles = _told_apart(columns)
    rows: dict[str, list[Fraction | None]] = {}
    for name, scored in _by_model(columns).items():
        ranked = {at: run for at, run in scored.items() if run.can_rank(missing_as_wrong)}
        rows[name] = [
            ranked[at].total / ranked[at].task.size if at in ranked else None
            for at in range(len(columns))
        ]
    averages = {name: _average(scores) for name, scores in rows.items()}
    order = sorted(rows, key=lambda name: (averages[name] is None, -(averages[name] or 0), name))
    return {
        "benchmarks": [
            {"name": title, "lane": column[0].task.lane, "cases": column[0].task.size}
            for title, column in zip(titles, columns, strict=True)
        ],
        "models": [
            {"name": n, "scores": list(map(_rounded, rows[n])), "average": _rounded(averages[n])}
            for n in order
        ],
        "notes": [
            f"the runs of {title} have different prompts"
            for title, column in zip(titles, columns, strict=True)
            if len({json_line(run.task.prompt) for run in column if run.task.prompt}) > 1
        ],
    }


def _title(column: Sequence[Run]) -> str:
    return dataset_of(column) or column[0].report.lane


def _told_apart(columns: Sequence[Sequence[Run]]) -> list[str]:
    """Return a title for each column, with what sets it apart from any others of its name."""
    titles = list(map(_title, columns))
    tasks = [column[0].task for column in columns]
    for details in (
        [task.lane for task in tasks],
        [f"{task.size} cases" for task in tasks],
        [f"tolerance {task.tolerance or 0}" for task in tasks],
        [task.digests["cases"][:8] for task in tasks],
        [f"errata {task.digests.get('errata', 'none')[:8]}" for task in tasks],
    ):
        pairs = list(zip(titles, details, strict=True))
        kinds = Counter(title for title, _ in set(pairs))
        titles = [f"{title} ({detail})" if kinds[title] > 1 else title for title, detail in pairs]
    return titles


def _by_model(columns: Sequence[Sequence[Run]]) -> dict[str, Mapping[int, Run]]:
    """Return each row's runs by column. A model with two runs in a column gets several rows."""
    models: dict[str, list[tuple[int, Run]]] = defaultdict(list)
    for at, column in enumerate(columns):
        for run in column:
            is_engine = run.answered_by is None
            models["engine" if is_engine else run.report.model or _label(run)].append((at, run))
    rows: dict[str, dict[int, Run]] = defaultdict(dict)
    for model, cells in models.items():
        for names in (
            [model for _ in cells],
            [f"{model} ({_label(run)})" for _, run in cells],
            [f"{model} ({run.place.as_posix()})" for _, run in cells],
        ):
            if len({(name, at) for name, (at, _) in zip(names, cells, strict=True)}) == len(cells):
                break
        for name, (at, run) in zip(names, cells, strict=True):
            rows[name][at] = run
    return dict(rows)


def _label(run: Run) -> str:
    """Name a run by its folder, less the benchmark: "a" for a/gsm8k, gsm8k/a and a-gsm8k."""
    report, place = run.report, run.place.resolve()
    names = "|".join(map(re.escape, filter(None, (report.dataset, report.lane, report.version))))
    parts = place.parts if run.place != run.path else place.with_suffix("").parts
    labels = (re.sub(f"^(?:{names})(?:[-_.]|$)|[-_.](?:{names})$", "", part) for part in parts)
    return [*filter(None, labels)][-1]


def _average(scores: Sequence[Fraction | None]) -> Fraction | None:
    known = [score for score in scores if score is not None]
    return sum(known, Fraction(0)) / len(known) if len(known) == len(scores) else None


def _rounded(score: Fraction | None) -> float | None:
    return None if score is None else float(round(score, 4))
