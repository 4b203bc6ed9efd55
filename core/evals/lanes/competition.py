"""Competition-MATH: problems in five levels and seven topics, each with a boxed answer."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import astuple
from functools import partial

from core.audit.checking import judge_result
from core.common.canonical import json_line
from core.common.errors import InputError
from core.engine.pipeline import Solved
from core.evals.cases import data_path, digest
from core.evals.lane import Cases, GrammarLane, Notify, Options, Outcome, Prompts, Shown, brief
from core.evals.lanes.math_data import Problem, plain, read_split
from core.evals.lanes.math_prompt import math_prompts
from core.evals.manifest import Metrics
from core.evals.replies import Reply
from core.evals.verdicts import from_grade, judge_reply, reply_metrics
from core.grading import Grade, Verdict, grade


class CompetitionMath(GrammarLane[Problem]):
    takes = frozenset({"data", "limit", "grammar", "subset", "topic", "shots", "train"})

    def cases(self, notify: Notify) -> Cases[Problem]:
        layout = self.options.layout if self.options.data else None
        data = read_split(data_path(self.manifest, self.options, notify), "test", layout)
        selected = _select(data.problems, self.options)
        content = digest(json_line(astuple(problem)) for problem in selected)
        return Cases(selected, content, data.unreadable, partial(data.ids_named, notify))

    def prompts(self, cases: Sequence[Problem], notify: Notify) -> Prompts:
        return math_prompts(cases, self.options, self.manifest.folder / "examples.jsonl", notify)

    def solve(self, case: Problem) -> Outcome:
        result = self.engine.solve(case.text)
        if result.status == "refused":
            return _outcome(case, {"verdict": "refused"} | brief(result))
        judged = from_grade(_judge_engine(case, result))
        return _outcome(case, judged.to_json() | brief(result), result)

    def judge(self, case: Problem, reply: Reply | None) -> Outcome:
        judged = judge_reply(
            reply, lambda text: from_grade(grade(case.gold, text, problem=case.text))
        )
        return _outcome(case, judged.to_json())

    def metrics(self, outcomes: Sequence[Outcome]) -> Metrics:
        return reply_metrics(outcomes)


def _judge_engine(case: Problem, result: Solved) -> Grade:
    """Judge the gold as a key. One that is no amount, such as a formula, is for the grader."""
    found = judge_result(case.text, result, rf"\boxed{{{case.gold}}}")
    if found.verdict is Verdict.UNREADABLE:
        return grade(case.gold, rf"\boxed{{{result.value}}}")
    return found


def _outcome(case: Problem, found: dict[str, str], result: Solved | None = None) -> Outcome:
    return Outcome(
        {"id": case.id, "level": case.level, "topic": case.topic, "gold": case.gold} | found,
        counted_as=frozenset({found["verdict"]}),
        groups={"level": [case.level], "topic": [case.topic]},
        shown=Shown(case.text, case.gold, result, is_latex=True),
    )


def _select(problems: Sequence[Problem], options: Options) -> list[Problem]:
    levels = _chosen("subset", options.subset, (problem.level for problem in problems))
    topics = _chosen("topic", options.topic, (problem.topic for problem in problems))
    selected = []
    taken: Counter[str] = Counter()
    for problem in problems:
        if problem.level in levels and problem.topic in topics:
            taken[problem.level] += 1
            if options.limit is None or taken[problem.level] <= options.limit:
                selected.append(problem)
    if not selected:
        raise InputError("no problem is of both that --subset and that --topic")
    return selected


def _chosen(option: str, given: Sequence[str], present: Iterable[str]) -> set[str]:
    """Return the names that the user asked for, however they were spelled; by default, all."""
    names, chosen = set(present), set()
    for asked in (
        part for text in given for part in ([text] if text in names else text.split(","))
    ):
        if not (found := {name for name in names if plain(name) == plain(asked)}):
            choices = ", ".join(sorted(names))
            raise InputError(f"the data has no {option} {asked.strip()!r}; choose from {choices}")
        chosen |= found
    return chosen or names
