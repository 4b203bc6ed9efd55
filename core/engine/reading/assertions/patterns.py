"""Matches the patterns of alternations against clauses and their phrases."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from core.engine.lexicon import Lexicon
from core.engine.lexicon.alternations import NOTHING, Alternation, Pattern
from core.engine.model.forms import DURATIONS
from core.engine.model.statements import Fact, Phrase, revised
from core.engine.reading.lots.senses import is_counted
from core.engine.reading.marks import MARKS, Mark
from core.engine.reading.phrases import (
    has_mark,
    has_number,
    is_animate,
    is_asked,
    is_definite,
    is_each,
    is_one,
    measure_of,
    nested,
    phrases_in,
    with_marks,
)

Part = Fact | Phrase | str

# The slots that are fields of a clause or a phrase. Any other is a preposition.
FIELDS = {"who": "subject", "what": "thing", "and": "others"}
FIELDS |= {name: name for name in ("per", "of", "owner", "size", "noun", "attribute", "determiner")}

_UNREAL = (Mark.NOT, Mark.PLAN, Mark.MUST, Mark.CAN, Mark.ATTEMPT, Mark.QUESTION)
PLACES = ("preceding", "previous", "following")  # where a clause of the context stands
OF_A_CLAUSE: dict[str, Callable[[Fact], object]] = {
    "real": lambda fact: not has_mark(fact, *_UNREAL),
    "alone": lambda fact: not (fact.roles or fact.per),
}
OF_A_PHRASE: dict[str, Callable[[Phrase, Lexicon], object]] = {
    "plural": lambda phrase, _: phrase.plural,
    "numbered": lambda phrase, _: has_number(phrase),
    "one": lambda phrase, _: is_one(phrase),
    "asked": lambda phrase, _: is_asked(phrase),
    "definite": lambda phrase, _: is_definite(phrase),
    "each": lambda phrase, _: is_each(phrase),
    "plain": lambda phrase, _: (
        not (phrase.modifiers or phrase.number or phrase.of or is_each(phrase))
    ),
    "named": lambda phrase, _: phrase.name,
    "pronoun": lambda phrase, _: phrase.pronoun,
    "marked": lambda phrase, _: phrase.marks,
    "counted": is_counted,
    "someone": is_animate,
    "unit": measure_of,
    "duration": lambda phrase, lexicon: measure_of(phrase, lexicon) in DURATIONS,
}


class Match(NamedTuple):
    """What the variables of a pattern stand for, and the phrases that its words name."""

    bound: dict[str, Part]
    spent: tuple[Phrase, ...] = ()


def head_of(part: Part) -> str:
    """Return the verb of a clause, or the noun, the name or the pronoun of a phrase."""
    if isinstance(part, Phrase):
        return part.noun or part.name or part.pronoun
    return part if isinstance(part, str) else part.verb


def parts_of(holder: Part, slot: str) -> Sequence[Part]:
    """Return what fills a slot. The slot `any` has every phrase that there is inside."""
    if isinstance(holder, str):
        return ()
    if slot == "any":
        return list(phrases_in(holder) if isinstance(holder, Fact) else nested(holder))
    found = vars(holder).get(FIELDS.get(slot, "")) or ()
    own = found if isinstance(found, tuple) else (found,)
    roles = [role for role in holder.roles if role.name == slot]
    return [*own, *(part for role in roles for part in role.clauses or [role.phrase or slot])]


def _only_doer(facts: Sequence[Fact]) -> set[str]:
    """Return a name and its pronoun, if they are the only subjects of a problem."""
    subjects = [f.subject for f in facts if f.subject and not is_each(f.subject)]
    pronouns = {phrase.pronoun for phrase in subjects if phrase.pronoun}
    named = {head_of(phrase) for phrase in subjects} - pronouns
    return named | pronouns if len(named) == len(pronouns) == 1 else set()


class Matcher:
    """Finds the first way in which an alternation fits a clause."""

    def __init__(self, lexicon: Lexicon, facts: Sequence[Fact]) -> None:
        self.lexicon, self.doer = lexicon, _only_doer(facts)

    def candidates(self, fact: Fact) -> Iterator[tuple[int, Alternation]]:
        """Yield the alternations whose verb, slots and features a clause has. Few are left."""
        fields, has = vars(fact), cache(partial(self._has, fact))
        filled = {slot for slot, field in FIELDS.items() if fields.get(field)}
        filled |= {"any", *(role.name for role in fact.roles)}
        for number, rule in self.lexicon.alternations_of(fact.verb):
            if rule.source.filled <= filled and all(map(has, rule.source.required)):
                yield number, rule

    def match(
        self, rule: Alternation, fact: Fact, before: Sequence[Fact], after: Sequence[Fact]
    ) -> Match | None:
        """Match a clause, and then the clauses around it, the nearest first."""
        for found in self._matches(rule.source, fact, Match({})):
            if not rule.context:
                return found
            others = [with_marks(f, *PLACES[: 1 if n else 2]) for n, f in enumerate(before[::-1])]
            others += [with_marks(other, "following") for other in after]
            for bound in self._in_context(rule.context, others, found):
                return found._replace(bound=bound.bound)
        return None

    def _in_context(
        self, context: Sequence[tuple[bool, Pattern]], others: list[Fact], found: Match
    ) -> Iterator[Match]:
        if not context:
            yield found
            return
        (is_wanted, pattern), *rest = context
        ways = (way for other in others for way in self._matches(pattern, other, found))
        for way in ways if is_wanted else () if next(ways, None) else [found]:
            yield from self._in_context(rest, others, way)

    def _matches(self, pattern: Pattern, part: Part, found: Match) -> Iterator[Match]:
        """Yield each way to match a part. A variable comes again with its head, or with none."""
        head, known = head_of(part), found.bound.get(pattern.variable)
        earlier = head if known is None else head_of(known)
        is_doer = not pattern.words and {head, earlier} <= self.doer
        if head not in (pattern.words or [earlier, ""]) and not is_doer:
            return
        if not all(any(self._has(part, name) for name in names) for names in pattern.wanted):
            return
        if any(self._has(part, name) for name in pattern.denied):
            return
        if pattern.variable:
            found = found._replace(bound={pattern.variable: part} | found.bound)
        elif isinstance(part, Phrase):
            found = found._replace(spent=(*found.spent, part))
        yield from self._with_slots(pattern.slots, part, found)

    def _with_slots(
        self, slots: Sequence[tuple[str, Pattern]], holder: Part, found: Match
    ) -> Iterator[Match]:
        if not slots:
            yield found
            return
        (slot, pattern), *rest = slots
        for part in parts_of(holder, slot) or [NOTHING] * (NOTHING in pattern.words):
            for way in self._matches(pattern, part, found):
                yield from self._with_slots(rest, holder, way)

    def _has(self, part: Part, feature: str) -> bool:
        """Say whether a part has a feature: a mark, a trait, a class or one of the tables'."""
        lexicon = self.lexicon
        if isinstance(part, str):
            return self._fits(part, feature)
        if isinstance(part, Phrase):
            return self._is(part, feature)
        if feature in OF_A_CLAUSE:
            return bool(OF_A_CLAUSE[feature](part))
        if feature in part.marks or feature in MARKS:
            return feature in part.marks
        return lexicon.verbs.is_of(part.verb, feature) or self._fits(part.verb, feature)

    def _is(self, phrase: Phrase, feature: str) -> bool:
        """Say whether a phrase has a feature. "3 inches of rain" is both a length and rain."""
        if feature in OF_A_PHRASE:
            return bool(OF_A_PHRASE[feature](phrase, self.lexicon))
        measure = measure_of(phrase, self.lexicon)
        if feature in (measure, *phrase.marks, *phrase.modifiers):
            return True
        if Mark.ACTIVITY in phrase.marks:
            return self._has(Fact(verb=phrase.noun), feature)
        if phrase.of and (measure or not phrase.noun):
            return self._is(revised(phrase.of, marks=()), feature)
        return self._fits(phrase.noun, feature)

    def _fits(self, word: str, feature: str) -> bool:
        return self.lexicon.fits(word, feature.replace(" ", "_"))
