"""Stories of times of day, which count nothing: when something starts, and how long it goes on.

Their clauses tell moments and the stretches between them. Each is an amount, and no lot is made.
"""

from collections.abc import Sequence
from itertools import pairwise

from core.engine.lexicon import Lexicon
from core.engine.parse.tokens import Token
from core.engine.reading.schedules.schedule import Schedule

__all__ = ["Schedule", "is_a_schedule"]


def is_a_schedule(tokens: Sequence[Token], lexicon: Lexicon) -> bool:
    """Say whether a text tells a time of day, and counts nothing but time."""
    words = [token.text.lower() for token in tokens]
    times = [t for t in tokens if "CLOCK" in t.values or "DIAL" in t.values]
    if not times:
        return False
    units = [
        lexicon.units.measure(after.text.lower())
        for token, after in pairwise(tokens)
        if "NUMBER" in token.values and "FRACTION" not in token.values or token.text == "many"
    ]
    is_timed = set(units) <= {"time", "more"}
    return is_timed and (len(times) > 1 or not _only_dates(times, words))


def _only_dates(times: Sequence[Token], words: Sequence[str]) -> bool:
    """Say whether "noon" only says when something is done, as in "3 hours before noon"."""
    return "NOUN" in times[0].values and "how" in words
