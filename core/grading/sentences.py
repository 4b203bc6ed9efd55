"""Finds the answer in prose: what follows "the answer is", or a sentence's one candidate."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from core.engine.parse.numerals import DENOMINATORS, NUMBER_WORDS
from core.grading.vocabulary import load_vocabulary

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
_CONJUNCTIONS = frozenset({"and", "or", "but", "while", "whereas", "when", "where"})
_RIVAL = re.compile(r"\bor (?:else |perhaps |maybe )?(?:it|they|there|the answer)\b")
_TRAILING = ".,;:!"


def sentences(text: str) -> Iterator[str]:
    """Split at the ends of lines and sentences, but never inside mathematics."""
    ends = (mark.end() for mark in _BREAK.finditer(text) if mark["end"])
    for start, end in pairwise(chain([0], ends, [len(text)])):
        if (sentence := text[start:end].strip()).strip("*_#:- "):
            yield sentence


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
    is_open = sentence.rstrip("* ").endswith(("?", ":", ","))
    return not (is_open or load_vocabulary().unfinished.search(sentence))


def is_doubted(text: str) -> bool:
    doubting = load_vocabulary().doubting
    return any(word in doubting or word.endswith("n't") for word in map(_bare, text.split()))


def only_candidate(sentence: str, with_plurals: bool = False) -> str | None:
    """Return the one piece of mathematics in a sentence, if no word there changes its meaning.

    `with_plurals`, a noun after it is kept, since it may be a unit that we do not know.
    """
    sentence = sentence.rstrip(_TRAILING)
    chunks = _CHUNK.findall(_BOLD.sub(r"\1", sentence))
    runs = _runs(chunks, with_plurals) or _spelled_numbers(chunks)
    inside = {index for run in runs for index in run}
    words = [chunk for index, chunk in enumerate(chunks) if index not in inside]
    if runs and _is_predicate(chunks, runs):
        runs, words = runs[-1:], [word for word in words if word not in ("or", "between")]
    if is_doubted(" ".join(words)):
        return None
    found = {_joined(chunks, run): run for run in runs}
    texts = [text for text in found if not _LONE_LETTER.fullmatch(text)] or [*found]
    bold = [text for text in _BOLD.findall(sentence) if _MATHEMATICAL.search(text)]
    if len(texts) > 1 and len(bold) == 1:
        texts = [text for text in texts if text in bold[0] or bold[0] in text]
    return texts[0] if len(texts) == 1 and not _is_altered(chunks, found[texts[0]]) else None


def closing_words(sentence: str) -> str | None:
    """Return the "Thursday" of "So the day is Thursday"."""
    bold: list[str] = _BOLD.findall(sentence)
    if len(bold) == 1 and not is_doubted(sentence):
        return bold[0]
    sentence = sentence.replace("*", "").rstrip(_TRAILING)
    found = _COPULA.fullmatch(sentence)
    return found[1] if found and not is_doubted(sentence[: found.start(1)]) else None


def leading_candidate(text: str) -> str | None:
    """Return the mathematics that a text starts with."""
    chunks = _CHUNK.findall(text)
    runs = _runs(chunks, False) or _spelled_numbers(chunks)
    return _joined(chunks, runs[0]) if runs and runs[0].start == 0 else None


def _bare(word: str) -> str:
    return word.strip(_TRAILING + "()*").lower().replace("’", "'")


def _joined(chunks: list[str], run: range) -> str:
    return " ".join(chunks[run.start : run.stop]).rstrip(_TRAILING)


def _is_predicate(chunks: list[str], runs: list[range]) -> bool:
    """In "the sum of 3 and 4 is 7" the numbers of the subject are no candidates.

    In "the width is 3 and the length is 4" both are.
    """
    *earlier, last = runs

    def follows_verb(run: range) -> bool:
        return run.start > 0 and _bare(chunks[run.start - 1]) in ("is", "are", "equals", "be")

    claims = (run for run in earlier if follows_verb(run) or "=" in _joined(chunks, run))
    since_claim = chunks[claim.stop - 1 : last.start] if (claim := next(claims, None)) else []
    has_clause = any(word in _CONJUNCTIONS or word.endswith((",", ";")) for word in since_claim)
    is_last = follows_verb(last) and len(chunks) - last.stop <= 1
    return is_last and not has_clause and not _RIVAL.search(" ".join(chunks))


def _is_altered(chunks: list[str], run: range) -> bool:
    """Whether the words next to a number make it another, as "twice" and "the cube of" do."""
    vocabulary = load_vocabulary()
    far, near = map(_bare, ["", "", *chunks[: run.start]][-2:])
    after = [*map(_bare, chunks[run.stop : run.stop + 3])]
    if chunks[run.stop - 1].endswith(tuple(_TRAILING)):
        after = []
    if near in ("of", "by", "to") and far in vocabulary.altering | vocabulary.operations:
        return True
    is_formula = (
        near == "times"
        or (far, near) == ("to", "the")
        or after[:1] == ["to"]
        and after[1:] == ["the", "power"]
    )
    is_formula |= after[:1] in (["times"], ["and"], ["to"]) and not NUMBER_WORDS.isdisjoint(after)
    return is_formula or not vocabulary.altering.isdisjoint([near, *after[:1]])


def _runs(chunks: list[str], with_plurals: bool) -> list[range]:
    """Return the places of each run of mathematics, with its unit."""
    runs: list[range] = []
    for index, chunk in enumerate(chunks):
        is_mathematical = _is_mathematical(chunks, index)
        if runs and runs[-1].stop == index:
            is_plural = with_plurals and re.fullmatch(r"[a-z]{3,}s[.,]?", chunk)
            if is_mathematical or is_plural or _continues(chunks, index):
                runs[-1] = range(runs[-1].start, index + 1)
        elif is_mathematical:
            is_reference = index and _bare(chunks[index - 1]) in load_vocabulary().references
            if not (is_reference and _bare(chunk).isdigit()):
                runs.append(range(index, index + 1))
    return runs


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
    is_letter = len(word) == 1 and word not in "aAI"
    is_modifier = word.lower().replace(".", "") in ("am", "pm", "celsius", "fahrenheit")
    is_unit = word in vocabulary.magnitudes or vocabulary.unit_spelling(word)
    return is_letter or is_modifier or bool(is_unit)


def _spelled_numbers(chunks: list[str]) -> list[range]:
    """Return the places of numbers in words. "One" is as often a pronoun, so it must come last."""
    runs: list[range] = []
    for index, chunk in enumerate(chunks):
        first = _bare(chunk).partition("-")[0]
        is_open = bool(runs) and runs[-1].stop == index
        if is_open and (first in NUMBER_WORDS or first.removesuffix("s") in DENOMINATORS):
            runs[-1] = range(runs[-1].start, index + 1)
        elif first in NUMBER_WORDS:
            runs.append(range(index, index + 1))
    return [run for run in runs if _bare(_joined(chunks, run)) != "one" or run.stop == len(chunks)]
