"""`core generate derivatives`: fresh functions to differentiate, each with its checked answer."""

from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from core.files.text import write_atomically
from core.model.canonical import json_line
from core.terminal import Exit, progress, warn


def derivatives(
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same bytes.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for cases.jsonl.")],
    count: Annotated[int, typer.Option(min=1, metavar="N", help="How many to make.")] = 200,
    tier: Annotated[
        list[str] | None, typer.Option(help="Only this tier, 1 to 5 or by name. Repeatable.")
    ] = None,
) -> None:
    """Write functions to differentiate, in five tiers of difficulty."""
    from core.calculus import differentiate
    from core.generate.derivatives import problems, tiers_named

    lines = []
    with progress("generating", count, transient=True) as advance:
        for problem in islice(problems(seed, tiers_named(tier or ())), count):
            answer = differentiate(problem.latex, problem.variable)
            if answer.refusal:
                warn(("error: ", "bold red"), f"{problem.id}: {answer.refusal.message}")
                raise typer.Exit(Exit.FAILED)
            key = {"answer": answer.text, "answer_latex": answer.latex}
            lines.append(json_line(problem.to_json() | key))
            advance()
    write_atomically(out / "cases.jsonl", b"".join(lines))
    warn(f"wrote {count:,} problems to {out / 'cases.jsonl'}")
