"""Checks a claimed answer to a word problem against the engine's own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import takewhile
from pathlib import Path
from typing import Any, Literal

from core.engine.parse.grammar import DEFAULT
from core.engine.pipeline import Refused, Solved, solve
from core.engine.units import load_units
from core.expr.equality import Comparer
from core.expr.errors import TooLargeError, UnreadableError
from core.expr.stack import with_room
from core.expr.tree import INFINITY, Symbol, Words, walk
from core.grading import Verdict
from core.grading.answer import read_answer
from core.grading.grader import grade_with
from core.grading.measures import is_amount
from core.model.decimals import rounding_slack
from core.model.errors import Refusal
from core.model.limits import CLAIM_CHARACTERS

Claim = str | int | float | Decimal | Fraction | None

_DECIMAL = re.compile(r"(?<![0-9.,])(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]{0,99})\.([0-9]{1,99})")
_WHOLE_PERCENT = re.compile(r"^[0-9]{1,9}()(?= ?(?:\\?%|percent)$)")
_WORD = re.compile(r"[a-z]+(?:-[a-z]+)*")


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
    try:
        return with_room(_checked, result, claim)
    except TooLargeError as error:
        return Check("refused", f"the claim cannot be checked: {error}", result)


def _checked(result: Solved, claim: Claim) -> Check:
    answer = f"the answer is {result.explanation.answer}"
    gold, comparer = _gold(result.value, result.unit), Comparer()
    found = grade_with(comparer, gold, claim)
    claimed = found.extracted
    if found.verdict is Verdict.CORRECT:
        return Check("confirmed", answer, result, claimed)
    if claimed is None:
        return Check("refused", f"the claim cannot be checked: {found.reason}", result)
    if len(claimed) > CLAIM_CHARACTERS:
        limit = f"its answer is longer than {CLAIM_CHARACTERS:,} characters"
        raise TooLargeError(limit if found.verdict is Verdict.INCORRECT else found.reason)
    amount = _without_name(result, claimed)
    if _agrees(result, amount, comparer):
        return Check("confirmed", answer, result, claimed)
    if any(_agrees(result, exact, comparer) for exact in _unrounded(result, amount)):
        return Check("confirmed", f"{answer}, which rounds to {claimed}", result, claimed, True)
    found = grade_with(comparer, gold, _boxed(amount))
    if found.verdict is Verdict.INCORRECT and _is_one_amount(amount):
        return Check("contradicted", f"{answer}, not {claimed}", result, claimed)
    cause = "it is not one amount" if found.verdict is Verdict.INCORRECT else found.reason
    return Check("refused", f"the claim cannot be checked: {cause}", result, claimed)


def _gold(value: Fraction, unit: str) -> str:
    """Keep only units of measure: the grader takes "8 dozen" for 96."""
    if unit == "percent":
        return f"{value}%"
    measures = takewhile(_is_measure, unit.split(" per "))
    return f"{value} {' per '.join(measures) or ('items' if unit else '')}".strip()


def _is_measure(name: str) -> bool:
    return bool(load_units().scale(name).dimension)


def _boxed(answer: str) -> str:
    return rf"\boxed{{{answer}}}"


def _question_words(result: Solved) -> list[str]:
    proof = result.proof
    return _WORD.findall(proof["text"][slice(*proof["question"])].lower())


def _without_name(result: Solved, claimed: str) -> str:
    """Drop the words after an amount that only call it what the question does."""
    units = load_units()
    asked = [word for word in _question_words(result) if word not in units.by_word]
    is_count = not _is_measure(result.unit.partition(" per ")[0]) and result.unit != "percent"
    own = [word for word in result.unit.split() if is_count or word not in units.by_word]
    names = {*asked, *map(units.plural, asked), *own}
    words = re.sub(r"\\(?:text|mathrm)\{([^{}]*)\}", r" \1", claimed).split()
    while len(words) > 1 and names & {words[-1].lower(), units.plural(words[-1].lower())}:
        words.pop()
    return " ".join(words)


def _is_one_amount(claimed: str) -> bool:
    """Words, a list or a hedge are never called wrong. Against a unit, "5 m" is an amount."""
    try:
        tree = read_answer(claimed.rpartition("=")[2].strip(), read_answer("1 foot")).tree
    except (UnreadableError, TooLargeError):
        return False
    is_vague = any(isinstance(node, Symbol | Words) or node == INFINITY for node in walk(tree))
    return is_amount(tree) and not is_vague


def _agrees(result: Solved, amount: str, comparer: Comparer) -> bool:
    grades = (grade_with(comparer, gold, _boxed(amount)) for gold in _golds(result))
    return any(found.verdict is Verdict.CORRECT for found in grades)


def _golds(result: Solved) -> Iterator[str]:
    """Yield each fair way to state the answer."""
    units = load_units()
    unit = result.unit.partition(" per ")[0]  # "how far each hour?" is answered in miles too
    yield from (_gold(result.value, name) for name in dict.fromkeys((result.unit, unit)))
    named = {
        units.by_word[word].plural for word in _question_words(result) if word in units.by_word
    }
    if not _is_measure(unit) or unit in named:
        return
    scale = units.scale(unit)
    # "How much...?" names no unit, so a bare number may be in any that the story uses.
    told = [quantity["unit"].partition(" per ")[0] for quantity in result.proof["quantities"]]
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
    slack = rounding_slack(written, len(decimal[1]))
    units = load_units()
    scale = units.scale(result.unit.partition(" per ")[0])
    sizes = {u.scale.factor for u in units.by_word.values() if u.scale.dimension == scale.dimension}
    for size in sorted(sizes | {scale.factor, Fraction(1)}):
        exact = abs(result.value) * scale.factor / size
        if abs(exact - written) <= slack:
            fraction = rf"\frac{{{exact.numerator}}}{{{exact.denominator}}}"
            yield claimed[: decimal.start()] + fraction + claimed[decimal.end() :]
