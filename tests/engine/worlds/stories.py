"""Tells a simulated history as a word problem, truthfully but vaguely.

Every event and every opening stock is at least mentioned, so the engine's named assumptions hold,
and any answer but the world's own is a wrong one.
"""

import re
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from tests.engine.worlds.counts import opening, part, recount
from tests.engine.worlds.deeds import aside, summary, tell, tell_in_turn, tell_jointly
from tests.engine.worlds.questions import question
from tests.engine.worlds.voice import Voice
from tests.engine.worlds.world import History, simulate

# "Handed over $17" would be heard as $17, and not as more.
_VERB_BEFORE_OVER = re.compile(r"\b(hand\w*|sen[dt]s?|t(?:akes|ook)) over")


class Story(NamedTuple):
    text: str
    answer: int


def story(seed: int, number: int) -> Story:
    """Return one story of a seed's endless series."""
    random = Random(f"{seed}/{number}")
    while True:
        history = simulate(random)
        voice = Voice(random, uses_colours=random.random() < 0.35)
        sentences = [_sentence(words, ".") for words in _clauses(voice, history) if words]
        if sentences and (asked := question(voice, history)):
            return Story(" ".join([*sentences, _sentence(asked[0], "?")]), asked[1])


def _sentence(words: str, stop: str) -> str:
    words = " ".join(words.split()).replace(" ,", ",")
    words = _VERB_BEFORE_OVER.sub(r"\1 more than", words)
    return words[0].upper() + words[1:] + stop


def _clauses(voice: Voice, history: History) -> Iterator[str]:
    yield from opening(voice, history)
    events, moment = history.events, 0
    while moment < len(events):
        if voice.maybe(0.1):
            yield aside(voice, history, moment)
        pair, when = events[moment : moment + 2], _when(voice, history, moment)
        if len(pair) == 2 and voice.maybe(0.7) and (joint := tell_jointly(voice, history, moment)):
            moment += 2
            yield f"{when} {joint}"
        elif len(pair) == 2 and not pair[0].day and voice.maybe(0.3):
            in_turn = tell_in_turn(voice, pair)
            yield from [in_turn] if in_turn else _linked(voice, history, moment)
            moment += 2
        else:
            clause, *afterwords = tell(voice, history, moment)
            moment += 1
            if not (when or afterwords) and voice.maybe(0.05):
                counted = recount(voice, history, moment)
                yield f"after {clause}, {counted}" if counted else clause
                continue
            yield from (f"{when} {clause}", *afterwords)
            if voice.maybe(0.1):
                yield part(voice)
        if voice.maybe(0.25) and (counted := recount(voice, history, moment)):
            is_now = moment == len(events) or not voice.is_past
            yield f"{voice.pick('now' if is_now else 'then', 'then', 'after that,')} {counted}"
    if voice.maybe(0.08):
        yield summary(voice, history)
    if voice.maybe(0.05):
        yield aside(voice, history, moment)


def _when(voice: Voice, history: History, moment: int) -> str:
    day = history.events[moment].day
    if day and not (moment and history.events[moment - 1].day == day and voice.maybe(0.5)):
        return f"on {day},"
    return (
        voice.pick("", "", "", "then", "then", "later,", "next,", "after that,") if moment else ""
    )


def _linked(voice: Voice, history: History, moment: int) -> list[str]:
    """Tell two events in one sentence."""
    first, *afterwords = tell(voice, history, moment)
    second, *more = tell(voice, history, moment + 1)
    if afterwords or more:  # "She paid $6" would be heard of both events
        return [first, *afterwords, second, *more]
    voice.subject = None  # a pronoun might mean the subject of either clause
    forms = ("{} and {}", "{}, and then {}", "after {}, {}", "{} before {}")
    return [voice.pick(*forms).format(first, second)]
