"""Who is meant by a name or a description."""

from core.engine.interpret.builder import Builder
from core.engine.interpret.cast import GENDERS, Cast
from core.engine.interpret.concepts import Concept, Group
from core.engine.interpret.pronouns import antecedent
from core.engine.interpret.things import describe
from core.engine.lexicon import Lexicon
from core.engine.model.statements import Phrase, revised
from core.model.errors import MisreadingError, Span, ambiguous


class Entities(Cast):
    """A cast that grows as phrases are resolved against it."""

    def __init__(self, lexicon: Lexicon, builder: Builder) -> None:
        super().__init__(lexicon, builder)
        self.aliases: dict[Concept, Concept] = {}
        self.by_span: dict[tuple[Span, str], Group] = {}

    def as_subject(self, phrase: Phrase | None) -> Group:
        self.subject = ()
        group = self.resolve(phrase, "subject") if phrase else ()
        is_individual = any(self.is_animate(c) and not c.plural for c in group)
        if phrase and not phrase.pronoun and is_individual:
            self.turns[-1].said.clear()
        self.subject = group
        if group and group not in self.turns[-1].subjects[-1:]:
            self.turns[-1].subjects.append(group)
            plurals = [concept.plural for concept in group]
            if group in self.subjects[-1:] and plurals == [c.plural for c in self.subjects[-1]]:
                self.subjects.pop()
            self.subjects.append(group)
        return group

    def resolve(self, phrase: Phrase, position: str = "object") -> Group:
        key = (phrase.span, phrase.noun)
        if key not in self.by_span or phrase.others:
            if phrase.name and not (phrase.pronoun or phrase.others):
                return self.by_span.setdefault(key, (self._named(phrase, position),))
            first = self._one(revised(phrase, others=()), position)
            if phrase.others and position == "subject":
                self.subject = first  # "Ann and her sister"
            rest = [c for other in phrase.others for c in self.resolve(other, position)]
            self.by_span[key] = tuple(dict.fromkeys((*first, *rest)))
        return self.by_span[key]

    def _one(self, phrase: Phrase, position: str) -> Group:
        if phrase.pronoun:
            return antecedent(self, phrase, position)
        if phrase.name:
            return (self._named(phrase, position),)
        is_town = phrase.of and phrase.of.name and self.nouns.in_class(phrase.noun, "settlement")
        one_of = (
            phrase.of if phrase.number and phrase.number.value == 1 and not phrase.noun else None
        )
        if one_of and one_of.noun and one_of.plural:  # "one of the bags" is not "the bags"
            return self._one(revised(one_of, plural=False, determiner="another"), position)
        if phrase.of and (not phrase.noun or is_town):  # "the town of Milburg"
            return self.resolve(phrase.of, position)
        self.possessed = phrase.noun
        owners = self.resolve(phrase.owner, "owner") if phrase.owner else (None,)
        found: list[Concept] = []
        for concept in describe(self._with_noun(phrase), self.lexicon, self.builder):
            for owner in owners:
                found += self._described(revised(concept, owner=owner), phrase)
        return tuple(found)

    def _with_noun(self, phrase: Phrase) -> Phrase:
        """Give "the second" and "one" the noun of the last thing that could be meant."""
        if phrase.noun:
            return phrase
        ordered = [c for c in self.known if not c.named and (c.modifiers or c.plural)]
        parallel = [
            c
            for c in ordered
            if any(self.nouns.exclude(a, b) for a in c.modifiers for b in phrase.modifiers)
        ]
        nouns = {concept.noun for concept in parallel or ordered}
        if len(nouns) != 1 and phrase.number:
            raise MisreadingError("this number counts nothing", phrase.span)
        if len(nouns) != 1:
            raise ambiguous("it is not clear what this refers to", phrase.span)
        return revised(phrase, noun=nouns.pop())

    def _named(self, phrase: Phrase, position: str) -> Concept:
        concept = Concept(
            phrase.name, named=True, plural=phrase.determiner == "the" and phrase.name.endswith("s")
        )
        longer = [
            known
            for known in self.known
            if " " in known.noun and self._is_short_for(phrase.name, known)
        ]
        concept = longer[0] if len(longer) == 1 else self._unnamed_so_far(concept) or concept
        if "alias" in phrase.marks and phrase.of:
            (role, *_) = self._one(phrase.of, "object")
            self.aliases[role] = concept
            self.genders[concept] = self.gender(role)
            self.known.pop(role, None)
        return self.note(concept, position)

    def _unnamed_so_far(self, name: Concept) -> Concept | None:
        """A story may speak only of "he", and name him in its question."""
        if not self.asking:
            return None
        people = [c for c in self.known if c.named or (self.is_animate(c) and not c.plural)]
        if len(people) != 1 or people[0].noun not in GENDERS:
            return None
        if self.gender(name) != GENDERS[people[0].noun]:
            return None
        self.builder.assume("gender", Span(0, len(self.builder.text)))
        return people[0]

    def _is_short_for(self, name: str, known: Concept) -> bool:
        """After "Ann Lee" or "Aunt Ann", "Ann" is the same person."""
        words = known.noun.split()
        if not known.named or len(words) < 2:
            return False
        if words[-1] == name:
            title = words[0].lower()  # "Mr Lee" may well be Lee's father
            return self.nouns.in_class(title, "title") and title not in self.lexicon.genders
        return words[0] == name and name.lower() in self.lexicon.genders

    def _is_new(self, concept: Concept, phrase: Phrase) -> bool:
        """A second "a box" or "one box" is another box."""
        if phrase.determiner == "another":
            return True
        if concept not in self.known or "again" in phrase.marks:
            return False
        is_one = phrase.determiner == "a" or (
            phrase.number is not None and phrase.number.value == 1
        )
        return is_one and not self.nouns.is_a(concept.noun, "time")

    def _described(self, concept: Concept, phrase: Phrase) -> Group:
        if concept in self.aliases:
            return (self.aliases[concept],)
        if self._is_new(concept, phrase):
            numbered = revised(concept, modifiers=concept.modifiers | {f"#{len(self.known)}"})
            return (self.note(numbered),)
        matches = [known for known in self.known if self._may_be(concept, known)]
        exact = [known for known in matches if known == concept and known.plural == concept.plural]
        members = tuple(known for known in matches if not known.plural or known != concept)
        if concept.plural and len(members) > 1:
            return members
        if concept.plural and len(matches) == 1 and not matches[0].plural:
            return (self.note(concept),)  # "the bags" are more than the one that was spoken of
        if not matches and phrase.determiner == "the" and (people := self._people_called(concept)):
            return people
        if exact or phrase.determiner == "a" or not matches:
            return (self.note(exact[0] if exact else concept),)
        if len(matches) > 1:
            raise ambiguous(f"there is more than one {concept.noun}", phrase.span)
        return (self.note(matches[0]),)

    def _may_be(self, mention: Concept, known: Concept) -> bool:
        canonical = self.nouns.canonical
        if canonical.get(mention.noun, mention.noun) != canonical.get(known.noun, known.noun):
            return False
        if known.named or (known.plural and not mention.plural):
            return False
        # "The children's tickets" are a sort of ticket, and not all that were spoken of.
        is_sort = mention.owner is not None and mention.owner.plural
        is_unclaimed = known.owner is None and not (self.is_animate(known) or is_sort)
        may_own = mention.owner in (None, known.owner) or is_unclaimed
        return may_own and mention.modifiers <= known.modifiers and mention.of in (None, known.of)

    def _people_called(self, concept: Concept) -> Group:
        """If never mentioned before, "the girls" are the people whom the story has named."""
        if not (
            self.asking and concept.plural and concept.noun in self.nouns.members("young_person")
        ):
            return ()
        people, gender = tuple(self.participants), self.gender(concept)
        clashes = gender and any(self.gender(person) not in ("", gender) for person in people)
        are_young = (p.named or self.nouns.is_a(p.noun, "sibling") for p in people)
        all_named = len(people) > 1 and all(are_young)
        return people if all_named and not clashes else ()
