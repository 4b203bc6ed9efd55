"""Adds the lot of a count or an event to the story."""

from core.common.errors import ambiguous, unsupported
from core.engine.model.forms import Mode
from core.engine.model.statements import Fact, Phrase, Role, revised
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft, noun_in, predicate
from core.engine.reading.lots.builder import LotBuilder
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    dropping,
    each_of,
    is_definite,
    nested,
    phrase_in,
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
        self.host: Draft | None = None  # the lot that a rate in the same clause is of
        self.sequel: int | None = None  # the sentence that says "after buying them"

    def read(self, fact: Fact) -> None:
        """Add a statement's lot, with the size or the price that its phrase gives each thing."""
        story, is_intransitive = self.story, "intransitive" in self.traits(fact)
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
        if self._is_retold(lot):
            self.sequel = story.sentence if lot.marked(Mark.AFTER) else None
            return
        if lot.is_count:
            lot.marks -= {Mark.AFTER}
            lot.marks |= {Mark.LATER} if self.sequel == story.sentence else set()
        if size and size.noun and lot.what and not self.measure(size):  # rows of tulips
            lot.slots["what"] = with_modifiers(lot.what, [self.kinds.kind(size).noun])
        for last in story.told[-1:]:
            is_alike = (last.sentence, last.frame) == (story.sentence, lot.frame)
            is_standard = last.whole and last.marked(Mark.IMPLIED) and not last.marked(Mark.RATE)
            if is_alike and not (is_standard or self.apart(last.who, lot.who)):
                lot.further = lot.further or not (lot.is_count or lot.whole)
        self.host = self._add(lot)
        if phrase:
            self.parts.tie(phrase, lot)
        self.kinds.note(lot)
        self.needs.restate(lot)
        if size:
            verb = "cost" if self.measure(size) == "money" else "hold"
            self.rate_reader.own(
                Fact(fact.span, None, verb, size, (), Phrase(determiner="each")), lot
            )

    def own_rate(self, fact: Fact, asked: Phrase | None) -> None:
        """Read the rate of "3 pens for $2 each". In a question, it holds for any such thing."""
        if asked and fact.per:
            each = revised(fact.per, marks=(Mark.SUBJECT,)) if fact.per.noun else each_of(asked)
            marks = (Mark.CAN,) if fact.verb == "hold" else ()
            self.rate_reader.read(revised(fact, per=each, subject=each, marks=marks))
        elif self.host is None or self.host.mode is Mode.SUPPOSED:
            raise unsupported("a rate of nothing that is counted", fact.span)
        else:
            self.rate_reader.own(fact, self.host)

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
        """Take the size out of "3 boxes of 12", "a 200-page book" or "a box with 6 pens"."""
        inner, inside = phrase.of, phrase_in(fact, "with")
        # "Gets a toy with 5 tickets" pays with them.
        is_paid = inside and self.fits(inside.noun, "tender") and "gains" in self.traits(fact)
        is_holder = phrase.determiner == "a" and not (phrase.plural or is_paid)
        is_container = phrase.noun and not self.unit(phrase)
        if (own := phrase.size) and own.number and Mark.LABEL not in phrase.marks:
            phrase, size = revised(phrase, size=None), own
        elif is_container and inner and inner.number and not is_definite(inner):
            if not any(self.fits(phrase.noun, name) for name in _HOLDING):
                raise unsupported(f"an amount that is a {phrase.noun!r} of something", phrase.span)
            phrase, size = revised(phrase, of=None), inner
        elif is_holder and inside and inside.number:
            fact, size = dropping(fact, inside), inside
        else:
            return fact, phrase, None
        is_counted = phrase.plural or phrase.number or phrase.noun in self.story.counted
        if is_counted or self.measure(size) == "money":
            return fact, phrase, size
        # "A box of 40 bulbs" is the bulbs, and where they are.
        container = revised(phrase, of=None)
        stuff = phrase.of or revised(container, determiner="") if self.measure(size) else None
        if not stuff and fact.verb == "have" and not role(fact, "in", "on", "at"):
            fact = revised(fact, roles=(*fact.roles, Role("in", container)))
        self.story.cite(self.lots.label(phrase))
        return fact, revised(size, plural=True, of=size.of or stuff), None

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

    def _is_retold(self, lot: Draft) -> bool:
        """Say whether "after she ate the figs" only points at an event that was told before."""
        story = self.story
        if lot.is_count or not (story.told and lot.marked(Mark.AFTER, Mark.BEFORE, Mark.WHEN)):
            return False
        count = lot.measures.get(lot.main)
        is_one = (
            count and count.value and not (count.span or lot.marked(Mark.INDIVIDUAL, Mark.DEFINITE))
        )
        if is_one or lot.marked(Mark.SOME) and not lot.marked(Mark.TRAILING):
            return False  # "after a boy leaves" and "before some came" tell of new ones
        story.budget.spend(len(story.told))
        told = [found for found in story.told if self._may_be_same(found, lot)]
        if told and lot.is_numbered:
            values = [
                found.measures[lot.main].value for found in told if lot.main in found.measures
            ]
            if lot.main in lot.measures and lot.measures[lot.main].value in values:
                raise ambiguous("this may be the event that was told before, or another", lot.span)
            return False
        events = [found for found in story.told if not found.is_count]
        since = [t for t in events if told and t.id > told[-1].id and t.is_change and t.has_amount]
        is_midway = lot.marked(Mark.TRAILING) and told and told not in (events, events[-1:])
        if is_midway or since and lot.marked(Mark.AFTER):
            raise unsupported("a question about a moment in the middle of the story", lot.span)
        if not (told or lot.is_numbered):
            told = [found for found in story.told if noun_in(found, "doing") == lot.word]
        is_asking = lot.marked(Mark.TRAILING) or told and story.is_in_question(lot.span)
        if lot.marked(Mark.BEFORE) and is_asking:
            if not (told or lot.is_numbered):
                raise unsupported("the moment that the question names", lot.span)
            story.asked_before = told[0] if told else lot
            lot.marks |= {Mark.EARLIER}
        if told:
            self.cite(lot.word, *lot.slots.values())
        return bool(told)

    def _may_be_same(self, told: Draft, lot: Draft) -> bool:
        is_alike = (told.word == lot.word or predicate(told) == predicate(lot)) and lot.who in (
            None,
            told.who,
        )
        is_new = told.sentence == self.story.sentence or lot.marked(Mark.MORE, Mark.ANOTHER)
        if lot.does("buy") and told.does("pay") and lot.who in (None, told.who):
            return not is_new and self.within(told.slots.get("for"), lot.what)
        slots = ("what", "to", "from", "for", "when", "where")
        is_other = any(self.apart(told.slots.get(slot), lot.slots.get(slot)) for slot in slots)
        return is_alike and not (is_new or is_other)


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
