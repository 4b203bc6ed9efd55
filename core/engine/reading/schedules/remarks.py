"""Sorts each clause of a schedule into its times, its lengths of time, and its other words."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from core.common.errors import MisreadingError, Span
from core.engine.model.forms import Thing
from core.engine.model.statements import Fact, Phrase, Role, revised
from core.engine.reading.marks import AHEAD, Mark
from core.engine.reading.phrases import is_asked, listed, phrases_in
from core.engine.reading.reference.agreement import Agreement, written
from core.engine.reading.story import Story

SUBJECT, OBJECT, ADVERB = "subject", "object", "adverb"  # the roles that have no preposition

# A clause with any other mark, such as a denial or "usually", is not read.
_PLAIN = frozenset().union(
    (Mark.PAST, Mark.PRESENT, Mark.PLURAL, Mark.BE, Mark.PERFECT, Mark.ANTERIOR, Mark.PASSIVE),
    (Mark.PROGRESSIVE, *AHEAD, Mark.MUST, Mark.HAD_TO, Mark.CAN, Mark.PLAN, Mark.DECIDED),
    (Mark.QUESTION, Mark.WHAT, Mark.IF, Mark.AFTER, Mark.BEFORE, Mark.WHEN, Mark.TRAILING),
    (Mark.FIRST, Mark.JOINED, Mark.LISTED, Mark.RUN_ON, Mark.RELATIVE, Mark.PARTICULAR),
    (Mark.NOW, Mark.LATER, Mark.EARLIER, Mark.START, Mark.TOTAL, Mark.THERE, Mark.STILL),
    (Mark.ELSEWHERE, Mark.MANNER, Mark.ASIDE, Mark.LEFT, Mark.UNTIL, Mark.SCHEDULED, Mark.AGAIN),
)
_AS_A_VERB = ("GERUND", "NAME_OF_A_DOING")  # the terminals whose value is a verb
_REFERRING = ("than", "after", "before", "until", "among", "between")


@dataclass(eq=False)
class Remark:
    """A clause, with each of its phrases under the name of its role."""

    span: Span
    marks: frozenset[str] = frozenset()
    verbs: set[str] = field(default_factory=set)  # alone and with what follows: "get", "get home"
    amounts: list[tuple[str, Phrase]] = field(default_factory=list)  # told, or asked for
    names: list[tuple[str, Phrase]] = field(default_factory=list)  # of people, things and places
    others: list[tuple[str, "Remark"]] = field(default_factory=list)  # moments that it refers to


class RemarkReader:
    """Checks that a clause plainly holds, and makes a `Remark` of it."""

    def __init__(self, story: Story) -> None:
        self.story, self.lexicon, self.units = story, story.lexicon, story.lexicon.units
        self.agreement = Agreement(self.lexicon)

    def remark(self, fact: Fact) -> Remark:
        """Return a clause with its phrases sorted. Raise MisreadingError if one has no place."""
        return self._clause(Remark(fact.span, frozenset(fact.marks)), fact)

    def measure(self, phrase: Phrase) -> str:
        """Return what a phrase's noun measures, if it is a unit."""
        return self.units.measure(phrase.noun) if phrase.noun in self.units.by_word else ""

    def misfit(self, span: Span) -> MisreadingError:
        """Return the error for words that tell neither a moment nor a stretch."""
        return MisreadingError("cannot tell what this does to the answer", span)

    def words(self, phrases: Iterable[Phrase]) -> set[str]:
        """Return the words of some phrases, with its verb in the place of a gerund."""
        look_up = self.lexicon.look_up
        return {
            next((str(verb) for form, verb in look_up(word) if form in _AS_A_VERB), word)
            for word in self.agreement.standard(w for phrase in phrases for w in written(phrase))
        }

    def _clause(self, found: Remark, fact: Fact) -> Remark:
        """Sort and cite the words of a clause."""
        places = [mark for mark in fact.marks if "ELSEWHERE" in self.lexicon.terminals(mark)]
        if not _PLAIN.issuperset({*fact.marks} - {*places}):
            raise self.misfit(fact.span)
        words = (*fact.verb.split(), *places, *(w for p in phrases_in(fact) for w in written(p)))
        self.story.cite(Thing(modifiers=words))
        if fact.per:
            found.amounts.append(("per", fact.per))
        if fact.subject:
            self._phrase(found, SUBJECT, fact.subject)
        adverbs = map(Role, (*places, *found.marks & {Mark.THERE}))
        self._verb(found, fact.verb, fact.thing, (*fact.roles, *adverbs))
        return found

    def _verb(
        self, found: Remark, verb: str, thing: Phrase | None, roles: tuple[Role, ...]
    ) -> None:
        """Sort a verb with what follows it, be that the main verb or a gerund."""
        after = self.words([thing] if thing else []) | {role.name for role in roles}
        after |= {f"{role.name} {role.phrase.noun}" for role in roles if role.phrase}
        found.verbs |= {verb, verb.removesuffix(" at"), *(f"{verb} {word}" for word in after)}
        if thing:
            self._phrase(found, OBJECT, thing)
        for role in roles:
            self._role(found, role)

    def _role(self, found: Remark, role: Role) -> None:
        name, phrase = role.name, role.phrase
        if name in _REFERRING and not (phrase and self._is_amount(phrase)):
            for member in listed(phrase) if phrase else [None]:
                found.others.append((name, other := Remark(found.span)))
                for clause in role.clauses:
                    self._clause(other, clause)
                if member:
                    self._phrase(other, OBJECT, member)
        elif phrase and not role.clauses:
            self._phrase(found, name, phrase)
        elif "ELSEWHERE" in self.lexicon.terminals(name):
            found.names.append((ADVERB, Phrase(found.span, name)))
        elif role.clauses or name not in (Mark.THERE, Mark.ELSEWHERE):
            raise self.misfit(found.span)

    def _phrase(self, found: Remark, name: str, phrase: Phrase) -> None:
        if Mark.ACTIVITY in phrase.marks:
            self._verb(found, phrase.noun, phrase.of, phrase.roles)
            return
        for member in listed(phrase):
            is_amount, inner = self._is_amount(member), member.of
            if inner and (is_amount or self._is_amount(inner)):  # "at a depth of 5 m"
                self._phrase(found, OBJECT if is_amount else name, inner)
                member = revised(member, of=None)
            if member.size and member.size.noun:  # "a 90-minute film"
                self._phrase(found, OBJECT, member.size)
            if member.factor or member.per or member.determiner == "each":
                raise self.misfit(member.span)
            (found.amounts if is_amount else found.names).append((name, revised(member, roles=())))
            for role in member.roles:
                self._role(found, role)

    def _is_amount(self, phrase: Phrase) -> bool:
        is_told = phrase.number or phrase.determiner in ("a", "another")
        return is_asked(phrase) or bool(is_told) and self.measure(phrase) in ("clock", "time")
