"""Ties two amounts together: "3 more than", "twice as many", equations and ratios."""

from core.common.errors import Code, Refusal, Span, ambiguous, unsupported
from core.engine.model.forms import CIRCUMSTANCES, COUNT, Amount, Thing
from core.engine.model.statements import Comparison, Fact, Number, Phrase, revised
from core.engine.reading.amounts.comparatives import Comparatives
from core.engine.reading.amounts.terms import Terms
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft, predicate
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import asking, dropping, has_mark, phrase_in, role
from core.engine.reading.reference.contrasts import oppose
from core.engine.wording import named


class Comparisons(Component):
    """Adds the relations for comparisons, equations and ratios, told or asked."""

    def __init__(self, terms: Terms) -> None:
        super().__init__(terms.lots)
        self.terms, self.amounts = terms, terms.amounts
        self.comparatives = Comparatives(terms.attributes)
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
        subject = fact.subject if fact.verb == "be" else None
        if subject and (
            subject.pronoun == "that" or Mark.RELATIVE in fact.marks and not phrase.attribute
        ):
            self._with_the_last(fact, phrase)
        else:
            self.read(self.comparatives.read(fact, phrase))

    def _with_the_last(self, fact: Fact, phrase: Phrase) -> None:
        """Read "that is 3 more than Bo has", which compares the last amount that was told."""
        last, standard = self.story.told[-1] if self.story.told else None, role(fact, "than")
        if not (last and standard and last.who and last.is_numbered):
            raise unsupported("what 'that' refers to", fact.span)
        clause = standard.clauses[0] if standard.clauses else Fact(verb="")
        who = standard.phrase or clause.subject
        if not (who or clause.roles) or clause.verb not in ("", last.word):
            raise unsupported("this comparison", fact.span)
        other = last.copy(span=fact.span, slots={})
        for found in clause.roles:
            self.lots.roles.read(found, other)
        if other.measures or other.slots.keys() - last.slots.keys():
            raise unsupported("this comparison", fact.span)
        if who:
            other.slots["who"] = self.entities.resolve(who, None if clause.roles else last.who)
        other.slots = last.slots | other.slots
        comparison = self.comparatives.read(revised(fact, roles=()), phrase)
        self._tie(last.amount(), self.amounts.total_of(other), comparison)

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
        entities, ours, theirs = self.entities, comparison.left, comparison.right
        if comparison.direction == "either" and theirs is None:
            return self._of_a_pair(ours)
        left = self.amounts.of(ours)
        if theirs is None:
            return self._distinct(left, self._rival(left, comparison.span))
        standard, subjects = theirs.subject or Phrase(), entities.subjects[-1:]
        is_new = standard.name and standard.name not in entities.names
        is_other = standard.pronoun not in ("", ours.subject and ours.subject.pronoun)
        if is_other and subjects and (theirs.verb, theirs.roles) == (ours.verb, ours.roles):
            # The "he" of "than he" is not the subject.
            entities.subjects.append(entities.resolve(standard, subjects[0]))
        depth = len(entities.subjects)
        right = self.amounts.of(theirs)
        if is_new and standard.name in entities.names:
            self.strangers.append((entities.names[standard.name], standard.span))
            entities.introduced.discard(entities.names[standard.name])
        entities.subjects[depth:] = subjects
        self._contrast(left, right)
        return self._distinct(left, right)

    def _of_a_pair(self, fact: Fact) -> tuple[Amount, Amount]:
        """Return the length of each, for "the difference in length between the two ropes"."""
        assert fact.subject and fact.thing
        pair, name = self.entities.subject(fact.subject).members, fact.thing.attribute
        if len(pair) != 2:
            raise unsupported("which two are compared", fact.span)
        first, second = (self.amounts.attribute_of(one, name, (), fact.span) for one in pair)
        if fact.subject.number:
            self.story.tally(fact.subject.number, [first, second])
        return first, second

    def _distinct(self, left: Amount, right: Amount) -> tuple[Amount, Amount]:
        """Return two amounts, unless they are one stock: a stock knows no origin or purpose."""
        counts = [lot for lot in self._lots(left, right) if lot.is_count]
        for slot in ("for", "to", "doing") if len(counts) == 2 else ():
            values = {lot.slots.get(slot) for lot in counts}
            is_one = len({(lot.what, lot.who, lot.slots.get("where")) for lot in counts}) == 1
            if is_one and len(values) == 2:
                raise unsupported("a comparison of two parts of one stock", counts[0].span)
        return left, right

    def _lots(self, *amounts: Amount) -> list[Draft]:
        facts = [self.story.facts[amount.fact] for amount in amounts]
        return [fact for fact in facts if isinstance(fact, Draft)]

    def _contrast(self, left: Amount, right: Amount) -> None:
        """Note that what is compared is not the same: "more regular sodas than diet sodas"."""
        if len(lots := self._lots(left, right)) == 2:
            nouns = {lot.what.noun for lot in lots if lot.what}
            if len(nouns) > 1 and any(self.fits(noun, "coin") for noun in nouns):
                raise unsupported("a comparison of the numbers of two sorts of coin", lots[0].span)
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

    def rivals(self, lot: Draft) -> list[tuple[str, Thing]]:
        """Return the one slot of each told lot that differs from this one in no other."""
        found = []
        self.story.budget.spend(len(self.story.told))
        for told in self.story.told:
            is_alike = (told.frame, told.mode) == (lot.frame, lot.mode) and lot.verb in (
                "",
                told.verb,
            )
            if is_alike and told is not lot and lot.main in told.measures:
                differing = [
                    (s, v)
                    for s, v in told.slots.items()
                    if s in lot.slots and self.apart(v, lot.slots[s])
                ]
                found += differing if len(differing) == 1 else []
        return list(dict.fromkeys(found))

    def _rival(self, left: Amount, span: Span) -> Amount:
        """Return what a comparison without "than" is with: a lot that differs in one slot."""
        lots = self._lots(left)
        rivals = self.rivals(lots[0]) if lots else []
        only = None if rivals else self._only_other(lots[0]) if lots else self._only_price(left)
        if not (rivals or only):
            raise ambiguous("the text does not say what this is compared with", span)
        self.story.assume("only_kind", span)
        if only:
            return only
        slot, value = self.story.choose(rivals, span, lambda r: f"compared with {named(r[1])}")
        other = lots[0].copy()
        other.slots[slot] = value
        for told in self.story.told if slot == "who" else ():
            is_rivals = told.who == value and told.frame == other.frame and told.is_numbered
            if is_rivals and not all(
                s == "what" or self.within(told.slots.get(s), v) for s, v in other.slots.items()
            ):
                raise ambiguous("this may or may not be part of what is compared", told.span)
        return self.amounts.total_of(other)

    def _only_price(self, own: Amount) -> Amount | None:
        """Return the one price that the story has besides another."""
        prices = [rate.number for rate in self.amounts.rates.prices.values()]
        others = [price for price in prices if price != own]
        return others[0] if len(others) == 1 and own in prices else None

    def _only_other(self, lot: Draft) -> Amount | None:
        """Return the one earlier amount that is like a lot's, and set the two apart."""
        story = self.story
        told = [t for t in story.told if t is not lot and t.has_amount and lot.main in t.measures]
        told = [t for t in told if t.mode is lot.mode and t.of is None]
        sizes = [
            t
            for t in told
            if t.does("attribute") and t.slots.get("holder") == lot.slots.get("holder")
        ]
        if lot.asked and lot.marked(Mark.NOW) and len(sizes) == len(told) == 2:
            return sizes[0].amount() if sizes[0].what == sizes[1].what == lot.what else None
        if len(told) != 1 or lot.asked or lot.is_count or told[0].marked(Mark.RATE):
            return None
        (other,) = told
        slots = [slot for slot in CIRCUMSTANCES if lot.slots.get(slot) != other.slots.get(slot)]
        pairs = [(lot.slots.get(slot), other.slots.get(slot)) for slot in slots]
        if other.who != lot.who or self.apart(other.what, lot.what) and lot.main == COUNT:
            return None
        if any(self.within(*pair) or self.within(*pair[::-1]) for pair in pairs):
            return None
        is_other = any(all(pair) for pair in pairs) or predicate(other) != predicate(lot)
        if (
            not (is_other or lot.marked(Mark.LATER))
            or other.frame != lot.frame
            and lot.main == COUNT
        ):
            return None
        lot.whole, lot.further = False, True
        return other.amount(lot.main)

    def _tie(self, left: Amount, right: Amount, comparison: Comparison) -> None:
        """Relate two amounts by a comparison's factor, its gap, or both."""
        story, gap, span = self.story, comparison.gap, comparison.span
        unit = story.unit_of(left)
        if comparison.factor and gap is None:
            events = [(t.slots, t.verb, t.mode) for t in self._lots(left, right) if not t.is_count]
            if len(events) == 2 and events[0] == events[1]:
                raise unsupported("a comparison of an amount with itself", span)
            story.relate("times", span, left=left, right=right, by=story.number(comparison.factor))
        elif gap is None:
            story.equate(left, right, span)
        else:
            if comparison.factor:
                right = story.result(
                    "product", span, unit, left=right, right=story.number(comparison.factor)
                )
            self._differ(left, right, self._gap(gap, right, unit, span), comparison)

    def _gap(self, gap: Phrase, standard: Amount, unit: str, span: Span) -> Amount:
        """Return the amount of "3 more", "20% more", "a foot longer" or a bare "more"."""
        story, number = self.story, gap.number
        if number and (gap.noun == "percent" or Mark.BY_PERCENT in gap.marks):
            return story.result(
                "product", span, unit, left=standard, right=story.number(number, "percent")
            )
        if number and number.value < 1 and not self.measure(gap):
            raise unsupported("a fraction as the gap of a comparison", gap.span)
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
