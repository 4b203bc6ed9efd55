"""Fuzzes grading and differentiating. An input is a mode's letter, a gold, NUL, and a response.

Nothing here or in `core` catches every exception, so any internal fault stops the run.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from random import Random

import atheris
import harness

from core.common import limits

# Instrumented code is several times slower, and a check makes several calls. With the budgets cut
# to match, an input is slow only if it finds work that is not counted.
limits.ARITHMETIC_STEPS //= 8
limits.CALCULUS_STEPS //= 8

with harness.instrumented():
    from core.common.canonical import json_line
    from core.common.errors import Code
    from core.derivatives import differentiate, grade_derivative
    from core.expr.equality import Comparer
    from core.expr.errors import UndecidedError, UndefinedError, UnreadableError
    from core.expr.notation import load_notation
    from core.expr.printer import to_latex
    from core.expr.reader import read
    from core.expr.tree import is_scalar
    from core.grading import grade

TESTS = Path(__file__).parent.parent / "tests"


def check(data: bytes) -> None:
    text = harness.text_of(data)
    first, _, second = text[1:].partition("\0")
    if mode := _MODES.get(text[:1]):
        mode(first, second)


def check_response(gold: str, response: str) -> None:
    json_line(grade(gold, response).to_json())


def check_answer(gold: str, answer: str) -> None:
    """No answer differs from itself. The thin space keeps it from being matched as mere text."""
    json_line(grade(gold, _boxed(answer)).to_json())
    found = grade(answer, _boxed(answer + r"\,"))
    is_whole = found.extracted == answer + r"\," and "box" not in answer and "####" not in answer
    assert found.verdict != "incorrect" or not is_whole, found


def check_printing(text: str, _: str) -> None:
    """What is printed is read back with the same value, and from then on as the same tree."""
    try:
        tree = read(text)
    except (UnreadableError, UndecidedError):
        return
    if is_scalar(tree):
        with suppress(UndecidedError, UndefinedError):
            again = read(to_latex(tree))
            assert to_latex(read(to_latex(again))) == to_latex(again), to_latex(again)
            assert Comparer().same(tree, again), to_latex(tree)
            _check_sums(to_latex(tree))


def _check_sums(t: str) -> None:
    """Whatever t is, t + t - t is not wrong, and t + 1 is not right."""
    gold = f"0 + ({t})"
    assert grade(gold, _boxed(f"({t}) + ({t}) - ({t})")).verdict != "incorrect", t
    assert grade(gold, _boxed(f"1 + ({t})")).verdict != "correct", t


def check_derivative(expression: str, variable: str) -> None:
    """The rules agree with dual numbers, and the grader never faults our own derivative."""
    found = differentiate(expression, variable or None)
    json_line(found.to_json())
    if found.refusal:
        assert found.refusal.code is not Code.VERIFICATION_FAILED, found.refusal
    else:
        graded = grade_derivative(expression, variable or None, _boxed(found.latex))
        assert graded.verdict in ("correct", "undecided"), (found.latex, graded)


def check_attempt(expression: str, response: str) -> None:
    found = grade_derivative(expression, None, response)
    json_line(found.to_json())
    assert (found.point is not None) == (found.verdict == "incorrect")


_MODES = {
    "r": check_response,
    "a": check_answer,
    "p": check_printing,
    "d": check_derivative,
    "w": check_attempt,
}


def _boxed(answer: object) -> str:
    return rf"\boxed{{{answer}}}"


def _lines(name: str) -> list[str]:
    lines = (TESTS / name).read_text("utf-8").split("\n")
    return [line.replace("⏎", "\n") for line in lines if line and not line.startswith("#")]


def examples() -> Iterator[str]:
    for mode, name in (("a", "grading/answers.txt"), ("r", "grading/responses.txt")):
        for gold, *entries in (line.split(" ¦ ") for line in _lines(name)):
            yield from (f"{mode}{gold}\0{entry[2:]}" for entry in entries)
            yield f"p{gold}"
    for latex, python, *variable in (
        line.split(" ;; ") for line in _lines("derivatives/textbook.txt")
    ):
        yield from (f"p{latex}", f"d{latex}\0{''.join(variable)}", f"d{python}")
    for line in _lines("derivatives/responses.txt"):
        if line.startswith("@ "):
            function = line[2:].partition(" ;; ")[0]
        else:
            yield f"w{function}\0{line.partition(' ')[2]}"


def words() -> list[str]:
    prose = (r"\boxed{", r"\text{", "<think>", "</think>", "The answer is ", " or ", "wait, ")
    calculus = (r"\frac{d}{dx}", "y' = ", "f'(x)", "u = ")
    sizes = ("^{9^9}", "10^{300}", "e999", "e-999", r"\overline{", "_{16}", "9" * 40)
    return [*load_notation().meanings, *prose, *calculus, *sizes]


_VALUES = (
    *("0", "1", "2", "-1", "3", "0.5", "10", "10^{300}", "1e-99", "x", "x", "x", "y", "n", "a_1"),
    *("e", "i", r"\pi", r"\infty", r"\emptyset", r"\mathbb{R}", "3:45", "12_3", "A", "one", "yes"),
)
_FORMS = (
    *("#+#", "#-#", "# #", r"#\cdot #", "#/#", "-#", "(#)", "(#)^{#}", "#^#", r"\frac{#}{#}"),
    *(r"\sqrt{#}", r"\sqrt[#]{#}", "|#|", r"\log_{#}(#)", "e^{#}", "@(#)", "@ #", "@^2(#)", "(#)!"),
    *(r"\binom{#}{#}", r"\lfloor #\rfloor", "f(#)", r"#\pm #", "#=#", "#<#", r"#\ge #", "#, #"),
    *("# or #", "#:#", "(#,#)", "[#,#)", r"\{#\}", r"#\cup #", r"x\in #", r"#\%", "#°", "# cm"),
    *(r"\begin{pmatrix}#\\#\end{pmatrix}", r"\{x \mid #\}", r"\frac{d}{dx}(#)", "(#)'", r"#\ne #"),
)
_FUNCTIONS = sorted(
    {name for kind, name in load_notation().meanings.values() if kind == "FUNCTION"}
)
_LEAF = re.compile(rb"(?<![\\A-Za-z])(?:[0-9]+|[a-z](?![a-z]))")


def _expression(random: Random, levels: int) -> str:
    if not levels or random.random() < 0.2:
        return random.choice(_VALUES)
    form = random.choice(_FORMS).replace("@", random.choice(_FUNCTIONS))
    return re.sub("#", lambda _: _expression(random, levels - 1), form)


def mutate(data: bytes, longest: int, seed: int) -> bytes:
    """Changed bytes seldom parse, so half the time a number or a letter grows into a formula."""
    random, leaves = Random(seed), list(_LEAF.finditer(data[1:]))
    if not leaves or random.random() < 0.5:
        return bytes(atheris.Mutate(data, longest))
    start, end = random.choice(leaves).span()
    grown = _expression(random, random.randint(1, 3)).encode()
    return (data[: start + 1] + grown + data[end + 1 :])[:longest]


if __name__ == "__main__":
    harness.run(check, examples(), words=words(), longest=512, mutator=mutate)
