"""The verifier's own reading of times of day, and of amounts in mixed units."""

import re
from fractions import Fraction

from core.common.errors import Span
from core.engine.units import Scale, Units
from core.engine.verifier.numbers import value_of

_DAY, _HALF_DAY = 1_440, 720  # minutes
_PART = re.compile(r"(.+?)(?: minutes)? (past|after|to|till) (.+)")
_FACE = re.compile(r"(\d\d?|[a-z]+)(?: ?[:.] ?(\d\d))?(?: o.clock)? ?(.*)")
_HALVES = {"am": 0, "morning": 0, "midnight": 0, "pm": 1, "afternoon": 1, "evening": 1}
_HALVES |= {"noon": 1, "midday": 1}
_PIECE = re.compile(r"[\d.,/]*\d|[^\W\d_]+|[¼-¾⅐-⅞]")
_NEXT_WORD = re.compile(r"[\s-]*(a\s+half|[^\W\d_]+|[^\w\s])")


def time_in(written: str, *, is_half_known: bool) -> Fraction | None:
    """Return the minutes that a time such as "ten to 4 pm" is after midnight, or after twelve."""
    written, shift = " ".join(written.lower().replace("-", " ").split()), Fraction(0)
    if part := _PART.fullmatch(written):
        size = {"half": 30, "quarter": 15}.get(part[1].removeprefix("a ")) or value_of(part[1])
        if size is None:
            return None
        written, shift = part[3], Fraction(size if part[2] in ("past", "after") else -size)
    face = _FACE.fullmatch(f"12 {written}" if written in _HALVES else written)
    if not face or (hour := value_of(face[1])) is None:
        return None
    half = face[3].replace(".", "").rpartition(" ")[2]
    if half == "night":
        half = "pm" if 5 < hour < 12 else "am"
    if half not in ("", *_HALVES):
        return None
    minutes = (hour % 12 + 12 * _HALVES[half] if half else hour) * 60 + int(face[2] or 0) + shift
    return minutes % (_DAY if is_half_known else _HALF_DAY)


def mixed_amount(text: str, span: Span, claimed: str, units: Units) -> Scale | None:
    """Add up "1 hour and 20", with the "minutes" after it. None if it has no unit inside."""
    last = _NEXT_WORD.match(text, span.end)
    pieces = _PIECE.findall(span.of(text).lower())
    if not last or value_of(span.of(text)) is not None:
        return None
    parts, number = list[tuple[Fraction | int | None, str]](), list[str]()
    for piece in (*pieces, last[1].lower()):
        if piece.endswith("half") and not number and parts:
            parts.append((Fraction(1, 2), parts[-1][1]))
        elif unit := units.meant("inch" if piece == "in" else piece, claimed):
            parts.append((value_of(" ".join(number)), unit.plural))
            number = []
        elif number or piece != "and":
            number.append(piece)
    scales = [units.scale(unit) for _, unit in parts]
    if number or len(parts) < 2 or len({scale.dimension for scale in scales}) > 1:
        return None
    sizes = [size * units.scale(unit).factor for size, unit in parts if size is not None]
    return Scale(sum(sizes, Fraction(0)), scales[0].dimension) if len(sizes) == len(parts) else None
