"""Who has been spoken of so far, and which of them a pronoun may mean."""

from core.common.errors import Code, RefusalError, Span
from core.engine.model.forms import Sort, Thing
from core.engine.reading.phrases import phrases_in
from core.engine.reading.reference.naming import together
from core.engine.reading.story import Story
from core.engine.wording import named

GENDERS = {"he": "male", "she": "female"}
SEVERAL = "several"  # the name of some places that are spoken of together: "the boxes"

_SPEAKERS = {
    "i": Thing(Sort.PERSON, "person", name="I"),
    "you": Thing(Sort.PERSON, "person", name="you"),
    "we": Thing(Sort.BODY, name="we"),
}


class PronounResolver:
    """Finds the candidates for a pronoun, by agreement and recency. Each is a reading."""

    def __init__(self, story: Story) -> None:
        self.story, self.lexicon = story, story.lexicon
        self.people: dict[Thing, str] = {}  # each person, with the gender if it is known
        self.described: dict[str, list[Thing]] = {}  # those who have no name, by their noun
        self.subjects: list[Thing] = []
        self.ever_subjects: set[Thing] = set()
        self.object_antecedents: list[Thing] = []  # whom the last clause called "him" or "her"
        self.introduced: set[Thing] = set()  # who has been more than the standard of a comparison
        self.compared: list[Thing] = []  # the standards of comparisons, who are among "them"
        self.actors: set[Thing] = set()  # the subjects of events
        self.is_asking = False

    def things(self) -> list[Thing]:
        """Return everyone and everything that has been described."""
        return [thing for found in self.described.values() for thing in found]

    def pronoun(self, pronoun: str, span: Span, subject: Thing | None) -> Thing:
        """Return what a pronoun refers to. `subject` is that of its own clause."""
        if pronoun in _SPEAKERS:
            speaker = _SPEAKERS[pronoun]
            ours = [s for s in self.subjects if s.sort is Sort.BODY and s.owner == speaker]
            if pronoun == "we" and _SPEAKERS["i"] in self.subjects and speaker not in self.subjects:
                people = [s for s in self.subjects if s.sort is Sort.PERSON]
                ours = [together(people)] if len(set(people)) > 1 else ours  # "Bo has 3. I have 4."
            return ours[-1] if pronoun == "we" and ours else speaker  # "our class"
        if pronoun in GENDERS:
            options = self._he_or_she(pronoun, span, subject)
        else:
            options = self._it(subject) if pronoun == "it" else self._they(span, subject)
        if not options:
            message = f"{span.of(self.story.text)!r} refers to nothing that was named"
            raise RefusalError(Code.UNDEFINED_ENTITY, message, span)
        found = self.story.choose(options, span, named)
        self.bind(pronoun, found)
        if subject:
            self.object_antecedents.append(found)
        return found

    def agrees(self, pronoun: str, thing: Thing) -> bool:
        """Say whether a pronoun agrees with something in person, gender and number."""
        if pronoun in _SPEAKERS:
            return thing == _SPEAKERS[pronoun]
        if pronoun in GENDERS:
            return self.people.get(thing) in ("", GENDERS[pronoun])
        is_plural = bool(thing.members) or thing.sort is Sort.GROUP or thing.name == SEVERAL
        if pronoun == "it":
            return not (is_plural or thing.sort is Sort.PERSON and self._is_human(thing))
        return is_plural or thing.sort is Sort.BODY or self.lexicon.fits(thing.noun, "institution")

    def bind(self, pronoun: str, person: Thing) -> None:
        """Remember the gender that a pronoun gives someone."""
        if pronoun in GENDERS:
            self.people[person] = GENDERS[pronoun]

    def _is_human(self, thing: Thing) -> bool:
        return bool(thing.name) or self.lexicon.nouns.is_person(thing.noun)

    def _able(self, pronoun: str, things: list[Thing], subject: Thing | None) -> list[Thing]:
        """Return those of some things that agree with a pronoun, but for its clause's subject."""
        return [thing for thing in things if thing != subject and self.agrees(pronoun, thing)]

    def _he_or_she(self, pronoun: str, span: Span, subject: Thing | None) -> list[Thing]:
        """Return the last subject if it fits, and otherwise the people who do."""
        if subject and subject.owner and self.agrees(pronoun, subject.owner):
            return [subject.owner]  # "his mother gave him 3"
        last = next((s for s in reversed(self.subjects) if s != subject), None)
        if last and last.owner and self._is_the_topic(last.owner, last, pronoun, subject):
            self.story.assume("last_subject", span)
            return [last.owner]
        if last and self.people.get(last) == GENDERS[pronoun]:
            if len(self.people) > 1:
                self.story.assume("last_subject", span)
            rivals = self._able(pronoun, self.object_antecedents, subject)
            if rivals and self.subjects.count(last) == 1:  # "Ben gave him 3. Now he has 9."
                return rivals
            return list(dict.fromkeys([last, *rivals]))
        self.story.budget.spend(len(self.people))
        able = self._able(pronoun, list(self.people), subject)
        able = list(filter(self._is_human, able)) or able
        if last and last.members:  # after "Al and his dad", the story is of Al
            able = [who for who in able if who.name or who.owner not in able]
        if len(able) > 1 or able and len(self.people) > 1 + (subject in self.people):
            self.story.assume("gender", span)
        if not able and subject and self.agrees(pronoun, subject):
            return [subject]
        if not able and not self.is_asking:
            self.people[stranger := Thing(Sort.BODY, name=pronoun)] = GENDERS[pronoun]
            return [stranger]
        certain = [person for person in able if self.people[person]]
        if last and last in able:
            return [last, *(person for person in certain if person in self.ever_subjects)]
        acting = [person for person in certain or able if person in self.ever_subjects]
        return acting if len(acting) == 1 and not (last and last.members) else certain or able

    def _is_the_topic(self, owner: Thing, last: Thing, pronoun: str, subject: Thing | None) -> bool:
        """Say whether a story is still of Ann after one clause about "her sister".

        It is where the question asks what she has, and only Ann was said to have anything, or
        where the question itself speaks of "her sister".
        """
        verb, fits = self.story.cues.verb, self.lexicon.fits
        owned = [p for q in self.story.questions for p in phrases_in(q) if p.noun and p.owner]
        is_named = any(p.owner and p.owner.pronoun and fits(p.noun, last.noun) for p in owned)
        if self.is_asking and is_named and self.agrees(pronoun, owner):
            return True
        told = [t for t in self.story.told if t.word == verb or t.is_count and verb == "have"]
        holders = {lot.who for lot in told}
        is_aside = holders == {owner} and self.subjects.count(last) == 1 and subject is None
        is_asked = self.is_asking and verb in ("have", "need")
        return is_aside and is_asked and self.agrees(pronoun, owner)

    def _it(self, subject: Thing | None) -> list[Thing]:
        """Return a recent subject that is no person, or else the things described."""
        recent = self._able("it", self.subjects[-2:], subject)
        if recent and not self.subjects[-1].members:
            return recent[-1:]
        itself = self._able("it", [subject] if subject else [], None)
        return self._able("it", self.things(), subject) or itself

    def _they(self, span: Span, subject: Thing | None) -> list[Thing]:
        """Return the last plural subject, or else the story's people together."""
        earlier = [thing for thing in dict.fromkeys(reversed(self.subjects)) if thing != subject]
        plural = self._able("they", earlier, subject)[:1]
        doers = [
            thing
            for thing in reversed(earlier)
            if thing.sort is not Sort.PLACE or self.agrees("they", thing) or thing in self.actors
        ]
        counted = {lot.who for lot in self.story.told if lot.has_amount}
        if plural and (
            len(doers) == 1
            or counted == {*plural}
            or earlier[0] == plural[0]
            and not self.is_asking
        ):
            return plural
        others = (
            []
            if plural
            else [
                p
                for p in self.people
                if (p.name or p.owner or p not in self.introduced) and p != subject
            ]
        )
        others = [p for p in others if len(doers) < 2 or p not in self.introduced]
        compared = [t for t in self.compared if t != subject and not self.agrees("they", t)]
        if len(doers) > 1 and not plural:
            others += [thing for thing in compared if thing.sort is doers[0].sort]
        everyone = together([*dict.fromkeys(doers + others)])
        if len(everyone.members) > 1:
            self.story.assume("they_are_all", span)
            return [
                everyone,
                *(t for t in plural if t.members and {*t.members} != {*everyone.members}),
            ]
        if not plural and len(measured := [t for t in earlier if t.sort is Sort.PLACE]) > 1:
            self.story.assume("they_are_all", span)  # two parcels, and "their total weight"
            measured[:0] = [t for t in compared if t.sort is Sort.PLACE and t not in measured]
            return [together(measured[::-1])]
        if groups := self._able("they", self.things(), subject):
            return groups[-1:]
        if earlier and (earlier[0].sort is Sort.PLACE or self.is_asking and earlier[0].name):
            return earlier[:1]
        is_person = self.lexicon.nouns.is_person
        counted = {lot.what for lot in self.story.told if lot.is_numbered and is_person(lot.noun)}
        if (
            len(counted) == 1 and not self.people and (kind := counted.pop())
        ):  # "there are 9 boys ... among them"
            return [Thing(Sort.GROUP, kind.noun, kind.modifiers)]
        self.described.setdefault("", []).append(stranger := Thing(Sort.BODY, name="they"))
        return [stranger]
