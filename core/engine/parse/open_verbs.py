"""Finds the verbs of a text that the dictionary has and no page lists."""

from collections import defaultdict
from collections.abc import Iterable

from core.engine.lexicon.lexicon import Entry, Lexicon


def open_verbs(words: Iterable[str], lexicon: Lexicon) -> dict[str, list[Entry]]:
    """Return the entries for each form of those verbs.

    A verb is found only by a word that can be nothing else, such as "embossed". So a noun is
    never taken for a verb, unless the text itself uses it as one.
    """
    found: dict[str, list[Entry]] = defaultdict(list)
    unlisted = [w for w in words if not lexicon.look_up(w) and w not in lexicon.reserved]
    for verb in dict.fromkeys(filter(None, (verb_of(word, lexicon) for word in unlisted))):
        found[verb].append(("PLURAL", verb))
        for spelling, form in lexicon.verbs.forms(verb):
            found[spelling].append((form, verb))
            if form in ("PARTICIPLE", "GERUND"):
                found[spelling].append(("VERBAL", spelling))
    return found


def verb_of(word: str, lexicon: Lexicon) -> str | None:
    """Return the unlisted verb of which a word is a regular form."""
    bare = word.removesuffix("ing").removesuffix("ed").removesuffix("s")
    for stem in (bare + "e", bare, bare[:-1], bare[:-1] + "y", bare[:-2] + "y", word):
        is_verb = "V" in lexicon.nouns.dictionary.flags(stem) and stem not in lexicon.reserved
        if is_verb and stem not in lexicon.verbs.senses and word in dict(lexicon.verbs.forms(stem)):
            return stem
    return None
