"""Grades a response against a gold answer. docs/grading.md states the policies.

`grader.grade` runs three stages, each a folder: `extract` finds the final answer, `read` turns it
and the gold into trees, and `compare` says how those differ. `judge` builds on them for word
problems, where the question decides units and rounding, and `rewards` wraps `grade` for trainers.

To teach the grader a notation, change the first of these that fits:

- another spelling of what it reads already: a rule in grammar/expressions/rewrites.toml;
- an English phrase, such as "no solution": `phrases` in grammar/expressions/answers.toml;
- a symbol or a function: grammar/expressions/notation.toml;
- a whole answer with a form of its own, as a date has: a reader in read/notations.py.

Then add a line of right and wrong answers to tests/grading/answers.txt.
"""

from core.grading.extract.boxes import gold_of
from core.grading.grader import Grade, Verdict, grade

__all__ = ["Grade", "Verdict", "gold_of", "grade"]
