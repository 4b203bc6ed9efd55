"""Grades a response: read the gold, take out the answer, read it, and compare the two."""

from functools import partial

from core.expr.equality import Comparer
from core.expr.errors import TooLargeError, UndecidedError, UndefinedError, UnreadableError
from core.expr.stack import with_room
from core.expr.tree import Node, Words, walk
from core.grading.answer import Answer, has_two_readings, read_answer, written_alike
from core.grading.extraction import NoAnswerError, Wanted, extract, gold_of
from core.grading.given import Numeric, as_text, float_error, read_tolerance
from core.grading.judgement import answers_differ
from core.grading.measures import has_unit
from core.grading.result import Grade, Verdict
from core.grading.shapes import is_group, is_list
from core.grading.words import letter_of
from core.model.limits import EXPRESSION_CHARACTERS

SAME_VALUE = "the answer equals the gold"
SAME_TEXT = "the answer is written as the gold is, though neither could be read"


def grade(
    gold: str | Numeric, response: str | None, *, tolerance: Numeric | str | None = None
) -> Grade:
    """Say whether a response's final answer equals the gold. Bad content never raises.

    `tolerance` is the relative error allowed where either side is written as a decimal.
    """
    allowed = float_error(gold) if tolerance is None else read_tolerance(tolerance)
    try:
        return with_room(lambda: grade_with(Comparer(allowed), gold, response))
    except TooLargeError as error:
        return Grade(Verdict.UNDECIDED, None, str(error))


def grade_with(comparer: Comparer, gold: object, response: object) -> Grade:
    """Grade on a budget that other grades may share. Raise TooLargeError if a text is too long."""
    gold_text, response = _gold_text(gold), as_text(response, "response")
    if not gold_text:
        return Grade(Verdict.BAD_GOLD, None, "the gold is empty, or is neither text nor a number")
    try:
        expected = read_answer(gold_text)
    except (UnreadableError, TooLargeError) as error:
        return _against_unread_gold(gold_text, response, error)
    try:
        text = extract(response, _wanted(expected))
    except NoAnswerError as error:
        return Grade(Verdict.NO_ANSWER, None, str(error))
    verdict, reason = _judge(gold_text, expected, text, comparer)
    return Grade(verdict, text, reason)


def _gold_text(gold: object) -> str:
    text = as_text(gold, "gold")
    return (("box" in text and gold_of(text)) or text.rpartition("####")[2]).strip()


def _against_unread_gold(gold: str, response: str, error: Exception) -> Grade:
    """A gold that cannot be read is still matched by the same text."""
    try:
        text = extract(response, Wanted(False, False, False, partial(written_alike, gold)))
    except NoAnswerError:
        text = None
    if text is not None and written_alike(gold, text):
        return Grade(Verdict.CORRECT, text, SAME_TEXT)
    verdict = Verdict.UNDECIDED if isinstance(error, TooLargeError) else Verdict.BAD_GOLD
    return Grade(verdict, text, f"the gold cannot be read: {error}")


def _wanted(gold: Answer) -> Wanted:
    tree = gold.tree
    is_words = isinstance(tree, Words) or letter_of(tree) is not None
    several = is_list(tree) or is_group(tree, "solution")
    return Wanted(several, is_words, has_unit(tree), partial(_is_answer, gold, is_words))


def _is_answer(gold: Answer, is_words: bool, text: str) -> bool:
    """Any sentence reads as Words, so words are an answer only if the gold has about as many."""
    try:
        tree = read_answer(text, gold).tree
    except UnreadableError:
        return False
    except TooLargeError:
        return " " not in text[:EXPRESSION_CHARACTERS].strip()
    expected = _longest_phrase(gold.tree) or is_words
    return _longest_phrase(tree) <= (expected + 1 if expected else 0)


def _longest_phrase(tree: Node) -> int:
    return max((len(n.text.split()) for n in walk(tree) if isinstance(n, Words)), default=0)


def _judge(gold_text: str, gold: Answer, text: str, comparer: Comparer) -> tuple[Verdict, str]:
    try:
        given = gold if text == gold_text else read_answer(text, gold)
        if has_two_readings(gold_text):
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
