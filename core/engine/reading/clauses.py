"""Unfolds the clauses of one parse into simple statements, each with one verb and one thing.

Nothing here looks beyond the sentence. A parse whose parts clash in type is a misreading, and a
rival parse may stand in its place.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any

from core.engine.lexicon import Lexicon
from core.engine.model.statements import Fact, Phrase, Role, Statement, revised
from core.engine.parse.clause import Clause
from core.engine.reading.arguments import arguments
from core.engine.reading.lists import members
from core.engine.reading.phrases import ASKED, has_number, is_animate, measure_of, without
from core.model.errors import MisreadingError, unsupported

_MOODS = {"plan": "plan", "must": "must", "fail": "not", "attempt": "attempt", "decide": "decided"}
_LINKS = {"": "", "and": "", "but": "", "so": "", "where": "", "none": "run on"}
_TENSES = frozenset(
    {"past", "plural", "present", "future", "would", "can", "must", "be", "question"}
)


def unfold(parsed: Sequence[Any], lexicon: Lexicon) -> tuple[Statement, ...]:
    """Return a sentence's statements, in the order in which their events happen."""
    statements: list[Statement] = []
    for first, second in pairwise(record for record in parsed if isinstance(record, Clause)):
        is_opened = any(role.name == "earlier" and role.fronted for role in first.roles)
        if is_opened and not second.link and second.subject != first.subject:
            raise MisreadingError("'before' joins the two clauses", first.span)
    for record in _in_time_order(parsed):
        statements += _clause(record, lexicon) if isinstance(record, Clause) else [record]
    _check_agreement(statements, lexicon)
    return tuple(statements)


def _check_agreement(statements: list[Statement], lexicon: Lexicon) -> None:
    """A clause agrees with its subject, and one that runs on needs a whole clause before it."""
    facts = [statement for statement in statements if isinstance(statement, Fact)]
    for position, fact in enumerate(facts):
        subject, marks, before = fact.subject, fact.marks, facts[position - 1] if position else None
        if (
            "as" in marks
            and before
            and before.thing
            and "as" in before.thing.marks
            and not any(r.name == "than" for r in before.roles)
        ):
            raise MisreadingError("this 'as' belongs to the comparison", fact.span)
        is_noun_too = "NOUN" in lexicon.terminals(fact.verb)
        is_simple = (
            _TENSES.isdisjoint(marks)
            and "own" not in marks
            and fact.verb not in ("be", "have", "reckon", "equal")
        )
        if "caused" in marks and is_noun_too and not (fact.thing or fact.roles):
            raise MisreadingError("this is a noun, and no verb", fact.span)
        is_many = bool(
            subject
            and (subject.plural or subject.others or subject.number and subject.number.value != 1)
        )
        is_one = bool(
            subject
            and not is_many
            and (subject.noun or subject.name)
            and subject.determiner not in (ASKED, "some")
            and not subject.of
        )
        is_singled = bool(subject and subject.determiner in ("each", "a"))
        if (
            "plural" in marks
            and subject
            and (subject.pronoun in ("he", "she") or subject.name)
            and not subject.others
            and "PAST" in lexicon.terminals(fact.verb)
        ):
            raise MisreadingError("this is the past of another verb", fact.span)
        if ("plural" in marks and is_one and (is_noun_too or is_singled)) or (
            is_noun_too
            and is_simple
            and is_many
            and subject
            and subject.number
            and not measure_of(subject, lexicon)
        ):
            raise MisreadingError("this verb does not agree with its subject", fact.span)
        if (
            is_noun_too
            and before
            and "past" in before.marks
            and (is_simple or "plural" in marks)
            and (
                not fact.thing
                or "run on" in marks
                or subject
                and not subject.noun
                and subject.number
            )
            and "question" not in marks
        ):
            raise MisreadingError("this is a noun, and no verb", fact.span)
        for part in (before, fact) if before and "run on" in marks else ():
            is_counted = part.subject is not None and (
                part.subject.number or part.subject.determiner == "some"
            )
            is_alone = lexicon.verbs.can(part.verb, "intransitive") and (part.roles or is_counted)
            if part.thing is None and not is_alone:
                raise MisreadingError("this verb lacks its object", part.span)


def _in_time_order(parsed: Sequence[Any]) -> list[Any]:
    """ "Y after X" and "before Y, X" both tell X first."""
    if not any(getattr(record, "link", "") in ("after", "before", "because") for record in parsed):
        return list(parsed)
    runs = [list(run) for _, run in groupby(parsed, lambda c: (c.link, c.subject))]
    for position, run in enumerate(list(runs)):
        link, is_last = run[0].link, position == len(runs) - 1
        opens = not is_last and runs[position + 1][0].link == "" or position == 0
        if "trailing" in run[0].marks:
            continue
        if link == "before" and opens and not is_last:
            runs[position : position + 2] = runs[position + 1], run
        elif link in ("after", "because") and not opens:
            runs[position - 1 : position + 1] = run, runs[position - 1]
    return [clause for run in runs for clause in run]


def _clause(clause: Clause, lexicon: Lexicon) -> Iterator[Statement]:
    if link := _LINKS.get(clause.link, clause.link):
        clause = revised(clause, link="", marks=(*clause.marks, link))
    for member in members(_raised(clause, lexicon), lexicon):
        yield from _dependents(_raised(member, lexicon), lexicon)


def _raised(clause: Clause, lexicon: Lexicon) -> Clause:
    """Make the inner verb of "wants to buy" or "kept picking" the main one."""
    role = next((r for r in clause.roles if r.clauses and r.name in ("purpose", "doing")), None)
    if (
        role
        and not clause.verb
        and role.name == "doing"
        and lexicon.verbs.can(role.clauses[0].verb, "stay")
        and not role.clauses[0].objects
        and not role.clauses[0].particle
        and role.clauses[0].roles
    ):
        return revised(
            clause,
            roles=(
                *(r for r in clause.roles if r is not role),
                *role.clauses[0].roles,
                Role("manner of", Phrase(noun=role.clauses[0].verb)),
            ),
        )
    if role is None or clause.objects or len(role.clauses) > 1:
        return clause
    verb, inner = f"{clause.verb} {clause.particle}".strip(), role.clauses[0]
    if not verb:
        if role.name == "doing" and not clause.roles[: clause.roles.index(role)]:
            raise MisreadingError("a gerund after 'be' is its verb", clause.span)
        return clause
    traits = lexicon.verbs.traits.get(verb, frozenset())
    if role.name == "doing":
        moods: list[str] | None = [] if lexicon.fits(verb, "before_a_gerund") else None
    else:
        moods = [mood for trait, mood in _MOODS.items() if trait in traits]
        moods += ["had to"] * (verb == "have" and "past" in clause.marks)
        is_means = (
            clause.asked is not None and (inner.objects or not inner.verb) and "need" in traits
        )
        is_passive = "passive" in clause.marks
        moods = moods if "control" in traits and not (is_means or is_passive) else None
    if moods is None or (clause.asked and inner.objects and verb == "have"):
        return clause
    merged = revised(
        clause,
        verb=inner.verb,
        particle=inner.particle,
        objects=inner.objects,
        remnants=(*inner.remnants, *clause.remnants),
        roles=(*(r for r in clause.roles if r is not role), *inner.roles),
        marks=(*clause.marks, *moods, *without(inner.marks, "gerund", "compound")),
    )
    return _raised(merged, lexicon)


def _dependents(clause: Clause, lexicon: Lexicon) -> Iterator[Statement]:
    """Give each dependent clause that tells of an event a statement of its own."""
    earlier, later, roles = list[Statement](), list[Statement](), list[Role]()
    tense = tuple(mark for mark in clause.marks if mark in ("past", "future", "would"))
    for role in clause.roles:
        if not role.clauses or role.name == "than":
            roles.append(role)
            continue
        for inner in role.clauses:
            if role.name in ("after", "before", "while"):
                if (
                    inner.objects
                    and clause.subject
                    and clause.subject.noun
                    and not is_animate(clause.subject, lexicon)
                    and not clause.subject.determiner
                ):
                    raise MisreadingError("things do not do this", inner.span)
                marks = (*without(inner.marks, "gerund"), *tense, role.name)
                marks += ("trailing",) * ("question" in clause.marks)
                told = _clause(revised(inner, subject=clause.subject, marks=marks), lexicon)
                is_later = role.name == "before" and "question" not in clause.marks
                (later if is_later else earlier).extend(told)
            elif role.name in ("purpose", "doing"):
                thing = clause.objects[-1] if clause.objects else Phrase(noun="none")
                if (
                    not thing.noun
                    and thing.number
                    and inner.span.start == thing.span.end + 1
                    and inner.objects
                    and role.name == "doing"
                ):
                    raise MisreadingError("this word describes the noun after it", inner.span)
                roles.append(Role("doing", _activity(inner, role.name, lexicon)))
                later += _aims(clause, inner, role.name, lexicon)
            elif role.name == "that" and "gap" in inner.marks:
                if (
                    clause.objects
                    and measure_of(clause.objects[-1], lexicon) == "money"
                    and not has_number(clause.objects[-1])
                    and any(r.name == "purpose" for r in inner.roles)
                ):
                    raise MisreadingError("the purpose belongs to the main verb", inner.span)
                roles.append(Role("that", clauses=tuple(_clause(inner, lexicon))))
            elif role.name == "that":
                later += _relative(clause, inner, lexicon)
            elif role.name in ("absolute", "aim"):
                later += _clause(
                    revised(inner, marks=(*without(inner.marks, "gerund"), *tense)), lexicon
                )
            else:
                raise unsupported(f"a clause after {role.name!r}", inner.span)
    subject = clause.subject
    if subject and any(role.clauses for role in subject.roles):
        subject, told = _described(subject, lexicon)
        later += told
    yield from earlier
    yield from arguments(revised(clause, roles=tuple(roles), subject=subject), lexicon, _clause)
    yield from later


def _described(subject: Phrase, lexicon: Lexicon) -> tuple[Phrase, list[Statement]]:
    """Unfold the relative clauses of a subject. Those that only pick it out stay with it."""
    roles, told = list[Role](), list[Statement]()
    bare = revised(subject, roles=(), marks=without(subject.marks, "aside"))
    for role in subject.roles:
        for inner in role.clauses:
            if "reduced" in inner.marks and (
                inner.verb == "have" or subject.name or subject.pronoun
            ):
                raise MisreadingError("this is the verb of the clause", inner.span)
            if "gap" in inner.marks:
                roles.append(Role("that", clauses=tuple(_clause(inner, lexicon))))
            elif any(map(has_number, inner.objects)):
                told += _clause(revised(inner, subject=_again(bare)), lexicon)
            else:
                asked = revised(inner, subject=Phrase(determiner=ASKED, marks=("head",)))
                roles.append(Role("that", clauses=tuple(_clause(asked, lexicon))))
        if not role.clauses:
            roles.append(role)
    return revised(bare, roles=tuple(roles)), told


def _relative(host: Clause, inner: Clause, lexicon: Lexicon) -> Iterator[Statement]:
    """ "a hat that cost $7" says something more of the last thing named."""
    named = [
        *host.objects,
        *(role.phrase for role in host.roles if role.phrase and not role.fronted),
    ]
    if not named or ("reduced" in inner.marks and inner.verb == "have"):
        raise MisreadingError("this clause describes nothing", inner.span)
    is_held = not host.verb or lexicon.verbs.can(host.verb, "state")
    marks = (*inner.marks, "relative", *["descriptive"] * (is_held and "passive" in inner.marks))
    yield from _clause(revised(inner, subject=_again(named[-1]), marks=marks), lexicon)


def _again(phrase: Phrase) -> Phrase:
    """Return the phrase that refers back to one: "the hats" for "3 hats"."""
    if phrase.name or phrase.pronoun:
        return phrase
    inner = revised(phrase.of, number=None) if phrase.of else None
    return revised(phrase, determiner="the", number=None, marks=(), size=None, of=inner)


def _activity(inner: Clause, name: str, lexicon: Lexicon) -> Phrase:
    """Name what is done, as a phrase: the verb is its noun, and the object follows "of"."""
    if inner.remnants or len(inner.objects) > 1:
        amounts = [p for member in inner.remnants for p in member.objects if has_number(p)]
        if amounts and not any(map(has_number, inner.objects)):
            raise MisreadingError("this amount is not an object of the inner verb", inner.span)
    verb = f"{inner.verb} {inner.particle}".strip() or "be"
    if inner.particle and verb not in lexicon.verbs.senses:
        raise MisreadingError(f"{verb!r} is not a verb of the grammar", inner.span)
    objects = [*inner.objects, *(p for member in inner.remnants for p in member.objects)]
    roles = [role for member in (inner, *inner.remnants) for role in member.roles]
    if (
        not objects
        and roles
        and roles[0].name == "per"
        and not lexicon.verbs.can(verb, "intransitive")
    ):
        raise MisreadingError("'each' begins the verb's object", inner.span)
    is_counted = any(map(has_number, (*objects, *(r.phrase for r in roles if r.phrase))))
    if not is_counted and any(role.name == "per" for role in roles):
        raise MisreadingError("this rate belongs to the main verb", inner.span)
    for position, role in enumerate(roles):
        if role.clauses:
            roles[position] = Role("doing", _activity(role.clauses[0], role.name, lexicon))
    if any(o.others and not has_number(o) and any(map(has_number, o.others)) for o in objects):
        raise MisreadingError("these do not make one list", inner.span)
    goods = revised(objects[0], others=(*objects[0].others, *objects[1:])) if objects else None
    return Phrase(
        inner.span,
        verb,
        of=goods,
        roles=tuple(roles),
        marks=("activity", name, *(m for m in inner.marks if m == "passive")),
    )


def _aims(host: Clause, inner: Clause, name: str, lexicon: Lexicon) -> Iterator[Statement]:
    """What is got or lost in passing is an event too: "used the money to buy 38 books"."""
    traits = lexicon.verbs.traits.get(inner.verb, frozenset())
    is_counted = any(
        p.number or p.determiner == "some" and "trade" in traits for p in inner.objects
    )
    if "question" in host.marks or not is_counted or traits.isdisjoint(("gains", "loses")):
        return
    if any(role.name in ("per", "each") for role in (*host.roles, *inner.roles)):
        return
    outer = lexicon.verbs.traits.get(host.verb, frozenset())
    is_done = name == "doing" or not outer.isdisjoint(("use", "pay"))
    if "need" in outer or "state" in outer:
        return
    marks = (*without(inner.marks, "gerund"), *host.marks, "means" if is_done else "attempt")
    for statement in _clause(revised(inner, subject=host.subject, marks=marks), lexicon):
        if isinstance(statement, Fact):
            yield statement
