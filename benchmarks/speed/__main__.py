"""Measures the ratios of docs/speed.md: `make bench`, or `python -m benchmarks.speed [NAME ...]`.

Each comparison runs in a new process, so that no cache is warm from another.
"""

import argparse
import platform
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed import chains, commands, engine, expressions, stories


class Comparison(NamedTuple):
    what: str
    measure: Callable[[], tuple[float, float, int]]  # our seconds, the other's, and the inputs
    target: float
    is_speedup: bool  # or else the target is the most time that we may take


def comparisons(math_data: Path | None) -> dict[str, Comparison]:
    grading = partial(expressions.grading, math_data)
    story = partial(engine.long_stories, stories.long_story)
    purchases = partial(engine.long_stories, stories.purchases)
    return {
        "english": Comparison("English, against the same on Earley", engine.english, 10, True),
        "grade": Comparison("grading, against math-verify", grading, 10, True),
        "diff": Comparison("derivatives, against SymPy", expressions.differentiating, 20, True),
        "start": Comparison("core solve, against four imports", commands.start, 1.5, False),
        "jobs": Comparison("--jobs 2, against --jobs 1", commands.jobs, 1.7, True),
        "story": Comparison("a story ten times as long", story, 12, False),
        "purchases": Comparison("ten times as many purchases", purchases, 12, False),
        "chain": Comparison("a chain ten times as long", chains.long_chains, 12, False),
    }


def line(comparison: Comparison, ours: float, theirs: float, count: int) -> str:
    what, _, target, is_speedup = comparison
    ratio = theirs / ours if is_speedup else ours / theirs
    is_met = ratio >= target if is_speedup else ratio <= target
    result = f"{ratio:5.1f}× {'as fast' if is_speedup else 'the time':8}"
    verdict = f"target {target:g}×: {'met' if is_met else 'MISSED'}"
    each = f"{1000 * ours / count:.2f} against {1000 * theirs / count:.2f} ms"
    return f"{what:36} {result}  {verdict:20} {each}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("names", nargs="*", help=f"some of {', '.join(comparisons(None))}")
    parser.add_argument("--math", type=Path, help="MATH as JSON Lines, for its own answers")
    options = parser.parse_args()
    known = comparisons(options.math)
    if unknown := set(options.names) - known.keys():
        parser.error(f"there is no comparison {min(unknown)!r}")
    print(f"Python {platform.python_version()} on {platform.machine()}")
    for name in options.names or known:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            print(line(known[name], *process.submit(known[name].measure).result()), flush=True)


if __name__ == "__main__":
    main()
