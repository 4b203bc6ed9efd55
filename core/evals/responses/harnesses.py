"""Reads the outputs of lm-evaluation-harness (`--log_samples`) and of EvalScope as they are.

Their rows are numbered within a task, a subset or a run of repeats, so a number is no id. Each row
holds its problem, and is paired by that text.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec

from core.common.errors import InputError
from core.evals.cases import Case
from core.evals.checks import converted
from core.evals.responses.saved import Reply, token_counts
from core.files.rows import BadRow, Layout, Row, RowError, read_rows

_STAGES = ("predictions", "reviews")  # EvalScope's folders: the first has endings, the second golds
_ENDING = 12  # characters at the end of a problem, by which it is looked up


@dataclass(frozen=True)
class Logged:
    """A row of either tool's output."""

    number: int  # of its problem in its file, where the row says
    texts: Sequence[str]  # one of which holds the problem
    replies: Sequence[Reply]
    is_whole: bool  # whether these are all the problem's replies, which other rows only repeat
    model: str | None = None


class _LmEvalRow(msgspec.Struct):
    doc_id: int
    doc: dict[str, Any]
    resps: tuple[list[str | None]]  # several items would be a task that is scored by likelihood


class _Part(msgspec.Struct):
    type: str = ""
    text: str = ""


class _Message(msgspec.Struct):
    role: str = ""
    content: str | list[_Part] = ""

    @property
    def text(self) -> str:
        parts = [_Part("text", self.content)] if isinstance(self.content, str) else self.content
        return "".join(part.text for part in parts if part.type == "text")


class _Choice(msgspec.Struct):
    message: _Message
    stop_reason: str | None = None


class _Output(msgspec.Struct):
    choices: list[_Choice] = []
    usage: dict[str, Any] | None = None
    error: str | None = None


class _Score(msgspec.Struct):
    group_id: int | None = None


class _EvalScopeRow(msgspec.Struct):
    index: int
    messages: list[_Message]
    model: str | None = None
    model_output: _Output | None = None
    sample_score: _Score | None = None


def read_logged(row: Row) -> Logged | None:
    """Read a row of either tool, or return None for any other row."""
    keys = row.fields.keys()
    if keys >= {"doc_id", "doc", "resps"}:
        logged = converted(dict(row.fields), _LmEvalRow)
        texts = [value for value in logged.doc.values() if isinstance(value, str)]
        return Logged(logged.doc_id, texts, [Reply(text or "") for text in logged.resps[0]], True)
    if not (keys >= {"index", "messages"} and keys & {"model_output", "sample_score"}):
        return None
    found = converted(dict(row.fields), _EvalScopeRow)
    said = {message.role: message.text for message in found.messages}  # the last of each role
    group = found.sample_score.group_id if found.sample_score else None
    replies = (
        _replies(found.model_output) if found.model_output else [Reply(said.get("assistant", ""))]
    )
    number = found.index if group is None else group
    return Logged(number, [said.get("user", "")], replies, False, found.model)


def read_problems(path: Path, layout: Layout) -> Iterator[Row | BadRow]:
    """Yield the rows of a file of data. A tool's output gives each of its problems once."""
    problems: dict[int, Row] = {}
    for found in read_rows(path, lambda row: _as_problem(row, read_logged(row)), layout):
        if isinstance(found, tuple):
            problems.setdefault(*found)
        else:
            yield found
    yield from (problems[number] for number in sorted(problems))


def find_logs(path: Path, stage: str) -> list[Path]:
    """Return the output files at or beneath a path, which for EvalScope are those of one stage."""
    given = sorted(path.rglob("*.jsonl")) if path.is_dir() else [path]
    found = set()
    for file in given:
        model = file.absolute().parent
        if model.parent.name in _STAGES:
            twin = model.parent.with_name(stage) / model.name / file.name
            found.add(twin if twin.exists() and model.parent.name != stage else file)
        elif file.name.startswith("samples_"):
            found.add(file)
    logs = sorted({file.absolute(): file for file in found}.values(), key=Path.absolute)
    if len(folders := sorted({str(file.absolute().parent) for file in logs})) > 1:
        raise InputError(f"{path} holds several runs; name one, such as {folders[0]}")
    return logs


def holds_problems(source: object) -> bool:
    """Say whether a source of responses is a tool's output, which can serve as the data too."""
    if not isinstance(source, Path):
        return False
    for file in find_logs(source, "reviews") or ([source] if source.is_file() else []):
        return isinstance(next(read_rows(file, read_logged), None), Logged)
    return False


def model_beside(log: Path) -> str | None:
    """Return the model that lm-evaluation-harness names in the results beside a file of samples."""
    results = log.parent / f"results_{log.stem.rpartition('_')[2]}.json"
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        return str(json.loads(results.read_bytes())["model_name"]) or None
    return None


class ProblemFinder:
    """Finds the cases whose problem a prompt asks: the last one in it that ends a line."""

    def __init__(self, cases: Iterable[Case[Any]]) -> None:
        self._by_ending: dict[str, dict[str, list[Case[Any]]]] = defaultdict(dict)
        for case in cases:
            problem = case.problem.strip()
            self._by_ending[problem[-_ENDING:]].setdefault(problem, []).append(case)

    def find(self, texts: Iterable[str]) -> Sequence[Case[Any]]:
        """Return the cases with the longest such problem. A problem may be repeated."""
        return max(map(self._last_in, texts), key=lambda found: found[0], default=(0, []))[1]

    def _last_in(self, text: str) -> tuple[int, Sequence[Case[Any]]]:
        while text := text.rstrip():
            found = [
                (len(problem), cases)
                for size in range(1, _ENDING + 1)
                for problem, cases in self._by_ending.get(text[-size:], {}).items()
                if text.endswith(problem) and not text[: -len(problem)][-1:].strip()
            ]
            if found:
                return max(found, key=lambda match: match[0])
            text = text.rpartition("\n")[0]
        return 0, []


def _replies(output: _Output) -> list[Reply]:
    if output.error or not output.choices:
        return [Reply(error=output.error or "the row holds no reply")]
    given = output.usage or {}
    renamed = {
        "prompt_tokens": given.get("input_tokens"),
        "completion_tokens": given.get("output_tokens"),
    }
    first, *others = (Reply(c.message.text, finish_reason=c.stop_reason) for c in output.choices)
    return [replace(first, usage=token_counts(given | renamed)), *others]


def _as_problem(row: Row, logged: Logged | None) -> Row | tuple[int, Row]:
    """Return a tool's row as a row of data, with its number. Return any other row as it is."""
    if logged is None:
        return row
    target = row.fields.get("target")
    gold = target[0] if isinstance(target, list) and target else target  # any of them will do
    if "doc" not in row.fields:
        if "target" not in row.fields:
            raise RowError("EvalScope's predictions hold no golds; give its reviews, or the data")
        fields = {"problem": logged.texts[0], "answer": gold}
    else:
        fields = dict(row.fields["doc"])
        own = replace(row, fields=fields)
        if not (own.has("answer") or own.has("solution")):
            fields = fields | {"answer": gold}
    named = {column.partition(".")[0] for column in row.layout.columns.values()}
    return logged.number, replace(
        row, fields=fields | {k: row.fields[k] for k in named & row.fields.keys()}
    )
