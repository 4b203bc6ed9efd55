"""Instructions on how to give the answer: "in meters", "to the nearest cent", "____ apples"."""

from collections.abc import Sequence

from core.common.errors import Span, unsupported
from core.engine.model.forms import Amount
from core.engine.model.statements import Fact, Instruction, Phrase, Statement
from core.engine.reading.amounts.formulas import add_relation
from core.engine.reading.amounts.terms import Terms
from core.engine.reading.component import Component
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import is_asked, phrases_in
from core.engine.units import PERCENT

_ANSWER = "answer"  # the name by which an instruction's term knows what the question asks for
_TIMING = frozenset({Mark.START, Mark.EARLIER, Mark.NOT})  # a blank with one asks something else


class Instructions(Component):
    """Puts an answer in the unit that is called for, and then rounds it or gives it its form."""

    def __init__(self, terms: Terms) -> None:
        super().__init__(terms.lots)
        self.terms = terms
        self.told: list[Instruction] = []

    def read(self, instruction: Instruction) -> None:
        """Keep an instruction until the question has been read."""
        self.told.append(instruction)
        for phrase in filter(None, (instruction.unit, instruction.unit and instruction.unit.per)):
            self.cite(phrase.noun, *phrase.modifiers)

    def follow(self, amount: Amount, unit: str, question: Sequence[Phrase]) -> tuple[Amount, str]:
        """Return the answer and its unit, as the instructions want them."""
        is_named = any(is_asked(phrase) and self.unit(phrase) for phrase in question)
        called = [told.unit for told in self.told if told.unit]
        bare = [p for p in (*question, *called) if not (p.number or p.determiner or p.marks)]
        for phrase in called:
            if Mark.ROUGHLY in phrase.marks and self.measure(phrase) == "money":
                amount, unit = self._for_one(amount, unit, phrase.span)
            if self.unit(phrase):
                is_kept = Mark.ROUGHLY in phrase.marks and unit in filter(
                    None, map(self.unit, bare)
                )
                unit = self._unit(phrase, unit, is_named or is_kept)
            else:
                self._check_label(phrase, unit, question)
        for term in (told.term for told in self.told if told.term):
            if unit != self.story.unit_of(amount):
                amount = add_relation(self.story, "sum", {"left": [amount]}, term.span, unit)
            if unit == PERCENT and self.fits(term.relation, "of_a_plain_number"):
                raise unsupported("a percentage in another form", term.span)
            self.terms.puzzle.named[_ANSWER] = amount
            amount = self.terms.of(term, Fact(term.span))
        return amount, unit

    def _for_one(self, amount: Amount, unit: str, span: Span) -> tuple[Amount, str]:
        """Return a price for each kilogram as the price of one, which can be rounded to cents."""
        top, _, bottom = unit.partition(" per ")
        if bottom not in self.units.by_word:
            return amount, unit
        one = self.story.constant(1, span, self.units.plural(bottom))
        return self.story.result("product", span, top, left=amount, right=one), top

    def _unit(self, phrase: Phrase, unit: str, is_named: bool) -> str:
        """Return the unit that a phrase calls for. "To the nearest cent" is still in dollars."""
        wanted, span = self.unit(phrase), phrase.span
        if phrase.per:
            wanted += f" per {phrase.per.noun}"
        is_step = Mark.ROUGHLY in phrase.marks
        if wanted == unit.partition(" per ")[0] or (
            is_step and (is_named or self.measure(phrase) == "money")
        ):
            return unit
        is_share = wanted == PERCENT and not (unit or phrase.marks)
        if is_named or not (is_share or self.units.scale(unit).dimension):
            raise unsupported(f"this answer in {wanted}", span)
        return wanted

    def _check_label(self, label: Phrase, unit: str, question: Sequence[Phrase]) -> None:
        """Refuse a blank whose words are not those of the question: it asks for something else."""
        asked = {word for phrase in question for word in (phrase.noun, *phrase.modifiers)}
        is_counted = label.noun in asked or self.units.counted(label.noun) == unit
        if not (is_counted and asked.issuperset(label.modifiers)):
            raise unsupported("a blank for something that is not asked for", label.span)

    def restates(self, blank: Statement, question: Statement | None) -> bool:
        """Say whether "Ann has ____ pens left" only repeats the question, and if so, cite it."""
        is_blank = "_" in self.story.text[blank.span.start :]
        if not (is_blank and isinstance(blank, Fact) and isinstance(question, Fact)):
            return False
        asked = [(p.name, p.noun, p.modifiers) for p in phrases_in(question)]
        phrases = list(phrases_in(blank))
        named = [fact.subject for fact in (blank, question) if fact.subject]
        people = {self.entities.resolve(who) for who in named if who.name or who.pronoun}
        is_same = blank.verb == question.verb and len(people) < 2
        is_same = is_same and all(
            (p.name, p.noun, p.modifiers) in asked or p is blank.subject and people and not p.noun
            for p in phrases
        )
        if is_same := is_same and _TIMING.intersection(blank.marks) <= {*question.marks}:
            self.cite(blank.verb, *(word for p in phrases for word in (p.name.lower(), p.noun)))
            self.cite(*(word for phrase in phrases for word in phrase.modifiers))
        return is_same
