"""Divides an amount of the story by a rate: "how many boxes does she need?"."""

from core.engine.model.forms import COUNT, DURATIONS, MONEY, Amount, Mode, Sort, Thing
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft, noun_in, predicate
from core.engine.reading.marks import AHEAD, LATEST, Mark
from core.engine.reading.rates.applying import RateApplier
from core.engine.reading.rates.table import Rate

_USING = frozenset({"loses", "carries", "need", "unclear", "state"})  # these draw on a supply


def _is_of_rate(lot: Draft, scope: Draft) -> bool:
    """Say whether a lot tells of the doing and the doer that a rate is of."""
    is_verb = lot.verb == scope.verb or not (lot.verb and scope.verb)
    is_doer = lot.who == scope.who or not (lot.who and scope.who)
    return bool(scope.frame) and lot.frame == scope.frame and is_verb and is_doer


def _is_put_into(lot: Draft, groups: str) -> bool:
    """Say whether a lot is of things that are shared out, packed, or used to make the groups."""
    is_used = lot.marked(Mark.IMPLIED) and lot.does("loses") and lot.slots.keys() & {"doing", "for"}
    is_for = any(groups in (value.noun, *value.modifiers) for value in lot.slots.values())
    return bool(lot.does("share", "put") or is_used and groups and is_for)


def _may_have(owner: Thing, lot: Draft) -> bool:
    return not (lot.who and lot.who.sort is Sort.PERSON) or owner in (lot.who, lot.slots.get("to"))


class Groups(Component):
    """Answers how many groups, or how much time, an amount of the story makes at a rate."""

    def __init__(self, applier: RateApplier) -> None:
        super().__init__(applier.lots)
        self.applier, self.rates, self.references = applier, applier.rates, applier.references

    def count(self, lot: Draft) -> Amount | None:
        """Return the number of groups, or the time, that a rate makes of its supply."""
        matcher = self.applier.matcher
        rates = [rate for rate in self.rates.told if not rate.lot.is_numbered_in(rate.per)]
        rates = [
            r for r in rates if matcher.side(r, lot, lot.main) == r.per and matcher.is_about(lot, r)
        ]
        if not rates or lot.marked(Mark.MORE, Mark.LEFT) or self._is_told(lot, rates):
            return None
        is_done = lot.mode is Mode.ACTUAL and not lot.marked(*AHEAD)
        if is_done and rates[0].top == "money" and not rates[0].lot.frame:
            return None  # what was bought follows from what was paid
        rate = self.applier.choose(rates, lot.span)
        told = self.references.mentions(self._kind(rate, lot), rate.top, [rate.lot])
        told = [t for t in told if not self.apart(t.slots.get("when"), lot.slots.get("when"))]
        return self.applier.apply(rate, rate.top, self.supply(rate, lot), lot, told)

    def capacity(self, lot: Draft) -> Amount | None:
        """Answer "how many can sit in the cafe?" by the size of each table, and the tables."""
        is_taken_in = lot.does("state", "put", "make", "arrives") or self.fits(lot.word, "riding")
        if lot.mode is not Mode.POSSIBLE or not is_taken_in or lot.is_more:
            return None
        sizes = [r for r in self.rates.told if r.lot.word == "hold" and r.top == lot.main]
        sizes = [r for r in sizes if self.within(r.lot.what, lot.what) and not r.is_price]
        is_told = any(t.is_numbered for t in self.references.mentions(lot.what, lot.main))
        if len(sizes) != 1 or is_told or len(lot.measures) > 1 or not sizes[0].per_kind:
            return None
        (rate,), kind = sizes, sizes[0].per_kind
        if not (told := self.references.mentions(kind, COUNT)):
            return None
        self.references.check_no_subsets(told)
        many = self.references.all_of(kind, COUNT, lot.span, owner=lot.who)
        return self.applier.apply(rate, rate.per, many, lot, told)

    def _is_told(self, lot: Draft, rates: list[Rate]) -> bool:
        """Say whether the story tells of the amount itself, so that a total must answer."""
        if lot.main != COUNT:
            events = [t for t in self.story.told if not t.marked(Mark.RATE) and not t.whole]
            return any(predicate(t) == predicate(lot) and lot.main in t.measures for t in events)
        is_actual = lot.mode is Mode.ACTUAL
        told = [
            t
            for t in self.references.mentions(lot.what, COUNT)
            if t.is_numbered or is_actual and t.frame == lot.frame and not t.marked(Mark.CONTENTS)
        ]
        is_afforded = lot.mode in (Mode.POSSIBLE, Mode.REQUIRED) and any(
            r.top == "money" for r in rates
        )
        return any(t.frame == lot.frame or not is_afforded for t in told)

    def _kind(self, rate: Rate, lot: Draft) -> Thing | None:
        """Return the kind of the supply. "For the red pens" and "do the boys need" narrow it."""
        kind = MONEY if rate.top == "money" else rate.lot.what
        if kind and self.fits(kind.noun, "seating") and not self.references.is_told(kind):
            self.story.assume("one_seat_each", lot.span)
            kind = Thing(noun="person")
        for slot in ("who", "for", "with", "from"):
            if (value := lot.slots.get(slot)) and value.noun and value.sort is not Sort.PERSON:
                named = Thing(noun=value.noun, modifiers=value.modifiers)
                kind = named if self.within(named, kind) else kind
        return kind

    def supply(self, rate: Rate, lot: Draft) -> Amount:
        """Return the amount that is put into groups, or used up at a rate."""
        story, scope, span = self.story, rate.lot, lot.span
        if not rate.is_open:
            return scope.amount(rate.top)
        kind = self._kind(rate, lot)
        told = self.references.mentions(kind, rate.top, [scope])
        self.references.check_no_subsets(told)
        own = [found for found in told if _is_of_rate(found, scope)]
        if when := lot.slots.get("when"):
            own = [found for found in own if not self.apart(found.slots.get("when"), when)]
            if not (own and all(self.within(found.slots.get("when"), when) for found in own)):
                return story.unknown(span, story.usual_unit(rate.top, kind))
        is_output = rate.per in DURATIONS and not scope.does("loses")
        if own and (is_output or len(own) == len(told)):
            if all(noun_in(found, "doing") == lot.word for found in own):
                rate.suppose()
            return self.references.only(own, kind, rate.top, span)
        if told and [t for t in told if _is_put_into(t, lot.noun)] == told[-1:]:
            return told[-1].amount(rate.top)
        is_goal = told and all(found.mode is not Mode.ACTUAL for found in told)
        is_dealt = scope.word == "get" and noun_in(scope, "who") == rate.per  # "each room gets 7"
        if scope.frame and not (is_goal or is_dealt or scope.does(*_USING)):
            return scope.amount(rate.top)
        story.assume("all_shared", span)
        if scope.frame and self._is_recounted(kind, scope):
            return scope.amount(rate.top)
        if scope.frame:
            rate.suppose()
        owner = lot.who if lot.who and lot.who.sort is not Sort.PLACE else scope.who
        if owner and owner.sort is Sort.PERSON and not any(_may_have(owner, t) for t in told):
            return story.unknown(span, story.usual_unit(rate.top, kind))
        return self.references.all_of(kind, rate.top, span, owner=owner, besides=[scope])

    def _is_recounted(self, kind: Thing | None, scope: Draft) -> bool:
        """Say whether the story tells what is left after the event of a rate."""
        later = [lot for lot in self.story.told if lot.is_count and lot.id > scope.id]
        return any(t.marked(*LATEST) and self.within(t.what, kind) for t in later)
