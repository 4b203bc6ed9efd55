"""Word problems whose key is one amount, or says that there is no answer."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

from core.audit.checking import amount_of
from core.common.canonical import json_line
from core.engine.pipeline import Refused, Solved
from core.engine.portable import Engine
from core.evals.cases import Case, Cases, Key
from core.evals.checks import check_version, digest
from core.evals.labels import Label, Labels, read_errata, read_label, verdict_on, written
from core.evals.lane import EXAMPLE_SEED, GrammarLane, Shown, Tally, boxed, share
from core.evals.manifest import Manifest, Metrics
from core.evals.options import Options
from core.evals.verdicts import RIGHT, Mark, Verdict
from core.files.rows import Row, RowId, short_name
from core.grading import grade
from core.grading.extract.declines import declines
from core.grading.judge import Amount, judge
from core.stories import Settings, make_problem
from core.stories.problem import SCHEMA_VERSION

SETTINGS = Settings(steps=(1, 5), irrelevant=(0, 1), unanswerable=0.2)  # of generated cases

_SEED, _COUNT = 0, 200
_DECLINE = "cannot be determined"
_ANY_KEY = Amount("0", Fraction(0))  # with no key, any will do to find the answer
_DISAGREEING = (Verdict.WRONG, Verdict.DISPUTED, Verdict.UNDECIDED)
_AXES = {
    "kind": "kinds",
    "operation": "operations",
    "steps": "step_count",
    "unknown": "unknown",
    "irrelevant": "irrelevant",
}


class WordLane(GrammarLane[Key]):
    """How a model is asked a word problem, and how its answer is compared with a key."""

    takes = frozenset({"data", "grammar", "tolerance"})
    template = (
        "Problem:\n{problem}\n\n"
        "Please reason step by step, and put your final answer within \\boxed{}. "
        f"If the problem has no definite answer, put the words {_DECLINE} in the box."
    )
    template_record = {"shots": 0}

    def examples(self, count: int) -> Sequence[Case[Any]]:
        return _generated(EXAMPLE_SEED, count)

    def worked(self, case: Case[Key]) -> str:
        return case.solution or boxed(case.gold or rf"\text{{{_DECLINE}}}")

    def shown(self, case: Case[Key], mark: Mark) -> Shown:
        """Put the engine's solution, if it has one, beside a model's wrong answer."""
        result = mark.result
        if result is None and mark.verdict is Verdict.WRONG:
            solved = _solved(self.engine, case.problem)
            result = solved if solved.status == "solved" else None
        return Shown(case.question, case.gold or "no answer", result, answer=mark.answer)

    def judge_by(self, key: Label, problem: str, response: str) -> Mark:
        """Mark a response by a key, or by the engine's answer if that agrees with it.

        A key may be rounded, and seldom has its unit. The proved answer has neither fault.
        A response that says that there is no answer has `refused`, whatever the key.
        """
        against, result = key or _ANY_KEY, _solved(self.engine, problem) if key else None
        if result and result.status == "solved" and verdict_on(problem, result, key) in RIGHT:
            against = amount_of(result)
        found = Mark.of_grade(judge(problem, against, response))
        if declines(response):
            return Mark(Verdict.REFUSED, found.answer, ballot=_DECLINE)
        if key is None and found.verdict in (Verdict.CORRECT, Verdict.WRONG, Verdict.UNDECIDED):
            return Mark(Verdict.WRONG, found.answer, "the problem has no answer")
        if found.verdict is Verdict.WRONG and self.is_near(key, found.answer):
            return Mark(Verdict.CORRECT, found.answer)
        return found

    def is_near(self, key: Label, answer: object) -> bool:
        """Say whether `--tolerance` is all that it takes to make an answer equal a key."""
        if key is None or self.options.tolerance is None:
            return False
        exact, near = (
            grade(key.written, boxed(answer), tolerance=tolerance).verdict == "correct"
            for tolerance in (None, self.options.tolerance)
        )
        return near and not exact

    def mark_result(self, verdict: Verdict, result: Solved | Refused, key: Label) -> Mark:
        """Return the mark for the engine's result, allowing for `--tolerance`."""
        is_near = verdict is Verdict.WRONG and self.is_near(key, result.value)
        return Mark.of_result(Verdict.CORRECT if is_near else verdict, result)


class LabelledProblems(WordLane[Labels]):
    """Problems with an answer key. A refusal is counted apart, and is never wrong."""

    def __init__(self, manifest: Manifest, options: Options) -> None:
        super().__init__(manifest, options)
        self.errata = read_errata(manifest.folder)

    def read(self, row: Row) -> Case[Labels]:
        kind = row.value("kind") if row.has("kind") else None
        # A generated file has a list of kinds, which is for its own lane.
        name = None if kind is None or isinstance(kind, list) else short_name("kind", str(kind))
        problem = row.text("problem")
        labels, stored = Labels.read(row, problem, self.errata), str(row.value("answer"))
        return Case(
            row.id,
            problem,
            labels,
            gold=written(labels.right[0]),
            solution=stored if "####" in stored and not labels.is_corrected else None,
            fields={"id": row.id},
            groups={"kind": [name] if name else []},
            counts={"answerable": labels.right[0] is not None},
        )

    def solve(self, case: Case[Labels]) -> Mark:
        result = self.engine.solve(case.problem)

        def mark_by(key: Label) -> Mark:
            return self.mark_result(verdict_on(case.problem, result, key), result, key)

        return self._finished(case, case.key.mark(mark_by))

    def judge(self, case: Case[Labels], response: str) -> Mark:
        return self._finished(case, case.key.mark(lambda key: self._against(key, case, response)))

    def metrics(self, tally: Tally) -> Metrics:
        counts = {name: tally[name] for name in ("disputed", "undecided", "answerable")}
        return counts | {"answered_rate": share(tally["answered"], tally["answerable"])}

    def digests(self, cases: Cases, by_model: bool) -> dict[str, str]:
        """Add the errata of these cases alone, so that a new one for other data parts no runs."""
        ids = {case.id for case in cases.selected}
        lines = [
            json_line([name, written(key)]) for name, key in self.errata.items() if name in ids
        ]
        return super().digests(cases, by_model) | ({"errata": digest(lines)} if lines else {})

    def shown(self, case: Case[Labels], mark: Mark) -> Shown:
        shown = super().shown(case, mark)
        if not case.key.is_corrected:
            return shown
        published = written(case.key.published[0]) or "no answer"
        return replace(shown, key=f"{shown.key}, not {published}")

    def _against(self, key: Label, case: Case[Labels], response: str) -> Mark:
        """Judge by one key. The engine refuses what it cannot read, but a model makes a claim."""
        found = self.judge_by(key, case.problem, response)
        is_rightly_refused = found.verdict is Verdict.REFUSED and key is None
        return replace(found, verdict=Verdict.CORRECT) if is_rightly_refused else found

    def _finished(self, case: Case[Labels], mark: Mark) -> Mark:
        label = {"label": written(case.key.published[0])} if mark.verdict in _DISAGREEING else {}
        counts = {"answered": mark.verdict in RIGHT and case.gold is not None}
        return replace(mark, details={**mark.details, **label}, counts=counts)


class FreshWordProblems(WordLane[Label]):
    """Word problems made from a seed, some of which lack a needed fact."""

    takes = WordLane.takes | {"seed"}

    def read(self, row: Row) -> Case[Label]:
        version = row.fields.get("schema_version") or SCHEMA_VERSION
        if _name(version) != str(SCHEMA_VERSION):
            check_version(version, SCHEMA_VERSION)
        problem = row.text("problem")
        key = read_label(row, "answer", problem)
        return _fresh_case(row.id, problem, key, row.optional_text("unit"), row.fields)

    def generate(self, seed: int | None, count: int | None) -> Sequence[Case[Label]]:
        return _generated(_SEED if seed is None else seed, count or _COUNT)

    def solve(self, case: Case[Label]) -> Mark:
        """Mark the engine. It refuses whatever it cannot read, so that is counted apart."""
        result = self.engine.solve(case.problem)
        verdict = verdict_on(case.problem, result, case.key)
        if verdict is Verdict.REFUSED and case.key is None:
            verdict = Verdict.CORRECT
        elif verdict is Verdict.UNDECIDED:  # a generated key names its unit, so no doubt is left
            verdict = Verdict.WRONG
        return self.mark_result(verdict, result, case.key)

    def judge(self, case: Case[Label], response: str) -> Mark:
        found = self.judge_by(case.key, case.problem, response)
        if found.verdict is not Verdict.REFUSED:
            return found
        if case.key is None:
            return replace(found, verdict=Verdict.CORRECT)
        return replace(found, verdict=Verdict.WRONG, reason="the problem has an answer")

    def metrics(self, tally: Tally) -> Metrics:
        return {"answerable": tally["answerable"]}


@lru_cache(maxsize=1)
def _solved(engine: Engine, problem: str) -> Solved | Refused:
    """Solve a problem once for all its samples, which are marked one after another."""
    return engine.solve(problem)


def _generated(seed: int, count: int) -> list[Case[Label]]:
    cases = []
    for made in (make_problem(seed, index, SETTINGS) for index in range(count)):
        key = None if made.answer is None else Amount(str(made.answer), made.answer)
        case = _fresh_case(made.id, made.problem, key, made.unit, made.to_json())
        cases.append(replace(case, content=json_line(made.to_json())))
    return cases


def _fresh_case(
    name: RowId, problem: str, key: Label, unit: str | None, stored: Mapping[str, Any]
) -> Case[Label]:
    key = key.named(unit) if key and unit else key
    groups = {}
    for axis, field in _AXES.items():
        if (value := short_name(field, stored.get(field))) is not None:
            groups[axis] = list(map(_name, value if isinstance(value, list | tuple) else [value]))
    return Case(
        name,
        problem,
        key,
        gold=written(key),
        fields={"id": name, "problem": problem, "gold": written(key)},
        groups=groups | {"answerable": ["no" if key is None else "yes"]},
        counts={"answerable": key is not None},
    )


def _name(value: object) -> str:
    """Write a group's name in one way: a spreadsheet may have saved 2 as "2" or as 2.0."""
    return str(value).strip().lower().removesuffix(".0")
