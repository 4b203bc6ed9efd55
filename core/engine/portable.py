"""The pipeline with one grammar, in a form that can be sent to another process or machine."""

from collections.abc import Callable
from functools import partial
from typing import Any

from core.engine.loader import grammar_loader
from core.engine.parse.grammar import Grammar
from core.engine.pipeline import solve_with


class Engine:
    """Solves problems with one grammar.

    Args:
        source: The grammar's name or folder, or a picklable function that loads it.
    """

    def __init__(self, source: str | Callable[[], Grammar]) -> None:
        self._load = grammar_loader(source) if isinstance(source, str) else source
        self.grammar = self._load()
        self.solve = partial(solve_with, grammar=self.grammar)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only the loader, because a compiled grammar holds closures."""
        return Engine, (self._load,)
