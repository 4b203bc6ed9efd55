"""Finds the times of day among a sentence's words: 4:15 pm, 09:47, noon, a quarter to six."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from core.common.numerals import BELOW_TWENTY

HOUR, HALF_DAY = 60, 720  # minutes
_LONGEST = 12  # words: "twenty five minutes past 3 o'clock in the afternoon", and the next
_NAMED = {"noon": HALF_DAY, "midday": HALF_DAY, "midnight": 0}
_PARTS = {"half": 30, "quarter": 15, "a quarter": 15, "twenty": 20, "twenty five": 25}
_HOURS = "|".join(word for word, number in BELOW_TWENTY.items() if number <= 12)
OPENINGS = frozenset(_NAMED) | {"quarter"}  # besides numbers
_FIRST_WORDS = frozenset({*OPENINGS, *BELOW_TWENTY, "a", "half", "twenty"})
_TIME = re.compile(
    rf"""
    (?: (?P<part> half(?=[ ]past) | (?:a[ ])?quarter | twenty(?:[ ]five)? | five | ten
                | [0-9]{{1,2}}(?=[ ](?:past|minutes)) ) (?:[ ]minutes)?
        [ ] (?P<side> past | to | (?<=quarter[ ])(?:after|till) ) [ ] )?          # ten past
    (?: (?:12[ ](?::[ ]00[ ])?)? (?P<named> noon | midday | midnight )
      | (?P<hour> [0-9]{{1,2}} | {_HOURS} )
        (?: (?:[ ]:[ ] | \.(?=..[ ][ap]m[ ])) (?P<minute> [0-5][0-9] ) )?         # 4:15
        (?P<sharp> [ ]o'clock )?
        (?: [ ] (?P<half> am | pm | at[ ]night
                        | (?:in[ ]the|this) [ ] (?:morning|afternoon|evening) ) )? )
    (?=[ ](?P<next> [^ :]+ | $ ))
    """,
    re.VERBOSE,
)
_TWENTY_FOUR_HOURS = re.compile(
    r"(?<![0-9:]) (?:0[0-9]|1[3-9]|2[0-3]) \s?:\s? [0-5][0-9] (?![0-9]|\s?[ap]\.?m)  # 09:47",
    re.VERBOSE | re.IGNORECASE,
)
_RATIOS = re.compile(r"\b(?:ratios?|scale|odds|proportion)\b", re.IGNORECASE)
_AFTER_AN_HOUR = frozenset({"", ",", "and", "to", "until", "on", "in", "for", "when", "now"})


class Style(NamedTuple):
    """What a whole text shows about its numbers that have a colon."""

    has_ratios: bool
    is_twenty_four_hour: bool


class TimeOfDay(NamedTuple):
    """A time in a sentence. If its half of the day is not known, it is counted from 12 o'clock."""

    minutes: int
    is_half_known: bool
    length: int  # in words


def style_of(text: str) -> Style:
    """Say whether a text speaks of ratios, and whether it uses the 24-hour clock."""
    if ":" not in text:
        return Style(False, False)
    return Style(bool(_RATIOS.search(text)), bool(_TWENTY_FOUR_HOURS.search(text)))


def read_time(words: Sequence[str], start: int, style: Style) -> TimeOfDay | None:
    """Read the time of day that begins at `start`, if one does. The words are in lower case."""
    if words[start].isalpha() and words[start] not in _FIRST_WORDS:
        return None
    found = _TIME.match(" ".join(words[start : start + _LONGEST]) + " ")
    before = words[start - 1] if start else ""
    if not found or before == ":" and start > 1 and words[start - 2].isdigit():
        return None
    if not _is_a_time(found, before, style):
        return None
    minutes, is_known = _NAMED.get(found["named"], 0), True
    if written := found["hour"]:
        hour, half = _number(written), found["half"] or ""
        is_known = bool(half) or bool(found["minute"]) and style.is_twenty_four_hour
        if hour not in (range(24) if is_known and not half else range(1, 13)):
            return None
        is_late = half.endswith(("pm", "noon", "evening")) or half == "at night" and 5 < hour < 12
        hour = hour % 12 + 12 * is_late if half else hour
        minutes = hour * HOUR + int(found["minute"] or 0)
    if part := found["part"]:
        minutes += _number(part) * (1 if found["side"] in ("past", "after") else -1)
    return TimeOfDay(minutes % (HALF_DAY * (1 + is_known)), is_known, found[0].count(" ") + 1)


def _is_a_time(found: re.Match[str], before: str, style: Style) -> bool:
    """Tell a time from a ratio, from "3 in the morning" and from "a quarter to 3 friends"."""
    if found["named"] or found["sharp"] or found["half"] in ("am", "pm"):
        return True
    if found["minute"]:
        return not style.has_ratios
    if found["side"] == "to":
        is_spoken = "quarter" in found[0] or "minutes" in found[0] or before in ("at", "is", "was")
        return is_spoken and found["next"] in _AFTER_AN_HOUR
    return bool(found["side"] or found["half"] and before in ("at", "until"))


def _number(word: str) -> int:
    return int(word) if word.isdigit() else _PARTS.get(word) or BELOW_TWENTY[word]
