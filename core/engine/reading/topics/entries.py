"""Entries: amounts that are told one by one, each with the phrases that say what it is of."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass
from itertools import combinations, pairwise

from core.common.errors import MisreadingError
from core.engine.model.forms import ASIDE, Amount
from core.engine.model.statements import Entry, Number, Phrase, Topic, revised
from core.engine.parse.numerals import RANKS
from core.engine.reading.component import Component
from core.engine.reading.lots.builder import LotBuilder
from core.engine.reading.marks import Mark
from core.engine.reading.reference.agreement import Agreement, written
from core.engine.reading.reference.naming import is_quality

_PERSONAL = ("he", "she")
_LISTING = ("and", "or")  # a scene with one of these may name more than the rows do
_VERB, _THINGS = "verb", "things"


@dataclass(eq=False)
class _Row:
    """An entry that has been told. A bare number waits for the unit of the others."""

    value: Phrase
    about: tuple[Phrase, ...]
    amount: Amount | None


def _among(rows: list[_Row], entry: Entry) -> list[_Row]:
    """Return the rows that an entry may stand for: the first or the last, if it is so marked."""
    return rows[:1] if Mark.START in entry.marks else rows[-1:] if Mark.NOW in entry.marks else rows


def _labels(phrases: Iterable[Phrase]) -> set[str]:
    """Return the numbers that only name something, as those of "test 2" and "at 6:00" do."""
    sizes = (phrase.size for phrase in phrases if Mark.LABEL in phrase.marks)
    return {str(size.number.value) for size in sizes if size and size.number}


class Entries(Component):
    """Adds the entries that are statements, and looks up those that are operands."""

    def __init__(
        self, lots: LotBuilder, agreement: Agreement, read: Callable[[Phrase], Amount]
    ) -> None:
        super().__init__(lots)
        self.agreement, self.read = agreement, read
        self.rows: dict[str, list[_Row]] = defaultdict(list)
        self.headings: dict[str, list[Phrase]] = defaultdict(list)  # what is said of every row
        self.names: set[str] = set()  # of people
        self.consulted: set[str] = set()

    def add(self, entry: Entry) -> None:
        """Add a row to a list, or without a value, a heading."""
        about, value = self._phrases(entry.about), entry.value
        if entry.names:
            self._name_rows(self.rows[entry.name], entry)
        if value is None:
            if sum(bool(phrase.number) for phrase in (*self.headings[entry.name], *about)) > 1:
                raise MisreadingError("a list has only one count", entry.span)
            self.headings[entry.name] += about
            return
        if self.unit(value) and any(phrase.noun == value.noun for phrase in about):
            raise MisreadingError("a unit is no name for what it measures", value.span)
        if self.fits(value.noun, "time") and value.modifiers:  # "was 10 last year"
            raise MisreadingError("this may say when, and not how long", value.span)
        is_bare = type(value) is Phrase and not value.noun
        self.cite(*written(value))
        self.rows[entry.name].append(_Row(value, about, None if is_bare else self.read(value)))

    def _name_rows(self, rows: list[_Row], entry: Entry) -> None:
        """Give some rows their names, in order. "Red" borrows the noun of "red to blue beads"."""
        names = self._phrases(entry.names)
        if len(names) != len(rows):
            raise MisreadingError("there are not as many names as numbers", entry.span)
        last = names[-1]
        for row, name in zip(rows, names, strict=True):
            is_lone = last.modifiers and name.noun and not (name.modifiers or name.plural)
            options = ["with the noun", "alone"][: 2 - is_quality(name.noun, self.lexicon)]
            borrows = is_lone and self.story.choose(options, name.span, str) == options[0]
            row.about += (revised(last, modifiers=(name.noun,)) if borrows else name,)

    def amounts(self, entry: Entry) -> list[Amount]:
        """Return the amounts of the rows that some phrases describe, or else of them all."""
        rows, wanted = self.rows[entry.name], list(self._phrases(entry.about))
        self.consulted.add(entry.name)
        if entry.of:
            wanted += self._beyond_the_scene(self._all_about(entry.of.name), entry)
        if Mark.SEPARATE in entry.marks:
            wanted = [self._by_quality(phrase, rows) for phrase in wanted]
        if entry.of:
            self._check_dimension(self.rows[entry.of.name], rows, wanted, entry)
        found = self._matching(_among(rows, entry), wanted, entry)
        is_all = len(found) == len(rows)
        if len(found) < 1 + entry.plural or Mark.ALL in entry.marks and not is_all:
            raise MisreadingError(f"the text tells of no such {entry.name}", entry.span)
        if Mark.SEPARATE in entry.marks and len(found) > 1:
            self._check_separate(found, wanted, is_all, entry)
        if Mark.ANOTHER in entry.marks:
            self._check_further(found)
        if Mark.ALL in entry.marks:
            self._check_changes(found, wanted)
            self._check_counted(found, wanted)
            self._check_none_skimmed(found, entry)
        self._check_comparable(found, entry)
        amounts = [self._amount(row, rows) for row in found]
        self._count(wanted, amounts)
        for row in (row for row in rows if row not in found):
            self.story.relate(ASIDE, row.value.span, of=self._amount(row, rows))
        return amounts

    def finish(self) -> None:
        """Check the counts that were told of each list, such as the 3 of "in 3 games"."""
        for name, rows in self.rows.items():
            if rows and name not in self.consulted:
                raise MisreadingError("the question makes no use of this", rows[0].value.span)
            if rows:
                self._label(name, rows)
            counted: dict[Number, list[Amount]] = defaultdict(list)
            for row in rows:
                self._check_cases(row)
                for number in filter(None, (phrase.number for phrase in row.about)):
                    counted[number].append(self._amount(row, rows))
            for number, amounts in counted.items():
                self._tally(number, amounts)
        for name, headings in self.headings.items():
            if rows := self.rows[name]:
                self._count(headings, [self._amount(row, rows) for row in rows])
            elif headings and name not in self.consulted:
                raise MisreadingError("the question makes no use of this", headings[0].span)

    def _phrases(self, about: Iterable[Phrase | Topic]) -> tuple[Phrase, ...]:
        """Return the phrases of an entry, with a name for "she". A topic among them must agree."""
        found = []
        for phrase in sorted(about, key=lambda phrase: phrase.span.start):
            if isinstance(phrase, Topic):
                self.agreement.check(phrase)
                self.cite(*written(phrase.of))
                continue
            self.cite(*written(phrase), *_labels([phrase]))
            who = phrase.owner or phrase
            self.names |= {who.name} - {""} if phrase.noun != "person" else set()
            if who.pronoun in _PERSONAL and len(self.names) > 1:
                raise MisreadingError("this may be any of several people", who.span)
            if who.pronoun in _PERSONAL and self.names:
                named = Phrase(who.span, name=min(self.names))
                self.agreement.check(Topic(name="person", of=named))
                self.agreement.check(Topic(name="person", of=who))
                phrase = revised(phrase, owner=named) if phrase.owner else named
            found.append(phrase)
        return tuple(found)

    def _all_about(self, name: str) -> list[Phrase]:
        """Return all that has been said in one list, by which rows of another are looked up."""
        self.consulted.add(name)
        return [*self.headings[name], *(p for row in self.rows[name] for p in row.about)]

    def _beyond_the_scene(self, wanted: list[Phrase], entry: Entry) -> list[Phrase]:
        """Leave out the things and the doing that the opening names, where a list names none."""
        scene, rows = self.story.scene, self.rows[entry.name]
        if Mark.ALL not in entry.marks or not scene.isdisjoint(_LISTING):
            return wanted
        told = [*self.headings[entry.name], *(p for row in rows for p in (row.value, *row.about))]
        untold = {_VERB, _THINGS} - set(map(self._sort_of, told))
        return [p for p in wanted if self._sort_of(p) not in untold or scene.isdisjoint(written(p))]

    def _sort_of(self, phrase: Phrase) -> str:
        """Say whether a phrase is a verb, or names things that may be counted, or neither."""
        if Mark.VERB in phrase.marks:
            return _VERB
        is_setting = self.fits(phrase.noun, "time") or self.fits(phrase.noun, "one_go")
        return _THINGS if phrase.plural and self._words([phrase]) and not is_setting else ""

    def _check_none_skimmed(self, rows: list[_Row], entry: Entry) -> None:
        """Rule out a list that may lack a row, since a skimmed sentence tells of the same doing."""
        verbs = (p.noun for row in rows for p in row.about if Mark.VERB in p.marks)
        done = {text for v in verbs for text, form in self.lexicon.verbs.forms(v) if form == "PAST"}
        if self.story.skimmed and done & self.story.scene:
            raise MisreadingError("the opening may tell of one more of these", entry.span)

    def _by_quality(self, phrase: Phrase, rows: list[_Row]) -> Phrase:
        """Leave out the noun of "red beads" if the rows are only "red" and "blue"."""
        names = [name for row in rows for name in row.about]
        if not all(self.fits(name.noun, "colour") and not name.modifiers for name in names):
            return phrase
        if not (names and phrase.noun) or self.fits(phrase.noun, "colour"):
            return phrase
        self.agreement.check(Topic(name="goods", of=Phrase(phrase.span, phrase.noun)))
        return revised(phrase, noun="", marks=(Mark.TOTAL,))

    def _words(self, phrases: Iterable[Phrase]) -> set[str]:
        told = list(phrases)
        return _labels(told) | self.agreement.words(*told) - self.lexicon.nouns.members("vacuous")

    def _matching(self, rows: list[_Row], wanted: list[Phrase], entry: Entry) -> list[_Row]:
        """Return the rows that have the very words, or if none has, words that those take in."""
        own = {row: self._told([*row.about, *self.headings[entry.name]], wanted) for row in rows}
        words = self._words(p for p in wanted if Mark.EACH not in p.marks)
        if Mark.OPPOSITE in entry.marks:
            words = {x for word in words for x in self.lexicon.nouns.opposites.get(word, [word])}
        if Mark.EXACT in entry.marks:
            return [row for row in rows if own[row] == words]
        if Mark.SEPARATE not in entry.marks:
            own = {row: told | self._measured(row, rows, words) for row, told in own.items()}
        for each in (phrase for phrase in wanted if Mark.EACH in phrase.marks):
            self._check_one_each(rows, each, self.headings[entry.name])
        exact = [row for row in rows if words <= own[row]]
        near = [row for row in rows if all(self._takes_in(w, own[row]) for w in words)]
        return (exact or near * (near == rows)) if Mark.SEPARATE in entry.marks else near

    def _told(self, about: list[Phrase], wanted: list[Phrase]) -> set[str]:
        """Return a row's words. "Dog owners" are not "dogs", so such a modifier is left out."""
        counted = {head for p in wanted if p.plural for head in self.agreement.heads(p)}
        heads = {head for phrase in about for head in self.agreement.heads(phrase)}
        return self._words(about) - (counted - heads)

    def _takes_in(self, word: str, told: Set[str]) -> bool:
        agreement = self.agreement
        return any(agreement.are_alike(word, w) or agreement.includes(word, w) for w in told)

    def _measured(self, row: _Row, rows: list[_Row], wanted: Set[str]) -> set[str]:
        """Return the words for what a row's number measures. What a dog eats is not its weight."""
        value = self._with_unit(row, rows)
        verbs = self._words(phrase for phrase in row.about if Mark.VERB in phrase.marks)
        if verbs and verbs.isdisjoint(wanted) and wanted & self.lexicon.nouns.members("own_size"):
            return self._words([value]) if type(value) is Phrase else set()
        return {*self._words([value]), self.measure(value)} if type(value) is Phrase else set()

    def _with_unit(self, row: _Row, rows: list[_Row]) -> Phrase:
        """Return a row's value. In "3, 4 and 5 cm", the bare numbers are in centimeters too."""
        nouns = {other.value.noun: other.value for other in rows if other.value.noun}
        if row.value.noun or not row.value.number or not nouns:
            return row.value
        if len(nouns) > 1:
            raise MisreadingError("this may be in either of two units", row.value.span)
        return revised(nouns.popitem()[1], number=row.value.number, span=row.value.span)

    def _amount(self, row: _Row, rows: list[_Row]) -> Amount:
        if row.amount is None:
            row.amount = self.read(self._with_unit(row, rows))
        return row.amount

    def _label(self, name: str, rows: list[_Row]) -> None:
        """Name each row, for explanations, by the words that the other rows do not all have."""
        shared = set.intersection(*(self._words(row.about) for row in rows))
        for row in rows:
            own = [phrase for phrase in row.about if not self._words([phrase]) <= shared]
            words = [word for p in own for word in (*p.modifiers, p.name or p.noun)]
            if words:
                self.story.name(self._amount(row, rows), f"the {name} for {' '.join(words)}")

    def _count(self, phrases: Iterable[Phrase], amounts: list[Amount]) -> None:
        """Check the number of each phrase that has one against the amounts that it describes."""
        for number in filter(None, (phrase.number for phrase in phrases)):
            self._tally(number, amounts)

    def _tally(self, number: Number, amounts: list[Amount]) -> None:
        if number.value != len(amounts):
            raise MisreadingError("this is not the number of the things named", number.span)
        self.story.tally(number, amounts)

    def _check_comparable(self, rows: list[_Row], entry: Entry) -> None:
        """Rule out a list of percentages and points, and one of averages over unknown numbers."""
        nouns = {row.value.noun for row in rows} - {""}
        words = (word for row in rows for phrase in row.about for word in written(phrase))
        are_averages = rows[1:] and any("STATISTIC" in self.lexicon.terminals(w) for w in words)
        if are_averages or "percent" in nouns and len(nouns) > 1:
            raise MisreadingError("these may not count alike", entry.span)

    def _check_cases(self, row: _Row) -> None:
        """Rule out what "3 cats" weigh, or what dogs eat, beside the mean weight of some dogs."""
        case, means = self.agreement.first.get("case"), self.rows.get("average", [])
        if case is None or row in means:
            return
        told = {w for m in means for w in (*self._words(m.about), *self._measured(m, means, set()))}
        told |= {"score"} if self.fits(case.noun, "one_go") else set()
        for phrase in row.about:
            if phrase.number and phrase.noun:
                self.agreement.check(Topic(name="case", of=phrase))
            elif Mark.VERB in phrase.marks and not self._takes_in(phrase.noun, told | {"be"}):
                raise MisreadingError("this is not what the average is of", phrase.span)

    def _check_further(self, rows: list[_Row]) -> None:
        """Rule out "2 of them" and "her first test" as additions to the cases that were counted."""
        case = self.agreement.first.get("case", Phrase())
        later = {word for word, rank in RANKS.items() if case.number and rank > case.number.value}
        allowed = {*later, *case.modifiers, *self.lexicon.nouns.members("further_case")}
        for phrase in (phrase for row in rows for phrase in row.about):
            if not allowed.issuperset(phrase.modifiers) or phrase.number and not phrase.noun:
                raise MisreadingError("this may be no further one of the same", phrase.span)

    def _check_changes(self, rows: list[_Row], wanted: list[Phrase]) -> None:
        """Rule out the rises of a temperature as its values, unless the question asks for those."""
        for phrase in (p for row in rows for p in row.about if Mark.VERB in p.marks):
            is_change = phrase.noun in self.lexicon.nouns.members("change_of_a_value")
            if is_change and not self._takes_in(phrase.noun, self._words(wanted)):
                raise MisreadingError("this tells a change, and no value", phrase.span)

    def _check_counted(self, rows: list[_Row], wanted: list[Phrase]) -> None:
        """Rule out "the number of books" for the pages of each book."""
        counted = self._words(row.value for row in rows if row.value.noun)
        for first, things in pairwise(wanted if counted else ()):
            is_count = first.noun == "number" and things.plural and not things.number
            if is_count and not any(self._takes_in(w, counted) for w in self._words([things])):
                raise MisreadingError("this is not what the values count", things.span)

    def _check_one_each(self, rows: list[_Row], each: Phrase, headings: list[Phrase]) -> None:
        """Rule out "per day", unless each row is of one day, and no two are of the same."""
        found: list[Phrase] = []
        for row in rows:
            phrases = [p for p in (*row.about, *headings) if self._is_one_of(p, each.noun)]
            found += sorted(phrases, key=lambda phrase: phrase.plural)[:1]
        singles = [frozenset(self._words([phrase])) for phrase in found if not phrase.plural]
        words = self._words(phrase for row in rows for phrase in row.about)
        is_placed = any(self.fits(word, "section_of_a_game") for word in words)
        is_occasion = not (found or is_placed) and self.fits(each.noun, "one_go")
        if not is_occasion and (len(found) < len(rows) or len(set(singles)) < len(singles)):
            raise MisreadingError(f"the amounts are not one for each {each.noun}", each.span)

    def _is_one_of(self, phrase: Phrase, noun: str) -> bool:
        if Mark.VERB in phrase.marks:
            return False
        if phrase.name:
            return self.lexicon.nouns.is_person(noun)
        return self._takes_in(noun, self.agreement.heads(revised(phrase, of=None)))

    def _check_separate(
        self, rows: list[_Row], wanted: list[Phrase], is_all: bool, entry: Entry
    ) -> None:
        """Rule out a sum of rows, unless it is of them all, and none takes in another.

        Cats and dogs are all the animals only if the text speaks of a total.
        """
        told, words = [self._words(row.about) for row in rows], self._words(wanted)
        is_total = any(Mark.TOTAL in p.marks for p in (*wanted, *self.headings[entry.name]))
        is_young = all(self.fits(word, "all_young") for word in words)
        is_meant = is_total or words and (is_young or all(words <= own for own in told))
        is_nested = any(
            ours and all(self._takes_in(word, theirs) for word in ours)
            for pair in combinations(told, 2)
            for ours, theirs in (pair, pair[::-1])
        )
        may_be_others = self.story.skimmed and self.story.scene & words.union(_LISTING, *told)
        if is_nested or may_be_others or not (is_all and is_meant):
            raise MisreadingError("these may not add up to what is meant", entry.span)
        self.story.assume("only_parts", entry.span)

    def _check_dimension(
        self, known: list[_Row], rows: list[_Row], wanted: list[Phrase], entry: Entry
    ) -> None:
        """Rule out grams or jugs of something whose row is in cups, or is a count."""
        for row in self._matching(rows, wanted, entry) if known else ():
            nouns = {other.value.noun for other in (row, *known)}
            sizes = {self.units.scale(noun).dimension for noun in nouns}
            vessels = {n for n in nouns - self.units.by_word.keys() if self.fits(n, "container")}
            if row.value.noun and len(sizes) > 1 or len(vessels) > 1:
                raise MisreadingError("this is measured in another way", known[0].value.span)
