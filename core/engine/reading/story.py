"""The story so far: the lots and relations that the reader has drafted, in the order told."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import product
from typing import Any, TypeVar

from core.common.budget import Budget
from core.common.errors import Span, unsupported
from core.engine.lexicon import Lexicon
from core.engine.lexicon.overlap import Overlaps
from core.engine.model.forms import (
    COUNT,
    NUMBER,
    TALLY,
    Amount,
    Measure,
    Mode,
    Relation,
    Sort,
    Thing,
)
from core.engine.model.statements import Number
from core.engine.reading.contrasts import opposed_modifiers, opposed_nouns

T = TypeVar("T")

Moment = tuple[int, int, int]  # a clause's turn, a step before or after it, and a tie-break

START = 0
END = 10**9
SEPARATE_HOLDERS = "separate_holders"

_USUAL_UNITS = {
    "calendar": "years",
    "mass": "grams",
    "length": "meters",
    "volume": "liters",
}


@dataclass(eq=False)
class Draft:
    """A lot while it is being read. `Lot` describes the fields that they share."""

    span: Span
    word: str = ""
    verb: str = ""
    frame: str = ""
    slots: dict[str, Thing] = field(default_factory=dict)
    measures: dict[str, Measure] = field(default_factory=dict)
    mode: Mode = Mode.ACTUAL
    at: Moment = (0, 0, 0)
    of: "Draft | None" = None
    whole: bool = False
    further: bool = False
    asked: bool = False
    id: int = -1
    # These help to read later sentences, and are no part of the form.
    traits: frozenset[str] = frozenset()
    marks: frozenset[str] = frozenset()
    main: str = COUNT  # the measure that its thing is given in
    owner: Thing | None = None  # as in "3 of Bo's pens"
    content: Thing | None = None  # as in "3 boxes of pens"
    antecedent: "Draft | None" = None  # the event whose things its "them" stands for
    landmark: Thing | None = None  # as in "after lunch"
    sentence: int = 0

    @property
    def what(self) -> Thing | None:
        return self.slots.get("what")

    @property
    def who(self) -> Thing | None:
        return self.slots.get("who")

    @property
    def is_count(self) -> bool:
        return "state" in self.traits and self.mode is Mode.ACTUAL

    @property
    def is_change(self) -> bool:
        return self.mode is Mode.ACTUAL and not self.traits.isdisjoint(
            ("gains", "loses", "carries")
        )

    @property
    def is_numbered(self) -> bool:
        return any(measure.span for measure in self.measures.values())

    @property
    def has_amount(self) -> bool:
        """Say whether the text gives it an amount, be that a number, "some" or "the rest"."""
        return self.is_numbered or self.marked("some", "implied")

    @property
    def is_more(self) -> bool:
        return self.marked("more", "another")

    @property
    def noun(self) -> str:
        return self.what.noun if self.what else ""

    def marked(self, *marks: str) -> bool:
        """Say whether it has any of some marks."""
        return not self.marks.isdisjoint(marks)

    def does(self, *traits: str) -> bool:
        """Say whether its verb has any of some traits."""
        return not self.traits.isdisjoint(traits)

    def is_numbered_in(self, measure: str) -> bool:
        return measure in self.measures and self.measures[measure].span is not None

    def amount(self, measure: str = "") -> Amount:
        """Name one of its measures, which is declared if it was not."""
        name = measure or self.main
        self.measures.setdefault(name, Measure(name, ""))
        return Amount(self.id, name)

    def copy(self, **changes: Any) -> "Draft":
        """Return a description like this one, with no amounts."""
        fresh = {"slots": dict(self.slots), "measures": {}, "of": None, "further": False, "id": -1}
        fields: dict[str, Any] = {**vars(self), **fresh, **changes}
        return Draft(**fields)


class Choices:
    """Walks through every reading of a text: each run of the reader takes the next path."""

    def __init__(self) -> None:
        self.path: list[list[int]] = []  # for each choice, the option taken and how many there are
        self.depth = 0
        self.taken: list[tuple[Span, str]] = []

    def choose(self, options: Sequence[T], span: Span, word: Callable[[T], str]) -> T:
        if len(options) == 1:
            return options[0]
        if self.depth == len(self.path):
            self.path.append([0, len(options)])
        chosen = options[self.path[self.depth][0]]
        self.depth += 1
        self.taken.append((span, word(chosen)))
        return chosen

    def advance(self) -> bool:
        """Move to the next path, and say whether there is one."""
        del self.path[self.depth :]
        while self.path and self.path[-1][0] + 1 == self.path[-1][1]:
            self.path.pop()
        self.depth, self.taken = 0, []
        if self.path:
            self.path[-1][0] += 1
        return bool(self.path)


class Story:
    def __init__(
        self, text: str, lexicon: Lexicon, choices: Choices, budget: Budget, counted: frozenset[str]
    ) -> None:
        self.text, self.lexicon, self.budget = text, lexicon, budget
        self.choose = choices.choose
        self.facts: list[Draft | Relation] = []
        self.told: list[Draft] = []  # the lots that the text itself tells of
        self.contrasts: set[tuple[str, str]] = set()
        self.overlaps = Overlaps(lexicon, self.contrasts)
        self.assumptions: dict[str, None] = {}
        self.pending: list[Callable[[], None]] = []  # what can be settled only at the end
        self.references: list[Callable[[], None]] = []
        self.counted = counted  # the nouns that the problem counts anywhere
        self.settings: list[Thing] = []  # times and places that hold for the whole story
        self.cited: list[tuple[int, Thing]] = []  # what shaped the reading, and is in no slot
        self.renames: dict[Amount, Amount] = {}
        self.shops: list[Thing] = []  # where the prices are said to hold
        self.vague: set[Amount] = set()
        self.asked_before: Draft | None = None
        self.sentence = 0
        self.turn = START

    @property
    def drafts(self) -> list[Draft]:
        """Return every lot so far, whether it is told or asked about."""
        return [fact for fact in self.facts if isinstance(fact, Draft)]

    def moment(self, turn: int | None = None, step: int = 0) -> Moment:
        """Return a new moment: the next turn, or one beside a given turn."""
        self.turn += turn is None
        return self.turn if turn is None else turn, step, len(self.facts)

    def before(self, lot: Draft) -> Moment:
        return self.moment(lot.at[0], lot.at[1] - 1)

    def reframe(self, lot: Draft, frame: str, verb: str = "") -> Draft:
        lot.frame, lot.verb, lot.traits = frame, verb, self.lexicon.verbs.frames[frame].traits
        return lot

    def add(self, lot: Draft, at: Moment | None = None) -> Draft:
        lot.at, lot.id, lot.sentence = at or self.moment(), len(self.facts), self.sentence
        self.facts.append(lot)
        if not lot.asked:
            self.told.append(lot)
        return lot

    def relate(
        self,
        name: str,
        span: Span,
        number: Measure | None = None,
        *,
        signed: bool = False,
        whole: bool = False,
        **slots: Amount | Sequence[Amount],
    ) -> Amount:
        """Add a relation, and return its own number."""
        amounts = {k: (v,) if isinstance(v, Amount) else tuple(v) for k, v in slots.items()}
        self.facts.append(Relation(len(self.facts), span, name, amounts, number, signed, whole))
        return Amount(len(self.facts) - 1, NUMBER)

    def number(self, number: Number, unit: str = "", *, signed: bool = False) -> Amount:
        """Add a number of the text that is no measure of a lot, such as a factor or a gap."""
        return self.relate(
            NUMBER, number.span, Measure(NUMBER, unit, number.value, number.span), signed=signed
        )

    def tally(self, number: Number, amounts: Sequence[Amount]) -> None:
        """Account for the "two" of "two numbers", which only says how many amounts there are."""
        if number.value != len(amounts):
            raise unsupported("a number that is not that of the things named", number.span)
        self.relate(TALLY, number.span, Measure(NUMBER, "", number.value, number.span), of=amounts)

    def constant(self, value: int, span: Span, unit: str = "") -> Amount:
        return self.relate(NUMBER, span, Measure(NUMBER, unit, Fraction(value)))

    def unknown(
        self, span: Span, unit: str, *, signed: bool = False, whole: bool = False
    ) -> Amount:
        return self.relate(NUMBER, span, Measure(NUMBER, unit), signed=signed, whole=whole)

    def result(
        self, name: str, span: Span, unit: str, **slots: Amount | Sequence[Amount]
    ) -> Amount:
        """Add a relation that works a number out, such as a sum."""
        return self.relate(name, span, Measure(NUMBER, unit), signed=False, whole=False, **slots)

    def state(self, amount: Amount, number: Number, unit: str, span: Span) -> None:
        """Give an amount a value. It becomes the amount's own if that has none yet."""
        fact = self.facts[amount.fact]
        given = Measure(amount.measure, unit, number.value, number.span)
        if isinstance(fact, Relation):
            if fact.name == NUMBER and fact.number and fact.number.value is None:
                self.facts[fact.id] = replace(fact, number=given, span=number.span)
                return
        elif (
            fact.measures[amount.measure].value is None
            and self.lexicon.units.measure(unit) == amount.measure
        ):
            fact.measures[amount.measure] = given
            fact.whole = fact.whole and "attribute" not in fact.traits
            fact.marks -= {"implied"}
            return
        self.relate("equal", span, left=amount, right=self.number(number, unit, signed=not unit))

    def is_stated(self, amount: Amount) -> bool:
        """Say whether the text gives an amount's value."""
        fact = self.facts[amount.fact]
        if isinstance(fact, Relation):
            return fact.number is not None and fact.number.span is not None
        return fact.is_numbered_in(amount.measure)

    def renamed(self, old: Amount, measure: str) -> None:
        """Let the relations that name one measure of a lot name another."""
        self.renames[old] = Amount(old.fact, measure)
        for fact in self.facts[old.fact :]:
            if isinstance(fact, Relation) and any(old in found for found in fact.slots.values()):
                slots = {
                    k: tuple(Amount(old.fact, measure) if a == old else a for a in v)
                    for k, v in fact.slots.items()
                }
                self.facts[fact.id] = replace(fact, slots=slots)

    def settle(self) -> None:
        """Resolve the references that are still open."""
        while self.references:
            self.references.pop(0)()

    def set_side_by_side(
        self,
        first: Thing | None,
        second: Thing | None,
        *,
        in_one_sentence: bool = True,
        always: bool = False,
    ) -> None:
        """Note that the story opposes two kinds, as it does "house cats" and "siamese cats"."""
        if first is None or second is None or first.members or second.members or first == second:
            return
        if first.noun == second.noun:
            words = opposed_modifiers(first, second, self.lexicon, in_one_sentence, always)
        else:
            always = always or first.sort is Sort.PLACE and self.allows(SEPARATE_HOLDERS)
            words = opposed_nouns(first, second, self.lexicon, in_one_sentence, always)
        if words:
            self.contrast(*words)

    def set_holders_apart(self) -> None:
        """Where the grammar says so, nobody who has a name is one of a group of the story."""
        if self.allows(SEPARATE_HOLDERS):
            parties = {value for lot in self.told for value in lot.slots.values()}
            groups = [party for party in parties if party.sort is Sort.GROUP and party.noun]
            for group, other in product(groups, parties):
                if other.sort in (Sort.PERSON, Sort.GROUP):
                    self.contrast(group.noun, other.name or other.noun)

    def cite(self, *things: Thing, by: Draft | None = None) -> None:
        """Account for words that shaped the reading, and are in no slot of a lot."""
        self.cited += [(by.sentence if by else self.sentence, thing) for thing in things]

    def set_in(self, thing: Thing, by: Draft | None = None) -> None:
        """Note a time or a place that holds for the whole story."""
        self.settings.append(thing)
        self.cite(thing, by=by)

    def allows(self, convention: str) -> bool:
        return convention in self.lexicon.conventions

    def assume(self, convention: str, span: Span) -> None:
        """Name an assumption. A grammar that does not list it cannot make it."""
        if not self.allows(convention):
            raise unsupported(f"this without the convention {convention!r}", span)
        self.assumptions[convention] = None

    def contrast(self, first: str, second: str) -> None:
        if first != second:
            self.contrasts.add((min(first, second), max(first, second)))
            self.overlaps.forget()

    def unit_of(self, amount: Amount) -> str:
        """Return the unit in which an amount is, or would be, given."""
        fact = self.facts[amount.fact]
        if isinstance(fact, Relation):
            return fact.number.unit if fact.number else ""
        if (measure := fact.measures.get(amount.measure)) and measure.unit:
            return measure.unit
        return self.usual_unit(amount.measure, fact.what)

    def usual_unit(self, measure: str, what: Thing | None) -> str:
        """Return the unit that the story uses for a measure, for these things if it has one."""
        units = self.lexicon.units
        if measure == COUNT:
            return units.counted(what.noun if what else "")
        if measure == "money":
            return self._currency(what)
        told = (lot for lot in self.told if measure in lot.measures and lot.what == what)
        return (
            next(filter(None, (lot.measures[measure].unit for lot in told)), "")
            or self.other_unit(measure)
            or self._by_dimension(measure)
            or _USUAL_UNITS.get(measure, units.counted(measure))
        )

    def _currency(self, what: Thing | None) -> str:
        """Coins are counted as coins. Other money is in the story's currency, or in its cents."""
        units = self.lexicon.units
        if what and what.noun in units.by_word:
            return units.plural(what.noun)
        found = self.other_unit("money", "dollars") or self.other_unit("money")
        is_coin = found and units.by_word[found].family == "coin"
        return (self.other_unit("money", "cents") if is_coin else found) or "dollars"

    def _by_dimension(self, measure: str) -> str:
        """Return the unit of area that goes with the story's lengths, or the other way round."""
        units, name = self.lexicon.units, ""
        if measure == "area":
            name = f"square {self.other_unit('length')}"
        elif measure == "length":
            name = self.other_unit("area").removeprefix("square ")
        is_unit = name in units.by_word and units.measure(name) == measure
        return units.by_word[name].plural if is_unit else ""

    def other_unit(self, measure: str, only: str = "") -> str:
        """Return the first unit of a measure in which the text gives an amount, if any."""
        units = self.lexicon.units
        for fact in self.facts:
            measures = [fact.number] if isinstance(fact, Relation) else fact.measures.values()
            for given in measures:
                for unit in given.unit.split(" per ") if given and given.value is not None else ():
                    is_unit = unit in units.by_word and units.measure(unit) == measure
                    if is_unit and only in ("", unit):
                        return units.by_word[unit].plural
        return ""
