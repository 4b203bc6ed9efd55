"""Takes the final answer out of a response, if the response stands by it.

Candidates are tried from the last to the first: boxes (`boxes`), then what is announced or
concluded (`claims`). One is taken if the words before it assert it (`moods`), and the words after
it leave it standing (`standing`). Nothing here looks at the gold's value.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, partial

from core.common.limits import ANNOUNCEMENTS, EXPRESSION_CHARACTERS
from core.grading.extract.boxes import find_boxes, last_answer, scattered_answer
from core.grading.extract.claims import Wanted, announcements, closing_claim
from core.grading.extract.moods import Mood, is_digression, mood_of
from core.grading.extract.replies import poses_problem, reply_in
from core.grading.extract.sentences import Excerpt
from core.grading.extract.standing import Doubt, Standing, is_label
from core.grading.extract.surroundings import prose, whole_amount, with_unit

# Punctuation and closing delimiters alone, such as "$.".
_NOTHING = re.compile(r"(?:[\s$,*}]|\.(?!\.\.)|\\[]),;! \\]|\\end\{[a-z*]+\})*+")
# The rest of the formula that an answer stands in, as far as its closing delimiter.
_REST_OF_FORMULA = re.compile(
    r"""
    (?P<rest> (?: \\(?:text\w*|mathrm|mbox|end)[ ]?\{[^{}]*\} | \\[A-Za-z]++ | \\[^][()]
                | [A-Za-z](?![A-Za-z]) | [^$\\A-Za-z] ){0,300}? )
    (?: \$\$?(?![0-9]) | \\[])] | (?<=\*\}) )
    """,
    re.VERBOSE,
)
# What a formula goes on to: " = 0.5" or " \approx 0.33".
_EQUATED = re.compile(r"[\s&]*(?:[=≈→⇒]|\\(?:approx|to|Rightarrow|implies)\b)([^=]*)")
# A consequence within the formula: " \implies y = 2".
_IMPLIED = re.compile(r"(?:\s|\\q?quad)*(?:⇒|\\(?:Rightarrow|implies)\b)(?=.*=)")
# A closing tag with words after it: "</attempt> But".
_LEFT_IN_TAG = re.compile(r"[^<]{0,200}</(?!strong|section|center)\w{5,}>\s*[A-Za-z]")
_TEXT = re.compile(r"\\(?:text\w*|mbox) ?\{([^{}]*)\}")  # \text{ways}
_LAST_MARK = re.compile(r"([.,?])(?:\s|\\\\|\\end\{[a-z*]+\})*\Z")  # the "." that ends a formula
_LETTER = re.compile(r"(?<![\\a-z])[A-Za-z](?![a-z])|[A-Za-z]{2,} [a-z]")  # a variable, or prose
_NONE_STATED = "the response has no box, no stated answer and no one closing value"
_EITHER = re.compile(
    r"""
    (?<![\w^_/}.+*-]) ( -?[0-9][0-9./]* | \\d?frac\{\d+\}\{\d+\} )
    [ ]or (?:[ ]\w[ ]=)? $      # the "3 or x =" before a box
    """,
    re.VERBOSE,
)
# The sign of several values: "1, 2" or "\pm 1", but not "(1, 2)".
_LIST = re.compile(r"\\pm|±|\b(?:and|or)\b|[,;](?![^()\[\]]*[)\]])")
_LONGEST_TAIL = 2 * EXPRESSION_CHARACTERS  # characters after an answer that are still read
_NOISE_SCRIPTS = 3  # no reply in earnest mixes more


class NoAnswerError(Exception):
    """The response stands by no answer. The message says why."""


class _RejectedError(NoAnswerError):
    """The response turns against one answer, and so may yet stand by another."""


class Marking(Enum):
    """How a response shows which is its answer."""

    MARKED = auto()  # by a box, or by words such as "the answer is"
    ALONE = auto()  # the response is nothing else
    CONCLUDED = auto()  # its last sentence states it


@dataclass(frozen=True)
class Found:
    """The text of an answer, and how the response marked it."""

    text: str
    marking: Marking


def extract(response: str, wanted: Wanted, problem: str = "") -> Found:
    """Return the answer that a response ends on and stands by.

    Raise NoAnswerError if there is none, or TooLargeError.
    """
    text = reply_in(response, problem)
    if not text.strip():
        what = "has nothing outside its thinking" if response.strip() else "is empty"
        raise NoAnswerError(f"the response {what}")
    rejected: list[tuple[Excerpt, NoAnswerError]] = []
    for claim in _marked_claims(text, wanted):
        try:
            return Found(_confirm(text, claim, wanted, problem), Marking.MARKED)
        except _RejectedError as error:
            rejected.append((claim, error))
    last, objection = rejected[0] if rejected else (None, NoAnswerError(_NONE_STATED))
    closing = _unmarked_claim(text, last.end if last else 0, wanted)
    if closing is None or (last and wanted.same(last.text, closing.text)):
        raise objection
    is_alone = (closing.start, closing.end) == (0, len(text))
    if not is_alone and " ".join(text.split()) in " ".join(problem.split()):
        raise NoAnswerError("the response only repeats the problem")
    answer = _confirm(text, closing, wanted, problem)
    return Found(answer, Marking.ALONE if is_alone else Marking.CONCLUDED)


def _confirm(text: str, claim: Excerpt, wanted: Wanted, problem: str) -> str:
    """Return the claim, with any alternative that is offered beside it, or raise NoAnswerError."""
    mood = mood_of(text, claim.start)
    is_hedge = mood is Mood.HEDGED and " or " in claim.text  # which is graded, and found wanting
    if mood is not Mood.ASSERTED and not is_hedge:
        raise _RejectedError(f"the response {mood.value} {claim.text[:60]!r}")
    if poses_problem(text, claim.start):
        raise NoAnswerError("the response goes on to answer a problem of its own")
    tail = text[claim.end :]
    if _is_idle(tail) or _is_noise(tail):
        return claim.text
    if _LEFT_IN_TAG.match(tail):
        raise _RejectedError("the answer is inside a tag, and the response goes on outside it")
    if len(tail) > _LONGEST_TAIL:
        raise NoAnswerError(f"the response goes on for over {_LONGEST_TAIL:,} characters more")
    known = problem[-_LONGEST_TAIL:] + text[max(claim.start - _LONGEST_TAIL, 0) : claim.start]
    standing = Standing(claim.text, cache(partial(wanted.same, claim.text)), known)
    equated, words = _rest_of_formula(tail)
    standing.read(words)
    if standing.doubt:
        error = _RejectedError if standing.doubt is Doubt.WITHDRAWN else NoAnswerError
        raise error(f"the answer does not stand after {standing.cause!r}")
    others = standing.alternatives + ([] if _LETTER.search(equated + claim.text) else [equated])
    rivals = (v for v in others if v and not wanted.same(with_unit(claim.text, tail[:60]), v))
    return " or ".join([claim.text, *rivals])


def _rest_of_formula(tail: str) -> tuple[str, str]:
    """Return what the answer's formula goes on to equate it with, and the tail without it."""
    formula = _REST_OF_FORMULA.match(tail)
    rest, tail = (formula["rest"], tail[formula.end() :]) if formula else ("", tail)
    if not formula and (arrow := _EQUATED.fullmatch(tail.partition("\n")[0].rstrip(". "))):
        return arrow[1].strip(), tail[arrow.end() :]
    equated = _EQUATED.fullmatch(rest.rstrip("., "))
    stop = _LAST_MARK.search(rest)
    words = " ".join(_TEXT.findall(rest)) + (stop[1] if stop else "")
    if implied := _IMPLIED.match(rest):
        words = f", so ${rest[implied.end() :]}$"
    elif re.search(r"\{ ?or\b", rest):
        words = prose(rest).replace("}", " ")
    tail = _TEXT.sub(r"\1", tail, count=1) if tail.lstrip().startswith(r"\text") else tail
    return equated[1].strip() if equated else "", f"{words} {tail}"


def _marked_claims(text: str, wanted: Wanted) -> Iterator[Excerpt]:
    """Yield what is boxed or announced as the answer, from the last to the first."""
    boxes, cut_off = find_boxes(text)
    if cut_off:
        raise NoAnswerError("the response ends inside its last box")
    if not boxes:
        yield from announcements(text, 0, wanted)
        return
    if not _is_idle(text[boxes[-1].end :]):
        for claim in announcements(text, boxes[-1].end, wanted):
            is_choice = not wanted.words and re.fullmatch(r"\(?[A-E]\)?", claim.text)
            is_again = is_choice or wanted.same(boxes[-1].text, claim.text)
            if wanted.reads(claim.text) and not is_again:
                yield claim
    for _ in range(ANNOUNCEMENTS):
        claim = _boxed(text, boxes, wanted)
        if boxes[0].end > claim.start or not is_digression(text, claim.start):
            yield claim
        boxes = [box for box in boxes if box.end <= claim.start]
        if not boxes:
            earlier = announcements(text[: claim.start], 0, wanted)
            yield from (other for other in earlier if text[other.end : claim.start].strip(" $"))
            return


def _boxed(text: str, boxes: list[Excerpt], wanted: Wanted) -> Excerpt:
    """Return the last box, with all that is part of the same answer."""
    is_adjacent = len(boxes) > 1 and not text[boxes[-2].end : boxes[-1].start].strip()
    last = whole_amount(text, boxes[-1], boxes[-2].end if is_adjacent else 0)
    boxes = [*(box for box in boxes if box.end <= last.start), last]
    claim = last_answer(text, boxes)
    if claim != last:
        return claim
    answer = last.text
    if wanted.several and len(boxes) > 1 and not _LIST.search(answer):
        asserted = [box for box in boxes[:-1] if mood_of(text, box.start) is Mood.ASSERTED]
        answer = scattered_answer(text, [*asserted, last]) or answer
    if wanted.unit and answer == last.text:
        answer = with_unit(answer, text[last.end : last.end + 60])
    before = text[max(last.start - 60, 0) : last.start]
    if " or" in before and (rival := _EITHER.search(prose(before))):
        answer = f"{rival[1]} or {answer}"
    return Excerpt(answer, last.start, last.end)


def _unmarked_claim(text: str, start: int, wanted: Wanted) -> Excerpt | None:
    """Return the answer that the text from `start` on states without marking it."""
    if wanted.finds and (claim := wanted.finds(text[start:])):
        return Excerpt(claim.text, start + claim.start, start + claim.end)
    claim = closing_claim(text, wanted)
    return claim if claim and claim.start >= start else None


def _is_idle(tail: str) -> bool:
    """Tell whether all that follows an answer is punctuation or a label."""
    return _NOTHING.fullmatch(tail) is not None or is_label(tail)


def _is_noise(tail: str) -> bool:
    """Tell whether the text after an answer has run wild, into a mixture of scripts."""
    if tail.isascii() or len(tail) < 1000:
        return False
    letters = (letter for letter in tail[:1000] if letter.isalpha())
    scripts = {unicodedata.name(letter, "").partition(" ")[0] for letter in letters}
    return len(scripts - {"GREEK", "MATHEMATICAL", "HIRAGANA", "KATAKANA"}) > _NOISE_SCRIPTS
