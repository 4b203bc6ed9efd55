"""Parts of a whole: "the rest", "half of them", "6 are blue", "all but 2"."""

from itertools import combinations

from core.interpret.concepts import APART, SAME, Group
from core.interpret.effects import Site, is_observation
from core.interpret.records import PART, Record
from core.interpret.stocks import Stocks
from core.interpret.story import Story
from core.model.errors import ambiguous, missing
from core.model.graph import OperationKind as Op
from core.model.graph import Quantity
from core.model.statements import revised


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
            if record.share and record.has("except"):
                builder.relate(
                    Op.SUBTRACT, [self.base(record), record.share], [record.value], record.span
                )
            elif record.share:
                builder.relate(
                    Op.MULTIPLY, [self.base(record), record.share], [record.value], record.span
                )
            elif record.has("rest") and "gains" in record.frame:
                raise ambiguous("it is not clear what happens to the rest", record.span)
            elif (
                record.has("all")
                and "loses" in record.frame
                and not record.is_stated
                and (
                    record.owner
                    or (
                        record.has("pronoun")
                        and len(self.story.where(lambda r: r.index < record.index and r.is_stated))
                        == 1
                    )
                )
                and self._sites(record)
            ):  # noqa: B023
                builder.equate(
                    self.stocks.at(self._sites(record), record, self.stocks.when(record)),
                    record.value,
                    record.span,
                )
            elif record.has("rest"):
                builder.equate(self.rest(record), record.value, record.span)
            elif record.whole and (known := [r for r in self._split(record)[0] if r.is_stated]):
                builder.equate(self.story.total(known, record), record.whole, record.span)
        self._check_fit()

    def base(self, record: Record) -> Quantity:
        """Return what a fraction is a fraction of."""
        story = self.story
        wholes, takers = self._split(record)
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
            and not (record.has("later") and record.owner)
            or (not moved and len(wholes) > 1 and not self._are_one_whole(wholes))
        ):
            if moved or not self.stocks.sites.opened(record.kinds):
                raise ambiguous(
                    "this may be a share of the first amount, or of what is left", record.span
                )
        if record.sense is PART or "doer" in record.marks or not self._sites(record):
            if not wholes:
                raise missing("the whole that this is a share of", record.span)
            return story.total(wholes, record)
        return self.stocks.at(self._sites(record), record, self.stocks.when(record))

    def rest(self, record: Record) -> Quantity:
        story = self.story
        wholes, takers = self._split(record)
        if not wholes:
            raise missing("the whole that this is the rest of", record.span)
        if len({r.subject for r in wholes}) > 1 or not self._are_one_whole(wholes):
            raise ambiguous("it is not clear what this is the rest of", record.span)
        if any(
            not story.kinds.within(drawn_from(r), drawn_from(record)) for r in (*wholes, *takers)
        ) and any(
            not story.kinds.within(r.kinds, tuple(k for w in wholes for k in w.kinds))
            for r in takers
            if r.sense is not PART
        ):
            raise ambiguous("it is not clear what this is the rest of", record.span)
        if any(
            r.subject
            and "state" in r.frame
            or "gives" in r.frame
            and set(r.role("to")) & set(wholes[0].subject)
            for r in takers
        ):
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

    def amount(self, query: Record) -> Quantity | None:
        """Answer from a stated part, or from the part that it is the opposite of."""
        story = self.story
        parts = story.where(
            lambda r: r.amount is not None and (r.sense is PART or self._is_quality(r))
        )
        for part in parts:
            same, opposite = self._compare(part, query)
            if not (same or opposite):
                continue
            wholes, takers = self._split(revised(part, index=query.index))
            if any(r not in parts for r in takers) or (
                query.subject and any(r.subject != query.subject for r in wholes)
            ):
                return None
            if (
                query.sense is not PART
                and "event" in query.frame
                and "doer" not in query.marks
                and any(r.sense.name != query.sense.name for r in wholes)
            ):
                return None
            if len([p for p in parts if any(self._compare(p, query))]) > 1 and not same:
                continue
            if same:
                return (
                    part.value
                    if len([p for p in parts if self._compare(p, query)[0]]) == 1
                    else None
                )
            covered = all(story.kinds.within(whole.kinds, drawn_from(part)) for whole in wholes)
            if part.whole or (wholes and covered and self._are_one_whole(wholes)):
                whole = part.whole or story.total(wholes, part)
                return story.builder.result(
                    Op.SUBTRACT, [whole, part.value], whole, story.wording.label(query), query.span
                )
        return None

    def _is_quality(self, record: Record) -> bool:
        """ "4 were broken" and "5 were hiding" describe some of the things as well."""
        drawn = record.has("partitive", "elided") or record.has("not")
        return (
            record.per is None
            and drawn
            and (
                record.has("doer")
                and "do" in record.frame
                or record.has("passive")
                and not record.subject
                or record.has("not")
                and record.has("doer")
            )
        )

    def _compare(self, part: Record, query: Record) -> tuple[bool, bool]:
        """Say whether a query asks for a part, or for everything but that part."""
        story = self.story
        flipped = part.has("not") != query.has("not")
        if part.sense is not PART:
            base = tuple(
                revised(k, modifiers=frozenset(w for w in k.modifiers if not w.startswith("un")))
                for k in query.kinds
            )
            names = {f"un{word}" for word in story.lexicon.verbs.participles(part.verb.split()[0])}
            if (
                story.kinds.relate_groups(part.kinds, base) is SAME
                and names & query.kinds[0].modifiers
            ):
                return False, not part.has("not") and not query.has("not")
            alike = (
                part.sense.name == query.sense.name
                and query.roles in (part.roles, ())
                and part.has("doer") == query.has("doer")
                and not query.subject
            )
            return False, alike and flipped and story.kinds.relate_groups(
                part.kinds, query.kinds
            ) is SAME
        if query.roles and query.sense is PART:
            return False, False
        if story.kinds.relate_groups(part.kinds, query.kinds) is SAME:
            return not flipped, flipped
        (mine, *_), (wanted, *others) = part.kinds, query.kinds
        words = (
            {mine.noun, *mine.modifiers} - {wanted.noun, *wanted.modifiers},
            {wanted.noun, *wanted.modifiers} - {mine.noun, *mine.modifiers},
        )
        opposed = (
            not others
            and len(words[0]) == 1 == len(words[1])
            and story.lexicon.nouns.opposed(min(words[0]), min(words[1]))
        )
        return opposed and flipped, opposed and not flipped

    def _split(self, record: Record) -> tuple[list[Record], list[Record]]:
        """Sort the earlier amounts of a kind into those that make up the whole and those taken from it."""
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
            r
            for r in related
            if r.index < record.index
            or (r.index == record.index and r.span.start < record.span.start)
        ]

        def supplies(r: Record) -> bool:
            drawn = r.has("partitive", "not")
            return not drawn and (
                is_observation(r)
                or "gains" in r.frame
                or r.frame.name in ("see", "need")
                or r.has("must")
            )

        wholes = [r for r in earlier if supplies(r)] or [
            r
            for r in related
            if r not in earlier and is_observation(r) and not r.has("left", "now", "still", "later")
        ][:1]
        if (
            not wholes
            and earlier
            and not earlier[0].has("partitive", "elided")
            and earlier[0].sense is not PART
            and (
                record.has("partitive")
                or record.sense is PART
                or earlier[0].has("total")
                or (len(earlier) > 1 and all(r.has("partitive") for r in earlier[1:]))
            )
        ):
            wholes = earlier[:1]
        wider = [
            r
            for r in wholes
            if any(
                o is not r
                and story.kinds.within(r.kinds, o.kinds)
                and not story.kinds.within(o.kinds, r.kinds)
                and is_observation(o)
                for o in wholes
            )
            and is_observation(r)
        ]
        wholes = [r for r in wholes if r not in wider]
        return wholes, [r for r in earlier if r not in wholes]

    def _are_one_whole(self, wholes: list[Record]) -> bool:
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
        drawn = story.where(
            lambda r: (
                r.is_stated
                and r.per is None
                and (
                    r.sense is PART
                    or (r.has("partitive") and "loses" not in r.frame and not r.source)
                )
            )
        )
        for part in drawn:
            wholes, takers = self._split(part)
            if part.whole or (
                wholes
                and self._are_one_whole(wholes)
                and all(r.kinds[0].measure == part.kinds[0].measure for r in wholes)
            ):
                others = [
                    r
                    for r in takers
                    if r.sense is PART
                    and part.sense is PART
                    and story.kinds.relate_groups(r.kinds, part.kinds) is APART
                    and not r.has("not")
                ]
                whole = part.whole or story.total(wholes, part)
                taken = story.builder.total(
                    [r.value for r in (*others[-1:], part)], "the parts", part.span, part.unit
                )
                story.builder.result(
                    Op.SUBTRACT,
                    [whole, taken],
                    whole,
                    f"what is left beside the {story.wording.label(part)}",
                    part.span,
                )
