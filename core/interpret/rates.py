"""Rates: the amounts that follow from them, and the questions that only they can answer."""

from itertools import combinations

from core.interpret import needs
from core.interpret.concepts import APART, MONEY, SAME, Concept, Group
from core.interpret.effects import is_observation
from core.interpret.matching import Fit, verb_fit
from core.interpret.pools import check_alike, is_vacuous, pool, sources
from core.interpret.products import applied, counted, top_unit, unit_rate
from core.interpret.records import MENTION, PART, Circumstance, Per, Record
from core.interpret.stocks import Stocks
from core.interpret.story import Story
from core.model.errors import RefusalError, ambiguous, missing, unsupported
from core.model.graph import OperationKind as Op
from core.model.graph import Quantity, Sign
from core.model.statements import revised

_FILLING = ("state", "put", "share")


def all_rates(story: Story) -> list[Record]:
    rates = story.where(lambda r: r.per is not None and r.amount is not None and not r.has("not"))
    for record in story.where(lambda r: r.has("not") and not r.is_stated and bool(rates)):
        raise unsupported("a denial that may limit a rate", record.span)
    for rate in rates:
        limited = (
            any(time.plural for time in rate.role("time"))
            or (rate.has("later") and "cost" in rate.frame)
            or rate.has("left")
        )
        if limited:
            raise unsupported("a rate that holds only at some times", rate.span)
    return rates


def per_of(rate: Record) -> Per:
    assert rate.per
    return rate.per


def add_generic_rates(story: Story) -> None:
    """ "There are 60 calories in a candy bar" is a rate once the story counts several candy bars."""
    plural = [
        *story.records,
        *story.mentions,
        *story.asked,
        *(m for query in story.asked for m in query.mentions),
    ]
    for record in story.where(
        lambda r: r.is_stated and r.per is None and "state" in r.frame and r.has("of any")
    ):
        holder = tuple(
            revised(c, modifiers=frozenset(w for w in c.modifiers if w[0] != "#"))
            for c in record.subject or record.role("place")
        )
        if any(
            other is not record
            and other.kinds
            and other.kinds[0].plural
            and story.kinds.within(
                holder, tuple(revised(k, of=None, modifiers=frozenset()) for k in other.kinds)
            )
            for other in plural
        ):
            story.kinds.separate(holder, record.kinds)
            per = Per(holder, story.lexicon.units.plural(holder[0].noun), "subject")
            story.replace(record, revised(record, per=per, subject=(), roles=()))


def _is_personal(story: Story, rate: Record) -> bool:
    """What each son has, or each cat catches, is theirs and not their keeper's."""
    per = per_of(rate)
    return per.slot == "subject" and (
        any(map(story.recorder.entities.is_animate, per.kinds)) or "travel" in rate.frame
    )


def check_activity(story: Story, rate: Record) -> None:
    """A rate per hour holds only while its own subject is doing its own verb."""
    for record in (
        sources(story, per_of(rate).kinds)
        if per_of(rate).kinds[0].measure == "time" and "cost" not in rate.frame
        else ()
    ):
        general = (
            rate.has("alongside")
            or record.sense.name in ("work", "do", "spend", "need", "mention")
            or (
                record.frame == rate.frame
                and "travel" in rate.frame
                and (record.sense.general or rate.sense.general)
            )
        )
        if not (general or record.sense.name == rate.sense.name) or (
            record.subject and rate.subject and record.subject != rate.subject
        ):
            raise missing(f"the rate that holds for the {story.wording.label(record)}", record.span)


def is_containment(rate: Record) -> bool:
    """ "Each box holds 6" and "put 6 in each box" say what is inside; "6 a day" says what happens."""
    per = per_of(rate)
    inside = "state" in rate.frame or ("put" in rate.frame and per.slot in ("in", "on", "into"))
    return (
        inside
        and per.count is None
        and not rate.has("attribute")
        and not per.members
        and not per.kinds[0].measure
    )


class Derivations:
    """Adds the records that rates imply, before any account is drawn up."""

    def __init__(self, story: Story) -> None:
        self.story = story
        self.counts: list[tuple[Record, Quantity]] = []  # to be settled once accounts exist
        self.opened: set[tuple[Record, Record]] = set()

    def add_events(self) -> None:
        story = self.story
        for rate in all_rates(story):
            per = per_of(rate)
            if per.members:
                self._distribute(rate)
            elif (
                "event" in rate.frame
                and "need" not in rate.frame
                and not rate.has("can")
                and not self._is_asked_about(rate)
                and not (is_vacuous(rate) and any(q.per for q in story.asked))
            ):
                own = per.count or next(
                    (m.value for m in rate.mentions if story.kinds.within(m.kinds, per.kinds)), None
                )
                count = own or story.builder.unknown(
                    f"the number of {story.wording.kinds(per.kinds, per.unit)}",
                    per.unit,
                    rate.span,
                    whole=story.recorder.is_whole(per.kinds, per.unit),
                )
                if own is None:
                    self.counts.append((rate, count))
                each = tuple(revised(kind, plural=True) for kind in per.kinds)
                roles = rate.roles + (
                    (Circumstance("to", each, "to"),)
                    if per.slot == "to"
                    else (Circumstance("goods", each, "on"),)
                    if "pay" in rate.frame and not each[0].measure
                    else ()
                )
                if own and own.value == 1 and each[0].measure:  # "every day for a week"
                    roles += (
                        Circumstance(
                            "time", (Concept(story.lexicon.units.by_word[own.unit].singular),), "in"
                        ),
                    )
                if (
                    "earn" in rate.frame
                    and per.slot in ("from", "for", "on", "per")
                    and not each[0].measure
                ):
                    roles += (
                        Circumstance("goods", each, "from"),
                        Circumstance(
                            "doing", tuple(Concept("sell", of=k) for k in each), "as they"
                        ),
                    )
                total = revised(
                    rate,
                    per=None,
                    roles=roles,
                    subject=each if per.slot == "subject" else rate.subject,
                    unit=top_unit(rate),
                    source=rate,
                    marks=rate.marks | {"from a rate"},
                    mentions=(),
                )
                story.add(
                    revised(
                        total,
                        amount=applied(story, rate, count, story.wording.label(total), rate.span),
                    )
                )

    def _is_asked_about(self, rate: Record) -> bool:
        """When the question asks how often a rate applies, and no later count fixes that, it divides."""
        story, kinds = self.story, per_of(rate).kinds
        counted_after = story.where(
            lambda r: (
                is_observation(r)
                and r.has("left", "now", "still")
                and story.kinds.meet(r.kinds, rate.kinds)
            )
        )
        asked = any(story.kinds.meet(query.kinds, kinds) for query in story.asked)
        return (
            asked
            and not counted_after
            and not [r for r in sources(story, kinds) if not is_vacuous(r)]
        )

    def _distribute(self, rate: Record) -> None:
        per = per_of(rate)
        for member in per.members:
            one = revised(rate, per=None, marks=rate.marks | {"listed"})
            role = Circumstance(per.slot, (member,), per.slot)
            self.story.add(
                revised(one, subject=(member,))
                if per.slot == "subject"
                else revised(one, roles=(*rate.roles, role))
            )
        self.story.records.remove(rate)

    def add_contents(self, kinds: Group, depth: int = 0) -> None:
        """Turn each amount of boxes into the amount of `kinds` inside them."""
        story = self.story
        rates = [
            r
            for r in all_rates(story)
            if is_containment(r)
            and not is_vacuous(r)
            and self._yields(r, kinds)
            and (
                not r.has("can")
                or story.asks("can", "must")
                or any(q.frame.name in ("need", "hold") for q in story.asked)
            )
        ]
        if not rates or depth > 2:
            return
        for rate in rates:
            shared = all(map(story.kinds.is_person, (*rate.kinds, *per_of(rate).kinds)))
            if shared or (
                _is_personal(story, rate)
                and any(c.named and not c.plural for q in story.asked for c in q.subject)
            ):
                raise ambiguous(
                    "what each of these has may be shared, and is not their keeper's", rate.span
                )
            if (
                story.lexicon.nouns.relate(per_of(rate).kinds[0].noun, kinds[0].noun).within
                and not kinds[0].measure
            ):
                raise unsupported(
                    "a rate whose unit is itself among the things asked for", rate.span
                )
        for outer in dict.fromkeys(per_of(rate).kinds for rate in rates):
            if not story.kinds.meet(outer, kinds):
                self.add_contents(outer, depth + 1)
        holders = story.where(
            lambda r: (
                r.amount is not None
                and r.sense is not PART
                and not r.has("entity", "attribute")
                and "cost" not in r.frame
                and any(story.kinds.meet(r.kinds, per_of(rate).kinds) for rate in rates)
                and r not in rates
                and not (r.per and is_containment(r))
            )
        )
        holders = [
            r
            for r in holders
            if not story.kinds.within(r.kinds, kinds)
            and not (is_vacuous(r) and r.frame.name not in ("use", "give", "sell", "get", "buy"))
        ]
        loose = [
            r
            for r in story.about(kinds)
            if r.per is None
            and r.is_stated
            and not r.source
            and (is_observation(r) or "gains" in r.frame)
            and not r.has("left", "now", "still", "more", "another")
        ]
        if holders and loose and not depth:
            raise ambiguous("this amount may or may not include those in the groups", loose[0].span)
        for holder in holders:
            check_alike(story, holder.kinds)
            if holder.kinds[0].modifiers & {"empty", "partial", "half-full", "broken", "open"}:
                raise missing(f"what the {story.wording.label(holder)} hold", holder.span)
            fitting = [rate for rate in rates if story.kinds.meet(holder.kinds, per_of(rate).kinds)]
            if len(holder.kinds) > 1 or any(
                story.kinds.meet(a.kinds, b.kinds) for a, b in combinations(fitting, 2)
            ):
                raise ambiguous("it is not clear what each of these holds", holder.span)
            for rate in fitting:
                if (holder, rate) not in self.opened:
                    self.opened.add((holder, rate))
                    self._add_content(holder, rate, kinds, len(fitting) > 1)
        for other in story.where(
            lambda r: (
                r.is_stated
                and r.per is None
                and r not in holders
                and self._is_sibling(r, holders, kinds)
            )
        ):
            raise missing(
                f"how many {story.wording.kinds(kinds)} go with the {story.wording.label(other)}",
                other.span,
            )

    def _yields(self, rate: Record, kinds: Group) -> bool:
        return self.story.kinds.meet(rate.kinds, kinds) or (
            rate.kinds[0].noun == "piece"
            and not kinds[0].measure
            and not self.story.kinds.meet(
                per_of(rate).kinds, tuple(revised(k, of=None) for k in kinds)
            )
        )

    def _add_content(self, holder: Record, rate: Record, wanted: Group, shared: bool) -> None:
        story, per = self.story, per_of(rate)
        content = holder.kinds[0].of
        kind = rate.kinds[0]
        if content and (story.kinds.within((content,), rate.kinds) or kind.noun == "piece"):
            kind = content
        elif content and kind.measure and not kind.of:
            kind = revised(kind, of=content)
        elif (
            not kind.of
            and wanted[0].of
            and wanted[0].noun == kind.noun
            and any(
                story.kinds.within(r.kinds, (wanted[0].of,))
                for r in story.records
                if r is holder or r.has("topic")
            )
        ):
            kind = revised(kind, of=wanted[0].of)  # slices of pizza
        tag = f"#in the {story.wording.kinds(holder.kinds)}"
        kind = revised(kind, modifiers=kind.modifiers | {tag})
        inside = revised(
            holder,
            kinds=(kind,),
            unit=top_unit(rate),
            source=holder,
            mentions=holder.mentions,
            share=None,
            whole=None,
            marks=(holder.marks - {"rest", "partitive"}) | {"contents"},
        )
        label = story.wording.label(inside)
        only = (
            len({r.kinds for r in sources(story, per.kinds)}) == 1
            and per.kinds[0].noun == holder.kinds[0].noun
            and not shared
        )
        if holder.per:
            unit = (
                f"{top_unit(rate)} per {holder.value.unit.partition(' per ')[2]}"
                if " per " in holder.value.unit
                else top_unit(rate)
            )
            model = revised(holder.value, unit=unit)
            amount = story.builder.result(
                Op.APPLY_RATE,
                [holder.value, unit_rate(story, rate)],
                model,
                label,
                rate.span,
                "uniform_rate",
            )
        elif story.kinds.within(holder.kinds, per.kinds) or only:
            amount = applied(story, rate, holder.value, label, rate.span)
        else:
            amount = story.unknown(inside)
        story.add(revised(inside, amount=amount))

    def _is_sibling(self, record: Record, holders: list[Record], kinds: Group) -> bool:
        """Beside "3 bicycles" with 2 wheels each, "4 cars" have wheels too, and the text must say how many."""
        story = self.story
        if (
            not record.kinds
            or record.kinds[0].measure
            or record.source
            or story.kinds.meet(record.kinds, kinds)
        ):
            return False
        nouns = story.lexicon.nouns
        noun = record.kinds[0].noun
        for holder in holders:
            alike = holder.sense.name == record.sense.name and holder.subject == record.subject
            related = (
                nouns.lineage(noun) & nouns.lineage(holder.kinds[0].noun)
                or nouns.in_class(noun, "container")
                or nouns.in_class(noun, "collective")
            )
            other_content = (
                record.kinds[0].of
                and story.kinds.relate_groups((record.kinds[0].of,), kinds) is APART
            )
            if alike and related and not other_content:
                return True
        return False

    def settle(self, stocks: Stocks, asked: list[Record]) -> None:
        """Say how many times each event rate applies, where the story or the question gives it."""
        story = self.story
        for rate, count in self.counts:
            per = per_of(rate)
            given = [
                m
                for query in asked
                for m in query.mentions
                if story.kinds.within(m.kinds, per.kinds)
            ]
            if any(story.kinds.meet(query.kinds, per.kinds) for query in asked) and not sources(
                story, per.kinds
            ):
                continue
            insisted = list(story.must_use)
            try:
                check_activity(story, rate)
                known = (
                    given[0].value
                    if given
                    else pool(story, stocks, per.kinds, rate.subject, rate.span, per.doing)
                )
            except RefusalError:
                story.must_use = insisted
                continue  # the count stays unknown, and so does all that rests on it
            if len(self.counts) > 1 or not any(
                story.kinds.meet(query.kinds, rate.kinds) for query in asked
            ):
                story.must_use = insisted
            story.builder.equate(known, count, rate.span)


class Rates:
    """Answers through a rate when no amount of the asked kind is there to be added up."""

    def __init__(self, story: Story, stocks: Stocks, derivations: Derivations) -> None:
        self.story = story
        self.stocks = stocks
        self.derivations = derivations

    def giving(self, query: Record) -> list[Record]:
        """Return the rates whose amount is of the kind that a query asks for."""
        story = self.story
        rates = [
            r
            for r in all_rates(story)
            if story.kinds.meet(r.kinds, query.kinds) and self._same_party(r, query)
        ]
        # Weights add up. Heights and widths depend on how things are arranged.
        return [
            r
            for r in rates
            if not r.has("attribute")
            or (query.has("attribute") and r.kinds[0].measure in ("mass", "volume"))
        ]

    def over(self, query: Record) -> list[Record]:
        """Return the rates that are per the kind that a query asks for."""
        story = self.story
        plain = tuple(revised(kind, of=None) for kind in query.kinds)
        rates = [
            r
            for r in all_rates(story)
            if story.kinds.meet(per_of(r).kinds, plain)
            and self._same_party(r, query)
            and not r.has("contents")
        ]
        return [
            r
            for r in rates
            if story.kinds.within(plain, per_of(r).kinds)
            or story.kinds.within(per_of(r).kinds, plain)
        ]

    def for_count(self, query: Record, count: Record, amount: Quantity) -> Quantity:
        """Answer a question that brings its own number: "how far in 3 hours?"."""
        story = self.story
        forward = [
            r
            for r in self.giving(query)
            if story.kinds.within(count.kinds, per_of(r).kinds) or self._renamed(count.kinds, r)
        ]
        inverse = [
            r
            for r in self.over(query)
            if story.kinds.within(count.kinds, r.kinds) or story.kinds.within(r.kinds, count.kinds)
        ]
        if forward and not inverse:
            self._check_alone(query, forward)
            products = [
                applied(story, rate, amount, story.wording.label(query), query.span)
                for rate in self._checked(forward, query)
            ]
            return story.builder.total(products, story.wording.label(query), query.span, query.unit)
        if len(inverse) == 1 and not forward:
            self._check_alone(revised(query, kinds=count.kinds), inverse, lenient=True)
            return counted(story, inverse[0], amount, query)
        if not forward and not inverse and (rate := self._proportion(query, count)):
            story.add(rate)
            return self.for_count(query, count, amount)
        raise missing(
            f"one rate between {story.wording.kinds(query.kinds, query.unit)} and {story.wording.kinds(count.kinds, count.unit)}",
            query.span,
        )

    def total(self, query: Record) -> Quantity:
        """Multiply each rate by the story's number of its unit."""
        story = self.story
        rates = self._checked(self.giving(query), query)
        products = []
        for rate in rates:
            per = per_of(rate)
            self._check_count(rate, query)
            check_activity(story, rate)
            if per.count and any(r.is_stated for r in sources(story, per.kinds)):
                raise missing(f"the rate for the other {story.wording.kinds(per.kinds)}", rate.span)
            count = (
                per.count
                or self._lacking(per, query)
                or pool(story, self.stocks, per.kinds, query.subject, query.span, per.doing)
            )
            products.append(applied(story, rate, count, story.wording.label(query), query.span))
        covered = [kind for rate in rates for kind in per_of(rate).kinds]
        counts = [r for kind in covered for r in sources(story, (kind,))]
        for other in story.where(
            lambda r: (
                r.is_stated
                and r.per is None
                and r not in counts
                and r.has("listed")
                and not r.source
            )
        ):
            if any(
                r.has("listed") and r.sense.name == other.sense.name and r.subject == other.subject
                for r in counts
            ):
                raise missing(f"the rate for the {story.wording.label(other)}", other.span)
        return story.builder.total(products, story.wording.label(query), query.span, query.unit)

    def count(self, query: Record) -> Quantity:
        """Divide the story's amount by a rate: "how many boxes will she need?"."""
        story = self.story
        rates = [r for r in self.over(query) if sources(story, r.kinds)]
        if (
            len(rates) > 1
            and all(map(is_containment, rates))
            and len({r.index for r in rates}) > 1
            and all(r.has("listed") for r in rates)
        ):
            rates = [self._merged(rates)]
        if len(rates) != 1:
            raise missing(story.wording.label(query), query.span)
        (rate,) = rates
        if any(
            is_observation(r) and r.has("left", "now", "still") for r in sources(story, rate.kinds)
        ) and not query.has("can"):
            unknown = next(
                (count for source, count in self.derivations.counts if source is rate), None
            )
            if unknown:
                return unknown
        if (
            rate.has("can")
            and not query.has("can", "must", "able", "fewest", "most", "future", "would", "full")
            and query.frame.name not in ("need", "act", "use")
            and not query.kinds[0].measure
        ):
            raise missing(
                f"whether every one of the {story.wording.kinds(query.kinds)} is full", query.span
            )
        unused = all(map(is_observation, sources(story, rate.kinds))) and "need" in rate.frame
        if unused and query.has("past") and "make" in query.frame and not query.has("can", "able"):
            raise missing(
                f"how many of the {story.wording.kinds(rate.kinds)} were used", query.span
            )
        if (
            "cost" in rate.frame
            and not query.has("can", "able", "most")
            and any(map(is_observation, sources(story, rate.kinds)))
        ):
            raise missing(
                f"how much of the money went on {story.wording.kinds(query.kinds)}", query.span
            )
        amounts = [r for r in sources(story, rate.kinds) if not is_vacuous(r)]
        times = tuple(role for role in query.roles if role.name == "time")
        if times and any(r.role("time") for r in amounts) and "event" in amounts[0].frame:
            total = self.stocks.events.amount(
                revised(amounts[0], amount=None, roles=times, marks=frozenset())
            )
        else:
            total = pool(story, self.stocks, rate.kinds, query.subject or rate.subject, query.span)
        return counted(story, rate, total, query)

    def rate(self, query: Record) -> Quantity:
        """Answer "how many in each?" from a stated rate, or by sharing a total."""
        story, per = self.story, per_of(query)
        stated = [r for r in self.giving(query) if story.kinds.meet(per_of(r).kinds, per.kinds)]
        measure = story.lexicon.units.by_word.get(per.unit)
        unit = story.unit_of(query)
        known = [rate for rate in stated if not is_vacuous(rate)]
        if known:
            one = per.size or story.builder.one(
                f"one {measure.singular if measure else per.kinds[0].noun}", per.unit, query.span
            )
            return self.for_count(
                revised(query, per=None),
                Record(0, query.span, MENTION, "have", kinds=per.kinds, unit=per.unit),
                one,
            )
        if [r for r in self.giving(query) if r not in stated] or per.size:
            raise unsupported("a question that mixes two rates", query.span)
        if "cost" in query.frame:
            total, count = self._spent_on(query)
        elif query.has("attribute"):
            total, count = self._cut_up(query), per.count or self._sharers(query)
        else:
            total = pool(story, self.stocks, query.kinds, query.subject, query.span)
            count = per.count or self._sharers(query)
        if total is count:
            raise ambiguous("it is not clear what 'each' is", query.span)
        cut = any(story.lexicon.nouns.in_class(kind.noun, "divisible") for kind in query.kinds)
        bottom = story.lexicon.units.by_word.get(count.unit)
        name = (
            f"{total.unit if query.kinds[0].measure else unit} per {(measure or bottom).singular}"
            if bottom and (measure or bottom)
            else total.unit
        )  # type: ignore[union-attr]
        model = revised(total, unit=name, whole=total.whole and not cut and not bottom)
        share = story.builder.result(
            Op.DIVIDE, [total, count], model, story.wording.label(query), query.span, "all_shared"
        )
        if not bottom:
            return share
        one = story.builder.one(
            f"one {(measure or bottom).singular}", (measure or bottom).plural, query.span
        )
        return story.builder.result(
            Op.APPLY_RATE,
            [one, share],
            revised(total, whole=total.whole and not cut),
            story.wording.label(query),
            query.span,
        )

    def leftover(self, query: Record) -> Quantity | None:
        """What remains after as many equal groups as possible are made."""
        story = self.story
        sharing = story.where(
            lambda r: (
                r.per is None
                and r.amount is not None
                and story.kinds.meet(r.kinds, query.kinds)
                and ("share" in r.frame or r.has("equal", "same amount"))
            )
        )
        rates = [r for r in self.giving(query) if is_containment(r) and not is_vacuous(r)]
        equal = any(
            r.has("equal", "same amount")
            or any("equal" in m.span.of(story.builder.text) for m in r.mentions)
            for r in sharing
        )
        if not sharing or len(rates) > 1:
            return None
        groups = [m for r in sharing for m in r.mentions]
        if rates and not sources(story, per_of(rates[0]).kinds):
            divisor = revised(rates[0].value, unit=top_unit(rates[0]))
            if (
                story.lexicon.units.scale(rates[0].value.unit).dimension
                != story.lexicon.units.scale(divisor.unit).dimension
            ):
                return None
        elif not rates and equal and len(groups) == 1 and not query.kinds[0].measure:
            divisor = groups[0].value
        else:
            return None
        total = pool(story, self.stocks, query.kinds, query.subject, query.span)
        story.builder.assume("all_shared", query.span)
        return story.builder.result(
            Op.REMAINDER, [total, divisor], total, "what is left over", query.span
        )

    def remainder(self, query: Record) -> Quantity:
        """Answer "how many are in the box that is not full?"."""
        story = self.story
        rates = [r for r in self.giving(query) if is_containment(r) and r.is_stated]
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

    def speed(self, query: Record) -> Quantity:
        story = self.story
        time, length = (Concept(measure="time"),), (Concept(measure="length"),)
        if all_rates(story):
            raise unsupported("a speed beside another rate", query.span)
        distances = sources(story, length) or story.where(
            lambda r: r.is_stated and r.has("attribute") and r.kinds[0].measure == "length"
        )
        if len(distances) != 1 or len(sources(story, time)) != 1:
            raise missing("one distance and the time that it takes", query.span)
        distance, duration = distances[0].value, sources(story, time)[0].value
        unit = f"{distance.unit} per {story.lexicon.units.by_word[duration.unit].singular}"
        return story.builder.result(
            Op.DIVIDE,
            [distance, duration],
            revised(distance, unit=unit),
            "the speed",
            query.span,
            "uniform_rate",
        )

    def _cut_up(self, query: Record) -> Quantity:
        """Return the length or the weight of the one thing that is cut into equal pieces."""
        story, measure = self.story, query.kinds[0].measure
        wholes = story.where(
            lambda r: r.is_stated and r.per is None and r.kinds[0].measure == measure
        )
        cuts = story.where(
            lambda r: (
                "share" in r.frame
                and any(
                    "equal" in m.span.of(story.builder.text) or r.has("equal") for m in r.mentions
                )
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

    def _lacking(self, per: Per, query: Record) -> Quantity | None:
        """ "How much more money does he need?" concerns only the things that he still lacks."""
        wanted = revised(
            query,
            kinds=per.kinds,
            unit=per.unit,
            roles=(),
            mentions=(),
            marks=query.marks | {"more"},
        )
        counts = sources(self.story, per.kinds)
        goal = query.has("more", "still") or any(c.noun == "do" for c in query.role("purpose"))
        if (
            needs.asks_need(query)
            and goal
            and len(counts) > 1
            and sum(map(needs.is_requirement, counts)) == 1
        ):
            return needs.shortfall(self.story, self.stocks, wanted)
        return None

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

    def _merged(self, rates: list[Record]) -> Record:
        """ "Each has 4 red and 3 green" is one rate for them all."""
        story = self.story
        kind = Concept(rates[0].kinds[0].noun)
        if not all(story.kinds.within(rate.kinds, (kind,)) for rate in rates):
            raise missing("one rate for all these kinds", rates[0].span)
        return revised(
            rates[0],
            kinds=(kind,),
            amount=story.total(rates, revised(rates[0], kinds=(kind,), unit="")),
        )

    def _same_party(self, rate: Record, query: Record) -> bool:
        named = [
            all(c.named and c.noun not in ("I", "you", "we", "they") for c in r.subject)
            and bool(r.subject)
            for r in (rate, query)
        ]
        return not all(named) or bool(set(rate.subject) & set(query.subject))

    def _renamed(self, kinds: Group, rate: Record) -> bool:
        per = per_of(rate)
        return (
            len(all_rates(self.story)) == 1
            and not kinds[0].measure
            and self.story.kinds.within(per.kinds, kinds)
            and per.kinds[0].noun == kinds[0].noun
        )

    def _checked(self, rates: list[Record], query: Record) -> list[Record]:
        """Keep the rates that a question's verb can ask about, and make sure that they add up."""
        story = self.story
        doubtful = [
            r for r in rates if not self._answers(r, query) and verb_fit(story, r, query)[0]
        ]
        rates = [rate for rate in rates if self._answers(rate, query)]
        if not rates or doubtful:
            raise missing(story.wording.label(query), query.span)
        for rate in rates:
            narrower = (
                len(rates) == 1
                and story.kinds.within(query.kinds, rate.kinds)
                and not query.kinds[0].modifiers - rate.kinds[0].modifiers
            )
            if not story.kinds.within(rate.kinds, query.kinds) and not narrower:
                raise missing(
                    f"how many of the {story.wording.label(rate)} are {story.wording.kinds(query.kinds)}",
                    rate.span,
                )
        for position, rate in enumerate(rates):
            for other in rates[:position]:
                apart = (
                    story.kinds.relate_groups(rate.kinds, other.kinds) is APART
                    or story.kinds.relate_groups(per_of(rate).kinds, per_of(other).kinds) is APART
                )
                if not apart and not (
                    rate.subject and other.subject and rate.subject != other.subject
                ):
                    raise ambiguous("two rates apply to the same things", rate.span)
        if (
            len(query.subject) > 1
            and len({rate.subject for rate in rates}) < len(query.subject)
            and any(len(r.subject) == 1 and r.subject[0] in query.subject for r in rates)
        ):
            raise missing("a rate for each of them", query.span)
        return rates

    def _answers(self, rate: Record, query: Record) -> bool:
        wanted, given, per = query.frame.name, rate.frame.name, per_of(rate)
        possible = query.has("can", "able", "must", "future", "would") or wanted in ("need", "hold")
        worked = per.kinds[0].measure == "time" and any(
            r.is_actual and r.sense is not MENTION for r in sources(self.story, per.kinds)
        )
        if rate.has("can") and not (possible or worked):
            return False
        if (
            _is_personal(self.story, rate)
            and query.subject
            and wanted not in ("need", "give")
            and not query.has("must")
            and not self.story.kinds.meet(query.subject, per.kinds)
            and any(c.named and not c.plural or "travel" in rate.frame for c in query.subject)
        ):
            return False
        at_once = (
            query.has("total")
            or any(map(self.story.kinds.is_person, per.kinds))
            or any(c.noun in ("boil", "bake", "dry") for c in rate.role("purpose"))
        )
        if given == "need" and rate.kinds[0].measure == "time" and at_once:
            return False
        if rate.has("attribute") or query.has("attribute"):
            return rate.has("attribute") == query.has("attribute")
        if wanted == "any" or verb_fit(self.story, rate, query)[0] is Fit.YES:
            return True
        if given == "cost":
            scored = wanted in ("have", "get") and rate.kinds[0].noun == "point"
            return scored or wanted in ("cost", "pay", "need", "use", "earn")
        if given == "need":
            return wanted in ("need", "use", "pay", "travel", "act") or query.has("must")
        if wanted == "need" or query.has("must"):
            return (
                given in ("have", "hold", "use", "give", "get", "put", "pay")
                or rate.kinds[0].measure == "time"
            )
        if "state" in query.frame:
            return (
                "state" in rate.frame
                or is_containment(rate)
                or ("gains" in rate.frame and bool(rate.subject))
            )
        if is_containment(rate):
            return wanted in ("make", "use", "put", "see") or "doer" in query.marks
        if given in ("get", "give") and wanted in ("get", "give", "earn"):
            return per_of(rate).slot in ("subject", "to")
        return wanted == "travel" and rate.kinds[0].measure == "length" and given == "get"

    def _check_count(self, rate: Record, query: Record) -> None:
        """A price says what was spent only of what was bought, or is to be."""
        counts = sources(self.story, per_of(rate).kinds)
        if (
            "cost" in rate.frame
            and rate.kinds == (MONEY,)
            and query.frame.name in ("pay", "earn", "use")
        ):
            if any(
                r.frame.name
                in ("have", "hold", "get", "harvest", "make", "add", "use", "give", "sell", "buy")
                and not r.has("must")
                for r in counts
            ):
                raise missing(
                    f"how many {self.story.wording.kinds(per_of(rate).kinds)} were paid for",
                    query.span,
                )
        if any(
            role.name == "time"
            and not any(role in r.roles for r in counts)
            and role.value[0].noun not in ("day", "trip")
            for role in query.roles
        ) or any(
            r.role("time", "place") and query.role("time", "place") and len(counts) > 1
            for r in counts
        ):
            raise missing(self.story.wording.label(query), query.span)

    def _check_alone(self, query: Record, rates: list[Record], *, lenient: bool = False) -> None:
        """A product answers the question only if no other amount of the kind has a part in it."""
        story = self.story
        for other in sources(story, query.kinds):
            spare = (
                "cost" in query.frame
                or is_vacuous(other)
                or other.source in rates
                or any(other.value is rate.value for rate in rates)
            )
            if not spare and not (other.has("contents") and "state" in query.frame and not lenient):
                raise unsupported(
                    "a rate together with another amount of the same kind", other.span
                )

    def _proportion(self, query: Record, count: Record) -> Record | None:
        """ "Drove 55 miles in 2 hours" is a rate if the question says that the rate holds."""
        story = self.story
        paid = story.where(
            lambda r: (
                r.is_stated
                and r.source is not None
                and "pay" in r.frame
                and story.kinds.within(count.kinds, r.role("goods"))
            )
        )
        if "cost" in query.frame and len(paid) == 1 and paid[0].source and paid[0].source.is_stated:
            bought = paid[0].source
            story.records.remove(paid[0])
            return revised(
                paid[0],
                sense=query.sense,
                verb="cost",
                subject=(),
                roles=(),
                source=None,
                per=Per(bought.kinds, bought.unit, "per", size=bought.value),
            )
        steady = query.has("same rate") or any(r.has("same rate") for r in story.records)
        pairs = [
            (r, m)
            for r in story.records
            if r.is_stated
            for m in r.mentions
            if m.has("in", "for", "purpose")
        ]
        recipe = (
            len(pairs) == 1
            and pairs[0][0].frame.name in ("use", "need")
            and pairs[0][1].has("purpose", "for")
        )
        ability = len(pairs) == 1 and pairs[0][0].has("can") and pairs[0][1].has("in")
        wanted = (*query.kinds, *count.kinds)
        if (
            len(pairs) != 1
            or not (recipe or ((steady or ability) and pairs[0][1].kinds[0].measure == "time"))
            or not all(story.kinds.meet(r.kinds, wanted) for r in pairs[0])
        ):
            return None
        record, time = pairs[0]
        if story.kinds.relate_groups(record.kinds, time.kinds) is SAME or len(story.mentions) > 1:
            return None
        story.records.remove(record)
        return revised(
            record, per=Per(time.kinds, time.unit, "per", size=time.value), mentions=(), roles=()
        )
