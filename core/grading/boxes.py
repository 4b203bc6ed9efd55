"""Finds the boxes of a text, and which of them make up its last answer."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from core.grading.vocabulary import load_vocabulary
from core.model.limits import LIST_ITEMS

_COMMAND = r"\\(?:boxed|fbox|framebox)"
_OPENING = re.compile(_COMMAND + r"(?:\s{0,9}\{| ?(-?[0-9][0-9.]{0,99}(?<!\.))(?![\w^/\\]))")
_BRACE = re.compile(_COMMAND + r"\s{0,9}\{|\\[\\{}]|[{}]")
_BLANK = re.compile(r"(?:[\s?.…{}]|\\[,;! ]|\\(?:text|q?quad|[lc]?dots)|\\phantom\{[^{}]*\})*+")
_TYPOGRAPHY = re.compile(
    r"\\(?:begin|end)\{[a-z*]+\}|\\(?:text|mathrm|textbf|q?quad)\b|\\[][(),;:! \\]|[$*&]"
    r"|(?<![\w}])\{|(?<=[\s,])\}|(?<=\\text)\{|(?<=and|.or)\}"
)
_NAME = r"(?:\\?[A-Za-z]+(?:_\{?\w+\}?)?|\([a-z, ]{3,12}\))"
_NAMED = re.compile(rf"(?:^|(?<=[,;:])|(?<![-+*/^\s]) |^ )({_NAME}) ?= ?$")
_LIST_GLUE = re.compile(r"[,;]? ?(and|or)?,? ?")
_SENTENCE_END = re.compile(r"[.!?](?: |$)")
_ROW_END = re.compile(r", ?\\\\")
_GLUE_CHARACTERS = 200


class Box(NamedTuple):
    start: int
    end: int
    content: str


class Boxes(NamedTuple):
    closed: list[Box]  # neither blank nor inside another
    cut_off: bool  # whether the text ends inside its last box


def find_boxes(text: str) -> Boxes:
    """Pass over the text once, however its boxes are nested or left open."""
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
    boxes = [Box(a, b, text[c:d].strip()) for a, b, c, d in spans[-LIST_ITEMS - 1 :]]
    return Boxes([box for box in boxes if not _BLANK.fullmatch(box.content)], cut_off)


def prose(text: str) -> str:
    """Return the words of a short stretch of text, without its delimiters and spacing."""
    return " ".join(_TYPOGRAPHY.sub(" ", text).split())


def last_answer(text: str, boxes: Sequence[Box]) -> str:
    """Return the last box, joined to those before it that form one list, chain or hedge."""
    run, links = [boxes[-1]], []
    for earlier in reversed(boxes[:-1]):
        link = _link(text, earlier, run[-1])
        if link is None:
            break
        run.append(earlier)
        links.append(link)
    if len({box.content for box in run}) == 1 and len({_name(text, box) for box in run}) == 1:
        return run[0].content
    return _joined(text, run[::-1], links[::-1])


def scattered_answer(text: str, boxes: Sequence[Box]) -> str | None:
    """Return all the different boxes as one list, unless one of them is taken back."""
    distinct = list({(_name(text, box), box.content): box for box in boxes}.values())
    correction = load_vocabulary().correction
    if len(distinct) < 2 or any(
        correction.search(text, a.end, b.start) for a, b in pairwise(boxes)
    ):
        return None
    return _joined(text, distinct, [","] * (len(distinct) - 1))


def are_cases(text: str, boxes: Sequence[Box]) -> bool:
    """Whether the boxes give values of one letter, or end the rows of one display."""
    names = {_name(text, box) for box in boxes}
    in_rows = all(_ROW_END.match(text, box.end) for box in boxes[:-1])
    return in_rows or (len(names) == 1 and "" not in names)


def _link(text: str, earlier: Box, later: Box) -> str | None:
    if later.start - earlier.end > _GLUE_CHARACTERS:
        return None
    glue = prose(text[earlier.end : later.start])
    if glue in ("=", r"\approx"):
        return glue
    if found := _LIST_GLUE.fullmatch(_NAMED.sub("", glue).strip()):
        return found[1] or ","
    vocabulary = load_vocabulary()
    hedge = vocabulary.hedge.search(glue)
    if not hedge or _SENTENCE_END.search(glue, hedge.end()) or len(glue) > 60:
        return None
    if vocabulary.correction.search(glue) or re.search(r"\b(?:so|thus|hence)\b", glue, re.I):
        return None
    return "or"


def _name(text: str, box: Box) -> str:
    """Return the "x = " that stands before a box, if there is one."""
    found = _NAMED.search(prose(text[max(box.start - 40, 0) : box.start]))
    return f"{found[1]} = " if found and "=" not in box.content else ""


def _joined(text: str, boxes: Sequence[Box], links: Sequence[str]) -> str:
    first, *rest = (_name(text, box) + box.content for box in boxes)
    joints = (", " if link == "," else f" {link} " for link in links)
    return first + "".join(joint + item for joint, item in zip(joints, rest, strict=True))
