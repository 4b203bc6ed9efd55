"""The inputs that the benchmarks time. All are distinct, so that no cache of results helps."""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

from core.files.rows import BadRow, read_rows

_NAMES = ["Ann", "Tom", "Maria", "Sam", "Priya", "Omar", "Hana", "Felix", "Greta", "Wes", "Nadia"]
_GOODS = ["apples", "marbles", "books", "ribbons", "stamps", "cards", "pens", "shells"]

# The forms of MATH's distinct answers, each with about its share of them in percent.
_FORMS = {
    "#": 16, "###": 12, "-##": 4, "#.#": 5, r"\frac{#}{#}": 20, r"-\frac{#}{#}": 4,
    r"#\sqrt{#}": 4, r"#+#\sqrt{#}": 2, r"\frac{#\sqrt{#}}{#}": 3, r"#\pi": 2, r"\frac{#\pi}{#}": 1,
    "(#,-#)": 5, r"\left(\frac{#}{#},#\right)": 2, r"(-\infty,#]\cup[##,\infty)": 2, "#,-#": 2,
    "#x^2-#x+#": 4, "(#x+#)(x-#)": 1, "y=#x+#": 1, "#-#i": 2, r"#^\circ": 2, r"\$#.#": 1,
    r"#\text{ cm}": 2, r"\begin{pmatrix}#&-#\\#&#\end{pmatrix}": 3,
}  # fmt: skip


def rows(path: Path) -> Iterator[Any]:
    """Yield the fields of each row of a file, and exit at a row that cannot be read."""
    for row in read_rows(path, lambda row: row.fields):
        if isinstance(row, BadRow):
            raise SystemExit(str(row))
        yield row


def word_problems(count: int) -> list[str]:
    """Generate problems of one or two steps, which is the size of those in the public sets."""
    made = _generated("word-problems", count, "--steps", "1-2")
    return list(dict.fromkeys(row["problem"] for row in made))


def functions(count: int) -> list[tuple[str, str]]:
    """Generate textbook functions in SymPy's syntax, each with its variable."""
    made = _generated("derivatives", count, "--tier", "1")
    return [(row["expression"], row["variable"]) for row in made]


def _generated(kind: str, count: int, *options: str) -> list[Any]:
    with tempfile.TemporaryDirectory() as folder:
        command = ["generate", kind, "--seed", "1", "--count", str(count), "--out", folder]
        call = [sys.executable, "-m", "core", *command, *options]
        subprocess.run(call, stdout=subprocess.DEVNULL, check=True)
        (file,) = Path(folder).glob("*.jsonl")
        return list(rows(file))


def answer_pairs(count: int) -> list[tuple[str, str]]:
    """Make golds in the style of MATH, each with a response. Every other response is wrong."""
    random, golds = Random(1), {}
    while len(golds) < count:
        (form,) = random.choices([*_FORMS], [*_FORMS.values()])
        golds[re.sub("#", lambda _: str(random.randint(2, 99)), form)] = None
    # The thin space keeps an equal answer from being matched as mere text.
    return [
        (gold, rf"So the answer is $\boxed{{{_change_a_digit(gold) if n % 2 else gold}\,}}$.")
        for n, gold in enumerate(golds)
    ]


def _change_a_digit(gold: str) -> str:
    return re.sub(r"[0-9](?=[^0-9]*$)", lambda digit: str(int(digit[0]) % 9 + 1), gold)


def long_story(seed: int, sentences: int) -> str:
    """Write a story in which two people gain, lose and pass on one kind of thing."""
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
    """Write a story in which one person buys one thing after another."""
    random = Random(seed)
    name = random.choice(_NAMES)
    bought = (
        f"{name} buys {random.randrange(2, 10)} {random.choice(_GOODS)} "
        f"for ${random.randrange(2, 10)}."
        for _ in range(sentences - 2)
    )
    question = f"How much money does {name} have left?"
    return " ".join([f"{name} has ${10 * sentences}.", *bought, question])
