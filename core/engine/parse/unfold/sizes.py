"""Sizes and contents that are told inside a phrase: "a 5-page book", "a box of 12"."""

from core.engine.lexicon import Lexicon
from core.engine.model.statements import Phrase, Role, revised
from core.engine.parse.clause import Clause
from core.engine.parse.unfold.shapes import (
    can_be,
    find_role,
    has_amount,
    has_number,
    is_each,
    marked,
    members,
    without,
)
from core.engine.parse.unfold.split import Split, each_of, mention
from core.model.errors import MisreadingError, unsupported


def split_subject(split: Split, lexicon: Lexicon) -> None:
    """Read "a plank that is 4 feet long" and "the area of a rug with a width of 3 feet"."""
    subject = split.main.subject
    if subject is None:
        return
    if "aside" in subject.marks:  # "Ann, who has 3 pens, ..."
        name = revised(subject, roles=(), marks=())
        split.before += [revised(role.clauses[0], subject=name) for role in subject.roles]
        split.main = revised(split.main, subject=name)
        return
    host = subject.of if subject.of and can_be(subject.noun, "ATTRIBUTE", lexicon) else subject
    if host.plural or host.number or not host.noun:
        return
    for role in subject.roles:
        inner = role.clauses[0] if role.name == "that" else None
        if inner and has_number(role) and not inner.verb and "be" in inner.marks:
            split.before.append(revised(inner, subject=mention(host)))
        elif clauses := _having_attributes(host, role, lexicon):
            split.before += clauses
        else:
            continue
        subject = revised(subject, roles=without(subject.roles, role))
        subject = (
            marked(subject, "again")
            if host.noun == subject.noun
            else revised(subject, of=mention(host))
        )
        split.main = revised(split.main, subject=subject)


def split_attributes(split: Split, lexicon: Lexicon) -> None:
    """Read "is 3 feet wide, with an area of 30 square feet"."""
    clause = split.main
    role = find_role(clause.roles, "with")
    if not (role and clause.subject and _having_attributes(clause.subject, role, lexicon)):
        return
    last = clause.objects[-1] if clause.objects else clause.subject
    is_of_subject = not clause.verb or last.number or can_be(last.noun, "ATTRIBUTE", lexicon)
    split.after += _having_attributes(clause.subject if is_of_subject else last, role, lexicon)
    split.main = revised(clause, roles=without(clause.roles, role))


def _having_attributes(host: Phrase, role: Role, lexicon: Lexicon) -> list[Clause]:
    listed = members(role.phrase) if role.name == "with" and role.phrase else ()
    if not all(can_be(p.noun, "ATTRIBUTE", lexicon) and p.of and p.of.number for p in listed):
        return []
    return [Clause(p.span, subject=mention(host), verb="have", objects=(p,)) for p in listed]


def without_inner_amounts(phrase: Phrase, split: Split, lexicon: Lexicon) -> Phrase:
    if phrase.others:
        others = tuple(without_inner_amounts(other, split, lexicon) for other in phrase.others)
        phrase = revised(phrase, others=others)
    if phrase.size and phrase.size.noun and "by" not in phrase.marks:
        return _without_size(phrase, phrase.size, split, lexicon)
    return _without_contents(phrase, split, lexicon)


def _without_size(phrase: Phrase, size: Phrase, split: Split, lexicon: Lexicon) -> Phrase:
    """Read "a 285-page book" and "two $5 bills"."""
    is_measure = size.noun in lexicon.units.by_word
    if is_measure and phrase.noun in ("bill", "note", "coin"):
        if phrase.number is None and phrase.determiner not in ("a", "one"):
            raise unsupported("an unstated number of bills or coins", phrase.span)
        return revised(size, span=phrase.span, factor=phrase.number, marks=phrase.marks)
    if not is_measure and (size.plural or can_be(size.noun, "QUALITY", lexicon)):
        raise MisreadingError("this number counts the whole phrase", size.span)
    holder = each_of(phrase) if phrase.plural else mention(phrase)
    verb, marks = ("", ("be", "sized")) if is_measure else ("have", ("sized",))
    split.before.append(Clause(size.span, subject=holder, verb=verb, objects=(size,), marks=marks))
    return revised(phrase, size=None)


def _without_contents(phrase: Phrase, split: Split, lexicon: Lexicon) -> Phrase:
    """Read "a box of 12 pens" and "rows of 5"."""
    inner = phrase.of
    if not (inner and phrase.noun and has_amount(inner)) or phrase.noun == "percent":
        return phrase
    if inner.determiner == "the" or inner.owner or can_be(phrase.noun, "ATTRIBUTE", lexicon):
        return phrase
    if not phrase.plural:
        if not any(lexicon.nouns.in_class(phrase.noun, c) for c in ("collective", "container")):
            return phrase
        if phrase.determiner == "a" and not phrase.number:
            return inner
    each = find_role(split.main.roles, "each")
    split.main = revised(split.main, roles=without(split.main.roles, each))
    is_one_sort = (
        inner.noun and inner.number and not inner.others and inner.noun not in lexicon.units.by_word
    )
    phrase = revised(
        phrase, of=revised(inner, number=None, determiner="", marks=()) if is_one_sort else None
    )
    holder = each_of(phrase) if phrase.plural or is_each(phrase) else mention(phrase)
    for thing in members(inner):
        split.after.append(Clause(thing.span, subject=holder, verb="have", objects=(thing,)))
    return phrase
