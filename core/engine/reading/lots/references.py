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
    return lot.does("gives") and lot.slots.get("to") == who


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
        lot.whole, lot.further, lot.asked = True, False, self.is_asking
        lot.marks |= {Mark.IMPLIED}
        self.story.add(lot, self.story.moment(END) if self.is_asking else None)
        if not self.is_asking:
            self.kinds.note(lot)
        return lot.amount()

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
        is_plain = all(what and self.fits(what.noun, "plain_person") for what in told)
        return PEOPLE if told and is_plain else kind

    def admitted(self, kind: Thing, span: Span) -> Thing:
        """Return the people who take one each of some tickets, if only they are counted.

        An "adult ticket" is for each adult, and a "movie ticket" for each person.
        """
        if not self.fits(kind.noun, "one_each") or self.is_told(kind):
            return kind
        sorts = [word for word in kind.modifiers if self.lexicon.nouns.is_person(word)]
        is_for_all = all(self.fits(word, "show") for word in kind.modifiers if word not in sorts)
        people = Thing(noun=sorts[0]) if sorts else PEOPLE
        if len(sorts) > 1 or not (is_for_all and self.is_told(people)):
            return kind
        if any(self.fits(host.word, "pastime") and host.what for _, host, _ in self.lots.sizes):
            return kind  # those who play chess need no tickets for it
        priced = {word for k in self.kinds.rated if k.noun == kind.noun for word in k.modifiers}
        told = [(lot.what, lot) for lot in self.mentions(PEOPLE, COUNT)]
        told += [(who, lot) for who, lot, _ in self.lots.sizes if self.within(who, PEOPLE)]
        if len({(predicate(lot), lot.of) for _, lot in told}) > 1:
            return kind  # only some of them may go
        if sorts and any(who and who.noun not in priced for who, _ in told):
            return kind  # the others may pay too
        self.story.assume("one_seat_each", span)
        return people

    def check_no_subsets(self, told: list[Draft]) -> None:
        """Refuse to put things to a rate if some are set apart, as rotten or absent ones are."""
        for lot in told:
            if lot.marked(Mark.PART) and lot.is_count and lot.of in told:
                raise ambiguous("these may or may not be counted with the others", lot.span)

    def has_companion(self, kind: Thing, counted: list[str]) -> bool:
        """Say whether someone who is not counted may be of a kind, as Mia may beside 8 friends."""
        if not self.lexicon.nouns.is_person(kind.noun) or set(counted) <= {kind.noun}:
            return False
        if all(self.fits(noun, "role") for noun in counted):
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
        kind, equal = lot.what, partial(self.story.relate, "equal", lot.span, left=lot.amount())
        told = self.mentions(kind, lot.main, besides)
        if kind and not told:
            told = self.mentions(kind, COUNT, besides)
        told = [found for found in told if found.at < lot.at or found.is_count] or told
        if told and all(found.does("departs") for found in told) and self._are_staying(besides):
            told = []
        sizes = self.sizes(kind) if kind and lot.main == COUNT else []
        nouns = [size.measure for size in sizes]
        is_grouped = any(  # whoever puts "them" into teams is not one of them
            t.does("put", "share") and t.what == kind and [t.who] == [*self.entities.people]
            for t in besides
        )
        counted = [*nouns, *(t.what.noun for t in told if t.what)]
        if kind and not is_grouped and self.has_companion(kind, counted):
            host = self.story.facts[sizes[0].fact] if len(sizes) == 1 and not told else None
            if everyone := isinstance(host, Draft) and self.party(host, kind):
                equal(right=everyone)
            else:
                lot.whole = False
        elif len(set(nouns)) > 1:
            if not told and len(set(nouns)) == len(nouns):  # "4 boys and 5 girls"
                equal(right=sizes)
        elif told or sizes:
            self._describe(lot, told, owner, besides)
            own = [t for t in told if not self.apart(t.who, lot.who)]
            check_unpicked(self.story, lot.noun, own)
            for size in sizes:
                equal(right=size)
        elif kind == PEOPLE and self._are_all_named():
            self.story.assume("they_are_all", lot.span)
            equal(right=[self.story.constant(1, lot.span, "people") for _ in self.entities.people])
        elif owner:
            self.story.reframe(lot, "have").mode = Mode.ACTUAL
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
        is_midway = any(t.at > lot.at for t in self.mentions(lot.what, lot.main, besides))
        trades = [t for t in self.story.told if t.does("trade") and t.mode is Mode.ACTUAL]
        is_spent = lot.main == "money" and any(trade not in besides for trade in trades)
        shares = [t for t in besides if t.does("share") and t.at > lot.at and t.who]
        shares = [t for t in shares if "to" in t.slots or not (t.who and t.who.members)]
        is_shared = any(all(self.within(p.who, t.who) for p in parents) for t in shares)
        is_drawn_on = len(verbs) > 1 or is_midway or is_spent or is_shared
        if any(found.is_count for found in parents) or is_gained and is_drawn_on:
            self.story.reframe(lot, "have").mode = Mode.ACTUAL
            lot.marks = frozenset({Mark.LEFT, Mark.REFERENCE})
            stocks = [found for found in parents if found in gifts or not found.does("loses")]
            places = {None, *(value for found in stocks for value in found.slots.values())}
            is_common = not any(t.who and t.who.sort is Sort.PERSON for t in stocks)
            is_common = is_common and all(found.slots.get("from") in places for found in told)
            if owner and any(_is_of(found, owner) for found in (stocks if is_common else told)):
                lot.slots["who"] = owner
        elif len(verbs) == 1:
            first = parents[0]
            self.story.reframe(lot, *predicate(first)).mode = first.mode
            lot.word, lot.marks = first.word, frozenset({Mark.REFERENCE})
            if any(other.frame == first.frame and other.is_numbered for other in besides):
                for slot, value in first.slots.items():  # what tells these from the others
                    if slot != "what" and all(p.slots.get(slot) == value for p in parents):
                        lot.slots[slot] = value
            if owner and any(found.who == owner for found in parents):
                lot.slots["who"] = owner

    def are_anothers(self, lot: Draft) -> bool:
        """Say whether a lot is of "his pens", and the story counts only those of someone else."""
        told = self.mentions(lot.what, lot.main, [lot]) if lot.owner else []
        is_theirs = any(_is_of(t, lot.owner) or not (t.who and t.who.name) for t in told)
        return bool(lot.owner and not is_theirs and (told or lot.owner != lot.who))

    def partitive_whole(self, phrase: Phrase, part: Draft) -> Amount:
        """Return the amount that "half of the pens" or "the rest" is taken from."""
        story, kind = self.story, part.what
        mentions = self.mentions(kind, part.main, [part])
        told = [lot for lot in mentions if lot.at < part.at]
        is_rest = Mark.REST in phrase.marks or "remaining" in phrase.modifiers
        is_stocked = any(
            t.is_count
            or t.does("gains", "arrives")
            or t.is_change
            and t.marked(Mark.IMPLIED)
            or _is_gift_to(t, part.who)
            for t in told
        )
        if self.are_anothers(part) or is_rest and not is_stocked:
            return story.unknown(phrase.span, story.usual_unit(part.main, kind))
        theirs = [lot for lot in told if part.who and part.who in lot.slots.values()]
        is_that = phrase.pronoun or wording(phrase, story.text).startswith("those ")
        for gift in theirs if is_that and not is_rest and theirs == told[-1:] else ():
            if _is_gift_to(gift, part.who):
                return gift.amount(part.main)  # "He gave 6 to Bo. Bo ate half of them."
        moments = [story.before(part)]
        loss = next((lot for lot in told if lot.is_change and not lot.does("gains")), None)
        has_come = loss and any(lot.does("arrives") and lot.at > loss.at for lot in told)
        is_present = has_come and part.does("departs")  # those who get off are of those aboard
        if loss and not (is_rest or is_present) and (not part.owner or loss.marked(Mark.IMPLIED)):
            is_beside = loss.word == part.word and not part.marked(Mark.LATER, Mark.AFTER)
            is_beside = is_beside and loss.marked(Mark.IMPLIED) and loss.who != part.who
            is_listed = (is_beside or part.marked(Mark.LISTED)) and loss.sentence == part.sentence
            moments = [story.before(loss)] if is_listed else [*moments, story.before(loss)]
        at = story.choose(
            moments,
            phrase.span,
            lambda m: "of what is left" if m == moments[0] else "of what there was at first",
        )
        return self.all_of(kind, part.main, phrase.span, at, part.owner or part.who, [part])
