"""Skims small talk: of words that cannot bear on an amount, only the people matter."""

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

from core.engine.lexicon import Lexicon
from core.engine.model.forms import Thing
from core.engine.model.statements import Clause, Phrase, revised
from core.engine.parse.tokens import TALK, TALK_VERB, Token
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import is_each
from core.engine.reading.reference.entities import Entities
from core.engine.reading.small_talk import (
    NOUNS,
    SCENE_SETTING,
    VERBS,
    can_be,
    lemmas_of,
    opening_of,
)


def talk_in(records: Sequence[object]) -> list[Clause]:
    """Return the runs of small talk in a parse."""
    return [r for r in records if isinstance(r, Clause) and Mark.TALK in r.marks]


def unless_chatter(parses: list[tuple[object, ...]], is_opening: bool) -> list[tuple[object, ...]]:
    """Keep just the parse that skims a whole sentence, unless a plain clause sets the scene."""
    skimming = [records for records in parses if len(talk_in(records)) == len(records)]
    is_plain = any(_is_one_clause(records) for records in parses if records not in skimming)
    return parses if is_plain and is_opening else skimming or parses


def _is_one_clause(records: tuple[object, ...]) -> bool:
    """Say whether a parse has no dependent clause, and a subject that names something."""
    if len(records) > 1 or not isinstance(clause := records[0], Clause):
        return len(records) == 1
    is_dummy = clause.subject and (clause.subject.pronoun == "it" or is_each(clause.subject))
    return not (is_dummy or any(role.clauses for role in clause.roles))


def is_scene(tokens: list[Token], sentences: list[list[Token]]) -> bool:
    """Say whether a sentence comes before every number, and is all small talk."""
    is_talk = all(TALK in token.values or TALK_VERB in token.values for token in tokens)
    return is_talk and tokens in opening_of(sentences)


def words_in(sentences: list[list[Token]]) -> Iterator[str]:
    """Yield each word of some sentences, as it is written and as each noun or verb that it is."""
    for token in chain(*sentences):
        yield from (token.text.lower(), *lemmas_of(token, (*NOUNS, *VERBS)))


def skim(talk: Clause, sentence: list[Token], entities: Entities) -> None:
    """Introduce the people of some small talk, as one subject. So "she" may be any of them."""
    story, tokens = entities.story, [token for token in sentence if talk.span.holds(token.span)]
    story.assume(SCENE_SETTING, talk.span)
    story.skimmed = story.skimmed or talk.span
    story.cite(Thing(modifiers=tuple(token.text.lower() for token in tokens)))
    people = [] if Mark.ASIDE in talk.marks else list(_people(tokens, story.lexicon))
    if people and talk.subject and not talk.subject.pronoun:
        entities.subject(talk.subject)
    if people:
        introduce = entities.resolve if talk.subject else entities.subject
        introduce(revised(people[0], others=tuple(people[1:])))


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
