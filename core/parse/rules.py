"""Compiles the `lark` blocks of a grammar's pages into plain productions."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from lark import Lark
from lark.exceptions import LarkError

from core.lexicon.pages import Block, Line
from core.model.errors import InputError
from core.parse.meaning import Meaning, compile_meaning

START = "sentence"

_RULE = re.compile(r"([a-z][a-z_]*)\s*:\s*(.+?)(?:\s*=>\s*(.+))?")
_LITERAL = re.compile(r'"([^"]+)"')
_SYMBOL = re.compile(r"[A-Za-z_]+")


@dataclass(frozen=True)
class Production:
    """One expansion of a rule. A literal word is a symbol that keeps its quotes."""

    name: str
    symbols: tuple[str, ...]
    parts: tuple[str, ...]  # what the meaning calls each symbol; "" for a literal
    meaning: Meaning
    template: str  # the heading under which the rule stands
    line: Line


@dataclass(frozen=True)
class Rules:
    productions: tuple[Production, ...]
    literals: frozenset[str]


def read_rules(blocks: Sequence[Block]) -> Rules:
    lines = [(b.heading, line) for b in blocks if b.kind == "lark" for line in b.lines]
    literals: dict[str, str] = {}
    bodies: dict[str, list[str]] = defaultdict(list)
    meanings: list[Meaning] = []
    used: dict[str, Line] = {}

    def terminal(match: re.Match[str]) -> str:
        return literals.setdefault(match[1].lower(), f"WORD{len(literals)}")

    for number, (_, line) in enumerate(lines):
        name, body, meaning = _split(line)
        symbols = _SYMBOL.findall(_LITERAL.sub("", body))
        used |= dict.fromkeys(symbols, line)
        meanings.append(_meaning(meaning, symbols, line))
        bodies[name].append(f"({_LITERAL.sub(terminal, body)}) -> line{number}")
    if START not in bodies:
        message = f"no page defines the rule {START!r}"
        raise blocks[0].opening.error(message) if blocks else InputError(message)
    for symbol, line in used.items():
        if not symbol.isupper() and symbol not in bodies:
            raise line.error(f"the rule {symbol!r} is not defined")
    declared = " ".join([*literals.values(), *filter(str.isupper, used)])
    source = "\n".join(f"{name}: {' | '.join(choices)}" for name, choices in bodies.items())
    quoted = {name: f'"{word}"' for word, name in literals.items()}
    productions = []
    try:
        compiled = _compile(source, declared)
    except LarkError:
        raise _blame([line for _, line in lines]) from None
    for rule in compiled.rules:
        number = int(str(rule.alias).removeprefix("line"))
        heading, line = lines[number]
        expansion = tuple(quoted.get(symbol.name, str(symbol.name)) for symbol in rule.expansion)
        if not expansion:
            raise line.error("a rule must match at least one word")
        name = str(rule.origin.name)
        productions.append(
            Production(name, expansion, _part_names(expansion), meanings[number], heading, line)
        )
    return Rules(tuple(productions), frozenset(literals))


def _split(line: Line) -> tuple[str, str, str | None]:
    match = _RULE.fullmatch(line.text)
    if not match:
        raise line.error('write a rule as `name: symbols and "words" => meaning`')
    bare = _LITERAL.sub("", match[2])
    if stray := re.search(r"[^A-Za-z_\s()\[\]|?]", bare):
        raise line.error(f"a rule cannot hold {stray[0]!r}; to repeat a part, use recursion")
    return match[1], match[2], match[3]


def _meaning(source: str | None, symbols: list[str], line: Line) -> Meaning:
    if source is None:  # the rule means what its first part means
        return lambda values, _span: next(iter(values.values()), "")
    try:
        return compile_meaning(source, _part_names(symbols))
    except ValueError as error:
        raise line.error(str(error)) from None


def _part_names(symbols: Sequence[str]) -> tuple[str, ...]:
    seen: Counter[str] = Counter()
    names = []
    for symbol in symbols:
        seen[symbol] += 1
        repeat = str(seen[symbol]) if seen[symbol] > 1 else ""
        names.append("" if symbol.startswith('"') else symbol + repeat)
    return tuple(names)


def _compile(source: str, terminals: str) -> Lark:
    source = f"{source}\n%declare {terminals}\n"
    return Lark(source, start=START, parser=None, lexer="basic", maybe_placeholders=False)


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
        try:
            alone = _compile(
                f"{START}: {body}", " ".join(sorted({"NONE", *re.findall(r"\w+", body)}))
            )
        except LarkError:
            return line.error("the brackets, bars or question marks of this rule are misplaced")
        for rule in alone.rules:
            earlier = seen.setdefault((name, *(symbol.name for symbol in rule.expansion)), line)
            if earlier is not line:
                return line.error(f"this repeats the rule at {earlier.where}")
    return lines[-1].error("no rule leads to a word")
