"""The story's one amount of a kind: what a rate multiplies, or what is shared out."""

from itertools import combinations

from core.engine.interpret.cast import GENDERS
from core.engine.interpret.chronology import END
from core.engine.interpret.concepts import APART, Group
from core.engine.interpret.effects import is_observation
from core.engine.interpret.pool_parties import named_party
from core.engine.interpret.records import ANY, MENTION, PART, Record
from core.engine.interpret.stocks import Stocks
from core.engine.interpret.story import Story
from core.engine.model.graph import OperationKind as Op
from core.engine.model.graph import Quantity
from core.model.errors import RefusalError, Span, ambiguous, missing, unsupported

MOVES = frozenset({"gains", "loses", "places", "removes", "arrives", "departs"})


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
    distinct = {(r.value.id, r.subject, r.role("to")): r for r in reversed(found)}
    return list(distinct.values())[::-1]


def is_vacuous(record: Record) -> bool:
    """Say whether a record gives no count of its own, like "sold them"."""
    return (
        not record.is_stated
        and not record.has("rest", "declared", "also", "more", "another")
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
        is_part = record.sense is PART and record.is_stated
        same_noun = any(
            k.noun and (k.noun == o.noun or k.noun in story.lexicon.units.by_word)
            for k in described
            for o in kinds
        )
        if (is_part or same_noun) and (story.kinds.meet(described, kinds) or record.amount is None):
            raise unsupported("things that are not all alike", record.span)


def pool(
    story: Story, stocks: Stocks, kinds: Group, who: Group, span: Span, doing: str = ""
) -> Quantity:
    """`doing` is the verb of a restriction: only the lawns that he *mowed*."""
    records = sources(story, kinds)
    if _are_people(story, kinds) and (party := named_party(story, kinds, records, span)):
        return party
    label = f"the number of {story.wording.kinds(kinds)}"
    has_own = bool(who) and any(r.subject == who and not is_vacuous(r) for r in records)
    records = [r for r in records if not _is_strangers(r, who, has_own=has_own)]
    if all(map(is_vacuous, records)):
        raise missing(label, span)
    records = [
        r
        for r in records
        if not (is_vacuous(r) and r.has("definite") and "share" in r.frame)
        or story.kinds.within(r.kinds, kinds)
    ]
    query = _query(story, kinds, records, span)
    _check_unrivalled(story, kinds, records, span)
    if not doing:
        check_alike(story, kinds)
    story.must_use += [record for record in records if record.is_stated]
    absent = [r for r in records if r.has("not")]
    if absent and not records[-1].has("rest"):
        _check_absent(records, absent, doing)
        operands = [records[0].value, story.total(absent, query)]
        return story.builder.result(Op.SUBTRACT, operands, records[0].value, label, span)
    done = [r for r in records if r.verb == doing and r.is_actual]
    if doing and done and len(done) < len(records):
        story.must_use = [r for r in story.must_use if r in done or r not in records]
        return _sum(story, stocks, done, query)
    if (
        doing
        and not done
        and any(r.sense is PART or r.has("partitive") or r.verb == "have" for r in records)
    ):
        raise missing(f"how many of the {story.wording.kinds(kinds)} are meant", span)
    return _combined(story, stocks, records, query)


def _are_people(story: Story, kinds: Group) -> bool:
    return all(story.kinds.is_person(kind) and not kind.modifiers for kind in kinds)


def _is_strangers(record: Record, who: Group, *, has_own: bool) -> bool:
    """What Bo has is no part of Ann's pool, unless it may have passed between them."""
    both_named = bool(who and record.subject) and all(
        c.named or (has_own and not c.plural) for c in (*who, *record.subject)
    )
    involved = {*record.subject, *record.role("to", "from")} & set(who)
    return both_named and not (involved or "loses" in record.frame or record.has("partitive"))


def _query(story: Story, kinds: Group, records: list[Record], span: Span) -> Record:
    """Describe the pool, by the story's own word for the things if it has only one."""
    loose = [r for r in records if not story.kinds.within(r.kinds, kinds)]
    if loose:
        exclusive = any(kind.modifiers & story.lexicon.nouns.exclusive.keys() for kind in kinds)
        renamed = _are_people(story, kinds) or (
            story.kinds.within(kinds, records[0].kinds) and not exclusive
        )
        rated = {
            r.per.kinds
            for r in story.records
            if r.per and story.kinds.meet(r.per.kinds, records[0].kinds)
        }
        is_one_sort = any(story.lexicon.nouns.in_class(kinds[0].noun, g) for g in GENDERS.values())
        if len({r.kinds for r in records}) != 1 or not renamed or len(rated) > 1 or is_one_sort:
            label, wanted = story.wording.label(loose[0]), story.wording.kinds(kinds)
            raise missing(f"how many of the {label} are {wanted}", loose[0].span)
        story.builder.assume("only_kind", span)
        kinds = records[0].kinds
    unit = records[0].unit if records[0].kinds == kinds or kinds[0].measure else ""
    return Record(len(story.records), span, ANY, "have", kinds=kinds, unit=unit)


def _check_unrivalled(story: Story, kinds: Group, records: list[Record], span: Span) -> None:
    for record in story.where(lambda r: r.has("from a rate") and story.kinds.meet(r.kinds, kinds)):
        rate = record.source
        if (
            not rate
            or not rate.per
            or rate.per.count
            or rate.mentions
            or sources(story, rate.per.kinds)
        ):
            raise _unclear(story.wording.kinds(kinds), record.span)
    if _are_people(story, kinds) and any(r.has("with") for r in records):
        raise ambiguous("whoever is with these people may or may not be counted", span)


def _check_absent(records: list[Record], absent: list[Record], doing: str) -> None:
    """Only from one whole can those who "did not come" be taken away."""
    unrelated = any(r.verb != doing and "arrives" not in r.frame for r in absent)
    if unrelated or records[0] in absent or len(records) > len(absent) + 1:
        raise ambiguous("it is not clear whether these are counted", absent[0].span)


def _unclear(things: str, span: Span) -> RefusalError:
    return ambiguous(f"it is not clear which number of {things} is meant", span)


def _combined(story: Story, stocks: Stocks, records: list[Record], query: Record) -> Quantity:
    if shared := [r for r in records if _is_sharing(r)]:
        return _shared(story, stocks, shared, records, query)
    records = [r for r in records if not is_vacuous(r) or "loses" in r.frame or "gains" in r.frame]
    changing = len({r.sense.name for r in records}) > 1 and "gains" in records[0].frame
    if changing or any(map(is_observation, records)):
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
    changed_later = any(
        r.index > last.index and (not is_observation(r) or r.has("left")) for r in records
    )
    repeated = not all(r.has("listed") or is_vacuous(r) for r in shared[1:])
    if (changed_later and not is_vacuous(last)) or (repeated and not last.has("rest")):
        raise ambiguous("it is not clear which amount is shared", last.span)
    if last.has("rest"):
        return last.value
    if not is_vacuous(last):
        return story.total([r for r in shared if not is_vacuous(r)], query)
    if not story.kinds.within(query.kinds, last.kinds):
        raise missing(f"whether all the {story.wording.kinds(query.kinds)} are shared", last.span)
    others = [r for r in records if r not in shared]
    is_known = last.has("definite", "partitive", "same amount", "topic", "progressive")
    if not (others and is_known) or any(r.has("left") and r.index > last.index for r in others):
        raise missing(f"how many {story.wording.kinds(query.kinds)} are shared", last.span)
    if any(is_observation(r) for r in others) or len({r.sense.name for r in others}) > 1:
        when = stocks.when(last) if others[0].index < last.index else END
        return _stock(story, stocks, others, query, when, shared)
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
        moved = (record.is_actual or record.has("premise", "past")) and record.frame.traits & MOVES
        if not (is_observation(record) or moved or record in restated):
            raise _unclear(story.wording.kinds(query.kinds, query.unit), record.span)
    sites = stocks.sites.opened(query.kinds)
    holders = {c for r in records for c in r.subject}
    sites = [
        s for s in sites if s[0] in holders or not s[0].named or not holders or s[0].noun == "there"
    ] or sites
    if shared and (own := [site for site in sites if site[0] in shared[0].subject]):
        sites = own if all(party.named for party in shared[0].subject) else sites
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
    looks_back = story.asks("can") and story.asks("start", "earlier") and len(records) > 1
    if looks_back or (any(r.has("left") for r in records) and not story.asks("can")):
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
        raise _unclear(story.wording.kinds(query.kinds, query.unit), records[-1].span)
    stocks.events.check_distinct(records)
    value = story.total(records, query)
    for mention in restated:
        story.builder.equate(value, mention.value, mention.span)
    return value
