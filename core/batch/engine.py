"""The pipeline with one grammar, which can be sent to another process or machine."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from core.engine.parse.grammar import Grammar


class Engine:
    def __init__(self, source: "str | Callable[[], Grammar]") -> None:
        # Imported here, since a batch of grades needs neither.
        from core.engine.parse.grammar import grammar_loader
        from core.engine.pipeline import solve_with

        self._load = grammar_loader(source) if isinstance(source, str) else source
        self.grammar = self._load()
        self.solve = partial(solve_with, grammar=self.grammar)

    def __reduce__(self) -> tuple[Any, ...]:
        """A compiled grammar holds closures, so each process compiles its own."""
        return Engine, (self._load,)
