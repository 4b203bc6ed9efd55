"""Which words a story opposes, when it counts two kinds of thing in the same way."""

from core.engine.lexicon import Lexicon
from core.engine.model.forms import Overlap, Sort, Thing

Pair = tuple[str, str]


def opposed_nouns(
    first: Thing, second: Thing, lexicon: Lexicon, in_one_sentence: bool, always: bool
) -> Pair | None:
    """Return two nouns of which the lexicon knows nothing, unless one may take in the other."""
    both, nouns = (first.noun, second.noun), lexicon.nouns
    is_known = first.sort is Sort.KIND and lexicon.relate(*both) is not Overlap.UNKNOWN
    if is_known or not all(both) or nouns.may_be_kin(*both):
        return None
    is_people = all(map(nouns.is_person, both))
    may_overlap = (
        any(_is_wide(noun, lexicon) for noun in both)
        or nouns.may_include(*both)
        or (not in_one_sentence if is_people else not nouns.general.isdisjoint(both))
        or (first.sort is not Sort.KIND and nouns.may_contain(*both))
    )
    return both if always or not may_overlap else None


def opposed_modifiers(
    first: Thing, second: Thing, lexicon: Lexicon, in_one_sentence: bool, always: bool
) -> Pair | None:
    """Return a modifier of each, unless they are on two scales, as "red" and "big" are."""
    ours = set(first.modifiers).difference(second.modifiers)
    theirs = set(second.modifiers).difference(first.modifiers)
    one, other = (
        {scale for word in words for scale in lexicon.nouns.exclusive.get(word, ())}
        for words in (ours, theirs)
    )
    may_cross = (
        one.isdisjoint(other) if one and other else bool(one | other) and not in_one_sentence
    )
    return (min(ours), min(theirs)) if ours and theirs and (always or not may_cross) else None


def _is_wide(noun: str, lexicon: Lexicon) -> bool:
    is_vague = noun in lexicon.nouns.members("vague")
    return is_vague or lexicon.fits(noun, "time") or lexicon.fits(noun, "body")
