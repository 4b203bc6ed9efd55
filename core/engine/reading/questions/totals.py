"""A question that describes a lot: its total, or what a need or a rate makes it."""

from core.common.errors import ambiguous, unsupported
from core.engine.model.forms import DURATIONS, Amount, Mode, Thing
from core.engine.model.statements import Fact, Phrase, Role, revised
from core.engine.reading.amounts.descriptions import Amounts
from core.engine.reading.amounts.parts import Parts
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft, noun_in, predicate
from core.engine.reading.marks import LATEST, Mark
from core.engine.reading.phrases import (
    dropping,
    has_mark,
    has_number,
    is_definite,
    phrases_in,
    replaced,
    role,
)
from core.engine.reading.questions.complements import Complements
from core.engine.reading.questions.last_groups import LastGroups
from core.engine.reading.questions.needs import Needs
from core.engine.reading.questions.remainders import Remainders
from core.engine.reading.questions.shares import Shares
from core.engine.reading.reference.pronouns import SEVERAL

_DURING = ("in", "for", "over", "during", "across")


def _is_aim(found: Role) -> bool:
    return found.name == "doing" and found.phrase is not None and Mark.PURPOSE in found.phrase.marks


def _has_own_amount(lot: Draft) -> bool:
    """Say whether a question gives an amount itself: "for 5 cakes"."""
    return any(m.value is not None and m.name != lot.main for m in lot.measures.values())


def _is_further(fact: Fact) -> bool:
    """Say whether a question's own amount is besides the story's: "for 5 more cakes"."""
    return any(p.number and has_mark(p, Mark.MORE, Mark.ANOTHER) for p in phrases_in(fact))


class TotalQuestions(Component):
    """Answers a question that describes a lot, such as "how many pens does Ann have?"."""

    def __init__(self, amounts: Amounts, parts: Parts) -> None:
        super().__init__(amounts.lots)
        self.amounts, self.parts = amounts, parts
        self.rates, self.references = amounts.rates, amounts.references
        self.routes = amounts.routes
        self.remainders, self.complements = Remainders(self.routes), Complements(self.references)
        self.shares = Shares(parts)
        amounts.part = self.shares.part
        self.needs = Needs(amounts, self.remainders)
        self.last_groups = LastGroups(self.routes)

    def of(self, fact: Fact, asked: Phrase) -> Amount:
        """Return the amount that a phrase of a question asks for."""
        aim = next((found.phrase for found in fact.roles if _is_aim(found)), None)
        is_needed = Mark.MUST in fact.marks or "need" in self.traits(fact)
        if aim and is_needed and (found := self.needs.to_reach(dropping(fact, aim), aim)):
            return found
        if found := self.last_groups.of(fact, asked):
            return found
        is_object, fact = fact.thing is asked, self._plain(fact, asked)
        lot, thing = self.lots.describe(fact), fact.thing
        self._look_inside(lot)
        self._check_moment(lot)
        self.cite(lot.word, *lot.slots.values())
        if thing and not (is_object or thing.number) and (found := self._for_all(lot, thing)):
            return found
        is_running = lot.marked(Mark.TOTAL) or role(fact, "after") and not lot.is_count
        if is_running and _has_own_amount(lot) and _is_further(fact):
            raise ambiguous("this may or may not take in what came before", lot.span)
        is_more = Mark.MORE in asked.marks
        is_short = is_more and _has_own_amount(lot) and not _is_further(fact)
        return (
            self._undone(lot, aim)
            or self.needs.still_needed(lot, is_more)
            or (self.needs.short_of(lot) if is_short and lot.mode is Mode.REQUIRED else None)
            or (self.remainders.room(lot) or self.last_groups.to_even(lot) if is_more else None)
            or self._whole_or_rest(lot)
        )

    def _undone(self, lot: Draft, aim: Phrase | None) -> Amount | None:
        """Answer a question of what is not done: a way still to go, or the rest of a task."""
        is_ahead = lot.mode is Mode.REQUIRED and lot.marked(Mark.MORE, Mark.STILL, Mark.LEFT)
        is_task, is_way = aim and lot.is_count, lot.main == "length" and lot.what is None
        if is_way and (is_ahead or is_task) and (found := self.remainders.rest_of_route(lot)):
            return found
        if aim and is_task and not aim.of:  # "left to read"
            lot.marks |= {Mark.TOTAL} if role(aim, "total") else set()
            return self.needs.left_to_do(lot, aim.noun)
        if lot.mode is not Mode.DENIED:
            return None
        duties = [t for t in self.story.told if t.mode is Mode.REQUIRED and t.is_numbered]
        if predicate(lot) in map(predicate, duties):
            return self.needs.left_to_do(lot, lot.word)
        return self.remainders.not_done(lot)

    def _whole_or_rest(self, lot: Draft) -> Amount:
        """Answer with what a sharing leaves or gives, with a whole task, or else with the total."""
        return (
            self.remainders.left_over(lot)
            or self.complements.of(lot)
            or self.amounts.shares.of_one_sharer(lot)
            or self.needs.whole_task(lot)
            or self._total(lot)
        )

    def _check_moment(self, lot: Draft) -> None:
        """Refuse to say what was needed, or could fit, at a moment before the story's last step."""
        steps = [
            t for t in self.story.told if t.has_amount and t.mode is Mode.ACTUAL and t.does("event")
        ]
        if not steps or lot.mode not in (Mode.REQUIRED, Mode.POSSIBLE):
            return
        times = [lot.landmark, *(v for s, v in lot.slots.items() if s not in ("who", "what"))]
        earlier = {noun_in(step, "when") for step in steps} - {noun_in(steps[-1], "when"), ""}
        is_dated = any(
            time and earlier & {time.noun, *time.modifiers, (time.owner or time).noun}
            for time in times
        )
        if (
            is_dated
            and lot.marked(Mark.PAST)
            or lot.marked(Mark.START, Mark.EARLIER)
            or self.story.asked_before
        ):
            raise unsupported("a question about a moment in the middle of the story", lot.span)

    def _plain(self, fact: Fact, asked: Phrase) -> Fact:
        """Restate a question without "with the rest", "see" or "keep", and with its times known."""
        for found in fact.roles:
            means = found.phrase if found.name == "with" else None
            if (
                means
                and not has_number(means)
                and (self.measure(means) == "money" or Mark.REST in means.marks)
            ):
                fact = dropping(fact, found, "that")
            elif found.phrase and found.name in _DURING and self._are_the_times(found.phrase):
                fact = replaced(fact, found.phrase, revised(found.phrase, determiner="the"))
        if fact.verb == "see" and self.fits(asked.noun, "inborn") and self._sees_all(fact, asked):
            return revised(fact, subject=None, verb="have")
        if fact.verb == "keep" and not any(lot.word == "keep" for lot in self.story.told):
            self.cite(fact.verb)
            return revised(fact, verb="have", marks=(*fact.marks, Mark.LEFT))
        return fact

    def _sees_all(self, fact: Fact, parts: Phrase) -> bool:
        """Say whether one who is asked of legs saw all that is counted, and so sees its legs."""
        who = self.entities.resolve(fact.subject) if fact.subject else None
        seen = [lot for lot in self.story.told if lot.is_numbered]
        if not who or any((t.word, t.who) != ("see", who) or t.noun == parts.noun for t in seen):
            return False
        self.cite(fact.verb, who)
        return True

    def _are_the_times(self, phrase: Phrase) -> bool:
        """Say whether "2 weeks" are the story's "last week" and "this week"."""
        times = [
            lot.slots.get("when") if lot.mode is Mode.ACTUAL else None
            for lot in self.story.told
            if lot.has_amount
        ]
        is_timed = any(name in DURATIONS for lot in self.story.told for name in lot.measures)
        are_units = all(time and self.fits(time.noun, phrase.noun) for time in times)
        is_all = phrase.number is not None and phrase.number.value == len(set(times)) > 1
        return is_all and are_units and self.measure(phrase) in DURATIONS and not is_timed

    def _look_inside(self, lot: Draft) -> None:
        """Take what is "on the shelves" for what the story's shelves hold."""
        where = lot.slots.get("where") or lot.who
        if not (lot.is_count and where and where.name == SEVERAL):
            return
        kind = Thing(noun=where.noun, modifiers=where.modifiers)
        told = self.references.mentions(lot.what, lot.main)
        is_filled = any(containers.noun == where.noun for containers in self.rates.filled)
        if lot.marked(Mark.LEFT):  # whatever has gone, has gone from them
            told = [t for t in told if not (t.does("loses") and t.slots.keys() <= {"who", "what"})]
        if is_filled and all(t.of and self.within(t.of.what, kind) for t in told):
            self.cite(lot.slots.pop("where", None), lot.slots.pop("who", None))

    def _for_all(self, lot: Draft, things: Phrase) -> Amount | None:
        """Answer "how long will it take to cook the rest?" by a rate and an amount of the story."""
        name, is_rest = (
            next((m for m in lot.measures if m != lot.main), ""),
            self.parts.is_rest(things),
        )
        if not (name and lot.what and (is_rest or is_definite(things))):
            return None
        same = [
            t for t in self.story.told if predicate(t) == predicate(lot) and not t.marked(Mark.RATE)
        ]
        is_past = lot.mode is Mode.ACTUAL and lot.marked(Mark.PAST)
        given = lot.measures[name]
        if (
            is_past
            and any(lot.main in t.measures for t in same)
            or not self.routes.to_scale(lot, given)
        ):
            return None
        scopes = [rate.lot for rate in self.rates.told]
        for rate in self.rates.told:
            rate.suppose()
        if is_rest or "finish" in lot.span.of(self.story.text):
            marks = lot.marks | {Mark.STILL}
            rest = lot.copy(main=name, measures={name: given}, marks=marks, mode=Mode.REQUIRED)
            supplied = self.needs.left_to_do(rest, lot.word)
        else:
            supplied = self.references.all_of(lot.what, name, lot.span, besides=scopes)
        return self.routes.by_rate(
            lot, given, supplied, self.references.mentions(lot.what, name, scopes)
        )

    def _total(self, lot: Draft) -> Amount:
        """Return how many there are: as told, as the rest of a whole, or as groups."""
        told = self.references.mentions(lot.what, lot.main)
        for inside in told:
            if inside.marked(Mark.CONTENTS) and inside.of in told:
                raise ambiguous("these may be counted besides what they go with", inside.span)
        is_done = any(t.mode is Mode.ACTUAL and t.frame == lot.frame for t in told)
        if is_done and lot.marks >= {Mark.ABLE, Mark.PAST} and not self.rates.told:
            lot.mode = Mode.ACTUAL  # what she was able to do is what she did
        if told and self._is_of_all_mentioned(lot, told):
            return self.references.all_of(lot.what, lot.main, lot.span)
        if not _has_own_amount(lot) and (found := self.shares.sort(lot) or self.routes.of(lot)):
            return found
        if lot.does("travel"):
            self._check_journeys(lot)
        return self.amounts.of_lot(lot)

    def _is_of_all_mentioned(self, lot: Draft, told: list[Draft]) -> bool:
        """Say whether a bare "how many are there?" is of things that are only acted on."""
        is_due = all(t.mode is Mode.REQUIRED and t.does("act") and t.who == lot.who for t in told)
        slots = {"what", "who"} if is_due else {"what"}  # one has the sums that one has to do
        is_bare = lot.slots.keys() <= slots and len(lot.measures) == 1
        is_anywhere = is_bare and lot.is_count and not lot.marked(*LATEST)
        return is_anywhere and not any(t.is_count or t.is_change for t in told)

    def _check_journeys(self, asked: Draft) -> None:
        """Refuse a total of travel if the traveller then goes somewhere, by an untold way."""
        has_set_out = False
        for lot in self.story.told:
            if not self.apart(lot.who, asked.who):
                if has_set_out and lot.marked(Mark.INDIVIDUAL) and lot.does("moves", "carries"):
                    raise unsupported("a journey whose length is not told", lot.span)
                has_set_out = has_set_out or lot.does("travel") and lot.is_numbered
