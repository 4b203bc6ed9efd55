"""Loads a grammar: a folder whose `grammar.md`, with the pages beside it, is its source."""

import ast
import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path

from core.common.data import data_folder
from core.common.errors import InputError
from core.engine.lexicon import Lexicon
from core.engine.lexicon.dictionary import Dictionary, read_dictionary
from core.engine.lexicon.lexicon import read_lexicon
from core.engine.lexicon.pages import Block, Line, entries, read_blocks
from core.engine.lexicon.rulebook import Rulebook, read_rulebook
from core.engine.parse.chart import Chart
from core.engine.parse.meaning import terms_in
from core.engine.parse.productions import Production, is_literal, read_productions
from core.engine.parse.tokens import TOKENIZER_TERMINALS, Vocabulary
from core.files.text import read_text

BUILT_IN = ("v1", "english")
DEFAULT = "english"
FORMAT_VERSION = "1"

# The kinds of fenced block, by the module that reads them.
_KINDS = (
    "grammar",  # this one
    "lark",  # parse.productions
    *("examples", "refuses"),  # examples
    *("frames", "verbs", "irregular"),  # lexicon.verbs
    *("nouns", "class", "exclusive", "opposites", "doubtful", "sites"),  # lexicon.nouns
    *("words", "open_words", "reserved", "names", "conventions", "roles"),  # lexicon.lexicon
    *("facts", "units"),  # lexicon.lexicon
    *("attributes", "figures"),  # lexicon.figures
    "rule",  # lexicon.rulebook
)
_PROSE_KINDS = ("", "text", "sh", "console", "python", "json", "toml", "markdown")
_KEPT_GRAMMARS = 8  # users' compiled grammars, so that `solve` does not compile on every call


@dataclass(frozen=True, eq=False)
class Grammar:
    """A grammar's pages, compiled for each stage of the engine."""

    name: str
    blocks: tuple[Block, ...]
    productions: tuple[Production, ...]
    chart: Chart
    lexicon: Lexicon
    vocabulary: Vocabulary
    rulebook: Rulebook

    @cached_property
    def digest(self) -> str:
        """A hash that names this grammar in proofs. Prose and examples stay out of it."""
        content = [
            (block.kind, block.argument, line.text)
            for block in self.blocks
            if block.kind in _KINDS and block.kind not in ("examples", "refuses")
            for line in block.lines
        ]
        return hashlib.sha256("\n".join(map("\t".join, content)).encode()).hexdigest()

    @cached_property
    def templates(self) -> tuple[tuple[str, str], ...]:
        """The first sentence of each example, after the heading under which it stands."""
        found = {
            re.split(r"(?<=[.?]) ", line.text.partition(" => ")[0])[0]: block.heading
            for block in reversed(self.blocks)
            if block.kind == "examples"
            for line in block.lines
        }
        return tuple((heading, sentence) for sentence, heading in reversed(found.items()))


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
def _compile(name: str, pages: tuple[_Page, ...]) -> Grammar:
    """Compile the blocks of some pages into a grammar."""
    blocks = tuple(b for page in pages for b in read_blocks(page.markdown, str(page.path)))
    for block in blocks:
        if block.kind not in _KINDS and block.kind not in _PROSE_KINDS:
            raise block.opening.error(
                f"unknown block {block.kind!r}; choose from {', '.join(_KINDS)}"
            )
    productions = read_productions(blocks)
    chart = Chart(productions)
    is_open = any(line.text == "dictionary: wordnet" for _, line in entries(blocks, "grammar"))
    dictionary = read_dictionary(data_folder("grammar") / "wordnet") if is_open else Dictionary()
    literals = frozenset(symbol[1:-1] for symbol in chart.symbols if is_literal(symbol))
    lexicon = read_lexicon(blocks, dictionary, literals)
    _check_terminals(productions, lexicon)
    terms = list(_terms(productions, lexicon))
    rulebook = read_rulebook(blocks, lexicon, {relation for relation, _, _ in terms})
    for relation, slots, line in terms:
        if not rulebook.defining(relation, slots):
            raise line.error(f"no rule has the pattern {relation}({', '.join(sorted(slots))})")
    vocabulary = Vocabulary(lexicon, chart.symbols)
    return Grammar(name, blocks, productions, chart, lexicon, vocabulary, rulebook)


def _terms(
    productions: Sequence[Production], lexicon: Lexicon
) -> Iterator[tuple[str, frozenset[str], Line]]:
    """Yield each relation that a meaning can build, with its slots and the line of the meaning."""
    notations = {found.line: found.notation for found in productions if found.notation}
    for line, notation in notations.items():
        for named, slots in terms_in(notation) if "Term(" in notation else ():
            match named:
                case ast.Constant(str(relation)):
                    yield relation, slots, line
                case ast.Name(terminal) if terminal.isupper():
                    entries = (entry for found in lexicon.listed.values() for entry in found)
                    yield from ((value, slots, line) for t, value in entries if t == terminal)
                case _:
                    raise line.error("a term's `relation` is a name in quotes, or a terminal")


def _check_terminals(productions: Sequence[Production], lexicon: Lexicon) -> None:
    """Raise InputError at a rule with a terminal that no word can be."""
    known = TOKENIZER_TERMINALS | {t for found in lexicon.listed.values() for t, _ in found}
    for production in productions:
        for symbol in production.symbols:
            if symbol.isupper() and symbol not in known:
                raise production.line.error(f"no word is a {symbol}")
