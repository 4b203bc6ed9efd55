"""Applies `withdraw` blocks, by which a page takes back what earlier pages said."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from core.common.errors import suggestion
from core.engine.lexicon.pages import Block, Line, listed

# The blocks in which `withdraw words` looks. Each of the others withdraws from its own kind.
_WORD_LISTS = ("words", "open_words", "verbs", "nouns", "names", "reserved", "class")
# What names an entry that goes whole.
_NAMES: dict[str, Callable[[str], str]] = {
    "rule": lambda text: text.split()[0],
    "units": lambda text: re.split("[,=;]", text)[0].strip(),
    "examples": lambda text: text.partition("=>")[0].strip(),
    "refuses": lambda text: text.partition("=>")[0].strip(),
    "roles": str,
    "alternations": str,
}


def after_withdrawals(blocks: Sequence[Block]) -> tuple[Block, ...]:
    """Return the blocks without what is withdrawn. `parse.productions` sees to Lark's rules."""
    kept: list[Block] = []
    for block in blocks:
        if block.kind != "withdraw" or block.argument in ("lark", "lark outline"):
            kept.append(block)
            continue
        kind, _, argument = block.argument.partition(" ")
        if kind not in (kinds := (*_NAMES, *_WORD_LISTS)):
            raise block.opening.error(
                f"say what kind of block to withdraw from{suggestion(kind, ['lark', *kinds])}"
            )
        for line in block.lines:
            for name in [_NAMES[kind](line.text)] if kind in _NAMES else listed(line.text):
                kept = _without(kept, kind, argument.strip(), name, line)
    return tuple(kept)


def _without(blocks: list[Block], kind: str, argument: str, name: str, line: Line) -> list[Block]:
    """Return the blocks less an entry or a word. Raise InputError if none of them has it."""
    kinds = _WORD_LISTS if kind == "words" else (kind,)
    found, seen = list(blocks), set[str]()
    for at, block in enumerate(blocks):
        if block.kind in kinds and argument in ("", block.argument):
            found[at] = replace(block, lines=tuple(_other_lines(block, name, seen)))
    if name not in seen:
        hint = suggestion(name, seen) if kind not in ("examples", "refuses") else ""
        where = f"{kind} {argument}".strip()
        raise line.error(f"no earlier `{where}` block has {name!r}{hint}")
    return found


def _other_lines(block: Block, name: str, seen: set[str]) -> Iterator[Line]:
    """Yield a block's lines less an entry or a word, and add all that it names to `seen`."""
    for line in block.lines:
        if block.kind in _NAMES:
            seen.add(own := _NAMES[block.kind](line.text))
            yield from [line] if own != name else []
            continue
        heading, _, text = (
            line.text.rpartition(":") if block.kind == "nouns" else ("", "", line.text)
        )
        sides = [_other_words(side, block.kind, name, seen) for side in (heading, text)]
        if name not in line.text:
            yield line
        elif any(sides):
            yield line._replace(text=": ".join(filter(None, sides)))


def _other_words(text: str, kind: str, name: str, seen: set[str]) -> str:
    """Return a list such as `*get = receive, find` or `now soon = later` without a word."""
    groups = []
    for group in listed(text):
        if kind in ("words", "open_words"):
            words, equals, value = group.partition("=")
            seen.update(words.split())
            rest = " ".join(word for word in words.split() if word != name)
            groups.append(rest and f"{rest} {equals}{value}")
        else:
            star = "*" * group.startswith("*")
            synonyms = [entry.strip() for entry in group.lstrip("*").split("=")]
            names = [re.split(" [+:]", entry)[0] for entry in synonyms]  # `take +from`
            seen.update(names)
            rest = " = ".join(
                entry for entry, own in zip(synonyms, names, strict=True) if own != name
            )
            groups.append(rest and star + rest)
    return ", ".join(filter(None, groups))
