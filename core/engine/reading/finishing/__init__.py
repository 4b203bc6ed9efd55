"""Settles what can be known only from the whole story. `finish` shows the passes in order."""

from core.engine.reading.finishing import (
    ambiguity,
    implicit,
    partitions,
    question_time,
    reframing,
    scope,
    timeline,
    transfers,
)
from core.engine.reading.reference import contrasts
from core.engine.reading.story import Story


def finish(story: Story) -> None:
    """Settle scope, time and holders."""
    contrasts.separate_holders(story)
    reframing.as_simultaneous(story)
    ambiguity.check_repeats(story)

    # What each lot is, now that the rest of the story is known.
    reframing.as_arrangements(story)
    reframing.as_undated(story)
    reframing.as_arrivals(story)
    reframing.as_present(story)
    reframing.as_one_pouring(story)
    reframing.as_told(story)
    reframing.as_accounted_for(story)
    reframing.as_made(story)
    reframing.as_one_occasion(story)
    reframing.as_harmless(story)
    reframing.as_summaries(story)
    reframing.as_the_same_doing(story)
    reframing.as_occasions(story)
    reframing.as_done_by_then(story)
    reframing.as_carried(story)
    reframing.as_resizing(story)
    reframing.as_trades(story)
    contrasts.find_contrasts(story)
    reframing.as_additions(story)
    reframing.as_firsts(story)

    # What each description covers.
    while story.pending:
        story.pending.pop(0)()
    story.resolve_references()
    scope.widen_descriptions(story)
    scope.split_groups(story)
    reframing.as_sorts(story)

    # When each lot is, and whose.
    lots = story.drafts
    changes = timeline.order_counts(story)
    question_time.place_questions(changes, lots)
    timeline.order_totals(story)
    transfers.assign_holders(story, lots)
    ambiguity.check_doubts(story, lots)

    # What the text takes for granted.
    partitions.add_partitions(story, lots)
    implicit.add_changes(story, lots)
    implicit.add_closing_counts(story, lots)
    implicit.unstate_numbers(story)
