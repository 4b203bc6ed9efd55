"""`core vary`: fresh versions of each problem in a file."""

import io
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import click

from core.cli import options
from core.cli.launch import Exit
from core.cli.pages import check_page
from core.common.canonical import json_line
from core.common.console import complain, say
from core.common.decimals import counted
from core.engine.portable import Engine
from core.files.output import Guard, overwrite_error, replacing
from core.files.rows import BadRow, Layout, Row, RowId, id_key, read_rows
from core.files.text import display_name
from core.pages.worksheets import Worksheets
from core.parallel import Workers, map_rows
from core.stories.variants import Options, Variants, vary_with

SCHEMA_VERSION = 1

_SKIPPED_FIELDS = {"schema_version", "id", "line", "problem", "variants", "reason"}
_MOST_SHOWN = 10  # reasons on the terminal; skipped.jsonl has them all


class _Problem(NamedTuple):
    id: RowId
    line: int
    text: str
    key: str | None
    stem: str  # what the ids of its variants begin with


@click.command()
@click.argument("file", type=Path)
@options.seed_option
@click.option("--count", default=5, metavar="K", help="Variants of each problem.")
@options.unanswerable_option
@click.option("--irrelevant", default=0, metavar="N", help="Irrelevant facts to add, 0 to 3.")
@options.out_option
@click.option("--html", type=Path, metavar="OUT.html", help="Also write worksheets to print.")
@options.grammar_option
@options.workers_options
@options.layout_options("problem")
@options.force_option
def vary(
    file: Path,
    seed: int,
    count: int,
    unanswerable: float,
    irrelevant: int,
    out: Path,
    html: Path | None,
    grammar: str,
    workers: Workers,
    layout: Layout,
    force: bool,
) -> Exit:
    """Write fresh versions of your problems, with new numbers and names.

    FILE has rows of {id, problem}, with an answer if you have one, in any format; - reads standard
    input. The variants go to DIR/problems.jsonl, and DIR/skipped.jsonl says why any are missing.
    """
    wanted, guard = Options(seed, count, unanswerable, irrelevant), Guard(force, [file])
    problems, skipped = out / "problems.jsonl", out / "skipped.jsonl"
    sheets = Worksheets(Path(display_name(file)).name, wanted)
    guard.check(problems, lambda _: True)  # its rows are compared as they are made again
    guard.check(skipped, _is_list_of_skipped)
    for output in (problems, skipped):
        check_page(html, guard, "vary", sheets.title, output)
    work, counts = partial(_vary_row, Engine(grammar), wanted), Counter[str]()
    with (
        map_rows(work, file, partial(_read_problem, set()), layout, workers, "varying") as results,
        replacing(skipped) as skipped_rows,
        _extending(problems, guard) as write,
    ):
        for row, found in results:
            counts.update(rows=1, variants=len(found.variants), varied=bool(found.variants))
            if isinstance(row, BadRow):
                counts["unreadable"] += 1
                complain(str(row))
            else:
                sheets.add(row.text, row.key, found)
                for fields in _variant_rows(row, found):
                    write(json_line(fields))
            if found.reason:
                skipped_rows.write(json_line(_skipped_row(row, found)))
                counts["skipped"] += 1
                if counts["skipped"] <= _MOST_SHOWN and not isinstance(row, BadRow):
                    say(
                        (f"{row.id}: ", "bold"), f"{len(found.variants)} of {count}: {found.reason}"
                    )
    if html:
        sheets.write(html)
    made, given = counted(counts["variants"], "variant"), counted(counts["rows"], "problem")
    say(f"wrote {made} of {counts['varied']:,} of {given} to {problems}")
    if counts["skipped"]:
        say(f"{skipped} gives the reason for {counted(counts['skipped'], 'problem')} with too few")
    return Exit.UNUSABLE if counts["unreadable"] else Exit.PASSED


def _read_problem(seen: set[str], row: Row) -> _Problem:
    """Read a row. If its id was seen before, its line tells its variants' ids apart."""
    stem = f"{row.id}-line{row.line}" if id_key(row.id) in seen else str(row.id)
    seen.add(id_key(row.id))
    key = row.key("answer") if row.has("answer") or "answer" in row.layout.columns else None
    return _Problem(row.id, row.line, row.text("problem"), key, stem)


def _vary_row(
    engine: Engine, wanted: Options, row: _Problem | BadRow
) -> tuple[_Problem | BadRow, Variants]:
    if isinstance(row, BadRow):
        return row, Variants(reason=f"unreadable: {row.message}")
    return row, vary_with(row.text, row.key, wanted, engine.grammar)


def _variant_rows(row: _Problem, found: Variants) -> Iterator[dict[str, Any]]:
    """Yield the rows of problems.jsonl. Each carries its original, for a lane to ask as well."""
    for number, variant in enumerate(found.variants, 1):
        assert found.original
        yield variant.to_json() | {
            "schema_version": SCHEMA_VERSION,
            "id": f"{row.stem}-v{number}",
            "source": row.id,
            "original": {
                "id": row.stem,
                "problem": found.original.problem,
                "answer": str(found.original.answer),
            },
        }


def _skipped_row(row: _Problem | BadRow, found: Variants) -> dict[str, Any]:
    return {
        "schema_version": SCHEMA_VERSION,
        "id": row.id,
        "line": row.line,
        "problem": None if isinstance(row, BadRow) else row.text,
        "variants": len(found.variants),
        "reason": found.reason,
    }


def _is_list_of_skipped(path: Path) -> bool:
    return all(own is True for own in read_rows(path, lambda r: r.fields.keys() == _SKIPPED_FIELDS))


@contextmanager
def _extending(path: Path, guard: Guard) -> Iterator[Callable[[bytes], None]]:
    """Yield the call that writes a line. An earlier file is replaced only if each line recurs.

    They all do after a greater `--count`, or when problems were added to the file.
    """
    with (
        replacing(path) as stream,
        path.open("rb") if guard.protects(path) else io.BytesIO() as earlier,
    ):
        awaited = earlier.readline()

        def write(line: bytes) -> None:
            nonlocal awaited
            stream.write(line)
            if line == awaited:
                awaited = earlier.readline()

        yield write
        if awaited:
            raise overwrite_error(path, "which has rows that this run does not make")
