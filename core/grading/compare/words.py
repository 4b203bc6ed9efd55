"""Compares answers that are words, letters, or numerals in a base."""

from core.expr.errors import UndecidedError, UnreadableError
from core.expr.tree import Constant, Listing, Negation, Node, Number, Product, Symbol, Words
from core.grading.read.notations import Numeral
from core.grading.read.shapes import EMPTY
from core.grading.vocabulary import ARTICLES


def letter_of(node: Node) -> str | None:
    """Return the letter that this is, if it could name a choice."""
    return node.name if isinstance(node, Symbol | Constant) and len(node.name) == 1 else None


def is_spelled_list(words: Node, items: Node) -> bool:
    """Tell whether a word stands for this list: "none" for no items, or ACD for A, C and D."""
    if not isinstance(words, Words):
        return False
    if isinstance(items, Listing) and "or" not in items.links and words.text.isupper():
        return sorted(letter_of(item) or "" for item in items.items) == [*words.text]
    return items == EMPTY and words.text.lower() == "none"


def words_differ(gold: Node, given: Node) -> str | None:
    """Compare two answers, of which at least one is Words. Only equal words are the same."""
    expected, actual = _words(gold), _words(given)
    if expected is None or actual is None:
        return _words_against_value(gold, given)
    if expected == actual:
        return None
    shorter, longer = sorted((expected, actual), key=len)
    if len(longer) > 3 or ({*shorter} <= {*longer} and "not" not in longer):
        raise UndecidedError("the wording differs, and only a reader could say if the sense does")
    return "the words differ"


def _words(node: Node) -> list[str] | None:
    """Return the words of a tree without articles. A product of letters is one word."""
    if isinstance(node, Words):
        words = node.text.casefold().split()
        return [word for word in words if word not in ARTICLES] or words
    letters = [letter_of(part) for part in (node.items if isinstance(node, Product) else [node])]
    return None if None in letters else ["".join(map(str, letters)).casefold()]


def _words_against_value(gold: Node, given: Node) -> str | None:
    words = gold if isinstance(gold, Words) else given
    assert isinstance(words, Words)
    if " " not in words.text:
        return "one is a word, and the other is not"
    if words is given:
        raise UnreadableError("it is a phrase, and the gold is not")
    raise UndecidedError("the gold is a phrase, and the answer is not")


def numerals_differ(gold: Node, given: Node) -> str | None:
    """Compare digits and bases, not values: the base is what such a problem asks for."""
    if isinstance(gold, Numeral) and isinstance(given, Numeral):
        return "the digits differ" if gold.base == given.base else "the bases differ"
    numeral, other = (gold, given) if isinstance(gold, Numeral) else (given, gold)
    assert isinstance(numeral, Numeral)
    if _digits(other) != numeral.digits:
        return "the digits differ"
    if numeral is given and numeral.base != 10:
        raise UndecidedError("the digits are equal, but the gold names no base")
    return None


def _digits(node: Node) -> str | None:
    """Return the digits that were read as an ordinary number, or as a number times letters."""
    match node:
        case Negation(operand):
            return f"-{_digits(operand)}"
        case Number(value, places) if places and 0 < places < 1000:
            whole, part = divmod(int(value * 10**places), 10**places)
            return f"{whole or ''}.{part:0{places}}".rstrip("0").rstrip(".")
        case Number(value) if value.denominator == 1 and value < 10**1000:
            return str(value)
        case Product(items):
            return "".join(str(_digits(item)) for item in items)
        case Symbol(text) | Words(text):
            return text.upper()
    return None
