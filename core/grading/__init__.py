"""Grades a response against a gold answer."""

import re

from core.grading.result import Grade, Verdict

__all__ = ["Grade", "Verdict", "gold_of", "grade"]


def gold_of(solution: str) -> str | None:
    """Return the answer that a worked solution boxes, or None if it boxes none."""
    openings = list(re.finditer(r"\\(?:boxed|fbox)\s*\{", solution))
    if not openings:
        return None
    start, depth = openings[-1].end(), 1
    for end in range(start, len(solution)):
        depth += {"{": 1, "}": -1}.get(solution[end], 0)
        if not depth:
            return solution[start:end].strip() or None
    return None


def grade(gold: str, response: str) -> Grade:
    """Compare the last box with the gold, as text."""
    answer = gold_of(response)
    if not gold.strip():
        return Grade(Verdict.BAD_GOLD, answer, "the gold is empty")
    if answer is None:
        return Grade(Verdict.NO_ANSWER, None, "the response has no box")
    if answer == (gold_of(gold) or gold).strip():
        return Grade(Verdict.CORRECT, answer, "the answer is written as the gold is")
    if answer.isdigit() and gold.isdigit():
        return Grade(Verdict.INCORRECT, answer, "the numbers differ")
    return Grade(Verdict.UNREADABLE, answer, "the answer is not a whole number")
