"""Fills in what a clause leaves to be understood from the one before it."""

from collections.abc import Iterator

from core.engine.model.forms import COUNT, PEOPLE, Amount
from core.engine.model.statements import Fact, Phrase, revised
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft
from core.engine.reading.lots.builder import LotBuilder
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    dropping,
    each_of,
    has_mark,
    has_number,
    is_asked,
    is_definite,
    is_one,
    phrase_in,
    phrases_in,
    replaced,
    role,
    without,
)


class EllipsisResolver(Component):
    """Fills in what a clause leaves to be understood from the one before."""

    def __init__(self, lots: LotBuilder) -> None:
        super().__init__(lots)
        self.last: Fact | None = None  # the clause before this one
        self.first_of = ""  # the books of "has 2 books. One has ..."

    def restored(self, fact: Fact) -> Iterator[Fact]:
        """Yield a clause in full, after any size of containers that it tells in passing."""
        if Mark.QUESTION not in fact.marks:
            fact = self._measured(fact, self.last) or fact
            fact = self._denied(fact) or fact
        fact = self._one_of_two(self._one_of_them(fact) or fact)
        self.last = fact
        yield from self._with_size(fact)

    def _measured(self, fact: Fact, last: Fact | None) -> Fact | None:
        """Read "which is $5 less than a hat" as said of what the clause before it measures."""
        thing = fact.thing
        if not (last and last.thing and last.thing.number and thing and role(fact, "than")):
            return None
        is_price = "attribute" in self.traits(last)
        is_far = thing.attribute == "distance" and "travel" in self.traits(last)
        if not (fact.verb == "be" and Mark.RELATIVE in fact.marks and (is_price or is_far)):
            return None
        return revised(last, span=fact.span, thing=thing, roles=(*last.roles, *fact.roles))

    def _one_of_them(self, fact: Fact) -> Fact | None:
        """Read "one had 23 pages and the other had 32" as of the first book and the second."""
        subject, story = fact.subject, self.story
        if not (subject and fact.thing and fact.thing.number) or subject.plural or fact.per:
            return None
        is_other = subject.modifiers == ("other",) and subject.noun in ("", self.first_of)
        if self.first_of and is_other and not subject.of:
            second = revised(subject, noun=self.first_of, modifiers=("second",), marks=())
            return revised(fact, subject=second)
        counts = [t for t in story.told if t.is_numbered_in(COUNT) and subject.noun in ("", t.noun)]
        if not (subject.number and counts and self._opens_a_pair(fact, subject, counts[-1])):
            return None
        self.first_of = counts[-1].noun
        story.tally(subject.number, [counts[-1].amount(COUNT)])
        first = Phrase(subject.span, self.first_of, determiner="the", modifiers=("first",))
        return revised(fact, subject=first)

    def _opens_a_pair(self, fact: Fact, one: Phrase, counted: Draft) -> bool:
        """Say whether "one", or "one of them", is of two things, and "the other" follows."""
        is_plain = is_one(one) and not one.modifiers and (not one.of or one.of.pronoun == "them")
        is_paired = "the other" in self.story.text[fact.span.start :].lower()
        is_state = fact.verb == "be" or "state" in self.traits(fact)
        return is_plain and is_paired and is_state and counted.measures[COUNT].value == 2

    def _one_of_two(self, fact: Fact) -> Fact:
        """Read the "one" of "one class has 9 and the other has 7" as "a"."""
        subject = fact.subject
        if not (subject and subject.number and is_one(subject) and subject.noun and fact.thing):
            return fact
        if not self.story.has_others or fact.per or self.measure(subject):
            return fact
        self.story.tally(subject.number, [Amount(0, COUNT)])
        return revised(fact, subject=revised(subject, number=None, determiner="another"))

    def _denied(self, fact: Fact) -> Fact | None:
        """Give "and 3 did not" the verb of the clause before it."""
        last, others = self.last, fact.subject
        if fact.verb != "do" or Mark.NOT not in fact.marks or fact.thing or fact.roles:
            return None
        if not (last and last.subject and others) or has_mark(last, Mark.NOT, Mark.PASSIVE):
            return None
        are_counted = self.lots.is_counted(others) and self.lots.is_counted(last.subject)
        if not are_counted or last.thing and has_number(last.thing):
            return None
        return revised(fact, verb=last.verb, thing=last.thing, roles=last.roles)

    def _with_size(self, fact: Fact) -> Iterator[Fact]:
        """Read "packs them in boxes of 6" as "each box holds 6", and the packing."""
        packs = self._packs(fact)
        if not (packs and packs.of) or fact.per or Mark.NOT in fact.marks:
            yield fact
            return
        is_seated = fact.verb == "sit" and fact.subject and not has_number(fact.subject)
        is_packing = is_seated or fact.thing and self.traits(fact) & {"put", "share", "trade"}
        things = fact.subject if is_seated else fact.thing
        held = self._contents(packs.of, None if is_asked(packs) else things)
        if not (held and (is_packing or is_asked(packs))):
            yield fact
            return
        each = each_of(packs, of=None, modifiers=without(packs.modifiers, "equal", "full"))
        yield Fact(fact.span, each, "hold", held, (), each)
        if is_seated and len(fact.roles) == 1:
            self.cite(fact.verb)
        else:
            yield from self._packing(fact, packs)

    def _packs(self, fact: Fact) -> Phrase | None:
        """Return a clause's containers that have a size and no number: "boxes of 6"."""
        asked = [p for p in (fact.thing, fact.subject) if p and is_asked(p)]
        places = ("in", "into", "among", *["at"] * (fact.verb == "sit"))
        packs = asked[0] if asked and asked[0].of else phrase_in(fact, *places)
        if not (packs and packs.plural and packs.noun) or packs.number or self.unit(packs):
            return None
        size = packs.of
        return packs if size and size.number and not (is_definite(size) or size.marks) else None

    def _packing(self, fact: Fact, packs: Phrase) -> Iterator[Fact]:
        """Yield a clause without the size of its containers, unless it tells of nothing else."""
        is_sold = not is_asked(packs) and "trade" in self.traits(fact)
        is_ahead = not is_asked(packs) and Mark.PLAN in fact.marks and not self.kinds.held
        is_usual = is_sold and Mark.PAST not in fact.marks
        is_idle = is_ahead or is_usual or self._is_asked_of(fact, packs)
        if is_idle and fact.thing and not has_number(fact.thing):
            self.cite(fact.verb, self.entities.subject(fact.subject) if fact.subject else None)
        elif is_sold:
            yield dropping(fact, packs)
        else:
            yield replaced(fact, packs, revised(packs, of=None))

    def _is_asked_of(self, fact: Fact, packs: Phrase) -> bool:
        """Say whether "wants to put them in bags" only plans the bags that are asked for."""
        is_plan = has_mark(fact, Mark.PLAN, Mark.MUST) and Mark.QUESTION not in fact.marks
        asked = [p.noun for q in self.story.questions for p in phrases_in(q) if is_asked(p)]
        return bool(is_plan and fact.thing and fact.thing.pronoun) and packs.noun in asked

    def _contents(self, size: Phrase, thing: Phrase | None) -> Phrase | None:
        """Give the 6 of "boxes of 6" its noun: that of the things packed, or the story's one."""
        if size.noun:
            return size
        if thing and thing.of and self.fits(thing.noun, "own_stock"):
            thing = thing.of
        thing = thing and revised(thing, marks=without(thing.marks, Mark.EXCEPT))
        found = [self.kinds.goods(thing)] if thing else list(self.kinds.known)
        kinds = {goods.kind if goods.measure == COUNT else None for goods in found}
        kind = kinds.pop() if len(kinds) == 1 else None
        if kind and kind.members and all(self.fits(m.noun, "person") for m in kind.members):
            kind = PEOPLE  # "14 boys and 18 girls are put into teams of 4"
        if not (kind and kind.noun):
            return None
        return revised(size, noun=kind.noun, modifiers=kind.modifiers, plural=True)
