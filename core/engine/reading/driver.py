"""Runs the reader once for each reading of a text: a depth-first search by replay."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from core.common import limits
from core.common.budget import Budget
from core.common.errors import (
    NOWHERE,
    Code,
    MisreadingError,
    Refusal,
    RefusalError,
    Span,
    unsupported,
)
from core.engine.model.forms import Amount, Forms
from core.engine.model.statements import Fact, Phrase, Question, Statement
from core.engine.parse.grammar import Grammar
from core.engine.parse.productions import START
from core.engine.parse.tokens import (
    Token,
)
from core.engine.reading.attempts import Attempt, Parse, Sentence, attempts, is_instruction
from core.engine.reading.finishing import finish
from core.engine.reading.finishing.forms import check_units, freeze
from core.engine.reading.finishing.words import account_for_words
from core.engine.reading.marks import Mark
from core.engine.reading.outlines import Parses, outline_of, read_outline
from core.engine.reading.passage import Passage, passage_of
from core.engine.reading.phrases import phrases_in
from core.engine.reading.questions.choices import as_an_answer
from core.engine.reading.questions.several import SEVERAL_QUESTIONS, second_question
from core.engine.reading.reader import Reader
from core.engine.reading.scenes import skim, words_in
from core.engine.reading.schedules import Schedule
from core.engine.reading.stakes import opening_of
from core.engine.reading.story import Choices, Story, Survey
from core.engine.reading.tables import TableReader
from core.engine.reading.topics.parses import topic_of, units_in

_READING_STEPS = 50  # for each statement of each reading
_REPLAY_STEPS = 100  # for each sentence, whenever a reading begins


@dataclass(frozen=True)
class Reading:
    """One way to read a text: its forms, and what helps to explain a refusal of them."""

    forms: Forms
    choices: tuple[tuple[Span, str], ...]  # where it parts from other readings, and how
    stranger: Refusal | None  # someone who is only compared, in case the answer is open
    vague: frozenset[int]  # the facts told without a number: "some pens", "more pens than Bo"
    past: frozenset[int]  # the lots that are told in the past tense
    asks_remainder: bool  # the question says "left" or "now"
    skimmed: Span | None = None  # the first small talk


def readings(
    problem: str | Passage, grammar: Grammar, budget: Budget, *, asks: bool = True
) -> Iterator[Reading]:
    """Yield each reading of a text.

    Args:
        problem: Its text, or its tokens.
        grammar: The grammar that parses it, with its lexicon.
        budget: The work that may be spent.
        asks: Whether the text must end with a question.

    Raises:
        RefusalError: The text cannot be read. If every reading clashes, the first one's fault.
    """
    passage = passage_of(problem, grammar) if isinstance(problem, str) else problem
    try:
        yield from _readings(passage, grammar, budget, asks)
    except RefusalError:
        if span := second_question(passage.sentences, grammar.lexicon):
            raise RefusalError(Code.OUT_OF_GRAMMAR, SEVERAL_QUESTIONS, span) from None
        raise


def _readings(passage: Passage, grammar: Grammar, budget: Budget, asks: bool) -> Iterator[Reading]:
    """Yield the readings of the first attempt in which some reading has no clash.

    No table comes before another, so each that fits gives its readings.
    """
    read: Callable[[Story], Reading]
    story_of = partial(Story, passage.text, grammar, budget)
    if grammar.chart.start == START and (outline := outline_of(passage.sentences, grammar, budget)):
        read = partial(_read_outline, passage, outline)
        with suppress(MisreadingError):
            yield from _replayed(story_of, Survey(is_on_topic=True), read)
            return
    fault, is_read = unsupported("this as a table", NOWHERE), False
    for attempt in attempts(passage.sentences, grammar, budget, asks):
        try:
            sentences = attempt.unfolded(grammar, budget)
            read = partial(_read, passage, attempt, sentences, asks)
            yield from _replayed(story_of, _survey(sentences, attempt, grammar), read)
        except MisreadingError as error:
            if attempt.is_schedule:  # which is no story of another sort
                raise
            fault = error.with_traceback(None)
        else:
            is_read = True
            if not attempt.table:
                break
    if not is_read:
        raise fault


def _replayed(
    story_of: Callable[[Survey, Choices], Story], survey: Survey, read: Callable[[Story], Reading]
) -> Iterator[Reading]:
    """Yield the reading along each path of choices. If all clash, raise the first one's fault."""
    choices, fallen, count = Choices(), list[RefusalError](), 0
    while True:
        story = story_of(survey, choices)
        # A topic's rules give many parses, of which most fall at once. The budget limits those.
        if (count := count + 1) - survey.is_on_topic * len(fallen) > limits.PROBLEM_READINGS:
            message = f"the text has more than {limits.PROBLEM_READINGS} readings"
            raise RefusalError(Code.TOO_LARGE, message, Span(0, len(story.text)))
        try:
            yield read(story)
        except MisreadingError as error:
            fallen.append(error.with_traceback(None))
        except RefusalError as error:
            if story.skimmed and error.refusal.code is Code.UNDEFINED_ENTITY:
                raise unsupported("what this says", story.skimmed) from None  # it may name them
            raise
        if not choices.advance():
            break
    if len(fallen) == count:
        raise fallen[0]


def _survey(sentences: list[Sentence], attempt: Attempt, grammar: Grammar) -> Survey:
    """Return what the reader must know of a whole text before it reads the first sentence."""
    facts = [x for s in sentences for x in s.parses[0].statements if isinstance(x, Fact)]
    subjects = (fact.subject for fact in facts if fact.subject and not fact.subject.plural)
    parsed = [x for s in sentences for parse in s.parses for x in parse.statements]
    on_topic = [p.statements for s in sentences for p in s.parses if topic_of(p.statements)]
    return Survey(
        facts=facts,
        questions=[x for x in parsed if isinstance(x, Fact) and Mark.QUESTION in x.marks],
        counted=_counted(sentences),
        scene=frozenset(words_in(opening_of([sentence.tokens for sentence in sentences]))),
        spoken=tuple(units_in(parsed if attempt.table else on_topic, grammar.lexicon.units)),
        has_others=any(p.determiner == "another" or "other" in p.modifiers for p in subjects),
        is_on_topic=bool(attempt.table or on_topic),
    )


def _read_outline(passage: Passage, parsed: list[Parses], story: Story) -> Reading:
    """Read a text in outline, along the story's path of choices."""
    target, question, cues = read_outline(story, passage.sentences, parsed)
    answer = target, story.unit_of(target), question
    return _reading(story, _forms(passage, passage.sentences, cues, set(), story, *answer), None)


def _read(
    passage: Passage, attempt: Attempt, sentences: list[Sentence], asks: bool, story: Story
) -> Reading:
    """Read a text along the story's path of choices."""
    story.budget.spend(_REPLAY_STEPS * len(sentences))
    reader = Reader(story, story.survey.facts, Schedule(story) if attempt.is_schedule else None)
    chosen: Iterable[Parse] = (
        story.choose(s.parses, s.span, lambda p: f"as parse {p.number}") for s in sentences
    )
    if attempt.table:
        chosen = list(chosen)
        cells = TableReader(reader.terms, attempt.table, [parse.statements for parse in chosen])
        chosen = [p._replace(statements=(*s,)) for p, s in zip(chosen, cells.read(), strict=True)]
    numbers, built = set[Span](), list[object]()
    for story.sentence, (sentence, parse) in enumerate(zip(sentences, chosen, strict=True)):
        story.budget.spend(_READING_STEPS * len(parse.statements))
        skim(parse.records, sentence.tokens, reader.entities)
        reader.sentence(parse.statements)
        built.append(parse.records)
        numbers.update(p.number.span for p in _phrases(parse.statements) if p.number)
    if reader.question is None and not asks:
        target, unit, span = story.constant(0, Span(0, 0)), "", Span(0, 0)
    else:
        target, unit, span = reader.answer()
    if attempt.table:
        cells.check(target)
    finish(story)
    answer = story.renames.get(target, target), unit, span
    forms = _forms(passage, attempt.tokens, built, numbers, story, *answer)
    return _reading(story, forms, reader.comparisons.stranger())


def _forms(
    passage: Passage,
    sentences: list[list[Token]],
    parses: list[object],
    numbers: set[Span],
    story: Story,
    target: Amount,
    unit: str,
    question: Span,
) -> Forms:
    """Return the forms of a finished story, or refuse if they leave a word unaccounted for."""
    check_units(story, unit, question)
    spans = [Span(tokens[0].start, tokens[-1].end) for tokens in sentences]
    forms = freeze(story, target, unit, question, spans)
    words = account_for_words(forms, sentences, parses, numbers, story.lexicon)
    choices = tuple(as_an_answer(choice, forms, story.lexicon) for choice in passage.choices)
    return replace(forms, words=words, margins=passage.margins, choices=choices)


def _reading(story: Story, forms: Forms, stranger: Refusal | None) -> Reading:
    vague = {amount.fact for amount in story.vague}
    return Reading(
        forms,
        tuple(story.choices.taken),
        stranger,
        frozenset(vague | {lot.id for lot in story.told if lot.marked(Mark.SOME)}),
        frozenset(lot.id for lot in story.told if lot.marked(Mark.PAST)),
        story.cues.marked(Mark.LEFT, Mark.NOW),
        story.skimmed,
    )


def _counted(sentences: Sequence[Sentence]) -> frozenset[str]:
    """Return the nouns that the problem counts anywhere."""
    sentences = [s for s in sentences if not all(map(is_instruction, s.parses[0].statements))]
    told = [phrase for found in sentences[:-1] for phrase in _phrases(found.parses[0].statements)]
    last = [phrase for found in sentences[-1:] for phrase in _phrases(found.parses[0].statements)]
    phrases = (*told, *(p for p in last if not (p.determiner == "the" and p.number)))
    return frozenset(p.noun for p in phrases if p.plural or p.number and p.number.value != 1)


def _phrases(statements: Sequence[Statement]) -> Iterator[Phrase]:
    """Yield every phrase of some statements."""
    for statement in statements:
        fact = statement.asked if isinstance(statement, Question) else statement
        if isinstance(fact, Fact):
            yield from phrases_in(fact)
