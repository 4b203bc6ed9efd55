"""Compiles the `lark` blocks of a grammar's pages into plain productions."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from lark import Lark, LarkError

from core.common.errors import InputError
from core.engine.lexicon.pages import Block, Line
from core.engine.parse.meaning import Meaning, check_meaning, compile_meaning, read_meaning

START = "sentence"

_RULE = re.compile(r"([a-z][a-z_]*)\s*:\s*(.+?)(?:\s*=>\s*(.+))?")
_LITERAL = re.compile(r'"([^"]+)"')
_SYMBOL = re.compile(r"[A-Za-z_]+")


@dataclass(frozen=True)
class Production:
    """One expansion of a rule. A literal word is a symbol that keeps its quotes."""

    name: str
    symbols: tuple[str, ...]
    template: str  # the heading under which the rule stands
    line: Line
    notation: str | None = None  # of its meaning; without one, it means what its first part means

    @cached_property
    def parts(self) -> list[int]:
        """The positions of the symbols that have a value, which are all but the literal words."""
        return [at for at, symbol in enumerate(self.symbols) if not symbol.startswith('"')]

    @cached_property
    def meaning(self) -> Meaning:
        if self.notation is None:
            return lambda values, _span: values[0] if values else ""
        names = _part_names([self.symbols[at] for at in self.parts])
        return compile_meaning(read_meaning(self.notation), names)


@dataclass(frozen=True)
class Rules:
    productions: tuple[Production, ...]
    literals: frozenset[str]


def read_rules(blocks: Sequence[Block]) -> Rules:
    lines = _lines(blocks)
    notations = [_split(line)[2] for _, line in lines]
    productions = tuple(
        Production(name, tuple(symbols), *lines[number], notations[number])
        for number, name, symbols in _expand(blocks)
    )
    quoted = {symbol for production in productions for symbol in production.symbols}
    return Rules(productions, frozenset(symbol[1:-1] for symbol in quoted if symbol[0] == '"'))


def _lines(blocks: Sequence[Block]) -> list[tuple[str, Line]]:
    return [(b.heading, line) for b in blocks if b.kind == "lark" for line in b.lines]


def _expand(blocks: Sequence[Block]) -> list[tuple[int, str, list[str]]]:
    """Spell out each rule's choices with Lark: its line's number, its name and the symbols."""
    lines = [line for _, line in _lines(blocks)]
    literals: dict[str, str] = {}
    bodies: dict[str, list[str]] = defaultdict(list)
    used: dict[str, Line] = {}

    def terminal(match: re.Match[str]) -> str:
        return literals.setdefault(match[1].lower(), f"WORD{len(literals)}")

    for number, line in enumerate(lines):
        name, body, notation = _split(line)
        symbols = _SYMBOL.findall(_LITERAL.sub("", body))
        used |= dict.fromkeys(symbols, line)
        if notation:
            _check_notation(notation, symbols, line)
        bodies[name].append(f"({_LITERAL.sub(terminal, body)}) -> line{number}")
    if START not in bodies:
        message = f"no page defines the rule {START!r}"
        raise blocks[0].opening.error(message) if blocks else InputError(message)
    for symbol, line in used.items():
        if not symbol.isupper() and symbol not in bodies:
            raise line.error(f"the rule {symbol!r} is not defined")
    declared = " ".join([*literals.values(), *filter(str.isupper, used)])
    source = "\n".join(f"{name}: {' | '.join(choices)}" for name, choices in bodies.items())
    compiled = _compile(source, declared)
    if compiled is None:
        raise _blame(lines)
    quoted = {name: f'"{word}"' for word, name in literals.items()}
    rows = []
    for rule in compiled.rules:
        number = int(str(rule.alias).removeprefix("line"))
        if not rule.expansion:
            raise lines[number].error("a rule must match at least one word")
        expansion = [quoted.get(symbol.name, str(symbol.name)) for symbol in rule.expansion]
        rows.append((number, str(rule.origin.name), expansion))
    return rows


def _split(line: Line) -> tuple[str, str, str | None]:
    match = _RULE.fullmatch(line.text)
    if not match:
        raise line.error('write a rule as `name: symbols and "words" => meaning`')
    bare = _LITERAL.sub("", match[2])
    if stray := re.search(r"[^A-Za-z_\s()\[\]|?]", bare):
        raise line.error(f"a rule cannot hold {stray[0]!r}; to repeat a part, use recursion")
    return match[1], match[2], match[3]


def _check_notation(notation: str, symbols: list[str], line: Line) -> None:
    try:
        check_meaning(read_meaning(notation), _part_names(symbols))
    except ValueError as error:
        raise line.error(str(error)) from None


def _part_names(symbols: Sequence[str]) -> list[str]:
    """Name the second `amount` of a rule `amount2`."""
    counts = (symbols[: at + 1].count(symbol) for at, symbol in enumerate(symbols))
    return [f"{s}{count}" if count > 1 else s for s, count in zip(symbols, counts, strict=True)]


def _compile(source: str, terminals: str) -> Lark | None:
    source = f"{source}\n%declare {terminals}\n"
    try:
        return Lark(source, start=START, parser=None, lexer="basic", maybe_placeholders=False)
    except LarkError:
        return None


def _blame(lines: Sequence[Line]) -> InputError:
    """Lark cannot say which line of a page it rejects, so try each line on its own."""
    terminals: dict[str, str] = {}
    seen: dict[tuple[str, ...], Line] = {}

    def terminal(match: re.Match[str]) -> str:
        spelling = match[0].lower() if match[1] else match[0]
        return terminals.setdefault(spelling, f"PART{len(terminals)}")

    for line in lines:
        name, body, _ = _split(line)
        body = re.sub(f"{_LITERAL.pattern}|{_SYMBOL.pattern}", terminal, body)
        alone = _compile(f"{START}: {body}", " ".join(sorted({"NONE", *re.findall(r"\w+", body)})))
        if alone is None:
            return line.error("the brackets, bars or question marks of this rule are misplaced")
        for rule in alone.rules:
            earlier = seen.setdefault((name, *(symbol.name for symbol in rule.expansion)), line)
            if earlier is not line:
                return line.error(f"this repeats the rule at {earlier.where}")
    return lines[-1].error("no rule leads to a word")
