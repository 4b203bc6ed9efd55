"""Finds a lane's cases and reads them: its own file, `--data`, a download, or a generator."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from core.common.errors import InputError
from core.evals.cases import Case, Cases, read_choices, read_messages
from core.evals.lane import Lane
from core.evals.options import log
from core.evals.responses import harnesses
from core.evals.variants import read_original
from core.files.download import Download, cached
from core.files.rows import BadRow, Layout, Row, RowError
from core.files.text import display_name

OWN_CASES = "cases.jsonl"

_MOST_ERRORS = 20  # that one message lists
_MOST_REPEATS = 5  # that are warned of
_SPLIT_NAMES = ("test", "train", "validation", "dev", "data")  # these name no data set


def load_cases(lane: Lane[Any], whole: bool) -> Cases:
    """Return a lane's cases. Unless `whole`, reading may end once `--limit` is met.

    A malformed case of the lane's own raises `InputError`. One elsewhere fails the gate.
    """
    options, own = lane.options, lane.manifest.folder / OWN_CASES
    has_file = "data" in lane.takes and bool(options.data or own.exists())
    if "seed" in lane.takes and not has_file:
        made = lane.generate(options.seed, options.limit)
        return Cases(made, made)
    if options.seed is not None:
        log.warning("--seed changes nothing here, because the cases come from a file")
    path = options.data or (own if has_file else _download(lane))
    is_own, takes_first = has_file and not options.data, type(lane).select is Lane.select
    found = read_cases(lane, path, "test", options.layout if options.data else Layout())
    rows = list(islice(found, options.limit) if takes_first and not (whole or is_own) else found)
    read = [row for row in rows if isinstance(row, Case)]
    if is_own:
        refuse_bad_rows([*rows, *(BadRow(0, str(path), *at) for at in _repeats(read))])
    for line, message in islice(_repeats(read), _MOST_REPEATS):
        log.warning(f"{display_name(path)}:{line}: {message}")
    in_reach = rows[: options.limit] if takes_first else rows
    unreadable = [row for row in in_reach if isinstance(row, BadRow)]
    if not (selected := lane.select(read) if read else []):
        empty = f"{display_name(path)} holds no cases"
        raise InputError(f"{unreadable[0]}\nno row is readable" if unreadable else empty)
    for row in unreadable:
        log.warning(f"error: {row}")
    return Cases(read, selected, unreadable)


def has_own_cases(lane: Lane[Any]) -> bool:
    """Say whether a lane can run without `--data`."""
    is_stored = lane.manifest.settings.download or (lane.manifest.folder / OWN_CASES).exists()
    return "seed" in lane.takes or bool(is_stored)


def data_name(path: Path) -> str:
    """Return what to call a data set: "math500" for math500.jsonl and for math500/test.jsonl."""
    stem = Path(path.name.removesuffix(".gz")).stem
    return (path.parent.name if stem in _SPLIT_NAMES else "") or stem


def read_cases(
    lane: Lane[Any], path: Path, split: str, layout: Layout
) -> Iterator[Case[Any] | BadRow]:
    """Yield each case in a file or a folder. From a folder of splits, take the one named."""
    place, sampled = 0, set()
    for file, file_id in _files(path, split):
        for row in harnesses.read_problems(file, replace(layout, split=split)):
            place += 1
            try:
                case = row if isinstance(row, BadRow) else _case(lane, row, place, file_id)
            except RowError as error:
                case = BadRow(file_id or row.id, display_name(file), row.line, str(error))
            # A file that holds its responses too repeats a problem for each sample.
            if isinstance(row, Row) and isinstance(case, Case) and "sample" in row.fields:
                if (case.name, case.digest) in sampled:
                    continue
                sampled.add((case.name, case.digest))
            yield case


def find_split(folder: Path, split: str) -> Path | None:
    """Return the file or folder that is named after a split, if there is one."""
    places = (folder / f"{split}{suffix}" for suffix in ("", ".jsonl", ".json", ".parquet"))
    return next((place for place in places if place.exists()), None)


def refuse_bad_rows(rows: Iterable[object]) -> None:
    """Raise `InputError`, with each file and line, if any of these rows is a `BadRow`."""
    if errors := [str(row) for row in rows if isinstance(row, BadRow)]:
        rest = [f"and {len(errors) - _MOST_ERRORS} more"] if len(errors) > _MOST_ERRORS else []
        raise InputError("\n".join(errors[:_MOST_ERRORS] + rest))


def refuse_repeated_ids(cases: Cases) -> None:
    """Raise `InputError` if a response could be for either of two selected cases."""
    name, count = Counter(case.name for case in cases.selected).most_common(1)[0]
    if count > 1:
        raise InputError(f"{count} cases have the id {name!r}, but a response needs just one")


def _case(lane: Lane[Any], row: Row, place: int, file_id: str | None) -> Case[Any]:
    fields = ("id", *lane.id_fields) if "id" in row.layout.columns else lane.id_fields
    names: dict[str, Any] = {
        field: name for field in fields if (name := row.name(field)) not in (None, "")
    }
    if file_id and not names:
        names["unique_id"] = file_id
    case = lane.read(replace(row, id=next(iter(names.values()), place)))
    choices = read_choices(row, case.problem)
    # Such a gold may be a position, and nothing says whether that counts from 0 or from 1.
    positions = map(str, range(len(choices.by_letter) + 1)) if choices.by_letter else ()
    if case.gold in positions and not choices.letters_of(case.gold):
        raise RowError(f"the answer {case.gold} is none of the choices; give the choice's letter")
    whole_row = json.dumps(row.fields, sort_keys=True, default=str).encode()
    return replace(
        case,
        content=case.content + choices.written.encode(errors="replace")
        if case.content
        else whole_row,
        place=place,
        line=row.line,
        names=names,
        choices=choices,
        messages=read_messages(row),
        original=read_original(lane, row),
    )


def _repeats(cases: Iterable[Case[Any]]) -> Iterator[tuple[int, str]]:
    """Yield the line of each case whose id is already used, and a message."""
    lines: dict[str, int] = {}
    for case in cases:
        if case.name in lines:
            yield case.line, f"the id {case.id!r} is repeated, from line {lines[case.name]}"
        lines.setdefault(case.name, case.line)


def _download(lane: Lane[Any]) -> Path:
    if (file := lane.manifest.settings.download) is None:
        raise InputError(f"{lane.manifest.name} has no {OWN_CASES}: give --data FILE")
    try:
        return cached(Download(file.url, file.sha256.lower()), log.warning)
    except InputError as error:
        name = file.url.rpartition("/")[2]
        raise InputError(f"{error}\nget that file another way, and give --data {name}") from None


def _files(path: Path, split: str) -> list[tuple[Path, str | None]]:
    """List the files to read. MATH's have one problem each, with ids as "test/algebra/1.json"."""
    path = find_split(path, split) or path
    if logs := harnesses.find_logs(path, "reviews"):
        return [(file, None) for file in logs]
    if not path.is_dir() or any(path.rglob("*.parquet")):
        return [(path, None)]
    found = list(filter(_is_data, (file.relative_to(path) for file in path.rglob("*.json*"))))
    # An archive may unpack with its splits a folder further down.
    found = [file for file in found if split in file.with_suffix("").parts] or found
    found.sort(key=lambda file: (file.parent.parts, len(file.name), file.name))  # 2 before 10
    root = path.resolve()
    return [
        (path / file, "/".join((root / file).parts[-3:]) if _holds_one(file) else None)
        for file in found
    ]


def _holds_one(file: Path) -> bool:
    return file.suffix == ".json" and file.stem.isdigit()


def _is_data(file: Path) -> bool:
    # An archive made on a Mac holds a hidden twin of each file.
    return file.suffix in (".json", ".jsonl") and not any(p.startswith(".") for p in file.parts)
