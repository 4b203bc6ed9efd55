"""A run's `responses.jsonl`: each reply is on disk as it arrives, so that a run can resume."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from core.common.canonical import json_line
from core.common.errors import InputError
from core.evals.cases import Case, Cases
from core.evals.models.model import Endpoint
from core.evals.prompts import Prompts
from core.evals.responses.pairing import ChangedProblemError, by_stamps
from core.evals.responses.saved import JOURNAL, Reply, Saved, Stamp, differences, read_saved
from core.evals.responses.store import Responses
from core.files.output import append_line, write_atomically, writing
from core.files.rows import Row, RowError, id_key

_START_AFRESH = "give another --out, or --force to start again"


class OtherRunError(InputError):
    """The file is not this run's."""


class Journal:
    """The file of one run, and a store of what it holds."""

    def __init__(
        self, folder: Path, endpoint: Endpoint, prompts: Prompts, store: Responses
    ) -> None:
        self.path, self.endpoint, self.store = folder / JOURNAL, endpoint, store
        self.failed_before: set[str] = set()  # the names of cases with a sample that failed
        self._use(prompts)

    def resume(self, cases: Cases, force: bool) -> Cases:
        """Load the replies so far, and return the cases to go on with.

        If the file is another run's, raise `OtherRunError`, or with `force` start it again.
        """
        prompts = self.prompts
        try:
            return self._resume(cases)
        except OtherRunError:
            if not force:
                raise
        self._use(prompts)
        self.failed_before.clear()
        write_atomically(self.path, b"")
        return cases

    def record(self, case: Case[Any], sample: int, reply: Reply) -> None:
        """Append a reply. The store gets it as it was written, so a regrade cannot differ."""
        stamp = Stamp(self.prompts.digest(case), case.digest)
        line = json_line(Saved(case.id, sample, reply, self.run, stamp).to_json())
        append_line(self.path, line)
        self.store.add(_read(line))

    def _use(self, prompts: Prompts) -> None:
        self.prompts = prompts
        self.store.run = self.run = self.endpoint.describe(prompts.record)

    def _resume(self, cases: Cases) -> Cases:
        first = next((row for row in self._rows() if not row.reply.failure), None)
        earlier = self.prompts.as_first_released()
        if first and earlier and (first.run or {}).get("prompt") == earlier.record:
            # A run goes on as it began: with that release's prompt, and its choice of cases.
            self._use(earlier)
            cases = replace(cases, selected=earlier.lane.select(cases.read, spread=False))
        stamps: dict[str, set[Stamp]] = defaultdict(set)
        needs_rewrite = not self._ends_with_a_line()
        for row in self._rows():
            needs_rewrite |= bool(row.reply.failure) or row.run != self.run
            if row.reply.failure:
                self.failed_before.add(id_key(row.id))
            elif changed := differences(self._completed(row), self.run):
                raise self._other_run("; ".join(changed))
            else:
                stamps[id_key(row.id)].add(row.stamp)
        try:
            naming = by_stamps(
                stamps, cases, lambda c, stamp: stamp.prompt == self.prompts.digest(c)
            )
        except ChangedProblemError as error:
            raise self._other_run(str(error)) from None
        renamed = {name: case.id for name, case in naming.items() if name != case.name}
        if needs_rewrite or renamed:
            kept = (
                replace(row, id=renamed.get(id_key(row.id), row.id), run=self.run)
                for row in self._rows()
                if not row.reply.failure
            )
            write_atomically(self.path, (json_line(row.to_json()) for row in kept))
        for line, row in enumerate(self._rows(), 1):
            try:
                self.store.add(row, line)
            except RowError as error:
                raise self._bad_line(line, error) from None
        return cases

    def _completed(self, row: Saved) -> Mapping[str, Any]:
        """Return a row's run. Release 0.1.0 did not record the query, so take it to be ours."""
        query = {"query_sha256": self.run.get("query_sha256")} if row.stamp.problem is None else {}
        return {**query, **(row.run or {})}

    def _rows(self) -> Iterator[Saved]:
        """Yield the rows, less a last line that was cut short by a kill or by a full disk."""
        fault, has_rows = None, False
        for number, line in enumerate(self._lines(), 1):
            try:
                row = _read(line) if line.strip() else None
            except (ValueError, RecursionError) as error:
                is_torn = line.startswith(b"{") and not line.endswith(b"\n")
                if isinstance(error, RowError) or not is_torn:
                    fault = fault or self._bad_line(number, error)
                continue
            if row and row.run is None:
                raise self._not_ours()
            if row:
                has_rows = True
                yield row
        if fault:  # even --force will not lose the other rows for the sake of one
            raise fault if has_rows else self._not_ours()

    def _lines(self) -> Iterator[bytes]:
        with writing(self.path):
            if self.path.exists():
                with self.path.open("rb") as file:
                    yield from file

    def _ends_with_a_line(self) -> bool:
        return all(line.endswith(b"\n") for line in self._lines())

    def _bad_line(self, number: int, error: Exception) -> InputError:
        return InputError(f"{self.path}:{number}: {error}\nremove that line, or give another --out")

    def _not_ours(self) -> OtherRunError:
        return OtherRunError(f"{self.path} was not written by a run: {_START_AFRESH}")

    def _other_run(self, changed: str) -> OtherRunError:
        made = f"{self.path} holds responses made with {changed}"
        return OtherRunError(f"{made}\nthey cannot be mixed with this run's: {_START_AFRESH}")


def _read(line: bytes) -> Saved:
    if not isinstance(fields := json.loads(line), dict):
        raise RowError("the row is not a JSON object")
    return read_saved(Row(0, 0, fields))
