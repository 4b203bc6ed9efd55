"""Reads the wording files. The README beside them describes their format."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from core.common.data import data_folder

LANE, VERSION = "fresh_word_problems", 1
START, END = "start", "end"

_RELATION = re.compile(r"(\w+) ([-+*/]) (\w+)")
_SPAN = re.compile(r"(\S+)\.\.(\S+)(?: by (\S+))?")


@dataclass(frozen=True)
class Line:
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
    kinds: tuple[str, ...]
    units: tuple[str, ...]
    after: tuple[str, ...]  # the states in which it can be made
    to: str
    weight: int
    most: int  # times in one story
    not_after: frozenset[str]  # moves, by name or by kind
    ask_without: frozenset[str]  # moves beside which the question for `n` would be unclear
    joins: bool  # may share a sentence with a neighbour that does
    bare: bool  # not used in a problem that has irrelevant numbers
    needs: tuple[str, ...]  # slots that the cast must have
    deal: tuple[str, ...]  # decks from which it takes a new card
    twin: tuple[str, ...]  # decks whose new cards make it beside the point
    set: Mapping[str, str]
    work: tuple[Line, ...]
    signs: tuple[str, ...]  # of its relations, each of which is a step
    say: tuple[str, ...]
    vague: tuple[str, ...]  # without `n`
    ask: tuple[str, ...]  # for `n`
    question: tuple[str, ...]  # for the last `x`
    tell: tuple[str, ...]  # the last `x`

    def among(self, names: frozenset[str]) -> bool:
        return self.name in names or not names.isdisjoint(self.kinds)


@dataclass(frozen=True)
class Cast:
    """Things that belong together, with the verbs and sizes that suit them."""

    slots: Mapping[str, str]
    decks: Mapping[str, list[str]]


@dataclass(frozen=True)
class Plot:
    name: str
    weight: int
    casts: tuple[Cast, ...]
    moves: tuple[Move, ...]


@dataclass(frozen=True)
class Language:
    pronouns: Mapping[str, Mapping[str, str]]  # by name: he, him and his
    past: Mapping[str, str]
    numbers: Mapping[str, str]
    idioms: Mapping[str, str]
    first_openers: tuple[str, ...]
    later_openers: tuple[str, ...]
    joiners: tuple[str, ...]
    ordered: tuple[str, ...]  # decks that are dealt from the top


@dataclass(frozen=True)
class Wording:
    language: Language
    plots: tuple[Plot, ...]


@cache
def load_wording() -> Wording:
    folder = data_folder("evals") / LANE / f"v{VERSION}" / "wording"
    files = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in folder.glob("*.toml")}
    shared = files.pop("language")
    pronouns = {name: group["pronouns"] for group in shared["people"] for name in group["names"]}
    lists = {name: tuple(words) for name, words in shared["lists"].items()}
    language = Language(pronouns, shared["past"], shared["numbers"], shared["idioms"], **lists)
    common = shared["slots"] | {"who": list(pronouns), "other": list(pronouns)}
    return Wording(language, tuple(_plot(name, files[name], common) for name in sorted(files)))


@cache
def sizes(text: str) -> tuple[Fraction, ...]:
    """Read `2..9`, `0.5..3 by 0.25` or `6, 8, 12`."""
    if not (span := _SPAN.fullmatch(text)):
        return tuple(map(Fraction, text.split(",")))
    low, high, step = map(Fraction, span.groups("1"))
    return tuple(low + count * step for count in range((high - low) // step + 1))


def _plot(name: str, stored: dict[str, Any], common: dict[str, Any]) -> Plot:
    casts = tuple(_cast(common | stored.get("slots", {}) | cast) for cast in stored["casts"])
    table = stored["moves"]
    moves = (_move(key, table.get(move.get("like"), {}) | move) for key, move in table.items())
    return Plot(name, stored["weight"], casts, tuple(moves))


def _cast(stored: dict[str, Any]) -> Cast:
    slots = {name: value for name, value in stored.items() if isinstance(value, str)}
    return Cast(slots, {name: value for name, value in stored.items() if name not in slots})


def _move(name: str, stored: dict[str, Any]) -> Move:
    def words(key: str) -> tuple[str, ...]:
        return tuple(stored.get(key, "").split())

    def lines(key: str) -> tuple[str, ...]:
        return tuple(stored.get(key, "").splitlines())

    work = tuple(map(_line, lines("work")))
    before, after = stored["path"].split(">")
    return Move(
        name,
        kinds=words("kinds"),
        units=words("units"),
        after=tuple(before.split()),
        to=after.strip(),
        weight=stored.get("weight", 2),
        most=stored.get("most", 1),
        not_after=frozenset(words("not_after")),
        ask_without=frozenset(words("ask_without")),
        joins=stored.get("joins", False),
        bare=stored.get("bare", False),
        needs=words("needs"),
        deal=words("deal"),
        twin=words("twin"),
        set=stored.get("set", {}),
        work=work,
        signs=tuple(line.relation[1] for line in work if line.relation),
        say=lines("say"),
        vague=lines("vague"),
        ask=lines("ask"),
        question=lines("question"),
        tell=lines("tell"),
    )


def _line(text: str) -> Line:
    equation, *rest = text.split(" ; ")
    name, source = equation.split(" = ")
    relation = _RELATION.fullmatch(source)
    label, unit, bounds = (*rest, *("", "{unit}", "")[len(rest) :])
    return Line(name, source, relation.groups() if relation else (), label, unit, bounds)
