"""The arithmetic of the changes to accounts."""

from dataclasses import dataclass

from core.engine.interpret.accounts import Cell
from core.engine.interpret.concepts import Group
from core.engine.interpret.effects import UNKNOWN_EFFECT, Change, contains
from core.engine.interpret.records import Record
from core.engine.interpret.story import Story
from core.engine.model.graph import OperationKind as Op
from core.engine.model.graph import Quantity
from core.engine.model.statements import revised


@dataclass(frozen=True, eq=False)
class _Move:
    """One side of a change. Two sides of one record become a single transfer."""

    change: Change
    before: Quantity
    amount: Quantity
    after: Quantity


class Moves:
    """Collects changes as accounts are built, and relates them once all are known."""

    def __init__(self, story: Story) -> None:
        self.story = story
        self.moves: list[_Move] = []
        self.shares: dict[tuple[Record, Group], list[Quantity]] = {}

    def apply(self, change: Change, cell: Cell, before: Quantity, label: str) -> Quantity:
        """Return the amount in a cell after a change."""
        story, record, (site, kinds) = self.story, change.record, cell
        after = story.builder.like(before, f"{label} after that", record.span)
        exact = contains(site, change.site) and story.kinds.within(change.kinds, kinds)
        if "scale" in record.frame:
            fits = change.site == site if exact else not record.has("divide")
            if fits and self._scales_all(change, kinds):
                operation = Op.DIVIDE if record.has("divide") else Op.MULTIPLY
                story.builder.relate(operation, [before, record.value], [after], record.span)
        elif change.sign == UNKNOWN_EFFECT:
            cause = record.span.of(story.builder.text)
            after = revised(after, label=f"the effect of {cause!r} on {label}")
            story.builder.quantities[after.id] = after
        else:
            amount = (
                record.value if exact and not change.joint else self._portion(record, kinds, before)
            )
            self.moves.append(_Move(change, before, amount, after))
            if exact and change.joint and change.site == site:
                self.shares.setdefault((record, kinds), []).append(amount)
        return after

    def finish(self) -> None:
        self._relate_moves()
        for (record, _), shares in self.shares.items():
            if len(shares) == len(record.subject):
                self.story.builder.relate(Op.ADD, shares, [record.value], record.span)

    def _portion(self, record: Record, kinds: Group, like: Quantity) -> Quantity:
        wording = self.story.wording
        label = f"how many of the {wording.label(record)} are {wording.kinds(kinds, like.unit)}"
        return self.story.builder.like(like, label, record.span)

    def _scales_all(self, change: Change, kinds: Group) -> bool:
        within = self.story.kinds.within
        return within(kinds, change.kinds) or all(
            within(r.kinds, change.kinds)
            for r in self.story.about(kinds)
            if r.index < change.record.index and r.per is None and "cost" not in r.frame
        )

    def _relate_moves(self) -> None:
        builder, paired = self.story.builder, set[_Move]()
        sides: dict[int, list[_Move]] = {}
        for move in self.moves:
            sides.setdefault(id(move.amount), []).append(move)
        for move in self.moves:
            if move in paired:
                continue
            change, later = move.change, sides[id(move.amount)]
            later.remove(move)
            other = next((m for m in later if m.change.sign == -change.sign), None)
            if other and "gives" in change.record.frame:
                later.remove(other)
                paired.add(other)
                giver, taker = (move, other) if change.sign < 0 else (other, move)
                builder.relate(
                    Op.TRANSFER,
                    [giver.before, taker.before, move.amount],
                    [giver.after, taker.after],
                    change.record.span,
                    change.convention or other.change.convention,
                )
            else:
                builder.relate(
                    Op.ADD if change.sign > 0 else Op.SUBTRACT,
                    [move.before, move.amount],
                    [move.after],
                    change.record.span,
                    change.convention,
                )
