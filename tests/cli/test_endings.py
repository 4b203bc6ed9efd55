"""Whatever stops a command, it leaves no traceback, no process and no part of a file."""

import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from core.common.errors import InputError
from core.evals.run import main as run_lane
from core.files.output import append_line

ROOT = Path(__file__).parents[2]
GENERATE = "generate word-problems --seed 1 --count 1000000 --out ."


@pytest.fixture
def start(tmp_path):
    """Start a command as a shell does, in a group of its own."""
    started = []

    def start(command, most_bytes=None, **streams):
        def prepare():
            # A test run started in the background would otherwise pass on an ignored SIGINT.
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            if most_bytes:
                resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))

        process = subprocess.Popen(
            [sys.executable, "-B", "-m", "core", *command.split()],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(ROOT)},
            start_new_session=True,
            preexec_fn=prepare,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams,
        )
        started.append(process)
        return process

    yield start
    for process in started:
        with process:
            process.kill()


def ending(process):
    """Workers share standard error, so it ends only once they all have."""
    error = process.communicate(timeout=120)[1]
    return process.returncode, error.decode()


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


@pytest.fixture
def older_set(tmp_path):
    for name in ("problems.jsonl", "settings.json"):
        (tmp_path / name).write_text("old")
    return contents(tmp_path)


@pytest.fixture
def pairs(tmp_path):
    (tmp_path / "pairs.jsonl").write_text('{"gold": "1", "response": "1"}\n' * 50_000)
    return "pairs.jsonl"


@pytest.mark.parametrize(
    ("jobs", "send", "number", "status"),
    [
        (1, os.killpg, signal.SIGINT, 130),
        (2, os.killpg, signal.SIGINT, 130),
        (2, os.killpg, signal.SIGTERM, 143),
        (2, os.kill, signal.SIGTERM, 143),
    ],
    ids=["ctrl-c", "ctrl-c in a pool", "term to the group", "term to the parent"],
)
def test_a_signal_leaves_the_older_files(start, tmp_path, older_set, jobs, send, number, status):
    process = start(f"{GENERATE} --force --jobs {jobs}")
    while not any(path.stat().st_size > 2000 for path in tmp_path.iterdir()):
        assert process.poll() is None
        time.sleep(0.02)
    send(process.pid, number)
    assert (*ending(process), contents(tmp_path)) == (status, "", older_set)


def test_workers_do_not_outlive_a_killed_parent(start, pairs):
    process = start(f"grade --file {pairs} --jobs 2")
    process.stdout.readline()
    process.kill()
    assert ending(process) == (-9, "")


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_closed_pipe_ends_quietly(start, pairs, jobs):
    process = start(f"grade --file {pairs} --jobs {jobs}")
    process.stdout.readline()
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("command", ["grade --help", "grade --file pairs.jsonl --jobs 2"])
def test_output_to_a_full_disk_is_an_error_message(start, pairs, command):
    with Path("/dev/full").open("wb") as full:
        process = start(command, stdout=full)
    status, error = ending(process)
    assert (status, error.count("\n"), "No space left on device" in error) == (2, 1, True)


def test_a_set_that_does_not_fit_leaves_the_older_one(start, tmp_path, older_set):
    found = *ending(start(f"{GENERATE} --force --jobs 2", most_bytes=5000)), contents(tmp_path)
    assert found == (2, "error: cannot write problems.jsonl: File too large\n", older_set)


def test_a_report_is_not_replaced_without_its_page(tmp_path):
    (tmp_path / "report.json").write_text("old")
    (tmp_path / "report.html").mkdir()
    with pytest.raises(SystemExit, match="2"):
        run_lane(["math_bounded_grammar/v1", "--limit", "1", "--out", str(tmp_path)])
    (tmp_path / "report.html").rmdir()
    assert contents(tmp_path) == {"report.json": "old"}


def test_a_journal_keeps_no_line_that_did_not_reach_the_disk(tmp_path, monkeypatch):
    append_line(tmp_path / "journal", b"first\n")
    monkeypatch.setattr(os, "fsync", lambda _: os.close(-1))  # an OSError, as on a full disk
    with pytest.raises(InputError, match="cannot write"):
        append_line(tmp_path / "journal", b"second\n")
    assert contents(tmp_path) == {"journal": "first\n"}
