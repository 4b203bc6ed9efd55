"""Tells a pasted problem from what a worksheet prints around it: its number, marks and choices."""

import re
from typing import NamedTuple

from core.common.errors import Span

_MARKS = r"""
    [\[(] \s* (?i:total (?::? | [ ]for[ ]question[ ][0-9]{1,3}[ ](?:is|=)) \s)?
    [0-9]{1,2} \s* (?i:marks?|points?|pts?\.?) \s* [\])]  # [2 marks]
"""
_TITLE = r"""(?:word[ ])?problem | question | exercise | example | task
    | challenge | bonus | extension | q"""
_HEADING = re.compile(
    rf"""
    \s* (?P<margin>
        (?i:{_TITLE}|no)\.? \s* \#? [0-9]{{1,3}}[a-h]? (?:\s?[.):])?                      # Q3)
      | (?i:{_TITLE}) :
      | (?i:name|date|class|score) :? [ ]* _+
      | \#[0-9]{{1,3}} [.):]?                                                             # #3
      | \(? [0-9]{{1,3}}[a-h]? (?: \.\) | \) | \.(?![0-9]) )                              # 3.
      | \(? (?:[a-h]|[ivx]{{1,4}}) [.)]                                                   # (a)
      | {_MARKS}
    )
    (?![0-9]) (?= \s* [A-Z0-9$£€¥₹(\[] | \s+ (?:[a-h]\)|-[0-9]) )
    """,
    re.VERBOSE,
)
_MARGIN = re.compile(
    rf"""
    (?: (?<=[.?!_]) | ^ ) [ \t]*+ (?P<margin>
        (?: {_MARKS} | \[[0-9]{{1,2}}\]
          | (?: [0-9]{{1,2}}[ ]marks? | \([0-9]\) | /[0-9]{{1,2}} ) [ ]*$ )
        (?![^?]*+\?)                                                                 # at the end
      | \(? [a-h] \) (?=\s+[A-Z])                                                    # (a) How
      | [•▪◦] )
    """,
    re.VERBOSE | re.MULTILINE,
)
_LETTER = re.compile(
    r"""
    (?<![^\s?:]) (?: \(? ([A-Ea-e]) (?: \) | [.:](?=\s) )      # (A), A) or A.
                   | ([A-E]) (?=[ \t]+[-0-9$£€]) )             # or alone, before a number
    """,
    re.VERBOSE,
)
_BEFORE_CHOICES = re.compile(r"(?:[.?!:=_\])]|\n)\s*$")
_CHOICE = re.compile(r"\s*([^\n?]{1,40}?)[\s,;]*(?:$|(?=\n|[\[(][0-9]+ [mp]|Answer))")
_DOTTED_LINE = re.compile(r"[.…]{5,}|…{2,}|[□☐]|\[ *\]")


class Option(NamedTuple):
    """One of the choices of a multiple-choice problem."""

    letter: str
    span: Span  # with its letter
    amount: Span  # without it


class Layout(NamedTuple):
    """A text, taken apart. `body` has spaces in place of the rest, so that offsets still hold."""

    body: str
    margins: tuple[Span, ...]
    options: tuple[Option, ...]


def layout_of(text: str) -> Layout:
    """Take a text apart. Every sort of answer blank becomes a run of underscores.

    >>> layout_of("3. What is 2 + 5? [1 mark] A) 7 B) 8").body.strip()
    'What is 2 + 5?'
    """
    options = _options(text)
    body = _DOTTED_LINE.sub(lambda line: "_" * len(line[0]), text)
    body = blanked(body, [option.span for option in options])
    margins, position = [], 0
    while heading := _HEADING.match(body, position):
        margins.append(Span(*heading.span("margin")))
        position = heading.end()
    margins += [Span(*found.span("margin")) for found in _MARGIN.finditer(blanked(body, margins))]
    return Layout(blanked(body, margins), tuple(margins), options)


def blanked(text: str, spans: list[Span]) -> str:
    """Return a text with spaces in the place of some spans."""
    for start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def _options(text: str) -> tuple[Option, ...]:
    """Return the last run of short items that are lettered from A, if it follows a sentence."""
    marks = list(_LETTER.finditer(text))
    letters = "".join(mark[1] or mark[2] for mark in marks)
    run = re.search("(?:AB(?:C(?:DE?)?)?|abc(?:de?)?)$", letters)
    if not run or not _BEFORE_CHOICES.search(text, 0, marks[run.start()].start()):
        return ()
    marks, options = marks[run.start() :], []
    ends = [*(mark.start() for mark in marks[1:]), len(text)]
    for letter, mark, end in zip(run[0], marks, ends, strict=True):
        item = _CHOICE.match(text, mark.end(), end)
        if not item or end < len(text) and text[item.end() : end].strip():
            return ()
        options.append(Option(letter, Span(mark.start(), item.end()), Span(*item.span(1))))
    return tuple(options)
