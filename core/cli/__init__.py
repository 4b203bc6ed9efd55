"""The command `core`. Each subcommand is a module, which is imported only when it is called."""

from collections.abc import Sequence
from pkgutil import resolve_name

import click

from core.cli.launch import launch

_SUMMARIES = {
    "audit": "Find the wrong keys and the ill-posed problems in a bank.",
    "chain": "Solve and score ChainMath questions.",
    "check": "Confirm or contradict a claimed answer, and check its working.",
    "diff": "Differentiate step by step, and check the result.",
    "generate": "Generate fresh problems from a seed.",
    "grade": "Say whether a response's final answer equals the gold.",
    "grammar": "Test, trace, measure and compare grammars.",
    "leaderboard": "Rank runs, and mark the ranks that the data cannot separate.",
    "solve": "Solve a word problem, or say why not.",
    "vary": "Write fresh versions of your problems, with new numbers and names.",
    "verify": "Recheck a proof that `core solve --proof` wrote.",
}


class _LazyGroup(click.Group):
    """Lists its commands by their summaries, and finds NAME as `core.cli.NAME.NAME`."""

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return resolve_name(f"core.cli.{cmd_name}:{cmd_name}") if cmd_name in _SUMMARIES else None

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_SUMMARIES)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_SUMMARIES.items()))


def _show_version(context: click.Context, _option: click.Parameter, is_asked: bool) -> None:
    """Print the version. Click's own option would meet a bare clone with a traceback."""
    if is_asked:
        try:
            click.echo(f"core-math {resolve_name('importlib.metadata:version')('core-math')}")
        except ImportError:
            raise click.ClickException("core-math is not installed, so it has no version") from None
        context.exit()


@click.group("core", cls=_LazyGroup)
@click.option(
    "--version", is_flag=True, expose_value=False, callback=_show_version, help="Show the version."
)
def commands() -> None:
    """A deterministic maths engine: it answers with a proof, or refuses."""


def main(arguments: Sequence[str] | None = None) -> None:
    """Run `core` on these arguments, or on those of the process, and exit."""
    launch(commands, "core", arguments)
