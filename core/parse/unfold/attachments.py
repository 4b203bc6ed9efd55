"""Takes out of a clause any statement of its own: "a 5-page book", "with 4 in each box"."""

from dataclasses import dataclass, field

from core.lexicon import Lexicon
from core.model.errors import MisreadingError, ambiguous, unsupported
from core.model.statements import Phrase, Role, revised
from core.parse.clause import Clause
from core.parse.unfold.shapes import (
    can_be,
    find_role,
    has_amount,
    has_number,
    is_adverb,
    is_each,
    marked,
    members,
    without,
)

_TENSES = ("past", "future", "would", "premise", "hypothetical", "planned")


@dataclass
class Split:
    """A clause, with the clauses taken out of it in the order in which they happen."""

    main: Clause
    before: list[Clause] = field(default_factory=list)
    after: list[Clause] = field(default_factory=list)


def split_off(clause: Clause, lexicon: Lexicon) -> Split:
    split = Split(clause)
    _subject_amounts(split, lexicon)
    _dependents(split, lexicon)
    _measurements(split, lexicon)
    _accompaniments(split, lexicon)
    main = split.main
    subject = _inner_amounts(main.subject, split, lexicon) if main.subject else None
    objects = tuple(_inner_amounts(thing, split, lexicon) for thing in main.objects)
    roles = tuple(
        revised(role, phrase=_inner_amounts(role.phrase, split, lexicon)) if role.phrase else role
        for role in main.roles
    )
    split.main = revised(main, subject=subject, objects=objects, roles=roles)
    return split


def mention(phrase: Phrase) -> Phrase:
    """Refer again to what a phrase brought in, without counting it twice."""
    return revised(
        phrase,
        number=None,
        factor=None,
        size=None,
        roles=(),
        determiner=phrase.determiner if phrase.determiner in ("a", "each") else "the",
        of=phrase.of if phrase.of and not phrase.of.number else None,
        marks=("again",),
    )


def each_of(phrase: Phrase) -> Phrase:
    return revised(mention(phrase), determiner="each", plural=False, owner=None)


def _subject_amounts(split: Split, lexicon: Lexicon) -> None:
    """Read "a plank that is 4 feet long" and "the area of a rug with a width of 3 feet"."""
    subject = split.main.subject
    if subject is None:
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


def _measurements(split: Split, lexicon: Lexicon) -> None:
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


def _dependents(split: Split, lexicon: Lexicon) -> None:
    clause = split.main
    tense = tuple(mark for mark in clause.marks if mark in _TENSES)
    asking = "question" in clause.marks
    kept: list[Role] = []
    for role in clause.roles:
        inner = [
            revised(c, subject=c.subject or clause.subject, marks=(*c.marks, *tense))
            for c in role.clauses
        ]
        if role.name == "that":
            clause = _relative(clause, role, kept, split)
        elif role.name == "absolute":
            host = _host(clause, kept, plural=True)
            subject = inner[0].subject
            assert subject
            split.after.append(
                revised(inner[0], subject=subject if subject.noun else each_of(host))
            )
        elif role.name in ("after", "before") and inner and asking and not has_number(role):
            kept.append(Role(f"{role.name} event", None, tuple(inner)))
        elif role.name in ("after", "while") and inner:
            inner = inner if role.fronted else [_with_noun_of(clause, c) for c in inner]
            split.before += [marked(c, "progressive") if role.name == "while" else c for c in inner]
            clause = marked(clause, "later") if role.name == "after" else clause
        elif role.name == "before" and inner:
            split.after += inner
            clause = marked(clause, "earlier")
        elif inner and _is_asserted(role, clause, lexicon):
            split.after += [marked(one, "alongside") for one in inner]
        elif (
            role.name == "purpose" and find_role(role.clauses[0].roles, "that") and has_number(role)
        ):
            within = Split(role.clauses[0])  # "has $5 to buy a kite that costs $4"
            _dependents(within, lexicon)
            split.after += within.after
            kept.append(revised(role, clauses=(within.main,)))
        else:
            kept.append(role)
    split.main = revised(clause, roles=tuple(kept))


def _with_noun_of(main: Clause, earlier: Clause) -> Clause:
    """In "has 9 pens after losing 2", the 2 happen first but take their noun from the 9."""
    named, bare = (clause.objects[-1] if clause.objects else None for clause in (main, earlier))
    if not (named and named.noun and has_amount(named) and bare and has_amount(bare)):
        return earlier
    if bare.noun or bare.of or bare.modifiers or bare.factor or named.attribute:
        return earlier
    if bare.number and bare.number.value.denominator > 1:
        return earlier
    filled = revised(bare, noun=named.noun, plural=True, modifiers=named.modifiers, of=named.of)
    return revised(earlier, objects=(*earlier.objects[:-1], filled))


def _is_asserted(role: Role, clause: Clause, lexicon: Lexicon) -> bool:
    """A gerund with an amount happened; so did the purpose for which something was used."""
    objects = [phrase for inner in role.clauses for phrase in inner.objects]
    is_vague = any(p.determiner == "some" or p.noun in lexicon.units.by_word for p in objects)
    if "question" in clause.marks or not (has_number(role) or is_vague):
        return False
    spent = clause.verb == "use" and not any(map(has_amount, clause.objects))
    traded = any(lexicon.verbs.can(inner.verb, "trade") for inner in role.clauses)
    priced = traded and any(map(has_amount, clause.objects))
    return not priced and (role.name == "doing" or (role.name == "purpose" and spent))


def _host(clause: Clause, roles: list[Role], *, plural: bool = False) -> Phrase:
    """Return the phrase that an attachment describes: the last one, or the last plural one."""
    phrases = [clause.subject, *clause.objects, *(r.phrase for r in roles if not r.fronted)]
    fitting = [p for p in phrases if p and (p.noun or not plural) and (p.plural or not plural)]
    if not fitting:
        raise MisreadingError("there is nothing here for this to describe", clause.span)
    return fitting[-1]


def _relative(clause: Clause, role: Role, kept: list[Role], split: Split) -> Clause:
    """A relative clause with a number is a statement. One without narrows its noun."""
    host = _host(clause, kept)
    inner: Clause = role.clauses[0]
    if (
        host is clause.subject
        or host.pronoun
        or (host.name and {"gap", "reduced"} & set(inner.marks))
    ):
        raise MisreadingError("a relative clause must follow its noun", inner.span)
    if not host.noun and not host.name and "ones" not in host.marks:
        raise MisreadingError("a relative clause must follow its noun", inner.span)
    if has_number(role) and "gap" not in inner.marks:
        if clause.subject and not clause.verb and host in clause.objects and not inner.verb:
            host = clause.subject  # "the pen is a rectangle that is 8 feet long"
        tense = tuple(mark for mark in clause.marks if mark in _TENSES and mark != "past")
        split.after.append(marked(revised(inner, subject=mention(host)), *tense))
        return clause
    narrowed = revised(host, roles=(*host.roles, role))
    kept[:] = [revised(r, phrase=narrowed) if r.phrase is host else r for r in kept]
    return revised(clause, objects=tuple(narrowed if p is host else p for p in clause.objects))


def _accompaniments(split: Split, lexicon: Lexicon) -> None:
    """Read "6 bags with 4 apples in each" and "a book with 90 pages"."""
    clause = split.main
    role = find_role(clause.roles, "with")
    if not role or not role.phrase:
        return
    if role.phrase.noun in ("number", "amount") and not has_amount(role.phrase):
        raise unsupported("an amount that is only described", role.phrase.span)
    if not has_amount(role.phrase) or role.phrase.determiner == "how many":
        return
    if "question" in clause.marks and not any(is_each(r.phrase) for r in clause.roles):
        return
    position = next(i for i, other in enumerate(clause.roles) if other is role)
    earlier, later = list(clause.roles[:position]), clause.roles[position + 1 :]
    spread = next((r for r in later[:2] if is_each(r.phrase) or r.name in ("each", "per")), None)
    subject: Phrase | None
    if spread and spread.phrase and spread.phrase.noun:
        subject = revised(spread.phrase, determiner="each")
    elif spread:
        subject = each_of(_host(clause, earlier, plural=True))
    elif not (subject := _holder(clause, earlier, role.phrase, lexicon)):
        return
    inside = next(
        (r for r in later if r.name in ("in", "on") and r.phrase and r.phrase.pronoun), None
    )
    split.main = revised(clause, roles=without(clause.roles, role, spread, inside))
    for thing in members(role.phrase):
        split.after.append(
            Clause(thing.span, subject=subject, verb="have", objects=(thing,), marks=("listed",))
        )


def _holder(
    clause: Clause, earlier: list[Role], contents: Phrase, lexicon: Lexicon
) -> Phrase | None:
    """Return what has the contents that follow "with", unless they are company or a payment."""
    verb, can = clause.verb, lexicon.verbs.can
    holders = [*clause.objects, *(r.phrase for r in earlier if r.phrase and not r.fronted)]
    is_company = lexicon.nouns.is_person(contents.noun) and verb != "have"
    if not holders or can(verb, "pay") or is_company:
        return None
    holder = holders[-1]
    if holder.plural:
        if "equal" in contents.modifiers:
            return each_of(holder)
        raise ambiguous("this may be the amount in each, or in all together", contents.span)
    if can(verb, "make") or not (verb in ("have", "", "read") or can(verb, "gains")):
        return None
    if verb == "have" and clause.subject and holder in clause.objects and not holder.owner:
        return revised(mention(holder), owner=clause.subject, determiner="")
    return mention(holder)


def _inner_amounts(phrase: Phrase, split: Split, lexicon: Lexicon) -> Phrase:
    if phrase.others:
        others = tuple(_inner_amounts(other, split, lexicon) for other in phrase.others)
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


def lift_adverbs(clause: Clause) -> Clause:
    """What follows an infinitive attaches to it, but "in all" and "each day" concern the whole."""
    roles: list[Role] = []
    for role in clause.roles:
        if role.name in ("purpose", "doing") and len(role.clauses) == 1:
            inner = lift_adverbs(role.clauses[0])
            whole = [
                r
                for r in inner.roles
                if is_adverb(r) or r.name in ("when", "per", "than", "during", "over")
            ]
            if role.name == "doing" and not has_number(inner):
                whole = [
                    r
                    for r in inner.roles
                    if (not r.clauses and not is_each(r.phrase)) or r in whole
                ]
            if not has_number(inner) or "question" in clause.marks:
                roles += [
                    revised(role, clauses=(revised(inner, roles=without(inner.roles, *whole)),)),
                    *whole,
                ]
                continue
        roles.append(role)
    return revised(clause, roles=tuple(roles))
