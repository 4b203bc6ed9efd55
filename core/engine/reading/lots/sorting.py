"""A group that is sorted out by what its members do: "9 ride the bus, and the rest walk"."""

from core.engine.model.forms import COUNT, Mode
from core.engine.reading.draft import Draft
from core.engine.reading.marks import Mark
from core.engine.reading.story import Story


def close_sorting(story: Story, rest: Draft) -> bool:
    """Make "the rest" the last of some parts that add up to their group. Say whether it is.

    The parts count their own subjects, and are told in a run that follows the group. Those who
    leave are no part: they change a stock, of which the rest is what is left.
    """
    if not _is_part(rest) or story.cues.asks_left:
        return False
    told = [t for t in story.near(rest.what) if t.has_amount and t is not rest]
    has_whole = len({lot.sentence for lot in (*told, rest)}) > 1 or not rest.is_numbered
    parts = told[1:] if has_whole else told
    if not (parts and _are_of_one_sorting([*parts, rest])):
        return False
    if has_whole and (told[0].what != rest.what or told[0].of or told[0].does("loses")):
        return False
    whole = told[0] if has_whole else _untold_whole(story, parts[0])
    story.equate(whole.amount(COUNT), [lot.amount(COUNT) for lot in (*parts, rest)], rest.span)
    story.sortings.append([whole, *parts, rest])
    return True


def _are_of_one_sorting(parts: list[Draft]) -> bool:
    """Say whether some parts are of one kind and one time. At two, the same ones may do both."""
    times = {lot.slots["when"] for lot in parts if "when" in lot.slots}
    return len(times) < 2 and all(_is_part(lot) and lot.what == parts[0].what for lot in parts)


def _is_part(lot: Draft) -> bool:
    is_sort = lot.does("intransitive") and not lot.does("departs") and lot.main == COUNT
    is_new = lot.marked(Mark.LATER, Mark.ALSO, Mark.ANOTHER, Mark.COMPARATIVE)
    return is_sort and lot.mode is Mode.ACTUAL and lot.of is None and not is_new


def _untold_whole(story: Story, first: Draft) -> Draft:
    """Add the group that "4 swim and the other 6 row" takes for granted."""
    slots = {"what": first.slots["what"]}
    whole = Draft(first.span, "have", slots=slots, marks=frozenset({Mark.IMPLIED}))
    return story.add(story.reframe(whole, "have"), story.before(first))
