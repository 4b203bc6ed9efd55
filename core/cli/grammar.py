"""`core grammar`: test a grammar, measure it, compare it, and trace how it reads a text."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from core.audit import comparison
from core.cli import options
from core.cli.launch import Exit
from core.cli.printing import BAD_ROW, Printed, Style, print_rows, section, show_json
from core.cli.trace import trace
from core.common.canonical import json_line
from core.common.console import complain, line, progress, say, table, warn
from core.engine.examples import examples, outcome
from core.engine.loader import load_grammar
from core.engine.portable import Engine
from core.evals.coverage import measure
from core.files.rows import BadRow, Layout
from core.parallel import Workers

_RANKINGS = {
    "codes": "Refusals by code",
    "causes": "Commonest causes",
    "unknown_words": "Commonest unknown words",
    "unparsed_shapes": "Commonest unparsed shapes",
}
_TABLES = frozenset({"csv", "tsv", "txt", "xlsx"})


@click.group(commands=[trace])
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
