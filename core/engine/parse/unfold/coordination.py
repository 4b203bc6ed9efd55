"""Drops parses that join or attach phrases in a way that no writer means."""

from core.engine.lexicon import Lexicon
from core.engine.model.statements import Phrase, Role
from core.engine.parse.clause import Clause
from core.engine.parse.unfold.shapes import (
    can_be,
    find_role,
    has_amount,
    is_counted,
    is_each,
    members,
    phrases_in,
)
from core.model.errors import NOWHERE, MisreadingError


def check_coordination(clause: Clause, lexicon: Lexicon) -> None:
    """Drop a parse that joins unlike phrases, or that joins what should be a list of clauses."""
    for phrase in clause.objects:
        if phrase.others and any(map(is_counted, phrase.others)):
            raise MisreadingError("amounts in a list are separate objects", phrase.span)
    _check_subject(clause)
    _check_complements(clause, lexicon)
    for phrase in phrases_in(clause):
        _check_phrase(phrase, lexicon)
    for position, role in enumerate(clause.roles):
        _check_infinitive(role, lexicon)
        for inner in (role, *(r for c in role.clauses if role.name == "than" for r in c.roles)):
            _check_idiom(inner, lexicon)
        _check_not_a_member(clause, role, clause.roles[position + 1 :])


def _check_complements(clause: Clause, lexicon: Lexicon) -> None:
    units, last = lexicon.units.by_word, clause.objects[-1] if clause.objects else None
    by, doing = find_role(clause.roles, "by"), find_role(clause.roles, "doing")
    if (
        last
        and last.number
        and last.noun in units
        and by
        and by.phrase
        and by.phrase.noun == last.noun
    ):
        raise MisreadingError("these are the two sides of one thing", clause.span)
    if doing and clause.verb == "have" and doing.clauses[0].verb == "remain":
        raise MisreadingError("'remaining' is an adverb here", clause.span)
    company = find_role(clause.roles, "with")
    if doing and company and is_each(company.phrase):
        raise MisreadingError("'each' is the subject of the verb after it", clause.span)
    per = find_role(clause.roles, "per")
    if per and per.fronted and per.phrase and per.phrase.number and not (last or clause.asked):
        raise MisreadingError("this clause describes the phrase before it", clause.span)
    inner = next((c for role in clause.roles if not role.fronted for c in role.clauses), None)
    names = {role.name for remnant in clause.remnants for role in remnant.roles}
    if (
        inner
        and names
        and any(map(has_amount, inner.objects))
        and names <= {r.name for r in inner.roles}
    ):
        raise MisreadingError("this list belongs to the nearer verb", clause.remnants[0].span)


def _check_subject(clause: Clause) -> None:
    subject, fronted = clause.subject, [role for role in clause.roles if role.fronted]
    if not (subject and subject.noun and fronted):
        return
    after_gerund = any(role.clauses for role in fronted)
    bare = not (subject.determiner or subject.owner or subject.number)
    last = fronted[-1].phrase
    after_number = last is not None and last.number is not None and not (last.noun or last.of)
    if bare and (after_gerund or after_number or not subject.plural):
        raise MisreadingError("this noun belongs to the phrase before it", subject.span)


def _check_phrase(phrase: Phrase, lexicon: Lexicon) -> None:
    of_one = phrase.of and phrase.of.determiner == "a" and phrase.of.noun != "number"
    if of_one and phrase.number and not phrase.noun:
        raise MisreadingError("this is a fraction of one thing", phrase.span)
    if (
        of_one
        and phrase.factor
        and phrase.factor.value < 1
        and phrase.of
        and phrase.of.noun in lexicon.units.by_word
    ):
        raise MisreadingError("this is a fraction of one thing", phrase.span)
    if "of one" in phrase.marks and phrase.noun == "number":
        raise MisreadingError("a number is not a thing that is cut up", phrase.span)
    if phrase.others and "operator" not in phrase.marks:
        _check_alike(phrase, lexicon)
    if phrase.noun == "lot" and phrase.of and not phrase.modifiers:
        raise MisreadingError("'a lot of' means some", phrase.span)
    if "comma" in phrase.marks and not (phrase.number or phrase.determiner):
        raise MisreadingError("a comma cannot stand here", phrase.span)


def _check_idiom(role: Role, lexicon: Lexicon) -> None:
    """Phrases such as "at that rate" and "in the end" are adverbs, not places."""
    phrase = role.phrase
    if role.fronted and role.name == "left":
        raise MisreadingError("'left' is a verb here", NOWHERE)
    if not phrase:
        return
    is_in_stock = (role.name, phrase.noun, phrase.determiner) in (
        ("in", "stock", ""),
        ("on", "average", ""),
    )
    if is_in_stock or (role.name == "among" and phrase.pronoun == "them"):
        raise MisreadingError("this phrase is an adverb", phrase.span)
    if phrase.number:
        if "more" in phrase.marks and role.name in ("in", "on", "up", "down"):
            raise MisreadingError(f"{role.name!r} belongs to the verb", phrase.span)
        animate = any(lexicon.nouns.is_a(phrase.noun, kind) for kind in ("person", "animal"))
        if animate and role.name in ("after", "before"):
            raise MisreadingError("this is the subject of a clause", phrase.span)
        return
    plain = phrase.determiner and not phrase.of and set(phrase.modifiers) <= {"same"}
    idiom = phrase.noun in lexicon.nouns.members("idiom") or (phrase.noun, phrase.determiner) == (
        "time",
        "a",
    )
    if plain and idiom and role.name in ("at", "in"):
        raise MisreadingError("this phrase is an adverb", phrase.span)


def _check_infinitive(role: Role, lexicon: Lexicon) -> None:
    """Read "to grade" as a verb and "to camp" as a place, though each word can be both."""
    places = lexicon.nouns.members("destination")
    phrase = role.phrase
    if (
        role.name == "to"
        and phrase
        and not (phrase.determiner or phrase.owner or phrase.number or phrase.name)
    ):
        first = phrase.modifiers[-1] if phrase.modifiers else "" if phrase.plural else phrase.noun
        if first in lexicon.verbs.senses and first not in places:
            raise MisreadingError("this is a verb, not a noun", phrase.span)
    if role.name == "purpose" and role.clauses[0].verb in places and not role.clauses[0].objects:
        raise MisreadingError("this is a noun, not a verb", role.clauses[0].span)


def _check_not_a_member(clause: Clause, role: Role, later: tuple[Role, ...]) -> None:
    """In "a hat at the mall and a scarf for $5", "a scarf" starts a new member."""
    if not role.phrase or not role.phrase.others:
        return
    last, again = role.phrase.others[-1], find_role(later, role.name)
    repeated = again and again.phrase and not is_each(again.phrase)
    if repeated and is_counted(last) and not role.fronted:
        raise MisreadingError("this is a list of clauses", role.phrase.span)
    newly_indefinite = last.determiner == "a" and role.phrase.determiner != "a"
    if clause.objects and newly_indefinite and role.name != "with":
        raise MisreadingError("this is a list of clauses", last.span)


def _check_alike(phrase: Phrase, lexicon: Lexicon) -> None:
    def is_measure(member: Phrase) -> bool:
        return bool(member.number) and member.noun in lexicon.units.by_word

    first, *others = members(phrase)
    for other in others:
        of_numbers = "number" in (first.noun, other.noun, first.of and first.of.noun) or (
            can_be(first.noun, "OPERATION", lexicon) and "operator" not in first.marks
        )
        if of_numbers or first.factor or other.factor or "operator" in first.marks:
            continue  # "the sum of a number and 15"
        if _differ_in_count(first, other):
            raise MisreadingError("these phrases are not alike", phrase.span)
        if _joins_modifiers(first, other):
            raise MisreadingError("'and' joins two modifiers here", phrase.span)
        if is_measure(first) != is_measure(other):
            raise MisreadingError("these phrases are not alike", phrase.span)
        bare = not (other.determiner or other.number or other.owner or other.name or other.of)
        if bare and first.of and not (first.of.determiner or first.of.owner or first.of.pronoun):
            raise MisreadingError("'and' joins the nearest nouns", phrase.span)


def _differ_in_count(first: Phrase, other: Phrase) -> bool:
    """Say whether only one phrase has a number, other than as in "Ann and her 3 friends"."""
    if bool(first.number) == bool(other.number) or first.determiner == "how many":
        return False
    spare = other if first.number else first
    fits = other.owner if first.name or first.pronoun else spare.determiner in ("a", "some")
    return not fits or (spare is first and not other.noun)


def _joins_modifiers(first: Phrase, other: Phrase) -> bool:
    """In "apple and cherry pies", there is no apple."""
    single = first.noun and not (first.plural or first.of or first.owner)
    modified = other.plural and other.modifiers and not other.determiner
    return bool(single and modified) and first.determiner in ("", "how many", "some")
