"""A later event may befall the very things of an earlier one, and then they count only once."""

from core.engine.interpret.concepts import INSIDE
from core.engine.interpret.records import Record
from core.engine.interpret.story import Story

_NESTED = (("daytime", "day"), ("day", "month"), ("month", "season"))
_RAW = ("fruit", "vegetable", "animal")


def may_be_sequel(story: Story, first: Record, second: Record) -> bool:
    """Recognise "ordered 9 and received 6", and "took 5 from the jar and ate 3"."""
    if first.source or second.source or not story.reads_hints:
        return False
    if first.sense.name == second.sense.name:
        return _spells_out(story, first, second)
    is_sequel = _gains_again(story, first, second) or _loses_again(story, first, second)
    return is_sequel and story.kinds.meet(first.kinds, second.kinds)


def may_include(story: Story, first: Record, second: Record) -> bool:
    """Of two events of one verb, say whether the terms of one may take in the other."""
    if not story.kinds.meet(first.kinds, second.kinds):
        return False
    if first.subject != second.subject:
        return _may_belong(story, first, second) or _may_belong(story, second, first)
    pair = (first, second)
    if any(role.name == "time" and role.preposition == "by" for role in second.roles):
        return True  # "had read 25 by Friday" is a running total
    if "pay" in first.frame and {_role_names(r) for r in pair} == {("place",), ("goods",)}:
        return True
    times = [c for r in pair for c in r.role("time") if not c.modifiers]
    is_a = story.lexicon.nouns.is_a
    return all(len(r.roles) == 1 for r in pair) and any(
        any(is_a(c.noun, inner) for c in times) and any(is_a(c.noun, outer) for c in times)
        for inner, outer in _NESTED
    )


def _may_belong(story: Story, member: Record, body: Record) -> bool:
    """What a class reads takes in what its boys read."""
    is_body = any(c.noun in story.lexicon.nouns.members("with_members") for c in body.subject)
    return is_body and any(map(story.kinds.is_person, member.subject))


def _role_names(record: Record) -> tuple[str, ...]:
    return tuple(role.name for role in record.roles)


def may_be_handling(story: Story, record: Record) -> bool:
    """Say whether a verb of gaining may only do something to things: "bakes 4 potatoes"."""
    nouns = story.lexicon.nouns
    if record.verb in nouns.members("handling"):
        return True
    noun = record.kinds[0].noun
    if record.verb == "pick":  # to pick shirts is to choose them
        return noun in nouns.canonical and not nouns.in_class(noun, "crop")
    is_cooked = "make" in record.frame and record.verb != "grow"
    return is_cooked and any(nouns.is_a(kind.noun, raw) for kind in record.kinds for raw in _RAW)


def wins_contests(story: Story, record: Record) -> bool:
    return record.verb == "win" and story.lexicon.nouns.in_class(record.kinds[0].noun, "contest")


def _spells_out(story: Story, first: Record, second: Record) -> bool:
    """Recognise "bought 12 fruits, 3 apples and 9 pears"."""
    are_listed = first.has("listed") and second.has("listed") and first.index + 1 == second.index
    is_alike = (first.subject, first.roles) == (second.subject, second.roles)
    inner, outer = second.kinds[0].noun, first.kinds[0].noun
    return are_listed and is_alike and story.lexicon.nouns.relate(inner, outer) is INSIDE


def _gains_again(story: Story, first: Record, second: Record) -> bool:
    if second.verb == "save" and "loses" in first.frame:  # "spent $3 and saved $4"
        return first.subject == second.subject and first.index + 1 == second.index
    is_brought = "gains" in second.frame or "arrives" in second.frame
    if not ("gains" in first.frame and is_brought and second.subject in ((), first.subject)):
        return False
    if first.verb in story.lexicon.nouns.members("before_getting"):
        return second.frame.name in ("get", "harvest", "arrive")
    return second.verb == "save" or second.has("partitive") or may_be_handling(story, second)


def _loses_again(story: Story, first: Record, second: Record) -> bool:
    if "loses" not in second.frame:
        return False
    if "departs" in first.frame:
        is_spoiled = first.sense.name in story.lexicon.nouns.members("spoiling")
        return second.sense.name == "throw away" if is_spoiled else second.has("partitive")
    if first.subject != second.subject:
        return False
    if second.verb == "lose" and wins_contests(story, first):
        return True  # a game that is lost was never had
    if "sell" in first.frame and second.sense.name in ("deliver", "send", "ship"):
        return True
    if "loses" in first.frame:  # "sold 5, and mailed the 5"
        is_as_many = second.is_stated and first.value.value == second.value.value
        return is_as_many and second.has("definite")
    return "removes" in first.frame
