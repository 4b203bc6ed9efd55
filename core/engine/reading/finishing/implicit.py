"""Adds the lots that a story takes for granted: untold changes and closing counts."""

from collections import defaultdict
from dataclasses import replace
from itertools import takewhile

from core.common.errors import NOWHERE
from core.engine.model.forms import MONEY, Amount, Sort, Thing
from core.engine.reading.draft import END, Draft
from core.engine.reading.finishing.occasions import is_late
from core.engine.reading.marks import Mark
from core.engine.reading.story import Story


def add_changes(story: Story, lots: list[Draft]) -> None:
    """Add an unknown change between "had 5" and "now has 9", if the story tells of none."""
    last: dict[tuple[Thing, Thing | None], Draft] = {}
    changes: dict[Thing, list[Draft]] = defaultdict(list)
    present = {lot.sentence for lot in story.told if lot.is_count and lot.marked(Mark.NOW)}
    for lot in sorted(lots, key=lambda lot: lot.at):
        is_told = lot.is_numbered or lot.does("attribute") or lot.marked(Mark.PRESUPPOSED)
        is_dated = "when" in lot.slots or lot.marked(Mark.NOW)
        is_told = is_told or lot.marked(Mark.IMPLIED) and is_dated and not lot.asked
        if lot.is_count and not lot.marked(Mark.PAST):
            is_told = is_told or _is_bygone(last.get((lot.slots["holder"], lot.what)))
        if lot.is_change:
            for party in lot.slots.values():
                changes[party].append(lot)
        elif lot.is_count and is_told and lot.of is None:
            holder = lot.slots["holder"]
            before, last[holder, lot.what] = last.get((holder, lot.what)), lot
            is_past_start = before and before.marked(Mark.PRESUPPOSED) and is_late(story, lot)
            if not (before and (is_past_start or _is_later(lot, before, lot.sentence in present))):
                continue
            if not _is_explained(story, lot, before, changes[holder]):
                change = Draft(lot.span, slots={"holder": holder, "what": lot.what or Thing()})
                story.add(story.reframe(change, "act"), story.before(lot))


def _is_bygone(count: Draft | None) -> bool:
    """Say whether a count is of "last year" or "yesterday", and so need not hold now."""
    when = count.slots.get("when") if count and count.marked(Mark.PAST, Mark.BYGONE) else None
    return when is not None and ("last" in when.modifiers or when.noun == "yesterday")


def _is_later(count: Draft, before: Draft, is_beside_now: bool) -> bool:
    """Say whether the text puts two counts of one stock at different times."""
    is_person = count.slots["holder"].sort is Sort.PERSON
    is_growing = count.does("attribute") and is_person and before.is_numbered
    is_now = count.marked(Mark.NOW) or (is_beside_now or is_growing) and not count.marked(Mark.PAST)
    is_dated = count.marked(Mark.AFTER) or before.slots.get("when") != count.slots.get("when")
    return is_dated or is_now and before.marked(Mark.PAST)


def _is_explained(story: Story, count: Draft, before: Draft, changes: list[Draft]) -> bool:
    since = takewhile(lambda change: change.at > before.at, reversed(changes))
    if count.what == MONEY:
        return any(change.what == MONEY or change.does("trade") for change in since)
    return any(not story.overlaps.apart(change.what, count.what) for change in since)


def add_closing_counts(story: Story, lots: list[Draft]) -> None:
    """Count each stock that loses something once more at the end, so that none is overdrawn."""
    changes = [lot for lot in lots if lot.is_change]
    lost = {(lot.slots.get("source"), lot.noun) for lot in changes if not lot.asked}
    buyers = {lot.who for lot in lots if lot.does("buy")}
    latest = max((lot.at for lot in changes), default=None)
    counts = sorted((lot for lot in lots if lot.is_count), key=lambda lot: lot.at)
    last = {(lot.slots["holder"], lot.what, lot.main): lot for lot in counts}
    for (holder, what, measure), lot in last.items():
        is_drawn_on = (holder, lot.noun) in lost or what == MONEY and holder in buyers
        if is_drawn_on and latest and lot.at < latest and lot.of is None:
            closing = lot.copy(whole=True, asked=True, marks=frozenset())
            story.add(closing, story.moment(END + 1)).amount(measure)


def unstate_numbers(story: Story) -> None:
    """Take away the words of each number that the reader supplied, since the text has none.

    One that is taken for granted keeps its value. One that was worked out, such as the hours of
    "from 9:00 to 11:00", is left to the relation that gives it.
    """
    for fact in list(story.facts):
        for found in list(fact.measures.values() if isinstance(fact, Draft) else fact.measures):
            if found.span != NOWHERE and found.span not in story.derived:
                continue
            plain = found._replace(span=None)
            if found.span != NOWHERE and found.span:
                plain = plain._replace(value=None)
                own, length = Amount(fact.id, found.name), story.derived[found.span]
                if each := found.unit.partition(" per ")[2]:
                    one = story.constant(1, found.span, story.lexicon.units.plural(each))
                    story.relate("each", found.span, top=length, per=one, by=own)
                else:
                    story.equate(own, length, found.span)
            if isinstance(fact, Draft):
                fact.measures[found.name] = plain
            else:
                story.facts[fact.id] = replace(fact, number=plain)
