"""What can be settled only once the whole story is known, before the drafts become forms."""

from collections import defaultdict
from itertools import combinations

from core.engine.model.forms import (
    COUNT,
    Amount,
    Forms,
    Lot,
    Measure,
    Mode,
    Overlap,
    Relation,
    Sort,
    Thing,
)
from core.engine.model.grounds import IDLE_FACTS
from core.engine.reading.doubts import check_retellings, check_untold_effects
from core.engine.reading.holders import Holders
from core.engine.reading.story import END, MONEY, Draft, Story
from core.engine.reading.timeline import arrange
from core.model.errors import Span, ambiguous, unsupported

_SETTINGS = ("when", "where", "from", "to", "for", "doing")


def finish(story: Story, question: frozenset[str]) -> None:
    """Settle scope, time and holders."""
    check_retellings(story, question)
    _as_arrangements(story)
    _as_summaries(story)
    _as_resizing(story)
    _as_trades(story)
    _set_side_by_side(story)
    _as_additions(story)
    while story.pending:
        story.pending.pop(0)()
    story.settle()
    lots = [fact for fact in story.facts if isinstance(fact, Draft)]
    for lot in lots:
        if lot.whole and not lot.is_count and "summary" not in lot.marks:
            _widen(story, lot)
    holders = Holders(story, question)
    _split_groups(story, holders, lots)
    lots = [fact for fact in story.facts if isinstance(fact, Draft)]
    arrange(story, lots, question)
    holders.fill(lots)
    if not story.allows(IDLE_FACTS):
        _check_left(story, lots)
    check_untold_effects(story, lots, question)
    _untold_changes(story, lots)
    _check_doubts(story, lots)
    _check_more(story, lots)
    _closing_counts(story, lots)
    _figures(story)


def _as_arrangements(story: Story) -> None:
    """Read "she was placing her pens in rows" as a count of the pens that she has."""
    for lot in story.told:
        is_hers = lot.owner and lot.owner == lot.who and not lot.is_numbered_in(lot.main)
        if is_hers and "put" in lot.traits and "progressive" in lot.marks and "to" in lot.slots:
            if story.lexicon.fits(lot.slots["to"].noun, "formation"):
                story.cite(lot.slots.pop("to"), by=lot)
                story.reframe(lot, "have").whole = False
                lot.marks |= {"implied"}


def _as_summaries(story: Story) -> None:
    """ "She was selling pies at the fair" sums up what follows, and the fair is its setting."""
    counted: set[str] = set()
    for lot in story.told:
        counted.update([lot.frame] * lot.is_numbered)
        if lot.frame in counted and not lot.is_count and lot.marks.isdisjoint(("total", "implied")):
            lot.whole = False  # it is told after the amounts, and so goes on from them
        if (
            not lot.is_numbered
            and not lot.is_count
            and "implied" not in lot.marks
            and lot.mode is Mode.ACTUAL
            and _opens_a_list(story, lot)
        ):
            lot.whole, lot.further = True, False
        if (
            lot.whole
            and not lot.is_numbered
            and not lot.is_count
            and "implied" not in lot.marks
            and lot.mode is Mode.ACTUAL
        ):
            lot.marks |= {"summary"}
            later = [t for t in story.told[:40] if t.id > lot.id and t.frame == lot.frame]
            is_scene = not any(t.is_numbered for t in story.told[:40] if t.id < lot.id) and not any(
                t.marks & {"more", "another"} for t in later
            )
            if (
                is_scene
                and len(lot.measures) < 2
                and lot.frame != "unknown"
                and not any(t.of is lot for t in story.told[:40])
            ):
                story.reframe(lot, "see", "set the scene").whole = False
            for slot in [
                s
                for s in _SETTINGS
                if s in lot.slots and not story.lexicon.fits(lot.slots[s].noun, "time")
            ]:
                story.set_in(lot.slots.pop(slot), lot)


def _opens_a_list(story: Story, lot: Draft) -> bool:
    """ "She bought some toys" is spelled out by the kinds of toy that she is then said to buy."""
    later = story.told[story.told.index(lot) + 1 :][:2] if len(story.told) < 20 else []
    return (
        len(later) == 2
        and "some" in lot.marks
        and all(
            t.who == lot.who
            and t.sentence > lot.sentence
            and not t.marks & {"later", "also", "more"}
            and story.overlaps(t.slots.get("for", t.what) if t.frame == "pay" else t.what, lot.what)
            is Overlap.INSIDE
            for t in later
        )
        and later[0].frame == lot.frame
    )


def _as_resizing(story: Story) -> None:
    """What is cut off a rope of some length, or lost by someone of some weight, changes that."""
    measured = {
        (t.slots["holder"], t.what, t.main): t
        for t in story.told
        if "attribute" in t.traits and "holder" in t.slots
    }
    for lot in story.facts if measured else ():
        if (
            not isinstance(lot, Draft)
            or "attribute" in lot.traits
            or "resizes" in lot.traits
            or not (lot.is_change or lot.is_count)
        ):
            continue
        noun = lot.what.noun if lot.what else ""
        fitting = [
            told
            for (holder, _, measure), told in measured.items()
            if (
                noun in (holder.noun, *holder.modifiers)
                and holder.sort is Sort.PLACE
                and (measure == lot.main or not lot.is_numbered and (lot.is_change or lot.asked))
            )
            or (
                not noun
                and measure == lot.main
                and (holder.sort is Sort.PLACE or holder == lot.who)
            )
        ]
        if lot.main not in story.lexicon.measures and not lot.traits.isdisjoint(
            ("buy", "sell", "make", "get", "produce")
        ):
            continue
        if len(fitting) > 1:
            raise ambiguous(
                "the text does not say which of the things measured this is of", lot.span
            )
        if (
            fitting
            and not (lot.is_count and not lot.asked and lot.main == COUNT)
            and lot.traits.isdisjoint(("buy", "sell", "make"))
            or fitting
            and lot.main == fitting[0].main
        ):
            if lot.what:
                story.cite(lot.what, by=lot)
            if lot.main != fitting[0].main:
                lot.measures[fitting[0].main] = lot.measures.pop(lot.main)._replace(
                    name=fitting[0].main, unit="", value=None
                )
                story.renamed(Amount(lot.id, lot.main), fitting[0].main)
                lot.main = fitting[0].main
            lot.slots |= fitting[0].slots
            lot.marks |= {"resizes"}


def _as_trades(story: Story) -> None:
    """Paying for goods is buying them. A bare payment beside purchases is their total."""
    nouns = story.lexicon.nouns
    bought: list[Draft] = []
    trades = {
        frame: [t for t in story.told if t.frame == frame and t.mode is Mode.ACTUAL]
        for frame in ("buy", "sell", "pay", "earn")
    }
    for lot in trades["pay"]:
        goods = lot.slots.get("for")
        if lot.main != "money" or lot.whole or "rate" in lot.marks:
            continue
        if goods is None:
            others = [t for t in trades["buy"] if t.who == lot.who]
            if (
                others
                and len(trades["pay"]) == 1
                and story.allows("only_trade")
                and not (lot.marks & {"later", "also", "more", "another"})
                and "to" not in lot.slots
            ):
                if len({other.sentence for other in others}) > 1:
                    raise ambiguous("this may pay for one of the purchases, or for all", lot.span)
                story.assume("only_trade", lot.span)
                lot.whole, lot.further, lot.at = (
                    True,
                    False,
                    max(lot.at, (others[-1].at[0], 2, lot.id)),
                )
        elif all(
            any(
                t.who == lot.who and story.overlaps.within(t.what, part)
                for t in trades["buy"][-20:]
            )
            for part in goods.members or (goods,)
        ) and not lot.marks & {"more", "another"}:
            lot.whole, lot.further = True, False
        elif (
            goods.sort is Sort.KIND
            and all(
                nouns.is_goods(part.noun)
                or nouns.is_animate(part.noun)
                and not nouns.is_person(part.noun)
                for part in goods.members or (goods,)
            )
            and lot.what == MONEY
        ):
            story.reframe(lot, "buy").slots["what"] = lot.slots.pop("for")
            if "to" in lot.slots:
                lot.slots["from"] = lot.slots.pop("to")
            size = lot.measures.pop(goods.noun, None) if not goods.members else None
            lot.measures[COUNT] = size._replace(name=COUNT) if size else Measure(COUNT, "")
            story.renamed(Amount(lot.id, goods.noun), COUNT)
            lot.marks |= {"paid for"}
    for lot in trades["earn"]:
        others = [t for t in trades["sell"] if t.who == lot.who]
        if (
            others
            and len(trades["earn"]) == 1
            and story.allows("only_trade")
            and not lot.slots.keys() & {"for", "doing", "from"}
            and not lot.marks & {"later", "also", "more", "another", "rate"}
        ):
            story.assume("only_trade", lot.span)
            lot.whole, lot.further = True, False


def _set_side_by_side(story: Story) -> None:
    """Things that are counted one after another, in the same way, are different things."""
    rows: dict[object, dict[Thing, Draft]] = defaultdict(dict)
    for lot in story.told:
        if (
            not (lot.is_numbered or lot.marks & {"some", "implied"} or lot.mode is Mode.SUPPOSED)
            or "attribute" in lot.traits
        ):
            continue
        for slot in ("what", "where", "for", "doing", "when", "from", "to"):
            if (value := lot.slots.get(slot)) is None:
                continue
            if slot == "what" and not lot.marks.isdisjoint(("more", "another")):
                continue
            row = rows[slot, lot.is_count or lot.frame, "part" in lot.marks]
            if value in row and row[value].sentence != lot.sentence or value not in row:
                story.effort.spend(len(row))
                for other, told in row.items():
                    if other.sort is not Sort.PERSON and not _may_lie_in(story, lot, told, slot):
                        story.set_side_by_side(
                            other,
                            value,
                            in_one_sentence=told.sentence == lot.sentence,
                            always=_is_one_purchase(lot, told),
                        )
            if value.sort is not Sort.PERSON:
                row[value] = lot
    for kind in {lot.what for lot in story.told if lot.what and len(lot.what.modifiers) > 1}:
        story.contrasts.difference_update(combinations(kind.modifiers, 2))  # some are both
        story.overlaps.forget()
    for lot in story.told:
        if "listed" in lot.marks and lot.further and not lot.marks & {"more", "another"}:
            siblings = (
                [
                    t
                    for t in story.told[max(story.told.index(lot) - 8, 0) :]
                    if t.sentence == lot.sentence and t.id < lot.id and t.frame == lot.frame
                ]
                if len(story.told) < 60
                else []
            )
            if any(
                t.what != lot.what
                and not story.overlaps.apart(t.what, lot.what)
                and t.slots.keys() == lot.slots.keys()
                and all(v == lot.slots[s] for s, v in t.slots.items() if s != "what")
                for t in siblings
            ):
                lot.further = False


def _may_lie_in(story: Story, lot: Draft, earlier: Draft, slot: str) -> bool:
    """Say whether a count may be of a spot within the place of an earlier one."""
    if slot != "where" or not lot.is_count or earlier.sentence == lot.sentence:
        return False
    outer, inner = (story.lexicon.nouns.is_site(t.slots[slot].noun) for t in (earlier, lot))
    return outer and not inner and "more" not in lot.marks and not story.allows("separate_places")


def _is_one_purchase(first: Draft, second: Draft) -> bool:
    """ "A gift" is one purchase, and not a heading for the others."""
    counts = [lot.measures.get(COUNT) for lot in (first, second) if "buy" in lot.traits]
    return (
        len(counts) == 2
        and all(count and count.value for count in counts)
        and first.what != second.what
        and first.what.noun != second.what.noun
    )


def _as_additions(story: Story) -> None:
    """ "She has 3 more" and "also has 7" add to what she was said to have."""
    counts: dict[tuple[Thing | None, Thing | None], list[Draft]] = defaultdict(list)
    for lot in story.told:
        if not lot.is_count or lot.whole or "attribute" in lot.traits:
            continue
        is_individual = "individual" in lot.marks
        earlier = counts[None if is_individual else lot.who, lot.slots.get("where")]
        is_more = not lot.marks.isdisjoint(("more", "another", "also"))
        if (
            is_more
            and (lot.of is None or "contents" in lot.marks)
            and any(not story.overlaps.apart(t.what, lot.what) for t in earlier)
        ):
            if (
                not lot.marks & {"more", "another"}
                and not is_individual
                and not any(t.what == lot.what or lot.what == Thing() for t in earlier)
            ):
                continue
            story.reframe(lot, "add", "have").further = True
            lot.slots |= (
                {"to": lot.slots.pop("where")}
                if "where" in lot.slots and (lot.who is None or is_individual)
                else {}
            )
            lot.at = (lot.at[0], 1, lot.id)
        else:
            earlier.append(lot)
    for lot in story.told:
        if lot.of and "contents" in lot.marks and lot.frame not in (lot.of.frame, "add"):
            story.reframe(lot, lot.of.frame, lot.of.verb).further = lot.of.further
            lot.slots = lot.of.slots | {"what": lot.slots["what"]}


def _widen(story: Story, lot: Draft) -> None:
    """A description takes in its whole frame if its verb is general, and drops the story's setting."""
    overlaps = story.overlaps
    if len(story.told) > 60 and not lot.asked:
        return
    near = [
        t
        for t in story.told
        if t is not lot
        and t.mode is lot.mode
        and (lot.what is None or not overlaps.apart(t.what, lot.what) or lot.what == MONEY)
    ]
    senses = story.lexicon.verbs.senses.get(lot.word, ())
    if (
        any(s.general and s.name == lot.verb for s in senses)
        and not any(
            t.verb == lot.verb and t.frame == lot.frame and not t.is_numbered and "some" in t.marks
            for t in near
        )
        and lot.asked
    ):
        if any(t.frame == lot.frame or "gains" in t.traits or "gives" in t.traits for t in near):
            lot.verb = ""
    same = [
        t
        for t in near
        if t.frame == lot.frame or lot.frame in ("pay", "earn", "get") and t.is_change
    ]
    same = [t for t in same if t.is_numbered or t.marks & {"some", "implied"}]
    _date_the_first(story, lot, [t for t in same if t.verb == lot.verb and not t.whole])
    for slot in _SETTINGS:
        value = lot.slots.get(slot)
        if (
            value is None
            or not same
            or (lot.is_numbered and slot != "when")
            or not story.allows("same_setting")
            or lot.frame in ("pay", "earn")
            and slot == "for"
            and any(t.frame in ("buy", "sell") for t in same)
        ):
            continue
        is_named = value.sort is Sort.PERSON and any(slot in t.slots for t in same)
        if slot in ("to", "from") and (is_named or any(t.frame != lot.frame for t in same)):
            continue
        told = [t.slots.get(slot) for t in same]
        if all(
            found is not None and (overlaps.within(found, value) or overlaps.apart(found, value))
            for found in told
        ):
            continue
        mentions = [
            t
            for t in story.told
            if t is not lot
            and any(
                value in (v, v.owner)
                or v.noun == value.noun
                and v.sort is not value.sort
                and v.noun
                for s, v in t.slots.items()
                if s == slot or value.sort is not Sort.PERSON
            )
        ]
        is_opening = value in story.settings or any(
            t.id <= same[0].id or t.sentence == same[0].sentence for t in mentions
        )
        is_finer = (
            slot == "when"
            and story.lexicon.fits(value.noun, "day")
            and all(
                f is None
                or f == value
                or story.lexicon.fits(f.noun, "daytime")
                and f.owner in (None, value)
                for f in told
            )
        )
        is_alone = all(
            t.slots.get(slot) in (None, value) for t in (near if slot == "when" else same)
        )
        if None in told and len({t.sentence for t in same if t.slots.get(slot) == value}) > 1:
            continue  # a setting is not told again and again
        is_current = (
            slot == "when"
            and (value.modifiers == ("this",) or value.noun == "today")
            and not any(
                (found := t.slots.get(slot))
                and found != value
                and not (
                    value.noun == "week"
                    and story.lexicon.fits(found.noun, "day")
                    and not found.modifiers
                    and not found.owner
                    or story.lexicon.fits(found.noun, "daytime")
                    and (found.modifiers == ("this",) or not (found.modifiers or found.owner))
                )
                for t in story.told
            )
            and not any("rate" in t.marks and t.whole for t in story.told)
        )
        if (
            is_current
            or (is_opening and (is_alone or is_finer))
            or (is_finer and value.noun == "day" and set(value.modifiers) <= {"that"})
        ):
            story.assume("same_setting", lot.span)
            story.cite(lot.slots.pop(slot), by=lot)


def _date_the_first(story: Story, asked: Draft, told: list[Draft]) -> None:
    """Let "at first" pick out the first of some events, if "then" puts the others after it."""
    when = asked.slots.get("when")
    if when != Thing(noun="start") or len(told) < 2 or any("when" in t.slots for t in told):
        return
    if "later" not in told[0].marks and all("later" in t.marks for t in told[1:]):
        story.contrast("start", "sequel")
        for lot in told:
            lot.slots["when"] = Thing(noun="start" if lot is told[0] else "sequel")


def _split_groups(story: Story, holders: Holders, lots: list[Draft]) -> None:
    """What is said of several people together is the sum of what is true of each."""
    singles = {
        value
        for lot in lots
        for slot, value in lot.slots.items()
        if slot in ("who", "to", "from") and not value.members
    }
    for lot in lots:
        listed = [
            s
            for s in ("what", "to", "from", "when", "for", "where")
            if s in lot.slots and lot.slots[s].members
        ]
        if (
            lot.asked
            and lot.frame
            and listed
            and lot.mode is not Mode.SUPPOSED
            and not (lot.who and lot.who.members)
            and "individual" not in lot.marks
        ):
            members = lot.slots[listed[0]].members
            if listed[0] != "what" or all(
                story.overlaps.apart(*pair) for pair in combinations(members, 2)
            ):
                holders.split(lot, listed[0], list(members))
            continue
        who = lot.who
        if who is None or not who.members or "individual" in lot.marks or lot.mode is Mode.SUPPOSED:
            continue
        if not (lot.is_numbered or lot.asked or lot.marks & {"implied", "some"}):
            continue
        if not singles.isdisjoint(who.members) or any(
            o.who and o.who.members and o.who != who for o in lots[:40]
        ):
            if lot.is_numbered and "total" not in lot.marks:
                story.assume("together", lot.span)
            members = list(who.members)
            if lot.asked and story.allows(IDLE_FACTS):  # "they" are those who have some
                near = [t for t in story.told if not story.overlaps.apart(t.what, lot.what)]
                members = [
                    m for m in members if any(m in t.slots.values() for t in near)
                ] or members
            holders.split(lot, "who", members)
        elif lot.is_numbered and "total" not in lot.marks:
            story.assume("together", lot.span)


def _check_left(story: Story, lots: list[Draft]) -> None:
    """ "Left" takes a loss for granted. A stock that has only grown was misread."""
    overlaps = story.overlaps
    for lot in lots:
        if (
            lot.asked
            and lot.is_count
            and lot.marks & {"left", "still"}
            and "reference" not in lot.marks
            and lot.word
        ):
            changes = [
                t for t in story.told if t.is_change and not overlaps.apart(t.what, lot.what)
            ]
            is_paid = lot.what == MONEY and any("buy" in t.traits for t in story.told)
            gains = [
                t
                for t in changes
                if overlaps.within(t.slots.get("goal"), lot.slots["holder"])
                or "get" in t.traits
                and "from" not in t.slots
                and story.allows("only_stock")
            ]
            if (
                gains
                and not is_paid
                and all(overlaps.apart(t.slots.get("source"), lot.slots["holder"]) for t in changes)
            ):
                raise ambiguous(
                    "the question asks what is left, but this adds to it", gains[0].span
                )


def _untold_changes(story: Story, lots: list[Draft]) -> None:
    """Between "had 5" and "now has 9", something happened, even if the story does not say what."""
    last: dict[tuple[Thing, Thing | None], Draft] = {}
    changed: list[Draft] = []
    present = {lot.sentence for lot in story.told if lot.is_count and "now" in lot.marks}
    for lot in sorted(lots, key=lambda lot: lot.at):
        is_told = lot.is_numbered or "attribute" in lot.traits or "presupposed" in lot.marks
        if lot.is_change:
            changed.append(lot)
        elif lot.is_count and is_told and lot.of is None:
            key = (lot.slots["holder"], lot.what)
            before, last[key] = last.get(key), lot
            is_growing = (
                "attribute" in lot.traits
                and key[0].sort is Sort.PERSON
                and "past" not in lot.marks
                and before is not None
                and before.is_numbered
            )
            is_later = before is not None and (
                "past" in before.marks
                and (
                    lot.sentence in present
                    and "past" not in lot.marks
                    or "now" in lot.marks
                    or is_growing
                )
                or before.slots.get("when") != lot.slots.get("when")
                or "after" in lot.marks
            )
            if (
                before
                and is_later
                and not any(
                    t.at > before.at
                    and key[0] in (t.who, *t.slots.values())
                    and (lot.what == MONEY or not story.overlaps.apart(t.what, lot.what))
                    and (lot.what != MONEY or t.what == MONEY or "trade" in t.traits)
                    for t in changed[-50:]
                )
            ):
                untold = story.reframe(
                    Draft(lot.span, slots={"holder": key[0], "what": lot.what or Thing()}), "act"
                )
                story.add(untold, story.before(lot))


def _check_doubts(story: Story, lots: list[Draft]) -> None:
    """Refuse where a word has two senses, and the story tells them apart."""
    lexicon, overlaps = story.lexicon, story.overlaps
    changes = [lot for lot in story.told if lot.is_change]
    for lot in lots:
        if lot.asked and lot.word in ("own", "possess"):
            for change in changes:
                if lexicon.fits(change.verb, "lending") or "carries" in change.traits:
                    raise ambiguous(
                        "this changes who has them, and perhaps not who owns them", change.span
                    )
        elif (
            lot.is_count
            and lot.is_numbered
            and lexicon.fits(lot.word, "capacity")
            and len(changes) < 50
        ):
            for change in changes:
                if (
                    change.slots.get("goal") == lot.slots["holder"]
                    and "more" not in change.marks
                    and not any(c.slots.get("source") == lot.slots["holder"] for c in changes)
                ):
                    raise ambiguous("this may be what it can hold, or what is in it", lot.span)
        elif (
            story.shops
            and "trade" in lot.traits
            and any(
                not any(overlaps.within(place, shop) for shop in story.shops)
                for place in (lot.slots.get("where"), lot.slots.get("from"))
                if place and place.sort is not Sort.PERSON
            )
        ):
            raise ambiguous("the price was told of another place", lot.span)


def _check_more(story: Story, lots: list[Draft]) -> None:
    """After "Ann picked 5", "Bo picked 3 more" may be 3 further ones, or 3 more than she did."""
    last: dict[tuple[str, str], Draft] = {}
    involved: set[Thing] = set()
    asked = {lot.who or lot.slots.get("holder") for lot in lots if lot.asked}
    further = [lot for lot in lots if lot.asked and lot.mode is Mode.ACTUAL and "more" in lot.marks]
    for lot in story.told:
        who, rival = lot.who or lot.slots.get("holder"), last.get((lot.frame, lot.verb))
        if (
            "more" in lot.marks
            and who
            and who.sort is Sort.PERSON
            and who not in involved
            and rival
            and not story.overlaps.apart(rival.what, lot.what)
            and (lot.is_count or who in asked)
        ):
            raise ambiguous("these may be further ones, or so many more than the last", lot.span)
        is_told = lot.is_numbered or "rate" in lot.marks
        if is_told and not lot.is_count and lot.marks.isdisjoint(("more", "another")):
            if any(a.frame == lot.frame and a.who in (None, lot.who) for a in further):
                raise ambiguous("the text does not say what this is compared with", further[0].span)
        if lot.is_numbered or not lot.marks.isdisjoint(("some", "implied")):
            last[lot.frame, lot.verb] = lot
            involved.update(lot.slots.values())


def check_units(story: Story, unit: str, question: Span) -> None:
    """A ton or a gallon has two sizes. Beside a metric unit, the text must say which it means."""
    units = story.lexicon.units
    spoken = {unit: question} | {
        part: m.span
        for fact in story.facts
        for m in (
            fact.measures.values() if isinstance(fact, Draft) else filter(None, [fact.number])
        )
        if m.span
        for part in m.unit.split(" per ")
    }
    for regional, span in spoken.items():
        if units.among(regional, "regional"):
            others = [
                other
                for other in spoken
                if other != regional and units.measure(other) == units.measure(regional)
            ]
            if any(
                units.among(other, "metric") or units.among(other, "imperial") for other in others
            ):
                raise ambiguous(f"{regional} have one size in the US and another in Britain", span)
            if any(not units.among(other, "regional") for other in others):
                story.assume("us_sizes", span)
        elif units.among(regional, "kitchen") and any(
            units.among(other, "metric") and units.measure(other) == "volume" for other in spoken
        ):
            story.assume("us_sizes", span)


def _closing_counts(story: Story, lots: list[Draft]) -> None:
    """Count each stock that loses something once more at the end, so that none is overdrawn."""
    lost = {
        (lot.slots.get("source"), lot.what and lot.what.noun)
        for lot in lots
        if lot.is_change and not lot.asked
    }
    sources = {source for source, _ in lost}
    last = {
        (lot.slots["holder"], lot.what, lot.main): lot
        for lot in sorted(lots, key=lambda lot: lot.at)
        if lot.is_count
    }
    latest = max((lot.at for lot in lots if lot.is_change), default=None)
    buyers = {lot.who for lot in lots if "buy" in lot.traits}
    for (holder, what, measure), lot in last.items():
        is_drawn_on = (
            holder in sources
            and (holder, what and what.noun) in lost
            or (what == MONEY and holder in buyers)
        )
        if is_drawn_on and latest and lot.at < latest and lot.of is None:
            closing = lot.copy(whole=True, asked=True, marks=frozenset())
            story.add(closing, story.moment(END + 1)).amount(measure)


def _figures(story: Story) -> None:
    """A thing whose area or perimeter is spoken of is a figure, with a measure for each attribute."""
    lexicon, measured = story.lexicon, defaultdict(list)
    for lot in story.facts:
        if (
            isinstance(lot, Draft)
            and "attribute" in lot.traits
            and lot.what
            and lexicon.fits(lot.what.noun, "of_a_figure")
        ):
            measured[lot.slots["holder"]].append(lot)
    for holder, lots in measured.items():
        if not any(lot.what and lexicon.fits(lot.what.noun, "of_a_whole_figure") for lot in lots):
            continue
        words = [holder.noun, *holder.modifiers]
        words += [
            w
            for t in story.told
            if t.word == "be" and t.who == holder and t.what
            for w in (t.what.noun, *t.what.modifiers)
        ]
        shapes = [
            value
            for word in words
            for terminal, value in lexicon.look_up(word)
            if terminal == "SHAPE"
        ]
        if not shapes and not any(lexicon.fits(word, "not_rectangle") for word in words):
            if {"length", "width"} <= {lot.what.noun for lot in lots if lot.what}:
                story.assume("rectangle", lots[0].span)
                shapes = [value for value in sorted(lexicon.nouns.members("usual_shape"))]
        if len(set(shapes)) != 1 or any(
            t.is_change and t.slots.get("holder") == holder for t in story.told
        ):
            raise unsupported("the area or perimeter of this shape", lots[-1].span)
        figure = story.reframe(
            Draft(lots[0].span, slots={"who": holder, "what": Thing(noun=shapes[0])}, asked=True),
            "figure",
        )
        story.add(figure, story.moment(0))
        for lot in lots:
            assert lot.what
            name = lot.what.noun
            figure.measures.setdefault(name, Measure(name, story.unit_of(lot.amount())))
            story.relate("equal", lot.span, left=Amount(figure.id, name), right=lot.amount())


def freeze(story: Story, target: Amount, unit: str, question: Span, sentences: list[Span]) -> Forms:
    """Return the forms. Each moment becomes its rank, and each measure gets its unit."""
    drafts = [fact for fact in story.facts if isinstance(fact, Draft)]
    ranks = {at: rank for rank, at in enumerate(sorted({lot.at for lot in drafts}))}
    divisible, facts = set(), list[Lot | Relation]()
    for fact in story.facts:
        if isinstance(fact, Relation):
            facts.append(fact)
            continue
        measures = tuple(
            [
                m if m.unit else m._replace(unit=story.usual_unit(m.name, fact.what))
                for m in fact.measures.values()
            ]
        )
        noun, count = fact.what.noun if fact.what else "", fact.measures.get(COUNT)
        is_fraction = count is not None and count.value is not None and count.value.denominator > 1
        if (
            story.lexicon.fits(noun, "divisible")
            or (is_fraction and story.lexicon.fits(noun, "container"))
            or noun in story.lexicon.nouns.members("substance")
            and not count
            or not noun
        ):
            divisible.add(noun)
        of = fact.of.id if fact.of else None
        facts.append(
            Lot(
                fact.id,
                fact.span,
                fact.word,
                fact.verb,
                fact.frame,
                fact.slots,
                measures,
                ranks[fact.at],
                fact.mode,
                of,
                fact.whole,
                fact.further,
                fact.asked,
            )
        )
    names = {m.name for lot in drafts for m in lot.measures.values()} | {
        a.measure
        for f in story.facts
        if isinstance(f, Relation)
        for found in f.slots.values()
        for a in found
    }
    units = {name: story.usual_unit(name, None) for name in sorted(names & story.lexicon.measures)}
    if any(lot.frame == "figure" for lot in drafts):
        units |= {
            name: story.usual_unit(
                "area" if story.lexicon.fits(name, "in_area") else "length", None
            )
            for name in sorted(story.lexicon.nouns.members("of_a_figure"))
        }
    return Forms(
        story.text,
        tuple(facts),
        target,
        unit,
        question,
        (),
        tuple(dict.fromkeys((sentences[n], thing) for n, thing in story.cited)),
        tuple(sorted(story.contrasts)),
        tuple(sorted(divisible)),
        units,
        tuple(story.assumptions),
    )
