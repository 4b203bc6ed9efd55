"""A clause's prepositional phrases, as the times, places and parties of a record."""

from collections.abc import Iterator

from core.engine.interpret.builder import Builder
from core.engine.interpret.concepts import Concept, Group
from core.engine.interpret.entities import Entities
from core.engine.interpret.records import Circumstance
from core.engine.interpret.things import describe
from core.engine.lexicon import Lexicon, Sense
from core.engine.model.statements import Fact, Phrase, Role, revised
from core.model.errors import RefusalError, ambiguous

_PLACES = frozenset({"in", "on", "at", "into"})
_NEAR = frozenset({"along", "across", "through", "over", "down", "up", "past"})
_SIDES = frozenset({"outside", "under", "behind", "near", "around"})  # none of these is "in"
_BOUNDS = ("end", "start", "beginning")
_TIMES = frozenset({"when", "during", "after", "before"})
_PARTIES = frozenset({"to", "from", "with", "taker"})
_DAYS = {"today": "this", "yesterday": "last", "tomorrow": "next"}


class Circumstances:
    def __init__(self, lexicon: Lexicon, entities: Entities, builder: Builder) -> None:
        self.lexicon = lexicon
        self.entities = entities
        self.builder = builder

    def read(self, role: Role, sense: Sense) -> Iterator[Circumstance]:
        if role.clauses:
            yield from (self._activity(role, fact, sense) for fact in role.clauses)
        phrase = role.phrase
        if phrase is None:
            return
        preposition = "" if role.name in ("when", "object", "taker") else role.name
        is_party = role.name in _PARTIES and phrase.name.lower() in self.lexicon.nouns.members(
            "also_a_name"
        )
        if is_party and role.name == "from" and not self._is_known(phrase):
            raise ambiguous("this may be a person, or a month", phrase.span)
        if (self.is_time(phrase) and not is_party) or role.name in _TIMES:
            times = tuple(self._time(member, role.name) for member in (phrase, *phrase.others))
            yield Circumstance(
                "time", times, "" if role.name in ("after", "before") else preposition
            )
        elif _names_goods(role.name, phrase, sense):
            yield Circumstance("goods", self._kinds(phrase), preposition)
        elif role.name in _SIDES:
            side, words = f"side {role.name}", frozenset({f"#{role.name} it"})
            sides = tuple(Concept(side, words, of=place) for place in self._entities(phrase))
            yield Circumstance("place", sides, "at")
        else:
            if role.name in ("in", "at") and phrase.name:
                self.entities.places.update(self._entities(phrase))
            name = "place" if role.name in _PLACES | _NEAR else role.name
            yield Circumstance(name, self._entities(phrase), preposition)

    def is_time(self, phrase: Phrase) -> bool:
        noun = phrase.of.noun if phrase.noun in _BOUNDS and phrase.of else phrase.noun
        return self.lexicon.nouns.is_a(noun or phrase.name.lower(), "time")

    def _is_known(self, phrase: Phrase) -> bool:
        return any(c.named and c.noun.lower() == phrase.name.lower() for c in self.entities.known)

    def _time(self, phrase: Phrase, preposition: str) -> Concept:
        plain = revised(phrase, others=(), of=phrase.of if phrase.noun in _BOUNDS else None)
        (concept, *_) = describe(plain, self.lexicon, self.builder)
        if concept.noun in _DAYS:
            concept = Concept("day", frozenset({_DAYS[concept.noun]}))
        elif concept.noun == "tonight":
            concept = Concept("night", frozenset({"this"}))
        elif phrase.of and phrase.of.noun in _DAYS:
            concept = revised(concept, modifiers=concept.modifiers | {_DAYS[phrase.of.noun]})
        if preposition in ("after", "before"):
            return Concept(preposition, of=concept)
        return concept

    def _kinds(self, phrase: Phrase) -> Group:
        phrase = phrase.of if phrase.of and not phrase.noun and not phrase.number else phrase
        listed = (revised(phrase, others=()), *phrase.others)
        return tuple(
            kind for member in listed for kind in describe(member, self.lexicon, self.builder)
        )

    def _entities(self, phrase: Phrase) -> Group:
        try:
            return self.entities.resolve(phrase)
        except RefusalError:
            if phrase.pronoun not in ("it", "them") and (phrase.noun or phrase.pronoun):
                raise
            # This matches nothing, so nothing can rest on it.
            return (Concept(phrase.pronoun or "them"),)

    def _activity(self, role: Role, fact: Fact, sense: Sense) -> Circumstance:
        thing = fact.thing if "doer" not in fact.marks else None
        objects = self._kinds(thing) if thing and (thing.noun or thing.name) else (None,)
        if "pay" in sense.frame and self.lexicon.verbs.can(fact.verb, "buy") and objects[0]:
            return Circumstance("goods", tuple(filter(None, objects)), "on")
        senses = self.lexicon.verbs.senses.get(fact.verb, ())
        where = frozenset(
            f"#{inner.name} {inner.phrase.name or inner.phrase.noun}"
            for inner in fact.roles
            if inner.phrase and not inner.phrase.number and (inner.phrase.name or inner.phrase.noun)
        )
        name = next((s.name for s in senses if "event" in s.frame and not s.noun), fact.verb)
        activity = tuple(Concept(name, where, of=kind) for kind in objects)
        return Circumstance(role.name, activity, "to" if role.name == "purpose" else "as they")


def _names_goods(preposition: str, phrase: Phrase, sense: Sense) -> bool:
    """Goods are named in "paid $3 for pens", but not in "paid $3 for Bo"."""
    is_party = phrase.name or phrase.pronoun
    is_sold = "earn" in sense.frame and preposition == "from" and phrase.plural and not phrase.owner
    return (is_sold or ("pay" in sense.frame and preposition in ("on", "for"))) and not is_party
