"""A proof in plain words."""

from core.explain.explanation import Explanation, explain

__all__ = ["Explanation", "explain"]
