"""Logical forms to a MathProblemGraph: the matcher of rules, and the totals that it closes."""

from core.engine.rules.citations import grounds_of, miscitation
from core.engine.rules.equations import Derivation, derive
from core.engine.rules.relevance import check_relevance

__all__ = ["Derivation", "check_relevance", "derive", "grounds_of", "miscitation"]
