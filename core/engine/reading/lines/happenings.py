"""What one clause of a schedule tells: a moment, a stretch of time, or a moment after another."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from core.common.errors import Span
from core.engine.model.forms import Amount
from core.engine.model.statements import Fact, Phrase, Role
from core.engine.reading.lines.line import Line
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import is_animate, is_asked, listed, phrases_in

_MOMENTS = ("", "at", "by", "from", "to", "until", "among")  # "" is for a subject or an object
_LENGTHS = ("", "for", "size")
_SHIFTS = {"later": 1, "after": 1, "in": 1, "ago": -1, "before": -1}
_PLACES = ("from", "to", "at", "in", "into", "for", "among", "until")


@dataclass(eq=False)
class Happening:
    """A clause of a schedule. Its words are sorted by what they say of it."""

    span: Span
    marks: frozenset[str]
    verbs: set[str] = field(default_factory=set)  # alone and with a complement: "get", "get home"
    agents: set[str] = field(default_factory=set)  # the people whom it names
    is_personal: bool = False  # someone does it
    topics: set[str] = field(default_factory=set)  # what starts, ends or goes on
    places: set[str] = field(default_factory=set)
    goals: set[str] = field(default_factory=set)  # those of the places that are gone to
    days: set[str] = field(default_factory=set)
    times: list[Phrase] = field(default_factory=list)  # of day
    lengths: list[Amount] = field(default_factory=list)
    shift: int = 0  # 1 or -1 if its length leads to it from another moment
    anchor: set[str] | None = None  # the words for that moment, if it is named
    is_within: bool = False  # its length follows "in", and so may be a shift or a stretch
    is_ago: bool = False  # its length leads back from the present
    asks: str = ""  # "clock" or "time"

    @property
    def words(self) -> set[str]:
        return self.verbs | self.topics | self.places


def happening(line: Line[Happening], fact: Fact) -> Happening:
    """Sort the words of a clause."""
    line.admit(fact)
    found = Happening(fact.span, frozenset(fact.marks))
    _Sorter(line, found).clause(fact)
    return found


class _Sorter:
    """Fills in a happening, phrase by phrase."""

    def __init__(self, line: Line[Happening], found: Happening) -> None:
        self.line, self.found, self.lexicon, self.story = line, found, line.lexicon, line.story

    def clause(self, fact: Fact) -> None:
        found = self.found
        places = self.line.places(fact)
        found.places |= places
        found.verbs |= {f"{fact.verb} {place}" for place in places}
        found.goals |= places - self._left(fact.verb, places)
        if subject := fact.subject:
            self._phrase("", subject, is_subject=True)
        self._verb(fact.verb, fact.thing, fact.roles)
        if Mark.EARLIER in fact.marks and found.lengths:  # "20 minutes earlier"
            found.shift = -1
        if Mark.WHAT in fact.marks and not found.asks:  # "what is the length of the film?"
            found.asks = "time" if found.topics & self.line.listed("of_a_stretch") else "clock"
        modifiers = {word for phrase in phrases_in(fact) for word in phrase.modifiers}
        picking = modifiers & self.line.listed("picking_a_part")  # "the last bus" lasts no time
        found.topics -= self.line.listed("light_in_a_schedule") - picking

    def _left(self, verb: str, places: set[str]) -> set[str]:
        return places if verb in self.line.listed("journey_opens") else set()

    def _verb(self, verb: str, thing: Phrase | None, roles: tuple[Role, ...]) -> None:
        """Read a verb with what follows it, be that the main verb or a gerund."""
        found, line = self.found, self.line
        phrases = [(role.name, role.phrase) for role in roles if role.phrase]
        after = {*line.words([thing]), *(name for name, _ in phrases)}
        after |= {f"{name} {phrase.noun}" for name, phrase in phrases}
        verbs = {verb, *(f"{verb} {word}" for word in after)}
        found.verbs |= verbs
        bounds = line.bounding(verbs)
        if not bounds:
            found.topics.update(verb.split()[:1])
        if thing and verb in line.listed("with_a_place") and not self._measure(thing):
            self._phrase("from" if self._left(verb, {verb}) else "to", thing)
        elif thing and not (bounds and verb not in bounds and not thing.determiner):
            self._phrase("", thing)
        for role in roles:
            if role.phrase is None or role.clauses:
                raise line.misfit(found.span)
            self._phrase(role.name, role.phrase)

    def _measure(self, phrase: Phrase) -> str:
        """Return "clock" for a time of day, and "time" for a length of time."""
        is_length = phrase.attribute == "length" or phrase.noun == "time" and is_asked(phrase)
        return self.line.measure(phrase) or ("time" if is_length else "")

    def _phrase(self, name: str, phrase: Phrase, *, is_subject: bool = False) -> None:
        """Read one phrase. `name` is that of its role."""
        found, measure = self.found, self._measure(phrase)
        if Mark.ACTIVITY in phrase.marks:
            self._verb(phrase.noun, phrase.of, phrase.roles)
            return
        if measure == "clock":
            self._moment(name, phrase)
        elif measure == "time":
            self._length(name, phrase)
        elif phrase.number or phrase.factor or is_asked(phrase) or phrase.determiner == "each":
            raise self.line.misfit(phrase.span)
        elif name in ("after", "before"):
            found.shift, found.anchor = _SHIFTS[name], set(self.line.words([phrase]))
            return
        else:
            self._named(name, phrase, is_subject)
        if phrase.size:
            self._phrase("size", phrase.size)
        for role in phrase.roles:
            if role.phrase is None:
                raise self.line.misfit(phrase.span)
            self._phrase(role.name, role.phrase)

    def _moment(self, name: str, phrase: Phrase) -> None:
        found = self.found
        if name in ("after", "before") and phrase.number:
            found.shift = _SHIFTS[name]
        elif name not in _MOMENTS:
            raise self.line.misfit(phrase.span)
        if is_asked(phrase):
            found.asks = "clock"
        elif all(self._measure(member) == "clock" for member in phrase.others):
            found.times += listed(phrase)
            found.verbs.add(f"{name} a time")
        else:
            raise self.line.misfit(phrase.span)

    def _length(self, name: str, phrase: Phrase) -> None:
        found, unit = self.found, self.lexicon.units.plural(phrase.noun)
        if is_asked(phrase) or name in ("in", "unit") and not (phrase.number or phrase.determiner):
            found.asks = "time" if is_asked(phrase) else found.asks
        elif phrase.others or phrase.modifiers or name not in (*_LENGTHS, *_SHIFTS):
            raise self.line.misfit(phrase.span)
        elif phrase.number:
            found.lengths.append(self.story.number(phrase.number, unit))
        elif phrase.determiner in ("a", "another"):
            found.lengths.append(self.story.constant(1, phrase.span, unit))
        else:
            raise self.line.misfit(phrase.span)
        if not {*phrase.marks} <= {Mark.OF_ONE, Mark.ANOTHER, Mark.TOTAL}:
            raise self.line.misfit(phrase.span)
        if phrase.attribute in ("late", "early"):
            found.verbs.add(phrase.attribute)
            found.shift = 1 if phrase.attribute == "late" else -1
        elif name in _SHIFTS and found.lengths:
            found.shift, found.is_within = _SHIFTS[name], name == "in"
            found.is_ago = name == "ago"
        if phrase.of:
            self._phrase("", phrase.of)

    def _named(self, name: str, phrase: Phrase, is_subject: bool) -> None:
        """Read a phrase that names someone, a day, a place or what goes on."""
        found, lexicon = self.found, self.lexicon
        owners = [part.owner for part in _parts(phrase) if part.owner]
        found.agents |= self.line.words(owner for owner in owners if is_animate(owner, lexicon))
        words = set(self.line.words([phrase])) - found.agents
        is_thing = phrase.pronoun in ("it", "them") or (
            phrase.noun and not lexicon.nouns.is_person(phrase.noun) and phrase.noun != "family"
        )
        if (is_subject or name == "agent") and is_animate(phrase, lexicon) and not is_thing:
            found.is_personal = True
            found.agents |= {" ".join(sorted(words))} - {""}
        elif name == "when" or name and words & self.line.listed("of_a_day"):
            found.days |= words
        elif name in _PLACES:
            found.places |= words
            found.goals |= words if name in ("to", "for") else set()
        elif name in ("", "on"):
            found.topics |= words
        elif name != "with" or not is_animate(phrase, lexicon):
            raise self.line.misfit(phrase.span)


def _parts(phrase: Phrase) -> Iterator[Phrase]:
    yield phrase
    if phrase.of:
        yield from _parts(phrase.of)
