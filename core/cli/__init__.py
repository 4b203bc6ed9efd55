"""The command `core`. Each command imports what it needs as it runs, so starting is quick."""

from collections.abc import Sequence

from click import Context, Group, Option, Parameter

from core.cli.audit import audit
from core.cli.chain_score import score as chain_score
from core.cli.chain_solve import solve as chain_solve
from core.cli.check import check
from core.cli.diff import diff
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
from core.common.errors import InputError
from core.terminal import say
from core.terminal.launch import launch


def _show_version(context: Context, _option: Parameter, is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import PackageNotFoundError, version

        try:
            say(f"core-math {version('core-math')}")
        except PackageNotFoundError:
            raise InputError("core-math is not installed, so it has no version") from None
        context.exit()


_VERSION = Option(
    ["--version"],
    is_flag=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version and exit.",
)
_GROUPS = (
    Group("grammar", [test, trace, coverage], help="Test, trace and measure a grammar."),
    Group("chain", [chain_solve, chain_score], help="Solve and score ChainMath questions."),
    Group(
        "generate",
        [word_problems, chainmath, derivatives],
        help="Generate fresh problems from a seed.",
    ),
)
COMMANDS = Group(
    "core",
    [solve, verify, check, audit, grade, diff, leaderboard, *_GROUPS],
    params=[_VERSION],
    help="A deterministic maths engine: it answers with a proof, or refuses.",
)


def main(arguments: Sequence[str] | None = None) -> None:
    launch(COMMANDS, "core", arguments)
