"""Grades a response: read the gold, take out the answer, read it, and compare the two."""

import re
from decimal import Decimal
from fractions import Fraction
from functools import partial

from core.expr.errors import TooLargeError, UndecidedError, UndefinedError, UnreadableError
from core.expr.tree import (
    Call,
    Group,
    Listing,
    Measure,
    Node,
    Number,
    Symbol,
    Words,
    number,
    rewrite,
    substitute,
    symbols,
    walk,
)
from core.grading.answer import Answer, has_two_readings, read_answer, written_alike
from core.grading.comparison import Comparison
from core.grading.extraction import NoAnswerError, Wanted, extract, gold_of
from core.grading.forms import Clock
from core.grading.result import Grade, Verdict
from core.grading.tidying import mend
from core.grading.words import clocks_differ, letter_of
from core.model.errors import InputError
from core.model.limits import EXPRESSION_CHARACTERS, RESPONSE_CHARACTERS

Numeric = int | float | Decimal | Fraction

SAME_VALUE = "the answer equals the gold"
SAME_TEXT = "the answer is written as the gold is, though neither could be read"


def grade(
    gold: str | Numeric, response: str | None, *, tolerance: Numeric | str | None = None
) -> Grade:
    """Say whether a response's final answer equals the gold. Bad content never raises.

    `tolerance` is the relative error allowed where either side is written as a decimal.
    """
    allowed = read_tolerance(tolerance)
    gold_text, response = _gold_text(gold), _text(response)
    if not gold_text:
        return Grade(Verdict.BAD_GOLD, None, "the gold is empty, or is neither text nor a number")
    if len(response) > RESPONSE_CHARACTERS:
        reason = f"the response is longer than {RESPONSE_CHARACTERS:,} characters"
        return Grade(Verdict.UNDECIDED, None, reason)
    try:
        expected = read_answer(gold_text)
    except (UnreadableError, TooLargeError) as error:
        return _against_unread_gold(gold_text, response, error)
    try:
        text = extract(response, _wanted(expected))
    except NoAnswerError as error:
        return Grade(Verdict.NO_ANSWER, None, str(error))
    verdict, reason = _judge(gold_text, expected, text, allowed)
    return Grade(verdict, text, reason)


def read_tolerance(tolerance: Numeric | str | None) -> Fraction | None:
    """Return the tolerance exactly as it was written, or raise InputError."""
    if tolerance is None:
        return None
    if re.fullmatch(r"[0-9./]{1,99}(?:[eE]-?[0-9]{1,3})?", str(tolerance)):
        try:
            if (value := Fraction(str(tolerance))) < 1:
                return value
        except (ValueError, ZeroDivisionError):
            pass
    raise InputError(
        f"the tolerance is a relative error from 0 to below 1, such as 0.001, not {tolerance!r:.40}"
    )


def _text(value: object) -> str:
    if isinstance(value, str):
        return mend(value)
    if isinstance(value, int) and not isinstance(value, bool):
        return str(Decimal(value))  # `str` itself refuses a long integer
    return str(value) if isinstance(value, Numeric) else ""


def _gold_text(gold: object) -> str:
    text = _text(gold)
    if len(text) > RESPONSE_CHARACTERS:
        return text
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

    def reads(text: str) -> bool:
        try:
            nodes = walk(read_answer(text, gold).tree)
        except UnreadableError:
            return False
        except TooLargeError:
            return " " not in text[:EXPRESSION_CHARACTERS].strip()
        words = [node.text for node in nodes if isinstance(node, Words)]
        wanted = [node.text for node in walk(tree) if isinstance(node, Words)]
        longest = max((len(text.split()) for text in wanted), default=int(is_words))
        return all(len(text.split()) <= longest + bool(longest) for text in words)

    several = isinstance(tree, Listing) or (type(tree) is Group and tree.name in ("{}", "solution"))
    return Wanted(several, is_words, isinstance(tree, Measure), reads)


def _judge(
    gold_text: str, gold: Answer, text: str, tolerance: Fraction | None
) -> tuple[Verdict, str]:
    try:
        given = gold if text == gold_text else read_answer(text, gold)
        if has_two_readings(gold_text):
            gold = read_answer(gold_text, given)
        reason = _differ(gold, given, Comparison(tolerance))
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


def _differ(gold: Answer, given: Answer, comparison: Comparison) -> str | None:
    if gold == given:
        return None
    letters = [answer.choice or letter_of(answer.tree) for answer in (gold, given)]
    if letters[0] and letters[1] and (gold.choice or given.choice or letters[0] in "ABCDE"):
        if letters[0].upper() != letters[1].upper():
            return "the choices differ"
        if not (gold.choice and given.choice):
            return None
    if gold.clock and given.clock:
        reason = clocks_differ(gold.clock, given.clock)
        are_ratios = isinstance(gold.tree, Group) and isinstance(given.tree, Group)
        if reason and are_ratios and not comparison.differ(gold.tree, given.tree):
            raise UndecidedError("the two are equal as ratios, but not as times of day")
        if reason or not are_ratios or gold.clock.half_known or given.clock.half_known:
            return reason
    if isinstance(gold.tree, Clock) and isinstance(given.tree, Number):  # 9 for 9 a.m.
        return (
            clocks_differ(gold.tree, Clock(0, False))
            if given.tree == number(12)
            else (
                None
                if given.tree.value * 3600 == gold.tree.seconds % 43200 != 0
                else "the times differ"
            )
        )
    return _with_logarithms(gold.tree, _in_letters_of(gold, given), comparison)


def _in_letters_of(gold: Answer, given: Answer) -> Node:
    """A letter that is declared to be any integer, or any constant, may go by another name."""
    if not gold.domains and not given.domains:
        return given.tree
    old = sorted(symbols(given.tree) - symbols(gold.tree))
    new = sorted(symbols(gold.tree) - symbols(given.tree))
    free = [name for name in old if name in given.domains]
    declared = [name for name in new if name in gold.domains]
    old, new = free or old, declared or new
    renaming = (
        dict(zip(old, new, strict=True)) if len(old) == len(new) and (free or declared) else {}
    )
    for name, domain in given.domains.items():
        if gold.domains.get(renaming.get(name, name), domain) != domain:
            raise UndecidedError(f"the gold and the answer give {name} different domains")
    return substitute(given.tree, {name: Symbol(other) for name, other in renaming.items()})


def _with_logarithms(gold: Node, given: Node, comparison: Comparison) -> str | None:
    """A logarithm without a base is to base 10. If only base e makes the two equal, who knows?"""
    if not any(map(_lacks_base, walk(gold, given))):
        return comparison.differ(gold, given)

    def with_base(node: Node) -> Node:
        return node.with_parts((*node.parts, number(10))) if _lacks_base(node) else node

    reason = comparison.differ(rewrite(gold, with_base), rewrite(given, with_base))
    if reason and not comparison.differ(gold, given):
        raise UndecidedError("the two are equal only if log is the natural logarithm")
    return reason


def _lacks_base(node: Node) -> bool:
    return type(node) is Call and node.name == "log" and len(node.items) == 1
