"""The parts of a clause about a lot: its subject, verb, things and circumstances."""

import re
from bisect import bisect_left
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

from core.engine.lexicon.verbs import third_person
from core.engine.model.forms import COUNT, SCENE, Forms, Lot, Measure, Mode, Sort, Thing
from core.engine.units import Units
from core.engine.wording.names import NounPhrases, is_plural
from core.engine.wording.numbers import NumberWriter

MONEY = "money"
_AUXILIARIES = {
    Mode.PLANNED: "plan to",
    Mode.REQUIRED: "need to",
    Mode.POSSIBLE: "can",
    Mode.DENIED: "do not",
}
_MODAL_VERBS = ("need", "want", "plan")  # they show the mode by themselves
_LINKS = {"time": "in", "days": "in", "calendar": "in", "length": "over", "mass": "weighing"}
_LONGEST_QUOTE = 40  # characters
_BE = ("is", "are", "was", "were", "be", "been", "being")
_PAST = ("ed", "ld", "ght", "nt")  # a past tense with one of these endings is a participle too
_STATES = ("have", "stay", "hold")
_INTRANSITIVE = ("arrive", "depart", "move", "do")
_SAYS_NOTHING = ("", "be", "scale", "last")


def gerund(verb: str) -> str:
    """Spell "giving away" from "give away"."""
    verb, space, particle = verb.partition(" ")
    if re.fullmatch("[^aeiou]*[aeiou][^aeiouwxy]", verb):
        verb += verb[-1]
    return f"{re.sub('(?<=[^eoy])e$', '', re.sub('ie$', 'y', verb))}ing{space}{particle}"


class Clauses:
    """Words the lots of one story."""

    def __init__(self, forms: Forms, units: Units, numbers: NumberWriter | None = None) -> None:
        self.forms, self.units = forms, units
        self.names = NounPhrases(forms.text, units, self._spellings)
        self.numbers = numbers or NumberWriter(forms.text, units)
        lots = [fact for fact in forms.facts if isinstance(fact, Lot)]
        self._attributes = {lot.slots.get("what") for lot in lots if self._measures(lot)}

    def is_state(self, lot: Lot) -> bool:
        return lot.frame in _STATES or self._measures(lot)

    def is_attribute(self, lot: Lot) -> bool:
        """Say whether a lot gives something like the length of its holder."""
        return "holder" in lot.slots and lot.slots.get("what") in self._attributes

    def subject(self, lot: Lot) -> Thing | None:
        """Return whoever acts or has. A place that things are only said to be in is no subject."""
        party = lot.slots.get("who") or lot.slots.get("holder")
        if party is None or party == SCENE:
            return None
        is_place = party.sort is Sort.PLACE or not party.name
        return (
            None if is_place and "who" not in lot.slots and self.names.preposition(party) else party
        )

    def kind(self, lot: Lot, many: bool | None = None) -> str:
        """Name a lot's things. By default they are in the plural if there may be several."""
        if (what := lot.slots.get("what")) is None:
            return ""
        if what.noun == MONEY or self.is_attribute(lot):
            many = False
        elif many is None and (count := lot.measure(COUNT)) and count.value is not None:
            many = count.value != 1 if what.noun not in self.forms.divisible else None
        return self.names.kind(what, many)

    def verb(self, lot: Lot, many: bool) -> str:
        """Return a lot's verb in the present tense, with the auxiliary of its mode."""
        verb = self.base(lot)
        if lot.mode in _AUXILIARIES and verb not in _MODAL_VERBS and lot.frame != "need":
            verb = f"{_AUXILIARIES[lot.mode]} {verb}"
        first, space, rest = verb.partition(" ")
        return f"{first if many or first == 'can' else third_person(first)}{space}{rest}"

    def participle(self, lot: Lot) -> str:
        """Return the verb's participle, if the text has it: "given away"."""
        verb, space, particle = lot.word.partition(" ")
        if verb not in self._passives or lot.mode not in (Mode.ACTUAL, Mode.SUPPOSED):
            return ""
        return f"{self._passives[verb]}{space}{particle}"

    def as_told(self, lot: Lot) -> str:
        """Return the text's words for an event, from its verb on: "giving 3 to Bo"."""
        words, verb = self.forms.words, lot.word.partition(" ")[0]
        first = bisect_left(words, lot.span.start, key=lambda word: word.span.start)
        if first == len(words) or words[first].lemma != verb:
            return ""
        rest = self.forms.text[words[first].span.end : lot.span.end]
        is_plain = 0 < len(rest) <= _LONGEST_QUOTE and " and " not in rest
        return gerund(verb) + " ".join(["", *rest.split()]) if is_plain else ""

    def doing(self, lot: Lot) -> str:
        """Return the subject and the verb: "Ann buys". With no subject, it is "are bought"."""
        subject = self.subject(lot)
        if not subject and (participle := self.participle(lot)):
            return f"are {participle}"
        name = self.names.party(subject, self._size(lot, subject)) if subject else "someone"
        return f"{name} {self.verb(lot, bool(subject and is_plural(subject)))}"

    def is_intransitive(self, lot: Lot) -> bool:
        """Say whether the things themselves act, as in "3 birds fly away"."""
        return lot.frame in _INTRANSITIVE and "who" not in lot.slots

    def circumstances(self, lot: Lot) -> list[str]:
        """Return the phrases for a lot's other slots: "to Bo", "on Monday"."""
        names, subject, words = self.names, self.subject(lot), []
        for slot, value in lot.slots.items():
            if not (value.noun or value.name or value.members or slot == "doing"):
                continue
            if slot == "when":
                words.append(names.time(value))
            elif slot == "doing":
                words.append(names.activity(value))
            elif slot == "where" and value.noun and names.is_adverb(value):
                words.append(value.noun)
            elif preposition := self._preposition(lot, slot, value):
                name = names.object(value, self._size(lot, value), subject)
                is_bare = names.follows(preposition, name.removeprefix("the "))  # "at work"
                words.append(f"{preposition} {name.removeprefix('the ') if is_bare else name}")
        return [phrase for phrase in words if phrase]

    def _preposition(self, lot: Lot, slot: str, value: Thing) -> str:
        """Return the word that brings in a slot, or "" if the clause leaves the slot out."""
        if slot == "where" or slot == "holder" and self.is_state(lot) and not self.subject(lot):
            return self.names.preposition(value) or "in"
        if slot == "to" and lot.frame in ("put", "share"):
            return self.names.preposition(value) or "to"
        if slot == "for":
            is_rate = lot.measure(value.noun) is not None  # "for each lawn" is said with the rate
            return "" if is_rate else "on" if lot.word == "spend" else "for"
        return slot if slot in ("to", "from", "with", "before", "after") else ""

    def sentence(self, lot: Lot, things: str, *, one: bool = False) -> str:
        """Say a lot as a clause, given the words for its things and whether they are singular."""
        if self._measures(lot):
            return f"{self.attribute(lot)} is {things}"
        if self.is_intransitive(lot):
            words = [things, self.verb(lot, not one)]
        elif (self.is_state(lot) or not lot.frame) and not self.subject(lot):
            words = ["there is" if one else "there are", things]
        elif not self.subject(lot) and (participle := self.participle(lot)):
            words = [things, "is" if one else "are", participle]
        else:
            words = [self.doing(lot), things]
        return " ".join(filter(None, [*words, *self.circumstances(lot)]))

    def attribute(self, lot: Lot) -> str:
        """Name what is measured: "Ann's age", "the length of the rope"."""
        holder, name = lot.slots["holder"], self.kind(lot) or "size"
        when = [self.names.time(lot.slots["when"])] if "when" in lot.slots else []
        if holder == SCENE:
            return " ".join([f"the {name}", *when])
        if holder.sort is Sort.PLACE or not (holder.name or holder.owner):
            return " ".join([f"the {name} of {self.names.object(holder)}", *when])
        return " ".join([self.names.possessive(holder), name, *when])

    def amount(self, lot: Lot, measure: Measure, number: str = "", more: str = "") -> str:
        """Say one measure with its things: "3 more apples", "2 cups of flour", "some pens"."""
        value, one = measure.value, measure.value == Fraction(1)
        number = number or self.numbers.stated(measure)
        if measure.name == COUNT:
            words = [number, more, self.kind(lot, not one) or measure.unit]
        elif value is None and number == "some":
            words = [number, more, self.kind(lot) or measure.unit]
        else:
            kind, what = self.kind(lot), lot.slots.get("what")
            is_named = (
                not what or what.noun == MONEY or self.units.plural(what.noun) == measure.unit
            )
            of = "" if is_named or self.is_attribute(lot) else f"of {kind}"
            words = [number, more, self.numbers.unit(measure.unit, value, number), of]
        return " ".join(filter(None, words))

    def stated(self, lot: Lot) -> list[Measure]:
        """Return the measures that have a number, but for those that count one of its parties."""
        stated = (measure for measure in lot.measures if measure.value is not None)
        return [
            measure
            for measure in stated
            if (measure.span or measure.name == COUNT or measure.unit in self.units.by_word)
            and not self.party_counted(lot, measure.name)
        ]

    def party_counted(self, lot: Lot, measure: str) -> Thing | None:
        """Return the party whose size a measure is, as with the 4 of "4 friends share them"."""
        parties = (party for slot in lot.slots.values() for party in (slot, *slot.members))
        return next((p for p in parties if p.noun == measure and p.sort is not Sort.KIND), None)

    def besides(self, measure: Measure) -> str:
        """Say a further measure of a lot: "for 8 dollars", "in 2 weeks"."""
        return f"{_LINKS.get(measure.name, 'for')} {self.numbers.quantity(measure)}"

    @cached_property
    def _passives(self) -> dict[str, str]:
        return {
            word.lemma: word.text.lower()
            for before, word in pairwise(self.forms.words)
            if word.text.endswith(_PAST) or (before.text in _BE and not word.text.endswith("ing"))
        }

    def _spellings(self) -> dict[str, str]:
        """Return the text's word for each lemma, which may be a synonym."""
        lots = (fact for fact in self.forms.facts if isinstance(fact, Lot))
        counted = {lot.noun: m.unit for lot in lots if (m := lot.measure(COUNT)) and m.span}
        return counted | {word.lemma: word.text.lower() for word in self.forms.words}

    def _size(self, lot: Lot, party: Thing) -> str:
        measure = lot.measure(party.noun)
        return self.numbers.stated(measure) if measure and measure.span else ""

    def _measures(self, lot: Lot) -> bool:
        return lot.frame == "measure" and "holder" in lot.slots

    def base(self, lot: Lot) -> str:
        """Return the verb that fits a lot's things: one buys a hat, whatever one "spends"."""
        if (
            self.is_state(lot)
            and lot.word not in ("hold", "contain")
            or (lot.word == "hold" and "hold" not in self.forms.text)
        ):
            return "have"
        if lot.word == "last" and lot.verb:
            return lot.verb
        is_for_goods = lot.frame in ("buy", "sell") and lot.word in ("spend", "pay", "cost", "earn")
        if is_for_goods or lot.word in _SAYS_NOTHING:
            return {"use": "lose", "add": "get", "act": "handle", "": "have"}.get(
                lot.frame, lot.frame
            )
        return lot.word
