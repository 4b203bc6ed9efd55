"""Comparisons of rates: "Al earns $10 an hour. Bo earns twice as much"."""

from collections.abc import Sequence

from core.common.errors import unsupported
from core.engine.model.forms import DURATIONS
from core.engine.model.statements import Fact, Phrase, Role, revised
from core.engine.reading.assertions.routines import typical_period
from core.engine.reading.component import Component
from core.engine.reading.lots.builder import LotBuilder
from core.engine.reading.marks import AHEAD, Mark
from core.engine.reading.phrases import dropping, has_mark, phrases_in, role

_MODES = frozenset({Mark.PAST, Mark.PERFECT, Mark.NOT, Mark.PLAN, Mark.MUST, Mark.ATTEMPT, *AHEAD})


def _compares(fact: Fact) -> bool:
    gap = fact.thing or Phrase()
    is_more = Mark.MORE in gap.marks and (role(fact, "than") or fact.per or gap.attribute)
    return bool(gap.factor or is_more) or has_mark(gap, Mark.AS, Mark.FEWER)


def _rival(fact: Fact) -> Phrase | None:
    """Return the Bo of "than Bo" or "than Bo does", also after a multiple."""
    found = role(fact, "than")
    while found and found.phrase and (inner := role(found.phrase, "than")):
        found = inner
    subjects = (clause.subject for clause in found.clauses if clause.subject) if found else ()
    return next(iter(subjects), found.phrase if found else None)


def _is_of(fact: Fact, gap: Phrase, things: Phrase) -> bool:
    """Say whether a clause compares two doers by some things, and not two sorts of thing."""
    rival = _rival(fact) or Phrase()
    is_sorted = gap.modifiers or gap.of or rival.plural or rival.noun == things.noun
    return gap.noun in ("", "percent", things.noun) and not is_sorted


def _party(fact: Fact) -> tuple[str, ...]:
    who = fact.subject or Phrase()
    return who.name or who.noun, *who.modifiers


class Paces(Component):
    """Gives a rate of its own to whoever is only compared with someone who has one."""

    def __init__(self, lots: LotBuilder, facts: Sequence[Fact]) -> None:
        super().__init__(lots)
        is_one_period = typical_period(facts, self.lexicon)  # such a story is read without rates
        self.told = [f for f in facts if Mark.QUESTION not in f.marks and not is_one_period]
        self.rated = {_party(fact) for fact in self.told if fact.per and not _compares(fact)}

    def plain(self, fact: Fact) -> list[Fact]:
        """Return a comparison of two rates, after a clause that gives each side some rate."""
        model = self._model(fact) if _compares(fact) and Mark.QUESTION not in fact.marks else None
        if not (model and model.thing and fact.thing and fact.subject):
            return [fact]
        things, gap = model.thing, fact.thing
        if gap.attribute == "speed":
            gap = revised(gap, attribute="", noun=gap.noun or things.noun, plural=True)
        earlier = [f for f in self.told if f.verb == fact.verb and f.span.end <= fact.span.start]
        is_plain = role(fact, "than") or len(earlier) != 1 or _party(earlier[0]) == _party(fact)
        standard = () if is_plain else (Role("than", earlier[0].subject),)
        fact = revised(fact, thing=gap, per=model.per, roles=(*fact.roles, *standard))
        some = revised(things, number=None, determiner="some", marks=())
        bare = revised(dropping(fact, "than"), thing=some)
        sides = [revised(bare, subject=who) for who in (fact.subject, _rival(fact))]
        new = [side for side in sides if _party(side)[0] and _party(side) not in self.rated]
        if new and fact.subject and fact.subject.pronoun:
            raise unsupported("whose rate this is", fact.span)  # "he" would be the new one
        self.rated.update(map(_party, new))
        return [*new, fact]

    def _model(self, fact: Fact) -> Fact | None:
        """Return the told rate that a comparison is like, if its verb has only rates."""
        alike = [told for told in self.told if told.verb == fact.verb and not _compares(told)]
        if len({(told.per and told.per.noun, _MODES & {*told.marks}) for told in alike}) != 1:
            return None
        model, is_plain = alike[0], not any(f.roles for f in (*alike, dropping(fact, "than")))
        per, things, gap = model.per or Phrase(), model.thing or Phrase(), fact.thing or Phrase()
        if not (is_plain and things.number and self.measure(per) in DURATIONS) or per.number:
            return None
        is_alike = _MODES & {*fact.marks} == _MODES & {*model.marks} and _is_of(fact, gap, things)
        return model if is_alike and self._is_per(fact, gap, per) else None

    def _is_per(self, fact: Fact, gap: Phrase, per: Phrase) -> bool:
        """Say whether a comparison is for a period. What is done in a day tells no speed."""
        if fact.per:
            return (fact.per.noun, fact.per.number) == (per.noun, None)
        if gap.attribute:
            return gap.attribute == "speed" and self.measure(per) == "time"
        told = [phrase for clause in self.told for phrase in phrases_in(clause)]
        return not any(p.number and p.noun == per.noun for p in told)  # or it may be of totals
