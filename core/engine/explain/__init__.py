"""A proof in plain words."""

from core.engine.explain.explanation import Explanation, explain

__all__ = ["Explanation", "explain"]
