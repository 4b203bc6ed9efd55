"""Runs the reader once for each reading of a text: a depth-first search by replay."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from core.common import limits
from core.common.budget import Budget
from core.common.errors import (
    NOWHERE,
    Code,
    MisreadingError,
    Refusal,
    RefusalError,
    Span,
    ambiguous,
    unsupported,
)
from core.common.layout import layout_of
from core.engine.lexicon.tables import Table
from core.engine.model.forms import Choice, Forms
from core.engine.model.statements import Clause, Fact, Instruction, Phrase, Question, Statement
from core.engine.parse.grammar import Grammar
from core.engine.parse.mixed_units import with_mixed_units_joined
from core.engine.parse.parser import parse_sentence
from core.engine.parse.productions import TABLE_START
from core.engine.parse.tokens import (
    DOUBTFUL_SEPARATOR,
    LISTED_NUMBER,
    Token,
    check_length,
    tokenize,
)
from core.engine.reading.finishing import finish
from core.engine.reading.finishing.forms import check_units, freeze
from core.engine.reading.finishing.words import account_for_words
from core.engine.reading.lines import LineReader, line_of
from core.engine.reading.marks import Mark
from core.engine.reading.outlines import Parses, outline_of, read_outline
from core.engine.reading.phrases import phrases_in
from core.engine.reading.questions.choices import read_choice
from core.engine.reading.questions.several import SEVERAL_QUESTIONS, second_question
from core.engine.reading.reader import Reader
from core.engine.reading.scenes import (
    opening_of,
    skim,
    talk_in,
    unless_chatter,
    with_small_talk,
    words_in,
)
from core.engine.reading.story import Choices, Story
from core.engine.reading.syntax.clauses import unfold
from core.engine.reading.syntax.preference import rank
from core.engine.reading.tables import TableReader, table_parses
from core.engine.reading.topics.parses import cued_topics, on_one_topic, topic_of, units_in

_UNFOLDING_STEPS = 10  # for each token of each parse
_SURVEY_STEPS = 100  # for each statement of each parse, whenever a reading begins
_READING_STEPS = 50  # for each statement of each reading

_Records = tuple[object, ...]  # what the rules of one parse built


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


class _Parse(NamedTuple):
    number: int  # its place among the parses of its sentence
    statements: tuple[Statement, ...]
    records: _Records  # as the grammar's rules built them, before they were unfolded


class _Sentence(NamedTuple):
    tokens: list[Token]
    parses: list[_Parse]

    @property
    def span(self) -> Span:
        return Span(self.tokens[0].start, self.tokens[-1].end)


class Passage(NamedTuple):
    """A problem, cut into tokens."""

    text: str
    sentences: list[list[Token]]
    margins: tuple[Span, ...]
    choices: tuple[Choice, ...]


def passage_of(text: str, grammar: Grammar) -> Passage:
    """Cut a problem into tokens. Raise RefusalError if it is past a limit."""
    check_length(text)
    body, margins, options = layout_of(text)
    tokenized = tokenize(body, grammar.vocabulary)
    tokenized = [with_mixed_units_joined(tokens, grammar.lexicon) for tokens in tokenized]
    choices = tuple(read_choice(option, text, tokenized, grammar.vocabulary) for option in options)
    return Passage(text, with_small_talk(tokenized, grammar.lexicon), margins, choices)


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
    text, tokenized, margins, choices = passage
    try:
        for reading in (
            _table_readings(text, tokenized, grammar, budget)
            if grammar.chart.start == TABLE_START
            else _readings(text, tokenized, grammar, budget, asks)
        ):
            if margins or choices:
                reading = replace(
                    reading, forms=replace(reading.forms, margins=margins, choices=choices)
                )
            yield reading
    except RefusalError:
        if span := second_question(tokenized, grammar.lexicon):
            raise RefusalError(Code.OUT_OF_GRAMMAR, SEVERAL_QUESTIONS, span) from None
        raise


def _readings(
    text: str, tokenized: list[list[Token]], grammar: Grammar, budget: Budget, asks: bool
) -> Iterator[Reading]:
    """Yield the readings of the first set of parses in which some reading has no clash."""
    if outline := outline_of(tokenized, grammar, budget):
        read = partial(_read_outline, sentences=tokenized, parsed=outline)
        with suppress(MisreadingError):
            yield from _replayed(text, grammar, budget, frozenset(), read, is_on_topic=True)
            return
    parsed = [unless_chatter(parse_sentence(tokens, grammar, budget)) for tokens in tokenized]
    plain = list(_off_topic(parsed))
    topics = cued_topics(tokenized, grammar.lexicon) if asks or not plain else []
    found_line = line_of([token for tokens in tokenized for token in tokens], grammar.lexicon)
    attempts: list[tuple[list[list[_Records]], LineReader | None]] = [
        *((parses, None) for parses in on_one_topic(parsed, topics)),
        *((parses, found_line) for parses in plain[-1:] if found_line),
        *((parses, None) for parses in plain),
    ]
    for count, (parses, line) in enumerate(attempts, 1):
        pairs = zip(tokenized, parses, strict=True)
        try:
            sentences = [_unfolded(tokens, found, grammar, budget) for tokens, found in pairs]
            yield from _each_reading(text, sentences, grammar, budget, asks, line)
        except MisreadingError:
            if count == len(attempts) or line and line.is_sure:
                raise
        else:
            return
    tokens = next(
        t for t, found in zip(tokenized, parsed, strict=True) if all(map(topic_of, found))
    )
    for at, token in enumerate(tokens):
        if LISTED_NUMBER in token.values:  # only a topic takes "1, 200" for a list
            raise ambiguous(DOUBTFUL_SEPARATOR, Span(tokens[at - 2].start, token.end))
    raise unsupported("this beside the rest of the story", Span(tokens[0].start, tokens[-1].end))


def _table_readings(
    text: str, tokenized: list[list[Token]], grammar: Grammar, budget: Budget
) -> Iterator[Reading]:
    """Yield the readings of the text as each table that it fits."""
    count, fault = 0, unsupported("this as a table", NOWHERE)
    for table, parses in table_parses(tokenized, grammar, budget):
        pairs = zip(map(grammar.vocabulary.adopted, tokenized), parses, strict=True)
        try:
            sentences = [_unfolded(tokens, found, grammar, budget) for tokens, found in pairs]
            yield from _each_reading(text, sentences, grammar, budget, True, table=table)
            count += 1
        except MisreadingError as error:
            fault = error
    if not count:
        raise fault


def _off_topic(parsed: list[list[_Records]]) -> Iterator[list[list[_Records]]]:
    """Yield each sentence's most particular parses that are on no topic, and then its others."""
    grouped = [_by_particularity([p for p in found if not topic_of(p)]) for found in parsed]
    if all(grouped):
        yield [groups[0] for groups in grouped]
        if any(len(groups) > 1 for groups in grouped):
            yield [groups[-1] for groups in grouped]


def _by_particularity(parses: list[_Records]) -> list[list[_Records]]:
    """Group a sentence's parses: first any whose rules built statements, then those of clauses.

    A rule that says itself what a sentence means is more particular than the general syntax. So
    its parse is taken, unless it clashes in type with the rest of the problem. "Give your answer in
    meters" is only ever an instruction.
    """
    if instructions := [p for p in parses if all(map(_is_instruction, p))]:
        return [instructions[:1]]
    groups: tuple[list[_Records], list[_Records]] = [], []
    for records in parses:
        groups[any(isinstance(record, Clause) for record in records)].append(records)
    return [group for group in groups if group]


def _is_instruction(record: object) -> bool:
    return isinstance(record, Instruction) and Mark.TRAILING not in record.marks


def _each_reading(
    text: str,
    sentences: list[_Sentence],
    grammar: Grammar,
    budget: Budget,
    asks: bool,
    line: LineReader | None = None,
    table: Table | None = None,
) -> Iterator[Reading]:
    """Yield each reading of some parsed sentences."""
    read = partial(_read, sentences=sentences, asks=asks, line=line, table=table)
    is_on_topic = any(topic_of(sentence.parses[0].statements) for sentence in sentences)
    return _replayed(text, grammar, budget, _counted(sentences), read, is_on_topic)


def _replayed(
    text: str,
    grammar: Grammar,
    budget: Budget,
    counted: frozenset[str],
    read: Callable[..., Reading],
    is_on_topic: bool,
) -> Iterator[Reading]:
    """Yield the reading along each path of choices. If all clash, raise the first one's fault."""
    # A topic's rules give many parses, of which most fall at once. The budget limits those.
    choices, fallen, count = Choices(), list[RefusalError](), 0
    while True:
        if (count := count + 1) - is_on_topic * len(fallen) > limits.PROBLEM_READINGS:
            message = f"the text has more than {limits.PROBLEM_READINGS} readings"
            raise RefusalError(Code.TOO_LARGE, message, Span(0, len(text)))
        story = Story(text, grammar, choices, budget, counted)
        try:
            yield read(story, choices=choices)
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


def _unfolded(
    tokens: list[Token], parses: list[_Records], grammar: Grammar, budget: Budget
) -> _Sentence:
    """Return a sentence with its distinct parses, less those whose parts clash in type."""
    found, misreading = list[tuple[tuple[Statement, ...], _Records]](), None
    doubts = []  # a parse that cannot be read refuses the text, unless a plainer one outranks it
    for records in parses:
        budget.spend(_UNFOLDING_STEPS * len(tokens))
        try:
            unfolded = unfold(records, grammar.lexicon)
        except MisreadingError as error:
            misreading = misreading or error.with_traceback(None)  # which would hold this frame
            continue
        except RefusalError as error:
            doubts.append((rank(records, (), grammar.lexicon), error.with_traceback(None)))
            continue
        found.append((unfolded, records))
    if not (found or doubts):
        assert misreading
        raise misreading
    if any(told != found[0][0] for told, _ in found[1:]) or doubts:
        ranks = [rank(records, unfolded, grammar.lexicon) for unfolded, records in found]
        for own, doubt in doubts:
            if all(own >= other for other in ranks):
                raise doubt
        found = [pair for pair, own in zip(found, ranks, strict=True) if own == max(ranks)]
    found = [pair for n, pair in enumerate(found) if all(pair[0] != told for told, _ in found[:n])]
    return _Sentence(tokens, [_Parse(number, *pair) for number, pair in enumerate(found, 1)])


def _read_outline(
    story: Story, sentences: list[list[Token]], parsed: list[Parses], choices: Choices
) -> Reading:
    """Read a text in outline, along the current path of choices."""
    target, question, cues = read_outline(story, sentences, parsed)
    unit, spans = story.unit_of(target), [Span(ts[0].start, ts[-1].end) for ts in sentences]
    check_units(story, unit, question)
    forms = freeze(story, target, unit, question, spans)
    words = account_for_words(forms, sentences, cues, set(), story.lexicon)
    none = frozenset[int]()
    return Reading(replace(forms, words=words), tuple(choices.taken), None, none, none, False)


def _read(
    story: Story,
    sentences: list[_Sentence],
    choices: Choices,
    asks: bool,
    line: LineReader | None,
    table: Table | None,
) -> Reading:
    """Read a text along the current path of choices."""
    facts = [x for s in sentences for x in s.parses[0].statements if isinstance(x, Fact)]
    reader, numbers, built = (
        Reader(story, facts, line(story) if line else None),
        set[Span](),
        list[object](),
    )
    opening = opening_of([sentence.tokens for sentence in sentences])
    subjects = [s.subject for x in sentences for s in x.parses[0].statements if isinstance(s, Fact)]
    story.has_others = any(
        p and (p.determiner == "another" or "other" in p.modifiers) and not p.plural
        for p in subjects
    )
    story.scene = frozenset(words_in(opening))
    last = [s for sentence in sentences[-1:] for p in sentence.parses for s in p.statements]
    story.questions = [s for s in last if isinstance(s, Fact) and Mark.QUESTION in s.marks]
    parses = [parse.statements for sentence in sentences for parse in sentence.parses]
    story.budget.spend(_SURVEY_STEPS * sum(map(len, parses)))
    story.spoken = tuple(
        units_in([found for found in parses if topic_of(found)], story.lexicon.units)
    )
    chosen: Iterable[_Parse] = (
        story.choose(s.parses, s.span, lambda p: f"as parse {p.number}") for s in sentences
    )
    if table:
        chosen = list(chosen)
        cells = TableReader(reader.terms, table, [parse.statements for parse in chosen])
        chosen = [p._replace(statements=(*s,)) for p, s in zip(chosen, cells.read(), strict=True)]
    for story.sentence, (sentence, parse) in enumerate(zip(sentences, chosen, strict=True)):
        story.budget.spend(_READING_STEPS * len(parse.statements))
        for talk in talk_in(parse.records):
            skim(talk, sentence.tokens, reader.entities)
        reader.sentence(parse.statements)
        built.append(parse.records)
        numbers.update(p.number.span for p in _phrases(parse.statements) if p.number)
    if reader.question is None and not asks:
        target, unit, span = story.constant(0, Span(0, 0)), "", Span(0, 0)
    else:
        target, unit, span = reader.answer()
    if table:
        cells.check(target)
    finish(story)
    check_units(story, unit, span)
    target = story.renames.get(target, target)
    forms = freeze(story, target, unit, span, [sentence.span for sentence in sentences])
    words = account_for_words(
        forms, [sentence.tokens for sentence in sentences], built, numbers, story.lexicon
    )
    vague = frozenset(amount.fact for amount in story.vague)
    vague |= {lot.id for lot in story.told if lot.marked(Mark.SOME)}
    return Reading(
        replace(forms, words=words),
        tuple(choices.taken),
        reader.comparisons.stranger(),
        vague,
        frozenset(lot.id for lot in story.told if lot.marked(Mark.PAST)),
        story.cues.marked(Mark.LEFT, Mark.NOW),
        story.skimmed,
    )


def _counted(sentences: Sequence[_Sentence]) -> frozenset[str]:
    """Return the nouns that the problem counts anywhere."""
    sentences = [s for s in sentences if not all(map(_is_instruction, s.parses[0].statements))]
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
