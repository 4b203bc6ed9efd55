"""What is said of "a box" is a rate, once the story counts several boxes."""

from core.engine.interpret.concepts import Group
from core.engine.interpret.records import Per, Record
from core.engine.interpret.story import Story
from core.engine.model.statements import revised


def add_generic_rates(story: Story) -> None:
    candidates = story.where(_may_be_generic)
    if not candidates:
        return
    plurals = [r for r in story.told if r.kinds and r.kinds[0].plural]
    plurals += [revised(q, kinds=q.per.kinds) for q in story.asked if q.per and q.per.size]
    made: list[Record] = []
    for record in candidates:
        is_put = _is_habit_of_putting(record)
        holder = _any(record.role("place") if is_put else record.subject or record.role("place"))
        several = [
            r for r in plurals if r is not record and story.kinds.within(holder, _bare(r.kinds))
        ]
        is_parallel = record.has("of any") and any(_is_parallel(record, rate) for rate in made)
        if (several or is_parallel) and (is_put or _is_generic(story, record, holder, several)):
            made.append(record)
            story.kinds.separate(holder, record.kinds)
            per = Per(
                holder, story.lexicon.units.plural(holder[0].noun), "in" if is_put else "subject"
            )
            subject = record.subject if is_put else ()
            story.replace(record, revised(record, per=per, subject=subject, roles=()))


def _may_be_generic(record: Record) -> bool:
    return record.has("of any", "of one", "in any") and record.is_stated and record.per is None


def _is_parallel(record: Record, rate: Record) -> bool:
    """Straight after "a jug holds 8 cups", "a pot holds 14" is of any pot."""
    is_alike = (record.verb, record.kinds) == (rate.verb, rate.kinds) and record.verb != "have"
    return is_alike and record.index == rate.index + 1


def _is_habit_of_putting(record: Record) -> bool:
    """Unlike "put 6 in a box", "puts 6 in a box" may say how every box is filled."""
    return record.has("in any") and "put" in record.frame and not record.has("past")


def _is_generic(story: Story, record: Record, holder: Group, several: list[Record]) -> bool:
    """What "a cake needs" or "a box has" is true of each, but not what "a baker needed"."""
    is_needed = "need" in record.frame and not (record.has("past", "more") or record.roles)
    if "cost" in record.frame:
        return record.has("of any") and any(r.is_stated for r in several)
    if not ("state" in record.frame or is_needed):
        return False
    if not record.has("of one"):
        return record.has("of any")
    # "One box has 6" speaks of every box only if the story itself has no others.
    others = story.where(lambda r: r is not record and story.kinds.meet(r.subject, holder))
    is_counted = any(
        r in (*story.records, *story.mentions) and "make" not in r.frame for r in several
    )
    return not (others or is_counted)


def _any(holder: Group) -> Group:
    return tuple(
        revised(c, modifiers=frozenset(w for w in c.modifiers if w[0] != "#"), plural=False)
        for c in holder
    )


def _bare(kinds: Group) -> Group:
    return tuple(revised(kind, of=None, modifiers=frozenset()) for kind in kinds)
