"""Checks the working in a response: its arithmetic, and where it leaves a proof.

The stages are `tokens`, `sides`, `equations`, `excuses` and `slips`.
"""

from core.working.departure import Departure, find_departure
from core.working.slips import Slip, find_slips

__all__ = ["Departure", "Slip", "find_departure", "find_slips"]
