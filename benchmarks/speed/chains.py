"""How the time of a chain grows with its length. Run it for generating, solving and scoring."""

import json
import time
from collections.abc import Callable

import core
from core.chainmath.generator.benchmark import COUNT, DEPTH

Work = Callable[[], object]

_TURNS = 3  # the two lengths take turns, so that a busy moment slows both


def generating(seed: int, times: int) -> Work:
    return lambda: core.generate_chainmath(seed, count=COUNT * times, depth=DEPTH * times)


def solving(seed: int, times: int) -> Work:
    prompt = generating(seed, times)().prompt

    def solve() -> None:
        if len(core.solve_chain(prompt).answers) != COUNT * times:
            raise AssertionError("a refused question would flatter the time")

    return solve


def scoring(seed: int, times: int) -> Work:
    """Every answer is wrong, which is the most work: each question is worked again."""
    key = generating(seed, times)().key
    answers = [{"id": entry["id"], "answer": entry["answer"] + 2} for entry in key["answers"]]
    return lambda: core.score_chain(json.dumps({"answers": answers}), key)


def scaling(task: Callable[[int, int], Work] = solving) -> tuple[float, float]:
    """Return the CPU seconds for a usual chain, and for one with ten times its count and depth.

    The usual is the mean of ten seeds, so that both figures rest on as many questions.
    """
    task(0, 1)()
    usual = longer = 0.0
    for turn in range(_TURNS):
        usual += sum(_seconds(task(10 * turn + seed, 1)) for seed in range(1, 11)) / 10
        longer += _seconds(task(100 + turn, 10))
    return usual / _TURNS, longer / _TURNS


def _seconds(work: Work) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def long_chains() -> tuple[float, float, int]:
    usual, longer = scaling()
    return longer, usual, 1


if __name__ == "__main__":
    for task in (generating, solving, scoring):
        usual, longer = scaling(task)
        print(f"{task.__name__}: {usual:.3f} s, and {longer:.2f} s ({longer / usual:.1f}×)")
