"""Options that both `core` and the runner of lanes take."""

from collections.abc import Callable
from typing import TypeVar

import click

from core.files.decoding import UTF_8, Encoding

Command = TypeVar("Command", bound=Callable[..., object])

force_option = click.option(
    "--force", is_flag=True, help="Replace a file that is not this job's own earlier output."
)


def encoding_option_named(
    option: str, description: str, default: str | None = UTF_8.name
) -> Callable[[Command], Command]:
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
