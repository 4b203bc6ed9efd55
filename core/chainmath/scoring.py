"""ChainMath's score: weighted correctness × (1 − order penalty) − JSON penalty."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from core.chainmath.answers import Sheet
from core.chainmath.key import WEIGHTS, KeyEntry

_ABSOLUTE_TOLERANCE = Fraction(1, 100)
_RELATIVE_TOLERANCE = Fraction(1, 1000)
_MOST_ORDER_PENALTY = Fraction(15, 100)
_JSON_PENALTY = 10


@dataclass(frozen=True)
class Score:
    key: Sequence[KeyEntry]
    given: Mapping[int, Fraction]  # the answers that count, and are numbers
    right: frozenset[int]
    weighted_correctness: Fraction  # from 0 to 100
    order_violations: int
    json_penalty: int

    @property
    def order_penalty(self) -> Fraction:
        return _MOST_ORDER_PENALTY * min(self.order_violations, len(self.key)) / len(self.key)

    @property
    def final(self) -> Fraction:
        earned = self.weighted_correctness * (1 - self.order_penalty) - self.json_penalty
        return max(earned, Fraction(0))


def score(sheet: Sheet, key: Sequence[KeyEntry], invalid_first_try: bool = False) -> Score:
    given = {number: value for number, value in dict(sheet.entries).items() if value is not None}
    right = [entry for entry in key if agrees(given.get(entry.id), entry.answer)]
    return Score(
        key,
        given,
        frozenset(entry.id for entry in right),
        100 * _weight(right) / _weight(key),
        order_violations=sum(
            after <= before for (before, _), (after, _) in pairwise(sheet.entries)
        ),
        json_penalty=_JSON_PENALTY if invalid_first_try or not sheet.is_valid_json else 0,
    )


def agrees(answer: Fraction | None, expected: Fraction) -> bool:
    allowed = max(_ABSOLUTE_TOLERANCE, _RELATIVE_TOLERANCE * abs(expected))
    return answer is not None and abs(answer - expected) <= allowed


def _weight(entries: Sequence[KeyEntry]) -> Fraction:
    return sum((WEIGHTS[entry.difficulty] for entry in entries), Fraction(0))
