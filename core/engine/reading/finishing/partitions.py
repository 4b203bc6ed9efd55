"""Ties a total to its parts, where the story shows that they are all the parts that it has."""

from collections import defaultdict
from itertools import combinations

from core.engine.model.forms import COUNT, ENDS, Mode, Overlap, Sort, Thing
from core.engine.reading.draft import Draft, predicate
from core.engine.reading.marks import BESIDES, LATEST, Mark
from core.engine.reading.reference.contrasts import are_opposites, oppose
from core.engine.reading.reference.naming import words_of
from core.engine.reading.reference.pronouns import SEVERAL
from core.engine.reading.story import Story


def sort_out(story: Story) -> None:
    """Let the parts of a sorted group, and the questions about them, leave the group as it is."""
    for whole, *parts in story.sortings:
        if any(t.is_change and t.id > parts[-1].id for t in story.near(whole.what)):
            continue  # the story goes on, and so the parts are stocks
        asked = [lot for lot in story.drafts if lot.asked and lot.word]
        sorts = [(lot, part) for lot in asked for part in parts if _is_of_part(lot, part)]
        for first, second in combinations(parts, 2):
            for slot in first.slots.keys() & second.slots.keys() - {"what"}:
                oppose(story, first.slots[slot], second.slots[slot], always=True)
        for lot, _ in sorts:  # "in the break", told of the first part, holds for them all
            time, told = lot.slots.get("when"), parts[0].slots.get("when")
            if time and told and set(words_of(time)) <= set(words_of(told)):
                story.cite(lot.slots.pop("when"), by=lot)
        for lot, part in (*sorts, *zip(parts, parts, strict=True)):
            story.reframe(lot, "see", part.word)


def close_lists(story: Story) -> None:
    """Let "9 cows, 4 pigs and some goats" be all of the animals that were counted just before."""
    told = [lot for lot in story.told if lot.has_amount]
    whole, parts = next(iter(told), None), told[1:]
    if not (whole and whole.is_numbered and parts[1:] and all(lot.is_count for lot in told)):
        return
    is_list = len({lot.sentence for lot in parts}) == 1 and parts[-1].marked(Mark.SOME)
    are_sorts = all(story.overlaps(lot.what, whole.what) is Overlap.INSIDE for lot in parts)
    if is_list and are_sorts and not any(t.of or t.marked(*BESIDES, *LATEST) for t in parts):
        whole.whole = True


def _is_of_part(asked: Draft, part: Draft) -> bool:
    """Say whether a question is of a part's doing, or counts those who are in its place."""
    if asked.is_count and part.is_count:
        place = asked.slots.get("where")
        return place == part.slots.get("where") if place else asked.word == part.word != "be"
    return asked.word.removesuffix(" to") == part.word.removesuffix(" to")


def add_partitions(story: Story, lots: list[Draft]) -> None:
    """Add the sum of two opposite sorts, or of all the containers of a kind."""
    actual = [lot for lot in lots if lot.mode is Mode.ACTUAL and lot.what and lot.of is None]
    if story.allows("two_outcomes"):
        _by_opposites(story, [lot for lot in actual if lot.has_amount])
        _by_comparisons(story, [lot for lot in actual if not lot.asked])
        _by_containers(story, actual)
        _by_outcomes(story, [lot for lot in lots if lot.what and lot.of is None])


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
        is_inside = not first.is_count or total.is_count and {*_scope(first)} <= {*_scope(total)}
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


def _by_comparisons(story: Story, lots: list[Draft]) -> None:
    """Make the sorts that are only compared with each other add up to what there is "in all"."""
    for total in (lot for lot in lots if lot.is_numbered and lot.marked(Mark.TOTAL)):
        near = [lot for lot in story.near(total.what) if lot is not total and not lot.asked]
        sorts = {lot.what: lot for lot in near}
        are_compared = all(
            lot.whole
            and lot.marked(Mark.IMPLIED)
            and (predicate(lot), _scope(lot)) == (predicate(total), _scope(total))
            and story.overlaps(lot.what, total.what) is Overlap.INSIDE
            for lot in near
        )
        are_apart = all(story.overlaps.apart(*pair) for pair in combinations(sorts, 2))
        whole, pairs = total.what or Thing(), combinations(sorts, 2)
        is_pair = any(are_opposites(story.lexicon, one, other, whole) for one, other in pairs)
        if len(sorts) > 1 and are_compared and are_apart and not is_pair:
            story.assume("mentioned_total", total.span)
            parts = [lot.amount(total.main) for lot in sorts.values()]
            story.equate(total.amount(), parts, total.span)


def _by_outcomes(story: Story, lots: list[Draft]) -> None:
    """Make what is done and what is not add up to the whole, and so too the wins and the losses."""
    asked = [lot for lot in lots if lot.asked and lot.word]
    if len(asked) != 1 or asked[0].mode is not Mode.ACTUAL:
        return
    (lot,) = asked
    told = [t for t in story.near(lot.what) if t.has_amount and (t.is_numbered or not t.is_count)]
    ties = [t for t in told if story.lexicon.fits(t.word, "tying") and t.slots == lot.slots]
    ties = [t for t in ties if t.mode is Mode.ACTUAL and story.lexicon.fits(lot.word, "contesting")]
    pair = [t for t in told if t not in ties[:1]]
    if len(pair) != 2 or any(t.what != lot.what or t.main != COUNT or t.of for t in told):
        return
    if _is_whole_of(story, lot, *pair):
        whole, parts = lot, told
    elif not ties and _is_done_part(lot, *told):
        whole, parts = told[0], [told[1], lot]
    else:
        return
    story.assume("two_outcomes", lot.span)
    story.equate(whole.amount(COUNT), [part.amount(COUNT) for part in parts], lot.span)


def _is_whole_of(story: Story, asked: Draft, first: Draft, second: Draft) -> bool:
    """Say whether a question is of all the games won and lost, or the books read and unread."""
    if first.mode is not Mode.ACTUAL or not first.does("unclear", "idle"):
        return False
    if story.lexicon.fits(asked.word, "contesting"):
        is_alike = asked.slots == first.slots == second.slots and second.mode is Mode.ACTUAL
        return is_alike and story.lexicon.nouns.opposed(first.verb, second.verb)
    is_all = asked.is_count and not asked.marked(*LATEST)
    return is_all and first.marked(Mark.DEFINITE) and _is_undone(second, first)


def _is_done_part(asked: Draft, group: Draft, undone: Draft) -> bool:
    """Say whether a question is of those who came, given their group and those who did not."""
    is_group = group.mode is Mode.ACTUAL and not group.is_change or group.mode is Mode.REQUIRED
    ours, theirs = ({p for p in _scope(lot) if p[0] not in ENDS} for lot in (asked, undone))
    is_alike = theirs <= ours <= theirs.union(_scope(group))
    return is_group and is_alike and group.word != asked.word and _is_undone(undone, asked)


def _is_undone(lot: Draft, done: Draft) -> bool:
    """Say whether a lot is of those to which another's doing is not done, or is yet to be."""
    is_denied = lot.mode is Mode.DENIED and not lot.marked(Mark.PLAN, Mark.MUST)
    is_due = lot.mode is Mode.REQUIRED and lot.marked(Mark.STILL)
    return (is_denied or is_due) and (lot.word, lot.who) == (done.word, done.who)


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
