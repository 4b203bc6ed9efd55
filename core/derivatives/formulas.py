"""Finds a response's formulas, and cuts each into statements and those into their sides."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from core.common.budget import Budget
from core.common.limits import DERIVATIVE_CHARACTERS, WORK_CHARACTERS, WORK_FORMULAS
from core.derivatives.reading import OPERATOR, Function
from core.derivatives.vocabulary import load_vocabulary
from core.expr.errors import TooLargeError, UndefinedError, UnreadableError
from core.expr.markup import strip_markup
from core.expr.notation import load_notation
from core.expr.terminals import is_word
from core.grading.vocabulary import DOUBTING, ENGLISH

CANNOT_READ = (UnreadableError, TooLargeError, UndefinedError)

_DELIMITED = re.compile(
    r"""
    \$\$ [^$]++ \$\$
    | (?<!\\) \\\[ (?: [^\\] | \\[^][] | (?<=\\\\)\[ )++ \\\]       # \[ ... \], but not \\[2pt]
    | \\\( (?: [^\\] | \\[^()] )++ \\\)                             # \( ... \)
    | \$ [^$\n]++ \$
    | ` [^`\n]++ `
    | \\begin\{ (align|aligned|equation|gather) \*?\} (?: (?!\\begin\{\1) . )*? \\end\{\1\*?\}
    """,
    re.DOTALL | re.VERBOSE,
)
_CHUNK = re.compile(r"\n|\S+")
# What may be a word, with its punctuation, such as "(Then," or "w.r.t.".
_WORD = re.compile(
    r"""[("“*_#]*([A-Za-z][a-z]+(?:[-'’.][A-Za-z]+)*|[A-Z]{3,}|I|i\.e|e\.g|w\.r\.t)[)"”*_.,:;!?]*"""
)
_BULLET = re.compile(r"[*•#>]+|\d{1,2}[.)]|\d{1,2}:\**")  # "*", "2." or "2:"

_LETTER = r"\\?[A-Za-z]+?|[^\W\d]"
_OF = rf"(?: ?\( ?(?:{_LETTER}) ?\))?"
_BY = rf"(?: ?\( ?(?P<by>{_LETTER}) ?\))?"
_D = r"(?:d|\\partial|∂) ?"
# The ways to name a derivative: f'(x), \dot{y}, \frac{dy}{dx}, dy/dx, d/dx f(x), or in words.
_HEADS = [
    re.compile(pattern)
    for pattern in (
        rf"(?P<name>{_LETTER}) ?'(?:_\{{?\w\}}?)?{_BY}",
        rf"\\dot ?\{{? ?(?P<name>{_LETTER}) ?\}}?{_OF}",
        rf"\\[dt]?frac ?\{{ ?{_D}(?P<name>{_LETTER}){_OF} ?\}}"
        rf" ?\{{ ?{_D}(?P<by>{_LETTER}) ?\}}{_OF}",
        rf"\(?{_D}(?P<name>{_LETTER}){_OF} ?/ ?{_D}(?P<by>{_LETTER})\)?",
        rf"(?x:{OPERATOR.pattern}) ?[(\[]? ?(?P<name>[fy]){_OF} ?[)\]]?",
        r"(?i:(?:the )?(?:derivative|answer|result))",
    )
]
_DEFINED = re.compile(rf"(?P<name>{_LETTER}){_OF}")
# What only arranges a formula on the page, such as \begin{align}, & and \tag{1}.
_LAYOUT = re.compile(
    r"\\(?:begin|end)\{(?:aligned|align|split|equation|gathered|gather|multline|eqnarray)\*?\}"
    r"|\\(?:tag|label)\{[^{}]*\}|\\nonumber|\\notag|(?<!\\)[$&`]|[✓✔✅∎]"
)
_ROW_END = re.compile(r"\\\\(?:\[[0-9.]{1,5} ?[a-z]{2}\])?")
# The start of a row that carries on the one above, such as "\quad + 2x".
_RUNS_ON = re.compile(r"(?:\s|\\q?quad|\\[,; ]|\\left\.|\{\})*+(?:[-+=]|\\cdot|\\times)")
# The space before a condition, as in "1/x \quad x > 0".
_GAP = re.compile(r"\\q?quad(?=[^=]{0,30}(?:[<>≠≤≥]|\\(?:[gl]eq?|neq?|in)\b))")
_INEQUALITY = re.compile(r"[<>≠≤≥∈∉]|\\(?:[gl]eq?|[gl]t|neq?|in|notin|not)(?![a-z])")
_LAST_BRACKET = re.compile(r" ?\(((?:[^()]|\([^()]*\)){1,200})\)$")
# What stands between two statements, such as a comma, "or" and \implies.
_JOINT = re.compile(
    r"[,;]|(?<![\\A-Za-z])(?:or|and)(?: equivalently| simply)?\b|[⇒⟹∴]|=>"
    r"|\\(?:(?:Long)?[Rr]ightarrow|implies|therefore|iff)"
)
_EQUALS = re.compile(r"(?<![<>!])=+|\\equiv")
_BRACKET = re.compile(r"[(\[{]|[)\]}]")


class Formula(NamedTuple):
    """A stretch of mathematics in a response."""

    statements: list[list[str]]  # none, if it cannot be read
    lead: str  # the words since the formula before
    start: int
    end: int


def formulas(text: str, budget: Budget) -> list[Formula]:
    """Return the last formulas of a text, each cut into statements."""
    found, before = [], None
    budget.spend(min(len(text), WORK_CHARACTERS))
    for start, end in list(_spans(text, max(len(text) - WORK_CHARACTERS, 0)))[-WORK_FORMULAS:]:
        try:
            said = statements(text[start:end], budget)
        except CANNOT_READ:
            budget.spend(0)  # one formula may be unreadable, but not for want of steps
            said = [[text[start:end]]]
        found.append(Formula(said, text[before or max(start - 400, 0) : start], start, end))
        before = end
    return found


def _spans(text: str, at: int) -> Iterator[tuple[int, int]]:
    for found in _DELIMITED.finditer(text, at):
        yield from _bare_spans(text, at, found.start())
        yield found.span()
        at = found.end()
    yield from _bare_spans(text, at, len(text))


def _bare_spans(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield the formulas without delimiters. Each runs from one word of English to the next."""
    run: list[re.Match[str]] = []
    chunks = list(_CHUNK.finditer(text, start, end))
    for chunk, following in zip(chunks, [*chunks[1:], None], strict=False):
        piece = chunk[0]
        if piece == "\n":  # a line may break beside a sign
            ahead = following[0] if following else ""
            if run and (run[-1][0][-1] in "+-=/" or ahead == "+"):
                continue
            is_formula = False
        else:
            is_formula = not _is_english(piece) and bool(run or not _BULLET.fullmatch(piece))
            is_formula &= piece != "a" or not (following and _is_english(following[0]) and not run)
        if is_formula:
            run.append(chunk)
        if run and (not is_formula or not following or piece.rstrip("*")[-1:] in (".", ":", "?")):
            written = text[run[0].start() : run[-1].end()].rstrip(".,:;?*( ")
            if re.search(r"[\w=]", written):
                yield run[0].start(), run[0].start() + len(written)
            run = []


def _is_english(piece: str) -> bool:
    found = _WORD.fullmatch(piece)
    if not found:
        return False
    word = found[1]
    return word.lower() in load_vocabulary().short_words or not word.isalpha() or is_word(word)


class Head(NamedTuple):
    """What names a derivative: y', f'(x) or dy/dx."""

    name: str | None
    by: str | None

    def is_by_a_constant(self, function: Function) -> bool:
        """Say whether the x of dy/dx is a constant. If not, it may stand loosely for t."""
        return self.by != function.variable and self.by in function.letters


def head_of(side: str) -> Head | None:
    """Return the derivative that a side names, if that is all it does."""
    for pattern in _HEADS if len(side) < 60 else ():
        if found := pattern.fullmatch(side):
            name, by = (found.groupdict().get(key) for key in ("name", "by"))
            return Head(name and _letter(name), by and _letter(by))
    return None


def _letter(written: str) -> str:
    return load_notation().meanings.get(written, ("", written))[1]


def defined_by(side: str) -> str | None:
    """Return the u of "u = ..." or the g of "g(x) = ..."."""
    found = _DEFINED.fullmatch(side)
    name = found["name"] if found else ""
    return _letter(name) if len(name) == 1 or _letter(name) != name else None


def statements(formula: str, budget: Budget) -> list[list[str]]:
    """Return the sides of each statement, without markup, conditions or remarks.

    The first side is empty if the statement carries on from one before it.
    """
    if len(formula) > DERIVATIVE_CHARACTERS:
        raise TooLargeError(f"it is longer than {DERIVATIVE_CHARACTERS:,} characters")
    budget.spend(30 + len(formula))
    rows: list[str] = []
    if "\\begin" not in formula and len(formula) < 2_000:  # escaped once too often
        formula = re.sub(r"\\\\(?=[A-Za-z]{3})", r"\\", formula)
    if re.search(r"\\begin\{d?cases\}", formula):
        raise UnreadableError("it is given by cases")
    for row in _ROW_END.split(_GAP.sub(" , ", _LAYOUT.sub(" ", formula))):
        budget.spend(10)
        plain = _without_remark(strip_markup(row, DERIVATIVE_CHARACTERS).text.strip("* .,;"))
        if rows and (_RUNS_ON.match(plain) or rows[-1].endswith(("+", "-", "=", r"\cdot"))):
            rows[-1] += " " + plain
        elif plain:
            rows.append(plain)
    return [
        [side.strip("* ") for side in _split(_EQUALS, item)]
        for row in rows
        for item in _without_conditions([item for item in _split(_JOINT, row) if item])
    ]


def _split(separator: re.Pattern[str], text: str) -> Iterator[str]:
    """Split outside brackets."""
    start = at = level = 0
    for found in separator.finditer(text):
        level += sum(1 if b in "([{" else -1 for b in _BRACKET.findall(text, at, found.start()))
        at = found.start()
        if not level:
            yield text[start:at].strip()
            start = found.end()
    yield text[start:].strip()


def _without_remark(row: str) -> str:
    """Drop a closing "for x > 0" or "(chain rule)", unless it could bear on what is claimed."""
    remarks = list(load_vocabulary().remark.finditer(row))
    bracket = _LAST_BRACKET.search(row, max(len(row) - 250, 0))
    if remarks:
        start = remarks[0].start()
    elif bracket and (_INEQUALITY.search(bracket[1]) or "rule" in bracket[1].lower()):
        start = bracket.start()
    else:
        return row
    rest = row[start:]
    if not (_INEQUALITY.search(rest) or "=" in rest or load_vocabulary().harmless.search(rest)):
        return row
    conditions = re.findall(r"\b(?:for|if|when|otherwise|else)\b", rest)
    if len(conditions) > 1 or is_doubted(re.sub(r"\b(?:if|assuming|or)\b", "", rest)):
        return row
    is_hedged = ENGLISH.hedge.search(rest) and len(_INEQUALITY.findall(rest)) < 2
    return row if is_hedged else row[:start].rstrip(" ,;(")


def is_doubted(text: str) -> bool:
    """Say whether a text has a word of doubt or denial."""
    words = re.findall(r"[a-z]+", text.lower().replace("n't", " not"))
    return not DOUBTING.isdisjoint(words)


def _without_conditions(items: list[str]) -> list[str]:
    """Drop the ends of "1/x, x > 0" and "..., x ≠ 0, 1"."""
    marks = "".join(
        "c" if _INEQUALITY.search(item) else "n" if re.fullmatch(r"[-±\d. ]+", item) else "x"
        for item in items
    )
    end = len(marks.rstrip("n").rstrip("c")) if "c" in marks else len(marks)
    if "c" in marks[:end]:
        raise UnreadableError("it is given by cases")
    return items[:end]
