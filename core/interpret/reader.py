"""The first pass: reads statements in order, resolving each against those before it."""

from dataclasses import dataclass, field

from core.interpret.attributes import offset
from core.interpret.builder import Builder
from core.interpret.concepts import MONEY, Concept, Kinds
from core.interpret.recorder import Recorder
from core.interpret.records import PART, Record
from core.interpret.relations import Applied, Compared, Equated, Expression, descriptions
from core.interpret.screening import screen
from core.interpret.story import Story
from core.interpret.wording import Wording
from core.lexicon import Frame, Lexicon, Sense
from core.model.decimals import show
from core.model.errors import Code, RefusalError, Span, ambiguous, unsupported
from core.model.graph import Reading
from core.model.statements import (
    Comparison,
    Equation,
    Fact,
    Phrase,
    Question,
    Scaling,
    Statement,
    Term,
    revised,
)

_SCALING = Sense("scale", Frame("scale", frozenset({"scale"})))


@dataclass
class Reader:
    story: Story
    relations: list[Compared | Equated] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)
    question: tuple[Question, Expression | Compared] | None = None
    index: int = 0

    @classmethod
    def of(cls, text: str, lexicon: Lexicon) -> "Reader":
        builder, kinds = Builder(text, lexicon), Kinds(lexicon.nouns)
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
        listed = [
            r
            for r in story.records[start:]
            if r.amount and not r.has("partitive", "total") and (r.has("listed") or r.sense is PART)
        ]
        listed += [
            r
            for r in story.records[start:]
            if r.amount and r.has("doer") and not r.has("partitive", "total")
        ]
        held = [
            r
            for r in listed
            if r.has("listed") and "state" in r.frame and r.per is None and r.kinds == (MONEY,)
        ]
        for position, record in enumerate(
            held if len({(r.subject, r.roles) for r in held}) == 1 < len(held) else ()
        ):
            story.replace(
                record,
                revised(record, kinds=(revised(MONEY, modifiers=frozenset({f"#{position}"})),)),
            )  # they add up
        if len(listed) > 1:
            story.kinds.contrast([kind for record in listed for kind in record.kinds])

    def _statement(self, statement: Statement) -> str:
        match statement:
            case Fact():
                return self._fact(statement)
            case Scaling():
                return self._scaling(statement)
            case Comparison():
                self.relations.append(compared := self._comparison(statement))
                return self._say_comparison(compared)
            case Equation():
                equated = Equated(
                    statement.span,
                    self._expression(statement.left),
                    self._expression(statement.right),
                )
                self.relations.append(equated)
                return f"{self._say(equated.left)} is {self._say(equated.right)}"
            case Question():
                return self._question(statement)

    def _fact(self, fact: Fact) -> str:
        story = self.story
        if fact.subject and "rest" in fact.subject.marks:
            raise unsupported("an amount for the rest", fact.span)
        if story.lexicon.verbs.can(fact.verb, "reprice"):
            return self._repricing(fact)
        record = story.recorder.stated(fact, self.index)
        screen(story, record)
        if record.has("attribute") and record.amount and offset(record):
            self.relations.append(
                Equated(fact.span, revised(record, amount=None), revised(fact.thing, attribute=""))
            )  # type: ignore[arg-type]
        else:
            story.records.append(record)
        if (
            record.has("doer")
            and record.amount
            and record.role("object")
            and not record.has("entity", "not")
        ):
            self._effect_on_object(record, fact)
        return story.wording.sentence(record)

    def _repricing(self, fact: Fact) -> str:
        story = self.story
        assert fact.thing and fact.thing.number
        sense = story.lexicon.verbs.senses[fact.verb][0]
        amount = story.builder.given(fact.thing.number, "percent", "the change in price")
        goods = story.recorder.entities.as_subject(fact.subject)
        story.records.append(
            Record(
                self.index,
                fact.span,
                sense,
                fact.verb,
                goods,
                (Concept("percent"),),
                "percent",
                amount,
            )
        )
        return f"the price {'falls' if 'down' in sense.frame else 'rises'} by {show(fact.thing.number.value)}%"

    def _effect_on_object(self, record: Record, fact: Fact) -> None:
        """ "3 children ate cookies" counts children, but it also takes an unknown number of cookies."""
        story = self.story
        sense = story.lexicon.verbs.choose(fact.verb, intransitive=False, roles=(), nouns=())
        if (
            sense
            and sense.frame.traits & {"gains", "loses", "places", "removes", "unclear"}
            and story.about(record.role("object"))
        ):
            story.declare(
                revised(
                    record,
                    sense=sense,
                    subject=record.kinds,
                    kinds=record.role("object"),
                    unit="",
                    roles=(),
                    marks=record.marks - {"doer"},
                )
            )

    def _scaling(self, scaling: Scaling) -> str:
        story = self.story
        number = scaling.factor or scaling.divisor
        assert number
        described = story.recorder.described(scaling.fact, self.index)
        described = revised(described, subject=described.owner or described.subject)
        amount = story.builder.given(
            number,
            "",
            "the factor" if scaling.factor else "the number of groups",
            whole=not scaling.factor,
        )
        marks = described.marks | ({"divide"} if scaling.divisor else set())
        story.records.append(
            revised(described, span=scaling.span, sense=_SCALING, amount=amount, marks=marks)
        )
        things = f"{story.wording.entities(described.subject)}'s {story.wording.kinds(described.kinds, described.unit)}"
        return (
            f"{things} are {'multiplied' if scaling.factor else 'divided'} by {show(number.value)}"
        )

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
        if any(kind.measure == "money" and kind.modifiers for kind in left.kinds) and (
            right is None or right.kinds != left.kinds
        ):
            raise ambiguous("coins may be compared by number, or by value", comparison.span)
        if not left.has("question"):
            for side in filter(None, (left, right)):
                recorder.note(side)
        marks = {"compared"}
        return Compared(
            comparison.span,
            revised(left, marks=left.marks | marks),
            right and revised(right, marks=right.marks | marks),
            comparison.gap,
            comparison.direction,
            comparison.factor,
        )

    def _with_previous(self, comparison: Comparison) -> Compared:
        """In "that is 3 more than Bo has", "that" is the amount just given."""
        story = self.story
        last = story.records[-1] if story.records else None
        if (
            last is None
            or not last.is_stated
            or last.per
            or last.has("listed")
            or not last.subject
            or comparison.right is None
        ):
            raise ambiguous("it is not clear which amount is compared", comparison.span)
        left = revised(last, amount=None, mentions=(), marks=last.marks | {"compared"})
        right = revised(
            self._description(comparison.right, comparison.span), kinds=left.kinds, unit=left.unit
        )
        if "previous" in right.marks:
            right = revised(
                left,
                subject=right.subject,
                roles=tuple(r for r in left.roles if r.name == "time"),
                index=self.index,
            )
        story.recorder.note(right)
        return Compared(
            comparison.span, left, right, comparison.gap, comparison.direction, comparison.factor
        )

    def _description(self, fact: Fact, span: Span) -> Record:
        record = self.story.recorder.described(fact, self.index)
        if not record.kinds or record.has("entity"):
            raise unsupported("a question or a comparison that counts nothing", span)
        if fact.thing and fact.thing.noun == "change":
            record = revised(record, kinds=(MONEY,), marks=record.marks | {"change"})
        if fact.thing and {"full", "complete", "whole", "entire"} & set(fact.thing.modifiers):
            kinds = tuple(
                revised(k, modifiers=k.modifiers - {"full", "complete"}) for k in record.kinds
            )
            record = revised(record, kinds=kinds, marks=record.marks | {"full"})
        for holder in (role.phrase for role in fact.roles if role.phrase):
            relative = next((role.clauses[0] for role in holder.roles if role.name == "that"), None)
            qualities = (
                [role.phrase for role in relative.roles if role.name == "as"]
                if relative and "not" in relative.marks
                else []
            )
            if "unfilled" in holder.modifiers or any(
                q and "full" in (q.noun, *q.modifiers) for q in qualities
            ):
                record = revised(record, marks=record.marks | {"remainder"})
            elif relative and not (relative.verb == "have" and holder.noun == "money"):
                raise unsupported("this restriction", holder.span)
        if fact.thing and fact.thing.of and fact.thing.of.number and not record.mentions:
            raise unsupported("a number inside what is asked", span)
        return revised(record, span=span)

    def _expression(self, expression: Term | Fact | Phrase) -> Expression:
        if isinstance(expression, Term):
            return Applied(
                expression.operator,
                tuple(map(self._expression, expression.operands)),
                expression.span,
            )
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
            asked = self._description(_asking(question.asked), question.span)
        else:
            asked = self._expression(question.asked)
        if (
            isinstance(asked, Record)
            and isinstance(question.asked, Fact)
            and question.asked.subject
            and question.asked.subject.pronoun == "they"
        ):
            asked = self._those_concerned(asked)
        story.asked = descriptions(asked)
        self.question = (question, asked)
        for record in story.asked:
            for party in (*record.subject, *record.role("to", "from")):
                stranger = party.named or (
                    party.owner and story.kinds.is_person(party) and party in record.subject
                )
                if stranger and party not in known and party.noun not in ("I", "you", "we", "they"):
                    raise RefusalError(
                        Code.UNDEFINED_ENTITY,
                        f"the story never mentions {party.noun}",
                        story.locate(party, question.span),
                    )
        if isinstance(asked, Compared):
            return self._say_comparison(asked, "how many")
        return (
            f"how {'much' if asked.kinds[0].measure and not asked.unit else 'many'} {story.wording.label(asked).replace(' that ', ' ', 1)}"
            if isinstance(asked, Record) and not asked.has("attribute")
            else f"what is {self._say(asked)}"
        )

    def _those_concerned(self, query: Record) -> Record:
        """Of three people, "they" are the two who have the things asked about."""
        related = [
            *self.story.about(query.kinds),
            *(side for r in self.relations for side in descriptions(r)),
        ]
        concerned = tuple(
            p
            for p in query.subject
            if any(p in (*r.subject, *r.role("to", "from", "for")) for r in related)
        )
        return revised(query, subject=concerned) if len(concerned) > 1 else query

    def _say_comparison(self, compared: Compared, asked: str = "") -> str:
        wording, left, right = self.story.wording, compared.left, compared.right
        things = wording.kinds(left.kinds, left.unit)
        gap = compared.gap
        size = asked or (show(gap.number.value) if gap and gap.number else "some")
        multiple = f"{show(compared.factor.value)} times " if compared.factor else ""
        other = (
            "the other amount"
            if right is None
            else " ".join(wording.sentence(right, " ").split())
            if right.kinds == left.kinds and right.subject and not right.has("attribute")
            else f"the {wording.label(right)}"
        )
        if left.has("attribute"):
            return (
                f"the {wording.label(left)} is "
                + (
                    f"{size} {gap.noun + ' ' if gap and gap.noun else ''}{compared.direction} than "
                    if gap
                    else ""
                )
                + f"{multiple}{other}"
            )
        if gap is None:
            return f"{wording.sentence(left, f'{multiple}as many {things}')} as {other}"
        unit = (
            self.story.lexicon.units.plural(gap.noun)
            if gap.noun in self.story.lexicon.units.by_word and not left.unit
            else things
        )
        return f"{wording.sentence(left, f'{size} {unit} {compared.direction}')} than {multiple and multiple + 'what '}{other}"

    def _say(self, expression: Expression) -> str:
        if isinstance(expression, Record):
            return f"the {self.story.wording.label(expression)}"
        if isinstance(expression, Phrase):
            return (
                expression.span.of(self.story.builder.text)
                if expression.number is None or expression.noun
                else show(expression.number.value)
            )
        name = "difference" if expression.operator == "distance" else expression.operator
        return f"the {name} of ({', '.join(map(self._say, expression.operands))})"


def _asking(fact: Fact) -> Fact:
    return revised(fact, marks=(*fact.marks, "question"))
