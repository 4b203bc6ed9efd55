"""`core verify`: recheck a stored proof."""

from pathlib import Path

import click

from core.cli.options import encoding_option
from core.files.decoding import Encoding
from core.files.text import display_name
from core.model.errors import InputError
from core.terminal import say
from core.terminal.launch import Exit


@click.command()
@click.argument("file", type=Path, metavar="PROOF.json")
@encoding_option
def verify(file: Path, encoding: Encoding) -> Exit:
    """Recheck a proof that `core solve --proof` wrote.

    PROOF.json is the proof; - reads standard input.
    """
    from core.engine import pipeline
    from core.files.exact_json import read_json

    proof = read_json(file, encoding)
    try:
        fault = pipeline.verify(proof)
    except InputError as error:
        raise InputError(f"{display_name(file)}: {error}") from None
    if fault:
        say(("The proof does not hold: ", "bold red"), fault)
        return Exit.FAILED
    say(("The proof holds: ", "bold green"), f"{proof['answer']} {proof['unit']}".rstrip())
    say("  ", proof["text"])
    return Exit.PASSED
