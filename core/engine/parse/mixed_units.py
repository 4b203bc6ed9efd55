"""Makes one number of an amount in mixed units: "1 hour and 20 minutes" is 80 minutes."""

from fractions import Fraction

from core.common.errors import Span
from core.engine.lexicon import Lexicon
from core.engine.model.statements import Number
from core.engine.parse.tokens import Token
from core.engine.units import Unit


def with_mixed_units_joined(tokens: list[Token], lexicon: Lexicon) -> list[Token]:
    """Return a sentence's tokens, with each amount in mixed units as a number and its unit."""
    at = 0
    while at + 3 < len(tokens):
        joined = "UNIT" in tokens[at + 1].values and _joined(tokens, at, lexicon)
        if joined:
            end, number, unit = joined
            tokens = [*tokens[:at], number, unit, *tokens[end:]]
        else:
            at += 1
    return tokens


def _joined(tokens: list[Token], at: int, lexicon: Lexicon) -> tuple[int, Token, Token] | None:
    """Join the amount at a position to the next, and also return where the two end."""
    words = [token.text.lower() for token in tokens]
    whole, large = _value(tokens[at]), lexicon.units.by_word.get(words[at + 1])
    if not (whole and large) or whole % 1 or whole < 0 or large.family == "coin":
        return None
    is_last = at + 4 == len(tokens) or "UNIT" not in tokens[at + 4].values
    if words[at + 2 : at + 4] == ["and", "a half"] and is_last:  # "an hour and a half"
        number = _number(tokens[at : at + 3], whole + Fraction(1, 2))
        return at + 4, number, _unit(tokens[at + 3], large)
    second = at + 2 + (words[at + 2] in ("and", ","))
    if second + 1 >= len(tokens) or second > at + 2 and _lists_amounts(words, at, lexicon):
        return None
    is_inches = words[second + 1] == "in" and words[at + 1] == "ft"
    small = lexicon.units.by_word.get("inches" if is_inches else words[second + 1])
    part = _value(tokens[second]) if "NUMBER" in tokens[second].values else None
    if part is None or small is None or not 0 < _ratio(small, large) < 1:
        return None
    if not 0 <= (share := part * _ratio(small, large)) < 1:
        return None
    # Money is told in its larger unit, and anything else in its smaller.
    unit = large if large.family == "money" else small
    value = (whole + share) * _ratio(large, unit)
    return second + 2, _number(tokens[at : second + 1], value), _unit(tokens[second + 1], unit)


def _lists_amounts(words: list[str], at: int, lexicon: Lexicon) -> bool:
    """Say whether "2 m and 50 cm" may be two amounts, as it is after "between" or in a list."""
    is_listed = at > 1 and words[at - 1] == "," and words[at - 2] in lexicon.units.by_word
    is_listing = words[at + 2] == "," and words[at + 5 : at + 6] in ([","], ["and"])
    is_paired = any(word in lexicon.nouns.members("of_several_amounts") for word in words)
    return is_listed or is_listing or is_paired


def _value(token: Token) -> Fraction | None:
    number = token.values.get("NUMBER", (None,))[0]
    is_one = token.text.lower() in ("a", "an")
    return number.value if isinstance(number, Number) else Fraction(1) if is_one else None


def _ratio(unit: Unit, other: Unit) -> Fraction:
    """Return how many of another unit a unit is, or -1 if they are not parts of one system."""
    ratio = unit.scale.factor / other.scale.factor
    is_alike = unit.family == other.family and unit.scale.dimension == other.scale.dimension
    return ratio if is_alike and 1 in (ratio.numerator, ratio.denominator) else Fraction(-1)


def _number(tokens: list[Token], value: Fraction) -> Token:
    span = Span(tokens[0].start, tokens[-1].end)
    text = " ".join(token.text for token in tokens)
    return Token(text, *span, {"NUMBER": (Number(value, span),)}, ("NUMBER",))


def _unit(token: Token, unit: Unit) -> Token:
    values = {"UNIT": (unit.singular,), "NOUNS": (unit.singular,)}
    return token._replace(values=values, terminals=tuple(values), word="")
