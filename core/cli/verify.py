"""`core verify`: recheck a stored proof."""

from pathlib import Path
from typing import Annotated

import typer

from core.files.exact_json import read_json
from core.files.text import display_name
from core.model.errors import InputError
from core.terminal import Exit, say


def verify(
    file: Annotated[
        Path, typer.Argument(metavar="PROOF.json", help="A proof; - reads standard input.")
    ],
) -> None:
    """Recheck a proof that `core solve --proof` wrote."""
    from core import pipeline

    proof = read_json(file)
    try:
        fault = pipeline.verify(proof)
    except InputError as error:
        raise InputError(f"{display_name(file)}: {error}") from None
    if fault:
        say(("The proof does not hold: ", "bold red"), fault)
        raise typer.Exit(Exit.FAILED)
    say(("The proof holds: ", "bold green"), f"{proof['answer']} {proof['unit']}".rstrip())
    say("  ", proof["text"])
