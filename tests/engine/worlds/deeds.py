"""Sentences that tell an event, or something that did not happen."""

from collections.abc import Sequence
from typing import NamedTuple

from tests.engine.worlds.counts import comparison
from tests.engine.worlds.voice import Voice, past, plural
from tests.engine.worlds.world import Deed, Event, History, Person, Place, Sort, owner_of


class Verbs(NamedTuple):
    """A deed's plain verb, other everyday ones, and rare ones that a lexicon may lack."""

    plain: str
    others: tuple[str, ...]
    rare: tuple[str, ...]


VERBS = {
    Deed.EAT: Verbs("eat", ("eat up", "devour"), ("scoff", "polish off", "munch")),
    Deed.LOSE: Verbs("lose", ("misplace",), ("mislay",)),
    Deed.DISCARD: Verbs("throw away", ("throw out", "discard"), ("bin", "ditch", "scrap")),
    Deed.GIVE: Verbs("give", ("hand", "send", "donate"), ("gift", "bequeath")),
    Deed.SELL: Verbs("sell", ("sell",), ("auction", "peddle")),
    Deed.FIND: Verbs("find", ("discover", "get"), ("unearth", "salvage")),
    Deed.PICK: Verbs("pick", ("harvest", "gather", "get"), ("forage", "glean")),
    Deed.BUY: Verbs("buy", ("purchase",), ("procure", "snap up")),
    Deed.PUT: Verbs("put", ("place",), ("tuck", "plonk")),
    Deed.TAKE: Verbs("take", ("take",), ("swipe", "snaffle")),
    Deed.PAINT: Verbs("paint", ("paint",), ("tint",)),
    Deed.EARN: Verbs("earn", ("make",), ("pocket",)),
    Deed.SPEND: Verbs("spend", ("pay",), ("squander", "fork out")),
    Deed.PAY: Verbs("give", ("hand", "send"), ("wire",)),
}
_STRANGERS = ("a friend", "a neighbor", "the teacher")
_SERVICES = ("a haircut", "lunch", "a bus ticket", "the rent")


def _verb(voice: Voice, deed: Deed) -> str:
    verbs = VERBS[deed]
    if voice.vaguely() and voice.maybe(0.5):
        return voice.pick(*verbs.rare)
    return voice.pick(*verbs.others) if voice.maybe(0.2) else verbs.plain


def tell(voice: Voice, history: History, moment: int) -> list[str]:
    """Tell an event in one clause, which sentences about its price or its packs may follow."""
    event = history.events[moment]
    if not event.items:
        return _payment(voice, event)
    if event.who is None:
        return [_visit(voice, history, moment)]
    return _Handling(voice, history, moment).tell()


class _Handling:
    """Tells what a person does with some objects."""

    def __init__(self, voice: Voice, history: History, moment: int) -> None:
        self.voice, self.history, self.event = voice, history, history.events[moment]
        self.before, self.earlier = history.states[moment], history.events[:moment]
        self.giver, self.taker = owner_of(self.event.source), owner_of(self.event.goal)
        self.afterwords: list[str] = []
        self.is_loose = True  # the things are not told by the pack

    def tell(self) -> list[str]:
        voice, event = self.voice, self.event
        if event.deed is Deed.GIVE and self.taker and voice.maybe(0.25):
            clause = self._received()
        elif is_simple(event) and event.source and voice.maybe(0.1):
            clause = self._passive()
        else:
            subject, verb = voice.doer(event.who), _verb(voice, event.deed)
            clause = self._compared(subject, verb) or self._active(subject, verb)
        return [clause, *self.afterwords]

    def _received(self) -> str:
        voice, subject = self.voice, self.voice.doer(self.taker)
        things, giver = voice.things(self.event.items), voice.object(self.giver)
        if voice.maybe(0.3):
            return f"{subject} {voice.verb('be')} given {things} by {giver}"
        return f"{subject} {voice.verb(voice.pick('get', 'receive'))} {things} from {giver}"

    def _passive(self) -> str:
        """The doer may go unsaid: "3 of Ann's figs were eaten"."""
        voice, event = self.voice, self.event
        voice.subject, voice.them = None, frozenset()
        things = voice.things(event.items, of=voice.whose(event.who))
        done = past(VERBS[event.deed].plain, participle=True)
        by = "" if voice.maybe(0.6) else f"by {event.who.name}"
        return f"{things} {voice.verb('be', many=len(event.items) > 1)} {done} {by}"

    def _compared(self, subject: str, verb: str) -> str:
        """Tell it by the one earlier event of its sort: "Tom ate twice as many figs as Ann"."""
        voice, event = self.voice, self.event
        alike = [other for other in self.earlier if other.deed is event.deed]
        if len(alike) != 1 or alike[0].who == event.who or not is_simple(event):
            return ""
        sort = voice.sort(event.items)
        if not (theirs := sort.among(alike[0].items)) or voice.maybe(0.4):
            return ""
        amount, link = comparison(voice, len(event.items), len(theirs))
        than = f"{link} {voice.name(alike[0].who)}"
        return f"{subject} {voice.verb(verb)} {amount} {voice.noun(sort)} {than}"

    def _active(self, subject: str, verb: str) -> str:
        voice, event = self.voice, self.event
        if event.deed is Deed.GIVE and self.taker and verb != "donate" and voice.maybe(0.4):
            taker = voice.object(self.taker)
            return f"{subject} {voice.verb(verb)} {taker} {self._things()}"
        if event.deed is Deed.GIVE and not self.taker and (shares := self._groups(0.4)):
            things = f"{shares[1]} {voice.noun(voice.sort(event.items))}"
            return f"{subject} {voice.verb(verb)} {things} to each of {shares[0]} friends"
        if event.deed is Deed.PUT and event.source != event.who:
            verb = voice.pick("move", "transfer")
        things = self._things()
        ends, price = self._ends(verb), self._price()
        if event.goal and event.deed is not Deed.PAINT and self.taker == event.who and not price:
            voice.them = frozenset() if self.afterwords else frozenset(event.items)
        return f"{subject} {voice.verb(verb)} {things} {ends} {price} {event.colour}"

    def _groups(self, chance: float) -> tuple[int, int] | None:
        count = len(self.event.items)
        sizes = [size for size in range(2, count) if count % size == 0]
        if not sizes or not self.voice.maybe(chance):
            return None
        size = self.voice.random.choice(sizes)
        return count // size, size

    def _things(self) -> str:
        voice, event = self.voice, self.event
        if isinstance(event.source, Person) and event.deed not in (Deed.BUY, Deed.TAKE):
            sort, whose = voice.sort(event.items), voice.whose(event.source)
            stock = sort.among(self.before.held(event.source))
            shares = {1: "all", 2: "half", 3: "a third", 4: "25%", 1.5: "2/3"}
            if 0 < (kept := len(stock) - len(event.items)) < 4 and voice.maybe(0.3):
                return f"all but {kept} of {whose} {voice.noun(sort)}"
            share = shares.get(len(stock) / len(event.items))
            if share and len(stock) > 1 and voice.maybe(0.7):
                if any(e.source == event.source and sort.among(e.items) for e in self.earlier[-1:]):
                    share = voice.pick(share, "the rest") if share == "all" else share
                    whose += voice.pick("", " remaining") * (share != "the rest")
                return f"{share} of {whose} {voice.noun(sort)}"
            if event.source != event.who or (len(stock) > 1 and voice.maybe(0.15)):
                voice.them = frozenset()
                return voice.things(event.items, of=whose)
        if event.deed is Deed.BUY and (packs := self._groups(0.3)):
            return self._packs(*packs)
        if is_simple(event) and not event.day and (days := self._groups(0.1)):
            noun = voice.noun(voice.sort(event.items))
            return f"{days[1]} {noun} {voice.pick('a', 'each', 'every')} day for {days[0]} days"
        if len(kinds := sorted({item.kind for item in event.items})) > 1 and voice.maybe(0.7):
            counts = {sort: len(sort.among(event.items)) for sort in map(Sort, kinds)}
            told = [f"{voice.amount(n)} {voice.noun(sort, n)}" for sort, n in counts.items()]
            voice.topic = None
            return " and ".join(told)
        return voice.things(event.items, more=self._is_more())

    def _is_more(self) -> bool:
        event, sort = self.event, Sort(self.event.items[0].kind)
        if event.source is None:
            return bool(sort.among(self.before.held(event.who)))
        alike = (e for e in self.earlier if (e.deed, e.who) == (event.deed, event.who))
        return any(sort.among(other.items) for other in alike)

    def _packs(self, count: int, size: int) -> str:
        voice, self.is_loose = self.voice, False
        noun, pack = voice.noun(voice.sort(self.event.items)), voice.pick("pack", "carton", "crate")
        # "Each pack" would be heard of an earlier purchase too, or of a later one.
        if sum(event.deed is Deed.BUY for event in self.history.events) > 1 or voice.maybe(0.4):
            if voice.maybe(0.3):
                return f"{count} {plural(pack)} with {size} {noun} {voice.pick('each', 'in each')}"
            return f"{count} {plural(pack)} of {'' if voice.vaguely() else size} {noun}"
        if not voice.vaguely():
            self.afterwords.append(f"each {pack} {voice.verb('have')} {size} {noun}")
        return f"{count} {plural(pack)} of {noun}"

    def _ends(self, verb: str) -> str:
        voice, event = self.voice, self.event
        source, goal, words = event.source, event.goal, []
        if event.deed is Deed.PAINT:
            return ""
        if isinstance(source, Place):
            is_implied = source.owner == event.who and event.deed is not Deed.TAKE
            if not (is_implied and event.deed is not Deed.PUT and voice.maybe(0.4)):
                is_bought = event.deed is Deed.BUY
                words.append(f"from {voice.object(self.giver if is_bought else source)}")
        elif source and event.deed in (Deed.BUY, Deed.TAKE):
            words.append(f"from {voice.object(source)}")
        if event.deed is Deed.PUT:
            words.append(f"to {voice.object(goal)}" if words else voice.at(goal))
        elif event.deed in (Deed.GIVE, Deed.SELL) and goal:
            words.append(f"to {voice.object(self.taker)}")
        elif event.deed is Deed.GIVE:
            words.append(f"to {voice.pick(*_STRANGERS)}" if verb != "give" else "away")
        return " ".join(words)

    def _price(self) -> str:
        voice, event = self.voice, self.event
        kinds = sorted({item.kind for item in event.items})
        if not (event.dollars and self.history.has_money) or voice.vaguely():
            return ""
        if voice.priced.issuperset(kinds) and voice.maybe(0.8):
            return ""
        if len(kinds) > 1 or voice.maybe(0.35):
            if event.deed is Deed.BUY and voice.maybe(0.3) and not self.afterwords:
                self.afterwords.append(f"{event.who.name} {voice.verb('pay')} ${event.dollars}")
                voice.subject = event.who
                return " "
            return f"for {voice.dollars(event.dollars)}"
        price = self.history.prices[kinds[0]]
        if voice.maybe(0.5) and voice.topic == Sort(kinds[0]):
            self.afterwords.append(f"each {kinds[0]} {voice.verb('cost')} ${price}")
            return " "
        one = f"{'an' if kinds[0][0] in 'aeiou' else 'a'} {kinds[0]}"
        each = ("each", "each", "apiece") if self.is_loose else ()
        return f"{voice.pick('for', 'at')} ${price} {voice.pick(f'per {kinds[0]}', one, *each)}"


def is_simple(event: Event) -> bool:
    """Say whether a subject, a verb and an object tell all of an event."""
    return event.deed in (Deed.EAT, Deed.LOSE, Deed.DISCARD, Deed.FIND, Deed.PICK) and (
        event.who in (event.source, event.goal)
    )


def tell_jointly(voice: Voice, history: History, moment: int) -> str:
    """Tell two events in one clause, if they are alike."""
    first, second = events = history.events[moment : moment + 2]
    if (first.deed, first.day) != (second.deed, second.day) or not (first.items and second.items):
        return ""
    items, is_even = first.items + second.items, len(first.items) == len(second.items)
    takers = [owner_of(event.goal) for event in events]
    if is_simple(first) and is_simple(second) and first.who != second.who:
        who, verb = voice.both([first.who, second.who]), _verb(voice, first.deed)
        verb, noun = voice.verb(verb, many=True), voice.noun(voice.sort(items))
        if is_even and len(first.items) > 1:
            each = f"{verb} {len(first.items)} {noun}"
            return f"{who} {voice.pick(f'each {each}', f'{each} each')}"
        is_all = sum(event.deed is first.deed for event in history.events) == 2
        return f"{who} {verb} {len(items)} {noun} {voice.pick('', 'together', 'in all' * is_all)}"
    if first.deed is Deed.GIVE and first.who == second.who and len({*takers, None}) == 3:
        gave = f"{voice.doer(first.who)} {voice.verb('give')}"
        noun, to = voice.noun(voice.sort(items)), " and ".join(map(voice.name, takers))
        if is_even and len(first.items) > 1:
            return f"{gave} {to} {len(first.items)} {noun} {voice.pick('each', 'each', '')}"
        return f"{gave} {len(items)} {noun} to {to}"
    return ""


def tell_in_turn(voice: Voice, events: Sequence[Event]) -> str:
    """Tell two plain events by one subject or one verb, or the later one first."""
    first, second = events
    if not (is_simple(first) and is_simple(second)):
        return ""
    verbs = [_verb(voice, event.deed) for event in events]
    if voice.is_past and voice.maybe(0.4):
        voice.them = frozenset()
        later = f"{voice.doer(second.who)} {past(verbs[1])} {voice.things(second.items)}"
        done = f"had {past(verbs[0], participle=True)}"
        earlier = f"{voice.doer(first.who)} {done} {voice.things(first.items)}"
        voice.subject = None  # a pronoun would mean the subject of the main clause
        return later + voice.pick(" after ", ". Before that, ", ". Earlier, ") + earlier
    clause = f"{voice.doer(first.who)} {voice.verb(verbs[0])} {voice.things(first.items)}"
    if first.who == second.who:
        return f"{clause} and {voice.verb(verbs[1])} {voice.things(second.items)}"
    voice.subject = None
    verb = "" if first.deed is second.deed and voice.maybe(0.5) else voice.verb(verbs[1])
    return f"{clause}, and {voice.name(second.who)} {verb} {voice.things(second.items)}"


def _visit(voice: Voice, history: History, moment: int) -> str:
    event, verb = history.events[moment], voice.verb
    many, is_alone = len(event.items) > 1, len(history.places) == 1
    there = event.goal and Sort(event.items[0].kind).among(history.states[moment].held(event.goal))
    who = voice.things(event.items, more=bool(there) and not event.source)
    if event.source and event.goal:
        route = f"from {voice.object(event.source)} to {voice.object(event.goal)}"
        return f"{who} {verb(voice.pick('go', 'move'), many=many)} {route}"
    place = event.source or event.goal
    if is_alone and moment + len(history.states[0].holders) and voice.maybe(0.5):
        ways = ("leave", "go away", "wander off") if event.source else ("arrive", "come", "turn up")
        return f"{who} {verb(voice.pick(*ways), many=many)}"
    ways = ("leave", "vacate") if event.source else ("come to", "enter", "arrive at", "go into")
    return f"{who} {verb(voice.pick(*ways), many=many)} {voice.object(place)}"


def _payment(voice: Voice, event: Event) -> list[str]:
    subject, verb = voice.doer(event.who), _verb(voice, event.deed)
    voice.topic, voice.them, does = None, frozenset(), f"{subject} {voice.verb(verb)}"
    if event.deed is Deed.PAY:
        to = voice.object(event.goal) if event.goal else voice.pick(*_STRANGERS)
        money = voice.dollars(event.dollars)
        return [voice.pick(f"{does} {money} to {to}", f"{does} {to} {money}")]
    if event.deed is Deed.SPEND:
        service = voice.pick(*_SERVICES)
        if voice.vaguely():
            return [f"{subject} {voice.verb('pay')} for {service}"]
        link = "for" if verb in ("pay", "fork out") else "on"
        return [f"{does} {voice.dollars(event.dollars)} {link} {service}"]
    hours = [hours for hours in range(2, 6) if event.dollars % hours == 0]
    if hours and voice.maybe(0.4):
        wage = f"${event.dollars // hours[-1]} {voice.pick('an', 'per')} hour"
        return [f"{does} {wage} for {voice.amount(hours[-1])} hours"]
    return [f"{does} {voice.dollars(event.dollars)}"]


def aside(voice: Voice, history: History, moment: int) -> str:
    """Tell something that changes nothing: a plan, a near miss, a denial or a look."""
    state = history.states[moment]
    people = [person for person in history.people if len(state.held(person)) > 2]
    if not people:
        return ""
    person = voice.random.choice(people)
    sort = voice.sort([voice.random.choice(state.held(person))])
    count = voice.random.randint(1, len(sort.among(state.held(person))))
    deed = voice.random.choice([d for d in history.theme.deeds if d is not Deed.PAINT])
    verb = "give away" if deed is Deed.GIVE else VERBS[deed].plain
    who, noun = voice.doer(person), voice.noun(sort, count)
    things = f"{count} {noun}"
    wish = voice.pick("plan", "want", "hope", "need", "refuse", "forget", "fail")
    options = [
        *[f"{who} {voice.verb(wish)} to {verb} {things}"] * 3,
        f"{who} {voice.pick('almost', 'nearly')} {past(verb)} {things}",
        f"{who} {voice.pick('might', 'could', 'should')} {verb} {things}",
        f"{who} {voice.verb(voice.pick('count', 'wash', 'look at', 'admire'))} {things}",
        f"{who} {voice.verb('see')} {things} in a shop",
        f"{who} {voice.verb('like')} {voice.noun(sort)}",
    ]
    if all(event.deed is not deed for event in history.events):
        options += [f"{who} {voice.verb('do')} not {verb} any {voice.noun(sort)}"] * 2
    return voice.pick(*options)


def summary(voice: Voice, history: History) -> str:
    """Sum up one person's deeds of one sort: "Ann ate 7 apples in all"."""
    if not (events := [event for event in history.events if is_simple(event)]):
        return ""
    event = voice.random.choice(events)
    sort = voice.sort(event.items[:1])
    alike = [e for e in history.events if (e.deed, e.who) == (event.deed, event.who)]
    count = sum(len(sort.among(other.items)) for other in alike)
    did = f"{voice.doer(event.who)} {past(VERBS[event.deed].plain)}"
    return f"{did} {count} {voice.noun(sort, count)} {voice.pick('in all', 'in total')}"
