"""The records of one reading, with the tools that every later step shares."""

from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from operator import attrgetter

from core.engine.interpret.builder import Builder
from core.engine.interpret.concepts import Concept, Group, Kinds
from core.engine.interpret.recorder import Recorder
from core.engine.interpret.records import Record
from core.engine.interpret.wording import Wording
from core.engine.lexicon import Lexicon
from core.engine.model.graph import Quantity, Sign
from core.engine.model.statements import revised
from core.model.errors import Span

Test = Callable[..., object]  # of a record, and of any further arguments
View = tuple[Record, ...]

_INDEX = attrgetter("index")


@dataclass
class Story:
    """`records` is in the order told. It changes only through `add`, `replace` and `remove`."""

    lexicon: Lexicon
    builder: Builder
    kinds: Kinds
    recorder: Recorder
    wording: Wording
    records: list[Record] = field(default_factory=list)
    asked: list[Record] = field(default_factory=list)  # what the question describes
    aside: list[Record] = field(default_factory=list)  # rates that the question rules out
    must_use: list[Record] = field(default_factory=list)  # amounts that the answer cannot ignore
    _views: dict[tuple[Test, tuple[Hashable, ...]], View] = field(default_factory=dict)
    _kinds_revision: int = 0

    @property
    def reads_hints(self) -> bool:
        """Whether words may mean more than they say. In a closed grammar they never do."""
        return self.lexicon.is_open

    def asks(self, *marks: str) -> bool:
        return any(record.has(*marks) for record in self.asked)

    def locate(self, party: Concept, span: Span) -> Span:
        """Narrow a span to the place where it names someone."""
        start = self.builder.text.find(party.noun, *span)
        return Span(start, start + len(party.noun)) if start >= 0 else span

    def where(self, test: Callable[[Record], object]) -> list[Record]:
        self.kinds.effort.spend(len(self.records))
        return list(filter(test, self.records))

    def having(self, test: Test, *arguments: Hashable) -> View:
        """Do what `where` does, and keep the result up to date for the next caller.

        A question that is asked once for each record must be asked in this way, or a long story
        would take quadratic time. The test may consult only its arguments and `kinds`.
        """
        if self._kinds_revision != self.kinds.revision:
            self._views, self._kinds_revision = {}, self.kinds.revision
        view = self._views.get((test, arguments))
        if view is None:
            self.kinds.effort.spend(len(self.records))
            view = tuple([record for record in self.records if test(record, *arguments)])
            self._views[test, arguments] = view
        return view

    def about(self, kinds: Group) -> View:
        """Return the records with an amount that may count things of these kinds."""
        return self.having(_is_about, self.kinds, kinds)

    @property
    def mentions(self) -> list[Record]:
        return [mention for record in self.having(_has_mentions) for mention in record.mentions]

    @property
    def told(self) -> list[Record]:
        """Every record and mention, those of the question included."""
        records = (*self.records, *self.asked)
        return [*records, *(mention for record in records for mention in record.mentions)]

    def add(self, record: Record) -> Record:
        """Insert a record after the others of its statement."""
        self.records.insert(bisect_right(self.records, record.index, key=_INDEX), record)
        self.kinds.effort.spend(len(self._views))
        for (test, arguments), view in self._views.items():
            if test(record, *arguments):
                at = bisect_right(view, record.index, key=_INDEX)
                self._views[test, arguments] = view[:at] + (record,) + view[at:]
        return record

    def replace(self, old: Record, new: Record) -> None:
        self.records[self.records.index(old)] = new
        for (test, arguments), view in list(self._views.items()):
            if old in view and test(new, *arguments):
                at = view.index(old)
                self._views[test, arguments] = view[:at] + (new,) + view[at + 1 :]
            elif old in view or test(new, *arguments):
                del self._views[test, arguments]

    def remove(self, record: Record) -> None:
        self.records.remove(record)
        self._views.clear()

    def unknown(self, record: Record, sign: Sign = Sign.NOT_NEGATIVE) -> Quantity:
        """Return a new unknown for the amount that a record describes."""
        unit = self.unit_of(record)
        whole = self.recorder.is_whole(record.kinds, unit)
        label = self.wording.label(revised(record, unit=unit))
        return self.builder.unknown(label, unit, record.span, whole=whole, sign=sign)

    def declare(self, record: Record, *marks: str, sign: Sign = Sign.NOT_NEGATIVE) -> Record:
        """Add an amount that the story speaks of without stating it."""
        declared = revised(
            record, marks=(record.marks - {"question", "more"}) | {"declared", *marks}
        )
        return self.add(
            revised(declared, amount=self.unknown(declared, sign), unit=self.unit_of(record))
        )

    def unit_of(self, record: Record) -> str:
        if record.unit or not record.kinds or not record.kinds[0].measure:
            return record.unit
        measure = record.kinds[0].measure
        by_word = self.lexicon.units.by_word
        told = chain(self.having(_is_stated_in, measure), self._mentions_in(measure))
        found: Iterable[str] = map(_top_unit, told)
        if measure == "money" and not record.kinds[0].modifiers:
            found = (unit for unit in found if by_word[unit].family == "money")
        usual = (unit.plural for unit in by_word.values() if unit.family == measure)
        return next(chain(found, usual), "")

    def units_in(self, measure: str, records: Iterable[Record]) -> list[str]:
        """Return the units in which the text states amounts of a measure."""
        return list(dict.fromkeys(_top_unit(r) for r in records if _is_stated_in(r, measure)))

    def _mentions_in(self, measure: str) -> Iterator[Record]:
        yield from (mention for mention in self.mentions if _is_stated_in(mention, measure))

    def total(self, records: list[Record], query: Record) -> Quantity:
        parts = [record.value for record in records]
        return self.builder.total(
            parts, self.wording.label(query), query.span, query.unit, "mentioned_total"
        )


def _is_about(record: Record, kinds: Kinds, wanted: Group) -> bool:
    return record.amount is not None and kinds.meet(record.kinds, wanted)


def _has_mentions(record: Record) -> bool:
    return bool(record.mentions)


def _is_stated_in(record: Record, measure: str) -> bool:
    return record.is_stated and bool(record.kinds) and record.kinds[0].measure == measure


def _top_unit(record: Record) -> str:
    return record.unit.partition(" per ")[0]
