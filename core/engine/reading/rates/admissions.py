"""The tickets, seats or meals that a story does not count, since each of its people takes one."""

from core.common.errors import Span
from core.engine.model.forms import COUNT, PEOPLE, Mode, Thing
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft, predicate
from core.engine.reading.lots.references import References
from core.engine.reading.marks import Mark


class Admissions(Component):
    """Adds the implied lot of tickets that the story's people need."""

    def __init__(self, references: References) -> None:
        super().__init__(references.lots)
        self.references = references

    def are_implied(self, kind: Thing) -> bool:
        """Say whether the story counts people, and none of some things that they take one of."""
        is_told = self.references.is_told
        return self.fits(kind.noun, "one_each") and is_told(PEOPLE) and not is_told(kind)

    def add(self, kind: Thing, span: Span) -> None:
        """Add the lot of some tickets, if it is clear who takes them."""
        story = self.story
        if people := self.are_implied(kind) and self._takers(kind):
            story.assume("one_seat_each", span)
            many = self.references.all_of(people, COUNT, span)
            lot = Draft(span, "need", slots={"what": kind}, mode=Mode.REQUIRED)
            lot.marks = frozenset({Mark.IMPLIED})
            story.equate(story.add(story.reframe(lot, "need")).amount(), many, span)

    def takers_of(self, kind: Thing | None) -> list[Thing | None]:
        """Return the sorts of people who were each taken to need a plain seat or ticket."""
        is_plain = kind and not kind.modifiers and self.fits(kind.noun, "one_each")
        if not (is_plain and "one_seat_each" in self.story.assumptions):
            return []
        return [t.what for t in self.references.mentions(PEOPLE, COUNT) if t.mode is Mode.ACTUAL]

    def for_people(self, people: Thing, span: Span) -> Thing:
        """Return the one sort of ticket that has a price, for "the cost for 5 children"."""
        rated = [*self.kinds.rated]
        is_only = len(rated) == 1 and self.fits(rated[0].noun, "one_each")
        if not (is_only and self.within(people, PEOPLE) and self._is_for_all(rated[0])):
            return people
        self.story.assume("one_seat_each", span)
        return rated[0]

    def _is_for_all(self, kind: Thing) -> bool:
        return all(self.fits(w, "show") or self.fits(w, "institution") for w in kind.modifiers)

    def _takers(self, kind: Thing) -> Thing | None:
        """Return who takes some tickets: each adult an "adult ticket", and anyone a plain one."""
        sorts = [word for word in kind.modifiers if self.lexicon.nouns.is_person(word)]
        plain = kind._replace(modifiers=tuple(w for w in kind.modifiers if w not in sorts))
        told = [(lot.what, lot) for lot in self.references.mentions(PEOPLE, COUNT)]
        told += [(who, lot) for who, lot, _ in self.lots.sizes if self.within(who, PEOPLE)]
        hosts = [lot for _, lot in told]
        if sorts[1:] or not (self._is_for_all(plain) and self._do_all_go(hosts, plain)):
            return None
        if not sorts:
            return PEOPLE
        priced = {word for k in self.kinds.rated if k.noun == kind.noun for word in k.modifiers}
        nouns = {who.noun for who, _ in told if who}
        return Thing(noun=sorts[0]) if sorts[0] in nouns <= priced else None

    def _do_all_go(self, told: list[Draft], ticket: Thing) -> bool:
        """Say whether the people all do one thing, which is no pastime, and at no other venue."""
        words = {value.noun for lot in told for value in lot.slots.values()}
        ours, theirs = (
            {w for w in ws if self.fits(w, "venue")} for ws in (ticket.modifiers, words)
        )
        if ours and theirs and ours.isdisjoint(theirs):
            return False
        are_elsewhere = any(
            lot.does("departs") or self.fits(lot.word, "pastime") and lot.what for lot in told
        )
        is_again = any(lot.slots["when"].members for lot in told if "when" in lot.slots)
        is_one_doing = len({(predicate(lot), lot.of) for lot in told}) == 1
        return is_one_doing and not (are_elsewhere or is_again)
