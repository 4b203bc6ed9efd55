"""A report in a few lines, for the terminal."""

from core.evals.report import Report
from core.terminal import say, table

_COLUMNS = ("cases_total", "correct", "wrong", "refused", "disputed")
_MOST_GROUPS = 15
_MOST_WRONG = 20


def show_summary(report: Report) -> None:
    metrics, gate = report["metrics"], report["exit_criterion"]
    columns = [name for name in _COLUMNS if name in metrics]
    groups = report.get("by_shape") or report.get("by_kind") or {}
    rows = [*(groups.items() if len(groups) <= _MOST_GROUPS else ()), ("all", metrics)]
    table(
        (f"{report['lane']}/{report['version']}", "cases", *columns[1:]),
        ((name, *(figures[column] for column in columns)) for name, figures in rows),
    )
    say()
    wrong = [row for row in report["per_case"] if row["verdict"] == "wrong"]
    for row in wrong[:_MOST_WRONG]:
        say(("wrong: ", "red"), ", ".join(f"{k} {v}" for k, v in row.items() if k != "verdict"))
    if len(wrong) > _MOST_WRONG:
        say(f"and {len(wrong) - _MOST_WRONG} more in the report")
    for criterion, held in gate["criteria"].items():
        value = metrics.get(criterion.split()[0])
        found = "" if value is None else f" (it is {value})"
        say(("pass  ", "green") if held else ("FAIL  ", "bold red"), criterion, found)
