"""Loads a grammar from its folder, whose `grammar.md`, with the pages beside it, is its source."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from pathlib import Path

from core.common.collector import collector_paused
from core.common.data import data_folder
from core.common.errors import InputError
from core.engine.lexicon.pages import Line, entries, read_blocks
from core.engine.loader.meanings import check_meanings
from core.engine.loader.names import check_blocks
from core.engine.loader.withdrawal import after_withdrawals
from core.engine.parse.grammar import BUILT_IN, Grammar, compile_grammar
from core.files.text import read_text

FORMAT_VERSION = "1"

_KEPT_GRAMMARS = 8  # users' compiled grammars, so that `solve` does not compile on every call


@dataclass(frozen=True)
class _Page:
    path: Path
    markdown: str


def load_grammar(source: str | Path) -> Grammar:
    """Load a built-in grammar by its name, or a user's by its folder.

    Raise InputError, with the file and line, if a page is faulty.

    >>> load_grammar("v1").name
    'v1'
    """
    return grammar_loader(source)()


def grammar_loader(source: str | Path) -> partial[Grammar]:
    """Return a call that loads a grammar. It can be pickled, and needs no user's folder."""
    if isinstance(source, str) and source in BUILT_IN:
        return partial(_built_in, source)
    folder = Path(source)
    folder = folder.parent if folder.name == "grammar.md" else folder
    if not (folder / "grammar.md").is_file():
        raise InputError(
            f"{source} is not a grammar: give {' or '.join(BUILT_IN)}, "
            "or a folder with a grammar.md"
        )
    return partial(_compile, folder.resolve().name, _pages(folder, ()))


@cache
def _built_in(name: str) -> Grammar:
    return _compile(name, _pages(data_folder("grammar") / name, ()))


def _pages(folder: Path, extending: tuple[Path, ...]) -> tuple[_Page, ...]:
    """Return a folder's pages, after those of the grammar that it extends."""
    paths = sorted(folder.glob("*.md"), key=lambda path: (path.name != "grammar.md", path.name))
    pages = tuple(_Page(path, read_text(path)) for path in paths)
    base: tuple[_Page, ...] = ()
    for _, line in entries(read_blocks(pages[0].markdown, str(paths[0])), "grammar"):
        key, _, value = (part.strip() for part in line.text.partition(":"))
        if key == "extends":
            built_in = value in (*BUILT_IN, "common")
            parent = (data_folder("grammar") / value if built_in else folder / value).resolve()
            if not (parent / "grammar.md").is_file():
                raise line.error(f"there is no grammar {value!r} to extend")
            if parent in extending:
                raise line.error("this grammar extends itself")
            base = _pages(parent, (*extending, parent))
        elif key == "format" and value != FORMAT_VERSION:
            raise line.error(f"this release reads grammars of format {FORMAT_VERSION}, not {value}")
        elif key not in ("format", "dictionary"):
            raise line.error(f"unknown setting {key!r}; the settings are format and extends")
    return base + pages


@lru_cache(_KEPT_GRAMMARS)
@collector_paused()
def _compile(name: str, pages: tuple[_Page, ...]) -> Grammar:
    """Compile some pages, and check the names and types in those that are not built in.

    The tests check the built-in pages, so that no command has to.
    """
    blocks = [block for page in pages for block in read_blocks(page.markdown, str(page.path))]
    grammar = compile_grammar(name, after_withdrawals(blocks))
    home = data_folder("grammar").resolve()
    own = {str(page.path) for page in pages if not page.path.resolve().is_relative_to(home)}

    def is_own(line: Line) -> bool:
        return line.where.rpartition(":")[0] in own

    if own:
        check(grammar, is_own)
    return grammar


def check(grammar: Grammar, is_checked: Callable[[Line], bool]) -> None:
    """Raise InputError at a checked line with an unknown name, or a part of the wrong type."""
    check_blocks(grammar, is_checked)
    check_meanings(grammar, grammar.productions, is_checked)
    check_meanings(grammar, grammar.outline, is_checked)
    seen = {production.line for production in (*grammar.productions, *grammar.outline)}
    unseen = (line for _, line in entries(grammar.blocks, "lark") if line not in seen)
    if grammar.lexicon.tables and any(map(is_checked, unseen)):
        check_meanings(grammar, grammar.for_tables.productions, is_checked)
