"""The people and places of a story, and what each name or description refers to."""

from core.common.errors import (
    NOWHERE,
    Code,
    MisreadingError,
    RefusalError,
    Span,
    ambiguous,
    unsupported,
)
from core.engine.model.forms import COUNT, Sort, Thing
from core.engine.model.statements import Phrase, revised
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import listed
from core.engine.reading.reference.naming import members_of, together
from core.engine.reading.reference.pronouns import GENDERS, SEVERAL, PronounResolver
from core.engine.reading.story import Story
from core.engine.wording import named

_LOCATING = ("in", "at", "on", "behind", "near")


_SECONDS = ((), ("other",), ("second",))  # the modifiers of the second of two things


class Entities(PronounResolver):
    """Resolves names, descriptions and pronouns, so that one person is always one `Thing`."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self.names: dict[str, Thing] = {}
        self.lists: dict[Thing, Phrase] = {}  # the phrase that named several people at once
        self._by_part: dict[str, Thing] = {}  # "Sandoval" is Governor Sandoval
        self._aliases: dict[Thing, Thing] = {}  # "her brother" is Todd
        self._referents: dict[object, Thing] = {}
        self._last_noun = ""
        self._last_subject: Phrase | None = None
        self.last_object: Phrase | None = None  # the book of "read a book", for a later "it"

    def subject(self, phrase: Phrase) -> Thing:
        """Return what a clause's subject refers to, and remember it for the pronouns to come."""
        found = self.resolve(phrase)
        if phrase is self._last_subject and self.subjects[-1:] == [found]:
            return found  # the members of a list share their subject
        self._last_subject, self.object_antecedents = phrase, []
        self.subjects.append(found)
        self.ever_subjects.add(found)
        self.introduced.update(members_of(found))
        return found

    def resolve(
        self, phrase: Phrase, subject: Thing | None = None, *, is_place: bool = False
    ) -> Thing:
        """Return who or what a phrase refers to. `subject` is that of the phrase's own clause."""
        # The members of a list share their subject, and "a farmer" must not become two.
        key = (
            phrase.span,
            phrase.name,
            phrase.noun,
            phrase.pronoun,
            phrase.plural,
            len(phrase.others),
        )
        if key not in self._referents or phrase.span == NOWHERE:
            self._referents[key] = self._resolve(phrase, subject, is_place)
        return self._referents[key]

    def owner(self, phrase: Phrase, subject: Thing | None) -> Thing:
        """Return whose something is. A pronoun means the subject of its own clause, if it can."""
        if phrase.determiner == "each":
            raise unsupported("something of each of them", phrase.span)
        if subject and phrase.pronoun and self.agrees(phrase.pronoun, subject):
            self.bind(phrase.pronoun, subject)
            return subject
        return self.resolve(phrase)

    def alias(self, who: Thing, phrase: Phrase) -> None:
        """Let "the baker" be Nina, after "Nina is a baker"."""
        role = self._description(phrase, who)
        if who.sort is Sort.PERSON and role.sort is Sort.PERSON and who.name:
            self._add_alias(role, who)
            self.people[who] = self.people.get(who) or self._gender(role.noun)

    def last_listed(self) -> list[Phrase]:
        """Return the phrases of "Al and his brother", if those are the last subject."""
        for last in self.subjects[-1:]:
            are_people = all(who.sort is Sort.PERSON for who in last.members)
            if last in self.lists and are_people and not all(who.name for who in last.members):
                return listed(self.lists[last])
        return []

    def last_thing(self) -> list[Thing]:
        """Return the thing that was last named, if any was."""
        return [thing for thing in self.things() if thing.sort is Sort.PLACE][-1:]

    def _resolve(self, phrase: Phrase, subject: Thing | None, is_place: bool) -> Thing:
        if phrase.others:
            first = self.resolve(revised(phrase, others=()), subject, is_place=is_place)
            others = [self.resolve(p, subject or first, is_place=is_place) for p in phrase.others]
            self.lists[together([first, *others])] = phrase
            return together([first, *others])
        if phrase.name:
            return self._named(phrase, subject, is_place)
        if phrase.pronoun == "it" and self.last_object and not self._it(subject):
            return self.resolve(self.last_object)
        if phrase.pronoun:
            return self.pronoun(phrase.pronoun, phrase.span, subject)
        if self.is_asking and (everyone := self._all_counted(phrase)):
            return everyone
        if not phrase.noun and phrase.of:  # "each of them", "the three of them"
            return self.resolve(phrase.of, subject, is_place=is_place)
        return self._described(
            phrase if phrase.noun else self._with_last_noun(phrase), subject, is_place
        )

    def _all_counted(self, phrase: Phrase) -> Thing | None:
        """Return those whom "the three friends" or "the two" means, if there are just so many."""
        is_people = self.lexicon.nouns.is_person(phrase.noun) or not phrase.noun
        are_names = not any(who.noun for who in self.people)  # they may be those of towns
        is_people = is_people or are_names and self.lexicon.fits(phrase.noun, "institution")
        is_plain = phrase.determiner == "the" and not (phrase.modifiers or phrase.of)
        if (
            not (phrase.number and is_people and is_plain)
            or phrase.noun
            and self._noun(phrase) in self.story.counted
        ):
            return None
        named = [who for who in self.people if self.lexicon.fits(who.noun, self._noun(phrase))]
        for people in (named, list(self.people)):
            if len(people) == phrase.number.value > 1:
                self.story.assume("they_are_all", phrase.span)
                self.story.cite(Thing(noun=self._noun(phrase)))
                return together(people)
        return None

    def _with_last_noun(self, phrase: Phrase) -> Phrase:
        """Give "the second" or "the red one" the noun of the last description."""
        counted = {lot.noun for lot in self.story.told if lot.has_amount and lot.main == COUNT}
        if not self._last_noun and len(counted) == 1 and phrase.modifiers == ("first",):
            self._last_noun = counted.pop()  # "He has 3 bags. The first holds ..."
        if self._last_noun and (phrase.modifiers or phrase.owner or phrase.determiner == "another"):
            return revised(phrase, noun=self._last_noun)
        if phrase.modifiers or phrase.determiner in ("another", "each", "everyone", "the"):
            raise unsupported("a phrase whose noun is left out", phrase.span)
        raise MisreadingError("this names nobody and no place", phrase.span)

    def _named(self, phrase: Phrase, subject: Thing | None, is_place: bool) -> Thing:
        """Return whom a name means, and note any description beside it: "her brother Todd"."""
        found = self.names.get(phrase.name) or self._by_part.get(phrase.name)
        found = found or self._introduce(phrase, is_place)
        if phrase.owner:
            self.story.cite(self.resolve(phrase.owner))
        if phrase.of and Mark.ALIAS not in phrase.marks:
            raise unsupported("this description of a name", phrase.span)
        if phrase.of:
            role = self._description(phrase.of, subject)
            self.story.cite(role)
            if role.sort is not Sort.GROUP:
                self._add_alias(role, found)
            if found in self.people:
                self.people[found] = self.people[found] or self._gender(role.noun)
        return found

    def _introduce(self, phrase: Phrase, is_place: bool) -> Thing:
        """Decide whether a new name is of a body, a place or a person."""
        name, fits, words = phrase.name, self.lexicon.fits, phrase.name.split()
        first, last = words[0].lower(), words[-1].lower()
        gender = self.lexicon.genders.get(first, "")
        if fits(last, "with_members"):
            found = Thing(Sort.BODY, last, name=name)
        elif not gender and (is_place or phrase.determiner or fits(last, "institution")):
            found = Thing(Sort.PLACE, name=name)
        elif self._is_stranger(phrase):
            for who, known in self.people.items() if len(self.people) == 1 else ():
                if who.name in GENDERS and gender == known:  # the story only calls him "he"
                    self.story.assume("only_kind", phrase.span)
                    self.story.cite(Thing(name=name))
                    return self.names.setdefault(name, who)
            raise RefusalError(Code.UNDEFINED_ENTITY, f"{name} was never introduced", phrase.span)
        else:
            found = Thing(Sort.PERSON, "person" if gender else "", name=name)
            self.people[found] = "" if gender == "either" else gender or self._gender(first)
        self.names[name] = found
        for word in (words[-1], words[0]):
            self._by_part.setdefault(word, found)
        return found

    def _is_stranger(self, phrase: Phrase) -> bool:
        """Say whether only the question names someone, though the story is of other people."""
        story = self.story
        if not self.is_asking or phrase.of or phrase.name in story.text[: phrase.span.start]:
            return False
        if "only_person" in story.assumptions:
            return False
        has_doer = any(
            lot.who and not (lot.does("need") or lot.marked(Mark.RATE)) for lot in story.told
        )
        if self.people or has_doer or not story.allows("only_person"):
            return True
        story.assume("only_person", phrase.span)
        return False

    def _add_alias(self, role: Thing, who: Thing) -> None:
        """Let a description stand for someone. Several people may fit one: "her friend"."""
        known = self.described.setdefault(role.noun, [])
        if not any(self._aliases.get(thing) == who and self._fits(thing, role) for thing in known):
            known.append(role._replace(serial=len(known) + 1))
            self._aliases[known[-1]] = who

    def _gender(self, noun: str) -> str:
        return next((gender for gender in GENDERS.values() if self.lexicon.fits(noun, gender)), "")

    def _noun(self, phrase: Phrase) -> str:
        return self.lexicon.nouns.canonical.get(phrase.noun, phrase.noun)

    def _description(self, phrase: Phrase, subject: Thing | None) -> Thing:
        """Return what a phrase describes, as if it were named for the first time."""
        lexicon, noun = self.lexicon, self._noun(phrase)
        owner = None
        if phrase.of and phrase.of.name and lexicon.nouns.is_person(noun) and not phrase.owner:
            phrase = revised(phrase, owner=phrase.of, of=None)  # "friends of Ann"
        if phrase.owner:
            owner = self._kin_of(noun, phrase.owner, subject) or self.owner(phrase.owner, subject)
        if owner and owner.noun == noun and owner.owner and phrase.owner and phrase.owner.pronoun:
            owner = owner.owner  # "her sister", said again, is not the sister's sister
        if owner and owner.owner and phrase.owner and phrase.owner.pronoun:
            kin = self.described.get(noun, []) if lexicon.fits(noun, "kin") else []
            owner = next(
                (t.owner for t in kin if t.owner == owner.owner), owner
            )  # "his son and his niece"
        words = {word for word in self._words(phrase) if word and not lexicon.fits(word, "idle")}
        modifiers = tuple(sorted(words))
        if lexicon.nouns.is_animate(noun) and not lexicon.fits(noun, "institution"):
            return Thing(Sort.GROUP if phrase.plural else Sort.PERSON, noun, modifiers, owner=owner)
        sort = Sort.BODY if lexicon.fits(noun, "with_members") else Sort.PLACE
        return Thing(sort, noun, modifiers, SEVERAL if phrase.plural else "", owner)

    def _kin_of(self, noun: str, owner: Phrase, subject: Thing | None) -> Thing | None:
        """Return Ann for "her brother", if he was spoken of, and then only others of her kin."""
        owners = {known.owner for known in self.described.get(noun, ())}
        last = subject or next(reversed(self.subjects), None)
        if owner.pronoun not in GENDERS or len(owners) != 1 or not (found := owners.pop()):
            return None
        is_theirs = last is not None and last.owner == found and not last.name
        is_kin = self.lexicon.nouns.is_person(noun) and self.agrees(owner.pronoun, found)
        return found if is_theirs and is_kin else None

    def _words(self, phrase: Phrase) -> list[str]:
        """Return the words that tell a thing from others. Where it is only sets the scene."""
        words, lexicon = list(phrase.modifiers), self.lexicon
        if phrase.size and Mark.LABEL in phrase.marks and phrase.size.number:
            words.append(str(phrase.size.number.value))
        if inner := phrase.of:
            is_crowd = inner.plural and lexicon.nouns.is_animate(inner.noun)
            if is_crowd and lexicon.fits(self._noun(phrase), "collective"):
                words.append(self._noun(inner))
            elif inner.pronoun == "them":
                raise unsupported(f"a {phrase.noun} of the things counted", phrase.span)
            elif inner.noun and not inner.number:
                words += [*inner.modifiers, self._noun(inner)]
            else:
                words.append(inner.name)
        for role in phrase.roles:
            if not role.phrase or role.phrase.number or role.name in ("than", "per", "unit"):
                continue
            if role.name in _LOCATING:
                self.story.add_setting(self.resolve(role.phrase, is_place=True))
            else:
                words += [*role.phrase.modifiers, role.phrase.name or self._noun(role.phrase)]
        return words

    def _described(self, phrase: Phrase, subject: Thing | None, is_place: bool) -> Thing:
        """Return what "the box" or "a farmer" means: something known, or else something new."""
        lexicon, wanted = self.lexicon, self._description(phrase, subject)
        if phrase == Phrase(phrase.span, "second", determiner="the") and self._last_noun:
            raise MisreadingError("this is an ordinal, and no unit of time", phrase.span)
        if is_place and wanted.sort is Sort.PERSON and lexicon.nouns.is_person(wanted.noun):
            wanted = wanted._replace(sort=Sort.PLACE)  # the songs on her player
        if lexicon.fits(wanted.noun, "own_stock") and (owner := wanted.owner or subject):
            self.story.cite(wanted)
            return owner
        known = self.described.setdefault(wanted.noun, [])
        if phrase.of and phrase.of.name and lexicon.fits(wanted.noun, "settlement"):
            known.append(self.names.setdefault(phrase.of.name, wanted))
            return known[-1]
        self._last_noun = wanted.noun
        is_counted = phrase.number and phrase.determiner != "the" and not phrase.owner
        is_new = is_counted or phrase.determiner in ("a", "another") or Mark.ANOTHER in phrase.marks
        if found := (None if is_new else self._known(wanted, phrase)) or self._young(
            wanted, phrase.span
        ):
            return found
        if found := self._renamed(wanted, phrase, subject):
            return found
        known.append(wanted := wanted._replace(serial=len(known)) if wanted in known else wanted)
        if wanted.sort is Sort.PERSON:
            self.people[wanted] = self._gender(wanted.noun)
        return wanted

    def _renamed(self, wanted: Thing, phrase: Phrase, subject: Thing | None) -> Thing | None:
        """Return Tom for "the boy", in the reading where that is no newcomer."""
        is_plain = phrase.determiner == "the" and not (wanted.modifiers or wanted.owner)
        is_anyone = any(self.lexicon.fits(wanted.noun, c) for c in ("plain_person", "young_person"))
        if not (is_plain and is_anyone and wanted.sort is Sort.PERSON):
            return None
        gender = self._gender(wanted.noun)
        people = [who for who, own in self.people.items() if not (gender and own) or own == gender]
        options = [None, *(who for who in people if who.name.istitle() and who != subject)]
        found = self.story.choose(options, phrase.span, lambda p: named(p) if p else "someone else")
        if found:
            self.story.cite(wanted)
            self._add_alias(wanted, found)
        return found

    def _known(self, wanted: Thing, phrase: Phrase) -> Thing | None:
        """Return what a definite description refers back to."""
        known, aliases = self.described[wanted.noun], self._aliases
        groups = [t for t in known if t.sort is Sort.GROUP and t.owner in (None, wanted.owner)]
        is_plain = wanted.sort is Sort.GROUP and not (wanted.modifiers or wanted in known)
        if is_plain and len(groups) > 1 and self.is_asking:  # her new friends and her old friends
            self.story.cite(wanted)
            return together(groups)
        fitting = [wanted] if wanted in known else [t for t in known if self._fits(t, wanted)]
        if not fitting and wanted.modifiers in (("first",), ("second",)) and len(known) == 2:
            place = wanted.modifiers == ("second",)  # "one box ... another box"
            is_plain = not known[0].modifiers and known[1].modifiers in _SECONDS
            fitting = [known[place]] if is_plain and known[0].sort == wanted.sort else []
        if not known and not wanted.modifiers:  # "the paper" of "a sheet of paper"
            pieces = [thing for thing in self.things() if wanted.noun in thing.modifiers]
            fitting = [piece for piece in pieces if self.lexicon.fits(piece.noun, "piece_of")]
        if len(fitting) == 1 and wanted.noun == "group" and self.is_asking:
            crowds = [t for t in self.things() if t.sort is Sort.GROUP and t in self.ever_subjects]
            fitting = [t for t in crowds if t.noun in fitting[0].modifiers] or fitting
        if fitting:
            self.story.cite(wanted)
            found = self.story.choose(fitting, phrase.span, named)
            return aliases.get(found, found)
        ones = [t for t in known if t.sort is not Sort.GROUP and t.name != SEVERAL]
        ones = [aliases.get(t, t) for t in ones if set(wanted.modifiers) <= set(t.modifiers)]
        return together(ones) if phrase.plural and len(ones) > 1 else None  # "the two farms"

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
        roles = [role.noun for role, who in self._aliases.items() if who in found]
        roles += [person.noun for person in found if not person.name]
        are_young = all(fits(role, "young_person") or fits(role, "sibling") for role in roles)
        has_title = any(" " in person.name for person in found)
        is_sure = len(found) == len(self.people) or all(self.people[person] for person in found)
        if len(found) < 2 or has_title or not (are_young and is_sure):
            raise ambiguous("the text does not say which of its people these are", span)
        self.story.cite(wanted)
        self.story.assume("they_are_all", span)
        return together(found)
