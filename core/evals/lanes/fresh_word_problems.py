"""Word problems made from a seed, some of which lack a needed fact."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from core.common.canonical import json_line
from core.common.errors import InputError
from core.evals.cases import digest, file_cases
from core.evals.labels import Label, Mark, mark, read_label, written
from core.evals.lane import Cases, Notify, Outcome, Shown, brief, tally
from core.evals.lanes.word_problems import WordLane
from core.evals.manifest import Metrics
from core.evals.replies import Reply
from core.evals.verdicts import Judgement, judge_reply
from core.files.rows import Row, RowError, RowId, short_name
from core.grading.judge import Amount
from core.stories import Problem, Settings, make_problem
from core.stories.problem import SCHEMA_VERSION

SETTINGS = Settings(steps=(1, 5), irrelevant=(0, 1), unanswerable=0.2)

_SEED, _COUNT = 0, 200
_AXES = {
    "kind": "kinds",
    "operation": "operations",
    "steps": "step_count",
    "unknown": "unknown",
    "irrelevant": "irrelevant",
}


@dataclass(frozen=True)
class Case:
    id: RowId
    problem: str
    key: Label
    groups: dict[str, Sequence[str]]


class FreshWordProblems(WordLane[Case]):
    takes = frozenset({"data", "limit", "seed", "grammar"})

    def cases(self, notify: Notify) -> Cases[Case]:
        options = self.options
        if options.data:
            if options.seed is not None:
                raise InputError("give --data or --seed, not both")
            return file_cases(self.manifest, options, notify, _read_case)
        seed = _SEED if options.seed is None else options.seed
        problems = [make_problem(seed, index, SETTINGS) for index in range(options.limit or _COUNT)]
        content = digest(json_line(problem.to_json()) for problem in problems)
        return Cases([_case(problem) for problem in problems], content)

    def solve(self, case: Case) -> Outcome:
        """The engine refuses whatever it cannot read, so a needless refusal is counted apart."""
        result = self.engine.solve(case.problem)
        verdict = mark(case.problem, result, case.key)
        if verdict is Mark.REFUSED and case.key is None:
            verdict = Mark.CORRECT
        elif verdict is Mark.UNDECIDED:  # a generated key names its unit, so no doubt is left
            verdict = Mark.WRONG
        shown = Shown(case.problem, written(case.key) or "no answer", result)
        return _outcome(case, {"verdict": verdict.value} | brief(result), shown)

    def judge(self, case: Case, reply: Reply | None) -> Outcome:
        found, key = (
            judge_reply(reply, partial(self._judge, case)),
            written(case.key) or "no answer",
        )
        shown = self.shown_for_model(case.problem, key, found.verdict)
        return _outcome(case, found.to_json(), shown)

    def metrics(self, outcomes: Sequence[Outcome]) -> Metrics:
        return tally(outcomes, "answerable")

    def _judge(self, case: Case, response: str) -> Judgement:
        found = self.judge_response(case.problem, case.key, response)
        if found.verdict != "refused":
            return found
        if case.key is None:
            return Judgement("correct", found.answer)
        return replace(found, verdict="wrong", reason="the problem has an answer")


def _outcome(case: Case, found: dict[str, str], shown: Shown) -> Outcome:
    answerable = case.key is not None
    return Outcome(
        {"id": case.id, "problem": case.problem, "gold": written(case.key)} | found,
        counted_as=frozenset({found["verdict"], *(["answerable"] if answerable else [])}),
        groups=case.groups | {"answerable": ["yes" if answerable else "no"]},
        shown=shown,
    )


def _case(problem: Problem) -> Case:
    key = None if problem.answer is None else Amount(str(problem.answer), problem.answer)
    key = key.named(problem.unit) if key and problem.unit else key
    return Case(problem.id, problem.problem, key, _groups(problem.to_json()))


def _read_case(row: Row) -> Case:
    version = _name(row.fields.get("schema_version") or SCHEMA_VERSION)
    if version != str(SCHEMA_VERSION):
        raise RowError(f"this release reads schema_version {SCHEMA_VERSION}, not {version:.40}")
    problem, unit = row.text("problem"), row.optional_text("unit")
    key = read_label(row, "answer", problem)
    return Case(row.id, problem, key.named(unit) if key and unit else key, _groups(row.fields))


def _groups(fields: Mapping[str, Any]) -> dict[str, Sequence[str]]:
    stored = {axis: short_name(name, fields.get(name)) for axis, name in _AXES.items()}
    return {
        axis: [*map(_name, value)] if isinstance(value, list | tuple) else [_name(value)]
        for axis, value in stored.items()
        if value is not None
    }


def _name(value: object) -> str:
    """A spreadsheet may have saved 2 as "2" or as 2.0."""
    return str(value).strip().lower().removesuffix(".0")
