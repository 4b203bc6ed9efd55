"""`core grammar trace`: how a grammar reads a text, from its tokens to its totals."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from pathlib import Path

import click

from core.cli import options
from core.cli.launch import Exit
from core.cli.printing import section, show_refusal
from core.common.canonical import printable
from core.common.console import say
from core.common.errors import RefusalError, Span
from core.engine.lexicon.pages import Line
from core.engine.loader import load_grammar
from core.engine.model.forms import Amount, Forms, Lot, Measure, Mode, Relation, Sort, Thing
from core.engine.model.grounds import TotalKind
from core.engine.model.statements import Number
from core.engine.model.work import budget_for
from core.engine.parse.grammar import Grammar
from core.engine.parse.parser import parse_sentence, rival_rules, rules_used
from core.engine.parse.tokens import Token, tokenize
from core.engine.reading import readings
from core.engine.rules import Derivation, derive
from core.engine.wording import named
from core.files.text import Encoding

_FLAGS = ("whole", "further", "asked")
_TOTALS = {TotalKind.PARTS: "parts of", TotalKind.STOCK: "stock", TotalKind.RATE: "rate over"}


@click.command(cls=options.TextCommand)
@click.argument("text")
@options.grammar_option
@options.encoding_option
def trace(text: str, grammar: str, encoding: Encoding) -> Exit:
    """Show the tokens, rules, statements and forms of a text.

    TEXT is the sentences; - reads standard input.
    """
    loaded, text = load_grammar(grammar), printable(options.given_text(text, encoding))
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


def _trace_forms(text: str, grammar: Grammar) -> None:
    """Show the forms of each reading and, if a question is asked, the verdicts of its totals."""
    budget = budget_for(text)
    try:
        found = [reading.forms for reading in readings(text, grammar, budget, asks=False)]
        for number, forms in enumerate(found, 1):
            which = f", reading {number} of {len(found)}" if len(found) > 1 else ""
            section(f"Forms{which}", list(_form_lines(forms)))
            if forms.question.end:
                derivation = derive(forms, grammar.rulebook, grammar.lexicon, budget)
                section(f"Totals{which}", list(_verdict_lines(derivation)))
    except RefusalError as error:
        say()
        show_refusal(error.refusal, text)


def _trace_sentence(text: str, tokens: list[Token], grammar: Grammar) -> bool:
    say(("Sentence: ", "bold cyan"), text[tokens[0].span.start : tokens[-1].span.end])
    width = max(len(token.text) for token in tokens)
    kinds = [f"{t.text:{width}}  {' '.join(sorted(t.values)) or '(none)'}" for t in tokens]
    section("Tokens", kinds)
    rules = [
        f'{"  " * depth}{rule.name}: {" ".join(rule.symbols)}  ← "{span.of(text)}"'
        for depth, rule, span in rules_used(tokens, grammar)
    ]
    section("Rules", rules)
    rivals = []
    for span, productions in rival_rules(tokens, grammar):
        rivals.append(f'"{span.of(text)}"')
        rivals += [f"  {p.name}: {' '.join(p.symbols)}  ({_place(p.line)})" for p in productions]
    section("Rival rules", rivals)
    try:
        parses = parse_sentence(tokens, grammar, budget_for(text))
    except RefusalError as error:
        say()
        show_refusal(error.refusal, text)
        parses = []
    for number, statements in enumerate(parses, 1):
        which = f", reading {number} of {len(parses)}" if len(parses) > 1 else ""
        section(f"Statements{which}", [_notation(statement) for statement in statements])
    return bool(parses)


def _place(line: Line) -> str:
    """Return a line's page and number, with only the last folder of its path."""
    return "/".join(Path(line.where).parts[-2:])


def _notation(value: object) -> str:
    """Write a statement as a rule's meaning would, without its spans and empty fields."""
    if isinstance(value, Number):
        return str(value.value)
    if isinstance(value, tuple):
        return f"[{', '.join(map(_notation, value))}]"
    if not is_dataclass(value):
        return f'"{value}"' if isinstance(value, str) else str(value)
    parts = ((field.name, getattr(value, field.name)) for field in fields(value))
    filled = (f"{k}={_notation(v)}" for k, v in parts if v and not isinstance(v, Span))
    return f"{type(value).__name__}({', '.join(filled)})"


def _form_lines(forms: Forms) -> Iterator[str]:
    """Yield a line for each fact, then what is asked and what the reader assumed."""
    for fact in forms.facts:
        if fact.span.end:  # a text with no question has a stand-in for its answer
            yield _lot(fact) if isinstance(fact, Lot) else _relation(forms, fact)
    if forms.question.end:
        unit = f" in {forms.unit}" if forms.unit else ""
        yield f"asks for {_amount(forms, forms.target)}{unit}"
    if forms.assumptions:
        yield f"assumes {', '.join(forms.assumptions)}"


def _verdict_lines(derivation: Derivation) -> Iterator[str]:
    """Yield a line for each total that judged any fact."""
    totals = derivation.totals
    for judgement in totals.judgements.values():
        views = (totals.views[ruling.view] for ruling in judgement.rulings)
        verdicts = [
            f"{view.head or 'lot'}(e{view.lot}) {ruling.verdict} ({ruling.reason})"
            for view, ruling in zip(views, judgement.rulings, strict=True)
        ]
        if verdicts:
            yield f"{_TOTALS[judgement.question]} e{judgement.lot}: {', '.join(verdicts)}"


def _lot(lot: Lot) -> str:
    parts = [f"{slot}={_thing(value)}" for slot, value in lot.slots.items()]
    parts += [f"at={lot.at}", *(flag for flag in _FLAGS if getattr(lot, flag))]
    parts += [f"mode={lot.mode}"] if lot.mode is not Mode.ACTUAL else []
    parts += [f"of=e{lot.of}"] if lot.of is not None else []
    head = f"e{lot.id} = {lot.verb or lot.frame or lot.word or 'lot'}({', '.join(parts)})"
    return "; ".join([head, *(_measure(f"e{lot.id}", measure) for measure in lot.measures)])


def _relation(forms: Forms, relation: Relation) -> str:
    slots = (
        f"{slot}={' + '.join(_amount(forms, amount) for amount in amounts)}"
        for slot, amounts in relation.slots.items()
    )
    head = f"r{relation.id} = {relation.name}({', '.join(slots)})"
    return f"{head}; {_measure(f'r{relation.id}', relation.number)}" if relation.number else head


def _measure(fact: str, measure: Measure) -> str:
    value = "?" if measure.value is None else measure.value
    return f"{fact}[{measure.name}] == {value} {measure.unit}".rstrip()


def _amount(forms: Forms, amount: Amount) -> str:
    letter = "e" if isinstance(forms.facts[amount.fact], Lot) else "r"
    return f"{letter}{amount.fact}[{amount.measure}]"


def _thing(thing: Thing) -> str:
    return "outside" if thing.sort is Sort.OUTSIDE else named(thing)
