"""Who has been spoken of so far, and which of them a pronoun may mean."""

from core.common.errors import Code, RefusalError, Span
from core.engine.model.forms import Sort, Thing
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import nested, phrases_in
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
        self.aliases: dict[Thing, Thing] = {}  # "her brother" is Todd
        self.subjects: list[Thing] = []
        self.ever_subjects: set[Thing] = set()
        self.object_antecedents: list[Thing] = []  # whom the last clause called "him" or "her"
        self.earlier_objects: list[Thing] = []  # and whom the clause before that one did
        self.introduced: set[Thing] = set()  # who has been more than the standard of a comparison
        self.compared: list[Thing] = []  # the standards of comparisons, who are among "them"
        self.actors: set[Thing] = set()  # the subjects of events
        self.last_called: dict[Thing, int] = {}  # the last sentence that said "he" of someone
        self.is_asking = False

    def things(self) -> list[Thing]:
        """Return everyone and everything that has been described."""
        return [t for found in self.described.values() for t in found if t not in self.aliases]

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
            options += self._both_sides(options) if pronoun == "they" and not subject else []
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
        noun = thing.noun or thing.name.lower().rpartition(" ")[2]
        return is_plural or thing.sort is Sort.BODY or self.lexicon.fits(noun, "institution")

    def bind(self, pronoun: str, person: Thing) -> None:
        """Remember the gender that a pronoun gives someone."""
        if pronoun in GENDERS:
            self.people[person] = GENDERS[pronoun]
            self.last_called[person] = self.story.sentence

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
        if subject and (objects := self._able(pronoun, self.earlier_objects, subject)):
            is_known = last and self.subjects.count(last) > 1  # "Al gave him 3. Bo gave him 2."
            rivals = self._able(pronoun, [last] if last and is_known else [], subject)
            return list(dict.fromkeys(objects + rivals))
        is_same_doer = last and not subject and self._is_in_this_sentence(last, pronoun)
        if last and (self.people.get(last) == GENDERS[pronoun] or is_same_doer):
            return self._last_or_object(pronoun, span, subject, last)
        if able := self._of_gender(pronoun, span, subject, last):
            return self._most_prominent(able, last)
        if subject and self.agrees(pronoun, subject):
            return [subject]
        # A story may begin in the middle of a tale, and never name its hero.
        is_a_slip = self.people and subject is None  # "Ann had 5. He found 2" may be of Ann
        return [] if self.is_asking or is_a_slip else [Thing(Sort.PERSON, "person", name=pronoun)]

    def _last_or_object(
        self, pronoun: str, span: Span, subject: Thing | None, last: Thing
    ) -> list[Thing]:
        """Return the last subject, or the "him" of "Ben gave him 3. Now he has 9"."""
        if len(self.people) > 1:
            self.story.assume("last_subject", span)
        rivals = self._able(pronoun, self.object_antecedents, subject)
        if self.subjects.count(last) > 1:
            receivers = self._able(pronoun, self._receivers(span), subject)
            return list(dict.fromkeys([last, *rivals, *receivers]))
        others = self._alike_owner(last, span) or self._heroes_besides(last)
        return rivals or [last, *self._able(pronoun, others, subject)]

    def _receivers(self, span: Span) -> list[Thing]:
        """Return Bo for the "he" of "Al gave Bo 5. He ate 2 of them"."""
        gifts = [lot.slots.get("to") for lot in self.story.told[-1:] if lot.does("gives")]
        own = (f for f in self.story.survey.facts if gifts and f.subject and f.subject.span == span)
        is_of_them = any(p.pronoun in ("it", "them") for fact in own for p in nested(fact.thing))
        return list(filter(None, gifts)) if is_of_them else []

    def _heroes_besides(self, last: Thing) -> list[Thing]:
        """Return Al for the "he" of "Al had 9. His brother took 3. Then he found 2".

        The story may still be of him, if the other is not asked about and has no count of his own.
        """
        canonical, told = self.lexicon.nouns.canonical, self.story.told
        phrases = (p for question in self.story.questions for p in phrases_in(question))
        asked = {p.name or canonical.get(p.noun, p.noun) for p in phrases}
        verbs = {question.verb for question in self.story.questions}
        holders = {lot.who for lot in told if lot.is_count or lot.word in verbs}
        if self.is_asking or (last.name or last.noun) in asked or last in holders:
            return []
        known = (who for who, gender in self.people.items() if gender)
        return [who for who in known if who in holders or who.name and who.name in asked]

    def _alike_owner(self, last: Thing, span: Span) -> list[Thing]:
        """Return Al for the question of "Al ate 3 and his dad ate 4. How many did he eat?"."""
        later_words = self.story.text[span.end :].rstrip("?").split()
        owners = [who for who in self._alike_doers() if who == last.owner and self.is_asking]
        return [who for who in owners[:1] if who.name not in later_words]

    def _alike_doers(self) -> list[Thing]:
        """Return those who were told to do what the question asks about."""
        verb, told = self.story.cues.verb, self.story.told
        return [t.who for t in told if t.who and (t.word == verb or t.is_count and verb == "have")]

    def _of_gender(
        self, pronoun: str, span: Span, subject: Thing | None, last: Thing | None
    ) -> list[Thing]:
        """Return the people whose gender allows a pronoun."""
        self.story.budget.spend(len(self.people))
        able = self._able(pronoun, list(self.people), subject)
        able = list(filter(self._is_human, able)) or able
        if last and last.members:  # after "Al and his dad", the story is of Al
            able = [who for who in able if who.name or who.owner not in able]
        if len(able) > 1 or able and len(self.people) > 1 + (subject in self.people):
            self.story.assume("gender", span)
        return able

    def _most_prominent(self, able: list[Thing], last: Thing | None) -> list[Thing]:
        """Prefer those who have been subjects, and those whose gender is known."""
        certain = [person for person in able if self.people[person]]
        if last and last in able:
            return [last, *(person for person in certain if person in self.ever_subjects)]
        acting = [person for person in certain or able if person in self.ever_subjects]
        return acting if len(acting) == 1 and not (last and last.members) else certain or able

    def _is_in_this_sentence(self, who: Thing, pronoun: str) -> bool:
        """Say whether a pronoun follows its sentence's one doer: "Sam has 9 and he sells 2"."""
        doers = {lot.who for lot in self.story.told if lot.sentence == self.story.sentence}
        return doers == {who} and bool(who.name) and self.agrees(pronoun, who)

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
        holders = set(self._alike_doers())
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
        doers = self._doers(earlier[::-1])
        told = self.story.told
        counted = {lot.who for lot in told if lot.has_amount or lot.marked(Mark.RATE) and lot.who}
        has_rivals = not counted.isdisjoint(who for who in doers if who not in plural)
        is_fresh = earlier[:1] == plural and not (self.is_asking and has_rivals)
        if plural and (len(doers) == 1 or counted == {*plural} or is_fresh):
            return plural
        everyone = together(doers if plural else doers + self._bystanders(doers, subject))
        if len(everyone.members) < 2:
            return [self._unlisted_ones(span, subject, earlier, has_plural=bool(plural))]
        self.story.assume("they_are_all", span)
        rivals = [t for t in plural if t.members and {*t.members} != {*everyone.members}]
        return [self._spelled_out(everyone), *rivals]

    def _both_sides(self, found: list[Thing]) -> list[Thing]:
        """Return Ann and her friends for the "they" after "Ann has more than her friends"."""
        sides = [*self.subjects[-1:], *self.compared[-1:]]
        are_people = all(side.sort is not Sort.PLACE or side.members for side in sides)
        is_one_side = len({*sides}) == 2 and are_people and found in ([sides[0]], [sides[1]])
        return [together(sides)] if is_one_side else []

    def _doers(self, subjects: list[Thing]) -> list[Thing]:
        """Return the subjects that "they" may take in. A thing that acts is none beside people."""
        doers = [t for t in subjects if t.sort is not Sort.PLACE or self.agrees("they", t)]
        has_people = any(who.sort is Sort.PERSON for who in doers)
        return [t for t in subjects if t in doers or t in self.actors and not has_people]

    def _bystanders(self, doers: list[Thing], subject: Thing | None) -> list[Thing]:
        """Return those who are among "them" although they have not been subjects."""
        people = [p for p in self.people if p != subject]
        if len(doers) < 2:
            return [p for p in people if p.name or p.owner or p not in self.introduced]
        compared = [t for t in self._standards(subject) if t.sort is doers[0].sort]
        owners = {doer.owner for doer in doers}  # "Al's mom and Bo's dad" are not Al and Bo
        return [p for p in people if p not in self.introduced | owners] + compared

    def _standards(self, subject: Thing | None) -> list[Thing]:
        return [t for t in self.compared if t != subject and not self.agrees("they", t)]

    def _spelled_out(self, everyone: Thing) -> Thing:
        """Leave out a group of which no amount is told, if several of its people have theirs."""
        told = {v for lot in self.story.told if lot.has_amount for v in lot.slots.values()}
        kept = [who for who in everyone.members if who in told or who.sort is Sort.PERSON]
        return together(kept) if len(told.intersection(kept)) > 1 else everyone

    def _unlisted_ones(
        self, span: Span, subject: Thing | None, earlier: list[Thing], *, has_plural: bool
    ) -> Thing:
        """Return whom "they" means in a story with no two people: things, a group, or strangers."""
        measured = [thing for thing in earlier if thing.sort is Sort.PLACE]
        if len(measured) > 1 and not has_plural:
            self.story.assume("they_are_all", span)  # two parcels, and "their total weight"
            others = [t for t in self._standards(subject) if t.sort is Sort.PLACE]
            return together([*reversed(measured), *reversed(others)])
        doers = [thing for thing in self.things() if not self.lexicon.fits(thing.noun, "food")]
        if groups := self._able("they", doers, subject):
            return groups[-1]
        if earlier and (earlier[0].sort is Sort.PLACE or self.is_asking and earlier[0].name):
            return earlier[0]
        return self._counted_people() or self._strangers()

    def _counted_people(self) -> Thing | None:
        """Return the boys of "there are 9 boys ... among them", if they are the only people."""
        is_person = self.lexicon.nouns.is_person
        counted = {lot.what for lot in self.story.told if lot.is_numbered and is_person(lot.noun)}
        if len(counted) == 1 and not self.people and (kind := counted.pop()):
            return Thing(Sort.GROUP, kind.noun, kind.modifiers)
        return None

    def _strangers(self) -> Thing:
        self.described.setdefault("", []).append(strangers := Thing(Sort.BODY, name="they"))
        return strangers
