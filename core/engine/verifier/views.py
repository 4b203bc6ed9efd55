"""Checks that each view follows from its lot by a cited rule, and that no effect is left out."""

from collections import defaultdict
from collections.abc import Mapping

from core.engine.model.forms import OUTSIDE, STANDARD_SLOTS, Mode, Thing
from core.engine.model.grounds import EFFECTS, View
from core.engine.model.proof import ProofError
from core.engine.model.rule import ANY_SLOT, Pattern, Rule
from core.engine.verifier.story import StoryIndex

Bindings = dict[str, Thing | None]

_WORDS: Bindings = {"nothing": None, "outside": OUTSIDE}


def check_views(story: StoryIndex) -> list[View]:
    """Check the views, and return those of the events that happened and that no rule reads."""
    _check_told(story)
    rules = defaultdict(list)
    for rule in story.rules.values():
        if rule.views:
            rules[rule.patterns[0].head].append(rule)
    frames = story.grounds.entries.frames
    due: dict[object, list[View]] = defaultdict(list)  # two rules may give one effect
    found, unread = set(), []
    for view in story.views:
        if view.rule:
            # A parent comes first, so what it gives is already known.
            if view._replace(id=0) not in due.get(key := _effect(view), ()) or key in found:
                raise ProofError(f"view {view.id} does not follow from {story.quote(view.lot)}")
            found.add(key)
        if story.lots[view.lot].mode is not Mode.ACTUAL:
            continue
        is_read = False
        for head in (view.head,) if view.rule else frames.get(view.frame, ()):
            story.charge()
            for rule in rules.get(head, ()):
                if (bindings := matched(rule.patterns[0], view, story)) is not None:
                    is_read = True
                    for effect in _effects(rule, view, bindings, story):
                        due[_effect(effect)].append(effect)
        if not (is_read or view.rule):
            unread.append(view)
    for key, (effect, *_) in due.items():
        if key not in found:
            raise ProofError(f"the {effect.head} in {story.quote(effect.lot)} is left out")
    return unread


def matched(pattern: Pattern, view: View, story: StoryIndex) -> Bindings | None:
    """Return the bindings under which a view matches a pattern, or None if it does not."""
    story.charge(len(pattern.slots) + len(view.slots))
    unusual = view.slots.keys() - STANDARD_SLOTS
    if unusual and pattern.argument != ANY_SLOT and unusual - dict(pattern.slots).keys():
        return None
    bindings = {}
    for slot, term in pattern.slots:
        if term.is_variable:
            bindings[term.name] = view.slots.get(slot)
        elif not story.things.within(view.slots.get(slot), Thing(noun=term.name)):
            return None
    return bindings


def _check_told(story: StoryIndex) -> None:
    """Check that each lot has one view that shows it as it was told."""
    if sum(not view.rule for view in story.views) != len(story.lots):
        raise ProofError("lots and their first views are not matched one to one")
    for lot in story.lots.values():
        view = story.told.get(lot.id)
        if not view or view != View(view.id, lot.id, lot.frame, lot.frame, lot.verb, lot.slots):
            raise ProofError(f"no view shows {story.quote(lot.id)} as it is told")


def _effects(rule: Rule, parent: View, bindings: Bindings, story: StoryIndex) -> list[View]:
    """Return the views that a rule makes, but for those of parties beyond the story."""
    values, effects = _WORDS | bindings, []
    story.charge(len(rule.views) * len(parent.slots))
    for _, head, changes, _ in rule.views:
        slots = dict(parent.slots)
        for slot, (name, _) in changes:
            if value := values[name] if name in values else Thing(noun=name):
                slots[slot] = value
            else:
                slots.pop(slot, None)
        if party(head, slots) != OUTSIDE:
            frame, verb = (parent.frame, parent.verb) if head in EFFECTS else (head, "")
            effects.append(View(0, parent.lot, head, frame, verb, slots, rule.name, parent.id))
    return effects


def party(head: str, slots: Mapping[str, Thing]) -> Thing | None:
    """Return whose stock an effect is on, or who does an event."""
    return slots.get("holder" if head in EFFECTS else "who")


def _effect(view: View) -> object:
    return view.lot, view.head, party(view.head, view.slots), view.slots.get("what")
