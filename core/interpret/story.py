"""The records of one reading, with the tools that every later step shares."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from core.interpret.builder import Builder
from core.interpret.concepts import Concept, Group, Kinds
from core.interpret.recorder import Recorder
from core.interpret.records import Record
from core.interpret.wording import Wording
from core.lexicon import Lexicon
from core.model.errors import Span
from core.model.graph import Quantity, Sign
from core.model.statements import revised


@dataclass
class Story:
    lexicon: Lexicon
    builder: Builder
    kinds: Kinds
    recorder: Recorder
    wording: Wording
    records: list[Record] = field(default_factory=list)
    asked: list[Record] = field(default_factory=list)  # what the question describes
    aside: list[Record] = field(default_factory=list)  # rates that the question rules out
    must_use: list[Record] = field(default_factory=list)  # amounts that the answer cannot ignore

    def asks(self, *marks: str) -> bool:
        return any(record.has(*marks) for record in self.asked)

    def locate(self, party: Concept, span: Span) -> Span:
        """Narrow a span to the place where it names someone."""
        start = self.builder.text.find(party.noun, *span)
        return Span(start, start + len(party.noun)) if start >= 0 else span

    def where(self, test: Callable[[Record], bool]) -> list[Record]:
        return [record for record in self.records if test(record)]

    def about(self, kinds: Group) -> list[Record]:
        """Return the records with an amount that may count things of these kinds."""
        return [r for r in self.records if r.amount and self.kinds.meet(r.kinds, kinds)]

    @property
    def mentions(self) -> list[Record]:
        return [mention for record in self.records for mention in record.mentions]

    @property
    def told(self) -> list[Record]:
        """Every record and mention, those of the question included."""
        records = (*self.records, *self.asked)
        return [*records, *(mention for record in records for mention in record.mentions)]

    def add(self, record: Record) -> Record:
        """Insert a record after the others of its statement."""
        position = next(
            (i for i, r in enumerate(self.records) if r.index > record.index), len(self.records)
        )
        self.records.insert(position, record)
        return record

    def replace(self, old: Record, new: Record) -> None:
        self.records[self.records.index(old)] = new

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
        found = self.units_in(measure, (*self.records, *self.mentions))
        if measure == "money" and not record.kinds[0].modifiers:
            found = [unit for unit in found if self.lexicon.units.by_word[unit].family == "money"]
        usual = next(
            (u.plural for u in self.lexicon.units.by_word.values() if u.family == measure), ""
        )
        return found[0] if found else usual

    def units_in(self, measure: str, records: Iterable[Record]) -> list[str]:
        """Return the units in which the text states amounts of a measure."""
        stated = (r for r in records if r.is_stated and r.kinds and r.kinds[0].measure == measure)
        return list(dict.fromkeys(record.unit.partition(" per ")[0] for record in stated))

    def total(self, records: list[Record], query: Record) -> Quantity:
        parts = [record.value for record in records]
        return self.builder.total(
            parts, self.wording.label(query), query.span, query.unit, "mentioned_total"
        )
