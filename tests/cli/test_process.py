"""The command as a process: pipes, terminals, imports, locales and workers."""

import json
import os
import pty
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import click
import pytest

from core.cli import commands

ROOT = Path(__file__).parents[2]
CORE = [sys.executable, "-m", "core"]
SOLVE = [*CORE, "solve", "--grammar", "v1"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": ROOT}
RUN = "import contextlib, core.cli\nwith contextlib.suppress(SystemExit): core.cli.main({})"


def story(pears):
    return f"Zoë has {pears} pears. Zoë eats 2 pears. How many pears does Zoë have?"


def rows(count):
    return "".join(json.dumps({"problem": story(n)}) + "\n" for n in range(count)).encode()


def test_text_from_standard_input():
    done = subprocess.run([*SOLVE, "-"], input=story(9).encode(), **PIPES)
    assert (done.returncode, done.stdout.split(b"\n")[0]) == (0, b"Answer: 7 pears")


def test_output_depends_on_neither_workers_nor_locale_nor_hash_seed():
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    first, second = (
        subprocess.run(
            [*SOLVE, "--file", "-", "--json", "--jobs", jobs],
            input=rows(20) + b"bad\n" + rows(20),
            env=os.environ | locale | {"PYTHONHASHSEED": jobs},
            **PIPES,
        ).stdout
        for jobs, locale in (("1", {"LC_ALL": "C.UTF-8"}), ("2", ascii_only))
    )
    assert first == second
    assert [json.loads(line)["id"] for line in first.splitlines()] == list(range(1, 42))


def test_a_row_is_answered_before_the_input_ends():
    with subprocess.Popen([*SOLVE, "--file", "-"], stdin=subprocess.PIPE, **PIPES) as process:
        process.stdin.write(json.dumps({"problem": story(9)}).encode() + b"\n")
        process.stdin.flush()
        assert process.stdout.readline() == b"1: 7 pears\n"
        process.communicate()


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_no_color_is_set(no_color, coloured):
    screen, device = pty.openpty()
    environment = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    call = [*CORE, "grade", "--gold", "1", "--response", r"\boxed{Ann [/b] pears}"]
    subprocess.run(call, env=environment, **PIPES | {"stdout": device})
    shown = os.read(screen, 4096)
    os.close(device)
    os.close(screen)
    assert b"Ann [/b] pears" in shown
    assert (b"\x1b[" in shown) == coloured


def test_a_terminal_gets_a_bar_below_its_results_and_none_is_left(tmp_path):
    (tmp_path / "pairs.jsonl").write_text('{"gold": "1", "response": "1"}\n' * 3)
    screen, device = pty.openpty()
    call = [*CORE, "grade", "--file", tmp_path / "pairs.jsonl"]
    environment = os.environ | {"NO_COLOR": "1", "COLUMNS": "60", "TERM": "xterm"}
    with subprocess.Popen(call, stdout=device, stderr=device, cwd=ROOT, env=environment):
        os.close(device)
        shown = b""
        with suppress(OSError):  # how a terminal ends
            while data := os.read(screen, 4096):
                shown += data
    os.close(screen)
    # Each drawing of the bar is erased before the next line is written.
    lines = [text.rpartition("\x1b[2K")[2][:10] for text in shown.decode().split("\r\n")]
    results = [text for text in lines if text[:1].isdigit()]
    assert results == ["1: correct", "2: correct", "3: correct", "3 correct,"]
    assert b"grading" in shown and b"3/3" in shown and lines[-2:] == ["3 correct,", ""]


def loaded_by(script):
    script += "\nimport sys; print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", script], check=True, **PIPES)
    return done.stdout.decode(), set(done.stderr.decode().split())


def test_the_list_of_commands_loads_none_of_them():
    shown, loaded = loaded_by(RUN.format(["--help"]))
    assert "leaderboard" in shown
    assert loaded & {"core.cli.options", "core.engine", "core.files", "rich.console"} == set()


def test_each_command_is_listed_with_its_own_summary():
    listed = " ".join(commands.get_help(click.Context(commands)).split())
    for name in commands.list_commands(None):
        assert f"{name} {commands.get_command(None, name).help.splitlines()[0]}" in listed


def test_grading_loads_no_library_that_only_solving_or_a_page_needs():
    shown, loaded = loaded_by(RUN.format(["grade", "--gold", "1", "--response", "1"]))
    assert shown.startswith("correct")
    assert loaded & {"pint", "networkx", "jinja2", "openpyxl", "distributed"} == set()
