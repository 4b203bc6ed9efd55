"""Ranks the parses of a sentence. One that no reader would hear yields to one that is plain."""

from collections.abc import Iterator, Sequence

from core.engine.lexicon import Lexicon
from core.engine.model.statements import Clause, Fact, Phrase, Role, Statement
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import is_animate, is_asked, nested, phrase_in, role_phrases
from core.engine.reading.syntax.agreement import disagrees

_SUBORDINATING = ("after", "before", "when")
_STUFFS = ("money", "substance", "food", "time")  # "some" of these is a whole phrase


def rank(
    records: Sequence[object], statements: Sequence[Statement], lexicon: Lexicon
) -> tuple[int, ...]:
    """Rank a parse: by its slips, unlisted verbs, loose rules, main clause, oddities and idioms."""
    is_fragment = all(isinstance(told, Clause) and told.link in _SUBORDINATING for told in records)
    odd = {
        span for told in statements if isinstance(told, Fact) for span in _oddities(told, lexicon)
    }
    loose, idioms = (len({*_marked(records, mark)}) for mark in (Mark.LOOSE, Mark.PARTICULAR))
    facts = [told for told in statements if isinstance(told, Fact)]
    slips = sum(disagrees(fact, lexicon) for fact in facts)
    unlisted = sum(_is_unlisted(fact.verb, lexicon) for fact in facts)
    return (
        -slips,
        -unlisted,
        -loose,
        not is_fragment,
        -len(odd),
        idioms,
        -_last_resorts(tuple(records)),
    )


def _is_unlisted(verb: str, lexicon: Lexicon) -> bool:
    """Say whether a listed verb has a particle that no page gives it, or lacks the one it needs."""
    first = verb.partition(" ")[0]
    return verb not in lexicon.verbs.senses and (first != verb or "BASE" in lexicon.terminals(verb))


def _last_resorts(record: object) -> int:
    """Count the clauses that nothing announces: "she had | 3 left", "the nose | she had"."""
    if isinstance(record, tuple):
        return sum(map(_last_resorts, record))
    if not isinstance(record, Clause | Phrase | Role):
        return 0
    is_bare = isinstance(record, Clause) and (
        record.link == "none" or Mark.REDUCED in record.marks or Mark.GAP in record.marks
    )
    return is_bare + sum(map(_last_resorts, filter(None, vars(record).values())))


def _marked(records: Sequence[object], mark: str) -> Iterator[int]:
    """Yield the identity of each clause that has a mark, and of each role that is named for it."""
    for record in records:
        if isinstance(record, Clause):
            if mark in record.marks:
                yield id(record)
            phrases = (record.subject, record.asked, *record.objects)
            yield from _marked((*phrases, *record.roles, *record.remnants), mark)
        elif isinstance(record, Role):
            if record.name == mark:
                yield id(record)
            yield from _marked((record.phrase, *record.clauses), mark)
        elif isinstance(record, Phrase):
            yield from _marked(record.roles, mark)


def _oddities(fact: Fact, lexicon: Lexicon) -> Iterator[object]:
    """Yield the span of each phrase that is cut short, lacks a part, or takes a verb for a noun."""
    for outer in (fact.subject, fact.thing, *role_phrases(fact)):
        for phrase in nested(outer):
            if _is_cut_short(phrase, lexicon) and not (outer and phrase is outer.size):
                yield phrase.span
            alias = phrase.of if Mark.ALIAS in phrase.marks else None
            if alias and (alias.plural or not is_animate(alias, lexicon)):
                yield phrase.span  # "on her desk, Ann"
    if fact.subject and fact.subject.pronoun == "that" and fact.verb != "be":
        yield fact.subject.span  # "from a box | that holds 9"
    thing, traits = fact.thing, lexicon.verbs.traits.get(fact.verb, frozenset())
    if (
        fact.verb == "do"
        and is_asked(fact.subject)
        and thing
        and thing.noun in lexicon.verbs.senses
    ):
        yield thing.span  # "how many people | does | the train carry?"
    if fact.verb == "get" and thing is None:
        yield fact.span  # "got | on the bus"
    if fact.verb == "be" and Mark.THERE not in fact.marks and phrase_in(fact, "manner of", "doing"):
        yield fact.span  # "were | riding on the bus"
    doing = (
        phrase_in(fact, "doing") if fact.verb == "spend" and not (thing and thing.factor) else None
    )
    if doing and not (doing.of or phrase_in(doing, "on")) and Mark.DOING in doing.marks:
        yield doing.span  # "on reading" names the pastime
    for clause in (clause for found in fact.roles for clause in found.clauses):
        if Mark.STRANDED in clause.marks or clause.subject and clause.subject.pronoun == "that":
            yield clause.span  # "than those | that got | on"
    if not (thing or fact.roles) and traits & {"gains", "loses"} and "intransitive" not in traits:
        yield fact.span  # the "she bought" of "the figs she bought" is no clause of its own
    is_bare = thing and not (thing.determiner or thing.number or thing.owner or thing.modifiers)
    is_begun = lexicon.fits(fact.verb, "before_a_gerund")
    if thing and is_bare and is_begun and "GERUND" in lexicon.terminals(thing.noun):
        yield thing.span
    subject = fact.subject
    is_numeral = subject and subject.number and not (subject.noun or subject.of)
    if is_numeral and not thing and lexicon.units.plural(fact.verb) == fact.verb:
        yield fact.span  # "and 12 fish"
    is_verb = thing and is_bare and lexicon.verbs.can(thing.noun, "attribute")
    if is_verb and Mark.QUESTION in fact.marks and "NOUN" in lexicon.terminals(fact.verb):
        yield fact.span  # "does one stamp cost"
    for role in fact.roles:
        if role.phrase:
            phrase = role.phrase
            is_bare = not (phrase.determiner or phrase.owner or phrase.modifiers or phrase.marks)
            is_some = thing and thing.determiner == "some" and not thing.plural
            is_stuff = thing and any(lexicon.fits(thing.noun, name) for name in _STUFFS)
            if (
                is_some
                and not is_stuff
                and Mark.DOING in phrase.marks
                and phrase.of
                and phrase.of.plural
            ):
                yield phrase.span  # "some soccer | trading cards"
            is_gerund = is_bare and role.fronted and "GERUND" in lexicon.terminals(phrase.noun)
            is_numeral = role.fronted and phrase.number and not (phrase.noun or phrase.of)
            if is_gerund and fact.roles[-1] is not role or is_numeral:
                yield phrase.span


def _is_cut_short(phrase: Phrase, lexicon: Lexicon) -> bool:
    """Say whether several things have a singular noun: the "2 apple" of "2 apple pies"."""
    number, noun = phrase.number, phrase.noun
    if not (number and number.value > 1 and noun) or phrase.plural or phrase.of:
        return False
    return noun not in lexicon.units.by_word and lexicon.units.plural(noun) != noun != "percent"
