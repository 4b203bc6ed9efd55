"""A problem as the reader gets it: tokens, with its margins and choices set aside."""

from typing import NamedTuple

from core.common.errors import (
    Span,
)
from core.common.layout import layout_of
from core.engine.model.forms import Choice
from core.engine.parse.grammar import Grammar
from core.engine.parse.mixed_units import with_mixed_units_joined
from core.engine.parse.tokens import (
    Token,
    check_length,
    tokenize,
)
from core.engine.reading.questions.choices import read_choice
from core.engine.reading.small_talk import with_small_talk


class Passage(NamedTuple):
    """A problem, cut into tokens."""

    text: str
    sentences: list[list[Token]]
    margins: tuple[Span, ...]
    choices: tuple[Choice, ...]


def passage_of(text: str, grammar: Grammar) -> Passage:
    """Cut a problem into tokens. Raise RefusalError if it is past a limit."""
    check_length(text)
    body, margins, options = layout_of(text)
    tokenized = tokenize(body, grammar.vocabulary)
    tokenized = [with_mixed_units_joined(tokens, grammar.lexicon) for tokens in tokenized]
    choices = tuple(read_choice(option, text, tokenized, grammar.vocabulary) for option in options)
    end = _end_of_story(text, tokenized)
    sentences = [*with_small_talk(tokenized[:end], grammar.lexicon), *tokenized[end:]]
    return Passage(text, sentences, margins, choices)


def _end_of_story(text: str, sentences: list[list[Token]]) -> int:
    """Count the sentences up to the question, if no more than "Show your work" follows it."""
    count = sum(tokens[0].start < text.rfind("?") for tokens in sentences)
    has_more = any("NUMBER" in token.values for tokens in sentences[count:] for token in tokens)
    return len(sentences) if has_more or not count else count
