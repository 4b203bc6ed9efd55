"""A short cut for v1's plainest stories, which need none of the guards of everyday English.

It keeps one account for each holder and kind of goods, and declines whatever else it meets. It
never refuses, and never decides anything that the interpreter would decide otherwise: v1 is closed,
and the tests compare the two, word for word, over all its templates and words.
"""

from core.engine.interpret.ledger.books import NotPlainError
from core.engine.interpret.ledger.reading import read_plainly

__all__ = ["NotPlainError", "read_plainly"]
