"""The grounds of a graph: how each of its equations follows from the forms by a cited rule."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from core.common.errors import Span
from core.engine.model.forms import Amount, Forms, Lot, Overlap, Relation, Thing

HELD, GAIN, LOSS, TOUCH, HARMLESS = "held", "gain", "loss", "touch", "harmless"
EFFECTS = (HELD, GAIN, LOSS, TOUCH, HARMLESS)  # the views that totals of stocks know

# The assumptions that totals make, by their names in a grammar's conventions.
IDLE_FACTS = "idle_facts"  # the convention of a grammar so small that its totals are enough
ALL_TOLD = "mentioned_total"
NO_OTHER_CHANGE = "nothing_changes"
SEPARATE_THINGS = "separate_things"
STARTS_FROM_NONE = "starts_from_none"
UNSTATED_CHANGE = "unstated_change"

REGULAR_ENDINGS = ("", "s", "es", "d", "ed", "ing")


class View(NamedTuple):
    """A lot as a rule sees it. A purchase, say, is a gain of goods and a payment.

    A view shares its lot's measures, moment and mode. The one with an empty `rule` is the lot as it
    was told.
    """

    id: int
    lot: int
    head: str  # one of the effects, or a frame
    frame: str
    verb: str
    slots: Mapping[str, Thing]
    rule: str = ""
    parent: int | None = None  # the view that the rule matched


class Verdict(StrEnum):
    """What a total makes of a fact."""

    IN = "in"
    APART = "apart"
    COUNTED = "counted"
    DOUBT = "doubt"


class Reason(StrEnum):
    """Why a total gives a fact its verdict."""

    FITS = "fits"  # in: each slot lies within the description
    SLOT = "slot"  # apart: a slot is excluded
    OTHER_END = "other_end"  # apart: it is the far end of a transfer
    LATER = "later"  # apart: it is besides the total, and after it
    PART = "part"  # counted: it is part of a lot that is counted, or is all in its own parts
    SUMMARY = "summary"  # counted: it stands for lots that are judged themselves
    RECOUNT = "recount"  # counted: another count or view takes it in
    UNREAD = "unread"  # doubt: no rule reads it
    OVERLAP = "overlap"  # doubt: it may or may not fit
    REPEAT = "repeat"  # doubt: it may be the same things as a member
    UNCOVERED = "uncovered"  # doubt: it shows that something uncounted was held


class Ruling(NamedTuple):
    """A total's verdict on one view."""

    view: int
    verdict: Verdict
    reason: Reason


class TotalKind(StrEnum):
    """What a judgement decides about its lot."""

    PARTS = "parts"  # which events make it up
    STOCK = "stock"  # which counts and changes lead to it
    RATE = "rate"  # whether anything else bears on a rate with this scope


class Judgement(NamedTuple):
    """A total's verdicts. It leaves out what another verb, mode, person or moment sets apart."""

    question: TotalKind
    lot: int
    rulings: tuple[Ruling, ...]
    assumptions: tuple[str, ...] = ()


class Use(NamedTuple):
    """One equation of a rule, and the operations that spell it out. The last one is its root."""

    rule: str
    equation: int
    facts: tuple[int, ...]  # one for each pattern
    measure: str  # the value of a variable that ranges over measures
    operations: tuple[int, ...]


@dataclass(frozen=True)
class Entries:
    """The lexicon entries that a proof cites."""

    frames: Mapping[str, tuple[str, ...]]  # each frame's traits
    senses: tuple[tuple[str, str, str], ...]  # a verb, a sense of it, and that sense's frame
    general: tuple[tuple[str, str], ...]  # a sense that may stand for any of its frame
    nouns: tuple[tuple[str, str, Overlap], ...]
    exclusive: tuple[tuple[str, str], ...]  # modifiers that never describe one thing
    separate: tuple[tuple[str, str], ...]  # places of which neither holds the other
    spellings: tuple[tuple[str, str], ...]  # a word and its lemma, where no regular ending fits
    inert: tuple[str, ...]  # the words that no form cites, such as articles
    supplied: tuple[str, ...]  # the words that forms cite and the text only implies
    conventions: Mapping[str, str]


@dataclass(frozen=True)
class Source:
    """The grammar whose rules and entries a proof cites."""

    name: str
    digest: str


@dataclass(frozen=True)
class Grounds:
    """All that the verifier needs to recheck a graph's equations without the grammar."""

    grammar: Source
    forms: Forms
    rules: tuple[str, ...]  # the source of each rule that is cited
    entries: Entries
    views: tuple[View, ...]
    judgements: tuple[Judgement, ...]
    uses: tuple[Use, ...]
    amounts: tuple[tuple[Amount, int], ...]  # the quantity that stands for each amount
    units: tuple[str, ...] = ()  # the definitions of the units that the grammar's pages add


def labels_of(forms: Forms) -> tuple[Span, ...]:
    """Return where digits name a thing and measure nothing, as in "4th grade" and "room 12"."""
    stated = {measure.span for fact in forms.facts for measure in fact.measures}
    numerals = (word for word in forms.words if word.owner is not None and word.text[0].isdigit())
    return tuple(word.span for word in numerals if word.span not in stated)


def words_of(fact: Lot | Relation) -> set[str]:
    """Return the verb, the units, and the nouns, names and modifiers that a fact cites."""
    found = {unit for measure in fact.measures for unit in measure.unit.split(" per ")}
    if isinstance(fact, Lot):
        found.update(fact.word.split(), *map(words_for, fact.slots.values()))
    return found


@lru_cache(maxsize=1_024)
def words_for(thing: Thing) -> frozenset[str]:
    """Return the words that describe a thing, with compounds both whole and in pieces."""
    whole = [word.lower() for word in (thing.noun, thing.name, *thing.modifiers)]
    pieces = [piece for word in whole for piece in (*word.split(), *word.split("-"))]
    inner = (*thing.members, thing.owner) if thing.owner else thing.members
    return frozenset(whole).union(pieces, *map(words_for, inner))


def written_words(forms: Forms) -> set[str]:
    """Return each word of the text as it stands, as its lemma, and with or without a final s."""
    lemmas = {word.lemma for word in forms.words}
    found = lemmas.union([word.text.lower() for word in forms.words], *map(str.split, lemmas))
    return found.union([""], [word[:-1] if word[-1:] == "s" else word + "s" for word in lemmas])
