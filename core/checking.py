"""Checks a claimed answer to a word problem against the engine's own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal

from core.expr.errors import TooLargeError, UnreadableError
from core.expr.tree import Symbol, Words, walk
from core.grading import Verdict, grade
from core.grading.answer import read_answer
from core.grading.measures import is_amount
from core.model.errors import Refusal
from core.parse.grammar import DEFAULT
from core.pipeline import Refused, Solved, solve
from core.units import load_units

Claim = str | int | float | Decimal | Fraction | None

_DECIMAL = re.compile(r"(?<![0-9.,])(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]{0,99})\.([0-9]{1,99})")
_WHOLE_PERCENT = re.compile(r"^[0-9]{1,9}()(?= ?(?:\\?%|percent)$)")
_FLOAT_NOISE = Fraction(1, 10**15)  # 0.30000000000000004 claims more digits than a float has
_WORD = re.compile(r"(?<![\\a-z])[a-z]+")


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
    return check_against(solve(text, grammar), claim)


def check_against(result: Solved | Refused, claim: Claim) -> Check:
    if result.status == "refused":
        return Check("refused", result.refusal.message, result)
    answer = result.explanation.answer
    first = grade(_gold(result.value, result.unit), claim)  # type: ignore[arg-type]
    claimed = first.extracted
    if first.verdict is Verdict.CORRECT:
        return Check("confirmed", f"the answer is {answer}", result, claimed)
    if claimed is None or not _is_one_amount(claimed):
        cause = first.reason if first.verdict is not Verdict.INCORRECT else "it is not one amount"
        return Check("refused", f"the claim cannot be checked: {cause}", result, claimed)
    if _agrees(result, claimed):
        return Check("confirmed", f"the answer is {answer}", result, claimed)
    if any(_agrees(result, exact) for exact in _unrounded(result, claimed)):
        return Check("confirmed", f"the answer is {answer}, which rounds so", result, claimed, True)
    if first.verdict is not Verdict.INCORRECT:
        return Check("refused", f"the claim cannot be checked: {first.reason}", result, claimed)
    return Check("contradicted", f"the answer is {answer}, not {claimed}", result, claimed)


def _gold(value: Fraction, unit: str) -> str:
    return f"{value}%" if unit == "percent" else f"{value} {unit}".strip()


def _is_one_amount(claimed: str) -> bool:
    """Words, a list or a hedge are never called wrong. Against a unit, "5 m" is an amount."""
    try:
        tree = read_answer(claimed.rpartition("=")[2].strip(), read_answer("1 foot")).tree
    except (UnreadableError, TooLargeError):
        return False
    return is_amount(tree) and not any(isinstance(node, Symbol | Words) for node in walk(tree))


def _agrees(result: Solved, claimed: str) -> bool:
    boxed = rf"\boxed{{{claimed}}}"
    return any(grade(gold, boxed).verdict is Verdict.CORRECT for gold in _golds(result, claimed))


def _golds(result: Solved, claimed: str) -> Iterator[str]:
    """Yield each fair way to state the answer."""
    units, proof = load_units(), result.proof
    unit = result.unit.partition(" per ")[0]  # "how far each hour?" is answered in miles too
    yield from (_gold(result.value, name) for name in dict.fromkeys((result.unit, unit)))
    asked = _WORD.findall(proof["text"][slice(*proof["question"])].lower())
    scale = units.scale(unit)
    if not scale.dimension:
        # What is counted may be called whatever the question calls it.
        names = {*asked, *map(units.plural, asked)} - units.by_word.keys()
        if (words := _WORD.findall(claimed.lower())) and names.issuperset(words):
            yield str(result.value)
        return
    if any(units.by_word[w].plural == unit for w in asked if w in units.by_word):
        return
    # "How much...?" names no unit, so a bare number may be in any that the story uses.
    told = [quantity["unit"].partition(" per ")[0] for quantity in proof["quantities"]]
    is_change = unit != "dollars" or result.value < 1 or any(map(_is_coin, told))
    for other in dict.fromkeys([*told, *(("dollars", "cents") if is_change else ())]):
        if units.scale(other).dimension == scale.dimension and not _is_coin(other):
            yield _gold(result.value * scale.factor / units.scale(other).factor, other)


def _is_coin(name: str) -> bool:
    unit = load_units().by_word.get(name)
    return unit is not None and unit.family == "coin" and unit.plural != "cents"


def _unrounded(result: Solved, claimed: str) -> Iterator[str]:
    """Put, in place of the claim's decimal, each form of the answer that rounds to it."""
    decimals = [*_DECIMAL.finditer(claimed), *_WHOLE_PERCENT.finditer(claimed)]
    if len(decimals) != 1:
        return
    (decimal,) = decimals
    written = Fraction(decimal[0].replace(",", ""))
    if written.denominator == 1 and decimal[1]:
        return  # 3.0 is how a float writes 3
    slack = max(Fraction(1, 2 * 10 ** len(decimal[1])), written * _FLOAT_NOISE)
    units = load_units()
    scale = units.scale(result.unit.partition(" per ")[0])
    sizes = {u.scale.factor for u in units.by_word.values() if u.scale.dimension == scale.dimension}
    for size in sorted(sizes | {scale.factor, Fraction(1)}):
        exact = abs(result.value) * scale.factor / size
        if abs(exact - written) <= slack:
            fraction = rf"\frac{{{exact.numerator}}}{{{exact.denominator}}}"
            yield claimed[: decimal.start()] + fraction + claimed[decimal.end() :]
