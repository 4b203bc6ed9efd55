"""Loads a grammar: a folder whose `grammar.md`, with the pages beside it, is its source."""

import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path

from core.common.data import data_folder
from core.common.errors import InputError
from core.engine.lexicon import Lexicon
from core.engine.lexicon.dictionary import Dictionary, read_dictionary
from core.engine.lexicon.lexicon import read_lexicon
from core.engine.lexicon.pages import Block, entries, read_blocks
from core.engine.lexicon.rulebook import Rulebook, read_rulebook
from core.engine.parse.chart import Chart
from core.engine.parse.plan import Plan
from core.engine.parse.rules import Rules, read_rules
from core.engine.parse.tokens import Token
from core.engine.parse.vocabulary import Vocabulary
from core.engine.units import load_units
from core.files.text import read_text

BUILT_IN = ("v1", "english")
DEFAULT = "english"
FORMAT_VERSION = "1"

_SHORT = 16  # tokens
_KEPT_PLANS = 2_000

_KINDS = [
    "grammar",
    "lark",
    "examples",
    "refuses",
    "frames",
    "verbs",
    "irregular",
    "nouns",
    "class",
    "exclusive",
    "opposites",
    "doubtful",
    "words",
    "open_words",
    "reserved",
    "names",
    "conventions",
    "roles",
    "sites",
    "rule",
]
_PROSE_KINDS = ("", "text", "sh", "console", "python", "json", "toml", "markdown")
_TOKENIZER_TERMINALS = frozenset(
    [
        "NAME",
        "PERSON",
        "BRAND",
        "NUMBER",
        "PLAIN_NUMBER",
        "FRACTION",
        "HALF",
        "TWICE",
        "MULTIPLIER",
        "ZERO",
        "ORDINAL",
        "ADJECTIVE",
        "QUALITY",
    ]
)


@dataclass(frozen=True, eq=False)
class Grammar:
    name: str
    blocks: tuple[Block, ...]
    rules: Rules
    chart: Chart
    lexicon: Lexicon
    vocabulary: Vocabulary
    rulebook: Rulebook

    def plan(self, tokens: Sequence[Token]) -> Plan:
        """Parse a sentence. Short ones often share their terminals, so their plans are kept."""
        terminals = tuple([token.terminals for token in tokens])
        return self._kept_plan(terminals) if len(tokens) <= _SHORT else self._plan(terminals)

    def _plan(self, terminals: Sequence[Sequence[str]]) -> Plan:
        return Plan(self.chart.parse(terminals), len(terminals))

    @cached_property
    def _kept_plan(self) -> Callable[[Sequence[Sequence[str]]], Plan]:
        return lru_cache(_KEPT_PLANS)(self._plan)

    @cached_property
    def digest(self) -> str:
        """Prose and examples change no result, so they stay out of the digest."""
        content = [
            (block.kind, block.argument, line.text)
            for block in self.blocks
            if block.kind in _KINDS and block.kind not in ("examples", "refuses")
            for line in block.lines
        ]
        return hashlib.sha256("\n".join(map("\t".join, content)).encode()).hexdigest()

    @cached_property
    def templates(self) -> tuple[tuple[str, str], ...]:
        """Each sentence of each example, with the heading under which it stands."""
        found = {
            sentence: block.heading
            for block in reversed(self.blocks)
            if block.kind == "examples"
            for line in block.lines
            for sentence in re.split(r"(?<=[.?]) ", line.text.partition(" => ")[0])[:1]
        }
        return tuple((heading, sentence) for sentence, heading in reversed(found.items()))


@dataclass(frozen=True)
class _Page:
    path: Path
    markdown: str


def load_grammar(source: str | Path) -> Grammar:
    """Load a built-in grammar by its name, or a user's by its folder."""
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


@lru_cache(maxsize=8)
def _compile(name: str, pages: tuple[_Page, ...]) -> Grammar:
    blocks = tuple(b for page in pages for b in read_blocks(page.markdown, str(page.path)))
    for block in blocks:
        if block.kind not in _KINDS and block.kind not in _PROSE_KINDS:
            raise block.opening.error(
                f"unknown block {block.kind!r}; choose from {', '.join(_KINDS)}"
            )
    rules = read_rules(blocks)
    is_open = any(line.text == "dictionary: wordnet" for _, line in entries(blocks, "grammar"))
    dictionary = read_dictionary(data_folder("grammar") / "wordnet") if is_open else Dictionary()
    lexicon = read_lexicon(blocks, dictionary, load_units(), rules.literals)
    terminals = {terminal for found in lexicon.listed.values() for terminal, _ in found}
    for production in rules.productions:
        for symbol in filter(str.isidentifier, production.symbols):
            if symbol.isupper() and symbol not in terminals and symbol not in _TOKENIZER_TERMINALS:
                raise production.line.error(f"no word is a {symbol}")
    chart, vocabulary = Chart(rules.productions), Vocabulary(lexicon, rules)
    return Grammar(name, blocks, rules, chart, lexicon, vocabulary, read_rulebook(blocks, lexicon))
