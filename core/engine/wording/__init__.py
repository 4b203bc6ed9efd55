"""Forms in plain words: the name of a thing, the label of an amount, and the reading of a text."""

from core.engine.wording.labels import Labels
from core.engine.wording.names import named
from core.engine.wording.readings import read_back

__all__ = ["Labels", "named", "read_back"]
