"""Knows a clause that only points at an event which was told before: "after she ate the figs"."""

from core.common.errors import ambiguous, unsupported
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft, noun_in, predicate
from core.engine.reading.marks import Mark


class Retellings(Component):
    """Tells a clause of time that names an earlier event from one that brings a new one."""

    def is_retold(self, lot: Draft) -> bool:
        """Say whether a lot is an earlier one. Note the moment, if a question asks of it."""
        story = self.story
        if not self._may_point_back(lot):
            return False
        story.budget.spend(len(story.told))
        told = [found for found in story.told if self._may_be_same(found, lot)]
        if told and lot.is_numbered:
            self._check_other_amount(lot, told)
            return False
        if told:
            self._check_latest(lot, told)
        elif not lot.is_numbered:
            told = [found for found in story.told if noun_in(found, "doing") == lot.word]
        if lot.marked(Mark.BEFORE):
            self._note_moment(lot, told)
        if told:
            self.cite(lot.word, *lot.slots.values())
        return bool(told)

    def _may_point_back(self, lot: Draft) -> bool:
        """Rule out "after a boy leaves" and "before some came", which tell of new events."""
        if lot.is_count or not (self.story.told and lot.marked(Mark.AFTER, Mark.BEFORE, Mark.WHEN)):
            return False
        count, is_known = lot.measures.get(lot.main), lot.marked(Mark.INDIVIDUAL, Mark.DEFINITE)
        is_one = count and count.value and not (count.span or is_known)
        return not (is_one or lot.marked(Mark.SOME) and not lot.marked(Mark.TRAILING))

    def _check_other_amount(self, lot: Draft, told: list[Draft]) -> None:
        """Refuse an event that is just like an earlier one, even in its amount."""
        values = [found.measures[lot.main].value for found in told if lot.main in found.measures]
        if lot.main in lot.measures and lot.measures[lot.main].value in values:
            raise ambiguous("this may be the event that was told before, or another", lot.span)

    def _check_latest(self, lot: Draft, told: list[Draft]) -> None:
        """Refuse a clause that points past later events."""
        events = [found for found in self.story.told if not found.is_count]
        since = [t for t in events if t.id > told[-1].id and t.is_change and t.has_amount]
        is_midway = lot.marked(Mark.TRAILING) and told not in (events, events[-1:])
        is_midway = is_midway and not (lot.marked(Mark.BEFORE) and told == events[:1])
        if is_midway or since and lot.marked(Mark.AFTER):
            raise unsupported("a question about a moment in the middle of the story", lot.span)

    def _note_moment(self, lot: Draft, told: list[Draft]) -> None:
        """Note the event that a question's "before" names."""
        if lot.marked(Mark.TRAILING) or told and self.story.is_in_question(lot.span):
            if not (told or lot.is_numbered):
                raise unsupported("the moment that the question names", lot.span)
            self.story.asked_before = told[0] if told else lot
            lot.marks |= {Mark.EARLIER}

    def _may_be_same(self, told: Draft, lot: Draft) -> bool:
        is_named = lot.word in (told.word, told.word.partition(" ")[0])  # "cut", for "cut off"
        is_alike = (is_named or predicate(told) == predicate(lot)) and lot.who in (None, told.who)
        is_new = told.sentence == self.story.sentence or lot.marked(Mark.MORE, Mark.ANOTHER)
        if lot.does("buy") and told.does("pay") and lot.who in (None, told.who):
            return not is_new and self.within(told.slots.get("for"), lot.what)
        slots = ("what", "to", "from", "for", "when", "where")
        is_other = any(self.apart(told.slots.get(slot), lot.slots.get(slot)) for slot in slots)
        return is_alike and not (is_new or is_other)
