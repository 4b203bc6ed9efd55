"""Unfolds the clauses of one parse into simple statements, each with one verb and one thing.

Nothing here looks beyond the sentence. A parse whose parts clash in type is a misreading, and a
rival parse may stand in its place.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from core.common.errors import MisreadingError, unsupported
from core.engine.lexicon import Lexicon
from core.engine.model.statements import Clause, Fact, Phrase, Role, Statement, revised
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    ASKED,
    has_number,
    is_animate,
    is_asked,
    is_each,
    measure_of,
    without,
)
from core.engine.reading.syntax.agreement import check_agreement
from core.engine.reading.syntax.arguments import arguments
from core.engine.reading.syntax.coordination import conjuncts
from core.engine.reading.syntax.inner_verbs import activity, raised
from core.engine.reading.syntax.nominals import plain, unbounded
from core.engine.reading.syntax.particles import is_transitive
from core.engine.reading.syntax.premises import doer_of, in_tense_of, with_premises
from core.engine.reading.syntax.relatives import (
    after_verb,
    antecedent,
    as_relative,
    holder_before,
    picks_each,
    referring_to,
    with_quality,
)
from core.engine.reading.syntax.sequence import in_sequence
from core.engine.reading.syntax.wholes import presupposed, with_whole

# The mark that a conjunction leaves, where that is not its own name.
_LINKS = {"": "", "and": "", "but": "", "so": "", "where": "", "none": Mark.RUN_ON}


def unfold(parsed: Sequence[Any], lexicon: Lexicon) -> tuple[Statement, ...]:
    """Return a sentence's statements, in the order in which their events happen."""
    statements: list[Statement] = []
    for record in in_sequence(parsed, lexicon):
        statements += _clause(record, lexicon) if isinstance(record, Clause) else [record]
    check_agreement([found for found in statements if isinstance(found, Fact)], lexicon)
    # What several clauses take for granted is told once.
    return tuple(
        told
        for position, told in enumerate(statements)
        if not (isinstance(told, Fact) and told in statements[:position])
    )


def _clause(clause: Clause, lexicon: Lexicon) -> Iterator[Statement]:
    """Yield the statements of one clause: those of each member of its list."""
    if not all(remnant.objects for remnant in clause.remnants):
        raise MisreadingError("a member of this list has no object", clause.span)
    if clause.link in ("after", "before") and any(r.name == "while" for r in clause.roles):
        raise MisreadingError("this conjunction belongs to the gerund", clause.span)
    if Mark.QUESTION in clause.marks and any(has_number(r.objects[0]) for r in clause.remnants):
        raise MisreadingError("this amount is listed inside the question", clause.span)
    if link := _LINKS.get(clause.link, clause.link):
        clause = revised(clause, link="", marks=(*clause.marks, link))
    clause = _with_own_standard(clause)
    for member in conjuncts(raised(plain(clause, lexicon), lexicon), lexicon):
        member = with_whole(unbounded(raised(member, lexicon), lexicon), lexicon)
        *granted, member = presupposed(member, lexicon)
        premises, member = with_premises(member, lexicon)
        for told in (*granted, *premises):
            yield from _clause(told, lexicon)
        yield from _dependents(member, lexicon)


def _with_own_standard(clause: Clause) -> Clause:
    """Give the "than" of "used more to buy toys than to buy figs" to the verb that compares."""
    last = clause.roles[-1] if clause.roles else Role("")
    phrases = filter(None, (clause.asked, *clause.objects))
    if not any({Mark.MORE, Mark.FEWER} & {*phrase.marks} for phrase in phrases):
        return clause
    inner = last.clauses[0] if last.name == "purpose" and len(last.clauses) == 1 else None
    if not (inner and inner.objects and inner.roles and inner.roles[-1].name == "than"):
        return clause
    aim = revised(last, clauses=(revised(inner, roles=inner.roles[:-1]),))
    return revised(clause, roles=(*clause.roles[:-1], aim, inner.roles[-1]))


def _dependents(clause: Clause, lexicon: Lexicon) -> Iterator[Statement]:
    """Give each dependent clause that tells of an event a statement of its own."""
    earlier, later, roles = list[Statement](), list[Statement](), list[Role]()
    is_question, clause = Mark.QUESTION in clause.marks, with_quality(clause, lexicon)
    for role in (as_relative(clause, role, lexicon) for role in clause.roles):
        if role.phrase and (aside := next((r for r in role.phrase.roles if r.name == "who"), None)):
            name = revised(role.phrase, roles=())  # "than Bo, who has 20"
            later += _clause(revised(aside.clauses[0], subject=name), lexicon)
            role = revised(role, phrase=name)
        if not role.clauses or role.name == "than":
            roles.append(role)
            continue
        for inner in role.clauses:
            _check_dependent(clause, role.name, inner, lexicon)
            if role.name in ("after", "before", "while"):
                timed = in_tense_of(clause, inner, role.name, *[Mark.TRAILING] * is_question)
                told = _clause(revised(timed, subject=doer_of(clause, inner, lexicon)), lexicon)
                (later if role.name == "before" and not is_question else earlier).extend(told)
            elif role.name in ("purpose", "doing"):
                roles.append(Role("doing", activity(inner, role.name, lexicon)))
                later += _aims(clause, inner, role.name, lexicon)
            elif role.name == "that" and Mark.GAP in inner.marks:
                roles.append(Role("that", clauses=tuple(_clause(inner, lexicon))))
            elif role.name == "that" and picks_each(clause, inner):
                roles.append(Role("that", clauses=(Fact(inner.span, verb=inner.verb),)))
            elif role.name == "that" and (source := holder_before(clause, inner, lexicon)):
                earlier += _clause(in_tense_of(clause, revised(inner, subject=source)), lexicon)
            elif role.name == "that":
                later += _relative(clause, inner, lexicon)
            elif role.name == "which":
                later += _clause(revised(inner, asked=antecedent(clause, inner, lexicon)), lexicon)
            elif role.name in ("absolute", "aim"):
                told = _clause(in_tense_of(clause, _each_named(clause, inner)), lexicon)
                (earlier if role.fronted else later).extend(told)
            else:
                raise unsupported(f"a clause after {role.name!r}", inner.span)
    subject = clause.subject
    if subject and any(role.clauses for role in subject.roles):
        subject, described = _described(subject, lexicon)
        earlier += described
    yield from earlier
    yield from arguments(revised(clause, roles=tuple(roles), subject=subject), lexicon)
    yield from later


def _each_named(host: Clause, inner: Clause) -> Clause:
    """Give the "each" of "in boxes, each holding 6" its noun, since no lot counts the boxes."""
    each, last = inner.subject or Phrase(), (after_verb(host) or [Phrase()])[-1]
    if not is_each(each) or each.noun or each.of or last.number or not last.plural:
        return inner
    return revised(inner, subject=revised(each, noun=last.noun, modifiers=last.modifiers))


def _is_its_object(subject: Phrase, inner: Clause, lexicon: Lexicon) -> bool:
    """Say whether the subject is some things straight after a gerund: "after getting | 3 figs"."""
    is_next = not inner.objects and inner.span.end + 1 == subject.span.start
    return is_next and bool(subject.number) and not is_animate(subject, lexicon)


def _check_dependent(host: Clause, name: str, inner: Clause, lexicon: Lexicon) -> None:
    """Rule out a parse that hangs a dependent clause on the wrong word."""
    subject, thing = host.subject or Phrase(), host.objects[-1] if host.objects else Phrase()
    is_described = {Mark.REDUCED, Mark.PASSIVE} <= {*inner.marks} and host.verb
    match name:
        case "after" | "before" | "while" if inner.objects and _is_inert(subject, lexicon):
            fault = "things do not do this"
        case "after" | "before" | "while" if _is_its_object(subject, inner, lexicon):
            fault = "this is the object of the gerund"
        case "doing" if inner.verb == "remain" and not inner.objects:
            fault = "'remaining' is an adverb here"
        case "doing" if inner.objects and _is_a_modifier(host, thing, inner, lexicon):
            fault = "this word describes the noun after it"  # "5 drawing pins"
        case "absolute" if _is_a_sort(inner) and not (thing.number and thing.plural):
            fault = "there is nothing here for these to be part of"
        case _ if is_described and not is_transitive(inner.verb, lexicon):
            fault = "this is the verb of a clause"
        case "that" if Mark.GAP in inner.marks and _has_the_main_purpose(thing, inner, lexicon):
            fault = "the purpose belongs to the main verb"
        case _:
            return
    raise MisreadingError(fault, inner.span)


def _is_inert(subject: Phrase, lexicon: Lexicon) -> bool:
    return bool(subject.noun) and not (subject.determiner or is_animate(subject, lexicon))


def _is_a_modifier(host: Clause, thing: Phrase, gerund: Clause, lexicon: Lexicon) -> bool:
    """Say whether a gerund after a bare number surely describes a noun: "has 5 drawing pins"."""
    if thing.noun or thing.of or not thing.number or gerund.span.start != thing.span.end + 1:
        return False
    spellings = (word for word, form in lexicon.verbs.forms(gerund.verb) if form == "GERUND")
    is_listed = any(("MODIFIER", word) in lexicon.listed.get(word, ()) for word in spellings)
    return is_listed or not lexicon.fits(host.verb, "done_while_busy")


def _has_the_main_purpose(thing: Phrase, inner: Clause, lexicon: Lexicon) -> bool:
    """Say whether a clause is that of "used the money she earned to buy pens"."""
    is_money = measure_of(thing, lexicon) == "money" and not has_number(thing)
    return is_money and any(role.name == "purpose" for role in inner.roles)


def _is_a_sort(inner: Clause) -> bool:
    """Say whether a clause tells a part of the things before it: "including 14 boys"."""
    part = inner.subject
    return bool(part and part.of and part.of.pronoun and Mark.PARTICULAR in inner.marks)


def _described(subject: Phrase, lexicon: Lexicon) -> tuple[Phrase, list[Statement]]:
    """Unfold the relative clauses of a subject. Those that only pick it out stay with it."""
    roles, told = list[Role](), list[Statement]()
    bare = revised(subject, roles=(), marks=without(subject.marks, Mark.ASIDE))
    for role in subject.roles:
        for inner in role.clauses:
            if Mark.REDUCED in inner.marks and (
                inner.verb == "have" or subject.name or subject.pronoun
            ):
                raise MisreadingError("this is the verb of the clause", inner.span)
            if Mark.GERUND in inner.marks:
                if subject.name or subject.pronoun or is_asked(subject) or not subject.determiner:
                    raise MisreadingError("this is the verb of the clause", inner.span)
                inner = revised(inner, marks=without(inner.marks, Mark.GERUND))
            if Mark.GAP in inner.marks:
                roles.append(Role("that", clauses=tuple(_clause(inner, lexicon))))
            elif any(map(has_number, inner.objects)) or Mark.ASIDE in subject.marks:
                told += _clause(revised(inner, subject=referring_to(bare)), lexicon)
            else:
                asked = revised(inner, subject=Phrase(determiner=ASKED, marks=(Mark.HEAD,)))
                roles.append(Role("that", clauses=tuple(_clause(asked, lexicon))))
        if not role.clauses:
            roles.append(role)
    return revised(bare, roles=tuple(roles)), told


def _relative(host: Clause, inner: Clause, lexicon: Lexicon) -> Iterator[Statement]:
    """Yield what a relative clause says of the last thing named: "a hat that cost $7"."""
    named = after_verb(host)
    if not named or {Mark.REDUCED, Mark.PASSIVE} <= {*inner.marks} and inner.verb == "have":
        raise MisreadingError("this clause describes nothing", inner.span)
    is_held = not host.verb or lexicon.verbs.can(host.verb, "state")
    marks = (
        *inner.marks,
        Mark.RELATIVE,
        *[Mark.DESCRIPTIVE] * (is_held and Mark.PASSIVE in inner.marks),
    )
    yield from _clause(revised(inner, subject=referring_to(named[-1]), marks=marks), lexicon)


def _aims(host: Clause, inner: Clause, name: str, lexicon: Lexicon) -> Iterator[Statement]:
    """Yield a gain or a loss that is told in passing: "used the money to buy 38 books"."""
    traits = lexicon.verbs.traits.get(inner.verb, frozenset())
    is_counted = any(
        p.number or p.determiner == "some" and "trade" in traits for p in inner.objects
    )
    if Mark.QUESTION in host.marks or not is_counted or traits.isdisjoint(("gains", "loses")):
        return
    if any(role.name in ("per", "each") for role in (*host.roles, *inner.roles)):
        return
    outer = lexicon.verbs.traits.get(host.verb, frozenset())
    is_done = name == "doing" or not outer.isdisjoint(("use", "pay"))
    if "need" in outer or "state" in outer:
        return
    marks = (
        *without(inner.marks, Mark.GERUND),
        *host.marks,
        Mark.MEANS if is_done else Mark.ATTEMPT,
    )
    for statement in _clause(revised(inner, subject=host.subject, marks=marks), lexicon):
        if isinstance(statement, Fact):
            yield statement
