"""Options and arguments that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

from core.files.text import STANDARD_INPUT, read_text

DEFAULT_GRAMMAR = "english"

GrammarOption = Annotated[
    str, typer.Option("--grammar", metavar="NAME|FOLDER", help="english, v1 or a grammar's folder.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, for a program to read.")]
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


def given_text(argument: str) -> str:
    return read_text(Path(argument)) if argument == STANDARD_INPUT else argument
