"""Finds the words of a story that cannot bear on its amounts, and so may be small talk.

Before parsing, each such word gets a terminal of its own. The page `scenes.md` says where a run of
them may stand. Any other word is left to the rules, and refuses the story if none reads it.
"""

from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from core.common.errors import Span
from core.engine.lexicon import Lexicon
from core.engine.parse.tokens import (
    TALK,
    TALK_FIRST,
    TALK_LAST,
    TALK_LEAD,
    TALK_MIDDLE,
    TALK_NOUN,
    TALK_QUALITY,
    TALK_VERB,
    Token,
)
from core.engine.reading.asides import asides
from core.engine.reading.stakes import (
    CHANGING,
    FINITE,
    NOUNS,
    VERBS,
    Stakes,
    amounts,
    can_be,
    is_verb,
    lemmas_of,
)

SCENE_SETTING = "scene_setting"  # the convention that allows skimming

_BREAKS = (",", ";", "(", "and", "but", "so", "to")
_HOLDING = ("have", "gains", "loses")  # a verb with such a sense may tell of a stock


class _Word(NamedTuple):
    """A token where it stands."""

    before: Token | None
    token: Token
    after: Token | None
    is_verb: bool


def with_small_talk(sentences: list[list[Token]], lexicon: Lexicon) -> list[list[Token]]:
    """Give each word that can be small talk its terminals. The last sentence has none."""
    stakes, found = None, list(sentences)
    for number, tokens in enumerate(sentences[:-1] if SCENE_SETTING in lexicon.conventions else ()):
        if _has_parts(tokens) or not any(amounts(tokens)):
            stakes = stakes or Stakes(sentences, lexicon)
            marking = _in_the_opening if number < stakes.opening else _past_the_opening
            found[number] = tokens = list(marking(number, stakes))
            for aside in asides(sentences[number], stakes):
                middle = [TALK_MIDDLE] * (aside.stop - aside.start - 2)
                tokens[aside] = map(_also, tokens[aside], (TALK_FIRST, *middle, TALK_LAST))
    return found


def _has_parts(tokens: list[Token]) -> bool:
    """Say whether a sentence may have a second clause or an apposition. Most have neither."""
    pairs = zip([None, *tokens], tokens, strict=False)
    verbs = sum(
        can_be(t, *VERBS, *FINITE) and (is_verb(t, last) or "GERUND" in t.values)
        for last, t in pairs
    )
    lead = takewhile(lambda token: "NUMBER" not in token.values, tokens)
    is_opened = any(
        "RELATIVE" in token.values or token.text in ",-—" and not can_be(last, "TIME", "ADVERB")
        for last, token in pairwise(lead)
    )
    return verbs > 1 or is_opened or any(token.text == "(" for token in tokens)


def _in_the_opening(number: int, stakes: Stakes) -> Iterator[Token]:
    """Yield the tokens of a sentence that comes before every number, with their terminals."""
    words = _words(stakes.sentences[number], stakes.lexicon)
    touching = [_touches(word, stakes) for word in words]
    is_topical = any(touching) and _is_topical(words, stakes)
    is_apart = not any(touching) or is_topical and not stakes.is_spread
    is_meant = False  # the last verb tells what is liked, or what is meant to be done
    is_wondered = False  # the words are those of a question that someone in the story has
    for word, is_touching in zip(words, touching, strict=True):
        is_wondered = is_wondered or _opens_a_question(word, stakes)
        is_meant = _is_meant(word, stakes) if word.is_verb else is_meant
        is_plain = stakes.is_plain(word.token, is_apart=is_apart) and not _is_a_role(
            word, number, stakes
        )
        if is_wondered or is_plain and (is_meant or is_topical or not is_touching):
            yield _as_talk(word)
        else:
            yield word.token


def _touches(word: _Word, stakes: Stakes) -> bool:
    """Say whether a word may name what the story counts, or tell of what it measures."""
    if word.is_verb:
        return stakes.may_add(word.token)
    return stakes.may_be_counted(word.token, word.after)


def _is_a_role(word: _Word, number: int, stakes: Stakes) -> bool:
    """Say whether a word is the "baker" of "Nina is a baker", by which the story may call her."""
    tokens, nouns = stakes.sentences[number], lemmas_of(word.token, ["NOUN"])
    is_named = stakes.is_named_outside(nouns, Span(tokens[0].start, tokens[-1].end))
    is_person = is_named and any(map(stakes.lexicon.nouns.is_person, nouns))
    lead = [token for token in tokens if token.start < word.token.start]
    is_said = any(can_be(token, "DETERMINER") for token in lead[-3:])
    return is_person and is_said and any("NAME" in token.values for token in lead)


def _past_the_opening(number: int, stakes: Stakes) -> Iterator[Token]:
    """Yield the tokens of any other sentence, with their terminals."""
    tokens = stakes.sentences[number]
    has_rate = stakes.has_rate(tokens)  # so an opening phrase may say when the rate holds
    is_counting = False  # from a number to the end of its phrases, no small talk can begin
    for word in _words(tokens, stakes.lexicon):
        token = word.token
        is_counting = token.text[0].isdigit() or is_counting and token.text not in _BREAKS
        if is_counting:
            yield token
            continue
        if word.is_verb:
            is_harmless = _is_meant(word, stakes) or _is_harmless_verb(token, stakes)
        else:
            is_harmless = not stakes.may_be_counted(token, word.after)
        is_talk = is_harmless and stakes.is_plain(token) and not _is_tied(token, number, stakes)
        yield _as_talk(word, may_lead=not has_rate) if is_talk else token


def _words(tokens: list[Token], lexicon: Lexicon) -> list[_Word]:
    """Return the words of a sentence, each with its neighbours."""
    verb = _only_verb(tokens)
    return [
        _Word(before, token, after, token is verb or is_verb(token, before))
        if token.values or token.text.lower() not in lexicon.reserved
        else _Word(before, token, after, False)
        for before, token, after in zip([None, *tokens], tokens, [*tokens[1:], None], strict=False)
    ]


def _only_verb(tokens: list[Token]) -> Token | None:
    """Return the "jumps" of "a cat jumps in": it may be a noun, but the sentence needs a verb."""
    verbs = [token for token in tokens[1:] if can_be(token, *FINITE)]
    return verbs[-1] if verbs and all(can_be(verb, *NOUNS) for verb in verbs) else None


def _as_talk(word: _Word, *, may_lead: bool = True) -> Token:
    """Return a word of small talk, with what it can be where it stands."""
    before, token, after, _ = word
    if token.text.lower() in ("'s", "like"):
        return _also(token, TALK, TALK_VERB)
    if word.is_verb and can_be(token, *FINITE) and not (before and before.text == "to"):
        return _also(token, TALK_VERB)
    is_completed = can_be(token, "QUALITY") and can_be(after, "PREPOSITION", '"of"')
    is_quality = is_completed or can_be(token, "GERUND", "ADJECTIVE", '"being"')
    is_noun = not word.is_verb and can_be(token, *NOUNS, "NAME")
    is_lead = may_lead and can_be(token, "PREPOSITION", "PARTICLE", "ADVERB", "DEGREE", '"despite"')
    kinds = {TALK_QUALITY: is_quality, TALK_NOUN: is_noun, TALK_LEAD: is_lead}
    return _also(token, TALK, *filter(kinds.get, kinds))


def _also(token: Token, *terminals: str) -> Token:
    values = {**token.values, **dict.fromkeys(terminals, ("",))}
    return token._replace(values=values, terminals=(*token.terminals, *terminals))


def _opens_a_question(word: _Word, stakes: Stakes) -> bool:
    """Say whether a word is the "how" of "she wondered how", with the real question to come."""
    if word.before is None or word.token.text not in ("how", "whether"):
        return False
    is_asked_later = any(last.text.lower() in ("how", "what") for last in stakes.sentences[-1])
    return is_asked_later and stakes.lexicon.fits(word.before.text, "before_a_reported_question")


def _is_meant(word: _Word, stakes: Stakes) -> bool:
    """Say whether a verb is of liking or looking, is an infinitive, or is only talked of."""
    can, lemmas = stakes.lexicon.verbs.can, lemmas_of(word.token, VERBS)
    is_inner = word.before is not None and _is_governed(word.token, word.before, stakes)
    if any(can(lemma, trait) for lemma in lemmas for trait in _HOLDING):
        return is_inner and word.token.start < stakes.start  # later, it may well have been done
    return is_inner or bool(lemmas) and all(can(lemma, "see") for lemma in lemmas)


def _is_governed(verb: Token, before: Token, stakes: Stakes) -> bool:
    """Say whether a verb is like those of "to pick", "help him pick" and "fond of picking"."""
    if "GERUND" in verb.values:
        return before.text in ("to", "of", "on", "about", "in") or stakes.can([before], "see")
    is_helped = "OBJECT" in before.values or "help" in lemmas_of(before, VERBS)
    return before.text == "to" or is_helped and "BASE" in verb.values and verb.start < stakes.start


def _is_topical(words: list[_Word], stakes: Stakes) -> bool:
    """Say whether an opening sentence only announces what the story will count or do.

    It tells of no further amount, if each doing is still going on or is not the one asked about.
    Things that it names may be held already, so the story must count them, or ask about a doing.
    """
    verbs = (w for w in words if w.is_verb and not can_be(w.token, "COPULA", "AUXILIARY"))
    told = [w.token for w in verbs if not (_is_meant(w, stakes) or _is_going_on(w, stakes))]
    named = [w.token for w in words if not w.is_verb and _touches(w, stakes)]
    are_listed = all(stakes.lexicon.verbs.senses.keys() & lemmas_of(t, VERBS) for t in told)
    if named and not are_listed or any(map(stakes.may_add, told)):
        return False
    if any(stakes.lexicon.fits(w.token.text.lower(), "telling_of_more") for w in words):
        return False
    if stakes.asked_frames:
        is_getting = not stakes.asked_frames.isdisjoint(("get", "earn", "pay"))
        return not stakes.can(told, *stakes.asked_frames, *CHANGING * is_getting)
    is_held = any(can_be(t, "PERFECT") for t in told) or stakes.can(told, "state", *CHANGING)
    return stakes.opens_with_a_count and not is_held and _are_counted_later(named, words, stakes)


def _are_counted_later(named: list[Token], words: list[_Word], stakes: Stakes) -> bool:
    """Say whether some nouns are just those that get numbers, and are no sentence's subject."""
    lead = [word.token for word in takewhile(lambda word: not word.is_verb, words)]
    return not any(t in lead or stakes.things.isdisjoint(lemmas_of(t, NOUNS)) for t in named)


def _is_going_on(word: _Word, stakes: Stakes) -> bool:
    """Say whether a verb is the "selling" of "she is selling" or of "she goes around selling"."""
    if word.before is None or "GERUND" not in word.token.values:
        return False
    leading = (word.before.text, *lemmas_of(word.before, VERBS))
    return "COPULA" in word.before.values or any(
        stakes.lexicon.fits(lemma, "before_a_summary") for lemma in leading
    )


def _is_harmless_verb(verb: Token, stakes: Stakes) -> bool:
    """Say whether a verb tells of no doing that the story measures, nor may change a count."""
    lexicon, every = stakes.lexicon, lemmas_of(verb, VERBS)
    if verb.start > stakes.start:
        is_incidental = any(lexicon.fits(lemma, "incidental") for lemma in every)
        if not is_incidental or stakes.counts_doers:
            is_planning = bool(every) and all(lexicon.verbs.can(v, "plan") for v in every)
            return is_planning or can_be(verb, "COPULA")
    return not stakes.may_add(verb)


def _is_tied(token: Token, number: int, stakes: Stakes) -> bool:
    """Say whether a word past the opening may tie its clause to one that has a number."""
    fits, lower, tokens = stakes.lexicon.fits, token.text.lower(), stakes.sentences[number]
    nouns, own = lemmas_of(token, NOUNS), Span(tokens[0].start, tokens[-1].end)
    is_dating = "TIME" in token.values and not any(t.text.lower() == "it" for t in tokens[:2])
    is_dating |= any(fits(verb, "bounding") for verb in lemmas_of(token, VERBS))
    if is_dating or stakes.is_named_outside(nouns, own) or fits(lower, "conditioning"):
        return True
    if token.start < stakes.start:
        return fits(lower, "accompanying")
    if stakes.is_someone(token) or lower in ("he", "she"):
        return any(amounts(tokens))  # it would be introduced out of its turn
    later = (t.text.lower() for t in tokens + stakes.sentences[number + 1] if t.end > token.end)
    is_antecedent = bool(nouns) and not {"it", "they", "them"}.isdisjoint(later)
    return is_antecedent or fits(lower, "pointing")
