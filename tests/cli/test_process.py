"""The command as a process: pipes, terminals, signals, locales and workers."""

import json
import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SOLVE = [sys.executable, "-m", "core", "solve", "--grammar", "v1"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": ROOT}


def story(pears):
    return f"Zoë has {pears} pears. Zoë eats 2 pears. How many pears does Zoë have?"


def rows(count):
    return "".join(json.dumps({"problem": story(n)}) + "\n" for n in range(count)).encode()


@pytest.fixture
def long_file(tmp_path):
    (tmp_path / "long.jsonl").write_bytes(rows(20_000))
    return tmp_path / "long.jsonl"


def test_text_from_standard_input():
    done = subprocess.run([*SOLVE, "-"], input=story(9).encode(), **PIPES)
    assert (done.returncode, done.stdout.split(b"\n")[0]) == (0, b"Answer: 7 pears")


def test_output_depends_on_neither_workers_nor_locale_nor_hash_seed():
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    first, second = (
        subprocess.run(
            [*SOLVE, "--file", "-", "--json", "--jobs", jobs],
            input=rows(150) + b"bad\n" + rows(150),
            env=os.environ | locale | {"PYTHONHASHSEED": jobs},
            **PIPES,
        ).stdout
        for jobs, locale in (("1", {"LC_ALL": "C.UTF-8"}), ("2", ascii_only))
    )
    assert first == second
    assert [json.loads(line)["id"] for line in first.splitlines()] == list(range(1, 302))


def test_a_row_is_answered_before_the_input_ends():
    with subprocess.Popen([*SOLVE, "--file", "-"], stdin=subprocess.PIPE, **PIPES) as process:
        process.stdin.write(json.dumps({"problem": story(9)}).encode() + b"\n")
        process.stdin.flush()
        assert process.stdout.readline() == b"1: 7 pears\n"
        process.communicate()


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_closed_pipe_ends_quietly(long_file, jobs):
    with subprocess.Popen([*SOLVE, "--file", long_file, "--jobs", jobs], **PIPES) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_ends_quietly(long_file, jobs):
    with subprocess.Popen(
        [*SOLVE, "--file", long_file, "--jobs", jobs],
        start_new_session=True,
        # A test run started in the background would otherwise pass on an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **PIPES,
    ) as process:
        for _ in range(200):
            process.stdout.readline()
        os.killpg(process.pid, signal.SIGINT)  # as a terminal does: the workers get it too
        _, err = process.communicate()
    assert (process.returncode, err.strip()) == (130, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_an_error_message():
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run([*SOLVE, story(9)], **PIPES | {"stdout": full})
    assert done.returncode == 2
    assert done.stderr == b"error: cannot write the output: No space left on device\n"


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_no_color_is_set(no_color, coloured):
    screen, device = pty.openpty()
    environment = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    subprocess.run([*SOLVE, "Ann [/b] pears."], env=environment, **PIPES | {"stdout": device})
    shown = os.read(screen, 4096)
    os.close(device)
    os.close(screen)
    assert b"Ann [/b] pears." in shown
    assert (b"\x1b[" in shown) == coloured


def test_help_loads_nothing_heavy():
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "core", "--help"], **PIPES)
    loaded = {line.split("|")[-1].strip() for line in done.stderr.decode().splitlines()}
    assert "click" in loaded
    assert loaded.isdisjoint({"lark", "pint", "networkx", "core.pipeline"})
