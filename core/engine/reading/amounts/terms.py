"""Noun phrases that name amounts: "twice her age", "the sum of their ages", "Kate's stickers"."""

from core.common.errors import NOWHERE, MisreadingError, Span, ambiguous, unsupported
from core.engine.model.forms import Amount, Relation
from core.engine.model.statements import (
    Attribute,
    Cell,
    Entry,
    Fact,
    Number,
    Phrase,
    Role,
    Term,
    Unknown,
    revised,
)
from core.engine.reading.amounts.attributes import Attributes
from core.engine.reading.amounts.descriptions import Amounts
from core.engine.reading.amounts.formulas import add_relation
from core.engine.reading.amounts.puzzles import RESULT, Puzzle
from core.engine.reading.component import Component
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    ASKED,
    asking,
    dropping,
    has_mark,
    listed,
    phrase_in,
    role,
    without,
)
from core.engine.reading.reference.agreement import Agreement
from core.engine.reading.topics.entries import Entries
from core.engine.reading.topics.things import Things

_MEASURE = "measure"  # the name of the one amount that a story gives
_OPERATIONS = ("sum", "difference", "product", "quotient")


_OPERANDS = ("between", "among", "in")  # "the difference in their ages"


def _check_gap(gap: Phrase) -> None:
    """Refuse "a half more", which may add a half or half as much again."""
    if gap.number and gap.number.value < 1 and not (gap.noun or gap.of):
        raise ambiguous("this may be a fraction of the other amount, or of one", gap.span)


class Terms(Component):
    """Finds the amount that a noun phrase names, working through its operators."""

    def __init__(self, amounts: Amounts) -> None:
        super().__init__(amounts.lots)
        self.amounts, self.attributes = amounts, Attributes(amounts)
        self.puzzle = Puzzle(self.lots, lambda phrase: self.of(phrase, Fact(phrase.span)))
        self.agreement = Agreement(self.lexicon)
        self.things, self.entries = (
            Things(self.lots, self.agreement),
            Entries(self.lots, self.agreement, self.puzzle.read),
        )
        self.cells: dict[int, list[Amount]] = {}  # those of a table, by each cell's identity
        self.added: dict[object, Amount] = {}  # so that "the square of x" is one amount each time

    def is_term(self, phrase: Phrase) -> bool:
        """Say whether a phrase names an amount, and not a thing."""
        noun, inner = phrase.noun, phrase.of
        if isinstance(phrase, Term | Unknown | Attribute | Entry | Cell) or self.is_attribute(noun):
            return True
        if noun == "percent" and inner:
            return self.is_term(revised(phrase, noun=""))
        if noun:
            return self.fits(noun, "amount") or noun in _OPERATIONS
        if inner and (phrase.factor or phrase.number):
            return self.is_term(inner) or bool(
                inner.number and not (inner.determiner or inner.owner)
            )
        return bool(Mark.TOTAL in phrase.marks or phrase.number and not self.kinds.known)

    def read(self, statement: Phrase) -> None:
        """Read a term that is a statement. If it has a number, that is the result so far."""
        found = self.operands(statement, Fact(statement.span))
        if len(found) == 1 and isinstance(found[0], Amount):
            fact = self.story.facts[found[0].fact]
            if not isinstance(fact, Relation) or fact.number:
                self.puzzle.named[RESULT] = found[0]

    def of(self, phrase: Phrase, fact: Fact, unit: str = "") -> Amount:
        """Return the amount that a phrase names. `fact` lends its tense and its other phrases."""
        if isinstance(phrase, Term):
            return self._related(phrase, fact)
        if isinstance(phrase, Unknown) and phrase.name == _MEASURE:
            return self._only_measure(phrase.span)
        if isinstance(phrase, Unknown | Attribute | Entry | Cell):
            if len(found := self._named(phrase)) != 1:
                raise unsupported("several numbers as one", phrase.span)
            return found[0]
        if phrase.number and Mark.NUMERAL in phrase.marks:
            own = phrase.noun and self.units.plural(phrase.noun)
            is_signed = own in ("", "degrees") or Mark.ABOVE in phrase.marks
            return self.story.number(phrase.number, own, signed=is_signed)
        phrase = self._regrouped(phrase)
        noun, inner, number, span = phrase.noun, phrase.of, phrase.number, phrase.span
        standard = phrase_in(phrase, "than") or (
            phrase_in(fact, "than") if phrase is fact.subject else None
        )
        if standard and has_mark(phrase, Mark.MORE, Mark.FEWER):
            _check_gap(phrase)
            base = self.of(standard, fact, unit)
            gap = self.of(revised(phrase, roles=(), marks=()), fact, self.story.unit_of(base))
            if self.story.unit_of(gap) == "percent" != self.story.unit_of(base):
                gap = self._operate("product", base, gap, span)
            return self._operate("plus" if Mark.MORE in phrase.marks else "excess", base, gap, span)
        if phrase.factor and inner and not phrase.marks:
            return self._times(self.of(inner, fact, unit), phrase.factor, phrase)
        if number and (not noun or self.unit(phrase)) and not (phrase.marks or phrase.attribute):
            return self._numeral(phrase, number, fact, unit)
        if self.unit(phrase) and phrase == Phrase(span, noun, determiner="a"):
            return self.story.constant(1, span, self.unit(phrase))
        if noun in _OPERATIONS and (
            inner or role(phrase, *_OPERANDS) or role(fact, "in") or phrase.owner
        ):
            return self._operation(phrase, fact)
        if self.is_attribute(noun):
            return self.attributes.of(phrase, fact)
        return self._count(phrase, fact)

    def operands(self, operand: Phrase | Fact | Number, fact: Fact) -> list[Amount | Number]:
        """Return the amounts that fill a slot. A bare number waits to be given its unit."""
        if isinstance(operand, Number):
            return [operand]
        if isinstance(operand, Fact):
            thing = operand.thing and asking(operand.thing)
            return [self.amounts.of(revised(operand, thing=thing))]
        if isinstance(operand, Unknown | Attribute | Entry | Cell):
            return [*self._named(operand)]
        if operand.others and not operand.of:
            return [found for member in listed(operand) for found in self.operands(member, fact)]
        if operand.number and operand == Phrase(operand.span, number=operand.number):
            return [operand.number]
        if operand.plural and operand.owner and self.is_attribute(operand.noun):  # "their ages"
            name, when = self.attributes.name(operand), self.attributes.time_of(operand, fact)
            people = self.entities.resolve(operand.owner).members
            return [self.amounts.attribute_of(who, name, when) for who in people]
        return [self.of(operand, fact)]

    def _named(self, phrase: Unknown | Attribute | Entry | Cell) -> list[Amount]:
        if isinstance(phrase, Unknown):
            return self.puzzle.amounts(phrase)
        if isinstance(phrase, Entry):
            found = self.entries.amounts(phrase)
            return [self.puzzle.applied(phrase.value, x) for x in found] if phrase.value else found
        if isinstance(phrase, Cell):
            return self.cells[id(phrase)]
        return self.things.amounts(phrase)

    def _related(self, term: Term, fact: Fact) -> Amount:
        """Add the relation that a term names, unless it has been added."""
        if term.roles or term.others or without(term.marks, Mark.LATER):
            raise MisreadingError("these do not make one amount", term.span)
        # A later operand may refer to an earlier one, so they are read in the order of the text.
        written = sorted((o for _, found in term.slots for o in found), key=lambda o: o.span.start)
        read = {id(operand): self.operands(operand, fact) for operand in written}
        slots = {slot: tuple(x for o in found for x in read[id(o)]) for slot, found in term.slots}
        key = (term.relation, term.unit, *slots.items())
        if key not in self.added:
            unit = term.unit and self.units.plural(term.unit)
            self.added[key] = add_relation(self.story, term.relation, slots, term.span, unit)
        return self.added[key]

    def _only_measure(self, span: Span) -> Amount:
        """Return the one amount that a story gives, for "how many days is that?"."""
        lots = [lot for lot in self.story.told if lot.is_numbered]
        stated = [lot.amount(m.name) for lot in lots for m in list(lot.measures.values()) if m.span]
        if len(stated) != 1 or any(isinstance(fact, Relation) for fact in self.story.facts):
            raise unsupported("which amount this is", span)
        return stated[0]

    def _operate(self, name: str, left: Amount, right: Amount, span: Span) -> Amount:
        return add_relation(self.story, name, {"left": [left], "right": [right]}, span)

    def _regrouped(self, phrase: Phrase) -> Phrase:
        """Read "the sum of A, and B" as the sum of "A and B"."""
        if not phrase.others:
            return phrase
        is_inner = phrase.noun in _OPERATIONS or not self.is_term(phrase.others[0])
        if not (is_inner and phrase.of) or phrase.of.others:
            raise MisreadingError("these do not make one amount", phrase.span)
        return revised(phrase, others=(), of=revised(phrase.of, others=phrase.others))

    def _times(self, amount: Amount, number: Number, phrase: Phrase, unit: str = "") -> Amount:
        return self._operate("product", amount, self.story.number(number, unit), phrase.span)

    def _numeral(self, phrase: Phrase, number: Number, fact: Fact, unit: str) -> Amount:
        """Return "12", "3 feet", or the share that "20% of" or "2/3 of" takes."""
        own = self.unit(phrase)
        if phrase.of and own in ("", "percent"):
            if not own and number.value >= 1 and number.value.denominator == 1:
                raise unsupported("a whole number of an amount", phrase.span)
            return self._times(self.of(phrase.of, fact, unit), number, phrase, own)
        if phrase.of or phrase.modifiers:
            raise unsupported("this amount in an equation", phrase.span)
        if own and phrase.per and self.unit(phrase.per):
            own += f" per {phrase.per.noun}"
        return self.story.number(number, own or unit, signed=not (own or unit) or own == "degrees")

    def _operation(self, phrase: Phrase, fact: Fact) -> Amount:
        """Return "the sum of ..." or "the difference between ..."."""
        name, span = phrase.noun, phrase.span
        between = phrase_in(phrase, *_OPERANDS) or phrase_in(fact, *_OPERANDS)
        inner = phrase.of or between
        if inner and inner.number and not (inner.noun or inner.others):
            raise MisreadingError("an operation needs two amounts", span)
        members = [] if inner is None else listed(inner)
        if inner and inner.plural and inner.of and self.is_attribute(inner.noun):
            holders = [*listed(inner.of), *inner.others]  # "the ages of Al, his son and Bo"
            if not any(map(self.is_term, holders)) and len(holders) > 1:
                members = [revised(members[0], of=who, plural=False) for who in holders]
        operands = [found for member in members for found in self.operands(member, fact)]
        if name == "sum" and (len(operands) > 1 or inner and inner.plural and inner.owner):
            return add_relation(self.story, name, {"left": operands}, span)
        if len(operands) != 2:
            raise unsupported(f"the {name} of these", span)
        return add_relation(self.story, name, {"left": operands[:1], "right": operands[1:]}, span)

    def _mean(self, phrase: Phrase, fact: Fact, told: Fact) -> Amount:
        """Return "the average number of fish that they caught": the mean of what each caught."""
        members = self.entities.resolve(told.subject).members if told.subject else ()
        if not (members and all(who.name for who in members)) or fact.per or told.per:
            raise unsupported("what this is the average over", phrase.span)
        self.cite(*phrase.modifiers)
        plain, parts = revised(dropping(phrase, "that"), modifiers=()), []
        for who in members:
            own = Role("that", clauses=(revised(told, subject=Phrase(NOWHERE, name=who.name)),))
            parts.append(self._count(revised(plain, roles=(*plain.roles, own)), fact))
        return self.story.result("mean", phrase.span, self.story.unit_of(parts[0]), of=parts)

    def _count(self, phrase: Phrase, fact: Fact) -> Amount:
        """Return "the number of fish that they caught" or "Kate's stickers"."""
        span, is_of = phrase.span, self.fits(phrase.noun, "amount") or not phrase.noun
        inner = phrase.of if is_of else phrase
        clause = role(phrase, "that") or role(fact, "that")
        for told in clause.clauses if clause and not (phrase.noun or inner) else ():
            if Mark.REDUCED in told.marks and not told.roles and self.is_attribute(told.verb):
                raise MisreadingError("this is a noun, and no verb", span)  # "the total cost"
        if inner is None and clause and "amount" in (phrase.noun, *phrase.modifiers):
            inner = Phrase(span, "money")  # "the total amount that she paid"
        words = self.telling_words(phrase)
        if is_of and words == ["average"] and inner and clause and len(clause.clauses) == 1:
            return self._mean(phrase, fact, clause.clauses[0])
        if inner is None or inner.number or is_of and words:
            raise unsupported("this amount", span)
        self.story.cite(self.kinds.kind(inner))
        owner = phrase.owner or inner.owner
        gained = {t.what for t in self.story.told if t.word == inner.noun and t.does("gains")}
        if owner and len(gained) == 1 and (kind := gained.pop()):  # her score is what she scores
            asked = Phrase(inner.span, kind.noun, plural=True, determiner=ASKED)
            return self.amounts.of(Fact(span, owner, inner.noun, asked, fact.roles))
        if owner and inner.noun == "score" and not (is_of or words):
            inner = Phrase(span, "point", plural=True)
        if is_of and self.fits(inner.noun, "cost") and inner.noun not in self.story.counted:
            return self.attributes.price(None, [], span)  # "the total of the bill"
        asked = asking(inner, owner=None, roles=())
        marks = (*without(fact.marks, Mark.BE, Mark.WHAT), *phrase.marks)
        held = Fact(span, owner, "have", asked, (*phrase.roles, *fact.roles), None, marks)
        held = dropping(held, clause, "than", "unit", "between", "among", "to")
        if clause:
            return self.amounts.of(_with_clause(held, clause.clauses))
        if owner:
            goods, who = self.kinds.goods(asked), self.entities.resolve(owner)
            told = self.amounts.references.mentions(goods.kind, goods.measure)
            if any(lot.who == who and not lot.is_count for lot in told):
                return self.amounts.references.all_of(goods.kind, goods.measure, span, owner=who)
        return self.amounts.of(held)


def _with_clause(held: Fact, clauses: tuple[Fact, ...]) -> Fact:
    """Put the things of a count into the relative clause that describes them."""
    told = clauses[0]
    is_subject = told.subject is not None and Mark.HEAD in told.subject.marks
    if len(clauses) > 1 or told.thing and not is_subject and Mark.HEAD not in told.thing.marks:
        raise unsupported("this description of an amount", held.span)
    marks = (*without(held.marks, Mark.PAST, Mark.PRESENT), *without(told.marks, Mark.BE))
    told = revised(told, span=held.span, roles=(*told.roles, *held.roles), marks=marks)
    return revised(told, subject=held.thing) if is_subject else revised(told, thing=held.thing)
