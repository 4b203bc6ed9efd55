"""Makes a plain clause of one about an amount: "the total number of figs that she ate was 5"."""

from core.common.errors import MisreadingError
from core.engine.lexicon import Lexicon
from core.engine.model.statements import Clause, Phrase, Role, revised
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import is_asked, is_each, measure_of, without
from core.engine.reading.syntax.coordination import members


def plain(clause: Clause, lexicon: Lexicon) -> Clause:
    """Return a clause with the adverbs of its "how many" phrase, and any value that is told."""
    field = "asked" if clause.asked else "subject"
    phrase = clause.asked or clause.subject
    if phrase is None or not is_asked(phrase):
        return clause
    adverbs = [role for role in phrase.roles if not (role.phrase or role.clauses)]
    phrase = revised(phrase, roles=tuple(role for role in phrase.roles if role not in adverbs))
    roles = [*clause.roles, *adverbs]
    for told in [role for role in roles if role.name == "amounting" and role.phrase]:
        assert told.phrase
        phrase = _valued(phrase, told.phrase, lexicon)
        roles.remove(told)
    if "additional" in phrase.modifiers and is_asked(phrase):
        modifiers, marks = without(phrase.modifiers, "additional"), (*phrase.marks, Mark.MORE)
        phrase = revised(phrase, modifiers=modifiers, marks=marks)
    if gaps := [mark for mark in clause.marks if mark in (Mark.EITHER, Mark.MORE)]:
        phrase = revised(phrase, marks=(*phrase.marks, *dict.fromkeys([Mark.MORE, *gaps])))
        verb = clause.verb or ("have" if clause.asked and Mark.BE not in clause.marks else "")
        clause = revised(clause, verb=verb, marks=without(clause.marks, *gaps))
    clause = revised(clause, roles=tuple(roles), **{field: phrase})
    return _with_standard(clause) if gaps and all(r.name != "than" for r in roles) else clause


def _with_standard(clause: Clause) -> Clause:
    """Make the second of a clause's one pair the standard: "on Monday and Friday"."""
    found = []
    for field, phrase in (("subject", clause.subject), ("asked", clause.asked)):
        if phrase and len(pair := members(phrase)) == 2:
            rival = revised(pair[1], determiner="", marks=()) if is_asked(pair[1]) else pair[1]
            roles = (*clause.roles, Role("than", rival))
            found.append(revised(clause, roles=roles, **{field: pair[0]}))
    for role in clause.roles:
        if role.phrase and len(pair := members(role.phrase)) == 2:
            ours, theirs = (revised(role, phrase=phrase) for phrase in pair)
            standard = Role("than", clauses=(Clause(pair[1].span, roles=(theirs,)),))
            if role.name == "by" and Mark.PASSIVE in clause.marks:
                standard = Role("than", pair[1])
            roles = (*(ours if other is role else other for other in clause.roles), standard)
            found.append(revised(clause, roles=roles))
    if not (found or clause.verb or clause.roles) and clause.asked and clause.asked.attribute:
        return clause  # "between the two ropes": the story tells which they are
    if len(found) != 1:
        raise MisreadingError("a difference is between two amounts", clause.span)
    return found[0]


def _valued(things: Phrase, value: Phrase, lexicon: Lexicon) -> Phrase:
    """Return "5 figs" or "3 cups of flour", for the things and what they amount to."""
    things = revised(things, determiner="", attribute="", marks=without(things.marks, Mark.MASS))
    if things.others:
        things = revised(things, marks=(*things.marks, Mark.JOINT))
    if things.plural and not things.noun:  # "which brought her total to 60 pens"
        things = revised(things, noun=value.noun)
    if value.factor or value.noun in ("", things.noun) and things.plural:
        marks = (*things.marks, *value.marks)
        return revised(things, number=value.number, factor=value.factor, marks=marks)
    if not measure_of(value, lexicon) or measure_of(things, lexicon) not in ("", "money"):
        raise MisreadingError("this is no amount of these things", value.span)
    is_named = things.noun not in ("", "money", "time")
    inner = revised(things, roles=()) if is_named else None
    return revised(value, of=inner, roles=things.roles, plural=True)


def unbounded(clause: Clause, lexicon: Lexicon) -> Clause:
    """Drop a "greatest" that only repeats a clause's "can", or a "least" its "need".

    "The average number for each" is likewise the share of each.
    """
    if mean := next((role for role in clause.roles if role.name == Mark.MEAN), None):
        is_shared = any(role.name == "per" or is_each(role.phrase) for role in clause.roles)
        if not (is_shared or is_each(clause.subject)):
            raise MisreadingError("this is the mean of several amounts", clause.span)
        roles = (*(r for r in clause.roles if r is not mean), Role(Mark.EQUAL), Role(Mark.AVERAGE))
        clause = revised(clause, roles=roles)
    bounds = [r for r in clause.roles if r.name in (Mark.UPPER_BOUND, Mark.LOWER_BOUND)]
    if not bounds:
        return clause
    is_needed = Mark.MUST in clause.marks or lexicon.verbs.can(clause.verb, "need")
    is_able = not {Mark.CAN, Mark.ABLE}.isdisjoint(clause.marks)
    repeated = Mark.LOWER_BOUND if is_needed else Mark.UPPER_BOUND if is_able else None
    if [role.name for role in bounds] != [repeated] or Mark.NOT in clause.marks:
        raise MisreadingError("this is the greatest or the least of several amounts", clause.span)
    return revised(clause, roles=tuple(role for role in clause.roles if role not in bounds))
