"""What a clause says some things are, and the sort of those things that this makes."""

from core.common.errors import unsupported
from core.engine.model.forms import Thing
from core.engine.model.statements import Fact, Phrase, revised
from core.engine.reading.component import Component
from core.engine.reading.lots.builder import LotBuilder
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import is_animate, is_asked, phrase_in, role_phrases
from core.engine.reading.reference.contrasts import are_opposites
from core.engine.reading.reference.naming import with_modifiers, words_of

_DENYING = ("non-", "un")


def with_quality(kind: Thing, quality: Thing, *, is_denied: bool = False) -> Thing:
    """Return the sort of a kind that has a quality, or that lacks it."""
    if is_denied:
        word = "-".join((*quality.modifiers, quality.noun)).strip("-")
        return with_modifiers(kind, [_DENYING[0] + word])
    sort = Thing(noun=quality.noun or kind.noun)
    return with_modifiers(sort, (*kind.modifiers, *quality.modifiers))


class Qualities(Component):
    """Reads the quality of "are blue", "are tulips", "are about sports" or "have spots"."""

    def __init__(self, lots: LotBuilder) -> None:
        super().__init__(lots)
        self.times: set[tuple[str, ...]] = set()  # at which things are said to have a quality

    def of(self, fact: Fact) -> Thing | None:
        """Return what a statement says its subjects are, if it says no more than that."""
        if fact.verb != "be":
            return self._trait(fact, fact.subject) if fact.subject else None
        return self._complement(fact, fact.thing) if fact.thing else self._topic(fact)

    def _complement(self, fact: Fact, thing: Phrase) -> Thing | None:
        """Return the quality of "are blue" or "are tulips"."""
        if thing.determiner == "a" and fact.subject and Mark.REST in fact.subject.marks:
            thing = revised(thing, determiner="", plural=True)  # "everyone else is an adult"
        is_picked = thing.number or thing.determiner or thing.owner or thing.others
        if is_picked or thing.factor or thing.attribute or Mark.GRADED in thing.marks:
            return None
        self._check_time(fact)
        if thing.plural and Mark.ADJECTIVE not in thing.marks:
            return self.lots.label(thing)
        return with_modifiers(Thing(), (*thing.modifiers, thing.noun))

    def _topic(self, fact: Fact) -> Thing | None:
        """Return the quality of "are about sports". What is left for Al is no sort of thing."""
        about = phrase_in(fact, "about", "from", *["for"] * (Mark.LEFT not in fact.marks))
        if about is None or len([*role_phrases(fact)]) != 1:
            return None
        topic = self.lots.label(about)
        return with_modifiers(Thing(), (topic.noun or topic.name, *topic.modifiers))

    def _trait(self, fact: Fact, subject: Phrase) -> Thing | None:
        """Return the quality of "have spots" or "play chess", which changes no stock."""
        thing = fact.thing
        if any(role_phrases(fact)) or thing and (thing.number or is_asked(thing)):
            return None
        if not self._is_standing(fact, subject):
            return None
        inner = self.lots.label(thing) if thing else Thing()
        if any(self.fits(word, "offspring") for word in (inner.noun, *inner.modifiers)):
            return None  # to have young is an event, and no trait
        return with_modifiers(Thing(), (fact.verb, inner.noun, *inner.modifiers))

    def _is_standing(self, fact: Fact, subject: Phrase) -> bool:
        """Say whether a verb tells what its subjects are like, and not what becomes of them."""
        frame, lexicon, thing = self.lots.sense(fact).frame, self.lexicon, fact.thing
        is_again = any(t.word == fact.verb and t.does("intransitive") for t in self.story.told[-1:])
        if "moves" in frame or is_again:
            return False
        if "state" in frame:
            return thing is not None
        is_given = thing and is_animate(thing, lexicon) and not is_animate(subject, lexicon)
        return ("unclear" in frame or "idle" in frame) and not (is_given and subject.noun)

    def _check_time(self, fact: Fact) -> None:
        dated = (role.phrase for role in fact.roles if role.name == "when" and role.phrase)
        self.times |= {(*time.modifiers, time.noun) for time in dated}
        if len(self.times) > 1:
            raise unsupported("what things are like at different times", fact.span)

    def scale(self, quality: Thing) -> frozenset[object]:
        """Return what qualities share if they sort things alike, as two colours do."""
        exclusive, verbs = self.lexicon.nouns.exclusive, self.lexicon.verbs.senses
        scales = {scale for word in words_of(quality) for scale in exclusive.get(word, ())}
        return frozenset({bool(quality.noun), *(scales or verbs.keys() & quality.modifiers)})

    def are_opposite(self, sort: Thing | None, other: Thing | None, whole: Thing | None) -> bool:
        """Say whether two sorts make up a kind: boys and girls, or the ripe and the unripe."""
        told, asked, plain = ({*words_of(kind or Thing())} for kind in (sort, other, whole))
        denials = [plain | {prefix + word} for word in told - plain for prefix in _DENYING]
        is_denial = len(told - plain) == 1 and asked in denials
        return is_denial or are_opposites(self.lexicon, sort, other, whole or Thing())
