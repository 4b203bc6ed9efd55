"""Differentiates, and grades derivatives. docs/grading.md states the policies."""

from core.derivatives.differentiator import Derivative, differentiate
from core.derivatives.grader import DerivativeGrade, grade_derivative

__all__ = ["Derivative", "DerivativeGrade", "differentiate", "grade_derivative"]
