"""Picks out the parses of a problem that are all on one topic."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import is_dataclass

from core.common.errors import Span
from core.engine.lexicon import Lexicon
from core.engine.model.statements import Clause, Instruction, Phrase, Topic
from core.engine.parse.tokens import TALK, TALK_VERB, Token
from core.engine.reading.marks import Mark
from core.engine.reading.scenes import talk_in, words_in
from core.engine.reading.stakes import can_be
from core.engine.units import Units

_Records = tuple[object, ...]  # what the rules of one parse built


def topic_of(records: Sequence[object]) -> str:
    """Return the topic that a parse is on, if any."""
    return next((r.name for r in records if isinstance(r, Topic) and r.of is None), "")


def cued_topics(sentences: list[list[Token]], lexicon: Lexicon) -> list[str]:
    """Return the topics of which a text has some cue, be that a word or a terminal."""
    tokens = [token for tokens in sentences for token in tokens]
    found = {cue for token in tokens for cue in (token.text.lower(), *token.values)}
    return [topic for topic, cues in lexicon.topics.items() if not cues.isdisjoint(found)]


def only_sets_a_scene(tokens: list[Token], lexicon: Lexicon) -> bool:
    """Say whether a sentence before the first number is free of words that bear on amounts.

    A topic takes no totals, so it may skim such a sentence even if that names the counted things.
    """
    classes = map(lexicon.nouns.members, ("measuring", "uneven", "never_skimmed"))
    is_talk = all(can_be(token, TALK, TALK_VERB) for token in tokens)
    return is_talk or frozenset[str]().union(*classes).isdisjoint(words_in([tokens[1:]]))


def on_one_topic(
    parsed: list[list[_Records]], topics: list[str], scenes: Mapping[int, Span], lexicon: Lexicon
) -> Iterator[list[list[_Records]]]:
    """Yield the parses of each sentence, for each topic on which they all have some.

    A sentence that only instructs, or is small talk, is on every topic. Some topics also skim the
    `scenes`, which are given by their numbers.
    """
    skimmed: dict[int, list[_Records]] = {
        number: [(Clause(span, marks=(Mark.TALK,)),)] for number, span in scenes.items()
    }
    for topic in topics:
        may_skim = topic in lexicon.nouns.members("skimming_topic")
        chosen = [
            [records for records in found if topic_of(records) == topic]
            or [r for r in found if all(isinstance(told, Instruction) for told in r)][:1]
            or [records for records in found if len(talk_in(records)) == len(records)]
            or skimmed.get(number, []) * may_skim
            for number, found in enumerate(parsed)
        ]
        if all(chosen):
            yield chosen


def units_in(record: object, units: Units) -> Iterator[str]:
    """Yield the unit of each number in some records, or "" for one that has none."""
    if isinstance(record, Phrase) and record.number and not record.others:
        yield units.plural(record.noun) if record.noun in units.by_word else ""
    elif isinstance(record, tuple | list) or is_dataclass(record):
        for part in record if isinstance(record, tuple | list) else vars(record).values():
            yield from units_in(part, units)
