"""Finds the columns that an amount of a general clause may be in, by its unit and its words."""

from collections.abc import Sequence

from core.common.errors import NOWHERE, MisreadingError
from core.engine.lexicon import Lexicon
from core.engine.lexicon.tables import Column, Table
from core.engine.model.forms import COUNT, DURATIONS
from core.engine.model.statements import Cell, Phrase
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import is_each
from core.engine.reading.tables.clauses import TableClause

_TIME, _MONEY = "time", "money"
_AHEAD = "will"  # the word for a column of what is still to come


def is_rate(amount: Phrase) -> bool:
    """Say whether an amount is told of each of something, as "$3 a pound" and "20%" are."""
    return bool(amount.per) or amount.noun == "percent" or Mark.RATE in amount.marks


def is_linking(verb: str, lexicon: Lexicon) -> bool:
    """Say whether a verb only links or measures, as "is" and "costs" do."""
    return lexicon.fits(verb, "being_verb") or lexicon.fits(verb, "measuring_verb")


class Columns:
    """Knows the sort of amount that each column holds: money, time, a count, or legs.

    A column without a declared unit takes its sort from the problem's rates, or else from the first
    amount that no other column takes.
    """

    def __init__(self, lexicon: Lexicon, table: Table, clauses: Sequence[TableClause]) -> None:
        self.lexicon, self.table, self.columns = lexicon, table, table.columns
        self.called = [name for name, column in table.columns.items() if column.called]
        amounts = [a for clause in clauses for a in (*clause.amounts, *clause.gaps) if not a.factor]
        rates = [a for a in amounts if is_rate(a) and a.noun != "percent"]
        rates.sort(key=lambda rate: not rate.per)
        self.measuring = {rate.noun for rate in rates} | lexicon.nouns.members("measure_of_a_kind")
        self._check_periods([found.noun for a in amounts for found in (a, a.per) if found])
        self.sorts = {name: self._measure(c.unit) for name, c in self.columns.items() if c.unit}
        self._infer_sorts(rates, amounts)
        verbs = (verb for clause in clauses for verb in clause.verb_words)
        self.doing = next((verb for verb in verbs if not is_linking(verb, lexicon)), "")
        self.names = {id(a): self._options(c, a) for c in clauses for a in c.amounts}
        self._check_enough(amounts)

    def of(self, cell: Cell) -> list[Column]:
        """Return the columns that an amount may be in, the likeliest first."""
        return [*map(self.table.column, self.names[id(cell)])]

    def _infer_sorts(self, rates: Sequence[Phrase], amounts: Sequence[Phrase]) -> None:
        """Give each column without a unit its sort: from the first rate, or a spare amount."""
        for column in (c for c in self.columns.values() if c.per and not c.unit):
            for rate in rates[:1]:
                self.sorts.setdefault(column.top, self._sort(rate))
            self.sorts.setdefault(column.per, self._bottom(rates[0]) if rates else COUNT)
        told = [self._sort(a) for a in amounts if not (is_rate(a) or a.name)]
        for name, column in self.columns.items():
            spare = (sort for sort in told if sort and sort not in self.sorts.values())
            if name not in self.sorts and column.called and not column.per:
                self.sorts[name] = self.sorts.get(column.like) or next(spare, "")

    def _check_enough(self, amounts: Sequence[Phrase]) -> None:
        """Check that the amounts could give each row its own. Most texts are ruled out so."""
        needed = {name for name, column in self.columns.items() if column.told and column.own}
        if needed and not any(a.of and self.is_measuring(a.of) for a in amounts):
            count = sum(not needed.isdisjoint(names) for names in self.names.values())
            if count < max(min(self.table.rows), 1):
                raise MisreadingError("this is another sort of problem", NOWHERE)

    def _options(self, clause: TableClause, cell: Cell) -> list[str]:
        """Return the columns that an amount may be in. The sides of a comparison share theirs."""
        if cell.name or cell.factor:
            return [cell.name]
        verbs = clause.verb_words
        own = [clause.verb[id(cell)].attribute] if id(cell) in clause.verb else verbs[:1]
        ahead = [_AHEAD] * (Mark.PLAN in clause.marks)
        words = [word for word in (cell.attribute, *clause.words, *own, *verbs, *ahead) if word]
        found = self._suited(clause, cell, words)
        for word in words:
            found = self._named_by(word, found, is_verb=word in verbs)
        if self.table.subject == "own":  # "a pump drains it in 2 hours, and another takes 3"
            for word in (clause.subject.phrase.noun if clause.subject else "", self.doing):
                found = [name for name in found if self._lists(name, word)] or found
        if len(found) > 1 and all(self.columns[name].per for name in found[:2]):
            raise MisreadingError("nothing tells which rate this is", cell.span)
        if not found or cell.number and cell.attribute and not self.is_called(found[0], words[0]):
            raise MisreadingError("this amount has no place in the table", cell.span)
        return found

    def _suited(self, clause: TableClause, cell: Cell, words: list[str]) -> list[str]:
        """Return the columns that suit an amount's unit, and whether it is told of each."""
        shown, columns = self._shown(clause, cell), self.columns
        found = [name for name in self.called if self._may_hold(name, shown)]
        if Mark.LASTING in clause.marks:  # to work for 6 hours is not to finish in 6 hours
            found = [n for n in found if columns[n].per or columns[n].adds or not columns[n].own]
        if not any(map(is_rate, shown)):
            is_one = Mark.TOTAL not in words and not self._has_count(clause, cell)
            found = [n for n in found if not columns[n].per or self._is_bare(n, words, is_one)]
        is_of_each = cell.number and clause.subject and is_each(clause.subject.phrase)
        return [name for name in found if is_of_each and columns[name].per] or found

    def _named_by(self, word: str, names: list[str], *, is_verb: bool) -> list[str]:
        """Narrow some columns to those that a word names. "Has $5" may be a rate, and need not."""
        listed = [name for name in names if self._lists(name, word)]
        if listed and is_verb and all(self.columns[name].per for name in listed):
            return listed + [name for name in names if not self.columns[name].per]
        return listed or [name for name in names if self.is_called(name, word)] or names

    def _shown(self, clause: TableClause, cell: Cell) -> list[Phrase]:
        """Return the phrases that show what sort an amount is of: it, or all of its comparison."""
        sides = [a for a in clause.amounts if not (a.number or a.name or a.factor)]
        asked = [side for side in sides if side is clause.asked]
        is_wait = any(_TIME in (side.attribute, self._sort(side)) for side in asked)
        if is_wait and len(sides) > 2:  # "when will they be the same?"
            sides = [cell] if cell is clause.asked else [a for a in sides if a is not clause.asked]
        if cell is clause.asked and len(sides) > 1:
            raise MisreadingError("this is asked for, and also compared", cell.span)
        gaps = [] if any(Mark.COUNT in side.marks for side in sides) else clause.gaps
        return [cell] if cell.number else [*sides, *gaps]

    def check_words(self, clause: TableClause, names: Sequence[str]) -> None:
        """Check that each word that names a column is of one of the clause's own."""
        plain = [name for name in self.called if not self.columns[name].per]
        verbs = [
            word
            for word in (clause.verb_words if names else ())
            if self.lexicon.fits(word, "measuring_verb") or any(self._lists(n, word) for n in plain)
        ]
        tops = [self.columns[name].top for name in names if name]
        for word in {*clause.words, *verbs} - {Mark.TOTAL, Mark.NOW}:
            if not any(self.is_called(name, word) for name in (*names, *tops) if name):
                raise MisreadingError(f"nothing here is a {word}", NOWHERE)

    def is_called(self, name: str, word: str) -> bool:
        """Say whether a word may name a column, itself or as one for amounts of its sort."""
        of_its_sort = self.lexicon.nouns.members(f"of_{self.sorts.get(name)}")
        return word in of_its_sort or self._lists(name, word)

    def is_measuring(self, phrase: Phrase) -> bool:
        """Say whether a phrase names no thing, but what is measured of things: "legs"."""
        return phrase.noun in self.measuring and not (phrase.modifiers or phrase.of)

    def is_money(self, amount: Phrase) -> bool:
        """Say whether an amount is a sum of money, and no rate."""
        return self._sort(amount) == _MONEY and not is_rate(amount)

    def _lists(self, name: str, word: str) -> bool:
        called, members = self.columns[name].called, self.lexicon.nouns.members
        return word in called or any(word in members(c) for c in called if c.endswith("_verb"))

    def _is_bare(self, name: str, words: list[str], is_one: bool) -> bool:
        """Say whether an amount with no "each" may be a rate: "pens cost $2", "its speed"."""
        column = self.columns[name]
        is_worth = self.sorts.get(column.top) in (_MONEY, *self.measuring)
        is_counted = is_worth and self.sorts.get(column.per) == COUNT
        named = (w for w in words if is_counted or self.lexicon.fits(w, "of_a_rate"))
        return (is_one or not is_counted) and any(self._lists(name, word) for word in named)

    def _has_count(self, clause: TableClause, cell: Cell) -> bool:
        others = (a for a in clause.amounts if a is not cell and a.number and not is_rate(a))
        return any(self._sort(other) == COUNT for other in others)

    def _may_hold(self, name: str, shown: Sequence[Phrase]) -> bool:
        """Say whether a column suits all that some phrases show of an amount."""
        column = self.columns[name]
        sort = self.sorts.get(name) or self.sorts.get(column.top, "")
        for amount in shown:
            if is_rate(amount):
                is_name = amount.noun == "percent" or amount.of and amount.of.size  # "the $9 tea"
                bottom = None if is_name else self.sorts.get(column.per)
                is_periodic = amount.noun == "percent" and amount.per
                if not column.per or is_periodic or bottom not in (None, self._bottom(amount)):
                    return False
            elif column.per and self._sort(amount) and self.sorts.get(column.per) != COUNT:
                return False
            elif Mark.MASS in amount.marks:  # "how much" is money, unless it is of some stuff
                is_money = Mark.PART not in amount.marks and _MONEY in self.sorts.values()
                if sort == COUNT or (sort == _MONEY) != is_money:
                    return False
            if self._sort(amount) not in ("", sort):
                return False
        return True

    def _sort(self, amount: Phrase) -> str:
        """Return what an amount measures, or nothing if that does not show."""
        if amount.noun:
            return self._measure(amount.noun)
        if Mark.MASS in amount.marks or Mark.COUNT not in amount.marks:
            return ""
        counted = amount.of or next((c.of for c in getattr(amount, "conditions", ())), None)
        return counted.noun if counted and self.is_measuring(counted) else COUNT

    def _bottom(self, rate: Phrase) -> str:
        is_unit = rate.per and rate.per.noun in self.lexicon.units.by_word
        return self._measure(rate.per.noun) if rate.per and is_unit else COUNT

    def _measure(self, noun: str) -> str:
        measure = self.lexicon.units.measure(noun)
        return _TIME if measure in DURATIONS else measure

    def _check_periods(self, nouns: list[str]) -> None:
        """Rule out days beside hours: a day of work or of travel is not 24 hours of it."""
        measures = {self.lexicon.units.measure(noun) for noun in nouns}
        if len(measures & {*DURATIONS}) > 1 or len({"day", "week"} & {*nouns}) > 1:
            raise MisreadingError("these periods may not convert", NOWHERE)
