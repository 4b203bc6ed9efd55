"""Finds the opening sentences of a table that only set its scene, and so may be skimmed.

General clauses conclude nothing from silence, so their scene may tell of nearly any doing. It may
also count the rows: "A bank offers two plans".
"""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from core.common.errors import Span
from core.engine.lexicon import Lexicon
from core.engine.lexicon.tables import Table
from core.engine.model.statements import Cell, Clause, Number, Phrase
from core.engine.parse.tokens import TALK, TALK_VERB, Token
from core.engine.reading.marks import Mark
from core.engine.reading.stakes import NOUNS, VERBS, can_be, lemmas_of

_OPEN = (*NOUNS, *VERBS, "NAME", "MODIFIER")
_TELLING = ("telling_in_a_scene", "paying_out", "not_row", "opaque", "price_term")  # of words
_FEW = (2, 3)  # rows


def scenes_of(sentences: list[list[Token]], lexicon: Lexicon) -> list[list[Token]]:
    """Return the sentences that come ahead of every amount, and can say nothing of one."""
    opening = takewhile(_has_no_amount, sentences[:-1])
    return [tokens for tokens in opening if _is_idle(tokens, lexicon)]


def skimmed(tokens: list[Token], table: Table, lexicon: Lexicon) -> list[tuple[object, ...]]:
    """Return the parse that skims a scene, unless a word of it matters to the table."""
    talk = Clause(Span(tokens[0].start, tokens[-1].end), marks=(Mark.TALK,))
    counts = list(_numbers(tokens))
    if any(lexicon.fits(token.word, f"not_{table.name}") for token in tokens):
        return []
    if not table.verbs:  # a total of its set sentences may take in what the scene tells of
        return [(talk,)] if all(can_be(token, TALK, TALK_VERB) for token in tokens) else []
    if not counts:
        return [(talk,)]
    marks = (Mark.SUBJECT,) if table.subject == "own" else ()
    tally = Cell(talk.span, factor=counts[0], of=Phrase(talk.span, determiner="the"), marks=marks)
    return [(talk, Cell(talk.span, marks=(Mark.FIRST,)), tally)]


def _has_no_amount(tokens: list[Token]) -> bool:
    """Say whether a sentence has no number, or just one that may count the rows."""
    values = [number.value for number in _numbers(tokens)]
    return not values or len(values) == 1 and values[0] in _FEW


def _numbers(tokens: list[Token]) -> Iterator[Number]:
    """Yield the numbers of a sentence. "One" is only an article."""
    for token in tokens:
        found = (own[0] for name, own in token.values.items() if name != "RANK")
        number = next((value for value in found if isinstance(value, Number)), None)
        yield from [number] if number and token.word != "one" else ()


def _is_idle(tokens: list[Token], lexicon: Lexicon) -> bool:
    """Say whether a sentence has only plain words, no measure, and no kinds of thing."""
    for token, after in pairwise(tokens):
        is_list = can_be(token, "NOUNS") and after.word in ("and", "or")
        is_measure = can_be(token, "NUMBER") and can_be(after, "UNIT", '"%"', '"times"')
        is_kind = can_be(token, "PRESENT", "PAST") and can_be(after, "NOUNS")  # "admits seniors"
        if is_list or is_kind or is_measure or can_be(token, "CURRENCY"):
            return False
    return all(_is_plain(token, lexicon) for token in tokens if not can_be(token, "NUMBER"))


def _is_plain(token: Token, lexicon: Lexicon) -> bool:
    words = (token.word, *lemmas_of(token, (*NOUNS, *VERBS)))
    if any(lexicon.fits(word, name) for word in words for name in _TELLING):
        return False
    is_closed = token.text in ("'s", ",") or lexicon.fits(token.word, "plain_word")
    return is_closed or can_be(token, TALK, TALK_VERB, *_OPEN)
