"""Derivatives: generated functions in five tiers, graded by value and not against a key."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from core.common.canonical import json_line
from core.common.errors import InputError
from core.derivatives import differentiate, grade_derivative
from core.derivatives.generator import Problem, problems, tagged, tiers_named
from core.derivatives.reading import read_function
from core.evals.cases import Case
from core.evals.lane import Lane, Shown, boxed
from core.evals.responses.saved import Reply
from core.evals.verdicts import Mark, Verdict
from core.expr.errors import TooLargeError, UndefinedError, UnreadableError
from core.expr.printer import to_latex
from core.expr.tree import Symbol
from core.files.rows import Row, RowError

_SEED, _COUNT = 0, 80
_QUESTION = (
    "Differentiate the following function with respect to ${variable}$. "
    "Any other letter is a constant.\n\n$$y = {latex}$$\n\n"
    "Reason step by step. Then give the derivative in LaTeX, written out in full in terms of "
    "${variable}$, within \\boxed{{}}. It need not be simplified."
)


class Derivatives(Lane[Problem]):
    takes = frozenset({"data", "seed", "subset"})
    is_graded = True
    template_record = {"template": _QUESTION}

    def read(self, row: Row) -> Case[Problem]:
        try:
            # A generated row has its function as LaTeX too, which is how it is asked.
            written = row.optional_text("latex") or row.text("expression")
            function = read_function(written, row.optional_text("variable"))
            tier = str(row.name("tier") or "untiered")
            return _case(tagged(row.id, tier, function.tree, function.variable))
        except (UnreadableError, UndefinedError, TooLargeError) as error:
            raise RowError(f"the expression cannot be read: {error}") from None

    def generate(self, seed: int | None, count: int | None) -> Sequence[Case[Problem]]:
        made = problems(_SEED if seed is None else seed, tiers_named(self.options.subset))
        return list(map(_case, islice(made, count or _COUNT)))

    def select(
        self, cases: Sequence[Case[Problem]], spread: bool = True
    ) -> Sequence[Case[Problem]]:
        subset = self.options.subset
        tiers = {tier.name for tier in tiers_named(subset)}
        if not (chosen := [case for case in cases if not subset or case.key.tier in tiers]):
            raise InputError("no case is of that --subset")
        return chosen[: self.options.limit]

    def worked(self, case: Case[Problem]) -> str:
        return boxed(differentiate(case.key.latex, case.key.variable).latex)

    def solve(self, case: Case[Problem]) -> Mark:
        function = case.key
        result = differentiate(function.latex, function.variable)
        if result.refusal:
            return Mark(Verdict.REFUSED, details={"refusal": str(result.refusal.code)})
        found = grade_derivative(function.expression, function.variable, boxed(result.latex))
        return Mark.of_grade(found)

    def judge(self, case: Case[Problem], response: str) -> Mark:
        found = grade_derivative(case.key.expression, case.key.variable, response)
        if (mark := Mark.of_grade(found)).verdict is not Verdict.WRONG:
            return mark
        why = found.to_json()
        return replace(mark, details={name: why[name] for name in ("point", "slip") if why[name]})

    def mark(self, case: Case[Problem], reply: Reply | None) -> Mark:
        """Mark a reply, and group it by its length."""
        mark = super().mark(case, reply)
        if reply is None or reply.failure:
            return mark
        length = len(reply.text) + len(reply.reasoning or "")
        details, groups = {**mark.details, "length": length}, {"length": [_band(length, 256, 7)]}
        return replace(mark, details=details, groups=groups)

    def shown(self, case: Case[Problem], mark: Mark) -> Shown:
        latex, variable = case.key.latex, case.key.variable
        key = differentiate(latex, variable).latex if mark.verdict is Verdict.WRONG else None
        asked = rf"Differentiate in ${to_latex(Symbol(variable))}$: $\displaystyle {latex}$"
        return Shown(asked, key, is_latex=True, answer=mark.answer)


def _case(made: Problem) -> Case[Problem]:
    return Case(
        made.id,
        _QUESTION.format(variable=to_latex(Symbol(made.variable)), latex=made.latex),
        made,
        fields={"id": made.id, "tier": made.tier, "depth": made.depth, "size": made.size},
        groups={
            "tier": [made.tier],
            "depth": [f"{made.depth:02}"],
            "size": [_band(made.size, 8, 3)],
            "rule": made.rules,
        },
        content=json_line([str(made.id), made.latex, made.variable]),
    )


def _band(value: int, first: int, digits: int) -> str:
    """Name a value's band. Each is twice as wide as the last, and zeros keep them in order."""
    low = 1 << (value.bit_length() - 1) if value >= first else 0
    return f"{low:0{digits}}-{max(2 * low, first) - 1:0{digits}}"
