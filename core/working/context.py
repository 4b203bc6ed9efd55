"""What a problem and its response say that bears on how the response's equations are read."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator
from fractions import Fraction

from core.common.errors import Span
from core.common.numerals import read_decimal
from core.engine.units import Unit
from core.grading.vocabulary import UNITS
from core.working.vocabulary import CUES, CUSTOMARY, MODULI

_REACH = 200  # characters on each side of an equation, in which words about it are looked for
_MOST_MODULI = 20
_SENTENCE_END = re.compile(r"[.!?]\s|\n(?!\s*(?:\\[][]|\$\$))(?<![:\[$]\n)")  # not round a display
_NUMBER = re.compile(r"\d{1,30}(?:,\d{3}){0,9}(?:\.\d{1,30})?(?:/[1-9]\d{0,30})?")
_APPROXIMATION = re.compile(r"(?:≈|\\approx|about|approximately|roughly)[\s\\$(]{0,5}(\d+\.\d+)")
_WORD = re.compile(r"[a-z]+|[$¢€£]")


class Context:
    """The facts of one response, each found in a single pass over it.

    Args:
        problem: What was asked.
        response: The working.
        inexact: The results of its equations that do not hold exactly.
    """

    def __init__(self, problem: str, response: str, inexact: set[str]) -> None:
        self.response = response
        whole = f"{problem}\n{response}"
        self.units = units_in(whole)
        self.has_bases = bool(CUES.base.search(whole))
        self.has_own_operation = bool(CUES.own_operation.search(whole))
        self.moduli = [*dict.fromkeys(map(int, CUES.modulus.findall(whole)))][:_MOST_MODULI]
        self.moduli += [int(n) for n, cue in MODULI.items() if re.search(cue, whole, re.I)]
        self.rounded = {n for n in (*inexact, *_APPROXIMATION.findall(whole)) if "." in n}
        self._corrections = [found.start() for found in CUES.corrected.finditer(response)]
        self._last_written = {
            _value(found[0]): found.start() for found in _NUMBER.finditer(response)
        }

    def lead(self, span: Span) -> str:
        """Return the start of the sentence in which a span stands."""
        return _SENTENCE_END.split(self.response[max(span.start - _REACH, 0) : span.start])[-1]

    def sequel(self, span: Span, sentences: int) -> str:
        """Return the rest of a span's sentence, and of so many in all."""
        parts = _SENTENCE_END.split(self.response[span.end : span.end + _REACH])
        wordy = [at for at, part in enumerate(parts) if not at or re.search(r"[A-Za-z]{2}", part)]
        return ". ".join(parts[: wordy[:sentences][-1] + 1]) + "."

    def sentence(self, span: Span) -> str:
        """Return the words round a span, in its sentence."""
        return f"{self.lead(span)} {self.sequel(span, 1)}"

    def is_corrected(self, span: Span, value: Fraction) -> bool:
        """Say whether words of correction come after a span, and then this value."""
        at = bisect_left(self._corrections, span.end)
        last = self._last_written.get(abs(value), -1)
        return at < len(self._corrections) and self._corrections[at] < last


def _value(written: str) -> Fraction:
    top, _, bottom = written.partition("/")
    return (read_decimal(top) or Fraction(0)) / int(bottom or 1)


def units_in(text: str) -> set[Unit]:
    """Return the units of measure that a text names. A lone letter is too often a variable."""
    words = _WORD.findall(text.lower())
    return {UNITS[word] for word in UNITS.keys() & words if len(word) > 1 or not word.isalpha()}


def conversions(units: Iterable[Unit], others: Collection[Unit]) -> Iterator[Fraction]:
    """Yield the factors, both ways, between each unit and each other that it converts to."""
    for unit in units:
        for other in others:
            names = {unit.name, other.name}
            factors = [Fraction(n) for large, small, n in CUSTOMARY if {large, small} == names]
            for power in (1, 2, 3) if len(names) > 1 else ():  # a length cubed is a volume
                ratio = other.scale.times(unit.scale, -power)
                factors += [] if ratio.dimension else [ratio.factor]
            for factor in factors:
                yield from (factor, 1 / factor)
