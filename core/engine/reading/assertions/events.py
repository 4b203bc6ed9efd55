"""Adds the lot of a count or an event to the story."""

from core.common.errors import unsupported
from core.engine.model.forms import DURATIONS, Mode
from core.engine.model.statements import Fact, Phrase, Role, revised
from core.engine.reading.assertions.retellings import Retellings
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft
from core.engine.reading.lots.builder import LotBuilder
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    dropping,
    each_of,
    is_asked,
    is_definite,
    nested,
    phrase_in,
    phrases_in,
    role,
    role_phrases,
)
from core.engine.reading.questions.dispatch import QuestionReader
from core.engine.reading.questions.payments import Tender
from core.engine.reading.reference.naming import with_modifiers

# The classes of noun X for which "3 Xs of 12" gives a size.
_HOLDING = ("goods", "collective", "packaging", "portion", "own_stock", "institution", "route")


class EventReader(Component):
    """Reads the commonest statement, a count or an event: "Ann bought 3 boxes of 12"."""

    def __init__(self, questions: QuestionReader) -> None:
        super().__init__(questions.lots)
        self.parts, self.rate_reader = questions.parts, questions.rate_reader
        self.payments, self.needs = questions.payments, questions.totals.needs
        self.retellings = Retellings(self.lots)
        self.host: Draft | None = None  # the lot that a rate in the same clause is of
        self.sequel: int | None = None  # the sentence that says "after buying them"

    def read(self, fact: Fact) -> None:
        """Add a statement's lot, with the size or the price that its phrase gives each thing."""
        is_intransitive = "intransitive" in self.traits(fact)
        self._check_even(fact)
        if paid := self._without_tender(fact):
            if paid.thing is None:
                self.cite(self.entities.subject(paid.subject) if paid.subject else None)
                return
            fact = paid
        phrase, size = fact.subject if is_intransitive else fact.thing, None
        if phrase:
            fact, plain, size = self._unsized(fact, self.parts.stripped(phrase))
            if size and self.measure(size) == "money" and self.fits(plain.noun, "banknote"):
                self._banknotes(fact, plain, size)
                return
            is_counted = fact.subject and self.lots.is_counted(fact.subject)
            if (is_intransitive or is_counted) and self.parts.share(phrase):  # "half of them left"
                plain = Phrase(phrase.span, determiner="some", of=plain)
            fact = revised(fact, subject=plain) if is_intransitive else revised(fact, thing=plain)
        lot = self.lots.describe(fact)
        if self.retellings.is_retold(lot):
            self.sequel = self.story.sentence if lot.marked(Mark.AFTER) else None
        else:
            self._tell(lot, phrase, size)

    def _tell(self, lot: Draft, phrase: Phrase | None, size: Phrase | None) -> None:
        """Add a new lot, with its tie to any whole, and the rate of its size."""
        if lot.is_count:
            lot.marks -= {Mark.AFTER}
            lot.marks |= {Mark.LATER} if self.sequel == self.story.sentence else set()
        if size and size.noun and lot.what and not self.measure(size):  # rows of tulips
            lot.slots["what"] = with_modifiers(lot.what, [self.kinds.kind(size).noun])
        lot.further = lot.further or self._is_one_more(lot)
        self.host = self._add(lot)
        if phrase:
            self.parts.tie(phrase, lot)
        self.kinds.note(lot)
        self.needs.restate(lot)
        if size:
            verb = "cost" if self.measure(size) == "money" else "hold"
            self.rate_reader.own(
                Fact(lot.span, None, verb, size, (), Phrase(determiner="each")), lot
            )

    def _is_one_more(self, lot: Draft) -> bool:
        """Say whether an event follows another of its sort and doer, in the same sentence."""
        if lot.is_count or lot.whole or not self.story.told:
            return False
        last = self.story.told[-1]
        is_alike = (last.sentence, last.frame) == (self.story.sentence, lot.frame)
        is_standard = last.whole and last.marked(Mark.IMPLIED) and not last.marked(Mark.RATE)
        return is_alike and not (is_standard or self.apart(last.who, lot.who))

    def own_rate(self, fact: Fact, question: Fact | None) -> None:
        """Read the rate of "3 pens for $2 each". In a question, it holds for any such thing."""
        if question and question.span == fact.span and (rate := self._general(fact, question)):
            self.rate_reader.read(rate)
        elif self.host is None or self.host.mode is Mode.SUPPOSED:
            raise unsupported("a rate of nothing that is counted", fact.span)
        else:
            self.rate_reader.own(fact, self.host)

    def _general(self, rate: Fact, question: Fact) -> Fact | None:
        """Return a question's "at $4 each" as a price, or "at 9 miles a day" as its doer's pace."""
        top, per, traits = rate.thing, rate.per, self.traits(question)
        assert top and per
        is_wage = "earn" in traits and any(t.does("act", "work", "sell") for t in self.story.told)
        is_pace = self.measure(per) in DURATIONS if rate.verb == "hold" else is_wage
        if is_pace and per.noun and not is_asked(question.subject):
            marks = tuple(mark for mark in question.marks if mark in (Mark.PAST, Mark.PASSIVE))
            return Fact(rate.span, question.subject, question.verb, top, (), per, marks)
        named = [p for p in phrases_in(question) if p.plural and p.noun != top.noun]
        things = question.thing if len(named) != 1 else named[0]
        if not things:
            return None
        each = revised(per, marks=(Mark.SUBJECT,)) if per.noun else each_of(things)
        return revised(rate, per=each, subject=each, marks=(Mark.CAN,) * (rate.verb == "hold"))

    def _add(self, lot: Draft) -> Draft:
        """Add a lot. The counts of one list are of one moment."""
        last = self.story.told[-1] if self.story.told and lot.marked(Mark.LISTED) else None
        return self.story.add(lot, last.at if last and last.is_count and lot.is_count else None)

    def _check_even(self, fact: Fact) -> None:
        """Refuse "unequal piles" and "pieces of different lengths": no share of those is known."""
        for outer in (fact.thing, *role_phrases(fact)):
            for phrase in nested(outer):
                noun, words = phrase.noun, phrase.modifiers
                is_size = self.is_attribute(noun) or noun == "size" or self.fits(noun, "amount")
                if is_size and "different" in words or any(self.fits(w, "uneven") for w in words):
                    raise unsupported("amounts that differ from each other", phrase.span)

    def _without_tender(self, fact: Fact) -> Fact | None:
        """Note the money of "pays with a $5 bill", and return the rest of the statement."""
        means = phrase_in(fact, "with")
        is_counted = means and (means.determiner == "a" or means.number and means.size)
        is_note = means and is_counted and self.fits(means.noun, "legal_tender")
        note = means.size if means and is_note else means
        if not (
            note
            and note.number
            and self.measure(note) == "money"
            and self.traits(fact) & {"pay", "buy"}
        ):
            return None
        payer = self.entities.resolve(fact.subject) if fact.subject else None
        worth = self.story.number(note.number, self.unit(note))
        if means and is_note and means.number:  # "three $20 bills"
            many = self.story.number(means.number, "")
            worth = self.story.result("product", fact.span, self.unit(note), left=many, right=worth)
        self.payments.tenders.append(Tender(payer, self.story.sentence, worth))
        self.cite(fact.verb, means.noun if means and is_note else None)
        return dropping(fact, means)

    def _unsized(self, fact: Fact, phrase: Phrase) -> tuple[Fact, Phrase, Phrase | None]:
        """Take any size out of a phrase. "A box of 40 bulbs" is the bulbs, and where they are."""
        fact, phrase, size = self._with_size_apart(fact, phrase)
        is_counted = phrase.plural or phrase.number or phrase.noun in self.story.counted
        if size is None or is_counted or self.measure(size) == "money":
            return fact, phrase, size
        container = revised(phrase, of=None)
        stuff = phrase.of or revised(container, determiner="") if self.measure(size) else None
        if not stuff and fact.verb == "have" and not role(fact, "in", "on", "at"):
            fact = revised(fact, roles=(*fact.roles, Role("in", container)))
        self.story.cite(self.lots.label(phrase))
        return fact, revised(size, plural=True, of=size.of or stuff), None

    def _with_size_apart(self, fact: Fact, phrase: Phrase) -> tuple[Fact, Phrase, Phrase | None]:
        """Find the size in "3 boxes of 12", "a 200-page book" or "a box with 6 pens"."""
        inner, inside = phrase.of, phrase_in(fact, "with")
        if (own := phrase.size) and own.number and Mark.LABEL not in phrase.marks:
            return fact, revised(phrase, size=None), own
        is_container = phrase.noun and not self.unit(phrase)
        if is_container and inner and inner.number and not is_definite(inner):
            if not any(self.fits(phrase.noun, name) for name in _HOLDING):
                raise unsupported(f"an amount that is a {phrase.noun!r} of something", phrase.span)
            return fact, revised(phrase, of=None), inner
        if phrase.determiner != "a" or phrase.plural or not (inside and inside.number):
            return fact, phrase, None
        if self.fits(inside.noun, "tender") and "gains" in self.traits(fact):
            return fact, phrase, None  # "gets a toy with 5 tickets" pays with them
        return dropping(fact, inside), phrase, inside

    def _banknotes(self, fact: Fact, notes: Phrase, worth: Phrase) -> None:
        """Read "9 five-dollar bills" as an amount of money."""
        if worth.number and not notes.number and notes.determiner == "a" and fact.thing:
            self.read(revised(fact, thing=revised(worth, plural=True)))
            return
        if not (notes.number and worth.number):
            raise unsupported("these notes", notes.span)
        lot = self.lots.describe(
            revised(fact, thing=revised(worth, number=None, determiner="some"))
        )
        lot.further = lot.marked(Mark.LISTED) and not lot.is_count
        self.kinds.note(self._add(lot))
        many, each = (
            self.story.number(notes.number),
            self.story.number(worth.number, self.unit(worth)),
        )
        self.story.relate("times", fact.span, left=lot.amount(), right=each, by=many)


class JourneyReader(Component):
    """Reads the length and the time of a journey, where later sentences tell them."""

    def __init__(self, lots: LotBuilder) -> None:
        super().__init__(lots)
        self.measured: Draft | None = None  # the journey whose time may be told next

    def read(self, fact: Fact) -> bool:
        """Give a journey the length or the time that a statement tells. Say whether it does."""
        subject, thing, names = fact.subject, fact.thing, sorted(r.name for r in fact.roles)
        if subject is None or Mark.NOT in fact.marks:
            return False
        is_far = thing and thing.number and not thing.marks and self.measure(thing) == "length"
        if thing and is_far and (subject.pronoun, fact.verb, names) == ("it", "be", ["from", "to"]):
            self.measured = self._journey(fact)
            self._give(self.measured, thing)
            return True
        lot, time = self.measured, phrase_in(fact, "for")  # "it took him 2 hours to get there"
        is_arrival = (fact.verb, thing, names) == ("get", None, ["for", "there"])
        if not (is_arrival and lot and time and self.entities.subject(subject) == lot.who):
            return False
        self._give(lot, time)
        self.measured = None
        return True

    def _journey(self, fact: Fact) -> Draft:
        """Return the journey of "it is 12 miles from Al's house to the park": his going there."""
        ends = {
            r.name: self.entities.resolve(r.phrase, is_place=True) for r in fact.roles if r.phrase
        }
        moves = [
            t for t in self.story.told if t.slots.get("to") == ends["to"] and not t.is_numbered
        ]
        lot = moves[0] if len(moves) == 1 else None
        is_from_home = lot and "from" not in lot.slots and ends["from"].owner == lot.who
        if not (lot and is_from_home and self.lexicon.verbs.can(lot.word, "travel")):
            raise unsupported("a distance that nobody is said to travel", fact.span)
        self.story.assume("same_setting", fact.span)
        self.story.cite(*ends.values())
        lot.slots.pop("what", None)
        lot.main, lot.measures, lot.whole = "length", {}, False
        lot.marks -= {Mark.INDIVIDUAL}
        return self.story.reframe(lot, "travel", lot.verb)

    def _give(self, lot: Draft, amount: Phrase) -> None:
        given = self.kinds.goods(amount).given(amount)
        lot.measures[given.name] = given
        self.cite(amount.noun, lot.who)
