"""The path that one clause takes, from its parse to its statements."""

from core.lexicon import Lexicon
from core.model.errors import MisreadingError, Span, unsupported
from core.model.statements import (
    Equation,
    Fact,
    Phrase,
    Question,
    Role,
    Scaling,
    Statement,
    revised,
)
from core.parse.clause import Clause
from core.parse.unfold.attachments import lift_adverbs, split_off
from core.parse.unfold.comparisons import to_comparison
from core.parse.unfold.facts import to_fact, with_rates
from core.parse.unfold.lists import check_coordination, spread
from core.parse.unfold.shapes import (
    find_role,
    has_amount,
    has_number,
    is_adverb,
    marked,
    members,
    without,
)
from core.parse.unfold.terms import Expression, Terms
from core.parse.unfold.verbs import settle_verb


class Unfolder:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.terms = Terms(lexicon, self.simple)

    def statements(self, clause: Clause) -> list[Statement]:
        check_coordination(clause, self.lexicon)
        if "imperative" in clause.marks:
            if not self.lexicon.verbs.can(clause.verb, "share") or not clause.objects:
                raise MisreadingError("this clause has no subject", clause.span)
        if (
            clause.subject
            and "joined" not in clause.marks
            and "again" not in clause.subject.marks
            and clause.subject.span.end + 1 >= clause.span.start > clause.subject.span.start
        ):
            clause = revised(clause, span=Span(clause.subject.span.start, clause.span.end))
        clause = settle_verb(clause, self.lexicon)
        check_coordination(clause, self.lexicon)
        found = [s for member in spread(clause) for s in self._member(member)]
        return sorted(found, key=lambda statement: isinstance(statement, Question))

    def simple(self, clause: Clause) -> Fact:
        """Read a clause that only describes something: a purpose, a relative or a than-clause."""
        check_coordination(clause, self.lexicon)
        clause = settle_verb(clause, self.lexicon)
        if clause.remnants:
            raise MisreadingError("a list cannot stand inside this clause", clause.span)
        return self._nested(to_fact(lift_adverbs(clause), self.lexicon))

    def _member(self, clause: Clause) -> list[Statement]:
        split = split_off(lift_adverbs(_existential(clause, self.lexicon)), self.lexicon)
        before = [s for earlier in split.before for s in self.statements(earlier)]
        after = [s for later in split.after for s in self.statements(later)]
        return [*before, *self._main(split.main), *after]

    def _main(self, clause: Clause) -> list[Statement]:
        unit = find_role(clause.roles, "unit") or next(
            (r for r in clause.roles if "question" in clause.marks and self._names_unit(r)), None
        )
        clause = revised(clause, roles=without(clause.roles, unit))
        if clause.subject and clause.subject.pronoun == "that" and "question" in clause.marks:
            raise MisreadingError("'that' is the whole story here", clause.span)
        unit_name = unit.phrase.noun if unit and unit.phrase else ""
        subject = clause.subject
        if self.lexicon.verbs.can(clause.verb, "scale"):
            return [_scaling(clause)]
        if repricing := self._repricing(clause):
            return [repricing]
        if "what" in clause.marks:
            return [self._what(clause, unit_name)]
        equating = "be" in clause.marks and not clause.verb or clause.verb == "equal"
        if equating and subject and clause.objects and self.terms.is_term(subject):
            if clause.objects[0].determiner == "how many":
                return [self._what(revised(clause, objects=()), unit_name)]
            return [self._equation(clause)]
        if (
            clause.objects
            and "by" in clause.objects[-1].marks
            and (equating or clause.verb == "measure")
        ):
            return self._sides(clause)
        than = find_role(clause.roles, "than")
        if (
            equating
            and subject
            and than
            and (subject.pronoun == "that" or "again" in subject.marks)
            and not clause.objects[0].attribute
        ):
            clause = marked(
                revised(
                    clause,
                    verb="have",
                    subject=None,
                    marks=tuple(m for m in clause.marks if m != "be"),
                ),
                "previous",
            )
        multiple = clause.objects[0] if equating and clause.objects else None
        if (
            subject
            and multiple
            and multiple.of
            and (multiple.factor or multiple.number)
            and not multiple.noun
            and self.terms.attribute(multiple.of)
        ):
            own = Phrase(
                subject.span, noun=multiple.of.noun, of=subject
            )  # "Bo is half the age of Ann"
            return [self._equation(revised(clause, subject=own))]
        if clause.verb == "have" and clause.objects and (measures := self._attributes(clause)):
            return measures
        found: list[Statement] = []
        *rates, fact = with_rates(to_fact(clause, self.lexicon), self.lexicon)
        found += map(self._nested, rates)
        comparison = to_comparison(fact, self.lexicon, self.simple)
        if comparison:
            right = self._nested(comparison.right) if comparison.right else None
            comparison = revised(comparison, left=self._nested(comparison.left), right=right)
        if "question" in fact.marks:
            return [*found, Question(clause.span, comparison or self._nested(fact), unit_name)]
        return [*found, comparison or self._nested(fact)]

    def _repricing(self, clause: Clause) -> Fact | None:
        """Read "it is 20% off" and "its price is reduced by 20%"."""
        by, subject = find_role(clause.roles, "by"), clause.subject
        off = next((phrase for phrase in clause.objects if "off" in phrase.marks), None)
        verb = "reduce" if off and not clause.verb else clause.verb
        if subject and subject.noun == "price" and not clause.objects:
            verb = {
                "rise": "mark up",
                "increase": "mark up",
                "go up": "mark up",
                "fall": "reduce",
                "drop": "reduce",
                "decrease": "reduce",
                "go down": "reduce",
            }.get(verb, verb)
        if not off and not self.lexicon.verbs.can(verb, "reprice"):
            return None
        amount = off or (by.phrase if by else None)
        if (
            not (
                subject
                and amount
                and amount.noun == "percent"
                and self.lexicon.verbs.can(verb, "reprice")
            )
            or {"not", "question", "planned"} & set(clause.marks)
            or has_number(revised(clause, objects=(), roles=without(clause.roles, by)))
        ):
            raise unsupported("this change in price", clause.span)
        goods = (subject.of or subject.owner) if subject.noun == "price" else subject
        return Fact(clause.span, goods, verb, amount)

    def _names_unit(self, role: Role) -> bool:
        phrase = role.phrase
        bare = (
            phrase is not None
            and phrase.plural
            and not (phrase.number or phrase.determiner or phrase.modifiers)
        )
        return (
            role.name == "in"
            and bare
            and phrase is not None
            and phrase.noun in self.lexicon.units.by_word
        )

    def _what(self, clause: Clause, unit: str) -> Question:
        assert clause.subject
        subject = clause.subject
        for role in (*subject.roles, *clause.roles):
            if role.phrase and self._names_unit(role):
                unit = role.phrase.noun
                subject = revised(subject, roles=without(subject.roles, role))
                clause = revised(clause, roles=without(clause.roles, role))
        if any(
            role.name in ("in", "on", "at", "for", "from")
            for role in clause.roles
            if not role.fronted
        ):
            raise MisreadingError("this phrase belongs to the noun before it", clause.span)
        asked = self._term(revised(subject, roles=(*subject.roles, *clause.roles)))
        if isinstance(asked, Phrase) and not self.terms.is_term(asked):
            raise MisreadingError("this does not name an amount", asked.span)
        if isinstance(asked, Fact):
            tense = (mark for mark in clause.marks if mark in ("past", "future", "would"))
            asked = marked(asked, "question", *tense)
        return Question(clause.span, asked, unit)

    def _term(self, phrase: Phrase) -> Expression:
        term = self.terms.read(phrase)
        if not isinstance(term, Fact):
            return term
        adverbs = [role for role in term.roles if is_adverb(role)]
        term = marked(
            revised(term, roles=without(term.roles, *adverbs)), *(r.name for r in adverbs)
        )
        return self._nested(with_rates(term, self.lexicon)[-1])

    def _equation(self, clause: Clause) -> Statement:
        assert clause.subject
        than = find_role(clause.roles, "than")
        value = clause.objects[0]
        if not (has_amount(value) or self.terms.is_term(value)) or "not" in clause.marks:
            raise unsupported("this statement about an amount", clause.span)
        roles = without(clause.roles, than)
        left = self._term(revised(clause.subject, roles=(*clause.subject.roles, *roles)))
        if than:
            if than.phrase is None or than.clauses:
                raise unsupported("this comparison", clause.span)
            value = revised(value, roles=(*value.roles, than))
        right = self._term(value)
        if isinstance(left, Fact) and isinstance(right, Phrase) and right.number and left.thing:
            thing = left.thing
            if left.verb == "measure":
                thing = revised(right, attribute=thing.attribute)
            elif right.noun in self.lexicon.units.by_word:
                thing = revised(right, of=None if thing.noun in ("money", "") else thing)
            else:
                thing = revised(thing, number=right.number, determiner="")
            tense = (
                mark for mark in clause.marks if mark in ("past", "future", "would", "premise")
            )
            return marked(
                revised(left, span=clause.span, verb=left.verb or "have", thing=thing), *tense
            )
        return Equation(clause.span, left, right)

    def _sides(self, clause: Clause) -> list[Statement]:
        """Read "is 5 feet by 3 feet" as a length and a width."""
        first = clause.objects[-1]
        assert first.size
        sides = {
            "length": revised(first, size=None, marks=(), noun=first.noun or first.size.noun),
            "width": first.size,
        }
        plain = revised(clause, verb="", marks=(*clause.marks, "be"))
        return [
            self.simple(revised(plain, objects=(revised(side, attribute=name),)))
            for name, side in sides.items()
        ]

    def _attributes(self, clause: Clause) -> list[Statement]:
        """Read "has a length of 5 feet and a width of 3 feet" as two measurements."""
        listed = members(clause.objects[0])
        if not all(
            self.terms.attribute(phrase) and phrase.of and phrase.of.number for phrase in listed
        ):
            return []
        return [
            self._nested(to_fact(
                revised(clause, verb="", marks=(*clause.marks, "be"), objects=(revised(p.of, attribute=self.terms.attribute(p)),)),
                self.lexicon,
            ))
            for p in listed
        ]  # fmt: skip

    def _nested(self, fact: Fact) -> Fact:
        """Turn the clauses that remain inside a fact's roles and phrases into facts."""
        return revised(
            fact,
            subject=self._in_phrase(fact.subject),
            thing=self._in_phrase(fact.thing),
            per=self._in_phrase(fact.per),
            roles=tuple(map(self._in_role, fact.roles)),
        )

    def _in_phrase(self, phrase: Phrase | None) -> Phrase | None:
        if phrase is None or not (phrase.roles or phrase.of):
            return phrase
        return revised(
            phrase, roles=tuple(map(self._in_role, phrase.roles)), of=self._in_phrase(phrase.of)
        )

    def _in_role(self, role: Role) -> Role:
        clauses = tuple(
            self._dependent(c, role) if isinstance(c, Clause) else c for c in role.clauses
        )
        return revised(role, phrase=self._in_phrase(role.phrase), clauses=clauses)

    def _dependent(self, clause: Clause, role: Role) -> Fact:
        if role.name == "than":
            raise MisreadingError("'than' needs a comparative", clause.span)
        if role.name == "that" and clause.subject is None:
            return self.simple(revised(clause, subject=Phrase(clause.span, determiner="some")))
        if (
            role.name == "purpose"
            and not clause.objects
            and self.lexicon.verbs.senses.get(clause.verb)
        ):
            gapped = any(
                "intransitive" not in s.frame for s in self.lexicon.verbs.senses[clause.verb]
            )
            clause = marked(clause, "gap") if gapped else clause
        return self.simple(clause)


def _scaling(clause: Clause) -> Scaling:
    role = find_role(clause.roles, "factor")
    if not role or not role.phrase:
        raise MisreadingError("this doubling has no factor", clause.span)
    thing = clause.objects[0] if len(clause.objects) == 1 else None
    others = [other for other in without(clause.roles, role) if other.name != "later"]
    if (
        not thing
        or not (thing.pronoun or thing.owner)
        or has_amount(thing)
        or others
        or set(clause.marks) - {"past", "first", "joined"}
    ):
        raise unsupported("this doubling", clause.span)
    return Scaling(
        clause.span,
        Fact(clause.span, clause.subject, "have", thing),
        role.phrase.number or role.phrase.factor,
    )


def _existential(clause: Clause, lexicon: Lexicon) -> Clause:
    """Read "there are 5 birds sitting on a wall" as "5 birds are sitting on a wall"."""
    doing = find_role(clause.roles, "doing")
    there = find_role(clause.roles, "there")
    if not (doing and there and clause.objects and not clause.subject) or has_number(doing):
        return clause
    inner: Clause = doing.clauses[0]
    roles = (*without(clause.roles, doing, there), *inner.roles)
    marks = (*(m for m in clause.marks if m != "be"), "progressive", "existing")
    return settle_verb(
        revised(inner, span=clause.span, subject=clause.objects[0], roles=roles, marks=marks),
        lexicon,
    )
