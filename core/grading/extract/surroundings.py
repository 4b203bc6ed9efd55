r"""Finds the whole amount that a box is part of, as in -\boxed{7}/2 or \boxed{7} billion."""

import re
from collections.abc import Iterator

from core.common.numerals import SCALES
from core.grading.extract.sentences import Excerpt
from core.grading.vocabulary import ENGLISH, is_unit, unit_spelling

_REACH = 200  # characters on either side of the box
_SPACE = r"(?:[ \t~]|\\[,;:! ])"
_RELATION = r"[=≈<>≤≥≠∈⇒→]|\\(?:approx|equiv|[lg]eq?|neq?|in|to|sim|implies|iff|\w*arrow)(?![a-z])"
# What no formula reaches across.
_EDGE = re.compile(
    r"""
    # A delimiter, unless the arithmetic goes on outside it.
    (?<![-+*/^×÷][ ])(?<![-+*/^×÷]) (?:\$|\\[][()]) (?![ ]?[+/^×÷]|[ ]?[-−*][ ]?[0-9]|!\S)
  | \n(?![ ]*\+) | \\\\ | & | (?<![\w)}])\*\*|\*\*(?![\w(]) | ["“”`]
  | \\(?:text\w*|mathrm|mbox|begin|end|q?quad|[pb]?mod|tag|label|item|therefore)(?![a-z])
  | \\frac\{\\text
    # Punctuation, but not that of 0.5, 3:4 or 5!. The @ stands for the box.
  | (?<![0-9])\.(?![0-9]) | \.(?![0-9@]) | (?<!\\)[;?] | :(?![0-9@]) | (?<![0-9@]):
  | (?<!\\)!(?![$/]|\\[])])
  | (?!–[0-9@])[^\x00-\x7f−×÷·π√²³±∞≈≤≥≠∈⇒→]
    # A word.
  | (?<![\\A-Za-z])(?!(?:pi|ln|sin|cos|tan|log|sqrt)\b)[A-Za-z]{2,} | (?<=[A-Za-z])['’][a-z]+
    """,
    re.VERBOSE,
)
_PIECE = re.compile(rf"(?P<parts>{_RELATION}|,(?![0-9]{{3}}))|\\[A-Za-z]+|\\?.", re.DOTALL)
# What comes before and after a box that is plainly a whole side, as in "= \boxed{5}$."
_OPENS_SIDE = re.compile(
    rf"(?:[$=&\n]|(?<!\\),|\\[(\[]|(?<![\\a-z])[a-z']{{2,9}} |\s\([a-h]\) |\A){_SPACE}{{0,9}}\Z"
)
_ENDS_SIDE = re.compile(rf"{_SPACE}*+[.,]?(?:\$\$?|\\[])]|\n\\end|\Z)(?![ ]?[-−+*/^×÷!])")
_LAYOUT = re.compile(
    rf"""
    {_SPACE} | \s | \$ | \\[][()] | [{{}}]
  | \\(?: left | right | displaystyle | [Ll]arge | math(?:bf|sf) | boldsymbol | bm | underline
        | (?:text)?color\{{\w+\}} )
  | \A[ #>•]*[*•][ ] | \A\#+ | \A[ ]*(?:\(?[a-h]|[0-9])\)[ ]     # a bullet, a heading or "(a) "
    """,
    re.VERBOSE,
)
_PLAIN = re.compile(r"[0-9][0-9.,]*(?: \\text\{[^{}]*\})?")
# The "negative" of "negative \boxed{6}".
_SIGN_WORD = re.compile(r"(?:\bnegative|(?:\bis|=|\A) ?minus)[\s}$]*(?:\\[(\[]\s*)?\Z", re.I)
_UNIT_SIGN = re.compile(r"\^ ?\{?\\circ\}?|\\?%|°")
_TYPOGRAPHY = re.compile(
    r"""
    \\(?:begin|end)\{[a-z*]+\} | \\(?:text|mathrm|mbox|textbf|q?quad)\b | \\[][(),;:! \\] | [$*&~]
    # The braces of \text{ or }, but not those of \frac{1}{2}.
  | (?<![\w}])\{ | (?<=[\s,])\} | (?<=\\text)\{ | (?<=\\mbox)\{ | (?<=and|.or)\}
    """,
    re.VERBOSE,
)
# "km/h", "cm^2" or "%".
_UNIT = re.compile(r"(?:\^\{?\\circ\}?|\\?%|°|[A-Za-z]+(?:\^\{?[23]\}?|/[a-z]+|[²³])?)")
_NEXT_WORD = re.compile(r"(?:[ $}~]|\\[]),; ]|\\text ?\{)*+([万亿]|[^\W\d]+)")
_MONOMIAL = re.compile(r"(?: ?[a-z](?:\^\{?[0-9]+\}?)?)+ *")  # "x^3 y"


def prose(text: str) -> str:
    """Return the words of a short stretch of text, without its delimiters and spacing."""
    return " ".join(_TYPOGRAPHY.sub(" ", text).split())


def whole_amount(text: str, box: Excerpt, earliest: int = 0) -> Excerpt:
    """Return the box with what belongs to its value. Nothing before `earliest` is looked at."""
    before = text[max(box.start - _REACH, earliest) : box.start]
    after = text[box.end : box.end + _REACH]
    amount = box
    if not (
        _OPENS_SIDE.search(before[-12:]) and _ENDS_SIDE.match(after) and "-$" not in before[-3:]
    ):
        amount = _in_formula(box, before, after)
    before = before[: len(before) - (box.start - amount.start)]
    if sign := _SIGN_WORD.search(before[-24:]):
        amount = Excerpt(f"-{_parenthesise(amount.text)}", amount.start - len(sign[0]), amount.end)
    return _with_magnitude(amount, text[amount.end : amount.end + 40])


def _in_formula(box: Excerpt, before: str, after: str) -> Excerpt:
    """Return the side of an equation that holds the box."""
    left = before[max((edge.end() for edge in _EDGE.finditer(before + "@")), default=0) :]
    edge = _EDGE.search("@" + after)
    right = after[: edge.start() - 1] if edge else after
    cuts = [*_cuts(f"{left}@{right}")]
    start = max((end for _, end in cuts if end <= len(left)), default=0)
    end = min((at for at, _ in cuts if at > len(left)), default=len(left) + len(right) + 1)
    working, left, right = left[:start], left[start:], right[: end - len(left) - 1]
    right = re.sub(r"(?:[ $~]|\\[]) ,;])*(?: [-–] *| [Aa] | I )?\Z", "", right)
    if box.text.startswith("\\text") and re.fullmatch(r"\\text\w*\{ ?\(?[A-E]\)? ?\}", box.text):
        return box  # a choice, before its value
    is_bullet = not working and re.search(r"(?:\A|\n|[Aa]nswer\W*) *[-–] \Z", before)
    is_bare = bool(is_bullet) or not _LAYOUT.sub("", left)
    if is_bare and (_UNIT_SIGN.match(right.lstrip(" \\,")) or _is_label(right)):
        return box
    if is_bare and not _LAYOUT.sub("", right):
        return box
    if is_bare and _is_coefficient(right, before, working):
        return Excerpt(box.text, box.start, box.end + len(right))
    inner = box.text if _is_enclosed(left, right) else _parenthesise(box.text)
    whole = re.sub(r"\$|\\[][()]|\A *[*•] ", "", left).lstrip(" ") + inner
    whole += re.sub(r"\$|\\[][()]", "", right)
    return Excerpt(whole.strip(), box.start - len(left), box.end + len(right))


def _cuts(formula: str) -> Iterator[tuple[int, int]]:
    """Yield the places of unpaired brackets, and of relations and commas outside all pairs."""
    opened: list[list[tuple[int, int]]] = [[]]
    for piece in _PIECE.finditer(formula):
        if piece[0] in ("(", "[", "{", r"\{"):
            opened.append([piece.span()])
        elif piece[0] in (")", "]", "}", r"\}") and len(opened) > 1:
            opened.pop()
        elif piece["parts"] or piece[0] in (")", "]", "}", r"\}"):
            opened[-1].append(piece.span())
    for cuts in opened:
        yield from cuts


def _is_label(right: str) -> bool:
    r"""Tell whether what follows is a unit of one letter, as in "\boxed{5} m"."""
    return right.startswith(" ") and bool(unit_spelling(right.split("/")[0].strip()))


def _is_coefficient(right: str, before: str, working: str) -> bool:
    r"""Tell whether a box marks the coefficient of a term: 2x^3 + 3x^3 = \boxed{5}x^3."""
    letters = set(re.findall("[a-z]", right))
    worked = re.split(r"=[^=]*\Z", before)[0].rpartition("=")[2]
    is_worked = bool(re.search(r"[0-9] ?[a-z]|\}[a-z]", worked)) and working.rstrip().endswith("=")
    return bool(_MONOMIAL.fullmatch(right)) and is_worked and letters <= set(worked)


def _is_enclosed(left: str, right: str) -> bool:
    """Tell whether a box is an argument or an item, and so needs no brackets of its own."""
    return left.rstrip().endswith(("{", "(", "[", ",")) and right.lstrip().startswith((*"})],",))


def _parenthesise(value: str) -> str:
    return value if _PLAIN.fullmatch(value) else f"({value})"


def _with_magnitude(amount: Excerpt, after: str) -> Excerpt:
    """Extend an amount by a word such as "billion" that follows it."""
    word = _NEXT_WORD.match(after)
    if word and (word[1].lower() in SCALES or ENGLISH.foreign_magnitude.match(word[1])):
        return Excerpt(f"{amount.text} {word[1]}", amount.start, amount.end + word.end())
    return amount


def with_unit(answer: str, after: str) -> str:
    r"""Return the answer with the unit that follows its box, as in "\boxed{15} km"."""
    line = re.sub(r"\bsq\b\.?", "square", after.partition("\n")[0].replace("}^", "^"))
    words = prose(line.replace("°", "° ")).split()
    if remainder := ENGLISH.remainder.match(" ".join(words)):
        return f"{answer} R{remainder[1]}"
    taken: list[str] = []
    for word in words:
        unit = _UNIT.match(word)
        stem = re.split(r"[\^/²³]", unit[0])[0] if unit else "in"
        is_part = (
            not stem.isalpha() or stem in ("square", "cubic", "units") or (stem == "per" and taken)
        )
        is_part = is_part or (taken and stem.lower() in ("c", "f", "celsius", "fahrenheit"))
        is_preposition = stem == "in" and taken[-1:] not in (["square"], ["cubic"])
        if not unit or is_preposition or not (is_part or stem == "K" or is_unit(stem)):
            break
        taken.append(unit[0])
        if unit[0] != word:
            break
    longer = rf"{answer} \text{{{' '.join(taken)}}}"
    return longer if taken and not re.search(r"\\text|[%°]|circ", answer) else answer
