"""The cues by which a response is seen to stand by an answer. stance.toml explains each."""

import re
import tomllib
from enum import StrEnum, auto
from functools import cache

from core.expr.notation import read_data


class Cue(StrEnum):
    """A pattern for the sketch of a clause."""

    # The words before an answer.
    IN_CLAUSE = auto()
    BEFORE_ANSWER = auto()
    IN_SENTENCE = auto()
    DENIED = auto()
    FAULTED = auto()
    REPORTED = auto()
    SUPPOSED = auto()
    HEDGED = auto()
    ALTERED = auto()
    FRAMED = auto()
    # The clauses after it.
    COURTESY = auto()
    APPROVAL = auto()
    CLEARANCE = auto()
    OBJECTION = auto()
    CHECK = auto()
    REMARK = auto()
    ABOUT_ANSWER = auto()
    DESCRIPTION = auto()
    PARTIAL = auto()
    STATEMENT = auto()
    CONTRAST = auto()
    OPENING = auto()
    CONCLUDING = auto()
    SUBORDINATE = auto()
    OTHER = auto()
    ALTERNATIVE = auto()
    VERDICT = auto()
    COUNTERFACTUAL = auto()
    DENIES_VALUE = auto()
    DOUBTING_QUESTION = auto()
    UNSURE = auto()
    RESULT = auto()
    REJECTING = auto()
    ALTERING = auto()
    PREDICATE = auto()
    PREFERENCE = auto()
    SUBSTITUTION = auto()
    TOTAL = auto()
    CHECKED = auto()
    ARGUMENT = auto()
    BLAME = auto()
    RESTATING = auto()
    SPEAKER = auto()
    EXCLUDING = auto()
    WOULD = auto()
    DANGLING = auto()
    # A sentence that states an answer without marking it.
    DECLARATIVE = auto()
    STEP = auto()
    UNFINISHED = auto()
    CIRCUMSTANCE = auto()
    CONDITIONAL = auto()
    SETTING = auto()
    SUPPORTING = auto()
    EQUATING = auto()
    MODIFIED = auto()
    CHOOSING = auto()

    def search(self, sketch: str) -> re.Match[str] | None:
        return _compiled(self).search(sketch)


@cache
def _compiled(cue: Cue) -> re.Pattern[str]:
    """Compile on first use, since most responses need only a few of the patterns."""
    return re.compile(_patterns()[cue])


@cache
def _patterns() -> dict[str, str]:
    data = tomllib.loads(read_data("stance.toml"))
    parts = {name: f"(?:{'|'.join(words)})" for name, words in data["words"].items()}

    def spelled_out(pattern: str) -> str:
        return re.sub(
            r"\{([a-z]+)\}", lambda name: parts[name[1]], re.sub(r"(?m)\n|^ +", "", pattern)
        )

    for name, part in data["parts"].items():
        parts[name] = spelled_out(part)
    patterns = data["moods"] | data["clauses"] | data["patterns"]
    patterns |= {name: f"^(?:{words.strip()})$" for name, words in data["signs"].items()}
    patterns["framed"] = "|".join(data["frames"].values())
    return {name: spelled_out(pattern) for name, pattern in patterns.items()}
