"""Restores what a clause leaves to the story before it: "gave 5 back", "that is twice as many"."""

from collections.abc import Iterator

from core.common.errors import MisreadingError
from core.engine.model.forms import COUNT, Sort
from core.engine.model.statements import Fact, Phrase, Role, revised
from core.engine.reading.edits import each_of, phrase_in, replaced
from core.engine.reading.lots import Lots
from core.engine.reading.stage import Stage


class Ellipses(Stage):
    def __init__(self, lots: Lots) -> None:
        super().__init__(lots)
        self.last: Fact | None = None  # the clause before this one

    def restored(self, fact: Fact) -> Iterator[Fact]:
        """Yield a clause in full, after any size of containers that it tells in passing."""
        if "question" not in fact.marks:
            fact = self._compared(fact) or self._returned(fact) or fact
        self.last = fact
        yield from self._with_size(fact)

    def _compared(self, fact: Fact) -> Fact | None:
        """Read "that is twice as many as Bo has" as said of the one amount that has been told."""
        last, subject, thing, told = self.last, fact.subject, fact.thing, self.story.told
        if not (last and subject and subject.pronoun == "that" and fact.verb == "be"):
            return None
        is_multiple = thing and thing.factor and "as" in thing.marks and not thing.noun
        if thing and (thing.noun in ("time", "occasion") or is_multiple and not fact.roles):
            raise MisreadingError("this is only a part of a comparison", fact.span)
        if not (thing and is_multiple):
            return None
        rivals = [p for r in fact.roles for p in (r.phrase, *(c.subject for c in r.clauses)) if p]
        if not all(rival.name for rival in rivals):
            return None
        is_plain = [r.name for r in fact.roles] == ["than"] and "not" not in fact.marks
        if not (is_plain and last.subject and last.thing and last.thing.number) or last.per:
            return None
        if len(told) != 1 or not told[0].is_numbered or last.thing.marks:
            return None
        amount = revised(last.thing, span=thing.span, number=None, factor=thing.factor)
        amount = revised(amount, marks=thing.marks)
        return revised(last, span=fact.span, thing=amount, roles=(*last.roles, *fact.roles))

    def _returned(self, fact: Fact) -> Fact | None:
        """Name the receiver of "Bo gave 5 back", if Bo was given things once, and just now."""
        if fact.verb != "give back" or fact.roles or not (fact.subject and fact.subject.name):
            return None
        who, told = self.cast.party(fact.subject), self.story.told
        gifts = [lot for lot in told if lot.slots.get("to") == who or lot.who == who]
        if len(gifts) != 1 or gifts != told[-1:] or "gives" not in gifts[0].traits:
            return None
        giver = gifts[0].who
        if giver is None or giver == who or giver.sort is not Sort.PERSON or not giver.name:
            return None
        self.cite(fact.verb)
        return revised(fact, verb="give", roles=(Role("to", Phrase(name=giver.name)),))

    def _with_size(self, fact: Fact) -> Iterator[Fact]:
        """Read "packs them in boxes of 6" as "each box holds 6", and the packing."""
        packs, thing = phrase_in(fact, "in", "into"), fact.thing
        size = packs.of if packs and packs.plural and not packs.number else None
        is_packing = size and size.number and thing and self.traits(fact) & {"put", "share"}
        is_done = not ({"not", "plan", "attempt"} & {*fact.marks} or fact.per)
        if not (is_packing and is_done and packs and size and thing) or packs.modifiers:
            yield fact
            return
        goods = self.kinds.goods(thing)
        if goods.measure != COUNT or not (goods.kind and goods.kind.noun) or size.noun:
            yield fact
            return
        each = each_of(packs, of=None)
        held = revised(size, noun=goods.kind.noun, modifiers=goods.kind.modifiers, plural=True)
        yield Fact(fact.span, each, "hold", held, (), each)
        yield replaced(fact, packs, revised(packs, of=None))
