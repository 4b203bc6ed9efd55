"""A doubling of a stock, a change of a price, or a change of size."""

from core.common.errors import MisreadingError, Span, ambiguous, unsupported
from core.engine.model.forms import Thing
from core.engine.model.statements import Fact, Number, Phrase, Scaling, revised
from core.engine.reading.amounts.comparisons import Comparisons
from core.engine.reading.assertions.properties import PropertyReader
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import asking, dropping, has_mark, phrase_in, wording
from core.engine.reading.rates.table import NEW
from core.engine.reading.reference.goods import Goods

_PRICES = ("price", "cost")


class ChangeReader(Component):
    """Reads a clause that multiplies a stock, or changes a price or a size."""

    def __init__(self, comparisons: Comparisons, properties: PropertyReader) -> None:
        super().__init__(comparisons.lots)
        self.comparisons, self.properties = comparisons, properties
        self.terms, self.amounts = comparisons.terms, comparisons.amounts

    def read(self, fact: Fact, traits: frozenset[str]) -> None:
        """Read a clause whose verb scales, raises or lowers something."""
        factor = phrase_in(fact, "factor")
        if "scale" in traits and not factor:
            raise MisreadingError("this verb has a factor", fact.span)
        if has_mark(fact, Mark.PLAN, Mark.MUST, Mark.CAN, Mark.NOT):
            raise unsupported("this change", fact.span)
        self.cite(fact.verb)
        if not (factor and self._multiplies(fact, factor)):
            self._add(fact, traits)

    def _multiplies(self, fact: Fact, factor: Phrase) -> bool:
        """Read "he doubled his money" or "its weight doubled", if a clause is like these."""
        number = factor.number or factor.factor
        if fact.thing and self._repeats(fact, fact.thing, factor):
            return True
        if fact.thing and len(fact.roles) == 1:
            self.scale(
                Scaling(fact.span, Fact(fact.span, fact.subject, "have", fact.thing), number)
            )
        elif fact.subject and not (fact.thing or self._others(fact, factor)):
            self._rescale(fact, fact.subject, number, "")
        else:
            return False
        return True

    def _add(self, fact: Fact, traits: frozenset[str]) -> None:
        """Read a rise or a fall by so much."""
        by, is_passive = phrase_in(fact, "by"), Mark.PASSIVE in fact.marks
        subject, change = (fact.thing, by) if is_passive else (fact.subject, by or fact.thing)
        if not (subject and change and change.number) or self._others(fact, by):
            raise unsupported("this change", fact.span)
        is_off, is_sum = Mark.OFF in change.marks, self.measure(change) == "money"
        if is_off or is_sum or "reprice" in traits or subject.noun in _PRICES:
            if Mark.PAST in fact.marks and self.properties.is_priced_now:
                raise ambiguous("the price that was told may be from after this", fact.span)
            is_down = is_off or bool(traits & {"down", "loses"})
            self._reprice(subject, change, change.number, is_down, fact.span)
        elif change.noun == "percent" and not change.of:
            self._rescale(fact, subject, change.number, "percent")
        else:
            self._resize(fact, subject, change)

    def _repeats(self, fact: Fact, thing: Phrase, factor: Phrase) -> bool:
        """Read "the next day he doubled that amount" as the last event again, twice as large."""
        last, times = self.comparisons.last, self.properties.times(fact)
        is_that = wording(thing, self.story.text).startswith(("that ", "this "))
        if not (last and last.thing and times and is_that and self.fits(thing.noun, "amount")):
            return False
        if "event" not in self.traits(last) or last.per or thing.of or self._others(fact, factor):
            return False
        self.cite(thing.noun)
        things = revised(last.thing, number=None, factor=factor.number or factor.factor)
        things = revised(things, span=thing.span, marks=(Mark.THAT,), roles=())
        again = revised(dropping(fact, factor), verb=last.verb, thing=things)
        self.comparisons.read_clause(again, things)
        return True

    def _others(self, fact: Fact, amount: Phrase | None) -> bool:
        """Say whether a change has a phrase besides its amount and its time."""
        roles = dropping(fact, amount, *self.properties.times(fact)).roles
        return any(found.phrase and found.phrase.noun != "sale" for found in roles)

    def _rescale(self, fact: Fact, subject: Phrase, number: Number | None, unit: str) -> None:
        """Read "its weight doubled" or "the number of hens rose by 10%" as a gain or a loss."""
        story, span, subject = self.story, fact.span, self._as_number(subject)
        if not (number and self.terms.is_term(subject)) or subject.noun in _PRICES:
            raise unsupported("this change", span)
        before = self.terms.of(subject, Fact(span))
        count = story.facts[before.fact]
        if not (isinstance(count, Draft) and count.is_count):
            raise unsupported("a change to what is no stock", span)
        told = [t for t in story.told if t.is_numbered and self.within(t.what, count.what)]
        is_past = any(t.is_count and not t.marked(Mark.PAST) for t in told)
        if not told or is_past and Mark.PAST in fact.marks:
            raise ambiguous("the amount that is told may be from before this, or after", span)
        count.marks |= {Mark.LEFT, Mark.PAST}
        is_down = bool(self.traits(fact) & {"down", "loses"}) if unit else number.value < 1
        change = count.copy(whole=False, further=True, word="scale")
        change.marks = frozenset({Mark.IMPLIED})
        for time in self.properties.times(fact):
            change.slots["when"] = self.lots.label(time)
        frames = ("raise", "lower") if count.does("attribute") else ("add", "use")
        amount = story.add(story.reframe(change, frames[is_down], "scale")).amount()
        by = story.number(number, unit)
        scaled = story.result("product", span, story.unit_of(before), left=before, right=by)
        if unit:
            story.equate(amount, scaled, span)
        else:
            more, fewer = (before, scaled) if is_down else (scaled, before)
            story.relate("more", span, left=more, right=fewer, by=amount)

    def _as_number(self, subject: Phrase) -> Phrase:
        """Put "the number of hens" for "the population", in a story of hens alone."""
        kind, *others = {goods.kind or Thing() for goods in self.kinds.known} or {Thing()}
        is_alive = not others and self.lexicon.nouns.is_animate(kind.noun)
        if not is_alive or subject != Phrase(subject.span, "population", determiner="the"):
            return subject
        self.cite(subject.noun)
        them = Phrase(subject.span, kind.noun, plural=True, modifiers=kind.modifiers)
        return revised(subject, noun="number", of=them)

    def is_only_growth(self, fact: Fact) -> bool:
        """Say whether "it grew 2 inches" is of something whose size is neither told nor asked."""
        is_asked = any(question.verb == fact.verb for question in self.story.questions)
        is_length = self.measure(fact.thing) == "length"
        return is_asked and is_length and not self.amounts.measured()

    def _reprice(
        self, subject: Phrase, change: Phrase, number: Number, is_down: bool, span: Span
    ) -> None:
        """Add the new version of the one price that a subject can mean."""
        story, rates = self.story, self.amounts.rates
        story.cite(self.kinds.kind(subject.of or subject))
        goods = (subject.of or subject.owner) if subject.noun in _PRICES else subject
        keys = [key for key in rates.prices if key.top == "money"]
        if goods and not goods.pronoun:
            keys = [key for key in keys if key.kind.noun == self.kinds.kind(goods).noun]
        is_sum = change.noun == "percent" or self.measure(change) == "money"
        if len(keys) != 1 or not is_sum or subject.modifiers and subject is not goods:
            raise unsupported("a change to this price", span)
        old = rates.prices[keys[0]].number
        unit = story.unit_of(old)
        if change.noun == "percent":
            by = story.result(
                "product", span, unit, left=old, right=story.number(number, "percent")
            )
        else:
            by = story.number(number, self.comparisons.gap_unit(change, unit))
        new = rates.price(Goods(keys[0].kind, keys[0].per), "money", span, version=NEW).number
        higher, lower = (old, new) if is_down else (new, old)
        story.relate("more", span, left=higher, right=lower, by=by)

    def _resize(self, fact: Fact, subject: Phrase, change: Phrase) -> None:
        """Read "she grew 2 inches" as a change to the one attribute of hers that is measured so."""
        story, measure = self.story, self.measure(change)
        if self.terms.is_term(subject):
            named = story.facts[self.terms.of(subject, revised(fact, roles=())).fact]
            told = [named] if isinstance(named, Draft) else []
        else:
            holder = self.entities.subject(subject)
            told = [lot for lot in story.told if lot.slots.get("holder") == holder]
        told = [lot for lot in told if lot.does("attribute") and lot.main == measure]
        told = [lot for lot in told if change.attribute in ("", lot.noun)]
        if len({lot.what for lot in told}) != 1:
            raise unsupported("a change to what was never measured", fact.span)
        marks = frozenset(fact.marks)
        lot = told[0].copy(span=fact.span, word=fact.verb, whole=False, further=True, marks=marks)
        for time in self.properties.times(fact):
            lot.slots["when"] = self.lots.label(time)
        lot.measures[measure] = self.kinds.goods(revised(change, attribute="", marks=())).given(
            change
        )
        story.add(story.reframe(lot, self.lots.sense(revised(fact, thing=change)).frame.name))

    def scale(self, scaling: Scaling) -> None:
        """Multiply a stock, which changes by whatever makes it so."""
        story, fact, span = self.story, scaling.fact, scaling.span
        number, thing = scaling.factor or scaling.divisor, fact.thing
        if not (number and thing):
            raise unsupported("a scaling that lacks its factor or its thing", span)
        if self.fits(thing.noun, "own_stock") or thing.pronoun:
            thing = Phrase(thing.span)
        if fact.subject is None or thing.number or thing.noun and self.terms.is_term(thing):
            raise unsupported("this multiplying", span)
        before = self.amounts.of(
            revised(fact, span=span, verb="have", thing=asking(thing, owner=None))
        )
        count = story.facts[before.fact]
        assert isinstance(count, Draft)
        count.marks |= {Mark.LEFT}
        is_gain = (number.value >= 1) == (scaling.factor is not None)
        change = count.copy(
            whole=False, further=True, word="scale", marks=frozenset({Mark.IMPLIED})
        )
        story.add(story.reframe(change, "add" if is_gain else "use", "scale")).amount()
        after, name = self.amounts.total_of(count.copy()), "times" if scaling.factor else "over"
        story.relate(name, span, left=after, right=before, by=story.number(number))
