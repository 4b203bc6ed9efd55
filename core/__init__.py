"""A deterministic maths engine that answers with a checkable proof, or refuses.

The names below are the public interface. Everything in a submodule may change between releases.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from core.audit.checking import Check, check
    from core.chainmath.generator import generate_chainmath
    from core.chainmath.report import score_chain
    from core.chainmath.solving import solve_chain
    from core.common.errors import InputError, Refusal
    from core.derivatives import Derivative, DerivativeGrade, differentiate, grade_derivative
    from core.engine.pipeline import Refused, Solved, solve
    from core.engine.recheck import verify
    from core.engine.wording import Explanation
    from core.grading import Grade, Verdict, grade
    from core.grading.rewards import compute_score, trl_reward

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
    "Check": "core.audit.checking",
    "Derivative": "core.derivatives",
    "DerivativeGrade": "core.derivatives",
    "Explanation": "core.engine.wording",
    "verify": "core.engine.recheck",
    "Grade": "core.grading",
    "InputError": "core.common.errors",
    "Refusal": "core.common.errors",
    "Verdict": "core.grading",
    "check": "core.audit.checking",
    "compute_score": "core.grading.rewards",
    "generate_chainmath": "core.chainmath.generator",
    "grade": "core.grading",
    "score_chain": "core.chainmath.report",
    "solve_chain": "core.chainmath.solving",
    "differentiate": "core.derivatives",
    "grade_derivative": "core.derivatives",
    "trl_reward": "core.grading.rewards",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `import core` loads nothing heavy."""
    if name not in __all__:
        raise AttributeError(f"module 'core' has no attribute {name!r}")
    globals()[name] = found = getattr(import_module(_HOMES.get(name, "core.engine.pipeline")), name)
    return found
