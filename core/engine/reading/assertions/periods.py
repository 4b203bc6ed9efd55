"""Spells out a run of named times: "from Monday to Wednesday", "the first two days"."""

from collections.abc import Sequence
from itertools import takewhile

from core.engine.model.forms import COUNT, Amount
from core.engine.model.statements import Fact, Phrase, Role, revised
from core.engine.reading.component import Component
from core.engine.reading.lots.builder import LotBuilder
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import dropping, phrase_in, replaced, role_phrases

_YEARS = range(1700, 2100)


class Periods(Component):
    """Puts the list of its times for a phrase that names several."""

    def __init__(self, lots: LotBuilder, facts: Sequence[Fact]) -> None:
        super().__init__(lots)
        self.facts = facts  # those of the whole problem
        places = (self._words(phrase) for fact in facts if (phrase := phrase_in(fact, "in")))
        self.years = {words for words in places if words.isdecimal() and int(words) in _YEARS}

    def plain(self, fact: Fact) -> Fact:
        """Return a clause with each of its times named, also in what follows its "than"."""
        if fact.per:
            return fact
        roles = [
            revised(found, clauses=tuple(map(self.plain, found.clauses)))
            if found.clauses
            else found
            for found in map(self._dated, fact.roles)
        ]
        fact = self._range(revised(fact, roles=tuple(roles)))
        for phrase in role_phrases(fact):
            if phrase.number and (times := self._counted(phrase, fact)):
                self.story.tally(phrase.number, [Amount(0, COUNT)] * len(times))
                self.cite(phrase.noun, *phrase.modifiers)
                fact = replaced(fact, phrase, revised(times[0], others=tuple(times[1:])))
        return fact

    def _dated(self, found: Role) -> Role:
        """Read the number of "in 1998" as the name of a year, wherever it stands."""
        year = found.phrase
        if year is None or self._words(year) not in self.years:
            return found
        named = Phrase(year.span, "year", determiner="the", size=year, marks=(Mark.LABEL,))
        return revised(found, phrase=named)

    def _words(self, phrase: Phrase) -> str:
        return phrase.span.of(self.story.text)

    def _range(self, fact: Fact) -> Fact:
        """Read "from Monday to Wednesday" as on each of those days, together."""
        first, last = phrase_in(fact, "from"), phrase_in(fact, "to", "through")
        if not (first and last) or any(p.plural or p.modifiers or p.of for p in (first, last)):
            return fact
        start, end = (p.noun or p.name.lower() for p in (first, last))
        for run in self._runs():
            if start in run and end in run[run.index(start) + 1 :]:
                nouns = run[run.index(start) : run.index(end, run.index(start)) + 1]
                head, *others = (Phrase(first.span, noun) for noun in nouns)
                fact = dropping(fact, first, last)
                return revised(
                    fact, roles=(*fact.roles, Role("when", revised(head, others=(*others,))))
                )
        return fact

    def _runs(self) -> list[list[str]]:
        return [run.split() for run in sorted(self.lexicon.nouns.members("whole_run"))]

    def _counted(self, phrase: Phrase, fact: Fact) -> list[Phrase]:
        """Return the times of "the first two days", or of a count over "the two days"."""
        if not (phrase.number and phrase.determiner == "the" and self.fits(phrase.noun, "time")):
            return []
        many, times = int(phrase.number.value), self._named(self.facts, phrase.noun)
        if phrase.modifiers == ("first",):
            chosen = [*times][:many] if self._opens_a_run([*times]) else []
        elif phrase.modifiers == ("previous",):
            own = [*self._named([fact], phrase.noun)]
            chosen = [*takewhile(lambda word: word not in own, times)][-many:]
            chosen = chosen if len(own) == 1 and self._opens_a_run([*chosen, *own]) else []
        else:
            chosen = [*times] if "state" in self.traits(fact) and not phrase.modifiers else []
        return [times[word] for word in chosen] if len(chosen) == many > 1 else []

    def _named(self, facts: Sequence[Fact], noun: str) -> dict[str, Phrase]:
        """Return the days, or the months, that some clauses name, each by its first word."""
        named = (p for told in facts for p in role_phrases(told) if not (p.number or p.plural))
        return {(*p.modifiers, p.noun)[0]: p for p in named if self.fits(p.noun, noun)}

    def _opens_a_run(self, words: list[str]) -> bool:
        """Say whether some times are told in their order, with none left out before them."""
        is_late = "first" not in words and any(
            "ORDINAL" in self.lexicon.terminals(w) for w in words
        )
        return not is_late and any(" ".join(words) in " ".join(run) for run in self._runs())
