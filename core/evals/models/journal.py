"""A run's `responses.jsonl`: each reply is on disk as it arrives, so that a run can resume."""

import json
from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from core.common.canonical import json_line
from core.common.errors import InputError
from core.evals.cases import digest
from core.evals.replies import Reply, Saved, differences, read_saved
from core.files.output import append_line, write_atomically, writing
from core.files.rows import BadRow, RowId, read_rows

FILE = "responses.jsonl"

_START_AFRESH = "give another --out, or --force to start again"


class OtherRunError(InputError):
    """The file is not this run's."""


class Journal:
    def __init__(self, folder: Path, run: Mapping[str, Any], prompts: Mapping[RowId, str]) -> None:
        self.path = folder / FILE
        self.run = run
        self.prompts = prompts

    def resume(self, force: bool) -> tuple[dict[RowId, Reply], set[RowId]]:
        """Return the replies so far, and the cases that have only failed.

        If the file is another run's, raise `OtherRunError`, or with `force` start it again.
        """
        try:
            return self._resume()
        except OtherRunError:
            if not force:
                raise
        write_atomically(self.path, b"")
        return {}, set()

    def _resume(self) -> tuple[dict[RowId, Reply], set[RowId]]:
        with writing(self.path):
            stored = self.path.read_bytes() if self.path.exists() else b""
        rows = self._rows(stored)
        kept = [row for row in rows if not row.reply.error]
        digests = {str(name): digest([prompt.encode()]) for name, prompt in self.prompts.items()}
        for row in kept:
            changed = differences(row.run or {}, self.run)
            if not changed and digests.get(str(row.id), row.prompt_digest) != row.prompt_digest:
                changed = [f"another prompt for the id {row.id!r}"]
            if changed:
                made = f"{self.path} holds responses made with {'; '.join(changed)}"
                raise OtherRunError(
                    f"{made}\nthey cannot be mixed with this run's: {_START_AFRESH}"
                )
        if (tidy := b"".join(json_line(row.to_json()) for row in kept)) != stored:
            write_atomically(self.path, tidy)
        replies, tried = {str(row.id): row.reply for row in kept}, {str(row.id) for row in rows}
        answered = {name: replies[str(name)] for name in self.prompts if str(name) in replies}
        return answered, {name for name in self.prompts if str(name) in tried} - answered.keys()

    def record(self, name: RowId, reply: Reply) -> None:
        row = Saved(name, reply, self.run, digest([self.prompts[name].encode()]))
        append_line(self.path, json_line(row.to_json()))

    def _rows(self, stored: bytes) -> list[Saved]:
        *lines, last = stored.split(b"\n")
        count = sum(bool(line.strip()) for line in (lines if _is_torn(last) else [*lines, last]))
        rows = list(islice(read_rows(self.path, read_saved), count))
        saved = [row for row in rows if isinstance(row, Saved)]
        if rows and not (saved and all(row.run is not None for row in saved)):
            raise OtherRunError(f"{self.path} was not written by a run: {_START_AFRESH}")
        for row in rows:
            if isinstance(row, BadRow):  # even --force will not lose the others for its sake
                raise InputError(f"{row}\nremove that line, or give another --out")
        return saved


def _is_torn(line: bytes) -> bool:
    """Whether a last line was cut short, by a kill or by a full disk."""
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return line.startswith(b"{")
    return False
