"""Reads and compares answers that mix words with formulas, such as "concave up on (0, 1)"."""

from collections.abc import Callable, Iterator
from itertools import groupby

from core.expr.errors import UndecidedError, UnreadableError
from core.expr.notation import Token
from core.expr.reader import parse
from core.expr.terminals import END, is_word
from core.expr.tree import Group, Node, Words
from core.grading.read.shapes import is_group, shaped
from core.grading.vocabulary import ARTICLES, PASSAGE_WORDS, SHORT_WORDS, SYNONYMS

_PASSAGE = "passage"
_OPENERS = frozenset({"OPEN", "_SET", "_MATRIX", "_BRACE", "_ROOT"})
_CLOSERS = frozenset({"CLOSE", "_END_SET", "_END_MATRIX", "_END_BRACE"})
_PUNCTUATION = frozenset({",", ";", ":", ".", "$"})


def is_passage(node: Node) -> bool:
    """Tell whether a tree was read as a passage."""
    return is_group(node, _PASSAGE)


def read_passage(tokens: list[Token]) -> Node:
    """Return the words and the formulas in their order. Raise UnreadableError if a formula is."""
    parts: list[Node] = []
    for is_prose, group in groupby(_classify(tokens), lambda pair: pair[0]):
        run = [token for _, token in group]
        if not is_prose:
            parts.append(shaped(parse(run)))
            continue
        words = (token.text.lower().lstrip("\\") for token in run if token.text not in _PUNCTUATION)
        kept = [SYNONYMS.get(w, w) for w in words if w not in ARTICLES]
        parts += [Words(" ".join(kept))] if kept else []
    if not any(isinstance(part, Words) for part in parts):
        raise UnreadableError("it has no words")
    return Group(_PASSAGE, tuple(parts))


def _classify(tokens: list[Token]) -> Iterator[tuple[bool, Token]]:
    """Say of each token whether it is prose. Punctuation is, unless it is inside a formula."""
    depth = 0
    for before, token, after in zip([END, *tokens], tokens, [*tokens[1:], END], strict=False):
        depth += (token.type in _OPENERS) - (token.type in _CLOSERS)
        word = token.text.lower().lstrip("\\")
        if token.type == "LETTERS" or word in ("min", "max"):
            is_listed = word in SHORT_WORDS or word in PASSAGE_WORDS
            is_article = word == "a" and token.spaced and after.spaced and after.type == "LETTERS"
            yield (is_listed and after.type != "SUBSCRIPT") or is_article or is_word(word), token
        elif token.text == "-":  # a hyphen
            yield after.type == "LETTERS" and is_word(after.text) and not after.spaced, token
        else:
            is_mark = token.text in _PUNCTUATION or word in PASSAGE_WORDS
            yield is_mark and (not depth or before is END), token


def passages_differ(
    gold: Node, given: Node, differ: Callable[[Node, Node], str | None]
) -> str | None:
    """Compare the formulas of two passages, which must have the same words."""
    wordings = [
        [part if isinstance(part, Words) else None for part in node.parts] for node in (gold, given)
    ]
    if not (is_passage(gold) and is_passage(given)) or wordings[0] != wordings[1]:
        raise UndecidedError("the wording differs, and only a reader could say if the sense does")
    return next(filter(None, map(differ, gold.parts, given.parts)), None)
