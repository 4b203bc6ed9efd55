"""Settles what can be known only from the whole story. `finish` shows the passes in order."""

from core.engine.reading.finishing import (
    ambiguity,
    doings,
    implicit,
    namesakes,
    occasions,
    partitions,
    plans,
    question_time,
    remainders,
    repeats,
    scope,
    settings,
    sizes,
    summaries,
    timeline,
    total_times,
    trades,
    transfers,
)
from core.engine.reading.reference import contrasts
from core.engine.reading.story import Story


def finish(story: Story) -> None:
    """Settle scope, time and holders."""
    contrasts.separate_holders(story)
    settings.as_simultaneous(story)
    settings.name_days(story)
    remainders.add_remainders(story)
    repeats.as_running_totals(story)
    repeats.check_repeats(story)

    # What each lot is, now that the rest of the story is known.
    settings.as_dated(story)
    occasions.as_sides(story)
    partitions.sort_out(story)
    partitions.close_lists(story)
    doings.settle_doings(story)
    settings.as_one_occasion(story)
    settings.as_whole_times(story)
    summaries.as_summaries(story)
    namesakes.as_the_same_doing(story)
    plans.as_means(story)
    trades.as_carried(story)
    sizes.as_resizing(story)
    trades.as_trades(story)
    contrasts.find_contrasts(story)
    summaries.as_additions(story)
    summaries.as_firsts(story)

    # What each description covers.
    while story.pending:
        story.pending.pop(0)()
    story.resolve_references()
    scope.as_new(story)
    settings.widen_descriptions(story)
    scope.split_groups(story)
    scope.split_vague_losses(story)
    scope.as_sorts(story)

    # When each lot is, and whose.
    lots = story.drafts
    changes = timeline.order_counts(story)
    question_time.place_questions(changes, lots)
    total_times.order_totals(story)
    transfers.assign_holders(story, lots)
    ambiguity.check_doubts(story, lots)

    # What the text takes for granted.
    partitions.add_partitions(story, lots)
    implicit.add_changes(story, lots)
    implicit.add_closing_counts(story, lots)
    implicit.unstate_numbers(story)
