"""A deterministic maths engine that answers with a checkable proof, or refuses.

The names below are the public interface. Everything in a submodule may change between releases.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from core.explain import Explanation
    from core.model.errors import InputError, Refusal
    from core.pipeline import Refused, Solved, solve, verify

__all__ = ["Explanation", "InputError", "Refusal", "Refused", "Solved", "solve", "verify"]

_HOMES = {
    "Explanation": "core.explain",
    "InputError": "core.model.errors",
    "Refusal": "core.model.errors",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `import core` loads nothing heavy."""
    if name not in __all__:
        raise AttributeError(f"module 'core' has no attribute {name!r}")
    return getattr(import_module(_HOMES.get(name, "core.pipeline")), name)
