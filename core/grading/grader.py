"""Grades a response: read the gold, take out the answer, read it, and compare the two."""

from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import partial
from typing import Any

from core.common.limits import EXPRESSION_CHARACTERS
from core.expr.equality import Comparer, infinite_sign
from core.expr.errors import (
    TooLargeError,
    UndecidedError,
    UndefinedError,
    UnreadableError,
    retry_on_new_stack,
)
from core.expr.tree import Node, Relation, Words, is_scalar, symbols, walk
from core.grading.compare.answers import answers_differ, trees_differ
from core.grading.compare.comparison import Comparison
from core.grading.compare.measures import has_unit
from core.grading.compare.statements import is_rounding
from core.grading.compare.words import letter_of
from core.grading.extract.boxes import gold_of, has_unlike_parts
from core.grading.extract.claims import Wanted
from core.grading.extract.extraction import Found, Marking, NoAnswerError, extract
from core.grading.inputs import Numeric, as_text, float_error, read_tolerance
from core.grading.read.answer import Answer, has_two_readings, read_answer, read_gold, written_alike
from core.grading.read.passages import is_passage
from core.grading.read.shapes import is_group, is_list
from core.grading.unfinished import is_copied, is_undone

_ROUNDING = Fraction(1, 100_000)  # relative: decimals as close as this are one value said twice
SAME_VALUE = "the answer equals the gold"
SAME_TEXT = "the answer is written as the gold is, though neither could be read"


class Verdict(StrEnum):
    """How a grade comes out. Only CORRECT accepts the response."""

    CORRECT = "correct"
    INCORRECT = "incorrect"  # the two differ, or the response hedges
    NO_ANSWER = "no_answer"  # the response stands by none
    UNREADABLE = "unreadable"  # there is an answer, but not all of it can be read
    UNDECIDED = "undecided"  # the work passed a limit, or it depends on something unstated
    BAD_GOLD = "bad_gold"  # the gold is empty, cannot be read or has no value


@dataclass(frozen=True)
class Grade:
    """A verdict, the answer that was taken from the response, and the reason in words."""

    verdict: Verdict
    extracted: str | None
    reason: str

    def to_json(self) -> dict[str, Any]:
        """Return the three fields as JSON values."""
        return {"verdict": str(self.verdict), "extracted": self.extracted, "reason": self.reason}


def grade(
    gold: str | Numeric,
    response: str | None,
    *,
    tolerance: Numeric | str | None = None,
    problem: str | None = None,
    strict: bool = False,
) -> Grade:
    r"""Say whether a response's final answer equals the gold.

    Args:
        gold: The right answer: a number, or text that is bare, in `$...$`, boxed or after `####`.
        response: The model's whole output.
        tolerance: The relative error to allow where either side is written as a decimal.
        problem: The problem, or the whole prompt. An expression copied from it is no answer.
        strict: Whether the answer must be marked as final, and a number worked out.

    Returns:
        The verdict, with the answer that was taken and a reason. Bad content never raises.

    Raises:
        InputError: If the tolerance is not a number from 0 to below 1.

    >>> found = grade("1/2", "So the answer is 0.5, not 2.")
    >>> found.verdict.value, found.extracted
    ('correct', '0.5')
    >>> grade("1/3", r"\boxed{0.333}", tolerance=0.01).verdict.value
    'correct'
    """
    comparer = Comparer(float_error(gold) if tolerance is None else read_tolerance(tolerance))
    try:
        problem = as_text(problem, "problem") if problem else ""
        return retry_on_new_stack(_grade, comparer, gold, response, problem, strict)
    except TooLargeError as error:
        return Grade(Verdict.UNDECIDED, None, str(error))


def amount_in(response: str, problem: str) -> str:
    """Return the amount, with its unit, that a response gives as a word problem's answer.

    Raise NoAnswerError or TooLargeError.
    """
    any_amount = read_gold("1/7 foot")  # only its kind counts: a fraction with a unit
    found = extract(response, _wanted_for(any_amount, Comparer()), problem)
    if is_undone(found.text, any_amount):
        if found.marking is Marking.CONCLUDED:
            raise NoAnswerError(f"{found.text[:60]!r} is not worked out")
        if is_copied(found.text, any_amount, problem):
            raise NoAnswerError(f"{found.text[:60]!r} is copied from the problem")
    return found.text


def _grade(comparer: Comparer, gold: object, response: object, problem: str, strict: bool) -> Grade:
    gold_text, response = _gold_text(gold), as_text(response, "response")
    if not gold_text:
        return Grade(Verdict.BAD_GOLD, None, "the gold is empty, or is neither text nor a number")
    try:
        expected = read_gold(gold_text)
    except (UnreadableError, TooLargeError) as error:
        return _grade_as_text(gold_text, response, problem, error)
    if strict and (fault := _fault_of_gold(expected.tree, comparer)):
        return _grade_as_text(gold_text, response, problem, UnreadableError(fault))
    try:
        found = extract(response, _wanted_for(expected, comparer), problem)
    except NoAnswerError as error:
        return Grade(Verdict.NO_ANSWER, None, str(error))
    if strict and found.marking is not Marking.MARKED:
        return Grade(Verdict.NO_ANSWER, None, "the response neither boxes nor announces an answer")
    verdict, reason = _compare(gold_text, expected, found.text, comparer)
    must_finish = strict or found.marking is Marking.CONCLUDED
    if found.text != gold_text:
        if must_finish and is_undone(found.text, expected):
            return Grade(Verdict.NO_ANSWER, None, f"{found.text[:60]!r} is not worked out")
        if problem and reason == SAME_VALUE and is_copied(found.text, expected, problem):
            return Grade(Verdict.NO_ANSWER, None, f"{found.text[:60]!r} is copied from the problem")
    if reason == SAME_VALUE and _is_out_of_order(gold, expected, found, comparer):
        return Grade(Verdict.UNDECIDED, found.text, "the gold's parts come in another order")
    return Grade(verdict, found.text, reason)


def _fault_of_gold(gold: Node, comparer: Comparer) -> str | None:
    """Say why a gold that has been read still cannot tell right answers from wrong ones."""
    if is_passage(gold):
        return "it is prose"
    is_constant = is_scalar(gold) and not (symbols(gold) or infinite_sign(gold))
    with suppress(TooLargeError):
        if gold.parts and is_constant and not comparer.is_defined(gold):
            return "it has no value"
    return None


def _is_out_of_order(solution: object, gold: Answer, found: Found, comparer: Comparer) -> bool:
    """Tell whether the gold boxes unlike things (a least, a greatest) in another order."""
    if not (is_list(gold.tree) and isinstance(solution, str) and has_unlike_parts(solution)):
        return False
    given = read_answer(found.text, gold).tree
    is_named = any(isinstance(part, Relation) for part in gold.tree.parts)
    return not is_named and bool(
        Comparison(comparer, trees_differ).in_order(gold.tree.parts, given.parts)
    )


def _gold_text(gold: object) -> str:
    """Return the answer within a gold, which may be a whole worked solution."""
    text = as_text(gold, "gold")
    return (("box" in text and gold_of(text)) or text.rpartition("####")[2]).strip()


def _grade_as_text(gold: str, response: str, problem: str, error: Exception) -> Grade:
    """Grade against a gold that cannot be read, which only the same text matches."""
    text: str | None
    try:
        text = extract(response, Wanted(partial(written_alike, gold), written_alike), problem).text
    except NoAnswerError:
        text = None
    if text is not None and written_alike(gold, text):
        return Grade(Verdict.CORRECT, text, SAME_TEXT)
    verdict = Verdict.UNDECIDED if isinstance(error, TooLargeError) else Verdict.BAD_GOLD
    return Grade(verdict, text, f"the gold cannot be read: {error}")


def _wanted_for(gold: Answer, comparer: Comparer) -> Wanted:
    """Describe the gold's kind of answer to the extractor, without giving away its value."""
    tree = gold.tree
    is_words = isinstance(tree, Words) or letter_of(tree) is not None
    several = is_list(tree) or is_group(tree, "solution")
    reads, same = partial(_is_answer, gold, is_words), partial(_restates, gold, comparer)
    return Wanted(reads, same, several, is_words, has_unit(tree))


def _restates(gold: Answer, comparer: Comparer, answer: str, other: str) -> bool:
    """Tell whether another text gives the answer again, exactly or rounded."""
    try:
        first, second = read_answer(answer, gold), read_answer(other, gold)
        if is_rounding(second.tree, [first.tree], comparer):
            return True
        return answers_differ(first, second, Comparer(_ROUNDING, comparer.budget)) is None
    except (UnreadableError, UndefinedError, UndecidedError, TooLargeError):
        return False


def _is_answer(gold: Answer, is_words: bool, text: str) -> bool:
    """Tell whether a text is an answer. Words are one only if the gold has about as many."""
    try:
        tree = read_answer(text, gold).tree
    except UnreadableError:
        return False
    except TooLargeError:
        return " " not in text[:EXPRESSION_CHARACTERS].strip()
    expected = _longest_phrase(gold.tree) or is_words
    return _longest_phrase(tree) <= (expected + 1 if expected else 0)


def _longest_phrase(tree: Node) -> int:
    """Count the words in the longest phrase of a tree."""
    return max((len(n.text.split()) for n in walk(tree) if isinstance(n, Words)), default=0)


def _compare(gold_text: str, gold: Answer, text: str, comparer: Comparer) -> tuple[Verdict, str]:
    """Read the extracted answer, compare it with the gold, and return a verdict and its reason."""
    try:
        given = gold if text == gold_text else read_answer(text, gold)
        if has_two_readings(gold_text) and not is_passage(gold.tree):
            gold = read_answer(gold_text, given)
        reason = answers_differ(gold, given, comparer)
    except UnreadableError as error:
        if written_alike(gold_text, text):
            return Verdict.CORRECT, SAME_TEXT
        return Verdict.UNREADABLE, f"the answer cannot be read: {error}"
    except UndefinedError as error:
        return Verdict.BAD_GOLD, f"the gold has no value: {error}"
    except TooLargeError as error:
        return Verdict.UNDECIDED, f"the answer is past a limit: {error}"
    except UndecidedError as error:
        return Verdict.UNDECIDED, str(error)
    return (Verdict.INCORRECT, reason) if reason else (Verdict.CORRECT, SAME_VALUE)
