"""`core generate word-problems`: fresh problems, with their answers and steps."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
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
from core.files.text import drafted
from core.terminal.launch import Exit
from core.terminal.options import force_option

if TYPE_CHECKING:
    from core.stories import Settings

_COUNT = re.compile(rb'"count": [0-9]+')
_list_option = partial(click.option, multiple=True, metavar="LIST")


@click.command("word-problems")
@seed_option
@out_option
@click.option("--count", type=POSITIVE, default=100, metavar="N", help="How many problems.")
@click.option("--steps", default="1-4", metavar="N|N-M", help="Steps of arithmetic, 1 to 8.")
@_list_option("--operations", help="Only these: add, subtract, multiply, divide.")
@_list_option("--units", help="Only these: counts, money, time, metric, customary.")
@_list_option(
    "--kinds",
    help="At least one of these: change, transfer, comparison, part_whole, groups, "
    "sharing, rate, price, fraction, percent, conversion.",
)
@_list_option("--unknown", help="What is asked for: result, start, change.")
@click.option("--irrelevant", default="0", metavar="N|N-M", help="Irrelevant facts, 0 to 3.")
@click.option(
    "--unanswerable",
    default=0.0,
    metavar="SHARE",
    help="The share that lack a needed fact, 0 to 1.",
)
@jobs_option
@scheduler_option
@force_option
def word_problems(
    seed: int,
    out: Path,
    count: int,
    steps: str,
    operations: Sequence[str],
    units: Sequence[str],
    kinds: Sequence[str],
    unknown: Sequence[str],
    irrelevant: str,
    unanswerable: float,
    jobs: int,
    scheduler: str | None,
    force: bool,
) -> Exit:
    """Write word problems, each with its answer and worked steps."""
    from core.batch import Workers
    from core.cli.generating import announce, write_lines
    from core.common.canonical import json_document
    from core.stories import Settings
    from core.stories.plots import LANE, VERSION
    from core.stories.problem import SCHEMA_VERSION
    from core.stories.settings import read_names, read_range

    settings = Settings(
        steps=read_range("steps", steps),
        operations=read_names(list(operations), Settings.operations),
        units=read_names(list(units), Settings.units),
        kinds=read_names(list(kinds), Settings.kinds),
        unknown=read_names(list(unknown), Settings.unknown),
        irrelevant=read_range("irrelevant", irrelevant),
        unanswerable=unanswerable,
    )
    recipe = {
        "schema_version": SCHEMA_VERSION,
        "generator": f"{LANE}/v{VERSION}",
        "seed": seed,
        "count": count,
        "settings": asdict(settings),
    }
    path, make = out / "problems.jsonl", partial(_line, seed, settings)
    Guard(force).check(out / "settings.json", partial(_is_recipe, json_document(recipe)))
    with drafted(out / "settings.json", json_document(recipe)):
        write_lines(path, make, range(count), count, Workers(jobs, scheduler), Guard(force))
    announce(count, "problem", path)
    return Exit.PASSED


def _is_recipe(recipe: bytes, path: Path) -> bool:
    """Whether a file holds the same recipe, for any count."""
    return _COUNT.sub(b"", path.read_bytes()) == _COUNT.sub(b"", recipe)


def _line(seed: int, settings: "Settings", index: int) -> bytes:
    from core.common.canonical import json_line
    from core.stories import make_problem

    return json_line(make_problem(seed, index, settings).to_json())
