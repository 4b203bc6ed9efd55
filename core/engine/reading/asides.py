"""Finds the subordinate clauses that are small talk: reasons, circumstances and descriptions."""

from collections.abc import Iterator
from itertools import pairwise, zip_longest

from core.common.errors import Span
from core.engine.parse.tokens import Token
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


def asides(tokens: list[Token], stakes: Stakes) -> Iterator[slice]:
    """Yield where each harmless subordinate clause stands in a sentence."""
    for at, opener in enumerate(tokens[1:-1], 1):
        is_set_off = at > 1 and tokens[at - 1].text in ",("
        head = tokens[at - 1 - is_set_off]
        is_relative = can_be(opener, "RELATIVE", '"where"', '"whose"', '"whom"')
        if is_relative and (is_set_off or "NAME" in head.values):
            is_relative = opener.text != "that"  # such a clause picks nothing out
        elif is_relative or "SUBJECT" in opener.values:
            is_relative = _is_new(head, stakes)
        if not (is_relative or stakes.lexicon.fits(opener.text, "opening_an_aside")):
            continue
        words, verbs = _clause_from(tokens, at)
        if not (verbs and _is_apart(words, verbs, stakes)):
            continue
        if is_relative:
            is_harmless = _describes(head, words, verbs, stakes)
        else:
            is_harmless = _explains(tokens[:at], words, verbs, stakes)
        if is_harmless:
            yield slice(at, at + len(words))


def _clause_from(tokens: list[Token], start: int) -> tuple[list[Token], list[Token]]:
    """Return the words of a subordinate clause, up to its end or the next clause, and its verbs."""
    words, verbs = [tokens[start]], list[Token]()
    for before, token in pairwise(tokens[start:]):
        is_its_verb = can_be(token, *VERBS, *FINITE) and (not verbs or is_verb(token, before))
        is_its_verb = is_its_verb and not can_be(before, "DETERMINER", "POSSESSIVE")
        is_governed = can_be(before, '"to"', "AUXILIARY", "PERFECT", "COPULA")
        is_next = is_its_verb and verbs and not is_governed and can_be(token, *FINITE)
        if is_next or token.text in (",", ")", "and", "but"):
            break
        words.append(token)
        verbs += [token] * is_its_verb
    return words, verbs


def _is_new(head: Token, stakes: Stakes) -> bool:
    """Say whether a noun is named for the first time, so that no description picks it out."""
    first = (stakes.named.get(noun, head.span).start for noun in lemmas_of(head, NOUNS))
    return head.start in (stakes.start, *first)


def _is_apart(words: list[Token], verbs: list[Token], stakes: Stakes) -> bool:
    """Say whether a clause names nothing that the story counts, does, or names elsewhere."""
    fits, own = stakes.lexicon.fits, Span(words[0].start, words[-1].end)
    for token, after in zip_longest(words, words[1:]):
        lower = token.text.lower()
        is_pointing = fits(lower, "pointing") and not fits(lower, "in_an_aside")
        is_tied = stakes.is_named_outside(lemmas_of(token, (*NOUNS, "NAME")), own)
        is_end = lower in ("to", "into") and not can_be(after, "BASE")  # of the main verb
        if is_pointing or is_tied or is_end or stakes.may_be_counted(token, after):
            return False
    return all(map(stakes.is_plain, words)) and not any(map(stakes.may_add, verbs))


def _explains(main: list[Token], words: list[Token], verbs: list[Token], stakes: Stakes) -> bool:
    """Say whether a clause only tells why, or in what past circumstance, an event happens."""
    if words[0].text in ("when", "while"):  # it may date a count, or be a condition
        is_count = any(can_be(token, "COPULA", "PERFECT") for token in main[-4:])
        if is_count or not (can_be(verbs[0], "PAST") or verbs[0].text in ("was", "were")):
            return False
    is_sequel = words[0].text == "so" and words[1].text != "that"
    has_doer = any(map(stakes.is_someone, words))
    return any(amounts(main)) and not (is_sequel or has_doer or stakes.can(verbs, *CHANGING))


def _describes(head: Token, words: list[Token], verbs: list[Token], stakes: Stakes) -> bool:
    """Say whether a relative clause changes nothing. What happens to a container may matter."""
    if "NUMBER" in head.values or stakes.may_be_counted(head, None):
        return _tells_the_origin(head, words, verbs, stakes)
    is_occasion = any(stakes.lexicon.fits(noun, "gathering") for noun in lemmas_of(head, NOUNS))
    return is_occasion or not stakes.can(verbs, "loses", "carries", "unknown")


def _tells_the_origin(head: Token, words: list[Token], verbs: list[Token], stakes: Stakes) -> bool:
    """Say whether a relative clause only tells how someone came by the things that are counted."""
    can = stakes.can
    is_done = can_be(verbs[-1], "PAST", "PARTICIPLE") and not can_be(verbs[0], "AUXILIARY")
    if not is_done or can(stakes.sentences[-1], "gains"):
        return False
    if can(verbs, "gives"):
        return can_be(words[-1], "OBJECT")  # "that her aunt gave her"
    is_own = any(can_be(word, "SUBJECT") for word in words[:2]) and head.end < stakes.company
    is_made = can(verbs[-1:], "make") and verbs[0] is not words[1]  # by someone
    is_got = is_made or is_own and can(verbs[-1:], "gains")
    return is_got and not can(verbs, "loses", "removes")
