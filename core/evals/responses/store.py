"""Holds replies in a temporary SQLite database, so that memory does not grow with the samples."""

import pickle
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from core.common.canonical import json_line, printable
from core.common.errors import InputError
from core.evals.checks import digest
from core.evals.responses.saved import Reply, Saved, Stamp
from core.files.rows import BadRow, RowError, id_key


class Responses:
    """Replies by name and sample. A name is the `id_key` of the id that a response gives."""

    def __init__(self) -> None:
        self.run: Mapping[str, Any] | None = None  # how they were asked, if they say
        self.unreadable: list[BadRow] = []
        self.counts: Counter[str] = Counter()  # of the replies under each name
        self.stamps: dict[str, set[Stamp]] = defaultdict(set)
        self._database = sqlite3.connect("", check_same_thread=False)  # on disk, until it closes
        self._query("CREATE TABLE replies (name, sample, line, reply, PRIMARY KEY (name, sample))")

    def close(self) -> None:
        self._database.close()

    def add(self, saved: Saved, line: int = 0) -> None:
        """Keep a reply, or raise `RowError` if its sample already has another that did not fail."""
        name, reply = id_key(saved.id), saved.reply
        key = printable(name), saved.sample
        found = self._query("SELECT line, reply FROM replies WHERE name = ? AND sample = ?", *key)
        if not (earlier := found.fetchone()):
            self.counts[name] += 1
        elif not (kept := pickle.loads(earlier[1])).failure and kept != reply:
            advice = "several need a field 'sample', from 0"
            raise RowError(
                f"the id {saved.id!r} has another response on line {earlier[0]}; {advice}"
            )
        self._query("REPLACE INTO replies VALUES (?, ?, ?, ?)", *key, line, pickle.dumps(reply))
        if any(saved.stamp):
            self.stamps[name].add(saved.stamp)

    def has(self, name: str, sample: int) -> bool:
        query = "SELECT 1 FROM replies WHERE name = ? AND sample = ?"
        return self._query(query, printable(name), sample).fetchone() is not None

    def samples(self, name: str) -> list[int]:
        """Return the numbers of the samples that a name has."""
        rows = self._query("SELECT sample FROM replies WHERE name = ?", printable(name))
        return [sample for (sample,) in rows]

    def replies(self, name: str | None, samples: int) -> list[Reply | None]:
        """Return the first so many samples under a name, with None for each that is missing."""
        query = "SELECT sample, reply FROM replies WHERE name = ? AND sample < ?"
        found = dict(self._query(query, name and printable(name), samples).fetchall())
        return [pickle.loads(found[at]) if at in found else None for at in range(samples)]

    def digest(self) -> str:
        """Tell these responses from another model's, in whatever order they were saved."""
        rows = self._query("SELECT name, reply FROM replies ORDER BY name, sample")
        return digest(json_line([name, pickle.loads(reply).text.strip()]) for name, reply in rows)

    def _query(self, statement: str, *values: object) -> sqlite3.Cursor:
        try:
            return self._database.execute(statement, values)
        except sqlite3.OperationalError as error:
            raise InputError(f"cannot keep the responses in a temporary file: {error}") from None
