"""Says why a sentence did not parse, and what would have been accepted."""

from difflib import SequenceMatcher, get_close_matches

from core.common.errors import Code, RefusalError, Span
from core.engine.parse.grammar import Grammar
from core.engine.parse.tokens import Token

_BEFORE_A_UNIT = frozenset({"many", "much", "each", "more", "fewer"})


def diagnose(tokens: list[Token], reached: int, grammar: Grammar) -> RefusalError:
    """`reached` is the number of tokens that some rule could account for."""
    for position, token in enumerate(tokens):
        if token.text[0].isalpha() and not _is_known(token, grammar):
            return _unknown(tokens, position, grammar)
    if reached < len(tokens):
        span, message = tokens[reached].span, f"no rule allows {tokens[reached].text!r} here"
    else:
        span = Span(tokens[0].span.start, tokens[-1].span.end)
        message = "no rule reads this as a whole sentence"
    return RefusalError(Code.OUT_OF_GRAMMAR, message, span, _nearest_template(tokens, grammar))


def _is_known(token: Token, grammar: Grammar) -> bool:
    return bool(token.values) or token.text.lower() in grammar.lexicon.reserved


def _unknown(tokens: list[Token], position: int, grammar: Grammar) -> RefusalError:
    token, lexicon = tokens[position], grammar.lexicon
    before = tokens[position - 1] if position else None
    counted = before is not None and (
        "NUMBER" in before.values or before.text.lower() in _BEFORE_A_UNIT
    )
    usable = {"NOUNS"} if counted else grammar.chart.bits.keys() - {"NOUN", "NOUNS", "MODIFIER"}
    # Comparing only words that start alike keeps a refusal as quick as an answer.
    choices = [
        word
        for word in lexicon.by_initial.get(token.text[0].lower(), ())
        if any(terminal in usable for terminal, _ in lexicon.listed[word])
    ]
    close = get_close_matches(token.text.lower(), choices, n=1, cutoff=0.7)
    hint = f"Did you mean {close[0]!r}?" if close else _nearest_template(tokens, grammar)
    if counted and not lexicon.is_open:
        hint = (
            hint
            if close
            else "A unit is a measure such as 'feet', or a listed noun such as 'apples'."
        )
        message = f"{token.text!r} is not a unit or a count noun of the grammar {grammar.name}"
        return RefusalError(Code.UNKNOWN_UNIT, message, token.span, hint)
    message = f"{token.text!r} is not a word of the grammar {grammar.name}"
    return RefusalError(Code.UNKNOWN_WORD, message, token.span, hint)


def _nearest_template(tokens: list[Token], grammar: Grammar) -> str:
    words = [token.text.lower() for token in tokens]
    examples = [
        (example.lower()[:-1].split(), heading, example) for heading, example in grammar.templates
    ]
    shared = set(words).intersection
    close = sorted(examples, key=lambda entry: -len(shared(entry[0])))[:6]
    if not close:
        return ""
    _, heading, example = max(close, key=lambda e: SequenceMatcher(None, words, e[0]).ratio())
    return f"The nearest template is {heading!r}, as in: {example}"
