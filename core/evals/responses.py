"""Pairs saved responses with a lane's cases."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from core.common.canonical import json_line
from core.common.errors import InputError
from core.evals.cases import digest, refuse_if_empty
from core.evals.lane import Cases, Notify
from core.evals.replies import Reply, Saved, differences, read_saved
from core.files.rows import BadRow, Layout, Row, RowError, id_key, read_rows
from core.files.text import Encoding, display_name

Source = Path | Mapping[str, str] | Mapping[int, str]


@dataclass(frozen=True)
class Responses:
    by_name: Mapping[str, Reply]  # by `id_key`
    run: Mapping[str, Any] | None = None  # how they were asked, if they say
    unreadable: Sequence[BadRow] = ()

    @property
    def digest(self) -> str:
        """Tells these responses from another model's, in whatever order they were saved."""
        texts = sorted((name, reply.text.strip()) for name, reply in self.by_name.items())
        return digest(map(json_line, texts))


def load_responses(source: Source, encoding: Encoding) -> Responses:
    if not isinstance(source, Path):
        return Responses(_given(source.items()))
    replies: dict[str, Reply] = {}
    lines: dict[str, int] = {}
    runs: list[Mapping[str, Any] | None] = []

    def keep(row: Row) -> Saved:
        saved = read_saved(row)
        name, earlier = id_key(saved.id), replies.get(id_key(saved.id))
        if earlier and not earlier.error and earlier != saved.reply:
            raise RowError(f"the id {saved.id!r} has another response on line {lines[name]}")
        if not runs:
            runs.append(saved.run)
        elif changed := differences(saved.run or {}, runs[0] or {}):
            where = f"{display_name(source)}:{row.line}"
            raise InputError(f"{where}: this row is of another run, with {'; '.join(changed)}")
        replies[name], lines[name] = saved.reply, row.line
        return saved

    rows = read_rows(source, keep, Layout(encoding=encoding))
    unreadable = [row for row in rows if isinstance(row, BadRow)]
    refuse_if_empty(replies, unreadable, f"{display_name(source)} holds no responses")
    return Responses(replies, runs[0], unreadable)


def replies_to(cases: Cases[Any], responses: Responses, notify: Notify) -> list[Reply | None]:
    """Return the reply to each selected case, or None where it has none."""
    replies = responses.by_name
    if cases.ids_named:
        ids = cases.ids_named(replies.keys())
        replies = {id_key(ids[name]): reply for name, reply in replies.items() if name in ids}
    found = [replies.get(id_key(case.id)) for case in cases.selected]
    paired = sum(reply is not None for reply in found)
    if not paired:
        theirs, ours = _some(responses.by_name), _some(case.id for case in cases.selected)
        raise InputError(f"no response is for a selected case: their ids are {theirs}, not {ours}")
    if spare := len(responses.by_name) - paired:
        notify(f"responses left out, as they are for no selected case: {spare}")
    return found


def _given(pairs: Iterable[tuple[str | int, str]]) -> dict[str, Reply]:
    replies = {}
    for name, text in pairs:
        try:
            replies[id_key(name)] = read_saved(Row(0, 0, {"id": str(name), "response": text})).reply
        except RowError as error:
            raise InputError(f"the response to {name!r}: {error}") from None
    refuse_if_empty(replies, (), "there are no responses")
    return replies


def _some(names: Iterable[object]) -> str:
    listed = [f"{name!s:.100}" for name in names]
    return ", ".join([*listed[:3], "..."] if len(listed) > 3 else listed)
