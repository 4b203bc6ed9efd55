"""Distinct word problems to time, each with an answer."""

from random import Random

from core.engine.parse.grammar import load_grammar
from core.generate.word_problems import Settings, make_problem

_NAMES = ["Ann", "Tom", "Maria", "Sam", "Priya", "Omar", "Hana", "Felix", "Greta", "Wes", "Nadia"]
_GAINS = ["buys", "gets", "finds", "receives", "adds"]
_LOSSES = ["eats", "loses", "sells", "donates", "uses"]
_NOUNS = ["apple", "marble", "candy", "book", "sheet", "ribbon", "stamp", "card", "pen", "shell"]
_MEASURES = [("feet", "inches", "rope"), ("pounds", "ounces", "rice"), ("gallons", "pints", "milk")]


def v1_problems(seed: int, count: int) -> list[str]:
    """Problems of three or four sentences, in the usual shapes."""
    random = Random(seed)
    found: dict[str, None] = {}
    while len(found) < count:
        found[_v1_problem(random)] = None
    return list(found)


def _v1_problem(random: Random) -> str:
    one, other = random.sample(_NAMES, 2)
    noun = random.choice(_NOUNS)
    things = load_grammar("v1").lexicon.units.plural(noun)
    large, small, substance = random.choice(_MEASURES)
    many, few, groups = random.randrange(100, 999), random.randrange(2, 50), random.randrange(2, 9)
    has = f"{one} has {many} {things}."
    gains = f"{one} {random.choice(_GAINS)} {few} more {things}."
    loses = f"{one} {random.choice(_LOSSES)} {groups} {things}."
    asked = f"How many {things} does {one} have?"
    asked_of_other = f"How many {things} does {other} have?"
    shapes = [
        [has, gains, asked],
        [has, loses, asked],
        [has, gains, loses, asked],
        [has, f"{other} has {few} {things}.", f"How many {things} do they have in total?"],
        [
            has,
            f"{other} has 9 {things}.",
            f"{one} gives {few} {things} to {other}.",
            asked_of_other,
        ],
        [has, f"{other} has {few} fewer {things} than {one}.", asked_of_other],
        [has, f"{other} has {groups} times as many {things} as {one}.", asked_of_other],
        [has, f"{one} doubles them.", asked],
        [
            f"{one} has {many * groups} {things}.",
            f"{one} splits them evenly into {groups} groups and keeps one group.",
            asked,
        ],
        [
            f"{one} buys {few} {things}.",
            f"Each {noun} costs ${groups}.25.",
            f"How much does {one} spend?",
        ],
        [
            f"{one} has {many} {large} of {substance}.",
            f"{one} uses {few} {small}.",
            f"How many {large} does {one} have left?",
        ],
    ]
    return " ".join(random.choice(shapes))


def english_problems(seed: int, count: int) -> list[str]:
    """Problems of one or two steps, which is the size of those in the public sets."""
    settings = Settings(steps=(1, 2))
    return list(dict.fromkeys(make_problem(seed, i, settings).problem for i in range(count)))


def long_story(seed: int, sentences: int) -> str:
    """Two people gain, lose and pass on one kind of thing. Every grammar reads it."""
    random = Random(seed)
    people = random.sample(_NAMES, 2)
    told = [f"{name} has {10 * sentences + random.randrange(99)} pens." for name in people]
    while len(told) < sentences - 1:
        (one, other), count = random.sample(people, 2), random.randrange(2, 10)
        changes = [
            f"buys {count} more pens",
            f"loses {count} pens",
            f"gives {count} pens to {other}",
        ]
        told.append(f"{one} {random.choice(changes)}.")
    return " ".join([*told, f"How many pens does {people[0]} have now?"])
