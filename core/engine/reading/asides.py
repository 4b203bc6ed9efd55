"""Finds the subordinate clauses that are small talk: reasons, circumstances and descriptions."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, pairwise, zip_longest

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
    fits = stakes.lexicon.fits
    for at, opener in enumerate(tokens[1:-1], 1):
        is_set_off = at > 1 and tokens[at - 1].text in ",("
        head = tokens[at - 1 - is_set_off]
        if _opens_a_relative(head, opener, is_set_off, stakes):
            is_harmless = partial(_describes, head)
        elif fits(opener.text, "opening_an_aside"):
            is_harmless = partial(_explains, tokens[:at])
        elif fits(opener.text, "opening_a_circumstance"):
            is_harmless = partial(_is_incidental, tokens[:at])
        else:
            continue
        words, verbs = _clause_from(tokens, at)
        if verbs and _is_apart(words, verbs, stakes) and is_harmless(words, verbs, stakes):
            yield slice(at, at + len(words))


def _opens_a_relative(head: Token, opener: Token, is_set_off: bool, stakes: Stakes) -> bool:
    """Say whether a word opens a relative clause that picks nothing out from other things."""
    is_relative = can_be(opener, "RELATIVE", '"where"', '"whose"', '"whom"')
    if is_relative and (is_set_off or "NAME" in head.values):
        return opener.text != "that"
    if is_set_off or not (is_relative or "SUBJECT" in opener.values):
        return False
    first = (stakes.named.get(noun, head.span).start for noun in lemmas_of(head, NOUNS))
    pairs = pairwise(chain(*stakes.sentences))
    alike = sum(word.text == head.text and "RELATIVE" in after.values for word, after in pairs)
    return head.start in (stakes.start, *first) and alike < 2  # it is named for the first time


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


def _is_apart(words: list[Token], verbs: list[Token], stakes: Stakes) -> bool:
    """Say whether a clause names nothing that the story counts, does, or names elsewhere."""
    fits, own = stakes.lexicon.fits, Span(words[0].start, words[-1].end)
    for token, after in zip_longest(words, words[1:]):
        lower = token.text.lower()
        is_pointing = fits(lower, "pointing") and not fits(lower, "in_an_aside")
        is_tied = stakes.is_named_outside(lemmas_of(token, (*NOUNS, "NAME")), own)
        if is_pointing or is_tied or stakes.may_be_counted(token, after):
            return False
    return all(map(stakes.is_plain, words)) and not any(map(stakes.may_add, verbs))


def _has_the_main_goal(words: list[Token], stakes: Stakes) -> bool:
    """Say whether a clause may end with the "to Bo" of "gave 3 that she had found to Bo"."""
    return any(
        token.text in ("to", "into")
        and not can_be(after, "BASE")
        and not (before.text in ("door", "next", "close") or stakes.can([before], "moves"))
        for before, token, after in zip(words, words[1:], [*words[2:], None], strict=False)
    )


def _explains(main: list[Token], words: list[Token], verbs: list[Token], stakes: Stakes) -> bool:
    """Say whether a clause only tells why an event happens."""
    is_sequel = words[0].text == "so" and words[1].text != "that"
    has_doer = any(map(stakes.is_someone, words))
    is_doubtful = stakes.can(verbs, *CHANGING) or _has_the_main_goal(words, stakes)
    return any(amounts(main)) and not (is_sequel or has_doer or is_doubtful)


def _is_incidental(
    main: list[Token], words: list[Token], verbs: list[Token], stakes: Stakes
) -> bool:
    """Say whether a clause only tells of a past circumstance, and dates no count or rate."""
    tensed = [token for token in main if can_be(token, "PAST", "COPULA", "PERFECT")]
    is_count = not tensed or can_be(tensed[-1], "COPULA", "PERFECT") or stakes.has_rate(main)
    is_past = can_be(verbs[0], "PAST", "GERUND") or verbs[0].text in ("was", "were")
    question = (token.text.lower() for token in stakes.sentences[-1])
    is_asked = any(stakes.lexicon.fits(word, "opening_a_circumstance") for word in question)
    return is_past and not (is_count or is_asked) and _explains(main, words, verbs, stakes)


def _describes(head: Token, words: list[Token], verbs: list[Token], stakes: Stakes) -> bool:
    """Say whether a relative clause changes nothing. What happens to a container may matter."""
    if _has_the_main_goal(words, stakes):
        return False
    if "NUMBER" in head.values or stakes.may_be_counted(head, None):
        return _tells_the_origin(head, words, verbs, stakes)
    is_occasion = any(stakes.lexicon.fits(noun, "gathering") for noun in lemmas_of(head, NOUNS))
    is_over = verbs[0].text == "had" and len(verbs) > 1
    is_got = stakes.can(verbs, "gives") and can_be(words[-1], "OBJECT")  # "that Al gave her"
    return is_occasion or is_over or is_got or not stakes.can(verbs, "loses", "carries", "unknown")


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
