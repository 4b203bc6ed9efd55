"""Differentiates, and grades derivatives. docs/derivatives.md states the policies."""

from core.calculus.differentiator import Derivative, differentiate
from core.calculus.grader import DerivativeGrade, grade_derivative

__all__ = ["Derivative", "DerivativeGrade", "differentiate", "grade_derivative"]
