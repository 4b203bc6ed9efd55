"""Options and arguments that several commands take."""

import os
import re
from pathlib import Path

import click

from core.common.errors import InputError
from core.files.decoding import Encoding
from core.files.overwriting import Guard
from core.files.text import STANDARD_INPUT, display_name, read_text
from core.terminal.options import encoding_option_named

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
encoding_option = encoding_option_named("--encoding", "Of the text that is read, such as cp1252.")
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


def check_page(
    page: Path | None, guard: Guard, command: str, subject: str, output: Path | None = None
) -> None:
    """Refuse, before any work, a page that would replace anything but one on the same subject.

    `output` is any other file that the command writes.
    """
    if page is None:
        return
    from core.pages.document import is_page  # slow to import, so only on demand

    if str(page) == STANDARD_INPUT or os.path.isdir(page):  # noqa: PTH112 (Path's may raise)
        raise InputError(f"--html takes the name of a file, not {page}")
    if output and os.path.realpath(page) == os.path.realpath(output):
        raise InputError(f"--html would overwrite {output}, which this command also writes")
    guard.check(page, lambda path: is_page(path, command, subject), option="--html")


def title_of(file: Path) -> str:
    """Return what a page calls the file that it is about."""
    return Path(display_name(file)).name


def given_text(argument: str, encoding: Encoding) -> str:
    return read_text(Path(argument), encoding) if argument == STANDARD_INPUT else argument
