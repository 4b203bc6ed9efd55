"""Finds where a problem asks a second question, from its words alone."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from core.common.errors import Span
from core.engine.lexicon import Lexicon
from core.engine.parse.tokens import Token

SEVERAL_QUESTIONS = "this asks two questions or more, and a problem ends with exactly one question"


def second_question(sentences: list[list[Token]], lexicon: Lexicon) -> Span | None:
    """Return the words that ask for a second answer, if any do."""
    asked = [span for tokens in sentences for span in _questions(tokens, lexicon)]
    return asked[1] if len(asked) > 1 else None


def _questions(tokens: list[Token], lexicon: Lexicon) -> Iterator[Span]:
    """Yield a span for each answer that a sentence asks for, up to two."""
    members = lexicon.nouns.members
    words = [token.text.lower() for token in tokens]
    has_asked, asking = False, members("asking")
    for at, token in enumerate(tokens):
        if words[at] != "how" and words[at] not in asking:
            continue
        before, rest = words[at - 1] if at else "", " ".join(words[at:]) + " "
        is_opening = before in ("", "and") or not has_asked and before in (",", "then", "so")
        is_opening = is_opening and not (before == "," and "RELATIVE" in token.values)
        is_reported = at and lexicon.fits(words[at - 1], "before_a_reported_question")
        asks = words[at] == "how" and (not has_asked or before in ("and", ",", ")"))
        asks = asks and not is_reported
        if not (asks or is_opening and words[at] in asking):
            continue
        has_asked, span = True, Span(token.start, tokens[-1].end)
        yield span
        if any(fnmatchcase(rest, f"{several} *") for several in members("asking_for_several")):
            yield span
