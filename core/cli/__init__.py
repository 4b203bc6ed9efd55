"""The command `core`. Each command imports the engine only when it runs, so help is quick."""

from collections.abc import Sequence

from core.cli.audit import audit
from core.cli.chain_score import score as chain_score
from core.cli.chain_solve import solve as chain_solve
from core.cli.check import check
from core.cli.diff import SETTINGS, diff
from core.cli.generate_chainmath import chainmath
from core.cli.generate_derivatives import derivatives
from core.cli.generate_word_problems import word_problems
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
    generate = application("Generate fresh problems from a seed.")
    generate.command("word-problems")(word_problems)
    generate.command()(chainmath)
    generate.command()(derivatives)
    chain = application("Solve and score ChainMath questions.")
    for action in (chain_solve, chain_score):
        chain.command()(action)
    app = application("A deterministic maths engine: it answers with a proof, or refuses.")
    for command in (solve, verify, check, audit, grade, leaderboard):
        app.command()(command)
    app.command(context_settings=SETTINGS)(diff)
    app.add_typer(grammar, name="grammar")
    app.add_typer(chain, name="chain")
    app.add_typer(generate, name="generate")
    launch(app, "core", arguments)
