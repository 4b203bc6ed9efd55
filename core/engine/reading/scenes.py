"""Opening sentences that only set the scene, and so may be skimmed where no rule reads them.

A sentence sets the scene if it comes before every number, and nothing in it can bear on an
amount: it has only plain words, tells of no doing that the story measures, and names the things
that are counted only as what is liked or meant to be done. Of such a sentence, only its people
matter.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, takewhile, zip_longest

from core.common.errors import Span
from core.engine.lexicon import Lexicon
from core.engine.model.forms import DURATIONS, Overlap, Thing
from core.engine.model.statements import Number, Phrase, revised
from core.engine.parse.tokens import Token
from core.engine.reading.reference.entities import Entities

SCENE_SETTING = "scene_setting"  # the convention that allows skimming

_MARKS = (",", ";", ":", "'s", "'d", '"')
_COUNTING = ("many", "much", "each", "every", "per", "number")
_NOUNS = ("NOUN", "NOUNS")
_VERBS = ("BASE", "PRESENT", "PAST", "PARTICIPLE", "GERUND")
_OPEN = frozenset({*_NOUNS, *_VERBS, "NAME", "MODIFIER", "ADJECTIVE"})
_HOLDING = ("have", "gains", "loses")  # a verb with such a sense may tell of a stock
# A verb with one of these traits may add to a measure, whatever it is done to.
_ADDING = {
    "money": {"trade", "pay", "earn", "cost", "work"},
    "length": {"travel"},
    **dict.fromkeys(DURATIONS, {"travel", "act", "work", "pay"}),
}


def scene_around(span: Span, sentences: list[list[Token]], lexicon: Lexicon) -> Span | None:
    """Return the sentence that holds a span, if it only sets the problem's scene."""
    opening = opening_of(sentences) if SCENE_SETTING in lexicon.conventions else []
    for tokens in opening:
        if (scene := Span(tokens[0].start, tokens[-1].end)).holds(span):
            rest = _Story(list(chain(*sentences[len(opening) :])), lexicon)
            return scene if rest.is_scene(tokens) else None
    return None


def opening_of(sentences: Sequence[list[Token]]) -> list[list[Token]]:
    """Return the sentences that come before the question, and before every number."""
    return list(takewhile(lambda tokens: not any(_amounts(tokens)), sentences[:-1]))


def words_in(sentences: list[list[Token]]) -> Iterator[str]:
    """Yield each word of some sentences, as it is written and as each noun or verb that it is."""
    for token in chain(*sentences):
        yield from (token.text.lower(), *_lemmas(token, (*_NOUNS, *_VERBS)))


def skim(tokens: list[Token], entities: Entities) -> None:
    """Introduce the people of a scene, as one subject. So a later "she" may be any of them."""
    story = entities.story
    story.assume(SCENE_SETTING, tokens[0].span)
    story.cite(Thing(modifiers=tuple(token.text.lower() for token in tokens)))
    if people := list(_people(tokens, story.lexicon)):
        entities.subject(revised(people[0], others=tuple(people[1:])))


def _lemmas(token: Token, terminals: Sequence[str]) -> list[str]:
    return [str(value) for terminal in terminals for value in token.values.get(terminal, ())]


def _amounts(tokens: list[Token]) -> Iterator[Token]:
    """Yield the numbers of a sentence. "One day" and "one of them" give no amount."""
    for position, token in enumerate(tokens):
        if not _is_numeral(token):
            continue
        rest = tokens[position + 1 : position + 4]
        is_dated = not position and any("TIME" in later.values for later in rest)
        if token.text.lower() == "one" and (is_dated or rest and rest[0].text == "of"):
            continue
        yield token


def _is_numeral(token: Token) -> bool:
    for name, values in token.values.items():
        if type(values[0]) is Number and name != "RANK":
            return True
    return token.text[0].isdigit()


def _people(tokens: list[Token], lexicon: Lexicon) -> Iterator[Phrase]:
    """Yield a phrase for each name, subject pronoun and noun that is of people."""
    owner: Phrase | None = None
    for token, following in zip_longest(tokens, tokens[1:]):
        nouns = [noun for noun in _lemmas(token, _NOUNS) if lexicon.nouns.is_person(noun)]
        phrase = None
        if "PERSON" in token.values or "NAME" in token.values and token is tokens[0]:
            phrase = Phrase(token.span, name=_lemmas(token, ["NAME"])[0])
        elif token.text.lower() in ("he", "she"):
            phrase = Phrase(token.span, pronoun=token.text.lower())
        elif nouns and token.values.keys().isdisjoint(_VERBS):
            phrase = Phrase(token.span, nouns[0], plural="NOUNS" in token.values, owner=owner)
        if phrase and not (phrase.noun and following and "PERSON" in following.values):
            yield phrase
        if token.text.lower() in ("his", "her"):
            owner = Phrase(token.span, pronoun=_lemmas(token, ["POSSESSIVE"])[0])
        elif following and following.text == "'s":
            owner = phrase
        elif token.text != "'s" and (phrase or "MODIFIER" not in token.values):
            owner = None


class _Story:
    """What the part of a problem that has its numbers counts, measures and does."""

    def __init__(self, tokens: list[Token], lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.things = set(self._counted(tokens))
        units = self.things & lexicon.units.by_word.keys()
        self.measures = set(map(lexicon.units.measure, units))
        if "money" in self.measures or any("CURRENCY" in token.values for token in tokens):
            self.measures.add("money")
            self.things.add("money")
        self.things -= units
        self.doings = {doing for token in tokens for doing in self._doings(token)}

    def is_scene(self, tokens: list[Token]) -> bool:
        """Say whether nothing in a sentence can bear on the story's amounts."""
        is_meant = False  # the last verb tells what is liked, or what is meant to be done
        for position, token in enumerate(tokens):
            before = tokens[position - 1] if position else None
            following = tokens[position + 1] if position + 1 < len(tokens) else None
            if not self._is_plain(token):
                return False
            if self._is_verb(token, before):
                is_meant = self._is_meant(token, before)
                if not is_meant and self._may_add(token):
                    return False
            elif not is_meant and self._may_be_counted(token, following):
                return False
        return True

    def _counted(self, tokens: list[Token]) -> Iterator[str]:
        """Yield the nouns that follow a number, "how many", "each" or the like."""
        is_counted = False
        for token, following in zip_longest(tokens, tokens[1:]):
            lower = token.text.lower()
            if "NUMBER" in token.values or lower in _COUNTING:
                is_counted = True
            elif lower in ("a", "an") and following:
                yield from _lemmas(following, ["UNIT"])
            elif is_counted and "PREPOSITION" not in token.values and _lemmas(token, _NOUNS):
                yield from _lemmas(token, _NOUNS)
            elif lower not in ("of", "the") and token.values.keys().isdisjoint(
                ("MODIFIER", "DIRECTION", "VERBAL", "POSSESSIVE", "BRAND")
            ):
                is_counted = False

    def _doings(self, token: Token) -> Iterator[tuple[str, str]]:
        """Yield the senses of a verb that tell of an event, but for the lightest verbs."""
        for verb in _lemmas(token, _VERBS):
            if not self.lexicon.fits(verb, "light_verb"):
                for sense in self.lexicon.verbs.senses.get(verb, ()):
                    if "event" in sense.frame:
                        yield sense.frame.name, sense.name

    def _is_plain(self, token: Token) -> bool:
        """Say whether a word can say nothing of how much, how often, or with what exception."""
        lexicon, lower = self.lexicon, token.text.lower()
        words = {lower, *_lemmas(token, (*_NOUNS, *_VERBS))}
        if (
            lower in lexicon.nouns.members("plain_word")
            or lower in _MARKS
            or "NAME" in token.values
        ):
            return True
        is_timed = "TIME" in token.values and not self.measures.isdisjoint(DURATIONS)
        classes = ["opaque", "measuring", "scales_a_number", "part", "uneven"]
        classes += ["price_term", "repricing"] if "money" in self.measures else []
        if is_timed or any(lexicon.fits(word, name) for word in words for name in classes):
            return False
        if not token.values.keys().isdisjoint(("PERIODIC", "CURRENCY")):
            return False
        stems = (lower[:end] + e for end in (None, -1, -2, -3, -4) for e in ("", "e"))
        is_word = _OPEN & token.values.keys() or any(map(lexicon.nouns.dictionary.flags, stems))
        is_adverb = {"manner", "aside"} & {*_lemmas(token, ["ADVERB"])}
        is_closed = lower in lexicon.reserved and token.values.keys().isdisjoint(_VERBS)
        return bool(is_adverb or is_word and (not is_closed or "MODIFIER" in token.values))

    def _is_verb(self, token: Token, before: Token | None) -> bool:
        """Say whether a word may be a verb where it stands. An unlisted word may be one."""
        is_verb = not token.values.keys().isdisjoint((*_VERBS, "COPULA"))
        is_noun = not token.values.keys().isdisjoint(_NOUNS)
        if is_noun and (before is None or before.text != "to"):
            follows = before.values.keys() if before else ()
            return is_verb and not {"NAME", "SUBJECT", "COPULA"}.isdisjoint(follows)
        return is_verb or not token.values and token.text.isalpha() and not self._is_closed(token)

    def _is_closed(self, token: Token) -> bool:
        return token.text.lower() in self.lexicon.reserved

    def _is_meant(self, verb: Token, before: Token | None) -> bool:
        """Say whether a verb is of liking or looking, is an infinitive, or is only talked of."""
        can, lemmas = self.lexicon.verbs.can, _lemmas(verb, _VERBS)
        earlier = _lemmas(before, _VERBS) if before else []
        is_inner = before is not None and (
            before.text == "to"
            or "GERUND" in verb.values
            and (before.text in ("of", "on", "about", "in") or any(can(v, "see") for v in earlier))
        )
        is_held = any(can(lemma, trait) for lemma in lemmas for trait in _HOLDING)
        return is_inner or bool(lemmas) and all(can(v, "see") for v in lemmas) and not is_held

    def _may_add(self, verb: Token) -> bool:
        """Say whether a verb tells of a doing that the story counts or measures."""
        traits = self.lexicon.verbs.traits
        lemmas = [v for v in _lemmas(verb, _VERBS) if not self.lexicon.fits(v, "light_verb")]
        adding = {trait for measure in self.measures for trait in _ADDING.get(measure, ())}
        is_adding = any(adding & traits.get(lemma, frozenset()) for lemma in lemmas)
        return is_adding or not self.doings.isdisjoint(self._doings(verb))

    def _may_be_counted(self, token: Token, following: Token | None) -> bool:
        """Say whether a noun may name counted things. One before another noun only describes."""
        lexicon, nouns = self.lexicon, _lemmas(token, _NOUNS)
        is_modifier = following and "NOUN" in token.values and _lemmas(following, _NOUNS)
        if is_modifier and following and following.values.keys().isdisjoint(("PRESENT", "PAST")):
            return False
        return token.text == "them" or any(
            lexicon.relate(noun, thing) is not Overlap.APART
            and (lexicon.relate(noun, thing) is not Overlap.UNKNOWN or self._are_kin(noun, thing))
            for noun in nouns
            for thing in self.things
        )

    def _are_kin(self, *both: str) -> bool:
        nouns = self.lexicon.nouns
        are_people = all(map(nouns.is_person, both))
        return are_people or nouns.may_be_kin(*both) or nouns.may_include(*both)
