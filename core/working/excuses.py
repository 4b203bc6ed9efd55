"""The innocent readings of an equation that is false as it stands. Each excuse is one of them."""

import operator
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import product

from core.grading.vocabulary import UNITS
from core.working.context import Context, conversions
from core.working.equations import Equation
from core.working.sides import NEGLIGIBLE, Piece, Side, value_of
from core.working.tokens import Kind
from core.working.vocabulary import CUES, EMPTY

_ESTIMATE = Fraction(1, 4)  # how far off, as a share, a round number after "≈" may be
_CLOSE_ESTIMATE = Fraction(1, 100)  # and any other
_NEAR_MISS = Fraction(1, 7)  # of a sum of unlike things, such as 10 boys + 11 girls = 20
_PI_ERROR = Fraction(1, 600)  # a little more than that of 3.14
_MOST_ROUNDED = 8  # decimals in one equation; past that, their errors are not worked out
_BASES = range(2, 17)
_SHARE = re.compile(r"n%|n/n|F ?\{n\} ?\{n\}")  # the shapes of 5%, 1/2 and \frac{1}{2}
_ASKED = re.compile(r"[^.=\n]{0,20}\?")  # what follows the 5 of "Is 2 + 2 = 5 right?"
_MODULO = re.compile(r"\W*(?:q?quad|text)?\W*[pb]?mod")  # and that of "2 + 3 = 5 (mod n)"
_FORMULA_END = re.compile(r"(?:\\[A-Za-z]+|[^A-Za-z]|\b[a-z]\b)*+\Z")  # the "$x = " of "if $x = "


@dataclass(frozen=True)
class Doubt:
    """An equation whose sides have different values, and what is known round it."""

    equation: Equation
    context: Context
    left: Fraction
    right: Fraction

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.equation.left, self.equation.right

    @property
    def sentence(self) -> str:
        return self.context.sentence(self.equation.span)

    def agrees(self, value: Fraction | None) -> bool:
        """Say whether the right side would be right if the left had this value."""
        return value is not None and _shows(self.equation.right, value)


def is_excused(doubt: Doubt) -> bool:
    """Say whether any innocent reading makes an equation true, or no claim at all."""
    return any(excuse(doubt) for excuse in _EXCUSES)


def _shows(side: Side, value: Fraction) -> bool:
    """Say whether a side has a value, or is a number that it rounds to, up or down."""
    if not side.pieces or side.is_calculation:
        return value in side.readings()
    unit = _last_place(side.numbers[0].text)
    scale = side.pieces[-1].multiplier or 1
    return any(abs(value / n - bare) < unit for bare in side.readings()[-1:] for n in (scale, 1))


def _last_place(number: str) -> Fraction:
    """Return the unit of a number's last digit. A mixed number is exact."""
    if not re.fullmatch(r"[\d.]+", number):
        return NEGLIGIBLE
    return Fraction(1, 10 ** len(number.partition(".")[2]))


def _is_rounded(doubt: Doubt) -> bool:
    """Allow 10/3 = 3.33, 17/5 = 3 with something over, and 0.67 * 300 = 200."""
    left, right = doubt.sides
    error = abs(doubt.left - doubt.right)
    if doubt.agrees(doubt.left) or error < abs(doubt.left) * NEGLIGIBLE:
        return True
    if not left.is_calculation and _shows(left, doubt.right):
        return True
    rough = [(left, p) for p in left.pieces if _is_rough(p.token.text, doubt.context)]
    rough += [(right, p) for p in right.pieces if "." in p.token.text or p.token.text == r"\pi"]
    if "π" in left.shape and "π" in right.shape:
        rough = [(side, piece) for side, piece in rough if piece.token.text != r"\pi"]
    return len(rough) > _MOST_ROUNDED or error < sum(_leeway(*pair) for pair in rough)


def _is_rough(number: str, context: Context) -> bool:
    return number == r"\pi" or number in context.rounded or bool(CUES.rounded.search(number))


def _leeway(side: Side, rough: Piece) -> Fraction:
    """Return how much a side changes when one number moves by a unit in its last place."""
    text = rough.token.text
    step = _PI_ERROR if text == r"\pi" else _last_place(text)
    moved = side.value(lambda piece: f"({text} + {step})" if piece is rough else None)
    return Fraction(0) if moved is None else abs(moved - (side.value() or 0))


def _is_estimate(doubt: Doubt) -> bool:
    """Allow 49 * 21 ≈ 1000."""
    if doubt.equation.sign != "≈" and not CUES.estimate.search(doubt.sentence):
        return False
    is_round = doubt.right % 10 == 0 or doubt.equation.right.is_calculation
    allowed = _ESTIMATE if is_round else _CLOSE_ESTIMATE
    return abs(doubt.left - doubt.right) <= allowed * abs(doubt.left)


def _has_remainder(doubt: Doubt) -> bool:
    """Allow 17 ÷ 5 = 5 * 3 + 2."""
    left, right = doubt.sides
    is_division = re.fullmatch("n ?[/÷] ?n", left.shape) and len(right.terms) == 2
    return bool(is_division) and doubt.right == left.part(0, 1).value()


def _has_sign_in_words(doubt: Doubt) -> bool:
    """Allow $5 - $8 = $3 lost, and an accountant's (3)."""
    is_signed = CUES.unsigned.search(doubt.sentence) or doubt.equation.right.shape == "(n)"
    return doubt.left < 0 and doubt.right == -doubt.left and bool(is_signed)


def _is_average(doubt: Doubt) -> bool:
    """Allow "the average is 4 + 5 + 6 / 3 = 5", which lacks only its brackets."""
    left = doubt.equation.left
    if not (re.search("[/÷] ?n$", left.shape) and CUES.averaged.search(doubt.sentence)):
        return False
    return doubt.agrees((left.part(0, -2).value() or Fraction(0)) / len(left.terms))


def _is_running_total(doubt: Doubt) -> bool:
    """Allow 3 + 4 = 7 * 2 = 14, and 2 * 3 = 6 + 4 * 5 = 20."""
    left, right = doubt.sides
    parts = [right.part(0, at) for at in _operators(right)] + right.terms[1:]
    remarks = [at for at, p in enumerate(right.pieces) if p.token.text == "(" and p.token.spaced]
    parts += [right.part(0, at) for at in remarks]
    is_fraction = right.shape == "n/n" and not doubt.equation.is_continued
    if left.is_calculation and not is_fraction and any(_shows(p, doubt.left) for p in parts):
        return True
    return doubt.equation.is_chained and any(map(doubt.agrees, _tails(left, "+-")))


def _has_dash(doubt: Doubt) -> bool:
    """Allow 3 pens - 3 * $2 = $6, pages 10-20 = 11 pages, and 9-5 = 8 hours."""
    left, right = doubt.sides
    if left.pieces[0].token.in_math:
        return False
    if left.shape == "n-n" and right.pieces[-1].label:
        is_range = doubt.left < 0 and doubt.right + doubt.left in (0, 1)
        return is_range or ("hour" in right.nouns and doubt.right + doubt.left == 12)
    return " - " in left.shape and any(map(doubt.agrees, _tails(left, "-")))


def _operators(side: Side) -> list[int]:
    return [at for at, piece in enumerate(side.pieces) if at and piece.token.kind is Kind.OPERATOR]


def _tails(side: Side, signs: str) -> Iterator[Fraction | None]:
    """Yield the value of each calculation that follows one of these signs to the side's end."""
    for at in _operators(side):
        if side.pieces[at].token.text in signs and (tail := side.part(at + 1)).is_calculation:
            yield tail.value()


def _takes_in_amount_before(doubt: Doubt) -> bool:
    """Allow 2 boxes of 6 + 1 = 13, and 5 feet 3 inches + 2 inches = 65 inches."""
    left, before = doubt.equation.left, doubt.equation.before
    if not before or not (other := before.value()):
        return False
    first, last = left.pieces[0], left.pieces[2 if left.shape.startswith("n/n") else 0]

    def joined(sign: str, piece: Piece) -> str:
        """Bracket the other amount with the side's first, which may be a fraction."""
        start = f"(({other}) {sign} " if piece is first else ""
        return start + piece.token.text + (")" if piece is last else "")

    values = [left.value(partial(joined, sign)) for sign in "*+"]
    values += [value_of(f"({other}) {sign} ({doubt.left})") for sign in "*+-/"]
    return doubt.right in values or _is_compound(before.pieces[-1], first)


def _takes_in_amount_after(doubt: Doubt) -> bool:
    """Allow 6/8 = 3 out of 4, and 45 + 45 = 1 hour 30 minutes."""
    right, after = doubt.equation.right, doubt.equation.after
    if not after or not (other := after.value()):
        return False
    joins = operator.mul, operator.truediv, operator.add, lambda a, b: b - a
    is_joined = any(doubt.left == join(doubt.right, other) for join in joins)
    return is_joined or _is_compound(right.pieces[-1], after.pieces[0])


def _is_compound(large: Piece, small: Piece) -> bool:
    """Say whether two amounts make one, as "5 feet 3 inches" do."""
    if len(large.label) > 1 or not (large.unit and small.unit):
        return False
    return any(conversions([large.unit], [small.unit]))


def _is_rescaled(doubt: Doubt) -> bool:
    """Allow 2/5 * 100 = 40%, 3 dozen * $2 = $6, and 2 + 3 million = 5,000,000."""
    left = doubt.equation.left
    scales = {
        piece.multiplier for piece in left.pieces if piece.multiplier and piece.multiplier > 1
    }
    values = [*left.readings(), *(left.readings()[-1] * scale for scale in scales)]
    return any(map(doubt.agrees, values))


def _is_marked_up(doubt: Doubt) -> bool:
    """Allow 50 + 10% = 55, where the percentage is of what comes before."""
    left = doubt.equation.left
    at, value = -1, Fraction(0)
    for term in left.terms:
        if (amount := term.value()) is None:
            return False
        amount *= value if term.shape == "n%" and at > 0 else 1
        value += -amount if at > 0 and left.pieces[at].token.text == "-" else amount
        at += len(term.pieces) + 1
    return doubt.agrees(value)


def _is_share(doubt: Doubt) -> bool:
    """Allow 2/3 = 40 pupils and 1/2 of the class + 3 = 15, where a share stands for its amount."""
    left, right = doubt.sides
    shares = [term for term in left.terms if _SHARE.fullmatch(term.shape)]
    if any("of" in term.pieces[-1].label[:2] for term in shares):
        return True
    if len(shares) < len(left.terms) or not 0 < doubt.left <= 1 or "%" in right.shape:
        return False
    is_fraction = [n.text for n in left.numbers] == [*map(str, doubt.left.as_integer_ratio())]
    is_amount = bool(right.nouns) or (is_fraction and not right.is_calculation)
    return (is_amount and doubt.right > 1) or (is_fraction and bool(left.nouns))


def _is_converted(doubt: Doubt) -> bool:
    """Allow 3 * 20 minutes = 1 hour, 4 * 25 = $1, and 5 miles * 2 = 16 km."""
    left, right = doubt.sides
    words = [word for p in (*left.pieces, *right.pieces) for word in (*p.label, p.currency)]
    names = [part for word in words if word in UNITS for part in UNITS[word].name.split("_per_")]
    named = {UNITS[name] for name in (*words, *names) if name in UNITS}  # mph names the hour
    if right.pieces[-1].currency == "$" and "dollar" not in left.nouns:
        named.add(UNITS["cent"])
    if "π" in left.shape + right.shape and UNITS["°"] in named:
        return True
    own = {*conversions(named, named)}
    factors = {*conversions(named, named | doubt.context.units)}
    factors |= {a * b for a in own for b in own} | {a**3 for a in own}  # km/h to m/s, and volumes
    for value, factor in product(left.readings(), factors):
        is_rough = "." in right.text or 1 not in factor.as_integer_ratio()
        if doubt.right == value * factor or (is_rough and doubt.agrees(value * factor)):
            return True
    return False


def _is_unit_ratio(doubt: Doubt) -> bool:
    """Allow 8 miles / 1 hour = 1, which sets up a conversion factor."""
    left, right = doubt.sides
    is_ratio = len(left.numbers) == 2 and re.search("[/F]", left.shape)
    kinds = {piece.nouns for piece in left.pieces if piece.nouns}
    return right.text == "1" and not right.nouns and bool(is_ratio) and len(kinds) == 2


def _adds_unlike_things(doubt: Doubt) -> bool:
    """Allow 2 cows + 3 hens = 14 legs, 2 feet + 6 inches = 30 inches, and 2 parts + 1 part = 12."""
    for side, other in (doubt.sides, doubt.sides[::-1]):
        if len(side.terms) == 1:
            continue
        units = {piece.unit for piece in side.pieces if piece.unit and not piece.multiplier}
        amounts = [term for term in side.terms if term.nouns and not re.search("[*÷%]", term.shape)]
        shared = frozenset.intersection(*(term.nouns for term in amounts)) if amounts else None
        is_kept = shared is None or bool(shared & other.nouns or (shared and units))
        if any(conversions(units, units)) or not (is_kept or _is_near_miss(doubt)):
            return True
    return False


def _is_near_miss(doubt: Doubt) -> bool:
    """Say whether a plain sum is off by so little that no weighing of its terms explains it."""
    left, right = doubt.sides
    if re.search("[^n+ ]", left.shape) or any(p.unit for p in (*left.pieces, *right.pieces)):
        return False
    least = min(term.value() or 0 for term in left.terms)
    return abs(doubt.left - doubt.right) < min(least, _NEAR_MISS * doubt.left)


def _counts_other_things(doubt: Doubt) -> bool:
    """Allow 2 * 3 boxes = 72 eggs, and 2 * 3 m = 12, whose m may be a variable."""
    left, right = doubt.sides
    if left.nouns & right.nouns:
        return False
    if any(re.fullmatch("[b-z]", word) for piece in left.pieces for word in piece.label[:1]):
        return True
    last = left.pieces[-1]
    is_counted = last.nouns and last.nouns == left.nouns and not last.unit
    ratio = doubt.right / doubt.left if doubt.left else doubt.right
    return bool(is_counted and ratio) and 1 in ratio.as_integer_ratio()


def _is_in_other_notation(doubt: Doubt) -> bool:
    r"""Allow 7 + 1 = 10 in base 8, 1.200 + 300 = 1.500, and 4\frac{1}{2} = 2 as a product."""
    left, right = doubt.sides
    rewrites: list[Callable[[Piece], str | None]] = [_without_points, _apart]
    if doubt.context.has_bases:
        rewrites += [partial(_in_base, base) for base in _BASES]
    return any(
        {doubt.left, left.value(rewrite)} & {doubt.right, right.value(rewrite)} - {None}
        for rewrite in rewrites
    )


def _without_points(piece: Piece) -> str | None:
    text = piece.token.text
    return text.replace(".", "") if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text) else None


def _apart(piece: Piece) -> str | None:
    return f"({piece.token.text})" if piece.token.text.isdigit() else None


def _in_base(base: int, piece: Piece) -> str | None:
    if piece.token.kind is not Kind.NUMBER:
        return None
    with suppress(ValueError):
        return str(int(piece.token.text, base))
    return "?"  # which cannot be read


def _uses_own_operation(doubt: Doubt) -> bool:
    """Allow 2 * 3 = 11 where the problem defines *, and a box that is worked on as a function.

    LaTeX has other signs for times, so there the * of 2 * 3 = 2^3 + 3 is taken to be defined.
    """
    left, right = doubt.sides
    if r"\boxed" in left.span.of(doubt.context.response):
        return True
    is_expanded = right.is_calculation and right.pieces[0].token.in_math
    is_starred = "*" in doubt.equation.span.of(doubt.context.response)
    return is_starred and (doubt.context.has_own_operation or is_expanded)


def _ends_in_exclamation(doubt: Doubt) -> bool:
    """Allow 3 + 4 = 7!"""
    right = doubt.equation.right
    return right.shape.endswith("!") and _shows(right.part(0, -1), doubt.left)


def _is_modular(doubt: Doubt) -> bool:
    """Allow 5 * 3 = 1 where the modulus is 7, and 11 + 3 = 2 on a clock."""
    if _MODULO.match(doubt.context.sequel(doubt.equation.span, 1)):
        return True
    error = doubt.left - doubt.right
    return any(n > 1 and error.numerator % n == 0 for n in doubt.context.moduli)


def _is_not_asserted(doubt: Doubt) -> bool:
    """Allow "if 2 + 2 = 5", "he wrote 2 + 2 = 5" and "2 + 2 = 5, which is false"."""
    span, context = doubt.equation.span, doubt.context
    lead, result = context.lead(span), doubt.equation.right.pieces[-1]
    is_counted = result.currency or not EMPTY.issuperset(result.label[:1])
    return bool(
        _ASKED.match(context.response, span.end)
        or CUES.supposed.search(_FORMULA_END.sub(" ", lead, count=1))
        or CUES.reported.search(lead)
        or (CUES.quoted.search(lead) and not is_counted)
        or CUES.rejected.search(context.sequel(span, 2))
    )


def _is_corrected(doubt: Doubt) -> bool:
    """Allow 6 * 7 = 48 if further on comes "I made a mistake: it is 42"."""
    return doubt.context.is_corrected(doubt.equation.span, doubt.left)


_EXCUSES = (
    _is_rounded,
    _is_estimate,
    _has_remainder,
    _has_sign_in_words,
    _is_average,
    _is_running_total,
    _is_rescaled,
    _is_marked_up,
    _is_share,
    _has_dash,
    _takes_in_amount_before,
    _takes_in_amount_after,
    _adds_unlike_things,
    _counts_other_things,
    _is_converted,
    _is_unit_ratio,
    _is_in_other_notation,
    _uses_own_operation,
    _ends_in_exclamation,
    _is_modular,
    _is_not_asserted,
    _is_corrected,
)
