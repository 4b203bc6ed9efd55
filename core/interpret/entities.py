"""Who is meant: names, descriptions and pronouns.

The policy for "he" and "she": gender first; then the pronoun of the clause before; then its only
subject. Anything less certain is refused.
"""

from dataclasses import dataclass, field

from core.interpret.builder import Builder
from core.interpret.concepts import Concept, Group
from core.interpret.things import describe
from core.lexicon import Lexicon
from core.model.errors import Code, MisreadingError, RefusalError, Span, ambiguous
from core.model.statements import Phrase, revised

_SPEAKERS = {"i": "I", "you": "you", "we": "we"}
_GENDERS = {"he": "male", "she": "female"}


@dataclass
class Turn:
    """What one sentence said, as far as pronouns care."""

    subjects: list[Group] = field(default_factory=list)
    pronouns: dict[str, Concept] = field(default_factory=dict)  # "him" and "her" as objects
    said: dict[str, Concept] = field(default_factory=dict)  # "he" and "she" as subjects
    possessors: list[Concept] = field(default_factory=list)
    others: list[Concept] = field(default_factory=list)  # those already known when it named them


class Entities:
    def __init__(self, lexicon: Lexicon, builder: Builder) -> None:
        self.lexicon = lexicon
        self.nouns = lexicon.nouns
        self.builder = builder
        self.known: list[Concept] = []
        self.subjects: list[Group] = []
        self.participants: list[Concept] = []  # subjects and recipients of counted facts
        self.aliases: dict[Concept, Concept] = {}
        self.genders: dict[Concept, str] = {}
        self.by_span: dict[tuple[Span, str], Group] = {}
        self.turns = [Turn()]
        self.subject: Group = ()
        self.possessed = ""  # the noun whose owner is being sought: "her sister" is not her own
        self.places: set[Concept] = set()
        self.asking = False

    def next_sentence(self) -> None:
        if self.turns[-1].subjects:
            self.turns.append(Turn())

    def as_subject(self, phrase: Phrase | None) -> Group:
        self.subject = ()
        group = self.resolve(phrase, "subject") if phrase else ()
        if (
            phrase
            and not phrase.pronoun
            and any(self.is_animate(c) and not c.plural for c in group)
        ):
            self.turns[-1].said.clear()
        self.subject = group
        if group and group not in self.turns[-1].subjects[-1:]:
            self.turns[-1].subjects.append(group)
            self.subjects.append(group)
        return group

    def resolve(self, phrase: Phrase, position: str = "object") -> Group:
        key = (phrase.span, phrase.noun)
        if key not in self.by_span or phrase.others:
            first = self._one(revised(phrase, others=()), position)
            if phrase.others and position == "subject":
                self.subject = first  # "Ann and her sister"
            rest = [c for other in phrase.others for c in self.resolve(other, position)]
            self.by_span[key] = tuple(dict.fromkeys((*first, *rest)))
        return self.by_span[key]

    def is_animate(self, concept: Concept) -> bool:
        if concept.named:
            return not concept.plural and concept not in self.places
        return self.nouns.is_person(concept.noun) or self.nouns.is_a(concept.noun, "animal")

    def is_institution(self, concept: Concept) -> bool:
        return self.nouns.in_class(
            concept.noun.split()[-1].lower() if concept.noun else "", "institution"
        )

    def _one(self, phrase: Phrase, position: str) -> Group:
        if phrase.pronoun:
            return self._pronoun(phrase, position)
        if phrase.name:
            return (self._named(phrase, position),)
        if phrase.of and (
            not phrase.noun or (phrase.of.name and self.nouns.in_class(phrase.noun, "settlement"))
        ):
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
        words = set(phrase.name.split())
        longer = [
            c
            for c in self.known
            if c.named
            and len(words) == 1
            and words < set(c.noun.split()[:1] + c.noun.split()[-1:])
            and c.noun.split()[0].lower() in self.lexicon.genders
            and c.noun.split()[0] == phrase.name
        ]
        concept = longer[0] if len(longer) == 1 else concept
        if "alias" in phrase.marks and phrase.of:
            (role, *_) = self._one(phrase.of, "object")
            self.aliases[role] = concept
            self.genders[concept] = self._gender(role)
            self.known = [known for known in self.known if known != role]
        return self._note(concept, position)

    def _note(self, concept: Concept, position: str = "object") -> Concept:
        if concept not in self.known:
            self.known.append(concept)
        elif position == "object":
            self.turns[-1].others.append(concept)
        return concept

    def _described(self, concept: Concept, phrase: Phrase) -> Group:
        if concept in self.aliases:
            return (self.aliases[concept],)
        single = phrase.number is not None and phrase.number.value == 1
        fresh = phrase.determiner == "another" or (
            concept in self.known
            and (single or phrase.determiner == "a")
            and "again" not in phrase.marks
            and not self.nouns.is_a(concept.noun, "time")
        )
        if fresh:
            return (
                self._note(revised(concept, modifiers=concept.modifiers | {f"#{len(self.known)}"})),
            )
        matches = [known for known in self.known if self._may_be(concept, known)]
        exact = [known for known in matches if known == concept and known.plural == concept.plural]
        if concept.plural and len([m for m in matches if not m.plural or m != concept]) > 1:
            return tuple(m for m in matches if not m.plural or m != concept)
        if exact or phrase.determiner == "a" or not matches:
            people = (
                self._people_called(concept) if not matches and phrase.determiner == "the" else ()
            )
            return people or (self._note(exact[0] if exact else concept),)
        if len(matches) > 1:
            raise ambiguous(f"there is more than one {concept.noun}", phrase.span)
        return (self._note(matches[0]),)

    def _may_be(self, mention: Concept, known: Concept) -> bool:
        canonical = self.nouns.canonical
        same = canonical.get(mention.noun, mention.noun) == canonical.get(known.noun, known.noun)
        owned = (
            mention.owner is None
            or mention.owner == known.owner
            or (known.owner is None and not self.is_animate(known))
        )
        number = mention.plural or not known.plural
        return (
            same
            and not known.named
            and owned
            and number
            and mention.modifiers <= known.modifiers
            and mention.of in (None, known.of)
        )

    def _people_called(self, concept: Concept) -> Group:
        """ "The girls", never mentioned before, are the people whom the story has named."""
        if not (
            self.asking
            and concept.plural
            and concept.noun in ("boy", "girl", "child", "kid", "friend")
        ):
            return ()
        people = tuple(c for c in self.participants if c.named)
        genders = {self._gender(person) for person in people} - {"", self._gender(concept)}
        return (
            people
            if len(people) > 1
            and len(people) == len(self.participants)
            and not (genders and self._gender(concept))
            else ()
        )

    def _gender(self, concept: Concept) -> str:
        if self.genders.get(concept):
            return self.genders[concept]
        word = concept.noun.split()[0].lower() if concept.noun else ""
        listed = self.lexicon.genders.get(word, "") if concept.named else ""
        by_noun = next((g for g in _GENDERS.values() if self.nouns.in_class(word, g)), "")
        return listed if listed in _GENDERS.values() else by_noun

    def _pronoun(self, phrase: Phrase, position: str) -> Group:
        pronoun = phrase.pronoun
        if pronoun in _SPEAKERS:
            return (self._note(Concept(_SPEAKERS[pronoun], named=True)),)
        if pronoun in _GENDERS:
            repeated = self.turns[-1].said.get(pronoun) if position == "subject" else None
            concept = repeated or self._singular(phrase, position)
            if position == "subject":
                self.turns[-1].said[pronoun] = concept
            self.genders.setdefault(concept, _GENDERS[pronoun])
            if position == "object":
                self.turns[-1].pronouns[pronoun] = concept
            elif position == "owner":
                self.turns[-1].possessors.append(concept)
            return (concept,)
        return (
            self._it(phrase, position)
            if pronoun in ("it", "that")
            else self._they(phrase, position)
        )

    def _singular(self, phrase: Phrase, position: str) -> Concept:
        gender = _GENDERS[phrase.pronoun]
        fitting = [
            c
            for c in self.known
            if not c.plural
            and self.is_animate(c)
            and self._gender(c) in ("", gender)
            and c.noun not in _SPEAKERS.values()
        ]
        acted = {concept for group in self.subjects for concept in group}
        people = [
            c
            for c in fitting
            if self._gender(c)
            or c.noun.lower() in self.lexicon.genders
            or self.nouns.is_person(c.noun)
            or (c.named and c in acted)
        ]
        fitting = people or fitting
        if position.startswith("owner"):
            fitting = [concept for concept in fitting if concept.noun != self.possessed] or fitting
        if position.startswith("owner") and len(self.subject) == 1 and self.subject[0] in fitting:
            # A newcomer who takes "some of her pens" takes those of the person who has pens.
            holders = [concept for concept in fitting if concept in self.participants]
            if position == "owner" or self.subject[0] in holders or len(holders) != 1:
                return self.subject[0]
            self.turns[-1].pronouns[phrase.pronoun] = holders[0]
            return holders[0]
        if position.startswith("owner") and len(fitting) > 1:
            # "His" and "his dad's" are set against each other, so "his" is not the dad.
            fitting = [
                concept
                for concept in fitting
                if concept.owner not in fitting or any(g == (concept,) for g in self.subjects)
            ]
        if position == "object" and len(fitting) > 1:
            fitting = [concept for concept in fitting if concept not in self.subject]
        if not fitting:
            if any(c.named and self._gender(c) for c in self.known) or any(
                not self.is_institution(c) for c in self.participants if not c.named or not c.plural
            ):
                raise RefusalError(
                    Code.UNDEFINED_ENTITY, f"nobody so far can be {phrase.pronoun!r}", phrase.span
                )
            return self._note(Concept(phrase.pronoun, named=True))
        if len([c for c in self.known if self.is_animate(c) and not c.plural]) > len(fitting):
            self.builder.assume("gender", phrase.span)
        if len(fitting) == 1:
            return fitting[0]
        chosen = self._salient(fitting, phrase.pronoun)
        if chosen is None:
            rivals = (f"{phrase.pronoun} is {concept.noun}" for concept in fitting)
            raise ambiguous(
                f"{phrase.pronoun!r} could be more than one person", phrase.span, *rivals
            )
        self.builder.assume("last_subject", phrase.span)
        return chosen

    def _salient(self, fitting: list[Concept], pronoun: str) -> Concept | None:
        for turn in reversed(self.turns):
            subjects = [c for group in turn.subjects for c in group if c in fitting]
            if turn.pronouns.get(pronoun) in fitting:
                return turn.pronouns[pronoun]
            if not subjects:
                continue
            rivals = {*subjects, *(c for c in (*turn.others, *turn.possessors) if c in fitting)}
            return subjects[0] if len(rivals) == 1 else None
        return None

    def _it(self, phrase: Phrase, position: str) -> Group:
        def fits(concept: Concept) -> bool:
            named = concept.named and concept.noun.split()[0].lower() in (
                *self.lexicon.genders,
                *_SPEAKERS,
                *_GENDERS,
            )
            return not (
                concept.plural
                or named
                or self.nouns.is_person(concept.noun)
                or self.nouns.is_a(concept.noun, "time")
            )

        if position != "subject" and len(self.subject) == 1 and fits(self.subject[0]):
            return self.subject
        recent = [
            c
            for group in self.turns[-1].subjects or self.turns[-2:][0].subjects
            for c in group
            if fits(c)
        ]
        acting = [c for c in self.participants if fits(c)] if position == "subject" else []
        fitting = list(dict.fromkeys(recent or acting or filter(fits, self.known)))
        if len(fitting) != 1:
            raise ambiguous("it is not clear what 'it' is", phrase.span, *(c.noun for c in fitting))
        return (fitting[0],)

    def _they(self, phrase: Phrase, position: str) -> Group:
        if position.startswith("owner") and self.subject:
            return self.subject
        everyone = tuple(self.participants)
        many = [g for g in self.subjects if len(g) > 1 or g[0].plural or self.is_institution(g[0])]
        many = [group for group in many if position == "subject" or group != self.subject]
        joint = [group for group in many if len(group) > 1]
        if (
            self.asking
            and len(everyone) > 1
            and not (joint and not set(joint[-1]) >= set(everyone))
        ):
            givers = [c for c in everyone if any(c in group for group in self.subjects)]
            if many and len(givers) == 1 and self.lexicon.is_open and many[-1] == tuple(givers):
                return many[-1]
            self.builder.assume("they_are_all", phrase.span)
            return joint[-1] if joint else everyone
        acting = [group for group in many if set(group) & set(everyone)] or many
        if acting and (len(set(acting)) == 1 or acting[-1] == self.subjects[-1]):
            return acting[-1]
        if acting:
            raise ambiguous("it is not clear who 'they' are", phrase.span)
        if everyone and (self.asking or len(everyone) > 1):
            self.builder.assume("they_are_all", phrase.span)
            return everyone
        bodies = [concept for concept in self.known if self.is_institution(concept)]
        return (self._note(bodies[-1] if bodies else Concept("they", named=True, plural=True)),)
