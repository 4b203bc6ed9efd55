"""Compiles the `lark` blocks of a grammar's pages into productions for the chart parser.

A rule is a line such as `amount: NUMBER ["more"] noun => noun(number=NUMBER)`. Lark expands its
choices and optional parts (EBNF to BNF), and each expansion is a production.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count, product

from lark import Lark, LarkError

from core.common.closure import reachable
from core.common.errors import InputError, suggestion
from core.engine.lexicon.pages import Block, Line
from core.engine.parse.meaning import Meaning, check_meaning, compile_meaning

START = "sentence"
TABLE_START = "table_sentence"  # of the problems that are read as tables

_KEPT_LINES = (
    8_192  # each language of a grammar, and each grammar that extends it, reads them again
)

_RULE = re.compile(
    r"""
    (?P<name> _?[a-z][a-z_]* ) \s*:\s* (?P<body> .+? )     # price: "$" NUMBER
    (?: \s*=>\s* (?P<notation> .+ ) )?                     # => Phrase(number=NUMBER)
    """,
    re.VERBOSE,
)
_SYMBOL = re.compile(r""" (?: "[^"]+" | [A-Za-z_]++ )  # "each", NUMBER, amount""", re.VERBOSE)
_RUN = re.compile(
    rf"""
    {_SYMBOL.pattern}
    (?: \s* {_SYMBOL.pattern}
        (?! \s*\? ) )*      # `"how" "many"` in `"how" "many" "more"? noun`
    """,
    re.VERBOSE,
)
_GROUP = re.compile(r"\( [^][()]* \) | \[ [^][()]* \]  # with no other inside it", re.VERBOSE)
_PLACEHOLDER = re.compile("[PG][0-9]+")


@dataclass(frozen=True)
class Production:
    """One expansion of a rule. Its symbols are rules, TERMINALS and "literal words" in quotes."""

    name: str
    symbols: tuple[str, ...]
    line: Line
    notation: str | None  # what follows `=>`; without it, a rule means what its first part means

    @cached_property
    def parts(self) -> list[int]:
        """The positions of the symbols that have a value, which are all but the literal words."""
        return [at for at, symbol in enumerate(self.symbols) if not is_literal(symbol)]

    @cached_property
    def meaning(self) -> Meaning:
        """The function that builds this production's value from those of its parts."""
        if self.notation is None:
            return lambda values, _span: values[0] if values else ""
        return compile_meaning(self.notation, _part_names(self.symbols))


@dataclass(frozen=True)
class _Rule:
    """A line of a `lark` block. `a b [c] d` has the shape `P0 [P1] P2`, and three runs."""

    name: str
    shape: str
    runs: Mapping[str, list[str]]  # the symbols for which each placeholder stands
    line: Line
    notation: str | None
    withdraws: bool  # it takes back the earlier productions that it expands to

    @property
    def symbols(self) -> list[str]:
        return [symbol for run in self.runs.values() for symbol in run]


def literal(word: str) -> str:
    """Return the symbol that matches just this word."""
    return f'"{word}"'


def is_literal(symbol: str) -> bool:
    """Say whether a symbol is a word in quotes."""
    return symbol.startswith('"')


def read_productions(blocks: Sequence[Block], start: str = START) -> tuple[Production, ...]:
    """Return the productions that a sentence can use. Raise InputError at a faulty line."""
    rules = [
        _read_rule(line, withdraws=block.kind == "withdraw")
        for block in blocks
        if block.kind == "lark" or block.kind == "withdraw"
        for line in block.lines
    ]
    by_name: dict[str, list[_Rule]] = defaultdict(list)
    for rule in rules:
        by_name[rule.name].append(rule)
    if START not in by_name:
        message = f"no page defines the rule {START!r}"
        raise blocks[0].opening.error(message) if blocks else InputError(message)
    for rule in rules:
        for symbol in rule.symbols:
            if not (is_literal(symbol) or symbol.isupper() or symbol in by_name):
                raise rule.line.error(
                    f"the rule {symbol!r} is not defined{suggestion(symbol, by_name)}"
                )
    used = reachable([start], lambda name: [s for r in by_name.get(name, ()) for s in r.symbols])
    for rule in rules:
        if rule.withdraws and by_name[rule.name][0].withdraws:
            hint = suggestion(rule.name, by_name.keys() - {rule.name})
            raise rule.line.error(f"no earlier page has a rule {rule.name!r}{hint}")
    return _expand([rule for name in by_name if name in used for rule in by_name[name]])


@lru_cache(_KEPT_LINES)
def _read_rule(line: Line, withdraws: bool) -> _Rule:
    if not (match := _RULE.fullmatch(line.text)):
        raise line.error('write a rule as `name: symbols and "words" => meaning`')
    if stray := re.search(r"[^\s()\[\]|?]", _SYMBOL.sub("", match["body"])):
        raise line.error(f"a rule cannot hold {stray[0]!r}; to repeat a part, use recursion")
    runs: dict[str, list[str]] = {}

    def placeholder(run: re.Match[str]) -> str:
        name = f"P{len(runs)}"
        runs[name] = [s.lower() if is_literal(s) else s for s in _SYMBOL.findall(run[0])]
        return f" {name}"

    shape = _RUN.sub(placeholder, match["body"])
    rule = _Rule(match["name"], shape, runs, line, match["notation"], withdraws)
    if rule.notation:
        try:
            check_meaning(rule.notation, _part_names(rule.symbols))
        except ValueError as error:
            raise line.error(str(error)) from None
    return rule


def _expand(rules: Sequence[_Rule]) -> tuple[Production, ...]:
    """Return the productions of some rules. A repeat of an inherited one replaces it."""
    levels = {rule.shape: _levels(rule.shape) for rule in rules}
    expansions = _expansions({shape for found in levels.values() for shape, _ in found})
    if expansions is None:  # Lark cannot say which line it rejects, so try each alone
        faulty = next(r for r in rules if _expansions(dict(levels[r.shape])) is None)
        raise faulty.line.error("the brackets, bars or question marks of this rule are misplaced")
    found: dict[tuple[str, tuple[str, ...]], Production] = {}
    for rule in rules:
        ways = {name: [tuple(run)] for name, run in rule.runs.items()}
        for number, (shape, names) in enumerate(levels[rule.shape]):
            ways[f"G{number}"] = last = [
                sum(parts, ())
                for way in expansions[shape]
                for parts in product(*[ways[names[int(name[1:])]] for name in way])
            ]
        for symbols in dict.fromkeys(last):
            if rule.withdraws:
                if not found.pop((rule.name, symbols), None):
                    written = " ".join(symbols)
                    hint = suggestion(written, (" ".join(s) for n, s in found if n == rule.name))
                    raise rule.line.error(f"there is no `{rule.name}: {written}` to withdraw{hint}")
                continue
            if not symbols:
                raise rule.line.error("a rule must match at least one word")
            earlier = found.get((rule.name, symbols))
            found[rule.name, symbols] = Production(rule.name, symbols, rule.line, rule.notation)
            if earlier and earlier.line.page.parent == rule.line.page.parent:
                raise rule.line.error(f"this repeats the rule at {earlier.line.where}")
    return tuple(found.values())


@lru_cache(_KEPT_LINES)
def _levels(shape: str) -> list[tuple[str, list[str]]]:
    """Split a shape into its sequences and groups, from the inside out, each with what it holds.

    Lark's time grows fast with the depth of brackets, and single levels have few shapes.

    >>> _levels("P0 [P1 | P2] P3")
    [('[P0|P1]', ['P1', 'P2']), ('P0 P1 P2', ['P0', 'G0', 'P3'])]
    """
    levels = []

    def level(text: str) -> str:
        numbers = count()
        own = _PLACEHOLDER.sub(lambda _: f"P{next(numbers)}", " ".join(text.split()))
        levels.append((own, _PLACEHOLDER.findall(text)))
        return f" G{len(levels) - 1} "

    def group(match: re.Match[str]) -> str:
        choices = (level(c) if len(c.split()) > 1 else c for c in match[0][1:-1].split("|"))
        return level(match[0][0] + "|".join(map(str.strip, choices)) + match[0][-1])

    while shape != (shape := _GROUP.sub(group, shape)):
        pass
    level(shape)
    return levels


def _expansions(shapes: Iterable[str]) -> dict[str, list[list[str]]] | None:
    """Have Lark expand some shapes, or return None if it rejects one."""
    named = {f"shape{number}": shape for number, shape in enumerate(sorted(shapes))}
    source = "".join(f"{name}: {shape}\n" for name, shape in named.items())
    source += f"%declare {' '.join({'P0', *re.findall('P[0-9]+', source)})}\n"
    try:
        lark = Lark(source, start=list(named), parser=None, lexer="basic", maybe_placeholders=False)
    except LarkError:
        return None
    found = defaultdict(list)
    for rule in lark.rules:
        found[named[rule.origin.name]].append([symbol.name for symbol in rule.expansion])
    return found


def _part_names(symbols: Iterable[str]) -> list[str]:
    """Return the names by which a meaning knows its parts. A second `amount` is `amount2`."""
    parts = [symbol for symbol in symbols if not is_literal(symbol)]
    counts = (parts[: at + 1].count(part) for at, part in enumerate(parts))
    return [f"{part}{n}" if n > 1 else part for part, n in zip(parts, counts, strict=True)]
