"""Grades a response against a gold answer. docs/grading.md states the policies."""

from core.grading.extract.boxes import gold_of
from core.grading.grader import Grade, Verdict, grade

__all__ = ["Grade", "Verdict", "gold_of", "grade"]
