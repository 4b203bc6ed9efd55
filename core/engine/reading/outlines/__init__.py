"""Stories that are read in outline: common divisors, common multiples, and patterns.

Such a story tells a few amounts, and conditions on them that hold wherever they stand: "with none
left over", "if this pattern continues". Each sentence is parsed as a run of cues. A reader answers
only if the conditions that its mathematics needs are told, and it understands every other cue.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from core.common.budget import Budget
from core.common.errors import MisreadingError, RefusalError, Span
from core.engine.model.forms import Amount, Thing
from core.engine.model.statements import Cue, Instruction
from core.engine.parse.grammar import Grammar
from core.engine.parse.outline import parse_outline
from core.engine.parse.parser import parse_sentence
from core.engine.parse.tokens import Token
from core.engine.reading.outlines.divisors import common_divisor
from core.engine.reading.outlines.multiples import common_multiple
from core.engine.reading.outlines.outline import Outline
from core.engine.reading.outlines.patterns import term_of_a_list, term_of_a_story
from core.engine.reading.outlines.recurrences import next_together
from core.engine.reading.scenes import words_in
from core.engine.reading.small_talk import SCENE_SETTING
from core.engine.reading.stakes import opening_of
from core.engine.reading.story import Story
from core.engine.reading.topics.parses import only_sets_a_scene

Parses = list[tuple[Cue, ...]]  # of one sentence

_READERS = (common_divisor, common_multiple, next_together, term_of_a_story, term_of_a_list)


def outline_of(
    sentences: list[list[Token]], grammar: Grammar, budget: Budget
) -> list[Parses] | None:
    """Return the parses of each sentence, or None if the text cannot be read in outline."""
    words = [token.text.lower() for tokens in sentences for token in tokens]
    pairs = map(" ".join, pairwise(words))
    if grammar.lexicon.nouns.members("of_an_outline").isdisjoint((*words, *pairs)):
        return None
    parsed, opening, is_asked = list[Parses](), opening_of(sentences), False
    try:
        for tokens in reversed(sentences):  # the question is the likeliest to have no parse
            parses = parse_outline(tokens, grammar, budget)
            asks = any(cue.asked for parse in parses for cue in parse)
            if parses and not (asks and is_asked):  # "she looked to see how many she had"
                parsed.append(parses)
            elif tokens in opening and only_sets_a_scene(tokens, grammar.lexicon):
                words = " ".join(words_in([tokens])).split()
                parsed.append([(Cue(_span(tokens), "scene", words=(*words,)),)])
            elif _asks_for_working(tokens, grammar, budget):
                parsed.append([()])
            else:
                return None
            is_asked |= asks
    except RefusalError:
        return None
    return parsed[::-1]


def read_outline(
    story: Story, sentences: Sequence[list[Token]], parsed: Sequence[Parses]
) -> tuple[Amount, Span, list[object]]:
    """Return what is asked for, the question and the parses. Raise MisreadingError if none fits."""
    chosen = []
    for story.sentence, (tokens, parses) in enumerate(zip(sentences, parsed, strict=True)):
        number = story.choose(range(len(parses)), _span(tokens), lambda n: f"as parse {n + 1}")
        chosen.append(parses[number])
        story.cite(Thing(modifiers=tuple(_kept(parses[number], tokens))))
    outline = Outline(story, chosen, [_span(tokens) for tokens in sentences])
    for scene in outline.all("scene"):
        story.assume(SCENE_SETTING, scene.span)
    for reader in _READERS:
        if target := reader(outline):
            return target, outline.question, [*chosen]
    raise MisreadingError("this story has no outline that is known", outline.question)


def _kept(cues: Sequence[Cue], tokens: list[Token]) -> Iterator[str]:
    """Yield the words that some cues keep for the readers. The number of a place only names it."""
    for cue in cues:
        name = cue.number.span if cue.number and cue.says in ("place", "after") else None
        yield from (t.text.lower() for t in tokens if cue.says == "scene" or t.span == name)
        yield from (word.lower() for word in (cue.says, cue.way, cue.noun, *cue.words) if word)


def _span(tokens: list[Token]) -> Span:
    return Span(tokens[0].start, tokens[-1].end)


def _asks_for_working(tokens: list[Token], grammar: Grammar, budget: Budget) -> bool:
    """Say whether a sentence is only a blank, or says something like "Show your work."."""
    return any("TO_THE_PUPIL" in token.values or "_" in token.text for token in tokens) and any(
        all(isinstance(found, Instruction) and found == Instruction(found.span) for found in parse)
        for parse in parse_sentence(tokens, grammar, budget)
    )
