"""Resolves a fact into a record: its sense, its parties, what it counts and how many."""

from core.engine.interpret import numbers, objects, subjects
from core.engine.interpret.builder import Builder
from core.engine.interpret.cash import check_is_cash
from core.engine.interpret.concepts import MONEY, Concept, Group, Kinds
from core.engine.interpret.context import Context
from core.engine.interpret.hedges import check_hedges
from core.engine.interpret.partitives import as_part, with_reference
from core.engine.interpret.per import read_per
from core.engine.interpret.phrases import amount_marks, is_quantified, is_same_amount
from core.engine.interpret.records import MENTION, PART, Per, Record
from core.engine.interpret.roles import with_roles
from core.engine.interpret.senses import choose_sense, is_price
from core.engine.interpret.things import Thing
from core.engine.interpret.topics import is_idle, is_topic
from core.engine.lexicon import Lexicon
from core.engine.model.graph import Quantity, Sign
from core.engine.model.statements import Fact, Phrase, revised
from core.model.errors import NOWHERE, MisreadingError, RefusalError, missing, unsupported

_BLANK = Record(0, NOWHERE, MENTION, "")  # a copy is much quicker than a new record
_GENERIC = {
    "of any": subjects.is_of_any,
    "of one": subjects.is_of_one,
    "in any": subjects.is_in_any,
    "for any": subjects.is_for_any,
}


class Recorder:
    def __init__(self, lexicon: Lexicon, builder: Builder, kinds: Kinds) -> None:
        self.context = Context(lexicon, builder, kinds)
        self.entities = self.context.entities
        self.things = self.context.things

    def next_sentence(self) -> None:
        self.entities.next_sentence()
        self.things.sentence += 1

    def stated(self, fact: Fact, index: int) -> Record:
        """Record a fact that the story asserts, with its amount."""
        phrase = fact.thing
        if phrase and phrase.noun == "number" and not (phrase.of or is_same_amount(phrase)):
            raise MisreadingError("a number is not a thing that is counted", phrase.span)
        if phrase and phrase.noun in ("number", "amount") and not is_same_amount(phrase):
            raise unsupported("an amount that is only described", phrase.span)
        counted = is_quantified(phrase)
        try:
            record = self.described(fact, index)
        except RefusalError:
            if counted or not is_idle(self.context, fact):
                raise
            return Record(index, fact.span, MENTION, fact.verb).marked("topic")
        if not counted and self.things.counted and _is_habit(record, phrase):
            raise unsupported("a habit without an amount", fact.span)
        if phrase is None and _pays_some(record):
            phrase = Phrase(fact.span, determiner="some")
        if phrase is None or not record.kinds:
            return record.marked("topic")
        _check_amount(record, phrase)
        check_is_cash(self.context, record, phrase, fact)
        if phrase.number:
            check_hedges(self.context, record, fact)
        return self._with_amount(record, phrase)

    def described(self, fact: Fact, index: int) -> Record:
        """Record what a fact describes, leaving its amount open."""
        context, phrase, marks = self.context, fact.thing, _marks(fact)
        if "question" in marks:
            _check_asked_of(fact)
        is_entity = subjects.is_about_entity(context, fact)
        subject = self.entities.as_subject(phrase if is_entity else subjects.real_subject(fact))
        per = read_per(context, fact.per) if fact.per else None
        thing, mark = (Thing(subject, ""), "entity") if is_entity else self._thing(fact, per, marks)
        if mark:
            marks.add(mark)
        sense = choose_sense(context, fact, thing.kinds, marks)
        if per and fact.per and fact.per.determiner == "each" and per.kinds == thing.kinds:
            raise MisreadingError("things are not counted per one of themselves", fact.span)
        if per:
            self._separate(per, thing.kinds)
        if "attribute" in marks and is_price(thing.kinds):
            marks.remove("attribute")
            goods = fact.subject
            if per is None and thing.kinds == (MONEY,) and goods and goods.determiner == "a":
                # "A pen costs $2" gives the price of each pen.
                per, subject = read_per(context, revised(goods, marks=("subject",))), ()
        verb = fact.verb or "have"
        record = revised(
            _BLANK,
            index=index,
            span=fact.span,
            sense=sense,
            verb=verb,
            subject=subject,
            kinds=thing.kinds,
            unit=thing.unit,
            marks=frozenset(marks),
            per=per,
        )
        record = with_roles(context, record, fact)
        if phrase and not is_entity:
            record = with_reference(context, record, phrase)
        return as_part(context, record, fact)

    def note(self, record: Record, *, counted: bool = True, takes_part: bool = True) -> None:
        """Keep a record's things and parties for the ellipses and pronouns that follow."""
        if record.sense is PART and record.source and record.has("partitive"):
            self.things.note(Thing(record.source.kinds, record.source.unit), counted=True)
        if record.sense is PART or "cost" in record.frame:
            return
        if not record.has("entity", "attribute"):
            unit, in_pieces = record.unit.partition(" per ")[0], record.unit.startswith("pieces")
            thing = Thing(record.kinds, unit, in_pieces=in_pieces, vague=not record.is_stated)
            self.things.note(thing, counted=counted)
        if takes_part:
            parties = (*record.subject, *(record.role("to") if "gives" in record.frame else ()))
            self.entities.participants.update(dict.fromkeys(parties))

    def is_whole(self, kinds: Group, unit: str) -> bool:
        return numbers.is_whole(self.context, kinds, unit)

    def gap(self, phrase: Phrase, like: Record) -> Quantity:
        """Return the amount by which two things differ: the "3 pens" of "3 pens more"."""
        builder, label = self.context.builder, "the difference"
        if phrase.number is None:
            return builder.unknown(label, like.unit, phrase.span, sign=Sign.POSITIVE)
        measure = self.context.lexicon.units.by_word.get(phrase.noun)
        unit = measure.plural if measure else like.unit
        return builder.given(phrase.number, unit, label, whole=self.is_whole(like.kinds, unit))

    def _thing(self, fact: Fact, per: Per | None, marks: set[str]) -> tuple[Thing, str]:
        """Return what a fact is of, with a mark if that is an attribute or an entity."""
        context, phrase = self.context, fact.thing
        if phrase and context.lexicon.verbs.can(fact.verb, "attribute"):
            return objects.measured_thing(context, fact, phrase), "attribute"
        if implied := objects.implied_thing(context, fact):
            return implied, ""
        assert phrase, "a fact with no phrase always implies its thing"
        if phrase.name or phrase.pronoun in ("he", "she", "i", "you", "we"):
            return Thing(self.entities.resolve(phrase), ""), "entity"
        return objects.counted_thing(context, fact, phrase, per, marks), ""

    def _separate(self, per: Per, kinds: Group) -> None:
        """After "3 boxes of candy", "5 pieces in each box" also tells boxes from candy."""
        if kinds and kinds[0].noun == "piece":
            kinds += tuple(k.of for thing in self.things.counted for k in thing.kinds if k.of)
        self.context.kinds.separate(per.kinds, kinds)

    def _with_amount(self, record: Record, phrase: Phrase) -> Record:
        """Give a record its amount, unless it only sets the scene, and remember its things."""
        context, counted = self.context, is_quantified(phrase)
        if record.per and "cost" in record.frame:
            context.priced.append(Thing(record.per.kinds, record.per.unit))
        if counted and record.has("attribute"):
            measure = Concept(measure=record.kinds[0].measure)
            self.things.note(Thing((measure,), record.unit), counted=False)
        if not counted and is_topic(context, record, phrase):
            if not record.has("entity"):
                thing = Thing(record.kinds, record.unit, in_pieces=record.unit == "pieces")
                self.things.note(thing, counted=False)
            return record.marked("topic")
        record = numbers.with_amount(context, record, phrase)
        if counted and ("gains" in record.frame or "state" in record.frame):
            nouns = frozenset(concept.noun for concept in record.role("time", "place"))
            context.settings = nouns if context.settings is None else nouns & context.settings
        # After "had 46 apples", the 14 of "after making some pies he had 14 left" are apples.
        is_aside = record.has("gerund") and "make" in record.frame and not record.is_stated
        self.note(
            record, counted=counted and not is_aside, takes_part=counted or phrase.determiner == "a"
        )
        return record


def _marks(fact: Fact) -> set[str]:
    marks = set(fact.marks)
    if fact.thing:
        marks |= amount_marks(fact.thing)
    if fact.verb in ("remain", "stay behind"):
        marks.add("left")
    for mark, applies in _GENERIC.items():
        if applies(fact):
            marks.add(mark)
    return marks


def _is_habit(record: Record, phrase: Phrase | None) -> bool:
    """Say whether a record repeats an amount that it leaves out: "she eats apples every day"."""
    determiner = phrase.determiner if phrase else ""
    if determiner == "a" or record.has("same amount") or "state" in record.frame:
        return False
    return record.per is not None or determiner == "each"


def _pays_some(record: Record) -> bool:
    """Some money is spent in "she paid for lunch", but "she paid with $5" says how much."""
    tendered = any(mention.has("with") for mention in record.mentions)
    is_paying = "pay" in record.frame and not tendered and not record.role("with", "to")
    return is_paying or "earn" in record.frame


def _check_asked_of(fact: Fact) -> None:
    """Nothing can be said of the cost of "several pens"."""
    if any(role.name == "aim" for role in fact.roles):
        raise unsupported("an aim that may fix an amount", fact.span)
    for phrase in (fact.subject, *(role.phrase for role in fact.roles)):
        if phrase and phrase.determiner == "some" and phrase.plural:
            raise missing("how many of these the question means", phrase.span)


def _check_amount(record: Record, phrase: Phrase) -> None:
    is_capacity = record.per and ("hold" in record.frame or record.has("can"))
    if "at most" in phrase.marks and not is_capacity:
        raise unsupported("an upper bound", phrase.span)
    if "by percent" in phrase.marks:
        raise unsupported("a percentage more with nothing to compare", phrase.span)
    if phrase.number and "same" in phrase.modifiers:
        raise unsupported("the same things counted twice", phrase.span)
