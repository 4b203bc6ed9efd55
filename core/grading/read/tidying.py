"""Takes off an answer's wrapping, and turns its set phrases into notation."""

import re
from collections.abc import Mapping
from functools import cache

from core.expr.markup import Plain, strip_markup
from core.grading.vocabulary import DOMAINS, ENGLISH, PHRASES, REWRITES

_SYSTEM = re.compile(
    r"""
    (?: \\left[ ]?\\\{[ ]? )?
    \\begin\{ (cases|aligned|align\*?|gathered|array(?=\}\{r?c?l\})) \} (?:\{r?c?l\})?
    (?P<rows> [^=]*+ = .*? )                    # x = 1 \\ y = 2
    \\end\{\1\} (?: [ ]?\\right[ ]?\. )?
    """,
    re.VERBOSE | re.DOTALL,
)
_DECORATION = re.compile("[\u2705\u2713\u2714\u2b50\ufe0f\U0001f300-\U0001faff]")  # emoji
_SCRIPTS = {"<sup>": "^{", "<sub>": "_{", "</sup>": "}", "</sub>": "}"}
_HTML = re.compile("|".join(_SCRIPTS))
# \frac{m}{s^2}, at the end.
_UNIT_FRACTION = re.compile(r"\\[dt]?frac\{ ?([A-Za-z]+) ?\}\{ ?([A-Za-z]+) ?(\^2)? ?\}$")
# The \quad or line break in "x = 1 \quad y = 2".
_GAP = re.compile(r"(?:\\q?quad|\n|\\\\)(?=\s{0,9}[a-z](?:_\w|_\{\w\})?\s?=)")
_JOINED_METRES = re.compile(r"(?<=[0-9])(?=m[²³])")  # nobody types the variable m so
_WRAPPERS = re.compile(r"(\*\*|__|`|\"|'|\*)(.+)\1\.?|“(.+)”\.?")  # emphasis or quotation marks
_BOLD = re.compile(r"(?<![\w)}] )(?<![\w)}])\*\*([^*]{1,200})\*\*(?![\w(])")
_PLAIN = re.compile(r"(?:[-+0-9/^{}(),. ]|\\(?:d?frac|sqrt|pi))*+")  # needs no rewriting
_WORD = re.compile(r"(?<![\\A-Za-z])[A-Za-z]{3}")  # every English phrase has one
_ENDING = re.compile(r"(?:(?<!\.\.)\.|[,;])$")


def tidy(text: str) -> Plain:
    """Return an answer without its delimiters, markup and full stop, in its usual spelling."""
    text, words = strip_markup(_as_one_formula(text.strip()))
    for _ in range(2):
        if wrapped := _WRAPPERS.fullmatch(text):
            text = (wrapped[2] or wrapped[3]).strip()
    if "**" in text:
        text = _BOLD.sub(r"\1", text).removeprefix("**")
    text = _ENDING.sub("", text).rstrip()
    if not _PLAIN.fullmatch(text):
        for pattern, replacement in REWRITES:
            if pattern.search(text):  # much quicker than a `sub` that finds nothing
                text = pattern.sub(replacement, text)
    if words and (rate := _UNIT_FRACTION.search(text)) and {rate[1], rate[2]} <= words:
        text = text[: rate.start()] + rate.expand(r" \1/\2\3")
    return Plain(text.strip(), words)


def _as_one_formula(text: str) -> str:
    """Drop dollar delimiters and turn rows into a list, while the markup still shows them."""
    if text.count("$") > 1 and re.search(r"(?<!\\)\$(?! ?[-.]?[0-9])", text):
        text = re.sub(r"(?<!\\)\$", " ", text)
    elif re.search(r"[^0-9\\]\$$", text[-2:]):
        text = text[:-1]
    text = text.rstrip("\\ ")  # a closing space or line break
    if "\\\\" in text and "\\begin" not in text:  # escaped once too often
        text = re.sub(r"\\\\(?=[A-Za-z]{2}|[{}])", r"\\", text)
    if not text.isascii():
        text = _JOINED_METRES.sub(" ", _DECORATION.sub(" ", text))
    if "<su" in text:
        text = _HTML.sub(lambda tag: _SCRIPTS[tag[0]], text)
    if "=" in text:
        text = _GAP.sub(", ", _SYSTEM.sub(_rows_as_list, text) if len(text) < 2000 else text)
    return text


def _rows_as_list(system: re.Match[str]) -> str:
    return system["rows"].replace("&", "").replace("\\\\", ", ")


def with_notation(text: str) -> str:
    """Put notation in place of phrases such as "all real numbers"."""
    if text.isascii() and not _WORD.search(text):
        return text
    meanings = list(PHRASES)
    return ENGLISH.phrase.sub(lambda f: f" {meanings[(f.lastindex or 1) - 1]} ", text).strip()


def without_declarations(text: str) -> tuple[str, Mapping[str, str]]:
    """Split "kπ, where k is an integer" into the answer, and the domain of each letter."""
    domains: dict[str, str] = {}
    while len(domains) < 9 and (found := _declaration().search(text, max(len(text) - 120, 1))):
        kind = next(name for name in DOMAINS if found[name])
        letters = re.findall(r"\b[A-Za-z]\b", found["before"] or found["after"])
        rest = text[: found.start()].rstrip(" ,;")
        if not rest or re.search(r"(?:[|:{]|\\mid)$", rest):
            break
        text = rest
        domains |= dict.fromkeys(letters, kind)
    return text, domains


@cache
def _declaration() -> re.Pattern[str]:
    """Return a pattern for an ending such as ", where k is an integer" or " for real x"."""
    kinds = "|".join(f"(?P<{name}>{form})" for name, form in DOMAINS.items())
    letters = r"[a-z](?:(?: ?, ?| and )[a-z]){0,5}"
    some = r"(?:(?:an?|any|some|all|every|each) )?(?:arbitrary )?"
    return re.compile(
        rf"(?:[,;(] ?| (?![a-z](?: ?,| and )))(?:(?:where|for|with|and|\\forall) ){{0,2}}{some}"
        rf"(?:(?P<before>{letters}) ?(?:\\in|∈|in|is|are|being) ?{some})?"
        rf"(?:{kinds})(?(before)| (?P<after>{letters})) ?\)?$",
        re.IGNORECASE,
    )
