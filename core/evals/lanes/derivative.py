"""Derivatives: generated functions in five tiers, graded by value and not against a key."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from core.common.canonical import json_line
from core.derivatives import DerivativeGrade, differentiate, grade_derivative
from core.derivatives.generator import Problem, problems, tagged, tiers_named
from core.derivatives.reading import read_function
from core.evals.cases import digest, file_cases, refuse_if_empty
from core.evals.lane import Cases, Lane, Notify, Outcome, Prompts, Shown
from core.evals.manifest import Metrics
from core.evals.replies import Reply
from core.evals.verdicts import Judgement, from_grade, judge_reply, reply_metrics
from core.expr.errors import TooLargeError, UndefinedError, UnreadableError
from core.expr.printer import to_latex
from core.expr.tree import Symbol
from core.files.rows import Row, RowError

_SEED, _CASES = 0, 80
_PROMPT = (
    "Differentiate the following function with respect to ${variable}$. "
    "Any other letter is a constant.\n\n$$y = {latex}$$\n\n"
    "Reason step by step. Then give the derivative in LaTeX, written out in full in terms of "
    "${variable}$, within \\boxed{{}}. It need not be simplified."
)


class Derivatives(Lane[Problem]):
    takes = frozenset({"data", "limit", "seed", "subset"})

    def cases(self, notify: Notify) -> Cases[Problem]:
        options, tiers = self.options, tiers_named(self.options.subset)
        if options.data is None and not (self.manifest.folder / "cases.jsonl").exists():
            seed = _SEED if options.seed is None else options.seed
            return _cases(list(islice(problems(seed, tiers), options.limit or _CASES)))
        if options.seed is not None:
            notify("--seed changes nothing here, because the cases come from a file")
        read = file_cases(self.manifest, replace(options, limit=None), notify, _problem)
        names = {tier.name for tier in tiers}
        chosen = [case for case in read.selected if not options.subset or case.tier in names]
        refuse_if_empty(chosen, (), "no case is of that --subset")
        return replace(_cases(chosen[: options.limit]), unreadable=read.unreadable)

    def prompts(self, cases: Sequence[Problem], notify: Notify) -> Prompts:
        texts = {
            case.id: _PROMPT.format(variable=to_latex(Symbol(case.variable)), latex=case.latex)
            for case in cases
        }
        return Prompts(texts, {"template": _PROMPT})

    def solve(self, case: Problem) -> Outcome:
        result = differentiate(case.latex, case.variable)
        if result.refusal:
            return _outcome(case, {"verdict": "refused", "refusal": str(result.refusal.code)})
        grade = grade_derivative(case.expression, case.variable, rf"\boxed{{{result.latex}}}")
        outcome = _outcome(case, from_grade(grade).to_json())
        return replace(outcome, shown=replace(outcome.shown, answer=result.latex))

    def judge(self, case: Problem, reply: Reply | None) -> Outcome:
        grades: list[DerivativeGrade] = []

        def judged(text: str) -> Judgement:
            grades.append(grade_derivative(case.expression, case.variable, text))
            return from_grade(grades[-1])

        found: dict[str, Any] = judge_reply(reply, judged).to_json()
        if found["verdict"] == "wrong":
            details = grades[-1].to_json()
            found |= {key: details[key] for key in ("point", "slip") if details[key]}
        if reply is None or reply.error:
            return _outcome(case, found)
        length = len(reply.text) + len(reply.reasoning or "")
        return _outcome(case, found | {"length": length}, length=[_band(length, 256, 7)])

    def metrics(self, outcomes: Sequence[Outcome]) -> Metrics:
        return reply_metrics(outcomes)


def _cases(selected: Sequence[Problem]) -> Cases[Problem]:
    asked = ([str(case.id), case.latex, case.variable] for case in selected)
    return Cases(selected, digest(map(json_line, asked)))


def _problem(row: Row) -> Problem:
    """A generated row has its function as LaTeX too, which is how it is asked."""
    try:
        written = row.optional_text("latex") or row.text("expression")
        function = read_function(written, row.optional_text("variable"))
        tier = str(row.name("tier") or "untiered")
        return tagged(row.id, tier, function.tree, function.variable)
    except (UnreadableError, UndefinedError, TooLargeError) as error:
        raise RowError(f"the expression cannot be read: {error}") from None


def _outcome(case: Problem, found: Mapping[str, Any], **groups: list[str]) -> Outcome:
    tags = {"id": case.id, "tier": case.tier, "depth": case.depth, "size": case.size}
    key = differentiate(case.latex, case.variable).latex if found["verdict"] == "wrong" else None
    asked = rf"Differentiate in ${to_latex(Symbol(case.variable))}$: $\displaystyle {case.latex}$"
    return Outcome(
        {**tags, **found},
        counted_as=frozenset({found["verdict"]}),
        groups={
            "tier": [case.tier],
            "depth": [f"{case.depth:02}"],
            "size": [_band(case.size, 8, 3)],
            "rule": case.rules,
            **groups,
        },
        shown=Shown(asked, key, is_latex=True),
    )


def _band(value: int, first: int, digits: int) -> str:
    """Each band is twice as wide as the last. The zeros keep their names in order."""
    low = 1 << (value.bit_length() - 1) if value >= first else 0
    return f"{low:0{digits}}-{max(2 * low, first) - 1:0{digits}}"
