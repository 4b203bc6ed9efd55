"""Decides whether two amounts answer a word problem alike, given what its question asks for.

`check`, `audit`, `coverage` and the lanes all call `judge`. docs/solving.md states its rules.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from operator import attrgetter

from core.engine.units import COUNT, Scale
from core.expr.errors import TooLargeError, UndecidedError, UnreadableError, retry_on_new_stack
from core.grading.extract.extraction import NoAnswerError
from core.grading.grader import Grade, Verdict, amount_in, grade
from core.grading.inputs import Numeric, as_text
from core.grading.judge.amounts import DOZEN, PERCENT, Amount, NotOneAmountError
from core.grading.judge.question import Question, words_of
from core.grading.read.notations import Clock

Claim = str | Numeric | None

_CENT = Fraction(1, 100)
_SHORT = 10**4  # a decimal of up to four places is short: nobody needs to round 0.0625
_FLOAT_ERROR = Fraction(1, 10**15)  # relative: a float holds 15 digits
_MOST_FLOAT_ERROR = Fraction(1, 10**7)  # so that a large number still has to be right in full
# Words of a label that say nothing of what is counted.
_FILLERS = words_of(
    "a all altogether animal apiece are cubic different each exactly in item left more now object "
    "of old only over people per piece remain remaining square the them thing time total unit"
)
_ARITHMETIC = re.compile(r"[0-9] ?(?:[-+*×÷^]|\\times|\\cdot|\\div) ?[0-9]")  # it may be copied
_LABELS_DIFFER = "the numbers agree, but their labels do not"
_TEMPERATURES = ({"c", "celsius"}, {"f", "fahrenheit"})


@dataclass(frozen=True)
class Ruling(Grade):
    """A grade that also says whether the two agree only once one is rounded."""

    rounded: bool = False


def judge(problem: str, answer: Amount, claim: Amount | Claim) -> Ruling:
    """Say whether a claim gives a problem's answer. Bad content never raises.

    `answer` is the engine's proved answer or, where there is none, the problem's key. `claim` is a
    key, a number, a quantity or a model's whole response. `incorrect` is said only of one amount.

    >>> from core.grading.judge import read_amount
    >>> judge("Bo is 84 inches tall. How tall is he, in feet?", read_amount("7"), "84 in").verdict
    <Verdict.CORRECT: 'correct'>
    """
    try:
        return retry_on_new_stack(_judge, Question(problem, answer), answer, claim)
    except TooLargeError as error:
        return Ruling(Verdict.UNDECIDED, None, str(error))


def read_key(problem: str, key: Claim) -> Amount:
    """Read a key as `judge` would. Raise UnreadableError or TooLargeError if it is no amount."""
    question, text = Question(problem), as_text(key, "key").strip()
    try:
        return retry_on_new_stack(lambda: question.read(_answer_in(text, question)))
    except NoAnswerError:
        raise NotOneAmountError from None


def _judge(question: Question, answer: Amount, claim: Amount | Claim) -> Ruling:
    if isinstance(claim, Amount):
        text = claim.written
    else:
        try:
            text = _answer_in(question.spelled_out(as_text(claim, "claim").strip()), question)
        except NoAnswerError as error:
            return Ruling(Verdict.NO_ANSWER, None, str(error))
    try:
        # A key that was read before the problem was solved may name a unit of the proof.
        is_stale = not words_of(text.lower()).isdisjoint(question.defined)
        claimed = claim if isinstance(claim, Amount) and not is_stale else question.read(text)
        return _compare(question, question.localised(answer), question.localised(claimed))
    except UnreadableError as error:
        return Ruling(Verdict.UNREADABLE, text, str(error))
    except UndecidedError as error:
        return Ruling(Verdict.UNDECIDED, text, str(error))


def _answer_in(text: str, question: Question) -> str:
    """Return the answer in a text, which may be all answer or a whole response."""
    if choice := question.chosen(text):
        return choice
    with suppress(UnreadableError, TooLargeError):
        is_bare = "box" not in text and text[-1:] != "." and not _ARITHMETIC.search(text)
        if is_bare and question.read(text):
            return text
    found = amount_in(text, question.text)
    return question.chosen(found) or found


def _compare(question: Question, answer: Amount, claim: Amount) -> Ruling:
    """Compare two amounts exactly, and then as one rounded from the other."""

    def ruling(agrees: bool, rounded: bool = False) -> Ruling:
        verdict = Verdict.CORRECT if agrees else Verdict.INCORRECT
        reason = f"the amounts {'agree' if agrees else 'differ'}"
        return Ruling(verdict, claim.written, reason, rounded)

    if answer.clock and answer.is_proved and (claim.clock or claim.unit is None):
        return ruling(_is_same_time(answer.clock, claim))
    if answer.value is None or claim.value is None:
        found = grade(answer.written, rf"\boxed{{{claim.written}}}")
        return Ruling(found.verdict, claim.written, found.reason)
    if answer.remainder is not None or claim.remainder is not None:
        return ruling(_same_division(question, answer, claim))
    pairs = list(_in_like_units(question, answer, claim))
    is_equal = any(ours.size == theirs.size for ours, theirs in pairs)
    if is_equal or any(_agree_rounded(question, *pair) for pair in pairs):
        if not _counts_the_same(question, answer, claim):
            raise UndecidedError(_LABELS_DIFFER)
        return ruling(True, rounded=not is_equal)
    if answer.number == claim.number and _is_unit_open(question, answer, claim):
        raise UndecidedError(_LABELS_DIFFER)
    return ruling(False)


def _is_same_time(time: Clock, claim: Amount) -> bool:
    """Tell whether a claim is a time of day. It may leave out "p.m.", or the ":00" of 4:00."""
    if claim.clock is None:
        is_hour = claim.value in range(1, 13)
        return is_hour and time.agrees_with(Clock(int(claim.number) * 3600, half_known=False))
    return time.agrees_with(claim.clock)


def _in_like_units(
    question: Question, answer: Amount, claim: Amount
) -> Iterator[tuple[Amount, Amount]]:
    """Yield the two in units of one kind, once for each unit that a bare number may be in."""
    for ours, theirs in _with_units(question, answer, claim):
        if ours.scale.dimension != theirs.scale.dimension:
            # "How far does she run each hour?" is answered in miles, and in miles per hour.
            is_open = answer.unit is None and not question.asked
            is_implied = is_open or theirs.per in question.periods
            if theirs.per == COUNT or (ours.per == COUNT and is_implied):
                ours, theirs = replace(ours, per=COUNT), replace(theirs, per=COUNT)
        if ours.scale.dimension == theirs.scale.dimension:
            yield ours, theirs


def _with_units(question: Question, answer: Amount, claim: Amount) -> list[tuple[Amount, Amount]]:
    """Give each side a unit, in every way that the question allows."""
    if answer.unit is None and question.asked and answer.per == COUNT:
        answer = replace(answer, per=question.asked.per)
    if claim.unit is None and answer.unit is None:
        unit = _usual_unit(question)
        return [(answer.in_unit(unit), claim.in_unit(unit))]
    if claim.unit is None:
        return [(answer, claim.in_unit(unit)) for unit in _units_of_claim(question, answer)]
    if _is_count(question, answer) and claim.unit not in (COUNT, DOZEN):
        # The engine may count what is also a unit, and "How many grapes?" may be keyed in pounds.
        text = question.text if answer.unit else question.story
        is_named = any(unit.scale == claim.unit for unit in question.units_in(text))
        return [(answer.in_unit(claim.unit), claim)] if is_named and claim.unit != PERCENT else []
    if answer.unit is None:
        return [(answer.in_unit(unit), claim) for unit in _units_of_key(question, answer, claim)]
    return [(answer, claim)]


def _is_count(question: Question, answer: Amount) -> bool:
    """Tell whether the answer counts things, and does not measure them."""
    if answer.unit is None:
        return question.counts_things
    return answer.unit == COUNT and bool(answer.words)


def _is_unit_open(question: Question, answer: Amount, claim: Amount) -> bool:
    """Tell whether the answer might be in the claim's unit, though nothing says that it is."""
    if claim.unit in (None, COUNT, DOZEN):
        return False
    if answer.unit is None and not question.counts_things:
        has_main = any(
            question.is_money(u.scale) and u.scale.factor == 1 for u in question.mentioned
        )
        return not question.asked and not (question.is_money(claim.unit) and has_main)
    return answer.unit in (None, COUNT)


def _usual_unit(question: Question) -> Scale:
    """Return the unit of two bare numbers. It matters only to how they may be rounded."""
    if question.asked:
        return question.asked.unit or COUNT
    money = (unit.scale for unit in question.told if unit.family == "money")
    return COUNT if question.counts_things else max(money, key=attrgetter("factor"), default=COUNT)


def _units_of_claim(question: Question, answer: Amount) -> list[Scale]:
    """List the units of a bare claim: the one asked for, or else any that the story uses."""
    unit, asked = answer.unit or COUNT, question.asked and question.asked.unit
    if PERCENT in (unit, asked) and not unit.dimension:
        return [PERCENT, COUNT]
    if asked and asked.dimension == unit.dimension:
        return [asked]
    if not unit.dimension:
        return [unit]
    told = [question.local(found.scale) for found in question.told if found.family != "coin"]
    units = [unit, *(other for other in told if other.dimension == unit.dimension)]
    if question.is_money(unit):
        is_change = abs(answer.number * unit.factor) < 1 or _has_change(question)
        units += _denominations(unit) if is_change else []
    return units


def _units_of_key(question: Question, key: Amount, claim: Amount) -> list[Scale]:
    """List the units of a bare key: the one asked for, or else those that the story names."""
    unit, asked = claim.unit or COUNT, question.asked
    if unit == PERCENT:
        return list(_units_of_percentage(key.number, asked is not None and asked.unit == PERCENT))
    if asked and asked.unit:
        return [asked.unit]
    if not unit.dimension:
        return [COUNT]
    named = [question.local(found.scale) for found in question.mentioned if found.family != "coin"]
    if question.is_money(unit) and _has_change(question):
        # Among coins and cents alone, a key of 75 is seldom $75, but one of 0.75 is in dollars.
        main, change = _denominations(unit)
        named += [change] if key.number.denominator == 1 else [main, change]
    powers = (COUNT.times(scale, power) for scale in named for power in (1, 2, 3))
    like = [scale for scale in powers if scale.dimension == unit.dimension]
    if like or question.told:
        return like
    return _denominations(unit) if question.is_money(unit) else [unit]  # nothing speaks against it


def _units_of_percentage(key: Fraction, is_asked: bool) -> Iterator[Scale]:
    """Yield the units in which a key is a percentage: 25 and 0.25 may both be 25%."""
    if abs(key) <= 1 or key.denominator > 1:
        yield COUNT
    if abs(key) >= 1 or is_asked:
        yield PERCENT


def _has_change(question: Question) -> bool:
    """Tell whether the story names cents, pence or coins."""
    units = question.mentioned
    return any(question.is_money(unit.scale) and unit.scale.factor < 1 for unit in units)


def _denominations(money: Scale) -> list[Scale]:
    """Return a currency's main unit and its hundredth."""
    return [Scale(Fraction(1), money.dimension), Scale(_CENT, money.dimension)]


def _counts_the_same(question: Question, answer: Amount, claim: Amount) -> bool:
    """Tell whether what the claim counts, if it says, is what the answer or the question does."""
    if all(scale & (answer.words | claim.words) for scale in _TEMPERATURES):
        return False
    nouns, own = (words_of(" ".join(amount.words - _FILLERS)) for amount in (claim, answer))
    if claim.unit not in (None, COUNT) or not nouns or not answer.words:
        return True
    return not nouns.isdisjoint(question.names | own)


def _agree_rounded(question: Question, answer: Amount, claim: Amount) -> bool:
    """Tell whether the claim is the answer rounded, or a key is the claim rounded."""
    if _is_rounded(question, claim, answer):
        return True
    return not answer.is_proved and _is_rounded(question, answer, claim, is_true=False)


def _is_rounded(question: Question, rounded: Amount, exact: Amount, is_true: bool = True) -> bool:
    """Tell whether one amount is another rounded, for a reason.

    `is_true` says that the exact amount is the answer, and not just what a model claims.
    """
    unit, written, step = rounded.unit or COUNT, rounded.number, rounded.step
    value = exact.size / rounded.scale.factor
    error = abs(written - value)

    def rounds_at(step: Fraction) -> bool:
        return (written / step).denominator == 1 and error <= step / 2

    if asked := question.rounding_step(value, unit):
        return rounds_at(asked)
    if question.asks_to_round:
        return rounds_at(step or Fraction(1))
    if question.is_money(unit) and written and rounds_at(_CENT / unit.factor):
        return True
    may_be_float = not (_is_short(written) and _is_short(value))
    if may_be_float and error <= min(_FLOAT_ERROR * abs(value), _MOST_FLOAT_ERROR):
        return True
    if step is None or error > step / 2 or (abs(written) < 10 * step and step > _CENT):
        return False  # a lone digit, as in 0.5, is too coarse to stand for 5/11
    ratio = exact.scale.factor / rounded.scale.factor
    if 1 not in (ratio.numerator, ratio.denominator):
        return True  # between systems, as from feet to metres, everyone rounds
    # A key in halves or tenths is far likelier exact than a rounding of some stranger fraction.
    is_likely = is_true or written.denominator > min(value.denominator, 10)
    return is_likely and not _is_short(value)


def _is_short(value: Fraction) -> bool:
    return _SHORT % value.denominator == 0


def _same_division(question: Question, answer: Amount, claim: Amount) -> bool:
    """Compare two amounts, of which at least one is a quotient with a remainder."""
    if answer.remainder is not None and claim.remainder is not None:
        return (answer.number, answer.remainder) == (claim.number, claim.remainder)
    division, other = (claim, answer) if answer.remainder is None else (answer, claim)
    quotient, remainder, value = division.number, division.remainder or 0, other.number
    divisors = [number for number in question.numbers if number > remainder]
    if value == quotient and not remainder:
        return True
    if any(value == quotient + Fraction(remainder, divisor) for divisor in divisors):
        return True
    if other is claim or not quotient <= value < quotient + 1:
        if other is answer and value == remainder:
            raise UndecidedError("it gives a quotient too, and the question asks for one number")
        return False
    # The answer is a whole share, or has another fraction. Only the story can check the remainder.
    left = {n % d for n in question.numbers for d in question.numbers if d and n // d == quotient}
    if not left:
        raise UndecidedError("the problem does not state the division that leaves this remainder")
    return value == quotient and remainder in left
