"""Settles what each word can be in the sentences of a table."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import zip_longest

from core.engine.lexicon.lexicon import REMEMBERED_WORDS, Lexicon
from core.engine.lexicon.tables import class_of
from core.engine.model.statements import Number
from core.engine.parse.open_verbs import verb_of
from core.engine.parse.tokens import Token, Value, Vocabulary
from core.engine.reading.stakes import NOUNS, VERBS

_Values = Mapping[str, tuple[Value, ...]]

_NAMING = (*NOUNS, "MODIFIER")
_FINITE = ("BASE", "PLURAL", "PRESENT", "PAST", "PARTICIPLE")
_AS_NAMES = {"PLAIN_NUMBER": "SERIAL", "CLOCK": "HOUR"}  # "car 2" and "at 9 am" give no amounts
_EDGE = Token("", 0, 0, {}, ())  # it stands before a sentence, and after it


def table_tokens(tokens: list[Token], vocabulary: Vocabulary) -> Iterator[Token]:
    """Yield a sentence's tokens, with the terminals that each can be where it stands."""
    tokens, lexicon = vocabulary.adopted(tokens), vocabulary.lexicon
    for before, token, after in zip_longest([_EDGE, *tokens[:-1]], tokens, tokens[1:]):
        if further := _further(token, vocabulary):
            values, terminals = {**token.values, **further}, (*token.terminals, *further)
            token = token._replace(values=values, terminals=terminals)
        if barred := [*_barred(before, token, after or _EDGE, lexicon)]:
            token = token._replace(terminals=tuple(t for t in token.terminals if t not in barred))
        yield token


def _further(token: Token, vocabulary: Vocabulary) -> _Values:
    """Return what a word may be only in a table, where all that is left over must agree."""
    values = token.values
    for terminal in _AS_NAMES.keys() & values.keys():
        number = values[terminal][0]
        return {_AS_NAMES[terminal]: (str(number.value),)} if isinstance(number, Number) else {}
    is_open = values.keys().isdisjoint(("NAME", "UNIT", *VERBS))
    return _as_open_word(token.word, not values, vocabulary) if is_open else {}


@lru_cache(REMEMBERED_WORDS)
def _as_open_word(word: str, is_unknown: bool, vocabulary: Vocabulary) -> _Values:
    """Return what a name in lower case, an unlisted verb or a word in no dictionary can be."""
    lexicon = vocabulary.lexicon
    if not word.isalpha() or word in lexicon.reserved:
        return {}
    if word in lexicon.genders:
        return dict.fromkeys(("NAME", "PERSON"), (word.title(),))
    if verb := verb_of(word, lexicon):
        classes = (class_of(entry) for table in lexicon.tables.values() for entry in table.verbs)
        is_listed = any(verb in lexicon.nouns.members(name) for name in classes)
        spellings = (*lexicon.verbs.forms(verb), (verb, "PLURAL"))
        forms = [form for spelling, form in spellings if spelling == word]
        return dict.fromkeys(forms, (verb,)) if is_listed or word.endswith("ed") else {}
    is_worded = lexicon.nouns.dictionary.flags(word) or word.endswith(("ed", "ly"))
    return dict.fromkeys(("NOUN", "MODIFIER"), (word,)) if is_unknown and not is_worded else {}


def _barred(before: Token, token: Token, after: Token, lexicon: Lexicon) -> Iterator[str]:
    """Yield the ways to take a word that could only make a parse that falls."""
    last, own, following = before.values, token.values, after.values
    if _names_no_thing(before, token, after, lexicon):
        yield from _NAMING
    if "GERUND" in own and lexicon.fits(before.word, "before_a_doing"):
        yield "NOUN"
    if "PRESENT" in own and "NUMBER" in following and before.word not in ("", "and", ",", "for"):
        yield "NOUNS"  # "one drains 5 liters"
    is_inverted = "AUXILIARY" in own and "SUBJECT" in following and "OBJECT" not in following
    if is_inverted or before.text in ("a", "an", "the"):
        yield from _FINITE
    if "PERSON" in own and token.text.islower() and ("DETERMINER" in last or "NUMBER" in last):
        yield from ("NAME", "PERSON")  # "a bill"
    if token.word == "a" and (token.text == "a" or before is _EDGE and _opens_a_noun(following)):
        yield from ("LETTER", "NAME")


def _names_no_thing(before: Token, token: Token, after: Token, lexicon: Lexicon) -> bool:
    """Say whether a word is one for an amount, a unit after a number, or a modal before a verb."""
    own = token.values
    nouns = (*own.get("NOUN", ()), *own.get("NOUNS", ())) or (token.word,)
    is_counted = "NUMBER" in before.values or before.word in ("per", "/")
    is_unit = is_counted and ("UNIT" in own or token.word == "times" and after.word == "as")
    is_modal = "AUXILIARY" in own and "BASE" in after.values
    return is_unit or is_modal or all(lexicon.fits(str(n), "naming_an_amount") for n in nouns)


def _opens_a_noun(word: _Values) -> bool:
    """Say whether a word after an opening "A" shows that to be an article, and no name."""
    is_verb = not word.keys().isdisjoint(("PRESENT", "PAST", "AUXILIARY"))
    return not (is_verb or word.keys().isdisjoint(("NUMBER", "GERUND", *_NAMING)))
