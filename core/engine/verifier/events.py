"""Checks the totals that range over events: the parts of a whole, and the rivals of a rate."""

from core.engine.model.forms import STANDARD_SLOTS, Lot, Mode
from core.engine.model.grounds import ALL_TOLD, SEPARATE_THINGS, Judgement, Question, Reason, View
from core.engine.verifier.judgements import Docket


def check_parts(judgement: Judgement, docket: Docket) -> None:
    """A whole is the sum of the events of its frame and mode that fit its description."""
    story, things = docket.story, docket.story.things
    whole, description = story.lots[judgement.lot], story.told[judgement.lot]
    members = docket.members[Question.PARTS, whole.id]
    events = [
        view
        for view in docket.candidates(whole.frame, whole.slots.get("who"))
        if (lot := story.lots[view.lot]) is not whole and lot.mode is whole.mode
        if view.rule or not lot.asked
    ]
    doubtful = [view for view in docket.unread if view.lot != whole.id]
    doubtful += _vaguer(description, docket)
    counted = {(view.lot, view.head) for view in members}
    judged = {view.lot: view for view in events}
    # These lots are wider than the whole, and one of their parts is all that they have of it.
    parts = {
        of
        for v in events
        if (of := story.lots[v.lot].of) is not None and _is_same(v, whole, docket)
    }

    def holds(view: View, reason: Reason) -> bool:
        lot = story.lots[view.lot]
        if view.head != whole.frame:  # no reason sets aside what is unread, or told vaguely
            return False
        match reason:
            case Reason.FITS:
                is_read = STANDARD_SLOTS.issuperset(view.slots.keys() - whole.slots.keys())
                return (
                    is_read and things.fits(view, description) and docket.counts_once(view, counted)
                )
            case Reason.SLOT:
                return things.differ(view, description)
            case Reason.LATER:
                return lot.further and lot.at > whole.at and not whole.asked
            case Reason.SUMMARY:
                return lot.whole and (docket.is_summary(view) or things.fits(description, view))
            case Reason.PART:
                if lot.of in judged and things.fits(judged[lot.of], description):
                    return True
                return lot.id in parts and things.fits(description, view)
            case Reason.RECOUNT:
                return (lot.id, view.head) in counted
        return False

    docket.check_rulings(judgement, [*events, *doubtful], holds)
    if len(counted) < len(members):
        raise docket.fault(judgement, "counts one lot twice")
    if len(members) > 1:
        docket.check_separate(judgement, members)
        docket.check_named(judgement, ALL_TOLD, SEPARATE_THINGS)


def _vaguer(description: View, docket: Docket) -> list[View]:
    """Return the events of a wider frame that may fit: what was got may have been picked."""
    story, who = docket.story, description.slots.get("who")
    return [
        view
        for wider in docket.restated.get(description.id, ())
        if wider.slots.get("who") == who
        for view in docket.candidates(wider.frame, who)
        if (view.verb, view.frame) in story.things.general
        if (lot := story.lots[view.lot]).mode is Mode.ACTUAL and not lot.asked
        if not story.things.differ(view, wider)
    ]


def check_rate(judgement: Judgement, docket: Docket) -> None:
    """The side condition of `uniform_rate`: no event is unread, and no other scope overlaps."""
    story = docket.story
    scope, description = story.lots[judgement.lot], story.told[judgement.lot]
    measures = {measure.name for measure in scope.measures}
    rivals = [
        view
        for view in docket.candidates(scope.frame, scope.slots.get("who"))
        if (lot := story.lots[view.lot]) is not scope and not (view.rule or lot.asked)
        if lot.whole or lot.mode is Mode.SUPPOSED
        if {measure.name for measure in lot.measures} == measures
        if not story.things.differ(view, description)
    ]
    if docket.unread:
        raise docket.fault(judgement, f"ignores {story.quote(docket.unread[0].lot)}")
    docket.check_rulings(
        judgement,
        rivals,
        lambda view, reason: reason is Reason.RECOUNT and _is_same(view, scope, docket),
    )


def _is_same(view: View, lot: Lot, docket: Docket) -> bool:
    things, description = docket.story.things, docket.story.told[lot.id]
    return things.fits(view, description) and things.fits(description, view)
