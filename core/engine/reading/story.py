"""The story so far: the lots and relations that the reader has drafted, in the order told."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple, TypeVar

from core.common.budget import Budget
from core.common.errors import Span, unsupported
from core.engine.lexicon.overlap import Overlaps
from core.engine.model.forms import COUNT, NUMBER, TALLY, Amount, Measure, Relation, Sort, Thing
from core.engine.model.statements import Fact, Number, Phrase
from core.engine.parse.grammar import Grammar
from core.engine.reading.draft import START, Draft, Moment
from core.engine.reading.marks import AHEAD, Mark
from core.engine.reading.phrases import phrases_in

T = TypeVar("T")


# The unit of a measure in which the text gives no amount.
_USUAL_UNITS = {
    "calendar": "years",
    "mass": "grams",
    "length": "meters",
    "area": "square meters",
    "volume": "liters",
}


class Choices:
    """Walks through every reading of a text: each run of the reader takes the next path."""

    def __init__(self) -> None:
        self.path: list[list[int]] = []  # for each choice, the option taken and how many there are
        self.depth = 0
        self.taken: list[tuple[Span, str]] = []

    def choose(self, options: Sequence[T], span: Span, word: Callable[[T], str]) -> T:
        """Return the option of the current path. `word` describes one, for a refusal's message."""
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


class Cues(NamedTuple):
    """The question's verb and marks, which tell what moment it is about."""

    verb: str = ""
    marks: frozenset[str] = frozenset()

    def marked(self, *marks: str) -> bool:
        """Say whether the question has any of some marks."""
        return not self.marks.isdisjoint(marks)

    @property
    def asks_left(self) -> bool:
        """Say whether it asks what remains."""
        return self.marked(Mark.LEFT, Mark.STILL, Mark.OVER) or self.verb == "remain"

    @property
    def asks_end(self) -> bool:
        """Say whether it asks about the time after every change."""
        return self.asks_left or self.marked(Mark.NOW, Mark.TOTAL, *AHEAD) or self.verb == "total"

    @property
    def asks_start(self) -> bool:
        """Say whether it asks about the time before the changes."""
        return self.marked(Mark.START, Mark.EARLIER) or self.verb.startswith(("start", "begin"))


class Survey(NamedTuple):
    """What is known of a whole text before it is read, and so is the same in every reading."""

    facts: Sequence[Fact] = ()  # of each sentence's first parse
    questions: Sequence[Fact] = ()  # the question to come, in each of its parses
    counted: frozenset[str] = frozenset()  # the nouns that the problem counts anywhere
    scene: frozenset[str] = frozenset()  # the words of the sentences before the first number
    spoken: tuple[str, ...] = ()  # the units of a topic's numbers, in order
    has_others: bool = False  # the problem speaks of "the other" or "another" one
    is_on_topic: bool = False

    def phrases(self) -> list[Phrase]:
        """Return all the phrases of the text."""
        return [phrase for fact in self.facts for phrase in phrases_in(fact)]

    def is_one_of_several(self, phrase: Phrase) -> bool:
        """Say whether a phrase is "the pen", in a story of "some pens" or "a number of pen"."""
        told = [] if phrase.plural or not phrase.noun else self.phrases()
        several = {p.noun for p in told if p.plural}
        return phrase.noun in several | {p.of.noun for p in told if p.of and p.noun == "number"}


class Story:
    """Holds one reading's drafts and relations, with what it has assumed and cited."""

    def __init__(
        self, text: str, grammar: Grammar, budget: Budget, survey: Survey, choices: Choices
    ) -> None:
        self.text, self.budget = text, budget
        self.lexicon, self.rulebook = grammar.lexicon, grammar.rulebook
        self.choices, self.choose = choices, choices.choose
        self.survey, self.questions, self.counted = survey, survey.questions, survey.counted
        self.scene, self.spoken, self.has_others = survey.scene, survey.spoken, survey.has_others
        self.facts: list[Draft | Relation] = []
        self.told: list[Draft] = []  # the lots that the text itself tells of
        self.contrasts: set[tuple[str, str]] = set()  # pairs of words that it opposes
        self.overlaps = Overlaps(self.lexicon, self.contrasts)
        self.assumptions: dict[str, None] = {}
        self.pending: list[Callable[[], None]] = []  # what can be settled only at the end
        self.references: list[Callable[[], None]] = []  # each resolves one, such as "the pens"
        self.settings: list[Thing] = []  # times and places that hold for the whole story
        self.skimmed: Span | None = None  # the first small talk
        self.sharers: set[str] = set()  # the nouns of which each is said to get the same amount
        self.cited: list[tuple[int, Thing]] = []  # what shaped the reading, and is in no slot
        self.renames: dict[Amount, Amount] = {}  # the measures that finishing has renamed
        self.shops: list[Thing] = []  # where the prices are said to hold
        self.vague: set[Amount] = set()  # the gaps told without a number: "more than Bo"
        self.derived: dict[Span, Amount] = {}  # what gives a number that no word states
        self.sortings: list[list[Draft]] = []  # each a whole, and then all its parts
        self.cues = Cues()
        self.asked_before: Draft | None = None  # the event of "... before she ate them?"
        self.sentence = 0  # the one being read
        self.turn = START  # counts the clauses, in order of time

    @property
    def drafts(self) -> list[Draft]:
        """Return every lot so far, whether it is told or asked about."""
        return [fact for fact in self.facts if isinstance(fact, Draft)]

    @property
    def asked(self) -> list[Draft]:
        """Return the lots that the question, or a reference, describes with a verb."""
        return [lot for lot in self.drafts if lot.asked and lot.word]

    def near(self, kind: Thing | None) -> list[Draft]:
        """Return the told lots that may be of a kind's things."""
        self.budget.spend(len(self.told))
        return [lot for lot in self.told if not self.overlaps.apart(lot.what, kind)]

    def is_in_question(self, span: Span) -> bool:
        """Say whether some words open the sentence that asks."""
        return any(
            span.start < asked.span.end and "." not in self.text[span.end : asked.span.start]
            for asked in self.questions
        )

    def moment(self, turn: int | None = None, step: int = 0) -> Moment:
        """Return a new moment: the next turn, or one beside a given turn."""
        self.turn += turn is None
        return self.turn if turn is None else turn, step, len(self.facts)

    def before(self, lot: Draft) -> Moment:
        """Return a new moment, just before a lot."""
        return self.moment(lot.at[0], lot.at[1] - 1)

    def reframe(self, lot: Draft, frame: str, verb: str = "") -> Draft:
        """Give a lot a frame and its traits, and return it."""
        lot.frame, lot.verb, lot.traits = frame, verb, self.lexicon.verbs.frames[frame].traits
        return lot

    def add(self, lot: Draft, at: Moment | None = None) -> Draft:
        """Add a lot at a moment, or else as the next thing to happen, and return it."""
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

    def equate(self, left: Amount, right: Amount | Sequence[Amount], span: Span) -> None:
        """Make an amount equal to another, or to the sum of several."""
        self.relate("equal", span, left=left, right=right)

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
        """Add a number that the text implies and does not write, such as the 1 of "a foot"."""
        return self.relate(NUMBER, span, Measure(NUMBER, unit, Fraction(value)))

    def name(self, amount: Amount, label: str) -> Amount:
        """Give an unknown the name by which explanations call it."""
        fact = self.facts[amount.fact]
        assert isinstance(fact, Relation)
        self.facts[fact.id] = replace(fact, label=label)
        return amount

    def unknown(
        self, span: Span, unit: str, *, signed: bool = False, whole: bool = False
    ) -> Amount:
        """Add a number for the solver to find. It is not negative, unless it is `signed`."""
        return self.relate(NUMBER, span, Measure(NUMBER, unit), signed=signed, whole=whole)

    def result(
        self, name: str, span: Span, unit: str, **slots: Amount | Sequence[Amount]
    ) -> Amount:
        """Add a relation that works a number out, such as a sum."""
        return self.relate(name, span, Measure(NUMBER, unit), signed=False, whole=False, **slots)

    def set_value(self, amount: Amount, number: Number, unit: str, span: Span) -> None:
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
            fact.whole = fact.whole and not fact.does("attribute")
            fact.marks -= {Mark.IMPLIED}
            return
        self.equate(amount, self.number(number, unit, signed=not unit), span)

    def is_stated(self, amount: Amount) -> bool:
        """Say whether the text gives an amount's value."""
        fact = self.facts[amount.fact]
        if isinstance(fact, Relation):
            return fact.number is not None and fact.number.span is not None
        return fact.is_numbered_in(amount.measure)

    def rename_measure(self, old: Amount, measure: str) -> None:
        """Let the relations that name one measure of a lot name another."""
        self.renames[old] = Amount(old.fact, measure)
        for fact in self.facts[old.fact :]:
            if isinstance(fact, Relation) and any(old in found for found in fact.slots.values()):
                slots = {
                    k: tuple(Amount(old.fact, measure) if a == old else a for a in v)
                    for k, v in fact.slots.items()
                }
                self.facts[fact.id] = replace(fact, slots=slots)

    def resolve_references(self) -> None:
        """Resolve the references that are still open."""
        while self.references:
            self.references.pop(0)()

    def cite(self, *things: Thing, by: Draft | None = None) -> None:
        """Account for words that shaped the reading, and are in no slot of a lot."""
        self.cited += [(by.sentence if by else self.sentence, thing) for thing in things]

    def add_setting(self, thing: Thing, by: Draft | None = None) -> None:
        """Note a time or a place that holds for the whole story."""
        self.settings.append(thing)
        self.cite(thing, by=by)

    def is_of_the_scene(self, thing: Thing) -> bool:
        """Say whether the story names a time, a place or a purpose before its first number."""
        words = {thing.noun, thing.name.lower(), *thing.modifiers} - {"", "several"}
        return thing.sort is not Sort.PERSON and bool(words) and words <= self.scene

    def has_general_verb(self, lot: Draft) -> bool:
        """Say whether a lot's verb may stand for any of its frame, as "get" does for "find"."""
        senses = self.lexicon.verbs.senses.get(lot.word, ())
        return any(sense.general and sense.name == lot.verb for sense in senses)

    def verb_is(self, lot: Draft, name: str) -> bool:
        """Say whether a lot's verb, or the synonym that names its sense, is in a class."""
        return self.lexicon.fits(lot.word, name) or self.lexicon.fits(lot.verb, name)

    def allows(self, convention: str) -> bool:
        """Say whether the grammar lists a convention."""
        return convention in self.lexicon.conventions

    def assume(self, convention: str, span: Span) -> None:
        """Name an assumption. A grammar that does not list it cannot make it."""
        if not self.allows(convention):
            raise unsupported(f"this without the convention {convention!r}", span)
        self.assumptions[convention] = None

    def contrast(self, first: str, second: str) -> None:
        """Note that two words name different things in this story."""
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
            or self.first_unit(measure)
            or _USUAL_UNITS.get(measure, units.counted(measure))
        )

    def _currency(self, what: Thing | None) -> str:
        """Return the unit of some money: the coin itself, or the story's currency or its cents.

        Coins that are worth less than a dollar in all are given in cents.
        """
        units = self.lexicon.units
        if what and what.noun in units.by_word:
            return units.plural(what.noun)
        told = [units.by_word[name] for name in self._units_given("money")]
        plain = [unit for unit in told if unit.family != "coin"]
        found = [unit for unit in plain if unit.scale.factor == 1] or plain
        if found:
            return found[0].plural
        later = (units.by_word[noun] for noun in sorted(self.counted & units.by_word.keys()))
        named = next((unit for unit in (*told, *later) if unit.is_money), None)
        if named is None:
            return "dollars"
        given = [m for lot in self.told if (m := lot.measures.get("money")) and m.value]
        worth = sum((m.value or 0) * units.factor(m.unit) for m in given)
        return (units.minor if 0 < worth < 1 else units.main)(named).plural

    def first_unit(self, measure: str) -> str:
        """Return the first unit of a measure in which the text gives an amount, if any."""
        return next(self._units_given(measure), "")

    def _units_given(self, measure: str) -> Iterator[str]:
        units = self.lexicon.units
        for fact in self.facts:
            measures = [fact.number] if isinstance(fact, Relation) else fact.measures.values()
            for given in measures:
                for unit in given.unit.split(" per ") if given and given.value is not None else ():
                    if unit in units.by_word and units.measure(unit) == measure:
                        yield units.by_word[unit].plural
