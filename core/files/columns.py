"""Which of a file's columns holds each field, whatever its header calls it."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from core.files.decimal_marks import MARKS
from core.model.errors import InputError

# Other names for a field, in order of preference. Two names of one rank are rivals.
# A name such as "body+question" is two columns, read as one text.
_KEYS = "target key answer_key correct_answer ground_truth gold_answer final_answer expected_answer"
_OTHER_NAMES = {
    "id": ("problem_id", "question_id", "item_id", "qid"),
    "problem": (
        "body+question context+question story+question passage+question",
        "question input word_problem problem_text question_text",
        "prompt text",
    ),
    "answer": (_KEYS, "gold"),
    "gold": (f"answer {_KEYS}", "reference"),
    "response": ("completion model_response model_output model_answer prediction",),
}
_FIELDS = tuple(_OTHER_NAMES)

Choice = tuple[str, ...]  # the columns that together hold a field


@dataclass(frozen=True)
class Layout:
    """What a reader needs of a file, and whatever the user has said about it."""

    needs: tuple[str, ...] = ()
    columns: Mapping[str, str] = field(default_factory=dict)
    sheet: str | None = None
    decimal_mark: str | None = None

    @classmethod
    def of(
        cls,
        needs: tuple[str, ...],
        columns: Sequence[str] | None,
        sheet: str | None,
        decimal_mark: str | None,
    ) -> "Layout":
        """Read the options `--column`, `--sheet` and `--decimal-mark`."""
        named = {}
        for option in columns or ():
            name, _, column = (part.strip() for part in option.partition("="))
            if name.lower() not in _FIELDS or not column:
                raise InputError(
                    f"--column takes FIELD=NAME, such as problem=Task, not {option!r}; "
                    f"the fields are {', '.join(_FIELDS)}"
                )
            named[name.lower()] = column
        if decimal_mark not in (None, *MARKS):
            raise InputError(f"--decimal-mark is . or , and not {decimal_mark!r}")
        return cls(needs, named, sheet, decimal_mark)

    def find(self, name: str, headers: Iterable[str]) -> tuple[Choice, ...]:
        """Return the best columns for a field: none, one choice, or several that are rivals."""
        return _find(name, self.columns.get(name), tuple(headers))

    def recognised(self, headers: Sequence[str]) -> int:
        """Count the fields that these headers would give."""
        return sum(bool(self.find(name, headers)) for name in _FIELDS)

    def lacking(self, name: str, headers: Iterable[str], kind: str, owner: str) -> str:
        present = ", ".join(map(repr, headers)) or "none"
        cause = f"the {kind} {self.columns.get(name, name)!r} is missing"
        fix = f"; name another with --column {name}=NAME" if name in self.needs else ""
        return f"{cause}; the {owner}'s {kind}s are {present:.200}{fix}"


def rivalry(name: str, choices: Iterable[Choice]) -> str:
    rivals = " or ".join(repr("+".join(choice)) for choice in choices)
    return f"the {name} may be in {rivals}; choose with --column {name}=NAME"


def folded(header: str) -> str:
    """Reduce a header, so that "Answer Key:" is answer_key, and so is "answerKey"."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", header).casefold()) or header.strip()


@lru_cache(maxsize=256)
def _find(name: str, chosen: str | None, headers: tuple[str, ...]) -> tuple[Choice, ...]:
    if (chosen or name) in headers:
        return ((chosen or name,),)
    spellings: dict[str, list[str]] = {}
    for header in headers:
        spellings.setdefault(folded(header[:200]), []).append(header)
    ranks = [[chosen]] if chosen else [[name], *map(str.split, _OTHER_NAMES.get(name, ()))]
    for rank in ranks:
        if found := [choice for other in rank for choice in _choices(other, spellings)]:
            return tuple(found)
    return ()


def _choices(name: str, spellings: Mapping[str, list[str]]) -> list[Choice]:
    if whole := spellings.get(folded(name)) or spellings.get(folded(name) + "s"):
        return [(header,) for header in whole]
    parts = [spellings.get(folded(part), []) for part in name.split("+")]
    return [tuple(part[0] for part in parts)] if all(parts) else []
