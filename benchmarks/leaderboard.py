"""Simulates early stopping, for docs/results.md. The same seeds give the same figures.

python -m benchmarks.leaderboard [--trials N]
"""

import argparse
import math
from collections.abc import Callable
from fractions import Fraction
from random import Random
from statistics import mean

from core.evals.intervals import bounded_mean
from core.evals.leaderboard.martingale import bar_of, shuffled, stopping_point
from core.evals.leaderboard.permutation import ERROR_RATE, holm, p_values

RIVALS = (0.80, 0.77, 0.75, 0.72, 0.70, 0.60, 0.50)  # so the top 5 takes 70%
BEHIND = (0, 0.02, 0.05, 0.10, 0.20, 0.40)
RIGHT, WRONG = Fraction(1), Fraction(0)

Scores = list[Fraction]
Answer = Callable[[Random, list[float], float], Scores]


def right_or_wrong(random: Random, difficulty: list[float], share: float) -> Scores:
    """A run with exactly this score, which tends to miss the harder cases."""
    felt = [hardness + random.gauss(0, 0.7) for hardness in difficulty]
    limit = sorted(felt)[round(share * len(felt)) - 1]
    return [RIGHT if hardness <= limit else WRONG for hardness in felt]


def partial_credit(random: Random, difficulty: list[float], share: float) -> Scores:
    """Likewise, with 100 questions to a case."""
    questions = [hardness / 3 + random.gauss(0, 1) for hardness in difficulty for _ in range(100)]
    marks = right_or_wrong(random, questions, share)
    return [Fraction(marks[at : at + 100].count(RIGHT), 100) for at in range(0, len(marks), 100)]


def stops(answer: Answer, size: int, behind: float, trials: int) -> tuple[float, float]:
    """Return the share of runs that stop, and of requests saved. Each trial has its own order."""
    random, points = Random(f"{size}/{behind}"), []
    for trial in range(trials):
        if trial % 100 == 0:
            difficulty = [random.gauss(0, 1) for _ in range(size)]
            bar = bar_of([answer(random, difficulty, share) for share in RIVALS], 5)
            scores = answer(random, difficulty, RIVALS[4] - behind)
        order = shuffled(size, str(random.random()))
        points.append(stopping_point(bar, order, (scores[case] for case in order)) or size)
    return mean(point < size for point in points), 1 - mean(points) / size


def false_separations(draw: Callable[[Random, float], Fraction], size: int, trials: int) -> float:
    """The share of boards of five equally good runs on which any pair is separated."""
    random, count = Random(size), 0
    for _ in range(trials):
        eases = [random.random() for _ in range(size)]
        runs = [[draw(random, ease) for ease in eases] for _ in range(5)]
        count += min(holm(p_values(runs))) <= ERROR_RATE
    return count / trials


def coverage(size: int, trials: int) -> float:
    """The share of intervals that hold the mean, if a tenth of cases score 0, the rest 80-90."""
    random, count = Random(size), 0
    for _ in range(trials):
        marks = [random.randint(80, 90) * (random.random() >= 0.1) for _ in range(size)]
        low, high = bounded_mean([Fraction(mark, 100) for mark in marks])
        count += low <= Fraction(765, 1000) <= high
    return count / trials


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=2000)
    trials = parser.parse_args().trials
    print("cases, false stops, then requests saved when behind by", *BEHIND[1:])
    for answer, size in (
        *((right_or_wrong, size) for size in (100, 500, 5000)),
        *((partial_credit, size) for size in (5, 30)),
    ):
        false_stops, _ = stops(answer, size, 0, trials)
        saved = [stops(answer, size, gap, math.ceil(trials / 4))[1] for gap in BEHIND[1:]]
        print(answer.__name__, size, f"{false_stops:.1%}", *(f"{share:.0%}" for share in saved))
    for name, draw, size in (
        ("right_or_wrong", lambda random, ease: RIGHT if random.random() < ease else WRONG, 200),
        (
            "partial_credit",
            lambda random, ease: Fraction(int(50 * (ease + random.random())), 100),
            12,
        ),
    ):
        print("false separations", name, size, f"{false_separations(draw, size, trials):.1%}")
    for size in (3, 10, 100):
        print("coverage", size, f"{coverage(size, trials):.1%}")


if __name__ == "__main__":
    main()
