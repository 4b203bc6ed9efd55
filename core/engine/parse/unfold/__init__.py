"""Clauses to statements. This stage knows English syntax and verb frames, and nothing of the story.

A parse that breaks a rule of grammar or type raises `MisreadingError`, and a rival parse may then
stand. A parse that may be meant but cannot be modelled refuses the whole problem.
"""

from typing import Any

from core.engine.lexicon import Lexicon
from core.engine.model.statements import Statement
from core.engine.parse.clause import Clause
from core.engine.parse.unfold.clauses import Unfolder
from core.engine.parse.unfold.order import in_story_order


def unfold(parsed: tuple[Any, ...], lexicon: Lexicon) -> tuple[Statement, ...]:
    """Return a sentence's statements. A template grammar's are ready as they stand."""
    if not isinstance(parsed[0], Clause):
        return parsed
    unfolder = Unfolder(lexicon)
    return tuple(s for clause in in_story_order(parsed) for s in unfolder.statements(clause))
