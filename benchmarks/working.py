"""Measures the check of the working: what it flags, what it catches, and how its time grows.

    python benchmarks/working.py flags FILE      every slip in a file's solutions, to be read
    python benchmarks/working.py altered FILE    the share of altered results that are caught
    python benchmarks/working.py growth          the time for a response four times as long

FILE is JSON Lines with `solution` or `response`, and perhaps `problem`. `altered` takes GSM8K's
solutions, whose calculator notes, such as <<2+3=5>>, say where the results are.
"""

import argparse
import json
import re
import time
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from random import Random

from core.working import find_slips

# A note with an operator in it, and the result that the text then repeats.
RESULT = re.compile(r"<<([^=<>]*\d[-+*/][^=<>]*)=([\d.]+)>>(\d[\d,]*(?:\.\d+)?|\.\d+)")
NOTE = re.compile(r"<<[^<>]*>>")


def solutions(path: Path) -> Iterator[tuple[str, str]]:
    for line in path.read_text("utf-8").splitlines():
        row = json.loads(line)
        yield row.get("problem", ""), row.get("solution") or row["response"]


def flags(path: Path) -> None:
    counts = []
    for number, (problem, solution) in enumerate(solutions(path), 1):
        slips = find_slips(solution, problem)
        counts.append(len(slips))
        for slip in slips:
            print(f"line {number}: {slip}")
    print(f"{sum(counts)} slips, in {sum(map(bool, counts))} of {len(counts)} solutions")


def altered(path: Path) -> None:
    """Alter one result in each solution, and look for a slip that ends on it."""
    random, tried, with_notes, without_notes = Random(1), 0, 0, 0
    for problem, solution in solutions(path):
        if not (results := list(RESULT.finditer(solution))):
            continue
        found = random.choice(results)
        value = Decimal(found[3].replace(",", ""))
        changes = value + 1, value - 1, value + 10, value * 2, value + random.randint(2, 99)
        wrong = f"{random.choice([new for new in changes if new > 0 and new != value]):f}"
        start, rest = f"{solution[: found.start()]}<<{found[1]}={wrong}>>", solution[found.end() :]
        tried += 1
        with_notes += is_caught(problem, start + wrong, rest, len(wrong) + len(">>"))
        without_notes += is_caught(problem, NOTE.sub("", start) + wrong, NOTE.sub("", rest))
    print(f"with the notes: {with_notes} of {tried} ({with_notes / tried:.1%})")
    print(f"without them: {without_notes} of {tried} ({without_notes / tried:.1%})")


def is_caught(problem: str, start: str, rest: str, slack: int = 0) -> bool:
    """Say whether a slip holds the end of `start`, or stops at most `slack` short of it."""
    slips = find_slips(start + rest, problem)
    return any(slip.span.start < len(start) <= slip.span.end + slack for slip in slips)


def growth() -> None:
    def seconds(lines: int) -> float:
        steps = (f"Then he has {n} + {n + 7} = {2 * n + 7 + n % 2} figs." for n in range(lines))
        response, start = "\n".join(steps), time.process_time()
        find_slips(response)
        return time.process_time() - start

    seconds(10)  # loads what is lazy
    print(f"4 times the length takes {seconds(8_000) / seconds(2_000):.1f} times as long")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=("flags", "altered", "growth"))
    parser.add_argument("file", type=Path, nargs="?")
    arguments = parser.parse_args()
    if arguments.measure == "growth":
        growth()
    elif arguments.file is None:
        parser.error(f"{arguments.measure} needs a file")
    else:
        {"flags": flags, "altered": altered}[arguments.measure](arguments.file)


if __name__ == "__main__":
    main()
