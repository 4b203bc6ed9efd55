"""Builds a story's accounts as they are needed, and answers questions from them."""

from itertools import chain, combinations

from core.engine.interpret.accounts import (
    Account,
    Cell,
    Entry,
    account_label,
    has_lapsed,
    starts_from_none,
)
from core.engine.interpret.changes import changes_of
from core.engine.interpret.chronology import is_afterwards, moment
from core.engine.interpret.concepts import APART, SAME, Concept, Group, Kinds
from core.engine.interpret.effects import THERE, Change, Site, contains, overlap
from core.engine.interpret.events import Events, happened
from core.engine.interpret.moments import TIME_ROLES, asked_moment, supposed
from core.engine.interpret.moves import Moves
from core.engine.interpret.records import Record
from core.engine.interpret.sites import Sites
from core.engine.interpret.story import Story, View
from core.engine.model.graph import OperationKind as Op
from core.engine.model.graph import Quantity
from core.engine.model.statements import revised
from core.model.errors import ambiguous, missing, unsupported


class Stocks:
    def __init__(self, story: Story, events: Events) -> None:
        self.story = story
        self.events = events
        self.sites = Sites(story)
        self.accounts: dict[Cell, Account] = {}
        self.moves = Moves(story)
        self.moments: dict[Record, float] = {}
        self.effects: dict[Record, list[Change]] = {}
        self.changes: dict[Group, tuple[View, dict[Concept, list[Change]]]] = {}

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
        anywhere = not query.subject and not query.role("place")
        if anywhere and sites != [THERE] and not query.has("left", "attribute"):
            gifts = [
                c.site for r in story.about(query.kinds) for c in self._changes(r) if c.sign > 0
            ]
            sites += [s for s in dict.fromkeys(gifts) if not any(contains(o, s) for o in sites)]
        _check_roles(story, query)
        if not query.subject and sites != [THERE]:
            self._check_all_placed(query.kinds)
        accounts = [self.account((site, query.kinds), query) for site in sites]
        moved_own = any(change.internal for account in accounts for change in account.changes)
        if moved_own and query.subject and not query.role("place"):
            raise ambiguous("what was moved may or may not still be theirs", query.span)
        values = [a.before(asked_moment(self.sites, query, a, self.when)) for a in accounts]
        return story.builder.total(values, story.wording.label(query), query.span, query.unit)

    def finish(self) -> None:
        """Build every observed account, to catch an impossible story, and relate the moves."""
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
        self.moves.finish()

    def account(self, cell: Cell, like: Record) -> Account:
        if cell not in self.accounts:
            self.accounts[cell] = self._build(cell, like)
        return self.accounts[cell]

    def _check_all_placed(self, kinds: Group) -> None:
        for record in self.sites.observations:
            if self.sites.placed[record] == [THERE] and self.story.kinds.meet(record.kinds, kinds):
                raise missing(f"where the {self.story.wording.label(record)} are", record.span)

    def _changes(self, record: Record) -> list[Change]:
        if record not in self.effects:
            if "scale" in record.frame:
                changes = [Change(record, site, 1, record.kinds) for site in self.sites.of(record)]
            else:
                changes = changes_of(self.sites, record) if self._is_real_event(record) else []
            self.effects[record] = changes
        return self.effects[record]

    def _is_real_event(self, record: Record) -> bool:
        if "event" not in record.frame or record.per or record in self.events.totals:
            return False
        query = self.story.asked[0] if self.story.asked else record
        marks = (query.marks - {"must", "not"}) | ({"would"} if supposed(self.sites) else set())
        return happened(record, revised(query, marks=marks))

    def _changes_to(self, cell: Cell) -> list[Change]:
        (site, kinds), story = cell, self.story
        causes = story.having(_may_change, story.kinds, kinds)
        if kinds not in self.changes or self.changes[kinds][0] is not causes:
            by_holder: dict[Concept, list[Change]] = {}
            for change in chain.from_iterable(map(self._changes, causes)):
                if story.kinds.meet(change.kinds, kinds):
                    by_holder.setdefault(change.site[0], []).append(change)
            self.changes[kinds] = (causes, by_holder)
        return [c for c in self.changes[kinds][1].get(site[0], ()) if overlap(site, c.site)]

    def _build(self, cell: Cell, like: Record) -> Account:
        story, (site, kinds), placed = self.story, cell, self.sites.placed
        held = self.sites.holdings(kinds)
        seen = [r for r in held.by_holder.get(site[0], ()) if len(placed[r]) == 1]
        direct = [
            r
            for r in seen
            if placed[r] == [site] and story.kinds.relate_groups(r.kinds, kinds) is SAME
        ]
        changes = self._changes_to(cell)
        self.events.check_distinct([change.record for change in changes])
        described = revised(like, subject=() if site == THERE else site[:1], kinds=kinds)
        label = account_label(story, described, site)
        entries: list[Entry] = [(self.when(r), r) for r in direct]
        entries += [(self.when(change.record), change) for change in changes]
        entries.sort(key=lambda entry: entry[0])
        model = direct[0].value if direct else self._model(described, held.counts)
        opening = self._opening_count(entries) or story.builder.like(
            model, f"{label} at first", like.span
        )
        account = Account(opening, observations=direct, changes=changes)
        inner = [r for r in seen if r not in direct and contains(site, placed[r][0])]
        if inner:
            self._relate_to_parts(account, kinds, inner, like)
        elif starts_from_none(story, account, entries):
            none = story.builder.none(opening, opening.label, "starts_from_none")
            story.builder.equate(none, opening, like.span)
        self._post(account, cell, entries, label)
        return account

    def _model(self, described: Record, counts: list[Record]) -> Quantity:
        """Return a quantity with the right unit for an account that is never counted."""
        for record in counts:
            is_joint = len(self.sites.placed[record]) != 1
            measured = record.kinds[0].measure not in ("", "money") and not is_joint
            if measured and self.story.kinds.within(record.kinds, described.kinds):
                return record.value
        return self.story.unknown(revised(described, unit=described.unit.partition(" per ")[0]))

    def _opening_count(self, entries: list[Entry]) -> Quantity | None:
        first = entries[0][1] if entries else None
        if not isinstance(first, Record):
            return None
        is_all_there_is = len(entries) == 1 and not self.story.asks("start", "earlier")
        return first.value if is_all_there_is or not is_afterwards(first) else None

    def _post(self, account: Account, cell: Cell, entries: list[Entry], label: str) -> None:
        """Carry the opening amount through each change, and tie it to each later count."""
        value = account.opening
        previous: Record | Change | None = None
        moved = False
        for when, entry in entries:
            if isinstance(entry, Change):
                value, moved = self.moves.apply(entry, cell, value, label), True
            elif value is not entry.value:
                lapsed = previous is None or (
                    isinstance(previous, Record) and has_lapsed(previous, entry)
                )
                if entry.has("also", "more", "another") and not moved:
                    raise ambiguous("this may be in addition to the earlier amount", entry.span)
                if lapsed and not moved:
                    account.has_gap = True
                else:
                    convention = "nothing_changes" if moved else ""
                    self.story.builder.equate(value, entry.value, entry.span, convention)
                value, moved = entry.value, False
            account.values.append((when, value))
            previous = entry

    def _relate_to_parts(
        self, account: Account, kinds: Group, inner: list[Record], like: Record
    ) -> None:
        """Relate the opening amount to those of the accounts inside it."""
        story, builder, span = self.story, self.story.builder, like.span
        within = [r for r in inner if story.kinds.within(r.kinds, kinds)]
        doubtful = [r for r in inner if r not in within and not story.kinds.within(kinds, r.kinds)]
        all_stated = all(r.is_stated for r in within)
        if doubtful and not (account.observations and all_stated):
            part, whole = story.wording.label(doubtful[0]), story.wording.kinds(kinds, like.unit)
            raise missing(f"whether the {part} count as {whole}", doubtful[0].span)
        if not within:
            return
        counted = any(account.opening is record.value for record in account.observations)
        cells = self._outermost(within)
        if not self._are_apart(cells):
            if counted:
                return
            raise ambiguous("these amounts may overlap, so they cannot be added", within[-1].span)
        if counted and any(r.source for r in within):
            span = account.observations[0].span
            raise ambiguous("this amount may or may not include those in the groups", span)
        parts = [self.account(cell, record).opening for cell, record in cells.items()]
        if counted and account.opening.value is not None and all_stated:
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
            self.story.kinds.relate_groups(a[1], b[1]) is APART or not overlap(a[0], b[0])
            for a, b in combinations(cells, 2)
        )


def _may_change(record: Record, kinds: Kinds, wanted: Group) -> bool:
    if not (record.amount and record.kinds and record.frame.traits & {"event", "scale"}):
        return False
    own, other = record.kinds[0], wanted[0]
    return kinds.meet(record.kinds, wanted) or (own.noun, own.measure) == (
        other.noun,
        other.measure,
    )


def _is_capacity(record: Record) -> bool:
    return "hold" in record.frame and record.per is None


def _check_roles(story: Story, query: Record) -> None:
    """A stock has a place and a time. Any other circumstance must be one that the story gave it."""
    related = story.about(query.kinds)
    for role in query.roles:
        locates = role.name in ("place", *TIME_ROLES) or (role.name == "to" and query.has("doer"))
        known = (other.value for r in related if "state" in r.frame for other in r.roles)
        if not locates and role.value not in known:
            raise unsupported(
                f"a stock that is {role.preposition or role.name} something", query.span
            )
    if sum([role.name == "place" for role in query.roles]) > 1:
        named = {c.noun for record in story.records for c in record.concepts}
        if any(c.noun not in named for c in query.role("place")):
            raise unsupported("a place or a time that the story does not tell of", query.span)
    if query.verb == "own" and any(r.verb in ("lend", "loan", "borrow", "rent") for r in related):
        raise ambiguous("what is lent is still owned, but no longer held", query.span)
    if any(record in related for record in story.having(_is_capacity)):
        grows = any(r.frame.traits & {"gains", "places", "arrives"} for r in related)
        if grows and not any("loses" in r.frame for r in related):
            raise ambiguous("'holds' may give the contents, or the capacity", query.span)
    if query.has("restricted") or any(c.noun in ("it", "them") for c in query.role("place")):
        raise unsupported("this restriction", query.span)
