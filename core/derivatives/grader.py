"""Grades a response against the slope of the function that it was asked to differentiate."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from core.common.limits import WORK_LINKS
from core.derivatives.comparison import any_difference, described, is_derivative, quick_difference
from core.derivatives.conclusion import last_claim
from core.derivatives.formulas import CANNOT_READ, defined_by, head_of, statements
from core.derivatives.reading import OPERATOR, Function, read_function
from core.derivatives.sides import loose_readings, read_side
from core.derivatives.slips import FalseLink, find_slip, point_json
from core.expr.comparison import Difference
from core.expr.errors import TooLargeError, UndecidedError, UnreadableError, retry_on_new_stack
from core.expr.evaluate import Point
from core.expr.tree import Node, in_base_ten, symbols
from core.grading import Grade, Verdict
from core.grading.extract.claims import Wanted
from core.grading.extract.extraction import NoAnswerError, extract
from core.grading.extract.replies import reply_in
from core.grading.inputs import as_text

_DEFINITION = re.compile(r"\b(\w++) ?:?=")


@dataclass(frozen=True)
class DerivativeGrade(Grade):
    """A grade that, if incorrect, has a point where the two differ and any slip in the work."""

    point: Point | None = None
    slip: FalseLink | None = None

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {
            "point": self.point and point_json(self.point),
            "slip": self.slip and self.slip.to_json(),
        }


def grade_derivative(
    expression: str, variable: str | None, response: str | None
) -> DerivativeGrade:
    """Say whether a response ends on the derivative, in any form. Bad content never raises.

    Args:
        expression: The function that was set, in LaTeX or Python syntax.
        variable: The letter to differentiate by, or None to take it from the expression.
        response: The whole response, with any working.

    >>> print(grade_derivative("sin(x)^2", "x", "So y' = sin(2x).").verdict)
    correct
    """
    try:
        return retry_on_new_stack(_grade, expression, variable, response)
    except TooLargeError as error:
        return DerivativeGrade(Verdict.UNDECIDED, None, str(error))


def _grade(expression: str, variable: str | None, response: str | None) -> DerivativeGrade:
    expression = as_text(expression, "expression")
    try:
        function = read_function(expression, as_text(variable, "variable"))
    except (UnreadableError, TooLargeError) as error:
        verdict = Verdict.UNDECIDED if isinstance(error, TooLargeError) else Verdict.BAD_GOLD
        return DerivativeGrade(verdict, None, f"the expression cannot be read: {error}")
    text = as_text(response, "response")
    reads, finds = partial(_is_answer, function), partial(last_claim, function=function)
    try:
        answer = extract(text, Wanted(reads, partial(_restates, function), finds=finds)).text
    except NoAnswerError as error:
        function.budget.spend(0)  # there may be one that we had no steps left to read
        return DerivativeGrade(Verdict.NO_ANSWER, None, str(error))
    try:
        for side, tree in dict(_claims(answer, function)).items():
            if found := any_difference(function, tree):
                _refuse_if_in_doubt(side, tree, function, text)
                if r"\log" in expression:
                    _refuse_if_right_in_base_ten(tree, function)
                break
    except UnreadableError as error:
        return DerivativeGrade(Verdict.UNREADABLE, answer, f"the answer cannot be read: {error}")
    except TooLargeError as error:
        return DerivativeGrade(Verdict.UNDECIDED, answer, f"the answer is past a limit: {error}")
    except UndecidedError as error:
        return DerivativeGrade(Verdict.UNDECIDED, answer, str(error))
    if not found:
        return DerivativeGrade(Verdict.CORRECT, answer, "the answer equals the derivative")
    slip = find_slip(reply_in(text), answer, function)
    return DerivativeGrade(Verdict.INCORRECT, answer, _reason(found), found.point, slip)


def _is_answer(function: Function, text: str) -> bool:
    try:
        _claims(text, function)
    except CANNOT_READ:
        return False
    return True


def _restates(function: Function, answer: str, other: str) -> bool:
    """Say whether two texts end on the same expression, in any form."""
    with suppress(UndecidedError, *CANNOT_READ):
        first, second = (_claims(text, function)[-1][1] for text in (answer, other))
        if first == second or symbols(first, second) <= function.letters:
            return first == second or quick_difference(function, second, first) is None
    return False


def _claims(answer: str, function: Function) -> list[tuple[str, Node]]:
    """Return every expression that the answer gives as the derivative. All must be right."""
    said = statements(answer, function.budget)
    if any(head_of(sides[0]) for sides in said):  # in "y = x², y' = 2x" the first is no claim
        said = [sides for sides in said if len(sides) == 1 or not defined_by(sides[0])]
    if not said:
        raise UnreadableError("it is empty, or is an inequality")
    if sum(map(len, said)) > WORK_LINKS:
        raise TooLargeError(f"it has more than {WORK_LINKS} parts")
    claims = []
    for sides in said:
        if len(sides) > 1 and head_of(sides[-1]):
            sides = sides[::-1]
        *earlier, last = sides
        if earlier and _is_name(earlier[0], function):
            del earlier[0]
        elif earlier:
            read_side(earlier[0], function)  # y'' and f'(2) name something else
            if "'" in earlier[0]:
                raise UnreadableError(f"{earlier[0][:40]!r} is not the derivative that was set")
        for side in earlier:
            with suppress(UnreadableError):  # it may hold d/dx still, or a rule in general
                if symbols(tree := read_side(side, function)) <= function.letters:
                    claims.append((side, tree))
        claims.append((last, read_side(last, function)))
    return claims


def _is_name(side: str, function: Function) -> bool:
    """Say whether the first side of a chain only names the derivative."""
    if head := head_of(side):
        if head.is_by_a_constant(function):
            raise UnreadableError(f"{side!r} is not the derivative that was set")
        return True
    is_pending = OPERATOR.match(side) or re.search(r"[)\]]'$|^\\[dt]?frac ?\{ ?d ?[(\[]", side)
    return bool(not side or is_pending or defined_by(side) not in (None, function.variable))


def _refuse_if_in_doubt(side: str, tree: Node, function: Function, response: str) -> None:
    """Raise if a wrong answer may be only a matter of notation."""
    foreign = sorted(symbols(tree) - function.letters)
    defined = {*_DEFINITION.findall(response)} if foreign else ()
    for letter in foreign:
        if letter == "d" or letter.endswith("'"):
            raise UnreadableError("it holds a differential, or a derivative yet to be taken")
        if letter != "C" and letter in defined:
            raise UndecidedError(f"it is in terms of {letter}, which the work brings in")
    if any(is_derivative(function, other) for other in loose_readings(side, function)):
        raise UndecidedError("it is right only if brackets are taken as read, as in 1/2x")


def _refuse_if_right_in_base_ten(tree: Node, function: Function) -> None:
    common = replace(function, tree=in_base_ten(function.tree))
    if common != function and is_derivative(common, in_base_ten(tree)):
        raise UndecidedError("it is right only if log is to base 10")


def _reason(found: Difference) -> str:
    given = "has no real value" if found.given is None else f"is {found.given}"
    return f"at {described(found.point)} the derivative is {found.expected}, but the answer {given}"
