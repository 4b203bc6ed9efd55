"""Options and arguments that several commands take."""

import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

import click

from core.common.errors import InputError
from core.files.rows import Layout
from core.files.text import STANDARD_INPUT, UTF_8, Encoding, read_text
from core.parallel import Workers

F = TypeVar("F", bound=Callable[..., Any])

DEFAULT_GRAMMAR = "english"
POSITIVE = click.IntRange(min=1)


def encoding_option_named(
    option: str, description: str, default: str | None = UTF_8.name
) -> Callable[[F], F]:
    """Return an option whose value is an `Encoding`, or None if it has no default."""

    def convert(_context: object, _option: object, name: str | None) -> Encoding | None:
        if name is None:
            return None
        try:
            "a".encode(name)
        except (LookupError, UnicodeError):
            raise click.BadParameter(f"{name!r} is no encoding; try cp1252 or utf-16") from None
        return Encoding(name, option)

    return click.option(option, default=default, metavar="NAME", callback=convert, help=description)


encoding_option = encoding_option_named("--encoding", "Of the text that is read, such as cp1252.")
grammar_option = click.option(
    "--grammar",
    default=DEFAULT_GRAMMAR,
    metavar="NAME|FOLDER",
    help="english, v1 or a grammar's folder.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for a program.")
html_option = click.option("--html", type=Path, metavar="OUT.html", help="Also write a page here.")
force_option = click.option(
    "--force", is_flag=True, help="Replace a file that is not this job's own earlier output."
)
seed_option = click.option(
    "--seed", type=int, required=True, metavar="N", help="The same seed gives the same bytes."
)
out_option = click.option(
    "--out", type=Path, required=True, metavar="DIR", help="The folder to write in."
)
unanswerable_option = click.option(
    "--unanswerable",
    default=0.0,
    metavar="SHARE",
    help="The share that lack a needed fact, 0 to 1.",
)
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
    help="The column of a field, as problem=Task or problem=doc.question. Repeatable.",
)
sheet_option = click.option("--sheet", metavar="NAME", help="The sheet of a workbook to read.")
decimal_mark_option = click.option(
    "--decimal-mark", metavar=".|,", help="For a file that does not show which."
)


def file_option(fields: str) -> Callable[[F], F]:
    """Return `--file`, for rows with an id and these fields."""
    description = f"Rows of {{id, {fields}}}, in any format; - reads standard input."
    return click.option("--file", type=Path, help=description)


def workers_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add `--jobs` and `--scheduler`, which reach the command as the argument `workers`."""

    @jobs_option
    @scheduler_option
    @wraps(command)
    def call(jobs: int, scheduler: str | None, **others: Any) -> Any:
        return command(workers=Workers(jobs, scheduler), **others)

    return call


def layout_options(*needs: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Add the options for a file of rows with these fields, as the argument `layout`."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @column_option
        @sheet_option
        @decimal_mark_option
        @encoding_option
        @wraps(command)
        def call(**given: Any) -> Any:
            options = [given.pop(name) for name in ("column", "sheet", "decimal_mark", "encoding")]
            return command(layout=Layout.of(needs, *options), **given)

        return call

    return decorate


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


def given_text(argument: str, encoding: Encoding) -> str:
    """Return an argument's text, which for "-" is all of standard input."""
    return read_text(Path(argument), encoding) if argument == STANDARD_INPUT else argument


def check_one_stdin(first: object, second: object, names: str) -> None:
    """Raise `InputError` if two arguments, called by these names, both read standard input."""
    if str(first) == str(second) == STANDARD_INPUT:
        raise InputError(f"only one of {names} can read standard input")
