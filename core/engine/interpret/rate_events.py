"""The events that rates imply: "reads 5 pages a day for 3 days" is a reading of 15 pages."""

from core.engine.interpret.concepts import Concept, Group
from core.engine.interpret.effects import is_observation
from core.engine.interpret.needs import asks_need
from core.engine.interpret.pools import is_vacuous, pool, sources
from core.engine.interpret.products import applied, top_unit
from core.engine.interpret.rate_scope import check_all_meant, check_covered
from core.engine.interpret.rates import all_rates, check_activity, is_same_activity, per_of
from core.engine.interpret.records import Circumstance, Per, Record
from core.engine.interpret.stocks import Stocks
from core.engine.interpret.story import Story
from core.engine.model.graph import OperationKind as Op
from core.engine.model.graph import Quantity
from core.engine.model.statements import revised
from core.model.errors import RefusalError, unsupported


def _are_rivals(story: Story, rate: Record, other: Record) -> bool:
    """Two wages for one worker cannot both hold for all of her hours."""
    are_alike = (rate.subject, rate.sense, rate.kinds) == (other.subject, other.sense, other.kinds)
    is_same_unit = story.kinds.meet(per_of(rate).kinds, per_of(other).kinds)
    return rate is not other and are_alike and is_same_unit


def _changes_afterwards(story: Story, rate: Record) -> bool:
    """In "had 8 cats. Each ate 2 fish. Then she got 3 more", the last 3 ate none."""
    counts = sources(story, per_of(rate).kinds)
    is_counted = any(is_observation(r) and r.index < rate.index for r in counts)
    return is_counted and any(r.index > rate.index and r.has("later") for r in counts)


class Derivations:
    """Adds the events that rates imply, before any account is drawn up."""

    def __init__(self, story: Story) -> None:
        self.story = story
        self.counts: list[tuple[Record, Quantity]] = []  # to be settled once accounts exist

    def add_events(self) -> None:
        for rate in self.story.where(lambda r: bool(r.role("each of"))):
            self._for_whole_group(rate)
        for rate in all_rates(self.story):
            if per_of(rate).members:
                self._distribute(rate)
            elif self._happens(rate):
                for occasion in self._occasions(rate):
                    times = tuple(role for role in occasion.roles if role.name == "time")
                    self._add_total(revised(rate, roles=(*rate.roles, *times)), occasion.value)
                if not self._occasions(rate):
                    self._add_total(rate)

    def _occasions(self, rate: Record) -> list[Record]:
        """Return the dated counts that a rate applies to, if the question picks among dates."""
        story, per = self.story, per_of(rate)
        if rate.mentions or per.count or rate.role("time") or len(all_rates(story)) > 1:
            return []
        counts = sources(story, per.kinds)
        are_alike = all(
            r.is_stated
            and r.is_actual
            and r.role("time")
            and (r.subject, r.sense) == (rate.subject, counts[0].sense)
            and story.kinds.within(r.kinds, per.kinds)
            and (r.verb == per.doing or (per.kinds[0].measure and is_same_activity(rate, r)))
            for r in counts
        )
        return counts if are_alike and all(q.role("time") for q in story.asked) else []

    def _for_whole_group(self, rate: Record) -> None:
        """Turn "each horse eats 3 a day" into what all the story's horses eat in a day."""
        story, group = self.story, rate.role("each of")
        kinds = tuple(revised(kind, owner=None) for kind in group)
        for query in story.asked:
            check_all_meant(story, kinds, query)
            is_theirs = all(
                c.plural and story.kinds.within(kinds, (revised(c, owner=None),))
                for c in query.subject
            )
            is_of_each = query.per and story.kinds.meet(query.per.kinds, kinds)
            is_counted = any(story.kinds.meet(r.kinds, kinds) for r in (query, *query.mentions))
            if (
                is_of_each
                or is_counted
                or not rate.is_stated
                or not (is_theirs or asks_need(query))
            ):
                raise unsupported("this question about a rate of a rate", query.span)
        each = revised(
            rate, roles=(), per=Per(kinds, story.lexicon.units.plural(kinds[0].noun), "subject")
        )
        count, label = (
            self._open_count(each),
            story.wording.label(revised(rate, subject=group, roles=())),
        )
        amount = story.builder.result(
            Op.MULTIPLY, [count, rate.value], rate.value, label, rate.span, "uniform_rate"
        )
        roles = tuple(role for role in rate.roles if role.name != "each of")
        story.replace(rate, revised(rate, subject=group, roles=roles, amount=amount, source=rate))

    def _happens(self, rate: Record) -> bool:
        return (
            "event" in rate.frame
            and "need" not in rate.frame
            and not rate.has("can")
            and not self._is_asked_about(rate)
            and not (is_vacuous(rate) and any(query.per for query in self.story.asked))
        )

    def _add_total(self, rate: Record, count: Quantity | None = None) -> None:
        story, per = self.story, per_of(rate)
        own = per.count or next(
            (m.value for m in rate.mentions if story.kinds.within(m.kinds, per.kinds)), None
        )
        count = count or own or self._alongside(rate) or self._open_count(rate)
        each = tuple(revised(kind, plural=True, owner=per.owner) for kind in per.kinds)
        total = revised(
            rate,
            per=None,
            roles=self._roles(rate, each, own),
            subject=each if per.slot == "subject" else rate.subject,
            unit=top_unit(rate),
            source=rate,
            marks=rate.marks | {"from a rate"},
            mentions=(),
        )
        amount = applied(story, rate, count, story.wording.label(total), rate.span)
        story.add(revised(total, amount=amount))

    def _alongside(self, rate: Record) -> Quantity | None:
        """In "drove for 3 hours at 50 miles an hour", the speed holds for those hours alone."""
        counts = sources(self.story, per_of(rate).kinds)
        own = [r.value for r in counts if r.span.holds(rate.span) and r.is_stated]
        return own[0] if len(own) == 1 < len(counts) else None

    def _open_count(self, rate: Record) -> Quantity:
        story, per = self.story, per_of(rate)
        label = f"the number of {story.wording.kinds(per.kinds, per.unit)}"
        whole = story.recorder.is_whole(per.kinds, per.unit)
        count = story.builder.unknown(label, per.unit, rate.span, whole=whole)
        self.counts.append((rate, count))
        return count

    def _roles(self, rate: Record, each: Group, count: Quantity | None) -> tuple[Circumstance, ...]:
        """Keep what the rate was per as a role: "$2 for each pen" is spent on pens."""
        slot, measured = per_of(rate).slot, each[0].measure
        roles = list(rate.roles)
        if slot == "to":
            roles.append(Circumstance("to", each, "to"))
        elif "pay" in rate.frame and not measured:
            roles.append(Circumstance("goods", each, "on"))
        if count and count.value == 1 and measured:  # "every day for a week"
            period = Concept(self.story.lexicon.units.by_word[count.unit].singular)
            roles.append(Circumstance("time", (period,), "in"))
        if "earn" in rate.frame and slot in ("from", "for", "on", "per") and not measured:
            work = tuple(Concept(per_of(rate).doing or "sell", of=kind) for kind in each)
            roles += [
                Circumstance("goods", each, "from"),
                Circumstance("doing", work, "as they"),
            ]
        return tuple(roles)

    def _is_asked_about(self, rate: Record) -> bool:
        """A rate divides if the question asks how often it applies and no count fixes that."""
        story, kinds = self.story, per_of(rate).kinds
        counted_after = story.where(
            lambda r: (
                is_observation(r)
                and r.has("left", "now", "still")
                and story.kinds.meet(r.kinds, rate.kinds)
            )
        )
        return (
            self._is_asked(kinds)
            and not counted_after
            and all(map(is_vacuous, sources(story, kinds)))
        )

    def _is_asked(self, kinds: Group) -> bool:
        return any(self.story.kinds.meet(query.kinds, kinds) for query in self.story.asked)

    def _distribute(self, rate: Record) -> None:
        per = per_of(rate)
        for member in per.members:
            one = revised(rate, per=None, marks=rate.marks | {"listed"})
            role = Circumstance(per.slot, (member,), per.slot)
            self.story.add(
                revised(one, subject=(member,))
                if per.slot == "subject"
                else revised(one, roles=(*rate.roles, role))
            )
        self.story.remove(rate)

    def settle(self, stocks: Stocks) -> None:
        """Say how many times each event rate applies, where the story or the question gives it."""
        story = self.story
        for rate, count in self.counts:
            per = per_of(rate)
            given = [
                m
                for query in story.asked
                for m in query.mentions
                if story.kinds.within(m.kinds, per.kinds)
            ]
            if self._is_asked(per.kinds) and not sources(story, per.kinds):
                continue
            if not given and any(_are_rivals(story, rate, other) for other, _ in self.counts):
                continue
            if _changes_afterwards(story, rate):
                continue
            insisted = list(story.must_use)
            try:
                check_activity(story, rate)
                if self._is_asked(rate.kinds) and not any(q.roles for q in story.asked):
                    check_covered(story, all_rates(story))
                known = (
                    given[0].value
                    if given
                    else pool(story, stocks, per.kinds, rate.subject, rate.span, per.doing)
                )
            except RefusalError:
                story.must_use = insisted
                continue  # the count stays unknown, and so does all that rests on it
            if len(self.counts) > 1 or not self._is_asked(rate.kinds):
                story.must_use = insisted
            story.builder.equate(known, count, rate.span)
