"""Restates a clause in the plainer form that the reader knows."""

from collections.abc import Iterator, Sequence

from core.engine.model.statements import Fact, Statement
from core.engine.reading.assertions.alternations import Alternations
from core.engine.reading.assertions.durations import Durations
from core.engine.reading.assertions.ellipses import EllipsisResolver
from core.engine.reading.assertions.paces import Paces
from core.engine.reading.assertions.periods import Periods
from core.engine.reading.assertions.premises import Premises
from core.engine.reading.assertions.sizes import SizesInPassing
from core.engine.reading.assertions.synonyms import renamed, renamings
from core.engine.reading.assertions.turns import Turns
from core.engine.reading.component import Component
from core.engine.reading.phrases import (
    phrases_in,
)
from core.engine.reading.rates.table import RateTable


class Paraphraser(Component):
    """Rewrites idioms as plain statements, before anything else reads them."""

    def __init__(self, rates: RateTable, facts: Sequence[Fact]) -> None:
        super().__init__(rates.lots)
        self.facts = facts  # those of the whole problem
        self.ellipses, self.turns = EllipsisResolver(rates.lots), Turns(rates.lots)
        self.sizes, self.alternations = SizesInPassing(rates.lots), Alternations(rates.lots, facts)
        self.periods, self.paces = Periods(rates.lots, facts), Paces(rates.lots, facts)
        self.premises, self.durations = Premises(rates), Durations(rates)
        self.names = renamings(facts, self.lexicon) if self.story.allows("same_thing") else {}
        self.earlier: list[Fact] = []  # the clauses that have been read, as they were told

    def sentence(self, statements: Sequence[Statement]) -> Iterator[Statement]:
        """Yield the statements of a sentence, with each idiom put plainly."""
        end = max((told.span.end for told in statements), default=0)
        later = [fact for fact in (*self.facts, *self.story.questions) if fact.span.start >= end]
        for position, fact in enumerate(statements, 1):
            if not isinstance(fact, Fact):
                yield fact
                continue
            following = [told for told in statements[position:] if isinstance(told, Fact)] + later
            dated = self.periods.plain(self._with_one_name(fact))
            for sized in self.sizes.plain(self.turns.plain(dated)):
                for plain in self.alternations.plain(sized, (self.earlier, following)):
                    yield from self._in_full(plain)
            self.earlier.append(fact)

    def _in_full(self, fact: Fact) -> Iterator[Fact]:
        """Yield a clause with what it leaves out, takes for granted, or says of a doing's time."""
        for restored in self.ellipses.restored(fact):
            for told in self.premises.plain(restored):
                for timed in self.durations.plain(told):
                    yield from self.paces.plain(timed)

    def _with_one_name(self, fact: Fact) -> Fact:
        """Put the problem's particular nouns for the general ones that stand for them."""
        if general := self.names and [p.noun for p in phrases_in(fact) if p.noun in self.names]:
            self.story.assume("same_thing", fact.span)
            self.cite(*general)
        return renamed(fact, self.names) if general else fact
