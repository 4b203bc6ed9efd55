"""Which of a file's columns holds each field, whatever its header calls it."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice

from core.common import limits
from core.common.errors import InputError
from core.files.decimal_marks import MARKS
from core.files.text import UTF_8, Encoding

# Other names for a field, in order of preference. Two names of one rank are rivals.
# A name such as "body+question" is two columns, read as one text.
_KEYS = "target key answer_key correct_answer ground_truth gold_answer final_answer expected_answer"
_OTHER_NAMES: dict[str, tuple[str, ...]] = {
    "id": ("problem_id", "question_id", "item_id", "qid"),
    "problem": (
        "body+question context+question story+question passage+question",
        "question input word_problem problem_text question_text",
        "prompt text",
    ),
    "answer": (),
    "gold": ("answer", _KEYS, "reference"),
    "response": ("completion model_response model_output model_answer prediction",),
}
# Each of these is a rival of whichever column is preferred: beside a `correct_answer`, an
# `answer` may well be a pupil's.
_RIVALS = {"answer": (*_KEYS.split(), "gold"), "gold": tuple(_KEYS.split())}
_FIELDS = tuple(_OTHER_NAMES)
# The fields by which rows are grouped. A title may name them too, so they are no sign of a header.
GROUPINGS = {
    "topic": ("strand", "category", "skill", "domain", "subject", "problem_type", "type"),
    "grade": ("grade_level", "year_group", "year_level", "level", "year"),
}
_OTHER_NAMES |= GROUPINGS
_CACHED_CHARACTERS = 100_000
_TELLING_CHARACTERS = 200  # of a header
_PUNCTUATION = re.compile(r"[\W_]")

Choice = tuple[str, ...]  # the columns that together hold a field


@dataclass(frozen=True)
class Layout:
    """What a reader needs of a file, and whatever the user has said about it."""

    needs: tuple[str, ...] = ()
    columns: Mapping[str, str] = field(default_factory=dict)
    sheet: str | None = None
    decimal_mark: str | None = None
    encoding: Encoding = UTF_8

    @classmethod
    def of(
        cls,
        needs: tuple[str, ...],
        columns: Sequence[str] | None,
        sheet: str | None,
        decimal_mark: str | None,
        encoding: Encoding = UTF_8,
    ) -> "Layout":
        """Read the options `--column`, `--sheet`, `--decimal-mark` and `--encoding`."""
        named = {}
        for option in columns or ():
            name, _, column = (part.strip() for part in option.partition("="))
            if name.lower() not in _OTHER_NAMES or not column:
                raise InputError(
                    f"--column takes FIELD=NAME, such as problem=Task, not {option!r}; "
                    f"the fields are {', '.join(_OTHER_NAMES)}"
                )
            named[name.lower()] = column
        if decimal_mark not in (None, *MARKS):
            raise InputError(f"--decimal-mark is . or , and not {decimal_mark!r}")
        return cls(needs, named, sheet, decimal_mark, encoding)

    def find(self, name: str, headers: Collection[str]) -> tuple[Choice, ...]:
        """Return the best columns for a field: none, one choice, or several that are rivals."""
        chosen = self.columns.get(name)
        if (chosen or name) in headers and (chosen or name not in _RIVALS):
            return ((chosen or name,),)
        # The cache keeps its keys, so a monstrous row must stay out of it.
        find = _find if sum(map(len, headers)) > _CACHED_CHARACTERS else _find_again
        return find(name, chosen, tuple(headers))

    def recognised(self, headers: Iterable[str]) -> int:
        """Count the fields that these headers would give."""
        allowed = tuple(islice(headers, limits.COLUMNS))
        return sum(bool(self.find(name, allowed)) for name in _FIELDS)

    def lacking(self, name: str, headers: Iterable[str], kind: str, owner: str) -> str:
        present = listed(headers) or "none"
        cause = f"the {kind} {self.columns.get(name, name)!r} is missing"
        fix = f"; name another with --column {name}=NAME" if name in self.needs else ""
        return f"{cause}; the {owner}'s {kind}s are {present}{fix}"


def listed(names: Iterable[str]) -> str:
    """Quote the start of a list of names, for a message."""
    return ", ".join(repr(name[:_TELLING_CHARACTERS]) for name in islice(names, 70))[:200]


def rivalry(name: str, choices: Iterable[Choice]) -> str:
    rivals = " or ".join(repr("+".join(choice)) for choice in choices)
    return f"the {name} may be in {rivals}; choose with --column {name}=NAME"


def folded(header: str) -> str:
    """Reduce a header, so that "Answer Key:" is answer_key, and so is "answerKey"."""
    header = header[:_TELLING_CHARACTERS]
    return _PUNCTUATION.sub("", unicodedata.normalize("NFKC", header).casefold()) or header.strip()


def _find(name: str, chosen: str | None, headers: tuple[str, ...]) -> tuple[Choice, ...]:
    spellings: dict[str, list[str]] = {}
    for header in headers:
        spellings.setdefault(folded(header), []).append(header)
    ranks = [[chosen]] if chosen else [[name], *map(str.split, _OTHER_NAMES.get(name, ()))]
    rivals = () if chosen else _RIVALS.get(name, ())
    found = ([choice for other in rank for choice in _choices(other, spellings)] for rank in ranks)
    best = next(filter(None, found), [])
    others = (choice for other in rivals for choice in _choices(other, spellings))
    return tuple(dict.fromkeys((*best, *others)))


_find_again = lru_cache(maxsize=256)(_find)


def _choices(name: str, spellings: Mapping[str, list[str]]) -> list[Choice]:
    if whole := spellings.get(folded(name)) or spellings.get(folded(name) + "s"):
        return [(header,) for header in whole]
    parts = [spellings.get(folded(part), []) for part in name.split("+")]
    return [tuple(part[0] for part in parts)] if all(parts) else []
