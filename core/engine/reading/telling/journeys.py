"""A journey whose length and time are told in later sentences."""

from core.common.errors import unsupported
from core.engine.model.statements import Fact, Phrase
from core.engine.reading.edits import phrase_in
from core.engine.reading.lots import Lots
from core.engine.reading.stage import Stage
from core.engine.reading.story import Draft


class Journeys(Stage):
    def __init__(self, lots: Lots) -> None:
        super().__init__(lots)
        self.measured: Draft | None = None  # the journey whose time may be told next

    def read(self, fact: Fact) -> bool:
        """Give a journey the length or the time that a statement tells. Say whether it does."""
        subject, thing, names = fact.subject, fact.thing, sorted(r.name for r in fact.roles)
        if subject is None or "not" in fact.marks:
            return False
        is_far = thing and thing.number and not thing.marks and self.measure(thing) == "length"
        if thing and is_far and (subject.pronoun, fact.verb, names) == ("it", "be", ["from", "to"]):
            self.measured = self._journey(fact)
            self._give(self.measured, thing)
            return True
        lot, time = self.measured, phrase_in(fact, "for")  # "it took him 2 hours to get there"
        is_arrival = (fact.verb, thing, names) == ("get", None, ["for", "there"])
        if not (is_arrival and lot and time and self.cast.subject(subject) == lot.who):
            return False
        self._give(lot, time)
        self.measured = None
        return True

    def _journey(self, fact: Fact) -> Draft:
        """Return the journey of "it is 12 miles from Al's house to the park": his going there."""
        ends = {r.name: self.cast.party(r.phrase, is_place=True) for r in fact.roles if r.phrase}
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
        lot.marks -= {"individual"}
        return self.story.reframe(lot, "travel", lot.verb)

    def _give(self, lot: Draft, amount: Phrase) -> None:
        given = self.kinds.goods(amount).given(amount)
        lot.measures[given.name] = given
        self.cite(amount.noun, lot.who)
