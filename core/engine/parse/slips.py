"""Mends the slips of the pen that no reader would stumble on. Words keep their offsets."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain, pairwise

from core.engine.lexicon import Lexicon
from core.engine.parse.numerals import NUMBER_WORDS
from core.engine.parse.words import Word

_NOUNS = frozenset({"NOUN", "NOUNS"})
_TENSED = frozenset({"PAST", "PRESENT"})


def without_slips(sentences: list[list[Word]], lexicon: Lexicon) -> list[list[Word]]:
    """Return some sentences as they were meant. A grammar with a closed lexicon mends nothing."""
    text = _Text(sentences, lexicon)
    return [text.mended(words) for words in sentences] if lexicon.is_open else sentences


class _Text:
    """A text, whose other sentences tell what a doubtful word is."""

    def __init__(self, sentences: list[list[Word]], lexicon: Lexicon) -> None:
        self.sentences, self.lexicon = sentences, lexicon

    @cached_property
    def spellings(self) -> list[str]:
        """Every word of the text, as it is written."""
        return [word.text for word in chain(*self.sentences)]

    def mended(self, words: list[Word]) -> list[Word]:
        """Return the words of one sentence, without their slips."""
        found = list[Word]()
        for word, after in pairwise([*words, Word(".", ".", 0, 0)]):
            if found and self._repeats(word, found):
                found[-1] = found[-1]._replace(end=word.end)
            elif word.text == word.lower:
                found.append(self._respelled(word, found))
            elif self._lacks_its_apostrophe(word, after):
                found.append(Word(word.text[:-1], word.lower[:-1], word.start, word.end - 1))
                found.append(Word("'s", "'s", word.end - 1, word.end))
            else:
                is_stray = found and self._has_a_stray_capital(found, word, after)
                found.append(word._replace(text=word.lower) if is_stray else word)
        return found

    def _repeats(self, word: Word, earlier: list[Word]) -> bool:
        """Say whether a word is the second of "the the", and not of "gave team A a ball"."""
        last = earlier[-1].lower if len(earlier) == 1 else earlier[-1].text
        return word.text == last and (last == "," or self.lexicon.fits(last, "never_doubled"))

    def _lacks_its_apostrophe(self, word: Word, after: Word) -> bool:
        """Say whether a word is the first of "Toms car"."""
        genders = self.lexicon.genders
        if not word.text.endswith("s") or word.lower in genders or word.lower[:-1] not in genders:
            return False
        terminals = self.lexicon.terminals(after.text)
        is_owned = bool(terminals & _NOUNS) and not terminals & _TENSED
        is_named = word.text[:-1] in self.spellings or self.spellings.count(word.text) == 1
        return is_owned and is_named and not self.lexicon.terminals(word.lower) - {"NOUNS"}

    def _has_a_stray_capital(self, earlier: list[Word], word: Word, after: Word) -> bool:
        """Say whether a word is no name: the verb of "Al Has 3", or the noun of "3 Trees"."""
        lexicon, before = self.lexicon, earlier[-1]
        if word.lower in lexicon.genders or not word.text[1:].islower():
            return False
        terminals = lexicon.terminals(word.lower)
        if len(earlier) == 1 and terminals & _TENSED and after.text[0] in "$0123456789":
            return True
        is_counted = before.text.isdigit() or before.lower in NUMBER_WORDS
        is_common = is_counted or before.lower in ("a", "an", "each", "many")
        is_opening = any(words[0].text == word.text for words in self.sentences)
        is_listed = "TIME" in terminals or word.lower in lexicon.units.by_word
        is_alone = after.text == after.lower and not (is_opening or is_listed)
        return is_common and is_alone and bool(terminals & {*_NOUNS, "MODIFIER"})

    def _respelled(self, word: Word, earlier: list[Word]) -> Word:
        """Return the one verb or closed word that an unknown word is a slip for, if it is one."""
        lexicon, text = self.lexicon, word.text
        if len(text) < 4 or lexicon.terminals(text) or text in lexicon.reserved:
            return word
        is_counted = earlier and (earlier[-1].text[0].isdigit() or earlier[-1].text in NUMBER_WORDS)
        stems = (text[:end] + e for end in (None, -1, -2, -3) for e in ("", "e") if text[:end][3:])
        is_a_word = any(stem not in lexicon.listed for stem in stems if self._is_known(stem))
        if is_counted or is_a_word or text in NUMBER_WORDS:
            return word
        meant = {other for other in _near(text) if self._is_verb_or_closed(other)}
        return word._replace(text=(text := meant.pop()), lower=text) if len(meant) == 1 else word

    def _is_known(self, word: str) -> bool:
        return bool(self.lexicon.nouns.dictionary.flags(word))

    def _is_verb_or_closed(self, word: str) -> bool:
        terminals = self.lexicon.terminals(word)
        return bool(terminals) and word in self.lexicon.reserved or bool(terminals & _TENSED)


def _near(word: str) -> Iterator[str]:
    """Yield a word with two letters swapped, a letter doubled or made single, or an "e" dropped."""
    for at in range(1, len(word)):
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        yield head + tail[:1] + letter + tail[1:]
        yield head + letter * 2 + tail
        if letter == head[-1] or letter + tail == "es":
            yield head + tail
