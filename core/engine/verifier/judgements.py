"""What the checks of all totals share: the facts that one must judge, and its verdicts on them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable
from math import inf

from core.engine.model.forms import CIRCUMSTANCES, Thing
from core.engine.model.grounds import EFFECTS, Judgement, Question, Reason, Verdict, View
from core.engine.verifier.fault import FaultError
from core.engine.verifier.overlap import person
from core.engine.verifier.story import Story
from core.engine.verifier.views import party

_VERDICTS = {
    Reason.FITS: Verdict.IN,
    **dict.fromkeys((Reason.SLOT, Reason.OTHER_END, Reason.LATER), Verdict.APART),
    **dict.fromkeys((Reason.PART, Reason.SUMMARY, Reason.RECOUNT), Verdict.COUNTED),
}
_DESCRIBING = ("who", "what", *CIRCUMSTANCES)
_ANYONE = "anyone"


class Docket:
    """A story's views by head, party and moment, and the judgements that have no doubt."""

    def __init__(self, story: Story, unread: list[View]) -> None:
        self.story, self.unread = story, unread
        self.settled = {
            (judgement.question, judgement.lot): judgement
            for judgement in story.grounds.judgements
            if all(ruling.verdict is not Verdict.DOUBT for ruling in judgement.rulings)
        }
        self.members = {
            key: [story.views[r.view] for r in judgement.rulings if r.verdict is Verdict.IN]
            for key, judgement in self.settled.items()
        }
        self._shelves: dict[object, list[View]] = defaultdict(list)
        self.restated: dict[int | None, list[View]] = defaultdict(list)  # as other frames
        for view in sorted(story.views, key=story.at):
            if view.rule and view.head not in EFFECTS:
                self.restated[view.parent].append(view)
            self._shelves[view.head, _ANYONE].append(view)
            self._shelves[view.head, person(party(view.head, view.slots))].append(view)

    def candidates(
        self, head: str, whose: Thing | None, start: float = -inf, end: float = inf
    ) -> list[View]:
        """Return the views from one moment until another, but for those of another person."""
        found: list[View] = []
        for key in (whose, None) if person(whose) else (_ANYONE,):
            if shelf := self._shelves.get((head, key)):
                first = bisect_left(shelf, start, key=self.story.at)
                found += shelf[first : bisect_left(shelf, end, first, key=self.story.at)]
        self.story.budget.compare(len(found))
        return found

    def check_rulings(
        self, judgement: Judgement, due: Iterable[View], holds: Callable[[View, Reason], bool]
    ) -> None:
        """Check that a total judges the facts that are due and no others, each for a reason."""
        story, waiting = self.story, {view.id for view in due}
        for number, verdict, reason in judgement.rulings:
            view = story.views[number]
            is_due = number in waiting or verdict is not Verdict.IN
            if not (is_due and _VERDICTS.get(reason) is verdict and holds(view, reason)):
                what = f"{story.quote(view.lot)} as {verdict} ({reason})"
                raise self.fault(judgement, f"has no reason to judge {what}")
            waiting.discard(number)
        if waiting:
            raise self.fault(judgement, f"ignores {story.quote(story.views[min(waiting)].lot)}")

    def is_summary(self, view: View) -> bool:
        """Say whether a lot is a whole that stands for parts which the story tells."""
        return self.story.lots[view.lot].whole and bool(
            self.members.get((Question.PARTS, view.lot))
        )

    def counts_once(self, view: View, members: set[tuple[int, str]]) -> bool:
        """Say whether a member is neither part of another, nor a whole with told parts."""
        lot = self.story.lots[view.lot]
        has_no_parts = not lot.whole or self.members.get((Question.PARTS, lot.id)) == []
        return has_no_parts and (lot.of, view.head) not in members

    def check_separate(self, judgement: Judgement, members: list[View]) -> None:
        """The side condition of `separate_things`, for members that could be told twice."""
        # Lots with people in the same slots are apart unless those are the same people.
        seen: dict[object, dict[object, dict[object, View]]] = defaultdict(dict)
        for view in sorted(members, key=self.story.at):
            slots = {slot: view.slots[slot] for slot in _DESCRIBING if slot in view.slots}
            people = {slot: thing for slot, thing in slots.items() if person(thing)}
            shape = tuple(people)
            alike = seen[shape].setdefault(tuple(people.values()), {})
            if not self.story.lots[view.lot].further:
                others = (group for key in seen if key != shape for group in seen[key].values())
                for rival in (rival for group in (alike, *others) for rival in group.values()):
                    if not self._are_separate(view, rival, judgement.question):
                        raise self.fault(judgement, f"may count {self.story.quote(view.lot)} twice")
            alike[view.verb, *slots.items()] = view

    def _are_separate(self, one: View, other: View, question: Question) -> bool:
        """Two lots are separate if they differ, or are told alike: "ate 2" and "ate 3"."""
        things = self.story.things
        if (one.verb and other.verb and one.verb != other.verb) or things.differ(one, other):
            return True
        pairs = [(one.slots.get(slot), other.slots.get(slot)) for slot in _DESCRIBING]
        if question is Question.STOCK:  # a change is one event, however much is said of it
            return all(things.same(*pair) for pair in pairs if all(pair))
        return (one.verb, one.rule) == (other.verb, other.rule) and all(
            things.same(*p) for p in pairs
        )

    def check_named(self, judgement: Judgement, *assumptions: str) -> None:
        for name in assumptions:
            if name not in judgement.assumptions:
                raise self.fault(judgement, f"does not name its assumption {name}")

    def fault(self, judgement: Judgement, complaint: str) -> FaultError:
        return FaultError(f"the total for {self.story.quote(judgement.lot)} {complaint}")
