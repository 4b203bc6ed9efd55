"""The unknowns of a puzzle: "a number", "three consecutive odd integers", "the larger", "x"."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from core.common.errors import MisreadingError, Span, ambiguous, unsupported
from core.engine.model.forms import Amount, Relation
from core.engine.model.statements import Number, Phrase, Term, Unknown
from core.engine.reading.amounts.formulas import add_relation
from core.engine.reading.component import Component
from core.engine.reading.lots.builder import LotBuilder
from core.engine.reading.marks import Mark
from core.engine.reading.reference.pronouns import GENDERS

RESULT = "result"  # the name of the last step of a calculation

_EACH, _PREVIOUS = "each", "previous"  # the names by which a condition knows a puzzle's numbers
_PLACES = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_EXTREMES = {"lowest": "smaller", "highest": "larger"}  # with the relation that finds it in a pair
_OF_MANY = {"lowest": "least", "highest": "greatest"}
_DIGITS = ("hundreds", "tens", "ones")
_NUMERALS = {2: "two_digits", 3: "three_digits"}  # the relations between digits and their number
_LONGEST_RUN = 50  # of consecutive numbers; a longer one is refused


class Puzzle(Component):
    """Keeps a problem's unknowns, and finds those that a phrase picks out.

    Numbers that nothing has yet told apart may be taken in rising order, without loss of
    generality. Once the text has named them by their places, that is no longer so.
    """

    def __init__(self, lots: LotBuilder, read: Callable[[Phrase], Amount]) -> None:
        super().__init__(lots)
        self.read = read  # gives the amount of any phrase
        self.named: dict[str, Amount] = {}
        self.unused: dict[str, Span] = {}  # the names that were given to numbers, and not yet used
        self.numbers: list[Amount] = []
        self.places: dict[int, Amount] = {}  # "the first", "the second"
        self.digits: list[Amount] = []  # of the only number, from the left
        self.last: Amount | None = None  # the one from which "the other" differs
        self.owners: dict[str, str] = {}  # the name and the pronoun of whoever has the number
        self.first: Span | None = None  # where "a number" was brought up
        self.is_rising = False
        self.is_counted = False  # the text has said how many numbers there are

    def amounts(self, unknown: Unknown) -> list[Amount]:
        """Return the amounts that a phrase stands for, making them if they are new."""
        if unknown.pronoun and RESULT not in self.named and self._is_at_hand(unknown.span):
            return [self._only(unknown)]
        if unknown.name:
            return [self._by_name(unknown)]
        if unknown.owner:
            self._check_owner(unknown.owner, unknown.span)
        if isinstance(unknown.of, Unknown):
            self.amounts(unknown.of)
        if unknown.noun in ("digit", "reverse"):
            found = self._of_digits(unknown)
        elif unknown.modifiers:
            found = [x for word in unknown.modifiers for x in self._picked(word, unknown)]
        else:
            found = self._all(unknown) if unknown.plural else [self._only(unknown)]
        if unknown.number:
            self.story.tally(unknown.number, found)
        if unknown.size and unknown.size.number:
            self._spell_out(found, unknown.size.number)
        self._impose(unknown.conditions, found)
        return found

    def applied(self, term: Phrase, amount: Amount) -> Amount:
        """Return the value of a term for one amount, which it knows as "each"."""
        self.named[_EACH] = amount
        return self.read(term)

    def _is_at_hand(self, span: Span) -> bool:
        """Say whether "it" is the number: one with digits, or "a number" of the same sentence."""
        is_near = self.first and "." not in self.story.text[self.first.end : span.start]
        return bool(self.digits or is_near)

    def _check_owner(self, owner: Phrase, span: Span) -> None:
        """Refuse the numbers of two people: "Ann's number" is not "Bo's number", nor "his"."""
        name = owner.name.lower()
        self.cite(*name.split())
        gender = self.lexicon.genders.get(name)
        pronoun = next((word for word in GENDERS if GENDERS[word] == gender), owner.pronoun)
        for key, word in (("name", name), ("pronoun", pronoun)):
            if word and self.owners.setdefault(key, word) != word:
                raise unsupported("the numbers of several people", span)

    def _by_name(self, unknown: Unknown) -> Amount:
        if unknown.name == RESULT and not self._has_result(unknown.noun):
            raise MisreadingError("nothing of this sort has been worked out", unknown.span)
        self.unused.pop(unknown.name, None)
        if unknown.of:
            if type(unknown.of) is Phrase or Mark.LATER in unknown.marks:
                self.unused[unknown.name] = unknown.span
            amount = self.read(unknown.of)
            if self.named.setdefault(unknown.name, amount) != amount:
                raise MisreadingError(f"this is a second {unknown.name}", unknown.span)
            if type(unknown.of) in (Term, Phrase):
                self.story.name(amount, f"the {unknown.name}")
        elif unknown.name not in self.named:
            if unknown.determiner == "the":
                raise MisreadingError(f"the text tells of no {unknown.name}", unknown.span)
            label = unknown.name if len(unknown.name) == 1 else f"the {unknown.name}"
            self.named[unknown.name] = self.story.name(self._new(unknown), label)
        self.cite(unknown.name.lower())
        return self.named[unknown.name]

    def _has_result(self, relation: str) -> bool:
        """Say whether there is a result so far, and if a relation is named, one of that."""
        last = self.story.facts[self.named[RESULT].fact] if RESULT in self.named else None
        if not (relation and isinstance(last, Relation)):
            return last is not None and not relation
        is_list = last.name == "sum" and len(last.slots["left"]) > 1
        return relation == ("plus" if is_list else last.name)

    def _new(self, unknown: Unknown) -> Amount:
        is_signed = not unknown.unit and Mark.POSITIVE not in unknown.marks
        return self.story.unknown(unknown.span, unknown.unit, signed=is_signed)

    def _grow(self, size: int, unknown: Unknown) -> None:
        """Make sure of so many numbers. Only a phrase that says "number" can bring up the first."""
        if len(self.numbers) < size and (self.is_counted or not (self.numbers or unknown.noun)):
            raise MisreadingError("there is no such number", unknown.span)
        self.numbers += [self._new(unknown) for _ in range(size - len(self.numbers))]

    def _only(self, unknown: Unknown) -> Amount:
        """Return "the number", which may be the only letter of an equation."""
        letters = [amount for name, amount in self.named.items() if len(name) == 1]
        if unknown.determiner == "a" and self.first not in (None, unknown.span):
            raise ambiguous("this may be the same number, or another", unknown.span)
        if unknown.determiner == "a":
            self.first = unknown.span
        if not letters or unknown.determiner == "a":
            self._grow(1, unknown)
        if len(found := self.numbers + letters) > 1:
            raise unsupported("which number this is", unknown.span)
        self.places.setdefault(0, found[0])
        self.last = found[0]
        return found[0]

    def _all(self, unknown: Unknown) -> list[Amount]:
        """Return "the numbers", or bring up "three consecutive integers"."""
        self._grow(self._size(unknown), unknown)
        self.is_counted |= bool(unknown.number)
        if Mark.RUN in unknown.marks:
            if self.places and not self.is_rising:
                raise unsupported("the order of these numbers", unknown.span)
            self.is_rising, self.places = True, dict(enumerate(self.numbers))
        return self.numbers

    def _size(self, unknown: Unknown) -> int:
        """Return how many numbers a plural phrase stands for."""
        size = unknown.number.value if unknown.number else len(self.numbers)
        if size < 2:
            raise MisreadingError("there are no such numbers", unknown.span)
        if size > _LONGEST_RUN or size % 1:
            raise unsupported("so many numbers", unknown.span)
        return int(size)

    def _picked(self, word: str, unknown: Unknown) -> list[Amount]:
        """Return the numbers that a word such as "second", "other" or "lowest" picks out."""
        if word in (*_EXTREMES, "middle"):
            found = self._by_size(word, unknown)
        elif word == "first" and unknown.plural and unknown.number:  # "the first three"
            found = [self._at(n, unknown) for n in range(self._size(unknown))]
        elif word == "other" and self.last:
            self._grow(2, unknown)
            found = [self._other(self.last, unknown.span)]
        elif word == "other" and not self.places:
            raise MisreadingError("no number has been picked out before this", unknown.span)
        elif word == "one" and (self.places or self.is_rising):
            self._grow(2, unknown)
            found = [self._any_of(self.numbers, unknown.span)]
        else:
            last = len(self.numbers) - 1 if self.is_counted else 1
            places = {"one": 0, "other": 1, "last": last} | {w: n for n, w in enumerate(_PLACES)}
            if word not in places:
                raise unsupported(f"the {word} number", unknown.span)
            found = [self._at(places[word], unknown)]
        self.cite(word, *self._ranks(unknown))
        self.last = found[-1]
        return found

    def _ranks(self, unknown: Unknown) -> list[str]:
        """Return the words of a phrase that give a place in digits, as "2nd" does."""
        words = unknown.span.of(self.story.text).lower().replace(",", " ").split()
        return [w for w in words if w[0].isdigit() and "PLACE" in self.lexicon.terminals(w)]

    def _at(self, place: int, unknown: Unknown) -> Amount:
        """Return the number in a place, which is settled when it is first named."""
        self._grow(place + 1, unknown)
        if place not in self.places:
            free = [number for number in self.numbers if number not in self.places.values()]
            self.places[place] = self._any_of(free, unknown.span) if self.is_rising else free[0]
        return self.places[place]

    def _other(self, last: Amount, span: Span) -> Amount:
        unplaced = [number for number in self.numbers if number not in self.places.values()]
        if len(self.numbers) > 2 and len(unplaced) == 1:
            return unplaced[0]
        if len(self.numbers) != 2 or last not in self.numbers:
            raise unsupported("which number this is", span)
        other = self.numbers[self.numbers.index(last) - 1]
        if last == self.places.get(0):
            self.places.setdefault(1, other)
        return other

    def _any_of(self, numbers: list[Amount], span: Span) -> Amount:
        return self.story.choose(numbers, span, lambda n: f"as number {self.numbers.index(n) + 1}")

    def _by_size(self, word: str, unknown: Unknown) -> list[Amount]:
        """Return "the smaller", "the middle one" or "the two largest"."""
        self.is_counted |= bool(self.numbers)
        self._grow(2, unknown)
        self.is_counted = True
        numbers, span = self.numbers, unknown.span
        if not (self.is_rising or self.places):
            self.is_rising = True
            for lower, higher in pairwise(numbers):
                gap = self.story.unknown(span, "")
                self.story.relate("more", span, left=higher, right=lower, by=gap)
        size = self._size(unknown) if unknown.number and unknown.plural else 1
        if self.is_rising and word in _EXTREMES:
            return numbers[:size] if word == "lowest" else numbers[-size:]
        if self.is_rising and len(numbers) % 2:
            return [numbers[len(numbers) // 2]]
        if word not in _EXTREMES or size > 1:
            raise unsupported("which number this is", span)
        if len(numbers) > 2:
            return [add_relation(self.story, _OF_MANY[word], {"of": numbers}, span)]
        pair = {"left": numbers[:1], "right": numbers[1:]}
        return [add_relation(self.story, _EXTREMES[word], pair, span)]

    def _impose(self, conditions: Sequence[Phrase], numbers: list[Amount]) -> None:
        """Apply conditions such as "odd" to each number, or to each after the one before it."""
        for condition in conditions:
            is_pairwise = any(
                getattr(operand, "name", "") == _PREVIOUS
                for _, operands in getattr(condition, "slots", ())
                for operand in operands
            )
            for position in range(is_pairwise, len(numbers)):
                self.named |= {_EACH: numbers[position], _PREVIOUS: numbers[position - 1]}
                self.read(condition)

    def _spell_out(self, numbers: list[Amount], size: Number) -> None:
        """Give "a two-digit number" its digits."""
        if len(numbers) != 1 or size.value not in _NUMERALS:
            raise unsupported("the digits of this", size.span)
        if not self.digits:
            names = _DIGITS[-int(size.value) :]
            digits = {name: self.story.unknown(size.span, "", whole=True) for name in names}
            self.digits = [self.story.name(d, f"the {name} digit") for name, d in digits.items()]
            self.story.equate(numbers[0], self._written(self.digits, size.span), size.span)
            slots = {"of": self.digits[:1], "number_of_digits": self.digits, "numeral": numbers}
            add_relation(self.story, "leading_digit", slots, size.span)
        self.story.tally(size, self.digits)

    def _written(self, digits: list[Amount], span: Span) -> Amount:
        """Return the number that is written with some digits."""
        slots = {name: [d] for name, d in zip(_DIGITS[-len(digits) :], digits, strict=True)}
        return add_relation(self.story, _NUMERALS[len(digits)], slots, span)

    def _of_digits(self, unknown: Unknown) -> list[Amount]:
        """Return "the digits", "the tens digit", or the number with its digits reversed."""
        digits, span = self.digits, unknown.span
        if not digits:
            raise MisreadingError("the text does not say how many digits there are", span)
        self.cite(unknown.noun, *unknown.modifiers)
        if unknown.noun == "reverse":
            return [self._written(digits[::-1], span)]
        named = dict(zip(_DIGITS[::-1], digits[::-1], strict=False)) | {"last": digits[-1]}
        named |= dict(zip(_PLACES, digits, strict=False))
        if not named.keys() >= set(unknown.modifiers):
            raise unsupported("which digit this is", span)
        return [named[word] for word in unknown.modifiers] or digits
