"""The first pass: reads statements in order, resolving each against those before it."""

from dataclasses import dataclass, field

from core.engine.interpret.attributes import offset
from core.engine.interpret.builder import Builder
from core.engine.interpret.concepts import MONEY, Concept, Kinds
from core.engine.interpret.paraphrase import say, say_comparison, say_question
from core.engine.interpret.prices import is_money
from core.engine.interpret.questions import (
    as_left,
    check_idle_words,
    check_parties,
    those_concerned,
)
from core.engine.interpret.reckoning import Reckoning
from core.engine.interpret.recorder import Recorder
from core.engine.interpret.records import ANY, PART, Record
from core.engine.interpret.relations import Applied, Compared, Equated, Expression, descriptions
from core.engine.interpret.screening import screen
from core.engine.interpret.sections import share_of_sections
from core.engine.interpret.story import Story
from core.engine.interpret.wording import Wording
from core.engine.lexicon import Frame, Lexicon, Sense
from core.engine.model.effort import Effort
from core.engine.model.graph import Reading
from core.engine.model.statements import (
    Calculation,
    Comparison,
    Equation,
    Fact,
    Number,
    Phrase,
    Question,
    Scaling,
    Statement,
    Term,
    revised,
)
from core.model.decimals import show
from core.model.errors import Code, MisreadingError, RefusalError, Span, ambiguous, unsupported

_SCALING = Sense("scale", Frame("scale", frozenset({"scale"})))
_CHANGES = frozenset({"gains", "loses", "places", "removes", "unclear"})


@dataclass
class Reader:
    story: Story
    relations: list[Compared | Equated] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)
    question: tuple[Question, Expression | Compared] | None = None
    reckoning: Reckoning = field(default_factory=Reckoning)
    index: int = 0

    @classmethod
    def of(cls, text: str, lexicon: Lexicon, effort: Effort) -> "Reader":
        builder, kinds = Builder(text, lexicon), Kinds(lexicon.nouns, effort)
        return cls(
            Story(lexicon, builder, kinds, Recorder(lexicon, builder, kinds), Wording(lexicon))
        )

    def read(self, sentence: tuple[Statement, ...]) -> None:
        story, start = self.story, len(self.story.records)
        story.recorder.next_sentence()
        for statement in sentence:
            if self.question:
                raise RefusalError(
                    Code.OUT_OF_GRAMMAR, "a problem ends with its one question", statement.span
                )
            self.index += 1
            self.readings.append(Reading(statement.span, self._statement(statement)))
        if len(story.records) > start + 1:
            self._tell_apart(story.records[start:])

    def _tell_apart(self, records: list[Record]) -> None:
        """What one sentence lists side by side are different things."""
        amounts = [r for r in records if r.amount and not r.has("partitive", "total")]
        listed = [r for r in amounts if r.has("listed") or r.sense is PART]
        listed += [r for r in amounts if r.has("doer")]
        held = [r for r in listed if r.has("listed") and _is_money_held(r)]
        if len(held) > 1 and len({(r.subject, r.roles) for r in held}) == 1:
            for position, record in enumerate(held):  # "has $5 and 30 cents": they add up
                money = revised(MONEY, modifiers=frozenset({f"#{position}"}))
                self.story.replace(record, revised(record, kinds=(money,)))
        if len(listed) > 1:
            self.story.kinds.contrast([kind for record in listed for kind in record.kinds])

    def _statement(self, statement: Statement) -> str:
        match statement:
            case Fact():
                return self._fact(statement)
            case Scaling():
                return self._scaling(statement)
            case Comparison():
                self.relations.append(compared := self._comparison(statement))
                return say_comparison(self.story, compared)
            case Calculation():
                self.reckoning.keep(outcome := self._expression(statement.outcome), statement.span)
                return f"take {say(self.story, outcome)}"
            case Equation():
                left, right = self._expression(statement.left), self._expression(statement.right)
                self.relations.append(Equated(statement.span, left, right))
                return f"{say(self.story, left)} is {say(self.story, right)}"
            case Question():
                return self._question(statement)

    def _fact(self, fact: Fact) -> str:
        story = self.story
        if fact.subject and "rest" in fact.subject.marks:
            raise unsupported("an amount for the rest", fact.span)
        if number := _known_conversion(fact, story.lexicon):
            story.builder.labels.add(number.span)
            return "restates how two units convert"
        if story.lexicon.verbs.can(fact.verb, "reprice"):
            return self._repricing(fact)
        record = share_of_sections(story, fact, self.index) or story.recorder.stated(
            fact, self.index
        )
        screen(story, record)
        if fact.thing and record.has("attribute") and record.amount and offset(record):
            age = revised(fact.thing, attribute="")  # "in 3 years she will be 12"
            self.relations.append(Equated(fact.span, revised(record, amount=None), age))
        else:
            story.add(record)
        counts_doers = record.amount and record.has("doer") and not record.has("entity", "not")
        if counts_doers and record.role("object"):
            self._effect_on_object(record, fact)
        return story.wording.sentence(record)

    def _repricing(self, fact: Fact) -> str:
        story = self.story
        assert fact.thing and fact.thing.number
        sense = story.lexicon.verbs.senses[fact.verb][0]
        amount = story.builder.given(fact.thing.number, "percent", "the change in price")
        goods = story.recorder.entities.as_subject(fact.subject)
        kinds = (Concept("percent"),)
        story.add(Record(self.index, fact.span, sense, fact.verb, goods, kinds, "percent", amount))
        direction = "falls" if "down" in sense.frame else "rises"
        return f"the price {direction} by {show(fact.thing.number.value)}%"

    def _effect_on_object(self, record: Record, fact: Fact) -> None:
        """Though "3 children ate cookies" counts children, it also takes some cookies."""
        story = self.story
        sense = story.lexicon.verbs.choose(fact.verb, intransitive=False, roles=(), nouns=())
        things = record.role("object")
        if sense and sense.frame.traits & _CHANGES and story.about(things):
            effect = revised(record, sense=sense, subject=record.kinds, kinds=things, unit="")
            story.declare(revised(effect, roles=(), marks=record.marks - {"doer"}))

    def _scaling(self, scaling: Scaling) -> str:
        story = self.story
        number = scaling.factor or scaling.divisor
        assert number
        described = story.recorder.described(scaling.fact, self.index)
        described = revised(described, subject=described.owner or described.subject)
        label = "the factor" if scaling.factor else "the number of groups"
        amount = story.builder.given(number, "", label, whole=not scaling.factor)
        marks = described.marks | ({"divide"} if scaling.divisor else set())
        story.add(revised(described, span=scaling.span, sense=_SCALING, amount=amount, marks=marks))
        owner = story.wording.entities(described.subject)
        things = story.wording.kinds(described.kinds, described.unit)
        verb = "multiplied" if scaling.factor else "divided"
        return f"{owner}'s {things} are {verb} by {show(number.value)}"

    def _comparison(self, comparison: Comparison) -> Compared:
        story, recorder = self.story, self.story.recorder
        if "previous" in comparison.left.marks:
            return self._with_previous(comparison)
        left = self._description(comparison.left, comparison.span)
        turn = recorder.entities.turns[-1]
        subjects, known = list(turn.subjects), list(recorder.entities.subjects)
        right = self._description(comparison.right, comparison.span) if comparison.right else None
        turn.subjects, recorder.entities.subjects = subjects, known  # a standard is not a subject
        if right:
            story.kinds.contrast((*left.kinds, *right.kinds))
            right = revised(right, marks=right.marks | (left.marks & {"question"}))
        has_coins = any(kind.measure == "money" and kind.modifiers for kind in left.kinds)
        if has_coins and (right is None or right.kinds != left.kinds):
            raise ambiguous("coins may be compared by number, or by value", comparison.span)
        if not left.has("question"):
            for side in filter(None, (left, right)):
                recorder.note(side)
        return _compared(comparison, left.marked("compared"), right and right.marked("compared"))

    def _with_previous(self, comparison: Comparison) -> Compared:
        """In "that is 3 more than Bo has", "that" is the amount just given."""
        story = self.story
        last = story.records[-1] if story.records else None
        if last is None or not _is_one_amount(last) or comparison.right is None:
            raise ambiguous("it is not clear which amount is compared", comparison.span)
        left = revised(last, amount=None, mentions=(), marks=last.marks | {"compared"})
        right = revised(
            self._description(comparison.right, comparison.span), kinds=left.kinds, unit=left.unit
        )
        if "previous" in right.marks:
            times = tuple(role for role in left.roles if role.name == "time")
            right = revised(left, subject=right.subject, roles=times, index=self.index)
        story.recorder.note(right)
        return _compared(comparison, left, right)

    def _description(self, fact: Fact, span: Span) -> Record:
        record = self.story.recorder.described(fact, self.index)
        if not record.kinds or record.has("entity"):
            raise unsupported("a question or a comparison that counts nothing", span)
        is_returned = fact.verb == "get back" and "question" in fact.marks and is_money(record)
        if is_returned:
            record = record.marked("change")
        if fact.thing and fact.thing.noun == "change":
            record = revised(record, kinds=(MONEY,), marks=record.marks | {"change"})
        if fact.thing and {"full", "complete", "whole", "entire"} & set(fact.thing.modifiers):
            kinds = tuple(
                revised(k, modifiers=k.modifiers - {"full", "complete"}) for k in record.kinds
            )
            record = revised(record, kinds=kinds, marks=record.marks | {"full"})
        for holder in (role.phrase for role in fact.roles if role.phrase):
            relative = next((role.clauses[0] for role in holder.roles if role.name == "that"), None)
            if "unfilled" in holder.modifiers or (relative and _is_not_full(relative)):
                record = record.marked("remainder")
            elif relative and not (relative.verb == "have" and holder.noun == "money"):
                raise unsupported("this restriction", holder.span)
        if fact.thing and fact.thing.of and fact.thing.of.number and not record.mentions:
            raise unsupported("a number inside what is asked", span)
        return revised(record, span=span)

    def _expression(self, expression: Term | Fact | Phrase) -> Expression:
        if isinstance(expression, Term) and expression.operator == "result":
            return self.reckoning.take(expression.span)
        if isinstance(expression, Term):
            operands = tuple(map(self._expression, expression.operands))
            return Applied(expression.operator, operands, expression.span)
        if isinstance(expression, Phrase):
            return expression
        record = self._description(expression, expression.span)
        self.story.recorder.note(record)
        return record

    def _question(self, question: Question) -> str:
        story, entities = self.story, self.story.recorder.entities
        entities.asking, known = True, set(entities.known)
        asked: Expression | Compared
        if isinstance(question.asked, Comparison):
            asked = self._comparison(revised(question.asked, left=_asking(question.asked.left)))
        elif isinstance(question.asked, Fact):
            check_idle_words(story, question.asked)
            asked = self._description(_asking(as_left(story, question.asked)), question.span)
            if asked.has("average") and not (asked.per or any(r.per for r in story.records)):
                raise unsupported("a mean", question.span)
            if asked.has("that") and any(r.per for r in story.records):  # "how many is that?"
                asked = revised(asked, sense=ANY, marks=asked.marks - {"doer"})
            if question.asked.subject and question.asked.subject.pronoun == "they":
                asked = those_concerned(story, self.relations, asked)
        else:
            asked = self._expression(question.asked)
        self.reckoning.check_finished(question.span)
        if not descriptions(asked) and story.where(lambda r: r.is_stated):
            raise MisreadingError("this question leaves the story's amounts aside", question.span)
        story.asked = descriptions(asked)
        self.question = (question, asked)
        for record in story.asked:
            check_parties(story, record, known, question.span)
        return say_question(story, asked)


def _known_conversion(fact: Fact, lexicon: Lexicon) -> Number | None:
    """Return the 12 of "there are 12 inches in a foot", if that is so."""
    small, large = fact.thing, fact.roles[0].phrase if len(fact.roles) == 1 else None
    if fact.subject or fact.verb != "have" or not (small and small.number and large):
        return None
    first, second = (lexicon.units.by_word.get(phrase.noun) for phrase in (small, large))
    if not (first and second and large.determiner == "a") or small.of or large.modifiers:
        return None
    is_so = first.scale.dimension == second.scale.dimension and (
        small.number.value * first.scale.factor == second.scale.factor
    )
    return small.number if is_so else None


def _asking(fact: Fact) -> Fact:
    return revised(fact, marks=(*fact.marks, "question"))


def _compared(comparison: Comparison, left: Record, right: Record | None) -> Compared:
    return Compared(
        comparison.span, left, right, comparison.gap, comparison.direction, comparison.factor
    )


def _is_money_held(record: Record) -> bool:
    return "state" in record.frame and record.per is None and record.kinds == (MONEY,)


def _is_one_amount(record: Record) -> bool:
    """Say whether a record gives someone one amount, which "that" can point to."""
    return record.is_stated and bool(record.subject) and not (record.per or record.has("listed"))


def _is_not_full(relative: Fact) -> bool:
    """Recognise the clause in "the box that is not full"."""
    qualities = (role.phrase for role in relative.roles if role.name == "as" and role.phrase)
    return "not" in relative.marks and any("full" in (q.noun, *q.modifiers) for q in qualities)
