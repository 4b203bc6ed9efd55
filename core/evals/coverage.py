"""How much of a file a grammar answers, and which gaps cost it the most."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from core.common.data import data_folder
from core.common.errors import Code, Refusal
from core.engine.parse.grammar import Grammar
from core.engine.parse.productions import START
from core.engine.parse.tokens import Token, tokenize
from core.engine.portable import Engine
from core.evals.labels import Labels, read_errata, verdict_on, written
from core.evals.verdicts import Mark, Verdict
from core.files.rows import BadRow, Layout, Row, RowId
from core.parallel import Workers, map_rows

SCHEMA_VERSION = 1

_RANKINGS = ("codes", "causes", "unknown_words", "unparsed_shapes")
_ANSWERED = ("correct", "wrong", "disputed", "undecided", "unlabelled")
_PARTICULARS = re.compile(
    r"""
      (?<!\w) ('.+?' | ".+?") (?!\w)  # 'quince'
    | \b [A-Z] \w*                    # Ann
    | (?<!\w) -? \d [\d.,/]*          # 3.5
    """,
    re.VERBOSE,
)
# The class by which a shape names a word of each terminal, so that like gaps look alike.
_CLASSES = {
    "NUMBER": "NUMBER",
    "NAME": "NAME",
    "UNIT": "UNIT",
    "PAST": "VERB",
    "GERUND": "VERB-ing",
    "PARTICIPLE": "VERB-ed",
    "NOUNS": "NOUN",
    "NOUN": "NOUN",
    "PRESENT": "VERB",
    "BASE": "VERB",
    "ADJECTIVE": "ADJECTIVE",
}
_BEFORE = 2  # words of a shape, before the one at which parsing stops


@dataclass(frozen=True)
class _Problem:
    id: RowId
    text: str
    labels: Labels | None


@dataclass(frozen=True)
class _Finding:
    id: RowId
    verdict: Verdict | None  # None for an answer with no label
    details: dict[str, Any] = field(default_factory=dict)  # of an answer, or a refusal's rankings


def measure(
    file: Path, layout: Layout, engine: Engine, top: int, workers: Workers
) -> dict[str, Any]:
    """Score rows of {id, problem}, against their `answer` where they have one."""
    errata = read_errata(data_folder("evals") / "word_problems" / "v1")

    def problem(row: Row) -> _Problem:
        text = row.text("problem")
        return _Problem(row.id, text, Labels.read(row, text, errata) if row.has("answer") else None)

    with map_rows(partial(_examine, engine), file, problem, layout, workers, "solving") as findings:
        return _summary(findings, top)


def _summary(findings: Iterable[_Finding | BadRow], top: int) -> dict[str, Any]:
    verdicts: Counter[str] = Counter()
    ranked: dict[str, Counter[str]] = defaultdict(Counter)
    first_id: dict[tuple[str, str], RowId] = {}
    wrong, unreadable = [], []
    for found in findings:
        if isinstance(found, BadRow):
            unreadable.append(found.to_json())
            continue
        verdicts[found.verdict or "unlabelled"] += 1
        if found.verdict is Verdict.WRONG:
            wrong.append({"id": found.id, **found.details})
        for ranking, text in found.details.items() if found.verdict is Verdict.REFUSED else ():
            ranked[ranking][text] += 1
            first_id.setdefault((ranking, text), found.id)
    counts = {"problems": verdicts.total(), "answered": sum(verdicts[v] for v in _ANSWERED)}
    return {
        "schema_version": SCHEMA_VERSION,
        "counts": counts | {verdict: verdicts[verdict] for verdict in (*_ANSWERED, "refused")},
        "wrong": wrong,
        "unreadable": unreadable,
    } | {
        ranking: [
            {"text": text, "count": count, "first_id": first_id[ranking, text]}
            for text, count in ranked[ranking].most_common(top)
        ]
        for ranking in _RANKINGS
    }


def _examine(engine: Engine, problem: _Problem | BadRow) -> _Finding | BadRow:
    if isinstance(problem, BadRow):
        return problem
    result = engine.solve(problem.text)
    if result.status == "refused":
        return _Finding(problem.id, Verdict.REFUSED, _causes(problem.text, result.refusal, engine))
    if problem.labels is None:
        return _Finding(problem.id, None)
    mark = problem.labels.mark(lambda label: Mark(verdict_on(problem.text, result, label)))
    details = {"answer": str(result.value), "label": written(problem.labels.right[0])}
    return _Finding(problem.id, mark.verdict, details)


def _causes(text: str, refusal: Refusal, engine: Engine) -> dict[str, str]:
    # Without its names, numbers and quoted words, one message stands for one kind of gap.
    cause = f"{refusal.code}: {_PARTICULARS.sub('_', refusal.message)}"
    found = {"codes": str(refusal.code), "causes": cause}
    if refusal.code in (Code.UNKNOWN_WORD, Code.UNKNOWN_UNIT):
        found["unknown_words"] = refusal.span.of(text).lower()
    elif refusal.code is Code.OUT_OF_GRAMMAR and (shape := _unparsed_shape(text, engine.grammar)):
        found["unparsed_shapes"] = shape
    return found


def _unparsed_shape(text: str, grammar: Grammar) -> str | None:
    """Return "NUMBER NOUN [than]" if "than" is the first word that no rule allows."""
    for tokens in tokenize(text, grammar.vocabulary):
        forest = grammar.chart.parse([token.values for token in tokens])
        if (START, 0, len(tokens)) not in forest.constituents:
            *before, last = [*(_word(t, grammar) for t in tokens), "."][: forest.reached + 1]
            return " ".join([*before[-_BEFORE:], f"[{last}]"])
    return None


def _word(token: Token, grammar: Grammar) -> str:
    word = token.text.lower()
    if word in grammar.lexicon.reserved:
        return word
    return next((name for terminal, name in _CLASSES.items() if terminal in token.values), word)
