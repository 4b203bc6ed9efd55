"""The unknown numbers of a puzzle: "a number", "three consecutive odd numbers", "the larger"."""

import re
from itertools import pairwise

from core.common.errors import Span, unsupported
from core.engine.model.forms import NUMBER, Amount, Measure
from core.engine.model.statements import Phrase, revised
from core.engine.reading.component import Component
from core.engine.reading.lots.builder import LotBuilder
from core.engine.reading.phrases import is_one

NUMBERS = ("number", "integer")

_PARITIES = frozenset({"even", "odd"})
_PLACES = {"one": 0, "first": 0, "other": 1, "another": 1, "second": 1}  # in a pair
_LONGEST_RUN = 50  # of consecutive numbers; a longer one is refused


class Puzzle(Component):
    """Keeps a puzzle's unknown numbers, and does arithmetic on amounts."""

    def __init__(self, lots: LotBuilder) -> None:
        super().__init__(lots)
        self.unknowns: list[Amount] = []
        self.is_ordered = False  # whether they are known to rise

    def operate(self, name: str, left: Amount, right: Amount, span: Span) -> Amount:
        """Return the result of an operation. A percentage that is added is one of the left."""
        first, second = self.story.unit_of(left), self.story.unit_of(right)
        if name in ("sum", "excess") and second == "percent" != first:
            right = self.operate("product", left, right, span)
        if name == "quotient":
            unit = "" if second else first
        else:
            unit = first or ("" if second == "percent" else second)
        if name == "sum":
            return self.sum([left, right], unit, span)
        return self.story.relate(
            name, span, Measure(NUMBER, unit), signed=not unit, left=left, right=right
        )

    def sum(self, amounts: list[Amount], unit: str, span: Span) -> Amount:
        """Return the sum of some amounts. One without a unit may be negative."""
        return self.story.relate("sum", span, Measure(NUMBER, unit), signed=not unit, left=amounts)

    def several(self, phrase: Phrase) -> list[Amount]:
        """Return "two numbers" or "three consecutive odd numbers", making them if they are new."""
        size = phrase.number.value if phrase.number else len(self.unknowns)
        is_plain = set(phrase.modifiers) <= {"consecutive", "whole", *_PARITIES}
        is_count = 2 <= size <= _LONGEST_RUN and not size % 1 and len(self.unknowns) in (0, size)
        if not (is_plain and is_count):
            raise unsupported("these numbers", phrase.span)
        if not self.unknowns:
            self._make(phrase, int(size))
        if phrase.number:
            self.story.tally(phrase.number, self.unknowns)
        return self.unknowns

    def _make(self, phrase: Phrase, size: int) -> None:
        """Add some unknowns. They are put in order unless the text tells them apart otherwise."""
        story, words, span = self.story, set(phrase.modifiers), phrase.span
        is_run, is_whole = "consecutive" in words, bool(words) or phrase.noun == "integer"
        self.unknowns = [story.unknown(span, "", signed=True, whole=is_whole) for _ in range(size)]
        self.is_ordered = is_run or _PLACES.keys().isdisjoint(
            re.findall(r"[\w-]+", story.text.lower())
        )
        one = story.constant(1, span)
        step = story.result("sum", span, "", left=[one, one]) if words & _PARITIES else one
        for lower, higher in pairwise(self.unknowns if self.is_ordered else ()):
            gap = step if is_run else story.unknown(span, "")
            story.relate("more", span, left=higher, right=lower, by=gap)
        for number in self.unknowns if words & _PARITIES else ():
            half = story.unknown(span, "", signed=True, whole=True)
            parts = [half, half, one] if "odd" in words else [half, half]
            story.equate(number, self.sum(parts, "", span), span)

    def pick(self, phrase: Phrase) -> Amount:
        """Return the number that a phrase picks out."""
        story, span = self.story, phrase.span
        if phrase.of and phrase.of.noun:
            self.several(phrase.of)
        words = [word for word in phrase.modifiers if not self.fits(word, "unknown_number")]
        if phrase.number and is_one(phrase):
            picked = self.pick(revised(phrase, number=None, modifiers=(*words, "one")))
            story.tally(phrase.number, [picked])
            return picked
        if phrase.determiner == "another" and not words:
            words = ["another"]
        is_lone = len(self.unknowns) < 2 and not words and not phrase.plural
        word = words[0] if len(words) == 1 else ""
        wanted = 2 if word == "another" or word == "one" and not self.unknowns else is_lone
        while len(self.unknowns) < wanted:
            self.unknowns.append(story.unknown(span, "", signed=True))
        is_lowest, is_pair = self.fits(word, "lowest"), len(self.unknowns) == 2
        is_extreme = is_lowest or self.fits(word, "highest")
        if is_lone or self.is_ordered and is_extreme:
            return self.unknowns[0 if is_lowest else -1]
        if is_pair and word in _PLACES and not self.is_ordered:
            return self.unknowns[_PLACES[word]]
        if is_pair and is_extreme:
            return self._extreme("excess" if is_lowest else "sum", span)
        raise unsupported("which number this is", span)

    def _extreme(self, operation: str, span: Span) -> Amount:
        """Return the smaller or the larger of two: half of their sum, less or plus their gap."""
        story, (first, second) = self.story, self.unknowns
        both = self.sum(self.unknowns, "", span)
        gap = story.result("difference", span, "", left=first, right=second)
        twice, picked = (
            self.operate(operation, both, gap, span),
            story.unknown(span, "", signed=True),
        )
        story.equate(twice, [picked, picked], span)
        return picked
