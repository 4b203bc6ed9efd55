"""Gives each place of a table its amount, and adds the formulas that tie those together."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product

from core.common.errors import NOWHERE, MisreadingError, Span
from core.engine.lexicon.tables import Table
from core.engine.model.forms import NUMBER, TALLY, Amount, Relation
from core.engine.model.statements import Cell, Number, Question, Statement, Topic
from core.engine.reading.amounts.formulas import add_relation
from core.engine.reading.amounts.terms import Terms
from core.engine.reading.component import Component
from core.engine.reading.marks import Mark
from core.engine.reading.reference.agreement import written
from core.engine.reading.tables.cells import Cells, Formula, Place
from core.engine.reading.tables.clauses import cells_in, operands_in
from core.engine.reading.tables.column_units import ColumnUnits
from core.engine.reading.tables.rows import Mention

_WORDED = {"a": 1, "no": 0}  # the determiners that give an amount
_ALL_TOLD = "mentioned_total"  # the convention by which the rows make up the whole


class TableReader(Component):
    """Reads the cells of a whole problem. The terms and the question that hold them remain."""

    def __init__(
        self, terms: Terms, table: Table, sentences: Sequence[Sequence[Statement]]
    ) -> None:
        super().__init__(terms.lots)
        self.terms, self.table, self.sentences = terms, table, sentences
        self.cells = Cells(self.story, table, sentences)
        self.amounts: dict[Place, Amount] = {}
        self.operands = operands_in(sentences)
        self.known = dict(self._facts())
        self.restated = 0  # how many numbers only repeat another

    def read(self) -> list[list[Statement]]:
        """Add the table's amounts and formulas, and return each sentence's other statements."""
        named = {place: [cell] for place, cell in self.known.items()}
        for mention in self.cells.mentions:
            for place in self._places(mention):
                named.setdefault(place, []).append(mention.cell)
        told = {name for name, column in self.table.columns.items() if column.told}
        if told and told.isdisjoint(place.column for place in (*self.cells.spoken, *self.known)):
            raise MisreadingError("this is another sort of problem", NOWHERE)
        formulas = [*self._formulas(), *self._sums()]
        units = ColumnUnits(self.story, self.table, named, formulas)
        formulas = self._tied(formulas, named)
        if self.table.rates and self.table.is_open and not formulas:
            raise MisreadingError("this is a story, and needs no table", NOWHERE)
        self._add_named(named, formulas, units)
        self._add_formulas(formulas, units)
        for mention in self.cells.mentions:
            self._hand_over(mention)
        return [self._rest(number, told) for number, told in enumerate(self.sentences)]

    def _add_named(
        self, named: dict[Place, list[Cell]], formulas: list[Formula], units: ColumnUnits
    ) -> None:
        """Add the amounts that the text speaks of. A formula or a term must use each number."""
        for place, cells in named.items():
            is_tied = any(place in formula.places for formula in formulas)
            is_used = is_tied or not self.operands.isdisjoint(map(id, cells))
            if self.table.verbs and not is_used and any(cell.number for cell in cells):
                raise MisreadingError("nothing ties this to the other amounts", cells[0].span)
            if is_tied or any(map(self._is_amount, cells)):
                self.amounts[place] = self._amount(place, cells, units, cells[0].span)

    def _add_formulas(self, formulas: list[Formula], units: ColumnUnits) -> None:
        """Add the formulas, with an unknown for each place that the text does not speak of."""
        span = self._question().span
        for relation, slots in formulas:
            for place in (p for found in slots.values() for p in found if p not in self.amounts):
                self.amounts[place] = self._amount(place, [], units, span)
            filled = {slot: [self.amounts[p] for p in found] for slot, found in slots.items()}
            self.story.relate(relation, span, None, signed=False, whole=False, **filled)
            if relation != self.table.name:
                self.story.assume(_ALL_TOLD, span)

    def check(self, target: Amount) -> None:
        """Rule out a reading with too few equations, and one that only repeats a number."""
        relations = [fact for fact in self.story.facts if isinstance(fact, Relation)]
        unknowns = sum(
            r.name == NUMBER and bool(r.number and r.number.value is None) for r in relations
        )
        equations = sum(r.number is None and r.name != TALLY for r in relations) - self.restated
        if unknowns > equations or self.story.is_stated(target):
            raise MisreadingError("these do not make one problem", self._question().span)

    def _question(self) -> Question:
        found = [s for told in self.sentences for s in told if isinstance(s, Question)]
        if len(found) != 1:
            raise MisreadingError("a problem has one question", Span(0, len(self.story.text)))
        return found[0]

    def _places(self, mention: Mention) -> list[Place]:
        return [self.cells.place(row, mention.column) for row in mention.rows if mention.column]

    def _is_amount(self, cell: Cell) -> bool:
        """Say whether a cell is an amount. "The sale" only shows that there is a discount."""
        return bool(cell.number or cell.determiner or cell.factor) or id(cell) in self.operands

    def _formulas(self) -> Iterator[Formula]:
        """Yield each formula for each row and the whole, unless it has one amount twice."""
        rows, seen = self.cells.rows, list[Formula]()
        for row in (*rows.rows, rows.whole):
            for rule in self.story.rulebook.relations.get(self.table.name, ()):
                slots = {slot: [self.cells.place(row, slot)] for slot, _ in rule.patterns[0].slots}
                formula = Formula(self.table.name, slots)
                own = [place for place in formula.places if place.column in self.table.columns]
                traits = [self.table.columns[place.column] for place in own]
                # What each row gains alike, the whole gains once for each row.
                is_of_rows = any(c.adds for c in traits) and any(c.shared for c in traits)
                is_apt = len(own) == len(set(own)) and not (is_of_rows and row is rows.whole)
                if is_apt and formula not in seen:
                    seen.append(formula)
                    yield formula

    def _sums(self) -> Iterator[Formula]:
        """Yield the sum of each column that adds, if the rows make up the whole."""
        rows, place = self.cells.rows, self.cells.place
        for name, column in self.table.columns.items():
            if column.adds and rows.is_closed and len(rows.rows) > 1:
                parts = [place(row, name) for row in rows.rows]
                yield Formula("equal", {"left": [place(rows.whole, name)], "right": parts})

    def _tied(self, formulas: list[Formula], named: dict[Place, list[Cell]]) -> list[Formula]:
        """Leave out each formula with an amount that is found nowhere else: it tells nothing."""
        while True:
            uses = Counter(place for formula in formulas for place in set(formula.places))
            loose = {p for p, n in uses.items() if n == 1 and p.column in self.table.columns}
            kept = [
                formula for formula in formulas if loose.isdisjoint({*formula.places} - {*named})
            ]
            if len(kept) == len(formulas):
                return kept
            formulas = kept

    def _facts(self) -> Iterator[tuple[Place, Cell]]:
        """Yield what the grammar knows of the rows, such as their legs, if the text counts it."""
        counted = (m.cell.of.noun for m in self.cells.mentions if m.cell.of and m.cell.number)
        parts = {noun for noun in counted if noun in self.lexicon.facts}
        columns = [name for name, column in self.table.columns.items() if column.known]
        for part, name, row in product(
            parts if len(parts) == 1 else (), columns, self.cells.rows.rows
        ):
            size = self.lexicon.facts[part].get(row.noun) if row.words == {row.noun} else None
            if size and (place := Place(row, name)) not in self.cells.spoken:
                self.story.assume(f"{row.noun} {part}", NOWHERE)
                yield (
                    place,
                    Cell(self._question().span, part, number=Number(Fraction(size), NOWHERE)),
                )

    def _amount(self, place: Place, cells: list[Cell], units: ColumnUnits, span: Span) -> Amount:
        """Add a place's amount. Only a cell that is marked "again" may repeat its number."""
        story, column = self.story, self.table.column(place.column)
        given = [cell for cell in cells if cell.number or cell.determiner in _WORDED]
        unit = units.of(place, cells, given)
        if place.column not in self.table.columns:
            return story.constant(int(place.column != "0"), span, unit)
        if not given:
            is_count = column.whole or any(Mark.COUNT in cell.marks for cell in cells)
            is_whole = is_count and not self.units.scale(unit).dimension
            amount = story.unknown(span, unit, signed=column.signed, whole=is_whole)
        elif number := given[0].number:
            following = story.text[number.span.end :].lower().split()[:1]
            if not self.unit(given[0]) and not self.units.by_word.keys().isdisjoint(following):
                raise MisreadingError("this number has a unit", number.span)
            amount = story.number(number, unit)
        else:
            amount = story.constant(_WORDED[given[0].determiner], given[0].span, unit)
        for cell in given[1:]:
            is_same = _value(cell) == _value(given[0]) and cell.noun == given[0].noun
            if not (is_same and (Mark.AGAIN in cell.marks or not cell.number or column.per)):
                raise MisreadingError("this amount has been told already", cell.span)
            if cell.number and cell.number != given[0].number:
                story.equate(story.number(cell.number, unit), amount, cell.span)
                self.restated += 1
        return story.name(amount, self._label(place))

    def _label(self, place: Place) -> str:
        rows, name = self.cells.rows, place.column.replace("_", " ")
        if place.row is rows.whole:
            return (
                f"the total {name}"
                if self.table.column(place.column).adds and rows.rows
                else f"the {name}"
            )
        return f"the {name} of {place.row.label}" if len(rows.rows) > 1 else f"the {name}"

    def _hand_over(self, mention: Mention) -> None:
        """Let terms find the amounts of a cell, and account for a number that counts its rows."""
        cell, places = mention.cell, self._places(mention)
        amounts = [self.amounts[place] for place in places if place in self.amounts]
        if mention.extreme:
            amounts = [add_relation(self.story, mention.extreme, {"of": amounts}, cell.span)]
        self.terms.cells[id(cell)] = amounts
        if cell.factor:
            own = {place.row: amount for place, amount in self.amounts.items()}
            amounts = amounts or [own[row] for row in mention.rows if row in own]
            if cell.factor.value != len(amounts):
                raise MisreadingError("there are not so many things", cell.factor.span)
            self.story.tally(cell.factor, amounts)

    def _rest(self, sentence: int, told: Sequence[Statement]) -> list[Statement]:
        """Cite the words of a sentence's cells and topics, and return its other statements."""
        self.story.sentence = sentence
        for record in (record for statement in told for record in cells_in(statement)):
            self.cite(record.name, *written(record.of))
            if isinstance(record, Cell):
                self.cite(
                    record.noun,
                    record.attribute,
                    *written(record.per),
                    *(o.name for o in record.others),
                )
        return [statement for statement in told if not isinstance(statement, Cell | Topic)]


def _value(cell: Cell) -> object:
    return cell.number.value if cell.number else _WORDED[cell.determiner]
