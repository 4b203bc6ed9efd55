"""Finds the answer in prose: what follows "the answer is", or a sentence's one candidate."""

import re

from core.grading.vocabulary import load_vocabulary
from core.parse.numerals import NUMBER_WORDS

# Mathematics between delimiters. A dollar sign before a price opens nothing.
_MATH = (
    r"\$\$[^$]{1,2000}\$\$|\\\[(?:[^\\]|\\[^][]){1,2000}+\\\]|\\\((?:[^\\]|\\[^()]){1,2000}+\\\)"
    r"|(?<!\\)\$(?![0-9][0-9,.]*+ [a-z]{2})(?:[^$\\\n]|\\.){1,2000}+\$(?![0-9])"
    r"|\\begin\{[a-z]{0,5}matrix\}[^$]{1,2000}?\\end\{[a-z]{0,5}matrix\}"
)
_BREAK = re.compile(
    _MATH + r"|\b(?:[ap]\.m|i\.e|e\.g|sq|approx|Mrs?|Dr)\.(?! [A-Z][a-z])|^\(?[A-E]\. (?=[^A-Z])"
    r"|(?P<end>(?<!\.\.)\.(?!\.)\**(?=\s|$)|[!?]\**(?=\s+[A-Z]|\s*$)|\n|。)",
    re.DOTALL,
)
_CHUNK = re.compile(rf"(?:{_MATH}|\S)+", re.DOTALL)
_MATHEMATICAL = re.compile(r"[0-9\\$=+^<>/|π√∞±×÷−≤≥≈¼-¾²³]|^[-*]$|^(?:pi|sin|cos|tan|ln|log)\b")
_LONE_LETTER = re.compile(r"(?:\$|\\\() ?\\?[A-Za-z]+(?:\([a-z]\))? ?(?:\$|\\\))[,:]?(?:-[a-z]+)?")
_BOLD = re.compile(r"(?<![\w)])\*\*([^*\n]{1,200})\*\*(?![\w(])")
_REASON = re.compile(
    r",? \(?(?:because|since|which|as (?:shown|required|expected|desired|computed|we)|given that)\b"
    r"|, (?:as|so|i\.e\.)| [–—] (?=[A-Za-z]{2})"
)
_COPULA = re.compile(r".*(?:\b(?:is|are|was|be)|'s)(?: on)?:? ((?:\S+ ){0,2}\S+)", re.DOTALL)
_UNFINISHED = re.compile(
    r"\b(?:let|suppose|assume|try|first|next|step|need|start|begin|consider|given|guess)\b", re.I
)
_TRAILING = ".,;:!"


def sentences(text: str) -> list[str]:
    """Split at the ends of lines and sentences, but never inside mathematics."""
    found, start = [], 0
    for mark in _BREAK.finditer(text):
        if mark["end"]:
            found.append(text[start : mark.end()].strip())
            start = mark.end()
    return [sentence for sentence in (*found, text[start:].strip()) if sentence.strip("*_#:- ")]


def without_reason(sentence: str) -> str:
    """Cut "5, because 2 + 3 = 5" down to its claim."""
    reason = _REASON.search(sentence)
    if not reason:
        return sentence
    vocabulary = load_vocabulary()
    rest = sentence[reason.start() :]
    is_in_doubt = vocabulary.hedge.search(rest) or re.search(r"\b(?:wrong|incorrect)\b", rest)
    return sentence if is_in_doubt else sentence[: reason.start()]


def is_conclusion(sentence: str) -> bool:
    """Whether a sentence could state a result, and is not a question or a step on the way."""
    return not (sentence.rstrip("* ").endswith(("?", ":", ",")) or _UNFINISHED.search(sentence))


def only_candidate(sentence: str) -> str | None:
    """Return the one piece of mathematics in a sentence, if no word there changes its meaning."""
    sentence = sentence.rstrip(_TRAILING)
    candidates, words = _candidates(_BOLD.sub(r"\1", sentence))
    if _alters(words):
        return None
    bold = [text for text in _BOLD.findall(sentence) if _MATHEMATICAL.search(text)]
    if len(candidates) > 1 and len(bold) == 1:
        candidates, _ = _candidates(bold[0])
    if not candidates:
        candidates = _spelled_numbers(sentence)
    return candidates[0] if len(candidates) == 1 else None


def closing_words(sentence: str) -> str | None:
    """Return the "Thursday" of "So the day is Thursday"."""
    sentence = sentence.replace("*", "").rstrip(_TRAILING)
    found = _COPULA.fullmatch(sentence)
    return found[1] if found and not _alters(sentence[: found.start(1)].split()) else None


def leading_candidate(text: str) -> str | None:
    """Return the mathematics that a text starts with."""
    chunks = _CHUNK.findall(text)
    if not chunks or not _is_mathematical(chunks, 0):
        return None
    return next(iter(_candidates(text)[0]), None)


def _alters(words: list[str]) -> bool:
    altering = load_vocabulary().altering
    lowered = [word.strip(_TRAILING + "()*").lower().replace("’", "'") for word in words]
    return any(word in altering or word.endswith("n't") for word in lowered)


def _candidates(sentence: str) -> tuple[list[str], list[str]]:
    """Return each different run of mathematics with its unit, and the words that are left."""
    chunks = _CHUNK.findall(sentence)
    runs: list[list[str]] = []
    words: list[str] = []
    is_open = False
    for index, chunk in enumerate(chunks):
        is_mathematical = _is_mathematical(chunks, index)
        if is_open and (is_mathematical or _continues(chunks, index)):
            runs[-1].append(chunk)
        elif is_mathematical:
            runs.append([chunk])
            is_open = True
        else:
            words.append(chunk)
            is_open = False
    texts = list(dict.fromkeys(" ".join(run).rstrip(_TRAILING) for run in runs))
    return [text for text in texts if not _LONE_LETTER.fullmatch(text)] or texts, words


def _is_mathematical(chunks: list[str], index: int) -> bool:
    chunk = chunks[index]
    if _MATHEMATICAL.search(chunk):
        return index > 0 or chunk not in ("-", "*")
    neighbours = chunks[max(index - 1, 0) : index + 2]
    is_short = len(chunk.strip(_TRAILING + "()")) == 1 or re.fullmatch(r"\w\(\w\)", chunk)
    return bool(is_short) and any(re.fullmatch(r"[-+*/=<>≤≥^]=?", other) for other in neighbours)


def _continues(chunks: list[str], index: int) -> bool:
    """Whether a word belongs to the mathematics before it: as its unit, or to join a list."""
    vocabulary = load_vocabulary()
    word, following = chunks[index].rstrip(_TRAILING), chunks[index + 1 : index + 2]
    if word in ("and", "or"):
        return bool(following) and _is_mathematical(chunks, index + 1)
    if chunks[index - 1].endswith(tuple(_TRAILING)):
        return False
    if word in ("per", "square", "cubic", "sq"):
        return any(vocabulary.unit_spelling(other.rstrip(_TRAILING)) for other in following)
    if word == "in":
        return not following
    is_modifier = word.lower().replace(".", "") in ("am", "pm", "celsius", "fahrenheit", "i", "x")
    return is_modifier or word in vocabulary.magnitudes or bool(vocabulary.unit_spelling(word))


def _spelled_numbers(sentence: str) -> list[str]:
    """Return numbers in words. "One" is as often a pronoun, so it counts only after a verb."""
    word = "(?:{})".format("|".join(sorted(NUMBER_WORDS)))
    found = re.findall(
        rf"\b{word}(?:(?:[- ]| and ){word})*\b(?:[- ][a-z]+(?:th|rd)s?\b)?", sentence
    )
    return [] if found == ["one"] and not sentence.endswith("is one") else found
