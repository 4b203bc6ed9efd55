"""What the checks of all totals share: the facts that one must judge, and its verdicts on them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable
from math import inf

from core.engine.model.forms import CIRCUMSTANCES, STANDARD_SLOTS, Lot, Mode, Thing
from core.engine.model.grounds import (
    ALL_TOLD,
    EFFECTS,
    SEPARATE_THINGS,
    Judgement,
    Reason,
    TotalKind,
    Verdict,
    View,
)
from core.engine.model.proof import ProofError
from core.engine.verifier.overlap import person
from core.engine.verifier.story import StoryIndex
from core.engine.verifier.views import party

_VERDICTS = {
    Reason.FITS: Verdict.IN,
    **dict.fromkeys((Reason.SLOT, Reason.OTHER_END, Reason.LATER), Verdict.APART),
    **dict.fromkeys((Reason.PART, Reason.SUMMARY, Reason.RECOUNT), Verdict.COUNTED),
}
_DESCRIBING = ("who", "what", *CIRCUMSTANCES)
_ANYONE = "anyone"


class Totals:
    """A story's views by head, party and moment, and the judgements that have no doubt."""

    def __init__(self, story: StoryIndex, unread: list[View]) -> None:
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
        self._by_party: dict[object, list[View]] = defaultdict(list)
        self.restated: dict[int | None, list[View]] = defaultdict(list)  # as other frames
        for view in sorted(story.views, key=story.at):
            if view.rule and view.head not in EFFECTS:
                self.restated[view.parent].append(view)
            self._by_party[view.head, _ANYONE].append(view)
            self._by_party[view.head, person(party(view.head, view.slots))].append(view)

    def candidates(
        self, head: str, whose: Thing | None, start: float = -inf, end: float = inf
    ) -> list[View]:
        """Return the views from one moment until another, but for those of another person."""
        found: list[View] = []
        for key in (whose, None) if person(whose) else (_ANYONE,):
            if views := self._by_party.get((head, key)):
                first = bisect_left(views, start, key=self.story.at)
                found += views[first : bisect_left(views, end, first, key=self.story.at)]
        self.story.charge(len(found))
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
            self.members.get((TotalKind.PARTS, view.lot))
        )

    def counts_once(self, view: View, members: set[tuple[int, str]]) -> bool:
        """Say whether a member is neither part of another, nor a whole with told parts."""
        lot = self.story.lots[view.lot]
        has_no_parts = not lot.whole or self.members.get((TotalKind.PARTS, lot.id)) == []
        return has_no_parts and (lot.of, view.head) not in members

    def check_separate(self, judgement: Judgement, members: list[View]) -> None:
        """Check that no two members may be one lot told twice, as `separate_things` assumes."""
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

    def _are_separate(self, one: View, other: View, question: TotalKind) -> bool:
        """Say whether two lots differ, or are told alike, as "ate 2" and "ate 3" are."""
        things = self.story.things
        if (one.verb and other.verb and one.verb != other.verb) or things.differ(one, other):
            return True
        pairs = [(one.slots.get(slot), other.slots.get(slot)) for slot in _DESCRIBING]
        if question is TotalKind.STOCK:  # a change is one event, however much is said of it
            return all(things.same(*pair) for pair in pairs if all(pair))
        return (one.verb, one.rule) == (other.verb, other.rule) and all(
            things.same(*p) for p in pairs
        )

    def check_named(self, judgement: Judgement, *assumptions: str) -> None:
        """Check that a judgement lists each of these assumptions."""
        for name in assumptions:
            if name not in judgement.assumptions:
                raise self.fault(judgement, f"does not name its assumption {name}")

    def fault(self, judgement: Judgement, complaint: str) -> ProofError:
        return ProofError(f"the total for {self.story.quote(judgement.lot)} {complaint}")


def check_parts(judgement: Judgement, totals: Totals) -> None:
    """Check that a whole's members are the events of its frame and mode that fit it."""
    story, things = totals.story, totals.story.things
    whole, description = story.lots[judgement.lot], story.told[judgement.lot]
    members = totals.members[TotalKind.PARTS, whole.id]
    events = [
        view
        for view in totals.candidates(whole.frame, whole.slots.get("who"))
        if (lot := story.lots[view.lot]) is not whole and lot.mode is whole.mode
        if view.rule or not lot.asked
    ]
    doubtful = [view for view in totals.unread if view.lot != whole.id]
    doubtful += _vaguer(description, totals)
    counted = {(view.lot, view.head) for view in members}
    judged = {view.lot: view for view in events}
    # These lots are wider than the whole, and one of their parts is all that they have of it.
    parts = {
        of
        for v in events
        if (of := story.lots[v.lot].of) is not None and _is_same(v, whole, totals)
    }

    def holds(view: View, reason: Reason) -> bool:
        lot = story.lots[view.lot]
        if view.head != whole.frame:  # no reason sets aside what is unread, or told vaguely
            return False
        match reason:
            case Reason.FITS:
                is_read = STANDARD_SLOTS.issuperset(view.slots.keys() - whole.slots.keys())
                return (
                    is_read and things.fits(view, description) and totals.counts_once(view, counted)
                )
            case Reason.SLOT:
                return things.differ(view, description)
            case Reason.LATER:
                return lot.further and lot.at > whole.at and not whole.asked
            case Reason.SUMMARY:
                return lot.whole and (totals.is_summary(view) or things.fits(description, view))
            case Reason.PART:
                if lot.of in judged and things.fits(judged[lot.of], description):
                    return True
                return lot.id in parts and things.fits(description, view)
            case Reason.RECOUNT:
                return (lot.id, view.head) in counted
        return False

    totals.check_rulings(judgement, [*events, *doubtful], holds)
    if len(counted) < len(members):
        raise totals.fault(judgement, "counts one lot twice")
    if len(members) > 1:
        totals.check_separate(judgement, members)
        totals.check_named(judgement, ALL_TOLD, SEPARATE_THINGS)


def _vaguer(description: View, totals: Totals) -> list[View]:
    """Return the events of a wider frame that may fit: what was got may have been picked."""
    story, who = totals.story, description.slots.get("who")
    return [
        view
        for wider in totals.restated.get(description.id, ())
        if wider.slots.get("who") == who
        for view in totals.candidates(wider.frame, who)
        if (view.verb, view.frame) in story.things.general
        if (lot := story.lots[view.lot]).mode is Mode.ACTUAL and not lot.asked
        if not story.things.differ(view, wider)
    ]


def check_rate(judgement: Judgement, totals: Totals) -> None:
    """Check that no event is unread and no other scope overlaps, as `uniform_rate` assumes."""
    story = totals.story
    scope, description = story.lots[judgement.lot], story.told[judgement.lot]
    measures = {measure.name for measure in scope.measures}
    rivals = [
        view
        for view in totals.candidates(scope.frame, scope.slots.get("who"))
        if (lot := story.lots[view.lot]) is not scope and not (view.rule or lot.asked)
        if lot.whole or lot.mode is Mode.SUPPOSED
        if {measure.name for measure in lot.measures} == measures
        if not story.things.differ(view, description)
    ]
    if totals.unread:
        raise totals.fault(judgement, f"ignores {story.quote(totals.unread[0].lot)}")
    totals.check_rulings(
        judgement,
        rivals,
        lambda view, reason: reason is Reason.RECOUNT and _is_same(view, scope, totals),
    )


def _is_same(view: View, lot: Lot, totals: Totals) -> bool:
    things, description = totals.story.things, totals.story.told[lot.id]
    return things.fits(view, description) and things.fits(description, view)
