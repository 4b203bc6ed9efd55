"""Records in plain words, for the labels of quantities and for the reading shown with an answer."""

from dataclasses import dataclass

from core.engine.interpret.concepts import Concept, Group
from core.engine.interpret.records import Record
from core.engine.lexicon import Lexicon
from core.engine.lexicon.verbs import third_person
from core.engine.model.graph import Quantity
from core.model.decimals import show

_TIMING = {
    "start": "at first",
    "earlier": "earlier",
    "now": "now",
    "left": "left",
    "total": "in all",
}
_MOODS = {"must": "must", "planned": "plan to", "can": "can", "future": "will", "would": "would"}


@dataclass(frozen=True)
class Wording:
    lexicon: Lexicon

    def concept(self, concept: Concept, *, plural: bool | None = None, unit: str = "") -> str:
        many = concept.plural if plural is None else plural
        if concept.named:
            return concept.noun
        if concept.of and concept.noun.startswith("side "):
            return f"space {concept.noun.removeprefix('side ')} {self.entity(concept.of)}"
        noun = self.lexicon.units.plural(concept.noun) if many and concept.noun else concept.noun
        if concept.measure:
            noun = unit or {"length": "distance", "calendar": "time"}.get(
                concept.measure, concept.measure
            )
        if not (concept.modifiers or concept.owner or concept.of):
            return noun
        simple = sorted(
            word
            for word in concept.modifiers
            if " " not in word and word[0] != "#" and word != noun
        )
        phrases = sorted(word.lstrip("#") for word in concept.modifiers if " " in word)
        owner = [f"{self.entity(concept.owner)}'s"] if concept.owner else []
        content = ["of", self.concept(concept.of)] if concept.of else []
        return " ".join(
            [*owner, *([] if concept.measure == "money" else simple), noun, *content, *phrases]
        ).strip()

    def entity(self, concept: Concept) -> str:
        words = self.concept(concept)
        needs_no_article = concept.named or concept.owner or concept.noun in ("it", "them")
        return words if needs_no_article else f"the {words}"

    def entities(self, group: Group) -> str:
        return " and ".join(map(self.entity, group))

    def kinds(self, group: Group, unit: str = "", *, plural: bool = True) -> str:
        named = [self.concept(kind, plural=plural, unit=unit) for kind in group]
        return " and ".join(named) or unit or "amount"

    def label(self, record: Record) -> str:
        """Name the amount that a record describes: "apples that Ann buys on Monday"."""
        things = self.kinds(record.kinds, record.unit.partition(" per ")[0])
        if "attribute" in record.marks and record.kinds:
            name = " ".join(sorted(record.kinds[0].modifiers)) or "size"
            things = f"{name} of {self.entities(record.subject) or 'each'}"
            return " ".join([things, *self._circumstances(record)])
        if record.frame.name in ("mention", "part", "any"):
            return things
        if record.subject:
            words = [things, "that", self.entities(record.subject), self._verb(record)]
        elif "cost" in record.frame:
            words = ["price"]
        elif "state" in record.frame:
            words = [things]
        else:
            words = [things, self._subjectless(record)]
        return " ".join([*words, *self._circumstances(record)])

    def sentence(self, record: Record, amount: str = "") -> str:
        """Say a record as a sentence. `amount` stands in for its number."""
        is_scene = record.has("topic") or "scene" in record.frame
        if is_scene and not amount and not record.is_stated:
            return "sets the scene, and counts nothing"
        if record.has("attribute"):
            return f"the {self.label(record)} is {amount or self.quantity(record.value)}"
        things, circumstances = amount or self.amount(record), self._circumstances(record)
        if record.per and record.per.slot == "subject" and "cost" not in record.frame:
            verb = self._verb(record, plural=record.per.size is not None)
            words = [self._each(record), verb, things]
            circumstances.pop()  # the "for each ..." has become the subject
        elif record.subject:
            words = [self.entities(record.subject), self._verb(record), things]
        elif "cost" in record.frame and record.per:
            return f"{self._each(record)} costs {things}"
        elif "state" in record.frame or record.frame.name in ("part", "mention", "any"):
            words = ["there are", things]
        else:
            words = [things, self._subjectless(record).removeprefix("that ")]
        return " ".join([*words, *circumstances])

    def amount(self, record: Record) -> str:
        value = record.amount.value if record.amount else None
        unit = record.unit.partition(" per ")[0]
        measure = self.lexicon.units.by_word.get(unit)
        things = self.kinds(
            record.kinds, measure.singular if measure and value == 1 else unit, plural=value != 1
        )
        if record.share and record.share.value is not None:
            return f"{self.quantity(record.share)} of the {things}"
        number = "some" if value is None else show(value)
        if record.has("rest"):
            number = "the rest of the"
        return " ".join([number, *(["more"] if "more" in record.marks else []), things])

    def quantity(self, quantity: Quantity) -> str:
        number = "some" if quantity.value is None else show(quantity.value)
        return f"{number} {quantity.unit}".strip()

    def _each(self, record: Record) -> str:
        assert record.per
        per = record.per
        if per.size and per.size.value != 1:
            return f"every {self.quantity(per.size)}"
        measure = self.lexicon.units.by_word.get(per.unit)
        return f"each {self.kinds(per.kinds, measure.singular if measure else '', plural=False)}"

    def _verb(self, record: Record, *, plural: bool = False) -> str:
        verb, _, particle = record.verb.partition(" ")
        subject = record.subject
        many = plural or len(subject) > 1 or any(map(_takes_plural_verb, subject))
        moods = [words for mark, words in _MOODS.items() if mark in record.marks]
        mood = moods[0] if moods else ""
        negation = "not" if "not" in record.marks else ""
        if mood == "plan to" and not many:
            mood = "plans to"
        if negation and not mood:
            mood = "do" if many else "does"
        if not (mood or many):
            verb = third_person(verb)
        return " ".join(filter(None, [mood, negation, verb, particle]))

    def _subjectless(self, record: Record) -> str:
        if "doer" in record.marks:
            return f"that {self._verb(record, plural=True)}"
        verb, _, particle = record.verb.partition(" ")
        return f"{min(self.lexicon.verbs.participles(verb), key=len)} {particle}".strip()

    def _circumstances(self, record: Record) -> list[str]:
        words = []
        for role in record.roles:
            plain = role.name in ("doing", "purpose", "time")
            value = " and ".join(self.concept(c) if plain else self.entity(c) for c in role.value)
            words.append(f"{role.preposition} {value}".strip())
        if not record.marks.isdisjoint(_TIMING):
            words += [text for mark, text in _TIMING.items() if mark in record.marks]
        if record.per:
            words.append(f"for {self._each(record)}")
        return words


def _takes_plural_verb(subject: Concept) -> bool:
    return subject.plural or subject.noun in ("I", "you", "we")
