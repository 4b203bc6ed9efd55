"""Options and arguments that several commands take."""

import os
from pathlib import Path
from typing import Annotated

import typer

from core.files.text import STANDARD_INPUT, read_text
from core.model.errors import InputError

DEFAULT_GRAMMAR = "english"

GrammarOption = Annotated[
    str, typer.Option("--grammar", metavar="NAME|FOLDER", help="english, v1 or a grammar's folder.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, for a program to read.")]
HtmlOption = Annotated[
    Path | None, typer.Option("--html", metavar="OUT.html", help="Also write a page here.")
]
JobsOption = Annotated[
    int, typer.Option("--jobs", min=1, metavar="N", help="Processes that share a file's rows.")
]
ColumnOption = Annotated[
    list[str] | None,
    typer.Option(
        "--column", metavar="FIELD=NAME", help="The column of a field, as problem=Task. Repeatable."
    ),
]
SheetOption = Annotated[
    str | None, typer.Option("--sheet", metavar="NAME", help="The sheet of a workbook to read.")
]
DecimalMarkOption = Annotated[
    str | None,
    typer.Option("--decimal-mark", metavar=".|,", help="For a file that does not show which."),
]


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
