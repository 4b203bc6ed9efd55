"""Reads a problem's statements, in order, into the lots and relations of its logical forms."""

from collections.abc import Sequence

from core.engine.model.forms import COUNT, Amount, Mode, Sort, Thing
from core.engine.model.statements import (
    Comparison,
    Fact,
    Phrase,
    Question,
    Role,
    Scaling,
    Statement,
    revised,
)
from core.engine.reading.amounts import NEW, Amounts
from core.engine.reading.cast import Cast
from core.engine.reading.comparisons import Comparisons
from core.engine.reading.kinds import Goods, Kinds
from core.engine.reading.lots import DURATIONS, Lots
from core.engine.reading.parts import Parts
from core.engine.reading.phrases import (
    ASKED,
    has_number,
    is_animate,
    is_asked,
    is_definite,
    is_each,
    measure_of,
    nested,
    role,
    without,
)
from core.engine.reading.questions import Questions
from core.engine.reading.rates import Rates
from core.engine.reading.references import References
from core.engine.reading.scopes import OWN
from core.engine.reading.restating import restated
from core.engine.reading.story import Draft, Story
from core.engine.reading.terms import Terms
from core.model.errors import Code, MisreadingError, RefusalError, Span, ambiguous, unsupported

_HOLDING = ("goods", "collective", "packaging", "portion", "own_stock", "institution", "route")


class Reader:
    def __init__(self, story: Story) -> None:
        self.story, self.lexicon = story, story.lexicon
        self.cast, self.kinds = Cast(story), Kinds(story)
        self.lots = Lots(story, self.cast, self.kinds)
        self.references = References(self.lots)
        self.rates = Rates(self.references)
        self.amounts = Amounts(self.rates)
        self.terms, self.parts = Terms(self.amounts), Parts(self.amounts)
        self.comparisons = Comparisons(self.terms)
        self.questions = Questions(self.comparisons, self.parts)
        self.question: Fact | Comparison | None = None
        self.is_priced_now = False  # the last price was told in the present tense
        self.journey: Draft | None = None  # one whose length was told after it
        self.host: Draft | None = None  # the lot that a rate in the same clause is of

    def sentence(self, statements: Sequence[Statement]) -> None:
        subjects = [s.subject for s in statements if isinstance(s, Fact) and s.subject]
        for first, second in ((subjects[0], later) for later in subjects[1:]):
            is_ahead = second.span.start < first.span.start or not self.cast.people
            if (
                first.pronoun in ("he", "she")
                and is_ahead
                and not second.pronoun
                and is_animate(second, self.lexicon)
                and not self.lots.is_counted(second)
                and not is_each(second)
            ):
                self.cast.subject(second)  # "Dan had 3 after he ate 2" tells of the eating first
        for statement in restated(statements, self.lexicon):
            is_question = (
                isinstance(statement, Question)
                or isinstance(statement, Fact)
                and "question" in statement.marks
            )
            if self.question and (is_question or self.story.sentence > self.asked_in):
                raise RefusalError(
                    Code.OUT_OF_GRAMMAR, "a problem ends with exactly one question", statement.span
                )
            if isinstance(statement, Question):
                self._ask(statement)
            elif isinstance(statement, Fact) and is_question:
                self.question, self.asked_in = self._plain(statement), self.story.sentence
            elif isinstance(statement, Fact):
                self._fact(self._plain(statement))
            elif isinstance(statement, Comparison):
                self.comparisons.read(self._described(statement))
            elif isinstance(statement, Scaling):
                self._scaling(statement)

    def _ask(self, question: Question) -> None:
        asked, self.asked_in = question.asked, self.story.sentence
        if isinstance(asked, Comparison):
            self.question = revised(self._described(asked), span=question.span)
        elif isinstance(asked, Fact):
            unit = (Role("unit", Phrase(noun=question.unit)),) * bool(question.unit)
            thing = asked.thing and revised(asked.thing, determiner=ASKED)
            self.question = revised(
                asked,
                span=question.span,
                thing=thing,
                roles=(*asked.roles, *unit),
                marks=(*asked.marks, "question"),
            )
        else:
            self.question = Fact(question.span, asked, "be", marks=("question", "what"))

    def _described(self, comparison: Comparison) -> Comparison:
        """The two sides of a comparison that a rule builds are descriptions, with no amount."""
        sides = [
            side
            and revised(
                side,
                span=comparison.span,
                thing=side.thing and revised(side.thing, determiner=ASKED),
            )
            for side in (comparison.left, comparison.right)
        ]
        return revised(comparison, left=sides[0], right=sides[1])

    def cues(self) -> frozenset[str]:
        """Return the question's verb and marks, which tell what moment it is about."""
        asked = self.question.left if isinstance(self.question, Comparison) else self.question
        return frozenset((*asked.marks, asked.verb) if asked else ())

    def answer(self) -> tuple[Amount, str, Span]:
        """Read the question, once the whole story is known."""
        if self.question is None:
            raise MisreadingError(
                "a problem ends with exactly one question", Span(0, len(self.story.text))
            )
        per = self.question.per if isinstance(self.question, Fact) else None
        self.rates.fill_containers(list(self.story.told), per.noun if per else "")
        self.amounts.is_asking = self.cast.is_asking = True
        if isinstance(self.question, Comparison):
            amount = self.comparisons.asked(self.question)
            return amount, self.story.unit_of(amount), self.question.span
        amount, unit = self.questions.read(self.question)
        for phrase in self.lots.recounted:
            if phrase.number and phrase.noun in self.lexicon.units.by_word:
                times = {
                    lot.slots["when"]: lot
                    for lot in self.story.told
                    if "when" in lot.slots
                    and self.story.overlaps.within(
                        Thing(noun=lot.slots["when"].noun), Thing(noun=phrase.noun)
                    )
                }
                self.story.tally(phrase.number, [lot.amount() for lot in times.values()])
                self.story.cite(Thing(noun=phrase.noun, modifiers=phrase.modifiers))
                continue
            kind = self.references.as_told(self.kinds.kind(phrase))
            if not (
                phrase.number
                and (
                    self.references.is_told(kind)
                    or any(self.story.overlaps.within(t.what, kind) for t in self.story.told)
                )
            ):
                raise unsupported("a number that is not that of the things named", phrase.span)
            told = self.references.all_of(kind, COUNT, phrase.span)
            self.story.relate(
                "equal",
                phrase.span,
                left=self.story.number(phrase.number, self.story.unit_of(told)),
                right=told,
            )
        return amount, unit, self.question.span

    def _plain(self, fact: Fact) -> Fact:
        """Give the main verb to "it takes Al 5 minutes to wash a window" and "spent 2 hours reading"."""
        doing, agent, thing = role(fact, "doing"), role(fact, "agent"), fact.thing
        is_time = thing is not None and (
            measure_of(thing, self.lexicon) in DURATIONS
            or thing.attribute == "length"
            and not thing.noun
        )
        asked = next((r for r in fact.roles if r.name == "for" and is_asked(r.phrase)), None)
        if fact.verb == "take" and doing and thing and asked and not (is_time or thing.number):
            roles = (Role("agent", thing), *(r for r in fact.roles if r is not asked))
            return self._plain(revised(fact, thing=asked.phrase, roles=roles))  # "take a train"
        done = [lot for lot in self.story.told[-1:] if lot.is_numbered and "event" in lot.traits]
        if is_time and is_asked(thing) and fact.verb == "take" and done and not doing:
            if fact.subject and fact.subject.pronoun == "it":  # "how long did it take her?"
                doing = Role("doing", Phrase(fact.span, done[0].word, marks=("activity",)))
        if "passive" in fact.marks and not (fact.subject or fact.roles) and thing:
            if self.lexicon.fits(thing.noun, "seating") and self.lexicon.fits(
                fact.verb, "occupied"
            ):
                self.story.cite(Thing(noun=fact.verb))
                state = Phrase(fact.span, modifiers=("occupied",), marks=("adjective",))
                return Fact(fact.span, thing, "be", state, marks=without(fact.marks, "passive"))
        is_taking = fact.verb == "take" and (fact.subject is None or doing is not None)
        if (
            fact.verb == "take"
            and doing
            and fact.subject
            and fact.subject.pronoun == "it"
            and not is_time
        ):
            return revised(
                fact,
                subject=agent.phrase if agent else None,
                roles=tuple(r for r in fact.roles if r is not agent),
            )
        if (
            is_time
            and thing
            and doing
            and doing.phrase
            and (is_taking or fact.verb in ("spend", "need"))
        ):
            inner, others = (
                doing.phrase,
                [r for r in fact.roles if r is not doing and r is not agent],
            )
            while (
                self.lexicon.fits(inner.noun, "before_a_gerund")
                and not inner.of
                and (deeper := role(inner, "doing"))
                and deeper.phrase
            ):
                inner = deeper.phrase
            whom = next(
                (r for r in others if r.name == "for" and r.phrase and not r.phrase.number), None
            )
            subject = (
                agent.phrase
                if agent
                else whom.phrase
                if whom
                else fact.subject
                if fact.subject and fact.subject.pronoun != "it"
                else None
            )
            done, per = inner.of, fact.per
            if (
                done is None
                and subject
                and (per or not is_animate(subject, self.lexicon) or "passive" in inner.marks)
            ):
                done, subject, per = subject, None, None  # "each pie takes 5 minutes to bake"
            roles = (*(r for r in others if r is not whom), *inner.roles, Role("for", thing))
            if inner.noun == "be":
                raise unsupported("this length of time", fact.span)
            if done and is_each(done):
                done = revised(
                    done,
                    determiner="a",
                    noun=done.noun or self._noun_of(done),
                    marks=(),
                    of=done.of if done.noun else None,
                )
            marks = without(fact.marks, "must", "passive", "be")
            is_general = "question" not in marks and (
                "past" not in marks or done is not None and done.determiner == "a"
            )
            return revised(
                fact,
                subject=subject,
                verb=inner.noun,
                thing=done,
                roles=roles,
                per=per,
                marks=(*marks, *["can"] * is_general),
            )
        if fact.verb == "last" and fact.subject and "question" in fact.marks:
            time = next(p for p in (thing, *(r.phrase for r in fact.roles)) if p and is_asked(p))
            return revised(fact, subject=None, thing=time, roles=())
        return fact

    def _noun_of(self, phrase: Phrase) -> str:
        kind = self.rates.per(phrase)[0].kind
        return kind.noun if kind else ""

    def _fact(self, fact: Fact) -> None:
        if OWN in fact.marks:
            self._own_rate(fact)
            return
        if (
            "descriptive" in fact.marks
            and not fact.per
            and not self.lexicon.verbs.can(fact.verb, "share")
            and not any(has_number(r.phrase) for r in fact.roles if r.phrase)
            and self.lots.sense(fact).frame.traits.isdisjoint(("loses", "unknown"))
        ):
            # "$9 saved up" and "24 oranges stored in boxes" only say how the things are kept.
            self.story.cite(
                Thing(noun=fact.verb), *[self.lots.label(r.phrase) for r in fact.roles if r.phrase]
            )
            return
        self.host = None
        if self._route(fact) or self._travel_time(fact):
            return
        if fact.verb == "reckon" and fact.subject:
            self.terms.step(fact.subject, fact)
        elif (
            fact.verb in ("be", "equal")
            and fact.subject
            and fact.thing
            and self.terms.is_term(fact.subject)
            and not fact.per
        ):
            self._equation(fact)
        elif fact.thing and "ratio" in fact.thing.marks:
            self.comparisons.ratio(fact)
        elif phrase := self.comparisons.compared(fact):
            self._comparison(fact, phrase)
        elif (
            fact.per
            and fact.per.of
            and "subject" in fact.per.marks
            and (members := self._members(fact.per.of))
        ):
            for member in members:  # "Al and Bo each have 7"
                self._fact(revised(fact, subject=member, per=None))
            self.cast.subject(fact.per.of)
        elif "each" in fact.marks and fact.subject and (members := self._members(fact.subject)):
            for member in members:
                self._fact(revised(fact, subject=member, marks=without(fact.marks, "each")))
            self.cast.subject(fact.subject)
        elif (
            fact.per
            and fact.per.number
            and fact.verb == "have"
            and fact.thing
            and fact.thing.number
            and not measure_of(fact.per, self.lexicon)
            and not is_each(fact.per)
        ):
            self._for_every(fact)
        elif fact.per and fact.thing and self._is_equal_share(fact.thing):
            self._equally(fact)
        elif (
            fact.thing
            and fact.thing.of
            and self._is_equal_share(fact.thing)
            and self.lexicon.verbs.can(fact.verb, "gives")
        ):
            self.story.cite(Thing(noun=fact.verb))
            for inner in (revised(fact.thing.of, others=()), *fact.thing.of.others):
                self._fact(revised(fact, verb="share", thing=revised(inner, determiner="the")))
        elif fact.per:
            self.rates.read(fact)
        else:
            self._single(fact)

    def _route(self, fact: Fact) -> bool:
        """Read "it is 12 miles from Al's house to the park" as the length of his journey there."""
        ends = {r.name: r.phrase for r in fact.roles if r.phrase}
        far = fact.thing
        if not (
            fact.verb == "be"
            and fact.subject
            and fact.subject.pronoun == "it"
            and far
            and far.number
        ):
            return False
        if (
            ends.keys() != {"from", "to"}
            or measure_of(far, self.lexicon) != "length"
            or far.marks
            or "not" in fact.marks
        ):
            return False
        start, end = (self.cast.party(ends[name], is_place=True) for name in ("from", "to"))
        moves = [t for t in self.story.told if t.slots.get("to") == end and not t.is_numbered]
        if (
            len(moves) != 1
            or start.owner != moves[0].who
            or "from" in moves[0].slots
            or not self.lexicon.verbs.can(moves[0].word, "travel")
        ):
            raise unsupported("a distance that nobody is said to travel", fact.span)
        self.story.assume("same_setting", fact.span)
        self.story.cite(start, end)
        self.journey = lot = self.story.reframe(moves[0], "travel", moves[0].verb)
        lot.slots.pop("what", None)
        lot.main, lot.marks, lot.whole = "length", lot.marks - {"individual"}, False
        lot.measures = {"length": self.kinds.goods(far).given(far)}
        self.story.cite(Thing(noun=far.noun))
        return True

    def _travel_time(self, fact: Fact) -> bool:
        """Read "it took him 2 hours to get there" as the time of the journey that was measured."""
        lot, time = self.journey, role(fact, "for")
        if not (lot and fact.verb == "get" and fact.subject and time and time.phrase) or fact.thing:
            return False
        if (
            {r.name for r in fact.roles} != {"there", "for"}
            or "not" in fact.marks
            or self.cast.subject(fact.subject) != lot.who
        ):
            return False
        given = self.kinds.goods(time.phrase).given(time.phrase)
        lot.measures[given.name], self.journey = given, None
        self.story.cite(Thing(noun=time.phrase.noun), lot.slots["who"])
        return True

    def _is_equal_share(self, phrase: Phrase) -> bool:
        return self.lexicon.fits(phrase.noun, "amount") and not {"same", "equal"}.isdisjoint(
            phrase.modifiers
        )

    def _equally(self, fact: Fact) -> None:
        """ "Each has the same number" only says what an equal share takes for granted."""
        assert fact.per and fact.thing
        self.story.assume("all_shared", fact.span)
        self.story.cite(
            *([self.lots.label(p) for p in (fact.per, fact.thing, fact.subject) if p and p.noun])
        )
        self.story.cite(Thing(noun=fact.verb))

    def _members(self, phrase: Phrase) -> list[Phrase]:
        if phrase.others:
            return [revised(phrase, others=()), *phrase.others]
        members = (
            self.cast.party(phrase).members
            if phrase.pronoun == "they" and len(self.cast.people) > 1
            else ()
        )
        return (
            [Phrase(phrase.span, name=member.name) for member in members]
            if all(m.name for m in members)
            else []
        )

    def _own_rate(self, fact: Fact) -> None:
        if self.question and fact.per and isinstance(self.question, Fact) and self.question.thing:
            counted = revised(self.question.thing, determiner="each", marks=())
            per = fact.per if fact.per.noun else counted
            general = revised(
                fact,
                per=revised(per, marks=("subject",)),
                subject=per,
                marks=("can",) * (fact.verb == "hold"),
            )
            self.rates.read(general)
        elif self.host is None or self.host.mode is Mode.SUPPOSED:
            raise unsupported("a rate of nothing that is counted", fact.span)
        else:
            self.rates.own(fact, self.host)

    def _for_every(self, fact: Fact) -> None:
        """ "There are 2 boys for every 3 girls." """
        assert fact.thing and fact.per and fact.thing.number and fact.per.number
        sides = [
            revised(
                fact,
                per=None,
                roles=tuple(r for r in fact.roles if r.name != "that"),
                thing=revised(p, number=None, determiner=ASKED, roles=()),
            )
            for p in (fact.thing, fact.per)
        ]
        self.comparisons.in_proportion(
            [self.amounts.of(side) for side in sides],
            [fact.thing.number, fact.per.number],
            fact.span,
        )

    def _comparison(self, fact: Fact, phrase: Phrase) -> None:
        subject = fact.subject
        if (
            fact.verb == "be"
            and subject
            and (subject.pronoun == "that" or "relative" in fact.marks and not phrase.attribute)
        ):  # "That is 3 more than Bo has."
            last = self.story.told[-1] if self.story.told else None
            standard = role(fact, "than")
            if last is None or standard is None or not last.who or not last.is_numbered:
                raise unsupported("what 'that' refers to", fact.span)
            who = standard.phrase or standard.clauses[0].subject
            if who is None or (
                standard.clauses
                and (standard.clauses[0].roles or standard.clauses[0].verb not in ("", last.word))
            ):
                raise unsupported("this comparison", fact.span)
            other = last.copy(span=fact.span)
            other.slots["who"] = self.cast.party(who, last.who)
            comparison = self.comparisons.of_clause(revised(fact, roles=()), phrase)
            self.comparisons.tie(last.amount(), self.amounts.posit(other), comparison)
            return
        self.comparisons.read(self.comparisons.of_clause(fact, phrase))

    def _equation(self, fact: Fact) -> None:
        assert fact.subject and fact.thing
        if "not" in fact.marks or {"plan", "must", "can"} & set(fact.marks):
            raise unsupported("an equation that is not plainly stated", fact.span)
        standard, thing = role(fact, "than"), fact.thing
        left = self.terms.of(fact.subject, fact)
        unit = self.story.unit_of(left)
        if (
            thing.number
            and not standard
            and not thing.of
            and not thing.marks
            and thing.noun != "percent"
        ):
            units = self.lexicon.units
            if thing.noun and thing.noun not in units.by_word and units.counted(thing.noun) != unit:
                raise unsupported("this amount in an equation", thing.span)
            right = self.story.number(
                thing.number,
                self.comparisons.gap_unit(thing, unit),
                signed=not unit or unit == "degrees",
            )
        else:
            compared = revised(thing, roles=(standard,)) if standard else thing
            right = self.terms.of(compared, revised(fact, roles=()), unit)
        self.story.relate("equal", fact.span, left=left, right=right)

    def _single(self, fact: Fact) -> None:
        """Read a statement that tells of one lot."""
        subject, thing, lexicon = fact.subject, fact.thing, self.lexicon
        traits = self.lots.sense(fact).frame.traits
        is_counted = subject is not None and (
            self.lots.is_counted(subject) or self.parts.is_rest(subject)
        )
        if subject and subject.of and subject.of.number and self.parts.quality(fact):
            if not subject.noun or subject.noun == "percent":
                fact = revised(fact, subject=(subject := self._counted_first(subject)))
        if "causing" in fact.marks and "idle" in traits and subject:
            self.story.cite(
                *([self.cast.subject(subject), Thing(noun=fact.verb)])
            )  # "saw 3 bugs eat"
        elif (
            "scale" in traits
            or "reprice" in traits
            or "resizes" in traits
            or (thing and "off" in thing.marks)
        ):
            self._rescaled(fact, traits)
        elif (
            subject
            and is_counted
            and (quality := self.parts.quality(fact))
            and (parent := self.parts.parent(subject))
        ):
            self.parts.read(fact, quality, parent)
        elif subject and thing and ("attribute" in traits or fact.verb == "be"):
            self._property(fact, traits)
        elif (
            subject
            and thing
            and "state" in traits
            and "ATTRIBUTE" in lexicon.terminals(thing.noun)
            and thing.of
        ):
            named = revised(thing, of=subject, determiner="the")
            self._equation(revised(fact, subject=named, thing=thing.of))
        elif subject and thing and self._is_generic(subject, fact) and "state" in traits:
            self.rates.read(
                revised(
                    fact, per=revised(subject, determiner="each", number=None, marks=("subject",))
                )
            )
            if subject.number:
                self.story.tally(subject.number, [self.rates.told[-1].number])
        elif fact.subject is None and thing and thing.number and (vessel := self._any_vessel(fact)):
            each = revised(vessel.phrase, determiner="each", number=None, marks=("subject",))
            self.rates.read(
                revised(fact, per=each, roles=tuple(r for r in fact.roles if r is not vessel))
            )
        elif packed := self._packed(fact):
            self.rates.read(packed)
        elif reward := self._reward(fact, traits):
            self.rates.read(reward)
        else:
            self._lot(fact)

    def _counted_first(self, phrase: Phrase) -> Phrase:
        """Tell the count that "20% of the 50 pupils" takes for granted, unless it was told."""
        whole = phrase.of
        assert whole
        if self.references.is_told(self.kinds.kind(whole)):
            return phrase
        self.rates.counted_in_passing(whole, phrase.roles)
        return revised(phrase, roles=(), of=revised(whole, number=None, determiner="the"))

    def _packed(self, fact: Fact) -> Fact | None:
        """Read "buns come in bags of 8" as "each bag holds 8 buns"."""
        found, goods = role(fact, "in"), fact.subject or fact.thing
        packs = fact.thing if fact.verb == "come in" else found and found.phrase
        if not (goods and packs and packs.plural and packs.of and packs.of.number):
            return None
        is_general = goods.plural and not (goods.number or packs.number)
        is_sold = fact.verb.startswith("come") or {"passive", "present"} <= set(fact.marks)
        if not (is_general and is_sold) or len(fact.roles) > bool(found):
            return None
        self.story.cite(Thing(noun=fact.verb))
        each = revised(packs, of=None, determiner="each", marks=("subject",))
        size = packs.of if packs.of.noun else revised(goods, determiner="", number=packs.of.number)
        self.story.cite(self.lots.label(goods))
        return Fact(fact.span, each, "hold", size, (), each)

    def _reward(self, fact: Fact, traits: frozenset[str]) -> Fact | None:
        """ "They get 3 points for a win" and "earns $9 for mowing a lawn" hold for each one."""
        found = role(fact, "for", "doing")
        phrase = (
            found
            and found.phrase
            and (found.phrase.of if "activity" in found.phrase.marks else found.phrase)
        )
        is_input = (
            not traits.isdisjoint(("need", "use"))
            and phrase is not None
            and phrase.noun in self.story.counted
            and ("past" not in fact.marks or "need" in traits)
        )
        if (traits.isdisjoint(("get", "earn")) and not is_input) or not (
            found and phrase and phrase.determiner == "a" and fact.thing and fact.thing.number
        ):
            return None
        if "past" in fact.marks and phrase.noun not in self.story.counted:
            return None
        clause = (
            (Role("that", clauses=(Fact(verb=found.phrase.noun),)),)
            if found.phrase and found.phrase is not phrase
            else ()
        )
        if is_input and clause and found.phrase:
            clause = ()
            self.story.cite(Thing(noun=found.phrase.noun))
        return revised(
            fact,
            roles=tuple(r for r in fact.roles if r is not found),
            per=revised(phrase, determiner="each", roles=(*clause, Role("for"))),
        )

    def _any_vessel(self, fact: Fact) -> Role | None:
        """ "There are 3 calories in a bar" is of any bar, if the problem counts bars."""
        found = role(fact, "in", "on")
        phrase = found.phrase if found else None
        is_any = phrase is not None and (
            phrase.determiner == "a" or phrase.number is not None and phrase.number.value == 1
        )
        return (
            found
            if is_any and phrase and phrase.noun in self.story.counted and fact.verb == "have"
            else None
        )

    def _is_generic(self, subject: Phrase, fact: Fact) -> bool:
        """ "A van holds 6" is of any van, if the problem counts vans."""
        is_any = subject.determiner == "a" or (
            subject.number is not None and subject.number.value == 1
        )
        is_sized = fact.thing is not None and fact.thing.number is not None
        if is_sized and is_any and subject.number and fact.verb == "have":
            if self.references.is_told(self.kinds.kind(subject)):
                raise ambiguous("this may be true of each of them, or of one alone", subject.span)
        return is_any and is_sized and subject.noun in self.story.counted

    def _lot(self, fact: Fact) -> None:
        story = self.story
        is_intransitive = "intransitive" in self.lots.sense(fact).frame
        phrase = fact.subject if is_intransitive else fact.thing
        tender = next(
            (r for r in fact.roles if r.name == "with" and r.phrase and self._tender(r.phrase)),
            None,
        )
        if (
            tender
            and tender.phrase
            and not self.lots.sense(fact).frame.traits.isdisjoint(("pay", "buy"))
        ):
            note = self._tender(tender.phrase)
            assert note and note.number
            payer = self.cast.party(fact.subject) if fact.subject else None
            worth = story.number(note.number, self.lexicon.units.by_word[note.noun].plural)
            self.questions.tenders.append((payer, story.sentence, worth))
            fact = revised(fact, roles=tuple(r for r in fact.roles if r is not tender))
            story.cite(Thing(noun=fact.verb))
            if fact.thing is None:
                story.cite(*filter(None, [fact.subject and self.cast.subject(fact.subject)]))
                return
        plain, sized = phrase and self.parts.stripped(phrase), None
        if plain and plain.size and plain.size.number and "label" not in plain.marks:
            plain, sized = revised(plain, size=None), plain.size
        elif (
            plain
            and plain.noun
            and plain.of
            and plain.of.number
            and not is_definite(plain.of)
            and plain.noun not in self.lexicon.units.by_word
        ):
            if not any(self.lexicon.fits(plain.noun, name) for name in _HOLDING):
                raise unsupported(f"an amount that is a {plain.noun!r} of something", plain.span)
            plain, sized = revised(plain, of=None), plain.of
        elif (
            plain
            and not plain.plural
            and (inside := role(fact, "with"))
            and inside.phrase
            and inside.phrase.number
            and plain.determiner == "a"
            and not (
                "gains" in self.lots.sense(fact).frame
                and self.lexicon.fits(inside.phrase.noun, "tender")
            )
        ):
            sized, fact = (
                inside.phrase,
                revised(fact, roles=tuple(r for r in fact.roles if r is not inside)),
            )
        is_money = sized is not None and measure_of(sized, self.lexicon) == "money"
        if (
            plain
            and sized
            and not plain.plural
            and not plain.number
            and not is_money
            and plain.noun not in story.counted
        ):
            # "A box of 40 bulbs" is the bulbs, and where they are.
            vessel = revised(plain, of=None)
            if measure_of(sized, self.lexicon) and not sized.of:
                sized = revised(sized, of=plain.of or revised(vessel, determiner=""))
            if (
                fact.verb == "have"
                and not measure_of(sized, self.lexicon)
                and not role(fact, "in", "on", "at")
            ):
                fact = revised(fact, roles=(*fact.roles, Role("in", vessel)))
            story.cite(self.lots.label(plain))
            plain, sized = revised(sized, plural=True), None
        if plain and sized and is_money and self.lexicon.fits(plain.noun, "banknote"):
            self._banknotes(fact, plain, sized)
            return
        lot = self.lots.describe(
            revised(fact, subject=plain) if is_intransitive else revised(fact, thing=plain)
        )
        if self._is_retold(lot):
            return
        if "after" in lot.marks and lot.is_count:
            lot.marks -= {"after"}
        if (
            sized and lot.what and not measure_of(sized, self.lexicon) and sized.noun
        ):  # rows of tulips
            lot.slots["what"] = lot.what._replace(
                modifiers=tuple(sorted({*lot.what.modifiers, self.kinds.kind(sized).noun}))
            )
        last = story.told[-1] if story.told else None
        if (
            last
            and last.sentence == story.sentence
            and last.frame == lot.frame
            and not (lot.is_count or lot.whole)
        ):
            lot.further = True
        self.host = story.add(lot, self._moment(lot))
        if phrase:
            self.parts.tie(phrase, lot)
        self.kinds.note(lot)
        if (
            lot.mode is Mode.REQUIRED
            and lot.is_numbered
            and not lot.marks.isdisjoint(("more", "still", "another", "left"))
        ):
            self.questions.lacking(lot)
        if sized:
            verb = "cost" if measure_of(sized, self.lexicon) == "money" else "hold"
            self.rates.own(Fact(fact.span, None, verb, sized, (), Phrase(determiner="each")), lot)

    def _banknotes(self, fact: Fact, notes: Phrase, worth: Phrase) -> None:
        """ "9 five-dollar bills" are an amount of money."""
        if not (notes.number and worth.number):
            raise unsupported("these notes", notes.span)
        story, unit = self.story, self.lexicon.units.by_word[worth.noun].plural
        lot = self.lots.describe(
            revised(fact, thing=revised(worth, number=None, determiner="some"))
        )
        lot.further = "listed" in lot.marks and not lot.is_count
        self.kinds.note(story.add(lot, self._moment(lot)))
        many, each = story.number(notes.number), story.number(worth.number, unit)
        story.relate("times", fact.span, left=lot.amount(), right=each, by=many)

    def _tender(self, phrase: Phrase) -> Phrase | None:
        note = (
            phrase.size
            if phrase.determiner == "a" and self.lexicon.fits(phrase.noun, "banknote")
            else phrase
        )
        return note if note and note.number and measure_of(note, self.lexicon) == "money" else None

    def _moment(self, lot: Draft) -> tuple[int, int, int] | None:
        """Counts in one list are of one moment."""
        last = self.story.told[-1] if self.story.told else None
        is_listed = "listed" in lot.marks and last is not None and last.is_count and lot.is_count
        return last.at if is_listed and last else None

    def _is_retold(self, lot: Draft) -> bool:
        """ "After she ate the figs" only points at an event that was told before."""
        if lot.marks.isdisjoint(("after", "before", "when")) or lot.is_count or not self.story.told:
            return False
        story = self.story
        told = [
            t
            for t in story.told[-20:]
            if (t.word == lot.word or (t.frame, t.verb) == (lot.frame, lot.verb))
            and (t.who == lot.who or not lot.who)
            and t.sentence < story.sentence
            and not story.overlaps.apart(t.what, lot.what)
            and "more" not in lot.marks
            and "another" not in lot.marks
        ]
        if told and lot.is_numbered:
            if any(
                t.measures.get(lot.main)
                and t.measures[lot.main].value == lot.measures[lot.main].value
                for t in told
            ):
                raise ambiguous("this may be the event that was told before, or another", lot.span)
            return False
        if (
            told
            and "trailing" in lot.marks
            and (len(told) > 1 or told[0] is not [t for t in story.told if not t.is_count][-1])
        ):
            raise unsupported("a question about a moment in the middle of the story", lot.span)
        told = told or [
            t
            for t in story.told
            if t.slots.get("doing", Thing()).noun == lot.word and not lot.is_numbered
        ]
        if "before" in lot.marks and "trailing" in lot.marks:
            if not (told or lot.is_numbered):
                raise unsupported("the moment that the question names", lot.span)
            story.asked_before = told[0] if told else lot
            lot.marks |= {"earlier"}
        story.cite(*([Thing(noun=lot.word), *lot.slots.values()] if told else []))
        return bool(told)

    def _property(self, fact: Fact, traits: frozenset[str]) -> None:
        """ "A pen costs $2", "Ann is 5 feet tall", "Ivan is a gardener"."""
        story, subject, thing, lexicon = self.story, fact.subject, fact.thing, self.lexicon
        assert subject and thing
        measure = measure_of(thing, lexicon)
        if (by := role(fact, "by")) and by.phrase and by.phrase.number:
            raise MisreadingError("'by' joins the two measurements", by.phrase.span)
        if not thing.number and "attribute" not in traits and not thing.attribute:
            self._identity(fact)
        elif thing.size and "by" in thing.marks:  # "6 feet by 4 feet"
            self._sides(fact, thing, thing.size)
        elif "cost" in traits or measure == "money" and not thing.attribute:
            self._priced(fact, "money")
        elif "weigh" in traits and (
            subject.number or subject.determiner == "a" and subject.noun in story.counted
        ):
            self._priced(fact, "mass")
        else:
            is_age = (
                not thing.attribute
                and thing.noun in ("", "year")
                and is_animate(subject, lexicon)
                and "attribute" not in traits
            )
            name = thing.attribute or (
                "weight"
                if "weigh" in traits
                else "age"
                if is_age
                else {"length": "length", "area": "area"}.get(measure, "")
            )
            if (
                not name
                or not thing.number
                or thing.of
                or set(thing.marks) - {"of one", "total"}
                or not (measure or is_age)
                or "not" in fact.marks
            ):
                raise unsupported("this description", fact.span)
            amount = self.amounts.of(
                revised(
                    fact,
                    thing=Phrase(thing.span, determiner=ASKED, attribute=name),
                    roles=tuple(r for r in fact.roles if not self._is_time(r)),
                    marks=(*fact.marks, *thing.marks),
                )
            )
            unit = lexicon.units.by_word[thing.noun].plural if thing.noun else "years"
            lot = story.facts[amount.fact]
            if isinstance(lot, Draft):
                lot.slots |= {
                    "when": self.lots.label(r.phrase)
                    for r in fact.roles
                    if r.phrase and self._is_time(r)
                }
            story.state(amount, thing.number, unit, fact.span)

    def _is_time(self, found: Role) -> bool:
        return (
            found.phrase is not None
            and not found.phrase.number
            and (found.name == "when" or self.lexicon.fits(found.phrase.noun, "time"))
        )

    def _sides(self, fact: Fact, first: Phrase, second: Phrase) -> None:
        assert fact.subject
        self.story.cite(Thing(noun=fact.verb))
        for name, side in (("length", first), ("width", second)):
            noun = side.noun or second.noun
            if not side.number or noun not in self.lexicon.units.by_word:
                raise unsupported("these measurements", fact.span)
            amount = self.amounts.attribute(
                fact.subject if name == "length" else revised(fact.subject, determiner="the"),
                name,
                fact.marks,
                fact.span,
            )
            self.story.state(
                amount, side.number, self.lexicon.units.by_word[noun].plural, fact.span
            )

    def _identity(self, fact: Fact) -> None:
        """Saying what someone is changes nothing. Saying it of things that are counted is unread."""
        assert fact.subject and fact.thing
        subject, thing = fact.subject, fact.thing
        if (
            has_number(thing)
            or self.lots.is_counted(subject)
            or thing.attribute
            or "not" in fact.marks
        ):
            raise unsupported("this description", fact.span)
        lot = self.story.reframe(Draft(fact.span, "be", marks=frozenset(fact.marks)), "see", "be")
        lot.slots = {"who": self.cast.subject(subject), "what": self.lots.label(thing)}
        for position, found in enumerate(fact.roles):
            if found.phrase and any(p.number for p in nested(found.phrase)):
                raise unsupported("this description", fact.span)
            lot.slots[f"{found.name} {position}"] = (
                self.lots.label(found.phrase) if found.phrase else Thing()
            )
        words = [word for value in lot.slots.values() for word in (value.noun, *value.modifiers)]
        who = lot.slots["who"]
        if thing.noun and thing.determiner or thing.owner:
            self.cast.alias(who, thing)
        is_scene = not any(told.is_numbered for told in self.story.told) or (
            who.sort is Sort.PERSON and bool(thing.determiner or thing.owner)
        )
        if not (is_scene or any(self.lexicon.fits(w, "shape") for w in words)) or any(
            self.lexicon.fits(word, "price_term") for word in words
        ):
            self.story.reframe(lot, "unknown")
        self.story.add(lot)

    def _priced(self, fact: Fact, measure: str) -> None:
        story, subject, thing = self.story, fact.subject, fact.thing
        assert subject and thing
        if "listed" in fact.marks and not thing.number:
            raise MisreadingError("this is not another price", thing.span)
        if (
            not thing.number
            or (measure_of(thing, self.lexicon) != measure)
            or set(thing.marks) - {"worth", "total"}
        ):
            raise unsupported("this price", fact.span)
        unit = self.lexicon.units.by_word[thing.noun].plural
        story.cite(Thing(noun=fact.verb))
        host = self.story.told[-1] if "relative" in fact.marks and story.told else None
        if host and "trade" in host.traits and not subject.plural:
            story.state(host.amount("money"), thing.number, unit, fact.span)
            return
        if (
            subject.plural
            and not subject.determiner
            and not subject.number
            and not subject.owner
            and self.lexicon.fits(subject.noun, "paired")
        ):
            raise ambiguous("the price may be of one, or of a pair", fact.span)
        if (
            self.lexicon.nouns.is_person(subject.noun)
            or subject.name
            and subject.name in self.cast.names
            or self.lexicon.fits(subject.noun, "price_term")
        ):
            raise unsupported("a price of something that is not sold", fact.span)
        buyer = role(fact, "for")
        if (
            buyer
            and buyer.phrase
            and not buyer.phrase.number
            and self.lexicon.nouns.is_person(buyer.phrase.noun)
        ):
            subject = Phrase(
                subject.span, buyer.phrase.noun, determiner="a", modifiers=buyer.phrase.modifiers
            )
            fact = revised(fact, roles=tuple(r for r in fact.roles if r is not buyer))
            story.cite(self.lots.label(fact.subject or subject))
        self.rates.check_plain(revised(fact, marks=without(fact.marks, "usual")))
        one = subject.number if subject.number and subject.number.value == 1 else None
        if subject.number and subject.of and not subject.noun:
            raise unsupported("the price of only some of them", subject.span)
        if one:
            subject = revised(subject, number=None, determiner="a")
        self.cast.subjects.append(
            Thing(Sort.PLACE, self.kinds.kind(subject).noun)
        ) if subject.noun and not subject.plural else None
        amount = self.amounts.cost(subject, measure, fact.span)
        self.is_priced_now = "past" not in fact.marks and "usual" not in fact.marks
        if one:
            story.tally(one, [amount])
        story.state(
            amount,
            thing.number,
            unit + "".join(story.unit_of(amount).partition(" per ")[1:]),
            fact.span,
        )

    def _rescaled(self, fact: Fact, traits: frozenset[str]) -> None:
        """Read a doubling, a change of price, or a change of size."""
        story, factor = self.story, role(fact, "factor")
        if "scale" in traits and not factor:
            raise MisreadingError("this verb has a factor", fact.span)
        story.cite(Thing(noun=fact.verb))
        if (
            factor
            and factor.phrase
            and fact.thing
            and len(fact.roles) == 1
            and not {"plan", "must", "can", "not"} & set(fact.marks)
        ):
            number = factor.phrase.number or factor.phrase.factor
            self._scaling(
                Scaling(fact.span, Fact(fact.span, fact.subject, "have", fact.thing), number)
            )
            return
        by = role(fact, "by")
        change, subject = by.phrase if by else fact.thing, fact.subject
        if "passive" in fact.marks:
            subject, change = fact.thing, by.phrase if by else None
        if (
            change is None
            or not change.number
            or subject is None
            or [
                r
                for r in fact.roles
                if r is not by and r.phrase and r.phrase.noun != "sale" and not self._is_time(r)
            ]
            or {"plan", "must", "can", "not"} & set(fact.marks)
        ):
            raise unsupported("this change", fact.span)
        is_down = "off" in change.marks or not traits.isdisjoint(("down", "loses"))
        is_price = (
            "off" in change.marks
            or "reprice" in traits
            or subject.noun in ("price", "cost")
            or measure_of(change, self.lexicon) == "money"
        )
        if is_price:
            if "past" in fact.marks and self.is_priced_now:
                raise ambiguous("the price that was told may be from after this", fact.span)
            self._repriced(subject, change, is_down, fact.span)
        else:
            self._resized(fact, subject, change)

    def _repriced(self, subject: Phrase, change: Phrase, is_down: bool, span: Span) -> None:
        story, prices = self.story, self.rates.prices
        assert change.number
        story.cite(self.kinds.kind(subject.of or subject))
        inner = (subject.of or subject.owner) if subject.noun in ("price", "cost") else subject
        keys = [
            key
            for key in prices
            if key[2] == "money"
            and (inner is None or inner.pronoun or key[0].noun == self.kinds.kind(inner).noun)
        ]
        if len(keys) != 1 or (subject.modifiers and subject is not inner):
            raise unsupported("a change to this price", span)
        goods, old = Goods(keys[0][0], keys[0][3], ""), prices[keys[0]].number
        unit = story.unit_of(old)
        if change.noun == "percent":
            by = story.result(
                "product", span, unit, left=old, right=story.number(change.number, "percent")
            )
        elif measure_of(change, self.lexicon) == "money":
            by = story.number(change.number, self.comparisons.gap_unit(change, unit))
        else:
            raise unsupported("a change to this price", span)
        new = self.rates.price(goods, "money", span, version=NEW).number
        story.relate(
            "more", span, left=old if is_down else new, right=new if is_down else old, by=by
        )

    def _resized(self, fact: Fact, subject: Phrase, change: Phrase) -> None:
        """ "She grew 2 inches" changes the one attribute of hers that is measured so."""
        story, measure = self.story, measure_of(change, self.lexicon)
        if self.terms.is_term(subject):
            model = story.facts[self.terms.of(subject, revised(fact, roles=())).fact]
            told = [model] if isinstance(model, Draft) else []
        else:
            holder = self.cast.subject(subject)
            told = [
                t
                for t in story.told
                if "attribute" in t.traits and t.slots["holder"] == holder and t.main == measure
            ]
        if (
            len({t.what for t in told}) != 1
            or told[0].main != measure
            or "attribute" not in told[0].traits
        ):
            raise unsupported("a change to what was never measured", fact.span)
        sense = self.lots.sense(revised(fact, thing=change))
        lot = story.reframe(
            told[0].copy(
                span=fact.span,
                word=fact.verb,
                whole=False,
                further=True,
                marks=frozenset(fact.marks),
            ),
            sense.frame.name,
        )
        lot.slots |= {
            "when": self.lots.label(r.phrase) for r in fact.roles if r.phrase and self._is_time(r)
        }
        lot.measures[measure] = self.kinds.goods(revised(change, attribute="", marks=())).given(
            change
        )
        story.add(lot)

    def _scaling(self, scaling: Scaling) -> None:
        """A stock that is multiplied changes by whatever makes it so."""
        story, fact, span = self.story, scaling.fact, scaling.span
        number = scaling.factor or scaling.divisor
        assert number and fact.thing
        thing = fact.thing
        if self.lexicon.fits(thing.noun, "own_stock") or thing.pronoun:
            thing = Phrase(thing.span)
        if fact.subject is None or thing.number or self.terms.is_term(thing) and thing.noun:
            raise unsupported("this multiplying", span)
        counted = revised(
            fact, span=span, verb="have", thing=revised(thing, determiner=ASKED, owner=None)
        )
        before = self.amounts.of(counted)
        count = story.facts[before.fact]
        assert isinstance(count, Draft)
        count.marks |= {"left"}
        is_gain = (number.value >= 1) == (scaling.factor is not None)
        change = story.reframe(
            count.copy(whole=False, further=True, word="scale", marks=frozenset({"implied"})),
            "add" if is_gain else "use",
            "scale",
        )
        story.add(change).amount()
        after = self.amounts.posit(count.copy())
        story.relate(
            "times" if scaling.factor else "over",
            span,
            left=after,
            right=before,
            by=story.number(number),
        )
