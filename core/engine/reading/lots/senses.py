"""Chooses the sense of a verb by its arguments."""

from functools import partial

from core.common.errors import MisreadingError
from core.engine.lexicon import Lexicon, Sense
from core.engine.model.forms import DURATIONS
from core.engine.model.statements import Fact, Phrase, revised
from core.engine.reading.draft import Draft
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    has_number,
    is_animate,
    is_asked,
    is_definite,
    is_portion,
    measure_of,
    nested,
    role,
    role_phrases,
    wording,
)
from core.engine.reading.reference.kinds import KindResolver

_AROUND = ("in", "on", "around", "near")


def is_counted(phrase: Phrase, lexicon: Lexicon) -> bool:
    """Say whether a phrase speaks of an amount, be that a number, "some" or "the rest"."""
    is_part = is_portion(phrase, lexicon)
    is_rest = Mark.REST in phrase.marks or "remaining" in phrase.modifiers
    return (
        has_number(phrase) or is_asked(phrase) or phrase.determiner == "some" or is_rest or is_part
    )


def may_describe(asked: Draft, told: Draft, lexicon: Lexicon) -> bool:
    """Say whether a question's verb may be another name for what a lot tells of."""
    others = lexicon.nouns.members(f"a_way_to_{asked.word.replace(' ', '_')}")
    return told.word in others or told.verb in others


def sense_of(fact: Fact, kinds: KindResolver) -> Sense:
    """Return the sense of a statement's verb. One that has none for its arguments is unknown."""
    lexicon, subject, thing, verb = kinds.lexicon, fact.subject, fact.thing, fact.verb
    frames, is_listed = lexicon.verbs.frames, verb in lexicon.verbs.senses
    if verb == "be":
        return Sense(verb, frames["stay"])
    if not is_listed and verb in frames:
        return Sense(verb, frames[verb])  # a rule names the frame
    if not is_listed:
        return _unlisted(fact, kinds)
    if verb == "do" and not thing and not fact.roles:  # "Bo did too"
        return Sense(verb, frames["unknown"])
    is_split = verb == "do" and thing and is_asked(subject) and thing.modifiers
    if thing and is_split and any(lot.word == thing.noun for lot in kinds.story.told):
        raise MisreadingError("this is a verb, and no thing", thing.span)  # "did the guide lead"
    if _is_uneventful(fact, lexicon):
        return Sense(verb, frames["see"])
    return _listed(fact, kinds) or Sense(verb, frames["unknown"])


def _is_uneventful(fact: Fact, lexicon: Lexicon) -> bool:
    """Say whether someone only stops, waits or wakes up."""
    if fact.thing or fact.per or not (fact.subject and lexicon.fits(fact.verb, "uneventful")):
        return False
    is_bare = not any(
        is_counted(r.phrase, lexicon) or r.name == "doing" for r in fact.roles if r.phrase
    )
    return is_bare and is_animate(fact.subject, lexicon) and not is_counted(fact.subject, lexicon)


def _listed(fact: Fact, kinds: KindResolver) -> Sense | None:
    """Choose between a listed verb's senses with an object and without."""
    lexicon, subject, thing = kinds.lexicon, fact.subject, fact.thing
    alone = _choose(fact, kinds, intransitive=True)
    with_thing = _choose(fact, kinds, intransitive=False)
    are_counted = subject is not None and is_counted(subject, lexicon)
    counts_doers = with_thing and _counts_doers(fact, with_thing, kinds)
    if lexicon.fits(fact.verb, "attending") and (counts_doers or are_counted and not thing):
        return Sense("come", lexicon.verbs.frames["arrive"], general=True)
    if with_thing and counts_doers:
        with_thing = Sense(with_thing.name, lexicon.verbs.frames["do"])
    if thing is None:
        return _without_object(fact, alone, with_thing, kinds)
    is_end = alone and _is_an_end(thing, alone, are_counted, lexicon)
    if is_end and (are_counted or not with_thing):
        return alone
    if alone and not with_thing:
        _check_particle(fact, thing, lexicon)
    return with_thing


def _check_particle(fact: Fact, thing: Phrase, lexicon: Lexicon) -> None:
    """Rule out "walk in" as the verb of "walked 9 miles in total"."""
    if " " in fact.verb and (thing.attribute or measure_of(thing, lexicon) == "length"):
        raise MisreadingError("this verb takes no object", fact.span)


def _without_object(
    fact: Fact, alone: Sense | None, with_thing: Sense | None, kinds: KindResolver
) -> Sense | None:
    """Choose for a verb with no object. Its subject may be what is counted: "9 hikers set out"."""
    lexicon, subject = kinds.lexicon, fact.subject
    are_counted = subject is not None and is_counted(subject, lexicon)
    if are_counted and not alone and _asks_doers(fact.verb, kinds):
        return Sense(fact.verb, lexicon.verbs.frames["do"])
    if are_counted or subject and subject.plural and not is_definite(subject):
        return alone or with_thing
    return _of_doer(fact, alone, with_thing, lexicon)


def _unlisted(fact: Fact, kinds: KindResolver) -> Sense:
    """Return the sense of a verb of the dictionary. It can be asked about, or set the scene."""
    story, lexicon, verb = kinds.story, kinds.lexicon, fact.verb
    if (
        "V" not in lexicon.nouns.dictionary.flags(verb.partition(" ")[0])
        or verb in lexicon.reserved
    ):
        raise MisreadingError(f"{verb!r} is not a verb of the grammar", fact.span)
    phrases = (fact.subject, fact.thing, *role_phrases(fact))
    has_amount = any(is_counted(p, lexicon) for outer in phrases for p in nested(outer))
    is_placed = Mark.PROGRESSIVE in fact.marks and role(fact, *_AROUND) and fact.thing is None
    if is_placed and has_amount and not any(lot.has_amount for lot in story.told):
        frame = "stay"  # "5 frogs were croaking in a pond"
    elif any(question.verb == verb for question in story.questions):
        frame = "do" if fact.thing is None and has_amount else "act"
    else:
        frame = "unknown" if has_amount or any(t.has_amount for t in story.told) else "scene"
    return Sense(verb, lexicon.verbs.frames[frame])


def _counts_doers(fact: Fact, sense: Sense, kinds: KindResolver) -> bool:
    """Say whether "9 boys chose tea" counts boys, as it does if the question counts doers."""
    lexicon, subject, thing = kinds.lexicon, fact.subject, fact.thing
    if not (subject and thing and is_counted(subject, lexicon)) or is_counted(thing, lexicon):
        return False
    asked = [q.subject for q in kinds.story.questions if q.subject and is_asked(q.subject)]
    are_doers = not subject.noun or is_animate(subject, lexicon)
    told = [lot for lot in kinds.story.told if lot.is_numbered]
    is_uncounted = any((t.word, t.frame) == (fact.verb, sense.frame.name) for t in told)
    is_doing = sense.frame.traits.isdisjoint(("state", "need", "share"))
    return bool(asked) and are_doers and is_doing and not (is_uncounted and is_asked(subject))


def _asks_doers(verb: str, kinds: KindResolver) -> bool:
    """Say whether the question counts those who do just this, to nothing and at no rate."""
    questions = (q for q in kinds.story.questions if q.verb == verb and not (q.thing or q.per))
    return any(is_asked(question.subject) for question in questions)


def _of_doer(
    fact: Fact, alone: Sense | None, with_thing: Sense | None, lexicon: Lexicon
) -> Sense | None:
    """Choose for a verb with no object, whose subject is not what is counted."""
    traits = with_thing.frame.traits if with_thing else frozenset()
    if with_thing is None or traits.isdisjoint(("travel", "act", "work", "share")):
        is_pastime = alone and "do" in alone.frame and traits.isdisjoint(("gains", "loses"))
        return Sense(fact.verb, lexicon.verbs.frames["act"]) if is_pastime else alone or with_thing
    times = [
        role.phrase
        for role in fact.roles
        if role.phrase and measure_of(role.phrase, lexicon) in DURATIONS
    ]
    is_timed = fact.per or any(time.number or is_asked(time) for time in times)
    is_wandering = with_thing.general and "travel" in traits and not is_timed
    is_placed = alone and alone.frame.traits.isdisjoint(("moves", "do"))
    return alone if alone and (is_wandering or is_placed) else with_thing


def _is_an_end(thing: Phrase, alone: Sense, are_counted: bool, lexicon: Lexicon) -> bool:
    """Say whether an object is where the subject comes or goes: "3 left the room"."""
    frame = alone.frame
    is_moving = "arrives" in frame or "departs" in frame or are_counted and "moves" in frame
    return is_moving and not (is_counted(thing, lexicon) or thing.pronoun and "departs" in frame)


def _choose(fact: Fact, kinds: KindResolver, *, intransitive: bool) -> Sense | None:
    """Return the first sense of a verb that suits its prepositions and the things counted."""
    lexicon, phrase = kinds.lexicon, fact.subject if intransitive else fact.thing
    roles, senses = _conditions(fact, lexicon), lexicon.verbs.senses[fact.verb]
    told = [lot for lot in kinds.story.told if lot.word == fact.verb] if is_asked(phrase) else []
    for sense in senses if told and all(s.role not in roles for s in senses) else ():
        is_told = all(
            (lot.frame, lot.verb or sense.name) == (sense.frame.name, sense.name) for lot in told
        )
        if is_told and sense.role and ("intransitive" in sense.frame) == intransitive:
            return sense  # a question need not repeat the "from" of "cut 3 from the bush"
    fits = partial(_is_of_kind, phrase, told, kinds)
    return lexicon.verbs.choose(fact.verb, intransitive=intransitive, roles=roles, fits=fits)


def _conditions(fact: Fact, lexicon: Lexicon) -> set[str]:
    """Return what a sense may ask of a clause: its prepositions, and "person" for its subject."""
    subject = fact.subject
    placed = [r for r in fact.roles if not (r.phrase and lexicon.fits(r.phrase.noun, "time"))]
    roles = {role.name for role in (*placed, *(fact.per.roles if fact.per else ()))}
    is_someone = subject and subject.pronoun != "it" and is_animate(subject, lexicon)
    if (is_someone or subject is None and Mark.PASSIVE in fact.marks) and not fact.per:
        roles.add("person")
    return roles


def _is_of_kind(phrase: Phrase | None, told: list[Draft], kinds: KindResolver, kind: str) -> bool:
    """Say whether a phrase is of the kind that a sense asks for. `told` has the same verb."""
    lexicon = kinds.lexicon
    if phrase is None:
        return False
    if kind == "measure":
        is_growth = not phrase.noun and any(lot.does("resizes") for lot in told)
        return bool(phrase.attribute) or is_growth or _is_unit(phrase, lexicon) and not phrase.of
    if kind == "in_bulk":  # "takes 2 kg from", but not "takes 2 hours from"
        return lexicon.fits(measure_of(phrase, lexicon), kind)
    is_some = phrase.determiner == "some" and phrase.noun and not phrase.plural
    if kind == "substance" and (is_some or phrase.noun in lexicon.units.by_word):
        return True
    # The noun that "9 of statues" leaves out may be the "photos" before it.
    is_gapped = phrase.of and not (phrase.noun or phrase.of.pronoun or is_definite(phrase.of))
    heads = [phrase, revised(phrase, of=None)] if is_gapped else [phrase]
    return any(lexicon.fits(_head(head, kinds), kind) for head in heads)


def _is_unit(phrase: Phrase, lexicon: Lexicon) -> bool:
    return measure_of(phrase, lexicon) not in ("", "money")


def _head(phrase: Phrase, kinds: KindResolver) -> str:
    """Return the noun of what a phrase counts, or the last one counted if it has none."""
    lexicon = kinds.lexicon
    is_open = not phrase.noun or _is_unit(phrase, lexicon) or lexicon.fits(phrase.noun, "counter")
    if phrase.of and is_open:
        return _head(phrase.of, kinds)
    if measure_of(phrase, lexicon) == "money":
        return "money"
    if phrase.noun and phrase.noun not in lexicon.units.by_word:
        return phrase.noun
    if phrase.name:
        return "person"
    told = [goods.noun for goods in kinds.known or kinds.mentioned if goods.kind]
    is_much = not phrase.noun and "much" in wording(phrase, kinds.story.text)
    if is_much and ("money" in told or not told):
        return "money"
    return told[-1] if told else kinds.ahead.noun if kinds.ahead else ""
