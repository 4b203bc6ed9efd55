"""What is still needed: what is required, less what the same doer has done towards it."""

from core.common.errors import ambiguous, unsupported
from core.engine.model.forms import COUNT, MONEY, Amount, Mode, Sort, Thing
from core.engine.model.statements import Fact, Phrase
from core.engine.reading.amounts.descriptions import Amounts
from core.engine.reading.component import Component
from core.engine.reading.draft import END, Draft, noun_in, predicate
from core.engine.reading.marks import LATEST, Mark
from core.engine.reading.phrases import has_number
from core.engine.reading.questions.remainders import Remainders, less
from core.engine.reading.rates.routes import Link, Start

_LACKING = frozenset(
    {Mark.MORE, Mark.STILL, Mark.ANOTHER, Mark.LEFT}
)  # the need allows for what is there
_UNCLEAR = "it is not clear what counts towards what is needed"


class Needs(Component):
    """Answers "how many more does she need?" and "how many are left to read?"."""

    def __init__(self, amounts: Amounts, remainders: Remainders) -> None:
        super().__init__(amounts.lots)
        self.amounts, self.remainders = amounts, remainders
        self.routes = amounts.routes
        self.rates, self.references = amounts.rates, amounts.references

    def to_reach(self, fact: Fact, aim: Phrase) -> Amount | None:
        """Answer "how many more does he need to have 50?" or "... to buy the kite?"."""
        story, span, can = self.story, fact.span, self.lexicon.verbs.can
        lot = self.lots.describe(fact)
        if aim.of is None or not lot.does("need", "gains"):
            return None
        if can(aim.noun, "state") and aim.of.number:
            goods = self.kinds.goods(aim.of, lot)
            if goods.measure != lot.main or not self.within(goods.kind, lot.what):
                return None
            goal = story.number(aim.of.number, goods.unit)
        elif can(aim.noun, "buy") and lot.main == "money" and not aim.roles:
            goal = self.amounts.costs.of(aim.of, "money", span)
            if not self.references.mentions(MONEY, "money"):
                return goal
            if lot.does("need") and not lot.marked(Mark.MORE, Mark.STILL):
                raise ambiguous("this may be the whole price, or what is still lacking", span)
        else:
            return None
        doings = [r.phrase for r in aim.roles if r.phrase and Mark.ACTIVITY in r.phrase.marks]
        self.cite(aim.noun, *(self.lots.label(p) for p in doings if not has_number(p)))
        self.cite(lot.word)
        return less(story, goal, self._held(lot), span)

    def _goals(self, lot: Draft) -> list[Draft]:
        """Return the amounts of a lot's kind that are required or planned."""
        goals = [t for t in self.story.told if t.mode in (Mode.REQUIRED, Mode.PLANNED)]
        goals = [t for t in goals if not t.marked(Mark.IMPLIED) and t.is_numbered_in(lot.main)]
        return [goal for goal in goals if lot.what is None or self.within(goal.what, lot.what)]

    def restate(self, lot: Draft) -> None:
        """Tie "she still needs 2 more" to what was required before, if anything was."""
        is_lack = lot.mode is Mode.REQUIRED and lot.is_numbered and lot.marked(*_LACKING)
        if is_lack and any(goal is not lot for goal in self._goals(lot)):
            described, lot.mode = lot.copy(marks=lot.marks | {Mark.STILL}), Mode.SUPPOSED
            if (found := self.still_needed(described, True)) is None:
                raise unsupported("a second need", lot.span)
            self.story.equate(lot.amount(), found, lot.span)

    def still_needed(self, lot: Draft, is_more: bool) -> Amount | None:
        """Return what a required lot lacks. `is_more` says that the question has "more"."""
        if lot.mode is not Mode.REQUIRED or lot.is_numbered:
            return None
        goals = self._goals(lot)
        done = self.references.mentions(lot.what, lot.main, goals)
        done = [
            found for found in done if found.mode is Mode.ACTUAL and not found.marked(Mark.RATE)
        ]
        if goals:
            return self._towards(goals, done, lot, is_more)
        is_lack = is_more or lot.marked(Mark.STILL)
        if is_lack and lot.what == MONEY and (found := self._for_what_is_wanted(lot)):
            return found
        is_lack = is_lack or self.fits(noun_in(lot, "doing"), "completing")
        found = self._for_what_is_lacking(lot, is_lack)
        if found := found or (self._short(lot, done) if is_more else None):
            return found
        return self.left_to_do(lot, lot.word) if self._is_task(lot, done) else None

    def _is_task(self, lot: Draft, told: list[Draft]) -> bool:
        """Say whether a stock is there to be worked through, by a lot's verb."""
        stocks = [found for found in told if found.is_count]
        is_begun = any(
            t.does("unclear", "see", "put") and predicate(t) == predicate(lot) for t in told
        )
        is_set = any(self.fits(lot.word, name) for name in ("finishing", "completing"))
        is_named = any(noun_in(t, "doing") == lot.word for t in told)
        return is_named or bool(stocks) and (is_begun or is_set and stocks == told)

    def _for_what_is_wanted(self, lot: Draft) -> Amount | None:
        """Return the price of what someone wants, less the money that they have."""
        is_plain = lot.slots.keys() <= {"who", "what"} and lot.does("need", "get", "earn")
        if not (is_plain and self.references.mentions(MONEY, "money")):
            return None
        price = self._price_of_wanted(lot)
        return price and less(self.story, price, self._held(lot), lot.span)

    def _price_of_wanted(self, lot: Draft) -> Amount | None:
        """Return the price of what someone wants, or of the one thing that has a price."""
        story, wanted = self.story, self._wanted()
        single = [
            rate
            for key, rate in self.rates.prices.items()
            if key.per == COUNT and key.kind.noun not in story.counted
        ]
        is_saving = all(t.what == MONEY or not t.frame for t in story.told)
        are_goods = all(t.who == lot.who and t.does("need", "buy") for t in wanted)
        if not wanted and is_saving and len(single) == len(self.rates.told) == 1:
            price = single[0].number  # "A bike costs $85. Jo has $47."
        elif are_goods and len({t.sentence for t in wanted}) == 1 and not self._goals(lot):
            sums = [t.amount("money") for t in wanted]
            price = story.result("sum", lot.span, story.unit_of(sums[0]), left=sums)
        else:
            return None
        story.assume("what_is_needed", lot.span)
        return price

    def _held(self, lot: Draft) -> Amount:
        """Return how much of a lot's kind its subject has now."""
        slots = {slot: value for slot, value in lot.slots.items() if slot in ("who", "what")}
        held = lot.copy(mode=Mode.ACTUAL, word="have", slots=slots, marks=frozenset({Mark.NOW}))
        return self.references.total_of(self.story.reframe(held, "have"))

    def _short(self, lot: Draft, told: list[Draft]) -> Amount | None:
        """Return what is needed by the story's rates, less what the one who needs it has."""
        story, routes = self.story, self.routes
        held = [t for t in told if t.is_count or not t.marked(Mark.CONTENTS)]
        if not (
            held and all(_is_had_by(lot.who, t) for t in held) and lot.does("need", "get", "buy")
        ):
            return None
        need = story.reframe(lot.copy(measures=lot.measures, word="need"), "need")
        links = routes.from_story(need, start := routes.in_story(need))
        hosts = [host for link in links for end in link.ends() for host in start.hosts(end)]
        is_made = any(t.is_change and t.marked(Mark.PAST) and t.does("make") for t in hosts)
        if is_made or not links or any(told.of in hosts for told in held):
            return None
        story.assume("what_is_needed", lot.span)
        for host in hosts:
            for made in (t for t in story.told if host.does("make") and host in (t, t.of)):
                made.mode = Mode.PLANNED  # what still lacks its makings is not yet made
        have = self.references.only(held, lot.what, lot.main, lot.span)
        return less(story, routes.follow(links, need, start), have, lot.span)

    def short_of(self, lot: Draft) -> Amount:
        """Answer "how many more eggs does he need for 5 cakes?": the need, less what he has."""
        held = [t for t in self.story.told if t.is_numbered and not t.marked(Mark.RATE)]
        is_stock = all(_is_had_by(lot.who, t) and self.within(t.what, lot.what) for t in held)
        if not (held and is_stock and lot.does("need", "get", "buy")):
            raise ambiguous("the text does not say how many there are already", lot.span)
        self.story.assume("what_is_needed", lot.span)
        have = self.references.only(held, lot.what, lot.main, lot.span)
        need = self.story.reframe(lot.copy(measures=lot.measures, word="need"), "need")
        return less(self.story, self.amounts.of_lot(need), have, lot.span)

    def _for_what_is_lacking(self, lot: Draft, is_lack: bool) -> Amount | None:
        """Return the packs, the time or the money for what is still lacking of some goal."""

        def need(link: Link) -> Draft:
            measure, kind = self.rates.side(link.rate, link.known)
            slots = {"what": MONEY if measure == "money" else kind, "who": lot.who}
            lacking = Draft(lot.span, "need", main=measure, mode=Mode.REQUIRED)
            lacking.slots = {slot: value for slot, value in slots.items() if value}
            return self.story.reframe(lacking, "need")

        start = Start(lambda link: self._aims(need(link)), lambda link: need(link).amount())
        links = self.routes.from_story(lot, start)
        ends = [end for link in links for end in link.ends()]
        if len(ends) != 1 or not (ends[0].rate.is_open and (goals := start.hosts(ends[0]))):
            return None
        rate, lacking = ends[0].rate, need(ends[0])
        is_begun = self.references.mentions(lacking.what, lacking.main, [rate.lot, *goals])
        is_saved_for = goals == self._wanted() and not self._goals(lacking)
        if not (is_begun or is_saved_for) or not (
            is_lack or lot.does("gains") or rate.lot.does("gains")
        ):
            return None
        rate.suppose()
        many = self.still_needed(lacking, True) if is_begun else self._price_of_wanted(lacking)
        return many and self.routes.follow(links, lot, start._replace(amount=lambda _: many))

    def _aims(self, lot: Draft) -> list[Draft]:
        """Return the goals of a lot's kind. Those of money may be the things that are wanted."""
        goals = self._goals(lot)
        return goals if goals or lot.what != MONEY else self._wanted()

    def _wanted(self) -> list[Draft]:
        return [t for t in self.story.told if t.mode in (Mode.REQUIRED, Mode.PLANNED) and t.what]

    def _towards(
        self, goals: list[Draft], done: list[Draft], lot: Draft, is_more: bool
    ) -> Amount | None:
        """Return the total of some goals, less what is done."""
        first = goals[0]
        _check_one_goal(goals, done, lot)
        if done and first.what and lot.what and len({goal.what for goal in goals}) == 1:
            lot = lot.copy(slots=lot.slots | {"what": first.what})
            done = [found for found in done if not self.apart(found.what, first.what)]
        done = _since(first, done, lot)
        if not _is_asked_of(first, lot):
            return None
        self._check_unscaled(first, lot)
        goal = self._total(goals, lot)
        if done:
            return less(self.story, goal, self._progress(done, first, lot, is_more), lot.span)
        if is_more and not any(told.marked(*_LACKING) for told in goals):
            raise ambiguous("the text does not say how many there are already", lot.span)
        return None if is_more else goal

    def _check_unscaled(self, goal: Draft, asked: Draft) -> None:
        """Refuse to take a recipe's need for a cook's, if its yield is set beside another."""
        told = [t for t in self.story.told if t.is_numbered and t.mode is not Mode.REQUIRED]
        is_lent = goal.who and goal.who.sort is not Sort.PERSON and goal.who != asked.who
        for own in (t for t in told if is_lent and t.who == goal.who):
            others = [t for t in self.story.told if t.is_numbered and t.who != goal.who]
            if self.apart(own.what, goal.what) and any(
                not self.apart(t.what, own.what) for t in others
            ):
                raise ambiguous("what is needed may grow with this", own.span)

    def _total(self, goals: list[Draft], lot: Draft) -> Amount:
        """Return the total of those goals that a question is of."""
        story, first = self.story, goals[0]
        slots = {slot: value for slot, value in (("what", lot.what), ("who", first.who)) if value}
        for slot in lot.slots.keys() & {"doing", "for"} if len(goals) > 1 else ():
            if any(goal.slots.get(slot) == lot.slots[slot] for goal in goals):
                slots[slot] = lot.slots[slot]  # the eggs for the bread, and not for the cake
        if any(_picks_among(goals, s, v) for s, v in lot.slots.items() if s not in slots):
            raise ambiguous("the text does not say what is done towards this need", lot.span)
        marks = frozenset({Mark.REFERENCE})
        wanted = first.copy(span=lot.span, slots=slots, marks=marks, whole=True, asked=True)
        return story.add(wanted, story.moment(END)).amount()

    def _progress(self, done: list[Draft], goal: Draft, lot: Draft, is_more: bool) -> Amount:
        """Return the total of what is done, if it all counts towards a goal."""
        if lot.does("need") and not (is_more or lot.marked(Mark.STILL, Mark.LEFT, Mark.NOW)):
            raise ambiguous("this may be all that is needed, or what is still lacking", lot.span)
        is_lost = goal.does("need") and all(t.does("loses") and not t.does("use") for t in done)
        is_heaped = self.fits(goal.word, "amassing") and goal.slots.keys() <= {"who", "what"}
        if is_lost or not all(_counts_towards(found, goal, lot, is_heaped) for found in done):
            raise ambiguous(_UNCLEAR, lot.span)
        self.story.assume("what_is_needed", lot.span)
        return self.references.only(done, lot.what, lot.main, lot.span, lot.who)

    def whole_task(self, lot: Draft) -> Amount | None:
        """Return the pages of a book, as those that were read and those that are left to read."""
        told = self.references.mentions(lot.what, lot.main)
        left = [t for t in told if t.is_count and t.marked(Mark.LEFT, Mark.STILL, Mark.MORE)]
        done = [t for t in told if t not in left]
        if len(left) != 1 or not done or lot.marked(*LATEST) or lot.is_more:
            return None
        verb, place = noun_in(left[0], "doing"), lot.slots.get("where") or lot.who
        is_book = (
            lot.is_count and place and place.sort is Sort.PLACE and self.fits(lot.noun, "section")
        )
        is_task = lot.mode is Mode.REQUIRED and lot.word == verb and lot.marked(Mark.TOTAL)
        is_done = all(t.word == verb and t.who == left[0].who and t.at < left[0].at for t in done)
        if not (is_done and (is_task or is_book and self.fits(verb, "finishing"))):
            return None
        self.story.assume("same_setting", lot.span)
        parts = [left[0].amount(), self.references.only(done, lot.what, lot.main, lot.span)]
        return self.story.result("sum", lot.span, self.story.unit_of(parts[0]), left=parts)

    def left_to_do(self, lot: Draft, verb: str) -> Amount:
        """Return what is left to read: of a goal, or of a stock that reading takes from."""
        story, senses = self.story, self.lexicon.verbs.senses.get(verb, ())
        lot.slots.pop("doing", None)
        is_begun = any(
            told.word == verb and told.mode is Mode.ACTUAL and told.has_amount
            for told in story.told
        )
        if is_begun and lot.marked(Mark.TOTAL) and not lot.marked(Mark.MORE, *LATEST):
            lot.word, lot.mode = verb, Mode.REQUIRED
            if found := self.whole_task(lot):
                return found
            raise ambiguous("this may be all of the task, or what is left of it", lot.span)
        if senses and (goals := self._goals(lot)):
            name = next((goal.verb for goal in goals if goal.word == verb), senses[0].name)
            story.reframe(lot, senses[0].frame.name, name).mode = Mode.REQUIRED
            if (found := self.still_needed(lot, True)) is None:
                raise unsupported("what is left to do here", lot.span)
            return found
        if self.lexicon.verbs.can(verb, "travel") and (rest := self.remainders.left_over(lot)):
            return rest
        return self._left_of_stock(lot, verb)

    def _left_of_stock(self, lot: Draft, verb: str) -> Amount:
        """Return what remains of a stock, once each doing of a verb is taken from it."""
        story = self.story
        done = [t for t in story.told if t.word == verb or predicate(t) == ("act", "")]
        if {verb} < {noun_in(t, "doing") for t in story.told if t.is_count} - {""}:
            raise unsupported("what is left of one task among several", lot.span)
        if lot.is_more and not any(t.has_amount for t in story.told if t.does("event")):
            raise unsupported("what is left to do, when nothing is said to be done", lot.span)
        self.remainders.take_away(done, lot)
        story.reframe(lot, "have").mode = Mode.ACTUAL
        lot.word, lot.marks = "have", lot.marks | {Mark.LEFT}
        told = self.references.mentions(lot.what, lot.main)
        if not any(found.is_count and found.who == lot.who for found in told):
            lot.slots.pop("who", None)
        return self.references.total_of(lot)


def _is_had_by(who: Thing | None, lot: Draft) -> bool:
    return lot.who == who and (lot.is_count or lot.does("gains"))


def _check_one_goal(goals: list[Draft], done: list[Draft], asked: Draft) -> None:
    """Refuse goals of several doings, or of several sorts that are begun."""
    if len({(*predicate(goal), goal.mode) for goal in goals}) > 1:
        raise ambiguous("more than one thing is required", asked.span)
    sorts = {goal.what for goal in goals}
    is_unsorted = goals[0].does("act") and sorts.isdisjoint(t.what for t in (asked, *done))
    if done and len(sorts) > 1 and not is_unsorted:
        raise ambiguous("what is done towards one need may not count towards another", asked.span)


def _since(goal: Draft, done: list[Draft], asked: Draft) -> list[Draft]:
    """Return what is done, but for what "needs 5 more" already allows for."""
    if not goal.marked(*_LACKING):
        return done
    later = [found for found in done if found.id > goal.id]
    if any(found.is_count for found in later) or len(set(map(predicate, later))) > 1:
        raise ambiguous(_UNCLEAR, asked.span)
    return later


def _is_asked_of(goal: Draft, asked: Draft) -> bool:
    """Say whether a question has a goal's doer, and its verb or "need"."""
    is_anothers = goal.who and goal.who.sort is Sort.PERSON and asked.who not in (None, goal.who)
    is_alike = "need" in goal.traits | asked.traits or predicate(goal) == predicate(asked)
    return is_alike and not is_anothers


def _picks_among(goals: list[Draft], slot: str, value: Thing) -> bool:
    """Say whether a question's slot may pick out only some goals: "on Monday", "for the pie"."""
    ends = {(s, v) for goal in goals for s, v in goal.slots.items() if s not in ("who", "what")}
    rivals = [(s, v) for s, v in ends if any(goal.slots.get(s) != v for goal in goals)]
    return not value.members and any(
        s == slot or v.noun in (value.noun, *value.modifiers) for s, v in rivals
    )


def _counts_towards(done: Draft, goal: Draft, asked: Draft, is_heaped: bool) -> bool:
    """Say whether a lot is a step of the same doer, in the time of a goal."""
    is_timely = len({lot.slots["when"] for lot in (done, goal) if "when" in lot.slots}) < 2
    is_own = not (done.who and asked.who) or asked.who in (done.who, done.slots.get("to"))
    is_had = done.is_count or done.is_change or done.does("unclear")
    is_had = goal.does("need") and is_had or is_heaped and done.is_count
    return is_timely and is_own and (predicate(done) == predicate(goal) or is_had)
