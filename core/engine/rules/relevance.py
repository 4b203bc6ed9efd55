"""Checks that whatever the answer does not rest on has a stated reason to be left out.

A total has already judged each fact by its slots. This asks for more of the facts that the answer
does not use, because a number that goes unused is the usual sign of a misreading. The reasons are
fewest for an *echo*: an answer that only repeats one number of the text.
"""

from collections import Counter
from collections.abc import Iterator

from core.common.errors import Code, RefusalError, ambiguous
from core.engine.model.forms import (
    ASIDE,
    COUNT,
    MONEY,
    Lot,
    Measure,
    Mode,
    Relation,
    Sort,
    Thing,
)
from core.engine.model.grounds import IDLE_FACTS, TotalKind
from core.engine.model.proof import Proof
from core.engine.rules.echoes import is_beside_the_echo
from core.engine.rules.equations import Derivation
from core.engine.rules.idle_relations import IdleRelations
from core.engine.rules.support import members, stated_in

_STOPS = frozenset(".?!")


def check_relevance(derivation: Derivation, proof: Proof) -> None:
    """Refuse, pointing at the first fact that has no reason to be left out."""
    if IDLE_FACTS in derivation.totals.overlaps.lexicon.conventions:
        return
    relevance = _Relevance(derivation, proof)
    for fact in relevance.unexcused():
        message = "cannot tell what this does to the answer"
        raise RefusalError(Code.OUT_OF_GRAMMAR, message, fact.span)
    if relevance.repeats_the_total():
        raise ambiguous("this may ask for each sort, or for their sum", derivation.forms.question)
    if relevance.is_vacuous():
        raise ambiguous("this may be another name for what is told", derivation.forms.question)
    is_counted = any(lot.measure(COUNT) and lot.measure("days") for lot in relevance.behind)
    if proof.unit == "days" and proof.answer.denominator > 1 and is_counted:
        raise ambiguous("a part of a day may count as a whole one", derivation.forms.question)


class _Relevance(IdleRelations):
    """Finds the facts that need an excuse for being left out, and have none."""

    def unexcused(self) -> Iterator[Lot | Relation]:
        """Yield the facts that lack a reason. Those before the first number only set the scene."""
        facts, totals = self.forms.facts, self.totals
        opening = min(filter(None, self.stated), default=self.forms.question).start
        for view in totals.unread:
            lot = totals.lots[view.lot]
            if lot.span.end > opening and lot.id not in self.used and not lot.asked:
                yield lot
        aside = {n for r in self.forms.relations if r.name == ASIDE for n in members(r)}
        reminders = self.reminders() | aside | self._hypothetical()
        idle = [
            fact
            for fact in facts
            if fact.span.end > opening and (fact.id not in self.used or self.unused_in(fact))
            if fact.id not in reminders
        ]
        if idle:
            yield from self._without_excuse(idle)

    def _without_excuse(self, idle: list[Lot | Relation]) -> Iterator[Lot | Relation]:
        """Yield those of some unused facts that lack a reason, and then the unused relations."""
        joined, relations = self.joined(), self.forms.relations
        numbers = {fact.id for fact in idle if isinstance(fact, Relation) and self.unused_in(fact)}
        recounts = (
            {n for r in relations if r.name == "equal" for n in members(r)} & numbers & joined
        )
        for fact in idle:
            self.totals.budget.spend(len(self.behind))
            if fact.id not in recounts and self._lacks_excuse(fact, joined):
                yield fact
        for relation in relations:
            has_unused = not numbers.isdisjoint(members(relation))
            if has_unused and not self.is_idle_relation(relation, joined):
                yield relation

    def _lacks_excuse(self, fact: Lot | Relation, joined: set[int]) -> bool:
        """Say whether an unused fact may bear on the answer."""
        if isinstance(fact, Lot) and fact.id in self.totals.held and fact.noun in self.singled:
            return False  # the question is of one basket, however many there are
        # Without a total behind the answer, nothing has judged the fact.
        has_total = any(lot.whole and (lot.asked or stated_in(lot)) for lot in self.behind)
        is_wanted = self.is_in_question(fact) or not (has_total or self._is_aside(fact))
        if is_wanted and self.unused_in(fact):
            return True
        if isinstance(fact, Relation) or fact.asked or self._is_recounted(fact):
            return False
        is_delay = is_wanted and fact.id not in joined and self._may_take_time(fact)
        return is_delay or not self._is_excused(fact, joined)

    def _is_recounted(self, lot: Lot) -> bool:
        """Say whether a change with no number comes before counts that the answer starts from."""
        if stated_in(lot) or lot.mode is not Mode.ACTUAL or lot.id in self.totals.held:
            return False
        ends = {lot.slots.get(slot) for slot in ("holder", "source", "goal")}
        counts = [t for t in self.behind if t.id in self.totals.held and stated_in(t)]
        own = [count for count in counts if count.slots.get("holder") in ends]
        is_untold = not (lot.word or lot.measures or self.unused)  # both its counts are used
        return is_untold or bool(own) and all(count.at > lot.at for count in own)

    def _hypothetical(self) -> set[int]:
        """Return what a plain sum has no use for: plans, limits, and rates that fit nothing told.

        A total has judged all that happened. These tell only of what might, or of another measure.
        """
        found = set[int]()
        for lot in self.totals.lots.values() if self.is_sum else ():
            is_real = lot.mode is Mode.ACTUAL or lot.mode is Mode.DENIED and not self.is_moot(lot)
            is_vague = lot.mode is not Mode.DENIED and not (stated_in(lot) or lot.measures[1:])
            if not (is_real or is_vague or lot.id in self.used or self._may_apply(lot)):
                found.add(lot.id)
        for rate in self.forms.relations if self.is_sum else ():
            top = rate.slots["top"][0] if rate.name in ("rate", "each") else None
            is_price = top and top.measure == "money" and not self.is_measured("money")
            if top and (top.fact in found or is_price and top.fact in self.used):
                found.update((rate.id, rate.slots["by"][0].fact))
        return found

    def _may_apply(self, lot: Lot) -> bool:
        """Say whether a plan may be carried out, a limit is passed, or a rate fits a told lot."""
        is_stock = any(other.asked and other.id in self.totals.held for other in self.behind)
        if lot.mode is Mode.POSSIBLE and is_stock and self.traits(lot) & {"gains", "loses"}:
            return bool(stated_in(lot))
        if lot.mode is Mode.POSSIBLE and "state" in self.traits(lot):
            return any(m.value is None or m.value < self.answer for m in lot.measures)
        names = {_name(lot, measure) for measure in lot.measures if not measure.span}
        names -= {_name(other, measure) for other in self.behind for measure in other.measures}
        told = (other for other in self.totals.lots.values() if other.mode is Mode.ACTUAL)
        is_given = any(_name(other, m) in names for other in told for m in other.measures)
        return is_given or self._may_be_carried_out(lot)

    def repeats_the_total(self) -> bool:
        """Say whether "how many boys and girls" is answered by the count that was told of both."""
        asked = self.forms.facts[self.forms.target.fact]
        kind = asked.slots.get("what") if isinstance(asked, Lot) else None
        return bool(kind and kind.members) and any(
            measure.value == self.answer and self.overlaps.within(kind, lot.slots.get("what"))
            for lot in self.behind
            for measure in stated_in(lot)
        )

    def is_vacuous(self) -> bool:
        """Say whether the change that the question takes for granted comes to nothing."""
        judgement = self.totals.judgements.get((TotalKind.PARTS, self.forms.target.fact))
        return self.answer == 0 and judgement is not None and not self.totals.members(judgement)

    def _is_aside(self, fact: Lot | Relation) -> bool:
        """Say whether a fact is of others, or is a plain gain or count of other goods."""
        if isinstance(fact, Relation) or self.is_echo:
            return self._is_alike(fact)
        if self.is_of_prices() and "state" in self.traits(fact):
            return True
        is_goods = self.lexicon.nouns.is_goods(fact.noun) and len(fact.measures) == 1
        is_plain = bool({"state", "gains"} & self.traits(fact)) and not self.is_near(fact)
        is_measure = any(lot.measure(fact.noun) for lot in self.behind)
        return self._is_alike(fact) or is_goods and is_plain and not is_measure

    def _is_alike(self, fact: Lot | Relation) -> bool:
        """Say whether a fact is told as one behind the answer is, but of other things or people."""
        scopes = [
            self.forms.lot(r.slots["top"][0].fact) for r in self.rates if fact.id in members(r)
        ]
        lot = fact if isinstance(fact, Lot) else next(iter(scopes), None)
        slots = ("what",) if lot is fact else ("what", "who", "for")
        return lot is not None and any(
            (other.frame, other.verb) == (lot.frame, lot.verb)
            and any(self.overlaps.apart(lot.slots.get(s), other.slots.get(s)) for s in slots)
            for other in self.behind
            if other.frame or other.word == lot.word == "measure"
        )

    def _may_take_time(self, lot: Lot) -> bool:
        """Say whether time is asked for, and a lot is some other doing that may take part of it."""
        is_timed = self.lexicon.units.measure(self.forms.unit) == "time"
        is_other = all(lot.word != other.word for other in self.behind)
        return is_timed and is_other and "unclear" in self.traits(lot)

    def _is_excused(self, lot: Lot, joined: set[int]) -> bool:
        """Say whether a told lot has a reason to be left out, in whole or in part."""
        unused = self.unused_in(lot)
        if not all(self._may_idle(lot, measure) for measure in unused):
            return False
        words = lot.slots.get("what", Thing()).modifiers if self.scopes else ()
        is_unpriced = any(self.lexicon.fits(word, "price_term") for word in words)  # "one is free"
        if is_unpriced or self._may_be_carried_out(lot):
            return False
        if unused and self._may_matter(lot, is_joined=lot.id in joined):
            return False
        if lot.id not in joined and lot.of is None and self._may_add_to_it(lot):
            return False
        if not lot.frame or lot.id in joined or lot.of in self.used:
            return True
        return self._is_apart(lot) if lot.mode is Mode.ACTUAL else self._is_only_planned(lot)

    def _may_matter(self, lot: Lot, *, is_joined: bool) -> bool:
        """Say whether a lot's unused number may bear on an echo, or on a rate behind the answer."""
        if self.is_echo and not (lot.whole and is_joined or is_beside_the_echo(self, lot)):
            return True
        is_exception = lot.id not in self.used and self._may_be_an_exception(lot)
        return is_exception or not is_joined and self._may_limit_a_rate(lot)

    def _may_be_carried_out(self, lot: Lot) -> bool:
        """Say whether a plan may have been carried out by the time that the question is of.

        It may if it stands in the question's sentence, or is for a time that the question takes in.
        """
        is_plan = lot.mode is Mode.PLANNED and lot.id not in self.used and self.is_near(lot)
        between = self.forms.text[lot.span.end : self.forms.question.start]
        is_stock = any(other.asked and other.id in self.totals.held for other in self.behind)
        is_due = (
            "when" in lot.slots
            and not self.is_anothers(lot)
            and any(
                not self.overlaps.apart(lot.slots["when"], other.slots["when"])
                for other in self.behind
                if other.asked and other.frame == lot.frame and "when" in other.slots
            )
        )
        return is_plan and (is_due or is_stock and _STOPS.isdisjoint(between))

    def _may_limit_a_rate(self, lot: Lot) -> bool:
        """Say whether a count is of the things that a rate is of, and no total takes them in."""
        what, apart = lot.slots.get("what"), self.overlaps.apart
        totals = [other.slots.get("what") for other in self.behind if other.whole and other.asked]
        is_rated = any(kind and not apart(what, kind) for kind in self.scopes)
        is_judged = self.is_anothers(lot) or any(
            not apart(what, kind) or kind and kind.noun == lot.noun for kind in totals
        )
        is_priced = "trade" in self.traits(lot) or any(
            "trade" in self.traits(x) for x in self.behind
        )
        return is_rated and not (is_judged or is_priced)

    def _may_add_to_it(self, lot: Lot) -> bool:
        """Say whether a lot may belong in the answer although its slots say otherwise.

        Lizards are among "all the animals", and whoever reads a book reads pages.
        """
        what = lot.slots.get("what")
        if what is None or lot.whole and not stated_in(lot) or lot.mode is not Mode.ACTUAL:
            return False
        sizes = {m.name for other in self.behind for m in stated_in(other)} - self.lexicon.measures
        is_among = any(self.overlaps.within(what, Thing(noun=size)) for size in sizes - {COUNT})
        is_weighed = any(
            other.frame == "measure" and other.slots["holder"].sort is Sort.PLACE
            for other in self.behind
            if "holder" in other.slots
        )
        if (is_among or is_weighed) and "carries" in self.traits(lot):
            return True  # another boy joins the 3 who share, or a book is taken from a parcel
        return any(self._may_be_in(lot, what, other) for other in self.behind if other.asked)

    def _may_be_in(self, lot: Lot, what: Thing, asked: Lot) -> bool:
        """Say whether a lot's things may be among a question's doers, or have its pages."""
        group, kind = asked.slots.get("holder") or asked.slots.get("who"), asked.slots.get("what")
        is_doing = lot.word == asked.word and "unclear" in self.traits(lot)
        is_group = group and group.sort is Sort.GROUP and group.noun not in ("", what.noun)
        if (
            group
            and is_group
            and self.overlaps.within(what, Thing(noun=group.noun, modifiers=group.modifiers))
        ):
            return True
        is_section = kind and self.lexicon.fits(kind.noun, "section") and kind.noun != what.noun
        return bool(is_section) and is_doing and not self.is_anothers(lot)

    def _may_idle(self, lot: Lot, measure: Measure) -> bool:
        """Say whether one number of a lot may go unused.

        A lot's second number, as in "5 pens for 3 friends", must be of something told only there.
        """
        if len(stated_in(lot)) == 1 and lot.id not in self.used:
            is_size = measure.name != COUNT and measure.name not in self.lexicon.measures
            return not (is_size and self.is_of_interest(Thing(noun=measure.name)))
        if lot.mode is not Mode.ACTUAL or (lot.id in self.used and self.is_echo):
            return False
        if lot.id not in self.used:
            return any(other.frame == lot.frame for other in self.behind)
        told = Counter(
            _name(other, found)
            for other in self.totals.lots.values()
            for found in other.measures
            if found.span not in (None, measure.span) or other.mode is Mode.SUPPOSED
            if other.frame != lot.frame or other.mode is not lot.mode
        )
        is_second = measure.name not in (COUNT, "money") or "trade" in self.traits(lot)
        return is_second and not told[_name(lot, measure)]

    def _is_only_planned(self, lot: Lot) -> bool:
        """Say whether a lot that has not happened can have no bearing on the answer."""
        what, stated = lot.slots.get("what"), stated_in(lot)
        if not self.is_near(lot) or self.is_anothers(lot):
            return True
        if self.is_parallel(lot) and (stated or len(lot.measures) > 1):
            return True
        return (
            lot.mode in (Mode.PLANNED, Mode.REQUIRED)
            and isinstance(self.forms.facts[self.forms.target.fact], Lot)
            and (bool(stated) or what != MONEY)
            and all(other.mode is Mode.ACTUAL for other in self.behind)
        )

    def _is_apart(self, lot: Lot) -> bool:
        """Say whether a lot that has happened is of other things or people than the answer."""
        what, stated, traits = lot.slots.get("what"), stated_in(lot), self.traits(lot)
        is_money = self.overlaps.within(what, MONEY)
        is_worth = lot.measure("money") and "trade" not in traits and not is_money
        if is_worth and self.is_of_interest(MONEY):
            return False  # goods that are given by their worth
        if not self.is_near(lot) or self.is_anothers(lot):
            return True
        is_repacked = what and any(
            "gains" in traits or not self.lexicon.fits(known.noun, "packaging")
            for known in self.kinds
            if known and self.packs(known, what)
        )
        if self._may_be_an_exception(lot) or is_repacked:
            return False
        if any(other.word not in self.lexicon.verbs.senses for other in self.behind if other.verb):
            return self.is_parallel(lot)  # a verb that no page lists may be this one's synonym
        is_summary = lot.whole and "state" not in traits
        is_idle = "idle" in traits or is_summary or what is None or lot.of is not None
        return bool(stated) or is_idle or self.is_parallel(lot)

    def _may_be_an_exception(self, lot: Lot) -> bool:
        """Say whether a lot tells of the very doing that a rate behind the answer is of."""
        for other in self.behind:
            is_same = not any(
                self.overlaps.apart(lot.slots.get(slot), other.slots[slot])
                for slot in ("what", "who", "when")
                if slot in other.slots
            )
            is_supposed = other.mode is not Mode.ACTUAL and other.frame
            is_measured = any(other.measure(measure.name) for measure in stated_in(lot))
            is_again = not stated_in(lot) and lot.word == other.word and "event" in self.traits(lot)
            is_dated = not {"when", "every", "per"}.isdisjoint(lot.slots)
            if is_same and (is_supposed and is_measured or is_again and is_dated):
                return True
        return False


def _name(lot: Lot, measure: Measure) -> str:
    """Return what a measure is of: the noun for a count, and otherwise the measure's name."""
    what = lot.slots.get("what")
    return what.noun if what and measure.name == COUNT else measure.name
