"""Where a story has rival rates, which things each one is for."""

from collections.abc import Sequence

from core.engine.interpret.concepts import APART, Concept, Group
from core.engine.interpret.pools import sources
from core.engine.interpret.rate_choice import giving
from core.engine.interpret.rates import all_rates, is_containment, per_of
from core.engine.interpret.records import Record
from core.engine.interpret.story import Story
from core.engine.model.statements import revised
from core.model.errors import ambiguous, missing


def set_aside_rivals(story: Story) -> None:
    """To ask what "the cakes need" is to ask nothing of the rate for each pie."""
    if len(story.asked) != 1 or not all_rates(story):
        return
    (query,) = story.asked
    parties = (*query.subject, *(c for role in query.roles for c in role.value))
    parties += query.per.kinds if query.per and query.per.size else ()
    named = tuple(revised(c, owner=None) for c in parties if not c.named)
    rates = giving(story, query)
    meant = [r for r in rates if any(_is_for(story, r, party) for party in named)]
    for rate in rates if meant else ():
        if rate in meant:
            continue
        if not _subject_matter(rate):
            continue
        if not all(_is_rival(story, rate, other) for other in meant):
            raise ambiguous("it is not clear which rate is meant", query.span)
        story.remove(rate)
        story.aside.append(rate)


def _is_for(story: Story, rate: Record, party: Concept) -> bool:
    return not party.measure and story.kinds.within((party,), _subject_matter(rate))


def _subject_matter(rate: Record) -> Group:
    """A rate is for what it is per or, like "20 minutes on math a day", for what it is spent on."""
    per = per_of(rate).kinds
    return rate.role("goods") if per[0].measure else per


def _is_rival(story: Story, rate: Record, meant: Record) -> bool:
    matters = _subject_matter(rate), _subject_matter(meant)
    return all(matters) and story.kinds.relate_groups(*matters) is APART


def check_all_meant(story: Story, kinds: Group, query: Record) -> None:
    """A rate for each child covers the boys too, but a question may be of the girls alone."""
    counts = sources(story, kinds)
    for group in (query.subject, *(role.value for role in query.roles)):
        named = tuple(revised(c, owner=None) for c in group if c.plural and not c.named)
        met = [story.kinds.meet(named, count.kinds) for count in counts]
        owners = {
            c.owner for c in group if c.owner and story.kinds.meet((revised(c, owner=None),), kinds)
        }
        is_anothers = bool(owners) and any(set(count.subject) - owners for count in counts)
        if is_anothers or (any(met) and not all(met)):
            raise missing(story.wording.label(query), query.span)


def holds_something_else(story: Story, holder: Record, rate: Record) -> bool:
    """Beside "boxes of pens", a rate of 6 pens a box says nothing of "boxes of crayons"."""
    kinds, contents = story.kinds, holder.kinds[0].of
    if contents is None or kinds.meet((contents,), rate.kinds):
        return False
    holders = story.about(per_of(rate).kinds)
    has_own_rate = any(kinds.within((contents,), r.kinds) for r in all_rates(story))
    return has_own_rate or any(
        r.kinds[0].of and r.kinds[0].of.noun == rate.kinds[0].noun for r in holders
    )


def own_fillings(story: Story, holder: Record) -> list[Record] | None:
    """In "3 bags with 4 figs each and 2 bags with 5 pears each", each rate has its own bags.

    Return None unless counts and rates take turns like that.
    """
    kinds = story.kinds
    fillings = [
        r
        for r in all_rates(story)
        if is_containment(r) and kinds.meet(holder.kinds, per_of(r).kinds)
    ]
    fillings = [r for r in fillings if not holds_something_else(story, holder, r)]
    counts = [r for r in story.about(holder.kinds) if r.is_stated and not r.per]
    are_interleaved = any(fillings[0].index < r.index < fillings[-1].index for r in counts)
    if not are_interleaved:
        return None
    owners = [
        max((c for c in counts if c.index < r.index), key=lambda c: c.index, default=None)
        for r in fillings
    ]
    if set(owners) != set(counts):
        raise ambiguous("it is not clear what each of these holds", holder.span)
    return [rate for rate, owner in zip(fillings, owners, strict=True) if owner is holder]


def check_covered(story: Story, rates: Sequence[Record]) -> None:
    """In "3 pens and 2 caps", a rate for the pens alone leaves the caps out."""
    counts = [r for rate in rates for kind in per_of(rate).kinds for r in sources(story, (kind,))]
    counts += [r for rate in story.aside for r in sources(story, per_of(rate).kinds)]
    lists = [(r.sense.name, r.subject) for r in counts if r.has("listed")]
    for other in story.where(lambda r: r.is_stated and r.per is None and r.has("listed")):
        if other not in counts and not other.source and (other.sense.name, other.subject) in lists:
            raise missing(f"the rate for the {story.wording.label(other)}", other.span)


def without_holders(story: Story, query: Record) -> Record:
    """In "how many pens are in the boxes?", the boxes are what was counted, not a place."""
    if not (query.roles or any(party.plural for party in query.subject)):
        return query
    holders = [
        kind for rate in giving(story, query) if is_containment(rate) for kind in per_of(rate).kinds
    ]
    named = [c for c in (*query.subject, *query.role("place")) if c.plural]
    sorts = [r.source.kinds[0] for r in story.about(query.kinds) if r.has("contents") and r.source]
    if any(not c.modifiers <= sort.modifiers for c in named for sort in sorts):
        return query  # "in the small bags" leaves the big ones out
    inside = [
        role
        for role in query.roles
        if role.name == "place"
        and any(
            c.plural and c.noun == h.noun and c.modifiers <= h.modifiers
            for c in role.value
            for h in holders
        )
    ]
    if story.kinds.within(query.subject, tuple(holders)) and query.subject[0].plural:
        query = revised(query, subject=())
    return revised(query, roles=query.roles_without(inside))
