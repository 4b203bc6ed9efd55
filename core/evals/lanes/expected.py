"""Cases that each say what must happen. Any other outcome is wrong, a refusal included."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from core.common.errors import Code
from core.engine.model.forms import ENDS, OUTSIDE, Lot
from core.engine.model.graph import Operation
from core.engine.model.graph import OperationKind as Op
from core.engine.pipeline import Refused, Solved
from core.engine.wording.explanation import operations_used
from core.evals.cases import file_cases
from core.evals.labels import Label, mark, read_label, written
from core.evals.lane import Cases, Notify, Outcome, Shown, brief, tally
from core.evals.lanes.word_problems import WordLane
from core.evals.manifest import Metrics
from core.evals.replies import Reply
from core.evals.verdicts import judge_reply
from core.files.rows import Row, RowError, short_name

OUTCOMES = ("solved_correct", "solved_wrong", "refused")
_OUTCOME_OF = {"correct": "solved_correct", "wrong": "solved_wrong", "refused": "refused"}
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


@dataclass(frozen=True)
class Case:
    id: str
    problem: str
    expected: str
    key: Label
    refusal: str | None
    shape: str


class ExpectedOutcomes(WordLane[Case]):
    takes = frozenset({"data", "limit", "grammar"})

    def cases(self, notify: Notify) -> Cases[Case]:
        return file_cases(self.manifest, self.options, notify, _read_case, "case_id")

    def solve(self, case: Case) -> Outcome:
        result = self.engine.solve(case.problem)
        outcome = _OUTCOME_OF.get(mark(case.problem, result, case.key), "solved_wrong")
        same_code = result.refusal is None or case.refusal in (None, result.refusal.code)
        verdict = "correct" if outcome == case.expected and same_code else "wrong"
        row = {"case_id": case.id, "expected": case.expected, "outcome": outcome}
        return Outcome(
            row | {"verdict": verdict} | brief(result),
            counted_as=frozenset({verdict, outcome}),
            groups={"shape": [case.shape], "operation": _operations(result)},
            shown=Shown(case.problem, written(case.key), result),
        )

    def judge(self, case: Case, reply: Reply | None) -> Outcome:
        found = judge_reply(reply, partial(self.judge_response, case.problem, case.key))
        row = {"case_id": case.id, "expected": case.expected} | found.to_json()
        if outcome := _OUTCOME_OF.get(found.verdict):
            row |= {
                "outcome": outcome,
                "verdict": "correct" if outcome == case.expected else "wrong",
            }
        counted_as = frozenset({row["verdict"], outcome or found.verdict})
        shown = self.shown_for_model(case.problem, written(case.key), row["verdict"])
        return Outcome(row, counted_as, groups={"shape": [case.shape]}, shown=shown)

    def metrics(self, outcomes: Sequence[Outcome]) -> Metrics:
        return tally(outcomes)


def _read_case(row: Row) -> Case:
    expected = _choice(row, "expected", OUTCOMES)
    has_code = row.optional_text("expected_refusal")
    problem, unit = row.text("problem"), row.optional_text("expected_unit")
    key = None if expected == "refused" else read_label(row, "expected_answer", problem)
    if expected != "refused" and key is None:
        raise RowError(f"a {expected} case needs an expected_answer")
    return Case(
        id=short_name("case_id", str(row.value("case_id"))),
        problem=problem,
        expected=expected,
        key=key.named(unit) if key and unit else key,
        refusal=_choice(row, "expected_refusal", list(Code)) if has_code else None,
        shape=_choice(row, "shape_category", SHAPES),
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
