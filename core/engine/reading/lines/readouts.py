"""What one clause tells of a level: where it was, how it moved, and where it came to."""

from dataclasses import dataclass, field

from core.common.errors import Span
from core.engine.model.forms import DURATIONS, Thing
from core.engine.model.statements import Fact, Number, Phrase, Role, revised
from core.engine.reading.lines.line import Line
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import has_mark, is_asked, listed, nested, phrases_in
from core.engine.reading.reference.naming import AND

MEASURES = ("degree", "length", "money")
_SLOTS = {"from": "before", "than": "before", "to": "value", "at": "value", "": "", "by": ""}
_LASTING = ("for", "in", "after", "later", "over")
_CIRCUMSTANCES = (*_SLOTS, *_LASTING, "on", "during", "through", "when", "into", "among", "unit")
_CLOCK = {"midnight": "0", "noon": "720", "midday": "720"}  # a time of day is named by its minutes


@dataclass(eq=False)
class Readout:
    """A clause about a level. Its words are sorted by what they say of it."""

    span: Span
    marks: frozenset[str] = frozenset()
    words: frozenset[str] = frozenset()  # all of them, with the verb
    holders: set[str] = field(default_factory=set)  # whose it is, or where
    times: set[str] = field(default_factory=set)
    standard: set[str] | None = None  # the words after "than"
    way: int = 0  # 1 if it rises or is higher, and -1 if it falls or is lower
    is_period: bool = False  # its time is one during which it moves
    before: Phrase | None = None
    change: Phrase | None = None
    value: Phrase | None = None
    asked: Phrase | None = None
    count: Number | None = None  # of "the two temperatures"
    per: str = ""  # the unit of time for each of which it changes
    length: Phrase | None = None  # how long it goes on changing


def readout(line: Line[Readout], sort: str, fact: Fact) -> Readout:
    """Sort the words of a clause about a "level", a "balance" or a "debt"."""
    each, per = fact.per, ""
    if each and line.measure(each) in DURATIONS and not (each.number or each.modifiers):
        fact, per = revised(fact, per=None), each.noun
        line.story.cite(Thing(noun=per))
    line.admit(fact)
    verbs = {fact.verb, *(f"{fact.verb} {role.name}" for role in fact.roles)}
    named = verbs | (line.words([fact.subject]) if Mark.WHAT in fact.marks else set())  # "the rise"
    sides = ((1, f"raising_a_{sort}"), (-1, f"lowering_a_{sort}"))
    ways = [way for way, name in sides if named & line.listed(name)]
    is_read = len(ways) == 1 or not ways and verbs & line.listed("telling_a_level")
    if not is_read or has_mark(fact, Mark.MUST, Mark.PLAN, Mark.CAN):
        raise line.misfit(fact.span)
    words = line.words(phrases_in(fact)) | {fact.verb}
    found = Readout(fact.span, frozenset(fact.marks), words, way=sum(ways), per=per)
    _Sorter(line, sort, found).clause(fact)
    return found


class _Sorter:
    """Fills in a readout, phrase by phrase."""

    def __init__(self, line: Line[Readout], sort: str, found: Readout) -> None:
        self.line, self.sort, self.found = line, sort, found
        self.light = line.listed("light_in_a_level")

    def clause(self, fact: Fact) -> None:
        self.found.times |= {"now"} & self.found.marks
        self.found.holders |= self.line.places(fact) - self.light
        for phrase in filter(None, (fact.subject, fact.thing)):
            self._phrase("", phrase, is_subject=phrase is fact.subject)
        for role in fact.roles:
            self._role(role)

    def _role(self, role: Role) -> None:
        if role.name == "than" and not (role.phrase and self._is_amount(role.phrase)):
            for clause in role.clauses:
                self.line.admit(clause)
            phrases = [role.phrase, *(p for clause in role.clauses for p in phrases_in(clause))]
            places = {place for clause in role.clauses for place in self.line.places(clause)}
            self.found.standard = self._labels(phrases) | places - self.light
        elif role.phrase and not role.clauses and role.name in _CIRCUMSTANCES:
            self._phrase(role.name, role.phrase)
        else:
            raise self.line.misfit(self.found.span)

    def _is_amount(self, phrase: Phrase) -> bool:
        return phrase.number is not None and self.line.measure(phrase) in MEASURES

    def _phrase(self, name: str, phrase: Phrase, *, is_subject: bool = False) -> None:
        """Read one phrase as an amount, or as words that say whose level it is and when."""
        found, measure = self.found, self.line.measure(phrase)
        if phrase.attribute and has_mark(phrase, Mark.MORE, Mark.FEWER):  # "5 degrees colder"
            is_up = (Mark.MORE in phrase.marks) != (phrase.attribute == "depth")
            found.way = found.way or (1 if is_up else -1)
        if is_asked(phrase):
            found.asked = phrase
        elif self._is_amount(phrase):
            self._amount(name, phrase)
        elif measure in DURATIONS and phrase.number and name in _LASTING and not found.length:
            found.length = phrase
        elif phrase.of and self._is_amount(phrase.of) and phrase.noun in self.light:
            self._amount(name, phrase.of)  # "at a depth of 5 m"
        else:
            for member in listed(phrase):
                self._label(name, revised(member, roles=()), is_subject)
        for role in phrase.roles:  # "a diver at -5 m" starts from there
            is_start = role.name == "at" and found.way and role.phrase and role.phrase.number
            self._role(revised(role, name="from") if is_start else role)

    def _amount(self, name: str, phrase: Phrase) -> None:
        found = self.found
        if name == "among" and len(phrase.others) == 1 and not (found.before or found.value):
            found.before, found.value = listed(phrase)
            return
        slot = _SLOTS.get(name) or ("change" if found.way else "value")
        if name not in _SLOTS or getattr(found, slot) or phrase.others or phrase.of:
            raise self.line.misfit(phrase.span)
        setattr(found, slot, phrase)

    def _label(self, name: str, phrase: Phrase, is_subject: bool) -> None:
        found, line = self.found, self.line
        if phrase.number and phrase.determiner == "the":
            found.count, phrase = phrase.number, revised(phrase, number=None)
        is_numbered = any(part.number and line.measure(part) != "clock" for part in nested(phrase))
        if is_numbered or self.sort == "debt" and name == "for" and found.way:
            raise line.misfit(phrase.span)
        words = self._labels([phrase])
        times = {word for word in words if word.isdigit() or line.lexicon.fits(word, "time")}
        times |= words & line.listed("dating_a_level")
        found.times |= times
        found.is_period |= bool(times) and name not in ("at", "by", "", "on")
        if self.sort == "balance" and not is_subject:  # what is bought does not say whose it is
            words = words if phrase.noun == "account" else set(line.words([phrase.owner]))
        is_debtor = self.sort == "debt" and is_subject
        found.holders |= {f"{word} owes" if is_debtor else word for word in words - times}

    def _labels(self, phrases: list[Phrase | None]) -> set[str]:
        """Return the words that tell one level from another."""
        line, parts = self.line, [part for phrase in phrases for part in nested(phrase)]
        times = {str(p.number.value) for p in parts if p.number and line.measure(p) == "clock"}
        line.story.cite(*(Thing(noun=time) for time in times))
        idle = {AND, *self.light, *("last" for part in parts if part.noun in self.light)}
        words = (_CLOCK.get(word, word) for word in line.words(phrases) - idle)
        return {word for word in words if word not in line.units.by_word or word == "day"} | times
