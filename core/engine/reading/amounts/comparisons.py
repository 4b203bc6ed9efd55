"""Ties two amounts together: "3 more than", "twice as many", equations and ratios."""

from core.common.errors import Code, MisreadingError, Refusal, Span, ambiguous, unsupported
from core.engine.model.forms import Amount, Thing
from core.engine.model.statements import Comparison, Fact, Number, Phrase, revised
from core.engine.reading.amounts.comparatives import Comparatives, is_remark
from core.engine.reading.amounts.rivals import Rivals
from core.engine.reading.amounts.terms import Terms
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft, predicate
from core.engine.reading.marks import LATEST, Mark
from core.engine.reading.phrases import (
    asking,
    dropping,
    has_mark,
    listed,
    phrase_in,
    replaced,
    role,
    role_phrases,
)
from core.engine.reading.reference.contrasts import oppose

_SETTING = ("who", "where", "when")
_SEQUELS = (Mark.LATER, Mark.LISTED, Mark.JOINED, Mark.ALSO, Mark.AGAIN)


def _summands(standard: Fact, compared: Fact) -> list[Fact]:
    """Return a description for each member of the list in "as many as cats and dogs combined"."""
    own = (compared.thing, *role_phrases(compared))
    for phrase in (standard.thing, *role_phrases(standard)):
        if phrase and phrase.others and not any(p and p.span == phrase.span for p in own):
            return [
                replaced(standard, phrase, asking(p) if phrase is standard.thing else p)
                for p in listed(phrase)
            ]
    return [standard]


class Comparisons(Component):
    """Adds the relations for comparisons, equations and ratios, told or asked."""

    def __init__(self, terms: Terms) -> None:
        super().__init__(terms.lots)
        self.terms, self.amounts = terms, terms.amounts
        self.comparatives = Comparatives(terms.attributes)
        self.rivals = Rivals(self.amounts)
        self.last: Fact | None = None  # the clause before the one being read
        self.strangers: list[tuple[Thing, Span]] = []  # who is named only after "than"

    def stranger(self) -> Refusal | None:
        """Return the refusal that fits an open answer, if someone is named only after "than"."""
        for who, span in self.strangers:
            if who not in self.entities.introduced:
                message = f"{who.name} is compared, but was never introduced"
                return Refusal(Code.UNDEFINED_ENTITY, message, span)
        return None

    def read(self, comparison: Comparison) -> None:
        """Tie the two amounts of a comparison that the story tells."""
        self._tie(*self._sides(comparison), comparison)

    def read_clause(self, fact: Fact, phrase: Phrase) -> None:
        """Read a clause in which a phrase compares."""
        is_size = phrase.attribute or phrase.of and self.is_attribute(phrase.of.noun)
        is_that = fact.subject is not None and fact.subject.pronoun == "that"
        if is_remark(fact) and phrase is fact.thing and (is_that or not is_size):
            self._remark(fact, phrase)
        else:
            self.read(self.comparatives.read(fact, phrase))

    def _remark(self, fact: Fact, phrase: Phrase) -> None:
        """Read "that is 3 more than Bo has" as the last clause again, with this for its amount."""
        last, amount, told = self._antecedent(fact.span)
        if not (phrase.noun or phrase.of or phrase.attribute):
            phrase = revised(phrase, noun=amount.noun, of=amount.of, modifiers=amount.modifiers)
            phrase = revised(phrase, attribute=amount.attribute, plural=True)
        again = replaced(revised(last, roles=(*last.roles, *fact.roles)), amount, phrase)
        comparison = self.comparatives.read(revised(again, span=fact.span), phrase)
        if comparison.right is None or has_mark(fact, Mark.NOT):
            raise unsupported("this comparison", fact.span)
        if told.does("attribute"):
            self.read(comparison)
        else:
            self._tie(
                told.amount(),
                self._standard(comparison.left, comparison.right, told.amount()),
                comparison,
            )

    def _antecedent(self, span: Span) -> tuple[Fact, Phrase, Draft]:
        """Return the clause, the phrase and the lot of the one amount that "that" refers to."""
        last = self.last or Fact(span)
        amount = next((p for p in (last.thing, last.subject) if p and p.number), None)
        told = next((lot for lot in self.story.told[-1:] if lot.is_numbered), None)
        if not (amount and told) or last.per or amount.marks:
            raise unsupported("what 'that' refers to", span)
        numbers = [found for found in told.measures.values() if found.span]
        is_several = len(numbers) > 1 and "attribute" not in self.traits(last)
        if is_several or amount.of and amount.of.number or told.marked(Mark.LISTED):
            raise ambiguous("the text does not say which amount 'that' is", span)
        return last, amount, told

    def asked(self, comparison: Comparison) -> Amount:
        """Return the gap or the factor that a question asks for."""
        story, span = self.story, comparison.span
        left, right = self._sides(comparison)
        if comparison.direction == "times":
            factor = story.unknown(span, "")
            story.relate("times", span, left=left, right=right, by=factor)
            return factor
        unit = self.gap_unit(comparison.gap or Phrase(), story.unit_of(left))
        if comparison.direction == "either":
            return story.result("difference", span, unit, left=left, right=right)
        gap = story.unknown(span, unit)
        self._differ(left, right, gap, comparison)
        return gap

    def _sides(self, comparison: Comparison) -> tuple[Amount, Amount]:
        """Return the two amounts. Without "than", the other is the story's one rival."""
        ours, theirs, span = comparison.left, comparison.right, comparison.span
        if comparison.direction == "either" and theirs is None:
            return self._of_a_pair(ours)
        left = self.amounts.of(ours)
        if theirs is None:
            right = self.rivals.standard(left, span, is_factor=comparison.gap is None)
        else:
            right = self._standard(ours, theirs, left)
            self._contrast(left, right)
        if len(lots := self._lots(left, right)) == 2 and not lots[0].asked:
            self._check_no_share(lots[0], lots[1], comparison)
            self._share_setting(*lots)
            self._put_in_order(*lots, is_told=theirs is None)
        self._check_distinct(left, right)
        is_counted = any(
            p and self.fits(p.noun, "coin")
            for p in (ours.thing, ours.subject, theirs and theirs.thing)
        )
        return left, self._in_like_coins(left, right) if is_counted else right

    def _in_like_coins(self, left: Amount, right: Amount) -> Amount:
        """Return as many dimes as there are nickels: "2 more dimes" is not of their worth."""
        story, lots = self.story, self._lots(left, right)
        if len({lot.noun for lot in lots}) < 2:
            return right
        if not all(self.fits(lot.noun, "coin") and lot.noun in self.units.by_word for lot in lots):
            raise unsupported("a comparison of coins with other things", lots[0].span)
        span, (ours, theirs) = lots[0].span, (self.units.plural(lot.noun) for lot in lots)
        many = story.result("quotient", span, "", left=right, right=story.constant(1, span, theirs))
        return story.result("product", span, ours, left=story.constant(1, span, ours), right=many)

    def _standard(self, ours: Fact, theirs: Fact, left: Amount) -> Amount:
        """Return the amount after "than". It leaves the pronouns to come as they were."""
        entities, who, span = self.entities, theirs.subject or Phrase(), theirs.span
        if theirs.thing is None and who.number and theirs.verb == "be":
            return self.story.number(who.number, self.gap_unit(who, self.story.unit_of(left)))
        is_new, subjects = who.name and who.name not in entities.names, entities.subjects[-1:]
        is_other = who.pronoun not in ("", ours.subject and ours.subject.pronoun)
        if is_other and subjects and (theirs.verb, theirs.roles) == (ours.verb, ours.roles):
            entities.subjects.append(entities.resolve(who, subjects[0]))  # "than he" is another
        depth = len(entities.subjects)
        parts = [self.amounts.of(part) for part in _summands(theirs, ours)]
        self.rivals.standards.update(self._lots(*parts))
        if is_new and who.name in entities.names:
            self.strangers.append((entities.names[who.name], who.span))
            entities.introduced.discard(entities.names[who.name])
        entities.compared += entities.subjects[depth:]
        entities.subjects[depth:] = subjects
        if len(parts) == 1:
            return parts[0]
        return self.story.result("sum", span, self.story.unit_of(parts[0]), left=parts)

    def _check_no_share(self, left: Draft, right: Draft, comparison: Comparison) -> None:
        """Refuse "he spent half of that on rides", if it may be some of what he just spent."""
        factor = comparison.factor.value if comparison.factor and not comparison.gap else 100
        is_share = left.marked(Mark.THAT) and factor < (100 if comparison.is_percent else 1)
        is_apart = any(self.apart(v, right.slots.get(s)) for s, v in left.slots.items())
        if is_share and predicate(left) == predicate(right) and not is_apart:
            raise ambiguous("this may be a part of that amount, or come on top of it", left.span)

    def _share_setting(self, left: Draft, right: Draft) -> None:
        """Give two sorts that are compared the holder and the place told of the second."""
        told = [lot for lot in self.rivals.earlier(left) if lot.what == right.what]
        if len(told) != 1 or left.what == right.what or predicate(told[0]) != predicate(right):
            return
        is_alike = left.slots | {"what": Thing()} == right.slots | {"what": Thing()}
        setting = {s: v for s, v in told[0].slots.items() if s in _SETTING and s not in right.slots}
        if is_alike and setting and right.slots.items() <= told[0].slots.items():
            self.story.assume("same_setting", left.span)
            left.slots |= setting
            right.slots |= setting

    def _put_in_order(self, left: Draft, right: Draft, *, is_told: bool) -> None:
        """Put an event after the amount that it is measured by, and keep it out of that."""
        if left.is_count or right.marked(*LATEST):
            return
        is_apart = any(self.apart(v, right.slots.get(s)) for s, v in left.slots.items())
        is_dated = len({t.slots.get("when") for t in (left, right)} - {None}) == 2
        if is_dated and not (is_apart or right.is_count or left.marked(*_SEQUELS)):
            return  # the week may take in Monday
        is_next = is_told or left.marked(*_SEQUELS) and not left.marked(Mark.TOTAL)
        if right.is_count or is_next and not is_apart:
            left.at = self.story.moment()
        if is_next and not (is_apart or right.is_count or left.marked(Mark.TOTAL)):
            left.whole, left.further, left.marks = False, True, left.marks | {Mark.AGAIN}

    def _of_a_pair(self, fact: Fact) -> tuple[Amount, Amount]:
        """Return the length of each, for "the difference in length between the two ropes"."""
        assert fact.subject and fact.thing
        pair, name = self.entities.subject(fact.subject).members, fact.thing.attribute
        if len(pair) != 2:
            raise unsupported("which two are compared", fact.span)
        first, second = (self.amounts.attribute_of(one, name, Fact(fact.span)) for one in pair)
        if fact.subject.number:
            self.story.tally(fact.subject.number, [first, second])
        return first, second

    def _check_distinct(self, left: Amount, right: Amount) -> None:
        """Refuse two amounts that are one stock: a stock knows no origin or purpose."""
        counts = [lot for lot in self._lots(left, right) if lot.is_count]
        for slot in ("for", "to", "doing") if len(counts) == 2 else ():
            values = {lot.slots.get(slot) for lot in counts}
            is_one = len({(lot.what, lot.who, lot.slots.get("where")) for lot in counts}) == 1
            if is_one and len(values) == 2:
                raise unsupported("a comparison of two parts of one stock", counts[0].span)

    def _lots(self, *amounts: Amount) -> list[Draft]:
        facts = [self.story.facts[amount.fact] for amount in amounts]
        return [fact for fact in facts if isinstance(fact, Draft)]

    def _contrast(self, left: Amount, right: Amount) -> None:
        """Note that what is compared is not the same: "more regular sodas than diet sodas"."""
        if len(lots := self._lots(left, right)) == 2:
            oppose(self.story, lots[0].what, lots[1].what)
            self._check_time(*lots)

    def _check_time(self, left: Draft, right: Draft) -> None:
        """Refuse "on Tuesday Bo found twice as many as Ann" if hers were of another day."""
        when = right.slots.get("when")
        if when is None or when != left.slots.get("when") or right.is_count or right.asked:
            return
        self.story.budget.spend(len(self.story.told))
        times = [
            told.slots.get("when")
            for told in self.story.told
            if told.is_numbered and (told.who, told.frame) == (right.who, right.frame)
        ]
        if left.who != right.who and times and when not in times:
            raise ambiguous("this may be compared with what was done at another time", right.span)

    def _tie(self, left: Amount, right: Amount, comparison: Comparison) -> None:
        """Relate two amounts by a comparison's factor, its gap, or both."""
        story, gap, span = self.story, comparison.gap, comparison.span
        unit, factor = story.unit_of(left), comparison.factor
        self._check_two(self._lots(left, right), comparison)
        by = factor and story.number(factor, "percent" if comparison.is_percent else "")
        if gap:
            right = story.result("product", span, unit, left=right, right=by) if by else right
            self._differ(left, right, self._gap(gap, right, unit, span), comparison)
        elif by:
            story.relate("times", span, left=left, right=right, by=by)
        else:
            story.equate(left, right, span)

    def _check_two(self, lots: list[Draft], comparison: Comparison) -> None:
        """Refuse two sides that describe the same events, or the same rate. Only 0 would fit."""
        ours, theirs = comparison.left, comparison.right
        are_rates = ours.per and theirs and ours.per == theirs.per
        events = [
            (t.slots, t.verb, t.mode) for t in lots if are_rates or t.whole and not t.is_count
        ]
        if len(events) == 2 and events[0] == events[1]:
            raise unsupported("a comparison of an amount with itself", comparison.span)

    def _gap(self, gap: Phrase, standard: Amount, unit: str, span: Span) -> Amount:
        """Return the amount of "3 more", "20% more", "a foot longer" or a bare "more"."""
        story, number = self.story, gap.number
        if number and (gap.noun == "percent" or Mark.BY_PERCENT in gap.marks):
            return story.result(
                "product", span, unit, left=standard, right=story.number(number, "percent")
            )
        if number and number.value < 1 and not self.measure(gap):
            if not gap.plural or self.fits(gap.noun, "divisible"):
                raise unsupported("a fraction as the gap of a comparison", gap.span)
            return story.result("product", span, unit, left=standard, right=story.number(number))
        if number:
            return story.number(number, self.gap_unit(gap, unit))
        if gap.determiner == "a" and self.measure(gap):
            return story.constant(1, span, self.gap_unit(gap, unit))
        story.vague.add(some := story.unknown(span, unit))
        return some

    def _differ(self, left: Amount, right: Amount, by: Amount, comparison: Comparison) -> None:
        more, fewer = (left, right) if comparison.direction == "more" else (right, left)
        self.story.relate("more", comparison.span, left=more, right=fewer, by=by)

    def gap_unit(self, gap: Phrase, unit: str) -> str:
        """Return a gap's unit. That of "$2 more" between two prices is dollars for each."""
        top, per, bottom = unit.partition(" per ")
        return self.unit(gap, top) + per + bottom

    def equation(self, fact: Fact, subject: Phrase, thing: Phrase) -> None:
        """Read "the sum of their ages is 27"."""
        if has_mark(fact, Mark.NOT, Mark.PLAN, Mark.MUST, Mark.CAN):
            raise unsupported("an equation that is not plainly stated", fact.span)
        if Mark.LISTED in fact.marks and not (thing.number or thing.factor or thing.determiner):
            raise MisreadingError("this is a part of the amount before it", thing.span)
        left, standard = self.terms.of(subject, fact), role(fact, "than")
        unit = self.story.unit_of(left)
        if thing.number and not (standard or thing.of or thing.marks or thing.noun == "percent"):
            if thing.noun and not self.unit(thing) and self.units.counted(thing.noun) != unit:
                raise unsupported("this amount in an equation", thing.span)
            right = self.story.number(
                thing.number, self.gap_unit(thing, unit), signed=unit in ("", "degrees")
            )
        else:
            compared = revised(thing, roles=(standard,)) if standard else thing
            right = self.terms.of(compared, revised(fact, roles=()), unit)
        self.story.equate(left, right, fact.span)

    def ratio(self, fact: Fact, numbers: Phrase) -> None:
        """Read "the ratio of cats to dogs is 2:3"."""
        subject = fact.subject or Phrase()
        second = phrase_in(subject, "to")
        if not (subject.of and second and numbers.number and numbers.size and numbers.size.number):
            raise unsupported("this ratio", fact.span)
        described = dropping(revised(fact, roles=(*subject.roles, *fact.roles)), second)
        left, right = (self.terms.of(phrase, described) for phrase in (subject.of, second))
        if any(self.fits(lot.noun, "coin") for lot in self._lots(left, right)):
            raise unsupported("a ratio of two sorts of coin", fact.span)
        self._contrast(left, right)
        self._in_proportion([(left, numbers.number), (right, numbers.size.number)], fact.span)

    def for_every(self, fact: Fact, *phrases: Phrase) -> None:
        """Read "there are 2 boys for every 3 girls"."""
        bare = revised(dropping(fact, "that"), per=None)
        sides = [
            (
                self.amounts.of(revised(bare, thing=asking(phrase, number=None, roles=()))),
                phrase.number,
            )
            for phrase in phrases
            if phrase.number
        ]
        self._in_proportion(sides, fact.span)

    def _in_proportion(self, sides: list[tuple[Amount, Number]], span: Span) -> None:
        """Make each amount a multiple of one share."""
        share = self.story.unknown(span, self.story.unit_of(sides[0][0]))
        for amount, number in sides:
            self.story.relate("times", span, left=amount, right=share, by=self.story.number(number))
