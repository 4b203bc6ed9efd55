"""The people and places of a story, and what each name or description refers to."""

from itertools import product

from core.common.errors import (
    NOWHERE,
    Code,
    MisreadingError,
    RefusalError,
    unsupported,
)
from core.engine.model.forms import COUNT, Sort, Thing
from core.engine.model.statements import Phrase, revised
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import listed, phrases_in
from core.engine.reading.reference.definites import Definites, is_indefinite
from core.engine.reading.reference.naming import members_of, together
from core.engine.reading.reference.pronouns import GENDERS, SEVERAL
from core.engine.reading.story import Story
from core.engine.wording import named

_LOCATING = ("in", "at", "on", "behind", "near")


class Entities(Definites):
    """Resolves names, descriptions and pronouns, so that one person is always one `Thing`."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self.names: dict[str, Thing] = {}
        self.lists: dict[Thing, Phrase] = {}  # the phrase that named several people at once
        self._referents: dict[object, Thing] = {}
        self._last_noun = ""
        self._last_subject: Phrase | None = None
        self.last_object: Phrase | None = None  # the book of "read a book", for a later "it"

    def subject(self, phrase: Phrase) -> Thing:
        """Return what a clause's subject refers to, and remember it for the pronouns to come."""
        found = self.resolve(phrase)
        if phrase is self._last_subject and self.subjects[-1:] == [found]:
            return found  # the members of a list share their subject
        self.earlier_objects = self.object_antecedents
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
            are_people = all(who.sort in (Sort.PERSON, Sort.GROUP) for who in last.members)
            if last in self.lists and are_people and not all(who.name for who in last.members):
                return listed(self.lists[last])
        return []

    def last_thing(self) -> list[Thing]:
        """Return the thing that was last named, if any was."""
        return [thing for thing in self.things() if thing.sort is Sort.PLACE][-1:]

    def _resolve(self, phrase: Phrase, subject: Thing | None, is_place: bool) -> Thing:
        if any(Mark.REST in other.marks and not other.of for other in phrase.others):
            raise MisreadingError("the rest is an amount, and no place", phrase.span)
        if phrase.others:
            first = self.resolve(revised(phrase, others=()), subject, is_place=is_place)
            others = [self.resolve(p, subject or first, is_place=is_place) for p in phrase.others]
            self.lists[together([first, *others])] = phrase
            self._set_apart([first, *others])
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
        if self._is_other_side(phrase):
            phrase = revised(phrase, noun="", modifiers=(phrase.noun,))
        return self._described(
            phrase if phrase.noun else self._with_last_noun(phrase), subject, is_place
        )

    def _is_other_side(self, phrase: Phrase) -> bool:
        """Say whether a noun is only a modifier, as "the bottom" is after "the top drawer"."""
        words = [
            word for last in self.described.get(self._last_noun, ()) for word in last.modifiers
        ]
        is_bare = phrase.determiner == "the" and not (phrase.modifiers or phrase.of)
        sides = self.lexicon.nouns.members("side")
        return is_bare and phrase.noun in sides.difference(words) and not sides.isdisjoint(words)

    def _set_apart(self, listed: list[Thing]) -> None:
        """Note that Nora is none of the friends in "Nora and 3 friends"."""
        for group, one in product(listed, listed):
            if (group.sort, one.sort) == (Sort.GROUP, Sort.PERSON) and one.name:
                self.story.contrast(group.noun, one.name)

    def _all_counted(self, phrase: Phrase) -> Thing | None:
        """Return those whom "the three friends" or "the two" means, if there are just so many."""
        noun, fits = self._noun(phrase), self.lexicon.fits
        is_plain = phrase.determiner == "the" and not (phrase.modifiers or phrase.of)
        is_pair = fits(noun, "twosome") and not (phrase.plural or self.described.get(noun))
        number = phrase.number.value if phrase.number else 2 * is_pair
        if not (number and is_plain) or noun and noun in self.story.counted:
            return None
        parties = list(dict.fromkeys(self.names.values()))
        if not noun or is_pair or self.lexicon.nouns.is_person(noun):
            options = [[who for who in self.people if fits(who.noun, noun)], self._doers_like(noun)]
        elif fits(noun, "institution") or fits(noun, "pet"):  # "the Owls and the Bats"
            options = [] if any(who.noun == "person" for who in parties) else [parties]
        else:
            return None
        for those in (found for found in options if len(found) == number > 1):
            self.story.assume("they_are_all", phrase.span)
            self.story.cite(Thing(noun=noun))
            return together(those)
        return None

    def _doers_like(self, noun: str) -> list[Thing]:
        """Return the people whose gender allows a noun, but for a "she" who only has relatives."""
        gender, told = self._gender(noun), self.story.told
        alike = [who for who, own in self.people.items() if not gender or own in ("", gender)]
        return [w for w in alike if w.name not in GENDERS or any(t.who == w for t in told)]

    def _with_last_noun(self, phrase: Phrase) -> Phrase:
        """Give "the second" or "the red one" the noun of the last description."""
        counted = {lot.noun for lot in self.story.told if lot.has_amount and lot.main == COUNT}
        has_several = any(self.agrees("they", t) for t in self.described.get(self._last_noun, ()))
        if len(counted) == 1 and phrase.modifiers == ("first",) and not has_several:
            self._last_noun = counted.pop()  # "He has 3 bags. The first holds ..."
        if self._last_noun and (phrase.modifiers or phrase.owner or phrase.determiner == "another"):
            return revised(phrase, noun=self._last_noun)
        if phrase.modifiers or phrase.determiner in ("another", "each", "everyone", "the"):
            raise unsupported("a phrase whose noun is left out", phrase.span)
        raise MisreadingError("this names nobody and no place", phrase.span)

    def _named(self, phrase: Phrase, subject: Thing | None, is_place: bool) -> Thing:
        """Return whom a name means, and note any description beside it: "her brother Todd"."""
        found = self._called(phrase) or self._introduce(phrase, is_place)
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

    def _called(self, phrase: Phrase) -> Thing | None:
        """Return whoever has a name, or has it as the start or the end of a longer one."""
        name = phrase.name
        longer = (n for n in self.names if n.startswith(f"{name} ") or n.endswith(f" {name}"))
        options = [self.names[n] for n in ([name] if name in self.names else longer)]
        return self.story.choose(options, phrase.span, named) if options else None

    def _introduce(self, phrase: Phrase, is_place: bool) -> Thing:
        """Decide whether a new name is of a body, a place or a person."""
        name, fits, words = phrase.name, self.lexicon.fits, phrase.name.lower().split()
        gender = self.lexicon.genders.get(words[0], "")
        if fits(words[-1], "with_members"):
            found = Thing(Sort.BODY, words[-1], name=name)
        elif not gender and (is_place or phrase.determiner or fits(words[-1], "institution")):
            found = Thing(Sort.PLACE, name=name)
        elif self._is_stranger(phrase):
            found = self._hero(phrase, gender)
        else:
            person = Thing(Sort.PERSON, "person" if gender else "", name=name)
            own = "" if gender == "either" else gender or self._gender(words[0])
            found = self._newcomer(person, own, phrase)
        if words[1:]:
            self._alias_by_name(found, words)
        return self.names.setdefault(name, found)

    def _alias_by_name(self, who: Thing, words: list[str]) -> None:
        """Let "the coach" be Coach Daniels, and "the farm" Hill Farm."""
        is_person = who.sort is Sort.PERSON
        role = self._description(Phrase(noun=words[0] if is_person else words[-1]), None)
        is_noun = self.lexicon.nouns.is_listed(role.noun) or self.lexicon.fits(role.noun, "title")
        if is_noun and is_person == (role.sort is Sort.PERSON):
            self._add_alias(role, who)

    def _hero(self, phrase: Phrase, gender: str) -> Thing:
        """Return whom only the question names, if the story just calls its one person "he"."""
        heroes = [who for who in self.people if who.name in GENDERS]
        is_near = not gender and self.story.sentence in self.last_called.values()
        able = [who for who, own in self.people.items() if is_near or own in ("", gender)]
        if len(heroes) != 1 or able != heroes:
            message = f"{phrase.name} was never introduced"
            raise RefusalError(Code.UNDEFINED_ENTITY, message, phrase.span)
        self.story.assume("only_kind", phrase.span)
        self.story.cite(Thing(name=phrase.name))
        return heroes[0]

    def _is_stranger(self, phrase: Phrase) -> bool:
        """Say whether only the question names someone, though the story is of other people."""
        story = self.story
        if not self.is_asking or phrase.of or phrase.name in story.text[: phrase.span.start]:
            return False
        is_opening = all(lot.span.start > phrase.span.start for lot in story.told)
        if "only_person" in story.assumptions or is_opening and self.people:
            return False
        has_doer = any(
            lot.who and not (lot.does("need") or lot.marked(Mark.RATE)) for lot in story.told
        )
        if self.people or has_doer or not story.allows("only_person"):
            return True
        story.assume("only_person", phrase.span)
        return False

    def _noun(self, phrase: Phrase) -> str:
        return self.lexicon.nouns.canonical.get(phrase.noun, phrase.noun)

    def _description(self, phrase: Phrase, subject: Thing | None) -> Thing:
        """Return what a phrase describes, as if it were named for the first time."""
        lexicon, noun = self.lexicon, self._noun(phrase)
        if phrase.of and phrase.of.name and lexicon.nouns.is_person(noun) and not phrase.owner:
            phrase = revised(phrase, owner=phrase.of, of=None)  # "friends of Ann"
        owner = self._whose(noun, phrase.owner, subject) if phrase.owner else None
        words = {word for word in self._words(phrase) if word and not lexicon.fits(word, "idle")}
        modifiers = tuple(sorted(words))
        is_device = any(lexicon.fits(f"{word} {noun}", "device") for word in modifiers)
        if lexicon.nouns.is_animate(noun) and not (is_device or lexicon.fits(noun, "institution")):
            return Thing(Sort.GROUP if phrase.plural else Sort.PERSON, noun, modifiers, owner=owner)
        sort = Sort.BODY if lexicon.fits(noun, "with_members") else Sort.PLACE
        return Thing(sort, noun, modifiers, SEVERAL if phrase.plural else "", owner)

    def _whose(self, noun: str, phrase: Phrase, subject: Thing | None) -> Thing:
        """Return who is meant by the "her" of "her sister". It is seldom another of her kin."""
        fits = self.lexicon.fits
        owner = self._kin_of(noun, phrase, subject) or self.owner(phrase, subject)
        if not (phrase.pronoun and owner.owner):
            return owner
        kin = self.described.get(noun, []) if fits(noun, "kin") else []
        is_told = any(known.owner == owner.owner for known in kin)  # "his son and his niece"
        is_relative = fits(owner.noun, "kin") or fits(owner.noun, "elder")
        is_elder = subject is None and is_relative and fits(noun, "elder")
        is_theirs = is_elder and self.agrees(phrase.pronoun, owner.owner)
        return owner.owner if owner.noun == noun or is_told or is_theirs else owner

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
        return words + self._picking_clauses(phrase)

    def _picking_clauses(self, phrase: Phrase) -> list[str]:
        """Return the "came last" of "the boy who came last", if another boy has another clause."""
        text, own = self.story.text, [c for role in phrase.roles for c in role.clauses]
        phrases = (p for fact in self.story.survey.facts if own for p in phrases_in(fact))
        alike = [c for p in phrases if p.noun == phrase.noun for r in p.roles for c in r.clauses]
        are_several = len({clause.span.of(text) for clause in alike}) > 1
        return [clause.span.of(text).lower() for clause in own if are_several]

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
        found = None if is_indefinite(phrase) else self._known(wanted, phrase)
        found = found or self._young(wanted, phrase.span) or self._renamed(wanted, phrase, subject)
        return found or self._new(wanted, phrase)
