"""Settles the words whose unit depends on the rest of the text, by respelling them.

"Pounds" may be money or weight, "cents" may be of the dollar or the euro, the p of "35p" may be
pence or an unknown, and the sign of "5 €" stands where a noun does.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from core.common.errors import ambiguous
from core.engine.lexicon import Lexicon
from core.engine.parse.numerals import NUMBER_WORDS
from core.engine.parse.words import Word
from core.engine.units import Unit, Units


class _Place(NamedTuple):
    """A word, by its sentence and its position."""

    words: list[Word]
    at: int

    def word(self, offset: int = 0) -> str:
        """Return this word or a neighbour in lower case, or "" beyond the sentence."""
        at = self.at + offset
        return self.words[at].lower if 0 <= at < len(self.words) else ""

    def pair(self, units: Units) -> Unit | None:
        """Return the unit of two words of which this is one: "pounds sterling"."""
        pairs = (f"{self.word(first)} {self.word(first + 1)}" for first in (0, -1))
        return next((units.by_word[pair] for pair in pairs if pair in units.by_word), None)

    def respell(self, spelling: str) -> None:
        self.words[self.at] = Word(spelling, spelling, *self.words[self.at].span)


def settle_units(sentences: list[list[Word]], lexicon: Lexicon) -> None:
    """Respell each such word as the unit that it means. Refuse one that the text leaves open."""
    units = lexicon.units
    shared = []
    for words in sentences:
        for at, word in enumerate(words):
            if word.text in units.signs and _follows_its_number(place := _Place(words, at), units):
                place.respell(units.signs[word.text].plural)
            elif word.lower in units.rivals and not _Place(words, at).pair(units):
                shared.append(_Place(words, at))
    if not shared:
        return
    text = {word.lower for words in sentences for word in words}
    named = set(_named(sentences, units))
    for spelling in sorted({place.word() for place in shared}, key=lambda word: (len(word), word)):
        places = [place for place in shared if place.word() == spelling]
        if spelling in units.by_word:
            _settle_word(places, named, text, lexicon)
        else:
            _settle_letter(places, named, text, units)


def meant_beside(spelling: str, named: Collection[Unit], units: Units) -> Unit | None:
    """Return the unit of a word that stands alone, such as a choice, after a text's units."""
    meanings = units.meanings(spelling)
    shown = (unit for unit in meanings if _has_kin(unit, named))
    return next(shown, meanings[0] if meanings else None)


def _named(sentences: list[list[Word]], units: Units) -> Iterator[Unit]:
    """Yield the units that a text names by a spelling which no other unit has."""
    for words in sentences:
        for at, word in enumerate(words):
            own = None if word.lower in units.rivals else units.by_word.get(word.lower)
            if unit := _Place(words, at).pair(units) or units.signs.get(word.text) or own:
                yield unit


def _settle_letter(places: list[_Place], named: set[Unit], text: set[str], units: Units) -> None:
    """Read the p of "35p" as its unit, unless it may be an unknown. Add that unit to `named`."""
    letter = places[0].word()
    is_spoken = (p.word(-1) in ("_", "in") or _is_number(p.word(-1)) for p in places)
    if not all(is_spoken) or any(place.words[place.at].text != letter for place in places):
        return
    for unit in units.rivals[letter]:
        is_sign = unit in units.written and units.written[unit].after.strip() == letter
        if _has_kin(unit, named) or (is_sign or not unit.is_money) and "=" not in text:
            named.add(unit)
            for place in places:
                place.respell(unit.plural)
            return


def _settle_word(places: list[_Place], named: set[Unit], text: set[str], lexicon: Lexicon) -> None:
    """Give each use of a word the meaning that its neighbours show, or else that the text does."""
    spelling, units = places[0].word(), lexicon.units
    usual, *rivals = units.meanings(spelling)
    # "Costs 5 pounds" shows no sterling in a story of dollars.
    is_foreign = any(unit.is_money for unit in named)
    meanings = [usual] + [
        unit
        for unit in rivals
        if _has_kin(unit, named) or not (unit.is_money and (is_foreign or usual.is_money))
    ]
    # Words can show what is measured, but only a unit shows which currency it is in.
    by_words = meanings if len({unit.family for unit in meanings}) > 1 else []
    cued = [_cued(place, by_words, lexicon) for place in places]
    shown = [
        unit
        for unit in meanings
        if _has_kin(unit, named)
        or [unit] in cued
        or (by_words and not text.isdisjoint(lexicon.nouns.members(f"shows_{unit.family}")))
    ]
    if shown in ([], [usual]):
        return
    signed = {unit for sign, unit in units.signs.items() if sign.lower() in text}
    for place, own in zip(places, cued, strict=True):
        # One who writes £3 for money may mean something else by "7 pounds".
        is_odd = _is_number(place.word(-1)) and not signed.isdisjoint(shown)
        first, *others = own or (meanings if is_odd else shown)
        if others:
            span, readings = place.words[place.at].span, (u.plural for u in (first, *others))
            raise ambiguous(f"the text does not show which {spelling} these are", span, *readings)
        if first != usual:
            place.respell(first.singular if spelling == usual.singular else first.plural)


def _cued(place: _Place, meanings: list[Unit], lexicon: Lexicon) -> list[Unit]:
    """Return the meanings that a word's neighbours call for: "costs 5 pounds", "pounds of"."""
    back = -1
    while _is_number(place.word(back)):
        back -= 1
    before = {place.word(back), *(lemma for _, lemma in lexicon.listed.get(place.word(back), ()))}
    members = lexicon.nouns.members
    return [
        unit
        for unit in meanings
        if not before.isdisjoint(members(f"before_{unit.family}"))
        or place.word(1) in members(f"after_{unit.family}")
    ]


def _has_kin(unit: Unit, named: Collection[Unit]) -> bool:
    """Say whether some named unit converts to this one."""
    return any(other.scale.dimension == unit.scale.dimension for other in named)


def _follows_its_number(sign: _Place, units: Units) -> bool:
    """Tell the sign of "5 €" from that of "3 €5 notes", and from the delimiters of "$5$"."""
    is_closing = sign.at > 1 and sign.words[sign.at - 2].text in units.signs
    is_opening = _is_number(sign.word(1)) or sign.word(1) == "_"
    return _is_number(sign.word(-1)) and not (is_opening or is_closing)


def _is_number(word: str) -> bool:
    return word[-1:].isnumeric() or word in NUMBER_WORDS
