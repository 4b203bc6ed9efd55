"""What is said of "a box" is a rate, once the story counts several boxes."""

from core.interpret.concepts import Group
from core.interpret.records import Per, Record
from core.interpret.story import Story
from core.model.statements import revised


def add_generic_rates(story: Story) -> None:
    asked_mentions = [mention for query in story.asked for mention in query.mentions]
    told = (*story.records, *story.mentions, *story.asked, *asked_mentions)
    plurals = [r for r in told if r.kinds and r.kinds[0].plural]
    for record in story.where(lambda r: r.is_stated and r.per is None):
        is_put = _is_habit_of_putting(record)
        holder = _any(record.role("place") if is_put else record.subject or record.role("place"))
        several = [
            r for r in plurals if r is not record and story.kinds.within(holder, _bare(r.kinds))
        ]
        if several and (is_put or _is_generic(story, record, holder, several)):
            story.kinds.separate(holder, record.kinds)
            per = Per(
                holder, story.lexicon.units.plural(holder[0].noun), "in" if is_put else "subject"
            )
            subject = record.subject if is_put else ()
            story.replace(record, revised(record, per=per, subject=subject, roles=()))


def _is_habit_of_putting(record: Record) -> bool:
    """Unlike "put 6 in a box", "puts 6 in a box" may say how every box is filled."""
    return record.has("in any") and "put" in record.frame and not record.has("past")


def _is_generic(story: Story, record: Record, holder: Group, several: list[Record]) -> bool:
    """What "a cake needs" or "a box has" is true of each, but not what "a baker needed"."""
    is_needed = "need" in record.frame and not (record.has("past", "more") or record.roles)
    if not ("state" in record.frame or is_needed):
        return False
    if not record.has("of one"):
        return record.has("of any")
    # "One box has 6" speaks of every box only if the story itself has no others.
    others = story.where(lambda r: r is not record and story.kinds.meet(r.subject, holder))
    return not others and not any(r in (*story.records, *story.mentions) for r in several)


def _any(holder: Group) -> Group:
    return tuple(
        revised(c, modifiers=frozenset(w for w in c.modifiers if w[0] != "#")) for c in holder
    )


def _bare(kinds: Group) -> Group:
    return tuple(revised(kind, of=None, modifiers=frozenset()) for kind in kinds)
