"""Says why a graph gives no answer. It blames the story only for a stated reason.

A graph that is open or inconsistent more often shows a limit of the engine than a fault of the
text. So by default the refusal says what the engine could not link, and points at both facts.
"""

from core.engine.diagnosis.conflicts import why_untrue
from core.engine.diagnosis.flaws import Conflict, FlawError, Gap
from core.engine.diagnosis.gaps import why_open

__all__ = ["Conflict", "FlawError", "Gap", "why_open", "why_untrue"]
