"""Words to tokens: each with every terminal that it can be, and its values as that terminal."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from fractions import Fraction
from typing import NamedTuple

from core.common import limits
from core.common.errors import Code, RefusalError, Span, ambiguous
from core.engine.lexicon import Lexicon
from core.engine.model.statements import Number
from core.engine.parse.names import Names
from core.engine.parse.numerals import NUMBER_WORDS, may_start_numeral, read_numeral
from core.engine.parse.vocabulary import (
    NONE_WORDS,
    Entry,
    Value,
    Vocabulary,
    is_only_a_verb,
)
from core.engine.parse.words import Word, sentences

_ORDINAL = re.compile(r"[0-9]+(st|nd|rd|th)")
_LETTER = re.compile(r".[0-9]*")
_PARTS = re.compile(r"[a-z]+(een|ie|red|and|ion)ths?")  # "sixteenths", "hundredths"
_POINTED_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}\.000")
_SPACED_THOUSANDS = re.compile(r"[0-9]{1,3} , [0-9]{3}")
_AMOUNT_WORDS = (*sorted(NUMBER_WORDS), "dozen", "more", "fewer", "less", "percent")
_SCALING_VERBS = {"double": "2", "triple": "3", "quadruple": "4", "halve": "1/2"}


class Token(NamedTuple):
    text: str
    start: int
    end: int
    values: Mapping[str, tuple[Value, ...]]  # as each terminal that it can be
    terminals: tuple[str, ...]  # those of them that some rule uses

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


def tokenize(text: str, vocabulary: Vocabulary) -> list[list[Token]]:
    """Return the tokens of each sentence."""
    if len(text) > limits.TEXT_CHARACTERS:
        message = f"the text is longer than {limits.TEXT_CHARACTERS:,} characters"
        raise RefusalError(Code.TOO_LARGE, message, Span(0, len(text)))
    split = sentences(text, vocabulary.lexicon)
    if len(split) > limits.TEXT_SENTENCES:
        message = f"the text has more than {limits.TEXT_SENTENCES:,} sentences"
        raise RefusalError(Code.TOO_LARGE, message, Span(0, len(text)))
    for words in split:
        _check_size(words)
    names = Names(vocabulary.lexicon, split)
    return [_tokens(words, names, vocabulary) for words in split]


def _check_size(words: list[Word]) -> None:
    if len(words) > limits.SENTENCE_TOKENS:
        message = f"this sentence is longer than {limits.SENTENCE_TOKENS} words"
        raise RefusalError(Code.TOO_LARGE, message, Span(words[0].start, words[-1].end))
    if words[-1].end - words[0].start > limits.NUMBER_DIGITS:
        for word in words:
            if len(word.text) > limits.NUMBER_DIGITS:
                message = f"this is longer than {limits.NUMBER_DIGITS:,} characters"
                raise RefusalError(Code.TOO_LARGE, message, word.span)


def _tokens(words: list[Word], names: Names, vocabulary: Vocabulary) -> list[Token]:
    tokens, covered, is_after_number = list[Token](), 0, False
    settled, listed_names, new = vocabulary.settled, vocabulary.lexicon.genders, tuple.__new__
    for position, word in enumerate(words):
        if position < covered:
            continue
        text, lower, start, end = word
        lexeme = None if lower in listed_names else settled(lower)
        if text != lower and _is_miscased(word, vocabulary.lexicon):
            lexeme = vocabulary.lexeme(())
        elif lexeme is None or (text != lower and names.is_name(word, position)):
            length, entries = _entries(words, position, names, vocabulary)
            lexeme = vocabulary.lexeme(entries, lower if length == 1 else "")
            if length > 1:
                covered = position + length
                text, end = (
                    " ".join(w.text for w in words[position:covered]),
                    words[covered - 1].end,
                )
        if is_after_number and _may_scale(word, words[position - 1], vocabulary.lexicon):
            lexeme = vocabulary.lexeme(())
        is_after_number = "NUMBER" in lexeme.values
        tokens.append(new(Token, (text, start, end, *lexeme)))
    return tokens


def _is_miscased(word: Word, lexicon: Lexicon) -> bool:
    """Say whether a unit's symbol has the capitals of another: "Mg" is not "mg"."""
    cased = lexicon.units.systems["cased"]
    return len(word.text) > 1 and word.lower in cased and word.text not in cased


def _may_scale(word: Word, number: Word, lexicon: Lexicon) -> bool:
    """Recognise the "trillion" of "3 trillion", the "k" of "5k" and the "e3" of "2e3"."""
    lower, members = word.lower, lexicon.nouns.members
    if lower in members("scales_a_number"):
        return True
    if lower in lexicon.listed:
        return False
    if not lower[0].isalpha():
        return lower[0] in "'\"" and lower[1:-1] in NUMBER_WORDS
    if _PARTS.fullmatch(lower):
        return True
    if number.end == word.start:  # "3pens" only lacks its space
        return len(lower) < 3 or not lexicon.look_up(lower)
    return bool(_LETTER.fullmatch(lower)) and lower not in members("names_a_sort")


def _entries(
    words: list[Word], position: int, names: Names, vocabulary: Vocabulary
) -> tuple[int, Iterable[Entry]]:
    """Look a word up among its neighbours. Also say how many words the token takes."""
    word, lexicon = words[position], vocabulary.lexicon
    lower, before = word.lower, words[position - 1].lower if position else ""
    if lower in vocabulary.unit_openings and position + 1 < len(words):
        pair = f"{lower} {words[position + 1].lower}"
        if pair in lexicon.units.by_word:
            return 2, lexicon.look_up(pair)
    if numeral := may_start_numeral(lower) and read_numeral([w.lower for w in words], position):
        if before == "," or "." in lower:
            _check_separators(words, position, lexicon)
        if lower == "half" and before in ("first", "second"):
            return 1, [("NOUN", lower)]
        number = Number(numeral.value, Span(word.start, words[position + numeral.length - 1].end))
        if numeral.value.denominator > 1 and numeral.value > 10**6 and numeral.length > 3:
            raise ambiguous("the fraction may be of one, or of a million", number.span)
        found = [entry for entry in _listed(word, lexicon) if entry[0].startswith("SCALE_")]
        return numeral.length, found + [(terminal, number) for terminal in numeral.terminals]
    if names.is_name(word, position):
        return names.read(words, position)
    if _ORDINAL.fullmatch(lower):
        return 1, [("ORDINAL", lower)]
    if len(lower) > 2 and lower[0] in "'\"" and lower[-1] == lower[0]:
        title = word.text[1:-1].strip()
        return 1, [("NAME", title.title()), ("BRAND", title.lower())]
    if names.is_name_in_lower_case(word):
        return names.read(words, position)
    found = _listed(word, lexicon)
    if found and before in ("'s", "a", "the") and is_only_a_verb(found):
        return 1, [*found, ("MODIFIER", lower)]  # "a bake sale"
    if found or lower in lexicon.reserved or not lexicon.is_open:
        return 1, found
    if word.text.isupper():
        return 1, [("MODIFIER", lower), ("NOUN", lower)]  # "40 DS games"
    return 1, _unlisted(lower, before, names, lexicon)


def _check_separators(words: list[Word], position: int, lexicon: Lexicon) -> None:
    """Both "2.000" and "2, 000" may be two thousand. In "on day 2, 100 came", they are apart."""
    word, run = words[position], words[max(position - 2, 0) : position + 1]
    label = words[position - 3].lower if position > 2 else ""
    is_labelled = lexicon.nouns.in_class(label, "labelled") or lexicon.nouns.is_a(label, "month")
    is_spaced = _SPACED_THOUSANDS.fullmatch(" ".join(w.text for w in run)) and not is_labelled
    if is_spaced or _POINTED_THOUSANDS.fullmatch(word.text):
        span = Span(run[0].start, word.end) if is_spaced else word.span
        raise ambiguous("this mark may or may not separate thousands", span)


def _listed(word: Word, lexicon: Lexicon) -> list[Entry]:
    """Return the lexicon's entries, with a number as the value of a word that stands for one."""
    plain, numeric = list[Entry](), list[Entry]()
    for terminal, value in lexicon.look_up(word.lower):
        if value in _SCALING_VERBS and terminal.startswith("SCALE_"):
            numeric.append((terminal, Number(Fraction(_SCALING_VERBS[value]), word.span)))
        else:
            plain.append((terminal, value))
    if word.lower in NONE_WORDS:
        numeric.append(("ZERO", Number(Fraction(0), word.span)))
    return plain + numeric


def _unlisted(word: str, before: str, names: Names, lexicon: Lexicon) -> list[Entry]:
    """Nouns never run out, so a word in no table may be one, but only where a noun belongs."""
    flags, members = lexicon.nouns.dictionary.flags, lexicon.nouns.members
    stem = re.sub("(?<=[sxh])es$|s$", "", re.sub("ies$", "y", word))
    inflected = word.endswith(("ly", "ed", "ing")) and "-" not in word
    expected = before in members("before_a_noun")
    if (
        not word[0].isalpha()
        or inflected
        or ((flags(word) or flags(stem)) and word not in names.counted)
    ):
        return [("MODIFIER", word)] if flags(word) == "V" and (expected or before == "'s") else []
    if "-" in word and lexicon.reserved.intersection(word.split("-")).difference(
        members("in_a_compound")
    ):
        return []
    if stem != word and len(word) > 2 and not word.endswith(("ss", "is", "us")):
        return [("NOUNS", word[:-1] if lexicon.units.plural(stem) != word else stem)]
    if word in names.counted and get_close_matches(word, _AMOUNT_WORDS, n=1, cutoff=0.8):
        return [("NOUN", word)]  # as a modifier it would be dropped: "3 thousnd pens"
    introduced = expected or word in names.counted or word in names.products or flags(before)
    return [("MODIFIER", word), ("NOUN", word)] if introduced or not word.isalpha() else []
