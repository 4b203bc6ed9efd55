"""The README and the pages of docs/ are executed: their commands print what they show."""

import doctest
import os
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from core.cli import COMMANDS
from core.common.errors import Code
from core.engine.model.graph import OperationKind
from core.evals.run import run

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(
    r"^(?:Save this as `(?P<file>[^`]+)`:\n\n)?(?P<fence>`{3,})(?P<kind>\w*)\n"
    r"(?P<body>.*?)^(?P=fence)$",
    re.MULTILINE | re.DOTALL,
)
PRELUDE = f'python() {{ {shlex.quote(sys.executable)} "$@"; }}; core() {{ python -m core "$@"; }}; '

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def run_session(session, folder):
    """Run each `$ command`. In what the page shows, `...` stands for any text."""
    for entry in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
        command, _, shown = entry.partition("\n")
        done = subprocess.run(
            ["bash", "-c", PRELUDE + command],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(ROOT)},
            capture_output=True,
            encoding="utf-8",
        )
        pattern = ".*".join(map(re.escape, shown.strip("\n").split("...")))
        printed = done.stdout.strip("\n")
        assert re.fullmatch(pattern, printed, re.DOTALL), f"{command}\n{printed}\n{done.stderr}"


@each_page
def test_examples_print_what_the_page_shows(page, tmp_path):
    for block in BLOCK.finditer(page.read_text("utf-8")):
        if block["file"]:
            (tmp_path / block["file"]).parent.mkdir(exist_ok=True)
            (tmp_path / block["file"]).write_text(block["body"], "utf-8")
        elif block["kind"] == "console":
            run_session(block["body"], tmp_path)
        elif block["kind"] == "pycon":
            example = doctest.DocTestParser().get_doctest(block["body"], {}, page.name, None, 0)
            assert doctest.DocTestRunner().run(example).failed == 0


def test_the_tutorial_is_found_and_so_executed():
    blocks = list(BLOCK.finditer((ROOT / "docs/grammars.md").read_text("utf-8")))
    assert "orchard/grammar.md" in [block["file"] for block in blocks]
    assert any("$ core grammar test orchard" in b["body"] for b in blocks if b["kind"] == "console")


def anchors(page):
    """Those that GitHub gives the headings."""
    headings = re.findall(r"^#+ (.+)", BLOCK.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"](docs/{page.name}) |" not in readme] == []


@each_page
def test_the_scripts_targets_and_extras_that_a_page_names_exist(page):
    text = page.read_text("utf-8")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    targets = re.findall(r"^(\w+):", (ROOT / "Makefile").read_text("utf-8"), re.MULTILINE)
    paths = re.findall(r"\b(?:benchmarks|core|fuzz|tests)/[\w/]+\.(?:py|jsonl)", text)
    assert [path for path in paths if not (ROOT / path).exists()] == []
    assert set(re.findall(r"(?:^|`)make (\w+)", text, re.MULTILINE)) <= set(targets)
    assert set(re.findall(r"\[(\w+)\]'", text)) <= set(project["optional-dependencies"])


def options(command):
    yield from (name for option in command.params for name in option.opts if name[0] == "-")
    for member in getattr(command, "commands", {}).values():
        yield from options(member)


def test_every_option_is_documented_and_every_documented_option_exists():
    prose = "\n".join(BLOCK.sub("", page.read_text("utf-8")) for page in PAGES)
    of_others = {"--help", "--no-deps", "--dashboard-address", "--x", "--stories"}
    documented = set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", prose)) - of_others
    assert documented == {*options(COMMANDS), *options(run)}


@pytest.mark.parametrize(("page", "names"), [("reference.md", Code), ("proofs.md", OperationKind)])
def test_closed_sets_are_documented_in_full(page, names):
    text = (ROOT / "docs" / page).read_text("utf-8")
    assert [name for name in names if f"`{name}`" not in text] == []
