"""ChainMath: a case is one seed's prompt, which is sent in a single turn."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from core.chainmath.answers import Sheet, read_sheet
from core.chainmath.generator import Benchmark, generate_chainmath
from core.chainmath.grammar import grammar_digest
from core.chainmath.key import WEIGHTS, read_key
from core.chainmath.scoring import report_of, score
from core.chainmath.solving import solve_chain
from core.common import limits
from core.evals.cases import digest
from core.evals.lane import Cases, Lane, Notify, Outcome, Prompts, share, tally
from core.evals.manifest import Metrics
from core.evals.replies import Reply
from core.evals.verdicts import Judgement

_FIRST_SEED = 1
_SEEDS = 3
_ERRORS = {"slips": "slip", "echoes": "echo", "unanswered": "missing", "untraced": "untraced"}
_NOTHING = Sheet(())


@dataclass(frozen=True)
class Seeded:
    id: int  # the seed
    benchmark: Benchmark


class ChainMath(Lane[Seeded]):
    takes = frozenset({"seed", "limit"})

    def cases(self, notify: Notify) -> Cases[Seeded]:
        first = _FIRST_SEED if self.options.seed is None else self.options.seed
        seeds = range(first, first + (self.options.limit or _SEEDS))
        cases = [Seeded(seed, generate_chainmath(seed)) for seed in seeds]
        texts = (case.benchmark.prompt + case.benchmark.key_text for case in cases)
        return Cases(cases, digest(map(str.encode, texts)))

    def prompts(self, cases: Sequence[Seeded], notify: Notify) -> Prompts:
        return Prompts(
            {case.id: case.benchmark.prompt for case in cases}, {"template": "chainmath"}
        )

    def solve(self, case: Seeded) -> Outcome:
        answers = solve_chain(case.benchmark.prompt).answers
        # The engine gets no tolerance: it and the generator must agree exactly.
        key = {entry.id: entry.answer for entry in read_key(case.benchmark.key)}
        is_wrong = any(key.get(number) != answer for number, answer in answers.items())
        verdict = "wrong" if is_wrong else "correct" if len(answers) == len(key) else "refused"
        return _outcome(case, Sheet(tuple(answers.items())), verdict)

    def judge(self, case: Seeded, reply: Reply | None) -> Outcome:
        if reply is None:
            return _outcome(case, _NOTHING, "missing")
        if reply.error:
            return _outcome(case, _NOTHING, "failed", reason=reply.error)
        if len(reply.text) > limits.RESPONSE_CHARACTERS:
            return _outcome(case, _NOTHING, "unreadable", reason="the response is too long")
        sheet = read_sheet(reply.text)
        if reply.cut_off and not sheet.is_valid_json:
            return _outcome(case, sheet, "truncated")
        return _outcome(case, sheet, None if sheet.entries else "no_answer")

    def metrics(self, outcomes: Sequence[Outcome]) -> Metrics:
        rows = [outcome.row for outcome in outcomes]
        scores = sum((Fraction(row["score"]) for row in rows), Fraction(0))
        return {
            **tally(outcomes),
            "final_score": 100 * share(scores, len(rows)),
            "accuracy": _accuracy(rows),
            **{
                f"accuracy_difficulty_{level}": _accuracy(
                    [r["by_difficulty"][str(level)] for r in rows]
                )
                for level in WEIGHTS
            },
            **{name: sum(r["error_counts"][kind] for r in rows) for name, kind in _ERRORS.items()},
            "invalid_json": sum(row["json_penalty"] > 0 for row in rows),
        }

    def digests(self, by_engine: bool) -> dict[str, str]:
        return {"grammar": grammar_digest()} if by_engine else {}


def _outcome(case: Seeded, sheet: Sheet, verdict: str | None, reason: str | None = None) -> Outcome:
    """Without a verdict of its own, a case is correct only at full marks."""
    scored = score(sheet, read_key(case.benchmark.key))
    verdict = verdict or ("correct" if scored.final == 100 else "wrong")
    report = report_of(scored)
    del report["schema_version"], report["errors"]  # `core chain score` lists each error
    row = {"id": case.id, "score": str(scored.final / 100)} | report
    return Outcome(row | Judgement(verdict, reason=reason).to_json(), frozenset({verdict}), {})


def _accuracy(groups: Sequence[Any]) -> Fraction:
    return share(sum(g["correct"] for g in groups), sum(g["questions"] for g in groups))
