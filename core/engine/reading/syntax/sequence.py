"""Settles what the clauses of one sentence take from each other, and the order of their events."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from core.common.errors import MisreadingError, ambiguous, unsupported
from core.engine.lexicon import Lexicon
from core.engine.model.statements import Clause, Instruction, Role, revised
from core.engine.reading.marks import AHEAD, Mark
from core.engine.reading.phrases import has_number, without
from core.engine.reading.syntax.premises import other_roles
from core.engine.reading.syntax.relatives import has_rival

_MODALS = frozenset({*AHEAD, Mark.CAN, Mark.ABLE, Mark.MUST})


def in_sequence(parsed: Sequence[Any], lexicon: Lexicon) -> list[Any]:
    """Return the records of a parse in order of time, less its small talk. Instructions go last."""
    told: list[Any] = []
    for record in (found for found in parsed if not isinstance(found, Instruction)):
        if told and isinstance(told[-1], Clause) and isinstance(record, Clause):
            record = _following(told[-1], record, lexicon)
        told.append(record)
    told = [found for found in told if not (isinstance(found, Clause) and Mark.TALK in found.marks)]
    instructions = [found for found in parsed if isinstance(found, Instruction)]
    return _in_time_order(_with_openings_once(told)) + instructions


def _following(first: Clause, second: Clause, lexicon: Lexicon) -> Clause:
    """Return a clause with what it takes from the one before it. Raise if they clash."""
    if Mark.TALK in second.marks:
        return second
    is_opened = any(role.name == "earlier" and role.fronted for role in first.roles)
    if is_opened and not second.link and second.subject != first.subject:
        raise MisreadingError("'before' joins the two clauses", first.span)
    if Mark.RELATIVE in second.marks and has_rival(first, lexicon):
        raise ambiguous("the text does not say what 'which' stands for", second.span)
    if second.link == "but" and _is_thwarted(first, second, lexicon):
        raise ambiguous("this may call off what was planned", second.span)
    if _is_an_occasion_for(first, second):
        raise unsupported("an amount for each time that something happens", second.span)
    if not first.link and _is_a_circumstance(second):
        return _as_circumstance(first, second)
    if Mark.CAUSING in first.marks and Mark.WOULD in second.marks:  # "said that she would"
        return revised(second, marks=(*without(second.marks, Mark.WOULD), Mark.FUTURE))
    return _governed(first, second, lexicon) if first.subject is second.subject else second


def _is_an_occasion_for(first: Clause, second: Clause) -> bool:
    """Say whether a clause is like "each time she goes", whose "each" governs the next one."""
    rates = [role.phrase for role in first.roles if role.name == "per" and role.fronted]
    is_opened = any(rate and not has_number(rate) for rate in rates)
    is_spread = any(role.name == "per" for role in second.roles) or Mark.QUESTION in second.marks
    is_next = second.link in ("", "none", "and") and any(map(has_number, second.objects))
    return is_opened and is_next and not (is_spread or any(map(has_number, first.objects)))


def _as_circumstance(main: Clause, clause: Clause) -> Clause:
    """Make "when he behaves" a condition. Refuse it, or "while he was ill", after a rate."""
    is_condition = clause.link != "while" and Mark.PAST not in clause.marks
    if any(role.name == "per" for role in main.roles) and (is_condition or Mark.BE in clause.marks):
        raise unsupported("a rate that holds only in some cases", clause.span)
    return revised(clause, link="if") if is_condition else clause


def _is_a_circumstance(clause: Clause) -> bool:
    """Say whether a closing clause gives no amount: "he gets 3 stars when he behaves"."""
    phrases = (clause.subject, *clause.objects, *(role.phrase for role in clause.roles))
    is_counted = any(phrase and has_number(phrase) for phrase in phrases)
    is_linked = clause.link in ("when", "if", "while") and not is_counted
    return is_linked and {Mark.TRAILING, Mark.QUESTION}.isdisjoint(clause.marks)


def _governed(first: Clause, second: Clause, lexicon: Lexicon) -> Clause:
    """Give the bare verb of "will buy 3 and sell 2" the "will", or the "wants to", before it."""
    is_like_its_past = Mark.PAST in second.marks and "PAST" in lexicon.terminals(second.verb)
    if not (Mark.PLURAL in second.marks or is_like_its_past):
        return second
    if Mark.TALK in first.marks:
        raise MisreadingError("this verb may depend on the words before it", second.span)
    own = without(second.marks, Mark.PLURAL, Mark.PAST)
    outer = without(first.marks, Mark.FIRST, Mark.JOINED, Mark.BE, Mark.PASSIVE, Mark.PROGRESSIVE)
    aims = [role for role in first.roles if role.name == "purpose" and not role.fronted]
    if aims and not first.objects and lexicon.verbs.can(first.verb, "control"):
        fronts = tuple(role for role in second.roles if role.fronted)
        inner = revised(second, subject=None, marks=(), roles=other_roles(second, *fronts))
        roles = (*fronts, Role("purpose", clauses=(inner,)))
        return revised(first, span=second.span, roles=roles, marks=(*outer, *own), remnants=())
    if Mark.NOT in first.marks or _MODALS.isdisjoint(first.marks):
        return second
    return revised(second, marks=(*outer, *own))


def _is_thwarted(plan: Clause, obstacle: Clause, lexicon: Lexicon) -> bool:
    """Say whether "wanted to buy 5" is followed by an obstacle that is no shortage."""
    aims = [inner for role in plan.roles if role.name == "purpose" for inner in role.clauses]
    is_counted = any(thing.number for inner in aims for thing in inner.objects)
    is_planned = Mark.PAST in plan.marks and lexicon.verbs.can(plan.verb, "plan")
    is_state = Mark.BE in obstacle.marks and not any(map(has_number, obstacle.objects))
    return is_planned and is_counted and is_state


def _with_openings_once(parsed: Sequence[Any]) -> list[Any]:
    """Leave "after eating 6" on the first of the verbs that share it, and "before" on the last."""

    def is_repeated(role: Role, position: int) -> bool:
        if not (role.fronted and role.clauses) or role.name == "purpose":
            return False
        others = parsed[position + 1 :] if role.name == "before" else parsed[:position]
        return any(role in other.roles for other in others if isinstance(other, Clause))

    return [
        revised(record, roles=tuple(r for r in record.roles if not is_repeated(r, position)))
        if isinstance(record, Clause) and len(parsed) > 1
        else record
        for position, record in enumerate(parsed)
    ]


def _in_time_order(parsed: Sequence[Any]) -> list[Any]:
    """Put clauses in order of time: "Y after X" and "before Y, X" both tell X first."""
    if not any(getattr(record, "link", "") in ("after", "before", "because") for record in parsed):
        return list(parsed)
    if other := next((record for record in parsed if not isinstance(record, Clause)), None):
        raise unsupported("the order of a clause and a statement", other.span)
    runs = [list(run) for _, run in groupby(parsed, lambda c: (c.link, c.subject))]
    for position, run in enumerate(list(runs)):
        link, is_last = run[0].link, position == len(runs) - 1
        opens = not is_last and runs[position + 1][0].link == "" or position == 0
        if Mark.TRAILING in run[0].marks:
            continue
        if link == "before" and opens and not is_last:
            runs[position : position + 2] = runs[position + 1], run
        elif link in ("after", "because") and not opens:
            runs[position - 1 : position + 1] = run, runs[position - 1]
    return [clause for run in runs for clause in run]
