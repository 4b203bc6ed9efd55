"""`core grammar trace`: how each sentence becomes statements, and the whole text forms."""

from dataclasses import fields, is_dataclass
from typing import TYPE_CHECKING

import click

from core.cli.options import (
    TextCommand,
    encoding_option,
    given_text,
    grammar_option,
)
from core.cli.render import section, show_refusal
from core.common.errors import RefusalError, Span
from core.engine.model.work import budget_for
from core.files.decoding import Encoding
from core.terminal import say
from core.terminal.launch import Exit

if TYPE_CHECKING:
    from core.engine.parse.grammar import Grammar
    from core.engine.parse.tokens import Token


@click.command(cls=TextCommand)
@click.argument("text")
@grammar_option
@encoding_option
def trace(text: str, grammar: str, encoding: Encoding) -> Exit:
    """Show each sentence's tokens, rules and statements, then the forms.

    TEXT is the sentences; - reads standard input.
    """
    from core.common.canonical import printable
    from core.engine.parse.grammar import load_grammar
    from core.engine.parse.tokens import tokenize

    loaded, text = load_grammar(grammar), printable(given_text(text, encoding))
    try:
        sentences = tokenize(text, loaded.vocabulary)
    except RefusalError as error:
        show_refusal(error.refusal, text)
        return Exit.FAILED
    parsed = list[bool]()
    for tokens in sentences:
        if parsed:
            say()
        parsed.append(_trace_sentence(text, tokens, loaded))
    if not all(parsed):
        return Exit.FAILED
    _trace_forms(text, loaded)
    return Exit.PASSED


def _trace_forms(text: str, grammar: "Grammar") -> None:
    """Show the forms of each reading and, if a question is asked, the verdicts of its totals."""
    from core.cli.grammar_forms import form_lines, verdict_lines
    from core.engine.reading import readings
    from core.engine.rules import derive

    budget = budget_for(text)
    try:
        found = [reading.forms for reading in readings(text, grammar, budget, asks=False)]
        for number, forms in enumerate(found, 1):
            which = f", reading {number} of {len(found)}" if len(found) > 1 else ""
            section(f"Forms{which}", list(form_lines(forms)))
            if forms.question.end:
                derivation = derive(forms, grammar.rulebook, grammar.lexicon, budget)
                section(f"Totals{which}", list(verdict_lines(derivation)))
    except RefusalError as error:
        say()
        show_refusal(error.refusal, text)


def _trace_sentence(text: str, tokens: list["Token"], grammar: "Grammar") -> bool:
    from core.engine.parse.parser import parse_sentence, rules_used

    say(("Sentence: ", "bold cyan"), text[tokens[0].span.start : tokens[-1].span.end])
    width = max(len(token.text) for token in tokens)
    kinds = [f"{t.text:{width}}  {' '.join(sorted(t.values)) or '(none)'}" for t in tokens]
    section("Tokens", kinds)
    rules = [
        f'{"  " * depth}{rule.name}: {" ".join(rule.symbols)}  ← "{span.of(text)}"'
        for depth, rule, span in rules_used(tokens, grammar)
    ]
    section("Rules", rules)
    try:
        readings = parse_sentence(tokens, grammar, budget_for(text))
    except RefusalError as error:
        say()
        show_refusal(error.refusal, text)
        readings = []
    for number, statements in enumerate(readings, 1):
        which = f", reading {number} of {len(readings)}" if len(readings) > 1 else ""
        section(f"Statements{which}", [_notation(statement) for statement in statements])
    return bool(readings)


def _notation(value: object) -> str:
    """Write a statement as a rule's meaning would, without its spans and empty fields."""
    from core.engine.model.statements import Number

    if isinstance(value, Number):
        return str(value.value)
    if isinstance(value, tuple):
        return f"[{', '.join(map(_notation, value))}]"
    if not is_dataclass(value):
        return f'"{value}"' if isinstance(value, str) else str(value)
    parts = ((field.name, getattr(value, field.name)) for field in fields(value))
    filled = (f"{k}={_notation(v)}" for k, v in parts if v and not isinstance(v, Span))
    return f"{type(value).__name__}({', '.join(filled)})"
