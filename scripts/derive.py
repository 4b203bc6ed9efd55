"""Stores what Lark and Pint work out from the built-in grammars and units.

Run it after changing a rule or a unit: `make reports` does.
"""

from core.data import Derived, data_folder
from core.engine.parse.grammar import BUILT_IN, load_grammar
from core.engine.parse.rules import expansions
from core.engine.units import scales


def tables() -> list[Derived]:
    folder = data_folder("grammar")
    return [scales(), *(expansions(load_grammar(name).blocks, folder / name) for name in BUILT_IN)]


if __name__ == "__main__":
    for table in tables():
        table.store()
