"""Times core against other tools, and against itself on longer inputs, for docs/results.md.

    python -m benchmarks.speed [NAME ...]

Each comparison runs in a new process, so that no cache is warm from another. Its two sides take
turns on each input, so that a busy moment slows both.
"""

import argparse
import json
import logging
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import core
from benchmarks import inputs

Seconds = tuple[float, float]  # for one input, on each side


def in_turns(
    first: Callable[[Any], object],
    second: Callable[[Any], object],
    items: Sequence[Any],
    clock: Callable[[], float] = time.process_time,
) -> Seconds:
    """Return each side's mean time. The first item only warms both up, and is not counted."""
    warm_up, *timed = items
    first(warm_up)
    second(warm_up)
    seconds = [0.0, 0.0]
    for item in timed:
        for side, work in enumerate((first, second)):
            start = clock()
            work(item)
            seconds[side] += clock() - start
    return seconds[0] / len(timed), seconds[1] / len(timed)


def grading(count: int = 1_000) -> Seconds:
    """Grade boxed answers with core, and with math-verify's defaults."""
    from math_verify import parse, verify

    logging.disable(logging.WARNING)
    loads_units = r"\sqrt{2} \text{ m}", r"\boxed{100 \cdot 2^{0.5} \text{ cm}}"
    return in_turns(
        lambda pair: core.grade(*pair),
        lambda pair: verify(parse(rf"\boxed{{{pair[0]}}}"), parse(pair[1])),
        [loads_units, *inputs.answer_pairs(count)],
    )


def differentiating(count: int = 60) -> Seconds:
    """Differentiate and check the result, with core and with SymPy's `diff` and `simplify`.

    SymPy is handed its trees ready made, while our time includes reading and printing.
    """
    import sympy
    from sympy.core.cache import clear_cache

    functions = [("sin(x)/x", "x"), *inputs.functions(count)]
    trees = {f: sympy.sympify([*f, core.differentiate(*f).text]) for f in functions}

    def with_sympy(function: tuple[str, str]) -> None:
        clear_cache()
        tree, variable, answer = trees[function]
        sympy.simplify(tree.diff(variable) - answer)

    return in_turns(lambda function: core.differentiate(*function), with_sympy, functions)


def two_processes(count: int = 1_200) -> Seconds:
    """Solve a file on two processes and on one. This is time on the clock, so idle the machine."""
    lines = [json.dumps({"problem": text}) + "\n" for text in inputs.word_problems(count)]
    with tempfile.TemporaryDirectory() as folder:
        short, whole = Path(folder, "short.jsonl"), Path(folder, "whole.jsonl")
        short.write_text(lines[0])
        whole.write_text("".join(lines))

        def solve(jobs: int, file: Path) -> None:
            call = [sys.executable, "-m", "core", "solve", "--file", file, "--jobs", str(jobs)]
            subprocess.run(call, capture_output=True, check=True)

        files = [short, whole]
        return in_turns(partial(solve, 2), partial(solve, 1), files, time.perf_counter)


def long_stories(story: Callable[[int, int], str], sentences: int = 50) -> Seconds:
    """Solve stories of ten times this many sentences, and stories of this many."""

    def solve(length: int, seed: int) -> None:
        if refusal := core.solve(story(seed, length)).refusal:
            raise ValueError(f"a refusal would flatter the time: {refusal.message}")

    return in_turns(partial(solve, 10 * sentences), partial(solve, sentences), range(5))


def long_chains(questions: int = 200, depth: int = 15) -> Seconds:
    """Solve ChainMath prompts of ten times this count and depth, and prompts of this size."""
    seeds = range(4)
    prompts = {
        (times, seed): core.generate_chainmath(seed, count=times * questions, depth=times * depth)
        for times in (1, 10)
        for seed in seeds
    }

    def solve(times: int, seed: int) -> None:
        if core.solve_chain(prompts[times, seed].prompt).refused:
            raise ValueError("a refusal would flatter the time")

    return in_turns(partial(solve, 10), partial(solve, 1), seeds)


COMPARISONS: dict[str, tuple[str, Callable[[], Seconds]]] = {
    "grade": ("grading, against math-verify", grading),
    "diff": ("derivatives, against SymPy", differentiating),
    "jobs": ("--jobs 2, against one process", two_processes),
    "story": ("500 sentences, against 50", partial(long_stories, inputs.long_story)),
    "purchases": ("500 purchases, against 50", partial(long_stories, inputs.purchases)),
    "chain": ("2,000 questions, against 200", long_chains),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("names", nargs="*", help=f"some of {', '.join(COMPARISONS)}")
    names = parser.parse_args().names or [*COMPARISONS]
    if unknown := set(names) - COMPARISONS.keys():
        parser.error(f"there is no comparison {min(unknown)!r}")
    print(f"Python {platform.python_version()} on {platform.machine()}")
    for name in names:
        title, measure = COMPARISONS[name]
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            ours, theirs = process.submit(measure).result()
        ratio = (
            f"{theirs / ours:5.1f}× as fast" if ours < theirs else f"{ours / theirs:5.1f}× the time"
        )
        print(f"{title:32}{ratio:17}{1000 * ours:.2f} against {1000 * theirs:.2f} ms", flush=True)


if __name__ == "__main__":
    main()
