"""Reads the MATH data set (Hendrycks et al. 2021), in each form in which it is published."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from core.evals.cases import refuse_if_empty
from core.evals.lane import Notify
from core.files.columns import folded
from core.files.rows import BadRow, Layout, Row, RowError, RowId, id_key, read_rows
from core.grading import gold_of

_ID_FIELDS = ("idx", "unique_id", "id")
_UNKNOWN = "unknown"


@dataclass(frozen=True)
class Problem:
    id: RowId
    text: str
    gold: str
    level: str
    topic: str


@dataclass(frozen=True)
class _Entry:
    number: int  # its place among all the rows, from 1
    names: Mapping[str, RowId]  # its value for each of the id fields that it has
    problem: Problem


@dataclass(frozen=True)
class DataSet:
    entries: Sequence[_Entry]
    unreadable: Sequence[BadRow]

    @property
    def problems(self) -> list[Problem]:
        return [entry.problem for entry in self.entries]

    def ids_named(self, notify: Notify, names: Set[str]) -> dict[str, RowId]:
        """Find the one way in which a set of responses names the problems."""
        entries = self.entries
        own = {id_key(e.problem.id): e.problem.id for e in entries}
        by_field = [
            {id_key(e.names[field]): e.problem.id for e in entries if field in e.names}
            for field in _ID_FIELDS
        ]
        if matching := [ids for ids in by_field if names & ids.keys()]:
            return own if own.keys() >= matching[0].keys() else matching[0]
        # Where problems have numbers of their own, a number is never a row's.
        if any(name.isdigit() for ids in by_field for name in ids):
            return own
        first = 0 if "0" in names else 1
        notify(f"the responses' ids are taken as row numbers, counted from {first}")
        return {str(e.number - 1 + first): e.problem.id for e in entries}


def read_split(path: Path, split: str, layout: Layout | None = None) -> DataSet:
    """Read a file, or a folder of files. From a folder of splits, take the one named."""
    entries: dict[str, _Entry] = {}
    unreadable: list[BadRow] = []
    topics: dict[str, str] = {}  # each as it was first spelled

    def keep(file_name: str | None, row: Row) -> None:
        number = len(entries) + len(unreadable) + 1
        names = {field: name for field in _ID_FIELDS if (name := row.name(field)) is not None}
        if file_name and not names:
            names["unique_id"] = file_name
        problem = _problem(row, next(iter(names.values()), number))
        if id_key(problem.id) in entries:
            raise RowError(f"the id {problem.id!r} is already used")
        problem = replace(problem, topic=topics.setdefault(plain(problem.topic), problem.topic))
        entries[id_key(problem.id)] = _Entry(number, names, problem)

    for file, file_name in _files(find_split(path, split) or path, split):
        for bad in filter(None, read_rows(file, partial(keep, file_name), layout or Layout())):
            unreadable.append(replace(bad, id=file_name or bad.id))
    refuse_if_empty(entries, unreadable, f"{path} holds no problems")
    return DataSet(list(entries.values()), unreadable)


def find_split(folder: Path, split: str) -> Path | None:
    places = (folder / f"{split}{suffix}" for suffix in ("", ".jsonl", ".json"))
    return next((place for place in places if place.exists()), None)


def plain(name: str) -> str:
    """Reduce a level or a topic, so that "Counting & Probability" is counting_and_probability."""
    return folded(_level_name(name).replace("&", "and"))


def _level_name(written: str) -> str:
    """Write "3", "level_3" and "Level 3" alike."""
    numbered = re.fullmatch(r"(?:level[\s_-]*)?(\d+)(?:\.0)?", written.strip(), re.IGNORECASE)
    return f"Level {numbered[1]}" if numbered else written.strip()


def _files(path: Path, split: str) -> Iterator[tuple[Path, str | None]]:
    """Yield each file, with a name such as "test/algebra/1.json" if it is one of the authors'."""
    if not path.is_dir():
        yield path, None
        return
    found = list(filter(_is_data, (file.relative_to(path) for file in path.rglob("*.json*"))))
    # An archive may unpack with its splits a folder further down.
    found = [file for file in found if split in file.with_suffix("").parts] or found
    root = path.resolve()
    for file in sorted(found, key=_numeric_order):
        one_problem = file.suffix == ".json" and file.stem.isdigit()
        yield path / file, "/".join((root / file).parts[-3:]) if one_problem else None


def _is_data(file: Path) -> bool:
    # An archive made on a Mac holds a hidden twin of each file.
    return file.suffix in (".json", ".jsonl") and not any(p.startswith(".") for p in file.parts)


def _numeric_order(file: Path) -> tuple[tuple[str, ...], int, str]:
    return file.parent.parts, len(file.name), file.name


def _problem(row: Row, name: RowId) -> Problem:
    text = row.text("problem")
    stated = row.gold("answer") if row.has("answer") else None
    gold = (stated or "").strip() or gold_of(row.text("solution"), text)
    if not gold:
        raise RowError("the solution has no boxed answer, and the row has no field 'answer'")
    level = _first(row, "level") or _UNKNOWN
    topic = _first(row, "type", "subject") or _UNKNOWN
    return Problem(name, text, gold, _level_name(level), topic)


def _first(row: Row, *fields: str) -> str:
    value = row.name(*fields)
    return "" if value is None else str(value).strip()
