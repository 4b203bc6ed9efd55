"""Times one kind of work, in whichever core is on the path. `benchmarks.revisions` runs this.

It reads a JSON list of calls' arguments from standard input, and prints the CPU seconds and the
number of calls that succeeded. It uses only public names, so that it runs on any release.
"""

import json
import sys
import time

import core

WORKLOADS = {
    "solve": lambda text: core.solve(text).status == "solved",
    "grade": lambda gold, response: core.grade(gold, response).verdict == "correct",
    "diff": lambda function, variable: not core.differentiate(function, variable).refusal,
    "chain": lambda seed: not core.solve_chain(core.generate_chainmath(seed).prompt).refused,
}

if __name__ == "__main__":
    work = WORKLOADS[sys.argv[1]]
    warm_up, *calls = json.load(sys.stdin)
    work(*warm_up)
    start = time.process_time()
    succeeded = sum(work(*arguments) for arguments in calls)
    print(json.dumps([time.process_time() - start, succeeded]))
