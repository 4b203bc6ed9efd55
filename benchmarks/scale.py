"""Measures a batch's memory and time on ten times the rows, for docs/results.md.

    python -m benchmarks.scale [--rows 100000] [--jobs 1] [solve] [audit] [grade]

Every row has its own id, name and numbers, so anything kept for a row or a word would show. Most
rows are quick to refuse or to grade, so that the batch itself is a large part of what is timed.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

COMMANDS = {"solve": ["solve", "--file"], "audit": ["audit"], "grade": ["grade", "--file"]}
FULL_ROW_EVERY = 50
MAXRSS_PER_MIB = 2**20 if sys.platform == "darwin" else 2**10


class Cost(NamedTuple):
    mebibytes: float  # the peak of the largest process
    seconds: float  # of CPU, in all processes


def row(number: int) -> dict[str, str]:
    name = "".join("bdfgklmnpr"[int(digit)] + "a" for digit in str(number)).title()
    story = f"{name} has {number + 2} pears. {name} eats 2 pears. How many pears does {name} have?"
    is_full = number % FULL_ROW_EVERY == 0
    return {
        "id": f"row-{number}",
        "problem": story if is_full else f"{name} {number}?",
        "answer": str(number),
        "gold": str(number),
        "response": rf"So \boxed{{{2 * number}/2}}." if is_full else str(number + number % 2),
    }


def write_rows(path: Path, count: int) -> Path:
    with path.open("w") as stream:
        stream.writelines(json.dumps(row(number)) + "\n" for number in range(count))
    return path


def cost(command: str, file: Path, rows: int, jobs: int) -> Cost:
    call = [sys.executable, "-m", "core", *COMMANDS[command], file, "--json", "--jobs", str(jobs)]
    with subprocess.Popen(call, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        printed = sum(1 for _ in process.stdout)
        _, status, usage = os.wait4(process.pid, 0)
    if status or printed != rows:
        raise SystemExit(f"{command} printed {printed:,} of {rows:,} rows; its status is {status}")
    return Cost(usage.ru_maxrss / MAXRSS_PER_MIB, usage.ru_utime + usage.ru_stime)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("commands", nargs="*", default=list(COMMANDS))
    parser.add_argument("--rows", type=int, default=100_000, help="in the smaller file")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    sizes = options.rows, 10 * options.rows
    print(f"{sizes[0]:,} rows, then {sizes[1]:,}")
    with tempfile.TemporaryDirectory() as folder:
        files = {size: write_rows(Path(folder, f"{size}.jsonl"), size) for size in sizes}
        for command in options.commands:
            few, many = (cost(command, files[size], size, options.jobs) for size in sizes)
            memory, time = (after / before for before, after in zip(few, many, strict=True))
            print(
                f"{command}: memory {few.mebibytes:.1f} to {many.mebibytes:.1f} MiB "
                f"({memory:.2f}x), CPU {few.seconds:.1f} to {many.seconds:.1f} s ({time:.1f}x)",
                flush=True,
            )


if __name__ == "__main__":
    main()
