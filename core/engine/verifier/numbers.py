"""The verifier's own reading of numbers, written apart from the parser's."""

import re
import unicodedata
from collections.abc import Iterator
from fractions import Fraction

from core.common.errors import Span

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_PARTS = "third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"

_CARDINALS = {word: n for n, word in enumerate(_SMALL.split())} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), 2)
}
_MAGNITUDES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}
_MULTIPLES = {"hundred": 100, "dozen": 12}
_DENOMINATORS = {word: n for n, word in enumerate(_PARTS.split(), 3)} | {
    "half": 2, "halve": 2, "quarter": 4, "twentieth": 20, "hundredth": 100,
}  # fmt: skip
_STEMS: dict[str, int | Fraction] = {
    "twice": 2, "thrice": 3, "doubl": 2, "tripl": 3, "quadrupl": 4, "halv": Fraction(1, 2),
    "no": 0, "none": 0, "once": 1,
}  # fmt: skip
_STEM = re.compile(r"(\w+?)(?:e|es|ed|ing)?")
_PIECE = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?(?:\s*[/⁄]\s*\d+)?|\.\d+|[¼-¾⅐-⅞]|[a-z]+|\S")

# "one", "quarter" and the ordinals are left out: more often than not they are no amount.
_NUMBER_WORD = "|".join(
    sorted({*_CARDINALS, *_MAGNITUDES, "hundred", "half", "twice", "thrice"} - {"one"})
)
_INITIALS = "".join(sorted({word[0] for word in _NUMBER_WORD.split("|")}))
_ANY_NUMBER = re.compile(
    # The look ahead only saves time: it passes over every place at which no number can start.
    rf"(?=[\d¼-¾⅐-⅞{_INITIALS}])(?:\d+|[¼-¾⅐-⅞]|\b(?:{_NUMBER_WORD})\b(?!-dollar))",
    re.IGNORECASE,
)


def numbers_in(text: str) -> Iterator[Span]:
    """Find every run of digits and every word that can only be a number."""
    return (Span(*match.span()) for match in _ANY_NUMBER.finditer(text))


def value_of(words: str) -> Fraction | int | None:
    """Read a whole stretch of text as one number."""
    if words.isascii() and words.isdigit() and len(words) < 100:
        return int(words)
    words = re.sub("[−–‑‐]", "-", words.lower())
    words = re.sub(r"(/\d+)(?:rd|th)s?$", r"\1", words)  # "2/3rds"
    for spelling in (words, (stem := _STEM.fullmatch(words)) and stem[1]):
        if spelling in _STEMS:
            return Fraction(_STEMS[spelling])
    pieces = [piece for piece in _PIECE.findall(words) if piece not in ("-", ",")]
    if any(piece[-1].isdecimal() and not re.search("[/⁄]", piece) for piece in pieces[1:]):
        return None  # "2 and 3" is two numbers, not five
    try:
        size = _combine(pieces)
    except (ValueError, ZeroDivisionError):
        return None
    return -size if size and words.startswith("-") else size


def rank_of(word: str) -> int | None:
    """Read an ordinal, such as "tenth" or "10th", as the number of its place."""
    word = word.lower()
    if digits := re.fullmatch("([0-9]{1,99})(?:st|nd|rd|th)", word):
        return int(digits[1])
    is_ordinal = word.endswith(("th", "rd"))
    return _DENOMINATORS.get(word) if is_ordinal else {"first": 1, "second": 2}.get(word)


def _combine(pieces: list[str]) -> Fraction | None:
    """Add pieces from the left; a magnitude or a denominator scales those before it."""
    settled, group, last = Fraction(), Fraction(), Fraction()
    seen = False
    for piece in pieces:
        if piece == "and":
            last = Fraction()
            continue
        if piece in ("a", "an"):  # "a dozen" is 1 * 12, but "half a dozen" is 1/2 * 12
            last = last or Fraction(1)
            group += last == 1
        elif piece.removesuffix("s") in _MULTIPLES:
            group = last = (group if seen else Fraction(1)) * _MULTIPLES[piece.removesuffix("s")]
        elif piece in _MAGNITUDES:
            settled += (group if seen else 1) * _MAGNITUDES[piece]
            group = last = Fraction()
        elif piece.removesuffix("s") in _DENOMINATORS:
            share = (last or Fraction(1)) / _DENOMINATORS[piece.removesuffix("s")]
            group += share - last
            last = share
        else:
            last = _simple(piece)
            group += last
        seen = True
    return settled + group if seen else None


def _simple(piece: str) -> Fraction:
    if piece in _CARDINALS:
        return Fraction(_CARDINALS[piece])
    digits = unicodedata.normalize("NFKC", piece).replace("⁄", "/")
    return Fraction(re.sub(r"[,\s]", "", digits))
