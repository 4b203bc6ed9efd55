"""Skims small talk: of words that cannot bear on an amount, only the people matter."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, takewhile, zip_longest

from core.common.errors import Span
from core.engine.lexicon import Lexicon
from core.engine.model.forms import STANDARD_SLOTS, Thing
from core.engine.model.statements import Clause, Phrase, revised
from core.engine.parse.tokens import (
    TALK,
    TALK_FIRST,
    TALK_LAST,
    TALK_LEAD,
    TALK_MIDDLE,
    TALK_NOUN,
    TALK_VERB,
    Token,
)
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import is_each
from core.engine.reading.reference.entities import Entities
from core.engine.reading.small_talk import SCENE_SETTING
from core.engine.reading.stakes import NOUNS, VERBS, can_be, lemmas_of, opening_of
from core.engine.reading.story import Story


def talk_in(records: Sequence[object]) -> list[Clause]:
    """Return the runs of small talk in a parse."""
    return [r for r in records if isinstance(r, Clause) and Mark.TALK in r.marks]


def unless_chatter(parses: list[tuple[object, ...]], is_opening: bool) -> list[tuple[object, ...]]:
    """Drop the clauses of a sentence that can be skimmed, unless a plain one sets the story up."""
    skimming = [records for records in parses if len(talk_in(records)) == len(records)]
    if not (skimming and is_opening):
        return skimming or parses
    others = [records for records in parses if records not in skimming]
    if any(map(_sets_up, others)):
        return parses
    return [found for found in others if not any(isinstance(r, Clause) for r in found)] + skimming


def _sets_up(records: tuple[object, ...]) -> bool:
    """Say whether a parse is one plain clause, which tells what someone does or is."""
    if len(records) > 1 or not isinstance(clause := records[0], Clause) or clause.asked:
        return False
    subject = clause.subject or Phrase()
    is_dummy = subject.pronoun == "it" or is_each(subject)
    is_told = clause.verb or any(thing.determiner for thing in clause.objects)  # but "is glad"
    is_plain = not any(role.clauses or role.name == "being" for role in clause.roles)
    is_short = not subject.roles and sum(bool(role.phrase) for role in clause.roles) < 3
    return bool(is_told) and is_plain and is_short and not is_dummy


def is_scene(tokens: list[Token], sentences: list[list[Token]]) -> bool:
    """Say whether a sentence comes before every number, and is all small talk."""
    is_talk = all(can_be(token, TALK, TALK_VERB) for token in tokens)
    return is_talk and tokens in opening_of(sentences)


def words_in(sentences: list[list[Token]]) -> Iterator[str]:
    """Yield each word of some sentences, as it is written and as each noun or verb that it is."""
    for token in chain(*sentences):
        yield from (token.text.lower(), *lemmas_of(token, (*NOUNS, *VERBS)))


def skim(records: Sequence[object], sentence: list[Token], entities: Entities) -> None:
    """Account for the small talk of one sentence, and note whom and what it names."""
    if aside := [token for token in sentence if can_be(token, TALK_FIRST, TALK_MIDDLE, TALK_LAST)]:
        _pass_over(aside, entities.story)
    if all(can_be(token, TALK, TALK_VERB) for token in sentence) and not talk_in(records):
        entities.story.pending.append(partial(_idle, entities.story.sentence, entities.story))
    for talk in talk_in(records):
        tokens = [token for token in sentence if talk.span.holds(token.span)]
        _pass_over(tokens, entities.story)
        _note_people(talk, tokens, entities)
        if len(tokens) == len(sentence):
            _note_things(tokens, entities)


def _idle(sentence: int, story: Story) -> None:
    """Let what no rule reads leave no doubt, in a sentence that might have been skimmed."""
    for lot in (lot for lot in story.told if lot.sentence == sentence):
        if (unread := lot.slots.keys() - STANDARD_SLOTS) or lot.frame == "unknown":
            story.assume(SCENE_SETTING, lot.span)
            story.cite(*(lot.slots.pop(slot) for slot in sorted(unread)), by=lot)
            story.reframe(lot, "see", "set the scene").whole = False


def _pass_over(tokens: list[Token], story: Story) -> None:
    span = Span(tokens[0].start, tokens[-1].end)
    story.assume(SCENE_SETTING, span)
    story.skimmed = story.skimmed or span
    story.cite(Thing(modifiers=tuple(token.text.lower() for token in tokens)))


def _note_people(talk: Clause, tokens: list[Token], entities: Entities) -> None:
    """Introduce the people of some small talk, as one subject. So "she" may be any of them."""
    people = [] if Mark.ASIDE in talk.marks else list(_people(tokens, entities.lexicon))
    if people and talk.subject and not talk.subject.pronoun:
        entities.subject(talk.subject)
    if people:
        introduce = entities.resolve if talk.subject else entities.subject
        introduce(revised(people[0], others=tuple(people[1:])))


def _note_things(tokens: list[Token], entities: Entities) -> None:
    """Let a later "it" be the subject of a skimmed sentence, or else its one thing."""
    nouns = entities.lexicon.nouns
    things = {
        at: Phrase(token.span, noun, determiner="the")
        for at, (token, after) in enumerate(zip_longest(tokens, tokens[1:]))
        if can_be(token, TALK_NOUN) and not can_be(after, TALK_NOUN, '"\'s"')
        for noun in lemmas_of(token, ["NOUN"])[:1]
        if not (nouns.is_person(noun) or "TIME" in token.values)
    }
    clause = max((at + 1 for at, token in enumerate(tokens) if token.text == ","), default=0)
    subject = list(takewhile(lambda t: not can_be(t, TALK_VERB, TALK_LEAD), tokens[clause:]))
    if len(subject) > 1 and (head := things.get(clause + len(subject) - 1)):
        entities.subject(head)
    if len(goods := [thing for thing in things.values() if nouns.is_goods(thing.noun)]) == 1:
        entities.last_object = goods[0]


def _people(tokens: list[Token], lexicon: Lexicon) -> Iterator[Phrase]:
    """Yield a phrase for each name, subject pronoun and noun that is of people."""
    owner: Phrase | None = None
    for token, following in zip_longest(tokens, tokens[1:]):
        nouns = [noun for noun in lemmas_of(token, NOUNS) if lexicon.nouns.is_person(noun)]
        phrase = None
        if "PERSON" in token.values or "NAME" in token.values and token is tokens[0]:
            phrase = Phrase(token.span, name=lemmas_of(token, ["NAME"])[0])
        elif token.text.lower() in ("he", "she"):
            phrase = Phrase(token.span, pronoun=token.text.lower())
        elif nouns and not can_be(token, *VERBS):
            phrase = Phrase(token.span, nouns[0], plural="NOUNS" in token.values, owner=owner)
        if phrase and not (phrase.noun and can_be(following, "PERSON")):
            yield phrase
        if token.text.lower() in ("his", "her"):
            owner = Phrase(token.span, pronoun=lemmas_of(token, ["POSSESSIVE"])[0])
        elif following and following.text == "'s":
            owner = phrase
        elif token.text != "'s" and (phrase or "MODIFIER" not in token.values):
            owner = None
