"""A fact's roles, as the circumstances, qualities and other numbers of its record."""

from collections.abc import Iterator

from core.engine.interpret.concepts import qualified
from core.engine.interpret.context import Context
from core.engine.interpret.numbers import mention
from core.engine.interpret.phrases import QUALITIES, counts, is_rest
from core.engine.interpret.records import Circumstance, Record
from core.engine.interpret.things import qualifier
from core.engine.model.statements import Fact, Phrase, Role, revised
from core.model.errors import MisreadingError


def with_roles(context: Context, record: Record, fact: Fact) -> Record:
    roles: list[Circumstance] = []
    mentions = list(_subject_mentions(context, fact.subject, record.index)) if fact.subject else []
    told = _roles(record, fact)
    if not (told or mentions):
        return record
    marks, kinds = set(record.marks), record.kinds
    for role in told:
        phrase = role.phrase
        if phrase is None and not role.clauses:
            marks.add(role.name)  # an adverb
            continue
        found = list(_mentions(context, role, record))
        mentions += found
        if role.name == "than":
            raise MisreadingError("'than' needs a comparative", fact.span)
        for listed in filter(None, (phrase, *(inner.thing for inner in role.clauses))):
            if any(_is_an_amount(member, fact) for member in listed.others):
                raise MisreadingError("this continues the list of amounts", listed.span)
        is_measure = phrase and any(m.kinds[0].measure for m in found if m.span == phrase.span)
        if phrase and _is_quality(role, phrase, record):
            kinds = qualified(kinds, {qualifier(role.name, phrase)})
        elif not is_measure and not _is_carried(role, record):
            roles += context.circumstances.read(role, record.sense)
    return revised(
        record, roles=tuple(roles), mentions=tuple(mentions), marks=frozenset(marks), kinds=kinds
    )


def _roles(record: Record, fact: Fact) -> list[Role]:
    """Return the roles of the clause and of its phrases, but for those read elsewhere."""
    hosts = () if record.has("entity") else filter(None, (fact.thing, fact.subject))
    inner = [r for p in hosts for r in p.roles if r.name not in ("that", "from", "for", *QUALITIES)]
    skipped = ("as", "taker") if fact.verb == "take" else ("as",)
    return [role for role in (*fact.roles, *inner) if role.name not in skipped]


def _is_an_amount(member: Phrase, fact: Fact) -> bool:
    """In "2 pens to Al and some to Bo", "some" is not a second receiver."""
    if member.noun == "part":
        return True
    if not member.noun:
        return member.determiner == "some"
    return fact.thing is not None and member.noun == fact.thing.noun


def _is_quality(role: Role, phrase: Phrase, record: Record) -> bool:
    """A kind of book is meant by "books about sports", not books that are somewhere."""
    if phrase.number or phrase.pronoun or role.fronted or record.has("entity", "attribute"):
        return False
    is_bare = not (phrase.determiner or phrase.owner or phrase.name)
    return role.name == "about" or (role.name in QUALITIES and is_bare and "state" in record.frame)


def _is_carried(role: Role, record: Record) -> bool:
    """The "with her" of "has $5 with her" adds nothing."""
    is_pronoun = bool(role.phrase and role.phrase.pronoun)
    return role.name == "with" and is_pronoun and "state" in record.frame


def _subject_mentions(context: Context, subject: Phrase, index: int) -> Iterator[Record]:
    if subject.number and subject.number.value == 1:
        context.builder.labels.add(subject.number.span)
    elif counts(subject) and not subject.others:
        yield mention(context, subject, index, frozenset({"subject"}))
    if subject.others:
        marks = frozenset({"subject", "among others"})
        for member in (subject, *subject.others):
            if member.number:
                yield mention(context, revised(member, others=()), index, marks)


def _mentions(context: Context, role: Role, record: Record) -> Iterator[Record]:
    is_asked = record.has("question")
    for name, outer in _phrases(role):
        phrase = outer.of if outer.of and counts(outer.of) and not counts(outer) else outer
        number, is_unit = phrase.number, phrase.noun in context.lexicon.units.by_word
        picks_out = name in ("from", "on", "at") and not is_unit and not is_asked
        is_yield = name == "from" and not record.has("past")  # "gets 25 fries from 1 potato"
        if picks_out and not is_yield and number and number.value == 1:
            context.builder.labels.add(number.span)  # "from one table" only tells it from another
            continue
        lasts = name in ("in", "for") or (name == "after" and record.has("question", "attribute"))
        is_one_unit = lasts and is_unit and phrase.determiner == "a"  # "in a week"
        asks_of_rest = is_asked and role.clauses and is_rest(phrase)  # "to read the rest"
        if counts(phrase) or is_one_unit or asks_of_rest:
            yield mention(context, phrase, record.index, frozenset({name, name.split()[0]}))


def _phrases(role: Role) -> Iterator[tuple[str, Phrase]]:
    """Yield each phrase within a role, with the name of the place where it stands."""
    if role.phrase:
        for member in (revised(role.phrase, others=()), *role.phrase.others):
            yield role.name, member
    for inner in role.clauses:
        if inner.thing:
            yield f"{role.name} {inner.verb}", inner.thing
        yield from ((r.name, r.phrase) for r in inner.roles if r.phrase)
