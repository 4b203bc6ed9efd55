"""Restates a clause in the plainer form that the reader knows."""

from collections.abc import Iterator, Sequence

from core.common.errors import MisreadingError, unsupported
from core.engine.model.forms import COUNT, DURATIONS, Amount, Sort, Thing
from core.engine.model.statements import Fact, Phrase, Role, Statement, revised
from core.engine.reading.assertions.alternations import Alternations
from core.engine.reading.assertions.sizes import SizesInPassing
from core.engine.reading.assertions.turns import Turns
from core.engine.reading.component import Component
from core.engine.reading.lots.builder import LotBuilder
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    dropping,
    each_of,
    has_mark,
    has_number,
    is_animate,
    is_any,
    is_asked,
    is_definite,
    is_each,
    is_one,
    nested,
    phrase_in,
    replaced,
    role,
    role_phrases,
    with_marks,
    without,
)
from core.engine.reading.rates.table import RateTable


def _aim(fact: Fact) -> Phrase | None:
    """Return the phrase "to buy ..." of a clause."""
    aim = phrase_in(fact, "doing")
    return aim if aim and aim.noun == "buy" else None


def _capacity(fact: Fact) -> Fact | None:
    """Read "the capacity of a tank is 32 gallons" as "a tank can hold 32 gallons"."""
    subject = fact.subject
    if not (subject and subject.noun == "capacity" and subject.of and fact.verb == "be"):
        return None
    return revised(
        fact, subject=subject.of, verb="hold", marks=(*without(fact.marks, Mark.BE), Mark.CAN)
    )


def _without_occasion(fact: Fact) -> Fact:
    """Drop the "at a time" of what something holds, since it holds them all at once."""
    if fact.per and fact.per.noun == "occasion" and not fact.per.number:
        return revised(fact, per=None)
    return dropping(fact, *(p for p in role_phrases(fact) if p.noun == "occasion" and not p.number))


class Paraphraser(Component):
    """Rewrites idioms as plain statements, before anything else reads them."""

    def __init__(self, rates: RateTable) -> None:
        super().__init__(rates.lots)
        self.rates, self.ellipses = rates, EllipsisResolver(rates.lots)
        self.turns = Turns(rates.lots)
        self.sizes = SizesInPassing(rates.lots)
        self.alternations = Alternations(rates.lots)
        self.is_spending = False  # the story tells of time as something that is spent

    def sentence(self, statements: Sequence[Statement]) -> Iterator[Statement]:
        """Yield the statements of a sentence, with each idiom put plainly."""
        is_supposing = False
        for fact in self.turns.sentence(statements):
            if not isinstance(fact, Fact):
                yield fact
                continue
            is_vague = fact.thing and not has_number(fact.thing) and Mark.PROGRESSIVE in fact.marks
            if fact.verb == "be" and Mark.IF in fact.marks and not fact.thing and _aim(fact):
                is_supposing = True  # "if you were to buy 6": the buying is the next statement
            elif Mark.ATTEMPT in fact.marks and (is_supposing or is_vague):
                meant = revised(fact, marks=without(fact.marks, Mark.ATTEMPT))
                yield meant if is_supposing else with_marks(meant, Mark.PLAN)
            else:
                sized = self.sizes.plain(fact)
                for plain in (p for told in sized for p in self.alternations.plain(told)):
                    for whole in self.ellipses.restored(plain):
                        yield from self._with_price(self._plain(whole))

    def _plain(self, fact: Fact) -> Fact:
        fact = self._sliced(self._one_of_two(fact))
        fact = self._offer(fact) or _capacity(fact) or self._occupied(fact) or fact
        fact = self._given(fact) if Mark.QUESTION in fact.marks else fact
        fact = self._lasting(fact) or fact
        if self.fits(fact.verb, "containing") and fact.subject and fact.thing:
            fact = _without_occasion(fact)
        is_told = any(lot.word == "last" and lot.is_numbered for lot in self.story.told)
        if fact.verb == "last" and fact.subject and Mark.QUESTION in fact.marks and not is_told:
            time = next(filter(is_asked, (fact.thing, *role_phrases(fact))), None)
            if time and self.fits(fact.subject.noun, "time"):
                self.cite(fact.subject.noun)
            return revised(fact, subject=None, thing=time, roles=()) if time else fact
        if spent := self._spent_on(fact):
            return spent
        return self._timed(fact) if fact.verb in ("take", "spend", "need") else fact

    def _given(self, fact: Fact) -> Fact:
        """Read a question's "for the 12 guests" as "for 12 guests", if none have been counted."""
        for phrase in role_phrases(fact):
            if (
                phrase.number
                and phrase.determiner == "the"
                and phrase.plural
                and not self.unit(phrase)
            ):
                kind = Thing(noun=self.kinds.kind(phrase).noun)
                is_known = kind.noun in self.entities.described or self.rates.references.is_told(
                    kind
                )
                if not is_known and any(rate.lot.noun == kind.noun for rate in self.rates.told):
                    fact = replaced(fact, phrase, revised(phrase, determiner=""))
        return fact

    def _spent_on(self, fact: Fact) -> Fact | None:
        """Read "spent an hour reading" as "on reading", if the question is of what was spent."""
        if fact.verb != "spend" or not (fact.thing and self._is_time(fact.thing)):
            return None
        phrases = [p for f in (fact, *self.story.questions) for p in role_phrases(f)]
        is_rate = any(p.number or is_each(p) for outer in phrases for p in nested(outer))
        if Mark.QUESTION not in fact.marks:
            self.is_spending = any(q.verb == "spend" for q in self.story.questions) and not is_rate
        return self._on_doings(fact) if self.is_spending else None

    def _on_doings(self, fact: Fact) -> Fact:
        """Put each doing of a clause as a noun. To work on something is to spend time on it."""
        roles = []
        for found in fact.roles:
            doing = found.phrase
            if found.name == "doing" and doing and Mark.DOING in doing.marks:
                forms = self.lexicon.verbs.forms(doing.noun.split()[0])
                gerunds = [w for w, form in forms if form == "GERUND" and w in self.story.text]
                self.cite(doing.noun)
                if doing.noun == "work" and len(doing.roles) == 1 and not doing.of:
                    found = doing.roles[0]
                elif doing.noun == "do" and doing.of and not doing.roles:
                    found = Role("on", doing.of)
                elif gerunds:
                    found = Role("on", revised(doing, noun=gerunds[0], marks=(), determiner="the"))
            clauses = [self._on_doings(c) if found.name == "than" else c for c in found.clauses]
            roles.append(revised(found, clauses=tuple(clauses)) if clauses else found)
        return revised(fact, roles=tuple(roles))

    def _one_of_two(self, fact: Fact) -> Fact:
        """Read the "one" of "one class has 9 and the other has 7" as "a"."""
        subject = fact.subject
        if not (subject and subject.number and is_one(subject) and subject.noun and fact.thing):
            return fact
        if not self.story.has_others or fact.per or self.measure(subject):
            return fact
        self.story.tally(subject.number, [Amount(0, COUNT)])
        return revised(fact, subject=revised(subject, number=None, determiner="another"))

    def _sliced(self, fact: Fact) -> Fact:
        """Read "each pie is cut into 8 slices" as what a pie has."""
        is_state = Mark.BE in fact.marks and not (fact.thing or Mark.PROGRESSIVE in fact.marks)
        thing, slices = fact.subject if is_state else fact.thing, phrase_in(fact, "into")
        if not (thing and slices and slices.number and self.fits(fact.verb, "slicing")):
            return fact
        is_each_one = (
            is_each(thing) or fact.per or is_any(thing) and thing.noun in self.story.counted
        )
        is_generic = (is_state or not fact.subject) and len(fact.roles) == 1
        if not (
            is_each_one and self.fits(slices.noun, "section") and (is_generic or is_each(thing))
        ):
            return fact
        if fact.per and fact.per.noun or has_mark(fact, Mark.NOT, Mark.PLAN) or is_one(thing):
            return fact
        self.cite(
            fact.verb,
            None if is_generic or not fact.subject else self.entities.subject(fact.subject),
        )
        each = each_of(thing, plural=False)
        held = revised(slices, modifiers=without(slices.modifiers, "equal"))
        return Fact(fact.span, each, "have", held, dropping(fact, slices).roles, each)

    def _offer(self, fact: Fact) -> Fact | None:
        """Read "a shop has", or "you can buy", "3 packs for $4" as "3 packs cost $4"."""
        other, seller, thing = phrase_in(fact, "for"), fact.subject, fact.thing
        if not (other and other.number and thing and thing.number and seller) or fact.per:
            return None
        is_shop = self.fits(seller.noun, "institution") and fact.verb in ("have", "charge")
        is_open = seller.pronoun == "you" and fact.verb == "buy" and Mark.CAN in fact.marks
        goods, price = (other, thing) if fact.verb == "charge" else (thing, other)
        if not (is_shop or is_open) or self.measure(price) != "money":
            return None
        self.cite(fact.verb)
        roles = dropping(fact, other).roles + ((Role("at", seller),) if is_shop else ())
        return Fact(fact.span, goods, "cost", price, roles, None, without(fact.marks, Mark.CAN))

    def _with_price(self, fact: Fact) -> Iterator[Fact]:
        """Read "has $5 to buy a kite that costs $4" as a sum of money and a price."""
        aim = _aim(fact) if fact.verb == "have" else None
        cost = aim.roles[0].phrase if aim and len(aim.roles) == 1 else None
        if aim and aim.of and cost and cost.noun == "cost" and not cost.roles:
            self.cite(aim.noun)
            yield dropping(fact, aim)
            yield Fact(cost.span, aim.of, "cost", cost.of)
        else:
            yield fact

    def _occupied(self, fact: Fact) -> Fact | None:
        """Read "52 seats are taken" as a state of the seats."""
        seats = (
            fact.thing if Mark.PASSIVE in fact.marks and not (fact.subject or fact.roles) else None
        )
        noun = seats and (seats.noun or seats.of and seats.of.noun) or ""
        if not (seats and self.fits(noun, "seating") and self.fits(fact.verb, "occupied")):
            return None
        self.cite(fact.verb)
        state = Phrase(fact.span, modifiers=("occupied",), marks=(Mark.ADJECTIVE,))
        return Fact(fact.span, seats, "be", state, marks=without(fact.marks, Mark.PASSIVE))

    def _lasting(self, fact: Fact) -> Fact | None:
        """Read "the film is 2 hours long" as "the film lasts 2 hours"."""
        thing = fact.thing
        if not (fact.verb == "be" and thing and thing.attribute == "length") or fact.per:
            return None
        is_timed = is_asked(thing) and not (thing.noun or self.story.first_unit("length"))
        is_timed = is_timed and any(lot.word == "last" for lot in self.story.told)
        if not (is_timed or self.measure(thing) in DURATIONS):
            return None
        length = thing if is_timed or thing.marks else revised(thing, attribute="")
        return revised(fact, verb="last", thing=length, marks=without(fact.marks, Mark.BE))

    def _is_time(self, phrase: Phrase) -> bool:
        return self.measure(phrase) in DURATIONS or phrase.attribute == "length" and not phrase.noun

    def _timed(self, fact: Fact) -> Fact:
        """Make the doing the main verb of "takes 5 minutes to wash" or "spent an hour reading"."""
        thing, doing, is_taken = fact.thing, phrase_in(fact, "doing"), fact.verb == "take"
        if thing is None:
            return fact
        if thing.noun == "time" and is_asked(thing) and doing and not thing.marks:
            fact = revised(fact, thing=(thing := revised(thing, noun="", attribute="length")))
            self.cite("time")
        is_rest = doing and (doing.noun == "finish" or doing.of and Mark.REST in doing.of.marks)
        if is_rest and is_asked(thing) and not role(fact, "than"):  # "how much longer to finish?"
            fact = replaced(
                fact, thing, thing := revised(thing, marks=without(thing.marks, Mark.MORE))
            )
        is_time, is_it = self._is_time(thing), fact.subject and fact.subject.pronoun == "it"
        asked = next((r.phrase for r in fact.roles if r.name == "for" and is_asked(r.phrase)), None)
        if is_taken and doing and asked and not (is_time or thing.number):  # "take a train to"
            roles = (Role("agent", thing), *dropping(fact, asked).roles)
            return self._timed(revised(fact, thing=asked, roles=roles))
        if is_taken and is_it and doing and not is_time:  # "it takes 3 eggs to make a cake"
            return revised(dropping(fact, "agent"), subject=phrase_in(fact, "agent"))
        trips = [lot for lot in self.story.told if lot.does("travel")]
        is_trip = (
            fact.subject and self.fits(fact.subject.noun, "route") and not fact.subject.modifiers
        )
        if (
            is_taken
            and is_trip
            and fact.subject
            and is_asked(thing)
            and len(trips) == 1
            and not doing
        ):
            self.cite(fact.subject.noun)  # "how long does the journey take?"
            fact = revised(fact, subject=None)
            doing = Phrase(fact.span, trips[0].word, marks=(Mark.ACTIVITY,))
        for last in self.story.told[-1:] if is_taken and is_it and is_asked(thing) else ():
            if last.is_numbered and last.does("event"):  # "how long did it take her?"
                doing = doing or Phrase(fact.span, last.word, marks=(Mark.ACTIVITY,))
        return self._doing(fact, doing, thing) if is_time and doing else fact

    def _doing(self, fact: Fact, doing: Phrase, time: Phrase) -> Fact:
        """Return the clause of a doing, with the time that it takes."""
        rest = dropping(fact, doing, "agent")
        while (
            self.fits(doing.noun, "before_a_gerund")
            and not doing.of
            and (inner := phrase_in(doing, "doing"))
        ):
            doing = inner
        if doing.noun == "be":
            raise unsupported("this length of time", fact.span)
        whom = next(
            (r.phrase for r in rest.roles if r.name == "for" and r.phrase and not r.phrase.number),
            None,
        )
        own = fact.subject if fact.subject and fact.subject.pronoun != "it" else None
        subject, done, per = phrase_in(fact, "agent") or whom or own, doing.of, fact.per
        if (
            subject
            and not done
            and (per or Mark.PASSIVE in doing.marks or not is_animate(subject, self.lexicon))
        ):
            done, subject, per = subject, None, None  # "each pie takes 5 minutes to bake"
        if done and is_each(done):
            kind = None if done.noun else self.rates.per(done)[0].kind
            done = revised(done, determiner="a", marks=())
            done = revised(done, noun=kind.noun, of=None) if kind else done
        marks = without(fact.marks, Mark.MUST, Mark.PASSIVE, Mark.BE)
        if Mark.QUESTION not in marks and (
            Mark.PAST not in marks or done and done.determiner == "a"
        ):
            marks = (*marks, Mark.CAN)  # it tells how fast this is done, and not that it was
        adverbs = [found for found in doing.roles if not (found.phrase or found.clauses)]
        marks = (*marks, *(found.name for found in adverbs))
        own_roles = [found for found in doing.roles if found not in adverbs]
        roles = (*dropping(rest, whom).roles, *own_roles, Role("for", time))
        return Fact(fact.span, subject, doing.noun, done, roles, per, marks)


class EllipsisResolver(Component):
    """Fills in what a clause leaves to be understood from the one before."""

    def __init__(self, lots: LotBuilder) -> None:
        super().__init__(lots)
        self.last: Fact | None = None  # the clause before this one

    def restored(self, fact: Fact) -> Iterator[Fact]:
        """Yield a clause in full, after any size of containers that it tells in passing."""
        if Mark.QUESTION not in fact.marks:
            fact = self._compared(fact) or self._returned(fact) or self._denied(fact) or fact
        self.last = fact
        yield from self._with_size(fact)

    def _compared(self, fact: Fact) -> Fact | None:
        """Read "that is twice as many as Bo has" as said of the one amount that has been told."""
        last, subject, thing, told = self.last, fact.subject, fact.thing, self.story.told
        if not (last and subject and subject.pronoun == "that" and fact.verb == "be"):
            return None
        is_multiple = thing and thing.factor and Mark.AS in thing.marks and not thing.noun
        if thing and (thing.noun in ("time", "occasion") or is_multiple and not fact.roles):
            raise MisreadingError("this is only a part of a comparison", fact.span)
        if not (thing and is_multiple):
            return None
        rivals = [p for r in fact.roles for p in (r.phrase, *(c.subject for c in r.clauses)) if p]
        if not all(rival.name for rival in rivals):
            return None
        is_plain = [r.name for r in fact.roles] == ["than"] and Mark.NOT not in fact.marks
        if not (is_plain and last.subject and last.thing and last.thing.number) or last.per:
            return None
        if len(told) != 1 or not told[0].is_numbered or last.thing.marks:
            return None
        amount = revised(last.thing, span=thing.span, number=None, factor=thing.factor)
        amount = revised(amount, marks=thing.marks)
        return revised(last, span=fact.span, thing=amount, roles=(*last.roles, *fact.roles))

    def _denied(self, fact: Fact) -> Fact | None:
        """Give "and 3 did not" the verb of the clause before it."""
        last, others = self.last, fact.subject
        if fact.verb != "do" or Mark.NOT not in fact.marks or fact.thing or fact.roles:
            return None
        if not (last and last.subject and others) or has_mark(last, Mark.NOT, Mark.PASSIVE):
            return None
        are_counted = self.lots.is_counted(others) and self.lots.is_counted(last.subject)
        if not are_counted or last.thing and has_number(last.thing):
            return None
        return revised(fact, verb=last.verb, thing=last.thing, roles=last.roles)

    def _returned(self, fact: Fact) -> Fact | None:
        """Name the receiver of "Bo gave 5 back", if Bo was given things once, and just now."""
        if fact.verb != "give back" or fact.roles or not (fact.subject and fact.subject.name):
            return None
        who, told = self.entities.resolve(fact.subject), self.story.told
        gifts = [lot for lot in told if lot.slots.get("to") == who or lot.who == who]
        if len(gifts) != 1 or gifts != told[-1:] or not gifts[0].does("gives"):
            return None
        giver = gifts[0].who
        if giver is None or giver == who or giver.sort is not Sort.PERSON or not giver.name:
            return None
        self.cite(fact.verb)
        return revised(fact, verb="give", roles=(Role("to", Phrase(name=giver.name)),))

    def _with_size(self, fact: Fact) -> Iterator[Fact]:
        """Read "packs them in boxes of 6" as "each box holds 6", and the packing."""
        asked = next(filter(is_asked, (fact.thing, fact.subject)), None)
        packs = (
            asked
            if asked and asked.of
            else phrase_in(fact, "in", "into", "among", *["at"] * (fact.verb == "sit"))
        )
        size = packs.of if packs and packs.plural and not packs.number else None
        is_size = size and size.number and not (is_definite(size) or size.marks)
        if not (packs and packs.noun and size and is_size) or self.unit(packs) or fact.per:
            yield fact
            return
        is_seated = fact.verb == "sit" and fact.subject and not has_number(fact.subject)
        is_packing = is_seated or fact.thing and self.traits(fact) & {"put", "share", "trade"}
        things = fact.subject if is_seated else fact.thing
        held = self._contents(size, None if packs is asked else things)
        if not (held and (is_packing or packs is asked)) or has_mark(fact, Mark.NOT):
            yield fact
            return
        each = each_of(packs, of=None, modifiers=without(packs.modifiers, "equal", "full"))
        yield Fact(fact.span, each, "hold", held, (), each)
        is_sold = packs is not asked and "trade" in self.traits(fact)
        is_ahead = packs is not asked and Mark.PLAN in fact.marks and not self.kinds.held
        is_usual = is_sold and not has_mark(fact, Mark.PAST)
        if is_seated and len(fact.roles) == 1:
            self.cite(fact.verb)
        elif (is_usual or is_ahead) and fact.thing and not has_number(fact.thing):
            self.cite(fact.verb, self.entities.subject(fact.subject) if fact.subject else None)
        else:
            yield (
                dropping(fact, packs) if is_sold else replaced(fact, packs, revised(packs, of=None))
            )

    def _contents(self, size: Phrase, thing: Phrase | None) -> Phrase | None:
        """Give the 6 of "boxes of 6" its noun: that of the things packed, or the story's one."""
        if size.noun:
            return size
        if thing and thing.of and self.fits(thing.noun, "own_stock"):
            thing = thing.of
        thing = thing and revised(thing, marks=without(thing.marks, Mark.EXCEPT))
        found = [self.kinds.goods(thing)] if thing else list(self.kinds.known)
        kinds = {goods.kind if goods.measure == COUNT else None for goods in found}
        kind = kinds.pop() if len(kinds) == 1 else None
        if kind and kind.members and all(self.fits(m.noun, "person") for m in kind.members):
            kind = Thing(noun="person")  # "14 boys and 18 girls are put into teams of 4"
        if not (kind and kind.noun):
            return None
        return revised(size, noun=kind.noun, modifiers=kind.modifiers, plural=True)
