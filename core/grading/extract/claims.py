"""Finds an answer that has no box: after "the answer is", or in the closing sentence."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from core.common.limits import ANNOUNCEMENTS, EXPRESSION_CHARACTERS, WORK_CHARACTERS
from core.expr.errors import TooLargeError
from core.grading.extract.sentences import Clause, Excerpt, Sentence, sentences
from core.grading.vocabulary import CUES, ENGLISH

_WINDOW = 2 * EXPRESSION_CHARACTERS  # prose further than this from an end or a marker is not read
_PAST_MARKER = re.compile(r"(?:[\s:：]|\*\*(?=\s)|\}|\\q?quad)*+")  # the ":** " after "Answer"
_OPENS_WORKING = re.compile(r"^\W*(?:A|Ans|Answer)\W*$")
_BULLETS = re.compile(r"(?:[-*•] [^\n]*(?:\n|$)){2,}")  # "- 1\n- 2"
_CHOICE = re.compile(r"\(?[A-E][.)] [^\n]{1,200}?(?=\.?(?:\n|\Z)|\. [A-Z])")  # "B) a square"
# Two words in a row, or one that opens a sentence.
_PROSE = re.compile(r"(?<![\\A-Za-z])[A-Za-z]{2,},? [A-Za-z]|^[A-Z][a-z]{2,} ")
_FORMULA = re.compile(r"[0-9\\(\[{]")
# The last few words after a verb: the "Thursday" of "the day is Thursday".
_COPULA = re.compile(r".*(?:\b(?:is|are|was|be)|'s)(?: on)?:? ((?:\S+ ){0,2}\S+)", re.DOTALL)
_BOLD = re.compile(r"(?<![\w)])\*\*([^*\n]{1,200})\*\*(?![\w(])")  # **12**
_PLURAL = re.compile(r" [a-z]{3,}s\b")
_ONE = re.compile(r"One (?!hundred|thousand|\w+ion|half|\w+th|third|dozen)\w+[.!]")  # "One moment."
_UNCLEAR = Excerpt("", 0, 0)  # in place of values that a clause does not plainly state
_CLOSING_SENTENCES = 4  # that may follow the conclusion, if they only round it off


@dataclass(frozen=True)
class Wanted:
    """The kind of answer to look for. Nothing here tells the gold's value."""

    reads: Callable[[str], bool]  # whether a text is, as a whole, an answer of some kind
    same: Callable[[str, str], bool]  # whether the second text says the first again
    several: bool = False  # it is a list
    words: bool = False  # it is words, or the letter of a choice
    unit: bool = False  # it has a unit
    finds: Callable[[str], Excerpt | None] | None = None  # its own way to find an unmarked answer


def announcements(text: str, start: int, wanted: Wanted) -> Iterator[Excerpt]:
    """Yield what follows each marker of an answer after this place, from the last to the first."""
    start = max(start, len(text) - WORK_CHARACTERS)
    markers = list(ENGLISH.marker.finditer(text, start))
    tried = 0  # characters
    for marker in reversed(markers[-ANNOUNCEMENTS:]):
        past = _PAST_MARKER.match(text, marker.end())
        at = past.end() if past else marker.end()
        sentence = next(sentences(text, at, at + _WINDOW), None)
        if sentence is None or ENGLISH.remark.match(text, at):
            continue
        if tried > EXPRESSION_CHARACTERS:
            limit = f"{EXPRESSION_CHARACTERS:,} characters"
            raise TooLargeError(f"what is announced as the answer is longer than {limit}")
        tried += sentence.end - at
        if claim := _announced_claim(text, marker, at, sentence, wanted):
            yield claim


def _announced_claim(
    text: str, marker: re.Match[str], at: int, sentence: Sentence, wanted: Wanted
) -> Excerpt | None:
    """Return the answer that follows one marker, in the sentence that begins `at`."""
    if '"' in marker[0]:  # a field of JSON
        value = re.match(r'"([^"]*)"|[^,}]*', text[at : at + _WINDOW])
        return Excerpt(value[1] or value[0], at, len(text)) if value else None
    if bullets := _BULLETS.match(text, at):
        items = ", ".join(line[2:].strip().rstrip(",.") for line in bullets[0].splitlines())
        return Excerpt(items, at, bullets.end())
    if wanted.words and (choice := _CHOICE.match(text, at)) and wanted.reads(choice[0]):
        return Excerpt(choice[0], at, choice.end())
    if claim := _opening_answer(text, at, sentence, wanted):
        return claim
    # A heading, or an "Answer:" above more numbers, may only be opening the working.
    has_more = re.search("[0-9]", text[sentence.end : sentence.end + _WINDOW])
    if "#" in marker[0] or (_OPENS_WORKING.search(marker[0]) and has_more):
        return None
    first, *rest = sentence.clauses
    if rest and not first.values and CUES.supporting.search(rest[0].body):
        return None  # "the answer is positive, since 2 > 1"
    if claim := _stated_value(text, sentence, wanted):
        return claim
    whole = _trim(text, at, sentence.end)
    return whole if re.search(r"[0-9\\]|\bnot\b", whole.text) else None  # though it cannot be read


def _opening_answer(text: str, start: int, sentence: Sentence, wanted: Wanted) -> Excerpt | None:
    """Return the longest run of a sentence's first clauses that reads as an answer."""
    ends = [clause.start for clause in sentence.clauses[1:4]]
    for end in (sentence.end, *reversed(ends)):
        claim = _trim(text, start, end)
        is_words = wanted.words and len(claim.text.split()) > 2
        if not (is_words and _COPULA.fullmatch(claim.text)) and wanted.reads(claim.text):
            return claim
    return None


def _trim(text: str, start: int, end: int) -> Excerpt:
    """Return a stretch of text without its emphasis and its closing punctuation."""
    written = text[start:end].rstrip()
    if not written.endswith(("..", "p.m.", "a.m.")):
        written = written.rstrip("*").rstrip("!。").removesuffix(".")
    return Excerpt(
        re.sub(r"\*\*(?= [A-Za-z])", "", written.strip("* ")), start, start + len(written)
    )


def closing_claim(text: str, wanted: Wanted) -> Excerpt | None:
    """Return the answer that the whole text is, or that its conclusion states."""
    whole = text.strip()
    is_sentence = wanted.words and len(whole.split()) > 3 and whole.endswith(".")
    is_sentence = is_sentence or bool(not wanted.words and _ONE.fullmatch(whole))
    is_sentence = is_sentence or bool(CUES.concluding.search(whole[:20].lower()))
    if len(whole) <= _WINDOW and not is_sentence and wanted.reads(whole):
        return Excerpt(whole, 0, len(text))
    if re.search(r"box(?:ed)?\s*\{", text[-200:]):  # a blank box
        return None
    start = max(text.rfind("\n\n", 0, max(len(text) - 1500, 0)), len(text) - _WINDOW, 0)
    closing = list(sentences(text, start))
    if len(closing) == 1 and not _PROSE.search(whole) and _FORMULA.search(whole):
        return Excerpt(whole, 0, len(text))  # a bare answer, though not one that can be read
    for sentence in closing[: -_CLOSING_SENTENCES - 1 : -1]:
        if not _rounds_off(sentence):
            is_alone = len(closing) == 1
            return _concluded_claim(text, sentence, wanted, is_alone)
    return None


def _rounds_off(sentence: Sentence) -> bool:
    """Tell whether a sentence only takes leave, or approves of what came before."""
    first = sentence.clauses[0].body
    has_value = any(clause.values for clause in sentence.clauses)
    if not first and not has_value or CUES.courtesy.search(first):
        return True
    return not has_value and bool(CUES.approval.search(first))


def _concluded_claim(
    text: str, sentence: Sentence, wanted: Wanted, is_alone: bool
) -> Excerpt | None:
    """Return the answer that a closing sentence states, unless it is a step or a question."""
    if (
        CUES.step.search(sentence.clauses[0].sketch)
        and "=" not in text[sentence.start : sentence.end]
    ):
        return None
    if CUES.alternative.search(sentence.clauses[0].body) or sentence.stop.startswith("?"):
        return None
    whole = _trim(text, sentence.start, sentence.end)
    claim = _stated_value(text, sentence, wanted)
    if claim is None and not (wanted.words or is_alone) and wanted.reads(whole.text):
        claim = whole
    # A sentence that stops short of its full stop may have been cut off on its way to more.
    is_finished = sentence.stop.strip() or is_alone or text[sentence.end :].startswith("*")
    is_last = claim and len(text[claim.end : sentence.end].split()) < 3
    return claim if is_finished or is_last else None


def _stated_value(text: str, sentence: Sentence, wanted: Wanted) -> Excerpt | None:
    """Return the one value that a sentence states. Those of its subject and setting are not."""
    if wanted.words:
        return _stated_words(text, sentence)
    found: list[Excerpt] = []
    for at, clause in enumerate(sentence.clauses):
        if found and (CUES.supporting.search(clause.body) or clause.mark == "("):
            break
        is_last = not any("#" in later.sketch for later in sentence.clauses[at + 1 :])
        if CUES.conditional.search(clause.body):
            return None
        if not is_last and CUES.setting.search(clause.body):
            continue
        if CUES.unfinished.search(clause.body) and (is_last or "#" not in clause.sketch):
            return None
        is_predicate = clause.body.startswith(("is #", "are #"))  # after a long subject
        if is_predicate or (CUES.concluding.search(clause.sketch) and "#" in clause.sketch):
            found = []
        found += _candidates(clause, len(sentence.clauses) == 1)
    bold = [
        mark.span() for mark in _BOLD.finditer(text, max(sentence.start - 2, 0), sentence.end + 2)
    ]
    if len(bold) == 1:
        values = (value for clause in sentence.clauses for value in clause.values)
        found = [value for value in values if bold[0][0] < value.start < bold[0][1]] or found
    if _UNCLEAR in found or len({value.text for value in found}) != 1:
        return None
    value = found[-1]
    plural = (
        _PLURAL.match(text, value.end) if wanted.unit and not value.text[-1].isalpha() else None
    )
    # The noun may be a unit that we do not know.
    return Excerpt(value.text + plural[0], value.start, plural.end()) if plural else value


def _candidates(clause: Clause, is_alone: bool) -> list[Excerpt]:
    """Return the values that a clause may be stating as its result."""
    body = clause.body
    places = [mark.start() for mark in re.finditer("[#§]", body)]
    values = {at: value for at, value in zip(places, clause.values, strict=True) if body[at] == "#"}
    if not values and is_alone and re.search(r"\b(?:is|equals) §$", body):
        return [clause.values[-1]]
    if len(values) > 1 and CUES.equating.search(body):
        values = dict([*values.items()][-1:])
    if len(values) > 1:
        values = {at: v for at, v in values.items() if not CUES.circumstance.search(body[:at])}
    if (
        len(values) > 1
        and body.startswith("# ")
        and not re.match("# (?:is|are|of|out|to|and|or)", body)
    ):
        del values[next(iter(values))]
    sketches = {at: f"{body[:at]}@{body[at + 1 :]}" for at in values}
    is_plain = all(
        CUES.declarative.search(s) and not CUES.modified.search(s) for s in sketches.values()
    )
    return [*values.values()] if is_plain else [_UNCLEAR]


def _stated_words(text: str, sentence: Sentence) -> Excerpt | None:
    """Return the "Thursday" of "So the day is Thursday", or the D of "D is correct"."""
    for clause in sentence.clauses:
        if CUES.choosing.search(clause.body):
            return clause.values[0 if clause.body[0] in "#§o" else -1]
    whole = _trim(text, sentence.start, sentence.end)
    start = max(sentence.start - 2, 0)
    if len(bold := list(_BOLD.finditer(text, start, sentence.end + 2))) == 1:
        return Excerpt(bold[0][1], *bold[0].span())
    found = _COPULA.fullmatch(text, whole.start, whole.end)
    return Excerpt(found[1], *found.span(1)) if found else None
