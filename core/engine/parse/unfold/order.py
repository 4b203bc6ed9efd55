"""Puts a sentence's clauses in the order in which things happened."""

from itertools import groupby

from core.engine.model.statements import Role, revised
from core.engine.parse.clause import Clause
from core.engine.parse.unfold.shapes import (
    has_amount,
    has_number,
    is_adverb,
    marked,
    starts_multiple,
)
from core.model.errors import MisreadingError, unsupported

Group = list[Clause]  # the predicates of one subject

_ORDERING = frozenset({"now", "later", "start", "earlier"})


def in_story_order(clauses: tuple[Clause, ...]) -> list[Clause]:
    groups = [list(group) for _, group in groupby(clauses, lambda c: id(c.subject or c))]
    _check_joins(groups)
    groups = _share_fronted(groups)
    question = groups.pop() if "question" in groups[-1][0].marks else []
    if question:
        groups, question = _anchor_question(groups, question[0])
    elif (
        groups[0][0].link == "if"
        and any(group[0].link in ("", "none") for group in groups)
        or any(group[0].link == "if" for group in groups[1:])
    ):
        groups = [[marked(clause, "hypothetical") for clause in group] for group in groups]
    if any(group[0].link == "if" for group in groups):
        groups = [[marked(clause, "premise") for clause in group] for group in groups]
    return [clause for group in _reordered(groups) for clause in group] + question


def _check_joins(groups: list[Group]) -> None:
    """With no comma or conjunction, a new clause needs an opening subordinator or a number."""
    for position, (first, *_) in enumerate(groups):
        opened = groups[0][0].link not in ("", "and", "but", "so")
        counted = first.subject is not None and has_amount(first.subject)
        is_rest = first.subject is not None and "rest" in first.subject.marks
        compared = position and groups[position - 1][-1].objects[-1:]
        if (
            first.link == "as"
            and compared
            and ("as" in compared[0].marks or starts_multiple(compared[0]))
        ):
            raise MisreadingError("this 'as' completes a comparison", first.span)
        if "caused" in first.marks:
            continue
        if position and first.link == "none" and not (opened or counted or is_rest):
            raise MisreadingError("two clauses run together here", first.span)
        if position and first.link == "none" and counted and not opened:
            subject = groups[position - 1][0].subject
            if not has_amount(subject):
                raise MisreadingError("two clauses run together here", first.span)


def _share_fronted(groups: list[Group]) -> list[Group]:
    """A fronted time or place covers the whole sentence; a fronted event happens only once."""
    shared: list[Group] = []
    carried: tuple[Role, ...] = ()
    for group in groups:
        own = tuple(r for r in group[0].roles if r.fronted and not r.clauses and not has_number(r))
        inherited = () if own or "question" in group[0].marks else carried
        carried = own or carried
        first = _with_weak(group[0], inherited)
        rest = [
            _with_weak(
                revised(c, roles=tuple(r for r in c.roles if not r.fronted)), own or inherited
            )
            for c in group[1:]
        ]
        shared.append([first, *rest])
    return shared


def _with_weak(clause: Clause, roles: tuple[Role, ...]) -> Clause:
    if any(is_adverb(role) and role.name in _ORDERING for role in clause.roles):
        roles = tuple(r for r in roles if r.name not in _ORDERING and r.name != "when")
    return revised(clause, roles=(*roles, *clause.roles)) if roles else clause


def _anchor_question(groups: list[Group], question: Clause) -> tuple[list[Group], Group]:
    """In "how many did he have before he ate them?", the last clause only points at a moment."""
    kept = []
    for group in groups:
        clause = group[0]
        trailing = "trailing" in clause.marks
        if trailing and clause.link in ("before", "after") and not has_number(clause):
            question = revised(
                question, roles=(*question.roles, Role(f"{clause.link} event", None, (clause,)))
            )
        elif (
            trailing
            and clause.link == "when"
            and clause.verb in ("finish", "do")
            and not clause.objects
            and not clause.roles
        ):
            question = marked(question, "now")  # "when they are finished"
        elif trailing and clause.link not in ("if", "after"):
            raise unsupported(f"a question that ends in a clause with {clause.link!r}", clause.span)
        else:
            kept.append([revised(c, link="if") for c in group] if trailing else group)
    return kept, [question]


def _reordered(groups: list[Group]) -> list[Group]:
    ordered: list[Group] = []
    pending: Group = []
    for position, group in enumerate(groups):
        link = group[0].link
        if link == "before" and not position:
            pending = group
        elif link in ("after", "because") and ordered:
            group, ordered[0] = _name_first(group, ordered[0])
            ordered = [group, *([marked(c, "later") for c in earlier] for earlier in ordered)]
        elif link == "when" and position and has_number(group[0]) and not _adds_more(group[0]):
            raise unsupported("which of two things joined by 'when' came first", group[0].span)
        elif position and groups[0][0].link == "after" and link in ("", "none"):
            ordered.append([marked(clause, "later") for clause in group])
        elif pending:
            group, pending = _name_first(group, pending) if not ordered else (group, pending)
            ordered.append([marked(clause, "earlier") for clause in group])
        else:
            ordered.append(group)
    return [*ordered, pending] if pending else ordered


def _name_first(earlier: Group, later: Group) -> tuple[Group, Group]:
    """Tell "Dan had 3 after he ate 2" as "Dan ate 2; he had 3"."""
    pronoun, name = earlier[0].subject, later[0].subject
    if not (
        pronoun and name and pronoun.pronoun in ("he", "she") and name.name and not name.others
    ):
        return earlier, later
    return [revised(c, subject=name) for c in earlier], [revised(c, subject=pronoun) for c in later]


def _adds_more(clause: Clause) -> bool:
    phrases = [clause.subject, *clause.objects]
    return any(p and not {"more", "another"}.isdisjoint(p.marks) for p in phrases)
