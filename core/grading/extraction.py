"""Takes a response's final answer out of it. Nothing here looks at the gold's value."""

import re
from collections.abc import Callable
from typing import NamedTuple

from core.expr.errors import TooLargeError
from core.grading.boxes import Box, are_cases, find_boxes, last_answer, prose, scattered_answer
from core.grading.sentences import (
    closing_words,
    is_conclusion,
    is_doubted,
    leading_candidate,
    only_candidate,
    sentences,
    without_reason,
)
from core.grading.vocabulary import load_vocabulary
from core.model.limits import ANNOUNCEMENTS, EXPRESSION_CHARACTERS, WORK_CHARACTERS

_THOUGHT = re.compile(r"<(/?)think(?:ing)?>", re.IGNORECASE)
# Between two digits, one of these separates thousands.
_ODD_SPACE = re.compile("[\u00a0\u2002-\u200a\u202f](?<![0-9].(?=[0-9]))")
_FRAMING = re.compile(r"```[a-z]{0,9}|<\|[a-z_]{1,20}\|>|</s>|</answer>|<eos>|<end_of_turn>")
_CLOSERS = re.compile(
    r"(?:\s|\\[])!,;]|[$*}.,(]|\\text\{|\\q?quad|(?i:but|(?:it|the answer)(?= could| m)))*+"
)
_FILLERS = re.compile(
    r"(?:[\s,]|\\[,; ]|\}|\b(?:maybe|perhaps|possibly|it|is|could|might|be|even|also)\b)*+"
)
_EITHER = re.compile(r"(?<![\w^_/}.+*-])(-?[0-9][0-9./]*|\\d?frac\{\d+\}\{\d+\}) or(?: \w =)?$")
# A sign, as in "x = -\boxed{4}", but neither a bullet nor the minus of "10-\boxed{4}=6".
_NEGATED = re.compile(r"(?:(?:^|[:\n]|\bis)\s*[-−]|(?:=|\$|\\[(\[])\s*[-−] ?)\Z(?<!\$ - )")
_UNSIGNED = re.compile(r"[0-9][0-9.,]*(?: \\text\{[^{}]*\})?")
_FOLLOWING_UNIT = re.compile(r"(?:\^\{?\\circ\}?|\\?%|°|[A-Za-z]+(?:\^\{?[23]\}?|/[a-z]+|[²³])?)")
# The rest of a number, as in "\boxed{4}\pi", unless the formula goes on to something else.
_FOLLOWING_FACTOR = re.compile(
    r"(?:(?: |\\,)?(?:\\pi\b|π|\\sqrt ?(?:[0-9]|\{[0-9]+\})|\\(?:times|cdot) ?10\^\{?-?[0-9]+\}?)"
    r"(?:\^[0-9])?)++(?! ?(?:[-+*/=^}0-9]|\\(?:cdot|times|approx)))"
)
_PAST_MARKER = re.compile(r"(?:[\s:：]|\*\*(?=\s)|\}|\\q?quad)*+")
_ALSO_ACCEPTED = re.compile(r"[^.]{0,20}\balso (?:an )?accept")
_ASKS_FOR_LIST = re.compile(r"separated by commas|\b(?:Find|Enter|List) all\b")
_OPENS_WORKING = re.compile(r"^\W*(?:A|Ans|Answer)\W*$")
_DIGIT = re.compile(r"[0-9]")
_PROSE = re.compile(r"(?<![\\A-Za-z])[A-Za-z]{2,},? [A-Za-z]|^[A-Z][a-z]{2,} ")
_FORMULA = re.compile(r"[0-9\\(\[{]")
_LEFT_BEHIND, _CLOSING = 2_000, 300  # characters after a box, and at the end of a response
_WINDOW = 2 * EXPRESSION_CHARACTERS  # prose further than this from an end or a marker is not read


class NoAnswerError(Exception):
    """The response commits to no answer. The message says why."""


class Wanted(NamedTuple):
    """The kind of answer to look for."""

    several: bool
    words: bool
    unit: bool
    reads: Callable[[str], bool]  # whether a text is, as a whole, an answer of some kind
    finds: Callable[[str], str | None] | None = None  # tried if no answer is boxed or announced


def gold_of(solution: str, problem: str = "") -> str | None:
    """Return the answer that a worked solution boxes, or None if it boxes none.

    Boxes far apart are one answer if they give values of one letter, or if a list is asked for.
    """
    boxes = find_boxes(solution).closed
    if len(boxes) > 1 and _ALSO_ACCEPTED.match(solution, boxes[-1].end):
        boxes.pop()
    if not boxes:
        return None
    answer = last_answer(solution, boxes)
    if answer == boxes[-1].content and (
        _ASKS_FOR_LIST.search(problem) or are_cases(solution, boxes)
    ):
        return scattered_answer(solution, boxes) or answer
    return answer


def visible(response: str) -> str:
    """Drop the thinking. Its opening tag may be in the prompt, and its closing one cut off."""
    if not response.isascii():
        response = _ODD_SPACE.sub(" ", response)
    kept: list[str] = []
    depth = start = 0
    for tag in _THOUGHT.finditer(response):
        if not tag[1]:
            if not depth:
                kept.append(response[start : tag.start()])
            depth += 1
        elif depth:
            depth -= 1
        else:
            kept.clear()
        start = tag.end()
    return "\n".join(kept if depth else [*kept, response[start:]])


def extract(response: str, wanted: Wanted) -> str:
    """Return the final answer's text, or raise NoAnswerError or TooLargeError."""
    text = visible(response)
    if "<" in text or "`" in text:
        text = _FRAMING.sub("\n", text)
    if not text.strip():
        raise NoAnswerError(
            "the response has nothing outside its thinking"
            if _THOUGHT.search(response)
            else "the response is empty"
        )
    boxes, cut_off = find_boxes(text)
    if cut_off:
        raise NoAnswerError("the response ends inside its last box")
    if boxes:
        return _correction(text, boxes[-1], wanted) or _boxed(text, boxes, wanted)
    answer = (
        _announced(text, wanted)
        or (wanted.finds(text) if wanted.finds else None)
        or _unannounced(text.strip(), wanted)
    )
    if answer is None:
        raise NoAnswerError("the response has no box, no stated answer and no one closing value")
    return answer


def _boxed(text: str, boxes: list[Box], wanted: Wanted) -> str:
    last = boxes[-1]
    answer = last_answer(text, boxes)
    if answer == last.content and (factor := _FOLLOWING_FACTOR.match(text, last.end)):
        answer = (answer if _UNSIGNED.fullmatch(answer) else f"({answer})") + factor[0]
        last = Box(last.start, factor.end(), answer)
    if answer == last.content:
        if wanted.several and not re.search(r"[,;±]|\\pm|\b(?:and|or)\b", answer):
            answer = scattered_answer(text, boxes) or answer
        if wanted.unit and answer == last.content:
            answer = _with_unit(answer, text[last.end : last.end + 60])
        before = text[max(last.start - 60, 0) : last.start]
        if _NEGATED.search(before):
            answer = f"-{answer}" if _UNSIGNED.fullmatch(answer) else f"-({answer})"
        elif "or" in before and (rival := _EITHER.search(prose(before))):
            answer = f"{rival[1]} or {answer}"
    return _with_rival(answer, text[last.end : last.end + 200])


def _with_unit(answer: str, after: str) -> str:
    """In "\\boxed{15} km" the unit is part of the answer."""
    words = prose(after.partition("\n")[0].replace("}^", "^")).split()
    vocabulary = load_vocabulary()
    taken: list[str] = []
    for word in words:
        unit = _FOLLOWING_UNIT.match(word)
        stem = re.split(r"[\^/²³]", unit[0])[0] if unit else "in"
        is_unit = (
            not stem.isalpha() or stem in ("square", "cubic", "units") or (stem == "per" and taken)
        )
        if not unit or stem == "in" or not (is_unit or vocabulary.unit_spelling(stem)):
            break
        taken.append(unit[0])
        if unit[0] != word:
            break
    longer = rf"{answer} \text{{{' '.join(taken)}}}"
    return longer if taken and not re.search(r"\\text|[%°]|circ", answer) else answer


def _with_rival(answer: str, after: str) -> str:
    """In "\\boxed{5}, or maybe 6" the hedge is part of the answer."""
    start = _CLOSERS.match(after)
    hedge = start and load_vocabulary().hedge.match(after, start.end())
    fillers = hedge and _FILLERS.match(after, hedge.end())
    if not fillers:
        return answer
    claim = next(sentences(after[fillers.end() :]), "").rstrip(".?! ")
    if claim.count(")") > claim.count("("):
        claim = claim.removesuffix(")")
    rival = claim if re.fullmatch(r"\(?[A-E]\)?", claim) else leading_candidate(claim)
    return f"{answer} or {rival}" if rival else answer


def _correction(text: str, last: Box, wanted: Wanted) -> str | None:
    """Return an answer that is announced after the last box has been taken back, or left behind."""
    is_left_behind = len(text) - last.end > _LEFT_BEHIND
    if is_left_behind and (closing := _announced(text[-_CLOSING:], wanted, plainly=True)):
        return closing
    taken_back = load_vocabulary().correction.search(text, last.end, last.end + 200)
    if not taken_back or taken_back[0].lower() == "not":
        return None
    return _announced(text[taken_back.start() :], wanted, plainly=True)


def _announced(text: str, wanted: Wanted, plainly: bool = False) -> str | None:
    """Return what follows the last marker of an answer. `plainly`, it must follow at once."""
    vocabulary = load_vocabulary()
    markers = list(vocabulary.marker.finditer(text, max(len(text) - WORK_CHARACTERS, 0)))
    tried = 0  # characters
    for marker in reversed(markers[-ANNOUNCEMENTS:]):
        if tried > EXPRESSION_CHARACTERS:
            limit = f"{EXPRESSION_CHARACTERS:,} characters"
            raise TooLargeError(f"what is announced as the answer is longer than {limit}")
        rest = _PAST_MARKER.sub("", text[marker.end() : marker.end() + _WINDOW], count=1)
        claim = _json_value(rest) if '"' in marker[0] else _claim(rest)
        after, tried = rest[len(claim) :], tried + len(claim)
        clause = re.split(r"[.,;:\n]", text[max(marker.start() - 40, 0) : marker.start()])[-1]
        if (
            is_doubted(clause)
            or vocabulary.remark.match(claim)
            or vocabulary.retraction.match(after)
        ):
            continue
        answer = _in_sentence(without_reason(claim), wanted)
        # A heading, or an "Answer:" above more numbers, may only be opening the working.
        is_opening = "#" in marker[0] or (_OPENS_WORKING.search(marker[0]) and _DIGIT.search(after))
        if (plainly or is_opening) and not (answer and claim.strip("* ").startswith(answer)):
            continue
        if answer is not None:
            return _with_rival(answer, after[:200])
        if re.search(r"[0-9\\]|\bnot\b", claim):
            return claim  # it is announced, though it cannot be read
    return None


def _json_value(rest: str) -> str:
    return rest[1:].partition('"')[0] if rest.startswith('"') else re.split(r"[,}]", rest)[0]


def _claim(rest: str) -> str:
    """Return the first sentence, or all the lines of a list with bullets."""
    bullets = re.match(r"(?:[-*•] [^\n]*(?:\n|$)){2,}", rest)
    if bullets:
        return ", ".join(line[2:].strip().rstrip(",.") for line in bullets[0].splitlines())
    return next(sentences(rest), "")


def _unannounced(text: str, wanted: Wanted) -> str | None:
    if len(text) <= _WINDOW and wanted.reads(text):
        return text
    if re.search(r"box(?:ed)?\s*\{", text[-200:]):  # the only box is blank
        return None
    closing = list(sentences(text[-_WINDOW:]))
    while closing and load_vocabulary().pleasantry.match(closing[-1]):
        closing.pop()
    if len(closing) == 1 and not _PROSE.search(closing[0]) and _FORMULA.search(closing[0]):
        return text  # a bare answer, though not one that can be read
    if not closing or not is_conclusion(closing[-1]):
        return None
    if len(closing) > 1 and load_vocabulary().hedge.match(closing[-1]):
        return None
    answer = _in_sentence(closing[-1], wanted)
    # A sentence that stops short of its full stop may have been cut off on its way to more.
    is_finished = re.search(r"[.!。$*)\]]$", closing[-1]) or len(closing) == 1
    return answer if answer and (is_finished or closing[-1].endswith(answer)) else None


def _in_sentence(sentence: str, wanted: Wanted) -> str | None:
    whole = sentence.rstrip("!").removesuffix(".") if not sentence.endswith("..") else sentence
    whole = whole.strip("* ")
    if wanted.words and len(whole.split()) > 2 and (words := closing_words(sentence)):
        return words
    if wanted.reads(whole):
        return whole
    return only_candidate(sentence, wanted.unit)
