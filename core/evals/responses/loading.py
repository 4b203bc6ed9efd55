"""Loads saved responses into a store: from a file, a folder or a mapping."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from core.common.errors import InputError
from core.evals.cases import Cases
from core.evals.options import log
from core.evals.responses import harnesses
from core.evals.responses.saved import ID_FIELDS, JOURNAL, Saved, differences, read_saved
from core.evals.responses.store import Responses
from core.files.rows import BadRow, Layout, Row, RowError, read_rows
from core.files.text import display_name

Source = Path | Mapping[str, str | Sequence[str]] | Mapping[int, str | Sequence[str]]

BY_TEXT = "the problem's text"  # in place of a field of ids


def load_responses(source: Source, layout: Layout, cases: Cases, store: Responses) -> str:
    """Fill a store, and return the field in which the responses have their ids, or `BY_TEXT`."""
    if not isinstance(source, Path):
        _load_mapping(source, store)
        return "id"
    loader = _Loader(layout, cases, store)
    own = source / JOURNAL
    for file in [own] if own.exists() else harnesses.find_logs(source, "predictions") or [source]:
        loader.load(file)
    if loader.strangers:
        log.warning(f"responses left out, as their problem is not in the data: {loader.strangers}")
    if not store.counts:
        if store.unreadable:
            raise InputError(f"{store.unreadable[0]}\nno row is readable")
        empty = "holds no responses to these problems" if loader.strangers else "holds no responses"
        raise InputError(f"{display_name(source)} {empty}")
    for row in store.unreadable:
        log.warning(f"error: {row}")
    return loader.id_field


def _load_mapping(source: Mapping[Any, Any], store: Responses) -> None:
    for name, given in source.items():
        try:
            for sample, text in enumerate(given if isinstance(given, list | tuple) else [given]):
                row = Row(0, 0, {"id": str(name), "sample": sample, "response": text})
                store.add(read_saved(row))
        except RowError as error:
            raise InputError(f"the response to {name!r}: {error}") from None
    if not store.counts:
        raise InputError("there are no responses")


class _Loader:
    """Reads files of responses, all of which must be of one run."""

    def __init__(self, layout: Layout, cases: Cases, store: Responses) -> None:
        self.layout, self.store = layout, store
        self.finder = harnesses.ProblemFinder(cases.read)
        self.id_field = "id"
        self.strangers = 0  # rows of a tool whose problem is none of ours
        self._answered_in: dict[str, Path] = {}  # the file in which a tool answers each case

    def load(self, file: Path) -> None:
        self._file, self._model = file, harnesses.model_beside(file)
        self._numbers: set[int] = set()  # of the problems whose replies have all been read
        # `--column` is mainly for the data, so its `id` holds only where the responses have it too.
        columns = {k: name for k, name in self.layout.columns.items() if k == "response"}
        rows = read_rows(file, self._keep, Layout(columns=columns, encoding=self.layout.encoding))
        self.store.unreadable += [row for row in rows if isinstance(row, BadRow)]

    def _keep(self, row: Row) -> None:
        if logged := harnesses.read_logged(row):
            return self._keep_logged(logged, row.line)
        if (column := self.layout.columns.get("id")) and row.has(column):
            row = replace(
                row, layout=replace(row.layout, columns={**row.layout.columns, "id": column})
            )
        saved = read_saved(row)
        if not self.store.counts:
            self.id_field = next(filter(row.has, ID_FIELDS))
        return self._add(saved, row.line)

    def _keep_logged(self, logged: harnesses.Logged, line: int) -> None:
        self.id_field = BY_TEXT
        if logged.is_whole:
            if logged.number in self._numbers:  # there is a row for each filter
                return
            self._numbers.add(logged.number)
        if not (alike := self.finder.find(logged.texts)):
            self.strangers += 1
            return
        case = min(alike, key=lambda case: self.store.counts[case.name])
        if (other := self._answered_in.setdefault(case.name, self._file)) != self._file:
            raise InputError(f"{other} and {self._file} answer the same problem; name one of them")
        model = logged.model or self._model
        for reply in logged.replies:
            sample = self.store.counts[case.name]
            self._add(Saved(case.id, sample, reply, {"model": model} if model else None), line)

    def _add(self, saved: Saved, line: int) -> None:
        if not self.store.counts:
            self.store.run = saved.run
        elif changed := differences(saved.run or {}, self.store.run or {}):
            where = f"{display_name(self._file)}:{line}"
            raise InputError(f"{where}: this row is of another run, with {'; '.join(changed)}")
        self.store.add(saved, line)
