"""Where a story has rival rates, which things each one is for."""

from core.interpret.concepts import APART, Concept
from core.interpret.pools import sources
from core.interpret.rate_choice import giving
from core.interpret.rates import all_rates, is_containment, per_of
from core.interpret.records import Record
from core.interpret.story import Story
from core.model.errors import ambiguous, missing
from core.model.statements import revised


def set_aside_rivals(story: Story) -> None:
    """To ask what "the cakes need" is to ask nothing of the rate for each pie."""
    if len(story.asked) != 1:
        return
    (query,) = story.asked
    parties = (*query.subject, *(c for role in query.roles for c in role.value))
    named = tuple(revised(c, owner=None) for c in parties if not c.named)
    rates = [r for r in giving(story, query) if not per_of(r).kinds[0].measure]
    meant = [r for r in rates if any(_is_for(story, r, party) for party in named)]
    for rate in rates if meant else ():
        if rate in meant:
            continue
        if not all(_is_rival(story, rate, other) for other in meant):
            raise ambiguous("it is not clear which rate is meant", query.span)
        story.records.remove(rate)
        story.aside.append(rate)


def _is_for(story: Story, rate: Record, party: Concept) -> bool:
    return story.kinds.within((party,), per_of(rate).kinds)


def _is_rival(story: Story, rate: Record, meant: Record) -> bool:
    return story.kinds.relate_groups(per_of(rate).kinds, per_of(meant).kinds) is APART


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


def check_one_filling(story: Story, holder: Record) -> None:
    """In "3 bags with 4 figs each and 2 bags with 5 pears each", no bag has both."""
    kinds = story.kinds
    fillings = [
        r
        for r in all_rates(story)
        if is_containment(r) and kinds.meet(holder.kinds, per_of(r).kinds)
    ]
    fillings = [r for r in fillings if not holds_something_else(story, holder, r)]
    counts = [r for r in story.about(holder.kinds) if r.is_stated and not r.per]
    are_interleaved = any(fillings[0].index < r.index < fillings[-1].index for r in counts)
    if are_interleaved:
        raise ambiguous("it is not clear what each of these holds", holder.span)


def check_covered(story: Story, rates: list[Record]) -> None:
    """In "3 pens and 2 caps", a rate for the pens alone leaves the caps out."""
    counts = [r for rate in rates for kind in per_of(rate).kinds for r in sources(story, (kind,))]
    counts += [r for rate in story.aside for r in sources(story, per_of(rate).kinds)]
    lists = [(r.sense.name, r.subject) for r in counts if r.has("listed")]
    for other in story.where(lambda r: r.is_stated and r.per is None and r.has("listed")):
        if other not in counts and not other.source and (other.sense.name, other.subject) in lists:
            raise missing(f"the rate for the {story.wording.label(other)}", other.span)
