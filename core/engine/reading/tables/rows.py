"""The things of a table, and the phrases that pick them out: "adult tickets", "the other"."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from core.common.errors import MisreadingError, Span
from core.engine.lexicon import Lexicon
from core.engine.model.forms import Overlap
from core.engine.model.statements import Cell, Phrase
from core.engine.reading.marks import Mark
from core.engine.reading.reference.agreement import Agreement, written
from core.engine.reading.reference.pronouns import GENDERS

_PLACES = ("first", "second", "third")
OTHER = "other"
_SPEAKERS = ("i", "we", "you")


@dataclass(eq=False)
class Row:
    """One thing, or the whole."""

    phrase: Phrase = field(default_factory=Phrase)  # the first that names it
    label: str = ""
    noun: str = ""
    words: frozenset[str] = frozenset()
    key: tuple[Fraction, str] | None = None  # the "20%" of "the 20% solution"
    sentences: dict[int, None] = field(default_factory=dict)  # those that name it, in order
    ranks: set[tuple[str, bool]] = field(default_factory=set)  # "the faster" has more speed
    batch: str | None = None  # the "pair" by which it is counted and priced, if that is known
    is_plural: bool = False
    is_whole: bool = False


class Mention(NamedTuple):
    """A cell of the text, with the places that it stands for."""

    cell: Cell
    sentence: int
    rows: list[Row]
    column: str  # empty if the cell only brings a row into focus, or has `others` to choose from
    extreme: str = ""  # it is the "least" or the "greatest" of those places


class Rows:
    """Finds the rows that each cell is of. Phrases with other words are of other rows."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.whole, self.rows = Row(is_whole=True), list[Row]()
        self.agreement = Agreement(lexicon)
        self.focus: Row | None = None
        self.called = frozenset[str]()  # other words by which the text calls the whole
        self.rated: set[frozenset[str]] = set()  # what the rates are of: the "roll" of "$4 a roll"
        self.is_listed = False  # the text says that there are no others
        self._is_whole_named = False
        self._words: dict[int, tuple[Phrase, frozenset[str]]] = {}  # by each phrase's identity

    @property
    def is_closed(self) -> bool:
        """Say whether the rows make up the whole: they are listed as all, or are opposites."""
        if self.is_listed or len(self.rows) != 2:
            return self.is_listed
        first, second = (row.words for row in self.rows)
        pair, fits = sorted(first ^ second), self.lexicon.fits
        is_young = any(fits(word, "all_young") for word in self.whole.words | self.called)
        if all(fits(word, "young_person") for word in pair) and not is_young:
            return False  # boys and girls make up only the young
        return len(pair) == 2 and self.lexicon.nouns.opposed(*pair)

    def describe_whole(self, phrase: Phrase, *, is_of_part: bool = False) -> None:
        """Take a phrase for the whole. Its words then do nothing to tell the rows apart.

        That of a part, as in "sold 9 red cups", holds only until the whole is named: "her cups".
        """
        if phrase.pronoun:
            return
        first = self.agreement.first.setdefault("", phrase)
        if not self.agreement.is_short_for(phrase, first):
            raise MisreadingError("this is not what was told of", phrase.span)
        if not (is_of_part or self._is_whole_named):
            first, self._is_whole_named = phrase, True
            self.agreement.first[""] = phrase
        self.whole.words = self.agreement.standard(written(first))
        self.whole.key = self.whole.key or key_of(phrase.size)

    def pick(self, cell: Cell, sentence: int) -> Row | None:
        """Return the row that a cell names, which comes into focus, or else the one in focus."""
        phrase = cell.of
        if phrase is None or phrase.pronoun in ("it", *GENDERS):
            row = self._in_focus(sentence, cell.span)
            if row and phrase and not self.agreement.may_stand_for(phrase, row.phrase):
                raise MisreadingError("this is not the one in focus", phrase.span)
            return row
        row = self.add(phrase, sentence, is_aside=Mark.ASIDE in phrase.marks)
        if cell.name:
            self.check_batch(row, phrase)
        return row

    def add(self, phrase: Phrase, sentence: int, *, is_aside: bool = False) -> Row:
        """Return the row that a phrase names, which is a new one if no other fits."""
        row = self._named(phrase, sentence)
        if not is_aside:
            self.turn_to(row, sentence)
        row.label = row.label or _label(phrase, len(self.rows))
        return row

    def check_batch(self, row: Row, phrase: Phrase, rated: Sequence[Phrase] = ()) -> None:
        """Rule out "3 socks" beside "$2 a pair", and "2 pieces of pie" beside "$9 a pie"."""
        if phrase.noun and phrase.determiner != "the" and not row.is_whole:
            nouns = (found.noun for found in (phrase, *rated))
            batch = next((n for n in nouns if n in self.lexicon.nouns.members("batch")), "")
            if row.batch not in (None, batch):
                raise MisreadingError("these are not counted as before", phrase.span)
            row.batch = batch

    def turn_to(self, row: Row, sentence: int) -> None:
        """Bring a row into focus."""
        self.focus, row.sentences[sentence] = row, None

    def find(self, phrase: Phrase) -> list[Row]:
        """Return the row whose name a phrase is, or is short for, if there is one."""
        words, common = self.telling(phrase), self._common()
        own = words - common
        found = [row for row in self.rows if row.words == words]
        found = [
            r
            for r in found
            if own or r.is_plural == phrase.plural and r.noun and not (r.key and r.is_plural)
        ]
        found = found or [row for row in self.rows if own and own == row.words - common]
        found = found or [row for row in self.rows if own and self._is_short(phrase, own, row)]
        head = self._head(phrase)
        found = found or [r for r in self.rows if _is_vague(r) and r.words == own - {head}]
        found = [r for r in found if not (r.phrase.of and r.noun) or head in ("", r.noun)]
        if phrase.plural and not self.lexicon.nouns.is_person(head):  # dogs are no dog owners
            found = [row for row in found if row.noun in ("", head) or not head]
        if phrase.plural and phrase.determiner == "the":  # "the balls" are not a ball
            found = [row for row in found if row.is_plural or not row.noun]
        if words and len(found) > 1:
            raise MisreadingError("this may be of either thing", phrase.span)
        return found if words else []

    def hints_at_one(self, phrase: Phrase) -> bool:
        """Say whether a phrase has a word that tells one row from the others."""
        words = self.telling(phrase) - self._common()
        return len(self.rows) > 1 and any(words & row.words for row in self.rows)

    def is_common(self, phrase: Phrase) -> bool:
        """Say whether a phrase may stand for all the rows, as "fruit" does for figs and plums."""
        words, head = self.telling(phrase), self._head(phrase) if phrase.plural else ""
        pairs = product(new_words := words - self._common(), self.rows)
        is_common = all(self._takes_in(word, row, word == head) for word, row in pairs)
        is_common = is_common and bool(self.rows or not new_words)
        self.called |= words if is_common else set()
        return is_common

    def _takes_in(self, word: str, row: Row, is_plural_noun: bool) -> bool:
        """Say whether a word takes in a row's things, as "books" may do paperbacks."""
        lexicon, members = self.lexicon, self.lexicon.nouns.members
        is_inside = any(self.agreement.includes(word, own) for own in row.words)
        if is_inside or word in members("any_member"):
            return True
        if lexicon.terminals(row.noun) and lexicon.relate(row.noun, word) is Overlap.APART:
            return False
        is_kin = _is_vague(row) and not self.called or lexicon.nouns.may_be_kin(row.noun, word)
        return word in members("any_of_a_sort") or is_plural_noun and is_kin

    def is_new(self, phrase: Phrase) -> bool:
        """Say whether "the faster car" or "the second car" has a word that no row has."""
        told = self.called.union(_PLACES, [OTHER], *(row.words for row in self.rows))
        return not (Mark.PARTICULAR in phrase.marks or phrase.size or self.telling(phrase) <= told)

    def _common(self) -> frozenset[str]:
        worded = [row.words for row in self.rows if row.words or not row.key]
        is_several = len(self.rows) > 1 and bool(worded)
        return self.called | (frozenset.intersection(*worded) if is_several else set())

    def _is_short(self, phrase: Phrase, words: frozenset[str], row: Row) -> bool:
        """Say whether some of a row's words name it. Its noun alone may be of all the rows."""
        is_the_one = phrase.determiner == "the" and not phrase.plural
        are_unlike = len({r.noun for r in self.rows if r.noun and len(r.words) > 1}) > 1
        return words < row.words and (words != {row.noun} or is_the_one or are_unlike)

    def check_unrivalled(self, phrase: Phrase, sentence: int) -> None:
        """Rule out "of them" for the whole where it may mean a row of an earlier sentence."""
        if any(
            row is not self.focus and min(row.sentences, default=sentence) < sentence
            for row in self.rows
        ):
            raise MisreadingError("this may be of the whole, or of a part", phrase.span)

    def check_all(self, members: Sequence[Row | None], span: Span) -> None:
        """Check that a list names every row once."""
        if len(members) != len(self.rows) or set(members) != set(self.rows):
            raise MisreadingError("these are not all the things that are told of", span)

    def _in_focus(self, sentence: int, span: Span) -> Row | None:
        """Return the row in focus. That of an earlier sentence must have been its only one."""
        if self.focus and sentence not in self.focus.sentences:
            last = max(self.focus.sentences)
            if sum(last in row.sentences for row in self.rows) > 1:
                raise MisreadingError("this may be of either thing", span)
        return self.focus

    def _named(self, phrase: Phrase, sentence: int) -> Row:
        words, key = self.telling(phrase), key_of(phrase.size)
        place = next((word for word in phrase.modifiers if word in (*_PLACES, OTHER)), "")
        if key:
            found = [row for row in (self.whole, *self.rows) if row.key == key]
        elif place:
            found, words = self._in_place(place, sentence, phrase.span), words - {place}
            if any(row.words and not words <= row.words for row in found):
                raise MisreadingError("this is not what stands in that place", phrase.span)
        elif phrase.determiner == "another":
            found = []
        elif words or phrase.pronoun:
            words = words or frozenset({phrase.pronoun})
            found = [row for row in self.rows if row.words == words] or [
                row
                for row in self.rows
                if sentence not in row.sentences and self._may_mean(phrase, row)
            ]
        else:
            raise MisreadingError("this picks nothing out", phrase.span)
        if len(found) > 1:
            raise MisreadingError("this may be of either thing", phrase.span)
        if found and (key or place):
            found[0].words |= words
        if not found and not (words or key) and self.rows and self._is_one_of_a_sort(self.rows[-1]):
            last = self.rows[-1]  # "one pipe ... and another"
            self.rows.append(Row(phrase, "", last.noun, last.words))
        elif not found:
            self.rows.append(
                Row(phrase, "", self._head(phrase), words, key, is_plural=phrase.plural)
            )
        return (found or self.rows)[-1]

    def _is_one_of_a_sort(self, row: Row) -> bool:
        return row.phrase.determiner == "another" and row.words == {row.noun} and not row.is_plural

    def _in_place(self, place: str, sentence: int, span: Span) -> list[Row]:
        """Return "the first" or "the other", or nothing if that is the next new row."""
        if place == OTHER:
            focus = self._in_focus(sentence, span)
            if focus is None:
                raise MisreadingError("there is no first one", span)
            return [row for row in self.rows if row is not focus]
        if (position := _PLACES.index(place)) > len(self.rows):
            raise MisreadingError("there is no such thing", span)
        if any(row.phrase.attribute for row in self.rows):  # "the faster" may be either
            raise MisreadingError("the text gives these no order", span)
        return self.rows[position : position + 1]

    def _may_mean(self, phrase: Phrase, row: Row) -> bool:
        """Say whether a phrase is a row's, or is short for it, as "pines" is for "red pines"."""
        words = self.telling(phrase)
        is_short = (
            self._head(phrase) in (row.noun, "")
            if phrase.name or phrase.noun
            else words == {row.noun}
        )
        return bool(words) and (words == row.words or is_short and words < row.words)

    def _head(self, phrase: Phrase) -> str:
        """Return the noun of a phrase, or the verb of what is said of some things."""
        noun = phrase.noun or next(iter(phrase.modifiers if phrase.roles else ()), "")
        noun = self.lexicon.nouns.canonical.get(noun, noun)
        return noun if noun in self.telling(phrase) else ""

    def telling(self, phrase: Phrase) -> frozenset[str]:
        """Return the words of a phrase that can tell one row from another."""
        if id(phrase) not in self._words:
            speaker = [phrase.pronoun] if phrase.pronoun in _SPEAKERS else []
            words = self.agreement.standard([*written(phrase), *speaker])
            idle = (words & self.lexicon.nouns.members("carrier")) - {phrase.name.lower()}
            self._words[id(phrase)] = phrase, words - idle
        return self._words[id(phrase)][1] - self.whole.words


def _is_vague(row: Row) -> bool:
    """Say whether a row has words, but no noun: "the small ones"."""
    return bool(row.words) and not (row.phrase.noun or row.phrase.name)


def is_surely_a_row(phrase: Phrase) -> bool:
    """Say whether a phrase can only name a row: "another", "the first", "the 20% solution"."""
    is_placed = not {*_PLACES, OTHER}.isdisjoint(phrase.modifiers) or phrase.determiner == "another"
    is_particular = Mark.PARTICULAR in phrase.marks and Mark.ALIAS not in phrase.marks
    return is_placed or is_particular or phrase.size is not None


def key_of(size: Phrase | None) -> tuple[Fraction, str] | None:
    """Return a rate as that by which a row is known."""
    return (size.number.value, size.noun) if size and size.number else None


def _label(phrase: Phrase, place: int) -> str:
    """Return the name by which explanations call a row."""
    words = " ".join(word for word in written(phrase) if word not in (*_PLACES, OTHER))
    if phrase.name:
        return phrase.name
    if (
        phrase.size
        or phrase.determiner == "another"
        or not words
        or words != " ".join(written(phrase))
    ):
        return f"the {_PLACES[place - 1] if place <= len(_PLACES) else 'last'} {words or 'one'}"
    return f"the {words}" if phrase.noun else f'"{words}"'
