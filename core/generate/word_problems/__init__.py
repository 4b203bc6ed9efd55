"""Fresh word problems. A story's graph is built first, and worded afterwards."""

from core.generate.word_problems.problem import Problem, make_problem
from core.generate.word_problems.settings import Settings

__all__ = ["Problem", "Settings", "make_problem"]
