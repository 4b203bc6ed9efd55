"""Gives each lot of containers a lot of what is in them."""

from collections.abc import Iterator
from dataclasses import replace

from core.common.errors import ambiguous, unsupported
from core.engine.model.forms import COUNT, Amount, Measure, Mode, Thing
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft
from core.engine.reading.lots.picking import check_unpicked
from core.engine.reading.marks import LATEST, Mark
from core.engine.reading.phrases import is_asked, phrase_in
from core.engine.reading.rates.table import Rate, RateTable, own_words
from core.engine.reading.reference.goods import Goods
from core.engine.reading.reference.naming import with_modifiers
from core.engine.reading.reference.pronouns import SEVERAL


def _around(lot: Draft) -> Iterator[str]:
    """Yield the nouns of the containers that a lot is in."""
    while lot.of:
        lot = lot.of
        yield lot.noun


class Containers(Component):
    """Adds the lot of pens that goes with a lot of boxes of pens."""

    def __init__(self, rates: RateTable) -> None:
        super().__init__(rates.lots)
        self.rates = rates

    def fill(
        self, containers: Draft, goods: Goods, size: Rate | None = None, *, is_sized: bool = True
    ) -> Draft:
        """Add the lot of what is in some containers. It takes part in whatever they do."""
        story, span, noun = self.story, containers.span, containers.noun
        inside = containers.copy(
            of=containers, main=goods.measure, content=goods.content, further=containers.further
        )
        kind = goods.kind or Thing()
        # The slices of a pizza are slices of pizza.
        is_section = self.fits(kind.noun, "section") and kind != containers.content
        inside.slots["what"] = with_modifiers(kind, [noun]) if is_section else kind
        inside.measures[goods.measure] = Measure(goods.measure, goods.unit)
        inside.marks |= {Mark.IMPLIED, Mark.CONTENTS}
        story.add(inside, containers.at).sentence = containers.sentence
        if size and size.is_narrow:
            story.assume("uniform_rate", span)
            story.relate(
                "each", span, top=inside.amount(), per=containers.amount(COUNT), by=size.number
            )
        elif is_sized:  # by the story's rate for any such container
            story.equate(Amount(inside.id, noun), containers.amount(COUNT), span)
        if containers.does("trade"):
            ours, theirs = (Amount(lot.id, "money") for lot in (inside, containers))
            story.equate(ours, theirs, span)
        self.rates.filled.add(containers)
        self.kinds.note(inside)
        return inside

    def fill_all(self, shared_among: str) -> None:
        """Give each lot of containers its contents, by the rates whose scope it lies in.

        The containers among which the question shares something out are still empty.
        """
        sizes = [rate for rate in self.rates.told if rate.lot.word == "hold" and rate.is_open]
        sizes = [rate for rate in sizes if not (rate.is_capacity or rate.is_price)]
        self._gather_contents(sizes)
        for noun in dict.fromkeys(rate.per for rate in sizes):
            check_unpicked(
                self.story, noun, self.rates.references.mentions(Thing(noun=noun), COUNT)
            )
        self._check_unopened(sizes)
        lots, bare = list(self.story.told), {shared_among, *self._taken_as_they_are()}
        for containers in lots:
            self._check_fillable(containers, sizes)
            if not (containers.what and self._may_be_filled(containers, bool(sizes))):
                continue
            self.story.budget.spend(len(sizes))
            found = dict(self._inside(containers, containers.what, sizes))
            found = found or dict(self._as_the_stock(containers))
            untold = self._untold(containers, sizes, bare)
            for goods, size in (found or dict.fromkeys(untold)).items():
                if goods.kind != containers.what and goods.noun not in _around(containers):
                    lots.append(self.fill(containers, goods, size))

    def _check_unopened(self, sizes: list[Rate]) -> None:
        """Refuse to count the boxes that are left, if some of their contents have gone."""
        told = self.story.told
        for asked in (t for t in self.story.drafts if t.asked and t.is_count and t.marked(*LATEST)):
            stocked = any(t.is_count and t.is_numbered and t.noun == asked.noun for t in told)
            insides = [rate.lot.what for rate in sizes if stocked and rate.per == asked.noun]
            for loss in (t for t in told if t.does("loses") and t.is_numbered):
                if any(self.within(loss.what, inside) for inside in insides):
                    raise ambiguous("this may leave some of them empty", loss.span)

    def _asked(self) -> list[str]:
        """Return the nouns of what is asked for, and of what that is compared with."""
        named = [p for q in self.story.questions for p in (q.thing, q.subject) if p]
        rivals = [phrase_in(question, "than") for question in self.story.questions]
        return [p.noun for p in (*filter(is_asked, named), *filter(None, rivals))]

    def _taken_as_they_are(self) -> list[str]:
        """Return the containers that are asked about, or whose contents are told one by one."""
        holders = [t.who for t in self.story.told if t.is_count and t.who]
        return [*self._asked(), *(who.noun for who in holders if who.modifiers)]

    def _check_fillable(self, containers: Draft, sizes: list[Rate]) -> None:
        what = containers.what or Thing()
        if what.members and containers.content:
            raise unsupported("the contents of things of several kinds", containers.span)
        if sizes and any(self.fits(word, "not_full") for word in what.modifiers):
            raise unsupported("a container that is not full", containers.span)

    def _untold(self, containers: Draft, sizes: list[Rate], bare: set[str]) -> list[Goods]:
        """Return what some things may hold, although no size is told of them.

        Packs hold something, and if each table has legs, then so may the stools beside them.
        """
        noun, fits = containers.noun, self.fits
        is_paid_for = containers.does("buy") and "money" in self._asked()
        is_packed = fits(noun, "packaging") and not (fits(noun, "food") or noun in bare)
        is_small = fits(noun, "innermost") and all(fits(n, "packaging") for n in self._asked())
        is_beside = is_paid_for or is_small or containers.marked(Mark.CONTENTS)
        if containers.content or is_packed and not is_beside:
            return [Goods(containers.content or Thing())]
        sorts = [sort for sort in self.lexicon.nouns.members("natural_kind") if fits(noun, sort)]
        parts = [rate for rate in sizes if rate.lot.noun in self.lexicon.facts]
        return [Goods(r.lot.what) for r in parts if any(fits(r.per, sort) for sort in sorts)]

    def _as_the_stock(self, containers: Draft) -> Iterator[tuple[Goods, Rate]]:
        """Yield what is in some boxes that go, if they are of the one lot whose size was told."""
        told = self.story.told if self.rates.told and containers.does("loses") else ()
        others = [t for t in told if t.noun == containers.noun and not t.does("loses")]
        for rate in self.rates.told if len(others) == 1 else ():
            inside, stock = rate.lot, others[0]
            if inside.of is stock and rate.is_size and self.within(stock.what, containers.what):
                goods = Goods(inside.what, rate.top, inside.measures[rate.top].unit, inside.content)
                yield goods, replace(rate, is_narrow=True)

    def _gather_contents(self, sizes: list[Rate]) -> None:
        """Take "40 eggs in all the baskets" for the total of what some baskets hold."""
        story = self.story
        for total in list(story.told) if sizes else ():
            where = total.slots.get("where", Thing())
            if not (total.is_count and total.is_numbered and where.name == SEVERAL):
                continue
            kind, many = Thing(noun=where.noun), sum(r.per == where.noun for r in sizes)
            is_told = self.rates.references.is_told(kind)
            if many > (0 if is_told else 1) and not where.modifiers:
                story.cite(total.slots.pop("where"), by=total)
                total.whole = True
                if not is_told:
                    some = Draft(total.span, slots={"what": kind}, marks=frozenset({Mark.SOME}))
                    story.add(story.reframe(some, "have"), story.before(total)).amount()

    def _may_be_filled(self, containers: Draft, has_sizes: bool) -> bool:
        """Say whether a lot is of real containers whose contents have no lot yet."""
        count, filled = containers.measures.get(COUNT), self.rates.filled
        if self.fits(containers.noun, "occasion") and not containers.content:
            return False  # a bus that makes trips does not make their passengers
        if count is None or containers in filled or containers.marked(Mark.INDIVIDUAL):
            return False
        if (
            containers.mode is Mode.SUPPOSED
            or containers.of in filled
            and not containers.marked(Mark.CONTENTS)
        ):
            return False
        is_told = count.value is not None or containers.marked(Mark.SOME, Mark.IMPLIED)
        return bool(is_told or not containers.whole and (containers.content or has_sizes))

    def _inside(
        self, containers: Draft, what: Thing, sizes: list[Rate]
    ) -> Iterator[tuple[Goods, Rate]]:
        """Yield what each rate puts in some containers."""
        content = containers.content
        for rate in sizes:
            kind, sort = rate.lot.what, rate.per_kind or Thing()
            is_sized = self.within(what, sort._replace(modifiers=own_words(sort, kind)))
            if not is_sized or content and content != rate.stuff and self.apart(content, kind):
                continue
            if rate.per != what.noun:
                raise unsupported("the size of a container of another name", containers.span)
            kind = content if content and self.within(content, kind) else kind
            unit = self.story.unit_of(rate.number).partition(" per ")[0]
            yield Goods(kind, rate.top, unit, rate.lot.content), rate
