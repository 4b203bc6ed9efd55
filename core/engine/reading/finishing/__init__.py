"""What can be settled only once the whole story is known, before the drafts become forms."""

from core.engine.reading.finishing import doubts, reframing, retellings, untold
from core.engine.reading.finishing.ends import fill_holders
from core.engine.reading.finishing.freezing import check_units, freeze
from core.engine.reading.finishing.groups import split_groups
from core.engine.reading.finishing.settings import widen
from core.engine.reading.finishing.side_by_side import set_side_by_side
from core.engine.reading.finishing.timeline import arrange
from core.engine.reading.story import Story

__all__ = ["check_units", "finish", "freeze"]


def finish(story: Story, question: frozenset[str]) -> None:
    """Settle scope, time and holders. `question` has the question's verb and marks."""
    retellings.check(story, question)
    reframing.as_arrangements(story)
    reframing.as_summaries(story)
    reframing.as_resizing(story)
    reframing.as_trades(story)
    set_side_by_side(story)
    reframing.as_additions(story)
    while story.pending:
        story.pending.pop(0)()
    story.settle()
    widen(story)
    split_groups(story)
    lots = story.drafts
    arrange(story, lots, question)
    fill_holders(story, lots, question)
    doubts.check(story, lots, question)
    untold.add_changes(story, lots)
    untold.add_closing_counts(story, lots)
    untold.add_figures(story)
