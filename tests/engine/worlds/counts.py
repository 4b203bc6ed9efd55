"""Sentences that say how much is held at one moment."""

from collections.abc import Iterator

from tests.engine.worlds.voice import Voice
from tests.engine.worlds.world import History, Holder, Person, Place, Sort, State, owner_of


def opening(voice: Voice, history: History) -> Iterator[str]:
    """Mention everything that anyone holds at the start, as `mentioned_total` assumes."""
    state, told = history.states[0], list[Holder]()
    holders = [*history.people, *history.places]
    voice.random.shuffle(holders)
    for holder in holders:
        if holder in state.holders.values():
            yield from _holdings(voice, state, holder, told)
            told.append(holder)
        if state.purses.get(holder):
            yield purse(voice, state, holder)
    for kind, price in history.prices.items():
        if history.has_money and voice.maybe(0.4):
            yield _price(voice, kind, price)


def _price(voice: Voice, kind: str, price: int) -> str:
    voice.priced.add(kind)
    nouns, count = voice.noun(Sort(kind)), voice.random.randint(2, 5)
    return voice.pick(
        f"each {kind} {voice.verb('cost')} ${price}",
        f"one {kind} {voice.verb('cost')} ${price}",
        f"{nouns} {voice.verb('cost', many=True)} ${price} each",
        f"{count} {nouns} {voice.verb('cost', many=True)} ${count * price}",
    )


def _holdings(voice: Voice, state: State, holder: Holder, told: list[Holder]) -> Iterator[str]:
    items = state.held(holder)
    by_colour = voice.uses_colours and voice.maybe(0.6)
    sorts = list(dict.fromkeys(Sort(item.kind, item.colour * by_colour) for item in items))
    if voice.vaguely():
        sorts = [voice.sort(items)]
    if len(sorts) > 1 and voice.maybe(0.6):
        yield count(voice, state, holder, *sorts)
        return
    for sort in sorts:
        related = told and voice.maybe(0.5) and relation(voice, state, holder, told[-1], sort)
        yield related or count(voice, state, holder, sort)
        if not related and voice.maybe(0.15):
            yield part(voice)


def count(voice: Voice, state: State, holder: Holder, *sorts: Sort, left: bool = False) -> str:
    """Tell how many of each sort a holder has: "Ann had 3 apples and some pears"."""
    owner = owner_of(holder)
    subject = voice.doer(owner) if isinstance(owner, Person) and voice.maybe(0.8) else ""
    if isinstance(holder, Person):
        subject = subject or voice.doer(holder)
    lots = [sort.among(state.held(holder)) for sort in sorts]
    *firsts, last = (
        f"{voice.amount(len(lot)) if lot else 'no'} {voice.noun(sort, len(lot))}"
        for sort, lot in zip(sorts, lots, strict=True)
    )
    things = (f"{', '.join(firsts)} and {last}" if firsts else last) + " left" * left
    voice.topic = None if firsts else voice.topic
    voice.them = frozenset(item for lot in lots for item in lot)
    if (
        len(lots[0]) > 2
        and not (firsts or left)
        and isinstance(holder, Person)
        and voice.maybe(0.1)
    ):
        some = Sort(lots[0][0].kind, lots[0][0].colour)
        if 1 < (size := len(some.among(lots[0]))) < len(lots[0]):
            things += f", including {size} {voice.noun(some)}"
            voice.topic = None
    if subject:
        where = voice.at(holder) if isinstance(holder, Place) else ""
        return f"{subject} {voice.verb('have')} {things} {where}"
    if voice.maybe(0.2) and holder.noun in ("bowl", "box", "basket", "bag", "drawer", "shelf"):
        voice.subject = None
        return f"{voice.object(holder)} {voice.verb(voice.pick('have', 'contain'))} {things}"
    return f"there {voice.verb('be', many=len(lots[0]) != 1)} {things} {voice.at(holder)}"


def part(voice: Voice) -> str:
    """Say how many of the things just told have some colour, or are of some kind."""
    if len(voice.them) < 3 or not voice.topic:
        return ""
    items = sorted(voice.them)
    model = voice.random.choice(items)
    by_kind = model.kind != voice.topic.noun
    sort = Sort(model.kind) if by_kind else Sort(voice.topic.noun, model.colour)
    some = sort.among(items)
    if not 1 < len(some) < len(items):
        return ""
    noun, voice.topic = voice.noun(sort), None
    be = voice.verb("be", many=True)
    return f"{voice.amount(len(some))} of them {be} {noun if by_kind else sort.colour}"


def relation(voice: Voice, state: State, one: Holder, other: Holder, sort: Sort) -> str:
    """Compare two holders, or tell what they have between them."""
    ours, theirs = (len(sort.among(state.held(holder))) for holder in (one, other))
    if type(one) is not type(other) or one == other or not (ours and theirs):
        return ""
    noun = voice.noun(sort)
    if isinstance(one, Place):
        there = f"there {voice.verb('be', many=True)}"
        amount, link = comparison(voice, ours, theirs)
        return f"{there} {amount} {noun} {voice.at(one)} {link} {voice.at(other)}"
    if voice.maybe(0.25):
        have = f"{voice.both([one, other])} {voice.verb('have', many=True)}"
        if ours == theirs:
            return f"{have} {ours} {noun} each"
        return f"{have} {ours + theirs} {noun} {voice.pick('together', 'in all', 'altogether')}"
    amount, link = comparison(voice, ours, theirs)
    return f"{voice.doer(one)} {voice.verb('have')} {amount} {noun} {link} {voice.name(other)}"


def comparison(voice: Voice, ours: int, theirs: int) -> tuple[str, str]:
    """Return the words before a noun, and the word before what it is compared with."""
    if ours % theirs == 0:
        times = {1: "", 2: "twice"}.get(ours // theirs, f"{ours // theirs} times")
        return f"{times} as many", "as"
    if 2 * ours == theirs:
        return "half as many", "as"
    by = "" if voice.vaguely() else abs(ours - theirs)
    return f"{by} {'more' if ours > theirs else 'fewer'}", "than"


def purse(voice: Voice, state: State, person: Person, *, left: bool = False) -> str:
    voice.topic, voice.them = None, frozenset()
    money = voice.dollars(state.purses[person])
    return f"{voice.doer(person)} {voice.verb('have')} {money} {'left' * left}"


def recount(voice: Voice, history: History, moment: int) -> str:
    """Count again, after an event, all or a part of what someone has."""
    state, event, choice = history.states[moment], history.events[moment - 1], voice.random.choice
    if history.has_money and event.who and voice.maybe(0.6):
        is_less = state.purses[event.who] < history.states[moment - 1].purses[event.who]
        return purse(voice, state, event.who, left=is_less and voice.maybe(0.5))
    holders = [*history.people, *history.places]
    holder = choice([*filter(None, (event.source, event.goal))] * 3 + holders)
    if not (items := state.held(holder)):
        return ""
    sort = voice.sort([choice(items)])
    related = voice.maybe(0.2) and relation(voice, state, holder, choice(holders), sort)
    is_left = holder == event.source and history.has_dwindled(holder)
    return related or count(voice, state, holder, sort, left=is_left)
