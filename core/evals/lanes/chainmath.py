"""ChainMath: a case is one seed's prompt, which is sent in a single turn."""

from collections.abc import Sequence
from dataclasses import replace

from core.chainmath.answers import Sheet, read_sheet
from core.chainmath.generator import Benchmark, generate_chainmath
from core.chainmath.grammar import grammar_digest
from core.chainmath.key import WEIGHTS, json_number, read_key, sheet_bytes
from core.chainmath.scoring import report_of, score
from core.chainmath.solving import solve_chain
from core.common import limits
from core.evals.cases import Case, Cases
from core.evals.checks import digest
from core.evals.lane import Lane, Shown, Tally, share
from core.evals.manifest import Metrics
from core.evals.responses.saved import Reply
from core.evals.verdicts import Mark, Verdict

_FIRST_SEED, _SEEDS = 1, 3
# Each of the lane's metrics that counts a kind of error, and that kind.
_ERRORS = {"slips": "slip", "echoes": "echo", "unanswered": "missing", "untraced": "untraced"}
_BLANK = Sheet(())


class ChainMath(Lane[Benchmark]):
    takes = frozenset({"seed"})
    template_record = {"template": "chainmath"}

    def generate(self, seed: int | None, count: int | None) -> Sequence[Case[Benchmark]]:
        first = _FIRST_SEED if seed is None else seed
        return list(map(_case, range(first, first + (count or _SEEDS))))

    def worked(self, case: Case[Benchmark]) -> str:
        answers = [{"id": e.id, "answer": json_number(e.answer)} for e in read_key(case.key.key)]
        return sheet_bytes({"answers": answers}).decode().strip()

    def solve(self, case: Case[Benchmark]) -> Mark:
        answers = solve_chain(case.problem).answers
        # The engine gets no tolerance: it and the generator must agree exactly.
        key = {entry.id: entry.answer for entry in read_key(case.key.key)}
        verdict = Verdict.CORRECT if len(answers) == len(key) else Verdict.REFUSED
        if any(key.get(number) != answer for number, answer in answers.items()):
            verdict = Verdict.WRONG
        return replace(_scored(case, Sheet(tuple(answers.items()))), verdict=verdict)

    def judge(self, case: Case[Benchmark], response: str) -> Mark:
        if len(response) > limits.RESPONSE_CHARACTERS:
            blank = _scored(case, _BLANK)
            return replace(blank, verdict=Verdict.UNREADABLE, reason="the response is too long")
        return _scored(case, read_sheet(response))

    def mark(self, case: Case[Benchmark], reply: Reply | None) -> Mark:
        """Mark a reply. One that was cut off keeps the credit for its whole entries."""
        if reply is None or reply.failure:
            lacking = super().mark(case, reply)
            return replace(_scored(case, _BLANK), verdict=lacking.verdict, reason=lacking.reason)
        mark = self.judge(case, reply.text)
        is_truncated = reply.is_cut_off and mark.counts["invalid_json"]
        return replace(mark, verdict=Verdict.TRUNCATED) if is_truncated else mark

    def metrics(self, tally: Tally) -> Metrics:
        return {
            "final_score": 100 * share(tally["score"], tally["answers"]),
            **{
                f"accuracy{part}": share(tally[f"right{part}"], tally[f"questions{part}"])
                for part in ("", *(f"_difficulty_{level}" for level in WEIGHTS))
            },
            **{name: tally[name] for name in (*_ERRORS, "invalid_json")},
        }

    def digests(self, cases: Cases, by_model: bool) -> dict[str, str]:
        return {} if by_model else {"grammar": grammar_digest()}

    def shown(self, case: Case[Benchmark], mark: Mark) -> Shown:
        return Shown()  # the prompt is too long to show


def _case(seed: int) -> Case[Benchmark]:
    made = generate_chainmath(seed)
    content = (made.prompt + made.key_text).encode()
    return Case(seed, made.prompt, made, fields={"id": seed}, content=content)


def _scored(case: Case[Benchmark], sheet: Sheet) -> Mark:
    """Mark a sheet of answers, which is correct only at full marks."""
    scored = score(sheet, read_key(case.key.key))
    report = report_of(scored)
    del report["schema_version"], report["errors"]  # `core chain score` lists each error
    counts = {name: report["error_counts"][kind] for name, kind in _ERRORS.items()}
    counts["invalid_json"] = report["json_penalty"] > 0
    parts = {f"_difficulty_{level}": part for level, part in report["by_difficulty"].items()}
    for name, part in {"": report, **parts}.items():
        counts |= {f"right{name}": part["correct"], f"questions{name}": part["questions"]}
    verdict = Verdict.CORRECT if scored.final == 100 else Verdict.WRONG
    # Sheets vote together only if they are the same throughout, so the ballot is one number.
    ballot = str(int(digest([ascii(sheet.entries).encode()]), 16))
    if not sheet.entries:
        return Mark(Verdict.NO_ANSWER, details=report, counts=counts, credit=scored.final / 100)
    return Mark(verdict, details=report, counts=counts, credit=scored.final / 100, ballot=ballot)
