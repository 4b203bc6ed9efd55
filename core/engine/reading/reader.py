"""Reads a problem's statements, in order, into the lots and relations of its logical forms."""

from collections.abc import Sequence
from typing import TypeGuard

from core.common.errors import Code, MisreadingError, RefusalError, Span, unsupported
from core.engine.model.forms import COUNT, Amount, Thing
from core.engine.model.statements import (
    Comparison,
    Fact,
    Instruction,
    Phrase,
    Question,
    Role,
    Scaling,
    Statement,
    Topic,
    revised,
)
from core.engine.reading.amounts.comparisons import Comparisons
from core.engine.reading.amounts.descriptions import Amounts
from core.engine.reading.amounts.parts import Parts
from core.engine.reading.amounts.terms import Terms
from core.engine.reading.assertions.dispatch import StatementReader
from core.engine.reading.assertions.knowledge import Knowledge
from core.engine.reading.assertions.paraphrase import Paraphraser
from core.engine.reading.assertions.routines import on_one_occasion, typical_period
from core.engine.reading.component import Component
from core.engine.reading.lots.builder import LotBuilder
from core.engine.reading.lots.references import References
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    asking,
    is_animate,
    is_asked,
    is_each,
    nested,
    phrases_in,
    replaced,
    role_phrases,
    with_marks,
    without,
)
from core.engine.reading.questions.dispatch import QuestionReader
from core.engine.reading.questions.instructions import Instructions
from core.engine.reading.rates.statements import RateReader
from core.engine.reading.rates.table import RateTable
from core.engine.reading.reference.entities import Entities
from core.engine.reading.reference.kinds import KindResolver
from core.engine.reading.schedules import Schedule
from core.engine.reading.schedules.elapsed import with_interval
from core.engine.reading.story import Cues, Story
from core.engine.reading.topics.reader import TopicReader

# From such a clause a pronoun can point ahead: "after he ate 2, Dan had 3".
_LEADING = frozenset({Mark.AFTER, Mark.BEFORE, Mark.WHEN, Mark.IF, Mark.BECAUSE, Mark.UNTIL})
_ONE_QUESTION = "a problem ends with exactly one question"


def _described(comparison: Comparison) -> Comparison:
    """Return a comparison that a grammar's rule built, with descriptions for its two sides."""
    left, right = (
        side and revised(side, span=comparison.span, thing=side.thing and asking(side.thing))
        for side in (comparison.left, comparison.right)
    )
    return revised(comparison, left=left, right=right)


def _asked(question: Question) -> Fact | Comparison:
    """Return a question that a grammar's rule built, in the form of one that is unfolded."""
    asked, span = question.asked, question.span
    if isinstance(asked, Comparison):
        return revised(_described(asked), span=span)
    if isinstance(asked, Phrase):
        asked = Fact(span, asked, "be", marks=(Mark.WHAT,))
    roles = asked.roles + ((Role("unit", Phrase(noun=question.unit)),) if question.unit else ())
    thing = asked.thing and asking(asked.thing)
    return with_marks(revised(asked, span=span, thing=thing, roles=roles), Mark.QUESTION)


def _filled_in(statement: Statement) -> Statement:
    """Return "she has ____ pens" as the question "she has how many pens?"."""
    for blank in phrases_in(statement) if isinstance(statement, Fact) else ():
        if Mark.BLANK in blank.marks and isinstance(statement, Fact):
            asked = revised(blank, marks=without(blank.marks, Mark.BLANK))
            return with_marks(replaced(statement, blank, asked), Mark.QUESTION)
    return statement


def _is_one_more(told: Statement) -> TypeGuard[Fact]:
    """Say whether a clause asks for a further part of the question's sum.

    It asks of the cats in "how many legs do 3 hens and 2 cats have?", or of the second loss in
    "how many were eaten or sold?".
    """
    if not (isinstance(told, Fact) and {Mark.QUESTION, Mark.LISTED} <= {*told.marks}):
        return False
    is_plain = told.thing and is_asked(told.thing) and not (told.thing.marks or told.per)
    is_another = Mark.JOINED in told.marks or told.subject and told.subject.number
    return bool(is_plain and is_another and told.verb != "be")


class Reader(Component):
    """Builds the parts of the reader, reads the sentences in order, and the question last."""

    def __init__(self, story: Story, facts: Sequence[Fact], schedule: Schedule | None) -> None:
        super().__init__(LotBuilder(story, Entities(story), KindResolver(story)))
        self.references = References(self.lots)
        self.rates = RateTable(self.references)
        amounts, self.rate_reader = Amounts(self.rates), RateReader(self.rates, facts)
        self.terms, self.parts = Terms(amounts), Parts(self.references)
        self.comparisons, self.topics = Comparisons(self.terms), TopicReader(self.terms)
        self.questions = QuestionReader(self.comparisons, self.parts, self.rate_reader)
        self.statements = StatementReader(self.questions, facts)
        self.paraphraser = Paraphraser(self.rates, facts)
        self.instructions = Instructions(self.terms)
        self.knowledge, self.facts = Knowledge(self.lots), facts  # those of the whole problem
        self.counted = self._counted_in(facts)
        self.period = typical_period(facts, story.lexicon)
        self.further: list[Fact] = []  # the question again, for each later member of its list
        self.asking = 0  # the sentence that holds the question
        self.schedule = schedule  # reads every clause, if the story is of times of day
        self.question: Fact | Comparison | None = None
        self.opening: int | None = None  # the sentence of a question that comes before the story

    def sentence(self, statements: Sequence[Statement]) -> None:
        """Read the statements of one sentence. A question waits until the story is known."""
        facts = [statement for statement in statements if isinstance(statement, Fact)]
        self._introduce(facts)
        self._name_antecedents(facts)
        self._resolve_opening_pronoun(facts)
        self._look_ahead(facts)
        self._note_opening_question(facts)
        self.comparisons.amounts.ages.note(facts)
        is_over = self.question is not None and self.opening is None
        statements = [self._with_lengths(_filled_in(told)) for told in statements]
        for told in statements if self.schedule else self.paraphraser.sentence(statements):
            if isinstance(told, Instruction):
                if Mark.TRAILING in told.marks and (is_over or self.question is None):
                    raise MisreadingError("only an answer can be rounded", told.span)
                self.instructions.read(told)
                continue
            statement = _asked(told) if isinstance(told, Question) else told
            is_question = (
                statement is not told or isinstance(told, Fact) and Mark.QUESTION in told.marks
            )
            if self.schedule and not isinstance(told, Fact):
                raise self.schedule.misfit(told.span)
            if isinstance(statement, Topic | Phrase):  # "Find x. 2x = 8."
                self.topics.read(statement)
                continue
            if is_over and is_question and self.instructions.restates(told, self.question):
                continue
            if is_over and "_" in self.story.text[told.span.start :]:
                raise MisreadingError(_ONE_QUESTION, told.span)  # this parse repeats nothing
            if not is_over and self.question and _is_one_more(told):
                self.further.append(told)
                continue
            if is_over or is_question and self.question:
                raise RefusalError(Code.OUT_OF_GRAMMAR, _ONE_QUESTION, told.span)
            if is_question and isinstance(statement, Fact | Comparison):
                self.question, self.asking = statement, self.story.sentence
                self._open_with(statement)
                asked = statement.left if isinstance(statement, Comparison) else statement
                self.story.cues = Cues(asked.verb, frozenset(asked.marks))
            elif isinstance(statement, Fact) and self.schedule:
                self.schedule.read(statement)
            elif isinstance(statement, Fact):
                self._fact(statement)
            elif isinstance(statement, Comparison):
                self.comparisons.read(_described(statement))
            elif isinstance(statement, Scaling):
                self.statements.changes.scale(statement)

    def _with_lengths(self, told: Statement) -> Statement:
        """Put a length of time for "from 9:00 to 11:00", and for a month with a daily rate."""
        if self.schedule or not isinstance(told, Fact):
            return told
        if Mark.SCHEDULED in told.marks:
            raise MisreadingError("this is said only of a time of day", told.span)
        if self.period and Mark.OWN not in told.marks:
            self.cite(self.period)
            return on_one_occasion(told)
        return self.knowledge.with_period(with_interval(self.story, told, self.facts), self.facts)

    def _introduce(self, facts: list[Fact]) -> None:
        """Name Dan first in "Dan had 3 after he ate 2", which tells of the eating first."""
        doers = [(f.subject, f) for f in facts if f.subject and is_animate(f.subject, self.lexicon)]
        for later, fact in doers[1:]:
            first, opening = doers[0]
            is_vague = later.pronoun or self.lots.is_counted(later) or is_each(later)
            if first.pronoun in ("he", "she", "it", "they") and not is_vague:
                is_next = fact is doers[1][1] and self._points_ahead(first, opening, later, fact)
                if later.span.start < first.span.start or is_next:
                    self.entities.subject(later)

    def _points_ahead(self, pronoun: Phrase, fact: Fact, later: Phrase, main: Fact) -> bool:
        """Say whether a first "he" is the next subject, as in "of the 9 he had, Dan ate 2".

        "He had 3 and Tom had 2" tells of two people, with an "if" before it or without.
        """
        if self.entities.people or pronoun.pronoun not in ("he", "she"):
            return False
        fronted = (p for p in (fact.thing, *role_phrases(fact)) if p and p.number)
        is_relative = any(phrase.span.start < pronoun.span.start for phrase in fronted)
        is_joined = self.story.text[: later.span.start].endswith((" and ", " but "))
        is_listed = Mark.IF in fact.marks and fact.verb == main.verb
        is_another = is_joined or is_listed or later.owner and later.owner.pronoun
        return (is_relative or not _LEADING.isdisjoint(fact.marks)) and not is_another

    def _resolve_opening_pronoun(self, facts: list[Fact]) -> None:
        """Settle the "she" of "she lost 2 after Ann came" before Ann is read: it is not Ann."""
        subjects = [(fact.subject, fact) for fact in facts if fact.subject]
        for subject, fact in sorted(subjects, key=lambda pair: pair[0].span.start)[:1]:
            is_main = fact is not subjects[0][1] and Mark.BEFORE not in fact.marks
            if is_main and subject.pronoun in ("he", "she"):
                self.entities.resolve(subject)

    def _name_antecedents(self, facts: list[Fact]) -> None:
        """Name Al of "of Al's 9 pens, he lost 2" first, although he is read after the pronoun."""
        if self.entities.people or len(facts) == 1 and not facts[0].thing:
            return
        outer = [p for f in facts for p in (f.subject, f.thing, *role_phrases(f))]
        phrases = [inner for phrase in outer for inner in nested(phrase)]
        first = min((p.span.start for p in phrases if p.pronoun in ("he", "she")), default=0)
        for phrase in phrases:
            if phrase.name.lower() in self.lexicon.genders and phrase.span.start < first:
                self.entities.resolve(revised(phrase, others=()))

    def _note_opening_question(self, facts: list[Fact]) -> None:
        """Let a question that comes before every number set the scene for its own conditions."""
        for question in (fact for fact in facts if Mark.QUESTION in fact.marks):
            numbers = [p.span.start for fact in self.facts for p in phrases_in(fact) if p.number]
            if question.span.end >= min(numbers, default=0):
                continue
            places = [p for p in role_phrases(question) if not self.fits(p.noun, "time")]
            self.story.scene |= {word for p in places for word in (p.noun, *p.modifiers)}
            singles = [p for p in places if p.noun and not p.plural and (p.determiner or p.owner)]
            self.entities.last_object = next(iter(singles), self.entities.last_object)

    def _look_ahead(self, facts: list[Fact]) -> None:
        """Note the figs of "after eating 2, she had 5 figs", for an amount that has no noun.

        They are the one kind that the sentence counts, or else that the whole problem does.
        """
        inner = [p for f in facts for p in phrases_in(f) if Mark.QUESTION in f.marks]
        things = self._counted_in(facts) or self.counted or self._kinds_of(inner)
        self.kinds.ahead = things[0] if len(things) == 1 else None

    def _counted_in(self, facts: Sequence[Fact]) -> list[Phrase]:
        """Return each kind of which some clauses give or ask the number."""
        outer = [p for fact in facts for p in (fact.thing, fact.subject) if p]
        return self._kinds_of([p.of if p.of and not p.noun else p for p in outer])

    def _kinds_of(self, phrases: Sequence[Phrase]) -> list[Phrase]:
        things = {
            (p.noun, p.modifiers): Phrase(p.span, p.noun, plural=True, modifiers=p.modifiers)
            for p in phrases
            if (p.number or is_asked(p)) and p.plural and p.noun and not p.of
            if self.fits(p.noun, "coin") or not self.measure(p)
        }
        return list(things.values())

    def _open_with(self, question: Fact | Comparison) -> None:
        """Let the story follow a question that opens the problem, and say "she" of its subject."""
        story = self.story
        if story.sentence or story.facts or not story.allows("only_person"):
            return
        self.opening = story.sentence
        if isinstance(question, Fact) and question.subject and question.subject.name:
            self.entities.subject(question.subject)

    def answer(self) -> tuple[Amount, str, Span]:
        """Read the question, once the whole story is known."""
        if (question := self.question) is None:
            raise MisreadingError(_ONE_QUESTION, Span(0, len(self.story.text)))
        self.topics.catch_up()
        self.story.sentence = self.asking
        for fact in () if self.schedule else self.knowledge.sizes(self.facts):
            self._fact(fact)
        per = question.per if isinstance(question, Fact) else None
        self.rate_reader.containers.fill_all(per.noun if per else "")
        self.references.is_asking = self.entities.is_asking = True
        if isinstance(question, Comparison):
            amount = self.comparisons.asked(question)
            unit, asked = self.story.unit_of(amount), question.left
        elif length := self.knowledge.length_of(question):
            amount, unit, asked = length, self.story.unit_of(length), question
        elif self.schedule:
            (amount, unit), asked = self.schedule.answer(question), question
        else:
            (amount, unit), asked = self.questions.read(question), question
            if parts := [self.questions.read(further)[0] for further in self.further]:
                amount = self.story.result("sum", question.span, unit, left=[amount, *parts])
            for phrase in self.lots.recounted:
                self._recount(phrase)
        amount, unit = self.topics.counting(amount, unit)
        self.topics.finish(question.span)
        return *self.instructions.follow(amount, unit, [*phrases_in(asked)]), question.span

    def _recount(self, phrase: Phrase) -> None:
        """Check the number of "the three days" or "the 4 pies" of a question against the story."""
        story, number, span = self.story, phrase.number, phrase.span
        assert number
        doers = [lot.who for lot in story.drafts if lot.asked and lot.who]
        told = [lot for lot in story.told if not any(self.apart(lot.who, who) for who in doers[:1])]
        times = {lot.slots["when"]: lot for lot in told if "when" in lot.slots}
        is_time = not phrase.modifiers and any(time.noun == phrase.noun for time in times)
        if self.unit(phrase) or is_time:
            named = [
                lot
                for time, lot in times.items()
                if self.within(Thing(noun=time.noun), Thing(noun=phrase.noun))
            ]
            story.tally(number, [lot.amount() for lot in named])
            story.cite(Thing(noun=phrase.noun, modifiers=phrase.modifiers))
            return
        kind = self.references.as_told(self.kinds.kind(phrase))
        if not (
            self.references.is_told(kind) or any(self.within(t.what, kind) for t in story.told)
        ):
            raise unsupported("a number that is not that of the things named", span)
        every = self.references.all_of(kind, COUNT, span)
        story.equate(story.number(number, story.unit_of(every)), every, span)

    def _fact(self, fact: Fact) -> None:
        """Read a statement. A rate such as "for $2 each" may belong to the question."""
        if Mark.OWN in fact.marks:
            question = self.question if isinstance(self.question, Fact) else None
            self.statements.events.own_rate(fact, question)
        else:
            self.statements.read(fact)
