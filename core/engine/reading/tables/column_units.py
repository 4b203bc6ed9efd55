"""Finds the unit of each amount of a table: as it is told, or as the formulas give it."""

from collections.abc import Mapping, Sequence

from core.common.errors import MisreadingError
from core.engine.lexicon.tables import CONSTANTS, Column, Table
from core.engine.model.forms import DURATIONS
from core.engine.model.statements import Cell
from core.engine.reading.amounts.formulas import units_of
from core.engine.reading.story import Story
from core.engine.reading.tables.cells import Formula, Place
from core.engine.units import PERCENT


class ColumnUnits:
    """The unit of each column: the first that is told in it, or else what the formulas give."""

    def __init__(
        self, story: Story, table: Table, named: Mapping[Place, list[Cell]], formulas: list[Formula]
    ) -> None:
        self.story, self.table, self.units = story, table, story.lexicon.units
        self.known = {name: PERCENT for name, c in table.columns.items() if c.unit == PERCENT}
        cells = [(place, cell) for place, found in named.items() for cell in found]
        for place, cell in sorted(cells, key=lambda pair: pair[1].number is None):
            if unit := self._told(cell, table.column(place.column)):
                self.known.setdefault(self._model(place), unit)
        used = {place.column for formula in formulas for place in formula.places}
        for name in used - {"0", *table.columns}:  # none is of any unit
            self.known[name] = "" if name in CONSTANTS else self.units.plural(name)
        self._spread(formulas)
        for place, cell in cells:
            if (column := table.column(place.column)).unit or column.whole or cell.number:
                self.known.setdefault(self._model(place), self._usual(column))
        self._spread(formulas)

    def of(self, place: Place, cells: Sequence[Cell], given: Sequence[Cell]) -> str:
        """Return the unit of a place that some cells stand for, of which some give its amount."""
        units, column = self.units, self.table.column(place.column)
        unit = self.known.get(self._model(place), "")
        if own := next(filter(None, (self._told(cell, column) for cell in given or cells)), ""):
            return own
        nouns = [c.of.noun for c in cells if c.of and c.of.plural and not c.of.others]
        if column.whole and nouns and not units.scale(unit).dimension:
            return units.counted(nouns[-1])
        if not given and units.measure(unit) == "money":  # pounds, and not pence
            told = (u for u in (unit, *self.story.spoken) if units.measure(u) == "money")
            return max(told, key=units.factor)
        return "" if given and unit == PERCENT else unit

    def _told(self, cell: Cell, column: Column) -> str:
        """Return the unit that a cell names, if any. It must suit the column."""
        if not cell.noun:
            return ""
        units, measure = self.units, self.units.measure
        unit = units.plural(cell.noun)
        if cell.per and cell.per.noun in units.by_word:
            unit += f" per {cell.per.noun}"
        measures = {measure(cell.noun), measure(column.unit)}
        is_period = self.table.verbs and measures <= {*DURATIONS}  # `Columns` lets none be mixed
        if len(measures) > 1 and not is_period if column.unit else unit == PERCENT:
            raise MisreadingError(f"this cannot be in {unit}", cell.span)
        return unit

    def _spread(self, formulas: list[Formula]) -> None:
        """Add the units that follow from the known ones by the formulas."""
        count = -1
        while count < (count := len(self.known)):
            for relation, slots in formulas:
                columns = {slot: self._model(found[0]) for slot, found in slots.items()}
                known = {slot: self.known[c] for slot, c in columns.items() if c in self.known}
                for slot, unit in units_of(self.story, relation, slots.keys(), known).items():
                    self.known.setdefault(columns[slot], unit)

    def _model(self, place: Place) -> str:
        """Return the column whose unit a place has."""
        return self.table.column(place.column).like or place.column

    def _usual(self, column: Column) -> str:
        """Return the unit of the text's other amounts that are like a column's, or its own."""
        measure, own = self.units.measure, column.unit and self.units.plural(column.unit)
        told = (*self.known.values(), *self.story.spoken) if own else ()
        return next((unit for unit in told if measure(unit) == measure(own)), own)
