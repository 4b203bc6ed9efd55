"""Answers a question about the one part of a whole, or the whole, that the story leaves out."""

from core.engine.model.forms import CIRCUMSTANCES, Measure, Mode, Thing
from core.engine.model.statements import Number
from core.engine.reading.draft import Draft, noun_in, predicate
from core.engine.reading.marks import LATEST, Mark
from core.engine.reading.story import Story

_YET = (Mark.LEFT, Mark.STILL, Mark.MORE)  # a task with one of these allows for what is done


def add_remainders(story: Story) -> None:
    """Make some parts add up to their whole, if the question asks for one of them."""
    asked = story.asked
    told = [t for t in story.near(asked[0].what) if not t.of] if len(asked) == 1 else []
    if len(told) < 2 or not all(t.is_numbered_in(asked[0].main) for t in told):
        return
    if lots := _as_last_part(story, asked[0], told) or _as_task(story, asked[0], told):
        whole, *parts = (lot.amount(asked[0].main) for lot in lots)
        story.assume("mentioned_total", asked[0].span)
        story.equate(whole, parts, asked[0].span)
        asked[0].set_aside()


def _as_last_part(story: Story, asked: Draft, told: list[Draft]) -> list[Draft]:
    """Return a total and its parts, if the question asks for the last: "in the second game"."""
    total, *parts = told
    doings = {(predicate(t), t.mode, t.what, t.who) for t in (asked, *told)}
    slots = asked.slots.keys() & CIRCUMSTANCES
    if len(doings) > 1 or len(slots) != 1 or asked.is_count or any(t.is_more for t in told):
        return []
    (slot,) = slots
    values = [lot.slots.get(slot, Thing()) for lot in (*parts, asked)]
    if any(lot.slots.keys() != asked.slots.keys() for lot in parts):
        return []
    if (many := _turns(story, total, values)) and many.value and many.span:
        story.tally(Number(many.value, many.span), [lot.amount() for lot in (*parts, asked)])
        story.cite(Thing(noun=values[0].noun), by=total)
        del total.measures[many.name]
    elif not _is_the_rest(story, total, values):
        return []
    total.whole = False
    for part in parts:
        part.of = total
    return [*told, asked]


def _is_the_rest(story: Story, total: Draft, values: list[Thing]) -> bool:
    """Say whether the last of some places or times is all that the others leave."""
    *others, last = values
    if last.name == "outside":
        return total.whole and others == [last._replace(name="")]
    days = {t for t in others if story.lexicon.fits(t.noun, "day") and t == Thing(noun=t.noun)}
    is_rest = "rest" in last.modifiers and last.noun == noun_in(total, "when")
    return is_rest and len(days) == len(others)


def _turns(story: Story, total: Draft, values: list[Thing]) -> Measure | None:
    """Return a total's "3 games", if some values are the first, the second and the last of them."""
    noun, last = values[0].noun, f"n{len(values)}"
    words = [" ".join(value.modifiers) for value in values if value.noun == noun]
    turns = {last if w == "last" else dict(story.lexicon.look_up(w)).get("TURN") for w in words}
    if turns != {f"n{turn}" for turn in range(1, len(values) + 1)}:
        return None
    sizes = (m for m in total.measures.values() if m.unit == story.lexicon.units.plural(noun))
    return next((size for size in sizes if size.value == len(values)), None)


def _as_task(story: Story, asked: Draft, told: list[Draft]) -> list[Draft]:
    """Return a task, what is done and what is yet to do, if one of the first two is asked for."""
    left = next((lot for lot in told if _is_yet_to_do(lot)), None)
    if left is None or any(lot.what != asked.what for lot in told):
        return []
    verb, lots = noun_in(left, "doing") or left.word, [t for t in (*told, asked) if t is not left]
    steps = [lot for lot in lots if _is_a_step(lot, left, verb)]
    tasks = [lot for lot in lots if _is_a_task(story, lot, left, verb)]
    if len(tasks) != 1 or len(steps) != len(told) - 1 or asked in steps[1:]:
        return []
    left.set_aside()
    return [*tasks, *steps, left]


def _is_yet_to_do(lot: Draft) -> bool:
    is_plain = "doing" in lot.slots and not lot.slots["doing"].modifiers
    is_due = is_plain if lot.is_count else lot.mode is Mode.REQUIRED
    return is_due and lot.marked(*_YET) and lot.slots.keys() <= {"who", "what", "doing", "to"}


def _is_a_step(lot: Draft, left: Draft, verb: str) -> bool:
    """Say whether a lot tells, or asks, what the same one has done of a task."""
    is_alike = lot.word == verb or {lot.frame, left.frame} <= {"put", "add"}
    is_all = not lot.asked or lot.slots.keys() <= {"who", "what"}
    return lot.mode is Mode.ACTUAL and lot.who == left.who and is_alike and is_all


def _is_a_task(story: Story, lot: Draft, left: Draft, verb: str) -> bool:
    """Say whether a lot is of all that there is to do: what is needed, or what a book has."""
    holder = lot.who or lot.slots.get("where")
    if lot.marked(*_YET, *LATEST) or "when" in lot.slots:
        return False
    if not (lot.is_count or lot.mode is Mode.REQUIRED and (lot.word == verb or lot.does("need"))):
        return False
    is_own = holder is None or holder == left.who and not lot.is_count
    is_all = lot.marked(Mark.TOTAL) or not lot.asked
    return is_own and is_all or bool(holder and story.lexicon.fits(holder.noun, "set_work"))
