"""The path that one clause takes, from its parse to its statements."""

from core.engine.lexicon import Lexicon
from core.engine.model.statements import (
    Calculation,
    Equation,
    Fact,
    Phrase,
    Question,
    Role,
    Statement,
    Term,
    revised,
)
from core.engine.parse.clause import Clause
from core.engine.parse.unfold.attachments import lift_adverbs, split_off
from core.engine.parse.unfold.comparisons import to_comparison
from core.engine.parse.unfold.coordination import check_coordination
from core.engine.parse.unfold.facts import to_fact
from core.engine.parse.unfold.lists import spread
from core.engine.parse.unfold.paraphrases import paraphrased
from core.engine.parse.unfold.rates import with_rates
from core.engine.parse.unfold.rescaling import to_repricing, to_scaling
from core.engine.parse.unfold.shapes import (
    find_role,
    has_amount,
    is_adverb,
    marked,
    members,
    unmarked,
    without,
)
from core.engine.parse.unfold.terms import Expression, Terms
from core.engine.parse.unfold.verbs import settle_verb
from core.model.errors import MisreadingError, Span, unsupported


class Unfolder:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon

    @property
    def terms(self) -> Terms:
        return Terms(self.lexicon, self.simple)  # kept, it would make a cycle for every sentence

    def statements(self, clause: Clause) -> list[Statement]:
        if clause.verb == "reckon" and clause.subject:
            return [Calculation(clause.span, self.terms.step(clause.subject))]
        check_coordination(clause, self.lexicon)
        shares = self.lexicon.verbs.can(clause.verb, "share") and clause.objects
        if "imperative" in clause.marks and not shares:
            raise MisreadingError("this clause has no subject", clause.span)
        clause = settle_verb(parsed := _spanning_subject(clause), self.lexicon)
        if clause is not parsed:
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
        clause = paraphrased(clause, self.lexicon)
        split = split_off(lift_adverbs(clause), self.lexicon)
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
        if self.lexicon.verbs.can(clause.verb, "scale"):
            return [to_scaling(clause)]
        if repricing := to_repricing(clause, self.lexicon):
            return [repricing]
        if "what" in clause.marks:
            return [self._what(clause, unit_name)]
        if ("be" in clause.marks and not clause.verb) or clause.verb == "equal":
            return self._equating(clause, unit_name)
        if clause.verb == "measure" and _gives_sides(clause):
            return self._sides(clause)
        return self._plain(clause, unit_name)

    def _equating(self, clause: Clause, unit: str) -> list[Statement]:
        subject = clause.subject
        if len(clause.objects) > 1:
            raise MisreadingError("'be' does not take two objects", clause.span)
        if subject and subject.noun == "number" and subject.plural and clause.verb == "equal":
            raise MisreadingError("it is their sum that is given", subject.span)
        if subject and clause.objects and self.terms.is_term(subject):
            if clause.objects[0].determiner == "how many":
                asked = clause.objects[0].noun
                unit = asked if asked in self.lexicon.units.by_word else unit
                return [self._what(revised(clause, objects=()), unit)]
            return [self._equation(clause)]
        if clause.verb == "equal":
            raise MisreadingError("this does not name an amount", clause.span)
        if _gives_sides(clause):
            return self._sides(clause)
        if not subject:
            return self._plain(clause, unit)
        refers_back = subject.pronoun == "that" or "again" in subject.marks
        is_amount = clause.objects and not clause.objects[0].attribute
        if refers_back and is_amount and find_role(clause.roles, "than"):
            # "that is 3 more than Bo has"
            clause = marked(unmarked(revised(clause, verb="have", subject=None), "be"), "previous")
        value = clause.objects[0] if clause.objects else None
        multiplied = (
            value.of if value and (value.factor or value.number) and not value.noun else None
        )
        if multiplied and self.terms.attribute(multiplied):  # "Bo is half the age of Ann"
            own = Phrase(subject.span, noun=multiplied.noun, of=subject)
            return [self._equation(revised(clause, subject=own))]
        return self._plain(clause, unit)

    def _plain(self, clause: Clause, unit: str) -> list[Statement]:
        if clause.verb == "have" and clause.objects and (measures := self._attributes(clause)):
            return measures
        *rates, fact = with_rates(to_fact(clause, self.lexicon), self.lexicon)
        if conversion := self._conversion(fact):
            return [conversion]
        found = [self._nested(rate) for rate in rates]
        comparison = to_comparison(fact, self.lexicon, self.simple)
        if comparison:
            right = self._nested(comparison.right) if comparison.right else None
            comparison = revised(comparison, left=self._nested(comparison.left), right=right)
        if "question" in fact.marks:
            return [*found, Question(clause.span, comparison or self._nested(fact), unit)]
        return [*found, comparison or self._nested(fact)]

    def _conversion(self, fact: Fact) -> Question | None:
        """Read "how many inches are in 3 feet?"."""
        units, asked = self.lexicon.units.by_word, fact.thing
        given = fact.roles[0].phrase if [role.name for role in fact.roles] == ["in"] else None
        if fact.subject or fact.per or fact.verb not in ("be", "have") or not (asked and given):
            return None
        is_plain = not (asked.of or asked.modifiers or asked.marks) and self.terms.is_literal(given)
        if (
            not is_plain
            or asked.determiner != "how many"
            or {asked.noun, given.noun} - units.keys()
        ):
            return None
        alike = units[asked.noun].scale.dimension == units[given.noun].scale.dimension
        return Question(fact.span, given, asked.noun) if alike else None

    def _names_unit(self, role: Role) -> bool:
        phrase = role.phrase
        if role.name != "in" or phrase is None:
            return False
        bare = not (phrase.number or phrase.determiner or phrase.modifiers)
        return bare and phrase.plural and phrase.noun in self.lexicon.units.by_word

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
        if isinstance(asked, Phrase) and not (
            self.terms.is_term(asked) or (unit and self.terms.is_literal(asked))
        ):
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
        if "adjective" in value.marks or value.noun == "equal":
            raise MisreadingError("an amount is not described by an adjective", value.span)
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
        return Equation(clause.span, _in_past(left) if "past" in clause.marks else left, right)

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
        plain = revised(clause, verb="", marks=(*clause.marks, "be"))
        values = [revised(p.of, attribute=self.terms.attribute(p)) for p in listed if p.of]
        return [self._nested(to_fact(revised(plain, objects=(v,)), self.lexicon)) for v in values]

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
        senses = self.lexicon.verbs.senses.get(clause.verb, ())
        transitive = any("intransitive" not in sense.frame for sense in senses)
        if role.name == "purpose" and transitive and not clause.objects:
            clause = marked(clause, "gap")  # "pages to read"
        return self.simple(clause)


def _spanning_subject(clause: Clause) -> Clause:
    """Widen a clause's span over a subject of its own that stands just before it."""
    subject = clause.subject
    if not subject or "joined" in clause.marks or "again" in subject.marks:
        return clause
    if subject.span.start < clause.span.start <= subject.span.end + 1:
        return revised(clause, span=Span(subject.span.start, clause.span.end))
    return clause


def _in_past(expression: Expression) -> Expression:
    if isinstance(expression, Term):
        return revised(expression, operands=tuple(map(_in_past, expression.operands)))
    return marked(expression, "past") if isinstance(expression, Fact) else expression


def _gives_sides(clause: Clause) -> bool:
    return bool(clause.objects) and "by" in clause.objects[-1].marks
