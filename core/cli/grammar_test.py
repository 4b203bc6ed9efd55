"""`core grammar test`: run the examples on a grammar's pages."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from core.terminal import progress, say
from core.terminal.launch import Exit

if TYPE_CHECKING:
    from core.engine.lexicon.pages import Line


@click.command()
@click.argument("source", metavar="NAME|FOLDER")
def test(source: str) -> Exit:
    """Run a grammar's examples and counter-examples.

    The grammar is english, v1 or a folder.
    """
    from core.engine.examples import examples, outcome
    from core.engine.parse.grammar import load_grammar

    grammar = load_grammar(source)
    home = _folder(grammar.blocks[-1].opening)
    # An extension must keep what its base accepts, but exists to accept what its base refuses.
    binding = [e for e in examples(grammar) if not e.refused or _folder(e.line) == home]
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


def _folder(line: "Line") -> Path:
    return Path(line.where.rpartition(":")[0]).parent
