"""Gives a lot another frame, or makes it a whole, where the rest of the story calls for that."""

from collections import defaultdict
from itertools import combinations, pairwise, product

from core.common.errors import ambiguous
from core.engine.model.forms import (
    CIRCUMSTANCES,
    COUNT,
    MONEY,
    Amount,
    Measure,
    Mode,
    Overlap,
    Sort,
    Thing,
)
from core.engine.reading.draft import END, Draft, noun_in, predicate
from core.engine.reading.lots.senses import may_describe
from core.engine.reading.marks import LATEST, Mark
from core.engine.reading.reference.naming import members_of, with_modifiers
from core.engine.reading.reference.pronouns import SEVERAL
from core.engine.reading.story import Story
from core.engine.wording import named

# An event with one of these has a time of its own.
_DATING = frozenset(
    {Mark.LATER, Mark.EARLIER, Mark.START, Mark.NOW, Mark.ALREADY, Mark.AFTER, Mark.BEFORE}
    | {Mark.TOTAL, Mark.RATE, Mark.TRAILING}
)
_WHICH_SIZE = "the text does not say what this does to the thing that was measured"
_BESIDES = (Mark.LATER, Mark.ALSO, Mark.MORE, Mark.ANOTHER)  # a sum with one is no trade's price


def as_arrangements(story: Story) -> None:
    """Read "she was placing her pens in rows" as a count of the pens that she has."""
    for lot in story.told:
        is_hers = lot.owner and lot.owner == lot.who and not lot.is_numbered_in(lot.main)
        is_placing = lot.does("put") and lot.marked(Mark.PROGRESSIVE) and "to" in lot.slots
        if is_hers and is_placing and story.lexicon.fits(lot.slots["to"].noun, "formation"):
            story.cite(lot.slots.pop("to"), by=lot)
            story.reframe(lot, "have").whole = False
            lot.marks |= {Mark.IMPLIED}


def as_undated(story: Story) -> None:
    """Let "by noon she had sold 5" be a plain sale, if the story has no other and no other time."""
    for lot in story.told:
        deadline = lot.slots.get("by")
        if not (deadline and deadline.sort is Sort.KIND and lot.does("event")):
            continue
        is_time = story.lexicon.fits(deadline.noun, "time") or deadline.noun == "end"
        is_only = not any(t is not lot and t.frame == lot.frame for t in story.told)
        is_dated = any({"by", "when"} & t.slots.keys() for t in story.drafts if t.asked)
        if is_time and is_only and not is_dated and lot.mode is Mode.ACTUAL:
            story.cite(lot.slots.pop("by"), by=lot)
            lot.marks -= {Mark.ANTERIOR}


def as_summaries(story: Story) -> None:
    """Let "she was selling pies at the fair" sum up what follows, with the fair as its setting."""
    counted: set[str] = set()
    last_more = {lot.frame: lot.id for lot in story.told if lot.is_more}
    parents = {lot.of for lot in story.told}
    for position, lot in enumerate(story.told):
        if lot.is_numbered:
            counted.add(lot.frame)
        if lot.is_count or lot.marked(Mark.IMPLIED):
            continue
        if lot.frame in counted and not lot.marked(Mark.TOTAL):
            lot.whole = False  # it is told after the amounts, and so goes on from them
        if lot.is_numbered or lot.mode is not Mode.ACTUAL:
            continue
        is_heading = not counted and _is_heading(story, lot)
        if is_heading or _is_spelled_out(story, lot, story.told[position + 1 : position + 3]):
            lot.whole, lot.further = True, False
        if lot.whole:
            is_opening = not counted and last_more.get(lot.frame, lot.id) <= lot.id
            _sum_up(story, lot, is_scene=is_opening and lot not in parents)


def _sum_up(story: Story, lot: Draft, *, is_scene: bool) -> None:
    """Make a lot a summary, and its circumstances the setting of the story."""
    lot.marks |= {Mark.SUMMARY}
    if is_scene and len(lot.measures) < 2 and lot.frame != "unknown":
        story.reframe(lot, "see", "set the scene").whole = False
    for slot in CIRCUMSTANCES:
        if slot in lot.slots and not story.lexicon.fits(lot.slots[slot].noun, "time"):
            story.add_setting(lot.slots.pop(slot), lot)


def _is_heading(story: Story, lot: Draft) -> bool:
    """Say whether the first event with an amount is that of "she picked plums", told in full."""
    events = [t for t in story.told if t.has_amount and t.does("event") and t.of is None]
    is_one = any(measure.value for measure in lot.measures.values())
    if not (events and lot.what) or lot.has_amount or is_one:
        return False
    first = events[0]
    is_alike = predicate(first) == predicate(lot) or first.does("gains") and lot.does("gains")
    is_retold = first.sentence > lot.sentence and not first.marked(Mark.AGAIN, *_BESIDES)
    is_there = all(
        first.slots.get(slot) in (None, lot.slots.get(slot)) for slot in ("who", "when", "from")
    ) and (len(events) > 1 or first.slots.get("where") in (None, lot.slots.get("where")))
    is_paid = lot.does("trade") and not first.does("trade")
    return (
        is_alike
        and is_retold
        and is_there
        and not is_paid
        and story.overlaps.within(first.what, lot.what)
    )


def _is_spelled_out(story: Story, lot: Draft, pair: list[Draft]) -> bool:
    """Say whether the next two lots tell of which sorts "she bought some toys" were."""

    def is_sort(other: Draft) -> bool:
        goods = other.slots.get("for", other.what) if other.frame == "pay" else other.what
        is_apart = other.sentence > lot.sentence and not other.marked(
            Mark.LATER, Mark.ALSO, Mark.MORE
        )
        is_hers = other.who == lot.who
        return is_hers and is_apart and story.overlaps(goods, lot.what) is Overlap.INSIDE

    is_alike = len(pair) == 2 and pair[0].frame == lot.frame
    return is_alike and lot.marked(Mark.SOME) and all(map(is_sort, pair))


def as_carried(story: Story) -> None:
    """Take the money in someone's wallet for their money, if the story puts it nowhere else."""
    sums = [lot for lot in story.drafts if lot.what == MONEY]
    purses = [
        lot for lot in sums if lot.is_count and story.lexicon.fits(noun_in(lot, "where"), "purse")
    ]
    is_elsewhere = any(
        lot.is_count and lot.is_numbered and not lot.marked(*LATEST)
        for lot in sums
        if lot not in purses
    )
    if (
        len({noun_in(lot, "where") for lot in purses}) != 1
        or is_elsewhere
        or not story.allows("one_place")
    ):
        return
    is_filled = any(
        noun_in(lot, end) == noun_in(purses[0], "where") for lot in sums for end in ("to", "from")
    )
    is_gained = any(lot.does("gains", "gives") for lot in sums)
    if is_filled or is_gained or not all(lot.who or lot.slots["where"].owner for lot in purses):
        return
    story.assume("one_place", purses[0].span)
    for lot in purses:
        story.cite(purse := lot.slots.pop("where"), by=lot)
        lot.slots["who"] = lot.who or purse.owner or purse
    for lot in sums:
        if lot.is_count and lot.slots.keys() == {"what"}:
            lot.slots["who"] = purses[0].slots["who"]


def as_done_by_then(story: Story) -> None:
    """Let "by noon" only date an event, if no other one of its sort could take it in."""
    for lot in story.told:
        time = lot.slots.get("by")
        if time and story.lexicon.fits(time.noun, "time") and lot.does("event") and lot.of is None:
            alike = [
                t for t in story.told if (t.frame, t.mode, t.of) == (lot.frame, lot.mode, None)
            ]
            if alike == [lot] and "when" not in lot.slots and lot.mode is Mode.ACTUAL:
                for part in (t for t in story.told if t is lot or t.of is lot):
                    part.slots["when"] = part.slots.pop("by")


def as_occasions(story: Story) -> None:
    """Let "after he painted" only date a count, if the question asks what changed before it."""
    if not any(
        lot.asked and lot.does("loses") and not lot.marked(Mark.REFERENCE) for lot in story.drafts
    ):
        return
    for lot, count in pairwise(story.told):
        is_other = not lot.what or lot.noun not in story.counted and lot.noun != count.noun
        is_bare = is_other and not lot.has_amount and lot.does("unclear")
        if is_bare and lot.marked(Mark.AFTER, Mark.WHEN) and count.is_count:
            story.reframe(lot, "see", lot.verb)


def as_the_same_doing(story: Story) -> None:
    """Let a question's "used" be the story's "put", if nothing else is done with the things."""
    for lot in story.drafts:
        if not (lot.asked and lot.does("event") and lot.what) or lot.marked(Mark.REFERENCE):
            continue
        near = [
            t for t in story.told if t.has_amount and not story.overlaps.apart(t.what, lot.what)
        ]
        near = [t for t in near if t.mode is lot.mode is Mode.ACTUAL and t.of is None]
        if not near or any(t.is_count or predicate(t) == predicate(lot) for t in near):
            continue
        if len(set(map(predicate, near))) == 1 and may_describe(lot, near[0], story.lexicon):
            story.assume("same_doing", lot.span)
            story.cite(Thing(noun=lot.word), by=lot)
            story.reframe(lot, *predicate(near[0])).word = near[0].word


def as_resizing(story: Story) -> None:
    """Let what is cut off a rope of some length, or lost by someone of some weight, change that."""
    measured = {
        (lot.slots["holder"], lot.what, lot.main): lot
        for lot in story.told
        if lot.does("attribute") and "holder" in lot.slots
    }
    for lot in story.drafts if measured else ():
        is_sized = lot.does("attribute") or lot.does("resizes") and "holder" in lot.slots
        if is_sized or not (lot.is_change or lot.is_count):
            continue
        is_new = lot.does("buy", "sell", "make")
        is_another = lot.main not in story.lexicon.measures and (
            is_new or lot.does("get", "produce")
        )
        fitting = [size for size in measured.values() if not is_another and _is_of(lot, size)]
        is_unnamed = lot.main == "length" and lot.what is None and "from" not in lot.slots
        has_others = any(t.is_count and t.who == lot.who and t.main == COUNT for t in story.told)
        if len(fitting) > 1 or fitting and is_unnamed and lot.who and has_others:
            message = "the text does not say which of the things measured this is of"
            raise ambiguous(message, lot.span)
        is_number = lot.is_count and not lot.asked and lot.main == COUNT
        if fitting and (lot.main == fitting[0].main or not (is_number or is_new)):
            _direct(story, lot, fitting[0].slots["holder"])
            _resize(story, lot, fitting[0])
        elif lot.is_change and any(_fills(lot, size) for size in measured.values()):
            raise ambiguous(_WHICH_SIZE, lot.span)


def _direct(story: Story, lot: Draft, holder: Thing) -> None:
    """Make what is put into a thing a gain of it. Refuse a change that may go either way."""
    source, goal = lot.slots.get("from"), lot.slots.get("to")
    named = source or goal
    is_own = named and {named.noun, *named.modifiers} <= {holder.noun, *holder.modifiers}
    if lot.is_change and lot.who == holder and not story.lexicon.fits(lot.word, "changing_size"):
        raise ambiguous(_WHICH_SIZE, lot.span)
    if lot.does("places") and is_own and not source:
        story.reframe(lot, "add")
    is_another = named and not (is_own or lot.noun or named.sort is Sort.PERSON)
    is_got = lot.does("gains") and (source or not lot.does("add") and lot.who not in (None, holder))
    if is_another or is_got or lot.does("places") and not source:
        raise ambiguous(_WHICH_SIZE, lot.span)


def _fills(lot: Draft, size: Draft) -> bool:
    """Say whether something goes into or out of a thing, and so may change its weight."""
    ends = (lot.slots[slot].noun for slot in ("from", "to") if slot in lot.slots)
    return size.main == "mass" and size.slots["holder"].noun in filter(None, ends)


def _is_of(lot: Draft, size: Draft) -> bool:
    """Say whether a lot may be of the thing whose size was told."""
    holder, is_alike = size.slots["holder"], size.main == lot.main
    is_thing = holder.sort is Sort.PLACE and holder.name != SEVERAL
    if not lot.noun and is_alike and (is_thing or holder == lot.who):
        return True
    is_open = not lot.is_numbered and (lot.is_change or lot.asked)
    return is_thing and lot.noun in (holder.noun, *holder.modifiers) and (is_alike or is_open)


def _resize(story: Story, lot: Draft, size: Draft) -> None:
    """Make a lot a count or a change of a size that was told."""
    if lot.what:
        story.cite(lot.what, by=lot)
    if lot.main != size.main:
        old = lot.measures.pop(lot.main)
        lot.measures[size.main] = old._replace(name=size.main, unit="", value=None)
        story.rename_measure(Amount(lot.id, lot.main), size.main)
        lot.main = size.main
    lot.slots |= size.slots
    lot.marks |= {Mark.RESIZES}


def as_trades(story: Story) -> None:
    """Read paying for goods as buying them, and a bare sum beside some trades as their total."""
    told: dict[str, list[Draft]] = defaultdict(list)
    for lot in story.told:
        if lot.mode is Mode.ACTUAL:
            told[lot.frame].append(lot)
    bought = defaultdict[Thing | None, set[Thing | None]](set)
    for lot in told["buy"]:
        bought[lot.who].add(lot.what)
    for lot in told["pay"]:
        if lot.is_numbered and "for" in lot.slots and len(told["pay"]) == 1 and not told["buy"]:
            lot.whole = lot.whole and lot.marked(Mark.RATE)  # "a total of $24" is the one payment
        if lot.main != "money" or lot.whole or lot.marked(Mark.RATE):
            continue
        is_bare = "to" not in lot.slots and not lot.marked(*_BESIDES)
        if goods := lot.slots.get("for"):
            _pay_for(story, lot, goods, bought[lot.who])
        elif purchases := _summed(story, told["pay"], told["buy"], "to"):
            if len({purchase.sentence for purchase in purchases}) > 1:
                raise ambiguous("this may pay for one of the purchases, or for all", lot.span)
            lot.at = max(lot.at, (purchases[-1].at[0], 2, lot.id))
        elif is_bare and bought[lot.who] and story.allows("only_trade"):
            raise ambiguous("this may pay for a purchase, or for something else", lot.span)
    _summed(story, told["earn"], told["sell"], "for", "doing", "from")
    for lot, sale in product(told["earn"], told["sell"]):  # "made $9 by selling 3 pies"
        if sale.marked(Mark.MEANS) and sale.id == lot.id + 1 and lot.slots.get("for") == sale.what:
            lot.whole, lot.further = True, False


def _summed(story: Story, sums: list[Draft], trades: list[Draft], *slots: str) -> list[Draft]:
    """Make the story's one sum of money the total of its doer's trades, and return those."""
    if len(sums) != 1 or not story.allows("only_trade"):
        return []
    (lot,) = sums
    is_bare = lot.slots.keys().isdisjoint(slots) and not lot.marked(Mark.RATE, *_BESIDES)
    if own := [trade for trade in trades if is_bare and trade.who == lot.who]:
        story.assume("only_trade", lot.span)
        lot.whole, lot.further = True, False
    return own


def _pay_for(story: Story, lot: Draft, goods: Thing, bought: set[Thing | None]) -> None:
    """Make a payment for goods the total of their purchases, or else the purchase itself."""
    nouns, parts = story.lexicon.nouns, members_of(goods)
    is_bought = all(any(story.overlaps.within(kind, part) for kind in bought) for part in parts)
    is_sold = all(
        nouns.is_goods(part.noun) or nouns.is_animate(part.noun) and not nouns.is_person(part.noun)
        for part in parts
    )
    if is_bought and not lot.is_more:
        lot.whole, lot.further = True, False
    elif is_sold and goods.sort is Sort.KIND and lot.what == MONEY:
        story.reframe(lot, "buy").slots["what"] = lot.slots.pop("for")
        if "to" in lot.slots:
            lot.slots["from"] = lot.slots.pop("to")
        size = None if goods.members else lot.measures.pop(goods.noun, None)
        lot.measures[COUNT] = size._replace(name=COUNT) if size else Measure(COUNT, "")
        story.rename_measure(Amount(lot.id, goods.noun), COUNT)


def as_arrivals(story: Story) -> None:
    """Read "then 2 figs grew on the tree" as a gain, and visitors by the day as those who came."""
    for lot in story.told[1:]:
        is_new = lot.what and "new" in lot.what.modifiers
        is_grown = story.lexicon.fits(lot.word, "before_getting") and lot.marked(Mark.LATER)
        is_event = lot.frame == "stay" and lot.word != "be" and not lot.marked(Mark.PROGRESSIVE)
        if is_event and lot.is_count and lot.is_numbered and (is_new or is_grown):
            _arrive(story, lot).further = True
    passing = [lot for lot in story.drafts if story.lexicon.fits(lot.noun, "passing")]
    counts = [lot for lot in passing if lot.is_count]
    times = [lot.slots.get("when") for lot in passing if lot.is_numbered and not lot.whole]
    if (
        len(set(times)) < 2
        or None in times
        or not all(t.is_count or t.does("arrive") for t in passing)
    ):
        return
    places = {lot.who or lot.slots.get("where") or lot.slots.get("to") for lot in passing} - {None}
    if len(places) < 2 and not any(lot.marked(*LATEST, Mark.START) for lot in counts):
        for lot in passing if counts else ():
            story.cite(
                *[lot.slots.pop(s) for s in ("who", "where", "to") if s in lot.slots], by=lot
            )
            _arrive(story, lot)


def _arrive(story: Story, lot: Draft) -> Draft:
    if "where" in lot.slots:
        lot.slots["to"] = lot.slots.pop("where")
    return story.reframe(lot, "arrive")


def as_one_pouring(story: Story) -> None:
    """Let "added 2 more" go where the last ones were put, and "add" ask about them all."""
    last: Draft | None = None
    for lot in story.drafts:
        if last and lot.frame == "add" and lot.word == "add" and lot.who == last.who:
            if story.overlaps.within(lot.what, last.what) and "to" in last.slots:
                story.reframe(lot, "put", last.verb).slots.setdefault("to", last.slots["to"])
        elif lot.does("put") and lot.is_numbered and lot.mode is Mode.ACTUAL:
            last = lot


def as_told(story: Story) -> None:
    """Let "give" ask about what was shared out, and "use" about what was put in."""
    for lot in (lot for lot in story.drafts if lot.asked and story.has_general_verb(lot)):
        near = [t for t in story.told if not story.overlaps.apart(t.what, lot.what)]
        events = [t for t in near if t.mode is lot.mode and not t.is_count]
        frames = {t.frame for t in events}
        is_handed = lot.does("give") and frames == {"share"}
        if is_handed and all("to" in t.slots and t.who == lot.who for t in events):
            story.reframe(lot, "share")


def as_sorts(story: Story) -> None:
    """Make the stamps from Peru a sort of stamp, if the question counts them."""
    counts = [lot for lot in story.drafts if lot.is_count and lot.what and "from" in lot.slots]
    if {lot.asked for lot in counts} != {True, False}:
        return
    origins = {lot.slots["from"]: named(lot.slots["from"]) for lot in counts}
    for first, second in combinations(origins, 2):
        if story.overlaps.apart(first, second):
            story.contrast(origins[first], origins[second])
    for lot in counts:
        story.cite(origin := lot.slots.pop("from"), by=lot)
        lot.slots["what"] = with_modifiers(lot.slots["what"], [origins[origin]])
    story.overlaps.forget()


def as_present(story: Story) -> None:
    """Read "5 birds were singing in a tree" as their being there, if others come or go."""
    doings = [lot for lot in story.drafts if lot.frame in ("do", "move")]
    told = [lot for lot in doings if not lot.asked]
    if len(told) != 1 or not (told[0].is_numbered and told[0].slots.keys() == {"what", "where"}):
        return
    is_alike = all(lot.word == told[0].word and lot.marked(Mark.PROGRESSIVE) for lot in doings)
    near = [t for t in story.told if not story.overlaps.apart(t.what, told[0].what)]
    is_joined = all(t.does("departs") or t.verb == "join" for t in near[1:])
    is_plain = all(t.is_change for t in near[1:]) and (is_joined or doings == told)
    if is_alike and near[0] is told[0] and is_plain and near[1:]:
        for lot in doings:
            story.reframe(lot, "stay", lot.verb).slots.pop(Mark.NOW, None)
            lot.slots.pop(Mark.STILL, None)


def as_accounted_for(story: Story) -> None:
    """Let making things use up what each needs, and no more of that stock."""
    stocks = [lot for lot in story.drafts if lot.asked and lot.is_count and lot.word]
    made = [lot for lot in story.told if lot.does("make") and lot.mode is Mode.ACTUAL]
    is_left = story.cues.asks_left or any(t.is_count and t.marked(Mark.LEFT) for t in story.told)
    for inside in story.told if is_left else ():
        is_held = any(t.is_count and t.what == inside.what and t.is_numbered for t in story.told)
        if inside.of in made and inside.of and inside.marked(Mark.CONTENTS) and is_held:
            inside.slots["for"], inside.of = Thing(noun=inside.of.noun), None
            story.reframe(inside, "use", "use")  # "made 5 rings with 4 beads each"
    for need in story.told if len(made) == 1 and story.cues.asks_left else ():
        is_its = need.who and need.who.noun == made[0].noun and need.marked(Mark.RATE)
        if is_its and need.does("need") and made[0].who and made[0].is_numbered:
            story.reframe(need, "use", "use").mode, need.at = Mode.ACTUAL, story.moment(END - 1)
            need.slots |= {"who": made[0].who, "for": Thing(noun=made[0].noun)}
    uses = [lot for lot in story.told if lot.does("use") and lot.mode is Mode.ACTUAL]
    for use in uses if stocks else ():
        product_ = use.slots.get("for")
        if product_ and all(story.overlaps.within(lot.what, use.what) for lot in stocks):
            for lot in story.drafts:
                if lot.frame == "make" and story.overlaps.within(lot.what, product_):
                    story.reframe(lot, "produce", lot.verb)


def as_made(story: Story) -> None:
    """Let "folded 9 boats" make them, if the story goes on to lose some and never counts them."""
    for lot in story.told if story.cues.verb == "have" else ():
        if lot.frame == "act" and lot.is_numbered and story.lexicon.fits(lot.verb, "a_way_to_make"):
            near = [t for t in story.told if not story.overlaps.apart(t.what, lot.what)]
            is_lost = any(t.does("loses", "departs") for t in story.told)
            is_first = near[0] is lot and not any(t.is_count or t.does("gains") for t in near)
            if is_first and is_lost and not lot.marked(Mark.DEFINITE):
                story.reframe(lot, "produce", lot.verb)


def as_one_occasion(story: Story) -> None:
    """Let "at the party" be the setting of all the counts, if nothing changes."""
    times = {lot.slots.get("when") for lot in story.drafts}
    if len(times) != 2 or None not in times or not all(lot.is_count for lot in story.told):
        return
    for lot in story.drafts if story.allows("same_setting") else ():
        if story.lexicon.fits(noun_in(lot, "when"), "gathering") and "when" in story.told[0].slots:
            story.assume("same_setting", lot.span)
            story.cite(lot.slots["when"], by=lot)
            if lot is not story.told[0]:
                del lot.slots["when"]


def as_harmless(story: Story) -> None:
    """Let reading or washing things leave their number alone, unless it is asked what is left."""
    asked = [lot for lot in story.drafts if lot.asked and lot.word]
    if story.cues.asks_left or story.cues.marked(Mark.NOW) or not all(t.is_count for t in asked):
        return
    # It may change their sort: washing turns dirty shirts into clean ones.
    counted = {t.what for t in story.told if t.is_count and t.what and not t.what.modifiers}
    if all(lot.what in counted and "doing" not in lot.slots for lot in asked):
        for lot in story.told:
            is_sorted = any(t.what and t.what.modifiers and t.noun == lot.noun for t in asked)
            if lot.frame == "act" and story.lexicon.fits(lot.verb, "tending") and not is_sorted:
                story.reframe(lot, "see", lot.verb)


def as_firsts(story: Story) -> None:
    """Let the figs of "baked 9 pies, and then picked 4 figs" be the first figs, and no further."""
    apart, earlier = story.overlaps.apart, set[tuple[Thing | None, Thing | None]]()
    for last, lot in pairwise([None, *story.told]):
        assert lot
        is_next = lot.further and lot.marked(Mark.LISTED, Mark.JOINED, Mark.LATER, Mark.ALSO)
        is_new = not (lot.is_more or lot.marked(Mark.AGAIN))
        if is_next and is_new and (lot.is_change or not lot.marked(Mark.LATER, Mark.ALSO)):
            story.budget.spend(len(earlier))
            is_shared = lot.does("loses") and any(t.is_count for t in story.told)  # one stock
            who = None if lot.marked(Mark.LATER, Mark.ALSO) or is_shared else lot.who
            lot.further = not all(
                apart(kind, lot.what) or apart(doer, who) for kind, doer in earlier
            )
        is_standard = last and last.span == lot.span and lot.whole and last.whole
        if is_standard and not lot.is_count:
            continue  # "more than Bo picked" only looks ahead to what he picked
        if lot.has_amount or lot.is_count or lot.is_change:
            earlier.add((lot.what, None if lot.does("gives") else lot.who))


def as_simultaneous(story: Story) -> None:
    """Give both events of "got 4 and sent 2 on Monday" the time that is told once, at one end."""
    pairs = [
        (first, second)
        for first, second in pairwise(story.told)
        if first.sentence == second.sentence and not (first.is_count or second.is_count)
        if first.has_amount and second.has_amount or second.marked(Mark.MEANS)
        if first.marks.isdisjoint(_DATING) and second.marks.isdisjoint(_DATING)
        if first.marked(Mark.PAST) == second.marked(Mark.PAST)
    ]
    dated: set[Draft] = set()
    for first, second in pairs:
        is_standard = first in dated and first.span == second.span  # what follows its "than"
        is_shared = is_standard or first.marked(Mark.DATED) or second.marked(Mark.MEANS)
        if "when" in first.slots and "when" not in second.slots and is_shared:
            second.slots["when"] = first.slots["when"]
            dated.add(second)
    for first, second in reversed(pairs):
        is_other = first.verb != second.verb or first.who != second.who or first.what != second.what
        if "when" in second.slots and is_other and not second.marked(Mark.DATED, Mark.MORE):
            first.slots.setdefault("when", second.slots["when"])


def as_additions(story: Story) -> None:
    """Let "she has 3 more" and "she also has 7" add to what she was said to have."""
    held = defaultdict[tuple[Thing | None, Thing | None], set[Thing | None]](set)
    for lot in sorted(story.told, key=lambda lot: lot.at):
        if not lot.is_count or lot.whole or lot.does("attribute"):
            continue
        is_individual = lot.marked(Mark.INDIVIDUAL)
        kinds = held[None if is_individual else lot.who, lot.slots.get("where")]
        may_add = (lot.is_more or lot.marked(Mark.ALSO)) and (
            lot.of is None or lot.marked(Mark.CONTENTS)
        )
        if not may_add or all(story.overlaps.apart(kind, lot.what) for kind in kinds):
            kinds.add(lot.what)
        elif lot.is_more or is_individual or lot.what in (*kinds, Thing()):
            story.reframe(lot, "add", "have").further = True
            if "where" in lot.slots and (lot.who is None or is_individual):
                lot.slots["to"] = lot.slots.pop("where")
            lot.at = (lot.at[0], 1, lot.id)
    for lot in story.told:  # what is in a container goes with it
        if lot.of and lot.marked(Mark.CONTENTS) and lot.frame not in (lot.of.frame, "add"):
            story.reframe(lot, lot.of.frame, lot.of.verb).further = lot.of.further
            lot.slots = lot.of.slots | {"what": lot.slots["what"]}
