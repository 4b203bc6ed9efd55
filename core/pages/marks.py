"""A word problem's text, cut into the stretches that are marked and those that are not."""

import re
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

from core.common.errors import Span
from core.engine.model.proof import Proof
from core.engine.pipeline import Refused, Solved

_NUMERAL = re.compile(r"\d+(?:[.,/]\d+)*")


@dataclass(frozen=True)
class Stretch:
    text: str
    roles: str  # of given, unused, numeral, question and fault, those that apply
    quantity: int | None


@dataclass(frozen=True)
class _Mark:
    span: Span
    role: str
    quantity: int | None = None


def stretches(text: str, result: Solved | Refused | None) -> list[Stretch]:
    """Without a proof, nothing is known about the quantities but where the numerals are."""
    if isinstance(result, Solved):
        marks = _of_proof(result.typed_proof)
    else:
        marks = [_Mark(Span(*found.span()), "numeral") for found in _NUMERAL.finditer(text)]
        marks += [_Mark(result.refusal.span, "fault")] if result else []
    cuts = {0, len(text), *(end for mark in marks for end in mark.span if end < len(text))}
    ordered = sorted(cuts)
    covering: dict[int, list[_Mark]] = defaultdict(list)  # by the start of each stretch
    for mark in marks:
        first, last = (bisect_left(ordered, end) for end in mark.span)
        for start in ordered[first:last]:
            covering[start].append(mark)
    found = []
    for span in map(Span._make, pairwise(ordered)):
        over = covering[span.start]
        roles = " ".join(dict.fromkeys(mark.role for mark in over))
        found.append(Stretch(span.of(text), roles, over[0].quantity if over else None))
    return found


def _of_proof(proof: Proof) -> list[_Mark]:
    stated = [q for q in proof.graph.quantities if q.value is not None and not q.assumption]
    return [
        *(_Mark(q.span, "unused" if q.span in proof.irrelevant else "given", q.id) for q in stated),
        *(_Mark(span, "unused") for span in proof.irrelevant),
        _Mark(proof.graph.question, "question"),
    ]
