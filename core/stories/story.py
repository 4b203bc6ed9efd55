"""Builds a story's graph of amounts and relations, by a random walk through a plot's moves."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from random import Random

from core.stories.plots import END, START, Cast, Language, Move, Scope, fill, sizes

DOLLARS, FRACTION, PERCENT = "dollars", "fraction", "percent"
APPLY = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
OPERATION = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide"}
INVERSE = {"+": "-", "-": "+", "*": "/", "/": "*"}

_DRAWS = 12  # tries at numbers that suit a move


class DeadEndError(Exception):
    """This attempt cannot become a story that meets the settings."""


@dataclass(frozen=True, eq=False)
class Amount:
    """A number in a story. Two amounts with the same value are still two."""

    value: Fraction  # a percentage is held as its share of 1
    unit: str
    label: str  # a template, to be worded in `scope`
    scope: Scope

    def admits(self, value: Fraction) -> bool:
        """Say whether this amount could have a value. A count is at least 2, to be plural."""
        if self.unit == DOLLARS:
            return value > 0 and 100 % value.denominator == 0
        if self.unit in (FRACTION, PERCENT):
            return 0 < value < 1 and (self.unit == FRACTION or 100 % value.denominator == 0)
        return value.denominator == 1 and value >= 2


@dataclass(frozen=True)
class Relation:
    """`left sign right = result`."""

    left: Amount
    sign: str
    right: Amount
    result: Amount

    def rearranged(self) -> tuple["Relation", ...]:
        """Return this relation solved for each of its three amounts."""
        back = INVERSE[self.sign]
        if self.sign in "+*":
            for_right = Relation(self.result, back, self.left, self.right)
        else:
            for_right = Relation(self.left, self.sign, self.result, self.right)
        return self, Relation(self.result, back, self.right, self.left), for_right


def steps_to(
    target: Amount, relations: Sequence[Relation], known: Iterable[Amount]
) -> list[Relation]:
    """Return the steps that the target rests on, in order; or none, if they do not reach it."""
    found, steps = set(known), []
    forms = [form for relation in relations for form in relation.rearranged()]
    while step := next(
        (f for f in forms if f.left in found and f.right in found and f.result not in found), None
    ):
        found.add(step.result)
        steps.append(step)
    wanted, used = {target}, []
    for step in reversed(steps):
        if step.result in wanted:
            wanted |= {step.left, step.right}
            used.append(step)
    return used[::-1]


def rework(steps: Sequence[Relation], changed: Mapping[Amount, Fraction]) -> Fraction | None:
    """Return the answer when some givens have other values, if the story is still possible."""
    values = dict(changed)
    for step in steps:
        left, right = (values.get(amount, amount.value) for amount in (step.left, step.right))
        values[step.result] = APPLY[step.sign](left, right)
        if not step.result.admits(values[step.result]):
            return None
    return values[steps[-1].result]


@dataclass(frozen=True, eq=False)
class Beat:
    """A move as it was made, with the words and numbers that were drawn for it."""

    move: Move
    scope: Scope
    before: Mapping[str, Amount]
    amounts: Mapping[str, Amount]  # by the names that they have after the move
    givens: Mapping[Amount, tuple[Fraction, ...]]  # with the values that each might have had
    relations: tuple[Relation, ...]


@dataclass(frozen=True)
class StoryBuilder:
    """Makes the moves of one story, and repeats neither a card nor an amount."""

    cast: Cast
    language: Language
    rng: Random
    dealt: set[str] = field(default_factory=set)
    stated: set[tuple[Fraction, str]] = field(default_factory=set)

    def walk(self, moves: Sequence[Move], steps: int) -> list[Beat]:
        """Go from the start to the end in exactly so many steps."""
        scope = self._dealing(self.cast.slots, self.cast.slots["opens_with"].split())
        beats: list[Beat] = []
        amounts: Mapping[str, Amount] = {}
        state = START
        while state != END:
            made = [beat.move.name for beat in beats]
            open_moves = [
                move
                for move in moves
                if state in move.after
                and (len(move.signs) == steps if move.to == END else len(move.signs) <= steps)
                and made.count(move.name) < move.most
                and not any(beat.move.among(move.not_after) for beat in beats)
            ]
            if not open_moves:
                raise DeadEndError
            [move] = self.rng.choices(open_moves, [move.weight for move in open_moves])
            former = {f"last_{deck}": scope[deck] for deck in move.deal if deck in scope}
            scope = self._dealing({**scope, **former, **move.set}, move.deal)
            beats.append(self._beat(move, scope, amounts))
            amounts, state, steps = beats[-1].amounts, move.to, steps - len(move.signs)
        return beats

    def twin(self, beat: Beat) -> Beat:
        """Make the same move about something else, on which the answer does not depend."""
        return self._beat(beat.move, self._dealing(beat.scope, beat.move.twin), beat.before)

    def _dealing(self, scope: Scope, decks: Sequence[str]) -> Scope:
        """Fill a slot from each deck. A card such as "kite : 4..9" also fills its size."""
        scope = dict(scope)
        for deck in decks:
            if not (cards := [card for card in self.cast.decks[deck] if card not in self.dealt]):
                raise DeadEndError
            card = cards[0] if deck in self.language.ordered else self.rng.choice(cards)
            self.dealt.add(card)
            scope[deck], _, scope[f"{deck}_size"] = card.partition(" : ")
        return scope | dict(self.language.pronouns[scope["who"]])

    def _beat(self, move: Move, scope: Scope, before: Mapping[str, Amount]) -> Beat:
        """Draw numbers for a move until they are possible, and new to the story."""
        for _ in range(_DRAWS):
            if not (beat := self._drawn(move, scope, before)):
                continue
            numbers = {(given.value, given.unit) for given in beat.givens}
            if self.stated.isdisjoint(numbers):
                self.stated.update(numbers)
                return beat
        raise DeadEndError

    def _drawn(self, move: Move, scope: Scope, before: Mapping[str, Amount]) -> Beat | None:
        """Draw numbers for a move once. Return None if they are not plausible."""
        amounts, givens, relations = dict(before), {}, []
        for line in move.lines:
            if line.source in amounts:
                amounts[line.name] = amounts[line.source]
                continue
            unit = fill(line.unit, scope)
            if line.relation:
                left, sign, right = line.relation
                value = APPLY[sign](amounts[left].value, amounts[right].value)
                amount = Amount(value, unit, line.label, scope)
                if not amount.admits(value) or not _plausible(amount, line.bounds):
                    return None
                relations.append(Relation(amounts[left], sign, amounts[right], amount))
            else:
                choices = sizes(fill(line.source, scope))
                amount = Amount(self.rng.choice(choices), unit, line.label, scope)
                givens[amount] = choices
            amounts[line.name] = amount
        return Beat(move, scope, before, amounts, givens, tuple(relations))


def _plausible(amount: Amount, bounds: str) -> bool:
    """Say whether an amount is within its bounds, or else within the cast's `most`."""
    scope = amount.scope
    if bounds:
        allowed = sizes(fill(bounds, scope))
        return allowed[0] <= amount.value <= allowed[-1]
    return amount.unit != fill("{unit}", scope) or amount.value <= int(scope["most"])
