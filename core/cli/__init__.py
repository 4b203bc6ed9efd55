"""The command `core`. Each command imports the engine only when it runs, so help is quick."""

from collections.abc import Sequence

from core.cli.audit import audit
from core.cli.check import check
from core.cli.grade import grade
from core.cli.grammar_coverage import coverage
from core.cli.grammar_test import test
from core.cli.grammar_trace import trace
from core.cli.leaderboard import leaderboard
from core.cli.solve import solve
from core.cli.verify import verify
from core.terminal import application, launch


def main(arguments: Sequence[str] | None = None) -> None:
    grammar = application("Test, trace and measure a grammar.")
    for tool in (test, trace, coverage):
        grammar.command()(tool)
    app = application("A deterministic maths engine: it answers with a proof, or refuses.")
    for command in (solve, verify, check, audit, grade, leaderboard):
        app.command()(command)
    app.add_typer(grammar, name="grammar")
    launch(app, "core", arguments)
