"""Generates functions to differentiate, from a textbook's to ones that fill a page."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from core.common.errors import InputError
from core.common.seeds import random_for
from core.derivatives.growth import Grower, Tier
from core.derivatives.rules import derive
from core.expr.printer import to_latex, to_text
from core.expr.tree import Node, depth, size
from core.files.rows import RowId

LANE, VERSION = "derivative", 1
SCHEMA_VERSION = 1

TIERS = (
    Tier("1-textbook", operations=(1, 2), rarity=0),
    Tier("2-exam", operations=(3, 4), rarity=1),
    Tier("3-hard", operations=(5, 8), rarity=2),
    Tier("4-expert", operations=(10, 16), rarity=2),
    Tier("5-extreme", operations=(28, 40), rarity=2),
)


@dataclass(frozen=True)
class Problem:
    """A function to differentiate, with the measures by which reports group it."""

    id: RowId
    tier: str
    variable: str
    expression: str  # in Python syntax
    latex: str
    depth: int
    size: int  # the nodes of its tree
    rules: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        return {"schema_version": SCHEMA_VERSION, **vars(self)}


def tiers_named(names: Iterable[str]) -> Sequence[Tier]:
    """Return the tiers named by number, by word or by both. No names mean every tier."""
    chosen = set()
    for name in (part.strip().lower() for text in names for part in text.split(",")):
        found = {tier for tier in TIERS if name in (tier.name, *tier.name.split("-"))}
        if not found:
            choices = ", ".join(tier.name for tier in TIERS)
            raise InputError(f"there is no tier {name!r}; choose from {choices}")
        chosen |= found
    return [tier for tier in TIERS if tier in chosen or not chosen]


def problems(seed: int, tiers: Sequence[Tier] = TIERS) -> Iterator[Problem]:
    """Yield distinct problems without end, taking the tiers in turn.

    A problem is the same however many are taken.
    """
    seen: set[str] = set()
    for index in count():
        tier = TIERS[index % len(TIERS)]
        if tier not in tiers:
            continue
        random = random_for(LANE, VERSION, seed, index)
        for attempt in count():
            grower = Grower(random, tier, largest=9 + attempt)  # so that no tier runs out
            tree = grower.function()
            if tree is not None and (text := to_text(tree)) not in seen:
                seen.add(text)
                yield tagged(f"{seed}-{index}", tier.name, tree, grower.variable)
                break


def tagged(name: RowId, tier: str, tree: Node, variable: str) -> Problem:
    """Make a problem of a tree, noting its depth, its size and the rules that it takes."""
    rules = sorted({rule for step in derive(tree, variable)[1] for rule in step.rules})
    return Problem(
        name, tier, variable, to_text(tree), to_latex(tree), depth(tree), size(tree), (*rules,)
    )
