"""Stories that move along a number line, and count nothing: the time of day, or a signed level.

Their clauses tell points and the steps between them. Each point is an amount, and no lot is made.
"""

from collections.abc import Sequence
from itertools import pairwise

from core.engine.lexicon import Lexicon
from core.engine.parse.tokens import Token
from core.engine.reading.lines.line import Line
from core.engine.reading.lines.schedule import Schedule

__all__ = ["Line", "LineReader", "line_of"]


LineReader = type[Schedule]


def line_of(tokens: Sequence[Token], lexicon: Lexicon) -> LineReader | None:
    """Return the reader of the line that a text seems to be about, if any."""
    words = [token.text.lower() for token in tokens]
    times = [t for t in tokens if "CLOCK" in t.values or "DIAL" in t.values]
    if not times:
        return None
    units = [
        lexicon.units.measure(after.text.lower())
        for token, after in pairwise(tokens)
        if "NUMBER" in token.values and "FRACTION" not in token.values or token.text == "many"
    ]
    is_timed = set(units) <= {"time", "more"}
    return Schedule if is_timed and (len(times) > 1 or not _only_dates(times, words)) else None


def _only_dates(times: Sequence[Token], words: Sequence[str]) -> bool:
    """Say whether "noon" only says when something is done, as in "3 hours before noon"."""
    return "NOUN" in times[0].values and "how" in words
