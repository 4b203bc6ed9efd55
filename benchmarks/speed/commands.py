"""Whole processes, in seconds on the clock."""

import json
import subprocess
import sys
import tempfile
import time
from compileall import compile_dir
from pathlib import Path
from statistics import median

import core
from benchmarks.speed.stories import english_problems

_CORE = [sys.executable, "-m", "core"]
_PROBLEM = "Hana had 4 feet of rope. She bought 24 inches more. How many feet does she have now?"


def start() -> tuple[float, float, int]:
    """`core solve` on one problem, and Python importing four of our libraries."""
    compile_dir(Path(core.__file__).parent, quiet=1)  # as pip did for those libraries
    importing = [sys.executable, "-c", "import lark, pint, networkx, orjson"]
    return *_medians([*_CORE, "solve", _PROBLEM], importing, runs=15), 1


def jobs() -> tuple[float, float, int]:
    """`core solve --file` on two processes, and on one."""
    problems = english_problems(seed=1, count=6_000)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "problems.jsonl")
        file.write_text("".join(json.dumps({"problem": text}) + "\n" for text in problems))
        solving = [*_CORE, "solve", "--file", str(file), "--json", "--jobs"]
        return *_medians([*solving, "2"], [*solving, "1"], runs=3), len(problems)


def _medians(first: list[str], second: list[str], runs: int) -> tuple[float, float]:
    firsts, seconds = zip(*((_seconds(first), _seconds(second)) for _ in range(runs)), strict=True)
    return median(firsts), median(seconds)


def _seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start
