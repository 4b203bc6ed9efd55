"""The one judge of keys and claims: whether an amount answers a word problem as another does."""

from core.grading.judge.amounts import Amount, read_amount
from core.grading.judge.rules import Claim, Ruling, judge, read_key

__all__ = ["Amount", "Claim", "Ruling", "judge", "read_amount", "read_key"]
