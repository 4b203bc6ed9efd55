"""Lanes: sets of cases with a gate. `python -m core.evals.run` runs one, and so does `evaluate`.

The three names below are the public interface. Everything in a submodule may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from core.evals.api import evaluate, rank_runs
    from core.evals.models.model import Model

__all__ = ["Model", "evaluate", "rank_runs"]

_HOMES = {
    "Model": "core.evals.models.model",
    "evaluate": "core.evals.api",
    "rank_runs": "core.evals.api",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `--help` loads nothing heavy."""
    if name not in _HOMES:
        raise AttributeError(f"module 'core.evals' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
