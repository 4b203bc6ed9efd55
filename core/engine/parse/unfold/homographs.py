"""Many words are both noun and verb. Each fault here has a plainer parse with the other one."""

from core.engine.lexicon import Lexicon
from core.engine.model.statements import Phrase, Role
from core.engine.parse.clause import Clause
from core.engine.parse.unfold.shapes import (
    can_be,
    find_role,
    first_complement,
    has_amount,
    is_each,
)
from core.engine.units import with_s
from core.model.errors import MisreadingError

_NOT_SIMPLE_PRESENT = frozenset({"past", "be", "future", "would", "can", "present", "gerund"})


def check_word_classes(clause: Clause, lexicon: Lexicon) -> None:
    subject, last = clause.subject, clause.objects[-1] if clause.objects else None
    if (
        _do_lacks_its_verb(clause, last, lexicon)
        or _be_lacks_its_verb(clause)
        or _verb_cannot_govern(clause, lexicon)
        or (subject and _subject_is_misread(clause, subject, last, lexicon))
        or (last and _object_is_misread(clause, last, lexicon))
    ):
        raise MisreadingError("a noun is read as a verb here, or a verb as a noun", clause.span)


def _subject_is_misread(
    clause: Clause, subject: Phrase, last: Phrase | None, lexicon: Lexicon
) -> bool:
    return (
        _verb_is_part_of_noun(clause, subject, last, lexicon)
        or _subject_is_part_of_question(clause, subject, lexicon)
        or _number_disagrees(clause, subject, last, lexicon)
        or _asked_thing_is_read_as_subject(clause, subject, last)
        or _modal_is_read_as_noun(clause, subject)
        or _there_is_read_as_place(clause)
        or _each_is_read_as_subject(clause, subject)
        or _subject_is_read_as_relative(clause, subject)
        or (clause.verb == "leave" and not last and _is_inanimate(subject, lexicon))
    )


def _object_is_misread(clause: Clause, last: Phrase, lexicon: Lexicon) -> bool:
    return (
        _gerund_is_read_as_object(clause, last)
        or _modifier_is_read_as_gerund(clause, last, lexicon)
        or _adverb_is_read_as_object(clause, last, lexicon)
        or (last.noun == "maximum" and last.of is not None)
        or (clause.verb == "keep" and last.noun == "group" and bool(last.number))
    )


def _do_lacks_its_verb(clause: Clause, last: Phrase | None, lexicon: Lexicon) -> bool:
    """In "how many does each student get?", "does" is not the main verb."""
    if clause.verb != "do" or clause.asked or "question" not in clause.marks:
        return False
    if not last or last.name or last.pronoun:
        return True
    return _ends_in_verb(last, lexicon) or bool(find_role(clause.roles, "that"))


def _be_lacks_its_verb(clause: Clause) -> bool:
    """In "how long was Ann jogging?", "was" is not the main verb."""
    is_definite = all(
        p.pronoun or p.name or p.determiner == "the" or p.owner for p in clause.objects
    )
    if (
        clause.verb
        or "what" in clause.marks
        or (clause.objects and not (is_definite and "question" in clause.marks))
    ):
        return False
    return bool(find_role(clause.roles, "doing")) and not find_role(clause.roles, "there")


def _verb_cannot_govern(clause: Clause, lexicon: Lexicon) -> bool:
    if "causing" in clause.marks and clause.verb not in ("help", "see", "watch"):
        return True
    return "compound" in clause.marks and not lexicon.verbs.can(clause.verb, "event")


def _verb_is_part_of_noun(
    clause: Clause, subject: Phrase, last: Phrase | None, lexicon: Lexicon
) -> bool:
    """Neither "on her flash drive" nor "8 pop albums" has a verb."""
    if not _NOT_SIMPLE_PRESENT.isdisjoint(clause.marks):
        return False
    nounlike = can_be(clause.verb, "NOUN", lexicon)
    if not last:
        ends_clause = all(role.fronted for role in clause.roles)
        return bool(subject.roles) and ends_clause and (nounlike or clause.verb == "live")
    only_number = bool(subject.number) and not (subject.noun or subject.of)
    return nounlike and only_number and not (last.determiner or last.number)


def _subject_is_part_of_question(clause: Clause, subject: Phrase, lexicon: Lexicon) -> bool:
    """The subject is not "blue" in "how many were blue?", nor "taller" in "how much taller?"."""
    if not clause.asked:
        asks_attribute = bool(subject.attribute) and subject.determiner == "how many"
        return asks_attribute and "question" in clause.marks
    if subject.plural:
        return False
    bare = subject.noun and not (subject.determiner or subject.owner or subject.number)
    if clause.verb:
        return bool(bare) and subject.noun in ("total", "left")
    return bool(bare or (subject.modifiers and can_be(subject.noun, "GERUND", lexicon)))


def _number_disagrees(
    clause: Clause, subject: Phrase, last: Phrase | None, lexicon: Lexicon
) -> bool:
    """Neither "4 bowls every day" nor "6 chocolate chip cookies" has a verb."""
    is_several = subject.number is not None and subject.number.value > 1
    if not (is_several and _NOT_SIMPLE_PRESENT.isdisjoint(clause.marks)) or has_amount(last):
        return False
    if "plural" in clause.marks:
        return (
            bool(subject.noun)
            and not (subject.plural or subject.of)
            and can_be(clause.verb, "NOUN", lexicon)
        )
    return can_be(with_s(clause.verb), "NOUNS", lexicon)


def _asked_thing_is_read_as_subject(clause: Clause, subject: Phrase, last: Phrase | None) -> bool:
    """In "how much is the hat?" and "how much has the cat gained?", the subject comes second."""
    if (
        subject.determiner != "how many"
        or last is None
        or not (last.determiner == "the" or last.owner)
    ):
        return False
    if not clause.verb:
        return not (last.plural or last.number) and not subject.of
    relative = find_role(clause.roles, "that")
    return clause.verb == "have" and relative is not None and "reduced" in relative.clauses[0].marks


def _modal_is_read_as_noun(clause: Clause, subject: Phrase) -> bool:
    """In "a bus can hold 40", there is no "bus can"."""
    compound = subject.noun == "can" and subject.modifiers and not subject.of
    return (
        bool(compound and clause.verb) and "plural" in clause.marks and "past" not in clause.marks
    )


def _there_is_read_as_place(clause: Clause) -> bool:
    states = not clause.verb and "question" not in clause.marks
    return states and bool(clause.objects and find_role(clause.roles, "there"))


def _each_is_read_as_subject(clause: Clause, subject: Phrase) -> bool:
    return is_each(subject) and not (subject.noun or subject.of) and "plural" in clause.marks


def _subject_is_read_as_relative(clause: Clause, subject: Phrase) -> bool:
    return bool(subject.number) and any(r.fronted and _ends_in_relative(r) for r in clause.roles)


def _gerund_is_read_as_object(clause: Clause, last: Phrase) -> bool:
    """Neither "went rowing" nor "is selling pens" has a noun in -ing."""
    asks = clause.subject is not None and clause.subject.determiner == "how many"
    if asks and not clause.verb and last.modifiers and last.noun.endswith("ing"):
        return True  # "how many minutes was the machine working?"
    if last.determiner or last.number:
        return False
    if clause.verb in ("go", "") and last.noun.endswith("ing") and not last.plural:
        return True
    if clause.verb or last.owner or find_role(clause.roles, "there"):
        return False
    return bool(last.modifiers) and last.modifiers[-1].endswith("ing")


def _adverb_is_read_as_object(clause: Clause, last: Phrase, lexicon: Lexicon) -> bool:
    """Nothing is done to the last word of "stay home" or "how many did she make this week?"."""
    if last.number or last.of or last.plural or last.owner:
        return False
    if clause.asked and lexicon.nouns.is_a(last.noun, "time") and clause.verb != "spend":
        return bool(last.determiner)
    is_bare = not (last.determiner or last.modifiers)
    is_activity = bool(clause.asked) and clause.verb == "spend" and last.noun.endswith("ing")
    is_verb = (
        bool(clause.asked) and last.noun in lexicon.verbs.senses and _is_headless(clause.subject)
    )
    return is_bare and (last.noun == "home" or is_activity or is_verb)


def _is_headless(phrase: Phrase | None) -> bool:
    return phrase is not None and "ones" in phrase.marks


def _modifier_is_read_as_gerund(clause: Clause, last: Phrase, lexicon: Lexicon) -> bool:
    """In "34 coloring books", nothing is coloring."""
    if not _starts_with_bare_gerund(clause):
        return False
    if not last.noun:
        return bool(last.number) and not (last.of or last.marks)
    gerunds = (
        r.clauses[0].verb.removesuffix("e") + "ing" for r in clause.roles if r.name == "doing"
    )
    return (
        has_amount(last)
        and last.noun not in ("money", "time")  # "some money painting fences" is earned so
        and not last.plural
        and any(can_be(word, "MODIFIER", lexicon) for word in gerunds)
    )


def _ends_in_relative(role: Role) -> bool:
    """In "after lunch she had 3 left", "she had" does not describe the lunch."""
    return any(
        r.name == "that" and "gap" in r.clauses[0].marks
        for inner in role.clauses
        for r in inner.roles
    )


def _is_inanimate(phrase: Phrase, lexicon: Lexicon) -> bool:
    noun = phrase.noun
    mobile = lexicon.nouns.is_person(noun) or any(
        lexicon.nouns.is_a(noun, kind) for kind in ("animal", "vehicle")
    )
    return bool(noun) and not mobile and not lexicon.nouns.in_class(noun, "institution")


def _ends_in_verb(phrase: Phrase, lexicon: Lexicon) -> bool:
    last = phrase.of or phrase
    return (
        not last.plural
        and last.noun in lexicon.verbs.senses
        and bool(last.modifiers or last.owner or last.determiner)
    )


def _starts_with_bare_gerund(clause: Clause) -> bool:
    role = first_complement(clause)
    inner = role.clauses[0] if role and role.name == "doing" else None
    return bool(
        inner
        and inner.objects
        and not (inner.objects[0].determiner or inner.objects[0].number or inner.objects[0].owner)
    )
