"""A story that tells only of one typical day, and so needs no rates."""

from collections.abc import Sequence

from core.engine.lexicon import Lexicon
from core.engine.model.statements import Fact, Phrase, revised
from core.engine.reading.marks import AHEAD, Mark
from core.engine.reading.phrases import has_mark, has_number, phrase_in, phrases_in, role


def typical_period(facts: Sequence[Fact], lexicon: Lexicon) -> str:
    """Return "day" if each amount is told for every day, and the question keeps to one day."""
    questions = [fact for fact in facts if Mark.QUESTION in fact.marks]
    told = [f for f in facts if f not in questions and any(map(has_number, phrases_in(f)))]
    periods = [period for fact in facts for period in _periods(fact)]
    nouns = {period.noun for period in periods}
    if len(questions) != 1 or len(told) < 2 or len(nouns) != 1 or any(p.number for p in periods):
        return ""
    (question,), (noun,) = questions, nouns
    is_period = lexicon.fits(noun, "time") and all(f.thing and f.thing.noun != noun for f in told)
    is_usual = is_period and _are_habits(told, question) and not _is_dated(facts, periods, lexicon)
    return noun if is_usual and _keeps_to_it(question, told) else ""


def _are_habits(told: Sequence[Fact], question: Fact) -> bool:
    """Say whether a story is in the present, and each amount has a period or is compared."""
    is_present = not any(has_mark(fact, Mark.PAST, *AHEAD) for fact in (*told, question))
    return is_present and all(_periods(fact) or role(fact, "than") for fact in told)


def _is_dated(facts: Sequence[Fact], periods: Sequence[Phrase], lexicon: Lexicon) -> bool:
    """Say whether a story names any time besides its period."""
    others = [p for f in facts for p in phrases_in(f) if p not in periods and p is not f.thing]
    return any(lexicon.fits(phrase.noun, "time") for phrase in others)


def _keeps_to_it(question: Fact, told: Sequence[Fact]) -> bool:
    """Say whether a question keeps to one period.

    One that names none does only if it compares two doings of one doer, or is of someone whose
    amount is told by a comparison that names none either.
    """
    is_one_doer = len({fact.subject for fact in told}) == 1 and bool(role(question, "than"))
    compared = [_head(fact) for fact in told if role(fact, "than") and not _periods(fact)]
    return bool(_periods(question)) or is_one_doer or _head(question) in compared


def on_one_occasion(fact: Fact) -> Fact:
    """Return a statement without its "every day"."""
    roles = [
        revised(found, clauses=tuple(map(on_one_occasion, found.clauses)))
        for found in fact.roles
        if found.name != "per"
    ]
    return revised(fact, per=None, roles=tuple(roles))


def _head(fact: Fact) -> str:
    return fact.subject.name or fact.subject.noun if fact.subject else ""


def _periods(fact: Fact) -> list[Phrase]:
    own = [period for period in (fact.per, phrase_in(fact, "per")) if period]
    return own + [p for found in fact.roles for clause in found.clauses for p in _periods(clause)]
