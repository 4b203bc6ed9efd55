"""Recognises names, by their capitals, the grammar's lists and how the whole text uses them."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise, takewhile

from core.engine.lexicon import Lexicon
from core.engine.parse.numerals import NUMBER_WORDS
from core.engine.parse.words import Word


class Names:
    """The names of one text. Most texts raise few doubts, so each survey is made on demand."""

    def __init__(self, lexicon: Lexicon, sentences: list[list[Word]]) -> None:
        self.lexicon = lexicon
        self.sentences = sentences
        # Capitalised words that are counted, as in "72 Lemon Heads".
        self.products = {w.lower for words in sentences for w in _counted_titles(words, lexicon)}

    def is_name(self, word: Word, position: int) -> bool:
        """Say whether a word at some position of its sentence is a name, or begins one."""
        return self._may_be_name(word) and (
            self._is_name_alone(word, position) or self._opens_long_name(word.lower)
        )

    def is_lettered(self, words: list[Word], position: int) -> bool:
        """Say whether a person, a body or a container is named by a letter: "company B"."""
        letter = words[position + 1].text if position + 1 < len(words) else ""
        is_letter = len(letter) == 1 and letter.isupper() and letter != "I"
        return is_letter and self.lexicon.fits(words[position].lower, "lettered")

    def is_name_in_lower_case(self, word: Word) -> bool:
        """Say whether a word without its capital is a listed name, or one of this text."""
        lexicon, lower = self.lexicon, word.lower
        if not lexicon.is_open:
            return False
        known = lower in lexicon.genders and lower not in lexicon.reserved
        terminals = lexicon.terminals(lower)
        if not terminals:
            return known or lower in self._names
        plain = known and terminals <= {"NOUN", "MODIFIER"}
        return plain and lower not in self.counted and lower in self._names

    def read(self, words: list[Word], start: int) -> tuple[int, list[tuple[str, str]]]:
        """Return the length and entries of the name at `start`: "Mrs. Hilt", "Team A"."""
        lexicon, end = self.lexicon, start + 1
        places = lexicon.nouns.members("after_name")
        titled = lexicon.nouns.in_class(words[start].lower, "title")
        while end < len(words):
            word = words[end]
            if word.text == word.lower and word.lower not in places:
                break
            letter = len(word.text) == 1 and word.text.isupper() and word.text != "I"
            surname = self.is_name(word, end) and (
                (titled and end == start + 1)
                or word.lower not in lexicon.genders
                or (words[end - 1].text, word.text) in self._openings  # "Mary Ann"
            )
            if not (letter or surname or word.lower in places):
                break
            end += 1
        name = " ".join([word.text[0].upper() + word.text[1:] for word in words[start:end]])
        return end - start, _name_entries(name, words[start].lower, lexicon)

    @cached_property
    def counted(self) -> set[str]:
        """The words that follow a number or "many"."""
        return {
            word.lower
            for words in self.sentences
            for before, word in pairwise(words)
            if _is_number(before) or before.lower == "many"
        }

    def _may_be_name(self, word: Word) -> bool:
        return word.text[0].isupper() and not (
            word.lower in NUMBER_WORDS or word.lower in self.products
        )

    def _is_name_alone(self, word: Word, position: int) -> bool:
        lower, lexicon = word.lower, self.lexicon
        if lower in lexicon.genders:
            return True
        if lower in lexicon.reserved:
            return False
        return self._looks_like_a_name(word, position) or lower in self._subjects

    def _looks_like_a_name(self, word: Word, position: int) -> bool:
        """Say whether a capital marks a name, and not a day, a plural or a first word."""
        lower, lexicon = word.lower, self.lexicon
        terminals = lexicon.terminals(lower)
        if "TIME" in terminals:
            return False
        if terminals and lower[1:2] == "-" and word not in self._within_names:  # "T-shirt"
            return False
        if (lower.endswith("s") or lower in lexicon.units.by_word) and lower in self.counted:
            return False
        if not lexicon.is_open:
            return position > 0 or "NOUNS" not in terminals
        initials = word.text[:2].isupper() and word.text[:2].isalpha()
        if initials and (terminals or lower in self.counted or len(lower) == 2):
            return False  # "DVD"
        return position > 0 or not terminals or lower in self._capitalised

    def _opens_long_name(self, word: str) -> bool:
        """Say whether a first word is part of a name, as in "Uncle Theo" or "Hillside School"."""
        lexicon = self.lexicon
        if not lexicon.is_open:
            return False
        if lexicon.nouns.in_class(word, "title"):
            return word in self._next_names
        terminals = lexicon.terminals(word)
        is_noun = not terminals.isdisjoint({"NOUN", "QUALITY"}) and word not in lexicon.reserved
        is_noun = is_noun and terminals.isdisjoint({"TIME", "ADVERB", "CONTRAST"})
        return is_noun and any(n not in lexicon.genders for n in self._next_names.get(word, ()))

    @cached_property
    def _next_names(self) -> dict[str, set[str]]:
        """The names that come second in a sentence, under the word that comes first."""
        found: dict[str, set[str]] = {}
        for first, second in self._first_pairs:
            if self._may_be_name(second) and self._is_name_alone(second, 1):
                found.setdefault(first.lower, set()).add(second.lower)
        return found

    @cached_property
    def _names(self) -> set[str]:
        return {
            word.lower
            for words in self.sentences
            for position, word in enumerate(words)
            if self.is_name(word, position)
        }

    @cached_property
    def _capitalised(self) -> set[str]:
        """The words that have a capital in the middle of a sentence."""
        return {w.lower for words in self.sentences for w in words[1:] if w.text[0].isupper()}

    @cached_property
    def _within_names(self) -> set[Word]:
        """The words that come before a capital, as in "the T-shirt Shop"."""
        pairs = (pair for words in self.sentences for pair in pairwise(words))
        return {
            first
            for first, second in pairs
            if second.text[1:].islower() and second.text[0].isupper()
        }

    @cached_property
    def _openings(self) -> set[tuple[str, str]]:
        """The first two words of each sentence that begins with a listed name."""
        genders = self.lexicon.genders
        return {(a.text, b.text) for a, b in self._first_pairs if a.lower in genders}

    @cached_property
    def _subjects(self) -> set[str]:
        """The subjects that are never common nouns in this text, as in "Pearl has 3 pens"."""
        lexicon, spellings = self.lexicon, {w.text for words in self.sentences for w in words}
        return {
            first.lower
            for first, second in self._first_pairs
            if second.lower == "'s" or self._is_finite(second.lower, first.lower)
            if spellings.isdisjoint((first.lower, lexicon.units.plural(first.lower)))
            if "NOUNS" not in lexicon.terminals(first.lower)
            if not lexicon.nouns.is_person(first.lower)
        }

    @property
    def _first_pairs(self) -> list[tuple[Word, Word]]:
        return [(words[0], words[1]) for words in self.sentences if len(words) > 1]

    def _is_finite(self, word: str, first: str) -> bool:
        """Say whether a second word is a verb with a tense, and no noun after the first."""
        terminals = self.lexicon.terminals(word)
        if not self.lexicon.nouns.dictionary.flags(first):
            terminals -= {"NOUNS"}
        return word in ("has", "had", "does") or not (
            terminals.isdisjoint(("PAST", "PRESENT")) or "NOUNS" in terminals
        )


def _name_entries(name: str, first_word: str, lexicon: Lexicon) -> list[tuple[str, str]]:
    """Return a name's entries. Only a listed name or a title is surely a person's."""
    if first_word in lexicon.genders or lexicon.nouns.in_class(first_word, "title"):
        return [("NAME", name), ("PERSON", name)]
    return [("NAME", name), ("BRAND", name.lower())]


def _is_number(word: Word) -> bool:
    return word.text[0].isdigit() or word.lower in NUMBER_WORDS


def _counted_titles(words: list[Word], lexicon: Lexicon) -> Iterator[Word]:
    """Yield the words of each capitalised plural that follows a number, or "packs of"."""
    for position, word in enumerate(words[1:], 1):
        if word.text == word.lower:
            continue
        holder = lexicon.singular(words[position - 2].lower) or words[position - 2].lower
        is_packed = words[position - 1].text == "of" and lexicon.fits(holder, "container")
        if is_packed or _is_number(words[position - 1]):
            run = list(takewhile(lambda later: later.text[0].isupper(), words[position:]))
            is_title = len(run) > 1 or is_packed and word.lower not in lexicon.genders
            yield from run if is_title and run[-1].text.endswith("s") else ()
