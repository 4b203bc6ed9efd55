"""Questions about a history. Each answer comes from counting objects or dollars in the world."""

from collections.abc import Callable

from tests.engine.worlds.deeds import VERBS
from tests.engine.worlds.voice import Voice
from tests.engine.worlds.world import (
    Deed,
    History,
    Item,
    Person,
    Place,
    Sort,
    owner_of,
    payer_and_payee,
)

Asked = tuple[str, int] | None


def question(voice: Voice, history: History) -> tuple[str, int] | None:
    """Ask something whose answer is not nought, so that the question presumes nothing false."""
    askers: list[Callable[[Voice, History], Asked]] = [_stock] * 5 + [_deeds] * 3
    askers += [_start, _together, _difference] + [_purse, _purse, _money] * 4 * history.has_money
    for _ in range(20):
        subject = voice.subject
        if (asked := voice.random.choice(askers)(voice, history)) and asked[1] > 0:
            return asked
        voice.subject = subject
    return None


def _sort(voice: Voice, items: list[Item]) -> tuple[Sort, str]:
    """Choose what to ask about. The noun may go unsaid if the story has had no other."""
    sort = voice.sort(voice.random.sample(items, min(len(items), voice.random.randint(1, 3))))
    if set(voice.sorts) == {sort} and voice.topic and voice.maybe(0.15):
        return sort, "how many"
    return sort, f"how many {voice.noun(sort)}"


def _has_shelved(history: History, person: Person) -> bool:
    """Whether things that Ann put on a shelf, or took off it, are hers is a matter of opinion."""
    ends = (end for e in history.events if e.who == person for end in (e.source, e.goal))
    return any(isinstance(end, Place) and end.owner != person for end in ends)


def _stock(voice: Voice, history: History) -> Asked:
    holder = voice.random.choice([*history.people, *history.places])
    if not (items := history.states[-1].held(holder)) or _has_shelved(history, holder):
        return None
    sort, how_many = _sort(voice, items)
    when = voice.pick(
        "now", "now", "left" if history.has_dwindled(holder) else "in all", "in the end"
    )
    if isinstance(holder, Place):
        where = f"left {voice.at(holder)}" if when == "left" else f"{voice.at(holder)} {when}"
        return f"{how_many} are {where}", len(sort.among(items))
    return f"{how_many} does {voice.doer(holder)} have {when}", len(sort.among(items))


def _start(voice: Voice, history: History) -> Asked:
    holder = voice.random.choice([*history.people, *history.places])
    if not (items := history.states[0].held(holder)) or not history.events:
        return None
    sort, how_many = _sort(voice, items)
    when = voice.pick("at first", "to begin with", "at the start", "originally")
    if isinstance(holder, Place):
        return f"{how_many} were {voice.at(holder)} {when}", len(sort.among(items))
    return f"{how_many} did {voice.doer(holder)} have {when}", len(sort.among(items))


def _pair(voice: Voice, history: History) -> list[Person]:
    people = [p for p in history.people if p in voice.named and not _has_shelved(history, p)]
    return voice.random.sample(people, 2) if len(people) > 1 else []


def _together(voice: Voice, history: History) -> Asked:
    pair = _pair(voice, history)
    if not (items := [item for person in pair for item in history.states[-1].held(person)]):
        return None
    sort, how_many = _sort(voice, items)
    # "They" would take in a friend who was given something.
    is_all = len(voice.named) == 2 and all(e.goal or e.deed is Deed.EAT for e in history.events)
    who = "they" if is_all and voice.maybe(0.5) else voice.both(pair)
    return f"{how_many} do {who} have {voice.pick('together', 'in all')} now", len(
        sort.among(items)
    )


def _difference(voice: Voice, history: History) -> Asked:
    if not (pair := _pair(voice, history)) or not (items := history.states[-1].held(pair[0])):
        return None
    sort = voice.sort(items[:1])
    ours, theirs = (len(sort.among(history.states[-1].held(person))) for person in pair)
    how_many = f"how many {'more' if ours > theirs else 'fewer'} {voice.noun(sort)}"
    return f"{how_many} does {pair[0].name} have than {pair[1].name} now", abs(ours - theirs)


def _deeds(voice: Voice, history: History) -> Asked:
    events = [e for e in history.events if e.items and e.who and e.deed is not Deed.PUT]
    if not events:
        return None
    model = voice.random.choice(events)
    sort, how_many = _sort(voice, list(model.items))
    doers = {event.who for event in events if event.deed is model.deed}
    if len(doers) == 2 and voice.maybe(0.4):
        who = voice.both(sorted(doers))
    else:
        doers, who = {model.who}, voice.doer(model.who)
    events = [e for e in events if e.deed is model.deed and e.who in doers]
    verb, tail = VERBS[model.deed].plain, voice.pick("", "in all", "altogether")
    if model.deed in (Deed.BUY, Deed.SELL):  # what Tom buys from Ann, she sells
        side = (lambda e: e.goal) if model.deed is Deed.BUY else (lambda e: e.source)
        events = [e for e in history.events if e.items and e.dollars and owner_of(side(e)) in doers]
    if model.deed is Deed.GIVE and (taker := owner_of(model.goal)) and voice.maybe(0.6):
        events, tail = [e for e in events if owner_of(e.goal) == taker], f"to {taker.name}"
    elif model.deed is Deed.GIVE:
        verb = "give away"
    if model.day and voice.maybe(0.5):
        events, tail = [e for e in events if e.day == model.day], tail * ("to " in tail)
        tail += f" on {model.day}"
    return f"{how_many} did {who} {verb} {tail}", sum(len(sort.among(e.items)) for e in events)


def _purse(voice: Voice, history: History) -> Asked:
    person = voice.random.choice(history.people)
    first, last = (history.states[moment].purses[person] for moment in (0, -1))
    if history.events and voice.maybe(0.2):
        return f"how much money did {voice.doer(person)} have at first", first
    when = "left" if last < first and voice.maybe(0.6) else "now"
    return f"how much money does {voice.doer(person)} have {when}", last


def _money(voice: Voice, history: History) -> Asked:
    """Ask what someone spent or earned. A gift of money is neither."""
    person, side = voice.random.choice(history.people), voice.random.randint(0, 1)
    events = [e for e in history.events if payer_and_payee(e)[side] == person]
    dollars = sum(event.dollars for event in events if event.deed is not Deed.PAY)
    verb = ("spend", "earn")[side]
    return f"how much money did {voice.doer(person)} {verb} {voice.pick('', 'in all')}", dollars
