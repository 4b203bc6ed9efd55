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
    meanings, used = [], {}

    def terminal(match: re.Match[str]) -> str:
        return literals.setdefault(match[1].lower(), f"WORD{len(literals)}")

    for number, (_, line) in enumerate(lines):
        name, body, meaning = _split(line)
        symbols = _SYMBOL.findall(_LITERAL.sub("", body))
        used |= dict.fromkeys(symbols, line)
        meanings.append(_meaning(meaning, symbols, line))
        bodies[name].append(f"({_LITERAL.sub(terminal, body)}) -> line{number}")
    for symbol, line in {START: None, **used}.items():
        if not symbol.isupper() and symbol not in bodies:
            message = f"the rule {symbol!r} is not defined"
            raise line.error(message) if line else InputError(f"{message} in any page")
    declared = " ".join([*literals.values(), *filter(str.isupper, used)])
    source = "\n".join(f"{name}: {' | '.join(choices)}" for name, choices in bodies.items())
    quoted = {name: f'"{word}"' for word, name in literals.items()}
    productions = []
    for rule in _compile(f"{source}\n%declare {declared}\n", lines, literals).rules:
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


def _compile(source: str, lines: list[tuple[str, Line]], literals: dict[str, str]) -> Lark:
    try:
        return Lark(source, start=START, parser=None, lexer="basic", maybe_placeholders=False)
    except LarkError as error:
        words = {name: f'"{word}"' for word, name in literals.items()}
        detail = re.sub(r"WORD\d+", lambda m: words.get(m[0], m[0]), str(error)).strip()
        brackets = (
            line
            for _, line in lines
            if any(_LITERAL.sub("", _split(line)[1]).count(a) != _LITERAL.sub("", _split(line)[1]).count(b) for a, b in ("()", "[]"))
        )
        if line := next(brackets, None):
            raise line.error("the brackets of this rule do not match") from None
        raise InputError(f"{lines[-1][1].where}: Lark rejects the rules: {detail[:300]}") from None
