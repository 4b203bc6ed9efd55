"""Noun phrases that name amounts: "twice a number", "the sum of their ages", "Kate's stickers"."""

from core.common.errors import MisreadingError, ambiguous, unsupported
from core.engine.model.forms import Amount
from core.engine.model.statements import Fact, Number, Phrase, Role, revised
from core.engine.reading.amounts.attributes import Attributes
from core.engine.reading.amounts.descriptions import Amounts
from core.engine.reading.amounts.puzzles import NUMBERS, Puzzle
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

_ADDITIVE = ("sum", "excess", "difference")
_OPERATIONS = (*_ADDITIVE, "product", "quotient")


def _check_gap(gap: Phrase) -> None:
    """Refuse "a half more", which may add a half or half as much again."""
    if gap.number and gap.number.value < 1 and not (gap.noun or gap.of):
        raise ambiguous("this may be a fraction of the other amount, or of one", gap.span)


class Terms(Component):
    """Finds the amount that a noun phrase names, working through its operators."""

    def __init__(self, amounts: Amounts) -> None:
        super().__init__(amounts.lots)
        self.amounts, self.attributes, self.puzzle = amounts, Attributes(amounts), Puzzle(self.lots)
        self.outcome: Amount | None = None  # of the last step of a calculation

    def is_term(self, phrase: Phrase) -> bool:
        """Say whether a phrase names an amount, and not a thing."""
        noun, inner = phrase.noun, phrase.of
        if Mark.OPERATOR in phrase.marks or self.is_attribute(noun) or noun in NUMBERS:
            return True
        if noun == "percent" and inner:
            return self.is_term(revised(phrase, noun=""))
        if noun:
            return self.fits(noun, "amount") or self.fits(noun, "result")
        if inner and (phrase.factor or phrase.number):
            return self.is_term(inner) or bool(
                inner.number and not (inner.determiner or inner.owner)
            )
        is_picked = Mark.ONES in phrase.marks and self.puzzle.unknowns
        return bool(
            is_picked or Mark.TOTAL in phrase.marks or phrase.number and not self.kinds.known
        )

    def of(self, phrase: Phrase, fact: Fact, unit: str = "") -> Amount:
        """Return the amount that a phrase names. `fact` lends its tense and its other phrases."""
        phrase, puzzle = self._regrouped(phrase), self.puzzle
        noun, inner, number = phrase.noun, phrase.of, phrase.number
        standard = phrase_in(phrase, "than") or (
            phrase_in(fact, "than") if phrase is fact.subject else None
        )
        if standard and has_mark(phrase, Mark.MORE, Mark.FEWER):
            _check_gap(phrase)
            base = self.of(standard, fact, unit)
            gap = self.of(revised(phrase, roles=(), marks=()), fact, self.story.unit_of(base))
            return puzzle.operate(
                "sum" if Mark.MORE in phrase.marks else "excess", base, gap, phrase.span
            )
        if Mark.OF_ONE in phrase.marks and number and noun == "number":
            return self._times(puzzle.pick(revised(phrase, number=None, marks=())), number, phrase)
        if number and inner and inner.noun == "number" and inner.plural:
            return puzzle.pick(phrase)
        if phrase.factor and inner and not phrase.marks:
            return self._times(self.of(inner, fact, unit), phrase.factor, phrase)
        if number and (not noun or self.unit(phrase)) and not (phrase.marks or phrase.attribute):
            return self._numeral(phrase, number, fact, unit)
        if noun in _OPERATIONS and (inner or role(phrase, "between", "among") or phrase.owner):
            return self._operation(phrase, fact)
        if self.fits(noun, "result") and self.outcome:
            return self.outcome
        if self.is_attribute(noun):
            return self.attributes.of(phrase, fact)
        return puzzle.pick(phrase) if self._is_unknown(phrase) else self._count(phrase, fact)

    def _regrouped(self, phrase: Phrase) -> Phrase:
        """Read "the sum of A, and B" as the sum of "A and B"."""
        if not phrase.others:
            return phrase
        is_inner = phrase.noun in _OPERATIONS or not self.is_term(phrase.others[0])
        if not (is_inner and phrase.of) or phrase.of.others:
            raise MisreadingError("these do not make one amount", phrase.span)
        return revised(phrase, others=(), of=revised(phrase.of, others=phrase.others))

    def _is_unknown(self, phrase: Phrase) -> bool:
        """Say whether a phrase picks out a number of a puzzle."""
        inner, is_puzzle = phrase.of, bool(self.puzzle.unknowns)
        is_number = (
            phrase.noun in (*NUMBERS, "")
            and not phrase.owner
            or phrase.noun == "number"
            and is_puzzle
        )
        is_of_numbers = inner is None or inner.noun in NUMBERS or not inner.noun and is_puzzle
        return is_number and is_of_numbers and Mark.TOTAL not in phrase.marks

    def _times(self, amount: Amount, number: Number, phrase: Phrase, unit: str = "") -> Amount:
        return self.puzzle.operate("product", amount, self.story.number(number, unit), phrase.span)

    def _numeral(self, phrase: Phrase, number: Number, fact: Fact, unit: str) -> Amount:
        """Return "12", "3 feet", or the share that "20% of" or "2/3 of" takes."""
        own = self.unit(phrase)
        if phrase.of and own in ("", "percent"):
            if not own and number.value >= 1 and number.value.denominator == 1:
                raise unsupported("a whole number of an amount", phrase.span)
            return self._times(self.of(phrase.of, fact, unit), number, phrase, own)
        if phrase.of or phrase.modifiers:
            raise unsupported("this amount in an equation", phrase.span)
        return self.story.number(number, own or unit, signed=not (own or unit) or own == "degrees")

    def _operation(self, phrase: Phrase, fact: Fact) -> Amount:
        """Return "the sum of ..." or "the difference between ..."."""
        name, span, puzzle = phrase.noun, phrase.span, self.puzzle
        between = phrase_in(phrase, "between", "among") or phrase_in(fact, "between", "among")
        inner = phrase.of or between
        if inner and inner.number and not (inner.noun or inner.others):
            raise MisreadingError("an operation needs two amounts", span)
        if inner and inner.others and Mark.SHIFT in phrase.marks:
            _check_gap(inner.others[0])
        operands = self._operands(inner, name, fact) if inner else puzzle.unknowns
        if len(operands) > 2 and name == "sum":
            return puzzle.sum(operands, self.story.unit_of(operands[0]), span)
        if len(operands) != 2:
            raise unsupported(f"the {name} of these", span)
        if name == "difference" and operands == puzzle.unknowns and puzzle.is_ordered:
            return self.story.result("excess", span, "", left=operands[1], right=operands[0])
        return puzzle.operate(name, operands[0], operands[1], span)

    def _operands(self, phrase: Phrase, operation: str, fact: Fact) -> list[Amount]:
        """Return the amounts in "A and B", "two numbers" or "their ages"."""
        if phrase.others:
            first = self.of(listed(phrase)[0], fact)
            unit = self.story.unit_of(first) if operation in _ADDITIVE else ""
            return [first, *(self.of(other, fact, unit) for other in phrase.others)]
        if phrase.noun in NUMBERS:
            return self.puzzle.several(phrase)
        if not (self.is_attribute(phrase.noun) and phrase.owner):
            return []
        name, people = self.attributes.name(phrase), self.entities.resolve(phrase.owner).members
        return [self.amounts.attribute_of(who, name, fact.marks, phrase.span) for who in people]

    def step(self, phrase: Phrase, fact: Fact) -> None:
        """Read one step of a calculation, such as "add 5 to it"."""
        if phrase.size is None or phrase.of is None:
            self.outcome = self.of(phrase, fact)
            return
        if not (self.is_term(phrase.of) or phrase.of.number):
            raise MisreadingError("a step of a calculation works on a number", phrase.span)
        if phrase.of.noun == "result" and self.outcome is None:
            raise unsupported("a step with nothing before it", phrase.span)
        left, right = self.of(phrase.of, fact), self.of(phrase.size, fact)
        self.outcome = self.puzzle.operate(phrase.noun, left, right, phrase.span)

    def _is_bound(self, words: list[str], clause: Role | None) -> bool:
        """Say whether "greatest" or "smallest" only repeats a clause's "can" or "need"."""
        told = clause.clauses[0] if clause else None
        if len(words) != 1 or not isinstance(told, Fact) or Mark.NOT in told.marks:
            return False
        is_needed = Mark.MUST in told.marks or self.lexicon.verbs.can(told.verb, "need")
        bound = "lower_bound" if is_needed else "upper_bound" if Mark.CAN in told.marks else ""
        if is_bound := bool(bound) and self.fits(words[0], bound):
            self.cite(words[0])
        return is_bound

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
        words = [word for word in phrase.modifiers if not self.fits(word, "idle_in_a_term")]
        is_narrowed = is_of and words and not self._is_bound(words, clause)
        if inner is None or inner.number or is_narrowed:
            raise unsupported("this amount", span)
        self.story.cite(self.kinds.kind(inner))
        owner = phrase.owner or inner.owner
        gained = {t.what for t in self.story.told if t.word == inner.noun and t.does("gains")}
        if owner and len(gained) == 1 and (kind := gained.pop()):  # her score is what she scores
            asked = Phrase(inner.span, kind.noun, plural=True, determiner=ASKED)
            return self.amounts.of(Fact(span, owner, inner.noun, asked, fact.roles))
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
