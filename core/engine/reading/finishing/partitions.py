"""Ties a total to its parts, where the story shows that they are all the parts that it has."""

from collections import defaultdict
from itertools import combinations

from core.engine.model.forms import COUNT, Mode, Sort, Thing
from core.engine.reading.draft import Draft, predicate
from core.engine.reading.marks import Mark
from core.engine.reading.reference.contrasts import are_opposites
from core.engine.reading.reference.pronouns import SEVERAL
from core.engine.reading.story import Story


def add_partitions(story: Story, lots: list[Draft]) -> None:
    """Add the sum of two opposite sorts, or of all the containers of a kind."""
    actual = [lot for lot in lots if lot.mode is Mode.ACTUAL and lot.what and lot.of is None]
    if story.allows("two_outcomes"):
        _by_opposites(story, [lot for lot in actual if lot.has_amount])
        _by_containers(story, actual)


def _by_opposites(story: Story, lots: list[Draft]) -> None:
    """Make the boys and the girls add up to the children, and the right and the wrong answers."""
    kinds = dict.fromkeys(lot.what for lot in lots if lot.what)
    story.budget.spend(len(kinds) * len(lots))
    for whole in kinds:
        near = [lot for lot in lots if not story.overlaps.apart(lot.what, whole)]
        totals = [lot for lot in near if lot.what == whole and not lot.asked]
        sorts = {lot.what: lot for lot in reversed(near) if lot.what != whole}
        if len(totals) != 1 or len(sorts) != 2 or any(lot.is_change for lot in near):
            continue
        (total,), (first, second) = totals, sorts.values()
        scopes = {
            (lot.is_count or predicate(lot), *_scope(lot)) for lot in near if lot is not total
        }
        is_once = all(sum(t.what == k and t.is_numbered for t in near) <= 1 for k in sorts)
        is_inside = not first.is_count or total.is_count and _scope(total) == _scope(first)
        is_open = total.is_numbered and not (first.is_numbered and second.is_numbered)
        is_pair = len(scopes) == 1 and are_opposites(story.lexicon, first.what, second.what, whole)
        is_young = story.lexicon.fits(first.noun, "young_person") and story.lexicon.fits(
            second.noun, "young_person"
        )
        is_pair = is_pair and (is_young or all(story.overlaps.within(k, whole) for k in sorts))
        is_echo = any(lot.asked and lot.what and lot.what.members for lot in story.drafts)
        if is_once and is_inside and is_open and is_pair and not (total.whole or is_echo):
            story.assume("two_outcomes", total.span)
            parts = [lot.amount(total.main) for lot in (first, second)]
            story.equate(total.amount(), parts, total.span)


def _scope(lot: Draft) -> list[tuple[str, Thing]]:
    return sorted((slot, value) for slot, value in lot.slots.items() if slot != "what")


def _by_containers(story: Story, lots: list[Draft]) -> None:
    """Make what is in the first box and the second add up to what is in the two boxes."""
    inside: dict[tuple[str, Thing | None], dict[Thing, Draft]] = defaultdict(dict)
    for lot in lots:
        holder = lot.slots.get("holder")
        if lot.is_count and holder and holder.sort is not Sort.PERSON and holder.name != SEVERAL:
            inside[holder.noun, lot.what].setdefault(holder, lot)
    for (noun, kind), parts in inside.items():
        are_apart = all(story.overlaps.apart(*pair) for pair in combinations(parts, 2))
        if len(parts) > 1 and are_apart and (total := _total(story, noun, kind, len(parts))):
            story.assume("mentioned_total", total.span)
            amounts = [part.amount(total.main) for part in parts.values()]
            story.equate(total.amount(), amounts, total.span)


def _total(story: Story, noun: str, kind: Thing | None, many: int) -> Draft | None:
    """Return the lot of things that are put into so many containers, or whose holder has them."""
    told = [lot for lot in story.told if lot.what == kind and lot.has_amount]
    changes = [lot for lot in told if not lot.is_count]
    for lot in story.told:
        size = lot.measures.get(COUNT if lot.noun == noun else noun)
        if size is None or size.value != many or lot.marked(Mark.RATE):
            continue
        if lot.what == kind and lot.does("share", "put", "state") and changes in ([], [lot]):
            return lot
        alike = [t for t in told if t.slots.get("holder") == lot.slots.get("holder")]
        if lot.is_count and story.lexicon.fits(noun, "section") and len(alike) == 1 and not changes:
            return alike[0]
    return None
