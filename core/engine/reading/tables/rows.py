"""The things of a table, and the phrases that pick them out: "adult tickets", "the other"."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from core.common.errors import MisreadingError, Span
from core.engine.lexicon import Lexicon
from core.engine.model.statements import Cell, Phrase, Topic
from core.engine.reading.marks import Mark
from core.engine.reading.reference.agreement import Agreement, written

_PLACES = ("first", "second", "third")
_OTHER = "other"


@dataclass(eq=False)
class Row:
    """One thing, or the whole."""

    label: str = ""
    noun: str = ""
    words: frozenset[str] = frozenset()
    key: tuple[Fraction, str] | None = None  # the "20%" of "the 20% solution"
    sentences: dict[int, None] = field(default_factory=dict)  # those that name it, in order


class Rows:
    """Finds the rows that each cell is of. Phrases with other words are of other rows."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.whole, self.rows = Row(), list[Row]()
        self.agreement = Agreement(lexicon)
        self.focus: Row | None = None
        self.called = frozenset[str]()  # other words by which the text calls the whole
        self.is_listed = False  # the text says that there are no others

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

    def check_alone(self, record: Cell | Topic) -> None:
        """Check a phrase's words. The classes `only_T` and `not_T` limit those of the topic T."""
        if record.of is None:
            return
        fits, members, words = self.lexicon.fits, self.lexicon.nouns.members, [*written(record.of)]
        if isinstance(record, Topic) and members(only := f"only_{record.name}"):
            is_barred = not all(fits(word, only) for word in words)
        else:
            barred = [
                "opaque",
                "of_an_amount",
                f"not_{record.name if isinstance(record, Topic) else 'row'}",
            ]
            is_barred = any(fits(word, name) for word in words for name in barred)
        if is_barred and Mark.PARTICULAR not in record.of.marks:
            raise MisreadingError("this says more than which thing is meant", record.span)

    def describe_whole(self, phrase: Phrase) -> None:
        """Take a phrase for the whole. Its words then do nothing to tell the rows apart."""
        if phrase.pronoun:
            return
        first = self.agreement.first.setdefault("", phrase)
        if not self.agreement.is_short_for(phrase, first):
            raise MisreadingError("this is not what was told of", phrase.span)
        self.whole.words = self.agreement.standard(written(first))
        self.whole.key = self.whole.key or _key(phrase)

    def pick(self, cell: Cell, sentence: int) -> Row | None:
        """Return the row that a cell names, which comes into focus, or else the one in focus."""
        phrase = cell.of
        if phrase is None or phrase.pronoun in ("it", "he", "she"):
            return self._in_focus(sentence, cell.span)
        row = self._named(phrase, sentence)
        if Mark.ASIDE not in phrase.marks:
            self.focus, row.sentences[sentence] = row, None
        row.label = row.label or _label(phrase, len(self.rows))
        return row

    def check_unrivalled(self, phrase: Phrase, sentence: int) -> None:
        """Rule out "of them" for the whole where it may mean a row of an earlier sentence."""
        if any(
            row is not self.focus and min(row.sentences, default=sentence) < sentence
            for row in self.rows
        ):
            raise MisreadingError("this may be of the whole, or of a part", phrase.span)

    def one_or_all(self, phrase: Phrase) -> Row:
        """Return the row or the whole that a phrase means, once every row is known."""
        words = self._telling(phrase)
        key, fits = _key(phrase), self.lexicon.fits
        found = [r for r in self.rows if (r.key == key if key else self._may_mean(phrase, r))]
        are_young = all(fits(row.noun, "young_person") for row in self.rows)
        is_common = all(
            word in self.lexicon.nouns.members("any_member")
            or (are_young and fits(word, "all_young") and not found)
            or all(word in r.words or any(fits(own, word) for own in r.words) for r in self.rows)
            for word in words
        )
        if is_common and not key:
            self.called |= words
            return self.whole
        if len(found) != 1:
            raise MisreadingError("this is neither one of the things nor all", phrase.span)
        return found[0]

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
        words, key = self._telling(phrase), _key(phrase)
        if key:
            found = [row for row in (self.whole, *self.rows) if row.key == key]
        elif place := next((w for w in phrase.modifiers if w in (*_PLACES, _OTHER)), ""):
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
        if not found:
            self.rows.append(Row("", self._head(phrase), words, key))
        return (found or self.rows)[-1]

    def _in_place(self, place: str, sentence: int, span: Span) -> list[Row]:
        """Return "the first" or "the other", or nothing if that is the next new row."""
        if place == _OTHER:
            focus = self._in_focus(sentence, span)
            if focus is None:
                raise MisreadingError("there is no first one", span)
            return [row for row in self.rows if row is not focus]
        if (position := _PLACES.index(place)) > len(self.rows):
            raise MisreadingError("there is no such thing", span)
        return self.rows[position : position + 1]

    def _may_mean(self, phrase: Phrase, row: Row) -> bool:
        """Say whether a phrase is a row's, or is short for it, as "pines" is for "red pines"."""
        words = self._telling(phrase)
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
        return noun if noun in self._telling(phrase) else ""

    def _telling(self, phrase: Phrase) -> frozenset[str]:
        """Return the words of a phrase that can tell one row from another."""
        words = self.agreement.standard(written(phrase)) - self.whole.words
        return frozenset(
            word for word in words if word not in self.lexicon.nouns.members("carrier")
        )


def _key(phrase: Phrase) -> tuple[Fraction, str] | None:
    size = phrase.size
    return (size.number.value, size.noun) if size and size.number else None


def _label(phrase: Phrase, place: int) -> str:
    """Return the name by which explanations call a row."""
    words = " ".join(word for word in written(phrase) if word not in (*_PLACES, _OTHER))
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
