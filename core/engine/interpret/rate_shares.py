"""Equal shares, and what is left over from them."""

from core.engine.interpret.concepts import MONEY
from core.engine.interpret.matching import verb_fit
from core.engine.interpret.pools import is_vacuous, pool, sources
from core.engine.interpret.products import top_unit
from core.engine.interpret.rate_choice import giving
from core.engine.interpret.rate_questions import Rates
from core.engine.interpret.rate_scope import check_all_meant
from core.engine.interpret.rates import all_rates, is_containment, per_of
from core.engine.interpret.records import MENTION, Record
from core.engine.interpret.stocks import Stocks
from core.engine.interpret.story import Story
from core.engine.model.graph import OperationKind as Op
from core.engine.model.graph import Quantity, Sign
from core.engine.model.statements import revised
from core.model.errors import ambiguous, missing, unsupported


def _is_per_thing_made(rate: Record) -> bool:
    """Recognise "uses 5 beads for each chain", and "pens cost $3 each"."""
    per = per_of(rate)
    is_each = not (per.size or per.count or per.members or per.kinds[0].measure)
    return is_each and rate.frame.name in ("use", "need", "cost")


def _check_verb(story: Story, query: Record) -> None:
    """A share is what each gets or has, or does as the story says: not what each sells."""
    is_told = any(r.sense.name == query.sense.name for r in story.records) or any(
        verb_fit(story, r, query)[0] for r in story.about(query.kinds)
    )
    is_passive = not query.subject and per_of(query).slot != "subject"
    is_taken = query.sense.name in ("eat", "drink", "use", "do") or is_passive
    is_got = is_taken or query.frame.name in ("get", "need", "cost", "put", "pay", "any")
    is_had = "state" in query.frame and not query.has("left")
    if not (is_told or is_got or is_had or query.has("must", "can", "doer", "future")):
        raise missing(story.wording.label(query), query.span)


def _check_not_held_apart(story: Story, query: Record) -> None:
    """Those who each have an amount of their own have equal ones only if they share."""
    holders = {r.subject for r in story.about(query.kinds) if r.verb == "have" and r.is_stated}
    is_shared = any("share" in r.frame or r.has("equal") for r in (query, *story.records))
    members = per_of(query).members
    if query.verb == "have" and not is_shared and any((one,) in holders for one in members):
        raise ambiguous("these amounts are not shared", query.span)
    are_people = all(map(story.kinds.is_person, per_of(query).kinds)) and not members
    is_one_owner = any(len(holder) == 1 and holder[0].named for holder in holders)
    is_only_held = all("state" in record.frame for record in story.records)
    is_owned = are_people and is_one_owner and is_only_held and story.reads_hints
    if query.verb == "have" and not is_shared and is_owned:  # "Al has 3 sisters and 12 figs"
        raise ambiguous("these amounts are not shared", query.span)


def _check_shared(story: Story, query: Record) -> None:
    """If she "shares the muffins", her cookies are not shared."""
    shared = story.where(lambda r: "share" in r.frame and r.kinds and r.has("definite"))
    is_other = not any(story.kinds.meet(record.kinds, query.kinds) for record in shared)
    is_plain = not (query.kinds[0].measure or all_rates(story))
    if shared and is_other and is_plain and story.reads_hints:
        raise missing(story.wording.label(query), query.span)


class Shares:
    def __init__(self, story: Story, stocks: Stocks, rates: Rates) -> None:
        self.story = story
        self.stocks = stocks
        self.rates = rates

    def each(self, query: Record) -> Quantity:
        """Answer "how many in each?" from a stated rate, or by sharing a total."""
        story, per = self.story, per_of(query)
        rates = giving(story, query)
        stated = [r for r in rates if story.kinds.meet(per_of(r).kinds, per.kinds)]
        unit = story.unit_of(query)
        if not all(map(is_vacuous, stated)):
            return self._for_one(query)
        is_unpacked = any(r.has("contents") for r in story.about(query.kinds))
        others = [r for r in rates if r not in stated and not (is_unpacked and is_containment(r))]
        if others or per.size:
            raise unsupported("a question that mixes two rates", query.span)
        _check_verb(story, query)
        _check_not_held_apart(story, query)
        _check_shared(story, query)
        if "cost" in query.frame:
            total, count = self._spent_on(query)
        elif query.has("attribute"):
            total, count = self._cut_up(query), per.count or self._pieces(query)
        else:
            check_all_meant(story, query.kinds, query)
            total = pool(story, self.stocks, query.kinds, query.subject, query.span)
            count = per.count or self._sharers(query)
        if total is count or (count.assumption and not per.kinds[0].measure):
            raise ambiguous("it is not clear what 'each' is", query.span)
        return self._divided(total, count, total.unit if query.kinds[0].measure else unit, query)

    def _for_one(self, query: Record) -> Quantity:
        story, per = self.story, per_of(query)
        measure = story.lexicon.units.by_word.get(per.unit)
        name = measure.singular if measure else per.kinds[0].noun
        one = per.size or story.builder.one(f"one {name}", per.unit, query.span)
        count = Record(0, query.span, MENTION, "have", kinds=per.kinds, unit=per.unit)
        return self.rates.for_count(revised(query, per=None), count, one)

    def _divided(self, total: Quantity, count: Quantity, unit: str, query: Record) -> Quantity:
        """Sharing over a measure goes through a rate: miles per hour, times one hour."""
        story, span = self.story, query.span
        builder, measures = story.builder, story.lexicon.units.by_word
        label = story.wording.label(query)
        cut = any(story.lexicon.nouns.in_class(kind.noun, "divisible") for kind in query.kinds)
        model = revised(total, whole=total.whole and not cut)
        if count.unit not in measures:
            return builder.result(Op.DIVIDE, [total, count], model, label, span, "all_shared")
        measure = measures.get(per_of(query).unit) or measures[count.unit]
        rate = revised(total, unit=f"{unit} per {measure.singular}", whole=False)
        share = builder.result(Op.DIVIDE, [total, count], rate, label, span, "all_shared")
        one = builder.one(f"one {measure.singular}", measure.plural, span)
        return builder.result(Op.APPLY_RATE, [one, share], model, label, span)

    def leftover(self, query: Record) -> Quantity | None:
        """Return what remains after as many equal groups as possible are made."""
        story, divisor = self.story, self._divisor(query)
        if divisor is None:
            return None
        total = pool(story, self.stocks, query.kinds, query.subject, query.span)
        story.builder.assume("all_shared", query.span)
        return story.builder.result(
            Op.REMAINDER, [total, divisor], total, "what is left over", query.span
        )

    def _divisor(self, query: Record) -> Quantity | None:
        """Return the size of each group, or else the number of equal groups."""
        story = self.story
        sharing = story.where(
            lambda r: (
                r.per is None
                and r.amount is not None
                and story.kinds.meet(r.kinds, query.kinds)
                and ("share" in r.frame or r.has("equal", "same amount"))
            )
        )
        exhaustive = query.has("over") or any(r.has("most") for r in story.records)
        rates = [
            r
            for r in giving(story, query)
            if not is_vacuous(r) and (is_containment(r) or (exhaustive and _is_per_thing_made(r)))
        ]
        if not (sharing or (rates and exhaustive)) or len(rates) > 1:
            return None
        if rates:
            if not all(r.has("most") for r in sources(story, per_of(rates[0]).kinds)):
                return None
            size, scale = (
                revised(rates[0].value, unit=top_unit(rates[0])),
                story.lexicon.units.scale,
            )
            return (
                size if scale(rates[0].value.unit).dimension == scale(size.unit).dimension else None
            )
        groups = [m for r in sharing for m in r.mentions]
        equal = any(r.has("equal", "same amount") for r in sharing) or any(
            map(self._says_equal, groups)
        )
        return (
            groups[0].value if equal and len(groups) == 1 and not query.kinds[0].measure else None
        )

    def _says_equal(self, mention: Record) -> bool:
        return "equal" in mention.span.of(self.story.builder.text)

    def remainder(self, query: Record) -> Quantity:
        """Answer "how many are in the box that is not full?"."""
        story = self.story
        rates = [r for r in giving(story, query) if is_containment(r) and r.is_stated]
        if len(rates) != 1 or any(r.is_stated for r in sources(story, per_of(rates[0]).kinds)):
            raise missing("how many fill each one", query.span)
        total = pool(story, self.stocks, query.kinds, (), query.span)
        rest = story.builder.unknown(
            "the amount in the last one",
            total.unit,
            query.span,
            whole=total.whole,
            sign=Sign.POSITIVE,
        )
        story.builder.relate(
            Op.REMAINDER, [total, rates[0].value], [rest], query.span, "all_shared"
        )
        return rest

    def _cut_up(self, query: Record) -> Quantity:
        """Return the length or the weight of the one thing that is cut into equal pieces."""
        story, measure = self.story, query.kinds[0].measure
        wholes = story.where(
            lambda r: r.is_stated and r.per is None and r.kinds[0].measure == measure
        )
        cuts = story.where(
            lambda r: (
                "share" in r.frame
                and any(self._says_equal(m) or r.has("equal") for m in r.mentions)
            )
        )
        if (
            len(wholes) != 1
            or len(cuts) != 1
            or measure not in ("length", "mass")
            or query.kinds[0].modifiers & {"width", "height"}
        ):
            raise missing("what is cut into equal pieces", query.span)
        return wholes[0].value

    def _pieces(self, query: Record) -> Quantity:
        story, kinds = self.story, per_of(query).kinds
        cuts = [m for r in story.records if "share" in r.frame for m in r.mentions]
        is_only = len(cuts) == 1 == len(story.mentions) and cuts[0].kinds == kinds
        return cuts[0].value if is_only else self._sharers(query)

    def _sharers(self, query: Record) -> Quantity:
        story, per = self.story, per_of(query)
        if per.members:
            ones = [
                story.builder.one(story.wording.entity(member), "people", query.span)
                for member in per.members
            ]
            return story.builder.total(ones, "the number of people", query.span)
        return pool(story, self.stocks, per.kinds, query.subject, query.span)

    def _spent_on(self, query: Record) -> tuple[Quantity, Quantity]:
        story, kinds = self.story, per_of(query).kinds
        paid = story.where(
            lambda r: (
                r.amount is not None
                and r.kinds == (MONEY,)
                and story.kinds.meet(r.role("goods"), kinds)
            )
        )
        traded = story.where(
            lambda r: (
                r.amount is not None and "trade" in r.frame and story.kinds.meet(r.kinds, kinds)
            )
        )
        if (
            len(paid) != 1
            or len(traded) != 1
            or not story.kinds.within(paid[0].role("goods"), kinds)
        ):
            raise missing(f"what the {story.wording.kinds(kinds)} cost in all", query.span)
        return paid[0].value, traded[0].value
