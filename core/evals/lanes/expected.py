"""Cases that each say what must happen. Any other outcome is wrong, a refusal included."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from core.common.errors import Code
from core.engine.model.forms import ENDS, OUTSIDE, Lot
from core.engine.model.graph import Operation
from core.engine.model.graph import OperationKind as Op
from core.engine.pipeline import Refused, Solved
from core.engine.wording.explanation import operations_used
from core.evals.cases import Case
from core.evals.labels import Label, read_label, verdict_on, written
from core.evals.lanes.word_problems import WordLane
from core.evals.verdicts import Mark, Verdict
from core.files.rows import Row, RowError, short_name

SHAPES = (
    "canonical_has_buys",
    "there_are_count",
    "substance_qualifier",
    "compare_additive",
    "compare_multiplicative",
    "transfer",
    "multiply",
    "divide",
    "apply_rate",
    "refused_paraphrase",
    "refused_unit",
    "refused_ambiguous",
    "refused_multistep",
)


class Ending(StrEnum):
    """How a case can end."""

    SOLVED_CORRECT = "solved_correct"
    SOLVED_WRONG = "solved_wrong"
    REFUSED = "refused"


_ENDINGS = {
    Verdict.CORRECT: Ending.SOLVED_CORRECT,
    Verdict.WRONG: Ending.SOLVED_WRONG,
    Verdict.REFUSED: Ending.REFUSED,
}


@dataclass(frozen=True)
class Expected:
    ending: Ending
    label: Label
    refusal: str | None  # its code, where just one will do


class ExpectedOutcomes(WordLane[Expected]):
    takes = frozenset({"data", "grammar"})
    id_fields = ("case_id",)

    def read(self, row: Row) -> Case[Expected]:
        ending = Ending(_choice(row, "expected", list(Ending)))
        problem, unit = row.text("problem"), row.optional_text("expected_unit")
        label = None if ending is Ending.REFUSED else read_label(row, "expected_answer", problem)
        if ending is not Ending.REFUSED and label is None:
            raise RowError(f"a {ending} case needs an expected_answer")
        label = label.named(unit) if label and unit else label
        has_code = row.optional_text("expected_refusal")
        code = _choice(row, "expected_refusal", list(Code)) if has_code else None
        name = short_name("case_id", str(row.value("case_id")))
        return Case(
            name,
            problem,
            Expected(ending, label, code),
            gold=written(label),
            fields={"case_id": name, "expected": ending.value},
            groups={"shape": [_choice(row, "shape_category", SHAPES)]},
        )

    def solve(self, case: Case[Expected]) -> Mark:
        result = self.engine.solve(case.problem)
        verdict = verdict_on(case.problem, result, case.key.label)
        mark = Mark.of_result(verdict if verdict in _ENDINGS else Verdict.WRONG, result)
        has_code = result.refusal is None or case.key.refusal in (None, result.refusal.code)
        mark = replace(_as_expected(case, mark), groups={"operation": _operations(result)})
        return mark if has_code else replace(mark, verdict=Verdict.WRONG)

    def judge(self, case: Case[Expected], response: str) -> Mark:
        return _as_expected(case, self.judge_by(case.key.label, case.problem, response))


def _as_expected(case: Case[Expected], mark: Mark) -> Mark:
    """Turn a mark against the label into one against the expected ending."""
    if (ending := _ENDINGS.get(mark.verdict)) is None:
        return mark
    return replace(
        mark,
        verdict=Verdict.CORRECT if ending is case.key.ending else Verdict.WRONG,
        details={**mark.details, "outcome": ending.value},
        counts={"refused": ending is Ending.REFUSED},
    )


def _choice(row: Row, field: str, choices: Collection[str]) -> str:
    if (value := short_name(field, row.text(field))) not in choices:
        raise RowError(f"the field {field!r} must be one of {', '.join(choices)}, not {value!r}")
    return value


def _operations(result: Solved | Refused) -> list[str]:
    if result.status != "solved":
        return []
    proof = result.typed_proof
    grounds = proof.grounds
    facts = (
        {n: grounds.forms.facts[amount.fact] for amount, n in grounds.amounts} if grounds else {}
    )
    lots = {number: fact for number, fact in facts.items() if isinstance(fact, Lot)}
    return sorted({str(_kind(operation, lots)) for operation in operations_used(proof)})


def _kind(operation: Operation, lots: Mapping[int, Lot]) -> Op:
    """Name an operation by what happens in the story, which its arithmetic may not show."""
    first, last = lots.get(operation.inputs[0]), lots.get(operation.inputs[-1])
    if operation.kind in (Op.ADD, Op.SUBTRACT) and last:
        is_between_holders = all(last.slots.get(end, OUTSIDE) != OUTSIDE for end in ENDS)
        return Op.TRANSFER if is_between_holders else operation.kind
    output = lots.get(operation.outputs[0])
    if operation.kind is Op.COMPARE_MULTIPLICATIVE and first and output:
        is_one_stock = first.slots == output.slots
        return Op.MULTIPLY if is_one_stock else operation.kind
    return operation.kind
