"""The cues by which a response is seen to stand by an answer. stance.toml explains each."""

import re
import tomllib
from enum import StrEnum, auto
from functools import cache

from core.expr.notation import read_data


class Cue(StrEnum):
    """A pattern for the sketch of a clause."""

    # The words before an answer.
    AFFIRMING = auto()
    ALTERED = auto()
    BEFORE_ANSWER = auto()
    DENIED = auto()
    DIGRESSION = auto()
    FAULTED = auto()
    FRAMED = auto()
    HEDGED = auto()
    IN_CLAUSE = auto()
    IN_SENTENCE = auto()
    LINKING = auto()
    NAMING = auto()
    REPORTED = auto()
    SUPPOSED = auto()
    # The clauses after it.
    ABOUT_ANSWER = auto()
    ALTERING = auto()
    ALTERNATIVE = auto()
    ALTERNATIVE_WAY = auto()
    APPROVAL = auto()
    ARGUMENT = auto()
    BLAME = auto()
    CHECK = auto()
    CHECKED = auto()
    CLEARANCE = auto()
    CONCLUDING = auto()
    CONTRAST = auto()
    COUNTERFACTUAL = auto()
    COURTESY = auto()
    DANGLING = auto()
    DENIES_VALUE = auto()
    DESCRIPTION = auto()
    DOUBTING_QUESTION = auto()
    EXCLUDING = auto()
    MISMATCH = auto()
    NEGATIVE_ANSWER = auto()
    OBJECTION = auto()
    OPENING = auto()
    OTHER = auto()
    PARTIAL = auto()
    PREDICATE = auto()
    PREFERENCE = auto()
    REJECTING = auto()
    REMARK = auto()
    RESTATING = auto()
    RESULT = auto()
    SPEAKER = auto()
    STATEMENT = auto()
    SUBORDINATE = auto()
    SUBSTITUTION = auto()
    TOTAL = auto()
    UNSURE = auto()
    VERDICT = auto()
    WOULD = auto()
    # A sentence that states an answer without marking it.
    CHOOSING = auto()
    CIRCUMSTANCE = auto()
    CONDITIONAL = auto()
    DECLARATIVE = auto()
    EQUATING = auto()
    MODIFIED = auto()
    SETTING = auto()
    STEP = auto()
    SUPPORTING = auto()
    UNFINISHED = auto()

    def search(self, sketch: str, start: int = 0) -> re.Match[str] | None:
        return _compiled(self).search(sketch, start)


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
    patterns["framed"] = "|".join(frame.strip() for frame in data["frames"].values())
    return {name: spelled_out(pattern) for name, pattern in patterns.items()}
