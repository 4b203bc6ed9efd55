"""Puts simulated stories to the engine: `python -m tests.engine.worlds --stories 1000`."""

import argparse
import sys

from tests.engine.worlds.trial import trial

parser = argparse.ArgumentParser(prog="python -m tests.engine.worlds", description=__doc__)
parser.add_argument("--stories", type=int, default=2_000)
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--show", type=int, default=20, help="how many wrong answers to print")
arguments = parser.parse_args()

outcome = trial(arguments.seed, arguments.stories)
for fault in [*outcome.wrong[: arguments.show], *outcome.crashes[: arguments.show]]:
    print(fault)
print(
    f"answered {outcome.right + len(outcome.wrong)}, refused {outcome.refused}, "
    f"wrong {len(outcome.wrong)}, faults of the engine {len(outcome.crashes)}"
)
sys.exit(bool(outcome.wrong or outcome.crashes))
