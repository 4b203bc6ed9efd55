"""Forms in plain words: the label of an amount, and the reading of a lot or a relation."""

from core.engine.lexicon.verbs import third_person
from core.engine.model.forms import (
    COUNT,
    SCENE,
    Amount,
    Forms,
    Lot,
    Mode,
    Relation,
    Sort,
    Thing,
)
from core.engine.units import Units

_POSSESSIVES = {"I": "my", "you": "your", "we": "our", "he": "his", "she": "her", "they": "their"}
_OBJECTS = {"I": "me", "we": "us", "he": "him", "she": "her", "they": "them"}
_AUXILIARIES = {
    Mode.PLANNED: "plan to",
    Mode.REQUIRED: "need to",
    Mode.POSSIBLE: "can",
    Mode.DENIED: "do not",
}
_PREPOSITIONS = {"to": "to", "from": "from", "where": "in", "for": "for"}
_NOUNS = {
    "money": "cost",
    "days": "time",
    "calendar": "time",
    "mass": "weight",
    "length": "distance",
}


def named(thing: Thing, units: Units | None = None) -> str:
    """Return the words for a party or a kind. Given the units, a kind is in the plural."""
    if thing.members:
        *first, last = (named(member, units) for member in thing.members)
        return f"{', '.join(first)} and {last}"
    if thing.name[:1].isupper() or not thing.noun or thing.name in _POSSESSIVES:
        return thing.name or " ".join(
            (*thing.modifiers, "things" if thing.sort is Sort.KIND else "the place")
        )
    is_plural = (
        thing.sort is Sort.GROUP or thing.name == "several" or (units and thing.sort is Sort.KIND)
    )
    noun = (units.plural(thing.noun) if units else thing.noun + "s") if is_plural else thing.noun
    words = " ".join((*thing.modifiers, noun))
    if thing.sort is Sort.KIND:
        return words
    return f"{possessive(thing.owner, units)} {words}" if thing.owner else f"the {words}"


def possessive(thing: Thing, units: Units | None = None) -> str:
    name = named(thing, units)
    is_plural = name.endswith("s") and (thing.sort is Sort.GROUP or thing.name == "several")
    return _POSSESSIVES.get(name) or name + ("'" if is_plural else "'s")


class Wording:
    def __init__(self, forms: Forms, units: Units) -> None:
        self.forms, self.units = forms, units

    def label(self, amount: Amount) -> str:
        """Return a noun phrase for an amount, such as "the pens that Ann buys"."""
        fact = self.forms.facts[amount.fact]
        if isinstance(fact, Relation):
            return self._of_relation(fact)
        if fact.frame == "figure":
            return f"the {amount.measure} of {self._party(fact.slots['who'])}"
        things = self._things(fact, amount.measure)
        if holder := fact.slots.get("holder"):
            if holder.sort is Sort.PLACE and fact.frame != "measure" and not holder.owner:
                return f"the {things}" + (f" in {self._party(holder)}" if holder != SCENE else "")
            return f"{possessive(holder, self.units)} {things}"
        if not fact.frame or fact.frame in ("have", "stay", "hold") and "who" not in fact.slots:
            return f"the {things}"
        if "who" not in fact.slots:
            return f'the {things} in "{fact.span.of(self.forms.text)}"'
        return f"the {things} that {self._doing(fact)}{self._circumstances(fact)}"

    def before_changes(self, label: str) -> str:
        return f"{label} at first"

    def after(self, label: str, change: Lot | None) -> str:
        return f"{label} after {self.clause(change)}" if change else f"{label} so far"

    def _of_relation(self, relation: Relation) -> str:
        unit = relation.number.unit if relation.number else ""
        if relation.name in ("sum", "difference", "product", "quotient"):
            return f"the {relation.name}"
        return f"the {unit}" if unit else "the number"

    def _party(self, thing: Thing) -> str:
        return named(thing, self.units)

    def _kind(self, lot: Lot, is_plural: bool = True) -> str:
        what = lot.slots.get("what")
        if what is None:
            return ""
        is_mass = what.noun == "money" or lot.frame == "measure" or not is_plural
        return named(what, None if is_mass else self.units)

    def _things(self, lot: Lot, measure: str) -> str:
        own = lot.measure(COUNT) is not None or not lot.measures
        kind = self._kind(lot, own or self._is_plural(lot))
        if measure == COUNT or lot.frame == "measure" or kind == "money":
            return kind or "number"
        if not kind:
            return _NOUNS.get(measure, measure)
        if lot.measures and lot.measures[0].name == measure and not own:
            return kind
        noun = _NOUNS.get(measure) or (
            measure if measure in ("time", "area", "volume") else self.units.plural(measure)
        )
        return f"{noun} of the {kind}" if measure == "money" else f"{noun} for the {kind}"

    def _is_plural(self, lot: Lot) -> bool:
        what = lot.slots.get("what")
        return what is not None and self.units.plural(what.noun) in self.forms.text

    def _doing(self, lot: Lot) -> str:
        who = lot.slots.get("who") or lot.slots.get("holder") or Thing(Sort.PERSON, name="Someone")
        subject = self._party(who)
        verb = lot.word if lot.word and lot.word != "be" else "have"
        if lot.mode in _AUXILIARIES and lot.frame != "need":
            verb = f"{_AUXILIARIES[lot.mode]} {verb}"
        first, space, rest = verb.partition(" ")
        is_plural = (
            who.members
            or who.sort is Sort.GROUP
            or who.name in ("I", "you", "we", "they", "several")
        )
        return f"{subject} {first if is_plural or first == 'can' else third_person(first)}{space}{rest}"

    def _circumstances(self, lot: Lot) -> str:
        words = ""
        for slot, value in lot.slots.items():
            if slot in _PREPOSITIONS:
                name = self._party(value) if value.sort is not Sort.KIND else f"the {named(value)}"
                words += f" {_PREPOSITIONS[slot]} {_OBJECTS.get(name, name)}"
            elif slot == "when":
                words += f" ({named(value)})"
        return words

    def clause(self, lot: Lot) -> str:
        return f"{self._doing(lot)} {self._kind(lot)}{self._circumstances(lot)}"
