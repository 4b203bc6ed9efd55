"""Amounts that a story refers back to: "the tickets", "each friend", "half of the rest"."""

from collections.abc import Collection
from functools import partial

from core.common.errors import Span, ambiguous
from core.engine.model.forms import COUNT, PEOPLE, Amount, Mode, Sort, Thing
from core.engine.model.statements import Phrase
from core.engine.reading.component import Component
from core.engine.reading.draft import END, Draft, Moment, predicate
from core.engine.reading.lots.builder import LotBuilder
from core.engine.reading.lots.picking import check_unpicked
from core.engine.reading.marks import LATEST, Mark
from core.engine.reading.phrases import wording


def _is_of(lot: Draft, owner: Thing | None) -> bool:
    parties = [lot.slots[slot] for slot in ("who", "to") if slot in lot.slots]
    return any(owner in (party, *party.members) for party in parties)


def _is_gift_to(lot: Draft, who: Thing | None) -> bool:
    return who is not None and lot.does("gives") and lot.slots.get("to") == who


def _goes_with_others(lot: Draft, counted: list[str]) -> bool:
    """Say whether some who are counted are with others who are not: "with their parents"."""
    company = lot.slots.get("with")
    if not (company and company.sort in (Sort.PERSON, Sort.GROUP)) or company.noun in counted:
        return False
    return not {lot.noun, *lot.measures}.isdisjoint(counted)


def _stocks(lot: Draft, who: Thing | None) -> bool:
    """Say whether a lot tells of things that are there for someone to take the rest of."""
    is_share = lot.is_change and lot.marked(Mark.IMPLIED)
    return lot.is_count or lot.does("gains", "arrives") or is_share or _is_gift_to(lot, who)


def _tells(lot: Draft, measure: str) -> bool:
    """Say whether a lot tells of an amount in a measure, with a number or without."""
    given = lot.measures.get(measure)
    if given is None or lot.mode is Mode.SUPPOSED or lot.does("attribute"):
        return False
    is_moved = lot.does("trade") or lot.does("gains", "loses") and measure == lot.main
    return bool(given.span or given.value and is_moved or lot.marked(Mark.SOME, Mark.IMPLIED))


class References(Component):
    """Looks up the lots that tell of a kind, and adds lots that stand for their total."""

    def __init__(self, lots: LotBuilder) -> None:
        super().__init__(lots)
        self.is_asking = False

    def total_of(self, lot: Draft) -> Amount:
        """Add a lot that stands for everything of its description, and return its amount."""
        if self.is_asking and (coins := self._coins(lot)):
            return coins
        lot.whole, lot.further, lot.asked = True, False, self.is_asking
        lot.marks |= {Mark.IMPLIED}
        self.story.add(lot, self.story.moment(END) if self.is_asking else None)
        if not self.is_asking:
            self.kinds.note(lot)
        return lot.amount()

    def _coins(self, lot: Draft) -> Amount | None:
        """Return how many coins a description has, if the story tells only of dimes and such."""
        story, span = self.story, lot.span
        told = [t for t in story.near(lot.what) if t.has_amount] if lot.noun == "coin" else []
        kinds = dict.fromkeys(t.noun for t in told if t.is_change or not self.apart(t.who, lot.who))
        if lot.main != COUNT or not kinds or not kinds.keys() <= self.units.by_word.keys():
            return None
        counts = []
        for noun in kinds:
            sort, unit = lot.copy(main="money"), self.units.plural(noun)
            sort.slots["what"] = Thing(noun=noun, modifiers=lot.slots["what"].modifiers)
            worth, one = self.total_of(sort), story.constant(1, span, unit)
            counts.append(story.result("quotient", span, "", left=worth, right=one))
        self.cite(lot.what)
        coin = story.constant(1, span, "coins")
        return story.result("product", span, "coins", left=coin, right=counts)

    def all_of(
        self,
        kind: Thing | None,
        measure: str,
        span: Span,
        at: Moment | None = None,
        owner: Thing | None = None,
        besides: Collection[Draft] = (),
    ) -> Amount:
        """Return how many things of a kind the story has at a moment.

        Which lots those are is settled at the end, since a later sentence may tell of them.
        """
        slots = {"what": kind} if kind else {}
        lot = Draft(span, slots=slots, main=measure, mode=Mode.SUPPOSED, whole=True, asked=True)
        self.story.add(lot, at or self.story.moment(END))
        self.story.references.append(partial(self._resolve, lot, owner, besides))
        return lot.amount()

    def only(
        self,
        told: Collection[Draft],
        kind: Thing | None,
        measure: str,
        span: Span,
        owner: Thing | None = None,
    ) -> Amount:
        """Return the amount of which some lots tell, and no others."""
        besides = set(self.story.told).difference(told)
        return self.all_of(kind, measure, span, None, owner, besides)

    def mentions(
        self, kind: Thing | None, measure: str, besides: Collection[Draft] = ()
    ) -> list[Draft]:
        """Return the lots that tell of an amount of a kind, whatever their verb."""
        self.story.budget.spend(len(self.story.told))
        found = [lot for lot in self.story.told if lot not in besides and _tells(lot, measure)]
        found = [lot for lot in found if kind is None or self.within(lot.what, kind)]
        return [lot for lot in found if lot.mode is Mode.ACTUAL] or found

    def sizes(self, kind: Thing) -> list[Amount]:
        """Return the amounts that were told of a party in passing: "among 4 friends"."""
        return [
            lot.amount(name)
            for told, lot, name in self.lots.sizes
            if self.within(told, kind) and lot.id >= 0
        ]

    def is_told(self, kind: Thing) -> bool:
        """Say whether the story counts things of a kind."""
        return bool(self.mentions(kind, COUNT) or self.sizes(kind))

    def as_told(self, kind: Thing) -> Thing:
        """Return "person" for a role such as "guest", if the story counts only plain people."""
        if self.is_told(kind) or kind.modifiers or not self.fits(kind.noun, "role"):
            return kind
        told = [lot.what for lot in self.mentions(PEOPLE, COUNT)]
        is_plain = all(what and self.lexicon.nouns.is_plain_person(what.noun) for what in told)
        return PEOPLE if told and is_plain else kind

    def check_no_subsets(self, told: list[Draft]) -> None:
        """Refuse to put things to a rate if some are set apart, as rotten or absent ones are."""
        for lot in told:
            if lot.marked(Mark.PART) and lot.is_count and lot.of in told:
                raise ambiguous("these may or may not be counted with the others", lot.span)

    def has_companion(self, kind: Thing, counted: list[str]) -> bool:
        """Say whether someone who is not counted may be of a kind, as Mia may beside 8 friends."""
        if kind == PEOPLE and any(_goes_with_others(t, counted) for t in self.story.told):
            return True
        if not self.lexicon.nouns.is_person(kind.noun) or set(counted) <= {kind.noun}:
            return False
        led = [t for t in self.story.told if self.fits(t.word, "escorting")]
        is_along = any(not {t.noun, *t.measures}.isdisjoint(counted) for t in led)
        if all(self.fits(noun, "role") for noun in counted) and not is_along:
            return False  # a waiter is not one of his customers
        people = [who for who in self.entities.introduced if who.sort is Sort.PERSON]
        return any(not self.apart(Thing(noun=who.noun), kind) for who in people)

    def party(self, lot: Draft, kind: Thing) -> list[Amount]:
        """Return how many "Mia and her 3 friends" are, if they are all the story's people."""
        members = lot.who.members if lot.who else ()
        groups = [who.noun for who in members if who.sort is Sort.GROUP]
        ones = {who for who in members if who.sort is Sort.PERSON}
        is_any = (
            kind.noun == "person"
            or self.fits(kind.noun, "young_person")
            and kind.noun not in groups
        )
        if len(groups) != 1 or not (is_any and lot.is_numbered_in(groups[0])) or kind.modifiers:
            return []
        if ones != set(self.entities.people) or len(members) != len(ones) + 1:
            return []
        self.story.assume("they_are_all", lot.span)
        return [lot.amount(groups[0]), *(self.story.constant(1, lot.span, "people") for _ in ones)]

    def _resolve(self, lot: Draft, owner: Thing | None, besides: Collection[Draft]) -> None:
        """Say which lots a reference stands for. One that fits none is left unknown."""
        if lot.what and lot.main == COUNT:
            lot.slots["what"] = self.as_told(lot.what)
        kind, told = lot.what, self._referents(lot, besides)
        sizes = self.sizes(kind) if kind and lot.main == COUNT else []
        nouns = [size.measure for size in sizes]
        counted = [*nouns, *(t.what.noun for t in told if t.what)]
        if kind and not self._is_grouped(kind, besides) and self.has_companion(kind, counted):
            self._with_companion(lot, kind, [] if told else sizes)
        elif len(set(nouns)) > 1:
            if not told and len(set(nouns)) == len(nouns):  # "4 boys and 5 girls"
                self.story.equate(lot.amount(), sizes, lot.span)
        elif told or sizes:
            self._describe(lot, told, owner, besides)
            check_unpicked(
                self.story, lot.noun, [t for t in told if not self.apart(t.who, lot.who)]
            )
            for size in sizes:
                self.story.equate(lot.amount(), size, lot.span)
        else:
            self._untold(lot, owner)

    def _referents(self, lot: Draft, besides: Collection[Draft]) -> list[Draft]:
        """Return the lots that tell of a reference's things, by its moment if any do."""
        told = self.mentions(lot.what, lot.main, besides)
        if lot.what and not told:
            told = self.mentions(lot.what, COUNT, besides)
        told = [found for found in told if found.at < lot.at or found.is_count] or told
        for first in (found for found in told[:1] if found.is_more and found.what):
            if any(t.is_numbered and t.id < first.id for t in self.story.near(first.what)):
                raise ambiguous("these may be more of those who were counted before", first.span)
        are_gone = all(found.does("departs") for found in told)
        return [] if are_gone and self._are_staying(besides) else told

    def _is_grouped(self, kind: Thing, lots: Collection[Draft]) -> bool:
        """Say whether the story's one person puts "them" into teams, and so is not one of them."""
        people = list(self.entities.people)
        return any(t.does("put", "share") and t.what == kind and [t.who] == people for t in lots)

    def _with_companion(self, lot: Draft, kind: Thing, sizes: list[Amount]) -> None:
        """Count Mia with her 3 friends. Beside any other people, she leaves their number open."""
        host = self.story.facts[sizes[0].fact] if len(sizes) == 1 else None
        if everyone := isinstance(host, Draft) and self.party(host, kind):
            self.story.equate(lot.amount(), everyone, lot.span)
        else:
            lot.whole = False

    def _untold(self, lot: Draft, owner: Thing | None) -> None:
        """Make a reference to what was never counted the people named, or someone's stock."""
        story = self.story
        if lot.what == PEOPLE and self._are_all_named():
            story.assume("they_are_all", lot.span)
            ones = [story.constant(1, lot.span, "people") for _ in self.entities.people]
            story.equate(lot.amount(), ones, lot.span)
        elif owner:
            story.reframe(lot, "have").mode = Mode.ACTUAL
            lot.slots["who"], lot.marks = owner, frozenset({Mark.REFERENCE})

    def _are_staying(self, rates: Collection[Draft]) -> bool:
        """Say whether "each one" is said of those who are there, and so not of those who went."""
        return any(t.marked(Mark.RATE) and (t.is_count or t.marked(*LATEST)) for t in rates)

    def _are_all_named(self) -> bool:
        """Say whether the story's people are one group."""
        groups = {frozenset(t.who.members) for t in self.story.told if t.who and t.who.members}
        return groups == {frozenset(self.entities.people)}

    def _describe(
        self, lot: Draft, told: list[Draft], owner: Thing | None, besides: Collection[Draft]
    ) -> None:
        """Make a reference the stock that some lots add up to, or the total of their one verb."""
        parents = [found for found in told if found.of not in told]
        verbs = {(*predicate(found), found.mode) for found in parents}
        gifts = [t for t in parents if owner and _is_gift_to(t, owner)]
        is_gained = any(t.is_change and (t.does("gains") or t in gifts) for t in parents)
        is_drawn_on = len(verbs) > 1 or self._is_drawn_on(lot, parents, besides)
        if any(found.is_count for found in parents) or is_gained and is_drawn_on:
            stocks = [found for found in parents if found in gifts or not found.does("loses")]
            self._as_stock(lot, told, stocks, owner)
        elif len(verbs) == 1:
            self._as_events(lot, parents, owner, besides)

    def _is_drawn_on(self, lot: Draft, gains: list[Draft], besides: Collection[Draft]) -> bool:
        """Say whether some gains go on changing, are spent, or are shared out by their gainer."""
        is_midway = any(t.at > lot.at for t in self.mentions(lot.what, lot.main, besides))
        trades = [t for t in self.story.told if t.does("trade") and t.mode is Mode.ACTUAL]
        is_spent = lot.main == "money" and any(trade not in besides for trade in trades)
        shares = [t for t in besides if t.does("share") and t.at > lot.at]
        sharers = [t.who for t in shares if t.who and ("to" in t.slots or not t.who.members)]
        is_shared = any(all(self.within(gain.who, who) for gain in gains) for who in sharers)
        return is_midway or is_spent or is_shared

    def _as_stock(
        self, lot: Draft, told: list[Draft], stocks: list[Draft], owner: Thing | None
    ) -> None:
        """Make a reference what is held, and by its owner if the story has any of theirs."""
        self.story.reframe(lot, "have").mode = Mode.ACTUAL
        lot.marks = frozenset({Mark.LEFT, Mark.REFERENCE})
        places = {None, *(value for found in stocks for value in found.slots.values())}
        is_common = not any(t.who and t.who.sort is Sort.PERSON for t in stocks)
        is_common = is_common and all(found.slots.get("from") in places for found in told)
        if owner and any(_is_of(found, owner) for found in (stocks if is_common else told)):
            lot.slots["who"] = owner

    def _as_events(
        self, lot: Draft, events: list[Draft], owner: Thing | None, besides: Collection[Draft]
    ) -> None:
        """Make a reference the total of some events that have one verb."""
        first = events[0]
        self.story.reframe(lot, *predicate(first)).mode = first.mode
        lot.word, lot.marks = first.word, frozenset({Mark.REFERENCE})
        if any(other.frame == first.frame and other.is_numbered for other in besides):
            for slot, value in first.slots.items():  # what tells these from the others
                if slot != "what" and all(event.slots.get(slot) == value for event in events):
                    lot.slots[slot] = value
        if owner and any(event.who == owner for event in events):
            lot.slots["who"] = owner

    def are_anothers(self, lot: Draft) -> bool:
        """Say whether a lot is of "his pens", and the story counts only those of someone else."""
        told = self.mentions(lot.what, lot.main, [lot]) if lot.owner else []
        is_theirs = any(_is_of(t, lot.owner) or not (t.who and t.who.name) for t in told)
        return bool(lot.owner and not is_theirs and (told or lot.owner != lot.who))

    def partitive_whole(self, phrase: Phrase, part: Draft) -> Amount:
        """Return the amount that "half of the pens" or "the rest" is taken from."""
        story, kind = self.story, part.what
        told = [lot for lot in self.mentions(kind, part.main, [part]) if lot.at < part.at]
        is_rest = Mark.REST in phrase.marks or "remaining" in phrase.modifiers
        if self.are_anothers(part) or is_rest and not any(_stocks(t, part.who) for t in told):
            return story.unknown(phrase.span, story.usual_unit(part.main, kind))
        is_that = phrase.pronoun or wording(phrase, story.text).startswith("those ")
        if is_that and not is_rest and told and self._is_only_gift(told, part.who):
            return told[-1].amount(part.main)  # "He gave 6 to Bo. Bo ate half of them."
        moments = [story.before(part)] if is_rest else self._moments(part, told)
        at = story.choose(
            moments,
            phrase.span,
            lambda m: "of what is left" if m == moments[0] else "of what there was at first",
        )
        return self.all_of(kind, part.main, phrase.span, at, part.owner or part.who, [part])

    def _is_only_gift(self, told: list[Draft], who: Thing | None) -> bool:
        """Say whether the last of some lots is a gift to someone, who is in none of the others."""
        return _is_gift_to(told[-1], who) and not any(who in t.slots.values() for t in told[:-1])

    def _moments(self, part: Draft, told: list[Draft]) -> list[Moment]:
        """Return when the whole of a share may be counted: just before it, or before any loss."""
        now = self.story.before(part)
        loss = next((lot for lot in told if lot.is_change and not lot.does("gains")), None)
        if loss is None or part.owner and not loss.marked(Mark.IMPLIED):
            return [now]
        if part.does("departs") and any(t.does("arrives") and t.at > loss.at for t in told):
            return [now]  # those who get off are of those aboard
        is_beside = loss.word == part.word and not part.marked(Mark.LATER, Mark.AFTER)
        is_beside = is_beside and loss.marked(Mark.IMPLIED) and loss.who != part.who
        is_listed = (is_beside or part.marked(Mark.LISTED)) and loss.sentence == part.sentence
        return [self.story.before(loss)] if is_listed else [now, self.story.before(loss)]
