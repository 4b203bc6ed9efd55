"""Finds the rows that the phrases of general clauses name.

Rows are brought up by comparisons, by lists, and by amounts of which each row has its own. Where
several phrases of a clause could name its row, each gives a reading. The others are then of the
setting, so most of those readings fall.
"""

from enum import Enum, auto

from core.common.errors import NOWHERE, MisreadingError
from core.engine.model.statements import Cell, Phrase, revised
from core.engine.reading.marks import Mark
from core.engine.reading.story import Story
from core.engine.reading.tables.clauses import Clauses, Naming, TableClause
from core.engine.reading.tables.columns import Columns
from core.engine.reading.tables.rows import OTHER, Row, Rows, is_surely_a_row, key_of


class _Role(Enum):
    """What names a row in its clause. The rows of a problem are all named alike."""

    SUBJECT = auto()
    OBJECT = auto()
    VERB = auto()
    NOTHING = auto()  # only its rate tells it apart


class RowFinder:
    """Gives each naming of a problem its rows: one, the whole, or none if it is of the setting."""

    def __init__(self, story: Story, told: Clauses, columns: Columns, rows: Rows) -> None:
        self.story, self.told, self.columns, self.rows = story, told, columns, rows
        self.table = table = columns.table
        by_subject = {"own": [_Role.SUBJECT], "shared": [_Role.OBJECT, _Role.VERB, _Role.NOTHING]}
        self.roles = by_subject.get(table.subject, [*_Role])
        self.has_several = False  # "they" may stand for the rows
        self.nameless: list[set[str]] = []  # the words beside each row that only its rate tells

    def find_all(self) -> None:
        """Bring up the rows in order, and then find those that a phrase names before its time."""
        rows, clauses = self.rows, self.told.found
        for clause in clauses:
            self._introduce(clause)
            clause.heard = len(rows.rows)
        is_both = any(Mark.BOTH in naming.phrase.marks for naming in self.told.mentioned)
        if len(rows.rows) not in self.table.rows or is_both and len(rows.rows) != 2:
            raise MisreadingError("there are too many things, or too few", NOWHERE)
        each = (n.phrase for n in self.told.mentioned if n.phrase.determiner == "each")
        rows.rated = {rows.telling(p) for p in each if rows.telling(p) and not rows.find(p)}
        rows.called = rows.called.union(*rows.rated)
        for clause in clauses:
            for naming in (*clause.namings, *clause.own.values()):
                self._recognise(naming, clause, is_last=True)

    def _introduce(self, clause: TableClause) -> None:
        """Find or add the rows that a clause speaks of."""
        for cell in clause.tallies:
            if self.table.subject == "own" and clause.own[id(cell)] not in self.told.subjects:
                raise MisreadingError("these are not the ones who do it", cell.span)
            self.has_several = self.rows.is_listed = True
            self._take_for_all(clause.own[id(cell)])
        for naming in clause.namings:
            self._recognise(naming, clause)
        amounts = [cell for cell in clause.amounts if self._needs_a_row(cell, clause)]
        aliases = [n for n in clause.namings if Mark.ALIAS in n.phrase.marks]  # "going east"
        if (amounts or aliases) and not clause.rows:
            self._bring_up(clause, amounts)
        elif amounts and not any(row.words or row.key for row in clause.rows):
            aliases += self._further_name(clause)
        elif (doer := clause.subject) and self._sets_out(doer, clause):
            doer.rows = [self.rows.add(doer.phrase, clause.sentence)]
        for row in clause.rows[:1]:
            self.rows.turn_to(row, clause.sentence)
            for naming in (n for n in aliases if not n.rows):
                naming.rows, row.words = [row], row.words | self.rows.telling(naming.phrase)
            row.key = row.key or next(map(key_of, self._rates(amounts)), None)
        for side in clause.sides:
            other = Naming(Phrase(side.span, modifiers=(OTHER,)))
            self._recognise(clause.own.setdefault(id(side), other), clause, is_side=True)
        self.has_several |= bool(clause.subject and clause.subject.rows or clause.sides)

    def _sets_out(self, subject: Naming, clause: TableClause) -> bool:
        """Say whether a subject is a row whose amounts come later: "Ann left the park"."""
        is_one = not (subject.phrase.plural or clause.rows or clause.asked or clause.has_all)
        return Mark.START in clause.marks and is_one and self._may_be_row(subject)

    def _recognise(
        self, naming: Naming, clause: TableClause, *, is_side: bool = False, is_last: bool = False
    ) -> None:
        """Find the rows that a phrase names. One that can only name a row may add it."""
        rows, phrase = self.rows, naming.phrase
        if naming.rows or Mark.ASIDE in phrase.marks and not is_last:
            return
        is_sure = is_surely_a_row(phrase)
        if self.told.asks_back(clause) and (is_sure or phrase.attribute) and rows.is_new(phrase):
            raise MisreadingError("this is not what was told of", phrase.span)
        self.has_several |= Mark.LISTED in phrase.marks
        is_made = (phrase.size or naming.is_counted) and Mark.LISTED not in phrase.marks
        if phrase.pronoun in ("they", "we"):
            is_all = Mark.ALL in phrase.marks or self.has_several and not is_last
            is_all &= phrase.pronoun == "they" or any("i" in row.words for row in rows.rows)
            naming.rows = [rows.whole] * is_all
        elif Mark.JOINT in clause.marks and is_made:
            self._take_for_all(naming)
        elif phrase.attribute:
            naming.rows = self._by_rank(phrase, clause, is_side)
        elif Mark.SOME in phrase.marks and len(rows.rows) > 1:  # "one of them"
            naming.rows = [self.story.choose(rows.rows, phrase.span, lambda row: row.label)]
        elif not is_sure and (found := rows.find(phrase)):
            naming.rows = found
        elif is_sure or is_side or Mark.LISTED in phrase.marks:
            naming.rows = [rows.add(phrase, clause.sentence, is_aside=is_side)]
        elif phrase.plural and phrase.determiner == "the" and not naming.is_counted:  # "the cars"
            naming.rows = [rows.whole] * (len(rows.rows) > 1 and rows.is_common(phrase))

    def _take_for_all(self, naming: Naming) -> None:
        whole = self.rows.whole
        naming.rows, whole.key = [whole], whole.key or key_of(naming.phrase.size)
        if not self.rows.find(naming.phrase):
            self.rows.called |= self.rows.telling(naming.phrase)
        elif not naming.phrase.size:
            raise MisreadingError("this is one of the things, and not all", naming.phrase.span)

    def _by_rank(self, phrase: Phrase, clause: TableClause, is_side: bool) -> list[Row]:
        """Return the row that is "the slower", or all of them if only the answer will show."""
        rows, is_more = self.rows.rows, Mark.MORE in phrase.marks
        if found := [row for row in rows if (phrase.attribute, is_more) in row.ranks]:
            return found
        keys = {row.key: row for row in rows if row.key}
        is_told = len(keys) == len(rows) > 1 and len({unit for _, unit in keys}) == 1
        if is_told and any(self.columns.is_called(n, phrase.attribute) for n in self.table.rates):
            return [keys[max(keys) if is_more else min(keys)]]
        found = [row for row in rows if (phrase.attribute, not is_more) not in row.ranks]
        if len(rows) < 2 and (is_side or not found):
            found = [self.rows.add(revised(phrase, determiner="another"), clause.sentence)]
        if len(found) == 1:
            found[0].ranks.add((phrase.attribute, is_more))
        return found

    def _bring_up(self, clause: TableClause, amounts: list[Cell]) -> None:
        """Give a clause its row, unless it may be of the whole and this reading takes it so."""
        is_of_one = clause.sides or not amounts or self._rates(amounts)
        if Mark.JOINT in clause.marks or (clause.is_total or clause.has_all) and not is_of_one:
            return
        options = self._candidates(clause, amounts)
        is_sure = clause.sides or any(all(c.own for c in self.columns.of(a)) for a in amounts)
        if amounts and (not is_sure or 0 in self.table.rows):
            options.append(Naming(Phrase(), rows=[self.rows.whole]))
        if not options:
            raise MisreadingError("nothing tells which thing this is of", clause.span)
        chosen = self.story.choose(options, clause.span, lambda n: f"as row {options.index(n) + 1}")
        if not chosen.rows:
            self.roles = [self._role(chosen, clause)]
            chosen.rows = [self.rows.add(chosen.phrase, clause.sentence)]
            if self.roles == [_Role.NOTHING]:
                self._note_nameless(clause)
        if chosen not in clause.namings and self.rows.whole not in chosen.rows:
            clause.namings.append(chosen)

    def _note_nameless(self, clause: TableClause) -> None:
        """Take for all the rows what each is called: "tea at $3 with tea at $5"."""
        things = (n.phrase for n in clause.namings if self._role(n, clause) is _Role.OBJECT)
        words = (self.rows.telling(p) for p in things if Mark.SETTING not in p.marks)
        self.nameless.append(set[str]().union(*words))
        if len(self.nameless) > 1 and not self.table.subject:
            self.rows.called |= set.intersection(*self.nameless)

    def _candidates(self, clause: TableClause, amounts: list[Cell]) -> list[Naming]:
        """Return each row with a clause's rate, and each way to name a new one like the others."""
        keys = [key_of(rate) for rate in self._rates(amounts) if rate.number]
        alike = [Naming(Phrase(), rows=[row]) for row in self.rows.rows if row.key in keys]
        is_idle = not (
            keys or clause.sides or any(Mark.ALIAS in n.phrase.marks for n in clause.namings)
        )
        if alike and clause.asked or is_idle and self.told.asks_back(clause):
            only = self.rows.rows if len(self.rows.rows) == 1 in self.table.rows else []
            return alike or [Naming(Phrase(), rows=[row]) for row in only]  # it brings up no thing
        focus = self.rows.focus
        if self.table.subject == "shared" and focus and clause.sentence in focus.sentences:
            alike += [] if keys else [Naming(Phrase(), rows=[focus])]  # "and it took 2 hours"
        named = [*filter(self._may_be_row, clause.namings), Naming(Phrase(determiner="another"))]
        return alike + [naming for naming in named if self._role(naming, clause) in self.roles]

    def _further_name(self, clause: TableClause) -> list[Naming]:
        """Return the phrase, if any, that names the row of "part | in bonds | at 6%"."""
        free = filter(self._may_be_row, clause.namings if _Role.OBJECT in self.roles else ())
        things = [n for n in free if not (n.is_counted or self.told.is_person(n.phrase))]
        options: list[list[Naming]] = [[], *([naming] for naming in things)]
        return self.story.choose(options, clause.span, lambda o: f"as name {options.index(o) + 1}")

    def _role(self, naming: Naming, clause: TableClause) -> _Role:
        if naming not in clause.namings:
            return _Role.NOTHING
        if Mark.VERB in naming.phrase.marks:
            return _Role.VERB
        if self.table.subject:
            is_doer = not (clause.is_passive and naming is clause.subject)
        else:  # a kind of thing is named alike in "pens cost $2" and in "$3 for pads"
            is_doer = self.told.is_person(naming.phrase) and not naming.phrase.plural
        return _Role.SUBJECT if is_doer and naming in self.told.subjects else _Role.OBJECT

    def _may_be_row(self, naming: Naming) -> bool:
        phrase = naming.phrase
        if Mark.VERB in phrase.marks and not self.told.fits(phrase.modifiers[0], "pursuit"):
            return False
        if self.table.subject == "shared" and self.told.is_person(phrase) and phrase.name:
            return Mark.SETTING in phrase.marks and not naming.rows  # "to Leeds"
        is_taken = naming.rows or Mark.ALIAS in phrase.marks or self.columns.is_measuring(phrase)
        return not (is_taken or phrase.others) and bool(self.rows.telling(phrase))

    def _needs_a_row(self, cell: Cell, clause: TableClause) -> bool:
        """Say whether an amount is of its clause's row, and either compared or that row's own."""
        is_elsewhere = not {Mark.TOTAL, Mark.EACH, Mark.ASIDE}.isdisjoint(cell.marks) or cell.factor
        column = self.columns.of(cell)[0]
        if is_elsewhere or cell.of and Mark.ASIDE in cell.of.marks or cell.name and column.shared:
            return False
        return column.own or bool(clause.sides and not cell.number)

    def _rates(self, amounts: list[Cell]) -> list[Cell]:
        return [cell for cell in amounts if self.columns.of(cell)[0].per]
