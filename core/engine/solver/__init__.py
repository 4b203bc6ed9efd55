"""Graph to proof: propagate known values, then eliminate exactly over what is left."""

from core.engine.solver.search import OpenError, UntrueError, prove

__all__ = ["OpenError", "UntrueError", "prove"]
