"""The clashes of number and tense, which tell a verb from a noun of the same spelling."""

from collections.abc import Sequence

from core.engine.lexicon import Lexicon
from core.engine.model.statements import Fact, Phrase
from core.engine.reading.marks import AHEAD, Mark
from core.engine.reading.phrases import (
    ASKED,
    has_mark,
    has_number,
    is_asked,
    measure_of,
    phrase_in,
    role,
)
from core.engine.reading.syntax.clashes import (
    COPULAS,
    NOT_A_VERB,
    Clashes,
    may_be_noun,
    raise_first,
)

# A verb with none of these marks has the form of "plants".
_TENSES = {Mark.PAST, Mark.PLURAL, Mark.PRESENT, *AHEAD, Mark.CAN, Mark.MUST, Mark.BE}
_TENSES |= {Mark.QUESTION, Mark.OWN, Mark.CAUSED}
_ALONE = ("intransitive", "scene")  # such a verb needs no object in "when she left"


def check_agreement(facts: Sequence[Fact], lexicon: Lexicon) -> None:
    """Raise the first clash between a verb and its subject, or the clause before it."""
    for position, fact in enumerate(facts):
        if fact.subject:
            raise_first(_of_form(fact, fact.subject, lexicon))
        if position:
            raise_first(_of_sequel(facts[position - 1], fact, lexicon))
        if position and Mark.RUN_ON in fact.marks:
            raise_first(_of_run_on(facts[position - 1], fact, lexicon))


def disagrees(fact: Fact, lexicon: Lexicon) -> bool:
    """Say whether a verb's number is not its subject's. It may be a slip, or be no verb at all."""
    if (subject := fact.subject) is None:
        return False
    is_many = subject.plural or subject.others or subject.number and subject.number.value > 1
    if Mark.PLURAL not in fact.marks:
        is_counted = is_many and subject.number and not measure_of(subject, lexicon)
        is_noun = may_be_noun(fact.verb.partition(" ")[0], lexicon)
        return bool(is_counted and is_noun and _is_singular(fact))
    is_open = is_many or subject.of or subject.determiner in (ASKED, "some")
    is_one = (subject.noun or subject.name) and not is_open
    return bool(is_one and fact.verb != "have")


def _of_form(fact: Fact, subject: Phrase, lexicon: Lexicon) -> Clashes:
    """Yield the clashes of form, which tell a verb from a word of the same spelling."""
    if Mark.PLURAL in fact.marks and "PAST" in lexicon.terminals(fact.verb):
        yield "this is the past of another verb", fact.span
    is_next = is_asked(subject) and not (subject.noun or subject.of) and fact.verb not in COPULAS
    is_noun = may_be_noun(fact.verb.partition(" ")[0], lexicon)
    if is_noun and is_next and {*fact.marks} == {Mark.QUESTION}:
        yield NOT_A_VERB, fact.span  # "how many bags can ..."
    is_surely_a_verb = " " in fact.verb or fact.thing and fact.thing.number
    if is_noun and not is_surely_a_verb and disagrees(fact, lexicon):
        yield "this verb does not agree with its subject", fact.span


def _of_sequel(before: Fact, fact: Fact, lexicon: Lexicon) -> Clashes:
    """Yield the clashes of a clause that is rather the end of the one before it."""
    marks, subject = fact.marks, fact.subject or Phrase()
    compared = phrase_in(before, "than") or before.thing or before.subject or Phrase()
    is_open = not role(before if compared is before.thing else compared, "than")
    if Mark.AS in marks and is_open and (compared.factor or Mark.AS in compared.marks):
        yield "this 'as' belongs to the comparison", fact.span
    if Mark.RUN_ON in marks and compared.of and not fact.thing and has_number(compared):
        yield "this clause describes the amount before it", fact.span
    is_lone = not fact.thing or Mark.RUN_ON in marks or subject.number and not subject.noun
    if is_lone and _changes_tense(before, fact) and may_be_noun(fact.verb, lexicon):
        yield NOT_A_VERB, fact.span


def _changes_tense(before: Fact, fact: Fact) -> bool:
    """Say whether a statement in the present follows one in the past."""
    is_present = _is_singular(fact) or Mark.PLURAL in fact.marks
    return Mark.PAST in before.marks and is_present and Mark.QUESTION not in fact.marks


def _of_run_on(before: Fact, fact: Fact, lexicon: Lexicon) -> Clashes:
    """Yield the clashes of two clauses that nothing joins. Each must be whole."""
    is_timing = has_mark(before, Mark.WHEN, Mark.AFTER, Mark.BEFORE)
    is_timing = is_timing and any(lexicon.verbs.can(before.verb, trait) for trait in _ALONE)
    for part in (fact,) if is_timing else (before, fact):
        is_counted = part.subject and (part.subject.number or part.subject.determiner == "some")
        is_whole = lexicon.verbs.can(part.verb, "intransitive") and (part.roles or is_counted)
        if part.thing is None and not is_whole:
            yield "this verb lacks its object", part.span


def _is_singular(fact: Fact) -> bool:
    """Say whether a verb has the form of "plants", which leaves no mark of tense."""
    return _TENSES.isdisjoint(fact.marks) and fact.verb not in COPULAS
