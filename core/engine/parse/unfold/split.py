"""A clause with its inner statements taken out, and the phrases that refer back to it."""

from dataclasses import dataclass, field

from core.engine.model.statements import Phrase, revised
from core.engine.parse.clause import Clause


@dataclass
class Split:
    """A clause, with the clauses taken out of it in the order in which they happen."""

    main: Clause
    before: list[Clause] = field(default_factory=list)
    after: list[Clause] = field(default_factory=list)


def mention(phrase: Phrase) -> Phrase:
    """Refer again to what a phrase brought in, without counting it twice."""
    return revised(
        phrase,
        number=None,
        factor=None,
        size=None,
        roles=(),
        determiner=phrase.determiner if phrase.determiner in ("a", "each") else "the",
        of=phrase.of if phrase.of and not phrase.of.number else None,
        marks=("again",),
    )


def each_of(phrase: Phrase) -> Phrase:
    return revised(mention(phrase), determiner="each", plural=False, owner=None)
