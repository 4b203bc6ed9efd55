"""The people and places of a story, and what each name, pronoun or description refers to."""

from core.engine.model.forms import Sort, Thing
from core.engine.model.statements import Phrase, revised
from core.engine.reading.story import Story
from core.engine.wording import named
from core.model.errors import (
    NOWHERE,
    Code,
    MisreadingError,
    RefusalError,
    Span,
    ambiguous,
    unsupported,
)

_GENDERS = {"he": "male", "she": "female"}
_SPEAKERS = {
    "i": Thing(Sort.PERSON, "person", name="I"),
    "you": Thing(Sort.PERSON, "person", name="you"),
    "we": Thing(Sort.BODY, name="we"),
}
SEVERAL = "several"  # the name of some places that are spoken of together: "the boxes"


class Cast:
    def __init__(self, story: Story) -> None:
        self.story, self.lexicon = story, story.lexicon
        self.people: dict[Thing, str] = {}  # each person, with the gender if it is known
        self.names: dict[str, Thing] = {}
        self.described: dict[str, list[Thing]] = {}  # those who have no name, by their noun
        self.aliases: dict[Thing, Thing] = {}  # "her brother" is Todd
        self.subjects: list[Thing] = []
        self.ever_subjects: set[Thing] = set()
        self.pronounced: list[Thing] = []  # whom the last clause named by an object's pronoun
        self.introduced: set[Thing] = set()  # who has been more than the standard of a comparison
        self.referents: dict[object, Thing] = {}
        self.actors: set[Thing] = set()  # the subjects of events
        self.last_noun = ""
        self.is_asking = False

    def subject(self, phrase: Phrase) -> Thing:
        found = self.party(phrase)
        self.pronounced = []
        self.subjects.append(found)
        self.ever_subjects.add(found)
        self.introduced.update(found.members or (found,))
        return found

    def party(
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
        if key not in self.referents or phrase.span == NOWHERE:
            self.referents[key] = self._party(phrase, subject, is_place)
        return self.referents[key]

    def _party(self, phrase: Phrase, subject: Thing | None, is_place: bool) -> Thing:
        if phrase.others:
            first = revised(phrase, others=())
            members = [self.party(first, subject, is_place=is_place)]
            members += [
                self.party(p, subject or members[0], is_place=is_place) for p in phrase.others
            ]
            return together(members)
        if phrase.name:
            return self._named(phrase, subject, is_place)
        if phrase.pronoun:
            return self._pronoun(phrase.pronoun, phrase.span, subject)
        if not phrase.noun and phrase.of:  # "each of them", "the three of them"
            return self.party(phrase.of, subject, is_place=is_place)
        if (
            not phrase.noun
            and not phrase.modifiers
            and phrase.determiner not in ("another", "each", "everyone", "the")
        ):
            raise MisreadingError("this names nobody and no place", phrase.span)
        return self._described(phrase, subject, is_place)

    def owner(self, phrase: Phrase, subject: Thing | None) -> Thing:
        """A possessive pronoun means the subject of its own clause, if it can."""
        if phrase.determiner == "each":
            raise unsupported("something of each of them", phrase.span)
        if subject and phrase.pronoun and self._can_mean(phrase.pronoun, subject):
            self._bind(phrase.pronoun, subject)
            return subject
        return self.party(phrase)

    def alias(self, who: Thing, phrase: Phrase) -> None:
        """After "Nina is a baker", "the baker" is Nina."""
        role = self._description(phrase, who)
        if who.sort is Sort.PERSON and role.sort is Sort.PERSON and who.name:
            self._add_alias(role, who)
            self.people[who] = self.people.get(who) or self._gender(role.noun)

    def _add_alias(self, role: Thing, who: Thing) -> None:
        """Let a description stand for someone. Several people may fit one: "her friend"."""
        known = self.described.setdefault(role.noun, [])
        if not any(self.aliases.get(t) == who and self._fits(t, role) for t in known):
            known.append(role._replace(serial=len(known) + 1))
            self.aliases[known[-1]] = who

    def _young_people(self, noun: str, span: Span) -> Thing:
        """Return those of the story's people whom "the boys" or "the children" means."""
        gender, fits = self._gender(noun), self.lexicon.fits
        found = [p for p, own in self.people.items() if not gender or own in ("", gender)]
        roles = [role.noun for role, who in self.aliases.items() if who in found]
        roles += [person.noun for person in found if not person.name]
        is_sure = all(fits(role, "young_person") or fits(role, "sibling") for role in roles)
        is_sure &= all(" " not in person.name for person in found)
        is_sure &= len(found) == len(self.people) or all(self.people[person] for person in found)
        if len(found) < 2 or not is_sure:
            raise ambiguous("the text does not say which of its people these are", span)
        self.story.assume("they_are_all", span)
        return together(found)

    def last_thing(self) -> list[Thing]:
        """Return the thing that was last named, if any was."""
        things = [t for found in self.described.values() for t in found if t.sort is Sort.PLACE]
        return things[-1:]

    def knows(self, phrase: Phrase) -> bool:
        """Say whether a description is of someone or something that was named before."""
        return bool(self.described.get(self._noun(phrase)))

    def _named(self, phrase: Phrase, subject: Thing | None, is_place: bool) -> Thing:
        name, genders = phrase.name, self.lexicon.genders
        found = self.names.get(name) or self._by_part(name)
        if found is None:
            first, *_, last = [*name.lower().split(), name.lower().split()[-1]]
            gender = genders.get(first, "")
            if self.lexicon.fits(last, "with_members"):
                found = Thing(Sort.BODY, last, name=name)
            elif not gender and (
                is_place or phrase.determiner or self.lexicon.fits(last, "institution")
            ):
                found = Thing(Sort.PLACE, name=name)
            else:
                found = Thing(Sort.PERSON, "person" * bool(gender), name=name)
                self.people[found] = "" if gender == "either" else gender or self._gender(first)
            is_new = self.story.text.count(name) == self.story.text.count(name, phrase.span.start)
            if self.is_asking and is_new and found.sort is Sort.PERSON and not phrase.of:
                raise RefusalError(
                    Code.UNDEFINED_ENTITY, f"{name} was never introduced", phrase.span
                )
            self.names[name] = found
            if len(name.split()) > 1:
                self.names.setdefault(f" {name.split()[-1]}", found)
                self.names.setdefault(f" {name.split()[0]}", found)
        if phrase.owner:
            self.story.cite(self.party(phrase.owner))
        if phrase.of and "alias" in phrase.marks:
            role = self._description(phrase.of, subject)
            self.story.cite(role)
            if role.sort is not Sort.GROUP:
                self._add_alias(role, found)
            if found in self.people:
                self.people[found] = self.people[found] or self._gender(role.noun)
        elif phrase.of:
            raise unsupported("this description of a name", phrase.span)
        return found

    def _by_part(self, name: str) -> Thing | None:
        """ "Sandoval" is Governor Sandoval."""
        return self.names.get(f" {name}")

    def _gender(self, noun: str) -> str:
        return next((g for g in _GENDERS.values() if self.lexicon.fits(noun, g)), "")

    def _noun(self, phrase: Phrase) -> str:
        return self.lexicon.nouns.canonical.get(phrase.noun, phrase.noun)

    def _description(self, phrase: Phrase, subject: Thing | None) -> Thing:
        lexicon, noun, inner = self.lexicon, self._noun(phrase), phrase.of
        owner = self.owner(phrase.owner, subject) if phrase.owner else None
        if owner and owner.noun == noun and owner.owner and phrase.owner and phrase.owner.pronoun:
            owner = owner.owner  # "her sister", said again, is not the sister's sister
        words = list(phrase.modifiers)
        if inner and (
            lexicon.fits(noun, "collective")
            and inner.plural
            and lexicon.nouns.is_animate(inner.noun)
        ):
            words.append(self._noun(inner))
        elif inner and inner.noun and not inner.number:
            words += [*inner.modifiers, self._noun(inner)]
        elif inner and inner.name:
            words.append(inner.name)
        for found in phrase.roles:
            if (
                found.phrase
                and not found.phrase.number
                and found.name not in ("than", "per", "unit")
            ):
                if found.name in ("in", "at", "on", "behind", "near"):
                    self.story.set_in(self.party(found.phrase, is_place=True))
                else:
                    words += [
                        *found.phrase.modifiers,
                        found.phrase.name or self._noun(found.phrase),
                    ]
        modifiers = tuple(
            sorted({word for word in words if word and not lexicon.fits(word, "idle")})
        )
        if lexicon.nouns.is_animate(noun):
            return Thing(Sort.GROUP if phrase.plural else Sort.PERSON, noun, modifiers, owner=owner)
        sort = Sort.BODY if lexicon.fits(noun, "with_members") else Sort.PLACE
        return Thing(sort, noun, modifiers, SEVERAL * phrase.plural, owner)

    def _described(self, phrase: Phrase, subject: Thing | None, is_place: bool) -> Thing:
        lexicon = self.lexicon
        if not phrase.noun:
            phrase = self._with_last_noun(phrase)
        wanted = self._description(phrase, subject)
        if is_place and wanted.sort is Sort.PERSON and lexicon.nouns.is_person(wanted.noun):
            wanted = wanted._replace(sort=Sort.PLACE)  # the songs on her player
        if lexicon.fits(wanted.noun, "own_stock") and (owner := wanted.owner or subject):
            self.story.cite(wanted)
            return owner
        if phrase.of and phrase.of.name and lexicon.fits(wanted.noun, "settlement"):
            found = self.names.setdefault(phrase.of.name, wanted)
            self.described.setdefault(wanted.noun, []).append(found)
            return found
        known, self.last_noun = self.described.setdefault(wanted.noun, []), wanted.noun
        is_new = (
            phrase.determiner in ("a", "another")
            or "another" in phrase.marks
            or (phrase.number is not None and phrase.determiner != "the" and not phrase.owner)
        )
        fitting = [] if is_new else [thing for thing in known if self._fits(thing, wanted)]
        groups = [t for t in known if t.sort is Sort.GROUP and t.owner in (None, wanted.owner)]
        if wanted.sort is Sort.GROUP and not (is_new or wanted.modifiers or wanted in known):
            if len(groups) > 1 and self.is_asking:  # her new friends and her old friends
                self.story.cite(wanted)
                return together(groups)
        fitting = [thing for thing in fitting if thing == wanted] or fitting
        if (
            not fitting and not is_new and not wanted.modifiers and not known
        ):  # "the paper" of "a sheet of paper"
            fitting = [
                t
                for things in self.described.values()
                for t in things
                if wanted.noun in t.modifiers and self.lexicon.fits(t.noun, "piece_of")
            ]
        if fitting:
            self.story.cite(wanted)
            found = self.story.choose(fitting, phrase.span, named)
            return self.aliases.get(found, found)
        ones = [
            t
            for t in known
            if t.sort in (Sort.PLACE, Sort.PERSON, Sort.BODY)
            and t.name != SEVERAL
            and set(wanted.modifiers) <= set(t.modifiers)
        ]
        if phrase.plural and not is_new and len(ones) > 1:  # "the two farms"
            return together([self.aliases.get(one, one) for one in ones])
        if (
            wanted.sort is Sort.GROUP
            and self.is_asking
            and not wanted.owner
            and not wanted.modifiers
        ):
            if (
                lexicon.fits(wanted.noun, "young_person")
                and len(self.people) > 1
                and not self._has_groups()
            ):
                self.story.cite(wanted)
                return self._young_people(wanted.noun, phrase.span)
        if wanted in known:
            wanted = wanted._replace(serial=len(known))
        known.append(wanted)
        if wanted.sort is Sort.PERSON:
            self.people[wanted] = self._gender(wanted.noun)
        return wanted

    def _with_last_noun(self, phrase: Phrase) -> Phrase:
        """ "The second" and "the red one" have the noun of the last subject."""
        if not self.last_noun or not (phrase.modifiers or phrase.determiner == "another"):
            raise unsupported("a phrase whose noun is left out", phrase.span)
        return revised(phrase, noun=self.last_noun)

    def _fits(self, known: Thing, wanted: Thing) -> bool:
        return (
            (known.sort, known.name) == (wanted.sort, wanted.name)
            and set(wanted.modifiers) <= set(known.modifiers)
            and (
                wanted.owner is None
                or known.owner == wanted.owner
                or (
                    known.owner is None
                    and known.sort is not Sort.PERSON
                    and not self._is_owned(known)
                )
            )
        )

    def _is_owned(self, known: Thing) -> bool:
        return any(thing.owner for thing in self.described[known.noun]) or known.sort is Sort.GROUP

    def _has_groups(self) -> bool:
        return any(t.sort is Sort.GROUP for things in self.described.values() for t in things)

    def _can_mean(self, pronoun: str, thing: Thing) -> bool:
        if pronoun in _SPEAKERS:
            return thing == _SPEAKERS[pronoun]
        if pronoun in _GENDERS:
            return thing in self.people and self.people[thing] in ("", _GENDERS[pronoun])
        is_plural = bool(thing.members) or thing.sort is Sort.GROUP or thing.name == SEVERAL
        if pronoun == "it":
            is_human = thing.sort is Sort.PERSON and (
                bool(thing.name) or self.lexicon.nouns.is_person(thing.noun)
            )
            return not (is_plural or is_human)
        return is_plural or thing.sort is Sort.BODY or self.lexicon.fits(thing.noun, "institution")

    def _bind(self, pronoun: str, person: Thing) -> None:
        if pronoun in _GENDERS:
            self.people[person] = _GENDERS[pronoun]

    def _pronoun(self, pronoun: str, span: Span, subject: Thing | None) -> Thing:
        if pronoun in _SPEAKERS:
            return _SPEAKERS[pronoun]
        if pronoun in _GENDERS:
            options = self._he_or_she(pronoun, span, subject)
        else:
            options = self._it(subject) if pronoun == "it" else self._they(span, subject)
        if not options:
            raise RefusalError(
                Code.UNDEFINED_ENTITY,
                f"{span.of(self.story.text)!r} refers to nothing that was named",
                span,
            )
        found = self.story.choose(options, span, named)
        self._bind(pronoun, found)
        if subject:
            self.pronounced.append(found)
        return found

    def _he_or_she(self, pronoun: str, span: Span, subject: Thing | None) -> list[Thing]:
        last = next((s for s in reversed(self.subjects) if s != subject), None)
        rivals = [person for person in self.pronounced if self._can_mean(pronoun, person)]
        if last and self.people.get(last) == _GENDERS[pronoun]:
            if len(self.people) > 1:
                self.story.assume("last_subject", span)
            rivals = [person for person in rivals if person != subject]
            is_passing = (
                self.subjects.count(last) == 1 if rivals else False
            )  # "Ben gave him 3. Now he has 9."
            return rivals if is_passing else list(dict.fromkeys([last, *rivals]))
        self.story.effort.spend(len(self.people))
        able = [p for p in self.people if p != subject and self._can_mean(pronoun, p)]
        able = [p for p in able if p.name or self.lexicon.nouns.is_person(p.noun)] or able
        certain = [person for person in able if self.people[person]]
        if len(able) > 1 or able and len(self.people) > 1 + (subject in self.people):
            self.story.assume("gender", span)
        if not able and subject in self.people and self._can_mean(pronoun, subject or Thing()):
            return [subject or Thing()]
        if not able and not self.is_asking:
            self.people[stranger := Thing(Sort.BODY, name=pronoun)] = _GENDERS[pronoun]
            return [stranger]
        if last in able:
            return [last, *(person for person in certain if person in self.ever_subjects)]
        options = certain or able
        acting = [person for person in options if person in self.ever_subjects]
        return acting if len(acting) == 1 and not (last and last.members) else options

    def _it(self, subject: Thing | None) -> list[Thing]:
        able = [s for s in self.subjects[-2:] if s != subject and self._can_mean("it", s)]
        if able and not (self.subjects[-1].members):
            return able[-1:]
        things = [thing for things in self.described.values() for thing in things]
        able = [thing for thing in things if thing != subject and self._can_mean("it", thing)]
        return able or ([subject] if subject and self._can_mean("it", subject) else [])

    def _they(self, span: Span, subject: Thing | None) -> list[Thing]:
        earlier = [thing for thing in dict.fromkeys(reversed(self.subjects)) if thing != subject]
        plural = [thing for thing in earlier if self._can_mean("they", thing)]
        holders = [
            thing
            for thing in reversed(earlier)
            if thing.sort is not Sort.PLACE or self._can_mean("they", thing) or thing in self.actors
        ]
        everyone = together(
            [
                *holders,
                *(
                    p
                    for p in self.people
                    if p.name
                    and p != subject
                    and not plural
                    and (len(holders) < 2 or p not in self.introduced)
                ),
            ]
        )
        if plural and (len(holders) == 1 or earlier[0] == plural[0] and not self.is_asking):
            return plural[:1]
        if len(everyone.members) > 1:
            self.story.assume("they_are_all", span)
            rivals = [
                thing
                for thing in plural[:1]
                if thing.members and set(thing.members) != set(everyone.members)
            ]
            return [everyone, *rivals]
        things = [thing for things in self.described.values() for thing in things]
        groups = [thing for thing in things if thing != subject and self._can_mean("they", thing)]
        if groups:
            return groups[-1:]
        if earlier and (earlier[0].sort is Sort.PLACE or self.is_asking and earlier[0].name):
            return earlier[:1]
        stranger = Thing(Sort.BODY, name="they")
        self.described.setdefault("", []).append(stranger)
        return [stranger]


def together(things: list[Thing]) -> Thing:
    """Return some things as one. A single thing stays as it is."""
    members = tuple(dict.fromkeys(m for thing in things for m in thing.members or (thing,)))
    if len(members) < 2:
        return members[0] if members else Thing(Sort.GROUP)
    return Thing(Sort.KIND if members[0].sort is Sort.KIND else Sort.GROUP, members=members)
