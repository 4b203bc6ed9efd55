"""Builds a story's graph by walking through a plot's moves. Nothing here is worded."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from random import Random

from core.stories.graph import APPLY, Amount, Relation
from core.stories.plots import END, START, Cast, Language, Move, sizes
from core.stories.templates import Scope, fill

_DRAWS = 12  # tries at numbers that suit a move


class DeadEndError(Exception):
    """This attempt cannot become a story that meets the settings."""


@dataclass(frozen=True, eq=False)
class Beat:
    """A move as it was made."""

    move: Move
    scope: Scope
    before: Mapping[str, Amount]
    amounts: Mapping[str, Amount]  # by the names that they have after the move
    givens: Mapping[Amount, tuple[Fraction, ...]]  # with the values that each might have had
    relations: tuple[Relation, ...]


@dataclass(frozen=True)
class Teller:
    """Makes the moves of one story, and repeats neither a card nor an amount."""

    cast: Cast
    language: Language
    chance: Random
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
            [move] = self.chance.choices(open_moves, [move.weight for move in open_moves])
            former = {f"last_{deck}": scope[deck] for deck in move.deal if deck in scope}
            scope = self._dealing({**scope, **former, **move.set}, move.deal)
            beats.append(self._beat(move, scope, amounts))
            amounts, state, steps = beats[-1].amounts, move.to, steps - len(move.signs)
        return beats

    def twin(self, beat: Beat) -> Beat:
        """Make the same move about something else, on which the answer does not depend."""
        return self._beat(beat.move, self._dealing(beat.scope, beat.move.twin), beat.before)

    def _dealing(self, scope: Scope, decks: Sequence[str]) -> Scope:
        """A card such as "kite : 4..9" also fills the slot of its size."""
        scope = dict(scope)
        for deck in decks:
            if not (cards := [card for card in self.cast.decks[deck] if card not in self.dealt]):
                raise DeadEndError
            card = cards[0] if deck in self.language.ordered else self.chance.choice(cards)
            self.dealt.add(card)
            scope[deck], _, scope[f"{deck}_size"] = card.partition(" : ")
        return scope | dict(self.language.pronouns[scope["who"]])

    def _beat(self, move: Move, scope: Scope, before: Mapping[str, Amount]) -> Beat:
        for _ in range(_DRAWS):
            if not (beat := self._drawn(move, scope, before)):
                continue
            numbers = {(given.value, given.unit) for given in beat.givens}
            if self.stated.isdisjoint(numbers):
                self.stated.update(numbers)
                return beat
        raise DeadEndError

    def _drawn(self, move: Move, scope: Scope, before: Mapping[str, Amount]) -> Beat | None:
        amounts, givens, relations = dict(before), {}, []
        for line in move.work:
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
                amount = Amount(self.chance.choice(choices), unit, line.label, scope)
                givens[amount] = choices
            amounts[line.name] = amount
        return Beat(move, scope, before, amounts, givens, tuple(relations))


def _plausible(amount: Amount, bounds: str) -> bool:
    """With no bounds of its own, an amount in the cast's unit is held to the cast's `most`."""
    scope = amount.scope
    if bounds:
        allowed = sizes(fill(bounds, scope))
        return allowed[0] <= amount.value <= allowed[-1]
    return amount.unit != fill("{unit}", scope) or amount.value <= int(scope["most"])
