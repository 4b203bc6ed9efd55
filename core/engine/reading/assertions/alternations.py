"""Restates a clause by the pages' alternations: "filled a jar with 9 figs" is "put 9 in it"."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from core.common.errors import NOWHERE, Span
from core.engine.lexicon.alternations import NOTHING, Alternation, Pattern
from core.engine.model.statements import Fact, Number, Phrase, Role, revised
from core.engine.reading.assertions.patterns import FIELDS, Match, Matcher, Part, head_of, parts_of
from core.engine.reading.component import Component
from core.engine.reading.lots.builder import LotBuilder
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import Holder, dropping, is_each, role_phrases, without


def _less(holder: Holder, gone: Sequence[Phrase]) -> Holder:
    """Return a clause or a phrase without some of the phrases inside it."""

    def kept(part: Phrase) -> Phrase | None:
        return None if any(part is phrase for phrase in gone) else _less(part, gone)

    changes: dict[str, Any] = {k: kept(v) for k, v in vars(holder).items() if isinstance(v, Phrase)}
    if isinstance(holder, Phrase):
        changes["others"] = tuple(filter(None, map(kept, holder.others)))
    roles = [(role, role.phrase and kept(role.phrase)) for role in holder.roles]
    changes["roles"] = tuple(revised(r, phrase=p) for r, p in roles if p or not r.phrase)
    return revised(holder, **changes)


class Alternations(Component):
    """Applies the alternations in the order of the pages, each to what the earlier ones leave."""

    def __init__(self, lots: LotBuilder, facts: Sequence[Fact]) -> None:
        super().__init__(lots)
        self.matcher = Matcher(self.lexicon, facts)

    def plain(self, fact: Fact, others: Sequence[Sequence[Fact]], first: int = 0) -> Iterator[Fact]:
        """Yield what a clause says. `others` are the clauses before it, and those after it."""
        for number, rule in self.matcher.candidates(fact):
            found = self.matcher.match(rule, fact, *others) if number >= first else None
            if found and (clauses := self._applied(rule, found, fact)) is not None:
                for clause in clauses:
                    yield from self.plain(clause, others, number + 1)
                return
        yield fact

    def _applied(self, rule: Alternation, found: Match, fact: Fact) -> list[Fact] | None:
        """Return an alternation's clauses, or None if they would lose a part of the meaning."""
        moved = [found.bound[name] for name in rule.moved]
        gone = [*found.spent, *(part for part in moved if isinstance(part, Phrase))]
        if not all(self._is_bare(_less(phrase, gone)) for phrase in found.spent):
            return None
        is_dropped = all((Mark.ASIDE,) in target.wanted for target in rule.targets)
        if is_dropped and Mark.NOT in fact.marks and (Mark.NOT,) not in rule.source.wanted:
            return None
        self.cite(*fact.verb.split(), *(phrase.noun for phrase in found.spent))
        if rule.convention:
            self.story.assume(rule.convention, fact.span)
        rest = _less(fact, gone)
        self._let_go([] if rule.targets else [rest])
        aside = Fact(fact.span, marks=(Mark.PAST,) * (Mark.PAST in fact.marks))  # told in passing
        return [
            self._clause(target, aside if (Mark.ASIDE,) in target.wanted else rest, found, gone)
            for target in rule.targets
        ]

    def _let_go(self, parts: Sequence[Part]) -> None:
        """Cite what an alternation leaves out. Its numbers must still find an owner."""
        for part in parts:
            if isinstance(part, Fact):
                self.cite(*part.verb.split())
                self._let_go([*filter(None, (part.subject, part.thing)), *role_phrases(part)])
            elif isinstance(part, Phrase) and not part.pronoun:
                self.cite(self.lots.label(part))

    def _is_bare(self, phrase: Phrase) -> bool:
        """Say whether a phrase says nothing but its noun."""
        parts = (phrase.number, phrase.factor, phrase.of, phrase.owner, phrase.size, phrase.others)
        is_idle = all(map(self.lexicon.is_inert, phrase.modifiers))
        is_placed = any(role.name != "per" or role.phrase for role in phrase.roles)
        return is_idle and not (any(parts) or is_placed or phrase.marks or is_each(phrase))

    def _clause(self, target: Pattern, rest: Fact, found: Match, gone: list[Phrase]) -> Fact:
        """Build a clause on what an alternation leaves of its source."""
        head = found.bound.get(target.variable)
        verb = head_of(head) if head else target.words[0]
        marks = without(rest.marks, *target.denied, *[Mark.BE] * (rest.verb == "be" != verb))
        marks += tuple(words[0] for words in target.wanted)
        if isinstance(head, Phrase):  # "to read 9 books quickly" brings its own roles
            roles = _less(head, gone).roles
            marks += tuple(role.name for role in roles if not role.phrase)
            rest = revised(rest, roles=(*rest.roles, *(role for role in roles if role.phrase)))
        return self._filled(revised(rest, verb=verb, marks=marks), target, found, gone)

    def _phrase(self, target: Pattern, span: Span, found: Match, gone: list[Phrase]) -> Phrase:
        """Build a phrase: one that was matched, or a new one for a word or a clause's verb."""
        head, features = found.bound.get(target.variable), [words[0] for words in target.wanted]
        if isinstance(head, Phrase):
            phrase = _less(head, gone)
        elif Mark.ADJECTIVE in features:
            phrase = Phrase(span, modifiers=(self._adjective(head_of(head or target.words[0])),))
        else:
            phrase = Phrase(span, head_of(head or target.words[0]))
        number = None if "numbered" in target.denied else phrase.number
        phrase = revised(
            phrase,
            number=Number(Fraction(1), NOWHERE) if "one" in features else number,
            plural="plural" in features or phrase.plural and "plural" not in target.denied,
            modifiers=without(phrase.modifiers, *target.denied),
            marks=without((*phrase.marks, *features), *target.denied, "one", "plural"),
        )
        self.cite(*target.denied)
        return self._filled(phrase, target, found, gone)

    def _adjective(self, word: str) -> str:
        """Return a verb's participle, as the text spells it, or else the word itself."""
        forms = (
            self.lexicon.verbs.participles(word) if word in self.lexicon.verbs.senses else {word}
        )
        return min(forms, key=lambda form: (form not in self.story.text, form))

    def _filled(self, holder: Holder, target: Pattern, found: Match, gone: list[Phrase]) -> Holder:
        """Fill the slots that a pattern names. Whatever it puts out of one is cited."""
        for slot, inner in target.slots:
            field, is_empty = FIELDS.get(slot, ""), inner.words == (NOTHING,)
            if isinstance(vars(holder).get(field), str):
                word = head_of(found.bound.get(inner.variable) or inner.words[0])
                self.cite(vars(holder)[field])
                holder = revised(holder, **{field: "" if is_empty else word})
                continue
            phrase = None if is_empty else self._phrase(inner, holder.span, found, gone)
            if is_empty or field:
                old = parts_of(holder, slot)
                self._let_go(old)
                holder = dropping(_less(holder, [p for p in old if isinstance(p, Phrase)]), slot)
            if field and phrase:
                holder = revised(holder, **{field: (phrase,) if field == "others" else phrase})
            elif phrase:
                holder = revised(holder, roles=(*holder.roles, Role(slot, phrase)))
        return holder
