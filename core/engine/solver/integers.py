"""Powers, and the functions of a whole number: its factors and its digits."""

from collections import Counter
from fractions import Fraction
from math import prod

from core.common import limits
from core.common.errors import Code, RefusalError, unsupported
from core.common.exact import Exact, narrowed
from core.engine.model.graph import Operation
from core.engine.model.graph import OperationKind as Op


def integer_function(operation: Operation, inputs: list[Exact]) -> Exact:
    """Evaluate one of the `INTEGER_FUNCTIONS`, or refuse where it has no value."""
    kind, first, last = operation.kind, inputs[0], inputs[-1]
    undefined = unsupported(f"the {kind.replace('_', ' ')} of this", operation.span)
    if last.denominator != 1:
        raise undefined
    if kind is Op.POWER:
        if not first and last <= 0:
            raise undefined
        bits = max(first.numerator.bit_length(), first.denominator.bit_length())
        if (bits - 1) * abs(int(last)) > limits.VALUE_BITS:
            raise RefusalError(Code.TOO_LARGE, "this power has too many digits", operation.span)
        return narrowed(Fraction(first) ** int(last))
    if first.denominator != 1 or first < 1:
        raise undefined
    if first > limits.FACTORED:
        raise RefusalError(Code.TOO_LARGE, f"this is more than {limits.FACTORED:,}", operation.span)
    digits = [int(digit) for digit in str(first)[::-1]]
    if kind is Op.DIGIT_SUM:
        return sum(digits)
    if kind is Op.PLACE_VALUE:
        if digits.count(int(last)) != 1:
            raise undefined
        return int(last * 10 ** digits.index(int(last)))
    primes = _factorized(int(first))
    if kind is Op.FACTOR_COUNT:
        return prod(times + 1 for times in primes.values())
    if kind is Op.FACTOR_SUM:
        return prod(sum(p**n for n in range(times + 1)) for p, times in primes.items())
    if not primes:
        raise undefined
    return sum(primes) if kind is Op.PRIME_FACTOR_SUM else max(primes)


def _factorized(number: int) -> Counter[int]:
    """Return each prime factor of a number with its multiplicity, by trial division."""
    primes, trial = Counter[int](), 2
    while trial * trial <= number:
        if number % trial:
            trial += 1
        else:
            primes[trial] += 1
            number //= trial
    if number > 1:
        primes[number] += 1
    return primes
