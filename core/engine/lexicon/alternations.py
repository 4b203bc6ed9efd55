"""Reads `alternations` blocks, in which a page says that one clause means another.

    V(loading, what=B(-plural), with=C(counted)) unless U(question, fill) => put(what=C, in=B)

A pattern has a head, which is a variable or some words. Then come its features, which "-" denies,
and its slots. `reading.assertions.alternations` matches the patterns.
"""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from core.common.errors import suggestion
from core.engine.lexicon.pages import Block, Line, entries
from core.engine.lexicon.verbs import Verbs

NOTHING = "nothing"  # as a head, it says that a slot is empty

_TOKEN = re.compile(r"=> | \w+ (?: \| \w+ )* | \S  # an arrow, `rain|snow`, a sign", re.VERBOSE)


@dataclass(frozen=True)
class Pattern:
    """A clause or a phrase, as an alternation matches or builds it."""

    variable: str  # a capital letter, if the head is one
    words: tuple[str, ...]  # or else the words that the head may be
    wanted: tuple[tuple[str, ...], ...] = ()  # it has one feature of each of these
    denied: tuple[str, ...] = ()
    slots: tuple[tuple[str, "Pattern"], ...] = ()

    @cached_property
    def filled(self) -> frozenset[str]:
        """The slots that must not be empty."""
        return frozenset(slot for slot, inner in self.slots if NOTHING not in inner.words)

    @cached_property
    def required(self) -> tuple[str, ...]:
        """The features that are wanted, with no other that would do."""
        return tuple(names[0] for names in self.wanted if len(names) == 1)

    def parts(self) -> Iterator["Pattern"]:
        """Yield this pattern, and every one inside it."""
        yield self
        for _, inner in self.slots:
            yield from inner.parts()


@dataclass(frozen=True)
class Alternation:
    """A clause, and the plain clauses that say the same."""

    source: Pattern
    context: tuple[tuple[bool, Pattern], ...]  # clauses that the problem has, or must not have
    targets: tuple[Pattern, ...]
    moved: frozenset[str]  # the variables of the targets
    convention: str  # the one that it assumes, if any
    line: Line


def read_alternations(blocks: Sequence[Block], verbs: Verbs) -> tuple[Alternation, ...]:
    """Return the alternations of some pages, in order. Raise InputError at a faulty line."""
    return tuple(_alternation(line, verbs) for _, line in entries(blocks, "alternations"))


def _alternation(line: Line, verbs: Verbs) -> Alternation:
    tokens = deque(_TOKEN.findall(line.text))
    source, context = _pattern(tokens, line), []
    while word := _take(tokens, "if", "unless"):
        context.append((word == "if", _pattern(tokens, line)))
    if not _take(tokens, "=>"):
        raise line.error("write an alternation as `clause [if clause] [unless clause] => clause`")
    targets = [_pattern(tokens, line)]
    while _take(tokens, ","):
        targets.append(_pattern(tokens, line))
    convention = tokens.popleft() if _take(tokens, "assumes") and tokens else ""
    if tokens:
        raise line.error(f"{tokens[0]!r} is out of place")
    matched = (source, *(pattern for is_wanted, pattern in context if is_wanted))
    if stray := _variables(targets) - _variables(matched):
        raise line.error(f"nothing before `=>` is called {min(stray)}")
    for verb in (word for target in targets for word in target.words):
        if verb not in (*verbs.senses, "be", NOTHING):
            raise line.error(f"there is no verb {verb!r}{suggestion(verb, verbs.senses)}")
    clauses = tuple(target for target in targets if target.words != (NOTHING,))
    return Alternation(source, tuple(context), clauses, _variables(targets), convention, line)


def _variables(patterns: Sequence[Pattern]) -> frozenset[str]:
    return frozenset(part.variable for p in patterns for part in p.parts() if part.variable)


def _pattern(tokens: deque[str], line: Line) -> Pattern:
    """Read `head(feature, -feature, slot=pattern)` from the front of some tokens."""
    head, wanted, denied, slots = _words(tokens, line), [], list[str](), []
    is_open = bool(_take(tokens, "("))
    while is_open:
        is_denied, words = _take(tokens, "-"), _words(tokens, line)
        if is_denied:
            denied += words
        elif _take(tokens, "="):
            slots.append((words[0], _pattern(tokens, line)))
        else:
            wanted.append(words)
        if not (closing := _take(tokens, ",", ")")):
            raise line.error(f"a comma or a closing bracket must follow {words[-1]!r}")
        is_open = closing == ","
    variable, words = (head[0], ()) if head[0].isupper() else ("", head)
    return Pattern(variable, words, tuple(wanted), tuple(denied), tuple(slots))


def _words(tokens: deque[str], line: Line) -> tuple[str, ...]:
    """Read `give_back|return` as its words, with a space for each underscore."""
    if not (tokens and tokens[0][0].isalpha()):
        raise line.error(f"a word is missing before {tokens[0] if tokens else 'the end'!r}")
    return tuple(tokens.popleft().replace("_", " ").split("|"))


def _take(tokens: deque[str], *wanted: str) -> str:
    """Remove and return the next token, if it is one of these."""
    return tokens.popleft() if tokens and tokens[0] in wanted else ""
