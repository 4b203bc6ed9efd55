"""`core generate word-problems`: fresh problems, with their answers and steps."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option

from core.files.text import write_atomically
from core.model.canonical import json_document, json_line
from core.terminal import progress, say

Names = list[str] | None


def word_problems(
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same problems.")],
    out: Annotated[Path, Option(metavar="DIR", help="The folder for problems.jsonl.")],
    count: Annotated[int, Option(min=1, metavar="N", help="How many problems.")] = 100,
    steps: Annotated[str, Option(metavar="N|N-M", help="Steps of arithmetic, 1 to 8.")] = "1-4",
    operations: Annotated[
        Names, Option(metavar="LIST", help="Only these: add, subtract, multiply, divide.")
    ] = None,
    units: Annotated[
        Names, Option(metavar="LIST", help="Only these: counts, money, time, metric, customary.")
    ] = None,
    kinds: Annotated[
        Names,
        Option(
            metavar="LIST",
            help="At least one of these: change, transfer, comparison, part_whole, groups, "
            "sharing, rate, price, fraction, percent, conversion.",
        ),
    ] = None,
    unknown: Annotated[
        Names, Option(metavar="LIST", help="What is asked for: result, start, change.")
    ] = None,
    irrelevant: Annotated[str, Option(metavar="N|N-M", help="Irrelevant facts, 0 to 3.")] = "0",
    unanswerable: Annotated[
        float, Option(metavar="SHARE", help="The share that lack a needed fact, 0 to 1.")
    ] = 0.0,
) -> None:
    """Write word problems, each with its answer and worked steps."""
    from core.generate.word_problems import Settings, make_problem
    from core.generate.word_problems.plots import LANE, VERSION
    from core.generate.word_problems.problem import SCHEMA_VERSION
    from core.generate.word_problems.settings import read_names, read_range

    settings = Settings(
        steps=read_range("steps", steps),
        operations=read_names(operations, Settings.operations),
        units=read_names(units, Settings.units),
        kinds=read_names(kinds, Settings.kinds),
        unknown=read_names(unknown, Settings.unknown),
        irrelevant=read_range("irrelevant", irrelevant),
        unanswerable=unanswerable,
    )
    lines = []
    with progress("generating", count, transient=True) as advance:
        for index in range(count):
            lines.append(json_line(make_problem(seed, index, settings).to_json()))
            advance()
    recipe = {
        "schema_version": SCHEMA_VERSION,
        "generator": f"{LANE}/v{VERSION}",
        "seed": seed,
        "count": count,
        "settings": asdict(settings),
    }
    write_atomically(out / "problems.jsonl", b"".join(lines))
    write_atomically(out / "settings.json", json_document(recipe))
    say(f"wrote {count:,} problem{'s' if count > 1 else ''} to {out / 'problems.jsonl'}")
