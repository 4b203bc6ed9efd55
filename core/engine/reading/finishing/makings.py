"""Lets making things use up what each one needs, and no more of that stock."""

from core.engine.model.forms import Mode, Thing
from core.engine.reading.draft import END, Draft
from core.engine.reading.marks import Mark
from core.engine.reading.story import Story


def account_for_makings(story: Story) -> None:
    """Read what goes into the things that are made as a use of it."""
    made = [lot for lot in story.told if lot.does("make") and lot.mode is Mode.ACTUAL]
    if story.cues.asks_left or any(t.is_count and t.marked(Mark.LEFT) for t in story.told):
        _use_contents(story, made)
    if len(made) == 1 and story.cues.asks_left:
        _use_needs(story, made[0])
    stocks = [lot.what for lot in story.asked if lot.is_count]
    for use in [lot for lot in story.told if lot.does("use") and lot.mode is Mode.ACTUAL]:
        if stocks and all(story.overlaps.within(kind, use.what) for kind in stocks):
            _close(story, use, made)


def _use_contents(story: Story, made: list[Draft]) -> None:
    """Read "made 5 rings with 4 beads each" as a use of the beads that were counted."""
    held = {lot.what for lot in story.told if lot.is_count and lot.is_numbered}
    for inside in story.told:
        if inside.of and inside.of in made and inside.marked(Mark.CONTENTS) and inside.what in held:
            inside.slots["for"], inside.of = Thing(noun=inside.of.noun), None
            story.reframe(inside, "use", "use")


def _use_needs(story: Story, made: Draft) -> None:
    """Read "each ring needs 4 beads" as what the maker of some rings has used."""
    for need in story.told:
        is_its = need.who and need.who.noun == made.noun and need.marked(Mark.RATE)
        if is_its and need.does("need") and made.who and made.is_numbered:
            story.reframe(need, "use", "use").mode, need.at = Mode.ACTUAL, story.moment(END - 1)
            need.slots |= {"who": made.who, "for": Thing(noun=made.noun)}


def _close(story: Story, use: Draft, made: list[Draft]) -> None:
    """Let the making of what some things are used for take nothing further."""
    aims = [lot.what for lot in made if lot.id == use.id + 1 and lot.marked(Mark.MEANS)]
    if product := use.slots.get("for", *aims):
        for lot in story.drafts:
            if lot.frame == "make" and story.overlaps.within(lot.what, product):
                story.reframe(lot, "produce", lot.verb)
