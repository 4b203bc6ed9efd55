"""Checks a claimed answer to a word problem against the engine's own, and checks its working."""

from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Literal

from core.common.errors import Refusal
from core.engine.parse.grammar import DEFAULT
from core.engine.pipeline import Refused, Solved, solve
from core.grading import Verdict
from core.grading.judge import Amount, Claim, Ruling, judge
from core.working import Departure, Slip, find_departure, find_slips


@dataclass(frozen=True)
class Check:
    """A verdict on a claimed answer.

    Attributes:
        verdict: Only `confirmed` vouches for the claim, and `refused` says nothing about it.
        reason: The verdict's reason, in words.
        result: The engine's own result, with its proof if it has an answer.
        claimed: The answer that was taken from the claim, if there was one.
        rounded: Whether the claim is confirmed as a rounding of the answer.
        problem: The problem's text.
        response: The claim, if it was text.
    """

    verdict: Literal["confirmed", "contradicted", "refused"]
    reason: str
    result: Solved | Refused
    claimed: str | None = None
    rounded: bool = False
    problem: str = field(default="", repr=False)
    response: str = field(default="", repr=False)

    @property
    def refusal(self) -> Refusal | None:
        """Why the engine has no answer, if it has none."""
        return self.result.refusal

    @cached_property
    def slips(self) -> tuple[Slip, ...]:
        """The false equations in the response's working. They never change the verdict."""
        return find_slips(self.response, self.problem)

    @cached_property
    def departure(self) -> Departure | None:
        """The first amount at which a contradicted response leaves the engine's proof."""
        if self.verdict != "contradicted" or self.result.status == "refused":
            return None
        return find_departure(self.response, self.result.typed_proof, self.slips)

    def to_json(self) -> dict[str, Any]:
        """Return the fields of the engine's result together with those of the verdict."""
        own = {"verdict": self.verdict, "reason": self.reason, "claimed": self.claimed}
        working = {
            "slips": [slip.to_json() for slip in self.slips],
            "departure": self.departure and self.departure.to_json(),
        }
        return self.result.to_json() | own | {"rounded": self.rounded} | working


def check(text: str, claim: Claim, grammar: str | Path = DEFAULT) -> Check:
    """Solve a word problem, and check a claimed answer against the proved one.

    Args:
        text: The problem.
        claim: A number, a quantity such as "36 inches", or a model's whole response.
        grammar: The name of a grammar, or the path of its folder.

    Returns:
        The verdict, with any slips. Bad content gives `refused`, and never an exception.

    Raises:
        InputError: If the grammar cannot be loaded.

    >>> found = check("Ann had 9 figs. She ate 2. How many figs are left?", "So 6 are left.")
    >>> found.verdict, found.reason
    ('contradicted', 'the answer is 7 figs, not 6')
    >>> [slip.value for slip in check("How many legs have 3 ants?", "3 x 6 = 16").slips]
    ['18']
    """
    return check_against(text, solve(text, grammar), claim)


def check_against(text: str, result: Solved | Refused, claim: Claim, noun: str = "claim") -> Check:
    """Check a claim against a result already in hand. The reason calls the claim `noun`."""
    problem, response = (given if isinstance(given, str) else "" for given in (text, claim))
    make = partial(Check, result=result, problem=problem, response=response)
    if result.status == "refused":
        return make("refused", result.refusal.message)
    found = judge_result(text, result, claim)
    answer, claimed = f"the answer is {result.explanation.answer}", found.extracted
    if found.verdict is Verdict.CORRECT:
        reason = f"{answer}, which rounds to {claimed}" if found.rounded else answer
        return make("confirmed", reason, claimed=claimed, rounded=found.rounded)
    if found.verdict is Verdict.INCORRECT:
        return make("contradicted", f"{answer}, not {claimed}", claimed=claimed)
    return make("refused", f"the {noun} cannot be checked: {found.reason}", claimed=claimed)


def judge_result(text: str, result: Solved, claim: Amount | Claim) -> Ruling:
    """Judge a key or a claim by the engine's answer to the problem."""
    return judge(text, amount_of(result), claim)


def amount_of(result: Solved) -> Amount:
    """Return the engine's answer as the judge takes it."""
    return Amount.proved(result.value, result.unit, result.explanation.answer, result.units)
