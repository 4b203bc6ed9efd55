"""Fresh word problems. A story's graph is built first, and worded afterwards."""

from core.stories.problem import Problem, make_problem
from core.stories.settings import Settings

__all__ = ["Problem", "Settings", "make_problem"]
