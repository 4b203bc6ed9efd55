"""Parts of a whole: "the rest", "half of them", "6 are blue", "all but 2"."""

from itertools import combinations

from core.engine.interpret.concepts import APART, Group
from core.engine.interpret.effects import Site, is_observation
from core.engine.interpret.records import PART, Record
from core.engine.interpret.sequels import wins_contests
from core.engine.interpret.stocks import Stocks
from core.engine.interpret.story import Story
from core.engine.model.graph import OperationKind as Op
from core.engine.model.graph import Quantity
from core.engine.model.statements import revised
from core.model.errors import ambiguous, missing


def drawn_from(record: Record) -> Group:
    return record.source.kinds if record.sense is PART and record.source else record.kinds


class Parts:
    def __init__(self, story: Story, stocks: Stocks) -> None:
        self.story = story
        self.stocks = stocks

    def link(self) -> None:
        """Relate each share, rest and part to the whole that it is drawn from."""
        builder = self.story.builder
        for record in self.story.where(
            lambda r: r.amount is not None and (r.source is None or r.sense is PART)
        ):
            if record.share:
                operation = Op.SUBTRACT if record.has("except") else Op.MULTIPLY
                builder.relate(
                    operation, [self.base(record), record.share], [record.value], record.span
                )
            elif record.has("rest") and "gains" in record.frame:
                raise ambiguous("it is not clear what happens to the rest", record.span)
            elif self._empties_stock(record):
                builder.equate(self._stock(record), record.value, record.span)
            elif record.has("rest"):
                builder.equate(self.rest(record), record.value, record.span)
            elif record.whole and (known := [r for r in self.split(record)[0] if r.is_stated]):
                builder.equate(self.story.total(known, record), record.whole, record.span)
        self._check_fit()

    def base(self, record: Record) -> Quantity:
        """Return what a fraction is a fraction of."""
        story = self.story
        wholes, takers = self.split(record)
        if record.whole:
            if wholes and all(whole.is_stated for whole in wholes):
                story.builder.equate(story.total(wholes, record), record.whole, record.span)
            return record.whole
        if record.has("of the rest"):
            return self.rest(record)
        if not all(story.kinds.within(whole.kinds, drawn_from(record)) for whole in wholes):
            raise missing(
                f"how many {story.wording.kinds(drawn_from(record))} there are", record.span
            )
        moved = [r for r in takers if r.sense is not PART and "do" not in r.frame]
        if (
            moved
            and all(r.share and r.has("listed") for r in (record, *moved))
            and len(wholes) == 1
        ):
            return wholes[0].value  # "15% of it on books and 40% of it on food"
        if moved:
            unclear = not (record.has("later") and record.owner)
        else:
            several = len(wholes) > 1 and not self.are_one_whole(wholes)
            unclear = several and not self.stocks.sites.opened(record.kinds)
        if unclear:
            raise ambiguous(
                "this may be a share of the first amount, or of what is left", record.span
            )
        if record.sense is PART or "doer" in record.marks or not self._sites(record):
            if not wholes:
                raise missing("the whole that this is a share of", record.span)
            return story.total(wholes, record)
        return self._stock(record)

    def rest(self, record: Record) -> Quantity:
        story = self.story
        wholes, takers = self.split(record)
        if not wholes:
            raise missing("the whole that this is the rest of", record.span)
        if not self._leaves_one_rest(record, wholes, takers):
            raise ambiguous("it is not clear what this is the rest of", record.span)
        whole = story.total(wholes, revised(record, kinds=drawn_from(record)))
        if not takers:
            if record.has("rest"):
                raise missing("what was taken before the rest", record.span)
            return whole
        taken = story.builder.total(
            [r.value for r in takers], "the amount accounted for", record.span, record.unit
        )
        return story.builder.result(Op.SUBTRACT, [whole, taken], whole, "the rest", record.span)

    def _empties_stock(self, record: Record) -> bool:
        """Say whether a record is like "ate all of hers", or "ate them all" after one amount."""
        if not record.has("all") or "loses" not in record.frame or record.is_stated:
            return False
        earlier = self.story.where(lambda r: r.index < record.index and r.is_stated)
        identified = record.owner or (record.has("pronoun") and len(earlier) == 1)
        return bool(identified and self._sites(record))

    def _stock(self, record: Record) -> Quantity:
        return self.stocks.at(self._sites(record), record, self.stocks.when(record))

    def _leaves_one_rest(self, record: Record, wholes: list[Record], takers: list[Record]) -> bool:
        if len({r.subject for r in wholes}) > 1 or not self.are_one_whole(wholes):
            return False
        within, kinds = self.story.kinds.within, tuple(k for w in wholes for k in w.kinds)
        same_things = all(within(drawn_from(r), drawn_from(record)) for r in (*wholes, *takers))
        from_wholes = all(within(r.kinds, kinds) for r in takers if r.sense is not PART)
        held = any(r.subject and "state" in r.frame for r in takers)
        added = any(
            "gives" in r.frame and set(r.role("to")) & set(wholes[0].subject) for r in takers
        )
        if any(wins_contests(self.story, r) for r in wholes):
            return False  # games that are won are not then had
        passed_on = any(
            "gives" in r.frame and set(r.role("to")) & set(record.subject) for r in takers
        )
        return (same_things or from_wholes) and not (held or added or passed_on)

    def split(self, record: Record) -> tuple[list[Record], list[Record]]:
        """Sort the earlier amounts of a kind into the whole, and what was taken from it."""
        story, kinds = self.story, drawn_from(record)
        related = [
            r
            for r in story.records
            if r.amount
            and r is not record
            and r.per is None
            and story.kinds.meet(drawn_from(r), kinds)
            and r.value is not record.amount
            and r not in self.stocks.events.totals
        ]
        earlier = [
            r for r in related if (r.index, r.span.start) < (record.index, record.span.start)
        ]
        counted_later = [
            r
            for r in related
            if r not in earlier and is_observation(r) and not r.has("left", "now", "still", "later")
        ]
        wholes = list(filter(supplies, earlier)) or counted_later[:1]
        if not wholes and earlier and _opens_with_whole(earlier, record):
            wholes = earlier[:1]
        counts = list(filter(is_observation, wholes))
        narrower = [r for r in counts if any(self._is_narrower(r, other) for other in counts)]
        wholes = [r for r in wholes if r not in narrower]
        return wholes, [r for r in earlier if r not in wholes]

    def _is_narrower(self, record: Record, other: Record) -> bool:
        within = self.story.kinds.within
        return within(record.kinds, other.kinds) and not within(other.kinds, record.kinds)

    def are_one_whole(self, wholes: list[Record]) -> bool:
        counts = [
            r
            for r in wholes
            if is_observation(r) or r.has("must") or r.frame.name in ("see", "need")
        ]
        apart = all(
            self.story.kinds.relate_groups(a.kinds, b.kinds) is APART
            for a, b in combinations(counts, 2)
        )
        return (
            apart
            and (not counts or counts[0] is wholes[0])
            and (len(counts) == len(wholes) or all(map(is_observation, counts)))
        )

    def _sites(self, record: Record) -> list[Site]:
        sites = self.stocks.sites
        for holders in (record.owner, record.subject):
            found = sites.of(revised(record, subject=holders, roles=())) if holders else []
            if found and (
                holders is record.owner or any(site in sites.opened(record.kinds) for site in found)
            ):
                return found
        opened = sites.opened(record.kinds)
        if len(opened) > 1:
            raise ambiguous("it is not clear whose things this is a share of", record.span)
        return opened

    def _check_fit(self) -> None:
        """A part never exceeds its whole, nor do parts that cannot overlap."""
        story = self.story
        for part in story.where(_is_stated_part):
            wholes, takers = self.split(part)
            alike = all(r.kinds[0].measure == part.kinds[0].measure for r in wholes)
            if not (part.whole or (wholes and self.are_one_whole(wholes) and alike)):
                continue
            others = [
                r
                for r in takers
                if r.sense is PART
                and part.sense is PART
                and story.kinds.relate_groups(r.kinds, part.kinds) is APART
                and not r.has("not")
            ]
            whole = part.whole or story.total(wholes, part)
            values = [r.value for r in (*others[-1:], part)]
            taken = story.builder.total(values, "the parts", part.span, part.unit)
            label = f"what is left beside the {story.wording.label(part)}"
            story.builder.result(Op.SUBTRACT, [whole, taken], whole, label, part.span)


def _is_stated_part(record: Record) -> bool:
    drawn = record.has("partitive") and "loses" not in record.frame and not record.source
    return record.is_stated and record.per is None and (record.sense is PART or drawn)


def supplies(record: Record) -> bool:
    if record.has("partitive", "not"):
        return False
    counts = is_observation(record) or record.frame.name in ("see", "need") or record.has("must")
    return counts or "gains" in record.frame


def _opens_with_whole(earlier: list[Record], record: Record) -> bool:
    """In "sold 9 pies. 4 of them were apple", the first amount is the whole."""
    first, *others = earlier
    if first.has("partitive", "elided") or first.sense is PART:
        return False
    is_gone = "loses" in first.frame and record.owner == first.subject != ()
    if is_gone or (record.has("of the rest") and not others):
        return False  # "ate 4. Bo ate half of the rest": they are not among the 4
    all_drawn = bool(others) and all(r.has("partitive") for r in others)
    return record.has("partitive") or record.sense is PART or first.has("total") or all_drawn
