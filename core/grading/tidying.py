"""Takes off an answer's wrapping, and turns its set phrases into notation."""

import re
from collections.abc import Mapping
from functools import cache

from core.expr.markup import Plain, strip_markup
from core.grading.vocabulary import load_vocabulary

# What Python and JSON make of \frac, \text, \boxed and \right when the backslash is not escaped.
_SWALLOWED = re.compile(r"\f(?=rac|box)|\t(?=ext\{|imes|heta)|\x08(?=oxed|egin|inom)|\r(?=ight)")
_ESCAPED = {"\f": r"\f", "\t": r"\t", "\x08": r"\b", "\r": r"\r"}

_SYSTEM = re.compile(
    r"(?:\\left ?\\\{ ?)?\\begin\{(cases|aligned|align\*?|gathered|array(?=\}\{r?c?l\}))\}"
    r"(?:\{r?c?l\})?(?P<rows>[^=]*+=.*?)\\end\{\1\}(?: ?\\right ?\.)?",
    re.DOTALL,
)
_SCRIPTS = {"<sup>": "^{", "<sub>": "_{", "</sup>": "}", "</sub>": "}"}
_HTML = re.compile("|".join(_SCRIPTS))
_UNIT_FRACTION = re.compile(r"\\[dt]?frac\{ ?([A-Za-z]+) ?\}\{ ?([A-Za-z]+) ?(\^2)? ?\}$")
_GAP = re.compile(r"(?:\\q?quad|\n|\\\\)(?=\s{0,9}[a-z](?:_\w)?\s?=)")
_WRAPPERS = re.compile(r"(\*\*|__|`|\"|'|\*)(.+)\1\.?|“(.+)”\.?")
_BOLD = re.compile(r"(?<![\w)}] )(?<![\w)}])\*\*([^*]{1,200})\*\*(?![\w(])")
_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\\(?:overline|overrightarrow|triangle) ?(?:\{ ?([A-Z]{2,}) ?\}|([A-Z]{2,}))", r" \1\2"),
        (r"(?:\bm ?)?(?:\\angle|∠) ?", " angle "),
        (r"(?<=[0-9]) ?\^ ?\{ ?(st|nd|rd|th) ?\}", r"\1"),
        (r"(?<=[0-9]) ?[xX] ?(?=10 ?\^)", r"\\times "),
        (r"(?<=[])]) ?[Uu] ?(?=[(\[][^,]{1,40},)", r"\\cup "),
        (r"\(? ?\\[pb]?mod ?\{? ?([0-9]+)(?: ?\})?\)?$|\( ?mod ([0-9]+) ?\)$", r" mod\1\2"),
        (r"([0-9]+) ?° ?([0-9]+) ?'(?!')", r"(\1+\2/60)°"),
        (r"\( ?(or\b|≈|\\approx|=)((?:[^()]|\([^()]*\)){1,200})\)$", r" \1 \2"),
        (r"\( ?(?:approximately|approx\.?|about)([^()]{1,200})\)$", r" ≈ \1"),
        (r",? (?:or|which is) (?:approximately|approx\.?|about|≈|\\approx)", " ≈ "),
        (r"(?<=[a-z]{3})-(?=[a-z]{3})", " "),
        (r"^(?:≈|\\approx|=|~) ?", ""),
        (r"(?:US ?)?\\?\$", "$"),
        (
            r"(?i)^(?:for )?(?:all|any|every) ((?:positive )?integer|real(?: number)?)s? "
            r"(([a-z]) ?(?:[<>≥≤]|\\[gl]e).{1,60})$",
            r"\2, \3 is \1",
        ),
        (r",? \((?:(?:for|where) )?([a-z] ?(?:≠|\\neq?(?![a-z]))[^()]{1,40})\)$", r", \1"),
        (r",? (?:for|where|with|when) (?=[a-z] ?(?:≠|\\ne))", ", "),
        (r"(^|\\cup ?|∪ ?)\]", r"\1("),  # ]0, 1[
        (r"\[( ?(?:$|\\cup|∪))", r")\1"),
        (
            r"(?i)^(all real(?:s| numbers)),? (?:except|but|other than)(?: for)?(?: [a-z] ?=)?(.+)",
            r"\1 \\setminus \\{\2\\}",
        ),
    )
]
_NEEDS_RULES = re.compile(r"[a-zA-Z]{2}|[°∠≈=~$xXUu]|^\]|\[$")
_ENDING = re.compile(r"(?:(?<!\.\.)\.|[,;])$")


def mend(text: str) -> str:
    return text if text.isprintable() else _SWALLOWED.sub(lambda found: _ESCAPED[found[0]], text)


def tidy(text: str) -> Plain:
    text = text.strip()
    if "$" in text and re.search(r"(?<!\\)\$(?! ?[-.]?[0-9])", text) and text.count("$") > 1:
        text = re.sub(r"(?<!\\)\$", " ", text)  # these are delimiters, and not prices
    elif text.endswith("$") and not text.endswith(r"\$") and not text[-2:-1].isdigit():
        text = text[:-1]
    if "\\\\" in text and "\\begin" not in text:  # escaped once too often
        text = re.sub(r"\\\\(?=[A-Za-z]{2}|[{}])", r"\\", text)
    if "<su" in text:
        text = _HTML.sub(lambda tag: _SCRIPTS[tag[0]], text)
    if "=" in text:
        text = _GAP.sub(", ", _SYSTEM.sub(_listed, text) if len(text) < 2000 else text)
    text, words = strip_markup(text)
    for _ in range(2):
        if wrapped := _WRAPPERS.fullmatch(text):
            text = (wrapped[2] or wrapped[3]).strip()
    if "**" in text:
        text = _BOLD.sub(r"\1", text).removeprefix("**")
    text = _ENDING.sub("", text).rstrip()
    if _NEEDS_RULES.search(text):
        for pattern, replacement in _RULES:
            text = pattern.sub(replacement, text)
    if words and (rate := _UNIT_FRACTION.search(text)) and {rate[1], rate[2]} <= words:
        text = text[: rate.start()] + rate.expand(r" \1/\2\3")
    return Plain(text.strip(), words)


def _listed(system: re.Match[str]) -> str:
    return system["rows"].replace("&", "").replace("\\\\", ", ")


def with_notation(text: str) -> str:
    vocabulary = load_vocabulary()
    if not re.search(r"(?<![\\A-Za-z])[A-Za-z]{3}", text):
        return text
    meanings = vocabulary.meanings
    return vocabulary.phrase.sub(lambda f: f" {meanings[(f.lastindex or 1) - 1]} ", text).strip()


def without_declarations(text: str) -> tuple[str, Mapping[str, str]]:
    """Split "kπ, where k is an integer" into the answer, and the domain of each letter."""
    domains: dict[str, str] = {}
    text = re.sub(r"(?<=.),? (?:for (?:all|every|any)|\\forall) [a-z](?:, ?[a-z])?$", "", text)
    while len(domains) < 9 and (found := _declaration().search(text, max(len(text) - 120, 1))):
        kind = next(name for name in load_vocabulary().domains if found[name])
        letters = re.findall(r"\b[A-Za-z]\b", found["before"] or found["after"])
        rest = text[: found.start()].rstrip(" ,;")
        if not rest or re.search(r"(?:[|:{]|\\mid)$", rest):
            break
        text = rest
        domains |= dict.fromkeys(letters, kind)
    return text, domains


@cache
def _declaration() -> re.Pattern[str]:
    kinds = "|".join(f"(?P<{name}>{form})" for name, form in load_vocabulary().domains.items())
    letters = r"[a-z](?:(?: ?, ?| and )[a-z]){0,5}"
    some = r"(?:(?:an?|any|some|all|every|each) )?(?:arbitrary )?"
    return re.compile(
        rf"(?:[,;(] ?| (?![a-z](?: ?,| and )))(?:(?:where|for|with|and|\\forall) ){{0,2}}{some}"
        rf"(?:(?P<before>{letters}) ?(?:\\in|∈|in|is|are|being) ?{some})?"
        rf"(?:{kinds})(?(before)| (?P<after>{letters})) ?\)?$",
        re.IGNORECASE,
    )
