"""Finds the row and the column of each amount of a problem's general clauses."""

from collections.abc import Iterator, Sequence

from core.common.errors import NOWHERE, MisreadingError
from core.engine.lexicon.tables import Table
from core.engine.model.forms import COUNT
from core.engine.model.statements import Cell, Phrase, revised
from core.engine.reading.marks import Mark
from core.engine.reading.story import Story
from core.engine.reading.tables.clauses import Clauses, Naming, TableClause
from core.engine.reading.tables.columns import Columns, is_rate
from core.engine.reading.tables.rows import OTHER, Mention, Row, Rows, is_surely_a_row, key_of
from core.engine.reading.tables.setting import Setting

_SUBJECT, _OBJECT, _VERB, _NAMELESS = "subject", "object", "verb", "nameless"


class Placing:
    """Rows are brought up by comparisons, by lists, and by amounts of which each has its own.

    Where several phrases of a clause could name its row, each gives a reading. The others are then
    of the setting, so most of those readings fall.
    """

    def __init__(
        self, story: Story, table: Table, rows: Rows, sentences: Sequence[Sequence[object]]
    ) -> None:
        self.story, self.table, self.rows = story, table, rows
        self.told = Clauses(story.lexicon, sentences)
        self.clauses = clauses = self.told.found
        self.columns = Columns(story.lexicon, table, clauses)
        self.options = {id(a): self.columns.options(c, a) for c in clauses for a in c.amounts}
        self.role = ""  # what names the rows in their clauses, as they are all named alike
        self.known: dict[TableClause, int] = {}  # how many rows each clause has heard of
        self.has_several = False  # "they" may stand for the rows

    def mentions(self) -> list[Mention]:
        """Return each amount with its rows and its column."""
        is_joint = any(Mark.JOINT in c.marks and not c.amounts for c in self.clauses)
        for clause in self.clauses:
            if is_joint and Mark.QUESTION in clause.marks:  # "if they work together"
                clause.marks.add(Mark.ALL)
            self._introduce(clause)
            self.known[clause] = len(self.rows.rows)
        if len(self.rows.rows) not in self.table.rows:
            raise MisreadingError("there are too many things, or too few", NOWHERE)
        self._check_plurals()
        for clause in self.clauses:
            for naming in (*clause.namings, *clause.own.values()):
                self._recognise(naming, clause, is_last=True)
        found = [list(self._placed(clause)) for clause in self.clauses]
        Setting(self.told, self.table, self.rows, self.columns).check(found)
        return [mention for mentions in found for mention in mentions]

    def _check_plurals(self) -> None:
        """Check that "both" is of two, and take the "roll" of "$4 a roll" for all the things."""
        rows, phrases = self.rows, [naming.phrase for naming in self.told.mentioned]
        if len(rows.rows) != 2 and any(Mark.BOTH in phrase.marks for phrase in phrases):
            raise MisreadingError("there are not just two things", NOWHERE)
        each = (
            n.phrase for n in self.told.mentioned if n.phrase.determiner == "each" and not n.rows
        )
        words = {rows.telling(phrase) for phrase in each if not rows.find(phrase)} - {frozenset()}
        if len(words) > 1:
            raise MisreadingError("these are rates of different things", NOWHERE)
        for word in (word for found in words for word in found):
            self._check_counted(word)
            rows.called |= {word}

    def _check_counted(self, word: str) -> None:
        """Check that what is counted is what the rates are of: boxes, if pens cost $2 a box."""
        rates = [column for column in self.table.columns.values() if column.per]
        counting = (c for c in self.clauses if any(Mark.COUNT in a.marks for a in c.amounts))
        things = [
            n.phrase
            for c in counting
            for n in c.namings
            if n.is_counted or Mark.LISTED in n.phrase.marks
        ]
        includes, telling = self.rows.agreement.includes, self.rows.telling
        are_so = (
            not telling(p)
            or self.columns.is_measuring(p)
            or any(includes(word, w) or includes(w, word) for w in telling(p))
            for p in things
        )
        if not all(are_so) or any(self.columns.sorts.get(rate.per) != COUNT for rate in rates):
            raise MisreadingError(f"the amounts are not of each {word}", NOWHERE)

    def _introduce(self, clause: TableClause) -> None:
        """Find or add the rows that a clause speaks of."""
        aliases = [n for n in clause.namings if Mark.ALIAS in n.phrase.marks]
        for cell in (a for a in clause.amounts if a.factor and a.of):  # "two trains"
            if self.table.subject == "own" and clause.own[id(cell)] not in self.told.subjects:
                raise MisreadingError("these are not the ones who do it", cell.span)
            self.has_several = self.rows.is_listed = True
            self._take_for_all(clause.own[id(cell)])
        for naming in clause.namings:
            self._recognise(naming, clause)
        sides = [a for a in clause.amounts if Mark.ASIDE in a.marks and not a.of]
        loose = [a for a in self._loose(clause) if sides and not a.number or self._is_own(a)]
        if (loose or aliases) and not self._named(clause):
            self._bring_up(clause, loose)
        elif loose and not any(row.words or row.key for row in self._named(clause)):
            aliases += self._further_name(clause)
        for row in self._named(clause)[:1]:
            self.rows.turn_to(row, clause.sentence)
            for naming in (n for n in aliases if not n.rows):  # "going east"
                naming.rows, row.words = [row], row.words | self.rows.telling(naming.phrase)
            row.key = row.key or next((key_of(a) for a in loose if self._is_rate(a)), None)
        for side in sides:
            naming = clause.own.setdefault(id(side), Naming(Phrase(side.span, modifiers=(OTHER,))))
            self._recognise(naming, clause, is_side=True)
        self.has_several |= bool(clause.subject and clause.subject.rows) or bool(sides)

    def _recognise(
        self, naming: Naming, clause: TableClause, *, is_side: bool = False, is_last: bool = False
    ) -> None:
        """Find the rows that a phrase names. One that can only name a row may add it."""
        rows, phrase = self.rows, naming.phrase
        if naming.rows or Mark.ASIDE in phrase.marks and not is_last:
            return
        is_later = Mark.QUESTION in clause.marks and clause is not self.clauses[0]
        if is_later and (phrase.attribute or is_surely_a_row(phrase)) and rows.is_new(phrase):
            raise MisreadingError("this is not what was told of", phrase.span)
        if phrase.pronoun == "they":
            is_all = Mark.ALL in phrase.marks or self.has_several and not is_last
            naming.rows = [rows.whole] * is_all
        elif Mark.JOINT in clause.marks and (phrase.size or naming.is_counted):  # what is made
            self._take_for_all(naming)
        elif phrase.attribute:
            naming.rows = self._by_rank(phrase, clause, is_side)
        elif Mark.SOME in phrase.marks and len(rows.rows) > 1:  # "one of them"
            naming.rows = [self.story.choose(rows.rows, phrase.span, lambda row: row.label)]
        elif is_surely_a_row(phrase):
            naming.rows = [rows.add(phrase, clause.sentence, is_aside=is_side)]
        else:
            naming.rows = rows.find(phrase)
            if not naming.rows and (is_side or Mark.LISTED in phrase.marks):
                naming.rows = [rows.add(phrase, clause.sentence, is_aside=is_side)]
            is_the = phrase.plural and phrase.determiner == "the" and not naming.is_counted
            if not naming.rows and is_the and len(rows.rows) > 1 and rows.is_common(phrase):
                naming.rows = [rows.whole]
        self.has_several |= Mark.LISTED in phrase.marks

    def _take_for_all(self, naming: Naming) -> None:
        whole = self.rows.whole
        naming.rows, whole.key = [whole], whole.key or key_of(naming.phrase.size)
        if not self.rows.find(naming.phrase):
            self.rows.called |= self.rows.telling(naming.phrase)
        elif not naming.phrase.size:
            raise MisreadingError("this is one of the things, and not all", naming.phrase.span)

    def _by_rank(self, phrase: Phrase, clause: TableClause, is_side: bool) -> list[Row]:
        """Return the row that is "the slower", or all of them if only the answer will show."""
        rows, rank = self.rows.rows, (phrase.attribute, Mark.MORE in phrase.marks)
        if found := [row for row in rows if rank in row.ranks]:
            return found
        rates = [name for name, column in self.table.columns.items() if column.per]
        keys = {row.key: row for row in rows if row.key}
        is_told = len(keys) == len(rows) > 1 and len({unit for _, unit in keys}) == 1
        if is_told and any(self.columns.is_called(name, phrase.attribute) for name in rates):
            return [keys[max(keys) if rank[1] else min(keys)]]
        found = [row for row in rows if (phrase.attribute, not rank[1]) not in row.ranks]
        if len(rows) < 2 and (is_side or not found):
            found = [self.rows.add(revised(phrase, determiner="another"), clause.sentence)]
        if len(found) == 1:
            found[0].ranks.add(rank)
        return found

    def _bring_up(self, clause: TableClause, amounts: list[Cell]) -> None:
        """Give a clause its row: one of its phrases names it, or only its rate tells it apart."""
        is_total = Mark.TOTAL in clause.words or Mark.ALL in clause.marks or self._has_all(clause)
        is_compared = any(Mark.ASIDE in amount.marks for amount in clause.amounts)
        is_of_one = is_compared or not amounts or any(map(self._is_rate, amounts))
        if Mark.JOINT in clause.marks or is_total and not is_of_one:
            return
        options = self._candidates(clause, amounts)
        is_open = not is_compared and not any(self._is_own(a, surely=True) for a in amounts)
        if amounts and (is_open or 0 in self.table.rows):
            options.append(Naming(Phrase(), rows=[self.rows.whole]))
        if not options:
            raise MisreadingError("nothing tells which thing this is of", clause.span)
        chosen = self.story.choose(options, clause.span, lambda n: f"as row {options.index(n) + 1}")
        if not chosen.rows:
            self.role = self._role(chosen, clause)
            chosen.rows = [self.rows.add(chosen.phrase, clause.sentence)]
        if chosen not in clause.namings and self.rows.whole not in chosen.rows:
            clause.namings.append(chosen)

    def _candidates(self, clause: TableClause, amounts: list[Cell]) -> list[Naming]:
        """Return each row with a clause's rate, and each way to name a new one like the others."""
        keys = [key_of(amount) for amount in amounts if self._is_rate(amount) and amount.number]
        alike = [Naming(Phrase(), rows=[row]) for row in self.rows.rows if row.key in keys]
        if alike and Mark.QUESTION in clause.marks:
            return alike
        roles = {"own": [_SUBJECT], "shared": [_OBJECT, _VERB, _NAMELESS]}.get(self.table.subject)
        roles = [self.role] if self.role else roles or [_SUBJECT, _OBJECT, _VERB, _NAMELESS]
        named = [naming for naming in clause.namings if self._may_be_row(naming)]
        nameless = Naming(Phrase(clause.span, determiner="another"))
        return alike + [n for n in (*named, nameless) if self._role(n, clause) in roles]

    def _further_name(self, clause: TableClause) -> list[Naming]:
        """Return the phrase, if any, that names the row of "part | in bonds | at 6%"."""
        placed = [n for n in clause.namings if self._may_be_row(n) and self.table.subject != "own"]
        options = [
            [],
            *([n] for n in placed if not (n.is_counted or self.told.is_person(n.phrase))),
        ]
        return self.story.choose(options, clause.span, lambda o: f"as name {options.index(o) + 1}")

    def _role(self, naming: Naming, clause: TableClause) -> str:
        if naming not in clause.namings:
            return _NAMELESS
        if Mark.VERB in naming.phrase.marks:
            return _VERB
        is_passive = any(Mark.PASSIVE in verb.marks for verb, _ in clause.verbs[:1])
        is_undergoer = is_passive and naming is clause.subject and self.table.subject
        return _SUBJECT if naming in self.told.subjects and not is_undergoer else _OBJECT

    def _may_be_row(self, naming: Naming) -> bool:
        phrase = naming.phrase
        if Mark.VERB in phrase.marks and not self.story.lexicon.fits(
            phrase.modifiers[0], "pursuit"
        ):
            return False
        is_taken = naming.rows or Mark.ALIAS in phrase.marks or self.columns.is_measuring(phrase)
        return not (is_taken or phrase.others) and bool(self.rows.telling(phrase))

    def _has_all(self, clause: TableClause) -> bool:
        return any(self.rows.whole in naming.rows for naming in clause.namings)

    def _loose(self, clause: TableClause) -> list[Cell]:
        """Return the amounts of a clause that are of its row, whichever that is."""
        return [
            cell
            for cell in clause.amounts
            if {Mark.TOTAL, Mark.EACH, Mark.ASIDE}.isdisjoint(cell.marks)
            and not (cell.factor or self.table.column(cell.name).shared)
            and not (cell.of and Mark.ASIDE in cell.of.marks)
        ]

    def _is_own(self, cell: Cell, *, surely: bool = False) -> bool:
        owned = [self.table.column(name).own for name in self.options[id(cell)]]
        return all(owned) if surely else owned[0]

    def _is_rate(self, cell: Cell) -> bool:
        return bool(self.table.column(self.options[id(cell)][0]).per)

    def _named(self, clause: TableClause) -> list[Row]:
        named = (row for naming in clause.namings for row in naming.rows)
        return [row for row in dict.fromkeys(named) if row is not self.rows.whole]

    def _placed(self, clause: TableClause) -> Iterator[Mention]:
        """Yield each amount of a clause with its place."""
        rows, names = self.rows, list[str]()
        shared, rank = self._rows_of(clause)
        is_of_a_kind = any(n.is_counted and n.rows and not n.phrase.size for n in clause.namings)
        for cell in clause.amounts:
            own = clause.own.get(id(cell))
            found, extreme = shared, rank
            if cell.factor and cell.of or Mark.EACH in cell.marks:
                found, extreme = rows.rows, None
            elif Mark.TOTAL in cell.marks:
                found, extreme = [rows.whole], None
            elif own and own.rows and not (own in clause.namings and own.rows == [rows.whole]):
                found, extreme = own.rows, own.phrase if len(own.rows) > 1 else None
            elif own and is_of_a_kind and not self.columns.is_measuring(own.phrase):
                found = [rows.whole]  # "30 pupils", beside "6 more girls"
            name = self.options[id(cell)][0]
            if found == [rows.whole] and rows.rows and not (cell.name or cell.factor):
                name = self._of_the_whole(clause, cell)
            if extreme and not (cell.name or self.columns.is_called(name, extreme.attribute)):
                raise MisreadingError("nothing tells which thing this is of", extreme.span)
            rows.is_listed |= self.table.column(name).own
            names.append(name)
            relation = "" if not extreme else "greatest" if Mark.MORE in extreme.marks else "least"
            yield Mention(cell, clause.sentence, found, name, relation)
        self.columns.check_words(clause, names)

    def _rows_of(self, clause: TableClause) -> tuple[list[Row], Phrase | None]:
        """Return a clause's row, the whole if it lists them all, or the rows and their rank."""
        rows, named = self.rows, self._named(clause)
        rowed = [n for n in clause.namings if n.rows and rows.whole not in n.rows]
        is_several = Mark.TOTAL in clause.words and any(n.phrase.pronoun == "you" for n in rowed)
        is_several |= any(a.factor and a.of for a in clause.amounts) and any(
            self.table.column(self.options[id(a)][0]).adds for a in clause.amounts if a.number
        )
        if (is_several or Mark.JOINT in clause.marks) and len(named) == 1:
            raise MisreadingError("this is one of the things, and not all", rowed[0].phrase.span)
        if len(named) < 2:
            return named or [rows.whole], None
        if len(rowed) == 1:
            return named, rowed[0].phrase
        if not all(n.is_counted or n.phrase.size or Mark.LISTED in n.phrase.marks for n in rowed):
            raise MisreadingError("this is said of two things", rowed[-1].phrase.span)
        rows.check_all(named, rowed[0].phrase.span)
        rows.is_listed = True
        return [rows.whole], None

    def _of_the_whole(self, clause: TableClause, cell: Cell) -> str:
        """Return the column of an amount that is of no one row. The rows may then be all."""
        options, columns = self.options[id(cell)], self.table.columns
        if Mark.PAST in clause.marks and columns[options[0]].own and self.table.subject == "own":
            raise MisreadingError("this may be the sum of what each took", cell.span)
        if Mark.JOINT in clause.marks:
            return options[0]
        name = next((name for name in options if not columns[name].per), options[0])
        is_total = Mark.TOTAL in clause.words or Mark.ALL in clause.marks
        if is_rate(cell) or not is_total and self._may_be_of_each(clause, cell, name):
            raise MisreadingError("this may be of each, or of all together", cell.span)
        if columns[name].adds and cell.number and not is_total and self._may_be_of_one(clause):
            raise MisreadingError("this may be of one of the things, or of all", cell.span)
        if self._is_size_of_another(clause, cell):
            raise MisreadingError("the things may not be the parts of this", cell.span)
        # "The total" is of all who are compared, but there may be further kinds of a thing.
        is_plain = all(n.is_counted or Mark.VERB in n.phrase.marks for n in clause.namings)
        are_holders = not self.rows.are_counted(n.phrase for n in self.told.mentioned if n.rows)
        self.rows.is_listed |= self._is_of_several(clause) or is_total and is_plain and are_holders
        return name

    def _may_be_of_each(self, clause: TableClause, cell: Cell, name: str) -> bool:
        """Say whether an amount may be of each: "they are 10", "pens and pads cost $2"."""
        column, subject = self.table.columns[name], clause.subject
        is_listed = subject and Mark.LISTED in subject.phrase.marks
        if column.per or is_listed and name != self.options[id(cell)][0]:
            return True
        is_asked = Mark.QUESTION in clause.marks and not cell.number
        is_size = cell.attribute == "length" or self.columns.sorts[name] == "time"
        is_doubtful = column.adds and (is_asked or is_size)
        return is_doubtful and self._is_of_several(clause)

    def _is_size_of_another(self, clause: TableClause, cell: Cell) -> bool:
        """Say whether it is the size of a rope or a tree, and the rows are more than its pieces."""
        verb, rows = clause.verb.get(id(cell)), self.rows
        is_size = cell.noun and (
            not verb or self.story.lexicon.fits(verb.attribute, "measuring_verb")
        )
        things = [n.phrase for n in clause.namings if not (n.rows or n.is_counted)]
        is_named = any(
            rows.telling(p) and {Mark.VERB, Mark.SETTING}.isdisjoint(p.marks) for p in things
        )
        has_rates = any(column.per for column in self.table.columns.values())
        are_pieces = not (rows.called or any(row.words for row in rows.rows))
        return bool(is_size) and is_named and not (has_rates or are_pieces)

    def _may_be_of_one(self, clause: TableClause) -> bool:
        """Say whether a clause stands among those of the rows, or apart from a mixture's."""
        is_made = any(Mark.JOINT in other.marks for other in self.clauses)
        is_between = 0 < self.known[clause] < len(self.rows.rows)
        return (is_made or is_between) and not self._is_of_several(clause)

    def _is_of_several(self, clause: TableClause) -> bool:
        return self._has_all(clause) or len(self._named(clause)) > 1
