"""What containers hold: 3 boxes with 6 pens in each are also 18 pens."""

from itertools import combinations

from core.engine.interpret.concepts import APART, Concept, Group
from core.engine.interpret.effects import is_observation
from core.engine.interpret.pools import check_alike, is_vacuous, sources
from core.engine.interpret.products import applied, top_unit, unit_rate
from core.engine.interpret.rate_scope import holds_something_else, own_fillings
from core.engine.interpret.rates import all_rates, is_containment, is_personal, per_of
from core.engine.interpret.records import PART, Record
from core.engine.interpret.story import Story
from core.engine.model.graph import OperationKind as Op
from core.engine.model.graph import Quantity
from core.engine.model.statements import revised
from core.model.decimals import show
from core.model.errors import ambiguous, missing, unsupported

_DEEPEST = 2


class Contents:
    def __init__(self, story: Story) -> None:
        self.story = story
        self.opened: set[tuple[Record, Record]] = set()

    def add(self, kinds: Group, depth: int = 0) -> None:
        """Turn each amount of boxes into the amount of `kinds` inside them."""
        story = self.story
        rates = [rate for rate in all_rates(story) if self._fills(rate, kinds)]
        if not rates or depth > _DEEPEST:
            return
        for rate in rates:
            self._check_rate(rate, kinds)
        for outer in dict.fromkeys(per_of(rate).kinds for rate in rates):
            if not story.kinds.meet(outer, kinds):
                self.add(outer, depth + 1)
        holders = story.where(lambda r: self._is_holder(r, rates, kinds))
        loose = [r for r in story.about(kinds) if _is_loose(r) and not _is_changed_by(r, holders)]
        if holders and loose and not depth:
            raise ambiguous("this amount may or may not include those in the groups", loose[0].span)
        for holder in holders:
            self._open(holder, rates, kinds)
        for other in story.where(lambda r: r.is_stated and r.per is None and r not in holders):
            if self._is_sibling(other, holders, kinds):
                wanted, label = story.wording.kinds(kinds), story.wording.label(other)
                raise missing(f"how many {wanted} go with the {label}", other.span)

    def _fills(self, rate: Record, kinds: Group) -> bool:
        """What a box *can* hold counts only if the question is about capacity too."""
        story = self.story
        if not is_containment(rate) or is_vacuous(rate) or not self._yields(rate, kinds):
            return False
        return (
            not rate.has("can")
            or story.asks("can", "must")
            or any(query.frame.name in ("need", "hold") for query in story.asked)
        )

    def _yields(self, rate: Record, kinds: Group) -> bool:
        return self.story.kinds.meet(rate.kinds, kinds) or (
            rate.kinds[0].noun == "piece"
            and not kinds[0].measure
            and not self.story.kinds.meet(
                per_of(rate).kinds, tuple(revised(k, of=None) for k in kinds)
            )
        )

    def _check_rate(self, rate: Record, kinds: Group) -> None:
        story, outer = self.story, per_of(rate).kinds
        shared = all(map(story.kinds.is_person, (*rate.kinds, *outer)))
        asks_keeper = any(c.named and not c.plural for q in story.asked for c in q.subject)
        if shared or (is_personal(story, rate) and asks_keeper):
            raise ambiguous(
                "what each of these has may be shared, and is not their keeper's", rate.span
            )
        if story.lexicon.nouns.relate(outer[0].noun, kinds[0].noun).within and not kinds[0].measure:
            raise unsupported("a rate whose unit is itself among the things asked for", rate.span)

    def _is_holder(self, record: Record, rates: list[Record], wanted: Group) -> bool:
        kinds = self.story.kinds
        if record.amount is None or record.sense is PART or record.has("entity", "attribute"):
            return False
        is_asked_per = any(
            q.per and record.per and q.per.kinds == record.per.kinds for q in self.story.asked
        )
        if "cost" in record.frame or (record.per and is_containment(record) and not is_asked_per):
            return False
        handled = record.frame.name in ("use", "give", "sell", "get", "buy")
        return (
            any(self._is_filled(record, rate) for rate in rates)
            and not kinds.within(record.kinds, wanted)
            and (handled or not is_vacuous(record))
        )

    def _is_filled(self, holder: Record, rate: Record) -> bool:
        may_be = self.story.kinds.meet(holder.kinds, per_of(rate).kinds)
        return may_be and not holds_something_else(self.story, holder, rate)

    def _open(self, holder: Record, rates: list[Record], wanted: Group) -> None:
        story = self.story
        check_alike(story, holder.kinds)
        if holder.kinds[0].modifiers & self.story.lexicon.nouns.members("not_full"):
            raise missing(f"what the {story.wording.label(holder)} hold", holder.span)
        own = own_fillings(story, holder)
        fitting = [r for r in rates if self._is_filled(holder, r) and (own is None or r in own)]
        is_of_one_kind = len(fitting) > 1 and holder.kinds[0].of and holder.kinds[0].of.modifiers
        if (
            len(holder.kinds) > 1
            or is_of_one_kind
            or any(story.kinds.meet(a.kinds, b.kinds) for a, b in combinations(fitting, 2))
        ):
            raise ambiguous("it is not clear what each of these holds", holder.span)
        for rate in fitting:
            if (holder, rate) not in self.opened:
                self.opened.add((holder, rate))
                self._add_content(holder, rate, wanted, mixed=len(fitting) > 1)

    def _add_content(self, holder: Record, rate: Record, wanted: Group, *, mixed: bool) -> None:
        story, per = self.story, per_of(rate)
        kind = self._kind_inside(holder, rate, wanted[0])
        size = (
            f" of {show(rate.value.value)}"
            if own_fillings(story, holder) and rate.value.value
            else ""
        )
        tag = f"#in the {story.wording.kinds(holder.kinds)}{size}"
        inside = revised(
            holder,
            kinds=(revised(kind, modifiers=kind.modifiers | {tag}),),
            unit=top_unit(rate),
            source=holder,
            share=None,
            whole=None,
            marks=(holder.marks - {"rest", "partitive"}) | {"contents"},
        )
        label = story.wording.label(inside)
        only_kind = (
            len(
                {r.kinds for r in sources(story, per.kinds)}
                - {per.kinds if per.kinds[0].of and not per.kinds[0].modifiers else ()}
            )
            == 1
            and per.kinds[0].noun == holder.kinds[0].noun
            and not mixed
        )
        if holder.per:
            amount = self._chained(holder, rate, label)
        elif story.kinds.within(holder.kinds, per.kinds) or only_kind:
            amount = applied(story, rate, holder.value, label, rate.span)
        else:
            amount = story.unknown(inside)
        story.add(revised(inside, amount=amount))

    def _kind_inside(self, holder: Record, rate: Record, wanted: Concept) -> Concept:
        story, content, kind = self.story, holder.kinds[0].of, rate.kinds[0]
        if content and (story.kinds.within((content,), rate.kinds) or kind.noun == "piece"):
            return content
        if content and kind.measure and not kind.of:
            return revised(kind, of=content)
        if not kind.of and wanted.of and wanted.noun == kind.noun:
            topics = (r for r in story.records if r is holder or r.has("topic"))
            if any(story.kinds.within(r.kinds, (wanted.of,)) for r in topics):
                return revised(kind, of=wanted.of)  # slices of pizza
        return kind

    def _chained(self, holder: Record, rate: Record, label: str) -> Quantity:
        """Make 2 boxes a day, with 6 pens in each, 12 pens a day."""
        _, per, bottom = holder.value.unit.partition(" per ")
        model = revised(holder.value, unit=top_unit(rate) + per + bottom)
        factors = [holder.value, unit_rate(self.story, rate)]
        return self.story.builder.result(
            Op.APPLY_RATE, factors, model, label, rate.span, "uniform_rate"
        )

    def _is_sibling(self, record: Record, holders: list[Record], kinds: Group) -> bool:
        """Beside "3 bicycles" with 2 wheels each, "4 cars" have wheels too: how many?"""
        story = self.story
        if (
            not record.kinds
            or record.kinds[0].measure
            or record.source
            or story.kinds.meet(record.kinds, kinds)
        ):
            return False
        if any(story.kinds.within(record.kinds, per_of(rate).kinds) for rate in story.aside):
            return False
        nouns = story.lexicon.nouns
        noun = record.kinds[0].noun
        for holder in holders:
            alike = holder.sense.name == record.sense.name and holder.subject == record.subject
            related = (
                nouns.lineage(noun) & nouns.lineage(holder.kinds[0].noun)
                or nouns.in_class(noun, "container")
                or nouns.in_class(noun, "collective")
            )
            other_content = (
                record.kinds[0].of
                and story.kinds.relate_groups((record.kinds[0].of,), kinds) is APART
            )
            if alike and related and not other_content:
                return True
        return False


def _is_changed_by(count: Record, holders: list[Record]) -> bool:
    """Packs that are bought, sold or taken after a count are a change to it."""
    return is_observation(count) and all(
        holder.index > count.index
        and not holder.per
        and holder.frame.name in ("buy", "get", "sell", "give", "use", "remove")
        for holder in holders
    )


def _is_loose(record: Record) -> bool:
    """Say whether an amount is told directly, and so may count the packed things again."""
    return (
        record.per is None
        and record.is_stated
        and not record.source
        and (is_observation(record) or "gains" in record.frame)
        and not record.has("left", "now", "still", "more", "another", "also")
        and not any("loose" in kind.modifiers for kind in record.kinds)
    )
