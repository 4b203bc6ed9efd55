"""A small world in which single objects and dollars change hands. It knows no English grammar,
and shares no code with the engine."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from random import Random
from typing import NamedTuple


class Person(NamedTuple):
    name: str
    pronoun: str


class Place(NamedTuple):
    noun: str
    preposition: str
    owner: Person | None = None


Holder = Person | Place


class Deed(Enum):
    EAT = auto()
    LOSE = auto()
    DISCARD = auto()
    GIVE = auto()
    SELL = auto()
    FIND = auto()
    PICK = auto()
    BUY = auto()
    PUT = auto()
    TAKE = auto()
    PAINT = auto()
    ARRIVE = auto()
    LEAVE = auto()
    EARN = auto()
    SPEND = auto()
    PAY = auto()


class Theme(NamedTuple):
    kinds: tuple[str, ...]
    colours: tuple[str, ...]
    places: tuple[Place, ...]
    deeds: tuple[Deed, ...]


PEOPLE = (
    *(Person(name, "she") for name in ("Ann", "Maria", "Lucy", "Emma")),
    *(Person(name, "he") for name in ("Tom", "Omar", "Ben", "Jack")),
)
WIDER = {
    **dict.fromkeys(("apple", "pear", "berry"), "fruit"),
    **dict.fromkeys(("strawberry", "blueberry"), "berry"),
    **dict.fromkeys(("doll", "kite", "robot"), "toy"),
    **dict.fromkeys(("rose", "tulip"), "flower"),
    **dict.fromkeys(("novel", "cookbook"), "book"),
    **dict.fromkeys(("cookie", "muffin"), "snack"),
    **dict.fromkeys(("duck", "swan"), "bird"),
    **dict.fromkeys(("bird", "frog"), "animal"),
    **dict.fromkeys(("boy", "girl"), "child"),
    **dict.fromkeys(("child", "adult"), "person"),
    **dict.fromkeys(("pen", "pencil", "marble", "sticker"), "item"),
}
DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")

_ANY = (Deed.LOSE, Deed.DISCARD, Deed.GIVE, Deed.GIVE, Deed.FIND, Deed.BUY, Deed.SELL)
_FOOD = (*_ANY, Deed.EAT, Deed.EAT)
_VISITS = (Deed.ARRIVE, Deed.LEAVE)
_MONEY = (Deed.BUY, Deed.BUY, Deed.BUY, Deed.SELL, Deed.EARN, Deed.SPEND, Deed.PAY)
_KITCHEN = (Place("bowl", "in"), Place("table", "on"), Place("basket", "in"))
_BEDROOM = (Place("shelf", "on"), Place("box", "in"), Place("drawer", "in"))
_WATERS = (Place("pond", "in"), Place("lake", "in"))
THEMES = (
    Theme(("apple", "pear"), ("red", "green"), _KITCHEN, (*_FOOD, Deed.PICK)),
    Theme(("strawberry", "blueberry", "apple"), ("big", "small"), _KITCHEN, (*_FOOD, Deed.PICK)),
    Theme(("cookie", "muffin"), ("large", "small"), _KITCHEN, _FOOD),
    Theme(("doll", "kite", "robot"), ("red", "blue"), _BEDROOM, (*_ANY, Deed.PAINT)),
    Theme(("rose", "tulip"), ("red", "white", "yellow"), _KITCHEN, (*_ANY, Deed.PICK)),
    Theme(("novel", "cookbook"), ("thick", "thin"), _BEDROOM, _ANY),
    Theme(("pen", "pencil", "marble", "sticker"), ("blue", "green"), _BEDROOM, _ANY),
    Theme(("duck", "swan", "frog"), ("white", "brown"), _WATERS, _VISITS),
    Theme(("boy", "girl", "adult"), ("tall", "short"), (Place("park", "in"),), _VISITS),
)


def nouns_for(kind: str) -> list[str]:
    """Return a kind and every wider kind, the narrowest first."""
    return [kind, *nouns_for(WIDER[kind])] if kind in WIDER else [kind]


class Item(NamedTuple):
    serial: int
    kind: str
    colour: str


class Sort(NamedTuple):
    """A description of objects, such as red fruit."""

    noun: str
    colour: str = ""

    def fits(self, item: Item) -> bool:
        return self.noun in nouns_for(item.kind) and self.colour in ("", item.colour)

    def among(self, items: Iterable[Item]) -> list[Item]:
        return [item for item in items if self.fits(item)]


def owner_of(holder: Holder | None) -> Holder | None:
    """What is in Ann's bag is Ann's."""
    return holder.owner if isinstance(holder, Place) and holder.owner else holder


@dataclass(frozen=True)
class State:
    holders: Mapping[Item, Holder]
    purses: Mapping[Person, int]

    def held(self, holder: Holder) -> list[Item]:
        return [item for item, at in self.holders.items() if holder in (at, owner_of(at))]


@dataclass(frozen=True)
class Event:
    """Objects go from `source` to `goal`, either of which is None beyond the story."""

    deed: Deed
    who: Person | None
    source: Holder | None
    goal: Holder | None
    items: tuple[Item, ...] = ()
    dollars: int = 0
    colour: str = ""  # what they are painted
    day: str = ""


@dataclass(frozen=True)
class History:
    """`states[n]` is the world just before `events[n]`, and the last state is the end."""

    theme: Theme
    people: tuple[Person, ...]
    places: tuple[Place, ...]
    prices: Mapping[str, int]
    has_money: bool
    states: tuple[State, ...]
    events: tuple[Event, ...]

    def has_dwindled(self, holder: Holder) -> bool:
        """Say whether "left" is apt. It would hint that what others bought or picked, or what
        arrived elsewhere, came from this holder, as the convention `only_stock` has it."""
        takings = (Deed.BUY, Deed.PICK, Deed.ARRIVE)
        takers = {owner_of(e.goal) for e in self.events if e.deed in takings and not e.source}
        has_lost = any(holder in (e.source, owner_of(e.source)) for e in self.events)
        return has_lost and takers <= {owner_of(holder)}


def simulate(random: Random) -> History:
    """Set up a world, and let a few things happen in it."""
    return _Simulation(random).run()


class _Simulation:
    def __init__(self, random: Random) -> None:
        self.random, self.serial = random, 0
        self.theme = theme = random.choice(THEMES)
        self.kinds = random.sample(theme.kinds, random.choice((1, 1, 2)))
        self.colours = random.sample(theme.colours, random.choice((1, 2)))
        self.prices = {kind: random.randint(2, 6) for kind in self.kinds}
        self.is_wild = theme.deeds == _VISITS
        count = 0 if self.is_wild else random.choice((1, 1, 2, 2, 3))
        self.people = tuple(random.sample(PEOPLE, count))
        self.has_money = not self.is_wild and random.random() < 0.25
        places = random.sample(theme.places, min(random.choice((1, 1, 2)), len(theme.places)))
        if not self.is_wild and (self.has_money or random.random() < 0.7):
            places = []
        elif not self.is_wild and random.random() < 0.4:
            places = [
                Place(noun, "in", self.people[0]) for noun in ("bag", "basket")[: len(places)]
            ]
        self.places = tuple(places)

    def run(self) -> History:
        random, states, events = self.random, [self._start()], list[Event]()
        day = 0 if random.random() < 0.2 else None
        length = random.choice((0, 1, 1, 2, 2, 2, 3, 3, 4))
        while len(events) < length:
            event = self._event(states[-1], events[-1] if events else None)
            if event and (after := _after(states[-1], event, self.has_money)):
                if day is not None:
                    event, day = replace(event, day=DAYS[day]), day + random.choice((0, 1, 1))
                events.append(event)
                states.append(after)
        setting = self.theme, self.people, self.places, self.prices, self.has_money
        return History(*setting, tuple(states), tuple(events))

    def _start(self) -> State:
        random, holders = self.random, {}
        owners = {place.owner for place in self.places}
        for holder in (*self.people, *self.places):
            if random.random() < (0.2 if holder in owners else 0.4 if self.has_money else 0.8):
                for kind in random.sample(self.kinds, random.randint(1, len(self.kinds))):
                    holders |= dict.fromkeys(self._new(random.randint(4, 24), [kind]), holder)
        purses = {p: random.choice((0, *range(40, 100, 7))) * self.has_money for p in self.people}
        return State(holders, purses)

    def _new(self, count: int, kinds: list[str]) -> tuple[Item, ...]:
        choice, first = self.random.choice, self.serial
        colours = choice((self.colours, [choice(self.colours)]))
        self.serial += count
        return tuple(Item(first + n, choice(kinds), choice(colours)) for n in range(count))

    def _event(self, state: State, last: Event | None) -> Event | None:
        """Propose an event. It often echoes the last, which gives the teller things to compare."""
        random = self.random
        deeds = self.theme.deeds + (Deed.PUT, Deed.TAKE) * 4 * bool(self.places and self.people)
        deed = random.choice(_MONEY if self.has_money and random.random() < 0.8 else deeds)
        count = random.randint(1, 12)
        if last and random.random() < 0.3:
            deed, count = last.deed, len(last.items) * random.choice((1, 1, 2)) or count
        who = random.choice(self.people) if self.people else None
        others = [person for person in self.people if person != who]
        other = random.choice([*others, *others, None])
        if deed in (Deed.EARN, Deed.SPEND, Deed.PAY):
            ends = {Deed.EARN: (None, who), Deed.SPEND: (who, None), Deed.PAY: (who, other)}[deed]
            return Event(deed, who, *ends, dollars=count * random.randint(2, 4))
        source, goal = self._ends(deed, who, other, state)
        if source is None:
            kinds = self.kinds if random.random() < 0.15 else [random.choice(self.kinds)]
            items = self._new(count, kinds)
        else:
            items = self._some_of([i for i, at in state.holders.items() if at == source], count)
        if not items or (source == goal and deed is not Deed.PAINT):
            return None
        dollars = sum(self.prices[i.kind] for i in items) * (deed in (Deed.BUY, Deed.SELL))
        colour = random.choice(self.theme.colours) if deed is Deed.PAINT else ""
        if any(item.colour == colour for item in items):
            return None
        return Event(deed, who, source, goal, items, dollars, colour)

    def _ends(
        self, deed: Deed, who: Person | None, other: Person | None, state: State
    ) -> tuple[Holder | None, Holder | None]:
        choice, own = self.random.choice, self._store(who, state)
        match deed:
            case Deed.ARRIVE | Deed.LEAVE:
                here = choice(self.places)
                there = choice([None, None, *(p for p in self.places if p != here)])
                return (there, here) if deed is Deed.ARRIVE else (here, there)
            case Deed.PUT:
                return choice([own, own, *self.places]), choice(self.places)
            case Deed.TAKE:
                return choice([*self.places, other or self.places[0]]), who
            case Deed.GIVE | Deed.SELL:
                return own, self._store(other, state)
            case Deed.BUY:
                return choice([None, None, self._store(other, state)]), own
            case Deed.FIND | Deed.PICK:
                return None, own
            case Deed.PAINT:
                return own, own
            case Deed.EAT:
                return choice([own, own, own, other or own, *self.places]), None
        return own, None

    def _store(self, person: Person | None, state: State) -> Holder | None:
        """Someone with containers keeps things in them, as the convention `one_place` has it."""
        own = [place for place in self.places if person and place.owner == person]
        loose = [person] if person in state.holders.values() else []
        return self.random.choice(own + loose) if own else person

    def _some_of(self, items: list[Item], count: int) -> tuple[Item, ...]:
        if not items:
            return ()
        random, model = self.random, self.random.choice(items)
        if random.random() < 0.85:
            items = Sort(model.kind, random.choice(("", model.colour))).among(items)
        count = random.choice((*[count] * 8, len(items), len(items) // 2, len(items) // 3))
        return tuple(random.sample(items, count)) if count <= len(items) else ()


def _after(state: State, event: Event, has_money: bool) -> State | None:
    """Return the world after an event, or None if someone cannot pay."""
    holders, purses = dict(state.holders), dict(state.purses)
    for item in event.items:
        holders.pop(item, None)
        if event.goal:
            holders[item._replace(colour=event.colour or item.colour)] = event.goal
    payer, payee = payer_and_payee(event)
    for party, change in ((payer, -event.dollars), (payee, event.dollars)):
        if has_money and party in purses:
            purses[party] += change
    return State(holders, purses) if min(purses.values(), default=0) >= 0 else None


def payer_and_payee(event: Event) -> tuple[Holder | None, Holder | None]:
    """Money goes the other way from goods."""
    source, goal = owner_of(event.source), owner_of(event.goal)
    return (goal, source) if event.items else (source, goal)
