"""Finds the boxes of a text, and which of them make up its last answer."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from core.common.limits import LIST_ITEMS
from core.grading.extract.sentences import Excerpt
from core.grading.extract.surroundings import prose
from core.grading.vocabulary import ENGLISH

_COMMAND = r"\\(?:boxed|fbox|framebox)"
# "\boxed{", or all of "\boxed 12".
_OPENING = re.compile(_COMMAND + r"(?:\s{0,9}\{| ?(-?[0-9][0-9.]{0,99}(?<!\.))(?![\w^/\\]))")
_BRACE = re.compile(_COMMAND + r"\s{0,9}\{|\\[\\{}]|[{}]")
_BLANK = re.compile(  # the content of \boxed{?} or \boxed{\phantom{0}}
    r"(?: [\s?.…{}] | \\[,;! ] | \\(?:text|q?quad|[lc]?dots) | \\phantom\{[^{}]*\} )*+", re.VERBOSE
)
_NAME = r"(?:\\?[A-Za-z]+(?:_\{?\w+\}?)?|\([a-z, ]{3,12}\))"
# The "x_1 = " or "(a, b) = " before a box.
_NAMED = re.compile(rf"(?:^|(?<=[,;:])|(?<![-+*/^\s]) |^ )({_NAME}) ?= ?$")
_LIST_GLUE = re.compile(r"[,;]? ?(and|or)?,? ?")  # ", and "
_SENTENCE_END = re.compile(r"[.!?](?: |$)")
_SPACING = re.compile(r"[\s{}]|\\[,;!]")
_ALSO_ACCEPTED = re.compile(r"[^.]{0,20}\balso (?:an )?accept")  # " is also accepted"
_ASKS_FOR_LIST = re.compile(r"separated by commas|\b(?:Find|Enter|List) all\b")
# Words between boxes that make the later one a further solution.
_ANOTHER = re.compile(r"\b(?:(?:an)?other|otherwise|also|case|if|or|solution|root)\b", re.I)
_CONSEQUENCE = re.compile(r"[\w ]{0,20}?\W*\b(?:so|thus|hence|therefore)\b", re.I)  # " apples, so"
_GLUE_CHARACTERS = 200  # boxes further apart are not one answer


class Boxes(NamedTuple):
    """The boxes of a text."""

    closed: list[Excerpt]  # neither blank nor inside another
    cut_off: bool  # whether the text ends inside its last box


def find_boxes(text: str) -> Boxes:
    """Find the boxes in one pass, however they are nested or left open."""
    spans: list[tuple[int, int, int, int]] = []  # of each box, and of its content
    at, cut_off = 0, False
    while opening := _OPENING.search(text, at):
        if opening[1]:
            spans.append((*opening.span(), *opening.span(1)))
            at = opening.end()
            continue
        depth, at = 0, len(text)
        open_boxes: list[tuple[int, int, int]] = []  # each one's depth, start and content's start
        for found in _BRACE.finditer(text, opening.start()):
            piece = found[0]
            if piece == "}":
                depth -= 1
                if depth == open_boxes[-1][0]:
                    _, start, inside = open_boxes.pop()
                    while spans and spans[-1][0] > start:
                        spans.pop()
                    spans.append((start, found.end(), inside, found.start()))
                if not depth:
                    at = found.end()
                    break
            elif len(piece) != 2:
                if piece != "{":
                    open_boxes.append((depth, *found.span()))
                depth += 1
        cut_off = bool(open_boxes) and (not spans or spans[-1][0] < open_boxes[-1][1])
    boxes = [Excerpt(text[c:d].strip(), a, b) for a, b, c, d in spans[-LIST_ITEMS - 1 :]]
    return Boxes([box for box in boxes if not _BLANK.fullmatch(box.text)], cut_off)


def last_answer(text: str, boxes: Sequence[Excerpt]) -> Excerpt:
    """Return the last box, joined to those before it that form one list, chain or hedge."""
    run, links = [boxes[-1]], []
    for earlier in reversed(boxes[:-1]):
        link = _link(text, earlier, run[-1])
        if link is None:
            break
        run.append(earlier)
        links.append(link)
    if len(run) == 1 or len({(_name(text, box), box.text) for box in run}) == 1:
        return run[0]
    return Excerpt(_join(text, run[::-1], links[::-1]), run[-1].start, run[0].end)


def scattered_answer(text: str, boxes: Sequence[Excerpt]) -> str | None:
    """Return all the different boxes as one list, unless one of them is taken back."""
    distinct = list({(_name(text, box), _SPACING.sub("", box.text)): box for box in boxes}.values())
    distinct = [
        box for box in distinct if _name(text, box) or not _is_named_elsewhere(text, box, distinct)
    ]
    if len(distinct) < 2 or any(
        ENGLISH.correction.search(text, a.end, b.start) for a, b in pairwise(boxes)
    ):
        return None
    return _join(text, distinct, [","] * (len(distinct) - 1))


def _is_named_elsewhere(text: str, box: Excerpt, boxes: Sequence[Excerpt]) -> bool:
    return any(other.text == box.text and _name(text, other) for other in boxes)


def gold_of(solution: str, problem: str = "") -> str | None:
    """Return the answer that a worked solution boxes, or None if it boxes none.

    Several boxes are the parts of one answer, unless the last is worked out from the one before.
    """
    boxes = find_boxes(solution).closed
    if len(boxes) > 1 and _ALSO_ACCEPTED.match(solution, boxes[-1].end):
        boxes.pop()
    if len(boxes) < 2:
        return boxes[0].text if boxes else None
    answer = last_answer(solution, boxes)
    if answer != boxes[-1]:
        return answer.text
    between = solution[boxes[-2].end : boxes[-1].start]
    is_computed = between.rstrip().endswith("=") and not _name(solution, boxes[-1])
    is_consequence = _CONSEQUENCE.match(prose(between[:80])) is not None
    is_derived = (is_computed and is_consequence) or "Alternatively" in between
    if is_derived and not (_ASKS_FOR_LIST.search(problem) or _are_cases(solution, boxes)):
        return answer.text
    return scattered_answer(solution, boxes) or answer.text


def has_unlike_parts(solution: str) -> bool:
    """Tell whether the boxes of a solution answer different questions."""
    boxes = find_boxes(solution).closed
    is_one_run = len(boxes) < 2 or last_answer(solution, boxes).start == boxes[0].start
    return not (is_one_run or _ANOTHER.search(solution, boxes[0].end, boxes[-1].start))


def _are_cases(text: str, boxes: Sequence[Excerpt]) -> bool:
    """Tell whether the boxes give values of one letter."""
    names = {_name(text, box) for box in boxes}
    return len(names) == 1 and "" not in names


def _link(text: str, earlier: Excerpt, later: Excerpt) -> str | None:
    """Return the "=", ",", "and" or "or" that makes two boxes one answer, if there is one."""
    if later.start - earlier.end > _GLUE_CHARACTERS:
        return None
    glue = prose(text[earlier.end : later.start])
    if glue in ("=", r"\approx"):
        return glue
    if found := _LIST_GLUE.fullmatch(_NAMED.sub("", glue).strip()):
        return found[1] or ","
    hedge = ENGLISH.hedge.search(glue)
    if not hedge or _SENTENCE_END.search(glue, hedge.end()) or len(glue) > 60:
        return None
    if ENGLISH.correction.search(glue) or re.search(r"\b(?:so|thus|hence)\b", glue, re.I):
        return None
    return "or"


def _name(text: str, box: Excerpt) -> str:
    """Return the "x = " that stands before a box, if there is one."""
    found = _NAMED.search(prose(text[max(box.start - 40, 0) : box.start]))
    return f"{found[1]} = " if found and "=" not in box.text else ""


def _join(text: str, boxes: Sequence[Excerpt], links: Sequence[str]) -> str:
    """Write boxes as one answer, with their names and the links between them."""
    first, *rest = (_name(text, box) + box.text for box in boxes)
    joints = (", " if link == "," else f" {link} " for link in links)
    return first + "".join(joint + item for joint, item in zip(joints, rest, strict=True))
