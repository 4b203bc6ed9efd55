"""The parts of a clause about a lot: its subject, verb, things and circumstances."""

import re
from fractions import Fraction

from core.engine.lexicon.verbs import third_person
from core.engine.model.forms import COUNT, SCENE, Forms, Lot, Measure, Mode, Sort, Thing
from core.engine.units import Units
from core.engine.wording.names import Names, is_plural
from core.engine.wording.numbers import Numbers

MONEY = "money"
_AUXILIARIES = {
    Mode.PLANNED: "plan to",
    Mode.REQUIRED: "need to",
    Mode.POSSIBLE: "can",
    Mode.DENIED: "do not",
}
_MODAL_VERBS = ("need", "want", "plan")  # they show the mode by themselves
_STATES = ("have", "stay", "hold")
_INTRANSITIVE = ("arrive", "depart", "move", "do")
_SAYS_NOTHING = ("", "be", "scale")


class Clauses:
    """Words the lots of one story."""

    def __init__(self, forms: Forms, units: Units, numbers: Numbers | None = None) -> None:
        self.forms, self.units = forms, units
        self.names = Names(forms.text, units)
        self.numbers = numbers or Numbers(forms.text, units)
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
        is_place = party.sort is Sort.PLACE or party.sort is Sort.BODY and not party.name
        return (
            None if is_place and "who" not in lot.slots and self.names.preposition(party) else party
        )

    def kind(self, lot: Lot, many: bool | None = None) -> str:
        """Name a lot's things. By default they are in the plural if there may be several."""
        if (what := lot.slots.get("what")) is None:
            return ""
        if what.noun == MONEY or self.is_attribute(lot):
            many = False
        elif many is None and (count := lot.measure(COUNT)):
            many = count.value != 1 if what.noun not in self.forms.divisible else None
        return self.names.kind(what, many)

    def verb(self, lot: Lot, many: bool) -> str:
        """Return a lot's verb in the present tense, with the auxiliary of its mode."""
        verb = self._base(lot)
        if lot.mode in _AUXILIARIES and verb not in _MODAL_VERBS:
            verb = f"{_AUXILIARIES[lot.mode]} {verb}"
        first, space, rest = verb.partition(" ")
        return f"{first if many or first == 'can' else third_person(first)}{space}{rest}"

    def gerund(self, lot: Lot) -> str:
        verb, space, particle = self._base(lot).partition(" ")
        if re.fullmatch("[^aeiou]*[aeiou][^aeiouwxy]", verb):
            verb += verb[-1]
        return f"{re.sub('(?<=[^eoy])e$', '', re.sub('ie$', 'y', verb))}ing{space}{particle}"

    def doing(self, lot: Lot) -> str:
        """Return the subject and the verb: "Ann buys". If nobody is named, it is "someone"."""
        subject = self.subject(lot)
        name = self.names.party(subject) if subject else "someone"
        return f"{name} {self.verb(lot, bool(subject and is_plural(subject)))}"

    def is_intransitive(self, lot: Lot) -> bool:
        """Say whether the things themselves act, as in "3 birds fly away"."""
        return lot.frame in _INTRANSITIVE and "who" not in lot.slots

    def circumstances(self, lot: Lot) -> list[str]:
        names, words = self.names, []
        holder = lot.slots.get("holder")
        if holder and holder != SCENE and self.is_state(lot) and not self.subject(lot):
            words.append(names.place(holder))
        for slot, value in lot.slots.items():
            if not (value.noun or value.name or value.members or slot == "doing"):
                continue
            if slot == "where" or slot == "to" and lot.frame in ("put", "share"):
                words.append(names.place(value))
            elif slot == "when":
                words.append(names.time(value))
            elif slot == "doing":
                activity = names.activity(value)
                is_infinitive = names.follows("to", activity.partition(" ")[0])
                words.append(f"to {activity}" if is_infinitive else activity)
            elif slot == "for" and lot.measure(value.noun):
                continue  # the "for each lawn" of a rate
            elif slot in ("to", "from", "for", "with", "before", "after"):
                is_use = slot == "for" and lot.word == "spend"
                words.append(f"{'on' if is_use else slot} {names.object(value)}")
        return words

    def sentence(self, lot: Lot, things: str, *, one: bool = False) -> str:
        """Say a lot as a clause, given the words for its things and whether they are singular."""
        if self._measures(lot):
            return f"{self.attribute(lot)} is {things}"
        if self.is_intransitive(lot):
            words = [things, self.verb(lot, not one)]
        elif self.is_state(lot) and not self.subject(lot):
            words = ["there is" if one else "there are", things]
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
            words = [number, more, self.numbers.unit(measure.unit, value), of]
        return " ".join(filter(None, words))

    def _measures(self, lot: Lot) -> bool:
        return lot.frame == "measure" and "holder" in lot.slots

    def _base(self, lot: Lot) -> str:
        if self.is_state(lot) and lot.word not in ("hold", "contain"):
            return "have"
        is_for_goods = lot.frame in ("buy", "sell") and lot.word in ("spend", "pay", "cost", "earn")
        if is_for_goods or lot.word in _SAYS_NOTHING:
            return {"use": "lose", "add": "get", "act": "handle", "": "have"}.get(
                lot.frame, lot.frame
            )
        return lot.word
