"""What the wording of a word problem says about its answer: its unit, and any rounding."""

import re
from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, lru_cache

from core.common.layout import layout_of
from core.common.limits import TEXT_CHARACTERS
from core.common.numerals import BELOW_TWENTY, SCALES, denominator, read_decimal
from core.engine.units import Scale, Unit, Units, load_units
from core.expr.errors import TooLargeError, UnreadableError
from core.grading.judge.amounts import Amount, Defined, expand_shorthand, read_amount
from core.grading.vocabulary import UNITS, Patterns

# A speed is read as its two parts, and in a sentence "in" and "s" are seldom inches and seconds.
_UNITS = {
    word: unit for word, unit in UNITS.items() if unit.family != "speed" and word not in ("in", "s")
} | {"percentage": UNITS["percent"]}
_COUNT = rf"[0-9½¼¾]|\b(?:{'|'.join(BELOW_TWENTY)}|[a-z]{{3,5}}ty)\b"
_POWER = r"(?:\^?[23²³](?![0-9]))?"
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^a-z0-9]|how\b|what\b|find\b)")
_ASKS = re.compile(r"\?|^\W*(?:find|calculate|compute|determine|work out|convert)\b", re.IGNORECASE)
# The words that lead to the unit of the answer, as in "How many more inches", "..., in inches?"
_LEADS_TO_UNIT = re.compile(
    r"""\b(?:
        (?P<counted>(?:how\ many|number\ of)(?:\ (?:more|fewer|less|total|whole|full|extra))?|what)
        | in(?:to)? | as\ a | to(?:\ the\ nearest(?:\ whole)?)?
    )\ """,
    re.VERBOSE,
)
_EACH = re.compile(r"\b(?:per|each|every|an?|one|1) ")
_ROUNDING = re.compile(
    r"""\b(?:
        (?:to|the)\ nearest\ (?:whole\ (?=[a-z]))?(?P<nearest>[0-9][0-9,.]{0,30}(?<=[0-9])|[a-z]+)
        (?:\ (?:of\ an?\ )?(?P<of>[a-z]+))?                      # to the nearest tenth of a mile
        | (?P<places>[0-9]{1,2}|[a-z]+)\ (?:decimal\ (?:place|digit)s?\b|d\.?p\b)
        | (?P<figures>[0-9]{1,2}|[a-z]+)\ (?:significant\ (?:figure|digit)s?\b|s\.?f\b)
    )""",
    re.VERBOSE,
)
# "Round your answer", or "about how many".
_ASKS_TO_ROUND = re.compile(
    r"\bround(?:ed)? (?:your|the) (?:final )?(?:answer|result)|\b(?:about|approximately) how\b"
)
_CHOICE = re.compile(r"(?:\\text\{|choice |option )?\(?([a-e])\)?\}?\.?", re.IGNORECASE)
_WHOLE = ("whole", "integer", "number", "unit", "one")
# A whole number that is no part of a decimal.
_NUMBER = re.compile(r"(?<![0-9.,])(?:[0-9]{1,3}(?:,[0-9]{3}){1,9}|[0-9]{1,30})(?![.,]?[0-9])")
_MOST_NUMBERS = 200  # each two are tried as a division


class Question:
    """A problem, read only as far as a comparison needs. No grammar has to understand it.

    If the engine has proved an `answer`, the units that its proof defines are read too.
    """

    def __init__(self, problem: str, answer: Amount | None = None) -> None:
        self._proved = answer.scale.dimension if answer and answer.is_proved else ()
        self._own = answer.units if answer else load_units()
        self.defined = _defined(self._own, frozenset(dict(self._proved)))
        self._units = {**_UNITS, **self.defined} if self.defined else _UNITS
        self._patterns = _patterns(frozenset(self.defined))
        text = problem[-TEXT_CHARACTERS:]
        self._problem, _, options = layout_of(text)
        self._choices = {option.letter.upper(): option.amount.of(text) for option in options}

    def spelled_out(self, text: str) -> str:
        """Put each sign that only the grammar knows after its number: "CHF 5" is "5 francs"."""
        for sign in sorted(self._own.signs.keys() - UNITS.keys(), key=lambda s: (-len(s), s)):
            amount = rf"(?<![A-Za-z]){re.escape(sign)} ?([0-9]+(?:[.,][0-9]+)*)"
            text = re.sub(amount, rf"\1 {self._own.signs[sign].plural}", text)
        return text

    def read(self, text: str) -> Amount:
        """Read a key or a claim as one amount, as `read_amount` does."""
        return read_amount(self.spelled_out(text), self.names, self.defined)

    def chosen(self, answer: str) -> str | None:
        """Return the choice for which an answer such as "B" or "(b)" stands, if it is one."""
        found = _CHOICE.fullmatch(answer)
        return self._choices.get(found[1].upper()) if found else None

    @cached_property
    def story(self) -> str:
        """The whole text, in lower case and with its shorthand spelled out."""
        return self._plain(self._problem)

    @cached_property
    def text(self) -> str:
        """The last sentence that asks, and any instruction after it."""
        sentences = _SENTENCE_END.split(self._problem.strip())
        asking = (at for at, sentence in enumerate(sentences) if _ASKS.search(sentence))
        return self._plain(" ".join(sentences[max(asking, default=-1) :]))

    @cached_property
    def names(self) -> frozenset[str]:
        """The question's words that are no units, which an answer may take as its label."""
        return words_of(self.text) - self._units.keys()

    @cached_property
    def counts_things(self) -> bool:
        """Tell whether it asks how many there are of something that is no unit."""
        return "how many" in self.text and self.asked is None

    @cached_property
    def asked(self) -> Amount | None:
        """One of the unit that the question asks for, if it names one."""
        found = None
        for lead in _LEADS_TO_UNIT.finditer(self.text):
            if (named := self._patterns.phrase.match(self.text, lead.end())) and _is_asked(
                lead, named["unit"], self._units[named["unit"]]
            ):
                with suppress(UnreadableError, TooLargeError):
                    found = self.localised(read_amount(f"1 {named[0]}", defined=self.defined))
            elif lead["counted"] and lead[0] != "what " and not found:
                return None  # "How many figs fit in cups?" asks for figs
        return found

    @cached_property
    def mentioned(self) -> list[Unit]:
        """Every unit that the text names."""
        return self.units_in(self.story)

    @cached_property
    def told(self) -> list[Unit]:
        """The units in which the text gives its numbers."""
        found = self._mentions(self.story)
        return [self._units[m["unit"]] for m in found if m["number"] or not m["unit"][0].isalpha()]

    @cached_property
    def periods(self) -> list[Scale]:
        """The units for one of which the question asks, as in "each hour"."""
        found = (
            self._patterns.phrase.match(self.text, each.end()) for each in _EACH.finditer(self.text)
        )
        return [self._units[named["unit"]].scale for named in found if named]

    @cached_property
    def numbers(self) -> frozenset[int]:
        """The whole numbers of the text."""
        spelled = {BELOW_TWENTY[word] for word in words_of(self.story) & BELOW_TWENTY.keys()}
        written = _NUMBER.findall(self.story)[-_MOST_NUMBERS:]
        return frozenset(spelled | {int(number.replace(",", "")) for number in written})

    @cached_property
    def asks_to_round(self) -> bool:
        """Tell whether it asks for rounding without saying how far."""
        return bool(_ASKS_TO_ROUND.search(self.text)) and not _ROUNDING.search(self.story)

    def rounding_step(self, value: Fraction, unit: Scale) -> Fraction | None:
        """Return the step to which the problem asks that so many of a unit be rounded, if any."""
        if not (found := _ROUNDING.search(self.text) or _ROUNDING.search(self.story)):
            return None
        if written := found["places"] or found["figures"]:
            digits = int(written) if written.isdigit() else BELOW_TWENTY.get(written)
            if digits is None or not value:
                return None
            return Fraction(10) ** (-digits if found["places"] else _magnitude(value) + 1 - digits)
        nearest = found["nearest"]
        step = _step_named(nearest)
        named = self._units.get((found["of"] or "") if step else nearest)
        if named and (scale := self.local(named.scale)).dimension == unit.dimension:
            return (step or 1) * scale.factor / unit.factor
        return step or (Fraction(1) if nearest in _WHOLE or nearest in self.names else None)

    def localised(self, amount: Amount) -> Amount:
        """Return an amount with its unit as this problem means it."""
        return amount.in_unit(self.local(amount.unit)) if amount.unit else amount

    def local(self, unit: Scale) -> Scale:
        """Return a unit as the story means it: beside £ a pound is money, and a penny pence."""
        if self.defined or unit.dimension == self._proved:
            return unit  # the engine has settled what the story means
        units, present = _UNITS, {found.scale.dimension for found in self.mentioned}
        sterling, euro, cent = units["£"].scale, units["€"].scale, units["cent"].scale
        if unit == units["pound"].scale and sterling.dimension in present:
            return sterling
        local = (money for money in (sterling, euro) if money.dimension in present)
        if unit == cent and "$" not in self.story and (money := next(local, None)):
            return Scale(cent.factor, money.dimension)
        return unit

    def units_in(self, text: str) -> list[Unit]:
        """Return each unit that a text in lower case names."""
        return [self._units[found["unit"]] for found in self._mentions(text)]

    def is_money(self, unit: Scale) -> bool:
        """Tell whether a unit is of some currency."""
        return any(u.is_money and u.scale.dimension == unit.dimension for u in self._units.values())

    def _plain(self, text: str) -> str:
        return " ".join(expand_shorthand(self.spelled_out(text)).lower().split())

    def _mentions(self, text: str) -> Iterable[re.Match[str]]:
        """Find the units in a text. The m of "5 m" is one, and that of "I'm" is not."""
        for found in self._patterns.mention.finditer(text):
            if found["number"] or len(found["unit"]) > 1 or not found["unit"].isalpha():
                yield found


@lru_cache(maxsize=64)
def _defined(units: Units, bases: frozenset[str]) -> Defined:
    """Return a proof's own units. A shared spelling is theirs if the answer has their dimension."""
    own = {unit for _, unit in units.definitions}
    found = {word: unit for word, unit in units.by_word.items() if unit in own}
    for word, rivals in units.rivals.items():
        for unit in rivals:
            if word not in units.by_word or bases.issuperset(dict(unit.scale.dimension)):
                found[word] = unit
    return found


@lru_cache(maxsize=64)
def _patterns(defined: frozenset[str]) -> Patterns:
    """Return the patterns that find the usual units, and those with some more spellings."""
    unit = "|".join(
        rf"(?<![a-z]){re.escape(word)}(?![a-z])" if word[0].isalpha() else re.escape(word)
        for word in sorted(defined.union(_UNITS), key=lambda word: (-len(word), word))
    )
    return Patterns(
        {
            # "feet", or "3 more feet"
            "mention": rf"(?P<number>(?:{_COUNT})[ -]?(?:more )?)?(?P<unit>{unit})",
            # "cubic feet", "cm²" or "miles per hour"
            "phrase": rf"(?:(?:square|cubic) )?(?P<unit>{unit}){_POWER}(?:(?: per |/)(?:{unit}))?",
        }
    )


def words_of(text: str) -> frozenset[str]:
    """Return the words of a text, each in the plural as well."""
    words = re.findall(r"[a-z]+", text)
    return frozenset({*words, *map(load_units().plural, words)})


def _is_asked(lead: re.Match[str], word: str, unit: Unit) -> bool:
    """Tell "in inches" and "what percent" from "in quarters", "in second grade" and "what day"."""
    if lead[0] in ("what ", "as a "):
        return unit.plural == "percent"
    if "nearest" in lead[0]:
        return not unit.is_money  # "to the nearest cent" is answered in dollars
    is_plural = word != unit.singular or word == unit.plural
    if lead["counted"]:
        return is_plural
    return is_plural and unit.family != "coin"


def _step_named(word: str) -> Fraction | None:
    """Return the step that follows "to the nearest": "0.5", "tenth", "ten" or "thousand"."""
    if (parts := denominator(word)) >= 10:  # a "quarter" may be a coin
        return Fraction(1, parts)
    word = word.removesuffix("s")
    return read_decimal(word) or Fraction(10 if word == "ten" else SCALES.get(word, 0)) or None


def _magnitude(value: Fraction) -> int:
    """Return the power of ten of a number's first digit."""
    power = (value.numerator.bit_length() - value.denominator.bit_length()) * 3 // 10 - 2
    while Fraction(10) ** (power + 1) <= abs(value):
        power += 1
    return power
