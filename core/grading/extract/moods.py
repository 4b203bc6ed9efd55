"""Tells whether the words before an answer assert it, or deny, report or only suppose it."""

import re
from enum import Enum
from functools import lru_cache

from core.grading.extract.sentences import Clause, sentences, without_opening
from core.grading.vocabulary import CUES

_LEAD = 240  # characters before an answer, in which its sentence is looked for
_SENTENCE_END = re.compile(
    r"""
    [.!?\n] (?: (?<!\n) [$*)\]\\]{0,4} \s+ (?=[A-Z*\#\\$])
              | (?<!\n) \s* (?: \$\$ | \\] | \\end\{\w+\*?\} ) \s* (?=[A-Z])
              | (?<=[^:]\n) \n (?=[A-Z][a-z]) )  # a new paragraph, after a formula
    """,
    re.VERBOSE,
)
TYPESETTING = re.compile(r"\\text(?:bf|it|rm)?\s?\{([^{}]*)\}?")  # \text{is not}
# The "\neq" or "<" straight before an answer.
_UNEQUAL = re.compile(r"(?:\\neq?|≠|\\not ?=|(?<=[\w ])(?<![a-z]{2})[<>]) *\Z")
_OPEN_FORMULA = re.compile(r"(?:(?<!\S)\$\$?|\\[(\[])[\s{]*\Z")  # the "$" before an answer
_WORD = re.compile(r"(?<![\\a-z])(?:[a-z][a-z']+|i(?= [a-z]{2}))")
# The answer by name, as in "the result would be".
_NAME = re.compile(r"(?:answer|result|it(?<![a-z]it)(?:'s| is| was| looks))\b[^,=]*\Z")
# "So the final answer is".
_PLAINLY_NAMED = re.compile(
    r"(?:^|[,\]\n] ?|so |thus |and )(?:the|our) (?:final )?answer is(?: then| therefore)?\W*\Z"
)
# All up to the start of the last clause.
_LAST_COMMA = re.compile(r".*(?:[,;]\$? (?=[a-z]{2})|\\]\s*(?=[a-z]{2}))", re.DOTALL)


class Mood(Enum):
    """How a sentence presents a value."""

    ASSERTED = "asserts"
    DENIED = "denies"
    REPORTED = "only reports"
    SUPPOSED = "only supposes"
    HEDGED = "is unsure of"
    UNCLEAR = "does not plainly assert"
    ALTERED = "gives another amount by way of"


def mood_of(text: str, start: int) -> Mood:
    """Return the mood in which the words before this place present what stands there."""
    lead = _lead(text, start)
    if _is_plain(lead.lower().replace("’", "'")):
        return Mood.ASSERTED
    clauses = _clauses(lead)
    if CUES.altered.search(clauses[-1].sketch):
        return Mood.ALTERED
    sketches = [re.sub(r"(?:[#§] )+@$", "@", clause.sketch) for clause in clauses]
    sketch = without_opening(sketches[-1])
    if len(sketches) > 1 and (clauses[-1].mark == ":" or " " not in sketches[-2]):
        sketch = f"{without_opening(sketches[-2])} {sketch}".strip()
    if CUES.denied.search(sketch) or CUES.faulted.search(sketch):
        return Mood.DENIED
    if CUES.reported.search(sketch):
        return Mood.REPORTED
    if CUES.hedged.search(sketch):
        return Mood.HEDGED
    if CUES.supposed.search(sketch) or CUES.framed.search(" , ".join(sketches)):
        return Mood.SUPPOSED
    body = clauses[-1].body
    *_, name = None, *CUES.naming.finditer(body)
    is_understood = not name or (
        CUES.affirming.search(body[: name.start()]) and CUES.linking.search(body[name.end() :])
    )
    return Mood.ASSERTED if is_understood else Mood.UNCLEAR


def is_digression(text: str, start: int) -> bool:
    """Tell whether the sentence that leads up to this place is a remark, or about another case."""
    sketch = " , ".join(clause.body for clause in _clauses(_lead(text, start)))
    return CUES.digression.search(sketch) is not None


def _lead(text: str, start: int) -> str:
    """Return the part of a sentence that comes before this place."""
    return _SENTENCE_END.split(text[max(start - _LEAD, 0) : start])[-1]


def _clauses(lead: str) -> tuple[Clause, ...]:
    """Return the clauses of the answer's sentence, with @ in place of the answer."""
    lead = TYPESETTING.sub(r"$ \1 $", _UNEQUAL.sub(r"\\text{is not} ", lead))
    *_, sentence = sentences(_OPEN_FORMULA.sub("", re.sub(r"\$\s*\$", " ", lead)) + " @")
    return sentence.clauses


def _is_plain(lead: str) -> bool:
    """Tell quickly whether these words have no sign of any mood, as most have not."""
    if _UNEQUAL.search(lead[-8:]):
        return False
    if _NAME.search(lead) and not _PLAINLY_NAMED.search(lead):
        return False
    words = _WORD.findall(lead)
    if not any(map(_is_sign, words)):
        return True
    comma = _LAST_COMMA.match(lead)
    in_clause = _WORD.findall(lead, comma.end()) if comma else words
    is_equated = lead.rstrip(" &").endswith("=")
    last = [] if is_equated else [word for word in in_clause[-2:] if word != "of"][-1:]
    last = [word for word in last if word in lead[-20:]]
    places = (CUES.in_sentence, words), (CUES.in_clause, in_clause), (CUES.before_answer, last)
    return not any(_is_sign(word) and cue.search(word) for cue, found in places for word in found)


@lru_cache(maxsize=4096)
def _is_sign(word: str) -> bool:
    """Tell whether a word can be the sign of some mood, wherever it stands."""
    return any(cue.search(word) for cue in (CUES.in_clause, CUES.before_answer, CUES.in_sentence))
