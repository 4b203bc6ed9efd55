"""The notation of the wording files: `(one|other)` is a choice, and `{name}` is a slot."""

import re
from collections.abc import Mapping
from random import Random

from core.engine.units import with_s

Scope = Mapping[str, str]

_CHOICE = re.compile(r"\(([^()]*)\)")
_SLOT = re.compile(r"\{(\w+)\}")
_PLURAL = re.compile(r"(\w+)\+")


def fill(template: str, scope: Scope) -> str:
    """Fill the slots, and those within them. `box+` becomes `boxes`."""
    while "{" in template:
        template = _SLOT.sub(lambda slot: scope[slot[1]], template)
    return _PLURAL.sub(lambda noun: with_s(noun[1]), template) if "+" in template else template


def expand(template: str, scope: Scope, chance: Random) -> str:
    """Fill the slots, and make every choice."""
    text = fill(template, scope)
    while "(" in text:
        text = _CHOICE.sub(lambda choice: chance.choice(choice[1].split("|")), text)
    return text
