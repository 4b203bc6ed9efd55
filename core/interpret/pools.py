"""The story's one amount of a kind: what a rate multiplies, or what is shared out."""

from itertools import combinations

from core.interpret.chronology import END
from core.interpret.concepts import APART, Concept, Group
from core.interpret.effects import is_observation
from core.interpret.records import ANY, MENTION, PART, Record
from core.interpret.stocks import Stocks
from core.interpret.story import Story
from core.model.errors import Span, ambiguous, missing, unsupported
from core.model.graph import OperationKind as Op
from core.model.graph import Quantity
from core.model.statements import revised


def sources(story: Story, kinds: Group) -> list[Record]:
    """Return every amount of a kind that the text gives or implies, main or beside a clause."""
    found = [
        record
        for record in (*story.records, *story.mentions)
        if record.amount
        and record.per is None
        and not record.has("entity", "attribute", "from a rate")
        and "cost" not in record.frame
        and story.kinds.meet(record.kinds, kinds)
    ]
    return list(
        {
            (record.value.id, record.subject, record.role("to")): record
            for record in reversed(found)
        }.values()
    )[::-1]


def is_vacuous(record: Record) -> bool:
    """ "Bought a box" before "4 boxes", or "sold them", gives no count of its own."""
    return (
        not record.is_stated
        and not record.has("rest", "declared")
        and record.share is None
        and record.value.sign != "positive"
        and record.source is None
    )


def check_alike(story: Story, kinds: Group) -> None:
    """A rate cannot cover things of which the story singles some out: "the first hour is free"."""
    first = min((r.index for r in sources(story, kinds) if r.is_stated), default=len(story.records))
    for record in story.where(
        lambda r: r.verb == "be" and r.index > first and (r.amount is None or r.sense is PART)
    ):
        described = record.source.kinds if record.source else record.kinds
        if (
            record.sense is PART
            and record.is_stated
            or any(
                k.noun and k.noun in (o.noun, story.lexicon.units.by_word.get(k.noun) and k.noun)
                for k in described
                for o in kinds
            )
        ):
            if story.kinds.meet(described, kinds) or record.amount is None:
                raise unsupported("things that are not all alike", record.span)


def pool(
    story: Story, stocks: Stocks, kinds: Group, who: Group, span: Span, doing: str = ""
) -> Quantity:
    """`doing` is the verb of a restriction: only the lawns that he *mowed*."""
    query = Record(len(story.records), span, ANY, "have", kinds=kinds)
    label = f"the number of {story.wording.kinds(kinds)}"
    records = sources(story, kinds)
    people = all(map(story.kinds.is_person, kinds)) and not any(kind.modifiers for kind in kinds)
    if people and (party := _party(story, kinds, records, span)):
        return party
    strangers = [
        r
        for r in records
        if who
        and r.subject
        and not set(r.subject) & set(who)
        and not set(r.role("to", "from")) & set(who)
        and all(c.named for c in (*who, *r.subject))
        and "loses" not in r.frame
        and not r.has("partitive")
    ]
    records = [record for record in records if record not in strangers]
    if not records or all(map(is_vacuous, records)):
        raise missing(label, span)
    records = [
        r
        for r in records
        if not (is_vacuous(r) and r.has("definite") and "share" in r.frame)
        or story.kinds.within(r.kinds, kinds)
    ] or records
    loose = [r for r in records if not story.kinds.within(r.kinds, kinds)]
    renamed = len({r.kinds for r in records}) == 1 and (
        people
        or (
            story.kinds.within(kinds, records[0].kinds)
            and not any(kind.modifiers & story.lexicon.nouns.exclusive.keys() for kind in kinds)
        )
    )
    if loose and not renamed:
        raise missing(
            f"how many of the {story.wording.label(loose[0])} are {story.wording.kinds(kinds)}",
            loose[0].span,
        )
    if loose:
        story.builder.assume("only_kind", span)
        query = revised(query, kinds=records[0].kinds)
    query = revised(
        query,
        unit=records[0].unit if records[0].kinds == query.kinds or query.kinds[0].measure else "",
    )
    derived = story.where(
        lambda r: (
            r.has("from a rate")
            and story.kinds.meet(r.kinds, kinds)
            and (
                r.source is None
                or r.source.per is None
                or r.source.per.count is not None
                or bool(r.source.mentions)
                or bool(sources(story, r.source.per.kinds))
            )
        )
    )
    if derived:
        raise ambiguous(
            f"it is not clear which number of {story.wording.kinds(kinds)} is meant",
            derived[0].span,
        )
    if people and any(r.has("with") for r in records):
        raise ambiguous("whoever is with these people may or may not be counted", span)
    if not doing:
        check_alike(story, kinds)
    story.must_use += [record for record in records if record.is_stated]
    absent = [r for r in records if r.has("not")]
    if absent and not records[-1].has("rest"):
        if (
            any(r.verb != doing and "arrives" not in r.frame for r in absent)
            or records[0] in absent
            or len(records) > len(absent) + 1
        ):
            raise ambiguous("it is not clear whether these are counted", absent[0].span)
        return story.builder.result(
            Op.SUBTRACT,
            [records[0].value, story.total(absent, query)],
            records[0].value,
            label,
            span,
        )
    done = [r for r in records if r.verb == doing and r.is_actual]
    if doing and done and len(done) < len(records):
        story.must_use = [
            record for record in story.must_use if record in done or record not in records
        ]
        return _sum(story, stocks, done, query)
    if (
        doing
        and not done
        and any(r.sense is PART or r.has("partitive") or r.verb == "have" for r in records)
    ):
        raise missing(f"how many of the {story.wording.kinds(kinds)} are meant", span)
    shared = [r for r in records if _is_sharing(r)]
    if shared:
        return _shared(story, stocks, shared, records, query)
    records = [r for r in records if not is_vacuous(r) or "loses" in r.frame or "gains" in r.frame]
    if any(is_observation(r) for r in records) or (
        len({r.sense.name for r in records}) > 1 and "gains" in records[0].frame
    ):
        return _stock(story, stocks, records, query, END)
    return _sum(story, stocks, records, query)


def _is_sharing(record: Record) -> bool:
    spread = any(c.plural for c in record.role("place", "to", "among")) or bool(record.mentions)
    return (
        "share" in record.frame
        or (record.frame.name in ("put", "give") and (spread or record.has("equal", "same amount")))
        or (record.has("rest") and record.frame.name in ("use", "put"))
    )


def _shared(
    story: Story, stocks: Stocks, shared: list[Record], records: list[Record], query: Record
) -> Quantity:
    last = shared[-1]
    if (
        any(r.index > last.index and (not is_observation(r) or r.has("left")) for r in records)
        and not is_vacuous(last)
        or (
            len(shared) > 1
            and not all(r.has("listed") or is_vacuous(r) for r in shared[1:])
            and not last.has("rest")
        )
    ):
        raise ambiguous("it is not clear which amount is shared", last.span)
    if last.has("rest") or not is_vacuous(last):
        return (
            last.value
            if last.has("rest")
            else story.total([r for r in shared if not is_vacuous(r)], query)
        )
    if not story.kinds.within(query.kinds, last.kinds):
        raise missing(f"whether all the {story.wording.kinds(query.kinds)} are shared", last.span)
    others = [r for r in records if r not in shared]
    if any(r.has("left") and r.index > last.index for r in others) or not last.has(
        "definite", "partitive", "same amount", "topic", "progressive"
    ):
        raise missing(f"how many {story.wording.kinds(query.kinds)} are shared", last.span)
    if any(is_observation(r) for r in others) or len({r.sense.name for r in others}) > 1:
        return _stock(
            story,
            stocks,
            others,
            query,
            stocks.when(last) if others[0].index < last.index else END,
            shared,
        )
    return _sum(story, stocks, others, query)


def _stock(
    story: Story,
    stocks: Stocks,
    records: list[Record],
    query: Record,
    when: float,
    shared: list[Record] | None = None,
) -> Quantity:
    restated = [r for r in records if r.sense is MENTION and r.has("definite")]
    for record in records:
        stock_like = (
            is_observation(record)
            or (record.is_actual or record.has("premise", "past"))
            and (
                record.frame.traits & {"gains", "loses", "places", "removes", "arrives", "departs"}
            )
        )
        if not stock_like and record not in restated:
            raise ambiguous(
                f"it is not clear which number of {story.wording.kinds(query.kinds, query.unit)} is meant",
                record.span,
            )
    sites = stocks.sites.opened(query.kinds)
    holders = {c for r in records for c in r.subject}
    sites = [
        s for s in sites if s[0] in holders or not s[0].named or not holders or s[0].noun == "there"
    ] or sites
    jointly = len(story.asked[0].subject) != 1 or not story.asked[0].subject[0].named
    if not sites or (len(sites) > 1 and not jointly):
        raise ambiguous(
            f"it is not clear whose {story.wording.kinds(query.kinds, query.unit)} are meant",
            query.span,
        )
    if shared and when == END:
        when = stocks.when(shared[0])
        if len(records) == 1:
            return records[0].value
    if any(r.has("left") for r in records) and not story.asks("can"):
        raise ambiguous("this may concern the amount at first, or what is left", query.span)
    value = stocks.at(sites, query, when)
    for mention in restated:
        story.builder.equate(value, mention.value, mention.span)
    return value


def _sum(story: Story, stocks: Stocks, records: list[Record], query: Record) -> Quantity:
    totals = [r for r in records if r in stocks.events.totals]
    if len(totals) == 1:
        return totals[0].value
    restated = [r for r in records[1:] if r.sense is MENTION and r.has("definite")]
    records = [r for r in records if r not in restated]
    tasks = {
        ("be" if r.has("doer") and r.has("listed") else r.sense.name, r.has("must"), r.has("not"))
        for r in records
    }
    beside = [r for r in records if r.sense is MENTION]
    distinct = all(
        story.kinds.relate_groups(a.kinds, b.kinds) is APART for a, b in combinations(beside, 2)
    )
    durations = (
        query.kinds[0].measure == "time"
        and all(r.has("for") or r.sense is not MENTION for r in records)
        and len(tasks) == 1
    )
    if (
        len(tasks) > 1
        or not (distinct or durations)
        or any(r.has("not") or r.sense is PART for r in records)
    ):
        raise ambiguous(
            f"it is not clear which number of {story.wording.kinds(query.kinds, query.unit)} is meant",
            records[-1].span,
        )
    stocks.events.check_distinct(records)
    value = story.total(records, query)
    for mention in restated:
        story.builder.equate(value, mention.value, mention.span)
    return value


def _party(story: Story, kinds: Group, records: list[Record], span: Span) -> Quantity | None:
    """Count people who are named: "Ann, Bo and their 3 cousins share it"."""
    sharers = [
        r for r in story.records if len(r.subject) > 1 and ("share" in r.frame or r.has("total"))
    ]
    if any(
        r.role("with") or any(m.has("with") for m in r.mentions)
        for r in story.records
        if "share" in r.frame
    ):
        raise ambiguous("whoever shares may or may not take a share", span)
    among = [
        r.role("among") for r in story.records if "share" in r.frame and len(r.role("among")) > 1
    ]
    if not sharers and not among:
        if any(r.has("among others") for r in records):
            raise ambiguous("it is not clear who is counted", span)
        return None
    group: tuple[Concept, ...] = among[0] if among else sharers[-1].subject
    counted = [r for r in records if r.has("among others", "among")]
    if (
        len(counted) != len([c for c in group if c.plural])
        or len(counted) != len(records)
        or any(k.noun not in ("person", "child", "friend", "boy", "girl") for k in kinds)
        or (counted and kinds[0].noun != "person")
    ):
        raise ambiguous("it is not clear who is counted", span)
    ones = [
        story.builder.one(story.wording.entity(c), "people", span) for c in group if not c.plural
    ]
    return story.builder.total(
        [*ones, *(r.value for r in counted)], "the number of people", span, "people"
    )
