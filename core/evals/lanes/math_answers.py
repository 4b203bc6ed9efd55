"""Problems with a gold answer of any form, marked by the grader. MATH is one such set."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from core.audit.checking import judge_result
from core.common.canonical import json_line
from core.common.data import data_folder
from core.common.errors import InputError
from core.evals.cases import Case
from core.evals.data import refuse_bad_rows
from core.evals.lane import GrammarLane, boxed
from core.evals.manifest import Manifest
from core.evals.options import Options
from core.evals.verdicts import Mark, Verdict
from core.files.columns import folded
from core.files.rows import Row, RowError, read_rows
from core.grading import gold_of, grade

_REQUEST = "Please reason step by step, and put your final answer within \\boxed{}."
_LEVEL = re.compile(r"(?:level[\s_-]*)? (\d+) (?:\.0)?  # 3, level_3", re.VERBOSE | re.IGNORECASE)


class MathAnswers(GrammarLane[str]):
    """Any problems with golds. The key of a case is its gold."""

    takes = frozenset({"data", "grammar", "subset", "topic", "tolerance"})
    is_graded = is_latex = True
    template = "{problem}\n" + _REQUEST
    topic_fields: tuple[str, ...] = ("type", "subject", "subfield", "category")
    no_group = ""  # the level or the topic of a case that has none
    limit_by = ""  # the axis for each of whose groups `--limit` counts

    def __init__(self, manifest: Manifest, options: Options) -> None:
        super().__init__(manifest, options)
        self._topics: dict[str, str] = {}  # each as it was first spelled

    def read(self, row: Row) -> Case[str]:
        problem = row.text("problem")
        gold, solution = _gold(row, problem)
        level = _level(_first(row, "level")) or self.no_group
        topic = _first(row, *self.topic_fields) or self.no_group or row.group("topic") or ""
        topic = self._topics.setdefault(_plain(topic), topic)
        tags = {axis: name for axis, name in (("level", level), ("topic", topic)) if name}
        return Case(
            row.id,
            problem,
            gold,
            gold=gold,
            solution=solution,
            fields={"id": row.id, **tags, "gold": gold},
            groups={axis: [name] for axis, name in tags.items()},
            content=json_line([row.id, problem, gold, level, topic]),
        )

    def select(self, cases: Sequence[Case[str]], spread: bool = True) -> Sequence[Case[str]]:
        """Choose by level and topic. A limit takes from each topic in proportion to its size.

        This is Adams's method of apportionment: each topic has a case before any has two, and a
        larger limit only adds to the sample.
        """
        levels = _chosen("subset", self.options.subset, {case.group("level") for case in cases})
        topics = _chosen("topic", self.options.topic, {case.group("topic") for case in cases})
        chosen = [c for c in cases if c.group("level") in levels and c.group("topic") in topics]
        if not chosen:
            raise InputError("no problem is of both that --subset and that --topic")
        if self.options.limit is None:
            return chosen
        strata = [(c.group(self.limit_by), c.group("topic") if spread else "") for c in chosen]
        sizes, seen, taken = Counter(strata), Counter[tuple[str, str]](), Counter[str]()
        turns, kept = [], []
        for position, stratum in enumerate(strata):
            turns.append((Fraction(seen[stratum], sizes[stratum]), position))
            seen[stratum] += 1
        for _, position in sorted(turns):
            taken[strata[position][0]] += 1
            if taken[strata[position][0]] <= self.options.limit:
                kept.append(position)
        return [chosen[position] for position in sorted(kept)]

    def examples(self, count: int) -> Sequence[Case[str]]:
        folders = self.manifest.folder, data_folder("evals") / "competition_math" / "v1"
        path = next(path for folder in folders if (path := folder / "examples.jsonl").exists())
        refuse_bad_rows(rows := list(read_rows(path, self.read)))
        return [row for row in rows if isinstance(row, Case)][:count]

    def solve(self, case: Case[str]) -> Mark:
        result = self.engine.solve(case.question)
        if result.status == "refused":
            return replace(Mark.of_result(Verdict.REFUSED, result), result=None)
        found = Mark.of_grade(judge_result(case.problem, result, boxed(case.key)))
        # A gold that is no amount, such as a formula, is for the grader. So is a tolerance.
        is_strict = self.options.tolerance is None or found.verdict is Verdict.CORRECT
        if found.verdict is Verdict.UNREADABLE or not is_strict:
            tolerance = self.options.tolerance
            found = Mark.of_grade(grade(case.key, boxed(result.value), tolerance=tolerance))
        return replace(Mark.of_result(found.verdict, result), reason=found.reason)

    def judge(self, case: Case[str], response: str) -> Mark:
        tolerance = self.options.tolerance
        return Mark.of_grade(grade(case.key, response, problem=case.question, tolerance=tolerance))


class CompetitionMath(MathAnswers):
    """MATH (Hendrycks et al. 2021), in five levels, asked word for word as EvalScope asks it."""

    id_fields = ("idx", "unique_id", "id")
    takes_row_numbers = True
    earlier_template = "Problem:\n{problem}\n\n" + _REQUEST
    template = f"{earlier_template}\n"
    shots = 4
    shots_by = limit_by = "level"
    shows_working = False
    after_examples = "\n"
    topic_fields = ("type", "subject")
    no_group = "unknown"


def _gold(row: Row, problem: str) -> tuple[str, str | None]:
    """Return the gold and any worked solution. GSM8K's answer is a solution that ends "#### 72"."""
    stated = (row.gold("answer") or "").strip() if row.has("answer") else ""
    if "####" in stated:
        if gold := stated.rpartition("####")[2].strip():
            return gold, stated
        raise RowError("nothing follows the answer's ####")
    given = row.value("solution") if row.has("solution") else None
    if stated:
        return stated, given if isinstance(given, str) and gold_of(given) else None
    if not row.has("solution"):
        raise RowError("the answer is empty") if row.has("answer") else row.lacks("answer")
    solution = row.text("solution")
    _, mark, after_mark = solution.rpartition("####")
    if gold := gold_of(solution, problem) or (mark and after_mark.strip()):
        return gold, solution
    raise RowError("the solution has no boxed answer, and the row has no field 'answer'")


def _first(row: Row, *fields: str) -> str:
    """Return the first of these fields that is filled in. A list or a mapping names no group."""
    plain = (f for f in fields if row.has(f) and not isinstance(row.value(f), list | dict))
    value = row.name(*plain)
    return "" if value is None else str(value).strip()


def _level(written: str) -> str:
    """Write "3", "level_3" and "Level 3" alike."""
    numbered = _LEVEL.fullmatch(written.strip())
    return f"Level {numbered[1]}" if numbered else written.strip()


def _plain(name: str) -> str:
    """Reduce a level or a topic, so that "Counting & Probability" is counting_and_probability."""
    return folded(_level(name).replace("&", "and"))


def _chosen(option: str, given: Sequence[str], names: set[str]) -> set[str]:
    """Return the names that the user asked for, however they were spelled; by default, all."""
    chosen = set()
    for text in given:
        for asked in [text] if text in names else text.split(","):
            if not (found := {name for name in names if _plain(name) == _plain(asked)}):
                choices = ", ".join(sorted(filter(None, names)))
                advice = f"; choose from {choices}" if choices else ""
                raise InputError(f"the data has no {option} {asked.strip()!r}{advice}")
            chosen |= found
    return chosen or names
