"""A deterministic maths engine that answers with a checkable proof, or refuses.

The names below are the public interface. Everything in a submodule may change between releases.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from core.calculus import Derivative, DerivativeGrade, differentiate, grade_derivative
    from core.chain.report import score_chain
    from core.chain.solving import solve_chain
    from core.checking import Check, check
    from core.engine.explain import Explanation
    from core.engine.pipeline import Refused, Solved, solve, verify
    from core.generate.chainmath import generate_chainmath
    from core.grading import Grade, Verdict, grade
    from core.grading.rewards import compute_score, trl_reward
    from core.model.errors import InputError, Refusal

__all__ = [
    "Check",
    "Derivative",
    "DerivativeGrade",
    "Explanation",
    "Grade",
    "InputError",
    "Refusal",
    "Refused",
    "Solved",
    "Verdict",
    "check",
    "compute_score",
    "differentiate",
    "generate_chainmath",
    "grade",
    "grade_derivative",
    "score_chain",
    "solve",
    "solve_chain",
    "trl_reward",
    "verify",
]

_HOMES = {
    "Check": "core.checking",
    "Derivative": "core.calculus",
    "DerivativeGrade": "core.calculus",
    "Explanation": "core.engine.explain",
    "Grade": "core.grading",
    "InputError": "core.model.errors",
    "Refusal": "core.model.errors",
    "Verdict": "core.grading",
    "check": "core.checking",
    "compute_score": "core.grading.rewards",
    "generate_chainmath": "core.generate.chainmath",
    "grade": "core.grading",
    "score_chain": "core.chain.report",
    "solve_chain": "core.chain.solving",
    "differentiate": "core.calculus",
    "grade_derivative": "core.calculus",
    "trl_reward": "core.grading.rewards",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `import core` loads nothing heavy."""
    if name not in __all__:
        raise AttributeError(f"module 'core' has no attribute {name!r}")
    globals()[name] = found = getattr(import_module(_HOMES.get(name, "core.engine.pipeline")), name)
    return found
