"""One question of a chain, with what ties its proof to its text and to earlier questions."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from core.common.errors import Span
from core.engine.model.proof import Proof


@dataclass(frozen=True)
class Link:
    """Each question has a graph of its own, so a chain's cost grows only with its length."""

    number: int
    language: str
    proof: Proof
    cited: frozenset[int]  # the quantities whose values are earlier answers
    measures: Mapping[int, Span]  # where the text names the unit of each quantity that has one


@dataclass(frozen=True)
class Earlier:
    """What the questions before a link have established."""

    answers: Mapping[int, Fraction]
    latest: Mapping[str, int]  # the number of the last question in each language
