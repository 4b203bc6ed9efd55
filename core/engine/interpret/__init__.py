"""Statements to a MathProblemGraph: references, time, and what the question asks."""

from core.engine.interpret.interpreter import interpret, read_back

__all__ = ["interpret", "read_back"]
