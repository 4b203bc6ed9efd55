"""Turns a story into a puzzle: what is asked, what is left unsaid, and what is beside the point."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from random import Random

from core.common.errors import InputError
from core.stories.plots import Cast, Move, load_language, load_plots
from core.stories.settings import Settings
from core.stories.story import (
    INVERSE,
    OPERATION,
    Amount,
    Beat,
    DeadEndError,
    Relation,
    StoryBuilder,
    rework,
    steps_to,
)

Staging = tuple[Cast, list[Move]]  # a cast, and the moves that it can make

_ROUNDS = 400  # each draws the steps and the unknown afresh, as some pairs have no story
_ATTEMPTS = 60  # in a round
_UNKNOWN_WEIGHTS = {"result": 4, "start": 1, "change": 1}
_WITNESSES = 40  # other values tried for a number that is left out


@dataclass(frozen=True)
class Fact:
    """A move as the puzzle tells it. An aside is beside the point."""

    beat: Beat
    vague: bool  # told without its number `n`
    aside: bool


@dataclass(frozen=True)
class Puzzle:
    """What a problem tells and asks, and the steps that solve it."""

    facts: tuple[Fact, ...]
    last: Beat
    unknown: str
    asked: Beat | None  # the move whose number is asked for; with none, the result is
    steps: tuple[Relation, ...]
    missing: Amount | None
    irrelevant: int
    kinds: tuple[str, ...]


def make_puzzle(settings: Settings, rng: Random) -> Puzzle:
    """Draw stories until one meets the settings (rejection sampling), or raise InputError."""
    # Drawn once, and never consulted in a rejection, so that it skews no feature of the story.
    answerable = rng.random() >= settings.unanswerable
    irrelevant = rng.randint(*settings.irrelevant)
    for _ in range(_ROUNDS):
        steps = rng.randint(*settings.steps)
        weights = [_UNKNOWN_WEIGHTS[name] for name in settings.unknown]
        [unknown] = rng.choices(settings.unknown, weights)
        plots, weights = _allowed_plots(settings, unknown, bool(irrelevant))
        for _ in range(_ATTEMPTS if plots else 0):
            [stagings] = rng.choices(plots, weights)
            cast, moves = rng.choice(stagings)
            builder = StoryBuilder(cast, load_language(), rng)
            with suppress(DeadEndError):
                beats = builder.walk(moves, steps)
                return _puzzle(builder, beats, settings, unknown, irrelevant, answerable)
    raise InputError(
        "found no story with all of these settings: "
        "allow fewer --steps or --irrelevant, or more --operations, --units, --kinds or --unknown"
    )


@lru_cache(maxsize=64)
def _allowed_plots(
    settings: Settings, unknown: str, crowded: bool
) -> tuple[list[list[Staging]], list[int]]:
    """Return the stagings of each plot that the settings allow, and those plots' weights."""
    plots, weights = [], []
    for plot in load_plots():
        usable = [move for move in plot.moves if not (move.bare and crowded)]
        stagings = []
        for cast in plot.casts:
            moves = [move for move in usable if _suits(move, cast, settings, unknown)]
            wanted = any(move.among(frozenset(settings.kinds)) for move in moves)
            if wanted and set(cast.slots["units"].split()) <= set(settings.units):
                stagings.append((cast, moves))
        if stagings:
            plots.append(stagings)
            weights.append(plot.weight)
    return plots, weights


def _suits(move: Move, cast: Cast, settings: Settings, unknown: str) -> bool:
    """Say whether a cast can make a move, and the settings allow it."""

    def allowed(sign: str) -> bool:
        signs = (sign,) if unknown == "result" else (sign, INVERSE[sign])
        return any(OPERATION[each] in settings.operations for each in signs)

    return (
        all(map(allowed, move.signs))
        and all(units in settings.units for units in move.units)
        and all(slot in cast.slots or slot in cast.decks for slot in move.needs)
        and (unknown == "result" or bool(move.tell) or not move.question)
    )


def _puzzle(
    builder: StoryBuilder,
    beats: Sequence[Beat],
    settings: Settings,
    unknown: str,
    irrelevant: int,
    answerable: bool,
) -> Puzzle:
    """Choose what a story asks, omits and adds. Raise DeadEndError if nothing fits."""
    rng = builder.rng
    kinds = tuple(sorted({kind for beat in beats for kind in beat.move.kinds}))
    if not set(kinds) & set(settings.kinds):
        raise DeadEndError
    askable = [b for b in (beats[:1] if unknown == "start" else beats[1:]) if _askable(b, beats)]
    asked = None if unknown == "result" else _one_of(askable, rng)
    steps = _steps(beats, asked)
    if any(OPERATION[step.sign] not in settings.operations for step in steps):
        raise DeadEndError

    # The number goes to a needed fact or to its twin, and the other is told vaguely. So the two
    # sorts of problem have the same words, and differ only in which thing the number is about.
    twinned = [beat for beat in beats if beat.move.twin]
    gap = None
    if settings.unanswerable:
        needed = [b for b in twinned if b is not asked and b.move.vague and _matters(b, steps)]
        gap = _one_of(needed, rng)
    asides = [(gap, answerable)] if gap else []
    asides += [(_one_of(twinned, rng), False) for _ in range(irrelevant)]
    facts = []
    for beat in beats:
        group = [Fact(beat, vague=beat is asked or (beat is gap and not answerable), aside=False)]
        group += [Fact(builder.twin(b), vague, aside=True) for b, vague in asides if b is beat]
        rng.shuffle(group)
        facts += group
    missing = gap.amounts["n"] if gap and not answerable else None
    return Puzzle(tuple(facts), beats[-1], unknown, asked, tuple(steps), missing, irrelevant, kinds)


def _askable(beat: Beat, beats: Sequence[Beat]) -> bool:
    """Say whether a question for a move's number would be clear."""
    rivals = (other for other in beats if other is not beat)
    return bool(beat.move.ask) and not any(b.move.among(beat.move.ask_without) for b in rivals)


def _steps(beats: Sequence[Beat], asked: Beat | None) -> list[Relation]:
    """Return the steps of the solution. Every relation must be one, so that no fact is idle."""
    relations = [relation for beat in beats for relation in beat.relations]
    known, target = {given for beat in beats for given in beat.givens}, beats[-1].amounts["x"]
    if asked:
        known, target = (known | {target}) - {asked.amounts["n"]}, asked.amounts["n"]
    steps = steps_to(target, relations, known)
    if len(steps) != len(relations):
        raise DeadEndError
    return steps


def _matters(beat: Beat, steps: Sequence[Relation]) -> bool:
    """Say whether another value of a move's number is possible, and changes the answer."""
    number, answer = beat.amounts["n"], steps[-1].result.value
    others = beat.givens[number][:_WITNESSES]
    return any(rework(steps, {number: value}) not in (None, answer) for value in others)


def _one_of(beats: Sequence[Beat], rng: Random) -> Beat:
    if not beats:
        raise DeadEndError
    return rng.choice(beats)
