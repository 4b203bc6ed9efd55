"""Gives each lot of containers a lot of what is in them."""

from collections.abc import Iterator

from core.common.errors import unsupported
from core.engine.model.forms import COUNT, Amount, Measure, Mode, Thing
from core.engine.reading.kinds import Goods
from core.engine.reading.rates.known import Rate, Rates
from core.engine.reading.stage import Stage, with_words
from core.engine.reading.story import Draft


def own_words(vessel: Thing, inside: Thing | None) -> tuple[str, ...]:
    """Return the modifiers of a container that do not only name what is in it."""
    content = (inside.noun, *inside.modifiers) if inside else ()
    return tuple(word for word in vessel.modifiers if word not in content)


def _around(lot: Draft) -> Iterator[str]:
    """Yield the nouns of the containers that a lot is in."""
    while lot.of:
        lot = lot.of
        yield lot.noun


class Containers(Stage):
    def __init__(self, rates: Rates) -> None:
        super().__init__(rates.lots)
        self.rates = rates

    def fill(
        self, vessels: Draft, goods: Goods, size: Rate | None = None, *, is_sized: bool = True
    ) -> Draft:
        """Add the lot of what is in some containers. It takes part in whatever they do."""
        story, span, noun = self.story, vessels.span, vessels.noun
        inside = vessels.copy(
            of=vessels, main=goods.measure, content=goods.content, further=vessels.further
        )
        kind = goods.kind or Thing()
        # The slices of a pizza are slices of pizza.
        inside.slots["what"] = with_words(kind, noun) if self.fits(kind.noun, "section") else kind
        inside.measures[goods.measure] = Measure(goods.measure, goods.unit)
        inside.marks |= {"implied", "contents"}
        story.add(inside, vessels.at).sentence = vessels.sentence
        if size and size.is_narrow:
            story.assume("uniform_rate", span)
            story.relate(
                "each", span, top=inside.amount(), per=vessels.amount(COUNT), by=size.number
            )
        elif is_sized:  # by the story's rate for any such container
            story.relate("equal", span, left=Amount(inside.id, noun), right=vessels.amount(COUNT))
        if "trade" in vessels.traits:
            ours, theirs = (Amount(lot.id, "money") for lot in (inside, vessels))
            story.relate("equal", span, left=ours, right=theirs)
        self.rates.filled.add(vessels)
        self.kinds.note(inside)
        return inside

    def fill_all(self, shared_among: str) -> None:
        """Give each lot of containers its contents, by the rates whose scope it lies in.

        The containers among which the question shares something out are still empty.
        """
        sizes = [rate for rate in self.rates.told if rate.lot.word == "hold" and rate.is_open]
        sizes = [rate for rate in sizes if not (rate.is_capacity or rate.is_price)]
        lots = list(self.story.told)
        for vessels in lots:
            if (what := vessels.what) is None:
                continue
            if sizes and any(self.fits(word, "not_full") for word in what.modifiers):
                raise unsupported("a container that is not full", vessels.span)
            if not self._may_be_filled(vessels, bool(sizes)):
                continue
            self.story.budget.spend(len(sizes))
            found: dict[Goods, Rate | None] = dict(self._inside(vessels, what, sizes))
            is_packed = self.fits(what.noun, "packaging") and "contents" not in vessels.marks
            if not found and (vessels.content or is_packed and what.noun != shared_among):
                found = {Goods(vessels.content or Thing()): None}
            for goods, size in found.items():
                if goods.kind != what and not (goods.kind and goods.kind.noun in _around(vessels)):
                    lots.append(self.fill(vessels, goods, size))

    def _may_be_filled(self, vessels: Draft, has_sizes: bool) -> bool:
        count, filled = vessels.measures.get(COUNT), self.rates.filled
        if count is None or vessels in filled or "individual" in vessels.marks:
            return False
        if (
            vessels.mode is Mode.SUPPOSED
            or vessels.of in filled
            and "contents" not in vessels.marks
        ):
            return False
        is_told = count.value is not None or vessels.marks & {"some", "implied"}
        return bool(is_told or not vessels.whole and (vessels.content or has_sizes))

    def _inside(
        self, vessels: Draft, what: Thing, sizes: list[Rate]
    ) -> Iterator[tuple[Goods, Rate]]:
        """Yield what each rate puts in some containers."""
        content = vessels.content
        for rate in sizes:
            kind, sort = rate.lot.what, rate.per_kind or Thing()
            is_sized = self.within(what, sort._replace(modifiers=own_words(sort, kind)))
            if not is_sized or content and self.apart(content, kind):
                continue
            if rate.per != what.noun:
                raise unsupported("the size of a container of another name", vessels.span)
            kind = content if content and self.within(content, kind) else kind
            unit = self.story.unit_of(rate.number).partition(" per ")[0]
            yield Goods(kind, rate.top, unit, rate.lot.content), rate
