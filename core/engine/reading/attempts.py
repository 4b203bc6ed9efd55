"""Chooses the parses of a problem that the reader tries, and their order.

The most particular come first: those on one topic, those read as a schedule, and those whose
rules say what a sentence means. The general syntax comes last.
"""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from core.common.budget import Budget
from core.common.errors import (
    MisreadingError,
    RefusalError,
    Span,
    ambiguous,
    unsupported,
)
from core.engine.lexicon.tables import Table
from core.engine.model.statements import Clause, Instruction, Statement
from core.engine.parse.grammar import Grammar
from core.engine.parse.parser import parse_sentence
from core.engine.parse.productions import TABLE_START
from core.engine.parse.tokens import (
    DOUBTFUL_SEPARATOR,
    LISTED_NUMBER,
    Token,
)
from core.engine.reading.marks import Mark
from core.engine.reading.scenes import unless_chatter
from core.engine.reading.schedules import is_a_schedule
from core.engine.reading.stakes import opening_of
from core.engine.reading.syntax.clauses import unfold
from core.engine.reading.syntax.preference import rank
from core.engine.reading.tables import table_parses
from core.engine.reading.topics.parses import cued_topics, on_one_topic, only_sets_a_scene, topic_of

_UNFOLDING_STEPS = 10  # for each token of each parse

Records = tuple[object, ...]  # what the rules of one parse built


class Parse(NamedTuple):
    """One parse of a sentence."""

    number: int  # its place among the others
    statements: tuple[Statement, ...]
    records: Records  # as the grammar's rules built them, before they were unfolded


class Sentence(NamedTuple):
    """A sentence, with its distinct parses."""

    tokens: list[Token]
    parses: list[Parse]

    @property
    def span(self) -> Span:
        return Span(self.tokens[0].start, self.tokens[-1].end)


class Attempt(NamedTuple):
    """Some parses of each sentence, and whether they are read as a schedule or as a table."""

    tokens: list[list[Token]]
    parses: list[list[Records]]
    is_schedule: bool = False
    table: Table | None = None

    def unfolded(self, grammar: Grammar, budget: Budget) -> list[Sentence]:
        """Return the sentences. Raise MisreadingError if every parse of one clashes in itself."""
        pairs = zip(self.tokens, self.parses, strict=True)
        return [_unfolded(tokens, parses, grammar, budget) for tokens, parses in pairs]


def attempts(
    sentences: list[list[Token]], grammar: Grammar, budget: Budget, asks: bool
) -> Iterator[Attempt]:
    """Yield the attempts at a text, in order. Raise RefusalError if there can be none."""
    if grammar.chart.start == TABLE_START:
        for table, parses in table_parses(sentences, grammar, budget):
            yield Attempt(list(map(grammar.vocabulary.adopted, sentences)), parses, table=table)
        return
    opening = opening_of(sentences)
    scenes = {
        number: Span(tokens[0].start, tokens[-1].end)
        for number, tokens in enumerate(opening)
        if only_sets_a_scene(tokens, grammar.lexicon)
    }
    parsed, unparsed = list[list[Records]](), None
    for number, tokens in enumerate(sentences):
        try:
            found = parse_sentence(tokens, grammar, budget)
            parsed.append(unless_chatter(found, number < len(opening)))
        except RefusalError as error:
            if number not in scenes or not cued_topics(sentences, grammar.lexicon):
                raise unparsed or error from None
            parsed.append([])
            unparsed = unparsed or error.with_traceback(None)
    plain = list(_off_topic(parsed))
    topics = cued_topics(sentences, grammar.lexicon) if asks or not plain else []
    on_topics = list(on_one_topic(parsed, topics, scenes, grammar.lexicon))
    if unparsed and not on_topics:
        raise unparsed
    if not (plain or on_topics):
        pairs = zip(sentences, parsed, strict=True)
        raise _off_its_topic(next(tokens for tokens, found in pairs if all(map(topic_of, found))))
    yield from (Attempt(sentences, parses) for parses in on_topics)
    if plain and is_a_schedule(list(chain(*sentences)), grammar.lexicon):
        yield Attempt(sentences, plain[-1], is_schedule=True)
    yield from (Attempt(sentences, parses) for parses in plain)


def is_instruction(record: object) -> bool:
    """Say whether a record is an instruction that stands by itself."""
    return isinstance(record, Instruction) and Mark.TRAILING not in record.marks


def _off_its_topic(tokens: list[Token]) -> RefusalError:
    """Refuse a sentence that parses only on a topic which the problem is not on."""
    for at, token in enumerate(tokens):
        if LISTED_NUMBER in token.values:  # only a topic takes "1, 200" for a list
            return ambiguous(DOUBTFUL_SEPARATOR, Span(tokens[at - 2].start, token.end))
    return unsupported("this beside the rest of the story", Span(tokens[0].start, tokens[-1].end))


def _off_topic(parsed: list[list[Records]]) -> Iterator[list[list[Records]]]:
    """Yield each sentence's most particular parses that are on no topic, and then its others."""
    grouped = [_by_particularity([p for p in found if not topic_of(p)]) for found in parsed]
    if all(grouped):
        yield [groups[0] for groups in grouped]
        if any(len(groups) > 1 for groups in grouped):
            yield [groups[-1] for groups in grouped]


def _by_particularity(parses: list[Records]) -> list[list[Records]]:
    """Group a sentence's parses: first any whose rules built statements, then those of clauses.

    A rule that says itself what a sentence means is more particular than the general syntax. So
    its parse is taken, unless it clashes in type with the rest of the problem. "Give your answer in
    meters" is only ever an instruction.
    """
    if instructions := [p for p in parses if all(map(is_instruction, p))]:
        return [instructions[:1]]
    groups: tuple[list[Records], list[Records]] = [], []
    for records in parses:
        groups[any(isinstance(record, Clause) for record in records)].append(records)
    return [group for group in groups if group]


def _unfolded(
    tokens: list[Token], parses: list[Records], grammar: Grammar, budget: Budget
) -> Sentence:
    """Return a sentence with its distinct parses, less those whose parts clash in type."""
    found, misreading = list[tuple[tuple[Statement, ...], Records]](), None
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
    return Sentence(tokens, [Parse(number, *pair) for number, pair in enumerate(found, 1)])
