"""Runs the rules that say what events do. Each match gives new views of the same lot."""

from collections import defaultdict
from typing import NamedTuple

from core.engine.lexicon import Lexicon
from core.engine.lexicon.overlap import Overlaps
from core.engine.lexicon.rulebook import Rulebook
from core.engine.model.forms import OUTSIDE, STANDARD_SLOTS, Forms, Lot, Mode, Thing
from core.engine.model.grounds import EFFECTS, View
from core.engine.model.rule import ANY_SLOT, Pattern, Rule

Bindings = dict[str, Thing | None]

_CONSTANTS: Bindings = {"nothing": None, "outside": OUTSIDE}


class Views(NamedTuple):
    """The views of a story's lots."""

    all: list[View]
    unread: list[View]  # the events that did happen, and that no rule reads


def derive_views(forms: Forms, rulebook: Rulebook, lexicon: Lexicon, overlaps: Overlaps) -> Views:
    """Return each lot as it was told, and every view that the rules give of it."""
    lots = [fact for fact in forms.facts if isinstance(fact, Lot)]
    views = [View(n, x.id, x.frame, x.frame, x.verb, x.slots) for n, x in enumerate(lots)]
    actual = [view for view, lot in zip(views, lots, strict=True) if lot.mode is Mode.ACTUAL]
    by_head = defaultdict(list)
    for view in actual:
        for trait in lexicon.verbs.frames[view.frame].traits if view.frame else ():
            by_head[trait].append(view)
    read, made = set(), set()
    for rule in rulebook.effects:
        pattern = rule.patterns[0]
        for view in by_head.get(pattern.head, ()):
            if (bindings := match(pattern, view, overlaps)) is None:
                continue
            read.add(view.id)
            for effect in rule.views:
                new = _view(len(views), view, effect, bindings, rule)
                party = new.slots.get("holder" if new.head in EFFECTS else "who")
                key = (new.lot, new.head, party, new.slots.get("what"))
                if party != OUTSIDE and key not in made:
                    made.add(key)
                    views.append(new)
                    by_head[new.head].append(new)
    return Views(views, [view for view in actual if view.id not in read])


def match(pattern: Pattern, view: View, overlaps: Overlaps) -> Bindings | None:
    """Return the values of a pattern's variables, or None if a view does not match it.

    A view with a slot that is not standard matches only a pattern that names that slot.
    """
    if pattern.argument != ANY_SLOT and not STANDARD_SLOTS.issuperset(view.slots):
        named = {slot for slot, _ in pattern.slots}
        if not named.issuperset(view.slots.keys() - STANDARD_SLOTS):
            return None
    bindings: Bindings = {}
    for slot, term in pattern.slots:
        if term.is_variable:
            bindings[term.name] = view.slots.get(slot)
        elif not overlaps.within(view.slots.get(slot), Thing(noun=term.name)):
            return None
    return bindings


def _view(number: int, parent: View, effect: Pattern, bindings: Bindings, rule: Rule) -> View:
    """Return the view that one effect of a rule makes of the view that the rule matched."""
    slots = dict(parent.slots)
    for slot, term in effect.slots:
        if term.name in bindings:
            value = bindings[term.name]
        else:
            value = _CONSTANTS.get(term.name, Thing(noun=term.name))
        if value is None:
            slots.pop(slot, None)
        else:
            slots[slot] = value
    frame, verb = (parent.frame, parent.verb) if effect.head in EFFECTS else (effect.head, "")
    return View(number, parent.lot, effect.head, frame, verb, slots, rule.name, parent.id)
