"""Which of the story's rates a question is about."""

from core.engine.interpret.cast import UNNAMED
from core.engine.interpret.concepts import APART, Group
from core.engine.interpret.matching import Fit, verb_fit
from core.engine.interpret.pools import sources
from core.engine.interpret.rates import all_rates, is_containment, is_personal, per_of
from core.engine.interpret.records import MENTION, Record
from core.engine.interpret.story import Story
from core.engine.model.statements import revised
from core.model.errors import ambiguous, missing


def giving(story: Story, query: Record) -> list[Record]:
    """Return the rates whose amount is of the kind that a query asks for."""
    rates = [
        r
        for r in all_rates(story)
        if story.kinds.meet(r.kinds, query.kinds) and _same_party(r, query)
    ]
    # Weights add up. Heights and widths depend on how things are arranged.
    return [
        r
        for r in rates
        if not r.has("attribute")
        or (query.has("attribute") and r.kinds[0].measure in ("mass", "volume"))
    ]


def over(story: Story, query: Record) -> list[Record]:
    """Return the rates that are per the kind that a query asks for."""
    if not (stated := all_rates(story)):
        return []
    plain = tuple(revised(kind, of=None) for kind in query.kinds)
    rates = [
        r
        for r in stated
        if story.kinds.meet(per_of(r).kinds, plain)
        and _same_party(r, query)
        and not r.has("contents")
    ]
    return [
        r
        for r in rates
        if story.kinds.within(plain, per_of(r).kinds) or story.kinds.within(per_of(r).kinds, plain)
    ]


def _same_party(rate: Record, query: Record) -> bool:
    both_named = _is_named(rate.subject) and _is_named(query.subject)
    both_do_it = rate.sense == query.sense and all(map(_is_one, (rate.subject, query.subject)))
    return not (both_named or both_do_it) or bool(set(rate.subject) & set(query.subject))


def _is_one(subject: Group) -> bool:
    return len(subject) == 1 and not subject[0].plural and subject[0].noun not in UNNAMED


def _is_named(subject: Group) -> bool:
    return bool(subject) and all(c.named and c.noun not in UNNAMED for c in subject)


def answering(story: Story, rates: list[Record], query: Record) -> list[Record]:
    """Keep the rates that a question's verb can ask about, and make sure that they add up."""
    doubtful = [r for r in rates if not _answers(story, r, query) and verb_fit(story, r, query)[0]]
    rates = [rate for rate in rates if _answers(story, rate, query)]
    if query.subject and len({rate.subject for rate in rates if rate.subject}) > 1:
        theirs = [rate for rate in rates if set(rate.subject) & set(query.subject)]
        if 0 < len(theirs) < len(rates):  # what the rabbit eats is not what its keeper eats
            rates = [rate for rate in theirs if rate.sense == query.sense]
    if not rates or doubtful:
        raise missing(story.wording.label(query), query.span)
    for rate in rates:
        narrower = (
            len(rates) == 1
            and story.kinds.within(query.kinds, rate.kinds)
            and query.kinds[0].modifiers <= rate.kinds[0].modifiers
        )
        if not story.kinds.within(rate.kinds, query.kinds) and not narrower:
            label, wanted = story.wording.label(rate), story.wording.kinds(query.kinds)
            raise missing(f"how many of the {label} are {wanted}", rate.span)
    for position, rate in enumerate(rates):
        if not all(_are_apart(story, rate, other) for other in rates[:position]):
            raise ambiguous("two rates apply to the same things", rate.span)
    individual = any(len(r.subject) == 1 and r.subject[0] in query.subject for r in rates)
    if individual and len({rate.subject for rate in rates}) < len(query.subject):
        raise missing("a rate for each of them", query.span)
    return rates


def _are_apart(story: Story, rate: Record, other: Record) -> bool:
    return (
        story.kinds.relate_groups(rate.kinds, other.kinds) is APART
        or story.kinds.relate_groups(per_of(rate).kinds, per_of(other).kinds) is APART
        or bool(rate.subject and other.subject and rate.subject != other.subject)
    )


def _answers(story: Story, rate: Record, query: Record) -> bool:
    if (
        _is_mere_ability(story, rate, query)
        or _is_anothers(story, rate, query)
        or _may_overlap(story, rate, query)
        or _is_for_other_goods(story, rate, query)
        or _differs_in_circumstance(story, rate, query)
    ):
        return False
    if rate.has("attribute") or query.has("attribute"):
        return rate.has("attribute") == query.has("attribute")
    return (
        query.frame.name == "any"
        or verb_fit(story, rate, query)[0] is Fit.YES
        or _implies(rate, query)
    )


def _is_mere_ability(story: Story, rate: Record, query: Record) -> bool:
    """That she "can read 5 pages an hour" does not say that she did."""
    kinds = per_of(rate).kinds
    possible = query.has("can", "able", "must", "future", "would") or query.frame.name in (
        "need",
        "hold",
    )
    worked = kinds[0].measure == "time" and any(
        r.is_actual and r.sense is not MENTION for r in sources(story, kinds)
    )
    return rate.has("can") and not (possible or worked)


def _is_anothers(story: Story, rate: Record, query: Record) -> bool:
    """What each of her cats catches is not what Ann catches."""
    if not is_personal(story, rate) or not query.subject:
        return False
    provides = query.frame.name in ("need", "give") or query.has("must")
    return (
        not provides
        and not story.kinds.meet(query.subject, per_of(rate).kinds)
        and ("travel" in rate.frame or any(c.named and not c.plural for c in query.subject))
    )


def _is_for_other_goods(story: Story, rate: Record, query: Record) -> bool:
    """A price "for adults" is that of the goods named with it, and of nothing narrower."""
    goods = rate.role("buying")
    asked = (*query.role("goods"), *(query.subject if "cost" in query.frame else ()))
    return bool(goods and asked) and not all(story.kinds.within(goods, (kind,)) for kind in asked)


def _differs_in_circumstance(story: Story, rate: Record, query: Record) -> bool:
    """What is spent "on math" each day says nothing of music, or of weights "without" jars."""
    per = per_of(rate).kinds
    for role in query.roles:
        own = rate.role(role.name)
        is_other = role.name not in ("time", "purpose") and not story.kinds.meet(role.value, per)
        if role.name == "without" or (own and is_other and not story.kinds.within(own, role.value)):
            return True
    return False


def _may_overlap(story: Story, rate: Record, query: Record) -> bool:
    """Eggs that take 5 minutes each to boil may all boil at once."""
    at_once = (
        query.has("total")
        or any(map(story.kinds.is_person, per_of(rate).kinds))
        or any(c.noun in ("boil", "bake", "dry") for c in rate.role("purpose"))
    )
    return rate.frame.name == "need" and rate.kinds[0].measure == "time" and at_once


def _implies(rate: Record, query: Record) -> bool:
    """Say whether the rate's verb answers another: what a thing costs is what one pays."""
    wanted, given = query.frame.name, rate.frame.name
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
