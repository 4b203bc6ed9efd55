"""Says why a graph gives no answer. It blames the story only for a stated reason.

A graph that is open or inconsistent more often shows a limit of the engine than a fault of the
text. So by default the refusal says what the engine could not link, and points at both facts.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from core.engine.diagnosis.conflicts import why_untrue
from core.engine.diagnosis.evidence import Conflict, FlawError, Gap
from core.engine.diagnosis.gaps import why_open
from core.engine.model.forms import Forms
from core.engine.reading import Reading
from core.engine.rules import Derivation
from core.engine.solver import OpenError, UntrueError

__all__ = ["Conflict", "FlawError", "Gap", "diagnosing"]


@contextmanager
def diagnosing(
    reading: Reading, derivation: Derivation, apply_rules: Callable[[Forms], Derivation]
) -> Iterator[None]:
    """Replace the solver's refusal, which is about a graph, with one that is about the story."""
    try:
        yield
    except OpenError as error:
        raise why_open(reading, derivation, error.known, apply_rules) from None
    except UntrueError as error:
        raise why_untrue(reading, derivation, error) from None
