"""Finds the verbs of a text that the dictionary has and no page lists."""

import re
from collections import defaultdict
from collections.abc import Iterator

from core.engine.lexicon.lexicon import Entry, Lexicon
from core.engine.parse.words import Word

_SETTLED = ("BASE", "PRESENT", "PAST", "GERUND", "AUXILIARY", "UNIT", "TIME", "ADVERB")
_BEFORE_A_VERB = frozenset({"SUBJECT", "AUXILIARY"})
_OPENING_AN_OBJECT = frozenset({"DETERMINER", "POSSESSIVE", "OBJECT", "QUANTIFIER", "REFLEXIVE"})


def open_verbs(sentences: list[list[Word]], lexicon: Lexicon) -> dict[str, list[Entry]]:
    """Return the entries for each form of those verbs.

    A noun is never taken for a verb, unless the text itself uses it as one.
    """
    found: dict[str, list[Entry]] = defaultdict(list)
    used = (word for words in sentences for word in _used_as_verbs(words, lexicon))
    for verb in dict.fromkeys(filter(None, (verb_of(word, lexicon) for word in used))):
        found[verb].append(("PLURAL", verb))
        for spelling, form in lexicon.verbs.forms(verb):
            found[spelling].append((form, verb))
            if form in ("PARTICIPLE", "GERUND"):
                found[spelling].append(("VERBAL", spelling))
    return found


def _used_as_verbs(words: list[Word], lexicon: Lexicon) -> Iterator[str]:
    """Yield each word that can be nothing else, or stands where a verb does: "she milks"."""
    for position, word in enumerate(words):
        if word.text in lexicon.reserved or not word.text.islower():
            continue
        if not (terminals := lexicon.terminals(word.text)):
            yield word.text
        elif position and terminals.isdisjoint(_SETTLED):
            before, after = words[position - 1], words[min(position + 1, len(words) - 1)]
            has_subject = not _BEFORE_A_VERB.isdisjoint(lexicon.terminals(before.lower))
            has_object = after.text[0] in "$0123456789" or not _OPENING_AN_OBJECT.isdisjoint(
                lexicon.terminals(after.text)
            )
            is_named = position == 1 and before.lower in lexicon.genders
            is_infinitive = before.text == "to" and not lexicon.fits(word.text, "destination")
            may_follow = not {"NOUNS", "ADVERB"}.isdisjoint(lexicon.terminals(before.lower))
            is_inflected = word.text.endswith(("ed", "ing")) and "NOUN" not in terminals
            if (
                has_subject
                or is_named
                or has_object
                and (is_infinitive or is_inflected or may_follow)
            ):
                yield word.text


def verb_of(word: str, lexicon: Lexicon) -> str | None:
    """Return the unlisted verb of which a word is a form."""
    bare = re.sub("(ing|ed|s)$", "", word)
    irregular = (verb for verb, forms in lexicon.verbs.irregular.items() if word in forms)
    for stem in (bare + "e", bare, bare[:-1], bare[:-1] + "y", bare[:-2] + "y", word, *irregular):
        is_verb = "V" in lexicon.nouns.dictionary.flags(stem) and stem not in lexicon.reserved
        if is_verb and stem not in lexicon.verbs.senses and word in dict(lexicon.verbs.forms(stem)):
            return stem
    return None
