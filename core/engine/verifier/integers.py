"""Checks powers, and facts about the factors and digits of a whole number."""

from math import isqrt

from core.common import limits
from core.common.exact import Exact
from core.engine.model.graph import OperationKind as Op


def integer_function_holds(kind: Op, a: Exact, b: Exact, output: Exact) -> bool:
    """Say whether a function of `a`, or of `a` and `b`, has some value."""
    if b % 1:
        return False
    if kind is Op.POWER:
        size = max(abs(a.numerator), a.denominator).bit_length() - 1
        if size * abs(int(b)) > limits.VALUE_BITS or a == 0 >= b:
            return False
        raised = a ** abs(int(b))
        return bool(output == raised if b >= 0 else output * raised == 1)
    if a % 1 or not 1 <= a <= limits.FACTORED:
        return False
    places = [10**n for n in range(int(a).bit_length()) if 10**n <= a]
    if kind is Op.DIGIT_SUM:
        return bool(output == sum(a // place % 10 for place in places))
    if kind is Op.PLACE_VALUE:
        return [b * place for place in places if a // place % 10 == b] == [output]
    small = [n for n in range(1, isqrt(int(a)) + 1) if a % n == 0]
    factors = sorted({*small, *(int(a) // n for n in small)})
    if kind in (Op.FACTOR_COUNT, Op.FACTOR_SUM):
        return output == (len(factors) if kind is Op.FACTOR_COUNT else sum(factors))
    primes = list[int]()
    for factor in factors[1:]:
        if all(factor % prime for prime in primes):
            primes.append(factor)
    return bool(primes) and output == (sum(primes) if kind is Op.PRIME_FACTOR_SUM else primes[-1])
