"""Reads cases from files: a lane's own, in which every row must be sound, or the user's."""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence, Sized
from itertools import islice
from pathlib import Path
from typing import TypeVar

from core.common.errors import InputError
from core.evals.lane import Case, Cases, Notify, Options
from core.evals.manifest import Manifest
from core.files.download import cached
from core.files.rows import BadRow, Row, RowError, noting_repeats, read_rows

T = TypeVar("T")

_MOST_ERRORS = 20


def file_cases(
    manifest: Manifest,
    options: Options,
    notify: Notify,
    convert: Callable[[Row], Case],
    id_field: str = "id",
) -> Cases[Case]:
    """A malformed case of the lane's own raises `InputError`. One in `--data` fails the gate."""

    def with_content(row: Row) -> tuple[Case, bytes]:
        return convert(row), json.dumps(row.fields, sort_keys=True, default=str).encode()

    path = data_path(manifest, options, notify)
    own = options.data is None
    theirs = read_rows(path, noting_repeats(with_content, path, notify), options.layout)
    source = read_cases(path, with_content, id_field) if own else theirs
    rows = list(islice(source, options.limit))
    cases = [row for row in rows if not isinstance(row, BadRow)]
    unreadable = [row for row in rows if isinstance(row, BadRow)]
    refuse_if_empty(cases, unreadable, f"{path} holds no cases")
    return Cases([case for case, _ in cases], digest(line for _, line in cases), unreadable)


def data_path(manifest: Manifest, options: Options, notify: Notify) -> Path:
    """Return `--data`, or else the lane's own cases, or else its download."""
    own = manifest.folder / "cases.jsonl"
    if options.data or own.exists():
        return options.data or own
    if manifest.download is None:
        raise InputError(f"{manifest.lane}/{manifest.version} has no cases.jsonl: give --data FILE")
    try:
        return cached(manifest.download, notify)
    except InputError as error:
        name = manifest.download.url.rpartition("/")[2]
        raise InputError(f"{error}\nget that file another way, and give --data {name}") from None


def refuse_if_empty(read: Sized, unreadable: Sequence[BadRow], message: str) -> None:
    if not read:
        raise InputError(f"{unreadable[0]}\nno row is readable" if unreadable else message)


def read_cases(path: Path, convert: Callable[[Row], T], id_field: str) -> list[T]:
    """Raise `InputError`, with file and line, for each row that is malformed or repeats an id."""
    lines: dict[str, int] = {}

    def convert_once(row: Row) -> T:
        case, name = convert(row), str(row.fields.get(id_field, row.id))
        if name in lines:
            raise RowError(f"the {id_field} {name!r} is already used on line {lines[name]}")
        lines[name] = row.line
        return case

    rows = list(read_rows(path, convert_once))
    if errors := [str(row) for row in rows if isinstance(row, BadRow)]:
        rest = [f"and {len(errors) - _MOST_ERRORS} more"] if len(errors) > _MOST_ERRORS else []
        raise InputError("\n".join(errors[:_MOST_ERRORS] + rest))
    return [row for row in rows if not isinstance(row, BadRow)]


def digest(lines: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(lines)).hexdigest()
