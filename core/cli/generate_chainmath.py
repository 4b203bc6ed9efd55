"""`core generate chainmath`: one seed's prompt and key."""

from collections.abc import Sequence
from pathlib import Path

import click

from core.cli.options import (
    out_option,
    seed_option,
)
from core.files.overwriting import Guard, holds
from core.files.text import drafted, write_atomically
from core.terminal import progress, warn
from core.terminal.launch import Exit
from core.terminal.options import force_option


@click.command()
@seed_option
@out_option
@click.option("--count", default=200, metavar="N", help="How many questions.")
@click.option(
    "--languages",
    multiple=True,
    metavar="LIST",
    help="Some of en,es,fr,de,it.  [default: all five]",
)
@click.option(
    "--depth", type=int, metavar="N", help="The questions in the longest chain.  [default: 15]"
)
@force_option
def chainmath(
    seed: int, out: Path, count: int, languages: Sequence[str], depth: int | None, force: bool
) -> Exit:
    """Write a prompt of chained questions, and its key."""
    from core.chainmath.generator.benchmark import DEPTH, LANGUAGES, generate_chainmath
    from core.cli.generating import announce

    with progress("generating"):
        made = generate_chainmath(
            seed,
            count=count,
            languages=languages or LANGUAGES,
            depth=DEPTH if depth is None else depth,
        )
    if depth and (reached := max(entry["depth"] for entry in made.key["answers"])) < depth:
        warn(f"{count} questions allow a depth of only {reached}; for more, raise --count")
    prompt, key = out / f"benchmark_{seed}.txt", out / f"benchmark_{seed}.json"
    Guard(force).check(prompt, holds(made.prompt.encode()))
    Guard(force).check(key, holds(made.key_text.encode()))
    with drafted(prompt, made.prompt.encode()):
        write_atomically(key, made.key_text.encode())
    announce(count, "question", prompt, key)
    return Exit.PASSED
