"""`core grammar`: test a grammar, measure it, compare it, and trace how it reads a text."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from functools import partial
from pathlib import Path
from typing import Any

import click

from core.audit import comparison
from core.cli import options
from core.cli.launch import Exit
from core.cli.printing import BAD_ROW, Printed, Style, print_rows, section, show_json, show_refusal
from core.common.canonical import json_line, printable
from core.common.console import complain, line, progress, say, table, warn
from core.common.errors import RefusalError, Span
from core.engine.examples import examples, outcome
from core.engine.lexicon.pages import Line
from core.engine.loader import load_grammar
from core.engine.model.forms import Amount, Forms, Lot, Measure, Mode, Relation, Sort, Thing
from core.engine.model.grounds import TotalKind
from core.engine.model.statements import Number
from core.engine.model.work import budget_for
from core.engine.parse.grammar import Grammar
from core.engine.parse.parser import parse_sentence, rival_rules, rules_used
from core.engine.parse.tokens import Token, tokenize
from core.engine.portable import Engine
from core.engine.reading import readings
from core.engine.rules import Derivation, derive
from core.engine.wording import named
from core.evals.coverage import measure
from core.files.rows import BadRow, Layout
from core.files.text import Encoding
from core.parallel import Workers

_RANKINGS = {
    "codes": "Refusals by code",
    "causes": "Commonest causes",
    "unknown_words": "Commonest unknown words",
    "unparsed_shapes": "Commonest unparsed shapes",
}
_TABLES = frozenset({"csv", "tsv", "txt", "xlsx"})
_FLAGS = ("whole", "further", "asked")
_TOTALS = {TotalKind.PARTS: "parts of", TotalKind.STOCK: "stock", TotalKind.RATE: "rate over"}


@click.group()
def grammar() -> None:
    """Test, trace, measure and compare grammars."""


@grammar.command()
@click.argument("source", metavar="NAME|FOLDER")
def test(source: str) -> Exit:
    """Run a grammar's examples and counter-examples.

    The grammar is english, v1 or a folder.
    """
    grammar = load_grammar(source)
    home = grammar.blocks[-1].opening.page.parent
    # An extension must keep what its base accepts, but exists to accept what its base refuses.
    binding = [e for e in examples(grammar) if not e.refused or e.line.page.parent == home]
    failed = 0
    with progress("testing", len(binding)) as advance:
        for example in binding:
            if (found := outcome(example, grammar)) != example.expected:
                failed += 1
                say((f"{example.line.where}: ", "bold red"), example.text)
                say("  expected: ", example.expected)
                say("  found:    ", found)
            advance()
    say((f"{len(binding) - failed} passed, {failed} failed", "bold red" if failed else "green"))
    return Exit.FAILED if failed else Exit.PASSED


def _place(line: Line) -> str:
    """Return a line's page and number, with only the last folder of its path."""
    return "/".join(Path(line.where).parts[-2:])


@grammar.command()
@click.argument("file", type=Path)
@options.grammar_option
@click.option(
    "--top", type=options.POSITIVE, default=15, metavar="N", help="Entries in each ranking."
)
@options.json_option
@options.workers_options
@options.layout_options("problem")
def coverage(
    file: Path,
    grammar: str,
    top: int,
    as_json: bool,
    workers: Workers,
    layout: Layout,
) -> Exit:
    """Count answers and refusals, and rank the causes of refusal.

    FILE has rows of {id, problem}, and any answer; - reads standard input.
    """
    found = measure(file, layout, Engine(grammar), top, workers)
    for row in found["unreadable"]:
        complain(f"{file}:{row['line']}: {row['error']}")
    if as_json:
        show_json(found, indented=True)
    else:
        _show_coverage(found)
    return Exit.UNUSABLE if found["unreadable"] else Exit.PASSED


def _show_coverage(found: dict[str, Any]) -> None:
    total = found["counts"]["problems"] or 1
    shares = [(name, count, f"{count / total:.1%}") for name, count in found["counts"].items()]
    table(("", "count", "share"), shares)
    wrong = [f"{w['id']}: {w['answer']}, not {w['label'] or 'a refusal'}" for w in found["wrong"]]
    section("Wrong answers", wrong)
    for key, title in _RANKINGS.items():
        section(title, [f"{e['count']:5}  {e['text']}  (id {e['first_id']})" for e in found[key]])


@grammar.command()
@click.argument("old")
@click.argument("new")
@click.argument("file", type=Path)
@options.json_option
@options.workers_options
@options.layout_options("problem")
def compare(
    old: str, new: str, file: Path, as_json: bool, workers: Workers, layout: Layout
) -> Exit:
    """List the answers that a grammar gains, loses and changes.

    OLD and NEW are english, v1 or folders. FILE has rows of {id, problem}, and any answer;
    - reads standard input. The exit code is 1 if NEW does harm.
    """
    work = partial(_compare_row, Engine(old), Engine(new), Style.of(as_json))
    read = partial(
        comparison.read_problem, is_table=not _TABLES.isdisjoint(file.name.lower().split("."))
    )
    counts = print_rows(work, file, read, layout, workers, "comparing")
    totals = [f"{counts[name]} {name}" for name in (*comparison.CHANGES, "same")]
    totals += [f"{counts[BAD_ROW]} unreadable"] if counts[BAD_ROW] else []
    (warn if as_json else say)((f"{', '.join(totals)}; {counts['harmful']} harmful", "bold"))
    return Exit.UNUSABLE if counts[BAD_ROW] else Exit.FAILED if counts["harmful"] else Exit.PASSED


def _compare_row(
    old: Engine, new: Engine, style: Style, row: comparison.Problem | BadRow
) -> Printed:
    if isinstance(row, BadRow):
        return style.bad_row(row, "unreadable")
    if not (found := comparison.compare(old, new, row)):
        return Printed(b"", ("same",))
    counted = (found.change, "harmful") if found.is_harmful else (found.change,)
    if style.as_json:
        return Printed(json_line(found.to_json()), counted)
    lines = [found.entry.problem, f"old: {_outcome(found.old)}", f"new: {_outcome(found.new)}"]
    lines += [f"key: {found.entry.key}"] if found.entry.key else []
    heading = style.row(found.entry.id, (", ".join(counted), "red" if counted[1:] else "green"))
    return Printed(heading + b"".join(line("    ", text, colour=False) for text in lines), counted)


def _outcome(found: comparison.Outcome) -> str:
    if found.result.status == "refused":
        return f"refused ({found.result.refusal.code}): {found.result.refusal.message}"
    return found.result.display + (f" ({found.verdict})" if found.verdict else "")


@grammar.command(cls=options.TextCommand)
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
