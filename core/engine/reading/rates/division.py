"""Answers "how many for each?": in each box, for each friend, on each day."""

from fractions import Fraction

from core.common.errors import Span, ambiguous, unsupported
from core.engine.model.forms import (
    COUNT,
    DURATIONS,
    MONEY,
    PEOPLE,
    Amount,
    Measure,
    Mode,
    Sort,
    Thing,
)
from core.engine.model.statements import Fact, Role, revised
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft, noun_in, predicate
from core.engine.reading.marks import AHEAD, LATEST, Mark
from core.engine.reading.phrases import dropping, phrase_in, without
from core.engine.reading.rates.costs import Costs
from core.engine.reading.rates.routes import Routes
from core.engine.reading.rates.table import measure_name
from core.engine.reading.reference.goods import Goods

_TIMELESS = frozenset({"who", "what", "to", "where", "from", "for"})  # the slots a share may have


def _is_persons(lot: Draft) -> bool:
    return lot.who is not None and lot.who.sort is Sort.PERSON


class EqualShares(Component):
    """Finds the amount for each, by a rate that was told or else by dividing equally."""

    def __init__(self, routes: Routes, costs: Costs) -> None:
        super().__init__(routes.lots)
        self.routes, self.costs = routes, costs
        self.rates, self.references = routes.rates, routes.references

    def for_each(self, fact: Fact) -> Amount:
        """Return the amount for each: by a rate, as a price, or as an equal share."""
        each, thing = fact.per, fact.thing
        assert each
        if each.number or thing and Mark.MORE in thing.marks:
            raise unsupported("a question about a rate of this form", fact.span)
        per, phrase = self.rates.per(each)
        is_subject = Mark.SUBJECT in each.marks
        lot = self._asked(fact, is_subject)
        if per.kind and per.measure == COUNT:
            per = per._replace(kind=(kind := self.references.as_told(per.kind)))
            if lot.what == kind or thing and not thing.noun and lot.noun == kind.noun:
                self._count_the_others(lot, kind)
        if phrase.number:
            self.rates.add_presupposed_count(phrase)
            return self.shared(lot, per, is_subject)
        found = self._by_rate(lot, per, is_subject) or self._as_price(lot, per, is_subject)
        return found or self.shared(lot, per, is_subject)

    def _asked(self, fact: Fact, is_subject: bool) -> Draft:
        """Return a question's lot, without its "each". What each does "per hour" is in an hour."""
        if time := phrase_in(fact, "per"):
            if not (is_subject and self.measure(time) in DURATIONS) or time.number:
                raise unsupported("a question about a rate of this form", fact.span)
            one = Role("in", revised(time, determiner="a"))
            fact = revised(fact, roles=(*dropping(fact, time).roles, one))
        subject = None if is_subject and fact.thing else fact.subject
        marks = without(fact.marks, Mark.AVERAGE)
        return self.lots.describe(revised(fact, per=None, subject=subject, marks=marks))

    def _by_rate(self, lot: Draft, per: Goods, is_subject: bool) -> Amount | None:
        """Return the amount for one of something, if the story's rates give it."""
        one = Measure(measure_name(per), per.unit, Fraction(1))
        if is_subject and any(lot.measures[n].value for n in lot.measures.keys() & DURATIONS):
            lot.slots["who"], lot.measures[one.name] = Thing(Sort.GROUP, per.noun), one
            return self.routes.by_rate(lot, one)  # "each worker in 2 hours"
        find = self.routes.from_given if per.measure == COUNT else self.routes.to_scale
        is_rated = any(link.rate.is_open or not link.rate.is_size for link in find(lot, one))
        return self.routes.by_rate(lot, one) if is_rated else None

    def _as_price(self, lot: Draft, per: Goods, is_subject: bool) -> Amount | None:
        """Return the price, if the question is of what was paid for each thing that was bought."""
        if is_subject or not (lot.what == MONEY and lot.does("pay") and per.kind):
            return None
        bought = self.references.mentions(per.kind, per.measure)
        if not (bought and all(told.does("buy") for told in bought)):
            return None
        priced = [rate.lot for rate in self.rates.told]
        if len({t.what for t in bought if t in priced or t.is_numbered_in("money")}) > 1:
            raise ambiguous("these have different prices", lot.span)
        self.cite(lot.word, per.kind, *lot.slots.values())
        return self.costs.of_one(per, "money", lot.span)

    def _count_the_others(self, lot: Draft, groups: Thing) -> None:
        """Make "how many in each box" count the story's one other kind, and not boxes."""
        others = [
            (g.kind, g) for g in self.kinds.known if g.kind and not self.within(g.kind, groups)
        ]
        if len(others) != 1:
            raise unsupported("a question that does not say what is counted", lot.span)
        lot.slots["what"], goods = others[0]
        lot.main, lot.measures = goods.measure, {goods.measure: Measure(goods.measure, goods.unit)}

    def shared(self, lot: Draft, per: Goods, is_subject: bool) -> Amount:
        """Divide an amount equally over some groups, which may be the question's subject."""
        story, span = self.story, lot.span
        self._check_question(lot, per)
        self.cite(lot.word, per.kind, *lot.slots.values())
        told = [found for found in story.told if self._may_be_shared(found, lot)]
        is_dealt = any(t.does("share") and noun_in(t, "to") == per.noun for t in told)
        if is_dealt and is_subject and lot.does("give", "sell", "lose"):
            raise unsupported("what those who get a share then part with", span)
        spread = self._sharing(told, lot, per)
        many = spread and self._groups_of(spread, per)
        top = spread.amount(lot.main if lot.what else "") if spread else None
        if not (top := top or self._total(lot, per, told, is_subject)):
            return self.references.total_of(lot.copy(mode=Mode.SUPPOSED, measures=lot.measures))
        story.assume("all_shared", span)
        groups = per.kind if per.measure == COUNT else None
        many = many or self._period(told, per) or self.references.all_of(groups, per.measure, span)
        return self._divided(top, many, lot, per, bool(spread and self._leaves_some(spread)))

    def _check_question(self, lot: Draft, per: Goods) -> None:
        """Refuse a question that no equal share could answer."""
        if lot.slots.keys() - _TIMELESS or lot.marked(Mark.LEFT):
            raise unsupported("a share at another time", lot.span)
        if lot.what and lot.what.members or lot.main != COUNT and not (per.unit or per.kind):
            raise unsupported("a share of this", lot.span)
        if per.measure != COUNT and per.unit not in self.units.by_word:
            raise unsupported("a rate whose unit is not given", lot.span)
        for told in self.story.told:
            doers = told.who.members if told.who and told.is_change else ()
            if any(one.sort is Sort.GROUP and one.noun == per.noun for one in doers):
                raise unsupported("a share among a person and a group", told.span)
        if per.kind:
            self.references.check_no_subsets(self.references.mentions(per.kind, COUNT))

    def _sharing(self, told: list[Draft], lot: Draft, per: Goods) -> Draft | None:
        """Return the event that shares the things out among the groups, if the story has one."""
        if not (spread := [found for found in told if self._is_spread(found, lot, per)]):
            return None
        if len(spread) > 1:
            raise ambiguous("more than one amount is shared out", lot.span)
        if lot.is_count and any(self._is_in_groups(t, per) for t in told if t not in spread):
            raise ambiguous("the groups have some of these already", lot.span)
        if "with" in spread[0].slots:
            raise ambiguous("those whom it is shared with may have a share too", lot.span)
        if lot.what and spread[0].what != lot.what and self._is_mixed(spread[0], lot.what):
            raise ambiguous("equal shares need not have as many of each sort", lot.span)
        return spread[0]

    def _is_in_groups(self, told: Draft, per: Goods) -> bool:
        """Say whether a lot tells what the groups hold or have."""
        return told.of.noun == per.noun if told.of else told.is_count and per.noun in told.measures

    def _is_mixed(self, spread: Draft, sort: Thing) -> bool:
        """Say whether what is shared out may have other sorts than the one that is asked about."""
        what = spread.what or Thing()
        kinds = [t.what for t in self.story.told if t is not spread and self.within(t.what, what)]
        is_wider = what != Thing() and not self.within(what, sort)
        is_told = any(self.within(kind, sort) for kind in kinds)
        return is_wider and not is_told or any(self.apart(k, sort) for k in (*kinds, *what.members))

    def _divided(
        self, top: Amount, many: Amount, lot: Draft, per: Goods, leaves_some: bool
    ) -> Amount:
        """Return an amount over a number of groups, or over a time or another measure."""
        story, span, given = self.story, lot.span, lot.measures.get(lot.main)
        unit = given.unit if given and given.unit else story.unit_of(top)
        if per.measure != COUNT:
            return self._for_one_unit(top, many, unit, per.unit, span)
        is_whole = lot.main == COUNT and not self.fits(lot.noun, "divisible")
        if is_whole and leaves_some:
            return story.result("full", span, unit, top=top, by=many)
        number = story.unknown(span, unit, whole=is_whole)
        story.relate("each", span, top=top, per=many, by=number)
        return number

    def _leaves_some(self, spread: Draft) -> bool:
        """Say whether the text speaks of what remains of an amount that is shared out."""
        return spread.marked(Mark.MOST) or any(
            told.of is spread and told.marked(Mark.REST) for told in self.story.told
        )

    def of_one_sharer(self, lot: Draft) -> Amount | None:
        """Answer "how many does Mia get?", if she and her 3 friends share some equally."""
        events = [t for t in self.story.told if t.is_change and self._may_be_shared(t, lot)]
        joint = [t for t in events if t.does("share") and t.who and lot.who in t.who.members]
        joint = [event for event in joint if "to" not in event.slots]
        if joint and lot.is_count and not lot.marked(Mark.START):
            raise unsupported("what one of the sharers then has", lot.span)
        is_plain = lot.does("get") and lot.slots.keys() == {"who", "what"} and _is_persons(lot)
        is_even = len(events) == 1 and joint and joint[0].marked(Mark.EQUAL)
        return self.shared(lot, Goods(PEOPLE), is_subject=True) if is_plain and is_even else None

    def _period(self, told: list[Draft], per: Goods) -> Amount | None:
        """Return the length of "last week", if that is when it all happened."""
        times = {noun_in(found, "when") for found in told}
        unit = self.units.by_word.get(times.pop()) if len(times) == 1 else None
        if not unit or self.references.mentions(None, per.measure) or unit.plural == per.unit:
            return None
        is_alike = self.units.measure(unit.singular) == per.measure
        return self.story.constant(1, told[0].span, unit.plural) if is_alike else None

    def _for_one_unit(self, top: Amount, extent: Amount, unit: str, per: str, span: Span) -> Amount:
        story = self.story
        number = story.unknown(span, f"{unit} per {self.units.by_word[per].singular}")
        story.relate("each", span, top=top, per=extent, by=number)
        return story.result("product", span, unit, left=story.constant(1, span, per), right=number)

    def _may_be_shared(self, found: Draft, lot: Draft) -> bool:
        """Say whether a lot tells of an amount of the things that are asked about."""
        is_heading = found.whole and not found.is_numbered and not found.marked(Mark.IMPLIED)
        if is_heading or found.mode is Mode.SUPPOSED or found.marked(Mark.SUMMARY):
            return False
        is_shared = found.does("share")
        if lot.what is None:
            return is_shared or lot.main in found.measures
        is_of_kind = (
            self.within(found.what, lot.what) or is_shared and self.within(lot.what, found.what)
        )
        return is_of_kind and lot.main in found.measures

    def _is_receiving(self, lot: Draft) -> bool:
        return self.fits(lot.word, "receiving") or lot.does("state", "share", "put")

    def _is_spread(self, found: Draft, lot: Draft, per: Goods) -> bool:
        """Say whether an event takes things to the very groups that are asked about."""
        is_made_into = found.does("use") and per.noun in found.measures and lot.is_count
        is_handed = (is_made_into or found.does("share", "put", "gives")) and self._is_receiving(
            lot
        )
        if found.is_count or not (is_handed or predicate(found) == predicate(lot)):
            return False
        if per.kind is None:
            return per.measure in found.measures
        is_theirs = noun_in(found, "who") == per.noun and found.does("sell", "give")
        if is_theirs and lot.does("state", "gains") and "to" not in found.slots:
            return False  # what they sell or give away does not come to them
        ends = [found.slots[slot] for slot in ("to", "where", "for", "who") if slot in found.slots]
        nouns = [end.noun for end in ends if end.noun and end.sort is not Sort.PERSON]
        nouns += filter(self.is_container, found.measures)
        is_named = any(self.within(Thing(noun=noun), Thing(noun=per.kind.noun)) for noun in nouns)
        return is_named or found.does("share") and "to" not in found.slots

    def _groups_of(self, spread: Draft, per: Goods) -> Amount | None:
        """Return the number of groups, if the event that shares things out tells all of it."""
        sharers = {member.sort for member in spread.who.members} if spread.who else set()
        if {Sort.PERSON, Sort.GROUP} <= sharers and "to" not in spread.slots:
            if everyone := per.kind and self.references.party(spread, per.kind):
                return self.story.result("sum", spread.span, "people", left=everyone)
            raise unsupported("a share among a person and a group", spread.span)
        if "by" in spread.slots:
            raise ambiguous("things that are sorted may not be shared equally", spread.span)
        kind = per.kind and Thing(noun=per.kind.noun)
        sizes = [
            name
            for name in spread.measures
            if name == measure_name(per)
            or self.is_container(name)
            and self.within(Thing(noun=name), kind)
        ]
        if len(sizes) != 1:
            return None
        is_receiver = noun_in(spread, "to") == sizes[0]
        if per.kind and not is_receiver and self.references.has_companion(per.kind, sizes):
            return None
        return spread.amount(sizes[0])

    def _total(self, lot: Draft, per: Goods, told: list[Draft], is_subject: bool) -> Amount | None:
        """Return what is divided if no event shares it out: the total of a verb, or a stock."""
        if lot.what is None and per.kind and not all(self._is_of(t, per.kind) for t in told):
            return None
        if self._is_a_split_bill(lot, told):
            return self.costs.paid({}, lot.span)
        if same := self._by_its_verb(lot, told, is_subject):
            return self.references.total_of(lot.copy(mode=same[0].mode, measures=lot.measures))
        if lot.does("loses") and any(t.is_count and t.marked(*LATEST) for t in told):
            return self.references.total_of(lot.copy(mode=Mode.ACTUAL, measures=lot.measures))
        is_had = self._is_receiving(lot) and self._is_for_them(lot, per, told)
        is_there = is_had and self._is_there(lot, per, told, is_subject)
        return self._stock(lot, per, told) if is_there else None

    def _by_its_verb(self, lot: Draft, told: list[Draft], is_subject: bool) -> list[Draft]:
        """Return the events with a question's verb. What one person does is not done by each."""
        same = [t for t in told if t.frame == lot.frame and lot.verb in ("", t.verb)]
        same = [found for found in same if not found.is_count]
        if lot.who is None and self._is_receiving(lot):
            return [found for found in same if not _is_persons(found)]
        return [] if lot.who is None and is_subject and any(map(_is_persons, same)) else same

    def _is_a_split_bill(self, lot: Draft, told: list[Draft]) -> bool:
        """Say whether each pays a share of purchases whose cost they are said to split."""
        buyers = {t.who for t in self.story.told if t.does("buy") and t.mode is Mode.ACTUAL}
        is_split = "all_shared" in self.story.assumptions
        return lot.what == MONEY and lot.does("pay") and len(buyers) == 1 and is_split and not told

    def _is_there(self, lot: Draft, per: Goods, told: list[Draft], is_subject: bool) -> bool:
        """Say whether a stock is there to be shared: not gone, kept, or shared in another way."""
        is_their_gain = any(t.does("gains") and noun_in(t, "who") == per.noun for t in told)
        is_drawn_on = lot.does("need") or lot.does("loses") and lot.mode is Mode.ACTUAL
        if is_drawn_on and is_subject and is_their_gain:
            return False  # they need not eat all that they picked
        is_gone = told and all(self._is_gone(found, per) for found in told)
        is_dealt = any(t.does("share") for t in self.story.told)
        return not (is_gone or is_dealt or self._is_kept(lot, per, told))

    def _stock(self, lot: Draft, per: Goods, told: list[Draft]) -> Amount:
        """Return the stock to be shared. If it goes into things, it is that before then."""
        story = self.story
        made = [t for t in story.told if t.does("make") and t.is_numbered_in(COUNT)]
        made = [t for t in made if self.within(t.what, per.kind)]
        is_last = len(made) == 1 and all(found.at < made[0].at for found in told)
        is_used = (
            "all_shared" in story.assumptions or lot.does("need", "use") and lot.marked(Mark.PAST)
        )
        at = story.before(made[0]) if is_last and is_used else None
        return self.references.all_of(lot.what, lot.main, lot.span, at, lot.who)

    def _is_for_them(self, lot: Draft, per: Goods, told: list[Draft]) -> bool:
        """Say whether the text gives a reason to spread a stock over some groups."""
        story = self.story
        is_meant = lot.mode is not Mode.ACTUAL or lot.marked(Mark.EQUAL, Mark.AVERAGE, *AHEAD)
        if is_meant or "all_shared" in story.assumptions or per.kind is None:
            return True
        groups = self.references.mentions(per.kind, COUNT)
        things = [value for found in (*told, *groups) for value in found.slots.values()]
        things += [thing for n, thing in story.cited if any(t.sentence == n for t in told)]
        is_placed = any(per.noun in found.measures for found in told) or any(
            thing.noun == per.noun and all(thing is not t.what for t in groups) for thing in things
        )
        is_filled = any(lot.noun in (t.noun, *t.what.modifiers) for t in groups if t.what)
        return is_placed or is_filled or self.fits(per.noun, "holding")

    def _is_gone(self, told: Draft, per: Goods) -> bool:
        """Say whether things were sold, eaten or lost, and not to or for the groups."""
        ends = {noun_in(told, slot) for slot in ("to", "for", "where", "from")} - {""}
        is_among_them = per.noun in told.measures and noun_in(told, "who") != per.noun
        is_aimed = ends or is_among_them or told.verb == "use"
        is_lost = told.is_change and told.does("sell", "use")
        return is_lost and not (is_aimed or "all_shared" in self.story.assumptions)

    def _is_of(self, told: Draft, groups: Thing) -> bool:
        """Say whether a time or a weight is told of the groups, and of nothing besides."""
        things = [told.slots[slot] for slot in ("what", "for") if slot in told.slots]
        is_read = told.does("event", "state") and not told.does("attribute")
        return is_read and all(self.within(thing, groups) for thing in things)

    def _is_kept(self, lot: Draft, per: Goods, told: list[Draft]) -> bool:
        """Say whether the things are one person's, and the question is of what others have."""
        is_people = per.kind is not None and self.lexicon.nouns.is_person(per.kind.noun)
        is_had = lot.does("state") and not lot.marked(Mark.EQUAL)
        return is_people and is_had and any(t.is_count and t.who and t.who.name for t in told)
