"""Restores what is left out after "than", from the clause before it."""

from core.common.errors import NOWHERE, MisreadingError, unsupported
from core.engine.model.forms import Thing
from core.engine.model.statements import Fact, Phrase, Role, revised
from core.engine.reading.amounts.multiples import Multiples
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    asking,
    dropping,
    has_mark,
    is_animate,
    listed,
    replaced,
    role,
    role_phrases,
    with_marks,
    without,
    wording,
)

_PLACES = ("in", "on", "at")
_TENSES = (Mark.PAST, Mark.PRESENT)
_MOMENTS = (Mark.NOW, Mark.START, Mark.LEFT, Mark.EARLIER, Mark.STILL)


def _as_own(found: Role, owner: Phrase) -> Role:
    """Give the other side a place of its own: in "more in her bag than Bo", it is his bag."""
    phrase = found.phrase
    if phrase and phrase.owner and phrase.owner.pronoun and found.name in ("in", "on"):
        return revised(found, phrase=revised(phrase, owner=owner, span=NOWHERE))
    return found


def _is_bare(phrase: Phrase) -> bool:
    return not (phrase.name or phrase.pronoun or phrase.owner or phrase.determiner or phrase.number)


def _with_so_many(left: Fact, measured: Phrase | None, phrase: Phrase) -> Fact:
    """Put the hats for the caps of "3 caps cost more than 2 hats"."""
    if not (measured and measured.number and phrase.number) or phrase.determiner:
        raise unsupported("a comparison with a number", phrase.span)
    return revised(left, subject=phrase)


def _with_place_or_kind(left: Fact, counted: Phrase, phrase: Phrase) -> Fact:
    """Put a phrase for the one place, or else for the things, of a clause that has no doer."""
    places = [found.phrase for found in left.roles if found.phrase and found.name in _PLACES]
    if len(places) == 1 and not phrase.plural:
        return replaced(left, places[0], phrase)
    if phrase.plural and not (phrase.name or phrase.pronoun):
        return replaced(left, counted, asking(phrase))
    raise unsupported("what this is compared with", phrase.span)


class Standards(Component):
    """Writes what follows "than" as a whole description."""

    def __init__(self, multiples: Multiples) -> None:
        super().__init__(multiples.lots)
        self.multiples, self.ages = multiples, multiples.attributes.amounts.ages

    def of(self, left: Fact, counted: Phrase, standard: Role) -> Fact:
        """Return the description after "than": the first one, with what differs put in."""
        standard = self._dated(left, standard) or standard
        phrase, right = standard.phrase, left
        if phrase and (self.multiples.is_amount(phrase) or self.is_attribute(phrase.noun)):
            if now := self.multiples.attributes.present(phrase):
                standard = revised(standard, clauses=(now,))
            things, phrase = self._named(phrase, left, counted)
            right = replaced(left, counted, counted := things) if things.noun else left
        if phrase and phrase.pronoun != "that":
            right = self._with_phrase(right, counted, phrase)
        if not standard.clauses:
            return right if right.subject is left.subject else self._undated(right)
        if not isinstance(clause := standard.clauses[0], Fact):
            raise unsupported("this comparison", left.span)
        return self._with_setting(self._with_clause(right, left, counted, clause), left, clause)

    def _named(self, phrase: Phrase, left: Fact, counted: Phrase) -> tuple[Phrase, Phrase | None]:
        """Return the things of "than Bo's score", and whose they are."""
        self.multiples.check_deed(phrase, left)
        things, holder = self.multiples.named(phrase, is_measured=False)
        if things.attribute not in ("", counted.attribute) and counted.attribute:
            raise unsupported("a comparison of two attributes", things.span)
        return things, holder

    def _with_setting(self, right: Fact, left: Fact, clause: Fact) -> Fact:
        """Put in the time and the place of the clause after "than"."""
        roles = [r for r in right.roles if not (self.ages.is_shift(r) and self._is_dated(clause))]
        if len(roles) < len(right.roles) and not clause.roles:
            clause = with_marks(clause, Mark.NOW)
        for found in clause.roles:
            roles = self._with_role(roles, found)
        keeper = clause.subject if right.verb == "have" else None
        roles = [_as_own(found, keeper) for found in roles] if keeper and keeper.name else roles
        return revised(right, roles=tuple(roles), marks=_marks(left, right, clause))

    def _with_clause(self, right: Fact, left: Fact, counted: Phrase, clause: Fact) -> Fact:
        """Put in the subject, the verb and the object of the clause after "than"."""
        if clause.subject and clause.subject.pronoun != "those" and left.subject is not counted:
            right = revised(right, subject=clause.subject)
        if clause.verb not in ("", "do", left.verb):
            own = (*_MOMENTS, *_TENSES, Mark.FUTURE, Mark.TOTAL, Mark.PASSIVE, Mark.BE, Mark.MUST)
            spans = tuple(
                found for found in right.roles if found.phrase is counted
            )  # "for so long"
            marks = without(right.marks, *own)
            right = revised(right, verb=clause.verb, marks=marks, roles=spans)
        if clause.verb == "remain" and not clause.subject and left.thing is counted:
            right = revised(right, subject=counted, thing=None)  # "than those left"
        if clause.thing is None:
            return right
        if not clause.thing.attribute:
            raise MisreadingError("what is compared is left out after 'than'", clause.span)
        return replaced(right, counted, revised(counted, attribute=clause.thing.attribute))

    def _dated(self, left: Fact, standard: Role) -> Role | None:
        """Return Monday for "than the day before", if that was just told and this is Tuesday."""
        inner = [p for clause in standard.clauses for p in role_phrases(clause)]
        times = [p for p in (standard.phrase, *inner) if p]
        if len(times) != 1 or any(c.verb or c.subject for c in standard.clauses):
            return None
        time, words = times[0], wording(times[0], self.story.text).split()
        is_earlier = any(Mark.EARLIER in clause.marks for clause in standard.clauses)
        if not (self.fits(time.noun, "time") and (is_earlier or {"before", "previous"} & {*words})):
            return None
        told = [lot for lot in self.story.told if lot.has_amount and "when" in lot.slots]
        if any(t.is_numbered and t.slots["when"] == self.lots.label(time) for t in told):
            return None
        when = self._time_before(left, told, time)
        self.cite(time.noun, *time.modifiers)
        return Role("than", Phrase(time.span, when.noun, modifiers=when.modifiers))

    def _time_before(self, left: Fact, told: list[Draft], unit: Phrase) -> Thing:
        """Return the last time that was told, if that of a clause comes next after it."""
        own = [self.lots.label(p) for p in role_phrases(left) if self.fits(p.noun, "time")]
        times = [lot.slots["when"] for lot in told if not self._is_standard(lot)]
        earlier = [when for when in times if when not in own]
        if not (len(own) == 1 and earlier and self._follows(own[0], earlier[-1], unit.noun)):
            raise unsupported("which time is the one before this", unit.span)
        return earlier[-1]

    def _is_standard(self, lot: Draft) -> bool:
        """Say whether a lot only names again a time that was told before it."""
        return any(t.id < lot.id and t.slots == lot.slots for t in self.story.told)

    def _follows(self, later: Thing, earlier: Thing, unit: str) -> bool:
        """Say whether one time is the day, the week or the year after another."""
        first, second = (" ".join(time.modifiers) or time.noun for time in (earlier, later))
        if later.modifiers and later.noun != unit or earlier.modifiers and earlier.noun != unit:
            return False
        names = ("successive", f"successive_{unit}")
        return second in ("next", "following") or any(
            f"{first} {second}" in self.lexicon.nouns.members(name) for name in names
        )

    def _is_dated(self, clause: Fact) -> bool:
        """Say whether the clause after "than" has a time of its own. A present tense may be one."""
        if Mark.NOW in clause.marks or clause.roles or Mark.PRESENT not in clause.marks:
            return Mark.NOW in clause.marks or bool(clause.roles)
        return self.story.choose([True, False], clause.span, lambda now: "now" if now else "then")

    def _undated(self, right: Fact) -> Fact:
        """Leave out an opening time, in the reading where it is only that of the first side."""
        times = [
            r for r in right.roles if r.fronted and r.phrase and self.fits(r.phrase.noun, "time")
        ]
        if not times or "state" in self.traits(right):
            return right
        told = [lot for lot in self.story.told if lot.word == right.verb and "when" in lot.slots]
        is_other = any(
            self.apart(lot.slots["when"], self.lots.label(r.phrase))
            for lot in told
            for r in times
            if r.phrase
        )
        options = [right, dropping(right, *times)] if is_other else [right]
        return self.story.choose(
            options, right.span, lambda f: "at that time" if f is right else "at any time"
        )

    def _with_role(self, roles: list[Role], found: Role) -> list[Role]:
        rivals = [other for other in roles if self.is_rival(other, found)]
        if (own := found.phrase) and Mark.ONES in own.marks and rivals and rivals[0].phrase:
            found = revised(found, phrase=revised(own, noun=rivals[0].phrase.noun, marks=()))
        return [*(other for other in roles if other not in rivals), found]

    def is_rival(self, first: Role, second: Role) -> bool:
        """Say whether two roles fill the same slot."""
        are_times = [
            found.name in ("when", "before", "after")
            or bool(
                found.phrase and self.fits(found.phrase.noun or found.phrase.name.lower(), "time")
            )
            for found in (first, second)
        ]
        is_alike = first.name == second.name or first.name in _PLACES and second.name in _PLACES
        return all(are_times) or is_alike and not any(are_times)

    def _with_phrase(self, left: Fact, counted: Phrase, phrase: Phrase) -> Fact:
        """Put the phrase after "than" for the time, kind, place or person that it rivals."""
        subject = None if left.subject is counted else left.subject
        self._check_noun(phrase)
        if self.fits(phrase.noun, "time"):
            return revised(left, roles=tuple(self._with_role([*left.roles], Role("when", phrase))))
        if left.subject is counted and left.thing and not is_animate(phrase, self.lexicon):
            return revised(left, thing=phrase)  # "more boys chose tea than milk"
        if rival := self._rival_role(left, counted, phrase):
            return replaced(left, rival, phrase)
        is_measured = "attribute" in self.traits(left) or left.verb == "be" and counted.attribute
        is_kind = _is_bare(phrase) and not counted.attribute
        if is_kind and not (subject and (is_measured or self._is_like(phrase, subject))):
            return replaced(left, counted, asking(self._other_kind(counted, phrase)))
        if phrase.number or phrase.factor:
            return _with_so_many(left, subject if is_measured else None, phrase)
        if subject:
            return self._with_party(left, subject, counted, phrase)
        return _with_place_or_kind(left, counted, phrase)

    def _check_noun(self, phrase: Phrase) -> None:
        """Rule out a parse that takes the "her" or the verb after "than" for a thing."""
        if Mark.ONES in phrase.marks and wording(phrase, self.story.text) == "her":
            raise MisreadingError("this is a person, and nothing of hers", phrase.span)
        is_plain = phrase.noun and not (phrase.plural or phrase.determiner or phrase.modifiers)
        told = self.story.told if is_plain and not self.fits(phrase.noun, "time") else []
        if phrase.noun in {lot.word for lot in told} - {lot.noun for lot in told}:
            raise MisreadingError("this is a verb, and no thing", phrase.span)

    def _rival_role(self, left: Fact, counted: Phrase, phrase: Phrase) -> Phrase | None:
        """Return the books of "spent more on books than pens", where no things are counted."""
        subject, lexicon = left.subject, self.lexicon
        is_measure = not counted.of and (not counted.noun or self.measure(counted))
        is_thing = phrase.noun and not (is_animate(phrase, lexicon) or self.measure(phrase))
        if not (is_measure and is_thing and subject and is_animate(subject, lexicon)):
            return None
        things = [p for p in role_phrases(left) if p.noun and not self.fits(p.noun, "time")]
        return things[0] if len(things) == 1 and not (phrase.number or phrase.owner) else None

    def _is_like(self, phrase: Phrase, subject: Phrase) -> bool:
        """Say whether a bare noun rivals the subject, as in "cats eat more fish than dogs"."""
        lives = self.lexicon.nouns.is_animate
        is_bare = bool(subject.noun) and subject.plural and not subject.determiner
        return is_bare and lives(phrase.noun) == lives(subject.noun)

    def _other_kind(self, counted: Phrase, phrase: Phrase) -> Phrase:
        """Restore the noun of "than blue ones", "than blue", or the "cups of" before "sugar"."""
        if phrase.others:
            first, *others = (self._other_kind(counted, member) for member in listed(phrase))
            return revised(first, others=tuple(others))
        if not phrase.noun or Mark.ONES in phrase.marks:
            return revised(phrase, noun=counted.noun, of=counted.of, plural=True, marks=())
        if phrase.noun == counted.noun:
            return phrase
        if counted.of and not phrase.of:
            return revised(counted, of=phrase) if counted.noun else phrase
        is_thing = phrase.plural or any(lot.noun == phrase.noun for lot in self.story.told)
        if not is_thing and f"{phrase.noun} {counted.noun}" in self.story.text.lower():
            return revised(counted, modifiers=(*phrase.modifiers, phrase.noun))  # "basil plants"
        is_sorted = counted.plural and any(map(self._is_quality, counted.modifiers))
        if self._is_quality(phrase.noun) and not phrase.plural and is_sorted:
            shared = [word for word in counted.modifiers if not self._is_quality(word)]
            return revised(counted, modifiers=(*phrase.modifiers, phrase.noun, *shared))
        return phrase

    def _is_quality(self, word: str) -> bool:
        return self.fits(word, "colour") or "QUALITY" in self.lexicon.terminals(word)

    def _with_party(self, left: Fact, subject: Phrase, counted: Phrase, phrase: Phrase) -> Fact:
        """Put a definite phrase in place of the receiver, the things or the subject."""
        lexicon = self.lexicon
        if receiver := self._rival_receiver(left, phrase):
            return replaced(left, receiver, phrase)
        phrase = self._in_full(phrase, subject)
        is_things = phrase.plural and not lexicon.nouns.is_animate(phrase.noun)
        told = self.story.told
        is_goods = phrase.noun in {lot.noun for lot in told} - {t.who.noun for t in told if t.who}
        is_measured = counted.attribute or "attribute" in self.traits(left)
        if is_things and (is_goods or is_animate(subject, lexicon)) and not is_measured:
            theirs = revised(left, subject=phrase.owner or subject)
            return replaced(theirs, counted, asking(phrase, owner=None))
        per = phrase if left.per and Mark.SUBJECT in left.per.marks else left.per
        roles = tuple(_as_own(found, phrase) for found in left.roles)
        return revised(left, subject=phrase, roles=roles, per=per)

    def _in_full(self, phrase: Phrase, subject: Phrase) -> Phrase:
        """Restore the subject's noun in "than Bo's". Beside a person, that is Bo."""
        if Mark.ONES not in phrase.marks or phrase.noun:
            return phrase
        if phrase.owner and not subject.owner and is_animate(subject, self.lexicon):
            return phrase.owner
        return revised(phrase, noun=subject.noun, plural=subject.plural, marks=())

    def _rival_receiver(self, left: Fact, phrase: Phrase) -> Phrase | None:
        """Return Bo, in the reading of "gave Bo more than Cy" in which Cy too is given some."""
        ends = [r.phrase for r in left.roles if r.phrase and r.name in ("to", "from")]
        receivers = [
            end
            for end in ends
            if is_animate(end, self.lexicon) and is_animate(phrase, self.lexicon)
            if not (phrase.name in self.entities.names and self.fits(end.noun, "destination"))
        ]
        return self.story.choose(
            [None, *receivers[:1]],
            phrase.span,
            lambda r: f"as the {'receiver' if r else 'subject'}",
        )


def _marks(left: Fact, right: Fact, clause: Fact) -> tuple[str, ...]:
    """Return the marks of the side after "than", whose clause may name a time of its own."""
    if has_mark(clause, *_MOMENTS) or role(clause, "before", "after"):
        marks = (*without(right.marks, *_MOMENTS, *_TENSES), *clause.marks)
    else:
        marks = (*right.marks, *without(clause.marks, *_TENSES))
    is_had = clause.verb == "have" != left.verb  # "bought twice as many as he had"
    if clause.verb and Mark.PAST in clause.marks and (is_had or Mark.PAST not in left.marks):
        marks = (*marks, Mark.BYGONE)
    elif is_had and Mark.PAST in left.marks:
        marks = (*marks, Mark.NOW)
    return (
        without(marks, Mark.GAP)
        if clause.verb or left.verb == "be"
        else without(marks, Mark.GAP, Mark.BE)
    )
