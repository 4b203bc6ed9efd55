"""Distinct word problems to time, each with an answer."""

from random import Random

from core.stories import Settings, make_problem

_NAMES = ["Ann", "Tom", "Maria", "Sam", "Priya", "Omar", "Hana", "Felix", "Greta", "Wes", "Nadia"]
_GOODS = ["apples", "marbles", "books", "ribbons", "stamps", "cards", "pens", "shells"]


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


def purchases(seed: int, sentences: int) -> str:
    """One person buys one thing after another, and pays for each."""
    random = Random(seed)
    name = random.choice(_NAMES)
    bought = (
        f"{name} buys {random.randrange(2, 10)} {random.choice(_GOODS)} "
        f"for ${random.randrange(2, 10)}."
        for _ in range(sentences - 2)
    )
    question = f"How much money does {name} have left?"
    return " ".join([f"{name} has ${10 * sentences}.", *bought, question])
