"""Options and arguments that several commands take."""

import os
import re
from pathlib import Path

import click

from core.files.text import STANDARD_INPUT, read_text
from core.model.errors import InputError

DEFAULT_GRAMMAR = "english"
POSITIVE = click.IntRange(min=1)

grammar_option = click.option(
    "--grammar",
    default=DEFAULT_GRAMMAR,
    metavar="NAME|FOLDER",
    help="english, v1 or a grammar's folder.",
)
json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print JSON, for a program to read."
)
html_option = click.option("--html", type=Path, metavar="OUT.html", help="Also write a page here.")
jobs_option = click.option(
    "--jobs", type=POSITIVE, default=1, metavar="N", help="Processes that share the batch."
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Run the batch on this Dask cluster."
)
column_option = click.option(
    "--column",
    multiple=True,
    metavar="FIELD=NAME",
    help="The column of a field, as problem=Task. Repeatable.",
)
sheet_option = click.option("--sheet", metavar="NAME", help="The sheet of a workbook to read.")
decimal_mark_option = click.option(
    "--decimal-mark", metavar=".|,", help="For a file that does not show which."
)
seed_option = click.option(
    "--seed", type=int, required=True, metavar="N", help="The same seed gives the same bytes."
)
out_option = click.option(
    "--out", type=Path, required=True, metavar="DIR", help="The folder to write in."
)


class TextCommand(click.Command):
    """A command whose argument may start with a minus sign, as "-x^2" and "-3 degrees" do."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, list(args))
        except click.NoSuchOption as error:
            if re.fullmatch("--[A-Za-z][A-Za-z-]*", error.option_name) or args == ["-h"]:
                raise
        ctx.ignore_unknown_options = True
        return super().parse_args(ctx, args)


def check_page(page: Path | None, *others: Path | None) -> None:
    """Refuse, before any work, a page that would replace a folder or a file in use."""
    if page is None:
        return
    if str(page) == STANDARD_INPUT or os.path.isdir(page):  # noqa: PTH112 (Path's may raise)
        raise InputError(f"--html takes the name of a file, not {page}")
    for other in filter(None, others):
        if os.path.realpath(page) == os.path.realpath(other):
            raise InputError(f"--html would overwrite {other}")


def given_text(argument: str) -> str:
    return read_text(Path(argument)) if argument == STANDARD_INPUT else argument
