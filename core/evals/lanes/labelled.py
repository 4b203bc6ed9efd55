"""Problems with an answer key. A refusal is counted apart, and is never wrong."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from core.evals.cases import digest, file_cases
from core.evals.labels import Label, judge, read_errata, read_label
from core.evals.lane import Cases, Notify, Options, Outcome, Shown, brief, share, tally
from core.evals.lanes.word_problems import WordLane, judge_answer
from core.evals.manifest import Manifest, Metrics
from core.evals.replies import Reply
from core.evals.verdicts import Judgement, judge_reply
from core.files.records import short
from core.files.rows import Row, RowId
from core.model.canonical import json_line


@dataclass(frozen=True)
class Case:
    id: RowId
    problem: str
    label: Label
    kind: str | None


class LabelledProblems(WordLane[Case]):
    takes = frozenset({"data", "limit", "grammar"})

    def __init__(self, manifest: Manifest, options: Options) -> None:
        super().__init__(manifest, options)
        self.errata = read_errata(manifest.folder)

    def cases(self, notify: Notify) -> Cases[Case]:
        return file_cases(self.manifest, self.options, notify, _read_case)

    def solve(self, case: Case) -> Outcome:
        result = self.engine.solve(case.problem)
        verdict = judge(result, case.label, self.errata.get(case.id))
        shown = Shown(case.problem, self._key(case), result)
        return self._outcome(case, {"verdict": verdict} | brief(result), shown)

    def judge(self, case: Case, reply: Reply | None) -> Outcome:
        found = judge_reply(reply, partial(self._judge, case))
        shown = self.shown_for_model(case.problem, self._key(case), found.verdict)
        return self._outcome(case, found.to_json(), shown)

    def metrics(self, outcomes: Sequence[Outcome]) -> Metrics:
        found = tally(outcomes, "disputed", "answerable")
        right = tally([o for o in outcomes if "answerable" in o.counted_as], "disputed")
        answered = right["correct"] + right["disputed"]
        return found | {"answered_rate": share(answered, found["answerable"])}

    def digests(self, by_engine: bool) -> dict[str, str]:
        errata = digest(json_line([name, label.written]) for name, label in self.errata.items())
        return super().digests(by_engine) | ({"errata": errata} if self.errata else {})

    def _judge(self, case: Case, response: str) -> Judgement:
        erratum = self.errata.get(case.id)
        found = _against(erratum or case.label, case, response)
        if erratum and found.verdict == "correct" != _against(case.label, case, response).verdict:
            return replace(found, verdict="disputed")
        return found

    def _key(self, case: Case) -> str:
        published = case.label.written or "no answer"
        erratum = self.errata.get(case.id)
        return f"{erratum.written or 'no answer'}, not {published}" if erratum else published

    def _outcome(self, case: Case, found: dict[str, str], shown: Shown) -> Outcome:
        verdict, key = found["verdict"], self.errata.get(case.id, case.label)
        disagrees = {"label": case.label.written} if verdict in ("wrong", "disputed") else {}
        answerable = () if key.value is None else ("answerable",)
        return Outcome(
            {"id": case.id, **found, **disagrees},
            counted_as=frozenset({verdict, *answerable}),
            groups={"kind": [case.kind] if case.kind else []},
            shown=shown,
        )


def _read_case(row: Row) -> Case:
    kind = row.value("kind") if row.has("kind") else None
    # A generated file has a list of kinds, which is for its own lane.
    name = None if kind is None or isinstance(kind, list) else short("kind", str(kind))
    label = read_label(row, "answer")
    return Case(row.id, row.text("problem"), label, name)


def _against(key: Label, case: Case, response: str) -> Judgement:
    """The engine refuses whatever it cannot read, but a model that refuses is making a claim."""
    found = judge_answer(response, case.problem, key)
    rightly_refused = found.verdict == "refused" and key.value is None
    return replace(found, verdict="correct") if rightly_refused else found
