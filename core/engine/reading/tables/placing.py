"""Finds the row and the column of each amount of a problem's general clauses."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from core.common.errors import MisreadingError, ambiguous
from core.engine.lexicon.tables import Table
from core.engine.model.statements import Cell, Phrase
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import is_each
from core.engine.reading.story import Story
from core.engine.reading.tables.clauses import Clauses, Naming, TableClause, is_owned
from core.engine.reading.tables.columns import Columns, is_rate
from core.engine.reading.tables.deeds import Deeds
from core.engine.reading.tables.namings import RowFinder
from core.engine.reading.tables.rows import Mention, Row, Rows
from core.engine.reading.tables.setting import Setting

_Found = tuple[list[Row], Phrase | None]  # some rows, and the "the slower" that picks among them


def place_amounts(
    story: Story, table: Table, rows: Rows, sentences: Sequence[Sequence[object]]
) -> list[Mention]:
    """Return each amount of some general sentences with its rows and its column."""
    told = Clauses(story.lexicon, sentences)
    columns = Columns(story.lexicon, table, told.found)
    RowFinder(story, told, columns, rows).find_all()
    placing = _Placing(told, columns, rows)
    found = {clause: list(placing.mentions(clause)) for clause in told.found}
    for (first, own), (second, later) in pairwise(found.items()):
        if _is_in_one_phrase(first, second) and _has_sum(own, table) and not _has_sum(later, table):
            raise MisreadingError("the amount before these may be of them both", second.span)
    Setting(Deeds(told, columns, found), rows, story.survey.scene).check()
    return [mention for mentions in found.values() for mention in mentions]


def _is_in_one_phrase(first: TableClause, second: TableClause) -> bool:
    """Say whether two rows may share a preposition: "at 4% and 6%", "in bonds and stocks"."""
    if Mark.JOINED in second.marks:
        return Mark.GAP in second.marks and all(map(is_rate, second.amounts))
    is_inside = any(n.rows and Mark.SETTING in n.phrase.marks for n in first.namings)
    is_inside |= any(amount.noun and amount.of and not is_rate(amount) for amount in first.amounts)
    return Mark.GAP in second.marks and is_inside


def _has_sum(mentions: Sequence[Mention], table: Table) -> bool:
    """Say whether a clause gives a row an amount of a column that adds."""
    given = (m for m in mentions if m.cell.number and not m.rows[0].is_whole)
    return any(table.column(mention.column).adds for mention in given)


class _Placing:
    """An amount is of the row that it or its clause names, or else of the whole."""

    def __init__(self, told: Clauses, columns: Columns, rows: Rows) -> None:
        self.told, self.columns, self.rows, self.table = told, columns, rows, columns.table

    def mentions(self, clause: TableClause) -> Iterator[Mention]:
        """Yield each amount of a clause with its place."""
        rows, shared, names = self.rows, self._of_clause(clause), list[str]()
        for cell in clause.amounts:
            found, rank = self._of_amount(clause, cell) or shared
            name = self.columns.names[id(cell)][0]
            if found == [rows.whole] and rows.rows and not (cell.name or cell.factor):
                name = self._of_the_whole(clause, cell)
            if rank and not (cell.name or self.columns.is_called(name, rank.attribute)):
                raise MisreadingError("nothing tells which thing this is of", rank.span)
            if self.table.column(name).per and not (cell.name or is_rate(cell)):
                self._check_of_one(clause, cell)
            rows.is_listed |= self.table.column(name).own
            names.append(name)
            extreme = "" if not rank else "greatest" if Mark.MORE in rank.marks else "least"
            yield Mention(cell, clause.sentence, found, name, extreme)
        self.columns.check_words(clause, names)

    def _check_of_one(self, clause: TableClause, cell: Cell) -> None:
        """Refuse "the pens cost $8" as the price of each, if the pens have been counted."""
        subject = clause.subject.phrase if clause.subject else Phrase()
        is_definite = subject.determiner or is_owned(subject)
        is_old = subject.pronoun == "they" or subject.plural and is_definite
        for told in self.told.found[: self.told.found.index(clause)] if is_old else ():
            counted = (told.own.get(id(a)) for a in told.amounts if a.number and not a.noun)
            for naming in filter(None, counted):
                if cell.number and (subject.pronoun or naming.rows == clause.rows):
                    raise ambiguous("this may be of each of them, or of them all", cell.span)

    def _of_clause(self, clause: TableClause) -> _Found:
        """Return a clause's row, or the whole if it names none or lists them all."""
        rows, named = self.rows, clause.rows or self._added(clause)
        rowed = [n for n in clause.namings if n.rows and rows.whole not in n.rows]
        is_you = clause.is_total and any(naming.phrase.pronoun == "you" for naming in rowed)
        is_sum = clause.tallies and any(
            self.columns.of(a)[0].adds for a in clause.amounts if a.number
        )
        if len(named) == 1 and (is_you or is_sum or Mark.JOINT in clause.marks):
            raise MisreadingError("this may be of one of the things, or of all", clause.span)
        if len(named) < 2:
            return named or [rows.whole], None
        if len(rowed) == 1:
            return named, rowed[0].phrase
        is_list = all(n.is_counted or n.phrase.size or Mark.LISTED in n.phrase.marks for n in rowed)
        if not is_list or any(Mark.SETTING in n.phrase.marks for n in rowed):  # "adds A to B"
            raise MisreadingError("this is said of two things", clause.span)
        are_more = (n.phrase.plural and n.rows[0].phrase.determiner == "a" for n in rowed)
        if not self.table.rates and any(are_more):  # "the desk and chairs", after "a chair"
            raise MisreadingError("the text does not say how many of these there are", clause.span)
        rows.check_all(named, clause.span)
        rows.is_listed = True
        return [rows.whole], None

    def _added(self, clause: TableClause) -> list[Row]:
        """Return the row that "how much must she add?" is of: the one that she is said to add."""
        verbs = {verb for verb in clause.verb_words if self.told.fits(verb, "adding_verb")}
        if not (verbs and self.told.asks_back(clause)) or clause.is_total or clause.has_all:
            return []
        alike = (c for c in self.told.found if not verbs.isdisjoint(c.verb_words))
        added = (n for other in alike for n in other.namings if Mark.GOAL not in n.phrase.marks)
        found = {row: None for naming in added for row in naming.rows if not row.is_whole}
        is_mixed = self.told.has_joint
        if is_mixed and len(found) != 1:
            raise MisreadingError("this may be of one of the things, or of all", clause.span)
        return [*found] if is_mixed else []

    def _of_amount(self, clause: TableClause, cell: Cell) -> _Found | None:
        """Return the rows that an amount names for itself, if it does."""
        rows, own = self.rows, clause.own.get(id(cell))
        is_joint_time = Mark.TOTAL in clause.marks and self.table.subject == "own"
        if cell in clause.tallies or Mark.EACH in cell.marks:
            return rows.rows, None
        if Mark.TOTAL in cell.marks or is_joint_time:
            return [rows.whole], None
        if own and own.rows and not (own in clause.namings and own.rows == [rows.whole]):
            return own.rows, own.phrase if len(own.rows) > 1 else None
        has_kind = any(n.is_counted and n.rows and not n.phrase.size for n in clause.namings)
        if own and has_kind and not self.columns.is_measuring(own.phrase):
            return [rows.whole], None  # "30 pupils", beside "6 more girls"
        return None

    def _of_the_whole(self, clause: TableClause, cell: Cell) -> str:
        """Return the column of an amount that is of no one row. The rows may then be all."""
        names, columns = self.columns.names[id(cell)], self.table.columns
        is_sum = Mark.TOTAL in clause.words and not (columns[names[0]].adds or self.told.has_joint)
        is_sum |= Mark.PAST in clause.marks
        if is_sum and columns[names[0]].own and self.table.subject == "own":
            raise MisreadingError("this may be the sum of what each took", cell.span)
        if Mark.JOINT in clause.marks:
            return names[0]
        if any(self._is_of_each(row, names[0]) for row in self.rows.rows):
            raise MisreadingError("the text does not say how many of these there are", cell.span)
        is_of_each = clause.asked and any(is_each(naming.phrase) for naming in clause.namings)
        if is_of_each and not columns[names[0]].shared:
            raise MisreadingError("this is asked of each thing, and not of them all", cell.span)
        name = next((name for name in names if not columns[name].per), names[0])
        is_doubtful = self._may_be_of_each(clause, cell, name) or self._may_be_of_one(clause, cell)
        if (
            is_rate(cell)
            or is_doubtful
            and not clause.is_total
            or self._is_of_another(clause, cell)
        ):
            raise MisreadingError("this may not be of all the things together", cell.span)
        # "The total" is of all who are compared, but there may be further kinds of a thing.
        is_plain = all(n.is_counted or Mark.VERB in n.phrase.marks for n in clause.namings)
        is_all = clause.is_total and is_plain and not self.told.has_kinds(self.rows)
        self.rows.is_listed |= clause.is_of_several or is_all
        return name

    def _is_of_each(self, row: Row, name: str) -> bool:
        """Say whether a row's amount is of each of its things: "each boy has", "the boys are 9"."""
        if self.table.subject == "own":
            return row.is_plural and self.table.columns[name].own
        return row.phrase.determiner == "each" and not self.table.rates

    def _may_be_of_each(self, clause: TableClause, cell: Cell, name: str) -> bool:
        """Say whether an amount may be of each: "they are 10", "pens and pads cost $2"."""
        column, subject = self.table.columns[name], clause.subject
        is_listed = subject and Mark.LISTED in subject.phrase.marks
        if column.per or is_listed and self.columns.of(cell)[0].per:
            return True
        if column.adds and (Mark.BOTH in clause.marks or self._is_any_one(subject)):
            return True
        is_size = cell.attribute == "length" or self.columns.sorts[name] == "time"
        is_thing = subject and not (subject.rows or self.told.is_person(subject.phrase))
        is_cut = is_thing and not clause.verbs and cell is clause.amounts[0]  # "a pole 9 m long"
        is_each = is_size and not is_cut or cell is clause.asked
        return column.adds and clause.is_of_several and is_each

    def _is_any_one(self, subject: Naming | None) -> bool:
        """Say whether a subject is any one of the things, as "a ticket" is of tickets."""
        if not subject or subject.rows or subject.phrase.determiner not in ("a", "each"):
            return False
        return not self.rows.telling(subject.phrase) and not subject.is_counted

    def _may_be_of_one(self, clause: TableClause, cell: Cell) -> bool:
        """Say whether a sum stands among the clauses of the rows, or apart from a mixture's."""
        is_sum = cell.number and any(column.adds for column in self.columns.of(cell))
        is_between = 0 < clause.heard < len(self.rows.rows)
        return bool(is_sum) and (self.told.has_joint or is_between) and not clause.is_of_several

    def _is_of_another(self, clause: TableClause, cell: Cell) -> bool:
        """Say whether it is the size of a rope or a tree, and the rows are more than its pieces."""
        verb, rows = clause.verb.get(id(cell)), self.rows
        is_size = cell.noun and (not verb or self.told.fits(verb.attribute, "measuring_verb"))
        things = (n.phrase for n in clause.namings if not (n.rows or n.is_counted))
        is_named = any(
            rows.telling(p) for p in things if {Mark.VERB, Mark.SETTING}.isdisjoint(p.marks)
        )
        are_pieces = not (rows.called or any(row.words for row in rows.rows))
        return bool(is_size) and is_named and not (self.table.rates or are_pieces)
