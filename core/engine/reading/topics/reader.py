"""Reads the statements that are terms, and those by which a topic gives terms their amounts."""

import re

from core.common.errors import MisreadingError, Span
from core.engine.model.forms import NUMBER, Amount, Relation
from core.engine.model.statements import Entry, Phrase, Topic
from core.engine.reading.amounts.terms import Terms
from core.engine.reading.component import Component
from core.engine.reading.marks import Mark
from core.engine.reading.reference.agreement import written
from core.engine.reading.topics.figures import FigureReader

_NEXT_WORD = re.compile(r"[\s-]* ([\w%°¢]+)  # the days of 8 days", re.VERBOSE)


class TopicReader(Component):
    """Sends each statement to the things, the entries or the terms."""

    def __init__(self, terms: Terms) -> None:
        super().__init__(terms.lots)
        self.terms = terms
        self.waiting: list[tuple[int, Topic | Phrase]] = []  # each with its sentence

    def read(self, statement: Topic | Phrase) -> None:
        """Read a statement. One that is marked `later` waits until the story is known."""
        phrase = statement.of if isinstance(statement, Topic) else statement
        if phrase and Mark.LATER in phrase.marks:
            self.waiting.append((self.story.sentence, statement))
        else:
            self._read(statement)

    def _read(self, statement: Topic | Phrase) -> None:
        if isinstance(statement, Topic):
            self.terms.agreement.check(statement)
            self.cite(*written(statement.of))
        elif isinstance(statement, Entry):
            self.terms.entries.add(statement)
        elif type(statement) is Phrase:
            self.terms.things.mention(statement)
        else:
            self.terms.read(statement)

    def catch_up(self) -> None:
        """Read the statements that have waited."""
        for sentence, statement in self.waiting:
            self.story.sentence = sentence
            self._read(statement)

    def counting(self, number: Amount, unit: str) -> tuple[Amount, str]:
        """Return a plain number as so many of the things that a topic counts, be they even cups."""
        things = self.terms.agreement.first.get("counted")
        if not things or self.units.scale(unit).dimension:
            return number, unit
        if not (unit := self.unit(things)):
            return number, self.units.counted(things.noun)
        one = self.story.constant(1, things.span, unit)
        return self.story.result("product", things.span, unit, left=one, right=number), unit

    def finish(self, question: Span) -> None:
        """Add the formulas of figures, and check that the question uses all that was told."""
        self.terms.entries.finish()
        FigureReader(self.terms.things).finish(question)
        if self.story.spoken:
            self._check_bare_numbers()
        for span in self.terms.puzzle.unused.values():
            raise MisreadingError("the question makes no use of this", span)

    def _check_bare_numbers(self) -> None:
        """Rule out a parse that takes the number of "8 days" for a count of things."""
        for fact in self.story.facts:
            number = fact.number if isinstance(fact, Relation) and fact.name == NUMBER else None
            if number and number.span and number.unit.split(" per ")[0] not in self.units.by_word:
                after = _NEXT_WORD.match(self.story.text, number.span.end)
                if after and after[1].lower() in self.units.by_word:
                    raise MisreadingError("this number has a unit", number.span)
