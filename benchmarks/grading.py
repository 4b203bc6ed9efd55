"""Measures the grader for docs/results.md, beside math-verify if that is installed.

    python -m benchmarks.grading --math test.jsonl PAIRS.jsonl ...

Each PAIRS file has rows {gold, response, equal}. `--math` is the MATH test set as JSON Lines,
and `--golds` has rows {gold}.
"""

import argparse
import logging
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from benchmarks.inputs import rows
from core.grading import Verdict, gold_of, grade
from core.grading.grader import SAME_VALUE

Accepts = Callable[[str, str], bool]


def graders() -> dict[str, Accepts]:
    found: dict[str, Accepts] = {"core": lambda g, r: grade(g, r).verdict == "correct"}
    with suppress(ImportError):
        from math_verify import parse, verify

        logging.disable(logging.WARNING)

        def accepts(gold: str, response: str) -> bool:
            # It looks for mathematics only between delimiters, so a bare gold is given a box.
            is_delimited = re.search(r"(?<!\\)\$|\\boxed", gold)
            return bool(verify(parse(gold if is_delimited else boxed(gold)), parse(response)))

        found["math-verify"] = accepts
    return found


def boxed(answer: str) -> str:
    return rf"\boxed{{{answer}}}"


def changed_copies(gold: str) -> Iterator[str]:
    """Change each number in turn by one in its last digit, or else the last letter."""
    numbers = list(re.finditer(r"[0-9](?![0-9])", gold))
    for digit in numbers:
        other = 8 if digit[0] == "9" else int(digit[0]) + 1
        yield f"{gold[: digit.start()]}{other}{gold[digit.end() :]}"
    if not numbers:
        is_words = re.search(r"[A-Za-z](?=[).]*\}[).]*$)", gold)
        yield re.sub(r"[A-Za-z](?=[^A-Za-z]*$)", "Q", gold) if is_words else f"{gold}+1"


def score_pairs(path: Path, name: str, accepts: Accepts) -> None:
    results = [(row["equal"], accepts(row["gold"], row["response"])) for row in rows(path)]
    right, wrong = ([took for equal, took in results if equal == side] for side in (True, False))
    print(
        f"{path.name}, {name}: accepts {sum(right)} of {len(right)} right answers "
        f"and {sum(wrong)} of {len(wrong)} wrong ones"
    )


def score_golds(golds: list[str], name: str, accepts: Accepts) -> None:
    themselves = sum(accepts(gold, boxed(gold)) for gold in golds)
    copies = [(gold, copy) for gold in golds for copy in changed_copies(gold)]
    taken = [pair for pair in copies if accepts(pair[0], boxed(pair[1]))]
    print(
        f"MATH, {name}: {themselves} of {len(golds)} golds equal themselves, "
        f"and {len(taken)} of {len(copies)} changed copies are accepted"
    )
    for gold, copy in taken[:10]:
        print(f"    {copy} for {gold}")


def count_understood(golds: list[str]) -> None:
    """The thin space keeps the two texts from being equal, so that each is read."""
    understood = sum(grade(gold, boxed(gold + r"\,")).reason == SAME_VALUE for gold in golds)
    print(f"MATH, core: {understood} of {len(golds)} golds are read, and not matched as text")


def score_solutions(problems: list[Any], golds: list[str]) -> None:
    pairs = zip(golds, problems, strict=True)
    taken = sum(grade(gold, row["solution"]).verdict == "correct" for gold, row in pairs)
    print(f"MATH, core: {taken} of {len(golds)} solutions stand by their own gold")


def count_read(path: Path) -> None:
    verdicts = [grade(row["gold"], boxed("0")).verdict for row in rows(path)]
    read = len(verdicts) - verdicts.count(Verdict.BAD_GOLD)
    print(f"{path.name}, core: {read} of {len(verdicts)} golds are read")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", nargs="*", type=Path)
    parser.add_argument("--math", type=Path)
    parser.add_argument("--golds", type=Path)
    arguments = parser.parse_args()
    problems = list(rows(arguments.math)) if arguments.math else []
    golds = [gold_of(row["solution"], row["problem"]) or "" for row in problems]
    for name, accepts in graders().items():
        if golds:
            score_golds(golds, name, accepts)
        for path in arguments.pairs:
            score_pairs(path, name, accepts)
    if golds:
        count_understood(golds)
        score_solutions(problems, golds)
    if arguments.golds:
        count_read(arguments.golds)


if __name__ == "__main__":
    main()
