"""The statistics of the leaderboard, against enumeration, worked values and simulation."""

from fractions import Fraction
from itertools import combinations, product
from math import comb
from random import Random

import pytest

from core.evals.intervals import bounded_mean
from core.evals.leaderboard.martingale import bar_of, shuffled, stopping_point
from core.evals.leaderboard.permutation import fewest_cases, holm, p_values


def percents(*marks):
    return [Fraction(mark, 100) for mark in marks]


def p_value(first, second):
    return p_values([first, second])[0]


def stop(bar, scores, digest):
    order = shuffled(len(scores), str(digest))
    return stopping_point(bar, order, (scores[case] for case in order))


@pytest.mark.parametrize(
    ("wins", "losses", "expected"),
    [(0, 0, 1), (3, 3, 1), (5, 0, "2/32"), (0, 6, "2/64"), (9, 1, "22/1024"), (2, 8, "112/1024")],
)
def test_right_or_wrong_scores_get_the_exact_sign_test(wins, losses, expected):
    first, second = [1] * wins + [0] * losses + [1, 0], [0] * wins + [1] * losses + [1, 0]
    assert p_value(first, second) == Fraction(expected)


@pytest.mark.parametrize("seed", range(10))
def test_partial_scores_agree_with_trying_every_swap(seed):
    random = Random(seed)
    gaps = [50, *(random.randint(-30, 50) for _ in range(7))]
    swapped = [sum(signed) for signed in product(*((gap, -gap) for gap in gaps))]
    expected = Fraction(sum(abs(lead) >= abs(sum(gaps)) for lead in swapped), len(swapped))
    first, second = percents(*(50 + gap for gap in gaps)), percents(*[50] * 8)
    assert p_value(first, second) == p_value(second, first) == expected


def test_many_partial_scores_come_close_to_the_exact_count():
    gaps = [3] * 46 + [-3] * 34 + [7] * 48 + [-7] * 32
    ways = sum(
        comb(80, small) * comb(80, large)
        for small, large in product(range(81), repeat=2)
        if abs(3 * (2 * small - 80) + 7 * (2 * large - 80)) >= sum(gaps)
    )
    found = p_value(percents(*(50 + gap for gap in gaps)), percents(*[50] * 160))
    assert float(found) == pytest.approx(ways / 2**160, rel=0.05)


def test_holm_scales_by_the_comparisons_left_and_never_falls():
    assert holm(percents(4, 1, 3, 90)) == percents(9, 4, 9, 90)
    assert holm(percents(60, 70)) == [1, 1]


@pytest.mark.parametrize(("comparisons", "cases"), [(1, 6), (3, 7), (10, 9), (45, 11)])
def test_the_fewest_cases_that_can_separate_runs(comparisons, cases):
    assert fewest_cases(comparisons) == cases  # the least n with comparisons * 2 / 2**n <= 5%


def test_equal_runs_are_seldom_separated():
    random, boards = Random(1), []
    for _ in range(200):
        runs = [[random.getrandbits(1) for _ in range(100)] for _ in range(6)]
        boards.append(p_values(runs))
    assert sum(min(holm(found)) <= 0.05 for found in boards) <= 10
    assert sum(min(found) <= 0.05 for found in boards) > 30  # were their number not allowed for


@pytest.mark.parametrize("size", [1, 3, 10, 40])
@pytest.mark.parametrize("crashes", [0.02, 0.1, 0.5])
def test_the_interval_covers_a_skewed_mean(size, crashes):
    covered = 0
    for zeros in range(size + 1):
        low, high = bounded_mean(percents(*[0] * zeros, *[90] * (size - zeros)))
        if low <= 0.9 * (1 - crashes) <= high:
            covered += comb(size, zeros) * crashes**zeros * (1 - crashes) ** (size - zeros)
    assert covered >= 0.95


def test_the_interval_narrows_with_steady_scores_and_reaches_the_ends():
    low, high = bounded_mean(percents(*[48, 52] * 50))
    assert 0.47 < low < 0.5 < high < 0.53
    low, high = bounded_mean(percents(*[0, 100] * 50))
    assert 0.3 < low < 0.41 and 0.59 < high < 0.7
    assert bounded_mean(percents(*[0] * 5000))[0] == 0
    assert bounded_mean(percents(*[100] * 5000))[1] == 1


def test_the_bar_is_the_kth_best_total():
    bar = bar_of([[1, 0, 0], [1, 1, 1], [1, 1, 0], [1, 0, 0]], top=2)
    assert (bar.total, bar.ease) == (2, [1, 0.5, 0.25])


def test_the_order_is_a_shuffle_that_the_cases_fix():
    assert sorted(shuffled(50, "a")) == list(range(50))
    assert list(range(50)) != shuffled(50, "a") == shuffled(50, "a") != shuffled(50, "b")


@pytest.mark.parametrize(
    ("rival", "scores"),
    [
        ([1] * 70 + [0] * 30, [0] * 10 + [1] * 70 + [0] * 20),
        ([1] * 50 + [0] * 50, [0] * 50 + [1] * 50),
        (percents(*[10] * 30), percents(*[100] * 3, *[0] * 27)),
    ],
    ids=["like its rival", "its opposite", "skewed"],
)
def test_a_run_that_just_makes_the_top_is_seldom_stopped(rival, scores):
    bar = bar_of([rival], top=1)
    assert sum(scores) == bar.total
    assert sum(stop(bar, scores, trial) is not None for trial in range(400)) <= 20


def test_the_bound_holds_exactly_over_every_order_of_a_small_lane():
    bar, stopped = bar_of([[Fraction(3, 4)] * 16], top=1), 0
    for misses in combinations(range(16), 4):
        scores = [int(case not in misses) for case in range(16)]
        stopped += stopping_point(bar, range(16), scores) is not None
    assert 0 < stopped <= 0.05 * comb(16, 4)


def test_a_run_far_behind_is_stopped_long_before_that_is_certain():
    bar, scores = bar_of([[1] * 350 + [0] * 150], top=1), [1] * 250 + [0] * 250
    assert max(stop(bar, scores, trial) for trial in range(50)) < 150  # certain near case 300


def test_a_run_stops_once_the_bar_is_out_of_reach_but_not_at_its_last_case():
    bar = bar_of([[1, 1, 1, 1]], top=1)
    assert stopping_point(bar, range(4), [1, 0, 1, 1]) == 2
    assert stopping_point(bar, range(4), [1, 1, 1, 0]) is None
    assert stopping_point(bar_of([[0] * 50], top=1), range(50), [0] * 50) is None
