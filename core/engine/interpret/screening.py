"""Refuses, as it is read, a record that would otherwise be passed over although it may matter."""

from core.engine.interpret.records import PART, Record
from core.engine.interpret.story import Story
from core.model.errors import Code, RefusalError, ambiguous, unsupported

_EFFECTS = frozenset({"gains", "loses", "places", "removes"})
_NOT_STUFF = frozenset({"", "money", "time", "calendar"})


def screen(story: Story, record: Record) -> None:
    """`record` is about to join the story."""
    if record.roles:
        _screen_roles(story, record)
    if record.role("time"):
        for other in story.records if record.has("topic") else story.having(_is_topic):
            if _is_uncounted_occasion(record, other) or _is_uncounted_occasion(other, record):
                raise unsupported("another occasion, without an amount", record.span)
    if record.is_stated:
        if record.verb == "read" and record.kinds[0].measure not in ("", "time", "calendar"):
            raise unsupported("the reading of a meter", record.span)
        if _is_of_those_gone(story, record):
            raise unsupported("what happens to things that are already gone", record.span)
        is_rule = (
            record.has("for any")
            and record.is_actual
            and not record.has("past", "future", "progressive")
        )
        if is_rule and record.frame.name in ("get", "earn"):
            raise ambiguous("this may be for one of them, or for each", record.span)
        if record.value.value == 1 and len(record.role("to")) > 1:
            raise ambiguous("this may be one for each of them, or one for all", record.span)
        unstated = story.having(_is_unstated) if record.has("doer") else ()
        if any(_did_it_uncounted(earlier, record) for earlier in unstated):
            raise unsupported("others who did the same, without a count", record.span)
        _screen_kind(story, record)
        if _is_anothers(record):
            raise ambiguous("these may be counted for their owner too", record.span)
        if _changes_in_other_measure(story, record):
            message = "this change is not measured like the amount that it would change"
            raise RefusalError(Code.UNIT_MISMATCH, message, record.span)
        if record.has("more") and _may_compare(story, record):
            message = "'more' may add to a total, or compare with something else"
            raise ambiguous(
                message, record.span, "that many besides", "that many more than the other"
            )
        return
    if record.has("more") and "state" in record.frame and record.role("for"):
        raise unsupported("more that are meant for someone, without an amount", record.span)
    counted = story.where(lambda r: r.is_stated)
    if not counted or record.share is not None or record.has("rest"):
        return
    story.kinds.effort.spend(3 * len(counted))
    if what := _may_matter(story, record, counted):
        raise unsupported(what, record.span)


def _screen_roles(story: Story, record: Record) -> None:
    if any(concept.noun == "change" for role in record.roles for concept in role.value):
        raise unsupported("change that is handed back within the story", record.span)
    if record.amount and record.role("aim"):
        raise unsupported("an aim that may fix an amount", record.span)
    terms = {c.noun for role in record.roles if role.name != "goods" for c in role.value}
    is_unchanged = "same" in record.span.of(story.builder.text)
    if record.amount and not (
        terms.isdisjoint(story.lexicon.nouns.members("cost")) or record.mentions or is_unchanged
    ):
        raise unsupported("a price that is only described", record.span)


def _screen_kind(story: Story, record: Record) -> None:
    """Toy horses are not added to horses, nor pieces of pie to pies."""
    noun, members = record.kinds[0].noun, story.lexicon.nouns.members
    if not noun or record.per:
        return
    likenesses = story.having(_is_likeness, members("likeness"))
    if _is_likeness(record, members("likeness")):
        rivals = [r for r in story.having(_counts, noun) if not r.kinds[0].modifiers]
    else:
        rivals = [r for r in likenesses if _counts(r, noun) and not record.kinds[0].modifiers]
    if any(rival.kinds != record.kinds for rival in rivals):
        raise ambiguous("a likeness of a thing may or may not count as one", record.span)
    others = story.having(_counts_pieces, noun, record.unit != "pieces")
    if others and noun != "piece" and noun not in members("substance"):
        raise ambiguous("a piece may be a whole one, or a part of one", record.span)


def _counts(record: Record, noun: str) -> bool:
    return record.is_stated and not record.per and record.kinds[0].noun == noun


def _counts_pieces(record: Record, noun: str, in_pieces: bool) -> bool:
    return _counts(record, noun) and (record.unit == "pieces") == in_pieces


def _is_likeness(record: Record, words: frozenset[str]) -> bool:
    return bool(record.kinds) and not words.isdisjoint(record.kinds[0].modifiers)


def _is_anothers(record: Record) -> bool:
    """Recognise "Bo has 5 of Ann's pens"."""
    is_held = record.verb == "have" and record.has("partitive") and bool(record.subject)
    return is_held and not set(record.owner) <= set(record.subject)


def _is_topic(record: Record) -> bool:
    return record.has("topic")


def _is_unstated(record: Record) -> bool:
    return not record.is_stated


def _is_uncounted_occasion(topic: Record, counted: Record) -> bool:
    """Beside "she went to 3 games in May", "she went to games in June" leaves a number out."""
    if not (topic.has("topic") and counted.is_stated and topic.subject == counted.subject):
        return False
    times = topic.role("time"), counted.role("time")
    nouns = {kind.noun for kind in (*topic.kinds, *topic.role("to")) if kind.noun}
    is_alike = topic.verb.split()[0] == counted.verb.split()[0] and "state" not in topic.frame
    is_of_them = any(kind.noun in nouns for kind in counted.kinds)
    return all(times) and times[0] != times[1] and is_alike and is_of_them


def _is_of_those_gone(story: Story, record: Record) -> bool:
    """After "sold 14", "5 of the sold ones" are no longer the seller's."""
    modifiers = [word for kind in record.kinds for word in kind.modifiers]
    verbs = {loss.verb for loss in story.having(_is_loss)} if modifiers else ()
    return any(not story.lexicon.verbs.participles(verb).isdisjoint(modifiers) for verb in verbs)


def _is_loss(record: Record) -> bool:
    return "loses" in record.frame and " " not in record.verb


def _did_it_uncounted(earlier: Record, record: Record) -> bool:
    """After "boys went down the slide", 13 more are not all who did."""
    if earlier.verb != record.verb or "state" in record.frame:
        return False
    are_doers = earlier.has("doer")
    if are_doers and earlier.amount:
        return False  # they are in the story as an unknown
    nouns = {kind.noun for kind in record.kinds}
    return any(c.noun in nouns for c in (earlier.kinds if are_doers else earlier.subject))


def _changes_in_other_measure(story: Story, record: Record) -> bool:
    """After "4 feet of rope", "she buys 2 pounds" may be rope, and cannot be added."""
    if not record.kinds or not record.frame.traits & _EFFECTS or record.per:
        return False
    kind = record.kinds[0]
    if kind.noun or kind.of or kind.measure in _NOT_STUFF:
        return False
    held = story.having(_is_stuff)
    return bool(held) and not any(k.measure == kind.measure for r in held for k in r.kinds)


def _is_stuff(record: Record) -> bool:
    return record.is_stated and any(kind.measure not in _NOT_STUFF for kind in record.kinds)


def _may_compare(story: Story, record: Record) -> bool:
    if "cost" in record.frame or record.has("attribute"):
        return True
    if "need" in record.frame or record.has("must", "doer") or not record.subject:
        return False
    if "state" in record.frame or record.frame.traits & {"gives", "places"}:
        return "state" in record.frame
    earlier = story.about(record.kinds)
    own = any(r.subject == record.subject for r in earlier)
    return not own and any(r.sense.name == record.sense.name for r in earlier)


def _may_matter(story: Story, record: Record, counted: list[Record]) -> str | None:
    """Say why a sentence with no number, once the counting has begun, cannot be passed over."""
    if record.has("not"):
        return "a denial without an amount"
    if record.has("same rate") and all(
        r.subject != (record.subject or record.kinds) for r in counted
    ):
        return "another who works at the same rate"
    if record.verb == "do" and not record.kinds:
        return "an elided verb, as in 'did too'"
    if (
        record.kinds
        and record.kinds[0].noun in story.lexicon.nouns.members("cost")
        and record.verb != "be"
    ):
        return "something done to a cost"
    shares_out = "share" in record.frame and not record.mentions
    if shares_out and not story.kinds.meet(
        record.kinds, tuple(k for r in counted for k in r.kinds)
    ):
        return "sharing something that is not counted"
    if record.amount and not record.has("entity"):
        return None  # it enters the story as an unknown
    if record.has("entity") and not record.has("doer") and record.frame.traits & _EFFECTS:
        return "a transfer without an amount"
    if record.has("entity") and _handles_counted(story, record, counted):
        return "something done with what is counted, without an amount"
    if record.has("also") and "state" not in record.frame and record.is_told:
        return "something more, without an amount"
    if record.is_told and any(_does_again(record, r) for r in counted):
        return "another occasion, without an amount"
    if not record.has("progressive", "gerund") and any(_repeats(record, r) for r in counted):
        return "a habit without an amount"
    return _may_affect_counted(story, record, counted)


def _handles_counted(story: Story, record: Record, counted: list[Record]) -> bool:
    """Recognise "the rabbit ate", "she left them behind" and "he came with more limes"."""
    if not (record.has("doer") and record.is_told) or "state" in record.frame:
        return False
    things = tuple(k for r in counted for k in r.kinds if not story.kinds.is_person(k))
    handled = record.role("object", "with")
    if not handled:
        return (
            "do" in record.frame
            and story.lexicon.verbs.can(record.verb, "loses")
            and not record.role("place", "time")
        )
    return any(c.noun in ("them", "they") for c in handled) or story.kinds.meet(handled, things)


def _does_again(record: Record, counted: Record) -> bool:
    """After "she hikes 5 miles", "she hikes back" adds to them."""
    is_extent = counted.kinds[0].measure in ("length", "time") and "event" in counted.frame
    same_doer = bool(record.subject) and record.subject == counted.subject
    both_travel = "travel" in counted.frame and not record.frame.traits.isdisjoint(
        {"moves", "travel"}
    )
    return is_extent and same_doer and (both_travel or record.verb == counted.verb)


def _repeats(record: Record, rate: Record) -> bool:
    """After "she runs 2 miles a day", "she runs on Sundays too" changes the rate's reach."""
    if rate.per is None:
        return False
    if record.verb == rate.verb != "have":
        return True
    is_scheduled = bool(record.role("time")) and not record.has("past")
    return is_scheduled and bool(rate.per.kinds[0].measure) and record.kinds[:1] != rate.kinds[:1]


def _may_affect_counted(story: Story, record: Record, counted: list[Record]) -> str | None:
    """Say why a sentence's actors may be among the things counted, or may change them."""
    actors = record.subject or (record.kinds if record.has("doer") else ())
    things = tuple(kind for r in counted if not r.has("attribute") for kind in r.kinds)
    if record.verb == "be":
        described = record.source.kinds if record.source else actors
        sites = {c for r in counted for c in (*r.subject, *r.role("place"))}
        places = {site for site in sites if not story.recorder.entities.is_animate(site)}
        changed = record.role("as") or record.sense is PART or record.has("quality")
        if changed and (places & set(described) or story.kinds.meet(described, things)):
            return "a quality of what is counted"
        return None
    if "state" in record.frame or "see" in record.frame:
        return None
    measured = {c for r in counted if r.has("attribute") for c in r.subject}
    if "do" in record.frame and any(c in measured and not story.kinds.is_person(c) for c in actors):
        return "something that happens to what is measured, without an amount"
    may_count = any(map(story.kinds.is_person, things)) or any(c.noun == "they" for c in actors)
    are_holders = any(set(actors) <= set(r.subject) for r in counted)
    if record.frame.traits & {"arrives", "departs"} and may_count and not are_holders:
        return "someone coming or going without a count"
    subjects = {party for r in counted for party in r.subject}
    unnamed = tuple(actor for actor in actors if not actor.named and actor not in subjects)
    if story.kinds.meet(unnamed, things) and not record.has("progressive") and not record.per:
        return "something that those counted do, without a count"
    return None
