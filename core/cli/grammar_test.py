"""`core grammar test`: run the examples on a grammar's pages."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core.terminal import Exit, say

if TYPE_CHECKING:
    from core.lexicon.pages import Line


def test(
    source: Annotated[
        str, typer.Argument(metavar="NAME|FOLDER", help="english, v1 or a grammar's folder.")
    ],
) -> None:
    """Run a grammar's examples and counter-examples."""
    from core.examples import examples, outcome
    from core.parse.grammar import load_grammar

    grammar = load_grammar(source)
    home = _folder(grammar.blocks[-1].opening)
    # An extension must keep what its base accepts, but exists to accept what its base refuses.
    binding = [e for e in examples(grammar) if not e.refused or _folder(e.line) == home]
    failed = 0
    for example in binding:
        if (found := outcome(example, grammar)) != example.expected:
            failed += 1
            say((f"{example.line.where}: ", "bold red"), example.text)
            say("  expected: ", example.expected)
            say("  found:    ", found)
    say((f"{len(binding) - failed} passed, {failed} failed", "bold red" if failed else "green"))
    raise typer.Exit(Exit.FAILED if failed else Exit.PASSED)


def _folder(line: "Line") -> Path:
    return Path(line.where.rpartition(":")[0]).parent
