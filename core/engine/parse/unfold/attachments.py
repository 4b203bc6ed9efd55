"""Takes out of a clause any statement of its own: "that cost $5", "with 4 in each box"."""

from core.engine.lexicon import Lexicon
from core.engine.model.statements import Phrase, Role, revised
from core.engine.parse.clause import Clause
from core.engine.parse.unfold.shapes import (
    find_role,
    has_amount,
    has_number,
    is_adverb,
    is_each,
    marked,
    members,
    without,
)
from core.engine.parse.unfold.sizes import split_attributes, split_subject, without_inner_amounts
from core.engine.parse.unfold.split import Split, each_of, mention
from core.model.errors import MisreadingError, ambiguous, unsupported

_TENSES = ("past", "future", "would", "premise", "hypothetical", "planned")


def split_off(clause: Clause, lexicon: Lexicon) -> Split:
    split = Split(clause)
    split_subject(split, lexicon)
    _dependents(split, lexicon)
    split_attributes(split, lexicon)
    _accompaniments(split, lexicon)
    main = split.main
    subject = without_inner_amounts(main.subject, split, lexicon) if main.subject else None
    objects = tuple(without_inner_amounts(thing, split, lexicon) for thing in main.objects)
    roles = tuple(
        revised(role, phrase=without_inner_amounts(role.phrase, split, lexicon))
        if role.phrase
        else role
        for role in main.roles
    )
    split.main = revised(main, subject=subject, objects=objects, roles=roles)
    return split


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
    is_compared = host.number and find_role(inner.roles, "than")  # "13, which is 4 more than"
    if not (host.noun or host.name or "ones" in host.marks or is_compared):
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
