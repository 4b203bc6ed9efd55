"""Runs the same work in this checkout and in another, and prints the ratios of CPU time.

    python -m benchmarks.revisions REVISION_OR_FOLDER [--only NAME ...] [--problems FILE]

Both sides use this environment's libraries. They take turns, each time in a new process, and the
quickest turn of each counts, since a busy machine only ever adds time. Refusing is quicker than
answering, so the table also says how many inputs each side answered or accepted.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks import inputs

HERE = Path(__file__).resolve().parent.parent
NAMES = ("solve", "grade", "diff", "chain", "start")
QUESTIONS_IN_A_CHAIN = 200

# These load the grammar and the units, which only `start` is meant to count.
PROBLEM = "Hana had 4 feet of rope. She bought 24 inches more. How many feet does she have now?"
PAIR = r"\sqrt{2} \text{ m}", r"\boxed{100 \cdot 2^{0.5} \text{ cm}}"


class Timing(NamedTuple):
    seconds: float
    succeeded: int


def checkout(other: str, scratch: Path) -> Path:
    """Return the folder `other`, or else unpack the git revision of that name."""
    if Path(other, "core", "__init__.py").is_file():
        return Path(other).resolve()
    archive = scratch / "other.zip"
    if subprocess.run(["git", "archive", "--output", archive, other], cwd=HERE).returncode:
        raise SystemExit(f"{other} is neither a checkout of core nor a git revision")
    shutil.unpack_archive(archive, scratch / "other")
    return scratch / "other"


def calls_of(name: str, count: int, problems: Path | None) -> list[tuple[object, ...]]:
    """Return the arguments of each call of a workload. The first only warms it up."""
    match name:
        case "solve" if problems:
            return [(PROBLEM,), *((row["problem"],) for row in inputs.rows(problems))]
        case "solve":
            return [(text,) for text in (PROBLEM, *inputs.word_problems(count))]
        case "grade":
            return [PAIR, *inputs.answer_pairs(count)]
        case "diff":
            return [("sin(x)/x", "x"), *inputs.functions(count)]
        case "chain":
            return [(seed,) for seed in range(1 + max(1, count // QUESTIONS_IN_A_CHAIN))]
    return [(PROBLEM,), (PROBLEM,)]


def timed(name: str, calls: list[tuple[object, ...]], tree: Path, scratch: Path) -> Timing:
    """Run a workload once, in a new process that imports core from `tree`."""
    # Both sides keep their byte code, as an installed package does, but outside their folders.
    cache = os.environ.get("PYTHONPYCACHEPREFIX", str(scratch / "bytecode"))
    settings = {
        "PYTHONPATH": str(tree),
        "PYTHONPYCACHEPREFIX": cache,
        "PYTHONDONTWRITEBYTECODE": "",
    }

    def python(*arguments: object, text: str = "") -> str:
        call = [sys.executable, "-P", *map(str, arguments)]
        return subprocess.check_output(call, input=text, text=True, env=os.environ | settings)

    if name != "start":
        printed = python(HERE / "benchmarks/workloads.py", name, text=json.dumps(calls))
        return Timing(*json.loads(printed))
    for (problem,) in calls:
        before = _seconds_of_children()
        python("-m", "core", "solve", problem)
    return Timing(_seconds_of_children() - before, 1)


def _seconds_of_children() -> float:
    times = os.times()
    return times.children_user + times.children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("other", help="a git revision, or the folder of another checkout")
    parser.add_argument("--only", nargs="+", choices=NAMES, default=NAMES)
    parser.add_argument("--problems", type=Path, help="rows with a `problem`, for `solve`")
    parser.add_argument("--count", type=int, default=1_000, help="generated inputs of each kind")
    parser.add_argument("--turns", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        trees = HERE, checkout(options.other, scratch)
        print(f"{'work':6}{'inputs':>8}{'ms here':>10}{'ms there':>10}{'ratio':>8}  succeeded")
        for name in options.only:
            calls = calls_of(name, options.count, options.problems)
            turns = [[timed(name, calls, t, scratch) for t in trees] for _ in range(options.turns)]
            here, there = map(min, zip(*turns, strict=True))
            count = len(calls) - 1
            print(
                f"{name:6}{count:8}{1000 * here.seconds / count:10.2f}"
                f"{1000 * there.seconds / count:10.2f}{here.seconds / there.seconds:7.2f}×"
                f"  {here.succeeded} here, {there.succeeded} there",
                flush=True,
            )


if __name__ == "__main__":
    main()
