"""Words to tokens: each with every terminal that it can be, and its values as that terminal."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import takewhile

from core.lexicon import Lexicon
from core.model import limits
from core.model.errors import Code, RefusalError, Span
from core.model.statements import Number
from core.parse.numerals import NUMBER_WORDS, read_numeral
from core.parse.words import Word, sentences

Value = str | Number

_ORDINAL = re.compile(r"[0-9]+(st|nd|rd|th)")
_SCALING_VERBS = {"double": "2", "triple": "3", "quadruple": "4", "halve": "1/2"}
_HARMLESS_PARTS = frozenset(
    [
        "up",
        "a",
        "of",
        "out",
        "one",
        "to",
        "and",
        "or",
        "after",
        "first",
        "second",
        "third",
        "fourth",
        "fifth",
        "sixth",
        "eating",
    ]
)
_BEFORE_A_NOUN = frozenset(
    {
        "a",
        "an",
        "the",
        "many",
        "much",
        "more",
        "each",
        "every",
        "some",
        "of",
        "his",
        "her",
        "their",
        "to",
        "on",
    }
)


@dataclass(frozen=True)
class Token:
    text: str
    span: Span
    values: Mapping[str, tuple[Value, ...]]
    is_label: bool = False  # it holds digits or a number word, but is no amount: "mp3", "4th"


def tokenize(text: str, lexicon: Lexicon, literals: frozenset[str]) -> list[list[Token]]:
    """Return the tokens of each sentence."""
    if len(text) > limits.TEXT_CHARACTERS:
        message = f"the text is longer than {limits.TEXT_CHARACTERS:,} characters"
        raise RefusalError(Code.TOO_LARGE, message, Span(0, len(text)))
    split = sentences(text, lexicon)
    for words in split:
        _check_size(words)
    tokenizer = _Tokenizer(lexicon, literals, split)
    return [list(tokenizer.tokens(words)) for words in split]


def _check_size(words: list[Word]) -> None:
    if len(words) > limits.SENTENCE_TOKENS:
        message = f"this sentence is longer than {limits.SENTENCE_TOKENS} words"
        raise RefusalError(Code.TOO_LARGE, message, Span(words[0].span.start, words[-1].span.end))
    for word in words:
        if len(word.text) > limits.NUMBER_DIGITS:
            message = f"this is longer than {limits.NUMBER_DIGITS:,} characters"
            raise RefusalError(Code.TOO_LARGE, message, word.span)


def _counted_titles(words: list[Word]) -> Iterator[Word]:
    """Find what is capitalised but counted: "72 Lemon Heads"."""
    for position, word in enumerate(words):
        if word.text[0].isdigit() or word.lower in NUMBER_WORDS:
            run = list(takewhile(lambda later: later.text[0].isupper(), words[position + 1 :]))
            yield from run if len(run) > 1 and run[-1].text.endswith("s") else ()


class _Tokenizer:
    """Looks words up. Whether a word is a name depends on how the whole text uses it."""

    def __init__(self, lexicon: Lexicon, literals: frozenset[str], split: list[list[Word]]) -> None:
        self.lexicon = lexicon
        self.literals = literals
        pairs = [pair for words in split for pair in zip(words, words[1:], strict=False)]
        self.counted = {
            word.lower
            for before, word in pairs
            if before.text[0].isdigit() or before.lower in NUMBER_WORDS or before.lower == "many"
        }
        self.products = {word.lower for words in split for word in _counted_titles(words)}
        self.openings = {
            (words[0].text, words[1].text)
            for words in split
            if len(words) > 1 and words[0].lower in lexicon.genders
        }
        self.capitalised = {word.lower for _, word in pairs if word.text[0].isupper()}
        # A capitalised subject that is never a common noun elsewhere is a name: "Pearl has 3 pens".
        lower_case = {word.text for words in split for word in words}
        self.subjects = {
            first.lower
            for first, second, *_ in (words for words in split if len(words) > 1)
            if second.lower == "'s" or self._is_finite(second.lower)
            if not {first.lower, lexicon.units.plural(first.lower)} & lower_case
            if not any(terminal == "NOUNS" for terminal, _ in lexicon.look_up(first.lower))
            if not lexicon.nouns.is_person(first.lower) and first.lower not in lexicon.reserved
        }
        self.subjects |= {words[0].lower for words in split if self._opens_with_long_name(words)}
        self.names = {
            word.lower for words in split for i, word in enumerate(words) if self._is_name(word, i)
        }

    def _opens_with_long_name(self, words: list[Word]) -> bool:
        """A noun is part of the name in "Uncle Theo" and "Hillside School"."""
        lexicon = self.lexicon
        if len(words) < 2 or not lexicon.is_open or not self._is_name(words[1], 1):
            return False
        terminals = {terminal for terminal, _ in lexicon.look_up(words[0].lower)}
        is_noun = "NOUN" in terminals and terminals.isdisjoint({"TIME", "ADVERB", "CONTRAST"})
        titled = lexicon.nouns.in_class(words[0].lower, "title")
        return titled or (is_noun and words[1].lower not in lexicon.genders)

    def _is_finite(self, word: str) -> bool:
        terminals = {terminal for terminal, _ in self.lexicon.look_up(word)}
        return word in ("has", "had", "does") or (
            bool(terminals & {"PAST", "PRESENT"}) and "NOUNS" not in terminals
        )

    def tokens(self, words: list[Word]) -> Iterator[Token]:
        lowered = [word.lower for word in words]
        position = 0
        while position < len(words):
            length, entries = self._entries(words, lowered, position)
            covered = words[position : position + length]
            spelling = " ".join(word.text for word in covered)
            values: dict[str, tuple[Value, ...]] = {}
            for terminal, value in entries:
                values[terminal] = (*values.get(terminal, ()), value)
            if length == 1 and lowered[position] in self.literals and "PERSON" not in values:
                values[f'"{lowered[position]}"'] = ("",)
            is_label = (spelling == "half" or not spelling.isalpha()) and "NUMBER" not in values
            yield Token(
                spelling, Span(covered[0].span.start, covered[-1].span.end), values, is_label
            )
            position += length

    def _entries(
        self, words: list[Word], lowered: list[str], position: int
    ) -> tuple[int, Iterable[tuple[str, Value]]]:
        word, lower = words[position], lowered[position]
        pair = " ".join(lowered[position : position + 2])
        if " " in pair and pair in self.lexicon.units.by_word:
            return 2, self.lexicon.look_up(pair)
        found: list[tuple[str, Value]] = list(self.lexicon.look_up(lower))
        for terminal, verb in tuple(found):
            if verb in _SCALING_VERBS and terminal.startswith("SCALE_"):
                found.remove((terminal, verb))
                found.append((terminal, Number(Fraction(_SCALING_VERBS[str(verb)]), word.span)))
        if lower in ("no", "none"):
            found.append(("ZERO", Number(Fraction(0), word.span)))
        if numeral := read_numeral(lowered, position):
            end = words[position + numeral.length - 1].span.end
            number = Number(numeral.value, Span(word.span.start, end))
            if lower == "half" and position and lowered[position - 1] in ("first", "second"):
                return 1, [("NOUN", lower)]
            plain = [entry for entry in found if entry[0].startswith("SCALE_")]
            return numeral.length, [*plain, *((terminal, number) for terminal in numeral.terminals)]
        if _ORDINAL.fullmatch(lower):
            return 1, [("ORDINAL", lower)]
        if len(lower) > 2 and lower[0] in "'\"" and lower[-1] == lower[0]:
            title = word.text[1:-1].strip()
            return 1, [("NAME", title.title()), ("BRAND", title.lower())]
        if self._is_name(word, position) or self._is_name_in_lower_case(word):
            return self._name(words, position)
        if (
            found
            and position
            and lowered[position - 1] in ("'s", "a", "the")
            and all(t.endswith(("BASE", "PLURAL")) for t, _ in found)
        ):
            found.append(("MODIFIER", lower))  # "a bake sale"
        if (
            not found
            and word.text.isupper()
            and lower not in self.lexicon.reserved
            and self.lexicon.is_open
        ):
            return 1, [("MODIFIER", lower), ("NOUN", lower)]  # "40 DS games"
        if not found and lower not in self.lexicon.reserved and self.lexicon.is_open:
            return 1, self._unlisted(lower, lowered[position - 1] if position else "")
        return 1, found

    def _is_name(self, word: Word, position: int) -> bool:
        lower, lexicon = word.lower, self.lexicon
        if not word.text[0].isupper() or lower in NUMBER_WORDS:
            return False
        if lower in self.products:
            return False
        if lower in lexicon.genders or lower in self.subjects:
            return True
        listed = lexicon.look_up(lower)
        if lower in lexicon.reserved or any(terminal == "TIME" for terminal, _ in listed):
            return False
        if lower in self.counted and (lower.endswith("s") or lower in lexicon.units.by_word):
            return False
        if not lexicon.is_open:
            return position > 0 or not any(terminal == "NOUNS" for terminal, _ in listed)
        if (
            word.text[:2].isupper()
            and word.text[:2].isalpha()
            and (listed or lower in self.counted or len(lower) == 2)
        ):
            return False  # "DVD"
        return position > 0 or lower in self.capitalised or not listed

    def _is_name_in_lower_case(self, word: Word) -> bool:
        lexicon = self.lexicon
        known = word.lower in lexicon.genders and word.lower not in lexicon.reserved
        plain = {"NOUN", "MODIFIER"}.issuperset(
            terminal for terminal, _ in lexicon.look_up(word.lower)
        )
        if known and lexicon.is_open and not lexicon.look_up(word.lower):
            return True
        unmistakable = not lexicon.look_up(word.lower) or (
            known and plain and word.lower not in self.counted
        )
        return lexicon.is_open and word.lower in self.names and unmistakable

    def _name(self, words: list[Word], start: int) -> tuple[int, list[tuple[str, Value]]]:
        """Join "Mrs. Hilt" and "Team A" into one name, but not "Halloween Faye"."""
        lexicon, end = self.lexicon, start + 1
        titled = lexicon.nouns.in_class(words[start].lower, "title")
        while end < len(words):
            word = words[end]
            letter = len(word.text) == 1 and word.text.isupper() and word.text != "I"
            after_title = titled and end == start + 1
            double = (words[end - 1].text, word.text) in self.openings  # "Mary Ann"
            surname = self._is_name(word, end) and (
                after_title or double or word.lower not in lexicon.genders
            )
            place = word.lower in lexicon.nouns.classes.get("after_name", ())
            if not (letter or surname or place):
                break
            end += 1
        name = " ".join(word.text[0].upper() + word.text[1:] for word in words[start:end])
        if words[start].lower in lexicon.genders or titled:
            return end - start, [("NAME", name), ("PERSON", name)]
        return end - start, [("NAME", name), ("BRAND", name.lower())]

    def _unlisted(self, word: str, before: str) -> list[tuple[str, Value]]:
        """Nouns never run out, so a word in no table may be one, but only where a noun belongs."""
        flags = self.lexicon.nouns.dictionary.flags
        stem = re.sub("(?<=[sxh])es$|s$", "", re.sub("ies$", "y", word))
        inflected = word.endswith(("ly", "ed", "ing")) and "-" not in word
        if (
            not word[0].isalpha()
            or inflected
            or ((flags(word) or flags(stem)) and word not in self.counted)
        ):
            return (
                [("MODIFIER", word)]
                if flags(word) == "V" and before in ("'s", *_BEFORE_A_NOUN)
                else []
            )
        if "-" in word and not _HARMLESS_PARTS.issuperset(
            self.lexicon.reserved.intersection(word.split("-"))
        ):
            return []
        if stem != word and len(word) > 2 and not word.endswith(("ss", "is", "us")):
            return [("NOUNS", word[:-1] if self.lexicon.units.plural(stem) != word else stem)]
        introduced = (
            before in _BEFORE_A_NOUN
            or word in self.counted
            or word in self.products
            or bool(flags(before))
        )
        return [("MODIFIER", word), ("NOUN", word)] if introduced or not word.isalpha() else []
