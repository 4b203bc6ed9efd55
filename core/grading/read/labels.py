"""Finds the words among an answer's tokens: phrases, numbers in words, units and other labels."""

from dataclasses import dataclass
from enum import Enum
from fractions import Fraction

from core.common.numerals import CARDINALS, LONGEST, SCALES, scan_words
from core.expr.errors import UnreadableError
from core.expr.notation import Token, load_notation
from core.expr.terminals import END, VALUE_ENDS, is_word
from core.expr.tree import Number, Words
from core.grading.vocabulary import (
    ALTERING,
    CUES,
    DOUBTING,
    ENGLISH,
    ORDINALS,
    PREFIXED,
    PRODUCTS,
    SHORT_WORDS,
    UNITS,
    unit_spelling,
)

_SEPARATORS = frozenset({"JOINER", "RELATION", "_COLON", "_CELL_END", "_ROW_END", "$END"})
_OPENERS = frozenset({"OPEN", "_SET", "_MATRIX"})
_CLOSERS = frozenset({"CLOSE", "_END_SET", "_END_MATRIX"})
_ENDS = _SEPARATORS | _CLOSERS
_CURRENCIES = frozenset("$€£¥₹")
_SIGNS = {"degree": "°", "percent": "%"}
_LABEL_WORDS, _LABEL_TOKENS = 6, 20  # anything longer is a sentence, and not a label


class Letters(Enum):
    """What to make of letters after a number that could be a unit or a product, as in 5 m."""

    VARIABLES = "variables"
    UNITS = "units"
    BY_SPACING = "by spacing"


class _Value:
    """The tokens of one value so far. What a label depends on is kept up as they come."""

    def __init__(self) -> None:
        self.tokens: list[Token] = []
        self.kinds: set[str] = set()
        self.open_brackets = 0
        self.is_formula = False  # in cos 58° and 10% + 5%, the sign is no label

    def add(self, *tokens: Token) -> None:
        for token in tokens:
            kind = token.type
            self.tokens.append(token)
            self.kinds.add(kind)
            self.open_brackets += (kind in _OPENERS) - (kind in _CLOSERS)
            if kind in ("FUNCTION", "SUFFIX") or (kind == "LETTERS" and len(token.value) > 2):
                self.is_formula = True

    @property
    def is_range(self) -> bool:
        """Tell whether the value is two numbers and a dash, as in "5-7 days"."""
        kinds = [token.type for token in self.tokens[:4]]
        return kinds == ["NUMBER", "SIGN", "NUMBER"] and self.tokens[1].text == "-"


@dataclass(frozen=True)
class WordFinder:
    """Tells the English in an answer from products of letters."""

    marked: frozenset[str]  # set as text, and so words whatever their shape
    letters: Letters
    variables: frozenset[str]  # of the other answer: against "3l cm", l is no litre

    def mark(self, tokens: list[Token]) -> list[Token]:
        """Return the tokens with WORDS and LABELs in place of the English."""
        tokens = _with_joiners(tokens)
        done: list[Token] = []
        value, at, currency = _Value(), 0, ""
        while at < len(tokens):
            token = tokens[at]
            is_first = not value.tokens
            after_value = not is_first and value.tokens[-1].type in VALUE_ENDS
            if token.type == "OTHER" and token.value in _CURRENCIES and not after_value:
                currency, at = token.value, at + 1
            elif is_first and (found := self._opening_words(tokens, at)):
                value.add(*found[0])
                at = found[1]
            elif after_value and token.text.lower() in SCALES:
                size = Number(Fraction(SCALES[token.text.lower()]), is_word=True)
                value.add(Token("OPERATOR", "*"), Token("NUMBER", size, token.text))
                at += 1
            elif after_value and (label := self._label(tokens, at, value)):
                words, at = label
                value.add(*_label_tokens([currency, *words] if currency else words))
                currency = ""
            else:
                if currency and token.type in _ENDS and value.open_brackets <= 0:
                    value.add(*_label_tokens([currency]))
                    currency = ""
                value.add(token)
                at += 1
                if token.type in _SEPARATORS or (is_first and token.type in _OPENERS):
                    done += value.tokens
                    value = _Value()
        return done + value.tokens + _label_tokens([currency] if currency else [])

    def is_word(self, token: Token) -> bool:
        """Tell whether a token is a word, by its shape, a list, or being set as text."""
        if token.type != "LETTERS":
            return False
        letters: str = token.value
        if len(letters) == 1 or letters in load_notation().meanings:
            return False
        is_listed = letters.lower() in SHORT_WORDS
        return is_listed or letters in self.marked or is_word(letters)

    def _opening_words(self, tokens: list[Token], at: int) -> tuple[list[Token], int] | None:
        """Read a number in words, or a value that is all words, such as "June 20" or "ACF"."""
        if tokens[at].value in ("max", "min") and _token_at(tokens, at + 1).text in ("=", ":"):
            return [_words([tokens[at].value]), Token("RELATION", "=", "=")], at + 2
        if tokens[at].type != "LETTERS":
            return None
        if spelled := _spelled_number(tokens, at):
            return spelled
        end = at
        while end < len(tokens) and (tokens[end].type == "LETTERS" or tokens[end].text.isdigit()):
            end += 1
        run, following = tokens[at:end], _token_at(tokens, end)
        texts = [token.text for token in run]
        lowered = [text.lower() for text in texts]
        verb = next((n for n, word in enumerate(lowered) if word in ("is", "are")), 0)
        if verb and _introduces_value(lowered[:verb], _token_at(tokens, at + verb + 1), self):
            name = run[0] if verb == 1 and len(texts[0]) == 1 else _words(texts[:verb])
            return [name, Token("RELATION", "=", texts[verb])], at + verb + 1
        is_capitals = len(run) == 1 and len(texts[0]) > 1 and texts[0].isupper()
        if following.type not in _ENDS or not (is_capitals or any(map(self.is_word, run[:3]))):
            return None
        words = [_words(texts)]
        if following.type == "_COLON":  # "Area: 5"
            return [*words, Token("RELATION", "=", ":")], end + 1
        return words, end

    def _label(self, tokens: list[Token], at: int, value: _Value) -> tuple[list[str], int] | None:
        """Read the words that end a value, and return them with the place after them."""
        is_bracketed = tokens[at].value == "(" and self.is_word(_token_at(tokens, at + 1))
        first = _token_at(tokens, at + is_bracketed)
        if not self._opens_label(first, value):
            return None
        words, end = _label_words(tokens, at + is_bracketed)
        if is_bracketed:
            end += _token_at(tokens, end).value == ")"
        is_compound = (
            _token_at(tokens, end).type == "NUMBER" and _token_at(tokens, end + 1).type == "LETTERS"
        )
        if _token_at(tokens, end).type not in _ENDS and not (is_compound and words[0].isalpha()):
            return None
        if _token_at(tokens, end).type in _CLOSERS and value.open_brackets > 0:
            return None
        if value.is_range:
            raise UnreadableError("it may be a range, and not a difference")
        return _check_label(words, self), end

    def _opens_label(self, token: Token, value: _Value) -> bool:
        """Tell whether a token after a value begins its unit or label."""
        if token.type == "SUFFIX":
            return token.value in _SIGNS and not value.is_formula
        if token.type == "OTHER":
            return token.value in UNITS
        if token.type != "LETTERS":
            return False
        if self.is_word(token) or token.value == "mod":
            return True
        if token.value in ORDINALS and not token.spaced:
            return value.tokens[-1].type == "NUMBER" and self.letters is not Letters.VARIABLES
        if not unit_spelling(token.value):
            is_symbol = token.value in PREFIXED and not token.value.islower()
            is_symbol = is_symbol or (token.value == "K" and self.letters is Letters.UNITS)
            is_set_apart = token.spaced and self.letters is not Letters.VARIABLES
            return is_symbol and is_set_apart and value.kinds.isdisjoint({"LETTERS", "LETTER"})
        is_wanted = self.letters is Letters.UNITS and token.value not in self.variables
        if is_wanted or token.value in self.marked:
            return True
        if self.letters is Letters.VARIABLES:
            return False
        if len(token.value) > 1:
            is_product = token.value in PRODUCTS or value.kinds & {"LETTERS", "LETTER"}
            return token.spaced or not is_product
        return token.spaced and value.kinds <= {"NUMBER", "SIGN"} and len(value.tokens) <= 2

    def is_plain_word(self, word: str) -> bool:
        """Tell whether a word may be part of a label."""
        is_known = unit_spelling(word) or word in ORDINALS
        is_known = is_known or word in PREFIXED
        return (
            bool(is_known) or word in ("sq", "cu", "a", "K") or self.is_word(Token("LETTERS", word))
        )


def _spelled_number(tokens: list[Token], at: int) -> tuple[list[Token], int] | None:
    """Read a number in words, and return its tokens with the place after it."""
    found = scan_words([token.text.lower() for token in tokens[at : at + LONGEST]])
    if found is None:
        return None
    sign = [Token("SIGN", "-", "-")] if found.value < 0 else []
    return [*sign, Token("NUMBER", Number(abs(found.value)), tokens[at].text)], at + found.end


def _words(texts: list[str]) -> Token:
    return Token("WORDS", Words(" ".join(texts)), texts[0])


def _introduces_value(subject: list[str], following: Token, finder: WordFinder) -> bool:
    """Tell whether "SUBJECT is" comes before mathematics, as in "the area is 5"."""
    is_doubted = not DOUBTING.isdisjoint(subject)
    is_value = following.type not in _ENDS and not finder.is_word(following)
    return is_value and not is_doubted and following.text != "a" and all(map(str.isalpha, subject))


def _token_at(tokens: list[Token], at: int) -> Token:
    return tokens[at] if at < len(tokens) else END


def _with_joiners(tokens: list[Token]) -> list[Token]:
    """Make ", and" one joiner, and drop a full stop that ends a value."""
    done: list[Token] = []
    for at, token in enumerate(tokens):
        if token.type == "LETTERS" and token.value.lower() in ("and", "or"):
            token = Token("JOINER", token.value.lower(), token.text)
        if token.type == "JOINER" and done and done[-1].type == "JOINER":
            done[-1] = token if token.value.isalpha() else done[-1]
        elif token.text != "." or _token_at(tokens, at + 1).type not in _ENDS:
            done.append(token)
    return done


def _label_words(tokens: list[Token], at: int) -> tuple[list[str], int]:
    """Return words, "per" for a stroke, and "^2" for a power."""
    words: list[str] = []
    for _ in range(_LABEL_TOKENS):
        token, following = _token_at(tokens, at), _token_at(tokens, at + 1)
        if token.type == "LETTERS" or (not words and token.type in ("SUFFIX", "OTHER")):
            words.append(token.text)
            if token.text == "mod" and following.text.isdigit():
                return [*words[:-1], f"mod{following.text}"], at + 2
        elif token.type == "OPERATOR" and following.type == "LETTERS":
            words += ["per"] if token.value == "/" else []
        elif token.type == "_CARET" and (power := _power(tokens[at : at + 5])):
            words.append("^" + power.strip("{}"))
            at += len(power)
        elif token.text != "." or following.type != "LETTERS" or words[-1] not in ("sq", "cu"):
            break
        at += 1
    return words, at


def _power(tokens: list[Token]) -> str | None:
    """Return the "2" or "{-1}" after the caret of a unit."""
    shape = "".join(token.text for token in tokens)
    forms = (form.format(n) for form in ("{}", "{{{}}}", "{{-{}}}") for n in "123")
    return next((form for form in forms if shape.startswith("^" + form)), None)


def _check_label(words: list[str], finder: WordFinder) -> list[str]:
    """Return a label without ordinal endings. Raise UnreadableError if it alters the value."""
    label = " ".join(words).lower()
    if not unit_spelling(words[0]) and (CUES.rejecting.search(label) or CUES.unsure.search(label)):
        raise UnreadableError(f"{label[:40]!r} takes back the value before it")
    for before, word in zip(["", *words], words, strict=False):
        lowered = word.lower()
        if lowered in ("squared", "cubed"):
            is_safe = bool(unit_spelling(before)) or before in ("unit", "units")
        elif word in ("C", "F") or not word.isalpha():
            is_safe = before.startswith(("°", "deg")) or not word.isalpha()
        else:
            is_number = lowered in CARDINALS or lowered in SCALES
            is_number = is_number or bool(ENGLISH.foreign_magnitude.match(word))
            is_safe = finder.is_plain_word(word) and not is_number
            is_safe &= lowered not in ALTERING | DOUBTING or before in ORDINALS
        if not is_safe or len(words) > _LABEL_WORDS:
            raise UnreadableError(f"{word[:40]!r} may change the meaning of the value before it")
    return [word for word in words if word not in ORDINALS]


def _label_tokens(words: list[str]) -> list[Token]:
    return [Token("LABEL", " ".join(words), words[0])] if words else []
