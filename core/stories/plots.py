"""Reads the plots and the language of stories, from `evals/fresh_word_problems/v1/wording/`.

A plot is a state machine, whose moves each tell a fact and do some arithmetic. In a template,
`{name}` is a slot, `(one|other)` is a choice, and `box+` is a plural. See the README there.
"""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, cached_property
from random import Random
from typing import Any

import msgspec

from core.common.data import data_folder
from core.engine.units import with_s

Scope = Mapping[str, str]  # the text of each slot

LANE, VERSION = "fresh_word_problems", 1
START, END = "start", "end"

_RELATION = re.compile(r"(\w+) [ ] ([-+*/]) [ ] (\w+)  # x + n", re.VERBOSE)
_SPAN = re.compile(r"(\S+) \.\. (\S+) (?: [ ]by[ ] (\S+) )?  # 0.5..3 by 0.25", re.VERBOSE)
_CHOICE = re.compile(r"\( ([^()]*) \)  # (one|other)", re.VERBOSE)
_SLOT = re.compile(r"\{ (\w+) \}  # {name}", re.VERBOSE)
_PLURAL = re.compile(r"(\w+) \+  # box+", re.VERBOSE)
# A file gives each of these fields of a move as one string, of words or of lines.
_WORDS = ("kinds", "units", "not_after", "ask_without", "needs", "deal", "twin")
_LINES = ("work", "say", "vague", "ask", "question", "tell")


@dataclass(frozen=True)
class WorkLine:
    """A line of a move's work: a number to draw, a relation, or a second name for an amount."""

    name: str
    source: str
    relation: tuple[str, ...]  # left, sign and right, if the source is one
    label: str
    unit: str
    bounds: str  # the sizes between which a derived amount is plausible


@dataclass(frozen=True)
class Move:
    """Something that a story can tell. Its number `n` is the one that may be left unsaid."""

    name: str
    after: tuple[str, ...]  # the states in which it can be made
    to: str
    kinds: tuple[str, ...] = ()
    units: tuple[str, ...] = ()
    weight: int = 2
    most: int = 1  # times in one story
    not_after: frozenset[str] = frozenset()  # moves, by name or by kind
    ask_without: frozenset[str] = frozenset()  # moves beside which asking for `n` would be unclear
    joins: bool = False  # may share a sentence with a neighbour that does
    bare: bool = False  # not used in a problem that has irrelevant numbers
    needs: tuple[str, ...] = ()  # slots that the cast must have
    deal: tuple[str, ...] = ()  # decks from which it takes a new card
    twin: tuple[str, ...] = ()  # decks whose new cards make it beside the point
    set: Scope = field(default_factory=dict)
    work: tuple[str, ...] = ()
    say: tuple[str, ...] = ()
    vague: tuple[str, ...] = ()  # without `n`
    ask: tuple[str, ...] = ()  # for `n`
    question: tuple[str, ...] = ()  # for the last `x`
    tell: tuple[str, ...] = ()  # the last `x`

    @cached_property
    def lines(self) -> tuple[WorkLine, ...]:
        """The lines of its work, as read."""
        return tuple(map(_line, self.work))

    @cached_property
    def signs(self) -> tuple[str, ...]:
        """The signs of its relations, each of which is a step of the solution."""
        return tuple(line.relation[1] for line in self.lines if line.relation)

    def among(self, names: frozenset[str]) -> bool:
        """Say whether some names include this move's name, or one of its kinds."""
        return self.name in names or not names.isdisjoint(self.kinds)


@dataclass(frozen=True)
class Cast:
    """Things that belong together, with the verbs and sizes that suit them."""

    slots: Mapping[str, str]
    decks: Mapping[str, list[str]]


@dataclass(frozen=True)
class Plot:
    """One sort of story, with the casts that can play it and the moves that it can make."""

    name: str
    weight: int
    casts: tuple[Cast, ...]
    moves: tuple[Move, ...]


@dataclass(frozen=True)
class Language:
    """The words that all plots share."""

    pronouns: Mapping[str, Mapping[str, str]]  # by name: he, him and his
    past: Mapping[str, str]
    numbers: Mapping[str, str]
    idioms: Mapping[str, str]
    first_openers: tuple[str, ...]
    later_openers: tuple[str, ...]
    joiners: tuple[str, ...]
    ordered: tuple[str, ...]  # decks that are dealt from the top


@cache
def load_language() -> Language:
    """Return what all plots share."""
    stored = _files()["language"]
    pronouns = {name: group["pronouns"] for group in stored["people"] for name in group["names"]}
    return msgspec.convert(stored | stored["lists"] | {"pronouns": pronouns}, Language)


@cache
def load_plots() -> tuple[Plot, ...]:
    """Return the plots, in the order of their names."""
    files, names = _files(), list(load_language().pronouns)
    common = files["language"]["slots"] | {"who": names, "other": names}
    return tuple(_plot(name, files[name], common) for name in sorted(files) if name != "language")


def fill(template: str, scope: Scope) -> str:
    """Fill the slots, and those within them. `box+` becomes `boxes`."""
    while "{" in template:
        template = _SLOT.sub(lambda slot: scope[slot[1]], template)
    return _PLURAL.sub(lambda noun: with_s(noun[1]), template) if "+" in template else template


def expand(template: str, scope: Scope, rng: Random) -> str:
    """Fill the slots, and make every choice."""
    text = fill(template, scope)
    while "(" in text:
        text = _CHOICE.sub(lambda choice: rng.choice(choice[1].split("|")), text)
    return text


@cache
def sizes(text: str) -> tuple[Fraction, ...]:
    """Read `2..9`, `0.5..3 by 0.25` or `6, 8, 12`."""
    if not (span := _SPAN.fullmatch(text)):
        return tuple(map(Fraction, text.split(",")))
    low, high, step = map(Fraction, span.groups("1"))
    return tuple(low + count * step for count in range((high - low) // step + 1))


@cache
def _files() -> dict[str, dict[str, Any]]:
    folder = data_folder("evals") / LANE / f"v{VERSION}" / "wording"
    return {path.stem: tomllib.loads(path.read_text("utf-8")) for path in folder.glob("*.toml")}


def _plot(name: str, stored: dict[str, Any], common: dict[str, Any]) -> Plot:
    casts = tuple(_cast(common | stored.get("slots", {}) | cast) for cast in stored["casts"])
    table = stored["moves"]
    moves = (_move(key, table.get(move.get("like"), {}) | move) for key, move in table.items())
    return Plot(name, stored["weight"], casts, tuple(moves))


def _cast(stored: dict[str, Any]) -> Cast:
    slots = {name: value for name, value in stored.items() if isinstance(value, str)}
    return Cast(slots, {name: value for name, value in stored.items() if name not in slots})


def _move(name: str, stored: dict[str, Any]) -> Move:
    before, after = stored["path"].split(">")
    fields = {"name": name, "after": before.split(), "to": after.strip()}
    fields |= {key: stored[key].split() for key in _WORDS if key in stored}
    fields |= {key: stored[key].splitlines() for key in _LINES if key in stored}
    return msgspec.convert(stored | fields, Move)


def _line(text: str) -> WorkLine:
    """Read `name = source ; label ; unit ; bounds`, of which the last three are optional."""
    equation, *rest = text.split(" ; ")
    name, source = equation.split(" = ")
    relation = _RELATION.fullmatch(source)
    label, unit, bounds = (*rest, *("", "{unit}", "")[len(rest) :])
    return WorkLine(name, source, relation.groups() if relation else (), label, unit, bounds)
