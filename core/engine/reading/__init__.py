"""Statements to logical forms: reference, time and scope. A text may have several readings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from core.engine.lexicon import Lexicon
from core.engine.model.effort import Effort
from core.engine.model.forms import Forms
from core.engine.model.statements import Comparison, Fact, Phrase, Question, Statement
from core.engine.parse.grammar import Grammar
from core.engine.parse.parser import parse_sentence
from core.engine.parse.tokens import Token, tokenize
from core.engine.reading.clauses import unfold
from core.engine.reading.finishing import check_units, finish, freeze
from core.engine.reading.owners import owners
from core.engine.reading.phrases import nested
from core.engine.reading.reader import Reader
from core.engine.reading.story import Choices, Story
from core.model import limits
from core.model.errors import Code, MisreadingError, Refusal, RefusalError, Span

_UNFOLDING_STEPS = 10  # for each token of each parse
_READING_STEPS = 50  # for each statement of each reading

Parses = list[tuple[Statement, ...]]


@dataclass(frozen=True)
class Reading:
    forms: Forms
    choices: tuple[tuple[Span, str], ...]  # where it parts from other readings, and how
    stranger: Refusal | None  # someone who is only compared, in case the answer is open
    vague: frozenset[int]  # the relations whose number the text leaves out: "more pens than Bo"


def statements(tokens: list[Token], grammar: Grammar, effort: Effort) -> Parses:
    """Return the statements of each parse of a sentence that survives grammar and types."""
    found, misreading = Parses(), None
    for parse in parse_sentence(tokens, grammar, effort):
        effort.spend(_UNFOLDING_STEPS * len(tokens))
        try:
            unfolded = unfold(parse, grammar.lexicon)
        except MisreadingError as error:
            misreading = misreading or error.with_traceback(None)  # which would hold this frame
            continue
        if unfolded not in found:
            found.append(unfolded)
    if not found:
        assert misreading
        raise misreading
    return found


def readings(
    text: str, grammar: Grammar, effort: Effort, *, asks: bool = True
) -> Iterator[Reading]:
    """Yield each reading of a text. If all clash in type, raise the first one's fault."""
    sentences = tokenize(text, grammar.vocabulary)
    parses = [statements(tokens, grammar, effort) for tokens in sentences]
    counted = _counted(parses)
    choices, fallen, count = Choices(), list[RefusalError](), 0
    while True:
        if (count := count + 1) > limits.PROBLEM_READINGS:
            message = f"the text has more than {limits.PROBLEM_READINGS} readings"
            raise RefusalError(Code.TOO_LARGE, message, Span(0, len(text)))
        story = Story(text, grammar.lexicon, choices, effort, counted)
        try:
            yield _read(story, sentences, parses, choices, asks)
        except MisreadingError as error:
            fallen.append(error.with_traceback(None))
        if not choices.advance():
            break
    if len(fallen) == count:
        raise fallen[0]


def _read(
    story: Story, sentences: list[list[Token]], parses: list[Parses], choices: Choices, asks: bool
) -> Reading:
    reader, numbers = Reader(story), set[Span]()
    for story.sentence, (tokens, options) in enumerate(zip(sentences, parses, strict=True)):
        span = Span(tokens[0].start, tokens[-1].end)
        chosen = story.choose(options, span, lambda parse: f"as parse {options.index(parse) + 1}")  # noqa: B023
        story.effort.spend(_READING_STEPS * len(chosen))
        reader.sentence(chosen)
        numbers.update(phrase.number.span for phrase in _phrases(chosen) if phrase.number)
    if reader.question is None and not asks:
        target, unit, span = story.constant(0, Span(0, 0)), "", Span(0, 0)
    else:
        target, unit, span = reader.answer()
    question = reader.question
    marks = (
        question.marks if isinstance(question, Fact) else question.left.marks if question else ()
    )
    verb = question.verb if isinstance(question, Fact) else ""
    finish(story, frozenset((*marks, verb)))
    check_units(story, unit, span)
    forms = freeze(
        story,
        story.renames.get(target, target),
        unit,
        span,
        [Span(t[0].start, t[-1].end) for t in sentences],
    )
    forms = replace(forms, words=owners(forms, sentences, numbers, story.lexicon))
    strangers = [
        (who, at) for who, at in reader.comparisons.strangers if who not in reader.cast.introduced
    ]
    stranger = (
        Refusal(
            Code.UNDEFINED_ENTITY,
            f"{strangers[0][0].name} is compared, but was never introduced",
            strangers[0][1],
        )
        if strangers
        else None
    )
    return Reading(forms, tuple(choices.taken), stranger, frozenset(a.fact for a in story.vague))


def _counted(parses: Sequence[Parses]) -> frozenset[str]:
    """Return the nouns that the problem counts anywhere."""
    phrases = (phrase for options in parses for phrase in _phrases(options[0]))
    return frozenset(
        p.noun
        for p in phrases
        if (p.plural or p.number and p.number.value != 1)
        and not (p.determiner == "the" and p.number)
    )


def _phrases(statements: Sequence[Statement]) -> Iterator[Phrase]:
    for statement in statements:
        fact = statement.asked if isinstance(statement, Question) else statement
        if isinstance(fact, Fact):
            for phrase in (
                fact.subject,
                fact.thing,
                fact.per,
                *(role.phrase for role in fact.roles),
            ):
                yield from nested(phrase)
