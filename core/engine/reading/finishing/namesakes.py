"""Answers a question whose verb is another name for what the story tells: "made" for "fried"."""

from core.common.errors import ambiguous
from core.engine.model.forms import Amount, Mode, Thing
from core.engine.reading.draft import END, Draft, predicate
from core.engine.reading.lots.senses import may_describe
from core.engine.reading.marks import Mark
from core.engine.reading.story import Story


def as_the_same_doing(story: Story) -> None:
    """Let a question's verb stand for those of the story that are ways to do it."""
    named = {lot.word for lot in story.asked}  # what is asked for by name is no way to do another
    for lot in story.asked:
        if not (lot.does("event") and lot.what) or lot.marked(Mark.REFERENCE):
            continue
        near = [t for t in story.near(lot.what) if t.mode is lot.mode]
        events = [t for t in near if not t.is_count]
        is_handed = all(t.does("share") and "to" in t.slots and t.who == lot.who for t in events)
        if events and is_handed and lot.does("give") and story.has_general_verb(lot):
            story.reframe(lot, "share")
        elif Mark.STILL in lot.slots:
            _as_not_undone(story, lot, [t for t in events if t.has_amount])
        elif lot.mode is Mode.ACTUAL:
            told = [t for t in near if t.has_amount and t.of is None]
            _rename(story, lot, told, [t for t in _ways(story, lot, told) if t.word not in named])


def _rename(story: Story, asked: Draft, told: list[Draft], ways: list[Draft]) -> None:
    """Make a question the total of the doings that its verb may describe."""
    own = [t for t in told if t.frame == asked.frame and t not in ways]
    own = [t for t in own if t.verb == asked.verb or story.has_general_verb(asked)]
    rivals = [t for t in ways if not (t.does(asked.frame, "put") or t.marked(Mark.DEFINITE))]
    if own and rivals and not asked.does("get"):  # the rules say what is a way to get
        raise ambiguous("the question's verb may or may not take this in", rivals[0].span)
    if own or not ways or _may_be_untold(story, asked, ways, told):
        return
    story.assume("same_doing", asked.span)
    story.cite(Thing(noun=asked.word), by=asked)
    words = {way.word for way in ways} - story.lexicon.verbs.senses.keys()
    for lot in (lot for lot in story.told if lot.word in words and lot.frame == "unknown"):
        story.reframe(lot, "act", lot.verb)  # a class lists it, though no frame does
    first, *others = {predicate(way): way for way in ways}.values()
    if others:
        parts = [_total_like(story, asked, way) for way in (first, *others)]
        story.equate(asked.amount(), parts, asked.span)
        asked.set_aside()
    else:
        story.reframe(asked, *predicate(first)).word = first.word


def _ways(story: Story, asked: Draft, told: list[Draft]) -> list[Draft]:
    """Return the events that are ways to do what is asked."""
    events = [t for t in told if not (t.is_count or story.overlaps.apart(t.who, asked.who))]
    events = [t for t in events if predicate(t) != predicate(asked)]
    return [t for t in events if may_describe(asked, t, story.lexicon)]


def _may_be_untold(story: Story, asked: Draft, ways: list[Draft], told: list[Draft]) -> bool:
    """Say whether things were there before, so that the question may be of another change.

    Such things are not made, nor used by being put away. A second count may be for its sake.
    """
    if told[0] in ways or not all(way.is_numbered for way in ways):
        return False
    is_stowed = any(t.does("put") and (story.has_general_verb(t) or t.verb == "pack") for t in ways)
    return asked.does("make") or is_stowed or any(t.is_count and t.at > ways[0].at for t in told)


def _as_not_undone(story: Story, asked: Draft, events: list[Draft]) -> None:
    """Answer "how many are still hidden?" as those that were hidden, less those then found."""
    done = [t for t in events if t.word == asked.word]
    undone = {predicate(t): t for t in events if t not in done}
    is_state = asked.marked(Mark.PASSIVE, Mark.PROGRESSIVE) and done and done[0] is events[0]
    if is_state and undone and all(_undoes(story, t, done[0]) for t in events if t not in done):
        del asked.slots[Mark.STILL]
        every, *parts = (_total_like(story, asked, like) for like in (done[0], *undone.values()))
        story.relate("more", asked.span, left=every, right=parts, by=asked.amount())
        asked.set_aside()


def _undoes(story: Story, lot: Draft, done: Draft) -> bool:
    is_those = lot.marked(Mark.DEFINITE) or lot.what == done.what and "where" not in lot.slots
    return is_those and story.verb_is(lot, f"undoing_{done.word}")


def _total_like(story: Story, asked: Draft, like: Draft) -> Amount:
    """Add the total that a question would ask for with another lot's verb."""
    total = story.reframe(asked.copy(word=like.word), *predicate(like))
    story.add(total, story.moment(END)).sentence = asked.sentence
    return total.amount()
