"""`--scheduler`, on a real Dask cluster that is bound to 127.0.0.1."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import distributed
import pytest

from core import parallel
from core.cli import main, printing
from core.common.errors import InputError
from core.parallel import Workers

ROOT = Path(__file__).parents[1]
LOCAL = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
WORKER = """
import asyncio, sys, distributed

async def serve():
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    async with distributed.Worker(sys.argv[1], nthreads=1, **local) as worker:
        print("ready", flush=True)
        await worker.finished()

asyncio.run(serve())
"""


@pytest.fixture
def scheduler():
    """A scheduler with no workers, in a thread of this process."""
    settings = {"scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"}}
    with distributed.LocalCluster(n_workers=0, processes=False, **LOCAL, **settings) as local:
        yield local


@contextmanager
def worker_process(address, folder):
    environment = os.environ | {"PYTHONPATH": str(ROOT), "TMPDIR": str(folder)}
    call = [sys.executable, "-c", WORKER, address]
    with subprocess.Popen(call, cwd=folder, env=environment, stdout=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.kill()


def run(capfd, *arguments):
    with pytest.raises(SystemExit) as ended:
        main(list(map(str, arguments)))
    return ended.value.code, capfd.readouterr().out


def test_output_is_that_of_one_process_though_a_worker_is_killed_midway(
    scheduler, tmp_path, monkeypatch, capfd
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(parallel, "CLUSTER_CHUNK_SECONDS", 0)  # a row to a chunk: many are left
    monkeypatch.setattr(parallel, "WORKER_TIMEOUT", 300)  # for a busy machine
    monkeypatch.setattr(printing, "_FLUSH_SECONDS", 0)
    Path("mine").mkdir()
    Path("mine/grammar.md").write_text(
        "```grammar\nformat: 1\nextends: v1\n```\n```nouns\nquince\n```\n"
    )
    story = "Al has {} quinces. Al eats 2 quinces. How many quinces does Al have?"
    rows = [json.dumps({"problem": story.format(n)}) for n in range(60)]
    Path("rows.jsonl").write_text("\n".join([*rows[:30], "{", *rows[30:]]))
    command = "solve", "--file", "rows.jsonl", "--grammar", "mine", "--json"
    alone = run(capfd, *command)
    assert json.loads(alone[1].splitlines()[-1])["answer"] == "57"

    address, elsewhere = scheduler.scheduler_address, tmp_path / "elsewhere"
    elsewhere.mkdir()
    with worker_process(address, elsewhere) as doomed, worker_process(address, elsewhere) as other:
        assert doomed.stdout.readline() == other.stdout.readline() == b"ready\n"
        emit, written = printing.emit, []

        def emit_and_kill(data):
            emit(data)
            written.append(data)
            if len(written) == 10:
                doomed.kill()

        monkeypatch.setattr(printing, "emit", emit_and_kill)
        assert run(capfd, *command, "--scheduler", address) == alone
        assert doomed.wait(timeout=60) == -signal.SIGKILL


def test_the_command_that_the_docs_show(scheduler, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    scheduler.scale(1)
    page = (ROOT / "docs/reference.md").read_text("utf-8")
    (command,) = re.findall(r"^core (.* --scheduler) ", page, re.MULTILINE)
    run(capfd, "generate", "word-problems", "--seed", 1, "--count", 2, "--out", "fresh")
    status, out = run(capfd, *command.split(), scheduler.scheduler_address)
    assert (status, out.count('"status":"solved"')) == (0, 2)


def test_a_worker_with_other_code_is_refused(scheduler, monkeypatch):
    scheduler.scale(1)
    digests = iter(["ours"])
    monkeypatch.setattr(parallel, "_fingerprint", lambda: next(digests, "theirs"))
    with pytest.raises(InputError, match="lacks this version of core"):
        work(scheduler.scheduler_address)


def test_the_client_keeps_no_chunk_that_it_has_sent(scheduler, monkeypatch):
    scheduler.scale(1)
    clients, connect = [], parallel._connect
    monkeypatch.setattr(parallel, "_connect", lambda *a: clients.append(connect(*a)) or clients[0])
    with Workers(scheduler=scheduler.scheduler_address).map(abs, [-1]) as results:
        assert list(results) == [1]
        assert list(clients[0].scheduler_comm.recent_message_log) == []


def test_dasks_warning_about_mismatched_versions_is_shown(scheduler, monkeypatch):
    scheduler.scale(1)
    mismatch = {"warning": "Mismatched versions found", "error": ""}
    monkeypatch.setattr(distributed.versions, "error_message", lambda *_, **__: mismatch)
    with pytest.warns(distributed.versions.VersionMismatchWarning):
        assert work(scheduler.scheduler_address) == [1]


def test_a_cluster_without_workers_is_not_waited_for_for_ever(scheduler, monkeypatch):
    monkeypatch.setattr(parallel, "WORKER_TIMEOUT", 0)
    with pytest.raises(InputError, match="has had no worker"):
        work(scheduler.scheduler_address)


def test_a_scheduler_that_goes_away_is_reported(scheduler):
    with Workers(scheduler=scheduler.scheduler_address).map(abs, [1]) as results:
        scheduler.close()
        with pytest.raises(InputError, match="the connection was lost"):
            next(results)


@pytest.mark.parametrize("listens", [False, True], ids=["closed", "silent"])
def test_an_address_where_nothing_answers(monkeypatch, listens):
    monkeypatch.setattr(parallel, "SCHEDULER_TIMEOUT", 0.2)
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        if listens:
            held.listen()
        with pytest.raises(InputError, match="cannot reach a Dask scheduler at 127.0.0.1"):
            work(f"127.0.0.1:{held.getsockname()[1]}")


@pytest.mark.parametrize("address", ["", "127.0.0.1", "http://127.0.0.1:8787", "127.0.0.1:x"])
def test_what_is_not_an_address(address):
    with pytest.raises(InputError, match="an address such as"):
        work(address)


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"pip install '\.\[cluster\]'"):
        work("")


def work(address):
    with Workers(scheduler=address).map(abs, [-1]) as results:
        return list(results)
