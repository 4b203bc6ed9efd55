"""Turns words into tokens, each with every terminal that it can be and its values as that one.

A token is left ambiguous ("saw" is a noun and a verb), and the parser chooses. A word that must
not be read gets no terminal, so its sentence is refused.
"""

import re
from collections.abc import Iterable, Mapping, Set
from difflib import get_close_matches
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from core.common import limits
from core.common.errors import Code, RefusalError, Span, ambiguous
from core.engine.lexicon.lexicon import REMEMBERED_WORDS, Lexicon
from core.engine.model.statements import Number
from core.engine.parse.clock import OPENINGS, Style, read_time, style_of
from core.engine.parse.names import Names
from core.engine.parse.numerals import NUMBER_WORDS, RANKS, Numeral, may_start_numeral, read_numeral
from core.engine.parse.open_verbs import open_verbs, verb_of
from core.engine.parse.productions import literal
from core.engine.parse.slips import without_slips
from core.engine.parse.unit_words import settle_units
from core.engine.parse.words import Word, sentences

Value = str | Number
Entry = tuple[str, Value]  # a terminal, and a token's value as that terminal

# The 500 of "2, 500". It is a number of its own only where a rule expects a list of numbers.
LISTED_NUMBER = "LISTED_NUMBER"
DOUBTFUL_SEPARATOR = "this mark may or may not separate thousands"

# The terminals of small talk, which the reader gives. `scenes.md` says what each stands on.
TALK, TALK_VERB, TALK_NOUN, TALK_QUALITY = "TALK", "TALK_VERB", "TALK_NOUN", "TALK_QUALITY"
TALK_FIRST, TALK_MIDDLE, TALK_LAST = "TALK_FIRST", "TALK_MIDDLE", "TALK_LAST"
TALK_LEAD = "TALK_LEAD"
TALK_TERMINALS = (
    *(TALK, TALK_VERB, TALK_NOUN, TALK_QUALITY, TALK_LEAD),
    *(TALK_FIRST, TALK_MIDDLE, TALK_LAST),
)

# The terminals whose values are numbers.
NUMBER_TERMINALS = frozenset(
    {"NUMBER", "PLAIN_NUMBER", "FRACTION", "HALF", "TWICE", "MULTIPLIER", "ZERO"}
    | {"RANK", "CLOCK", "DIAL", LISTED_NUMBER}
)
# A rule may use these, though no page lists a word under them.
TOKENIZER_TERMINALS = NUMBER_TERMINALS.union(
    ("NAME", "PERSON", "BRAND", "ADJECTIVE", "QUALITY", "ORDINAL", "LETTER", "CURRENCY"),
    TALK_TERMINALS,
)

_ORDINAL = re.compile(r"[0-9]+ (st|nd|rd|th)  # 21st", re.VERBOSE)
_LETTER = re.compile(r". [0-9]*  # k, e3", re.VERBOSE)
_RARE_PARTS = re.compile(r"[a-z]+ (een|ie|red|and|ion) ths?  # sixteenths, hundredth", re.VERBOSE)
_POINTED_THOUSANDS = re.compile(r"[1-9][0-9]{0,2} \.000  # 2.000", re.VERBOSE)
_SPACED_THOUSANDS = re.compile(r"[0-9]{1,3} [ ],[ ] [0-9]{3}  # 2 , 500", re.VERBOSE)
_AMOUNT_WORDS = (*sorted(NUMBER_WORDS), "dozen", "more", "fewer", "less", "percent")
_ONLY_A_NOUN = frozenset({"NOUN", "NOUNS", "MODIFIER", "LABELLED", "SUBSTANCE"})
_FORMS = ("BASE", "PRESENT", "PAST", "PARTICIPLE", "GERUND")
_AFTER_BEFORE = frozenset({"GERUND", "NOUN", "DETERMINER", "POSSESSIVE"})  # it is then no adverb
_NONE_WORDS = ("no", "none")
_SCALING_VERBS = {"double": "2", "triple": "3", "quadruple": "4", "halve": "1/2"}


class Token(NamedTuple):
    """A word of a sentence, or several that make one number, name or unit."""

    text: str
    start: int
    end: int
    values: Mapping[str, tuple[Value, ...]]  # as each terminal that it can be
    terminals: tuple[str, ...]  # those of them that some rule uses: all that the parser sees
    word: str = ""  # by which a rule may quote it

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


Lexeme = tuple[Mapping[str, tuple[Value, ...]], tuple[str, ...], str]  # a token's last fields


class Vocabulary:
    """What words can be to one grammar, as far as that does not depend on their neighbours."""

    def __init__(self, lexicon: Lexicon, symbols: Set[str]) -> None:
        self.lexicon = lexicon
        self.symbols = symbols  # of the grammar's rules
        self.unit_openings = {unit.split()[0] for unit in lexicon.units.by_word if " " in unit}
        self.settled = lru_cache(REMEMBERED_WORDS)(self._settled)
        self.as_preposition = lru_cache(self._as_preposition)

    def lexeme(self, entries: Iterable[Entry], word: str = "") -> Lexeme:
        """Group entries by terminal. If the grammar quotes `word`, it can be that literal too."""
        values: dict[str, tuple[Value, ...]] = {}
        for terminal, value in entries:
            values[terminal] = (*values.get(terminal, ()), value)
        return self._with_literal(values, "" if "PERSON" in values else word)

    def adopted(self, tokens: list[Token]) -> list[Token]:
        """Return tokens that were made for other rules with the same lexicon, as these see them."""
        found = []
        for text, start, end, values, _, word in tokens:
            own = dict(values)
            own.pop(literal(word), None)
            found.append(Token(text, start, end, *self._with_literal(own, word)))
        return found

    def _with_literal(self, values: dict[str, tuple[Value, ...]], word: str) -> Lexeme:
        if (quoted := literal(word)) in self.symbols:
            values[quoted] = ("",)
        return values, tuple(filter(self.symbols.__contains__, values)), word

    def _as_preposition(self, word: str) -> Lexeme:
        entries = self.lexicon.look_up(word)
        return self.lexeme((e for e in entries if e[0] not in ("PARTICLE", "ADVERB")), word)

    def _settled(self, word: str) -> Lexeme | None:
        """Return the lexeme of a word in lower case, or None if its neighbours matter."""
        lexicon = self.lexicon
        if word in lexicon.genders or word in self.unit_openings or word in _NONE_WORDS:
            return None
        if len(word) == 1 and word.isalpha() or word in RANKS or word in OPENINGS:
            return None
        if entries := lexicon.look_up(word):
            is_doubtful = _is_only_a_verb(entries) or any(_is_scaling(t) for t, _ in entries)
        else:
            is_doubtful = lexicon.is_open and word not in lexicon.reserved
        return None if is_doubtful or may_start_numeral(word) else self.lexeme(entries, word)


def check_length(text: str) -> None:
    """Refuse a text that is too long."""
    if len(text) > limits.TEXT_CHARACTERS:
        message = f"the text is longer than {limits.TEXT_CHARACTERS:,} characters"
        raise RefusalError(Code.TOO_LARGE, message, Span(0, len(text)))


def tokenize(text: str, vocabulary: Vocabulary) -> list[list[Token]]:
    """Return the tokens of each sentence. Raise RefusalError for text that is past a limit."""
    check_length(text)
    split = sentences(text, vocabulary.lexicon)
    if len(split) > limits.TEXT_SENTENCES:
        message = f"the text has more than {limits.TEXT_SENTENCES:,} sentences"
        raise RefusalError(Code.TOO_LARGE, message, Span(0, len(text)))
    for words in split:
        _check_size(words)
    split = without_slips(split, vocabulary.lexicon)
    settle_units(split, vocabulary.lexicon)
    names = Names(vocabulary.lexicon, split)
    style = style_of(text)
    verbs = open_verbs(split, vocabulary.lexicon)
    tokenized = [_tokens(words, names, vocabulary, style) for words in split]
    if not verbs:
        return tokenized
    return [[_as_verb(token, verbs, vocabulary) for token in tokens] for tokens in tokenized]


def _as_verb(token: Token, verbs: Mapping[str, Iterable[Entry]], vocabulary: Vocabulary) -> Token:
    """Let a token also be a form of one of the text's unlisted verbs."""
    if token.text not in verbs:
        return token
    entries = [(terminal, v) for terminal, values in token.values.items() for v in values]
    values, terminals, _ = vocabulary.lexeme(dict.fromkeys([*entries, *verbs[token.text]]))
    return token._replace(values=values, terminals=terminals)


def _check_size(words: list[Word]) -> None:
    """Refuse a sentence of too many words, or with too long a word."""
    if len(words) > limits.SENTENCE_TOKENS:
        message = f"this sentence is longer than {limits.SENTENCE_TOKENS} words"
        raise RefusalError(Code.TOO_LARGE, message, Span(words[0].start, words[-1].end))
    if words[-1].end - words[0].start > limits.NUMBER_DIGITS:
        for word in words:
            if len(word.text) > limits.NUMBER_DIGITS:
                message = f"this is longer than {limits.NUMBER_DIGITS:,} characters"
                raise RefusalError(Code.TOO_LARGE, message, word.span)


def _tokens(words: list[Word], names: Names, vocabulary: Vocabulary, style: Style) -> list[Token]:
    """Return the tokens of one sentence."""
    lexicon, tokens, position = vocabulary.lexicon, list[Token](), 0
    lowers = [word.lower for word in words]
    while position < len(words):
        word, length = words[position], 1
        text, lexeme = word.text, vocabulary.settled(word.lower)
        has_capitals = text != word.lower
        is_counted = bool(tokens) and "NUMBER" in tokens[-1].values
        if text in lexicon.units.signs:
            lexeme = vocabulary.lexeme([("CURRENCY", lexicon.units.signs[text].singular)], text)
        elif has_capitals and _is_miscased(word, lexicon):
            lexeme = vocabulary.lexeme(())
        elif lexeme is None and (time := read_time(lowers, position, style)):
            length, span = time.length, Span(word.start, words[position + time.length - 1].end)
            entry = "CLOCK" if time.is_half_known else "DIAL", Number(Fraction(time.minutes), span)
            text = " ".join([each.text for each in words[position : position + length]])
            lexeme = vocabulary.lexeme([entry, *lexicon.listed.get(text.lower(), ())])
        elif (
            lexeme is None
            or has_capitals
            and names.is_name(word, position)
            or names.is_lettered(words, position)
        ):
            length, entries = _entries(words, lowers, position, names, vocabulary)
            if length == 1 and not (is_counted and word.lower in lexicon.units.by_word):
                entries = [*entries, *_as_symbol(word), *_as_rank(word)]
            lexeme = vocabulary.lexeme(entries, word.lower if length == 1 else "")
            text = " ".join([each.text for each in words[position : position + length]])
        following = words[position + 1].text if position + 1 < len(words) else ""
        lexeme = _in_context(word, lexeme, tokens, following, vocabulary) if tokens else lexeme
        position += length
        tokens.append(Token(text, word.start, words[position - 1].end, *lexeme))
    return tokens


def _in_context(
    word: Word, lexeme: Lexeme, earlier: list[Token], following: str, vocabulary: Vocabulary
) -> Lexeme:
    """Return a word's lexeme, with what its neighbours add to it or rule out."""
    lexicon, last, values = vocabulary.lexicon, earlier[-1], lexeme[0]
    if "NUMBER" in last.values and _may_scale(word, last, lexicon):
        is_attached = last.end == word.start  # the x of "3x" is no sign of multiplying
        return vocabulary.lexeme(_as_symbol(word), "" if is_attached else word.lower)
    if word.lower == "as" and following in ("many", "much"):
        return vocabulary.lexeme((), word.lower)  # it is no conjunction and no preposition
    if word.lower == "before" and not _AFTER_BEFORE.isdisjoint(lexicon.terminals(following)):
        return vocabulary.as_preposition(word.lower)
    if word.is_hyphenated and "MODIFIER" in values and "NOUN" in values:  # "the 5-seat cars"
        entries = (entry for entry in lexicon.look_up(word.lower) if entry[0] != "MODIFIER")
        return vocabulary.lexeme(entries, word.lower)
    if "PARTICLE" in values and _is_a_preposition(word.lower, earlier, lexicon):
        return vocabulary.as_preposition(word.lower)
    is_plural = "NOUNS" in values and "UNIT" not in values and "MODIFIER" not in values
    if is_plural and _describes(noun := str(values["NOUNS"][0]), last, following, lexicon):
        return vocabulary.lexeme([*lexicon.look_up(word.lower), ("MODIFIER", noun)], word.lower)
    return lexeme


def _describes(noun: str, before: Token, following: str, lexicon: Lexicon) -> bool:
    """Say whether a plural modifies the next word: "10 graphics cards", "the girls team"."""
    if not following or not (after := lexicon.terminals(following)) <= _ONLY_A_NOUN:
        return False
    if "NUMBER" in before.values:  # but not "gave 5 friends cookies"
        return "NOUNS" in after and not lexicon.nouns.is_animate(noun)
    return "DETERMINER" in before.values and not after.isdisjoint(("NOUN", "NOUNS"))


def _is_a_preposition(word: str, earlier: list[Token], lexicon: Lexicon) -> bool:
    """Say whether "in" or "on" can be no particle, since no verb before it takes that one."""
    verbs = (token.values[form][0] for token in earlier for form in _FORMS if form in token.values)
    return word in ("in", "on") and all(f"{v} {word}" not in lexicon.verbs.senses for v in verbs)


def _as_symbol(word: Word) -> list[Entry]:
    """Return the entry of a single letter, which may stand for an unknown."""
    return [("LETTER", word.text)] if len(word.text) == 1 and word.text.isalpha() else []


def _as_rank(word: Word) -> list[Entry]:
    """Return the entry of an ordinal as the number of its place: 10 for "10th" or "tenth"."""
    rank = int(word.lower[:-2]) if _ORDINAL.fullmatch(word.lower) else RANKS.get(word.lower)
    return [("RANK", Number(Fraction(rank), word.span))] if rank else []


def _is_miscased(word: Word, lexicon: Lexicon) -> bool:
    """Say whether a unit's symbol has the capitals of another: "Mg" is not "mg"."""
    cased = lexicon.units.systems["cased"]
    return len(word.text) > 1 and word.lower in cased and word.text not in cased


def _may_scale(word: Word, number: Token, lexicon: Lexicon) -> bool:
    """Say whether a word may change the number before it, as in "3 trillion", "5k" and "2e3"."""
    lower, members = word.lower, lexicon.nouns.members
    if lower in members("scales_a_number") or _RARE_PARTS.fullmatch(lower):
        return True
    if lower in lexicon.listed:
        return False
    if not lower[0].isalpha():
        return lower[0] in "'\"" and lower[1:-1] in NUMBER_WORDS
    if number.end == word.start:  # "3pens" only lacks its space
        return len(lower) < 3 or not lexicon.look_up(lower)
    return bool(_LETTER.fullmatch(lower)) and lower not in members("names_a_sort")


def _entries(
    words: list[Word], lowers: list[str], position: int, names: Names, vocabulary: Vocabulary
) -> tuple[int, Iterable[Entry]]:
    """Return how many words the token at a position takes, and its entries in that context."""
    word, lexicon = words[position], vocabulary.lexicon
    lower, before = word.lower, words[position - 1].lower if position else ""
    if lower in vocabulary.unit_openings and position + 1 < len(words):
        pair = f"{lower} {words[position + 1].lower}"
        if pair in lexicon.units.by_word:
            return 2, lexicon.look_up(pair)
    if before == "nearest" and lower in ("hundred", "thousand", "million", "billion"):
        step = read_numeral(["one", *lowers[position:]], 0)
        assert step
        return _number_entries(step._replace(length=step.length - 1), words, position, lexicon)
    if numeral := may_start_numeral(lower) and read_numeral(lowers, position):
        return _number_entries(numeral, words, position, lexicon)
    if names.is_name(word, position) or names.is_lettered(words, position):
        return names.read(words, position)
    if _ORDINAL.fullmatch(lower):
        return 1, [("ORDINAL", lower), *lexicon.listed.get(lower, ())]
    if len(lower) > 2 and lower[0] in "'\"" and lower[-1] == lower[0]:
        title = word.text[1:-1].strip()
        return 1, [("NAME", title.title()), ("BRAND", title.lower())]
    if names.is_name_in_lower_case(word):
        return names.read(words, position)
    found = _listed(word, lexicon)
    if found and before in ("'s", "a", "the") and _is_only_a_verb(found):
        return 1, [*found, ("MODIFIER", lower)]  # "a bake sale"
    if found or lower in lexicon.reserved or not lexicon.is_open:
        return 1, found
    if word.text.isupper():
        return 1, [("MODIFIER", lower), ("NOUN", lower)]  # "40 DS games"
    return 1, _unlisted(lower, before, names, lexicon)


def _number_entries(
    numeral: Numeral, words: list[Word], position: int, lexicon: Lexicon
) -> tuple[int, Iterable[Entry]]:
    """Do what `_entries` does, for a numeral. Refuse one that people read in two ways."""
    word, before = words[position], words[position - 1].lower if position else ""
    if _POINTED_THOUSANDS.fullmatch(word.text):
        raise ambiguous(DOUBTFUL_SEPARATOR, word.span)
    if word.lower == "half" and before in ("first", "second"):
        return 1, [("NOUN", word.lower)]
    number = Number(numeral.value, Span(word.start, words[position + numeral.length - 1].end))
    if numeral.value.denominator > 1 and numeral.value > 10**6 and numeral.length > 3:
        raise ambiguous("the fraction may be of one, or of a million", number.span)
    if before == "," and _may_be_thousands(words, position, lexicon):
        return numeral.length, [(LISTED_NUMBER, number)]
    verbs = [entry for entry in _listed(word, lexicon) if _is_scaling(entry[0])]  # "double"
    return numeral.length, verbs + [(terminal, number) for terminal in numeral.terminals]


def _may_be_thousands(words: list[Word], position: int, lexicon: Lexicon) -> bool:
    """Say whether a comma may separate thousands, as in "2, 500" but not "on day 2, 100 came"."""
    run = words[max(position - 2, 0) : position + 1]
    label = words[position - 3].lower if position > 2 else ""
    is_labelled = lexicon.nouns.in_class(label, "labelled") or lexicon.nouns.is_a(label, "month")
    return bool(_SPACED_THOUSANDS.fullmatch(" ".join(w.text for w in run))) and not is_labelled


def _listed(word: Word, lexicon: Lexicon) -> list[Entry]:
    """Return the lexicon's entries, with a number as the value of a word that stands for one."""
    plain, numeric = list[Entry](), list[Entry]()
    for terminal, value in lexicon.look_up(word.lower):
        if value in _SCALING_VERBS and _is_scaling(terminal):
            numeric.append((terminal, Number(Fraction(_SCALING_VERBS[value]), word.span)))
        else:
            plain.append((terminal, value))
    if word.lower in _NONE_WORDS:
        numeric.append(("ZERO", Number(Fraction(0), word.span)))
    return plain + numeric


def _unlisted(word: str, before: str, names: Names, lexicon: Lexicon) -> list[Entry]:
    """Return the entries of a word in no table, which may be a noun where a noun belongs."""
    flags, members = lexicon.nouns.dictionary.flags, lexicon.nouns.members
    stem = re.sub("(?<=[sxh])es$|s$", "", re.sub("ies$", "y", word))
    expected = before in members("before_a_noun")
    is_known = (flags(word) or flags(stem)) and word not in names.counted
    if is_known or not word[0].isalpha() or _is_inflected(word, lexicon):
        return [("MODIFIER", word)] if flags(word) == "V" and (expected or before == "'s") else []
    if "-" in word and lexicon.reserved.intersection(word.split("-")).difference(
        members("in_a_compound")
    ):
        return []
    if stem != word and len(word) > 2 and not word.endswith(("ss", "is", "us")):
        return [("NOUNS", word[:-1] if lexicon.units.plural(stem) != word else stem)]
    if word in names.counted and get_close_matches(word, _AMOUNT_WORDS, n=1, cutoff=0.8):
        return [("NOUN", word)]  # as a modifier it would be dropped: "3 thousnd pens"
    introduced = expected or word in names.counted or word in names.products or flags(before)
    return [("MODIFIER", word), ("NOUN", word)] if introduced or not word.isalpha() else []


def _is_inflected(word: str, lexicon: Lexicon) -> bool:
    """Say whether an unlisted word looks like an adverb, or like a form of a verb."""
    is_gerund = word.endswith("ing") and verb_of(word, lexicon) is not None
    return "-" not in word and (is_gerund or word.endswith(("ly", "ed")))


def _is_only_a_verb(entries: Iterable[Entry]) -> bool:
    return all(terminal.endswith(("BASE", "PLURAL")) for terminal, _ in entries)


def _is_scaling(terminal: str) -> bool:
    return terminal.startswith("SCALE_")
