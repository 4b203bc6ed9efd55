"""The README and the pages of docs/ are executed: their commands print what they show."""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from core.model.errors import Code
from core.model.graph import OperationKind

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
    assert [block["file"] for block in blocks if block["file"]] == ["orchard/grammar.md"]
    assert any("$ core grammar test orchard" in b["body"] for b in blocks if b["kind"] == "console")


@each_page
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(("page", "names"), [("reference.md", Code), ("proofs.md", OperationKind)])
def test_closed_sets_are_documented_in_full(page, names):
    text = (ROOT / "docs" / page).read_text("utf-8")
    assert [name for name in names if f"`{name}`" not in text] == []
