"""What division leaves uneven: how many are in the last box, and how many more would fill it."""

from core.common.errors import unsupported
from core.engine.model.forms import COUNT, Amount, Mode, Sort, Thing
from core.engine.model.statements import Fact, Phrase, revised
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft, noun_in
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import dropping, role_phrases
from core.engine.reading.rates.routes import Routes
from core.engine.reading.rates.table import Rate


class LastGroups(Component):
    """Answers a question about the one group that an amount does not fill."""

    def __init__(self, routes: Routes) -> None:
        super().__init__(routes.lots)
        self.routes, self.rates, self.references = routes, routes.rates, routes.references

    def of(self, fact: Fact, asked: Phrase) -> Amount | None:
        """Answer "how many are in the last box?" and "how many more would fill it?"."""
        for outer in filter(None, (fact.subject, *role_phrases(fact))):
            is_aim = Mark.ACTIVITY in outer.marks and self.fits(outer.noun, "topping_up")
            last = outer.of if is_aim else outer
            rates = [rate for rate in self.rates.told if last and self._is_last(last, rate)]
            if len(rates) == 1 and last and not outer.roles:
                self.cite(
                    last.noun,
                    outer.noun,
                    *(w for w in last.modifiers if not self.fits(w, "part_filled")),
                )
                rest = dropping(fact, outer)
                rest = revised(rest, subject=None) if outer is fact.subject else rest
                return self._of_last(self.lots.describe(rest), rates[0], asked)
        return None

    def _is_last(self, phrase: Phrase, rate: Rate) -> bool:
        """Say whether a phrase names the last of a rate's groups, which the story never counts."""
        is_last = any(self.fits(word, "part_filled") for word in phrase.modifiers)
        is_day = (phrase.noun, rate.per) == ("day", "days")
        is_daily = is_day and self.story.unit_of(rate.number).endswith(" per day")
        is_group = rate.per_kind and self._are_alike(phrase, rate.per_kind) if is_last else False
        is_several = phrase.plural and "last" in phrase.modifiers
        is_counted = self.references.mentions(rate.per_kind, COUNT if rate.per_kind else rate.per)
        return is_last and bool(is_daily or is_group) and not (is_several or is_counted)

    def _are_alike(self, last: Phrase, groups: Thing) -> bool:
        words = tuple(word for word in last.modifiers if not self.fits(word, "part_filled"))
        return self.within(groups, self.kinds.kind(revised(last, modifiers=words)))

    def _of_last(self, lot: Draft, rate: Rate, asked: Phrase) -> Amount:
        """Return what the last group holds, or with "more" what it lacks."""
        story, matcher = self.story, self.routes.matcher
        is_lack = Mark.MORE in asked.marks and self._is_to_get(lot)
        is_held = not asked.marks and lot.mode is Mode.ACTUAL and not lot.marked(Mark.LEFT)
        is_held = is_held and (lot.does("state") or matcher.is_about(lot, rate))
        if matcher.side(rate, lot, lot.main) != rate.top or not (is_lack or is_held):
            raise unsupported("this question about the last group", lot.span)
        self.routes.coverage.check(lot, [rate], self.references.mentions(lot.what, lot.main))
        self.cite(lot.word, *lot.slots.values())
        top = self.routes.extents.supply(rate, lot)
        name = "shortfall" if is_lack else "last_group"
        return story.result(name, lot.span, story.unit_of(top), top=top, by=rate.number)

    def _is_to_get(self, lot: Draft) -> bool:
        return lot.mode is Mode.REQUIRED and lot.does("need", "gains", "arrives")

    def to_even(self, lot: Draft) -> Amount | None:
        """Return how many more things would let some groups share them all equally."""
        story = self.story
        stated = [(t, m.name) for t in story.told for m in t.measures.values() if m.span]
        things = [t for t, name in stated if name == COUNT and self.within(t.what, lot.what)]
        groups = [(t, name) for t, name in stated if name != COUNT or t not in things]
        if self.rates.told or not (len(things) == len(groups) == 1 and self._is_to_get(lot)):
            return None
        supply, (sharing, name) = things[0], groups[0]
        is_had = supply.mode is Mode.ACTUAL and supply.does("state", "gains", "arrives")
        is_anothers = all(
            who and who.sort is Sort.PERSON and who.name for who in (lot.who, supply.who)
        ) and (lot.who != supply.who)
        if not is_had or is_anothers or not self._is_to_share(sharing, name, lot):
            return None
        if any(t.is_change and t not in (supply, sharing) and t.of is None for t in story.told):
            return None
        story.assume("all_shared", lot.span)
        self.cite(lot.word, *lot.slots.values())
        top = supply.amount(COUNT)
        return story.result(
            "shortfall", lot.span, story.unit_of(top), top=top, by=sharing.amount(name)
        )

    def _is_to_share(self, lot: Draft, measure: str, asked: Draft) -> bool:
        """Say whether a measure counts groups that are yet to get equal shares."""
        noun = lot.noun if measure == COUNT else measure
        is_even = lot.does("share") or lot.marked(Mark.EQUAL) or asked.marked(Mark.EQUAL)
        is_even = is_even or self.lexicon.verbs.can(noun_in(lot, "doing"), "share")
        is_done = lot.is_change and lot.marked(Mark.PAST) and lot.does("loses", "carries")
        is_groups = measure not in self.lexicon.measures
        return is_groups and not is_done and (is_even or noun in self.story.sharers)
