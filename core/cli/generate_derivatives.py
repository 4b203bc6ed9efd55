"""`core generate derivatives`: fresh functions to differentiate, each with its checked answer."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from core.cli.options import (
    POSITIVE,
    jobs_option,
    out_option,
    scheduler_option,
    seed_option,
)
from core.files.overwriting import Guard
from core.terminal import complain
from core.terminal.launch import Exit
from core.terminal.options import force_option

if TYPE_CHECKING:
    from core.derivatives.generator import Problem


class _UncheckedError(Exception):
    """The engine could not check a generated problem's answer."""


@click.command()
@seed_option
@out_option
@click.option("--count", type=POSITIVE, default=200, metavar="N", help="How many problems.")
@click.option("--tier", multiple=True, help="Only this tier, 1 to 5 or by name. Repeatable.")
@jobs_option
@scheduler_option
@force_option
def derivatives(
    seed: int,
    out: Path,
    count: int,
    tier: Sequence[str],
    jobs: int,
    scheduler: str | None,
    force: bool,
) -> Exit:
    """Write functions to differentiate, in five tiers of difficulty."""
    from core.batch import Workers
    from core.cli.generating import announce, write_lines
    from core.derivatives.generator import problems, tiers_named

    chosen, path = islice(problems(seed, tiers_named(tier)), count), out / "cases.jsonl"
    try:
        write_lines(path, _line, chosen, count, Workers(jobs, scheduler), Guard(force))
    except _UncheckedError as error:
        complain(str(error))
        return Exit.FAILED
    announce(count, "problem", path)
    return Exit.PASSED


def _line(problem: "Problem") -> bytes:
    from core.common.canonical import json_line
    from core.derivatives import differentiate

    answer = differentiate(problem.latex, problem.variable)
    if answer.refusal:
        raise _UncheckedError(f"{problem.id}: {answer.refusal.message}")
    return json_line(problem.to_json() | {"answer": answer.text, "answer_latex": answer.latex})
