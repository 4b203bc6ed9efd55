"""Needs and goals: what is required, less what has been done or is already held."""

from core.engine.interpret.chronology import END
from core.engine.interpret.concepts import Concept, Group
from core.engine.interpret.effects import is_observation
from core.engine.interpret.pools import is_vacuous, sources
from core.engine.interpret.records import Record
from core.engine.interpret.stocks import Stocks
from core.engine.interpret.story import Story
from core.engine.model.graph import OperationKind as Op
from core.engine.model.graph import Quantity
from core.engine.model.statements import revised
from core.model.errors import RefusalError, ambiguous, missing


def is_requirement(record: Record) -> bool:
    goal = record.has("planned") and record.frame.name in ("act", "travel", "get", "make")
    wanted = (
        record.has("must") or "need" in record.frame or (goal and not record.has("more", "premise"))
    )
    return wanted and record.amount is not None and not record.has("not")


def asks_need(query: Record) -> bool:
    return (
        query.per is None
        and (query.has("must") or query.sense.name == "need")
        and query.verb != "take"
    )


def _at_most_one(story: Story, kinds: Group) -> bool:
    plural = any(
        c.plural
        for r in (*story.records, *story.asked)
        for c in (*r.kinds, *r.role("for"))
        if story.kinds.meet((c,), kinds)
    )
    return not plural and all(record.value.value == 1 for record in sources(story, kinds))


def task_in_hand(story: Story, query: Record) -> Record | None:
    """Return a stock like "had 6 papers to grade", which shrinks as they are graded."""
    tasks = [
        r
        for r in story.about(query.kinds)
        if is_observation(r) and any(c.noun == query.sense.name for c in r.role("purpose"))
    ]
    fitting = (
        len(tasks) == 1
        and not query.roles
        and not query.mentions
        and story.kinds.within(tasks[0].kinds, query.kinds)
    )
    return (
        revised(tasks[0], kinds=query.kinds, unit=query.unit)
        if fitting and query.subject in ((), tasks[0].subject)
        else None
    )


def requirements(story: Story, query: Record) -> list[Record]:
    """Return what is required of a kind: stated, or the goal in "to have 47", or a task in hand."""
    goals = [
        m
        for m in query.mentions
        if m.has("purpose have", "purpose reach", "purpose get")
        and story.kinds.meet(m.kinds, query.kinds)
    ]
    stated = [
        r
        for r in story.about(query.kinds)
        if is_requirement(r) and not r.has("more", "still", "from a rate")
    ]
    single = [
        r
        for r in stated
        if r.per is None
        or (r.per.slot == "purpose" and not r.per.size and _at_most_one(story, r.per.kinds))
    ]
    if any(r.per and r.per.size and not _at_most_one(story, r.per.kinds) for r in stated):
        return goals
    return goals or single or _costs_to_meet(story, query) or _whole_to_finish(story, query)


def _costs_to_meet(story: Story, query: Record) -> list[Record]:
    """Return the payments that are planned, or the price of the one thing that is wanted."""
    prices = story.where(
        lambda r: "cost" in r.frame and r.is_stated and story.kinds.meet(r.kinds, query.kinds)
    )
    wanted = story.where(lambda r: "buy" in r.frame and r.has("planned", "must")) or query.role(
        "purpose"
    )
    payments = story.where(
        lambda r: (
            "pay" in r.frame
            and r.amount is not None
            and r.has("planned", "must")
            and story.kinds.meet(r.kinds, query.kinds)
        )
    )
    single_thing = len(prices) == 1 and (
        prices[0].per is None
        or (prices[0].per.size is None and _at_most_one(story, prices[0].per.kinds))
    )
    if payments or not (single_thing and (wanted or query.has("more"))):
        return payments
    _check_priced(story, prices[0], query)
    return prices


def _check_priced(story: Story, price: Record, query: Record) -> None:
    """The price of a kite is not what a bike needs."""
    priced = price.per.kinds if price.per else price.subject
    plans = story.where(lambda r: "buy" in r.frame and r.has("planned", "must"))
    goods = [aim.of for aim in query.role("purpose") if aim.noun == "buy" and aim.of]
    goods += [kind for plan in plans for kind in plan.kinds]
    for kind in goods if priced and story.reads_hints else ():
        is_named = kind.noun in price.span.of(story.builder.text)  # "a paint set", "the set"
        if not (is_named or story.kinds.meet(_nouns((kind,)), _nouns(priced))):
            raise missing(f"the price of the {story.wording.kinds((kind,))}", query.span)


def _nouns(goods: Group) -> Group:
    """A pair of shoes is also "the shoes"."""
    return tuple(Concept(part.noun) for kind in goods for part in (kind, kind.of) if part)


def _whole_to_finish(story: Story, query: Record) -> list[Record]:
    """Return the 90 of "a book has 90 pages; she has read 30; how many are left to read?"."""
    wholes = [r for r in story.about(query.kinds) if is_observation(r)]
    is_handled = bool(query.frame.traits & {"gives", "places", "add", "travel"}) and query.has(
        "left", "still"
    )
    asks_rest = is_handled or ("act" in query.frame and query.has("left", "still", "more"))
    return wholes if asks_rest and len(wholes) == 1 else []


def shortfall(story: Story, stocks: Stocks, query: Record) -> Quantity:
    label, needed = story.wording.label(query), requirements(story, query)
    _check_meant(story, needed, query)
    required = story.total(needed, query)
    done = progress(story, stocks, needed, query)
    if done is None:
        if not query.has("compared"):
            _check_whole_need(story, needed, query)
        return required
    asks_rest = query.has("more", "still", "left", "now", "compared")
    if not asks_rest and query.sense.name in ("need", needed[0].sense.name) and not query.mentions:
        raise ambiguous("this may ask for the whole need, or for what is still lacking", query.span)
    story.builder.assume("what_is_needed", query.span)
    return story.builder.result(Op.SUBTRACT, [required, done], required, label, query.span)


def _check_meant(story: Story, needed: list[Record], query: Record) -> None:
    """Make sure that these needs are for the things, and of the people, asked about."""
    kinds, label = story.kinds, story.wording.label(query)
    if not all(
        kinds.within(r.kinds, query.kinds) or kinds.within(query.kinds, r.kinds) for r in needed
    ):
        raise missing(label, query.span)
    separate = len(needed) > 1 and not all(r.has("listed") for r in needed)
    if separate or any(query.kinds[0].modifiers - r.kinds[0].modifiers for r in needed):
        raise ambiguous("it is not clear which need is meant", query.span)
    subjects = [c for r in needed for c in r.subject]
    several = {c.noun for r in story.records for c in r.kinds if c.plural}
    for thing in subjects:
        if not thing.plural and thing.noun in several:
            raise missing(f"the need for all the {story.wording.kinds((thing,))}", query.span)
    named = {c for c in subjects if c.named}
    if named and query.subject and not named & set(query.subject):
        raise missing(label, query.span)


def _check_whole_need(story: Story, needed: list[Record], query: Record) -> None:
    """With no progress told, the need itself is the answer only in the plainest story."""
    others = story.where(lambda r: r.is_stated and r not in needed and not r.has("listed"))
    if not all(story.kinds.meet(r.kinds, query.kinds) for r in others):
        raise ambiguous("another number may multiply this need", query.span)
    if query.has("more", "left"):
        things = story.wording.kinds(query.kinds, query.unit)
        raise missing(f"how many {things} there are so far", query.span)


def progress(story: Story, stocks: Stocks, needed: list[Record], query: Record) -> Quantity | None:
    others = [
        r
        for r in sources(story, query.kinds)
        if all(r.value is not n.value for n in needed)
        and not is_requirement(r)
        and not (is_vacuous(r) and not r.has("past"))
    ]
    if not others:
        return None
    for record in others:
        vague = record.frame.name in ("mention", "part", "see")
        if vague or not record.is_actual or not story.kinds.within(record.kinds, query.kinds):
            raise _may_not_count(record)
        if _is_of_another(story, record, needed[0]) or _is_at_another_time(
            story, record, needed[0]
        ):
            raise _may_not_count(record)
    if task := _task(needed, query):
        verbs = {record.sense.name for record in others}
        adding = "add" in task.frame or "put" in task.frame
        added = adding and all(r.frame.name in ("add", "put") for r in others)
        if not added and verbs not in ({task.sense.name}, {"do"}):
            raise _may_not_count(others[0])
        return _same_doer(story, stocks, others, query)
    if all(_is_step_toward(record, query) for record in others):
        return _same_doer(story, stocks, others, query)
    sites = stocks.sites.of(revised(query, roles=(), marks=frozenset({"question"})))
    return stocks.at(sites, query, END)


def _is_of_another(story: Story, step: Record, goal: Record) -> bool:
    """Pages "of a magazine" are none of those that a book has."""
    source = step.kinds[0].of
    is_whole = is_observation(goal) and goal.subject and not goal.kinds[0].measure
    if not (source and is_whole) or any(map(story.kinds.is_person, goal.subject)):
        return False
    return not any(story.lexicon.nouns.relate(source.noun, c.noun).within for c in goal.subject)


def _is_at_another_time(story: Story, step: Record, goal: Record) -> bool:
    """What was read last year is no step toward this year's goal."""
    return "event" in step.frame and any(
        (one.noun == other.noun and one.modifiers != other.modifiers)
        or story.lexicon.nouns.exclude(one.noun, other.noun)
        for one in step.role("time")
        for other in goal.role("time")
        if not (is_observation(goal) or "gains" in step.frame)
    )


def _task(needed: list[Record], query: Record) -> Record | None:
    """Return the record whose verb says what is to be done, unless the need is only to have."""
    if "need" not in query.frame and "gains" not in query.frame:
        return query
    tasks = (r for r in needed if r.has("must", "planned") and "event" in r.frame)
    return next((r for r in tasks if "gains" not in r.frame), None)


def _is_step_toward(record: Record, query: Record) -> bool:
    if is_observation(record) or ("loses" in record.frame and "gives" not in record.frame):
        return False
    return (
        record.frame.name in ("add", "put", "act", "travel", "arrive")
        or "gains" in record.frame
        or bool(set(record.role("to")) & set(query.subject))
    )


def _may_not_count(record: Record) -> RefusalError:
    return ambiguous("it is not clear whether this counts toward what is needed", record.span)


def _is_someone(story: Story, party: Concept) -> bool:
    """Recognise "Ann" and "her brother". "The baker" may be another name for either."""
    is_relative = party.owner is not None and story.kinds.is_person(party)
    return party.named or (is_relative and story.reads_hints)


def _same_doer(story: Story, stocks: Stocks, records: list[Record], query: Record) -> Quantity:
    for record in records:
        parties = (*query.subject, *record.subject)
        are_known = query.subject and record.subject and all(_is_someone(story, c) for c in parties)
        if are_known and not {*record.subject, *record.role("to")} & set(query.subject):
            raise _may_not_count(record)
    stocks.events.check_distinct(records)
    return story.total([r for r in records if r not in stocks.events.totals], query)


def link_stated_shortfalls(story: Story, stocks: Stocks) -> None:
    """Make "she still needs 2 more" an equation between the need and the progress."""
    for record in story.where(
        lambda r: is_requirement(r) and r.per is None and r.has("more", "still")
    ):
        if requirements(story, record):
            story.builder.equate(shortfall(story, stocks, record), record.value, record.span)
