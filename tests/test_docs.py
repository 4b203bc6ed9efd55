"""The manual is true: its commands print what it shows, and all that it names exists."""

import doctest
import os
import re
import shlex
import subprocess
import sys
import tomllib
from importlib.util import find_spec
from pathlib import Path

import pytest

from core import cli
from core.common.errors import Code
from core.engine.examples import examples
from core.evals import run

ROOT = Path(__file__).parent.parent
README = ROOT / "README.md"
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
DATA_PAGES = sorted([*ROOT.glob("grammar/**/*.md"), *ROOT.glob("evals/**/*.md")])
FOLDERS = "benchmarks|core|docs|evals|fuzz|grammar|scripts|tests|units"
BLOCK = re.compile(
    r"^(?:Save this as `(?P<file>[^`]+)`:\n\n)?(?P<fence>`{3,})(?P<kind>\w*)\n"
    r"(?P<body>.*?)^(?P=fence)$",
    re.MULTILINE | re.DOTALL,
)
PROGRAMS = {"core ": cli.main, "python -m core.evals.run ": run.main}
PRELUDE = f'python() {{ {shlex.quote(sys.executable)} "$@"; }}; core() {{ python -m core "$@"; }}; '

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def run_command(command, capfd):
    """Return what a command prints. Ours are slow to start, so a plain call of one runs here."""
    for name, main in PROGRAMS.items():
        if command.startswith(name) and not re.search(r"[$|<>&`*\\]", command):
            with pytest.raises(SystemExit):
                main(shlex.split(command.removeprefix(name)))
            break
    else:
        environment = os.environ | {"PYTHONPATH": str(ROOT)}
        subprocess.run(["bash", "-c", PRELUDE + command], env=environment)
    return capfd.readouterr()


def run_session(session, capfd):
    """Run each `$ command`. In what the page shows, `...` stands for any text."""
    for entry in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
        command, _, shown = entry.partition("\n")
        printed, errors = run_command(command, capfd)
        pattern = ".*".join(map(re.escape, shown.strip("\n").split("...")))
        assert re.fullmatch(pattern, printed.strip("\n"), re.DOTALL), (command, printed, errors)


@each_page
def test_examples_print_what_the_page_shows(page, tmp_path, capfd, monkeypatch):
    def own_examples(grammar):
        """tests/engine/test_examples.py runs the built-in ones, so a sample of those will do."""
        found = enumerate(examples(grammar))
        return [e for n, e in found if n % 50 == 0 or not e.line.page.is_relative_to(ROOT)]

    monkeypatch.setattr("core.cli.grammar.examples", own_examples)
    monkeypatch.chdir(tmp_path)
    for block in BLOCK.finditer(page.read_text("utf-8")):
        if block["file"]:
            (tmp_path / block["file"]).parent.mkdir(exist_ok=True)
            (tmp_path / block["file"]).write_text(block["body"], "utf-8")
        elif block["kind"] == "console":
            run_session(block["body"], capfd)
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


def test_links_lead_somewhere():
    broken = []
    for page in PAGES + DATA_PAGES:
        prose = BLOCK.sub("", page.read_text("utf-8"))
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.relative_to(ROOT)}: {path}#{anchor}")
    assert broken == []


def test_the_readme_lists_every_page():
    listed = re.findall(r"\]\(([\w/.]+)\) \|", README.read_text("utf-8"))
    assert {README, *(ROOT / path for path in listed)} == set(PAGES)


@each_page
def test_the_paths_modules_targets_and_extras_that_a_page_names_exist(page):
    text = page.read_text("utf-8")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    targets = re.findall(r"^(\w+):", (ROOT / "Makefile").read_text("utf-8"), re.MULTILINE)
    paths = re.findall(rf"`((?:{FOLDERS})/[\w/.]*)`", text)
    modules = re.findall(r"python -m ([\w.]+)", text)
    extras = re.findall(r"pip install .*?\[(\w+)\]", text)
    assert [path for path in paths if not (ROOT / path).exists()] == []
    assert [module for module in modules if not find_spec(module)] == []
    assert set(re.findall(r"(?:^|`)make (\w+)", text, re.MULTILINE)) <= set(targets)
    assert set(extras) <= set(project["optional-dependencies"])


@pytest.fixture(scope="module")
def sources():
    """The text of the manual, the code and the data, by file."""
    patterns = ["core/**/*.py", "benchmarks/*.py", "evals/**/*.toml"]
    files = PAGES + DATA_PAGES + [file for pattern in patterns for file in ROOT.glob(pattern)]
    return {str(file.relative_to(ROOT)): file.read_text("utf-8") for file in files}


def test_the_pages_that_the_code_names_exist(sources):
    named = [(f, page) for f, text in sources.items() for page in re.findall(r"docs/\w+\.md", text)]
    assert [(file, page) for file, page in named if not (ROOT / page).exists()] == []


def test_nothing_says_to_install_by_a_name_that_is_not_ours_on_pypi(sources):
    by_name = re.compile(r"install '?core-math(?!\S* @ )")
    assert [file for file, text in sources.items() if by_name.search(text)] == []


def options(command):
    yield from (name for option in command.params for name in option.opts if name[0] == "-")
    for name in command.list_commands(None) if hasattr(command, "commands") else ():
        yield from options(command.get_command(None, name))


def test_every_option_is_documented_and_every_documented_option_exists():
    """results.md and CONTRIBUTING.md are left out, since they show the options of scripts."""
    pages = [page for page in PAGES if page.name not in {"results.md", "CONTRIBUTING.md"}]
    lines = [line for page in pages for line in page.read_text("utf-8").splitlines()]
    ours = "\n".join(line for line in lines if not line.startswith("dask "))
    documented = set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", ours))
    existing = {*options(cli.commands), *options(run.run)}
    assert documented - {"--help", "--dashboard-address"} == existing


def test_every_refusal_code_is_documented():
    text = (ROOT / "docs/solving.md").read_text("utf-8")
    assert [code for code in Code if f"`{code}`" not in text] == []
