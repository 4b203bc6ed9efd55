"""Answer keys as data sets write them, and whether an answer agrees with one."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Literal

from core.engine.pipeline import Refused, Solved
from core.engine.units import load_units
from core.evals.cases import read_cases
from core.files.rows import Row, RowError, RowId
from core.model import limits
from core.model.decimals import rounding_slack

Verdict = Literal["correct", "wrong", "disputed", "refused"]

_DECIMAL = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d{1,3})?", re.IGNORECASE)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_FRACTION = re.compile(r"[-+]?\d+/0*[1-9]\d*")
# Full-width forms and the true minus sign. NFKC would also make 22 of "2²".
_AS_ASCII = str.maketrans("０１２３４５６７８９．，／＋－−", "0123456789.,/+--")
_NAMES_MONEY_UNIT = re.compile(
    r"\b(many|more|fewer|less|in|of)\s+(dollars|bucks|cents)\b", re.IGNORECASE
)
_OTHER_MONEY_UNIT = {"dollars": "cents", "cents": "dollars"}


@dataclass(frozen=True)
class Label:
    """A key. With no value, it says that only a refusal is right."""

    written: str | None = None
    value: Fraction | None = None
    tolerance: Fraction = Fraction(0)

    def matches(self, value: Fraction) -> bool:
        return self.value is not None and abs(value - self.value) <= self.tolerance


def read_label(row: Row, field: str) -> Label:
    """A decimal stands for whatever rounds to it. A whole number or a fraction is exact."""
    stored = row.value(field)
    if stored is None:
        return Label()
    written = str(stored).strip().translate(_AS_ASCII)
    digits = written.replace(",", "") if _GROUPED.fullmatch(written) else written
    if len(digits) > 2 * limits.NUMBER_DIGITS:
        raise RowError(f"the field {field!r} is too long to be a number")
    if _FRACTION.fullmatch(digits):
        return Label(written, Fraction(digits))
    if not _DECIMAL.fullmatch(digits):
        forms = 'a number such as 8, 3.5 or "7/2", or null'
        raise RowError(f"the field {field!r} must be {forms}, not {written[:40]!r}")
    value = Fraction(Decimal(digits))
    if value.denominator == 1:
        return Label(written, value)
    places = -int(Decimal(digits).as_tuple().exponent)
    return Label(written, value, rounding_slack(value, places))


def read_errata(folder: Path) -> Mapping[RowId, Label]:
    """Return the right answer for each id whose published label is known to be wrong."""
    path = folder / "errata.jsonl"
    return dict(read_cases(path, _erratum, "id")) if path.exists() else {}


def judge(result: Solved | Refused, label: Label, erratum: Label | None) -> Verdict:
    """An erratum overrules its label: agreeing with a label known to be wrong is wrong."""
    if result.status == "refused":
        return "refused"
    values = list(_values(result))
    if not any(map((erratum or label).matches, values)):
        return "wrong"
    return "correct" if any(map(label.matches, values)) else "disputed"


def names_money_unit(question: str) -> bool:
    return bool(_NAMES_MONEY_UNIT.search(question[-limits.TEXT_CHARACTERS :]))


def _erratum(row: Row) -> tuple[RowId, Label]:
    row.text("why")  # an erratum without its reason could not be checked
    return row.id, read_label(row, "answer")


def _values(result: Solved) -> Iterator[Fraction]:
    """A label has no unit, so "How much ...?" may be keyed in dollars or in cents."""
    yield result.value
    if other := _OTHER_MONEY_UNIT.get(result.unit):
        proof, units = result.proof, load_units()
        if not names_money_unit(proof["text"][slice(*proof["question"])]):
            yield result.value * units.scale(result.unit).factor / units.scale(other).factor
