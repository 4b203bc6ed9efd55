"""Problems with an answer key. A refusal is counted apart, and is never wrong."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.batch import Engine
from core.evals.cases import digest
from core.evals.labels import Label, judge, read_errata, read_label
from core.evals.lane import Outcome, brief, share, tally
from core.evals.manifest import Manifest, Metrics
from core.files.rows import Row, RowId
from core.model.canonical import json_line


@dataclass(frozen=True)
class Case:
    id: RowId
    problem: str
    label: Label
    kind: str | None


class LabelledProblems:
    id_field = "id"

    def __init__(self, manifest: Manifest) -> None:
        self.engine = Engine(manifest.grammar)
        self.errata = read_errata(manifest.folder)

    def digests(self) -> dict[str, str]:
        errata = digest(json_line([name, label.written]) for name, label in self.errata.items())
        return {"grammar": self.engine.grammar.digest} | ({"errata": errata} if self.errata else {})

    def read_case(self, row: Row) -> Case:
        kind = row.fields.get("kind")
        label = read_label(row, "answer")
        return Case(row.id, row.text("problem"), label, None if kind is None else str(kind))

    def score(self, case: Case) -> Outcome:
        result, erratum = self.engine.solve(case.problem), self.errata.get(case.id)
        verdict = judge(result, case.label, erratum)
        row = {"id": case.id, "verdict": verdict, **brief(result)}
        disagrees = {"label": case.label.written} if verdict in ("wrong", "disputed") else {}
        answerable = () if (erratum or case.label).value is None else ("answerable",)
        return Outcome(
            row | disagrees,
            counted_as=frozenset({verdict, *answerable}),
            groups={"kind": [case.kind] if case.kind else []},
        )

    def metrics(self, outcomes: Sequence[Outcome]) -> Metrics:
        found = tally(outcomes, "disputed", "answerable")
        answered = found["correct"] + found["disputed"]
        return found | {"answered_rate": share(answered, found["answerable"])}
