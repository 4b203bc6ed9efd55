"""Facts with no amount that only set the scene: "Ann collects stamps"."""

from core.engine.interpret.concepts import UNKNOWN, Group
from core.engine.interpret.context import Context
from core.engine.interpret.records import MENTION, PART, Record
from core.engine.model.statements import Fact, Phrase

_HARMLESS = ("scene", "see", "report", "plan", "manage")


def is_idle(context: Context, fact: Fact) -> bool:
    """Say whether a fact with no amount can change nothing, whatever its words refer to."""
    if any(role.phrase and role.phrase.number for role in fact.roles):
        return False
    if not context.things.counted:
        return True
    if fact.verb == "be" or "not" in fact.marks:
        return False
    return all(s.frame.name in _HARMLESS for s in context.lexicon.verbs.senses.get(fact.verb, ()))


def is_topic(context: Context, record: Record, phrase: Phrase) -> bool:
    """A fact with no amount sets the scene if it cannot have changed anything counted."""
    frame, is_one = record.frame, phrase.determiner in ("a", "another")
    is_paid_for = (
        "trade" in frame and record.is_actual and any(m.has("for") for m in record.mentions)
    )
    if "share" in frame or is_paid_for:
        return False
    is_inert = record.sense in (MENTION, PART) or frame.name in ("scene", "see", "need")
    if is_inert or record.has("not", "planned", "can", "must"):
        return True
    if record.has("same amount") or record.per:
        return False
    counted = any(context.kinds.meet(record.kinds, t.kinds) for t in context.things.counted)
    if record.has("entity"):
        return not counted or "state" in frame or "do" in frame
    is_named_act = "act" in frame and not record.has("pronoun")
    if is_named_act and not _touches_counted(context, record.kinds) and not is_one:
        return True
    if "state" in frame:
        return not (is_one or record.has("left")) and (counted or not record.has("past"))
    if counted or (is_one and "trade" in frame):
        return False
    return record.has("progressive") or not (is_one or record.has("past", "future", "gerund"))


def _touches_counted(context: Context, kinds: Group) -> bool:
    """Say whether the kinds are known to overlap what is counted, or are too vague to tell."""
    nouns = context.lexicon.nouns
    return any(
        (
            nouns.relate(kind.noun, other.noun) is not UNKNOWN
            and context.kinds.meet((kind,), (other,))
        )
        or nouns.in_class(kind.noun, "vague")
        for kind in kinds
        for thing in context.things.counted
        for other in thing.kinds
    )
