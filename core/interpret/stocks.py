"""Accounts: how much of a kind is at a site, from the opening amount through each change."""

from dataclasses import dataclass, field
from itertools import combinations

from core.interpret.chronology import END, START, is_afterwards, moment
from core.interpret.concepts import APART, SAME, Group
from core.interpret.effects import THERE, UNKNOWN_EFFECT, Change, Site, Sites, contains
from core.interpret.events import Events, happened
from core.interpret.records import Record
from core.interpret.story import Story
from core.model.errors import Code, RefusalError, ambiguous, missing, unsupported
from core.model.graph import OperationKind as Op
from core.model.graph import Quantity
from core.model.statements import revised

Cell = tuple[Site, Group]


@dataclass
class Account:
    opening: Quantity
    values: list[tuple[float, Quantity]] = field(default_factory=list)  # after each entry
    observations: list[Record] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    has_gap: bool = False

    def before(self, when: float) -> Quantity:
        return next((value for at, value in reversed(self.values) if at < when), self.opening)


@dataclass(frozen=True)
class _Move:
    """One side of a change. Two sides of one record become a single transfer."""

    change: Change
    before: Quantity
    amount: Quantity
    after: Quantity


class Stocks:
    def __init__(self, story: Story, events: Events) -> None:
        self.story = story
        self.events = events
        self.sites = Sites(story)
        self.accounts: dict[Cell, Account] = {}
        self.moves: list[_Move] = []
        self.shares: dict[tuple[Record, Group], list[Quantity]] = {}
        self.moments: dict[Record, float] = {}
        self.effects: dict[Record, list[Change]] = {}

    def when(self, record: Record) -> float:
        if record not in self.moments:
            self.moments[record] = moment(self.story, record)
        return self.moments[record]

    def at(self, sites: list[Site], record: Record, when: float) -> Quantity:
        """Return the amount at some sites just before a moment."""
        values = [self.account((site, record.kinds), record).before(when) for site in sites]
        return self.story.builder.total(
            values, self.story.wording.label(record), record.span, record.unit
        )

    def amount(self, query: Record) -> Quantity:
        """Return the amount that a question, or one side of a comparison, describes."""
        story, sites = self.story, self.sites.of(query)
        if (
            not query.subject
            and not query.role("place")
            and sites != [THERE]
            and not query.has("left", "attribute")
        ):
            gifts = [
                c.site for r in story.about(query.kinds) for c in self._changes(r) if c.sign > 0
            ]
            sites += [s for s in dict.fromkeys(gifts) if not any(contains(o, s) for o in sites)]
        self._check_roles(query)
        for record in self.sites.observations:
            if (
                self.sites.placed[record] == [THERE] != sites
                and not query.subject
                and story.kinds.meet(record.kinds, query.kinds)
            ):
                raise missing(f"where the {story.wording.label(record)} are", record.span)
        accounts = [self.account((site, query.kinds), query) for site in sites]
        if (
            query.subject
            and not query.role("place")
            and any(c.internal for a in accounts for c in a.changes)
        ):
            raise ambiguous("what was moved may or may not still be theirs", query.span)
        values = [account.before(self._asked_moment(query, account)) for account in accounts]
        return story.builder.total(values, story.wording.label(query), query.span, query.unit)

    def finish(self) -> None:
        """Build every observed account, so that an impossible story is caught, and relate the moves."""
        for record in self.sites.observations:
            sites = self.sites.placed[record]
            if len(sites) > 1:
                self.story.builder.equate(
                    self.at(sites, record, self.when(record) + 0.25), record.value, record.span
                )
            else:
                self.account((sites[0], record.kinds), record)
        if self.story.builder.allows("starts_from_none") and self.story.asks("left"):
            for record in self.story.where(
                lambda r: r.is_stated and r.is_actual and "gains" in r.frame and len(r.subject) == 1
            ):
                self.account((self.sites.of(revised(record, roles=()))[0], record.kinds), record)
        self._relate_moves()
        for (record, _), shares in self.shares.items():
            if len(shares) == len(record.subject):
                self.story.builder.relate(Op.ADD, shares, [record.value], record.span)

    def account(self, cell: Cell, like: Record) -> Account:
        if cell not in self.accounts:
            self.accounts[cell] = self._build(cell, like)
        return self.accounts[cell]

    def _supposed(self) -> list[Record]:
        """Return what a story supposes, if it says what the outcome would be: "if she gets 9, she will have 31"."""
        ahead = self.story.where(
            lambda r: r.amount is not None and r.has("hypothetical", "future", "would")
        )
        return ahead if any(record in self.sites.observations for record in ahead) else []

    def _changes(self, record: Record) -> list[Change]:
        if record not in self.effects:
            query = self.story.asked[0] if self.story.asked else record
            supposed = {"would"} if self._supposed() else set()
            real = (
                record.per is None
                and happened(
                    record, revised(query, marks=(query.marks - {"must", "not"}) | supposed)
                )
                and record not in self.events.totals
            )
            if "scale" in record.frame:
                self.effects[record] = [
                    Change(record, site, 1, record.kinds) for site in self.sites.of(record)
                ]
            else:
                self.effects[record] = (
                    list(self.sites.changes(record)) if real and "event" in record.frame else []
                )
        return self.effects[record]

    def _build(self, cell: Cell, like: Record) -> Account:
        story, (site, kinds) = self.story, cell
        placed = self.sites.placed
        seen = [
            r
            for r in self.sites.observations
            if story.kinds.meet(r.kinds, kinds) and len(placed[r]) == 1
        ]
        direct = [
            r
            for r in seen
            if placed[r] == [site] and story.kinds.relate_groups(r.kinds, kinds) is SAME
        ]
        changes = [
            change
            for record in story.records
            if record.amount
            and record.kinds
            and (
                story.kinds.meet(record.kinds, kinds)
                or (record.kinds[0].noun, record.kinds[0].measure)
                == (kinds[0].noun, kinds[0].measure)
            )
            for change in self._changes(record)
            if story.kinds.meet(change.kinds, kinds)
            and (contains(site, change.site) or contains(change.site, site))
        ]
        self.events.check_distinct([change.record for change in changes])
        described = revised(
            like, sense=like.sense, subject=() if site == THERE else site[:1], kinds=kinds
        )
        label = self._label(described, site)
        entries: list[tuple[float, Record | Change]] = [(self.when(r), r) for r in direct]
        entries += [(self.when(change.record), change) for change in changes]
        entries.sort(key=lambda entry: entry[0])
        model = (
            direct[0].value
            if direct
            else next(
                (
                    r.value
                    for r in seen
                    if story.kinds.within(r.kinds, kinds)
                    and r.kinds[0].measure not in ("", "money")
                ),
                None,
            )
            or story.unknown(revised(described, unit=like.unit.partition(" per ")[0]))
        )
        first = entries[0][1] if entries else None
        opens = isinstance(first, Record) and (
            not is_afterwards(first)
            or not changes
            and len(direct) == 1
            and not story.asks("start", "earlier")
        )
        opening = (
            first.value
            if opens and isinstance(first, Record)
            else story.builder.like(model, f"{label} at first", like.span)
        )
        inner = [r for r in seen if r not in direct and contains(site, placed[r][0])]
        account = Account(opening, observations=direct, changes=changes)
        self._open(account, cell, inner, entries, like)
        value, moved = opening, False
        for position, (when, entry) in enumerate(entries):
            if isinstance(entry, Change):
                value, moved = self._apply(entry, cell, value, f"{label} after that"), True
            elif value is not entry.value:
                previous = entries[position - 1][1] if position else None
                lapsed = previous is None or (
                    isinstance(previous, Record) and _lapsed(previous, entry)
                )
                if entry.has("also", "more", "another") and not moved:
                    raise ambiguous("this may be in addition to the earlier amount", entry.span)
                if lapsed and not moved:
                    account.has_gap = True
                else:
                    story.builder.equate(
                        value, entry.value, entry.span, "nothing_changes" if moved else ""
                    )
                value, moved = entry.value, False
            account.values.append((when, value))
        return account

    def _label(self, record: Record, site: Site) -> str:
        wording = self.story.wording
        if "attribute" in record.marks:
            return wording.label(
                revised(record, roles=(), marks=frozenset({"attribute"}), per=None)
            )
        things = wording.kinds(record.kinds, record.unit.partition(" per ")[0])
        if site == THERE:
            return things
        if self.story.recorder.entities.is_animate(site[0]) or site[0].plural:
            return f"{wording.entity(site[0])}'s {things}".replace(
                "s's ", "s' " if site[0].plural else "s's "
            )
        return f"{things} in {wording.entity(site[-1])}"

    def _open(
        self,
        account: Account,
        cell: Cell,
        inner: list[Record],
        entries: list[tuple[float, Record | Change]],
        like: Record,
    ) -> None:
        """Relate the opening amount to those of its parts, or assume that there was none."""
        story, (_, kinds) = self.story, cell
        builder, span = story.builder, like.span
        within = [r for r in inner if story.kinds.within(r.kinds, kinds)]
        doubtful = [r for r in inner if r not in within and not story.kinds.within(kinds, r.kinds)]
        opened_directly = any(account.opening is record.value for record in account.observations)
        if doubtful and (not account.observations or any(not r.is_stated for r in within)):
            raise missing(
                f"whether the {story.wording.label(doubtful[0])} count as {story.wording.kinds(kinds, like.unit)}",
                doubtful[0].span,
            )
        if not within:
            if self._starts_from_none(account, entries, inner):
                builder.equate(
                    builder.none(account.opening, account.opening.label, "starts_from_none"),
                    account.opening,
                    span,
                )
            return
        cells = self._outermost(within)
        if not self._are_apart(cells):
            if opened_directly:
                return
            raise ambiguous("these amounts may overlap, so they cannot be added", within[-1].span)
        if opened_directly and any(r.source for r in within):
            raise ambiguous(
                "this amount may or may not include those in the groups",
                account.observations[0].span,
            )
        parts = [self.account(part, record).opening for part, record in cells.items()]
        unknown = [r for r in within if not r.is_stated]
        if opened_directly and account.opening.value is not None and not unknown:
            parts.append(builder.like(account.opening, f"the other {account.opening.label}", span))
        if len(parts) == 1:
            builder.equate(parts[0], account.opening, span, "only_kind")
        else:
            builder.relate(Op.ADD, parts, [account.opening], span, "mentioned_total")

    def _outermost(self, records: list[Record]) -> dict[Cell, Record]:
        kinds = self.story.kinds
        cells = {
            (self.sites.placed[record][0], record.kinds): record for record in reversed(records)
        }

        def inside(cell: Cell, other: Cell) -> bool:
            return contains(other[0], cell[0]) and kinds.within(cell[1], other[1])

        kept: dict[Cell, Record] = {}
        for cell, record in reversed(cells.items()):
            if not any(inside(cell, o) and not inside(o, cell) for o in cells) and not any(
                inside(cell, o) for o in kept
            ):
                kept[cell] = record
        return kept

    def _are_apart(self, cells: dict[Cell, Record]) -> bool:
        return all(
            self.story.kinds.relate_groups(a[1], b[1]) is APART
            or not (contains(a[0], b[0]) or contains(b[0], a[0]))
            for a, b in combinations(cells, 2)
        )

    def _starts_from_none(
        self, account: Account, entries: list[tuple[float, Record | Change]], inner: list[Record]
    ) -> bool:
        story = self.story
        first = entries[0][1] if entries else None
        if (
            not story.builder.allows("starts_from_none")
            or not isinstance(first, Change)
            or first.sign <= 0
            or inner
        ):
            return False
        record = first.record
        if (
            record.has("more", "another", "already", "also")
            or story.asks("start", "earlier")
            or record.frame.name in ("add", "put", "raise", "scale")
            or "doer" in record.marks
        ):
            return False
        spends = any(c.sign < 0 and c.site[0] in c.record.subject for c in account.changes)
        if first.site[0] not in record.subject and not (spends and story.asks("left")):
            return False
        kept = story.where(
            lambda r: (
                r.has("topic", "not", "can")
                and r.index < record.index
                and story.kinds.meet(r.kinds, record.kinds)
                and ("state" in r.frame or (r.sense.name == "collect" and not r.has("past")))
            )
        )
        if kept or (
            not record.is_stated
            and not record.has("contents", "from a rate", "declared")
            and record.source is None
        ):
            return False
        counted = [when for when, entry in entries if isinstance(entry, Record)]
        unknown = [
            when
            for when, entry in entries
            if isinstance(entry, Change) and not entry.record.is_stated
        ]
        return not counted or bool(unknown and unknown[0] < counted[0])

    def _apply(self, change: Change, cell: Cell, before: Quantity, label: str) -> Quantity:
        story, record = self.story, change.record
        after = story.builder.like(before, label, record.span)
        exact = contains(cell[0], change.site) and story.kinds.within(change.kinds, cell[1])
        if "scale" in record.frame:
            held = [
                r
                for r in story.about(cell[1])
                if r.index < record.index and r.per is None and "cost" not in r.frame
            ]
            whole = story.kinds.within(cell[1], change.kinds) or all(
                story.kinds.within(r.kinds, change.kinds) for r in held
            )
            if (
                whole
                and (change.site == cell[0] or not exact)
                and (exact or not record.has("divide"))
            ):
                story.builder.relate(
                    Op.DIVIDE if record.has("divide") else Op.MULTIPLY,
                    [before, record.value],
                    [after],
                    record.span,
                )
        elif change.sign != UNKNOWN_EFFECT:
            amount = (
                record.value
                if exact and not change.joint
                else story.builder.like(
                    before,
                    f"how many of the {story.wording.label(record)} are {story.wording.kinds(cell[1], before.unit)}",
                    record.span,
                )
            )
            self.moves.append(_Move(change, before, amount, after))
            if exact and change.joint and change.site == cell[0]:
                self.shares.setdefault((record, cell[1]), []).append(amount)
        else:
            after = revised(
                after,
                label=f"the effect of {record.span.of(story.builder.text)!r} on {label.removesuffix(' after that')}",
            )
            story.builder.quantities[after.id] = after
        return after

    def _relate_moves(self) -> None:
        builder, pending = self.story.builder, list(self.moves)
        while pending:
            move = pending.pop(0)
            change = move.change
            other = next(
                (m for m in pending if m.amount is move.amount and m.change.sign == -change.sign),
                None,
            )
            if other and "gives" in change.record.frame:
                pending.remove(other)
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

    def _check_roles(self, query: Record) -> None:
        """A stock has a place and a time. Any other circumstance must be one that the story gave it."""
        known = {
            role.value
            for r in self.story.about(query.kinds)
            if "state" in r.frame
            for role in r.roles
        }
        for role in query.roles:
            if (
                role.name not in ("place", "time", "before event", "after event")
                and role.value not in known
            ):
                if not (role.name == "to" and "doer" in query.marks):
                    raise unsupported(
                        f"a stock that is {role.preposition or role.name} something", query.span
                    )
        related = self.story.about(query.kinds)
        if query.verb == "own" and any(
            r.verb in ("lend", "loan", "borrow", "rent") for r in related
        ):
            raise ambiguous("what is lent is still owned, but no longer held", query.span)
        if (
            any("hold" in r.frame for r in related if r.per is None)
            and any(r.frame.traits & {"gains", "places", "arrives"} for r in related)
            and not any("loses" in r.frame for r in related)
        ):
            raise ambiguous("'holds' may give the contents, or the capacity", query.span)
        if query.has("restricted") or any(c.noun in ("it", "them") for c in query.role("place")):
            raise unsupported("this restriction", query.span)

    def _asked_moment(self, query: Record, account: Account) -> float:
        times = query.role("time", "before event", "after event")
        if times:
            return self._dated(query, account)
        if query.has("start"):
            return START - 2
        if query.has("earlier"):
            if len(account.changes) > 1 and not all(
                c.record.has("listed") for c in account.changes
            ):
                raise ambiguous("it is not clear which change is meant by 'before'", query.span)
            return START - 2
        if not query.has("question"):
            return query.index + 0.25
        if self._supposed() and not query.has("future", "would"):
            return self._supposed()[0].index - 0.25
        if account.has_gap and query.has("total"):
            raise ambiguous(
                "the amounts at different times may be one stock, or may add up", query.span
            )
        settled = query.has("now", "left", "still", "later", "total", "future", "would")
        counted_last = (
            account.values
            and account.observations
            and account.values[-1][1] is account.observations[-1].value
            and len(account.values) > 1
        )
        if query.has("past") and not settled and counted_last:
            raise ambiguous("this may ask for the amount at first, or at the end", query.span)
        return END

    def _dated(self, query: Record, account: Account) -> float:
        role = next(r for r in query.roles if r.name in ("time", "before event", "after event"))
        (time, *others) = role.value
        records = [*account.observations, *(change.record for change in account.changes)]
        side = role.name.split()[0] if role.name != "time" else time.noun
        if time.noun == "end" or (
            role.name == "time"
            and time.modifiers == {"this"}
            and time.noun == "day"
            and not any(r.has("future") for r in records)
        ):
            dated = {
                c
                for r in records
                for c in r.role("time")
                if time.of and self.story.lexicon.nouns.exclude(c.noun, time.of.noun)
            }
            if not dated:
                return END
        if role.name != "time":
            found = [
                r
                for r in records
                if r.sense.name == time.noun
                or (side == "before" and any(c.noun == time.noun for c in r.role("purpose")))
            ]
            found = found or self.story.where(
                lambda r: r.sense.name == time.noun or r.verb == time.noun
            )
        elif side in ("before", "after") and time.of:
            found = [
                r
                for r in records
                if any(revised(c, owner=None) == time.of for role in r.roles for c in role.value)
            ]
            if not found and any(time in r.role("time") for r in account.observations):
                found, side = [r for r in account.observations if time in r.role("time")], "after"
        else:
            found = [r for r in account.observations if time in r.role("time")]
        if others or not found:
            raise RefusalError(
                Code.UNDERDETERMINED, "the text does not tie this time to the story", query.span
            )
        if role.name == "after event" and any(
            self.when(r) > max(map(self.when, found)) and not is_afterwards(r)
            for r in account.observations
        ):
            raise ambiguous("the amount may have been counted before this, or after", query.span)
        return min(map(self.when, found)) if side == "before" else max(map(self.when, found)) + 0.25


def _lapsed(previous: Record, record: Record) -> bool:
    """Say whether two counts of one stock are from different times, so that they may differ."""
    if record.has("declared") and not is_afterwards(record):
        return False
    dated = previous.role("time") != record.role("time")
    return (
        dated
        or is_afterwards(record)
        or previous.has("start", "earlier")
        or previous.has("past") != record.has("past")
    )
