"""Turns what a caller passes as a gold, a response or a tolerance into text or a number."""

import re
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from numbers import Rational

from core.common.errors import InputError
from core.common.limits import EXACT_BITS, RESPONSE_CHARACTERS
from core.expr.errors import TooLargeError

Numeric = int | float | Decimal | Fraction

# What Python and JSON make of \frac, \text, \boxed and \right when the backslash is not escaped.
_SWALLOWED = re.compile(r"\f(?=rac|box)|\t(?=ext\{|imes|heta)|\x08(?=oxed|egin|inom)|\r(?=ight)")
_STYLING = re.compile(r"\x1b\[[0-9;]{0,20}m|</?(?:b|strong|em)>")  # terminal colours, and <b>
# 0.30000000000000004
_LONG_DECIMAL = re.compile(r"-?([0-9]{1,7})\.([0-9]{10,30})(?:[eE][-+]?[0-9]{1,3})?")
_PRINTED = (str, float, Decimal)
_ESCAPED = {"\f": r"\f", "\t": r"\t", "\x08": r"\b", "\r": r"\r"}


def as_text(value: object, name: str) -> str:
    """Return text or a number as text, and anything else as nothing.

    Raise TooLargeError past a limit, with a message that calls the value `name`.
    """
    if isinstance(value, str):
        if len(value) > RESPONSE_CHARACTERS:
            raise TooLargeError(f"the {name} is longer than {RESPONSE_CHARACTERS:,} characters")
        return _repair(value)
    if isinstance(value, Rational) and not isinstance(value, bool):
        top, bottom = int(value.numerator), int(value.denominator)
        if max(top.bit_length(), bottom.bit_length()) > EXACT_BITS:
            raise TooLargeError(f"the {name} has more than {EXACT_BITS:,} bits")
        # By way of Decimal, because `str` refuses a long integer.
        return str(Decimal(top)) if bottom == 1 else f"{Decimal(top)}/{Decimal(bottom)}"
    is_decimal = isinstance(value, float | Decimal) and "nan" not in str(value).lower()
    return as_text(str(value), name) if is_decimal else ""


def _repair(text: str) -> str:
    """Undo what programs do to a text: lost backslashes, terminal colours and HTML emphasis."""
    if "\x1b" in text or "</" in text or "&nbsp;" in text:
        text = _STYLING.sub("", text).replace("&nbsp;", " ")
    if "\f" in text or "\t" in text or "\x08" in text or "\r" in text:
        text = _SWALLOWED.sub(lambda found: _ESCAPED[found[0]], text)
    return text


def float_error(given: object) -> Fraction | None:
    """Return the relative error to allow in a decimal that shows all the digits of a float."""
    found = _LONG_DECIMAL.fullmatch(str(given).strip()) if isinstance(given, _PRINTED) else None
    is_float = found and len((found[1] + found[2]).lstrip("0")) in range(15, 18)
    return Fraction(1, 10**12) if is_float else None  # a few subtractions cost three digits


def read_tolerance(tolerance: Numeric | str | None) -> Fraction | None:
    """Return the tolerance exactly as it was written, or raise InputError."""
    if tolerance is None:
        return None
    written = "that"
    with suppress(TooLargeError, ValueError, ZeroDivisionError):
        written = as_text(tolerance, "tolerance") or str(tolerance)
        is_number = re.fullmatch(r"[0-9./]{1,99}(?:[eE]-?[0-9]{1,3})?", written)
        if is_number and (value := Fraction(written)) < 1:
            return value
    raise InputError(
        f"the tolerance is a relative error from 0 to below 1, such as 0.001, not {written!r:.40}"
    )
