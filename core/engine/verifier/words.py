"""Checks that each word of the text has an owner, and that the forms cite no other words."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

from core.common.canonical import brief
from core.common.errors import Span
from core.engine.model.forms import MENTIONED, TALLY, Forms, Lot, Relation, Word
from core.engine.model.grounds import (
    REGULAR_ENDINGS,
    Entries,
    Grounds,
    words_for,
    words_of,
    written_words,
)
from core.engine.model.proof import ProofError
from core.engine.units import Units
from core.engine.verifier.grounding import check_number, check_stated
from core.engine.verifier.margins import story_of
from core.engine.verifier.numbers import numbers_in

# Between words there are only spaces, stops, hyphens, and marks that do not print.
_GAP = re.compile(r"[\s.?!\-–‑‐\u200b\ufeff\u00ad]*")
_FACT = re.compile(r"(?:an? )?(?P<whole>.+) has (?P<number>[0-9]{1,9}) (?P<parts>\w+)\.")


def check_words(grounds: Grounds, labels: Iterable[Span], units: Units) -> None:
    """Check the forms against the text, word by word and number by number."""
    forms, entries = grounds.forms, grounds.entries
    _check_tiling(forms)
    numbers = _check_numbers(forms, entries, units)
    cited = {fact.id: words_of(fact) for fact in forms.facts}
    _check_cited(forms, entries, set[str]().union(*cited.values()))
    for fact in forms.facts:
        cited[fact.id].update(measure.name for measure in fact.measures)
    mentioned = (words_for(thing) for _, thing in forms.mentions)
    cited[MENTIONED] = set(forms.unit.split(" per ")).union(*mentioned)
    _check_owners(forms.words, entries, cited, numbers, units)
    names = {word.span for word in forms.words if word.owner is not None} - numbers.keys()
    if not names.issuperset(labels):
        raise ProofError("a label is not a word that the forms take for a name")


def _check_tiling(forms: Forms) -> None:
    """Check that the words, in order, make up the whole text."""
    text, position = story_of(forms), 0
    for (start, end), written, _, _ in forms.words:
        if not position <= start < end <= len(text) or text[start:end] != written:
            cited = written if written.isdecimal() else brief(written)
            raise ProofError(f"the text says {brief(text[start:end])}, not {cited}")
        if text[position:start] != " ":
            _check_gap(text[position:start])
        position = end
    _check_gap(text[position:])


def _check_gap(gap: str) -> None:
    if not _GAP.fullmatch(gap):
        raise ProofError(f"no form accounts for {brief(gap.strip(' .?!'))}")


def _check_numbers(forms: Forms, entries: Entries, units: Units) -> dict[Span, set[int]]:
    """Check each measure that has a value, and return the facts that state each number."""
    numbers: dict[Span, set[int]] = {}
    spans = {word.span for word in forms.words}
    for fact in forms.facts:
        is_tally = isinstance(fact, Relation) and fact.name == TALLY
        for _, unit, value, span in fact.measures:
            if span and span in spans:
                if is_tally:  # "the three days" measures no time
                    check_number(value, span, forms.text)
                else:
                    check_stated(value, unit, span, forms.text, units)
                numbers.setdefault(span, set()).add(fact.id)
            elif span or value not in (None, 0, 1, *_assumed(unit, forms, entries)):  # "a pen" is 1
                raise ProofError(f"no word of the text gives the number of fact {fact.id}")
        if isinstance(fact, Relation) and is_tally:
            listed = sum(map(len, fact.slots.values()))
            if fact.number is None or fact.number.value != listed:
                raise ProofError(f"the tally in fact {fact.id} does not count what it lists")
    return numbers


def _assumed(unit: str, forms: Forms, entries: Entries) -> Iterator[int]:
    """Yield the numbers that the assumed facts give in a unit such as "legs per spider"."""
    parts, _, each = unit.partition(" per ")
    for name in forms.assumptions:
        fact = _FACT.fullmatch(entries.conventions.get(name, "").lower())
        if fact and fact["parts"] == parts:
            named = {each} if each else written_words(forms)
            if named.issuperset(fact["whole"].split()):
                yield int(fact["number"])


def _check_cited(forms: Forms, entries: Entries, cited: set[str]) -> None:
    """Check that each cited word is in the text, and that each verb's sense has an entry."""
    if absent := cited.difference(written_words(forms), entries.supplied):
        raise ProofError(f"the forms cite {brief(min(absent))}, which is not in the text")
    senses = set(entries.senses)
    for lot in forms.facts:
        if not isinstance(lot, Lot) or not lot.frame:
            continue
        if (lot.word, lot.verb, lot.frame) not in senses or lot.frame not in entries.frames:
            raise ProofError(f"no entry gives {brief(lot.word)} the sense of fact {lot.id}")


def _check_owners(
    words: Iterable[Word],
    entries: Entries,
    cited: dict[int, set[str]],
    numbers: dict[Span, set[int]],
    units: Units,
) -> None:
    """Check that each word is inert, or is cited by the fact that owns it."""
    inert, spellings = set(entries.inert), set(entries.spellings)
    for span, written, lemma, owner in words:
        if written != lemma:
            lower = written.lower()
            is_regular = lower.startswith(lemma) and lower[len(lemma) :] in REGULAR_ENDINGS
            if not is_regular and (lower, lemma) not in spellings:
                raise ProofError(f"{brief(written)} is not a form of {brief(lemma)}")
        if span in numbers:
            is_owned = owner in numbers[span]
        elif owner is None:
            is_owned = lemma in inert and not _has_number(written) and _is_known(written, units)
        else:
            is_owned = lemma in cited.get(owner, ())
        if not is_owned:
            raise ProofError(f"no form accounts for {brief(written)}")


@lru_cache(maxsize=1_024)
def _has_number(word: str) -> bool:
    return any(numbers_in(word))


def _is_known(word: str, units: Units) -> bool:
    """Say whether a word is anything but the sign of a currency that the units lack."""
    return len(word) > 1 or word in units.by_word or unicodedata.category(word) != "Sc"
