"""One thing that a problem calls by two nouns: "3 piles of coins", and then "each group"."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from core.engine.lexicon import Lexicon
from core.engine.model.statements import Fact, Phrase, revised
from core.engine.reading.phrases import Holder, is_one, phrases_in


def renamings(facts: Sequence[Fact], lexicon: Lexicon) -> dict[str, str]:
    """Return each general noun of a problem with the one particular noun that it stands for.

    They are of one thing unless a sentence sets them side by side, or both are counted.
    """
    clauses = [[phrase for phrase in phrases_in(fact) if phrase.noun] for fact in facts]
    nouns = {phrase.noun for phrases in clauses for phrase in phrases}
    return dict(pair for noun in sorted(nouns) for pair in _renaming(noun, nouns, clauses, lexicon))


def _renaming(
    general: str, nouns: set[str], clauses: list[list[Phrase]], lexicon: Lexicon
) -> Iterator[tuple[str, str]]:
    particular = nouns & lexicon.nouns.members(f"also_called_{general}")
    if len(pair := {general, *particular}) != 2:
        return
    counted = {p.noun for phrases in clauses for p in phrases if p.number and not is_one(p)}
    if not (pair <= counted or any(pair <= {p.noun for p in phrases} for phrases in clauses)):
        yield general, particular.pop()


def renamed(holder: Holder, names: Mapping[str, str]) -> Holder:
    """Return a clause or a phrase with some of its nouns replaced."""
    fields = vars(holder).items()
    changes: dict[str, Any] = {k: renamed(v, names) for k, v in fields if isinstance(v, Phrase)}
    if isinstance(holder, Phrase):
        changes["noun"] = names.get(holder.noun, holder.noun)
        changes["others"] = tuple(renamed(other, names) for other in holder.others)
    roles = (revised(r, phrase=r.phrase and renamed(r.phrase, names)) for r in holder.roles)
    return revised(holder, roles=tuple(roles), **changes)
