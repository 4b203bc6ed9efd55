"""Finds the derivative that a response ends on, if it neither boxes nor announces an answer."""

import re
from contextlib import suppress

from core.derivatives.comparison import quick_difference
from core.derivatives.formulas import CANNOT_READ, Formula, defined_by, formulas, head_of
from core.derivatives.reading import OPERATOR, Function
from core.derivatives.sides import read_side
from core.derivatives.vocabulary import load_vocabulary
from core.expr.errors import UndecidedError
from core.expr.tree import symbols
from core.grading.extract.extraction import NoAnswerError
from core.grading.extract.moods import Mood, mood_of
from core.grading.extract.sentences import Excerpt
from core.grading.vocabulary import ENGLISH

_SENTENCE_END = re.compile(r"(?<!i\.e)[.!?]\s|\n(?= *(?:[-*•]|\d+\.) )")
_GOES_ON = re.compile(r"[-+*/]|\\(?:cdot|times)")
_ENDS_CLAUSE = re.compile(r"[ *]*(?:[.,;!\n(]|$|by |for |using |which |as |where |when )")
_BESIDE = ","  # the lead of a statement that shares its formula with the one before
_STATEMENT_STEPS = 150  # what it costs to weigh the words round a statement
_REACH = 400  # characters, of the words before a formula


def last_claim(text: str, function: Function) -> Excerpt | None:
    """Return the last formula that is offered as the derivative, with any rival beside it."""
    reader = _Reader(text, function)
    for formula in formulas(text, function.budget):
        for at, sides in enumerate(formula.statements):
            reader.take(formula._replace(lead=_BESIDE) if at else formula, sides)
    if reader.objection and not reader.claims:
        raise NoAnswerError(reader.objection)
    return Excerpt(" or ".join(reader.claims), *reader.place) if any(reader.claims) else None


class _Reader:
    """Goes through the statements in order. A later claim replaces an earlier one."""

    def __init__(self, text: str, function: Function) -> None:
        self.text, self.function = text, function
        self.claims: list[str] = []
        self.place = 0, 0  # of the last claim
        self.objection = ""  # why the last statement is no answer, though it may look like one
        self.is_named = False  # whether the last statement was just "f'(x)"
        self.is_open = False  # whether the last statement was a claim, and so may be carried on
        self.others = {"u", "v"} - {function.name, function.variable}  # names of parts

    def take(self, formula: Formula, sides: list[str]) -> None:
        """Note what one statement defines, claims or rejects."""
        self.function.budget.spend(_STATEMENT_STEPS)
        vocabulary, name = load_vocabulary(), defined_by(sides[0])
        after = self.text[formula.end : formula.end + 40].lstrip()
        self.objection = ""
        if name and len(sides) > 1:
            self._define(name, sides[-1])
            self.is_open = False
        elif vocabulary.denial.search(formula.lead[-40:]) or vocabulary.rejection.match(after):
            self.objection, self.is_open = "the response calls its last formula wrong", False
        elif claims := self._claims_after(formula, sides):
            self.claims, self.place, self.is_open = claims, (formula.start, formula.end), True
        elif not name:  # a letter that is only mentioned interrupts nothing
            self.is_open = False
        self.is_named = len(sides) == 1 and self._names_the_derivative(sides[0])

    def _define(self, name: str, side: str) -> None:
        """Note that the response gives a name to a side."""
        if name not in ("y", "f", self.function.name):
            self.others.add(name)
        elif (is_it := self._is_the_function(side)) is True:
            self.objection = "the response only restates the function"
        elif is_it is False and name == "f":
            self.others.add(name)

    def _claims_after(self, formula: Formula, sides: list[str]) -> list[str] | None:
        """Return the claims that stand after a statement, or None if it makes none."""
        lead, last, is_alone = formula.lead, sides[-1], len(sides) == 1
        is_headed = not is_alone and self._names_the_derivative(sides[0])
        is_headed |= self.is_named and (not sides[0] or lead.strip() in ("is", "equals"))
        if self.is_open and is_alone and not lead.strip() and _GOES_ON.match(last):
            return [*self.claims[:-1], f"{self.claims[-1]} {last}"]
        if self.is_open and (is_alone or is_headed) and _offers_a_rival(lead):
            return [*self.claims, last]
        is_asked = self.text.startswith("?", formula.end)
        if is_asked or mood_of(self.text, formula.start) is not Mood.ASSERTED:
            return None
        is_reworded = self.is_open and (not sides[0] or load_vocabulary().rewording.search(lead))
        return [last] if is_headed or is_reworded or self._is_announced(formula, sides) else None

    def _names_the_derivative(self, side: str) -> bool:
        if head := head_of(side):
            return self.others.isdisjoint(head) and not head.is_by_a_constant(self.function)
        if operator := OPERATOR.match(side):
            return bool(self._is_the_function(side[operator.end() :]))
        return side.endswith("'") and bool(self._is_the_function(side[:-1]))

    def _is_announced(self, formula: Formula, sides: list[str]) -> bool:
        """Say whether the words before a formula offer it as the derivative.

        Those in "the derivative of x² is 2x" do so only if x² is the function.
        """
        vocabulary = load_vocabulary()
        before = self.text[max(formula.start - _REACH, 0) : formula.start]
        sentence = _SENTENCE_END.split(before)[-1]
        found = vocabulary.announcement.search(sentence)
        if not found or vocabulary.aside.search(sentence):
            return False
        is_whole = _ENDS_CLAUSE.match(self.text, formula.end) or "derivative" in found[0].lower()
        if not is_whole or (len(sides) > 1 and self._is_the_function(sides[0]) is not False):
            return False
        named = formulas(found[0], self.function.budget)
        subjects = [said[-1] for other in named for said in other.statements]
        return all(defined_by(side) or self._is_the_function(side) for side in subjects)

    def _is_the_function(self, side: str) -> bool | None:
        """Say whether a side equals the function, or return None if that cannot be told."""
        function = self.function
        with suppress(UndecidedError, *CANNOT_READ):
            tree = read_side(side, function)
            if tree == function.tree:
                return True
            if symbols(tree) <= function.letters:
                return quick_difference(function, tree, function.tree) is None
        return None


def _offers_a_rival(lead: str) -> bool:
    return lead == _BESIDE or bool(ENGLISH.hedge.search(lead[-40:]))
