"""Unfolds the clauses of one parse into simple statements, each with one verb and one thing.

Nothing here looks beyond the sentence. A parse whose parts clash in type is a misreading, and a
rival parse may stand in its place.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any

from core.common.errors import MisreadingError, ambiguous, unsupported
from core.engine.lexicon import Lexicon
from core.engine.model.statements import Clause, Fact, Instruction, Phrase, Role, Statement, revised
from core.engine.reading.marks import AHEAD, Mark
from core.engine.reading.phrases import (
    ASKED,
    has_number,
    is_animate,
    is_asked,
    is_definite,
    is_each,
    listed,
    measure_of,
    phrase_in,
    without,
)
from core.engine.reading.reference.naming import is_quality
from core.engine.reading.syntax.arguments import arguments, is_transitive
from core.engine.reading.syntax.clashes import check_agreement
from core.engine.reading.syntax.coordination import conjuncts
from core.engine.reading.syntax.nominals import plain, unbounded
from core.engine.reading.syntax.wholes import presupposed, with_whole

# The mark that each trait of an outer verb leaves on the inner one.
_MOODS = {
    "plan": Mark.PLAN,
    "must": Mark.MUST,
    "fail": Mark.NOT,
    "attempt": Mark.ATTEMPT,
    "decide": Mark.DECIDED,
}
# The mark that a conjunction leaves, where that is not its own name.
_LINKS = {"": "", "and": "", "but": "", "so": "", "where": "", "none": Mark.RUN_ON}


def unfold(parsed: Sequence[Any], lexicon: Lexicon) -> tuple[Statement, ...]:
    """Return a sentence's statements, in the order in which their events happen."""
    statements: list[Statement] = []
    for first, second in pairwise(record for record in parsed if isinstance(record, Clause)):
        is_opened = any(role.name == "earlier" and role.fronted for role in first.roles)
        if is_opened and not second.link and second.subject != first.subject:
            raise MisreadingError("'before' joins the two clauses", first.span)
        if Mark.RELATIVE in second.marks and _has_rival(first, lexicon):
            raise ambiguous("the text does not say what 'which' stands for", second.span)
    instructions = [record for record in parsed if isinstance(record, Instruction)]
    clauses = [record for record in parsed if not isinstance(record, Instruction)]
    for record in (*_in_time_order(_with_openings_once(clauses)), *instructions):
        statements += _clause(record, lexicon) if isinstance(record, Clause) else [record]
    check_agreement([found for found in statements if isinstance(found, Fact)], lexicon)
    # What several clauses take for granted is told once.
    return tuple(
        told
        for position, told in enumerate(statements)
        if not (isinstance(told, Fact) and told in statements[:position])
    )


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


def _clause(clause: Clause, lexicon: Lexicon) -> Iterator[Statement]:
    """Yield the statements of one clause: those of each member of its list."""
    if not all(remnant.objects for remnant in clause.remnants):
        raise MisreadingError("a member of this list has no object", clause.span)
    if link := _LINKS.get(clause.link, clause.link):
        clause = revised(clause, link="", marks=(*clause.marks, link))
    for member in conjuncts(_raised(plain(clause, lexicon), lexicon), lexicon):
        member = with_whole(unbounded(_raised(member, lexicon), lexicon), lexicon)
        *granted, member = presupposed(member, lexicon)
        premises, member = _premises(member, lexicon)
        for told in (*granted, *premises):
            yield from _clause(told, lexicon)
        yield from _dependents(member, lexicon)


def _premises(clause: Clause, lexicon: Lexicon) -> tuple[list[Clause], Clause]:
    """Split off what "with 3 figs and 2 pears" says is had, or "with 4 in each box" is there."""
    is_question = Mark.QUESTION in clause.marks
    if (owner := clause.subject) and owner.noun and not (owner.plural or is_each(owner)):
        things = phrase_in(owner, "with")
        is_goods = things and things.number and not is_animate(things, lexicon)
        if things and is_goods and is_animate(owner, lexicon) and len(owner.roles) == 1:
            owner = revised(owner, roles=())  # "a teacher with 35 pens"
            had = _in_tense_of(clause, Clause(things.span, "", owner, "have", objects=(things,)))
            return [had], revised(clause, subject=owner)
    padded = (Role(""), *clause.roles, Role(""))
    for before, role, after in zip(padded, padded[1:], padded[2:], strict=False):
        if (
            role.phrase
            and Mark.START in role.phrase.marks
            and role.name in ("from", "besides", "to")
        ):
            return [_at_first(clause, role.phrase)], revised(clause, roles=_others(clause, role))
        if role.name == "besides" and role.phrase and role.phrase.number and clause.objects:
            if any(other.name == "that" for other in clause.roles):
                raise MisreadingError("these are what was had already", role.phrase.span)
            if is_definite(role.phrase) or is_question or Mark.NOT in clause.marks:
                raise unsupported("what else there is, besides these", role.phrase.span)
            rest = revised(clause, roles=_others(clause, role))
            return [revised(rest, objects=(role.phrase,))], revised(
                rest, marks=(*rest.marks, Mark.LISTED)
            )
        things = role.phrase if role.name == "with" else None
        if not (things and things.number) or is_definite(things):
            continue
        first, *others = (Clause(p.span, objects=(p,)) for p in listed(things))
        had = revised(first, verb="have", remnants=tuple(others), marks=(Mark.PRESENT,))
        is_rate = role.fronted and after.fronted and (after.name == "per" or is_each(after.phrase))
        is_had = is_question and role.fronted or others and (is_question or role.fronted)
        is_had = (
            is_had
            or role.fronted
            and clause.verb == "have"
            and any(r.name == "than" for r in clause.roles)
        )
        place = before.phrase if before.fronted and before.name in ("in", "on", "at") else None
        if place and role.fronted and place.span.end + len(" with ") == things.span.start:
            had = revised(had, roles=(Role("there"), revised(before, fronted=False)))
            return [had], revised(clause, roles=_others(clause, role, before))
        later = [r for r in clause.roles[clause.roles.index(role) + 1 :] if r.name != Mark.ALREADY]
        spot = later[0] if role.fronted and later and later[0].fronted else Role("")
        if spot.name in ("in", "on") and spot.phrase and spot.phrase.noun and not is_rate:
            had = revised(had, roles=(Role("there"), revised(spot, fronted=False)))
            already = [r for r in clause.roles if r.name == Mark.ALREADY and r.fronted]
            return [_in_tense_of(clause, revised(had, marks=()))], revised(
                clause, roles=_others(clause, role, spot, *already)
            )
        if is_rate:
            had = revised(had, roles=(Role("there"), revised(after, fronted=False)))
        elif is_had and not (is_animate(things, lexicon) or is_each(clause.subject)):
            owner = _doer(clause, had, lexicon)
            had = revised(had, subject=owner, roles=() if owner else (Role("there"),))
        else:
            continue
        return [had], revised(clause, roles=_others(clause, role, *[after] * is_rate))
    return [], clause


def _others(clause: Clause, *dropped: Role) -> tuple[Role, ...]:
    return tuple(role for role in clause.roles if not any(role is other for other in dropped))


def _at_first(host: Clause, things: Phrase) -> Clause:
    """Return "there were 9 figs at first", for a clause with "from the original 9 figs"."""
    models = [p for p in (things, *host.objects, host.asked, host.subject) if p and p.plural]
    noun = models[0] if models else things
    counted = revised(noun, number=things.number, determiner="", owner=None, marks=(), roles=())
    places = [role for role in host.roles if role.name in ("in", "on") and not role.fronted]
    holder = things.owner or (host.subject if host.verb == "have" else None)
    places = places if holder is None else []
    roles = (Role(Mark.START), *places, *[Role("there")] * (holder is None))
    return Clause(things.span, "", holder, "have", "", (counted,), roles, (Mark.PAST,))


def _raised(clause: Clause, lexicon: Lexicon) -> Clause:
    """Make the inner verb of "wants to buy" or "kept picking" the main one."""
    inner_verbs = [r for r in clause.roles if r.clauses and r.name in ("purpose", "doing")]
    role = next((r for r in inner_verbs if not r.fronted), None)
    if role is None:
        return clause
    inner, others = role.clauses[0], tuple(r for r in clause.roles if r is not role)
    is_staying = lexicon.verbs.can(inner.verb, "stay") and not (inner.objects or inner.particle)
    if is_staying and inner.roles and role.name == "doing" and not clause.verb:
        manner = Role("manner of", Phrase(noun=inner.verb))  # "there are 5 sitting on the bus"
        return revised(clause, roles=(*others, *inner.roles, manner))
    if clause.objects or len(role.clauses) > 1:
        return clause
    if not (clause.verb or clause.particle) and role.name == "doing" and role is clause.roles[0]:
        raise MisreadingError("a gerund after 'be' is its verb", clause.span)
    if (moods := _moods(clause, role, lexicon)) is None:
        return clause
    merged = revised(
        clause,
        verb=clause.verb if Mark.ARRIVED in moods else inner.verb,
        particle=inner.particle,
        objects=inner.objects,
        remnants=(*inner.remnants, *clause.remnants),
        roles=(*others, *inner.roles),
        marks=(*clause.marks, *moods, *without(inner.marks, Mark.GERUND, Mark.COMPOUND)),
    )
    if Mark.ARRIVED in moods:
        manner = Role("manner of", Phrase(noun=inner.verb))
        marks = without(merged.marks, Mark.ARRIVED)
        merged = revised(merged, roles=(*merged.roles, manner), marks=marks)
    return _raised(merged, lexicon)


def _moods(clause: Clause, role: Role, lexicon: Lexicon) -> list[Mark] | None:
    """Return the marks that an outer verb leaves on the inner one, or None if it stays a verb."""
    verb, inner = f"{clause.verb} {clause.particle}".strip(), role.clauses[0]
    phrases = [found.phrase for found in (*clause.roles, *inner.roles) if found.phrase]
    if lexicon.fits(verb, "before_a_gerund") and any(
        measure_of(phrase, lexicon) == "clock" for phrase in phrases
    ):
        return None  # "started reading at 3:00" tells when it started
    if role.name == "doing":
        is_begun = verb in ("start", "begin") and any(map(has_number, inner.objects))
        return [Mark.ATTEMPT] * is_begun if lexicon.fits(verb, "before_a_gerund") else None
    traits = lexicon.verbs.traits.get(verb, frozenset())
    if "moves" in traits and lexicon.fits(inner.verb, "destination") and not inner.objects:
        raise MisreadingError("this is a place, and no verb", inner.span)
    if "arrives" in traits and not (clause.asked or any(map(has_number, inner.objects))):
        is_there = lexicon.verbs.can(inner.verb, "stay") and inner.roles  # "came to live here"
        return [Mark.ARRIVED] if is_there else [] if inner.verb == "join" else None
    is_means = "need" in traits and (inner.objects or not inner.verb)
    is_means = clause.asked and (is_means or verb == "have" and inner.objects)
    if "control" not in traits or Mark.PASSIVE in clause.marks or is_means:
        return None
    moods = [mood for trait, mood in _MOODS.items() if trait in traits]
    return moods + [Mark.HAD_TO] * (verb == "have" and Mark.PAST in clause.marks)


def _dependents(clause: Clause, lexicon: Lexicon) -> Iterator[Statement]:
    """Give each dependent clause that tells of an event a statement of its own."""
    earlier, later, roles = list[Statement](), list[Statement](), list[Role]()
    is_question, clause = Mark.QUESTION in clause.marks, _with_quality(clause, lexicon)
    for role in (_as_relative(clause, role, lexicon) for role in clause.roles):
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
                timed = _in_tense_of(clause, inner, role.name, *[Mark.TRAILING] * is_question)
                told = _clause(revised(timed, subject=_doer(clause, inner, lexicon)), lexicon)
                (later if role.name == "before" and not is_question else earlier).extend(told)
            elif role.name in ("purpose", "doing"):
                roles.append(Role("doing", _activity(inner, role.name, lexicon)))
                later += _aims(clause, inner, role.name, lexicon)
            elif role.name == "that" and Mark.GAP in inner.marks:
                roles.append(Role("that", clauses=tuple(_clause(inner, lexicon))))
            elif role.name == "that" and (source := _source(clause, inner, lexicon)):
                earlier += _clause(_in_tense_of(clause, revised(inner, subject=source)), lexicon)
            elif role.name == "that":
                later += _relative(clause, inner, lexicon)
            elif role.name == "which":
                later += _clause(revised(inner, asked=_antecedent(clause, inner, lexicon)), lexicon)
            elif role.name in ("absolute", "aim"):
                told = _clause(_in_tense_of(clause, inner), lexicon)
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


def _with_quality(clause: Clause, lexicon: Lexicon) -> Clause:
    """Read "has 5 pens that are red" as "has 5 red pens"."""
    thing = clause.objects[-1] if clause.objects else None
    role = next((r for r in clause.roles if r.name == "that" and r.clauses), None)
    if not (role and thing and thing.number and thing.noun) or _named(clause)[-1] is not thing:
        return clause
    inner = role.clauses[0]
    if inner.verb or inner.roles or Mark.NOT in inner.marks or len(inner.objects) != 1:
        return clause
    if any(has_number(p) and p.plural for remnant in inner.remnants for p in remnant.objects):
        raise MisreadingError("this is another object of the main verb", inner.span)
    (said,) = inner.objects
    words = [word for word in (*said.modifiers, said.noun) if word]
    is_bare = not (said.number or said.determiner or said.plural or said.of or inner.remnants)
    if thing.of or not (is_bare and len(words) == 1 and is_quality(words[0], lexicon)):
        return clause
    thing = revised(thing, modifiers=(*thing.modifiers, *words))
    return revised(clause, objects=(*clause.objects[:-1], thing), roles=_others(clause, role))


def _as_relative(host: Clause, role: Role, lexicon: Lexicon) -> Role:
    """Tell what an "-ing" clause with an amount is: "pens costing $4", or "by selling 9 pens"."""
    inner = (
        role.clauses[0] if role.name in ("doing", "purpose") and len(role.clauses) == 1 else None
    )
    if inner is None or not any(map(has_number, inner.objects)):
        return role
    if role.name == "purpose":
        is_shared = (
            role.fronted and Mark.QUESTION in host.marks and lexicon.verbs.can(inner.verb, "share")
        )
        return revised(role, name="while") if is_shared else role
    if role.fronted:
        return revised(role, name="while") if Mark.QUESTION in host.marks else role
    named = _named(host)
    is_each_one = any(r.name in ("each", "per") or is_each(r.phrase) for r in inner.roles)
    is_measured = any(lexicon.verbs.can(inner.verb, trait) for trait in ("attribute", "hold"))
    is_measured = is_measured and bool(named) and not is_animate(named[-1], lexicon)
    if not (is_measured or named and is_each_one and lexicon.verbs.can(inner.verb, "have")):
        return role
    if any(other.name == "each" for other in host.roles):
        raise MisreadingError("'each' is the subject of this clause", inner.span)
    if not all(has_number(thing) for remnant in inner.remnants for thing in remnant.objects):
        raise MisreadingError("this is another object of the main verb", inner.span)
    if named[-1].plural and not is_each_one:
        if named[-1].number:
            raise ambiguous("the amount may be for each of them, or for all", inner.span)
        inner = revised(inner, roles=(*inner.roles, Role("each")))
    return Role("that", clauses=(revised(inner, marks=(Mark.PRESENT, Mark.REDUCED)),))


def _named(host: Clause) -> list[Phrase]:
    """Return the phrases that follow a clause's verb."""
    return [*host.objects, *(r.phrase for r in host.roles if r.phrase and not r.fronted)]


def _source(host: Clause, inner: Clause, lexicon: Lexicon) -> Phrase | None:
    """Return the jar of "took 7 from a jar that held 27", which holds them before the event."""
    named, can = _named(host), lexicon.verbs.can
    is_end = any(
        r.phrase is named[-1] and r.name in ("from", "to", "into") for r in host.roles if named
    )
    is_held = can(inner.verb, "state") and not can(inner.verb, "attribute")
    is_plain = all(role.name in (Mark.START, Mark.ALREADY) for role in inner.roles)
    if not (is_end and is_held and is_plain) or named[-1].plural:
        return None
    if Mark.PAST in host.marks and {Mark.PAST, Mark.REDUCED}.isdisjoint(inner.marks):
        raise ambiguous("it may hold these before the event, or after it", inner.span)
    return named[-1]


def _doer(host: Clause, inner: Clause, lexicon: Lexicon) -> Phrase | None:
    """Return the subject of a participle. In "after eating 2, how many are left?" it has none."""
    if host.subject and host.subject.pronoun == "it" and host.asked:  # "will it take Al"
        return next(iter(host.objects), None)
    is_dangling = is_asked(host.subject) or any(role.name == "there" for role in host.roles)
    if host.subject and Mark.PASSIVE in host.marks and not (host.objects or host.asked):
        is_dangling = is_dangling or not is_animate(host.subject, lexicon)
    is_dangling = is_dangling or is_each(host.subject) and lexicon.verbs.can(inner.verb, "share")
    return None if is_dangling and inner.objects else host.subject


def _in_tense_of(host: Clause, inner: Clause, *marks: str) -> Clause:
    tense = [mark for mark in host.marks if mark in (Mark.PAST, *AHEAD)]
    return revised(inner, marks=(*without(inner.marks, Mark.GERUND), *tense, *marks))


def _check_dependent(host: Clause, name: str, inner: Clause, lexicon: Lexicon) -> None:
    """Rule out a parse that hangs a dependent clause on the wrong word."""
    subject, thing = host.subject, host.objects[-1] if host.objects else None
    if name in ("after", "before", "while") and inner.objects and subject and subject.noun:
        if not (subject.determiner or is_animate(subject, lexicon)):
            raise MisreadingError("things do not do this", inner.span)
    elif name == "doing" and inner.verb == "remain" and not inner.objects:
        raise MisreadingError("'remaining' is an adverb here", inner.span)
    elif name == "absolute" and _is_a_sort(inner) and not (thing and thing.number and thing.plural):
        raise MisreadingError("there is nothing here for these to be part of", inner.span)
    elif (
        {Mark.REDUCED, Mark.PASSIVE} <= {*inner.marks}
        and host.verb
        and not is_transitive(inner.verb, lexicon)
    ):
        raise MisreadingError("this is the verb of a clause", inner.span)
    elif name == "doing" and inner.objects and thing and thing.number and not thing.noun:
        if inner.span.start == thing.span.end + 1:  # "5 drawing pins"
            raise MisreadingError("this word describes the noun after it", inner.span)
    elif name == "that" and Mark.GAP in inner.marks and thing and not has_number(thing):
        has_purpose = any(role.name == "purpose" for role in inner.roles)
        if has_purpose and measure_of(thing, lexicon) == "money":
            raise MisreadingError("the purpose belongs to the main verb", inner.span)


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
                told += _clause(revised(inner, subject=_again(bare)), lexicon)
            else:
                asked = revised(inner, subject=Phrase(determiner=ASKED, marks=(Mark.HEAD,)))
                roles.append(Role("that", clauses=tuple(_clause(asked, lexicon))))
        if not role.clauses:
            roles.append(role)
    return revised(bare, roles=tuple(roles)), told


def _relative(host: Clause, inner: Clause, lexicon: Lexicon) -> Iterator[Statement]:
    """Yield what a relative clause says of the last thing named: "a hat that cost $7"."""
    named = _named(host)
    if not named or (Mark.REDUCED in inner.marks and inner.verb == "have"):
        raise MisreadingError("this clause describes nothing", inner.span)
    is_held = not host.verb or lexicon.verbs.can(host.verb, "state")
    marks = (
        *inner.marks,
        Mark.RELATIVE,
        *[Mark.DESCRIPTIVE] * (is_held and Mark.PASSIVE in inner.marks),
    )
    yield from _clause(revised(inner, subject=_again(named[-1]), marks=marks), lexicon)


def _antecedent(host: Clause, inner: Clause, lexicon: Lexicon) -> Phrase:
    """Return what "which" stands for in "picked 12 figs, which she shared"."""
    thing = host.objects[-1] if host.objects else None
    if thing is None or not (thing.number or thing.determiner == "a"):
        raise MisreadingError("this clause describes no amount", inner.span)
    if _has_rival(host, lexicon):
        raise ambiguous("the text does not say what 'which' stands for", inner.span)
    if Mark.LISTED in host.marks:
        return Phrase(thing.span, pronoun="them", marks=(Mark.ALL,))
    return Phrase(thing.span, pronoun="them") if thing.plural else _again(thing)


def _has_rival(clause: Clause, lexicon: Lexicon) -> bool:
    """Say whether a clause ends with other things than its object: "9 figs in 3 boxes"."""
    last = clause.remnants[-1] if clause.remnants else clause
    phrases = [role.phrase for role in last.roles if role.phrase and not role.fronted]
    things = (p for p in phrases if p.plural and lexicon.units.measure(p.noun) != "money")
    return bool(last.objects) and any(things)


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
    if any(role.name == "each" for role in roles):
        raise unsupported("an amount for each, in this clause", inner.span)
    for position, role in enumerate(roles):
        if role.clauses:
            roles[position] = Role("doing", _activity(role.clauses[0], role.name, lexicon))
    phrases = (*objects, *(role.phrase for role in roles if role.phrase))
    if any(o.others and not has_number(o) and any(map(has_number, o.others)) for o in phrases):
        raise MisreadingError("these do not make one list", inner.span)
    goods = revised(objects[0], others=(*objects[0].others, *objects[1:])) if objects else None
    return Phrase(
        inner.span,
        verb,
        of=goods,
        roles=tuple(roles),
        marks=(Mark.ACTIVITY, name, *(m for m in inner.marks if m == Mark.PASSIVE)),
    )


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
