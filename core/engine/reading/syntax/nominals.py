"""Makes a plain clause of one about an amount: "the total number of figs that she ate was 5"."""

from core.common.errors import MisreadingError, unsupported
from core.engine.lexicon import Lexicon
from core.engine.model.statements import Clause, Phrase, revised
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import is_asked, measure_of, without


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
    return revised(clause, roles=tuple(roles), **{field: phrase})


def _valued(things: Phrase, value: Phrase, lexicon: Lexicon) -> Phrase:
    """Return "5 figs" or "3 cups of flour", for the things and what they amount to."""
    things = revised(things, determiner="", marks=without(things.marks, Mark.MASS))
    if things.others:
        things = revised(things, marks=(*things.marks, Mark.JOINT))
    if value.noun in ("", things.noun) and things.plural:
        return revised(things, number=value.number)
    if not measure_of(value, lexicon) or measure_of(things, lexicon) not in ("", "money"):
        raise MisreadingError("this is no amount of these things", value.span)
    is_named = things.noun not in ("", "money", "time")
    inner = revised(things, roles=()) if is_named else None
    return revised(value, of=inner, roles=things.roles, plural=True)


def unbounded(clause: Clause, lexicon: Lexicon) -> Clause:
    """Drop a "greatest" that only repeats a clause's "can", or a "least" its "need"."""
    bounds = [r for r in clause.roles if r.name in (Mark.UPPER_BOUND, Mark.LOWER_BOUND)]
    if not bounds:
        return clause
    is_needed = Mark.MUST in clause.marks or lexicon.verbs.can(clause.verb, "need")
    is_able = not {Mark.CAN, Mark.ABLE}.isdisjoint(clause.marks)
    repeated = Mark.LOWER_BOUND if is_needed else Mark.UPPER_BOUND if is_able else None
    if [role.name for role in bounds] != [repeated] or Mark.NOT in clause.marks:
        raise unsupported("the greatest or the least of several amounts", clause.span)
    return revised(clause, roles=tuple(role for role in clause.roles if role not in bounds))
