"""Words the prompt of each case: a template, examples, and a system prompt."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from core.common import limits
from core.common.canonical import json_line, printable
from core.common.errors import InputError
from core.evals.cases import Case, Message
from core.evals.checks import digest
from core.evals.data import find_split, read_cases
from core.evals.lane import Lane
from core.evals.options import log
from core.files.rows import BadRow
from core.files.text import Encoding

Example = tuple[str, str]  # a question and its response

# Other braces are left alone, since a template is full of LaTeX.
_PROBLEM = re.compile(
    r"\{ (?:problem|question) \} | \{\{ \ ? (?:problem|question) \ ? \}\}  # {problem}", re.VERBOSE
)
_EXAMPLES = "{examples}"
_OPENING = "Here are some examples of how to solve similar problems:\n\n"
_HEADING = re.compile(r"\s* ([^\n{:]{1,40}:)  # Question:", re.VERBOSE)
_USUAL_HEADINGS = ("Problem:", "Question:")


@dataclass(frozen=True)
class Prompts:
    """How a run words its cases."""

    lane: Lane[Any]
    template: str
    examples: Mapping[str, Sequence[Example]]  # by the group on `lane.shots_by`
    record: Mapping[str, Any]  # for the report; the same whichever cases are selected

    def messages(self, case: Case[Any]) -> list[Message]:
        """Return the chat that asks a case."""
        chat = self._chat(case)
        if (system := self.record.get("system")) is not None:
            others = (message for message in chat if message["role"] != "system")
            chat = [{"role": "system", "content": system}, *others]
        return [{**message, "content": printable(message["content"])} for message in chat]

    def digest(self, case: Case[Any]) -> str:
        """Return the digest of a case's prompt, less the system prompt that `record` holds."""
        return digest(printable(message["content"]).encode() for message in self._chat(case))

    def as_first_released(self) -> "Prompts | None":
        """Return these prompts as release 0.1.0 worded them, if the lane's wording has changed."""
        if self.lane.earlier_template is None or self.template != self.lane.template:
            return None
        record = {name: value for name, value in self.record.items() if name != "template"}
        return replace(self, template=self.lane.earlier_template, record=record)

    def _chat(self, case: Case[Any]) -> list[Message]:
        """Return the data's own messages, if it has any, with the last question filled in."""
        chat = list(case.messages) or [{"role": "user", "content": ""}]
        asked = max((at for at, said in enumerate(chat) if said["role"] == "user"), default=-1)
        chat[asked] = {"role": "user", "content": self._text(case)}
        return chat

    def _text(self, case: Case[Any]) -> str:
        lane = self.lane
        opening, slot, body = self.template.rpartition(_EXAMPLES)
        examples = self.examples.get(case.group(lane.shots_by or ""), ())
        if lane.options.prompt is not None:  # the user's template words the examples too
            gap = "" if body[-1].isspace() else " " if body[-1] == ":" else "\n\n"
            shown = "".join(f"{_filled(body, q)}{gap}{a}\n\n" for q, a in examples)
        else:
            shown = "\n\n".join(f"Problem:\n{q}\nSolution:\n{a}" for q, a in examples)
            shown = shown and f"{'' if slot else _OPENING}{shown}{lane.after_examples}"
        return opening + shown + _filled(body, case.question)


def make_prompts(
    lane: Lane[Any], cases: Sequence[Case[Any]], shots: int | None, completions: bool = False
) -> Prompts:
    """Choose the template and the examples, or raise `InputError` if they cannot be had."""
    options, shots = lane.options, lane.shots if shots is None else shots
    # Data that holds whole prompts is asked as it stands.
    usual = "{problem}" if all(case.messages for case in cases) else lane.manifest.settings.prompt
    template = next(t for t in (options.prompt, usual, lane.template) if t is not None)
    if not _PROBLEM.search(template.rpartition(_EXAMPLES)[2]):
        raise InputError("the template must hold {problem}, after any {examples}")
    is_usual = template == lane.template and options.prompt is None
    record = dict((is_usual and lane.template_record) or {"shots": 0, "template": template})
    examples: Mapping[str, Sequence[Example]] = {}
    if shots:
        examples, about = _examples(lane, cases, shots)
        record |= {"shots": shots, **about}
    more = {"system": options.system, "completions": completions or None}
    record |= {name: value for name, value in more.items() if value is not None}
    return Prompts(lane, template, examples, record)


def read_template(given: str | Path, encoding: Encoding) -> str:
    """Return a template that is given as its text, or else exactly as a file holds it."""
    if isinstance(given, str) and _PROBLEM.search(given):
        return given
    try:
        with Path(given).open(encoding=encoding.name) as file:
            text = file.read(limits.TEXT_CHARACTERS + 1).removeprefix("\ufeff")
    except OSError as error:
        raise InputError(f"cannot read {given}: {error.strerror or error}") from None
    except (UnicodeError, LookupError):
        raise InputError(f"{given} is not {encoding.name} text; {encoding.advice}") from None
    if len(text) > limits.TEXT_CHARACTERS:
        raise InputError(f"{given} has more than {limits.TEXT_CHARACTERS:,} characters")
    return text


def stop_sequences(template: str | None) -> list[str]:
    """Return the headings with which a base model would go on to invent the next problem."""
    own = _HEADING.match((template or "").rpartition(_EXAMPLES)[2])
    return [
        f"\n{heading}"
        for heading in dict.fromkeys([*(own.groups() if own else ()), *_USUAL_HEADINGS])
    ]


def _filled(template: str, question: str) -> str:
    return _PROBLEM.sub(lambda _: question, template)


def _examples(
    lane: Lane[Any], cases: Sequence[Case[Any]], shots: int
) -> tuple[dict[str, list[Example]], dict[str, str]]:
    """Return the examples for each group of cases, and what a report says of them."""
    is_bare = not lane.shows_working and lane.options.prompt is None

    def example(case: Case[Any]) -> Example:
        return case.question, str(case.gold) if is_bare else lane.worked(case)

    axis = lane.shots_by or ""
    needed = sorted({case.group(axis) for case in cases})
    if train := lane.options.train or _training_beside(lane.options.data):
        log.warning(f"the examples come from {train}")
        first = _first_of_each_group(lane, train, shots)
        for group in (group for group in needed if len(first[group]) < shots):
            has = f"{train} has {len(first[group])} problems{group and f' of {group}'}"
            fix = f"give --shots {len(first[group])}, or another --train"
            raise InputError(f"{has}, and the prompt needs {shots}: {fix}")
        by_group = {group: list(map(example, first[group])) for group in sorted(first)}
        used = [shown for group in by_group.values() for shown in group]
        source = f"the first training problems{axis and f' of the same {axis}'}"
    else:
        if len(used := list(map(example, lane.examples(shots)))) < shots:
            raise InputError(f"there are {len(used)} built-in examples; for {shots}, give --train")
        by_group = dict.fromkeys(needed, used)
        source = "our own built-in examples, as no training file was given"
    if given_away := len({q for q, _ in used} & {case.question for case in cases}):
        log.warning(f"the examples give away the answers to {given_away} of the cases")
    return by_group, {"examples": source, "examples_sha256": digest(map(json_line, used))}


def _training_beside(data: Path | None) -> Path | None:
    """Find the training split of data that is published as a `test` and a `train`."""
    if data and data.is_dir() and any(data.rglob("train*.parquet")):
        return data
    test = data and (find_split(data, "test") or data)
    return find_split(test.parent, "train") if test and test.stem == "test" else None


def _first_of_each_group(lane: Lane[Any], train: Path, shots: int) -> dict[str, list[Case[Any]]]:
    first: dict[str, list[Case[Any]]] = defaultdict(list)
    passed_over = []
    for case in read_cases(lane, train, "train", replace(lane.options.layout, sheet=None)):
        if isinstance(case, BadRow):
            passed_over.append(case)
        elif len(group := first[case.group(lane.shots_by or "")]) < shots:
            group.append(case)
        elif not lane.shots_by:
            break
    if passed_over:
        log.warning(f"training rows passed over: {len(passed_over)}, first {passed_over[0]}")
    return first
