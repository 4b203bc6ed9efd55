"""Problems with an answer key. A refusal is counted apart, and is never wrong."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from core.common.canonical import json_line
from core.evals.cases import digest, file_cases
from core.evals.labels import Label, mark_corrected, read_errata, read_label, written
from core.evals.lane import Cases, Notify, Options, Outcome, Shown, brief, share, tally
from core.evals.lanes.word_problems import WordLane
from core.evals.manifest import Manifest, Metrics
from core.evals.replies import Reply
from core.evals.verdicts import Judgement, judge_reply
from core.files.rows import Row, RowId, short_name

_DISAGREEING = ("wrong", "disputed", "undecided")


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
        verdict = mark_corrected(case.problem, result, case.label, self._right(case)).value
        shown = Shown(case.problem, self._key(case), result)
        return self._outcome(case, {"verdict": verdict} | brief(result), shown)

    def judge(self, case: Case, reply: Reply | None) -> Outcome:
        found = judge_reply(reply, partial(self._judge, case))
        shown = self.shown_for_model(case.problem, self._key(case), found.verdict)
        return self._outcome(case, found.to_json(), shown)

    def metrics(self, outcomes: Sequence[Outcome]) -> Metrics:
        found = tally(outcomes, "disputed", "undecided", "answerable")
        right = tally([o for o in outcomes if "answerable" in o.counted_as], "disputed")
        answered = right["correct"] + right["disputed"]
        return found | {"answered_rate": share(answered, found["answerable"])}

    def digests(self, by_engine: bool) -> dict[str, str]:
        errata = digest(json_line([name, written(label)]) for name, label in self.errata.items())
        return super().digests(by_engine) | ({"errata": errata} if self.errata else {})

    def _right(self, case: Case) -> Label:
        return self.errata.get(case.id, case.label)

    def _judge(self, case: Case, response: str) -> Judgement:
        found = self._against(self._right(case), case, response)
        if case.id in self.errata and found.verdict == "correct":
            is_disputed = self._against(case.label, case, response).verdict != "correct"
            return replace(found, verdict="disputed") if is_disputed else found
        return found

    def _against(self, key: Label, case: Case, response: str) -> Judgement:
        """The engine refuses whatever it cannot read, but a model that refuses makes a claim."""
        found = self.judge_response(case.problem, key, response)
        rightly_refused = found.verdict == "refused" and key is None
        return replace(found, verdict="correct") if rightly_refused else found

    def _key(self, case: Case) -> str:
        published, right = (written(key) or "no answer" for key in (case.label, self._right(case)))
        return f"{right}, not {published}" if case.id in self.errata else published

    def _outcome(self, case: Case, found: dict[str, str], shown: Shown) -> Outcome:
        verdict = found["verdict"]
        disagrees = {"label": written(case.label)} if verdict in _DISAGREEING else {}
        answerable = ("answerable",) if self._right(case) else ()
        return Outcome(
            {"id": case.id, **found, **disagrees},
            counted_as=frozenset({verdict, *answerable}),
            groups={"kind": [case.kind] if case.kind else []},
            shown=shown,
        )


def _read_case(row: Row) -> Case:
    kind = row.value("kind") if row.has("kind") else None
    # A generated file has a list of kinds, which is for its own lane.
    name = None if kind is None or isinstance(kind, list) else short_name("kind", str(kind))
    problem = row.text("problem")
    return Case(row.id, problem, read_label(row, "answer", problem), name)
