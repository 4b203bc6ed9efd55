"""What is still to be filled or covered: empty seats, spare room, and the rest of a route."""

from core.engine.interpret.concepts import Concept
from core.engine.interpret.effects import is_observation
from core.engine.interpret.events import Events
from core.engine.interpret.records import Record
from core.engine.interpret.story import Story
from core.engine.model.graph import OperationKind as Op
from core.engine.model.graph import Quantity
from core.engine.model.statements import revised


def remaining(story: Story, events: Events, query: Record) -> Quantity | None:
    """Return the whole less what is taken, if the question asks for that."""
    for find in (_seats, _room, _route):
        wholes, taken = find(story, query)
        if len(wholes) == 1 and taken:
            events.check_distinct(taken)
            whole, label = wholes[0].value, story.wording.label(query)
            convention = (
                "one_to_a_seat"
                if story.kinds.is_person(taken[0].kinds[0]) and find is _seats
                else ""
            )
            operands = [whole, story.total(taken, query)]
            return story.builder.result(Op.SUBTRACT, operands, whole, label, query.span, convention)
    return None


def note_capacities(story: Story) -> None:
    """If the question is about spare room, what a container "holds" is what it can hold."""
    asks_room = any(map(_asks_room, story.asked))
    for record in list(story.records):
        is_capacity = record.has("capacity") or (asks_room and not record.has("past"))
        if is_capacity and "hold" in record.frame:
            story.replace(record, record.marked("can"))


def _asks_room(query: Record) -> bool:
    return query.has("can") and query.has("more") and query.frame.name in ("hold", "put", "stay")


def _seats(story: Story, query: Record) -> tuple[list[Record], list[Record]]:
    """Find the seats, and either those that are taken or the people who sit in them."""
    nouns, (kind, *others) = story.lexicon.nouns, query.kinds
    vacant, occupied = (nouns.members(name) for name in ("vacant", "occupied"))
    if others or not kind.modifiers & vacant:
        return [], []
    told = story.about((revised(kind, modifiers=kind.modifiers - vacant),))
    places = [r for r in told if r.per is None]
    taken = [
        r
        for r in places
        if r.kinds[0].modifiers & occupied or (r.has("passive") and r.verb in occupied)
    ]
    wholes = [r for r in places if r not in taken]
    if not taken and nouns.in_class(kind.noun, "seating"):
        venues = {c for r in wholes for c in (*r.subject, *r.role("place"))}
        people = story.where(
            lambda r: r.amount is not None and any(map(story.kinds.is_person, r.kinds))
        )
        taken = people if all(_is_seated(r, venues) for r in people) else []
    is_plain = len(taken) == 1 and taken[0].is_actual
    return (wholes, taken) if is_plain and all(map(is_observation, wholes)) else ([], [])


def _is_seated(people: Record, venues: set[Concept]) -> bool:
    places = {*people.subject, *people.role("place")}
    stay = is_observation(people) or (people.has("doer") and people.verb == "watch")
    return stay and bool(places & venues) and not people.role("with") and people.verb != "stand"


def _room(story: Story, query: Record) -> tuple[list[Record], list[Record]]:
    """Find what a container can hold and what it has, for "how many more can it hold?"."""
    if not _asks_room(query):
        return [], []
    told = story.about(query.kinds)
    capacities = [r for r in told if "hold" in r.frame and r.is_stated and not r.per]
    contents = [r for r in told if r not in capacities]
    if len(contents) != 1 or not is_observation(contents[0]) or not capacities:
        return [], []
    holders = {*contents[0].subject, *contents[0].role("place")}
    alike = all(story.kinds.within(r.kinds, query.kinds) for r in told)
    return (capacities, contents) if alike and holders & set(capacities[0].subject) else ([], [])


def _route(story: Story, query: Record) -> tuple[list[Record], list[Record]]:
    """Find the length of a trip and the stretches covered, for "how many miles are left?"."""
    is_ahead = query.has("must") or "state" in query.frame
    if (
        query.kinds[0].measure != "length"
        or query.roles
        or not (is_ahead and query.has("left", "more", "still"))
    ):
        return [], []
    told = story.where(
        lambda r: r.amount is not None and not r.per and r.kinds[0].measure == "length"
    )
    routes = [
        r
        for r in told
        if (
            r.has("attribute")
            and any(story.lexicon.nouns.in_class(c.noun, "route") for c in r.subject)
        )
        or (r is told[0] and "travel" in r.frame and r.has("progressive") and r.role("to"))
    ]
    covered = [r for r in told if r not in routes]
    is_one_journey = len({r.subject for r in covered}) == 1 and all(
        _is_on_the_way(r, query) for r in covered
    )
    return (routes, covered) if is_one_journey else ([], [])


def _is_on_the_way(stretch: Record, query: Record) -> bool:
    """Neither "drove 6 miles to the trail" nor "ran 4 miles last week" shortens the route."""
    is_plain = stretch.is_actual and not stretch.has("elsewhere", "total")
    is_now = all(r.name == "time" and "last" not in r.value[0].modifiers for r in stretch.roles)
    is_alike = "state" in query.frame or query.sense.general or query.sense == stretch.sense
    is_theirs = query.subject in ((), stretch.subject)
    return "travel" in stretch.frame and is_plain and is_now and is_alike and is_theirs
