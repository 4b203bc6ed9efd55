"""The shape of the place where parsing stops, general enough that like gaps look alike."""

from core.engine.parse.grammar import Grammar
from core.engine.parse.productions import START
from core.engine.parse.tokens import Token, tokenize

_CLASSES = {
    "NUMBER": "NUMBER",
    "NAME": "NAME",
    "UNIT": "UNIT",
    "PAST": "VERB",
    "GERUND": "VERB-ing",
    "PARTICIPLE": "VERB-ed",
    "NOUNS": "NOUN",
    "NOUN": "NOUN",
    "PRESENT": "VERB",
    "BASE": "VERB",
    "ADJECTIVE": "ADJECTIVE",
}
_BEFORE = 2


def unparsed_shape(text: str, grammar: Grammar) -> str | None:
    """Return "NUMBER NOUN [than]" if "than" is the first word that no rule allows."""
    for tokens in tokenize(text, grammar.vocabulary):
        forest = grammar.chart.parse([token.values for token in tokens])
        if (START, 0, len(tokens)) not in forest.constituents:
            *before, last = [*(_word(t, grammar) for t in tokens), "."][: forest.reached + 1]
            return " ".join([*before[-_BEFORE:], f"[{last}]"])
    return None


def _word(token: Token, grammar: Grammar) -> str:
    word = token.text.lower()
    if word in grammar.lexicon.reserved:
        return word
    return next((name for terminal, name in _CLASSES.items() if terminal in token.values), word)
