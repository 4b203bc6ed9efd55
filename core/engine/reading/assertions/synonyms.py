"""One thing that a problem calls by two nouns: "3 piles of coins", and then "each group"."""

from collections.abc import Mapping, Sequence
from typing import Any

from core.engine.lexicon import Lexicon
from core.engine.model.statements import Fact, Phrase, revised
from core.engine.reading.phrases import Holder, is_one, measure_of, phrases_in


def renamings(facts: Sequence[Fact], lexicon: Lexicon) -> dict[str, str]:
    """Return each general noun of a problem with the one particular noun that it stands for."""
    phrases = [[p for p in phrases_in(fact) if not measure_of(p, lexicon)] for fact in facts]
    clauses = [{phrase.noun for phrase in found} - {""} for found in phrases]
    counted = {p.noun for found in phrases for p in found if p.noun and p.number and not is_one(p)}
    nouns = set[str]().union(*clauses)
    sorts = {noun: nouns & lexicon.nouns.members(f"also_called_{noun}") for noun in sorted(nouns)}
    return {
        general: min(found)
        for general, found in sorts.items()
        if len(found) == 1 and _are_one({general, *found}, counted, clauses)
    }


def _are_one(pair: set[str], counted: set[str], clauses: list[set[str]]) -> bool:
    """Say whether two nouns are of one thing.

    They are not if both are counted, or one clause has both. Whatever else is counted must be told
    of with them, as their contents are, or the general noun might take it in too.
    """
    related = pair.union(*(nouns for nouns in clauses if nouns & pair))
    return counted <= related and not any(pair <= nouns for nouns in (counted, *clauses))


def renamed(holder: Holder, names: Mapping[str, str]) -> Holder:
    """Return a clause or a phrase with some of its nouns replaced."""
    fields = vars(holder).items()
    changes: dict[str, Any] = {k: renamed(v, names) for k, v in fields if isinstance(v, Phrase)}
    if isinstance(holder, Phrase):
        changes["noun"] = names.get(holder.noun, holder.noun)
        changes["others"] = tuple(renamed(other, names) for other in holder.others)
    roles = (revised(r, phrase=r.phrase and renamed(r.phrase, names)) for r in holder.roles)
    return revised(holder, roles=tuple(roles), **changes)
