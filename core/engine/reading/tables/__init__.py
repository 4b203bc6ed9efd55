"""Reads a problem as a table: amounts in named columns, for each of its things and for the whole.

A page declares the columns and their formulas, and its sentences yield `Cell`s. `parses` finds the
tables that a text may be about, `cells` the place of each cell, and `reader` adds the amounts and
the formulas. The cells of set sentences name their own column and row. For general clauses,
`placing` works those out: `clauses` sorts the cells, `columns` and `namings` place them, and
`deeds` and `setting` check the verbs and the phrases that are left.
"""

from core.engine.reading.tables.parses import table_parses
from core.engine.reading.tables.reader import TableReader

__all__ = ["TableReader", "table_parses"]
