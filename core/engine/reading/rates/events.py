"""Reads an event that happens for each of something: "reads 5 pages a day"."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from core.common.errors import MisreadingError, unsupported
from core.engine.model.forms import COUNT, DURATIONS, Amount, Measure, Relation, Thing
from core.engine.model.statements import Fact, Phrase, revised
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import dropping, is_definite, phrase_in, phrases_in, role, without
from core.engine.reading.rates.extents import Extents
from core.engine.reading.rates.table import Crew, Rate, RateTable, measure_name
from core.engine.reading.reference.goods import Goods

_ENDS = ("to", "in", "into", "on", "from")  # before "each", these fill a slot of the event
_REPEATS, _DAYS_A_WEEK = "repeats", "weekly"  # the roles that say how often
_FOR_EACH = frozenset({"loses", "need", "unclear", "get", "earn"})  # these are done for a thing


class EventRates(Component):
    """Adds the lot of an event for each of some things or times, with its rate."""

    def __init__(self, rates: RateTable, facts: Sequence[Fact]) -> None:
        super().__init__(rates.lots)
        self.facts = facts  # those of the whole problem
        self.rates, self.extents = rates, Extents(rates)

    def read(self, fact: Fact, per: Goods, phrase: Phrase, *, is_rest: bool = False) -> None:
        """Read "gave 3 cards to each cousin". With `is_rest`, it is of the remaining ones."""
        each, name = fact.per, measure_name(per)
        assert each
        is_subject = Mark.SUBJECT in each.marks
        lot = self._spread(dropping(fact, _REPEATS, _DAYS_A_WEEK), each, per, phrase)
        given = self._take_amount(lot, name)
        if phrase.number and (is_subject or not each.number):
            self._count(lot, per, phrase)
            lot.further |= is_subject and not is_definite(phrase)  # "4 other guests each eat 2"
        is_closed = is_rest or lot.is_numbered_in(name) or name in lot.measures.keys() & DURATIONS
        lot.whole, lot.further = not is_closed, lot.further and is_closed
        self.kinds.note(self.story.add(lot))
        if is_rest and not phrase.number:
            self.story.equate(lot.amount(name), self.extents.rest(per, lot), fact.span)
        every, crew = Phrase() if is_subject else each, None
        number = self.rates.ratio(given, per, every, fact.span)
        if (second := phrase_in(fact, "per")) and second.noun != each.noun:
            number, per, crew = self._chained(lot, number, (per, phrase), second)
        is_open = lot.whole and not lot.is_count
        number = self._as_often(fact, number)
        rate = self.rates.add(lot, lot.main, measure_name(per), number, fact.span, is_open=is_open)
        rate.per_kind, rate.is_their_own, rate.crew = per.kind, is_subject, crew
        self.kinds.rated.update(filter(None, [per.kind]))
        if every.number and per.measure == COUNT and lot.does("earn", "get"):
            rate.step = self.story.number(every.number, per.unit)
        if lot.whole:
            self._leave_open(rate, fact, per, phrase)

    def _take_amount(self, lot: Draft, per: str) -> Measure:
        """Take the amount for each from a lot, which then stands for that of them all."""
        if (given := lot.measures.get(lot.main)) is None:
            raise MisreadingError("this rate has no amount", lot.span)
        if per == lot.main or lot.main == COUNT and per == lot.noun:
            raise unsupported("a rate of a thing to itself", lot.span)
        lot.measures[lot.main] = Measure(lot.main, given.unit)
        lot.marks |= {Mark.IMPLIED, Mark.RATE}
        return given

    def _count(self, lot: Draft, per: Goods, phrase: Phrase) -> None:
        """Give a lot the 4 of "each of 4 friends"."""
        assert phrase.number
        name = measure_name(per)
        lot.measures[name] = Measure(name, per.unit, phrase.number.value, phrase.number.span)
        self.lots.sizes.append((per.kind or Thing(), lot, name))

    def _leave_open(self, rate: Rate, fact: Fact, per: Goods, phrase: Phrase) -> None:
        """Leave a rate's extent for the rest of the story to tell."""
        clause = role(phrase, "that") or role(fact, "that")
        rate.verb = clause.clauses[0].verb if clause else ""
        rate.lot.slots.pop("that", None)
        self.story.pending.append(partial(self.extents.find, rate, per))

    def _as_often(self, fact: Fact, number: Amount) -> Amount:
        """Multiply a rate's number by its "twice a day", or its "5 days a week"."""
        story, often = self.story, role(fact, _REPEATS, _DAYS_A_WEEK)
        if not (often and often.phrase and often.phrase.number):
            return number
        unit, own = story.unit_of(number), ""
        if often.name == _DAYS_A_WEEK:
            if self._speaks_of_days(often.phrase) or not unit.endswith(" per day"):
                raise unsupported("some days of a rate that is for only part of a week", fact.span)
            unit, own = unit.removesuffix("day") + "week", "days per week"
        many = story.number(often.phrase.number, own)
        return story.result("product", fact.span, unit, left=number, right=many)

    def _speaks_of_days(self, besides: Phrase) -> bool:
        """Say whether the problem counts days, or asks about each day."""
        questions = self.story.questions
        days = [
            p for told in (*self.facts, *questions) for p in phrases_in(told) if p.noun == "day"
        ]
        is_counted = any(p.plural or p.number for p in days if p.span != besides.span)
        return is_counted or any(q.per and q.per.noun == "day" for q in questions)

    def _spread(self, fact: Fact, each: Phrase, per: Goods, phrase: Phrase) -> Draft:
        """Return the lot of an event for each of some things, with all of them in a slot."""
        is_subject, rest = Mark.SUBJECT in each.marks, dropping(fact, role(fact, "per"))
        party = revised(phrase, determiner="the", plural=True, marks=(), roles=(), number=None)
        if not phrase.noun and per.kind:
            party = Phrase(phrase.span, per.kind.noun, plural=True, determiner="the")
        preposition = "" if is_subject else self._preposition(fact, each, per)
        if per.measure == COUNT and preposition in _ENDS and phrase.noun:
            rest = revised(rest, roles=(*rest.roles, revised(each.roles[-1], phrase=party)))
        marks = (*without(fact.marks, Mark.USUAL, Mark.AVERAGE), Mark.SPREAD)
        subject = party if is_subject else fact.subject
        lot = self.lots.describe(revised(rest, subject=subject, per=None, marks=marks))
        stated = [m.name for m in lot.measures.values() if m.span and m.name != per.measure]
        if stated and not lot.is_numbered_in(lot.main):
            lot.main = stated[0]  # "plays chess for 50 minutes a day"
        is_party = is_subject or "to" in lot.slots or lot.does("gives") or preposition == "from"
        if per.kind and not is_party and lot.does(*_FOR_EACH):
            lot.slots.setdefault("for", per.kind)
        self._add_circumstances(lot, phrase)
        return lot

    def _preposition(self, fact: Fact, each: Phrase, per: Goods) -> str:
        """Return the word before "each". What is made "off each cap" is for it."""
        word = each.roles[-1].name if each.roles else ""
        is_goods = per.kind and not self.lexicon.nouns.is_animate(per.kind.noun)
        return (
            "for" if is_goods and word in ("from", "on") and "earn" in self.traits(fact) else word
        )

    def _add_circumstances(self, lot: Draft, per: Phrase) -> None:
        """Keep a rate to the time of "every morning", and to the way of "going uphill, ..."."""
        if self.fits(per.noun, "daily") and per.noun not in self.story.counted:
            lot.slots.setdefault("when", Thing(noun=per.noun))
        for during in self.story.told[-1:]:
            is_own = (during.sentence, during.who) == (self.story.sentence, lot.who)
            if is_own and during.marked(Mark.WHILE) and lot.does("travel"):
                lot.slots = {s: v for s, v in during.slots.items() if s != "what"} | lot.slots

    def _chained(
        self, lot: Draft, number: Amount, first: tuple[Goods, Phrase], second: Phrase
    ) -> tuple[Amount, Goods, Crew]:
        """Read "each horse eats 3 apples a day" as so many a day for the horses together."""
        story, pair = self.story, [first, self.rates.per(second)]
        (per, phrase), (time, period) = sorted(pair, key=lambda found: found[0].measure != COUNT)
        if time.measure not in DURATIONS or per.kind is None or period.number:
            raise unsupported("a rate of a rate", lot.span)
        unit = f"{lot.measures[lot.main].unit} per {self.units.by_word[time.unit].singular}"
        relation = story.facts[number.fact]
        assert isinstance(relation, Relation) and relation.number
        story.facts[number.fact] = replace(relation, number=relation.number._replace(unit=unit))
        if phrase.number and not lot.is_numbered_in(per.noun):
            self._count(lot, per, phrase)
        if lot.is_numbered_in(per.noun):
            many = lot.amount(per.noun)
        else:
            many = self.rates.references.all_of(per.kind, COUNT, lot.span, besides=[lot])
        lot.whole = time.measure not in lot.measures
        total = story.result("product", lot.span, unit, left=many, right=number)
        return total, time, Crew(per.kind, number)
