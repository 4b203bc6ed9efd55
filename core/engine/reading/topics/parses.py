"""Picks out the parses of a problem that are all on one topic."""

from collections.abc import Iterator, Sequence
from dataclasses import is_dataclass

from core.engine.lexicon import Lexicon
from core.engine.model.statements import Instruction, Phrase, Topic
from core.engine.parse.tokens import Token
from core.engine.reading.scenes import talk_in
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


def on_one_topic(parsed: list[list[_Records]], topics: list[str]) -> Iterator[list[list[_Records]]]:
    """Yield the parses of each sentence, for each topic on which they all have some.

    A sentence that only instructs, or is small talk, is on every topic.
    """
    for topic in topics:
        chosen = [
            [records for records in found if topic_of(records) == topic]
            or [r for r in found if all(isinstance(told, Instruction) for told in r)][:1]
            or [records for records in found if len(talk_in(records)) == len(records)]
            for found in parsed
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
