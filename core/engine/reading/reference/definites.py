"""Finds whom or what a definite description refers back to: "the box", "her parents"."""

from core.common.errors import Span, ambiguous
from core.engine.model.forms import COUNT, Sort, Thing
from core.engine.model.statements import Phrase
from core.engine.reading.marks import Mark
from core.engine.reading.reference.naming import together
from core.engine.reading.reference.pronouns import GENDERS, SEVERAL, PronounResolver
from core.engine.reading.story import Story
from core.engine.wording import named

_SECONDS = ((), ("other",), ("second",))  # the modifiers of the second of two things


def is_indefinite(phrase: Phrase) -> bool:
    """Say whether a phrase brings up something new: "a box", "another box", "3 boxes"."""
    is_counted = phrase.number and phrase.determiner != "the" and not phrase.owner
    return bool(is_counted) or phrase.determiner in ("a", "another") or Mark.ANOTHER in phrase.marks


class Definites(PronounResolver):
    """Keeps all that has been described, and looks a new description up among it."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self._named_heroes: set[Thing] = set()  # who was "he", until the story said more

    def _add_alias(self, role: Thing, who: Thing) -> None:
        """Let a description stand for someone. Several people may fit one: "her friend"."""
        known = self.described.setdefault(role.noun, [])
        if not any(self.aliases.get(thing) == who and self._fits(thing, role) for thing in known):
            known.append(role._replace(serial=len(known) + 1))
            self.aliases[known[-1]] = who

    def _gender(self, noun: str) -> str:
        return next((gender for gender in GENDERS.values() if self.lexicon.fits(noun, gender)), "")

    def _newcomer(self, person: Thing, gender: str, phrase: Phrase) -> Thing:
        """Return a new person, or in another reading, the one whom the story has called "he"."""
        is_new = not phrase.name and is_indefinite(phrase)
        heroes = [
            who
            for who, own in self.people.items()
            if who.name in GENDERS and gender in ("", own) and who not in self._named_heroes
            if not (is_new or who == person.owner or self.last_called[who] == self.story.sentence)
        ]
        found = self.story.choose([person, *heroes], phrase.span, named)
        if found in heroes:
            self._named_heroes.add(found)
            self.story.cite(person)
        self.people.setdefault(found, gender)
        return found

    def _new(self, wanted: Thing, phrase: Phrase) -> Thing:
        """Add what a description names for the first time."""
        known = self.described[wanted.noun]
        found = wanted = wanted._replace(serial=len(known)) if wanted in known else wanted
        known.append(wanted)
        if wanted.sort is Sort.PERSON:
            found = self._newcomer(wanted, self._gender(wanted.noun), phrase)
        if found != wanted:
            self.aliases[wanted] = found
        return found

    def _renamed(self, wanted: Thing, phrase: Phrase, subject: Thing | None) -> Thing | None:
        """Return Tom for "the boy", in the reading where that is no newcomer."""
        is_plain = phrase.determiner == "the" and not (wanted.modifiers or wanted.owner)
        is_anyone = any(self.lexicon.fits(wanted.noun, c) for c in ("plain_person", "young_person"))
        if not (is_plain and (is_anyone or wanted.noun == "person") and wanted.sort is Sort.PERSON):
            return None
        gender = self._gender(wanted.noun)
        people = [who for who, own in self.people.items() if not (gender and own) or own == gender]
        options = [None, *(w for w in people if w != subject and self._may_be_called(w, wanted))]
        found = self.story.choose(options, phrase.span, lambda p: named(p) if p else "someone else")
        if found:
            self.story.cite(wanted)
            self._add_alias(wanted, found)
        return found

    def _may_be_called(self, who: Thing, plain: Thing) -> bool:
        """Say whether "the man" may be someone who was named, or called a farmer."""
        plain_nouns = self.lexicon.nouns.members("plain_person")
        is_trade = not (who.name or who.owner or who.noun in plain_nouns)
        is_grown = not self.lexicon.fits(plain.noun, "young_person")
        return who.name.istitle() or is_trade and is_grown and self._is_human(who)

    def _known(self, wanted: Thing, phrase: Phrase) -> Thing | None:
        """Return what a definite description refers back to."""
        is_asked = wanted.sort is Sort.GROUP and self.is_asking
        if is_asked and (several := self._each_told(wanted, phrase.span)):
            self.story.cite(wanted)
            return self._all_of(several, wanted, phrase)
        if fitting := self._fitting(wanted) or self._by_another_noun(wanted):
            self.story.cite(wanted)
            if self.is_asking and fitting[1:] and all(t.name == SEVERAL for t in fitting):
                return together(fitting)  # the apple trees and the pear trees
            found = self.story.choose(fitting, phrase.span, named)
            return self.aliases.get(found, found)
        ones = self._ones(wanted, self.described[wanted.noun])
        return self._all_of(ones, wanted, phrase) if phrase.plural and ones[1:] else None

    def _all_of(self, ones: list[Thing], wanted: Thing, phrase: Phrase) -> Thing:
        """Return some things as "the farms", unless the story has counted more of them."""
        counts = (t.measures.get(COUNT) for t in self.story.told if t.noun == wanted.noun)
        are_singles = all(one.sort is Sort.PERSON for one in ones)
        if are_singles and any(count and (count.value or 0) > len(ones) for count in counts):
            raise ambiguous("the text tells of only some of these", phrase.span)
        return together(ones)

    def _ones(self, wanted: Thing, things: list[Thing]) -> list[Thing]:
        """Return the single things that have the modifiers of a description."""
        ones = [t for t in things if t.sort is not Sort.GROUP and t.name != SEVERAL]
        return [self.aliases.get(t, t) for t in ones if {*wanted.modifiers} <= {*t.modifiers}]

    def _each_told(self, wanted: Thing, span: Span) -> list[Thing]:
        """Return those whom a question's group is made of, if the story tells of each by itself.

        So it does of her new friends and her old friends, or of her mother and her father.
        """
        fits, known = self.lexicon.fits, self.described[wanted.noun]
        groups = [t for t in known if t.sort is Sort.GROUP and t.owner in (None, wanted.owner)]
        if len(groups) > 1 and not (wanted.modifiers or wanted in known):
            return groups
        told = {value for lot in self.story.told if lot.has_amount for value in lot.slots.values()}
        is_a = self.lexicon.nouns.is_a
        alike = [t for t in (*self.things(), *self.aliases) if is_a(t.noun, wanted.noun)]
        ones = self._ones(wanted, [t for t in alike if wanted.owner in (None, t.owner)])
        if owners := self._owners_like(wanted, alike):  # Kay and her brother are "the siblings"
            options = [ones + owners, ones] if len({*ones}) > 1 else [ones + owners]
            ones = self.story.choose(options, span, lambda those: named(together(those)))
        is_role = wanted.noun != "person" and not fits(wanted.noun, "young_person")
        others = (t for t in told - {*ones} if t.sort in (Sort.PERSON, Sort.GROUP) and not t.name)
        kind, apart = Thing(noun=wanted.noun), self.story.overlaps.apart
        if not (is_role and len({*ones}) > 1 and all(apart(other, kind) for other in others)):
            return []
        self.story.assume("they_are_all", span)
        return ones

    def _owners_like(self, wanted: Thing, relatives: list[Thing]) -> list[Thing]:
        """Return those who do as their relatives do, and whom the same noun may be of."""
        if wanted.owner or not self.lexicon.fits(wanted.noun, "mutual"):
            return []
        owners = {other.owner for other in relatives}.intersection(self._alike_doers())
        gender = self._gender(wanted.noun)
        return [who for who, own in self.people.items() if who in owners and gender in ("", own)]

    def _fitting(self, wanted: Thing) -> list[Thing]:
        """Return the things of its own noun that a description may mean."""
        known = self.described[wanted.noun]
        fitting = [wanted] if wanted in known else [t for t in known if self._fits(t, wanted)]
        if not fitting and wanted.modifiers in (("first",), ("second",)) and len(known) == 2:
            is_plain = not known[0].modifiers and known[1].modifiers in _SECONDS
            place = wanted.modifiers == ("second",)  # "one box ... another box"
            return [known[place]] if is_plain and known[0].sort == wanted.sort else []
        if len(fitting) == 1 and wanted.noun == "group" and self.is_asking:
            crowds = [t for t in self.things() if t.sort is Sort.GROUP and t in self.ever_subjects]
            return [t for t in crowds if t.noun in fitting[0].modifiers] or fitting
        return fitting

    def _by_another_noun(self, wanted: Thing) -> list[Thing]:
        """Return a sheet of paper for "the paper", and a bookshelf for "the shelf"."""
        nouns = self.lexicon.nouns
        if self.described[wanted.noun] or wanted.modifiers:
            return []
        things = self.things()
        pieces = [t for t in things if nouns.fits(t.noun, "piece_of")]
        pieces = [piece for piece in pieces if wanted.noun in piece.modifiers]
        shorter = nouns.members(f"shortened_to_{wanted.noun}")
        places = [t for t in things if t.noun in shorter and wanted.owner in (None, t.owner)]
        return pieces or [t for t in places if t.name == wanted.name]

    def _fits(self, known: Thing, wanted: Thing) -> bool:
        """Say whether a description fits. "Her box" may be a box that nobody was said to own."""
        is_alike = (known.sort, known.name) == (wanted.sort, wanted.name)
        if not (is_alike and set(wanted.modifiers) <= set(known.modifiers)):
            return False
        is_free = not any(thing.owner for thing in self.described[known.noun])
        is_thing = known.sort not in (Sort.PERSON, Sort.GROUP)
        if self.lexicon.fits(known.noun, "of_someone"):  # "a friend" is that of whoever acts
            told = [lot.who for lot in self.story.told if known in lot.slots.values()]
            is_thing = told[:1] == [wanted.owner]
        return wanted.owner in (None, known.owner) or is_free and is_thing

    def _young(self, wanted: Thing, span: Span) -> Thing | None:
        """Return those of the story's people whom a question's "the boys" means."""
        fits = self.lexicon.fits
        is_plain = wanted.sort is Sort.GROUP and not (wanted.owner or wanted.modifiers)
        if not (self.is_asking and is_plain and fits(wanted.noun, "young_person")):
            return None
        if len(self.people) < 2 or any(thing.sort is Sort.GROUP for thing in self.things()):
            return None
        gender = self._gender(wanted.noun)
        found = [person for person, own in self.people.items() if not gender or own in ("", gender)]
        is_sure = len(found) == len(self.people) or all(self.people[person] for person in found)
        if len(found) < 2 or not (is_sure and all(map(self._may_be_young, found))):
            raise ambiguous("the text does not say which of its people these are", span)
        self.story.cite(wanted)
        self.story.assume("they_are_all", span)
        return together(found)

    def _may_be_young(self, person: Thing) -> bool:
        """Say whether nothing shows that someone is grown up, such as a title or a trade."""
        roles = [role.noun for role, who in self.aliases.items() if who == person]
        roles += [] if person.name else [person.noun]
        fits = self.lexicon.fits
        are_young = all(fits(role, "young_person") or fits(role, "sibling") for role in roles)
        return are_young and " " not in person.name
