"""Ranks the parses of a sentence. One that no reader would hear yields to one that is plain."""

from collections.abc import Iterator, Sequence

from core.common.errors import Span
from core.engine.lexicon import Lexicon
from core.engine.model.statements import Clause, Fact, Phrase, Role, Statement
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    is_animate,
    is_asked,
    measure_of,
    nested,
    phrase_in,
    role_phrases,
)
from core.engine.reading.syntax.agreement import disagrees
from core.engine.reading.syntax.clashes import may_be_noun

_SUBORDINATING = ("after", "before", "when")
_DATING = frozenset({"last", "next"})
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
    slips = sum(disagrees(fact, lexicon) or _lacks_an_article(fact) for fact in facts)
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


def _oddities(fact: Fact, lexicon: Lexicon) -> Iterator[Span]:
    """Yield the span of each part of a statement that is possible English, but unlikely."""
    for outer in (fact.subject, fact.thing, fact.per, *role_phrases(fact)):
        for phrase in nested(outer):
            is_size = outer is not None and phrase is outer.size
            if _is_miscounted(phrase, lexicon) and not is_size or _is_miscut(phrase, lexicon):
                yield phrase.span
    if fact.subject and _is_an_odd_subject(fact, fact.subject, lexicon):
        yield fact.subject.span
    if _lacks_an_object(fact, lexicon) or _is_rather_a_noun(fact, lexicon):
        yield fact.span
    if fact.thing and _is_rather_a_verb(fact, fact.thing, lexicon):
        yield fact.thing.span
    for role in fact.roles:
        if role.phrase and _is_an_odd_role(fact, role, role.phrase, lexicon):
            yield role.phrase.span
        yield from (clause.span for clause in role.clauses if _is_left_hanging(clause))


def _is_miscounted(phrase: Phrase, lexicon: Lexicon) -> bool:
    """Say whether a number has the wrong noun: "2 apple | pies", "his [15 candy] bars"."""
    number, noun, size = phrase.number, phrase.noun, phrase.size
    if size and size.number and Mark.LABEL in phrase.marks:
        return size.number.value.denominator > 1  # "gives [Bo a third]"
    if size and size.noun and phrase.plural and not number:
        return not (measure_of(size, lexicon) or lexicon.fits(size.noun, "sizing"))
    if not (number and number.value > 1 and noun) or phrase.plural or phrase.of:
        return noun == "time" and bool(number)
    if noun in lexicon.units.by_word:
        return not _DATING.isdisjoint(phrase.modifiers)  # "[17 last month]"
    return lexicon.units.plural(noun) != noun != "percent"


def _is_miscut(phrase: Phrase, lexicon: Lexicon) -> bool:
    """Say whether a phrase runs on into the next: "[fudge last week]", "[on her desk, Ann]"."""
    if Mark.ALIAS in phrase.marks and phrase.of:
        return phrase.of.plural or not is_animate(phrase.of, lexicon)
    for last in phrase.others[-1:]:
        is_verb = last.plural and not last.number and lexicon.verbs.can(last.noun, "control")
        if is_verb or last.pronoun in ("he", "she") and not is_animate(phrase, lexicon):
            return True  # "[48 stones and plans] to use them", "[2 cups and he] drank"
    is_dated = len(phrase.modifiers) > 1 and phrase.modifiers[0] in _DATING
    return is_dated and lexicon.fits(phrase.noun, "time")


def _is_an_odd_subject(fact: Fact, subject: Phrase, lexicon: Lexicon) -> bool:
    """Say whether a subject is rather part of what comes before."""
    if subject.pronoun == "that":
        return fact.verb != "be"  # "from a box | that holds 9"
    is_one = subject.determiner in ("a", "each") or subject.modifiers or subject.plural
    return not is_one and "AUXILIARY" in lexicon.terminals(subject.noun)  # "that can | fit"


def _lacks_an_article(fact: Fact) -> bool:
    """Say whether a subject is rather the end of an opening phrase: "at a school | picnic"."""
    subject = fact.subject or Phrase()
    is_opened = any(role.fronted and role.phrase for role in fact.roles) or subject.noun == "time"
    return is_opened and bool(subject.noun) and _is_bare(subject) and not subject.plural


def _lacks_an_object(fact: Fact, lexicon: Lexicon) -> bool:
    """Say whether a verb has lost its object, or has taken a preposition for its particle."""
    verb, traits = fact.verb, lexicon.verbs.traits.get(fact.verb, frozenset())
    if fact.per and Role("per") in fact.per.roles:  # "fill in | an hour", "cut | each pie"
        is_thing = not (measure_of(fact.per, lexicon) or lexicon.fits(fact.per.noun, "time"))
        return verb.endswith((" in", " on")) or is_thing and not (fact.thing or fact.per.number)
    if fact.thing or "intransitive" in traits and verb != "get":
        return False
    # "got | on the bus", and the "she bought" of "the figs she bought"
    return verb == "get" or not fact.roles and not traits.isdisjoint(("gains", "loses"))


def _is_rather_a_noun(fact: Fact, lexicon: Lexicon) -> bool:
    """Say whether a verb is rather a noun, or an auxiliary: "and 12 fish", "in the pet | shop"."""
    subject, verb = fact.subject, fact.verb
    if verb == "be" and Mark.THERE not in fact.marks:
        return phrase_in(fact, "manner of", "doing") is not None  # "were | riding on the bus"
    if verb == "have" and Mark.THERE in fact.marks and fact.thing:
        return bool(fact.thing.name and phrase_in(fact, "manner of"))  # "Al is staying there"
    if fact.thing or not (subject and subject.number):
        return False
    if not (subject.noun or subject.of) and lexicon.units.plural(verb) == verb:
        return True
    before = (r.phrase for r in fact.roles if r.phrase and not r.fronted)
    is_next = any(p.span.end + 1 == fact.span.start and not p.plural for p in before)
    return is_next and Mark.PAST not in fact.marks and may_be_noun(verb, lexicon)


def _is_rather_a_verb(fact: Fact, thing: Phrase, lexicon: Lexicon) -> bool:
    """Say whether an object is rather the verb: "does the train | carry", "began | painting"."""
    if fact.verb == "do" and is_asked(fact.subject):
        return thing.noun in lexicon.verbs.senses
    if not _is_bare(thing) or thing.modifiers:
        return False
    if lexicon.fits(fact.verb, "before_a_gerund"):
        return "GERUND" in lexicon.terminals(thing.noun)
    is_asking = Mark.QUESTION in fact.marks and may_be_noun(fact.verb, lexicon)
    return is_asking and lexicon.verbs.can(thing.noun, "attribute")  # "does one stamp | cost"


def _is_an_odd_role(fact: Fact, role: Role, phrase: Phrase, lexicon: Lexicon) -> bool:
    """Say whether a preposition's phrase has too many words, or too few."""
    if role.fronted:
        if role.name in ("after", "before") and lexicon.nouns.is_goods(phrase.noun):
            return True  # "after the park | workers cut 5"
        is_gerund = "GERUND" in lexicon.terminals(phrase.noun) and fact.roles[-1] is not role
        is_gerund = is_gerund and _is_bare(phrase) and not (phrase.modifiers or phrase.marks)
        return is_gerund or bool(phrase.number and not (phrase.noun or phrase.of))
    if Mark.DOING in phrase.marks:
        return _is_an_odd_doing(fact, phrase, lexicon)
    is_twice = sum(other.name == role.name for other in fact.roles) > 1
    is_list = phrase.determiner == "a" and any(other.number for other in phrase.others)
    is_stranded = role.name == "from" and is_asked(phrase) and phrase.attribute == "age"
    return is_twice and is_list or is_stranded  # "in [a box and 9 pens] in a bag"


def _is_an_odd_doing(fact: Fact, doing: Phrase, lexicon: Lexicon) -> bool:
    """Say whether a gerund is rather a noun: "on reading", "some soccer trading cards"."""
    thing = fact.thing or Phrase()
    if not (doing.of or phrase_in(doing, "on")):
        return fact.verb == "spend" and not thing.factor
    is_stuff = any(lexicon.fits(thing.noun, name) for name in _STUFFS)
    is_cut_short = thing.determiner == "some" and not (thing.plural or is_stuff)
    return is_cut_short and doing.of is not None and doing.of.plural


def _is_left_hanging(clause: Fact) -> bool:
    """Say whether a dependent clause is like that of "than those | that got | on"."""
    return Mark.STRANDED in clause.marks or (clause.subject or Phrase()).pronoun == "that"


def _is_bare(phrase: Phrase) -> bool:
    return not (phrase.determiner or phrase.number or phrase.owner)
