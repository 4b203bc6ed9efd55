"""The clashes of type to which a parse falls, so that a rival parse may stand in its place.

The syntax is wide, and English words are of many classes: "plants" may be a noun or a verb, and
"in" a particle or a preposition. Each function yields the clashes of one part of a statement.
"""

from collections.abc import Iterator
from itertools import chain

from core.common.errors import MisreadingError, Span
from core.engine.lexicon import Lexicon
from core.engine.model.forms import DURATIONS
from core.engine.model.statements import Fact, Phrase, Role
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    has_mark,
    has_number,
    is_animate,
    is_asked,
    is_each,
    listed,
    measure_of,
    phrase_in,
    phrases_in,
    role,
    role_phrases,
)

Clashes = Iterator[tuple[str, Span]]

COPULAS = ("be", "have", "equal")
# A verb that has no traits but these needs someone to do it.
_AGENTIVE = {"event", "put", "places", "carries", "covering", "give", "gives", "loses", "gains"}
_AGENTIVE |= {"buy", "sell", "trade", "acquires", "uniform"}
_NOT_A_NOUN = "this is the verb, and no noun"
NOT_A_VERB = "this is a noun, and no verb"
_SUBJECT = "this is the subject of a clause"
_ADVERB = "this phrase is an adverb"


def check_fact(fact: Fact, lexicon: Lexicon) -> None:
    """Raise the first clash between a verb and its phrases."""
    subject, thing = fact.subject, fact.thing
    found = [_of_verb(fact, lexicon)]
    found += [_of_subject(fact, subject, lexicon)] if subject else []
    found += [_of_thing(fact, thing, lexicon)] if thing else []
    found += [_of_role(fact, r, r.phrase, lexicon) for r in fact.roles if r.phrase]
    phrases = [subject, thing, *role_phrases(fact)]
    found += [
        _of_standard(fact, c, lexicon) for r in fact.roles for c in r.clauses if r.name == "than"
    ]
    found += [_of_list(part, lexicon) for p in phrases if p for part in (p, p.of) if part]
    raise_first(chain(*found))


def is_adverb(thing: Phrase, verb: str, lexicon: Lexicon) -> bool:
    """Say whether a verb's object is the place of "stay home" or "walk back home"."""
    is_bare = not (thing.determiner or thing.number or thing.owner or thing.plural)
    is_place = "ELSEWHERE" in lexicon.terminals(thing.noun) and thing.modifiers in ((), ("back",))
    return is_bare and is_place and not lexicon.verbs.can(verb, "departs")


def raise_first(clashes: Clashes) -> None:
    """Rule out a parse for the first of its clashes, if it has any."""
    for message, span in clashes:
        raise MisreadingError(message, span)


def _of_verb(fact: Fact, lexicon: Lexicon) -> Clashes:
    verb, thing = fact.verb, fact.thing
    if verb == "have" and not thing and Mark.GAP not in fact.marks:
        yield "this verb lacks its object", fact.span
    sides = [measure_of(p, lexicon) for p in (thing, fact.per) if p and Mark.OWN in fact.marks]
    if len(sides) == 2 and {*sides} <= {*DURATIONS}:
        yield "this is how long, and no speed", fact.span  # "reads for 2 hours a day"
    if verb == "be" and Mark.THERE in fact.marks and fact.subject and thing:
        yield "this verb has an object too many", fact.span
    if verb.endswith((" in", " on")) and (is_each(thing) or not thing and role(fact, "per")):
        yield "the preposition belongs to 'each'", fact.span
    is_answered = lexicon.fits(verb, "answering")
    if not is_answered and any("OUTCOME" in lexicon.terminals(mark) for mark in fact.marks):
        yield "only an answer is right or wrong", fact.span
    words = (thing.noun,) if thing and thing.noun else thing.modifiers[-1:] if thing else ()
    if is_answered and any("OUTCOME" in lexicon.terminals(word) for word in words):
        yield "this word says how it turned out", fact.span
    base, _, particle = verb.partition(" ")
    is_staying = any(
        s.role == particle and "stay" in s.frame for s in lexicon.verbs.senses.get(base, ())
    )
    if particle and is_staying and thing and thing.determiner in ("a", "the") and not thing.number:
        yield "the preposition belongs to the place", fact.span  # "swim in the pond"
    senses = lexicon.verbs.senses.get(verb, ()) if Mark.REDUCED in fact.marks else ()
    if senses and all(
        "intransitive" in sense.frame or "control" in sense.frame for sense in senses
    ):
        yield "this verb has no passive", fact.span
    if verb in ("start", "begin") and Mark.MUST in fact.marks and is_asked(thing):
        yield _ADVERB, fact.span  # "how much did she have to start?"
    is_measured = any(p and has_number(p) for p in (thing, phrase_in(fact, "for")))
    if (often := role(fact, "repeats")) and often.phrase and not is_measured:
        yield "the times are what is counted", often.phrase.span
    if {Mark.STILL, Mark.PROGRESSIVE} <= {*fact.marks} and particle in ("in", "on") and thing:
        yield "the preposition belongs to the place", fact.span  # "are still jumping on the bed"
    if verb == "go on" and thing and thing.number and measure_of(thing, lexicon) == "volume":
        yield "the preposition belongs to the fuel", fact.span
    if verb == "go on" and thing and lexicon.fits(thing.noun, "day"):
        yield "the preposition belongs to the day", fact.span
    if has_mark(fact, Mark.PAST, Mark.PASSIVE, Mark.PRESENT) and _is_a_total(fact, lexicon):
        yield _ADVERB, fact.span
    opening = next((found.phrase for found in fact.roles if found.fronted), None)
    if opening and Mark.ONES in opening.marks and Mark.LABEL in (fact.subject or Phrase()).marks:
        yield "this noun belongs to the phrase before", fact.span  # "at the first stop 5 got off"
    slots = [found for found in fact.roles if not _is_a_deadline(found, lexicon)]
    names = [found.name for found in slots if found.name in ("to", "than", "by", "with")]
    if len(names) > len(set(names)):
        yield "a preposition fills its slot twice", fact.span
    if Mark.REDUCED in fact.marks and any(
        r.phrase and r.phrase.number and lexicon.verbs.can(f"{verb} {r.name}", "loses")
        for r in fact.roles
    ):
        yield "the particle belongs to the verb", fact.span  # "Bo gobbled up 5"
    if Mark.CAUSED in fact.marks and may_be_noun(verb, lexicon) and not (thing or fact.roles):
        yield NOT_A_VERB, fact.span


def _of_subject(fact: Fact, subject: Phrase, lexicon: Lexicon) -> Clashes:
    thing, traits = fact.thing, lexicon.verbs.traits.get(fact.verb)
    if subject.number and traits and traits <= _AGENTIVE and not is_animate(subject, lexicon):
        yield "things do not do this", fact.span
    is_plural = "NOUNS" in lexicon.terminals(fact.verb) and Mark.PLURAL in fact.marks
    if subject.factor and not (subject.noun or subject.of):
        if is_plural:
            yield NOT_A_VERB, fact.span  # "twice as many fish"
        if traits and "intransitive" not in traits and not thing:
            yield "this verb lacks its object", fact.span
    if (
        fact.verb == "do"
        and (thing or role(fact, "per"))
        and is_asked(subject)
        and not is_animate(subject, lexicon)
    ):
        yield "'do' is the auxiliary of the question", fact.span
    if subject.noun == "second" and subject.determiner == "the" and not subject.number:
        yield "this is a place in an order, and no time", subject.span
    is_bound = {Mark.BE, Mark.MUST, Mark.PARTICULAR} <= {*fact.marks} and fact.verb != "be"
    if is_bound and is_asked(subject) and thing and Mark.PASSIVE not in fact.marks:
        yield "these are needed, and have no duty", fact.span  # "how many are required to carry"
    is_bare = is_asked(subject) or not (subject.determiner or subject.number or subject.owner)
    if is_bare and not subject.plural and "AUXILIARY" in lexicon.terminals(subject.noun):
        yield _NOT_A_NOUN, subject.span  # "how many people can sit"
    for other in subject.others if may_be_noun(fact.verb, lexicon) else ():
        if other.number and other.number.value > 1 and other.noun and not other.plural:
            yield NOT_A_VERB, fact.span  # "and 12 chocolate chip cookies"
    if not (thing and is_asked(thing)):
        return
    if subject.pronoun == "that":
        yield "'that' stands for the story's things", fact.span
    if fact.verb == "be" and (
        role(subject, "than") or _is_predicate(fact, subject, thing, lexicon)
    ):
        yield "this is no subject", subject.span
    if fact.verb == "be" and subject.modifiers and "GERUND" in lexicon.terminals(subject.noun):
        yield _NOT_A_NOUN, subject.span


def _is_predicate(fact: Fact, phrase: Phrase, asked: Phrase, lexicon: Lexicon) -> bool:
    """Say whether a bare noun is said of those asked for: "how many are girls?"."""
    if not phrase.noun or phrase.determiner or phrase.owner or phrase.number or asked.attribute:
        return False
    is_counted = bool(asked.of or asked.noun and not measure_of(asked, lexicon))
    is_bare = not (asked.noun or asked.attribute or fact.per or Mark.TOTAL in fact.marks)
    return not phrase.plural or is_counted or is_bare


def _of_thing(fact: Fact, thing: Phrase, lexicon: Lexicon) -> Clashes:
    verb, is_numeral = fact.verb, bool(thing.number and not thing.noun)
    if verb in ("go", "be") and not thing.determiner and "GERUND" in lexicon.terminals(thing.noun):
        yield _NOT_A_NOUN, thing.span
    if (
        is_numeral
        and thing.number
        and thing.number.value < 1
        and role(fact, "per")
        and not thing.of
    ):
        yield "this is a fraction of the unit", thing.span
    if is_numeral and thing.of and thing.of.pronoun in ("he", "she"):
        yield "this is whose the things are", thing.of.span  # "half of her pay going to ..."
    if thing.others and has_number(thing) and Mark.JOINT not in thing.marks:
        yield "each amount of a list is an object of its own", fact.span
    is_dated = (
        is_each(thing) or thing.determiner == "the" and not thing.number and role(fact, "for")
    )
    is_time = (
        lexicon.fits(thing.noun, "time")
        or is_each(thing)
        and measure_of(thing, lexicon) in DURATIONS
    )
    if is_dated and is_time and verb != "be":
        yield "this is a time, and no thing", thing.span
    if (
        verb == "double"
        and Mark.JOINED in fact.marks
        and lexicon.fits(thing.noun, "amount")
        and not thing.of
    ):
        yield "this multiple is another object of the verb", fact.span
    is_that_day = thing.determiner == "the" and not (thing.plural or thing.number or thing.of)
    if is_that_day and lexicon.fits(thing.noun, "time") and lexicon.verbs.can(verb, "moves"):
        yield "this is a time, and no thing", thing.span
    if is_each(thing) and Mark.LISTED in fact.marks and role(fact, "doing"):
        yield _SUBJECT, thing.span
    is_bare = not (thing.determiner or thing.number or thing.plural or thing.modifiers)
    if verb == "have" and is_bare and "PARTICIPLE" in lexicon.terminals(thing.noun):
        yield _NOT_A_NOUN, thing.span  # "have cut down"
    if thing.pronoun in ("he", "she") and lexicon.fits(verb, "handing"):
        yield "this is the receiver", thing.span
    if is_numeral and thing.attribute == "distance":
        yield "this number has no unit", thing.span  # "takes 12 away"
    is_hers = thing.number and thing.owner and thing.owner.pronoun == "she"
    if is_hers and lexicon.fits(verb, "handing") and not role(fact, "to") and not fact.per:
        yield "'her' is the receiver", thing.span
    is_dating = not thing.number and {"last", "next", "previous"} & {*thing.modifiers}
    if is_dating and lexicon.fits(thing.noun, "time") and verb not in ("be", "spend"):
        yield "this is a time, and no thing", thing.span
    is_remark = verb == "be" and fact.subject and fact.subject.pronoun == "that"
    if is_remark and (
        thing.noun in ("time", "occasion") or Mark.AS in thing.marks and not fact.roles
    ):
        yield "this is only a part of a comparison", fact.span
    if is_adverb(thing, verb, lexicon):
        yield _ADVERB, thing.span
    if thing.factor and thing.factor.value > 1 and _is_one_unit(thing.of, lexicon):
        yield "'times' counts occasions", thing.span  # "70 times a minute"
    if verb == "last" and not (thing.number or thing.determiner or thing.attribute or thing.plural):
        yield "this is a time, and no thing", thing.span  # "90 pounds last year"
    if thing.noun == "time" and (thing.number or thing.plural and is_asked(thing)):
        yield "'times' counts occasions", thing.span
    is_compared = _is_likened(thing) or thing.marks or thing.of or verb == "be"
    is_compared = is_compared or Mark.MORE in fact.marks
    if role(fact, "than") and not (is_compared or fact.subject and fact.subject.marks):
        yield "nothing is compared here", fact.span
    senses = lexicon.verbs.senses.get(verb, ()) if is_asked(thing) and verb != "be" else ()
    is_object = not (thing.attribute or measure_of(thing, lexicon))
    if senses and is_object and all("intransitive" in sense.frame for sense in senses):
        yield "this verb takes no object", fact.span


def _is_a_deadline(found: Role, lexicon: Lexicon) -> bool:
    """Say whether a role is like "by noon", and so leaves room for "by 5 degrees"."""
    is_timed = found.phrase and (
        measure_of(found.phrase, lexicon) == "clock"
        or not found.phrase.number
        and lexicon.fits(found.phrase.noun, "time")
    )
    return found.name == "by" and bool(found.fronted or is_timed)


def _of_standard(fact: Fact, clause: Fact, lexicon: Lexicon) -> Clashes:
    """Yield the clashes of a clause after "than"."""
    counted = fact.thing or fact.subject or Phrase()
    if _is_a_total(clause, lexicon):
        yield _ADVERB, clause.span
    if clause.subject and any(member.factor for member in listed(clause.subject)):
        yield "this multiple is the standard, and no subject", clause.span
    is_measured = counted.attribute or measure_of(counted, lexicon) or not counted.noun
    if clause.thing and clause.thing.attribute and not is_measured:
        yield "the particle belongs to the verb", clause.span  # "than he threw away"
    is_able = Mark.CAN in clause.marks and Mark.CAN not in fact.marks and not clause.verb
    if is_able and clause.subject and clause.subject.pronoun and counted.marks == (Mark.AS,):
        yield "this is as many as possible", clause.span
    is_bare = clause.subject and not (clause.roles or clause.thing or Mark.PAST in clause.marks)
    if is_bare and fact.verb == "be" != clause.verb and may_be_noun(clause.verb, lexicon):
        yield NOT_A_VERB, clause.span  # "than the blue line"


def _of_list(phrase: Phrase, lexicon: Lexicon) -> Clashes:
    if {"last", "next"} & {*phrase.modifiers[1:]} and lexicon.fits(phrase.noun, "time"):
        yield "this is a time, and no thing", phrase.span  # "playing soccer last season"
    if "&" in phrase.modifiers and phrase.noun in phrase.modifiers:
        yield "'and' joins the two nouns", phrase.span  # "plain soda and diet soda"
    for member in (phrase, *phrase.others):
        is_several = member.number and member.number.value > 1 and not member.plural
        if is_several and member.modifiers and "NOUNS" in lexicon.terminals(member.modifiers[-1]):
            yield "the plural is the noun that is counted", member.span  # "4 men present"
    if any(other.factor for other in phrase.others) and not phrase.factor:
        yield "these do not make one list", phrase.span
    last = phrase.others[-1] if phrase.others else None
    if last and last.plural and Mark.JOINT in phrase.marks and lexicon.verbs.can(last.noun, "pay"):
        yield _NOT_A_NOUN, last.span  # "buys 2 pens and pays with a $5 bill"
    is_joined = last and last.modifiers and not (phrase.plural or last.determiner or last.owner)
    if is_joined and "QUALITY" in lexicon.terminals(phrase.noun) and phrase.determiner != "a":
        yield "'and' joins the two modifiers", phrase.span


def _of_role(fact: Fact, found: Role, phrase: Phrase, lexicon: Lexicon) -> Clashes:
    thing, noun, span = fact.thing, phrase.noun, phrase.span
    is_verb = not (phrase.determiner or phrase.plural) and noun in lexicon.verbs.senses
    is_bare = not (phrase.of or phrase.owner) and set(phrase.modifiers) <= {"same"}
    is_amount = bool(phrase.number or phrase.determiner == "some")
    others = [other.noun for other in phrase.others if other.number]
    if thing and fact.verb != "be" and not {"", thing.noun}.isdisjoint(others):
        yield "this is another object of the verb", span
    if (phrase.number or phrase.factor) and not noun and _is_one_unit(phrase.of, lexicon):
        yield "this is a fraction of the unit", span  # which has a parse of its own
    match found.name:
        case "after" | "before" if is_amount and not noun:
            yield _SUBJECT, span
        case "after" if phrase.number and is_animate(phrase, lexicon):
            yield _SUBJECT, span
        case "at" if phrase.determiner == "some" and (phrase.size or not phrase.plural):
            yield "'at most' belongs to the number", span
        case "among" if phrase.number and not (noun or phrase.of) and fact.verb not in COPULAS:
            yield "'between' gives a range, and no exact number", span
        case "among" if phrase.name and not phrase.others and not phrase.determiner:
            yield "things are shared among more than one", span
        case "in" | "on" | "at" if noun == "second" and phrase.determiner == "the":
            yield "this is a place in an order, and no time", span
        case "later" | "ago" if noun and not (
            measure_of(phrase, lexicon) or lexicon.fits(noun, "event")
        ):
            yield "this is no length of time", span
        case "being" if any(map(_is_likened, phrases_in(fact))):
            yield "this 'as' belongs to the comparison", span
        case "with" if is_each(phrase) and role(fact, "doing"):
            yield _SUBJECT, span
        case "than" if is_verb and thing and thing.attribute and not phrase.owner:
            yield "this is a verb, and no thing", span
        case "in" if noun == "order" and not phrase.determiner and role(fact, "doing"):
            yield _ADVERB, span
        case "at" | "in" if lexicon.fits(noun, "idiom") and is_bare:
            yield _ADVERB, span
        case "in" | "on" if noun == "total" or noun == "average" and not phrase.determiner:
            yield _ADVERB, span
        case "doing" if noun.removesuffix(" with") in ("begin", "start") and not phrase.of:
            yield _ADVERB, span
        case "at" if noun == "speed" and phrase.of and phrase.modifiers == ("average",):
            yield _ADVERB, span  # which has a parse of its own
        case "at" if noun == "time" and phrase.determiner == "a":
            yield "'at a time' is a rate", span
        case "to" if is_verb and not phrase.owner and not lexicon.fits(noun, "destination"):
            yield "this is a verb, and no place", span
        case "among" if phrase.pronoun and not lexicon.verbs.can(fact.verb, "share"):
            yield "'between them' means in all", span


def _is_likened(phrase: Phrase) -> bool:
    return bool(phrase.factor or Mark.AS in phrase.marks or "same" in phrase.modifiers)


def _is_a_total(fact: Fact, lexicon: Lexicon) -> bool:
    """Say whether a verb is the "combined" of "cats and dogs combined", which means "in all"."""
    words = lexicon.verbs.participles(fact.verb) if fact.verb in lexicon.verbs.senses else ()
    is_adverb = any(("ADVERB", Mark.TOTAL) in lexicon.look_up(word) for word in words)
    return is_adverb and (fact.thing is None or is_asked(fact.thing))


def _is_one_unit(phrase: Phrase | None, lexicon: Lexicon) -> bool:
    """Say whether a phrase is "an hour", or the like."""
    return bool(phrase and phrase.determiner == "a" and measure_of(phrase, lexicon) in DURATIONS)


def may_be_noun(verb: str, lexicon: Lexicon) -> bool:
    """Say whether a verb is spelled as a noun is."""
    return "NOUN" in lexicon.terminals(verb)
