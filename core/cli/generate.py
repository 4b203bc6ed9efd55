"""`core generate`: fresh problems from a seed, with their answers."""

import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TypeVar

import click

from core.chainmath.generator.benchmark import DEPTH, LANGUAGES, generate_chainmath
from core.cli import options
from core.cli.launch import Exit
from core.common.canonical import json_document, json_line
from core.common.console import complain, progress, say, warn
from core.common.decimals import counted
from core.derivatives import differentiate
from core.derivatives.generator import Problem, problems, tiers_named
from core.files.output import Guard, drafted, overwrite_error, replacing, write_atomically
from core.parallel import Workers
from core.stories import Settings, make_problem
from core.stories.plots import LANE, VERSION
from core.stories.problem import SCHEMA_VERSION
from core.stories.settings import read_names, read_range

T = TypeVar("T")

_COUNT = re.compile(rb'"count": [0-9]+')
_list_option = partial(click.option, multiple=True, metavar="LIST")


@click.group()
def generate() -> None:
    """Generate fresh problems from a seed."""


@generate.command("word-problems")
@options.seed_option
@options.out_option
@click.option("--count", type=options.POSITIVE, default=100, metavar="N", help="How many problems.")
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
@options.unanswerable_option
@options.workers_options
@options.force_option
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
    workers: Workers,
    force: bool,
) -> Exit:
    """Write word problems, each with its answer and worked steps."""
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
    path, make = out / "problems.jsonl", partial(_story_line, seed, settings)
    Guard(force).check(out / "settings.json", partial(_is_recipe, json_document(recipe)))
    with drafted(out / "settings.json", json_document(recipe)):
        _write_lines(path, make, range(count), count, workers, Guard(force))
    say(f"wrote {counted(count, 'problem')} to {path}")
    return Exit.PASSED


def _is_recipe(recipe: bytes, path: Path) -> bool:
    """Say whether a file holds the same recipe, for any count."""
    return _COUNT.sub(b"", path.read_bytes()) == _COUNT.sub(b"", recipe)


def _story_line(seed: int, settings: Settings, index: int) -> bytes:
    return json_line(make_problem(seed, index, settings).to_json())


@generate.command()
@options.seed_option
@options.out_option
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
@options.force_option
def chainmath(
    seed: int, out: Path, count: int, languages: Sequence[str], depth: int | None, force: bool
) -> Exit:
    """Write a prompt of chained questions, and its key."""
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
    Guard(force).check(prompt, lambda path: path.read_bytes() == made.prompt.encode())
    Guard(force).check(key, lambda path: path.read_bytes() == made.key_text.encode())
    with drafted(prompt, made.prompt.encode()):
        write_atomically(key, made.key_text.encode())
    say(f"wrote {counted(count, 'question')} to {prompt} and {key}")
    return Exit.PASSED


class _UncheckedError(Exception):
    """The engine could not check a generated problem's answer."""


@generate.command()
@options.seed_option
@options.out_option
@click.option("--count", type=options.POSITIVE, default=200, metavar="N", help="How many problems.")
@click.option("--tier", multiple=True, help="Only this tier, 1 to 5 or by name. Repeatable.")
@options.workers_options
@options.force_option
def derivatives(
    seed: int,
    out: Path,
    count: int,
    tier: Sequence[str],
    workers: Workers,
    force: bool,
) -> Exit:
    """Write functions to differentiate, in five tiers."""
    chosen, path = islice(problems(seed, tiers_named(tier)), count), out / "cases.jsonl"
    try:
        _write_lines(path, _derivative_line, chosen, count, workers, Guard(force))
    except _UncheckedError as error:
        complain(str(error))
        return Exit.FAILED
    say(f"wrote {counted(count, 'problem')} to {path}")
    return Exit.PASSED


def _derivative_line(problem: Problem) -> bytes:
    answer = differentiate(problem.latex, problem.variable)
    if answer.refusal:
        raise _UncheckedError(f"{problem.id}: {answer.refusal.message}")
    return json_line(problem.to_json() | {"answer": answer.text, "answer_latex": answer.latex})


def _write_lines(
    path: Path,
    make: Callable[[T], bytes],
    items: Iterable[T],
    count: int,
    workers: Workers,
    guard: Guard,
) -> None:
    """Write a line for each item. An earlier file is replaced only if they repeat all of it."""
    with (
        workers.map(make, items) as lines,
        replacing(path) as stream,
        path.open("rb") if guard.protects(path) else io.BytesIO() as earlier,
        progress("generating", count) as advance,
    ):
        for line in lines:
            if earlier.read(len(line)) not in (line, b""):
                raise overwrite_error(path)
            stream.write(line)
            advance()
        if earlier.read(1):
            raise overwrite_error(path, "which has more rows")
