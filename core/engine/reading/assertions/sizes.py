"""Sizes that a clause tells in passing: "a 250-page book", "a pack of 4 pens", "in 7 rows of 9"."""

from core.engine.model.statements import Fact, Phrase, Role, revised
from core.engine.reading.component import Component
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    dropping,
    has_number,
    is_animate,
    phrase_in,
    phrases_in,
    replaced,
)


def _size(phrase: Phrase) -> Phrase | None:
    """Return the amount in "a 4-pen pack" or "a pack of 4 pens", if the phrase is of one thing."""
    size = phrase.size or phrase.of
    is_one = phrase.determiner in ("a", "the") and not (
        phrase.plural or phrase.number or phrase.marks
    )
    return size if is_one and size and size.number and not size.determiner else None


class SizesInPassing(Component):
    """Restates a clause so that the size inside one of its phrases is an amount of its own."""

    def plain(self, fact: Fact) -> list[Fact]:
        """Return the plain statements that say what a clause says."""
        if fact.verb in ("be", "cost") and fact.subject and (ticket := self._ticket(fact.subject)):
            per = fact.per and (
                revised(fact.per, of=ticket) if fact.per.of else self._ticket(fact.per) or fact.per
            )
            fact = revised(fact, subject=ticket, per=per)
        fact = revised(fact, roles=tuple(map(self._extent, fact.roles))) if fact.roles else fact
        if Mark.QUESTION in fact.marks or Mark.NOT in fact.marks or fact.per:
            return [fact]
        found = self._priced_pack(fact)
        return self._sections(fact) or self._members(fact) or [found or self._in_rows(fact) or fact]

    def _ticket(self, phrase: Phrase) -> Phrase | None:
        """Read "tickets to the zoo" as "zoo tickets"."""
        venue = phrase_in(phrase, "to", "for")
        if not (venue and venue.noun and self.fits(phrase.noun, "admission")) or has_number(venue):
            return None
        if is_animate(venue, self.lexicon) and not self.fits(venue.noun, "institution"):
            return None
        words = (*phrase.modifiers, *venue.modifiers, venue.noun)
        return revised(dropping(phrase, venue), modifiers=words)

    def _extent(self, role: Role) -> Role:
        """Read "in a 7-hour day" as "for 7 hours", and "on a 90 km trip" as "for 90 km"."""
        phrase = role.phrase
        is_extent = phrase and role.name in ("in", "on", "for", "during") and not phrase.modifiers
        if not (phrase and is_extent and phrase.determiner == "a" and (size := _size(phrase))):
            return role
        measure = self.measure(size)
        if not (
            measure == "time"
            and self.fits(phrase.noun, "stint")
            or measure == "length"
            and self.fits(phrase.noun, "route")
        ):
            return role
        self.cite(phrase.noun)
        return Role("for", revised(size, plural=True))

    def _members(self, fact: Fact) -> list[Fact] | None:
        """Read "in a class of 32 pupils, 14 walk" as a count of pupils, and then of those."""
        opening = next((r for r in fact.roles if r.fronted and r.name == "in" and r.phrase), None)
        group, part = opening and opening.phrase, fact.subject
        if not (group and part and part.number and not part.noun and (size := _size(group))):
            return None
        if not (size.noun and self.fits(group.noun, "collective")) or self.kinds.known:
            return None
        place = Role("in", revised(group, of=None, size=None))
        count = Fact(group.span, None, "have", size, (place,), None, (Mark.THERE,))
        them = part if part.of else revised(part, of=revised(size, number=None, determiner="the"))
        return [count, revised(dropping(fact, opening), subject=them)]

    def _sections(self, fact: Fact) -> list[Fact] | None:
        """Read "a 250-page book costs $14" as "a book has 250 pages", and its price."""
        share = fact.thing if fact.thing and fact.thing.noun in ("", "percent") else None
        book = share.of if share and share.number and share.of else fact.subject
        pages = book and _size(revised(book, determiner=book.determiner or "the"))
        if not (book and pages and self.fits(pages.noun, "section")):
            return None
        bare = revised(book, size=None) if book.size else revised(book, of=None)
        count = Fact(book.span, revised(bare, owner=None), "have", revised(pages, plural=True))
        known = revised(bare, determiner="" if bare.owner else "the")
        if share and book is share.of:
            return [count, revised(fact, thing=revised(share, of=known))]
        return [count, replaced(fact, book, known)]

    def _priced_pack(self, fact: Fact) -> Fact | None:
        """Read "a pack of 4 pens costs $3" as "4 pens cost $3", unless packs are counted."""
        pack, size = fact.subject, fact.subject and _size(fact.subject)
        if not (pack and size and size.noun and self.measure(fact.thing) == "money"):
            return None
        is_alone = self.story.text.lower().count(pack.noun) == 1
        if not (is_alone and self.fits(pack.noun, "packaging") and fact.verb in ("cost", "be")):
            return None
        asked = [phrase for question in self.story.questions for phrase in phrases_in(question)]
        if all(phrase.noun != size.noun for phrase in asked):
            return None  # "it", or a bare "2", may be of packs
        self.cite(pack.noun, *pack.modifiers)
        goods = revised(size, plural=True, of=pack.of if pack.size else size.of)
        return revised(fact, subject=goods, verb="cost")

    def _in_rows(self, fact: Fact) -> Fact | None:
        """Read "the chairs are set out in 7 rows of 9" as "there are 7 rows of 9 chairs"."""
        places = (role.phrase for role in fact.roles if role.name in ("in", "into") and role.phrase)
        rows = next(
            (p for p in places if p.number and p.of and p.of.number and not p.of.noun), None
        )
        things = fact.thing or fact.subject
        if not (rows and rows.of and things and things.plural) or has_number(things):
            return None
        is_arranged = not self.traits(fact).isdisjoint(("put", "share", "stay"))
        if not (is_arranged and self.fits(rows.noun, "formation")) or self.kinds.known:
            return None
        owner = fact.subject if fact.thing else None
        self.cite(*fact.verb.split(), self.entities.resolve(things.owner) if things.owner else None)
        each = revised(things, number=rows.of.number, determiner="", owner=None, roles=())
        roles: tuple[Role, ...] = (*dropping(fact, rows).roles, *things.roles)
        marks = tuple(mark for mark in fact.marks if mark not in (Mark.PASSIVE, Mark.EQUAL))
        return Fact(fact.span, owner, "have", revised(rows, of=each), roles, None, marks)
