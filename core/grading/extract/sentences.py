"""Splits prose into sentences and clauses, and finds the values in them.

A clause is reduced to a sketch: its words in lower case, with # for each value and § for each
letter that only names something. "So $x$ isn't 2 + 3 cm" becomes "so § is not #".
"""

import re
from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from core.common.numerals import CARDINALS, SCALES, SIGNS, denominator
from core.expr.notation import load_notation
from core.grading.vocabulary import CUES, MODIFIERS, PLAIN_WORDS, REFERENCES, is_unit, unit_spelling

# Mathematics between delimiters.
_DELIMITED = r"""
    \$\$ [^$]{1,2000}+ \$\$
  | \\\[ (?: [^\\]++ | \\[^][] | (?<=\\\\)\[ ){1,2000}+ \\\]
  | \\\( (?: [^\\]++ | \\[^()] ){1,2000}+ \\\)
    # The sign of a price, as in "$5 each", opens nothing.
  | (?<!\\) \$ (?![0-9][0-9,.]*+[ ][a-z]{2}) (?: [^$\\\n]++ | \\. ){1,2000}+ \$ (?![0-9])
  | \\begin\{ (?P<setting>[a-z*]{1,12}) \}
    (?: [^\\]++ | \\(?!begin\{(?P=setting)\}) ){0,2000}? \\end\{(?P=setting)\}
"""
_WORD = r"""
    (?i: [ap]\.m\.? | i\.e\.? | e\.g\.? | q\.e\.d | (?:sq|approx|Mrs?|Dr|Rs|vs)\. ) (?!\w)
    # Letters that are not the start of a formula, as those of x^2, f(x) and y' = 1 are.
  | [^\W\d_]++ (?:[-'’][^\W\d_]++)*+ (?! [\d^=+<>/\\(] | _[\w{] | \*+[\w(] | '[ (=]*[=(] )
  | [A-Za-z]{3,}+ / [A-Za-z]{2,}+           # and/or
  | [0-9]++ - (?!ish) [a-z]{3,}+            # 3-digit
  | (?<=[$)]) (?: -[a-z]{2,} | th | '?s ) \b  # the end of $x$-axis
  | [✓✔✅] | (?<!\S) @ (?!\S)
"""
# Markdown and quotation marks, which are skipped.
_MARKUP = r"""
    (?<![\w)}]) [*_`"“”]++ (?![ ][\d(])  |  [*_`"“”]++ (?! [\w(\\] | [ ][\d(] )  |  [*_]{2} (?=[ ])
    # A heading, a bullet, a rule or the number of an item.
  | (?<![^\n]) [ ]*+ (?: [#>•]++ | [-*](?=[ ]) | -{3,} | [0-9]{1,2}[.)](?=[ ]\D) )
"""
# Mathematics without delimiters, as far as the next space or punctuation.
_BARE = r"""
    (?: \\text(?:bf)?\{[^{}]{0,80}\} | \\[,;:! ] | [^\s,;:.!?()*_`"“”。，；：—]
      | [,:.](?=[0-9]) | (?<=[0-9]) (?: !(?![\s*]*\Z) | \.\.\. ) | \*\*?(?=[\w(-]) | _(?=[\w{]) )++
  | [*_]
"""
_TOKEN = re.compile(
    rf"""
    (?P<delimited> {_DELIMITED} ) | (?P<word> {_WORD} )
  | (?P<stop> \.\.\. | … | [.!?。！？]++ (?![0-9]) | \n )
  | (?P<comma> [,;:，；：—❌✗✘] | (?<=\s) [–-] (?=[ ][A-Za-z][A-Za-z]+[ ,.]) )
  | (?P<bracket> [()] ) | (?P<markup> {_MARKUP} ) | (?P<bare> {_BARE} )
    """,
    re.VERBOSE | re.DOTALL,
)
_MATHEMATICAL = re.compile(r"[0-9\\$=+^<>/|*π√∞±×÷−≤≥≈≠¼-¾²³°%\[\]{}_-]")
_OPERATOR = re.compile(r"[-+*/=<>≤≥≈≠×÷−·^]=?")
_NAME = re.compile(
    r"""
    (?: \$ | \\\( )? [ ]? (?: \\(?:angle|triangle)[ ] )?
    (?: [A-Za-z] | [A-Z]{2,4} | \\(?!pi|infty)[a-z]+ )      # x, ABC or \theta
    (?:_\w)? (?:\([a-z]\))? [ ]?[.,]? (?: \$ | \\\) )?      # as in $f_1(x)$
  | \([A-Za-z]\) | [A-E]\)                                  # a choice
    """,
    re.VERBOSE,
)
_FINAL_MARK = re.compile(r"([.,])(?:\s|\\[])]|\$|\\end\{[a-z*]+\})*\Z")  # the "." of "$x = 2.$"
_PROSE_IN_BRACKETS = re.compile(
    r"""
    \( (?: [^()$\\] | \$[^$]{0,200}\$ | \\\([^()]{0,200}\\\) ){0,200}?    # "($x$ is odd"
    \b (?!sin|cos|tan|log|sqrt|exp|mod) (?: [A-Za-z]{3} | (?:or|is|no)[ ] )
    """,
    re.VERBOSE,
)
# The mark that ends a proof, such as "$\blacksquare$".
_ORNAMENT = re.compile(r"(?:\$|\\\()? ?\\(?:blacksquare|square|Box|qed|quad|bullet) ?(?:\$|\\\))?")
_CONTRACTIONS = {
    "can't": "can not", "cannot": "can not", "won't": "will not", "let's": "let us", "n't": " not",
    "'m": " am", "'re": " are", "'ve": " have", "'ll": " will", "'d": " would", "'s": " is",
    "✔": "✓", "✅": "✓",
}  # fmt: skip
_CONTRACTION = re.compile(
    r"""
    can't | cannot | won't | let's | n't | '(?:m|re|ve|ll|d)$ | [✔✅]
  | (?: (?<=^it) | (?<=hat) | (?<=ere) | (?<=he) | (?<=thing) ) 's      # "that's", but not "Bo's"
    """,
    re.VERBOSE,
)
# "One" is a number between these: in "she has one left", but not in "it is one of them".
_BEFORE_ONE = re.compile(r"is|are|be|was|equals|has|have|gets?|only|exactly|just|:|")
_AFTER_ONE = re.compile(r"[ -](?:of|way|more)\b| \w+ (?!left|in |per |each)\w")
# Each token is given a letter, so that a value can be found as a pattern of them.
_AMOUNT = r"(?:l{0,20}+[vo](?:[vol]|(?<=[vl])u{1,9}+[vo])*+|n++(?:[j,]?a?n++)*+)u*+"
_ITEMS = rf"(?:,{_AMOUNT}){{0,40}}"  # a longer list is split, so that time stays linear
_VALUE = re.compile(rf"{_AMOUNT}(?:{_ITEMS},?j{_AMOUNT})*+(?:{_ITEMS}(?=\.|\Z))?|l")
_NEW_CLAUSE = frozenset(
    {"but", "so", "because", "since", "which", "although", "though", "however", "while"}
    | {"whereas", "unless", "namely", "when", "where"}
)
_NOTABLE = _NEW_CLAUSE | {"cannot"}
_LEADING_ON = frozenset({"and", "or", "of", "in", "for", "from", "to"})  # as in "of which"
# After "and", one of these starts a new clause.
_SUBJECTS = frozenset(
    {"the", "it", "this", "that", "we", "i", "he", "she", "they", "there", "so", "then", "thus"}
    | {"hence", "therefore"}
)


class _Kind(StrEnum):
    """The kinds of token. Each value is its letter in the pattern `_VALUE`."""

    WORD = "w"
    ARTICLE = "a"
    LETTER = "l"
    UNIT = "u"
    NUMBER_WORD = "n"
    JOINER = "j"
    FORMULA = "v"
    OPERATOR = "o"
    COMMA = ","
    BREAK = ":"  # between clauses
    STOP = "."


class _Token(NamedTuple):
    kind: _Kind
    text: str
    start: int
    end: int


class Excerpt(NamedTuple):
    """An answer or a value as it is to be read, and where it stands in the text."""

    text: str
    start: int
    end: int


class Clause(NamedTuple):
    """A clause, reduced to what the cues of stance.toml are matched against."""

    sketch: str
    body: str  # the sketch without the connectives that open it
    values: tuple[Excerpt, ...]  # one for each # and §
    start: int
    mark: str  # the punctuation before it


class Sentence(NamedTuple):
    """A sentence's clauses, and where it stands in the text."""

    clauses: tuple[Clause, ...]
    start: int
    end: int
    stop: str  # the punctuation that ends it, if any does


def without_opening(sketch: str) -> str:
    """Drop the connectives, such as "so" and "therefore", from the start of a sketch."""
    opening = CUES.opening.search(sketch)
    return sketch[opening.end() :] if opening else sketch


def sentences(text: str, start: int = 0, end: int | None = None) -> Iterator[Sentence]:
    """Yield the sentences of a stretch of text. None ends inside mathematics."""
    held: list[_Token] = []
    for token in _tokens(text, start, len(text) if end is None else end):
        if token.kind is not _Kind.STOP:
            held.append(token)
        elif token.text == "\n" and held and _runs_on(held[-1], text, token.end):
            continue
        elif held:
            if clauses := _clauses(text, held):
                yield Sentence(clauses, held[0].start, token.end, token.text)
            held = []
    if held and (clauses := _clauses(text, held)):
        yield Sentence(clauses, held[0].start, held[-1].end, "")


def _runs_on(last: _Token, text: str, at: int) -> bool:
    """Tell whether a sentence goes on past the end of a line."""
    if last.kind in (_Kind.COMMA, _Kind.OPERATOR, _Kind.JOINER) or last.text == ":":
        return True
    ahead = text[at : at + 20].lstrip()
    if last.kind is _Kind.WORD and last.text.islower():
        return ahead.startswith(("$", "\\")) or ahead[:1].islower()
    return ahead.startswith(("+ ", "= ", "or ")) or (ahead[:2].isalpha() and ahead[:2].islower())


def _tokens(text: str, start: int, end: int) -> Iterator[_Token]:
    """Yield the tokens of a stretch of text. A comma inside mathematical brackets is no break."""
    brackets: list[bool] = []  # whether each open one holds prose
    squares = 0  # open square brackets, as of [2, 5)
    before = ""
    for found in _TOKEN.finditer(text, start, end):
        piece, group, (first, last) = found[0], found.lastgroup, found.span()
        kind = _Kind.FORMULA
        if group == "word":
            after = text[last : last + 20]
            kind = _Kind.WORD if _is_plain(piece) else _word_kind(piece, before, after)
        elif group == "markup" or ("\\" in piece[:3] and _ORNAMENT.fullmatch(piece)):
            continue
        elif group == "delimited" and (mark := _FINAL_MARK.search(piece[-40:])):
            yield _Token(kind, piece, first, last)
            kind, piece, first = _Kind(mark[1]), mark[1], last
        elif group == "stop":
            kind, squares, brackets = _Kind.STOP, 0, [held for held in brackets if held]
        elif group == "comma" and not (squares or brackets[-1:] == [False]):
            kind = _Kind.COMMA if piece == "," else _Kind.BREAK
        elif piece == "(":
            is_apart = first == start or not text[first - 1].isalnum()
            brackets.append(is_apart and bool(_PROSE_IN_BRACKETS.match(text, first)))
            kind = _Kind.BREAK if brackets[-1] else kind
        elif piece == ")":
            is_prose = brackets.pop() if brackets else not (squares or before.isupper())
            kind, squares = _Kind.BREAK if is_prose else kind, 0
        elif group == "bare":
            squares = max(squares + piece.count("[") - piece.count("]"), 0)
            if piece.endswith("]") and brackets[-1:] == [False] and "[" not in piece:
                brackets.pop()
            if _OPERATOR.fullmatch(piece):
                kind = _Kind.OPERATOR
            elif before.lower() in REFERENCES and piece.isdigit():
                kind = _Kind.WORD
            elif not (_MATHEMATICAL.search(piece) or piece.rstrip("'").isalpha()):
                continue
        before = piece
        yield _Token(kind, piece, first, last)


@lru_cache(maxsize=4096)
def _is_plain(word: str) -> bool:
    """Tell whether a word is never part of a value, by trying it where it is likeliest to be."""
    places = (("two", " two"), ("is", " feet"), ("=", "."))
    return all(
        _word_kind(word, before, after) is _Kind.WORD for before, after in places
    ) and word not in ("negative", "minus", "one", "One")


def _word_kind(word: str, before: str, after: str) -> _Kind:
    """Classify a word, given the token before it and the text after it."""
    lowered = word.lower()
    if word in ("I", "@"):
        return _Kind.WORD
    if word in ("a", "A"):
        is_letter = _OPERATOR.fullmatch(before) or re.match(r" ?(?:[-+*/=).,]|is |or |\Z)", after)
        return _Kind.LETTER if is_letter else _Kind.ARTICLE
    if lowered in ("and", "or"):
        return _Kind.JOINER
    if len(word) == 1 and word.isascii():
        return _Kind.LETTER
    if word in load_notation().meanings and word not in PLAIN_WORDS:
        return _Kind.FORMULA
    if lowered in SCALES:
        return _Kind.NUMBER_WORD if before.isalpha() else _Kind.UNIT
    if _is_number_word(lowered, before.lower(), after):
        return _Kind.NUMBER_WORD
    if lowered in ("per", "square", "cubic", "sq", "sq."):
        unit = re.match(r" ([A-Za-z]+)", after + " ")
        leads_to_unit = unit and (unit[1] == "units" or unit_spelling(unit[1]))
        return _Kind.UNIT if leads_to_unit else _Kind.WORD
    if word == "in":
        return _Kind.UNIT if re.match(r"\.|\s*\Z", after) else _Kind.WORD
    is_label = is_unit(word) or lowered.replace(".", "") in MODIFIERS
    return _Kind.UNIT if is_label else _Kind.WORD


def _is_number_word(word: str, before: str, after: str) -> bool:
    """Tell whether a word in prose is part of a number. The "one" of "a hard one" is not."""
    first, _, second = word.partition("-")
    next_word = "".join(re.findall(r"^ ([a-z]+)", after))
    last = before.rpartition("-")[2]
    follows_number = last in CARDINALS or last in SCALES
    if word == "one" and not follows_number and before not in ("and", "point", *SIGNS):
        is_counted = bool(before or not next_word) and _BEFORE_ONE.fullmatch(before)
        return _is_scale_or_part(next_word) or bool(is_counted and not _AFTER_ONE.match(after))
    if first in CARDINALS:
        return not second or second in CARDINALS or _is_scale_or_part(second)
    if word == "point" or word in SIGNS:
        is_placed = follows_number if word == "point" else not follows_number
        return is_placed and next_word in CARDINALS
    return _is_scale_or_part(word) and (follows_number or (before == "a" and word == "half"))


def _is_scale_or_part(word: str) -> bool:
    """Tell whether a word is one such as "million" or "thirds"."""
    return word in SCALES or denominator(word) > 0


def _expand_contraction(word: str) -> str:
    word = word.replace("’", "'").rstrip(".")
    return _CONTRACTION.sub(lambda found: _CONTRACTIONS[found[0]], word)


def _clauses(text: str, tokens: list[_Token]) -> tuple[Clause, ...]:
    """Split the tokens of a sentence into clauses, and sketch each."""
    ends = {run.start(): run.end() for run in _VALUE.finditer("".join([t.kind for t in tokens]))}
    clauses: list[Clause] = []
    words: list[str] = []
    values: list[Excerpt] = []
    start, mark, at = tokens[0].start, "", 0
    while at < len(tokens):
        token, word = tokens[at], tokens[at].text.lower()
        if token.kind is _Kind.WORD and word.isalpha() and word not in _NOTABLE:
            words.append(word)
            at += 1
            continue
        following = tokens[at + 1].text.lower() if at + 1 < len(tokens) else ""
        is_mark = at not in ends and token.kind in (_Kind.COMMA, _Kind.BREAK)
        if word == ":" and words[-1:] in (["is"], ["are"], ["be"], ["get"]):
            at += 1
            continue
        opens = word in _NEW_CLAUSE or (word == "and" and following in _SUBJECTS)
        if is_mark or (opens and _LEADING_ON.isdisjoint(words[-1:])):
            if words:
                clauses.append(_clause(words, values, start, mark))
                mark = ""
            words, values, start, mark = [], [], token.start, token.text if is_mark else mark
        if at in ends:
            end = tokens[ends[at] - 1].end
            values.append(Excerpt(text[token.start : end], token.start, end))
            words.append("§" if _NAME.fullmatch(values[-1].text) else "#")
        elif word in "❌✗✘":
            words.append("wrong")
        elif not is_mark:
            words.append(word if word.isalpha() and word != "cannot" else _expand_contraction(word))
        at = ends.get(at, at + 1)
    if words:
        clauses.append(_clause(words, values, start, mark))
    return tuple(clauses)


def _clause(words: list[str], values: list[Excerpt], start: int, mark: str) -> Clause:
    sketch = " ".join(words)
    return Clause(sketch, without_opening(sketch), tuple(values), start, mark)
