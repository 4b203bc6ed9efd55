"""Random v1 stories, against a simulation that shares nothing with the engine."""

import re
from dataclasses import dataclass
from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

import core

PEOPLE = {"Ann": "her", "Tom": "his", "Maria": "her", "Sam": "his"}
GROUPS = {"the girls": "their", "the farmers": "their"}
OWNERS = PEOPLE | GROUPS
WORDS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
WORDS += ["eleven", "twelve"]
MORE = st.sampled_from([True, False])


@dataclass(frozen=True)
class Goods:
    units: tuple[tuple[str, str, Fraction | int], ...]  # singular, plural, size
    substance: str = ""
    counted: bool = False


COUNTED = [
    Goods(((one, many, 1),), counted=True)
    for one, many in [
        ("apple", "apples"),
        ("candy", "candies"),
        ("sheep", "sheep"),
        ("pen", "pens"),
    ]
]
MEASURED = [
    Goods((("inch", "inches", 1), ("foot", "feet", 12), ("yard", "yards", 36)), " of rope"),
    Goods((("gram", "grams", 1), ("pound", "pounds", Fraction("453.59237"))), " of rice"),
    Goods((("pint", "pints", 1), ("quart", "quarts", 2), ("gallon", "gallons", 8)), " of milk"),
]
MONEY = Goods((("cent", "cents", 1), ("dollar", "dollars", 100)))


@dataclass(frozen=True)
class Story:
    text: str
    outcome: tuple[Fraction, str] | str  # an answer with its unit, or a refusal code


class Teller:
    """Tells a story about one kind of goods, and keeps the books as it goes."""

    def __init__(self, draw, goods):
        self.draw, self.goods = draw, goods
        self.sentences, self.stock = [], {}
        self.traded = {"buy": {}, "sell": {}}
        self.possible = True

    def pick(self, choices):
        return self.draw(st.sampled_from(list(choices)))

    def number(self, low, high):
        value = self.draw(st.integers(low, high))
        if not self.goods.counted and self.draw(MORE):
            return f"{value}.25", value + Fraction(1, 4)
        return WORDS[value] if 0 < value <= 12 and self.draw(MORE) else f"{value:,}", value

    def amount(self, low, high, between=""):
        (number, value), (one, many, size) = self.number(low, high), self.pick(self.goods.units)
        if one == "dollar" and not between and number[0].isdigit() and self.draw(MORE):
            return f"${number}", value * size
        return (
            f"{number} {between}{one if value == 1 else many}{self.goods.substance}",
            value * size,
        )

    def plural(self):
        return self.pick(self.goods.units)[1] + self.goods.substance

    def say(self, who, verb, rest):
        verb = verb if who in GROUPS else {"have": "has"}.get(verb, verb + "s")
        self.sentences.append(f"{who[0].upper()}{who[1:]} {verb} {rest}.")

    def hold(self, who, value):
        self.stock[who] = Fraction(value)
        if value < 0 or (self.goods.counted and self.stock[who].denominator != 1):
            self.possible = False

    def newcomer(self):
        return self.pick(who for who in OWNERS if who not in self.stock)

    def introduce(self):
        who, (words, value) = self.newcomer(), self.amount(12, 2400)
        self.say(who, "have", words)
        self.hold(who, value)

    def change(self, verb, sign, between=""):
        who, (words, value) = self.pick(self.stock), self.amount(1, 30, between)
        self.say(who, verb, words)
        self.hold(who, self.stock[who] + sign * value)
        if verb in self.traded:
            self.traded[verb][who] = self.traded[verb].get(who, 0) + value

    def gain(self):
        verbs = ["earn"] if self.goods is MONEY else ["buy", "add"]
        self.change(self.pick([*verbs, "get", "find", "receive"]), 1, self.pick(["", "more "]))

    def lose(self):
        verbs = ["spend"] if self.goods is MONEY else ["sell", "eat"]
        self.change(self.pick([*verbs, "lose", "donate", "use"]), -1)

    def transfer(self):
        if len(self.stock) < 2:
            self.introduce()
        giver, taker = self.draw(st.permutations(list(self.stock)))[:2]
        words, value = self.amount(1, 30)
        self.say(giver, self.pick(["give", "send"]), f"{words} to {taker}")
        self.hold(giver, self.stock[giver] - value)
        self.hold(taker, self.stock[taker] + value)

    def own(self, who):
        return self.pick(["them", f"{OWNERS[who]} {self.plural()}"])

    def scale(self):
        who, (verb, factor) = self.pick(self.stock), self.pick([("double", 2), ("triple", 3)])
        self.say(who, verb, self.own(who))
        self.hold(who, self.stock[who] * factor)

    def split(self):
        who, parts = self.pick(self.stock), self.pick([2, 3, 4, 2, 6, 0])
        keeps = "keep" if who in GROUPS else "keeps"
        self.say(who, "split", f"{self.own(who)} evenly into {parts} groups and {keeps} one group")
        self.possible &= parts > 0
        self.hold(who, self.stock[who] / (parts or 1))

    def compare(self, words, factor, gap):
        """Say that one has `factor` times what another has, plus `gap`. Either may be new."""
        old, new = self.pick(self.stock), self.newcomer()
        if self.draw(MORE):
            self.say(new, "have", f"{words} {old}")
            self.hold(new, self.stock[old] * factor + gap)
        else:
            self.say(old, "have", f"{words} {new}")
            self.hold(new, (self.stock[old] - gap) / factor)

    def differ(self):
        direction, sign = self.pick([("more ", 1), ("fewer ", -1)])
        words, value = self.amount(1, 30, direction)
        self.compare(f"{words} than", 1, sign * value)

    def multiply(self):
        words, factor = self.pick([("twice", 2), ("half", Fraction(1, 2)), ("3 times", 3)])
        link = "as many" if words == "half" else self.pick(["as many", "the number of"])
        self.compare(f"{words} {link} {self.plural()} as", factor, 0)

    def tell(self):
        self.introduce()
        moves = [self.gain, self.lose, self.transfer, self.scale, self.split]
        moves += [self.differ, self.multiply, self.introduce]
        for _ in range(self.draw(st.integers(0, 5))):
            self.pick(moves)()

    def story(self, question, value, unit):
        text = " ".join([*self.sentences, question])
        return Story(text, (Fraction(value), unit) if self.possible else "impossible")


def does(who):
    return f"{'do' if who in GROUPS else 'does'} {who}"


@st.composite
def stock_stories(draw):
    teller = Teller(draw, draw(st.sampled_from([*COUNTED, *MEASURED, MONEY])))
    teller.tell()
    _, unit, size = teller.pick(teller.goods.units)
    wanted = unit + teller.pick([teller.goods.substance, ""])
    # Beside "the girls", "they" could mean the girls alone.
    if len(teller.stock) > 1 and GROUPS.keys().isdisjoint(teller.stock) and draw(MORE):
        question = f"How many {wanted} do they have{teller.pick(['', ' in total', ' altogether'])}?"
        return teller.story(question, sum(teller.stock.values()) / size, unit)
    who, when = teller.pick(teller.stock), teller.pick(["", " now", " left", " in total"])
    question = f"How many {wanted} {does(who)} have{when}?"
    return teller.story(question, teller.stock[who] / size, unit)


@st.composite
def price_stories(draw):
    teller = Teller(draw, draw(st.sampled_from(COUNTED)))
    teller.tell()
    trade, sign, verb = teller.pick([("buy", 1, "spend"), ("buy", 1, "pay"), ("sell", -1, "earn")])
    teller.change(trade, sign)
    cents, ((one, many, _),) = draw(st.integers(1, 2000)), teller.goods.units
    price = f"${cents // 100}.{cents % 100:02}"
    forms = [f"Each {one} costs {price}.", f"{'An' if one[0] == 'a' else 'A'} {one} costs {price}."]
    forms.append(f"{many.title()} cost {price} each.")
    teller.sentences.insert(draw(st.integers(0, len(teller.sentences))), teller.pick(forms))
    who, count = teller.pick(teller.traded[trade].items())
    return teller.story(f"How much {does(who)} {verb}?", Fraction(count * cents, 100), "dollars")


@st.composite
def place_stories(draw):
    teller = Teller(draw, draw(st.sampled_from([*COUNTED, *MEASURED])))
    places = st.sampled_from([" in the barn", " in the garden", " in the shed"])
    held = {}
    for place in draw(st.lists(places, min_size=1, unique=True)):
        words, held[place] = teller.amount(2, 2400)
        teller.sentences.append(f"There are {words}{place}.")
    place, value = teller.pick([*held.items(), ("", sum(held.values()))])
    _, unit, size = teller.pick(teller.goods.units)
    return teller.story(f"How many {unit} are there{place}?", Fraction(value) / size, unit)


stories = st.one_of(stock_stories(), stock_stories(), price_stories(), place_stories())


def outcome(text, grammar):
    result = core.solve(text, grammar)
    return result.refusal.code if result.refusal else (result.value, result.unit)


@settings(max_examples=120)
@given(stories)
def test_v1_agrees_with_the_simulation(story):
    assert outcome(story.text, "v1") == story.outcome


@settings(max_examples=60)
@given(stories)
def test_english_answers_as_v1_does(story):
    """In English, Ann may be one of the girls, "left" takes a loss for granted, and
    a sheep that is used is not used up."""
    found = outcome(story.text, "english")
    is_doubtful = re.search("girls|farmers|left|use", story.text) and isinstance(found, str)
    if story.outcome == "impossible":
        assert isinstance(found, str)
    else:
        assert found == story.outcome or is_doubtful


@settings(max_examples=20)
@given(stories, st.permutations(["Zed", "Imani", "Rose", "Bill", "Xiomara", "Ann", "Tom", "Zoë"]))
def test_renaming_people_changes_nothing(story, names):
    renamed = dict(zip(PEOPLE, names, strict=False))
    text = re.sub("|".join(PEOPLE), lambda match: renamed[match[0]], story.text)
    assert outcome(text, "v1") == story.outcome
