"""Reads what a phrase beside a verb's object adds to its lot: a label, or a further measure."""

from collections.abc import Callable
from fractions import Fraction

from core.common.errors import MisreadingError
from core.engine.model.forms import COUNT, DURATIONS, Amount, Measure, Sort, Thing
from core.engine.model.statements import Fact, Phrase, revised
from core.engine.reading.draft import Draft
from core.engine.reading.lots.reach import is_recount
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    is_asked,
    listed,
    role_phrases,
    without,
    wording,
)
from core.engine.reading.reference.entities import Entities
from core.engine.reading.reference.kinds import KindResolver
from core.engine.reading.reference.naming import AND, together, with_modifiers, words_of

EXTENDING = ("for", "in", "during", "over", "on")  # these say how long or how far an event runs


class MeasureReader:
    """Reads a phrase as a kind with no amount, and its numbers as measures of a draft."""

    def __init__(
        self, entities: Entities, kinds: KindResolver, describe: Callable[[Fact], Draft]
    ) -> None:
        self.story, self.lexicon = entities.story, entities.lexicon
        self.entities, self.kinds, self.describe = entities, kinds, describe
        self.recounted: list[Phrase] = []  # "the three pizzas" of a question
        self.sizes: list[tuple[Thing, Draft, str]] = []  # "4 friends": a measure of some lot

    def label(self, phrase: Phrase) -> Thing:
        """Return a phrase as a kind, with no amount: what something is for, or when it happens."""
        if phrase.others:
            return together([self.label(p) for p in listed(phrase)])
        is_those = phrase.pronoun in ("it", "them") and Mark.ACTIVITY not in phrase.marks
        if is_those and self.kinds.known:
            return self.kinds.goods(phrase).kind or Thing()
        if phrase.of and Mark.REST in phrase.marks:  # "the rest of the week" is not the week
            return with_modifiers(self.label(phrase.of), ["rest"])
        is_amount = not phrase.noun or phrase.number and phrase.noun in self.lexicon.units.by_word
        return self.label(phrase.of) if phrase.of and is_amount else self._described(phrase)

    def _described(self, phrase: Phrase) -> Thing:
        """Return the kind of a phrase that has a noun, narrowed by the words inside it."""
        fits, kind = self.lexicon.fits, self.kinds.kind(self._as_one_time(phrase))
        if kind.modifiers == ("this",) and fits(kind.noun, "daily"):
            return kind._replace(owner=Thing(noun="today"))
        if phrase.owner:
            subject = next(reversed(self.entities.subjects), None)
            self.story.cite(self.entities.owner(phrase.owner, subject))
        if phrase.of and fits(phrase.noun, "time"):
            return kind._replace(owner=self.label(phrase.of))
        inner = [p for p in (phrase.of, *role_phrases(phrase)) if p and not p.pronoun]
        words = [word for found in inner for word in words_of(self.label(found))]
        if phrase.size and Mark.LABEL in phrase.marks and phrase.size.number:
            words.append(str(phrase.size.number.value))
        return with_modifiers(kind, words)._replace(name=phrase.name)

    def _as_one_time(self, phrase: Phrase) -> Phrase:
        """Keep the "that" of "on that day". "The Owls and Bats game" is one game."""
        fits, is_the = self.lexicon.fits, phrase.determiner == "the"
        if is_the and fits(phrase.noun, "event") and not phrase.plural:
            phrase = revised(phrase, modifiers=without(phrase.modifiers, AND))
        is_time = is_the and fits(phrase.noun, "time") and not phrase.modifiers
        if is_time and (word := wording(phrase, self.story.text)[:4]) in ("this", "that"):
            return revised(phrase, modifiers=(word,))
        return phrase

    def duration(self) -> str:
        """Return the measure of time that the story has, in which "how long" is asked."""
        return next((measure for measure in DURATIONS if self.story.first_unit(measure)), "time")

    def _measure(self, preposition: str, phrase: Phrase, lot: Draft) -> None:
        """Read "for $5" or "in 2 hours" as one more measure of the lot."""
        given, unread = self._given(phrase), f"{preposition} too"  # a slot that no rule reads
        is_twice = given.name in DURATIONS and any(map(lot.is_numbered_in, DURATIONS))
        if is_twice and given.span and not lot.marked(Mark.SPREAD):  # "3 hours for 6 days"
            lot.slots[unread] = Thing()
        if given.name in lot.measures and lot.measures[given.name].value is not None:
            lot.slots[unread], given = Thing(), given._replace(name=f"{given.name} too")
        is_asking = is_asked(phrase) or lot.marked(Mark.QUESTION)
        if not (is_asking or _is_own_measure(preposition, given.name, lot)):
            lot.slots[unread if preposition in ("for", "to", "from") else preposition] = Thing()
        lot.measures[given.name] = given
        if is_asked(phrase) or (lot.what is None and lot.main == COUNT):
            lot.main = given.name
        self._note_period(preposition, phrase, given, lot)

    def _given(self, phrase: Phrase) -> Measure:
        """Return the measure that a phrase gives or asks for."""
        if phrase.attribute:
            return Measure(self.duration() if phrase.attribute == "length" else "length", "")
        if phrase.noun:
            return self.kinds.goods(revised(phrase, of=None)).given(phrase)
        if is_asked(phrase):
            return Measure("money", "")
        raise MisreadingError("this number has no unit", phrase.span)

    def _note_period(self, preposition: str, phrase: Phrase, given: Measure, lot: Draft) -> None:
        """Note that a lot lasts, and when it is: "for the 6 weeks of summer"."""
        is_time = given.name in DURATIONS
        if is_time and preposition == "for" and (given.value or 0) > 1:
            lot.marks |= {Mark.LASTING}
        if phrase.of and is_time and self.lexicon.fits(phrase.of.noun, "time"):
            self._fill(lot, "when", self.label(phrase.of))
        elif phrase.of and phrase.of.noun:
            self.story.cite(self.label(phrase.of))

    def _fill(self, lot: Draft, slot: str, value: Thing) -> None:
        """Fill a slot. Two times make one, as Monday and the morning do, and so do two places."""
        fits, old = self.lexicon.fits, lot.slots.get(slot)
        if slot == "when" and not {"next", "later"}.isdisjoint(value.modifiers):
            lot.marks |= {Mark.LATER}
        if slot == "when" and "previous" in value.modifiers and lot.is_change:
            lot.marks |= {Mark.ANTERIOR}
        is_coming = value.noun == "tomorrow" or "next" in value.modifiers
        if slot == "when" and is_coming and lot.marks >= {Mark.PRESENT, Mark.PROGRESSIVE}:
            lot.marks |= {Mark.FUTURE}  # "next week he is selling 5"
        if old is None or old == value:
            lot.slots[slot] = value
        elif slot in ("when", "for", "doing") and not (old.owner and value.owner):
            is_finer = fits(value.noun, "daytime") or not fits(value.noun, "time")
            finer, wider = (
                (value, old) if is_finer and not value.owner or old.owner else (old, value)
            )
            lot.slots[slot] = finer._replace(owner=wider)
        elif slot in ("where", "to", "from"):
            is_wider = lot.marked(Mark.SETTING) and not fits(old.noun, "waiting")
            inner, outer = (value, old) if is_wider else (old, value)
            lot.slots[slot], lot.marks = inner, lot.marks - {Mark.SETTING}
            self.story.add_setting(outer)
        else:
            lot.slots[f"{slot} too"] = value  # which no rule reads

    def note_size(self, phrase: Phrase, party: Thing, lot: Draft) -> None:
        """Record the numbers inside a phrase that is not the lot's thing: "among 4 friends"."""
        for other in phrase.others:
            if other.plural or other.number:
                counted = other if other.number else revised(other, determiner="some")
                self.note_size(counted, self.label(other), lot)
        inner = phrase.of if phrase.of and phrase.of.number else phrase.size
        if inner and not phrase.noun:
            self.note_size(inner, party, lot)
        elif inner and party.sort is not Sort.KIND and Mark.LABEL not in phrase.marks:
            self._note_held(inner, party)
        if phrase.number and party.members and phrase.determiner == "the" and not phrase.others:
            self.story.tally(phrase.number, [Amount(0, COUNT)] * len(party.members))
        elif phrase.noun and is_recount(phrase, lot):
            self.recounted.append(phrase)
        else:
            self._count(phrase, party, lot)

    def _note_held(self, things: Phrase, holder: Thing) -> None:
        """Let "his box of 60 stamps" tell what is held, before the event changes it."""
        if things.number and things.noun:
            held = self.describe(Fact(things.span, None, "have", things))
            held.slots["who" if holder.sort is Sort.PERSON else "where"] = holder
            self.kinds.note(self.story.add(held))

    def _count(self, phrase: Phrase, party: Thing, lot: Draft) -> None:
        """Make the number of a phrase's things a measure of the lot, named by their noun."""
        units, number, is_one = self.lexicon.units, phrase.number, self._is_one(phrase, party)
        is_several = number or phrase.determiner == "some" and phrase.plural and lot.does("share")
        if not (is_several or is_asked(phrase) or is_one):
            return
        kind = self.label(revised(phrase, others=()))
        name = kind.noun or party.noun
        if not name or name in units.by_word or name in lot.measures:
            return
        given = Measure(name, units.counted(name), Fraction(1) if is_one else None)
        lot.measures[name] = (
            given._replace(value=number.value, span=number.span) if number else given
        )
        if is_asked(phrase):
            lot.main = name
        elif is_several and name != lot.noun and (phrase.noun or name not in self.kinds.held):
            self.sizes.append((kind._replace(noun=name), lot, name))

    def _is_one(self, phrase: Phrase, party: Thing) -> bool:
        """Say whether the "a" of a phrase counts one thing."""
        is_countable = party.sort is Sort.KIND or phrase.noun in self.story.counted
        is_time = self.lexicon.fits(phrase.noun, "time") or self.lexicon.fits(phrase.noun, "event")
        return phrase.determiner == "a" and is_countable and not (phrase.plural or is_time)


def _is_own_measure(preposition: str, measure: str, lot: Draft) -> bool:
    """Say whether a measure is the price of a trade, or how long or how far an event runs."""
    if measure == "money":
        return preposition in ("for", "at") and lot.does("trade")
    if preposition == "by":
        return lot.does("produce") and not lot.what
    is_stay = lot.marked(Mark.INDIVIDUAL) and measure in DURATIONS
    return preposition in EXTENDING and (is_stay or not lot.does("state"))
