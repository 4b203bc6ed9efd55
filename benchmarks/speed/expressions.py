"""Grading against math-verify, and differentiating against SymPy.

Each function returns our CPU seconds, theirs, and the count of inputs. The inputs are distinct, so
no cache of results helps, and the two sides take turns, so a busy machine slows both alike.
"""

import logging
import re
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from random import Random

import core
from core.derivatives.generator import TIERS, problems
from core.files.rows import BadRow, read_rows
from core.grading import gold_of

Timing = tuple[float, float, int]

_GOLDS, _FUNCTIONS, _TURN = 1_000, 60, 100

# The forms of MATH's distinct answers, each with about its share of them in percent.
_FORMS = {
    "#": 16, "###": 12, "-##": 4, "#.#": 5, r"\frac{#}{#}": 20, r"-\frac{#}{#}": 4,
    r"#\sqrt{#}": 4, r"#+#\sqrt{#}": 2, r"\frac{#\sqrt{#}}{#}": 3, r"#\pi": 2, r"\frac{#\pi}{#}": 1,
    "(#,-#)": 5, r"\left(\frac{#}{#},#\right)": 2, r"(-\infty,#]\cup[##,\infty)": 2, "#,-#": 2,
    "#x^2-#x+#": 4, "(#x+#)(x-#)": 1, "y=#x+#": 1, "#-#i": 2, r"#^\circ": 2, r"\$#.#": 1,
    r"#\text{ cm}": 2, r"\begin{pmatrix}#&-#\\#&#\end{pmatrix}": 3,
}  # fmt: skip


def grading(math_data: Path | None = None) -> Timing:
    """Grade boxed answers, every other one of them changed: MATH's, or others in its style."""
    from math_verify import parse, verify

    logging.disable(logging.WARNING)
    golds = _math_golds(math_data) if math_data else _made_golds()
    pairs = [
        # The thin space keeps an equal answer from being matched as mere text.
        (gold, rf"So the answer is $\boxed{{{_changed(gold) if n % 2 else gold}\,}}$.")
        for n, gold in enumerate(golds)
    ]

    def theirs(gold: str, response: str) -> object:
        return verify(parse(rf"\boxed{{{gold}}}"), parse(response))

    seconds = [0.0, 0.0]
    for side in (core.grade, theirs):  # loads what is lazy
        side(r"\sqrt{2} \text{ m}", r"\boxed{100 \cdot 2^{0.5} \text{ cm}}")
    for start in range(0, len(pairs), _TURN):
        for place, side in enumerate((core.grade, theirs)):
            seconds[place] += sum(_timed(side, *pair) for pair in pairs[start : start + _TURN])
    return seconds[0], seconds[1], len(pairs)


def differentiating() -> Timing:
    """SymPy is handed both trees ready made, while our time includes reading and printing."""
    import sympy
    from sympy.core.cache import clear_cache

    def check(function: sympy.Expr, variable: str, answer: sympy.Expr) -> object:
        return sympy.simplify(function.diff(sympy.Symbol(variable)) - answer)

    core.differentiate("sin(x)/x")
    sympy.simplify("sin(x)**2 + cos(x)**2")
    ours = theirs = 0.0
    for problem in islice(problems(1, TIERS[:1]), _FUNCTIONS):
        start = time.process_time()
        text = core.differentiate(problem.expression, problem.variable).text
        ours += time.process_time() - start
        function, answer = sympy.sympify(problem.expression), sympy.sympify(text)
        clear_cache()
        theirs += _timed(check, function, problem.variable, answer)
    return ours, theirs, _FUNCTIONS


def _timed(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def _math_golds(path: Path) -> list[str]:
    golds = {}
    for row in read_rows(path, lambda row: row.fields):
        if isinstance(row, BadRow):
            raise ValueError(str(row))
        golds[gold_of(row["solution"], row["problem"])] = None
    distinct = [gold for gold in golds if gold]
    return Random(1).sample(distinct, min(_GOLDS, len(distinct)))


def _made_golds() -> list[str]:
    random, golds = Random(1), {}
    while len(golds) < _GOLDS:
        (form,) = random.choices([*_FORMS], [*_FORMS.values()])
        golds[re.sub("#", lambda _: str(random.randint(2, 99)), form)] = None
    return [*golds]


def _changed(gold: str) -> str:
    """Change the last digit, or else add one."""
    changed, count = re.subn(r"[0-9](?=[^0-9]*$)", lambda d: str(int(d[0]) % 9 + 1), gold)
    return changed if count else f"{gold}+1"
