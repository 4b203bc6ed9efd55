"""Checks a claimed answer to a word problem against the engine's own."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from core.common.errors import Refusal
from core.engine.parse.grammar import DEFAULT
from core.engine.pipeline import Refused, Solved, solve
from core.grading import Verdict
from core.grading.amounts import Amount
from core.grading.judge import Claim, Ruling, judge


@dataclass(frozen=True)
class Check:
    """A verdict on a claim. Only `confirmed` vouches for it, and `refused` says nothing of it."""

    verdict: Literal["confirmed", "contradicted", "refused"]
    reason: str
    result: Solved | Refused  # the engine's own
    claimed: str | None = None  # the answer that was taken from the claim
    rounded: bool = False

    @property
    def refusal(self) -> Refusal | None:
        return self.result.refusal

    def to_json(self) -> dict[str, Any]:
        own = {"verdict": self.verdict, "reason": self.reason, "claimed": self.claimed}
        return self.result.to_json() | own | {"rounded": self.rounded}


def check(text: str, claim: Claim, grammar: str | Path = DEFAULT) -> Check:
    """Check a number, a quantity or a model's whole response against a problem's proved answer.

    Bad content gives `refused`. Only a grammar that cannot be loaded raises, with `InputError`.
    """
    return check_against(text, solve(text, grammar), claim)


def check_against(text: str, result: Solved | Refused, claim: Claim, noun: str = "claim") -> Check:
    """Check a claim against a problem's result. `noun` is what the reason calls the claim."""
    if result.status == "refused":
        return Check("refused", result.refusal.message, result)
    found = judge_result(text, result, claim)
    answer, claimed = f"the answer is {result.explanation.answer}", found.extracted
    if found.verdict is Verdict.CORRECT:
        reason = f"{answer}, which rounds to {claimed}" if found.rounded else answer
        return Check("confirmed", reason, result, claimed, found.rounded)
    if found.verdict is Verdict.INCORRECT:
        return Check("contradicted", f"{answer}, not {claimed}", result, claimed)
    return Check("refused", f"the {noun} cannot be checked: {found.reason}", result, claimed)


def judge_result(text: str, result: Solved, claim: Amount | Claim) -> Ruling:
    """Judge a key or a claim by the engine's answer to the problem."""
    return judge(text, amount_of(result), claim)


def amount_of(result: Solved) -> Amount:
    """Return the engine's answer as the judge takes it."""
    return Amount.proved(result.value, result.unit, result.explanation.answer)
