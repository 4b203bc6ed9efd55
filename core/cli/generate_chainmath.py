"""`core generate chainmath`: one seed's prompt and key."""

from pathlib import Path
from typing import Annotated

import typer

from core.files.text import write_atomically
from core.terminal import say, warn


def chainmath(
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same bytes.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the two files.")],
    count: Annotated[int, typer.Option(metavar="N", help="How many questions.")] = 200,
    languages: Annotated[
        list[str] | None,
        typer.Option(metavar="LIST", help="Some of en,es,fr,de,it.  [default: all five]"),
    ] = None,
    depth: Annotated[
        int | None,
        typer.Option(metavar="N", help="The questions in the longest chain.  [default: 15]"),
    ] = None,
) -> None:
    """Write a prompt of chained questions, and its key."""
    from core.generate.chainmath.benchmark import DEPTH, LANGUAGES, generate_chainmath

    made = generate_chainmath(
        seed, count=count, languages=languages or LANGUAGES, depth=DEPTH if depth is None else depth
    )
    if depth and (reached := max(entry["depth"] for entry in made.key["answers"])) < depth:
        warn(f"{count} questions allow a depth of only {reached}; for more, raise --count")
    for suffix, text in (("txt", made.prompt), ("json", made.key_text)):
        path = out / f"benchmark_{seed}.{suffix}"
        write_atomically(path, text.encode())
        say(str(path))
