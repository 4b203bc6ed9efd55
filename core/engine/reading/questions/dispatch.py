"""Tells what sort of question is asked, and returns its amount and its unit."""

from core.common.errors import unsupported
from core.engine.model.forms import COUNT, Amount
from core.engine.model.statements import Fact, Phrase, Role, revised
from core.engine.reading.amounts.comparisons import Comparisons
from core.engine.reading.amounts.parts import Parts
from core.engine.reading.component import Component
from core.engine.reading.draft import noun_in
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    dropping,
    each_of,
    has_mark,
    is_any,
    is_asked,
    is_definite,
    replaced,
    role,
    role_phrases,
    without,
)
from core.engine.reading.questions.payments import Payments
from core.engine.reading.questions.totals import TotalQuestions
from core.engine.reading.rates.statements import RateReader


class QuestionReader(Component):
    """Reads the question, by handing it to whichever reader knows its sort."""

    def __init__(self, comparisons: Comparisons, parts: Parts, rate_reader: RateReader) -> None:
        super().__init__(comparisons.lots)
        self.comparisons, self.parts, self.rate_reader = comparisons, parts, rate_reader
        self.terms, self.amounts = comparisons.terms, comparisons.amounts
        self.references = self.amounts.references
        self.totals, self.payments = TotalQuestions(self.amounts, parts), Payments(self.amounts)

    def read(self, fact: Fact) -> tuple[Amount, str]:
        """Return the amount that is asked for, and the unit in which it is wanted."""
        self.amounts.described = lambda side: self.totals.of(side, side.thing or Phrase())
        roles = (*fact.roles, *(fact.subject.roles if fact.subject else ()))
        named = next((found.phrase for found in roles if self._names_unit(found)), None)
        fact = dropping(fact, named)
        if named and fact.subject and fact.subject.roles:  # "its perimeter in inches"
            fact = replaced(fact, fact.subject, dropping(fact.subject, named))
        phrases = (fact.thing, fact.subject, *role_phrases(fact))
        asked = next(filter(is_asked, phrases), None)
        if asked and asked.size and asked.size.number:  # "how many 5 dollar games"
            bare = revised(asked, size=None)
            each, verb = each_of(bare), "cost" if self.measure(asked.size) == "money" else "hold"
            self.rate_reader.read(Fact(asked.span, each, verb, asked.size, (), each, (Mark.CAN,)))
            fact, asked = replaced(fact, asked, bare), bare
        if asked:
            amount = self._in_whole_ones(self._amount(fact, asked), asked)
        elif fact.subject and Mark.WHAT in fact.marks:
            amount = self.terms.of(fact.subject, fact)
        else:
            raise unsupported("this question", fact.span)
        if self.units.measure(self.story.unit_of(amount)) == "money":
            self.payments.check()
        return amount, self._unit(amount, named or asked or Phrase())

    def _names_unit(self, found: Role) -> bool:
        unit = found.phrase if found.name in ("unit", "in") else None
        return bool(unit and self.unit(unit) and not (unit.number or unit.determiner))

    def _unit(self, amount: Amount, wanted: Phrase) -> str:
        """Return the answer's unit. Each boat costs 7 dollars, and not 7 dollars a boat."""
        top, _, bottom = self.story.unit_of(amount).partition(" per ")
        if Mark.DOZEN in wanted.marks:
            return "dozen"
        top = top if Mark.AS in wanted.marks else self.unit(wanted, top)
        return f"{top} per {bottom}" if bottom in self.units.by_word else top

    def _in_whole_ones(self, amount: Amount, asked: Phrase) -> Amount:
        """Round an amount down for "how many full weeks" or "how many whole pizzas"."""
        story, span = self.story, asked.span
        is_divisible = self.unit(asked) or self.fits(asked.noun, "divisible")
        if not (is_divisible and any(self.fits(word, "filled") for word in asked.modifiers)):
            return amount
        unit = self.unit(asked, story.unit_of(amount))
        one = story.constant(1, span, unit)
        many = story.result("full", span, "", top=amount, by=one)
        return story.result("product", span, unit, left=one, right=many)

    def _amount(self, fact: Fact, asked: Phrase) -> Amount:
        """Return the amount that "how many" asks for. The particular sorts are tried first."""
        comparatives = self.comparisons.comparatives
        if Mark.ROUGHLY in asked.marks:  # some keys to these are exact, and others are rounded
            raise unsupported("an estimate", asked.span)
        if has_mark(asked, Mark.FRACTION, Mark.PERCENT):
            return self.totals.shares.share(fact, asked, self._amount)
        if asked.attribute == "speed" and not asked.marks:
            far = replaced(fact, asked, revised(asked, attribute="distance"))
            return self.terms.attributes.speed(far, fact.per)
        if comparatives.compared(fact) or Mark.MORE in asked.marks and self._has_rival(fact, asked):
            return self.comparisons.asked(comparatives.read(fact, asked))
        if self.measure(asked) == "area" and fact.subject and fact.verb == "cover":
            self.cite(fact.verb)
            return self.amounts.attribute(fact.subject, "area", revised(fact, roles=()))
        found = self._conversion(fact, asked)
        if fact.subject is asked:
            found = found or self._part(fact, asked) or self._on_the_outing(fact, asked)
        if found or fact.per:
            return found or self.amounts.of(fact)
        return self._in_any_one(fact) or self._of_a_lot(fact, asked)

    def _of_a_lot(self, fact: Fact, asked: Phrase) -> Amount:
        """Return the amount of a question that has no comparison, share or rate."""
        if fact.subject is asked and (found := self._subjects(fact, asked)):
            return found
        if asked.noun == "change":
            return self.payments.change(fact)
        if asked.noun == "profit":
            return self.payments.profit(fact)
        if fact.verb == "be" and fact.thing or "attribute" in self.traits(fact):
            return self.amounts.of(fact)
        return self.totals.of(fact, asked)

    def _in_any_one(self, fact: Fact) -> Amount | None:
        """Answer "how many are in a box?" or "in one box?" as of each one, if boxes are counted."""
        place = role(fact, "in", "on")
        if not (place and (box := place.phrase) and is_any(box)):
            return None
        if box.noun not in self.story.counted or self.measure(box):
            return None
        each = revised(box, determiner="each", number=None, roles=(Role(place.name),))
        share = self.amounts.of(revised(dropping(fact, place), per=each))
        if box.number:
            self.story.tally(box.number, [share])
        return share

    def _has_rival(self, fact: Fact, asked: Phrase) -> bool:
        """Say whether "how many more" compares, and does not ask for what is needed or possible."""
        traits = self.traits(fact)
        is_needed = Mark.MUST in fact.marks or "need" in traits
        if (asked.attribute or "attribute" in traits) and not is_needed:
            return True
        if is_needed or fact.per or has_mark(fact, Mark.CAN, Mark.ABLE):
            return False
        plain = revised(asked, marks=without(asked.marks, Mark.MORE))
        return bool(
            self.comparisons.rivals.differences(self.lots.describe(replaced(fact, asked, plain)))
        )

    def _part(self, fact: Fact, asked: Phrase) -> Amount | None:
        """Answer "how many of the fish are red?". Empty seats are those that nobody is in."""
        quality = (
            self.parts.qualities.of(fact) if fact.verb == "be" and not self.parts.pieces else None
        )
        parent = self.parts.parent(fact, asked, quality) if quality else None
        if not (quality and parent and self.fits(parent.noun, "seating")):
            return self.totals.shares.part(fact)
        self.story.cite(quality, *self.kinds.named_in(asked))
        sort = revised(asked, modifiers=quality.modifiers, noun=parent.noun, of=None)
        return self.totals.of(revised(fact, subject=None, verb="have", thing=sort), sort)

    def _conversion(self, fact: Fact, asked: Phrase) -> Amount | None:
        """Answer "how many inches are in 3 feet?"."""
        is_bare = fact.verb in ("be", "have") and not self.story.told
        given = fact.roles[0].phrase if [found.name for found in fact.roles] == ["in"] else None
        if not (is_bare and given and self.unit(given) and self.unit(asked)):
            return None
        if given.of or given.modifiers or asked.of:
            return None
        if given.number:
            return self.story.number(given.number, self.unit(given))
        return (
            self.story.constant(1, fact.span, self.unit(given)) if given.determiner == "a" else None
        )

    def _on_the_outing(self, fact: Fact, asked: Phrase) -> Amount | None:
        """Count those who fill the vans of a story as the ones who go on its trip."""
        ends = [phrase for phrase in (fact.thing, *role_phrases(fact)) if phrase]
        is_going = fact.verb.startswith("go") and Mark.NOT not in fact.marks
        is_going = is_going and not any(lot.marked(Mark.PART) for lot in self.story.told)
        if not (is_going and len(ends) == 1 and self.fits(ends[0].noun, "outing")):
            return None
        kind = self.kinds.kind(asked)
        told = self.references.mentions(kind, COUNT)
        is_going = "go" in self.story.scene  # "A class is going to the zoo. There are 20 pupils."
        if not (
            told
            and all((lot.of or is_going and len(lot.slots) == 1) and lot.is_count for lot in told)
        ):
            return None
        self.story.assume("same_setting", fact.span)
        self.cite(fact.verb, self.lots.label(ends[0]))
        return self.references.all_of(kind, COUNT, fact.span)

    def _subjects(self, fact: Fact, asked: Phrase) -> Amount | None:
        """Answer a question that counts the subject of a verb with an object."""
        story, thing, frame = self.story, fact.thing, self.lots.sense(fact).frame
        if thing is None or thing.number or "intransitive" in frame:
            return None
        if frame.name == "hold" and is_definite(thing):  # "how many boxes will hold his eggs?"
            roles, marks = (*fact.roles, Role("for", thing)), without(fact.marks, Mark.CAN)
            return self.totals.of(Fact(fact.span, None, "need", asked, roles, None, marks), asked)
        # Those who went to a concert in 8 buses are as many as the buses hold.
        lot, kind = self.lots.describe(fact), self.kinds.kind(asked)
        told = [t for t in story.told if (t.word, t.mode, t.what) == (lot.word, lot.mode, lot.what)]
        is_retold = len(told) == 1 and noun_in(told[0], "who") == kind.noun
        for rate in (
            self.amounts.rates.told if is_retold and lot.slots.keys() <= {"who", "what"} else ()
        ):
            is_size = rate.lot.word == "hold" and not (rate.is_capacity or rate.is_narrow)
            if is_size and self.within(rate.lot.what, kind) and told[0].is_numbered_in(rate.per):
                story.assume("uniform_rate", lot.span)
                self.cite(lot.word, *lot.slots.values())
                many = story.unknown(lot.span, story.usual_unit(COUNT, kind))
                story.relate(
                    "each", lot.span, top=many, per=told[0].amount(rate.per), by=rate.number
                )
                return many
        raise unsupported("a question about how many do this", lot.span)
