"""Works out the changes that an event makes, by the frame of its verb."""

from core.engine.interpret.effects import UNKNOWN_EFFECT, Change
from core.engine.interpret.motion import movement, placing
from core.engine.interpret.possession import gain, loss
from core.engine.interpret.reach import Reach
from core.engine.interpret.records import Record
from core.engine.interpret.sites import Sites
from core.engine.model.statements import revised
from core.model.errors import unsupported

_MEASURE_SIGNS = {"raise": 1, "add": 1, "lower": -1, "use": -1, "remove": -1}


def changes_of(sites: Sites, record: Record) -> list[Change]:
    reach, frame = Reach(sites, record), record.frame
    if "doer" in record.marks:
        return movement(reach)
    if record.kinds[0].measure and (change := _measurement_changed(sites, record)):
        return [change]
    added_somewhere = "add" in frame and record.role("place", "to")
    if "places" in frame or "removes" in frame or added_somewhere:
        return list(placing(reach))
    if "gains" in frame:
        return list(gain(reach))
    if "loses" in frame:
        return list(loss(reach))
    if "act" in frame or "share" in frame:
        return _activity(reach)
    return []


def _activity(reach: Reach) -> list[Change]:
    """Doing a task shortens the list of tasks. What else an activity does is not known."""
    record, sites, name = reach.record, reach.sites, reach.record.sense.name
    purposes = [c.noun for r in sites.observations for c in r.role("purpose")]
    is_task = any(purpose == name or "do" in (purpose, name) for purpose in purposes)
    is_task = is_task or _finishes(reach)
    taken = record.verb == "take" and not record.roles and reach.are_unowned(reach.opened)
    if is_task or taken:
        return reach.only_stock(-1)
    if "share" in record.frame and record.role("place") and not reach.story.asks("left"):
        return []
    # Washing dirty shirts makes clean ones, so every sort of the thing may change.
    sorts = tuple(revised(kind, modifiers=frozenset()) for kind in record.kinds)
    return [Change(record, site, UNKNOWN_EFFECT, sorts) for site in sites.opened(sorts)]


def _finishes(reach: Reach) -> bool:
    """The pages that she reads are no longer "left", unless another reads them too."""
    story, record = reach.story, reach.record
    doers = {r.subject for r in story.about(record.kinds) if r.sense == record.sense}
    is_finishing = story.lexicon.nouns.in_class(record.sense.name, "finishing")
    return is_finishing and story.asks("left") and len(doers) == 1 and not record.role("place")


def _measurement_changed(sites: Sites, record: Record) -> Change | None:
    """Cutting 3 inches off changes the one length that the story gives."""
    kind, frame = record.kinds[0], record.frame.name
    measured = [r for r in sites.observations if r.kinds[0].measure == kind.measure]
    only_attributes = measured and all(r.has("attribute") for r in measured)
    if not only_attributes or frame in ("travel", "see", "need"):
        return None
    own = [r for r in measured if set(r.subject) & {*record.subject, *record.role("from")}]
    targets = {(r.kinds, tuple(sites.placed[r])) for r in own or measured}
    (kinds, placed), *others = sorted(targets, key=repr)
    sign = _MEASURE_SIGNS.get(frame, UNKNOWN_EFFECT)
    if record.verb in ("gain", "lose") and own:
        sign = 1 if record.verb == "gain" else -1
    holder = placed[0][0]
    acts_on_it = frame in ("use", "remove", "add") and not sites.story.recorder.entities.is_animate(
        holder
    )
    other_stuff = kind.of and kind.of.noun not in (holder.noun, holder.of and holder.of.noun)
    if others or other_stuff or not (own or acts_on_it):
        raise unsupported("which measurement this changes", record.span)
    return Change(record, placed[0], sign, kinds)
