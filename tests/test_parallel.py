"""A pool gives what `map` gives, reads only a little ahead, and survives no fault silently."""

import multiprocessing
import os
import pickle
import signal
from itertools import count, islice
from multiprocessing.connection import Connection

import pytest

from core import parallel
from core.common.errors import InputError
from core.engine.portable import Engine
from core.parallel import Workers

alone_and_pooled = pytest.mark.parametrize(
    "workers", [Workers(), Workers(2)], ids=["alone", "pool"]
)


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


@alone_and_pooled
def test_endless_items_are_read_only_a_little_ahead(workers):
    items = count()
    with workers.map(str, items) as results:
        assert list(islice(results, 60_000))[-1] == "59999"
    assert next(items) < 100_000


@alone_and_pooled
def test_results_before_a_fault_in_the_work_still_arrive(workers):
    found = []
    with pytest.raises(ValueError, match="'x'"), workers.map(int, "7" * 500 + "x77") as results:
        found.extend(results)
    assert found == [7] * 500


@alone_and_pooled
def test_results_before_a_fault_in_the_reading_still_arrive(workers):
    found = []
    items = map(int, "7" * 500 + "x77")
    with pytest.raises(ValueError, match="'x'"), workers.map(abs, items) as results:
        found.extend(results)
    assert found == [7] * 500


@pytest.mark.parametrize("work", [signal.raise_signal, os._exit], ids=["killed", "exited"])
def test_a_dead_worker_is_explained(work):
    with pytest.raises(InputError, match="was killed"), Workers(2).map(work, [9]) as results:
        next(results)


def die_while_sending(_item):
    def send_half(connection, data):
        connection._send(len(data).to_bytes(4) + bytes(data[: len(data) // 2]))
        signal.raise_signal(signal.SIGKILL)

    Connection._send_bytes = send_half


def test_a_worker_killed_in_the_middle_of_a_result_is_not_waited_for(monkeypatch):
    monkeypatch.setattr(multiprocessing, "get_start_method", lambda allow_none=False: "fork")
    monkeypatch.setattr(parallel, "_POLL_SECONDS", 0.01)
    with pytest.raises(InputError, match="was killed"):  # noqa: SIM117
        with Workers(2).map(die_while_sending, [1]) as results:
            next(results)


def test_heavy_items_are_read_less_far_ahead():
    items = iter([bytes(600_000)] * 200)
    with Workers(2).map(len, items) as results:
        assert list(islice(results, 50)) == [600_000] * 50
    assert len(list(items)) > 100


def test_a_grammar_travels_without_its_folder(tmp_path):
    page = tmp_path / "grammar.md"
    page.write_text("```grammar\nformat: 1\nextends: v1\n```\n```nouns\nquince\n```\n")
    sent = pickle.dumps(Engine(str(tmp_path)))
    page.unlink()
    assert pickle.loads(sent).solve("Al has 2 quinces. How many quinces does Al have?").value == 2


def test_jobs_and_a_scheduler_do_not_go_together():
    with pytest.raises(InputError, match="not both"):
        Workers(2, "127.0.0.1:8786")
