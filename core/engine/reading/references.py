"""Amounts that a story refers back to: "the tickets", "each friend", "half of the rest"."""

from collections.abc import Collection
from functools import partial

from core.engine.model.forms import COUNT, Amount, Mode, Sort, Thing
from core.engine.model.statements import Phrase
from core.engine.reading.lots import Lots
from core.engine.reading.story import END, Draft, Moment, Story
from core.model.errors import Span, ambiguous


def _is_of(lot: Draft, owner: Thing | None) -> bool:
    parties = [lot.slots[slot] for slot in ("who", "to") if slot in lot.slots]
    return any(owner in (party, *party.members) for party in parties)


class References:
    def __init__(self, lots: Lots) -> None:
        self.story: Story = lots.story
        self.lots, self.lexicon = lots, lots.lexicon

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

    def mentions(
        self, kind: Thing | None, measure: str, besides: Collection[Draft] = ()
    ) -> list[Draft]:
        """Return the lots that tell of an amount of a kind, whatever their verb."""
        overlaps = self.story.overlaps
        self.story.effort.spend(len(self.story.told))
        found = [
            lot
            for lot in self.story.told
            if lot not in besides
            and measure in lot.measures
            and (
                lot.measures[measure].span
                or lot.measures[measure].value
                and "trade" in lot.traits
                or not lot.marks.isdisjoint(("some", "implied"))
            )
            and lot.mode is not Mode.SUPPOSED
            and "attribute" not in lot.traits
            and (kind is None or overlaps.within(lot.what, kind))
        ]
        return [lot for lot in found if lot.mode is Mode.ACTUAL] or found

    def check_undivided(self, told: list[Draft]) -> None:
        """Refuse to put things to a rate if some are set apart, as rotten or absent ones are."""
        for lot in told:
            if "part" in lot.marks and lot.is_count and lot.of in told:
                raise ambiguous("these may or may not be counted with the others", lot.span)

    def _has_companion(self, kind: Thing, counted: list[Thing | None]) -> bool:
        """Say whether someone who is not counted may be of a kind, as Mia may beside 8 friends."""
        if not self.lexicon.nouns.is_person(kind.noun) or all(
            c and c.noun == kind.noun for c in counted
        ):
            return False
        if all(c and self.lexicon.fits(c.noun, "role") for c in counted):
            return False  # a waiter is not one of his customers
        people = [p for p in self.lots.cast.introduced if p.sort is Sort.PERSON]
        return any(not self.story.overlaps.apart(Thing(noun=p.noun), kind) for p in people)

    def sizes(self, kind: Thing) -> list[Amount]:
        """Return the amounts that were told of a party in passing: "among 4 friends"."""
        within = self.story.overlaps.within
        return [
            lot.amount(name)
            for told, lot, name in self.lots.sizes
            if within(told, kind) and lot.id >= 0
        ]

    def is_told(self, kind: Thing, besides: Collection[Draft] = ()) -> bool:
        return bool(self.mentions(kind, COUNT, besides) or self.sizes(kind))

    def as_told(self, kind: Thing) -> Thing:
        """ "Each person" or "each guest" is one of the only people whom the story counts."""
        if self.is_told(kind) or kind.modifiers or not self.lexicon.fits(kind.noun, "role"):
            return kind
        told = [lot.what for lot in self.mentions(Thing(noun="person"), COUNT)]
        plain = all(what and self.lexicon.fits(what.noun, "plain_person") for what in told)
        return Thing(noun="person") if told and plain else kind

    def _resolve(self, lot: Draft, owner: Thing | None, besides: Collection[Draft]) -> None:
        story = self.story
        if lot.what and lot.main == COUNT:
            lot.slots["what"] = self.as_told(lot.what)
        told = self.mentions(lot.what, lot.main, besides)
        if not told and lot.what and (unsure := self.mentions(lot.what, COUNT, besides)):
            told = unsure
        told = [found for found in told if found.at < lot.at or found.is_count] or told
        sizes = self.sizes(lot.what) if lot.what and lot.main == COUNT else []
        counted = [*(found.what for found in told), *(Thing(noun=size.measure) for size in sizes)]
        if lot.what and self._has_companion(lot.what, counted):
            lot.whole = False
            return
        if len({size.measure for size in sizes}) > 1:  # "4 boys and 5 girls"
            if told or len({size.measure for size in sizes}) < len(sizes):
                return
            story.relate("equal", lot.span, left=lot.amount(), right=sizes)
            return
        if sizes and not told:
            for size in sizes:
                story.relate("equal", lot.span, left=lot.amount(), right=size)
            return
        people = [p for p in self.lots.cast.people if p.name]
        groups = {t.who for t in story.told if t.who and t.who.members}
        if (
            not told
            and lot.what == Thing(noun="person")
            and [set(g.members) for g in groups] == [set(self.lots.cast.people)]
            and len(people) == len(self.lots.cast.people)
        ):
            story.assume("they_are_all", lot.span)
            ones = [story.constant(1, lot.span, "people") for _ in people]
            story.relate("equal", lot.span, left=lot.amount(), right=ones)
            return
        if not told:
            if owner:
                story.reframe(lot, "have").mode, lot.slots["who"], lot.marks = (
                    Mode.ACTUAL,
                    owner,
                    frozenset({"reference"}),
                )
            return
        parents = [found for found in told if found.of not in told]
        verbs = {(found.frame, found.verb, found.mode) for found in parents}
        gained = [found for found in parents if found.is_change and "gains" in found.traits]
        if any(found.is_count for found in parents) or (gained and len(verbs) > 1):
            story.reframe(lot, "have").mode = Mode.ACTUAL
            lot.marks = frozenset({"left", "reference"})
            if owner and any(_is_of(found, owner) for found in told):
                lot.slots["who"] = owner
        elif len(verbs) == 1:
            first = parents[0]
            story.reframe(lot, first.frame, first.verb).mode = first.mode
            lot.word, lot.marks = first.word, frozenset({"reference"})
            if any(other.frame == first.frame and other.is_numbered for other in besides):
                lot.slots |= {  # what tells these from the others
                    slot: value
                    for slot, value in first.slots.items()
                    if slot != "what" and all(p.slots.get(slot) == value for p in parents)
                }
            if owner and any(found.who == owner for found in parents):
                lot.slots["who"] = owner
        for size in sizes:
            story.relate("equal", lot.span, left=lot.amount(), right=size)

    def whole_of(self, phrase: Phrase, part: Draft) -> Amount:
        """Return the amount that "half of the pens" or "the rest" is taken from."""
        story, kind = self.story, part.what
        owner = part.owner or part.who
        mentions = self.mentions(kind, part.main, [part])
        is_theirs = any(
            _is_of(lot, part.owner) or not (lot.who and lot.who.name) for lot in mentions
        )
        if part.owner and not is_theirs and (mentions or part.owner != part.who):
            return story.unknown(phrase.span, story.usual_unit(part.main, kind))
        is_rest = "rest" in phrase.marks or "remaining" in phrase.modifiers
        told = [lot for lot in mentions if lot.at < part.at]
        if is_rest and not any(lot.is_count or "gains" in lot.traits for lot in told):
            return story.unknown(phrase.span, story.usual_unit(part.main, kind))
        moments = [story.before(part)]
        first_loss = next(
            (lot for lot in told if lot.is_change and "gains" not in lot.traits), None
        )
        if first_loss and not is_rest and (not part.owner or "implied" in first_loss.marks):
            original = story.before(first_loss)
            is_listed = "listed" in part.marks and first_loss.sentence == part.sentence
            moments = [original] if is_listed else [*moments, original]
        at = story.choose(
            moments,
            phrase.span,
            lambda m: "of what is left" if m == moments[0] else "of what there was at first",
        )
        return self.all_of(kind, part.main, phrase.span, at, owner, [part])
