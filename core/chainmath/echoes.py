"""Tells slips from their echoes, by working each question from the model's own earlier answers."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from core.chainmath.key import KeyEntry
from core.chainmath.scoring import Score, agrees
from core.common import limits


class Kind(StrEnum):
    SLIP = "slip"  # it does not follow even from the model's own answers
    ECHO = "echo"  # the right work on a wrong earlier answer
    MISSING = "missing"
    UNTRACED = "untraced"  # the key lacks the question, or those answers leave it without a value


@dataclass(frozen=True)
class Error:
    entry: KeyEntry
    kind: Kind
    answer: Fraction | None
    follows: Fraction | None = None  # what the model's own answers lead to
    origins: tuple[int, ...] = ()  # of an echo: the errors, not themselves echoes, behind it


def trace(score: Score) -> list[Error]:
    follows = _from_own_answers(score)
    errors: dict[int, Error] = {}
    for entry in score.key:
        if entry.id in score.right:
            continue
        answer, own = score.given.get(entry.id), follows.get(entry.id)
        origins: set[int] = set()
        if answer is None:
            kind, own = Kind.MISSING, None
        elif own is None:
            kind = Kind.UNTRACED
        elif agrees(answer, own):
            kind = Kind.ECHO
            for cited in errors.keys() & (entry.depends_on or ()):
                origins.update(errors[cited].origins or (cited,))
        else:
            kind = Kind.SLIP
        errors[entry.id] = Error(
            entry, kind, answer, own, tuple(sorted(origins)[: limits.CHAIN_ORIGINS])
        )
    return list(errors.values())


def _from_own_answers(score: Score) -> dict[int, Fraction]:
    """Return what each wrong answer should have been, given the answers that it rests on."""
    true = {entry.id: entry.answer for entry in score.key}
    follows, to_rework = {}, set()
    for entry in score.key:
        if entry.id in score.right or entry.id not in score.given:
            continue
        cited = entry.depends_on
        if cited is not None and all(n in true and score.given.get(n) == true[n] for n in cited):
            follows[entry.id] = entry.answer
        elif entry.question is not None:
            to_rework.add(entry.id)
    if not to_rework:
        return follows
    # Loading five grammars takes most of a second, which a plain score does without.
    from core.chainmath.prompt import question
    from core.chainmath.solving import rework

    questions = [question(entry.id, entry.question or "") for entry in score.key]
    return rework(questions, to_rework, score.given) | follows
