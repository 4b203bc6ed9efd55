"""The clashes of type to which a parse falls, so that a rival parse may stand in its place.

The syntax is wide, and English words are of many classes: "plants" may be a noun or a verb, and
"in" a particle or a preposition. Each function yields the clashes of one sort of mistake.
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
_A_TIME = "this is a time, and no thing"
_A_RANK = "this is a place in an order, and no time"
_A_PART = "this is a fraction of the unit"
_OCCASIONS = "'times' counts occasions"


def check_fact(fact: Fact, lexicon: Lexicon) -> None:
    """Raise the first clash between a verb and its phrases."""
    subject, thing = fact.subject, fact.thing
    found = [check(fact, lexicon) for check in (_of_valency, _of_particle, _of_slots)]
    if subject:
        found += [check(fact, subject, lexicon) for check in (_of_doer, _of_asked_doer)]
    if subject and thing and is_asked(thing):
        found.append(_of_inversion(fact, subject, thing, lexicon))
    if thing:
        checks = (_of_verb_as_object, _of_time_as_object, _of_amount, _of_receiver, _of_comparison)
        found += [check(fact, thing, lexicon) for check in checks]
    for each in fact.roles:
        if each.phrase:
            tests = (_of_role_as_amount, _of_role_as_adverb, _of_preposition)
            found += [check(fact, each, each.phrase, lexicon) for check in tests]
        if each.name == "than":
            found += [_of_standard(fact, clause, lexicon) for clause in each.clauses]
    phrases = (part for p in (subject, thing, *role_phrases(fact)) if p for part in (p, p.of))
    found += [_of_list(phrase, lexicon) for phrase in phrases if phrase]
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


def _of_valency(fact: Fact, lexicon: Lexicon) -> Clashes:
    """Yield the clashes of a verb that has an object too many, or too few."""
    verb, thing = fact.verb, fact.thing
    senses = lexicon.verbs.senses.get(verb, ())
    if verb == "be" and Mark.CAUSING in fact.marks:
        yield "what is, makes nothing happen", fact.span  # "was 4 points lower than"
    is_intransitive = senses and all("intransitive" in sense.frame for sense in senses)
    if thing is None:
        if verb == "have" and Mark.GAP not in fact.marks:
            yield "this verb lacks its object", fact.span
        if Mark.CAUSED in fact.marks and may_be_noun(verb, lexicon) and not fact.roles:
            yield NOT_A_VERB, fact.span
    elif verb == "be":
        if Mark.THERE in fact.marks and fact.subject:
            yield "this verb has an object too many", fact.span
    elif (
        is_intransitive and is_asked(thing) and not (thing.attribute or measure_of(thing, lexicon))
    ):
        yield "this verb takes no object", fact.span
    is_active = all({"intransitive", "control"} & sense.frame.traits for sense in senses)
    if Mark.REDUCED in fact.marks and senses and is_active:
        yield "this verb has no passive", fact.span


def _of_particle(fact: Fact, lexicon: Lexicon) -> Clashes:
    """Yield the clashes of a verb that has taken a preposition for its particle."""
    (base, _, particle), thing = fact.verb.partition(" "), fact.thing
    if particle in ("in", "on") and (is_each(thing) or not thing and role(fact, "per")):
        yield "the preposition belongs to 'each'", fact.span
    if not (particle and thing):
        return
    senses = lexicon.verbs.senses.get(base, ())
    is_staying = any(sense.role == particle and "stay" in sense.frame for sense in senses)
    is_formed = particle == "in" and lexicon.fits(thing.noun, "formation")  # "march in rows"
    if (is_formed or is_staying and thing.determiner in ("a", "the")) and not thing.number:
        yield "the preposition belongs to the place", fact.span  # "swim in the pond"
    is_fuel = thing.number and measure_of(thing, lexicon) == "volume"
    if fact.verb == "go on" and (is_fuel or lexicon.fits(thing.noun, "day")):
        yield "the preposition belongs to what follows", fact.span


def _of_slots(fact: Fact, lexicon: Lexicon) -> Clashes:
    """Yield the clashes of the adverbs and the roles of a clause, taken together."""
    is_answered = lexicon.fits(fact.verb, "answering")
    is_bare = not (fact.thing or Mark.PASSIVE in fact.marks)  # "5 sums | correct"
    words = (*fact.marks, fact.verb) if is_bare else fact.marks
    if not is_answered and any("OUTCOME" in lexicon.terminals(word) for word in words):
        yield "only an answer is right or wrong", fact.span
    often, sides = phrase_in(fact, "repeats"), (fact.thing, phrase_in(fact, "for"))
    if often and not any(map(has_number, filter(None, sides))):
        yield "the times are what is counted", often.span
    if has_mark(fact, Mark.PAST, Mark.PASSIVE, Mark.PRESENT) and _is_a_total(fact, lexicon):
        yield _ADVERB, fact.span
    slots = [found.name for found in fact.roles if not _is_a_deadline(found, lexicon)]
    if any(slots.count(name) > 1 for name in ("to", "than", "by", "with")):
        yield "a preposition fills its slot twice", fact.span
    if Mark.OWN in fact.marks and fact.thing and fact.per:
        measures = {measure_of(fact.thing, lexicon), measure_of(fact.per, lexicon)}
        if measures <= {*DURATIONS}:
            yield "this is how long, and no speed", fact.span  # "reads for 2 hours a day"


def _of_doer(fact: Fact, subject: Phrase, lexicon: Lexicon) -> Clashes:
    """Yield the clashes of a subject that cannot do what its verb says, or is no subject."""
    traits = lexicon.verbs.traits.get(fact.verb)
    if subject.number and traits and traits <= _AGENTIVE and not is_animate(subject, lexicon):
        yield "things do not do this", fact.span
    if subject.factor and not (subject.noun or subject.of):
        if "NOUNS" in lexicon.terminals(fact.verb) and Mark.PLURAL in fact.marks:
            yield NOT_A_VERB, fact.span  # "twice as many fish"
        if traits and "intransitive" not in traits and not fact.thing:
            yield "this verb lacks its object", fact.span
    if subject.noun == "second" and subject.determiner == "the" and not subject.number:
        yield _A_RANK, subject.span
    opening = next((found.phrase for found in fact.roles if found.fronted), None)
    if Mark.LABEL in subject.marks and opening and Mark.ONES in opening.marks:
        yield "this noun belongs to the phrase before", fact.span  # "at the first stop 5 got off"


def _of_asked_doer(fact: Fact, subject: Phrase, lexicon: Lexicon) -> Clashes:
    """Yield the clashes of a question whose auxiliary is taken for a verb, or for a noun."""
    is_bare = is_asked(subject) or not (subject.determiner or subject.number or subject.owner)
    if is_bare and not subject.plural and "AUXILIARY" in lexicon.terminals(subject.noun):
        yield _NOT_A_NOUN, subject.span  # "how many people can sit"
    if not is_asked(subject):
        return
    is_single = fact.thing and fact.thing.noun and not (fact.thing.plural or fact.thing.number)
    if fact.verb == "be" and is_single and Mark.EACH in fact.marks and not subject.noun:
        yield "'each' begins the subject", fact.span  # "how much is each pen"
    is_mover = is_animate(subject, lexicon) or lexicon.fits(subject.noun, "vehicle")
    if fact.verb == "leave" and Mark.PERFECT in fact.marks and not (is_mover or fact.thing):
        yield "these are what is left, and do not leave", fact.span
    has_more = fact.thing or role(fact, "per")
    if fact.verb == "do" and has_more and not is_animate(subject, lexicon):
        yield "'do' is the auxiliary of the question", fact.span
    is_bound = {Mark.BE, Mark.MUST, Mark.PARTICULAR} <= {*fact.marks} and fact.verb != "be"
    if is_bound and fact.thing and Mark.PASSIVE not in fact.marks:
        yield "these are needed, and have no duty", fact.span  # "how many are required to carry"


def _of_inversion(fact: Fact, subject: Phrase, asked: Phrase, lexicon: Lexicon) -> Clashes:
    """Yield the clashes of a question that takes what follows its verb for the subject."""
    if subject.pronoun == "that":
        yield "'that' stands for the story's things", fact.span
    if fact.verb != "be":
        return
    if role(subject, "than") or _is_predicate(fact, subject, asked, lexicon):
        yield "this is no subject", subject.span
    if subject.modifiers and "GERUND" in lexicon.terminals(subject.noun):
        yield _NOT_A_NOUN, subject.span


def _is_predicate(fact: Fact, phrase: Phrase, asked: Phrase, lexicon: Lexicon) -> bool:
    """Say whether a bare noun is said of those asked for: "how many are girls?"."""
    if not phrase.noun or phrase.determiner or phrase.owner or phrase.number or asked.attribute:
        return False
    is_counted = bool(asked.of or asked.noun and not measure_of(asked, lexicon))
    is_bare = not (asked.noun or asked.attribute or fact.per or Mark.TOTAL in fact.marks)
    return not phrase.plural or is_counted or is_bare


def _of_verb_as_object(fact: Fact, thing: Phrase, lexicon: Lexicon) -> Clashes:
    """Yield the clashes of an object that is a verb or an adverb: "are watching", "stay home"."""
    verb, terminals = fact.verb, lexicon.terminals(thing.noun or "".join(thing.modifiers[-1:]))
    if verb in ("go", "be") and thing.noun and not thing.determiner and "GERUND" in terminals:
        yield _NOT_A_NOUN, thing.span
    is_bare = not (thing.determiner or thing.number or thing.plural or thing.modifiers)
    if verb == "have" and is_bare and "PARTICIPLE" in terminals:
        yield _NOT_A_NOUN, thing.span  # "have cut down"
    if "OUTCOME" in terminals and lexicon.fits(verb, "answering"):
        yield "this word says how it turned out", fact.span
    if is_adverb(thing, verb, lexicon):
        yield _ADVERB, thing.span


def _of_time_as_object(fact: Fact, thing: Phrase, lexicon: Lexicon) -> Clashes:
    """Yield the clashes of an object that only says when: "jogs every morning"."""
    verb, is_time = fact.verb, lexicon.fits(thing.noun, "time")
    if verb == "be" or thing.number:
        return
    if is_each(thing) and (is_time or measure_of(thing, lexicon) in DURATIONS):
        yield _A_TIME, thing.span
    if is_time and thing.determiner == "the":
        is_moving = lexicon.verbs.can(verb, "moves") and not (thing.plural or thing.of)
        if is_moving or role(fact, "for"):
            yield _A_TIME, thing.span
    if is_time and {"last", "next", "previous"} & {*thing.modifiers} and verb != "spend":
        yield _A_TIME, thing.span
    if verb == "last" and not (thing.determiner or thing.attribute or thing.plural):
        yield _A_TIME, thing.span  # "90 pounds last year"


def _of_amount(fact: Fact, thing: Phrase, lexicon: Lexicon) -> Clashes:
    """Yield the clashes of an object whose number has the wrong words."""
    if thing.number and not thing.noun:
        if thing.number.value < 1 and role(fact, "per") and not thing.of:
            yield _A_PART, thing.span
        if thing.attribute == "distance":
            yield "this number has no unit", thing.span  # "takes 12 away"
    if thing.others and has_number(thing) and Mark.JOINT not in thing.marks:
        yield "each amount of a list is an object of its own", fact.span
    if thing.factor and thing.factor.value > 1 and _is_one_unit(thing.of, lexicon):
        yield _OCCASIONS, thing.span  # "70 times a minute"
    if thing.noun == "time" and (thing.number or thing.plural and is_asked(thing)):
        yield _OCCASIONS, thing.span


def _of_receiver(fact: Fact, thing: Phrase, lexicon: Lexicon) -> Clashes:
    """Yield the clashes of a "her" that is taken for the thing, the receiver or the owner."""
    if thing.number and not thing.noun and thing.of and thing.of.pronoun in ("he", "she"):
        yield "this is whose the things are", thing.of.span  # "half of her pay going to ..."
    if not lexicon.fits(fact.verb, "handing"):
        return
    if thing.pronoun in ("he", "she"):
        yield "this is the receiver", thing.span
    is_hers = thing.number and thing.owner and thing.owner.pronoun == "she"
    if is_hers and not (role(fact, "to") or fact.per):
        yield "'her' is the receiver", thing.span


def _of_comparison(fact: Fact, thing: Phrase, lexicon: Lexicon) -> Clashes:
    """Yield the clashes of a comparison that lacks one of its sides."""
    subject = fact.subject or Phrase()
    if fact.verb == "be":
        is_cut = thing.noun in ("time", "occasion") or Mark.AS in thing.marks and not fact.roles
        if is_cut and subject.pronoun == "that":
            yield "this is only a part of a comparison", fact.span
        is_bare = thing.attribute and not (has_number(thing) or is_asked(thing) or fact.roles)
        if is_bare and is_each(subject) and not (subject.noun or subject.of):
            yield "this is a noun, and no comparative", thing.span  # "in each cooler"
        return
    is_compared = _is_likened(thing) or thing.marks or thing.of or subject.marks
    if role(fact, "than") and not (is_compared or Mark.MORE in fact.marks):
        yield "nothing is compared here", fact.span


def _is_a_deadline(found: Role, lexicon: Lexicon) -> bool:
    """Say whether a role is like "by noon", and so leaves room for "by 5 degrees"."""
    if found.name != "by" or (phrase := found.phrase) is None:
        return False
    is_dated = not phrase.number and lexicon.fits(phrase.noun, "time")
    return found.fronted or is_dated or measure_of(phrase, lexicon) == "clock"


def _of_standard(fact: Fact, clause: Fact, lexicon: Lexicon) -> Clashes:
    """Yield the clashes of a clause after "than"."""
    counted, subject = fact.thing or fact.subject or Phrase(), clause.subject
    if _is_a_total(clause, lexicon):
        yield _ADVERB, clause.span
    is_measured = counted.attribute or measure_of(counted, lexicon) or not counted.noun
    if (clause.thing or Phrase()).attribute and not is_measured:
        yield "the particle belongs to the verb", clause.span  # "than he threw away"
    if subject:
        yield from _of_rival(fact, counted, clause, subject, lexicon)


def _of_rival(
    fact: Fact, counted: Phrase, clause: Fact, rival: Phrase, lexicon: Lexicon
) -> Clashes:
    """Yield the clashes of what is taken for the subject of a clause after "than"."""
    if any(member.factor for member in listed(rival)):
        yield "this multiple is the standard, and no subject", clause.span
    is_able = Mark.CAN in clause.marks and Mark.CAN not in fact.marks and not clause.verb
    if is_able and rival.pronoun and counted.marks == (Mark.AS,):
        yield "this is as many as possible", clause.span
    is_bare = not (clause.roles or clause.thing or Mark.PAST in clause.marks)
    if is_bare and fact.verb == "be" != clause.verb and may_be_noun(clause.verb, lexicon):
        yield NOT_A_VERB, clause.span  # "than the blue line"


def _of_list(phrase: Phrase, lexicon: Lexicon) -> Clashes:
    """Yield the clashes of an "and" that joins the wrong words."""
    if "&" in phrase.modifiers and phrase.noun in phrase.modifiers:
        yield "'and' joins the two nouns", phrase.span  # "plain soda and diet soda"
    if not phrase.others:
        return
    if any(other.factor for other in phrase.others) and not phrase.factor:
        yield "these do not make one list", phrase.span
    last = phrase.others[-1]
    if last.plural and Mark.JOINT in phrase.marks and lexicon.verbs.can(last.noun, "pay"):
        yield _NOT_A_NOUN, last.span  # "buys 2 pens and pays with a $5 bill"
    is_joined = last.modifiers and not (phrase.plural or last.determiner or last.owner)
    if is_joined and "QUALITY" in lexicon.terminals(phrase.noun) and phrase.determiner != "a":
        yield "'and' joins the two modifiers", phrase.span


def _of_role_as_amount(fact: Fact, found: Role, phrase: Phrase, lexicon: Lexicon) -> Clashes:
    """Yield the clashes of a preposition that has taken an amount from the clause."""
    others = {other.noun for other in phrase.others if other.number}
    if fact.thing and fact.verb != "be" and others & {"", fact.thing.noun}:
        yield "this is another object of the verb", phrase.span
    if phrase.noun:
        if found.name == "after" and phrase.number and is_animate(phrase, lexicon):
            yield _SUBJECT, phrase.span
        return
    if (phrase.number or phrase.factor) and _is_one_unit(phrase.of, lexicon):
        yield _A_PART, phrase.span  # which has a parse of its own
    if found.name in ("after", "before") and (phrase.number or phrase.determiner == "some"):
        yield _SUBJECT, phrase.span
    is_range = found.name == "among" and phrase.number and not phrase.of
    if is_range and fact.verb not in COPULAS:
        yield "'between' gives a range, and no exact number", phrase.span


def _of_role_as_adverb(fact: Fact, found: Role, phrase: Phrase, lexicon: Lexicon) -> Clashes:
    """Yield the clashes of a set phrase that is taken word by word: "in total", "at a time"."""
    noun, span = phrase.noun, phrase.span
    is_bare = not (phrase.of or phrase.owner) and set(phrase.modifiers) <= {"same"}
    match found.name:
        case "at" if phrase.determiner == "some" and (phrase.size or not phrase.plural):
            yield "'at most' belongs to the number", span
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
        case "among" if phrase.pronoun and not lexicon.verbs.can(fact.verb, "share"):
            yield "'between them' means in all", span


def _of_preposition(fact: Fact, found: Role, phrase: Phrase, lexicon: Lexicon) -> Clashes:
    """Yield the clashes of a preposition with a phrase of the wrong type."""
    noun, span = phrase.noun, phrase.span
    is_verb = noun in lexicon.verbs.senses and not (
        phrase.determiner or phrase.plural or phrase.owner
    )
    match found.name:
        case "among" if phrase.name and not (phrase.others or phrase.determiner):
            yield "things are shared among more than one", span
        case "in" | "on" | "at" if noun == "second" and phrase.determiner == "the":
            yield _A_RANK, span
        case "later" | "ago" if noun and not (
            measure_of(phrase, lexicon) or lexicon.fits(noun, "event")
        ):
            yield "this is no length of time", span
        case "being" if any(map(_is_likened, phrases_in(fact))):
            yield "this 'as' belongs to the comparison", span
        case "with" if is_each(phrase) and role(fact, "doing"):
            yield _SUBJECT, span
        case "than" if is_verb and (fact.thing or Phrase()).attribute:
            yield "this is a verb, and no thing", span
        case "to" if is_verb and not lexicon.fits(noun, "destination"):
            yield "this is a verb, and no place", span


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
