"""Compiles the blocks of a grammar's pages for each stage of the engine."""

import ast
import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from core.common.data import data_folder
from core.common.errors import suggestion
from core.engine.lexicon import Lexicon
from core.engine.lexicon.dictionary import Dictionary, read_dictionary
from core.engine.lexicon.lexicon import read_lexicon
from core.engine.lexicon.pages import Block, Line, entries
from core.engine.lexicon.rulebook import Rulebook, read_rulebook
from core.engine.parse.chart import Chart
from core.engine.parse.meaning import terms_in
from core.engine.parse.productions import TABLE_START, Production, is_literal, read_productions
from core.engine.parse.tokens import TOKENIZER_TERMINALS, Vocabulary

BUILT_IN = ("v1", "english")
DEFAULT = "english"

# The kinds of fenced block, by the module that reads them.
_KINDS = (
    *("grammar", "withdraw"),  # loader
    "lark",  # parse.productions
    *("examples", "refuses"),  # examples
    *("frames", "verbs", "irregular"),  # lexicon.verbs
    *("nouns", "class", "exclusive", "opposites", "doubtful", "sites"),  # lexicon.nouns
    *("words", "open_words", "reserved", "names", "conventions", "roles"),  # lexicon.lexicon
    *("facts", "topics", "units"),  # lexicon.lexicon
    *("attributes", "figures"),  # lexicon.figures
    "alternations",  # lexicon.alternations
    "table",  # lexicon.tables
    "rule",  # lexicon.rulebook
)
_PROSE_KINDS = ("", "text", "sh", "console", "python", "json", "toml", "markdown")


class Template(NamedTuple):
    """A sentence of an example, which a refusal may quote as a hint."""

    heading: str
    text: str
    words: list[str]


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
    outline: tuple[Production, ...]  # of the `lark outline` blocks, which are a language apart

    @cached_property
    def outline_chart(self) -> Chart:
        """The parser of outlines, which most problems never need."""
        return Chart(self.outline)

    @cached_property
    def for_tables(self) -> "Grammar":
        """The same pages, with the sentences that tell of tables. Few problems need them."""
        productions = read_productions(_of_tables(self.blocks), TABLE_START)
        _check_terminals(productions, self.blocks, self.lexicon)
        chart = Chart(productions, TABLE_START)
        vocabulary = Vocabulary(self.lexicon, chart.symbols)
        return replace(self, productions=productions, chart=chart, vocabulary=vocabulary)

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
    def templates(self) -> tuple[Template, ...]:
        """The first sentence of each example."""
        found = {
            re.split(r"(?<=[.?]) ", line.text.partition(" => ")[0])[0]: block.heading
            for block in reversed(self.blocks)
            if block.kind == "examples"
            for line in block.lines
        }
        return tuple(
            Template(heading, sentence, sentence.lower()[:-1].split())
            for sentence, heading in reversed(found.items())
        )

    @cached_property
    def templates_with(self) -> Mapping[str, list[int]]:
        """The positions of the templates that have each word."""
        found = defaultdict(list)
        for number, template in enumerate(self.templates):
            for word in set(template.words):
                found[word].append(number)
        return dict(found)


def compile_grammar(name: str, blocks: tuple[Block, ...]) -> Grammar:
    """Compile the blocks of some pages into a grammar. Raise InputError at a faulty line."""
    for block in blocks:
        if block.kind not in _KINDS and block.kind not in _PROSE_KINDS:
            raise block.opening.error(
                f"unknown block {block.kind!r}{suggestion(block.kind, _KINDS)}"
            )
    outlined = [
        block for block in blocks if f"{block.kind} {block.argument}".endswith("lark outline")
    ]
    outline = read_productions(outlined) if outlined else ()
    productions = read_productions(_syntax(blocks, ""))
    chart = Chart(productions)
    is_open = any(line.text == "dictionary: wordnet" for _, line in entries(blocks, "grammar"))
    dictionary = read_dictionary(data_folder("grammar") / "wordnet") if is_open else Dictionary()
    literals = frozenset(symbol[1:-1] for symbol in chart.symbols if is_literal(symbol))
    lexicon = read_lexicon(blocks, dictionary, literals)
    _check_terminals((*productions, *outline), blocks, lexicon)
    terms, in_use = list(_terms(blocks, lexicon)), {production.line for production in productions}
    built = {relation for relation, _, _ in terms} | lexicon.nouns.members("rule_of_a_pattern")
    rulebook = read_rulebook(blocks, lexicon, built)
    for relation, slots, line in terms:
        if line in in_use and not rulebook.defining(relation, slots):
            known = (rules[0].patterns[0] for rules in rulebook.relations.values())
            pattern = _pattern(relation, slots)
            hint = suggestion(pattern, (_pattern(p.head, dict(p.slots)) for p in known))
            raise line.error(f"no rule has the pattern {pattern}{hint}")
    vocabulary = Vocabulary(lexicon, chart.symbols)
    return Grammar(name, blocks, productions, chart, lexicon, vocabulary, rulebook, outline)


def _syntax(blocks: Sequence[Block], *languages: str) -> list[Block]:
    """Return the blocks, less the `lark` ones that are marked for any other language."""
    return [block for block in blocks if block.kind != "lark" or block.argument in languages]


def _of_tables(blocks: Sequence[Block]) -> list[Block]:
    """Return the blocks that tables use. A rule of theirs hides a story's rule of its name."""
    own = {line.text.partition(":")[0] for of, line in entries(blocks, "lark") if of == "table"}
    return [
        replace(block, lines=tuple(x for x in block.lines if x.text.partition(":")[0] not in own))
        if (block.kind, block.argument) == ("lark", "")
        else block
        for block in _syntax(blocks, "", "table")
    ]


def _pattern(relation: str, slots: Iterable[str]) -> str:
    return f"{relation}({', '.join(sorted(slots))})"


def _terms(blocks: Sequence[Block], lexicon: Lexicon) -> Iterator[tuple[str, frozenset[str], Line]]:
    """Yield each relation that a meaning can build, with its slots and the line of the meaning."""
    for _, line in entries(blocks, "lark"):
        notation = line.text.partition("=>")[2].strip()
        for named, slots in terms_in(notation) if "Term(" in notation else ():
            match named:
                case ast.Constant(str(relation)):
                    yield relation, slots, line
                case ast.Name(terminal) if terminal.isupper():
                    yield from ((value, slots, line) for value in lexicon.values.get(terminal, ()))
                case _:
                    raise line.error("a term's `relation` is a name in quotes, or a terminal")


def _check_terminals(
    productions: Sequence[Production], blocks: Sequence[Block], lexicon: Lexicon
) -> None:
    """Raise InputError at a rule with a terminal that no word can be."""
    known = TOKENIZER_TERMINALS | lexicon.values.keys()
    known |= {block.argument for block in blocks if block.kind in ("words", "open_words")}
    for production in productions:
        for symbol in production.symbols:
            if symbol.isupper() and symbol not in known:
                raise production.line.error(f"no word is a {symbol}{suggestion(symbol, known)}")
