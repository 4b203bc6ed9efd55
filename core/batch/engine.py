"""The pipeline with one grammar, which can be sent to another process or machine."""

from functools import partial
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from core.parse.grammar import Grammar


class Engine:
    def __init__(self, source: "str | Grammar") -> None:
        # Imported here, since a batch of grades needs neither.
        from core.parse.grammar import load_grammar
        from core.pipeline import solve_with

        self._source = source
        self.grammar = load_grammar(source) if isinstance(source, str) else source
        self.solve = partial(solve_with, grammar=self.grammar)

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker has the built-in grammars, but may not see a user's folder."""
        from core.parse.grammar import BUILT_IN

        return Engine, (self._source if self._source in BUILT_IN else self.grammar,)
