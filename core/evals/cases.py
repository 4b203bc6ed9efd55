"""A case: one problem with its key, in the shape that every lane shares."""

import ast
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Any, Generic, TypeVar

from core.common.canonical import json_line
from core.evals.checks import digest
from core.files.rows import BadRow, Row, RowError, RowId, id_key, is_null
from core.grading import grade

Key = TypeVar("Key")

Message = Mapping[str, str]  # of a chat: its role and its content

_LABEL = re.compile(r"(?:^|(?<=[\s,;])) \(? ([A-Z]) [).:] \s*  # A) or (B) or C.", re.VERBOSE)


@dataclass(frozen=True)
class Choices:
    """The choices of a multiple-choice problem."""

    written: str = ""  # as a prompt shows them
    by_letter: Mapping[str, str] = field(default_factory=dict)

    def letters_of(self, value: str | None) -> list[str]:
        """Return the letter of each choice that equals a value."""
        graded = {k: grade(value or "", rf"\boxed{{{text}}}") for k, text in self.by_letter.items()}
        return [letter for letter, found in graded.items() if found.verdict == "correct"]


@dataclass(frozen=True)
class Case(Generic[Key]):
    """One problem. A lane fills the fields down to `content`, and `data` fills the rest."""

    id: RowId
    problem: str
    key: Key  # whatever the lane needs to mark an answer
    gold: str | None = None  # the key in writing
    solution: str | None = None  # worked, for when the case is an example in a prompt
    fields: Mapping[str, Any] = field(default_factory=dict)  # its row in the report starts so
    groups: Mapping[str, Sequence[str]] = field(default_factory=dict)  # {"level": ["Level 1"]}
    counts: Mapping[str, int] = field(default_factory=dict)  # added to each mark's
    content: bytes = b""  # what the digest of the cases covers; by default, the whole row

    place: int | None = None  # among the rows of its data, from 1
    line: int = 0  # in its file
    names: Mapping[str, RowId] = field(default_factory=dict)  # its value in each column of ids
    choices: Choices = Choices()
    original: "Case[Key] | None" = None  # of which it is a variant
    messages: Sequence[Message] = ()  # where the data holds a whole prompt, as verl's does

    @property
    def name(self) -> str:
        """The id, as it is compared between files."""
        return id_key(self.id)

    @property
    def question(self) -> str:
        """The problem with its choices."""
        return f"{self.problem}\n\n{self.choices.written}" if self.choices.written else self.problem

    @property
    def digest(self) -> str:
        """Tells what is asked from anything else, whatever the prompt's wording."""
        return digest([json_line([self.question, self.messages])])

    def group(self, axis: str) -> str:
        """Return the case's first group on an axis, or "" if it has none."""
        return next(iter(self.groups.get(axis, ())), "")


@dataclass(frozen=True)
class Cases:
    """The cases that were read, and those among them that the options select."""

    read: Sequence[Case[Any]]
    selected: Sequence[Case[Any]]
    unreadable: Sequence[BadRow] = ()

    @property
    def digest(self) -> str:
        return digest(case.content for case in self.selected)


def read_choices(row: Row, problem: str) -> Choices:
    """Return a row's choices, given as a text, a list, a mapping or the columns A, B, C..."""
    column = next(filter(row.has, ("choices", "options")), None)
    match _unquoted(row.value(column)) if column else _choice_columns(row):
        case str(text):
            found = Choices(text.strip(), _by_letter(text))
        case {"label": list(labels), "text": list(texts)}:
            found = _listed(dict(zip(labels, texts, strict=False)))
        case dict(labelled):
            found = _listed(labelled)
        case list(items) if len(items) <= len(ascii_uppercase):
            labelled = _by_letter("\n".join(map(str, items)))
            is_labelled = len(labelled) == len(items)
            found = _listed(
                labelled if is_labelled else dict(zip(ascii_uppercase, items, strict=False))
            )
        case other if is_null(other):
            return Choices()
        case _:
            raise RowError(f"the field {column!r} must be a text, or a list of up to 26 choices")
    is_shown = found.by_letter and _by_letter(problem) == found.by_letter
    return Choices("", found.by_letter) if is_shown else found


def read_messages(row: Row) -> list[Message]:
    """Return a problem that is stored as a chat, or [] for one that is stored as text."""
    if not (row.has("problem") and isinstance(chat := row.value("problem"), list)):
        return []
    for message in chat:
        if not (isinstance(message, dict) and isinstance(message.get("content"), str)):
            raise RowError("each message of a prompt must have a role, and text as its content")
    return [{"role": str(message.get("role")), "content": message["content"]} for message in chat]


def _unquoted(value: object) -> object:
    """Read a list that a CSV file holds as its JSON or its Python text."""
    if isinstance(value, str) and value.startswith(("[", "{")):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            if isinstance(found := ast.literal_eval(value), list | dict):
                return found
    return value


def _choice_columns(row: Row) -> dict[str, Any] | None:
    for prefix in ("", "option_", "choice_"):
        if f"{prefix}A" in row.fields or (prefix and row.has(f"{prefix}A")):
            letters = [letter for letter in ascii_uppercase[:6] if row.has(prefix + letter)]
            if letters[:3] == ["A", "B", "C"]:
                return {letter: row.value(prefix + letter) for letter in letters}
    return None


def _listed(labelled: Mapping[Any, Any]) -> Choices:
    given = {str(k): str(v).strip() for k, v in labelled.items() if not is_null(v) and v != ""}
    return Choices("\n".join(f"{letter}) {text}" for letter, text in given.items()), given)


def _by_letter(text: str) -> dict[str, str]:
    """Split "A) 3 B) 4" at its labels, which must run from A."""
    labels: list[re.Match[str]] = []
    for label in _LABEL.finditer(text):
        if ord(label[1]) == ord("A") + len(labels):
            labels.append(label)
    ends = [label.start() for label in labels[1:]] + [len(text)]
    pieces = zip(labels, ends, strict=False)
    return {label[1]: text[label.end() : end].strip().rstrip(",;") for label, end in pieces}
