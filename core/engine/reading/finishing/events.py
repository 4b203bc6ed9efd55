"""The changes of a story, and what the text says of the order of times."""

from collections import defaultdict

from core.engine.model.forms import MONEY, Thing
from core.engine.reading.story import Draft, Moment, Story

AFTERWARDS = ("now", "left", "still", "later", "over", "future", "would", "after")
LATEST = ("now", "left", "still")  # a count with one of these comes after some change


def is_first(lot: Draft) -> bool:
    """Say whether a count is of what someone "started with"."""
    return lot.word.startswith(("start", "begin"))


def is_final(lot: Draft) -> bool:
    """Say whether a count is of what someone "ended up with"."""
    return lot.word.startswith(("end", "finish"))


def choose_moment(story: Story, lot: Draft, **moments: Moment) -> None:
    """Give a lot one of some moments. Each is a reading, which its keyword names."""
    options = [(name.replace("_", " "), at) for name, at in moments.items()]
    lot.at = story.choose(options, lot.span, lambda option: option[0])[1]


def order(story: Story, first: Thing | None, second: Thing | None) -> int:
    """Say how two named times lie: -1 or 1 if the first is earlier or later, and 0 if unknown."""
    if first is None or second is None:
        return 0
    for run in map(str.split, sorted(story.lexicon.nouns.members("in_order"))):
        ours, theirs = (
            [run.index(word) for word in (*time.modifiers, time.noun) if word in run]
            for time in (first, second)
        )
        if ours and theirs and ours[0] != theirs[0]:
            return -1 if ours[0] < theirs[0] else 1
    return order(story, first.owner, second.owner)


class Events:
    """The changes in the order told, indexed by who takes part so that a long story is linear."""

    def __init__(self, story: Story) -> None:
        self.story = story
        self.all = [t for t in story.told if t.is_change and (t.is_numbered or not t.whole)]
        self._of: dict[Thing | None, list[Draft]] = defaultdict(list)
        for event in self.all:
            for party in _parties(event) if _is_personal(event) else [None]:
                self._of[party].append(event)

    def bearing_on(self, count: Draft) -> list[Draft]:
        """Return the changes that may be to the things of a count."""
        found = self.all
        if _is_personal(count):
            found = sorted(self._of[count.who] + self._of[None], key=lambda event: event.id)
        self.story.budget.spend(len(found))
        return [event for event in found if self._is_of_kind(event, count)]

    def bears_on(self, event: Draft, count: Draft) -> bool:
        is_stranger = (
            _is_personal(event) and _is_personal(count) and count.who not in _parties(event)
        )
        return not is_stranger and self._is_of_kind(event, count)

    def _is_of_kind(self, event: Draft, count: Draft) -> bool:
        is_paid = count.what == MONEY and event.does("trade")
        return is_paid or not self.story.overlaps.apart(event.what, count.what)


def _is_personal(lot: Draft) -> bool:
    return lot.who is not None and not lot.who.members


def _parties(event: Draft) -> set[Thing]:
    values = [value for slot, value in event.slots.items() if slot != "what"]
    return {party for value in values for party in (value, *value.members)}
