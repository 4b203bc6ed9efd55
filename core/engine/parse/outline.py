"""Parses a sentence in outline, by the rules of the `lark outline` blocks: as a run of cues."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from core.common.budget import Budget
from core.common.errors import NOWHERE
from core.engine.lexicon import Lexicon
from core.engine.model.statements import Cue, revised
from core.engine.parse.grammar import Grammar
from core.engine.parse.open_verbs import verb_of
from core.engine.parse.parser import meanings
from core.engine.parse.productions import START, literal
from core.engine.parse.tokens import Token, Value

_VERBS = ("BASE", "PRESENT", "PAST", "PARTICIPLE", "GERUND")
_MODIFIERS = ("MODIFIER", "BRAND", "VERBAL")
_OPEN = frozenset({"NOUN", "NOUNS", "QUALITY", *_MODIFIERS, *_VERBS})
_TELLING = ("telling", "measuring", "opaque", "scales_a_number", "part", "uneven")  # classes


def parse_outline(tokens: list[Token], grammar: Grammar, budget: Budget) -> list[tuple[Cue, ...]]:
    """Return the cues of each distinct parse of a sentence, if it has any."""
    chart, seen = grammar.outline_chart, []
    for token in tokens:
        values = dict(_terminals(token, grammar.lexicon))
        terminals = tuple(terminal for terminal in values if terminal in chart.symbols)
        seen.append(token._replace(values=values, terminals=terminals))
    return meanings(seen, chart, budget, lambda r, v: _plainest(v) if r == START else v)[0]


def _plainest(parses: Sequence[tuple[Cue, ...]]) -> list[tuple[Cue, ...]]:
    """Keep the parses with the fewest verbs, and then cues: "and 6 pages" is no clause."""
    ranked = defaultdict[tuple[int, int], dict[object, tuple[Cue, ...]]](dict)
    for parse in parses:
        cues = tuple(filter(None, parse))
        rank = sum(cue.says == "verb" for cue in cues), len(cues)
        ranked[rank].setdefault(tuple(revised(cue, span=NOWHERE) for cue in cues), cues)
    return list(ranked[min(ranked)].values()) if ranked else []


def _terminals(token: Token, lexicon: Lexicon) -> Iterator[tuple[str, tuple[Value, ...]]]:
    """Yield what a token can be. A word that tells of amounts is read only where it is quoted."""
    word, values = token.text.lower(), token.values
    yield literal(word), ("",)
    yield from (entry for entry in values.items() if entry[0] not in (*_OPEN, "NAME", "LETTER"))
    if "LETTER" in values and token.text.isupper() and word != "i":  # "train B"
        yield "LETTER", values["LETTER"]
    if "PERSON" in values or "NAME" in values and not _is_telling(word, lexicon):
        yield "NAME", values["NAME"]
    found = {terminal: values[terminal][:1] for terminal in _OPEN & values.keys()}
    if values.keys().isdisjoint(_VERBS) and (verb := verb_of(word, lexicon)):
        found |= {form: (verb,) for text, form in lexicon.verbs.forms(verb) if text == word}
    if "BASE" in found:  # no rule tells "they put" from "she put"
        found.pop("PAST", None)
    if not found.keys().isdisjoint(_MODIFIERS) and "PERSON" not in values:
        found["MODIFIER"] = (word,)
    if values.keys().isdisjoint(("NUMBER", "RANK", "PREPOSITION", "PERIODIC")):
        for terminal, (value,) in sorted(found.items()):
            if not _is_telling(word, lexicon) and not _is_telling(str(value), lexicon):
                yield terminal, (value,)


def _is_telling(word: str, lexicon: Lexicon) -> bool:
    return any(word in lexicon.nouns.members(name) for name in _TELLING)
