"""A pool gives what `map` gives, reads only a little ahead, and survives no fault silently."""

import multiprocessing
import os
import pickle
import signal
from itertools import count, islice

import pytest

from core.batch import Engine, Workers
from core.batch.chunks import Cutter, Done
from core.common.errors import InputError

each_crew = pytest.mark.parametrize("workers", [Workers(), Workers(2)], ids=["alone", "pool"])


@pytest.fixture(autouse=True)
def no_worker_is_left():
    yield
    assert multiprocessing.active_children() == []


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_results_keep_their_order_however_processes_start(monkeypatch, method):
    monkeypatch.setattr(multiprocessing, "get_start_method", lambda allow_none=False: method)
    with Workers(2).map(abs, range(0, -3000, -1)) as results:
        assert list(results) == list(range(3000))


def test_items_and_results_larger_than_a_pipe_do_not_deadlock():
    with Workers(2).map(bytes.upper, [b"a" * 2**20] * 20) as results:
        assert [result == b"A" * 2**20 for result in results] == [True] * 20


@each_crew
def test_endless_items_are_read_only_a_little_ahead(workers):
    items = count()
    with workers.map(str, items) as results:
        assert list(islice(results, 60_000))[-1] == "59999"
    assert next(items) < 100_000


@each_crew
def test_results_before_a_fault_in_the_work_still_arrive(workers):
    found = []
    with pytest.raises(ValueError, match="'x'"), workers.map(int, "7" * 500 + "x77") as results:
        found.extend(results)
    assert found == [7] * 500


@each_crew
def test_results_before_a_fault_in_the_reading_still_arrive(workers):
    found = []
    items = map(int, "7" * 500 + "x77")
    with pytest.raises(ValueError, match="'x'"), workers.map(abs, items) as results:
        found.extend(results)
    assert found == [7] * 500


@pytest.mark.parametrize(
    ("work", "message"),
    [(signal.raise_signal, "killed, perhaps for want of memory"), (os._exit, "with status 9")],
    ids=["killed", "exited"],
)
def test_a_dead_worker_is_explained(work, message):
    with pytest.raises(InputError, match=message), Workers(2).map(work, [9]) as results:
        next(results)


def test_a_chunk_grows_with_quick_items_and_shrinks_with_slow_or_heavy_ones():
    cutter = Cutter([0] * 14 + [bytes(600_000)] * 9, seconds=1)
    sizes = [len(cutter.cut())]
    for results, seconds in ((2, 0.001), (8, 2), (4, 100), (100, 1)):
        cutter.learn(Done([None] * results, None, seconds))
        sizes.append(len(cutter.cut()))
    assert sizes == [1, 8, 4, 1, 2]


def test_a_grammar_travels_without_its_folder(tmp_path):
    page = tmp_path / "grammar.md"
    page.write_text("```grammar\nformat: 1\nextends: v1\n```\n```nouns\nquince\n```\n")
    sent = pickle.dumps(Engine(str(tmp_path)))
    page.unlink()
    assert pickle.loads(sent).solve("Al has 2 quinces. How many quinces does Al have?").value == 2


def test_jobs_and_a_scheduler_do_not_go_together():
    with pytest.raises(InputError, match="not both"):
        Workers(2, "127.0.0.1:8786")
