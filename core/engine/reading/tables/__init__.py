"""Reads a problem as a table: amounts in named columns, for each of its things and for the whole.

A page declares the columns and their formulas, and its sentences yield `Cell`s. `rows` finds the
thing that each cell is of, `cells` the column, and `reader` adds the amounts and the formulas.
"""

from core.engine.reading.tables.parses import table_parses
from core.engine.reading.tables.reader import TableReader

__all__ = ["TableReader", "table_parses"]
