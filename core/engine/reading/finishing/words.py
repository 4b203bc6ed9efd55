"""Finds the owner of every token. A word that no form accounts for refuses the problem."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import is_dataclass

from core.common.errors import Span, unsupported
from core.engine.lexicon import Lexicon
from core.engine.model.forms import MENTIONED, Forms, Lot, Measure, Relation, Thing, Word
from core.engine.model.statements import Clause, Number, Phrase, Unknown
from core.engine.parse.tokens import TALK_TERMINALS, Token

# A word that can be nothing but one of these has a meaning of its own, which some form must cite.
_OPEN = (
    "NOUN",
    "MODIFIER",
    "NAME",
    "PERSON",
    "BRAND",
    "ADJECTIVE",
    "QUALITY",
    "VERBAL",
    "UNIT",
    "TIME",
    "SUBSTANCE",
    "LABELLED",
    "RELATION",
    "SHAPE",
    "MEASUREMENT",
    "MATERIAL",
)
_WORDLIKE = ("one", "no", "none")  # these numbers may be a pronoun or a denial
_VERB_FORMS = ("BASE", "PRESENT", "PAST", "PARTICIPLE", "GERUND", "PLURAL")


def account_for_words(
    forms: Forms,
    sentences: list[list[Token]],
    parses: list[object],
    amounts: set[Span],
    lexicon: Lexicon,
) -> tuple[Word, ...]:
    """Return each token with its lemma, and the fact that cites it or states it."""
    starts = [tokens[0].start for tokens in sentences]
    numbers: dict[Span, int] = {}
    citing: list[dict[str, int]] = [{} for _ in sentences]
    asking = bisect_right(starts, forms.question.end - 1) - 1
    for cited in citing[asking:]:
        cited |= dict.fromkeys(forms.unit.split(" per "), MENTIONED)
    for span, thing in forms.mentions:
        citing[bisect_right(starts, span.start) - 1] |= dict.fromkeys(_words(thing), MENTIONED)
    for fact in forms.facts:
        for measure in _measures(fact):
            if measure.span:
                numbers[measure.span] = fact.id
        citing[bisect_right(starts, fact.span.start) - 1] |= dict.fromkeys(_cited(fact), fact.id)
    words = []
    for tokens, parse, cited in zip(sentences, parses, citing, strict=True):
        for token in tokens:
            span, lower = token.span, token.text.lower()
            lemma, owner = lower, numbers.get(span, cited.get(lower))
            if owner is None or (span in amounts and span not in numbers):
                lemmas, is_inert = _lemmas(token, parse, lexicon)
                lemma = next((found for found in lemmas if found in cited), lower)
                owner = cited.get(lemma)
                if owner is None and not is_inert and token.text.replace(" ", "").isalpha():
                    # The grammar's own rule may leave a word out: "Lena thinks of a number".
                    is_inert = set(lemmas).isdisjoint(_strings(parse))
                    is_inert = is_inert and "NUMBER" not in token.values
                if owner is None and (span in amounts or not is_inert):
                    raise unsupported(f"what {token.text!r} adds to the story", span)
            words.append(Word(span, forms.text[token.start : token.end], lemma, owner))
    return tuple(words)


def _strings(record: object) -> Iterator[str]:
    """Yield every word that a parse's records have kept."""
    if isinstance(record, str):
        yield from record.lower().split()
    elif isinstance(record, tuple | list) or is_dataclass(record):
        for part in record if isinstance(record, tuple | list) else vars(record).values():
            yield from _strings(part)


def _measures(fact: Lot | Relation) -> Iterable[Measure]:
    return fact.measures if isinstance(fact, Lot) else filter(None, [fact.number])


def _cited(fact: Lot | Relation) -> Iterator[str]:
    """Yield the words that a fact accounts for."""
    for measure in _measures(fact):
        yield measure.name
        yield from measure.unit.split(" per ")
    if isinstance(fact, Lot):
        yield from fact.word.split()
        for thing in fact.slots.values():
            yield from _words(thing)


def _words(thing: Thing) -> Iterator[str]:
    yield from (thing.noun, *thing.noun.split(), thing.name.lower(), *thing.name.lower().split())
    for word in thing.modifiers:
        yield from (word.lower(), *word.split(), *word.split("-"))
    for inner in (*thing.members, *filter(None, [thing.owner])):
        yield from _words(inner)


def _lemmas(token: Token, parse: object, lexicon: Lexicon) -> tuple[list[str], bool]:
    """Return what a token may be cited as, and whether it needs no citing.

    A word that some rule quotes or lists needs none, unless this parse has it as a noun or a verb.
    """
    lemmas, is_inert, is_closed = [token.text.lower()], False, False
    units, canonical = lexicon.units, lexicon.nouns.canonical
    for terminal, values in token.values.items():
        value = values[0]
        if terminal in ("RANK", "LETTER", *TALK_TERMINALS):  # its others say what it can be
            continue
        if isinstance(value, Number):
            # Another number must be stated, unless it names something: "room 12".
            return [str(value.value), *lemmas], lemmas[0] in _WORDLIKE or "NOUN" in token.values
        if terminal == "ORDINAL" and not token.text.isalpha():
            continue
        if terminal.startswith(_OPEN) or terminal.endswith(_VERB_FORMS):
            for value in map(str, values):
                lemmas += [value.lower(), canonical.get(value, value), units.plural(value)]
                is_inert = is_inert or lexicon.is_inert(value)
        else:
            is_closed = True
            is_inert = is_inert or terminal.lower() in lexicon.nouns.members("inert_classes")
    if is_closed and not is_inert:
        is_inert = len(lemmas) == 1 or set(lemmas[1:]).isdisjoint(_open_words(parse))
    return lemmas, is_inert


def _open_words(record: object) -> Iterator[str]:
    """Yield the words that a parse has kept as nouns, as their modifiers, or as verbs."""
    if isinstance(record, Phrase) and not isinstance(record, Unknown):
        yield from (record.noun, *record.modifiers)
    elif isinstance(record, Clause):
        yield record.verb
    if isinstance(record, tuple | list) or is_dataclass(record):
        for part in record if isinstance(record, tuple | list) else vars(record).values():
            yield from _open_words(part)
