"""Verb alternations: the other ways in which a verb may lay out the same arguments."""

from fractions import Fraction

from core.common.errors import NOWHERE
from core.engine.model.forms import COUNT
from core.engine.model.statements import Fact, Number, Phrase, Role, revised
from core.engine.reading.component import Component
from core.engine.reading.lots.builder import LotBuilder
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    dropping,
    has_mark,
    has_number,
    is_animate,
    is_asked,
    is_one,
    phrase_in,
    role,
    role_phrases,
    with_marks,
    without,
)


def _owner_as_standard(found: Role) -> Role:
    """Turn "than Bo's" and "than Bo's figs" into "than Bo"."""
    owner = found.phrase.owner if found.phrase and found.name == "than" else None
    return revised(found, phrase=owner) if owner else found


class Alternations(Component):
    """Rewrites a clause in the one layout of its verb's class that the reader knows."""

    def __init__(self, lots: LotBuilder) -> None:
        super().__init__(lots)
        self.length_noun = ""  # the pages of "is 9 pages long"
        self.last_long: Phrase | None = None  # what was last said to be so many pages long
        self.first_of = ""  # the books of "has 2 books. One has ..."
        self.weighed: set[str] = set()  # the figs of "her figs weigh 3 pounds"

    def plain(self, fact: Fact) -> list[Fact]:
        """Return the plain statements that say what a clause says."""
        rewrites = (
            self._weather,
            self._standing,
            self._stationed,
            self._room,
            self._carried,
            self._counted_length,
            self._weighed_goods,
            self._handled,
            self._damaged,
            self._out_of_order,
            self._litter,
            self._turned_out,
            self._bought,
            self._present,
            self._one_of_them,
            self._loaded,
            self._provided,
            self._cost_someone,
            self._made_with,
            self._shared_with,
            self._goal,
            self._under_way,
            self._given_to_share,
            self._at_a_time,
            self._a_year_away,
        )
        fact = next(filter(None, (rewrite(fact) for rewrite in rewrites)), fact)
        return self._to_share(fact) or [fact]

    def _weather(self, fact: Fact) -> Fact | None:
        """Read "it rained 2 inches" and "2 inches of rain fell" as one event, of rain."""
        subject, thing = fact.subject or Phrase(), fact.thing
        fallen = (subject.of or subject).noun
        fallen = self.lexicon.nouns.canonical.get(fallen, fallen)
        if fact.verb == "fall" and self.fits(fallen, "weather") and not thing:
            self.cite(fact.verb)
            return revised(fact, subject=None, verb=fallen, thing=subject)
        if subject.pronoun != "it" or not self.fits(fact.verb, "weather"):
            return None
        if thing and self.measure(thing) == "length" and not thing.of:
            thing = revised(thing, of=Phrase(noun=fact.verb))
        elif thing and is_asked(thing) and not (thing.noun or thing.attribute):
            thing = revised(thing, noun=fact.verb)
        return revised(fact, subject=None, thing=thing)

    def _standing(self, fact: Fact) -> Fact | None:
        """Read "stands 9 feet tall" as "is 9 feet tall"."""
        if not (fact.verb == "stand" and fact.thing and fact.thing.attribute == "height"):
            return None
        self.cite(fact.verb)
        return revised(fact, verb="be")

    def _stationed(self, fact: Fact) -> Fact | None:
        """Read "9 cars are parked in a lot" as their being there."""
        is_state = Mark.PASSIVE in fact.marks and not fact.subject
        if not (is_state and self.fits(fact.verb, "stationing") and fact.thing):
            return None
        if has_mark(fact.thing, Mark.MORE, Mark.ANOTHER) or has_mark(fact, Mark.LATER):
            return None
        self.cite(fact.verb)
        marks = (*without(fact.marks, Mark.PASSIVE), Mark.THERE)
        return revised(fact, verb="have", marks=marks)

    def _room(self, fact: Fact) -> Fact | None:
        """Read "has room for 9 pens" as "can hold 9 pens"."""
        room, things = fact.thing, phrase_in(fact, "for")
        if not (fact.verb == "have" and room and things and things.number) or room.number:
            return None
        if room.noun not in ("room", "space") or room.plural or room.determiner or things.marks:
            return None
        self.cite(room.noun)
        rest = dropping(fact, things)
        return revised(rest, verb="hold", thing=things, marks=(*fact.marks, Mark.CAN))

    def _carried(self, fact: Fact) -> Fact | None:
        """Read "Al carried 5 boxes to the shed" as moving them, and not as holding them."""
        is_moved = fact.verb == "carry" and role(fact, "to", "into", "from") and not fact.per
        if not (is_moved and fact.subject and is_animate(fact.subject, self.lexicon)):
            return None
        if has_mark(fact, Mark.CAN, Mark.ABLE):
            return None
        self.cite(fact.verb)
        return revised(fact, verb="move" if role(fact, "from") else "take")

    def _counted_length(self, fact: Fact) -> Fact | None:
        """Read "the book is 90 pages long" as "the book has 90 pages"."""
        thing = fact.thing
        is_size = thing and thing.attribute in ("length", "height", "shortness")
        if not (thing and is_size and fact.verb == "be" and fact.subject) or self.unit(thing):
            return None
        if not (noun := thing.noun or self.length_noun):
            return None
        if has_mark(thing, Mark.MORE, Mark.FEWER) and not role(fact, "than"):
            if self.last_long is None or is_asked(thing):
                return None
            fact = revised(fact, roles=(*fact.roles, Role("than", self.last_long)))
        self.length_noun, self.last_long = noun, fact.subject
        counted = revised(thing, noun=noun, plural=True, attribute="")
        return revised(fact, verb="have", thing=counted, marks=without(fact.marks, Mark.BE))

    def _weighed_goods(self, fact: Fact) -> Fact | None:
        """Read "her figs weigh 3 pounds" as "she has 3 pounds of figs"."""
        goods, weight = fact.subject, fact.thing
        if not (fact.verb == "weigh" and goods and weight and goods.owner) or fact.per:
            return None
        is_stuff = goods.plural and not (goods.number or is_animate(goods, self.lexicon))
        is_alike = all(other.owner and other.noun == goods.noun for other in goods.others)
        if not (is_stuff and is_alike) or is_asked(weight) and goods.noun not in self.weighed:
            return None
        self.weighed.add(goods.noun)
        self.cite(fact.verb)
        stuff = revised(goods, owner=None, others=())
        if weight.noun:
            thing = revised(weight, of=stuff)
        else:
            thing = revised(weight, noun=goods.noun, modifiers=goods.modifiers)
        owners = revised(goods.owner, others=tuple(p.owner for p in goods.others))
        roles = tuple(map(_owner_as_standard, fact.roles))
        return revised(fact, subject=owners, verb="have", thing=thing, roles=roles)

    def _handled(self, fact: Fact) -> Fact | None:
        """Read "she weighed 2 rocks" as looking at them, and not as her weight."""
        subject, thing = fact.subject, fact.thing
        if fact.thing and self.fits(fact.thing.noun, "amount"):
            return None  # "they weigh the same amount"
        if fact.verb not in ("weigh", "measure") or not (subject and thing) or is_asked(thing):
            return None
        is_thing = thing.pronoun or thing.noun and not self.measure(thing)
        if not (is_thing and is_animate(subject, self.lexicon)) or thing.marks:
            return None
        self.cite(fact.verb)
        return revised(fact, verb="examine")

    def _damaged(self, fact: Fact) -> Fact | None:
        """Read "6 were torn" as a state of the things."""
        is_state = Mark.PASSIVE in fact.marks and not (fact.subject or fact.roles)
        if not (is_state and self.fits(fact.verb, "damaging")):
            return None
        if Mark.RELATIVE in fact.marks:
            return with_marks(fact, Mark.DESCRIPTIVE)
        self.cite(fact.verb)
        words = self.lexicon.verbs.participles(fact.verb) & {*self.story.text.split()}
        word = min(words or self.lexicon.verbs.participles(fact.verb))
        state = Phrase(fact.span, modifiers=(word,), marks=(Mark.ADJECTIVE,))
        return Fact(fact.span, fact.thing, "be", state, marks=without(fact.marks, Mark.PASSIVE))

    def _out_of_order(self, fact: Fact) -> Fact | None:
        """Read "2 of the pens did not work" as "2 of the pens were broken"."""
        part = fact.subject
        if fact.verb != "work" or Mark.NOT not in fact.marks or fact.thing or fact.roles:
            return None
        if not (part and self.lots.is_counted(part) and self.kinds.known):
            return None
        kind = self.kinds.goods(part).kind
        if not (kind and self.lexicon.nouns.is_goods(kind.noun)):
            return None
        self.cite(fact.verb)
        state = Phrase(fact.span, modifiers=("broken",), marks=(Mark.ADJECTIVE,))
        marks = (*without(fact.marks, Mark.NOT, Mark.PROGRESSIVE), Mark.BE)
        return Fact(fact.span, part, "be", state, marks=marks)

    def _litter(self, fact: Fact) -> Fact | None:
        """Read "Al's cat had 6 kittens" as "Al had 6 kittens", if he is asked about."""
        pet, young = fact.subject, fact.thing
        if not (fact.verb == "have" and pet and pet.owner and young) or fact.per or pet.plural:
            return None
        is_pet = self.lexicon.nouns.is_a(pet.noun, "animal") and self.fits(young.noun, "litter")
        asked = [q.subject for q in self.story.questions if q.subject]
        is_owner = all(p.name or p.pronoun in ("he", "she") for p in asked)
        if not (is_pet and asked and is_owner) or any(
            t.noun == young.noun for t in self.story.told
        ):
            return None
        self.cite(pet.noun)
        return revised(fact, subject=pet.owner)

    def _turned_out(self, fact: Fact) -> Fact | None:
        """Read "got 6 wrong" as "answered 6 wrong ones"."""
        words = [mark for mark in fact.marks if "OUTCOME" in self.lexicon.terminals(mark)]
        if not (words and fact.thing and self.fits(fact.verb, "answering")):
            return None
        self.cite(fact.verb, *words)
        word = words[-1 if Mark.LISTED in fact.marks else 0]
        thing = revised(fact.thing, modifiers=(*fact.thing.modifiers, word))
        verb = "answer" if fact.verb == "get" else fact.verb
        return revised(fact, verb=verb, thing=thing, marks=without(fact.marks, *words))

    def _bought(self, fact: Fact) -> Fact | None:
        """Read "got a hat for $9" as buying it."""
        price, goods = phrase_in(fact, "for"), fact.thing
        is_priced = price and price.number and self.measure(price) == "money"
        if not (is_priced and goods and self.fits(fact.verb, "fetching")) or self.measure(goods):
            return None
        self.cite(fact.verb)
        return revised(fact, verb="buy")

    def _present(self, fact: Fact) -> Fact | None:
        """Let "are present" pick some out, where others are absent."""
        is_bare = (
            fact.verb == "be" and not fact.thing and "present" in fact.span.of(self.story.text)
        )
        if not (is_bare and any(t.what and "absent" in t.what.modifiers for t in self.story.told)):
            return None
        return revised(fact, thing=Phrase(fact.span, modifiers=("here",), marks=(Mark.ADJECTIVE,)))

    def _one_of_them(self, fact: Fact) -> Fact | None:
        """Read "one had 23 pages and the other had 32" as of the first book and the second."""
        subject, thing, story = fact.subject, fact.thing, self.story
        if not (subject and thing and thing.number) or subject.of or subject.plural or fact.per:
            return None
        if (
            self.first_of
            and subject.noun in ("", self.first_of)
            and subject.modifiers == ("other",)
        ):
            return revised(
                fact, subject=revised(subject, noun=self.first_of, modifiers=("second",), marks=())
            )
        is_paired = "the other" in story.text[fact.span.start :].lower() and "state" in self.traits(
            fact
        )
        if not (subject.number and is_one(subject) and is_paired) or subject.modifiers:
            return None
        counts = [t for t in story.told if t.is_numbered_in(COUNT) and subject.noun in ("", t.noun)]
        if not counts or counts[-1].measures[COUNT].value != 2:
            return None
        self.first_of = counts[-1].noun
        story.tally(subject.number, [counts[-1].amount(COUNT)])
        first = Phrase(subject.span, self.first_of, determiner="the", modifiers=("first",))
        return revised(fact, subject=first)

    def _loaded(self, fact: Fact) -> Fact | None:
        """Read "filled a jar with 9 figs" as "put 9 figs in a jar"."""
        container, load = fact.thing, phrase_in(fact, "with")
        if not (container and load and self.fits(fact.verb, "loading")) or fact.per:
            return None
        if container.plural or container.number or not self.lots.is_counted(load):
            return None
        self.cite(fact.verb)
        roles = (Role("in", container), *dropping(fact, load).roles)
        return revised(fact, verb="put", thing=load, roles=roles)

    def _provided(self, fact: Fact) -> Fact | None:
        """Read "provided Al with 3 pens" as "gave 3 pens to Al"."""
        receiver, gift = fact.thing, phrase_in(fact, "with")
        if not (receiver and gift and self.fits(fact.verb, "providing")) or fact.per:
            return None
        if receiver.plural or not (
            is_animate(receiver, self.lexicon) and self.lots.is_counted(gift)
        ):
            return None
        self.cite(fact.verb)
        roles = (*dropping(fact, gift).roles, Role("to", receiver))
        return revised(fact, verb="give", thing=gift, roles=roles)

    def _cost_someone(self, fact: Fact) -> Fact | None:
        """Read "the ball cost Al $5" as "Al paid $5 for the ball"."""
        goods, price, buyer = fact.subject, fact.thing, phrase_in(fact, "agent")
        is_done = Mark.PAST in fact.marks and not has_mark(fact, Mark.QUESTION, Mark.RELATIVE)
        if not (fact.verb == "cost" and is_done and goods and price and buyer) or fact.per:
            return None
        if not (price.number and self.measure(price) == "money" and self.fits(goods.noun, "goods")):
            return None
        bought = [lot.what for lot in self.story.told if lot.does("buy")]
        is_new = all(self.apart(kind, self.kinds.kind(goods)) for kind in bought)
        if not is_new or goods.plural and not goods.number:
            return None
        self.cite(fact.verb)
        roles = (*dropping(fact, buyer).roles, Role("for", revised(price, marks=())))
        marks = without(fact.marks, Mark.TOTAL)
        return revised(fact, subject=buyer, verb="buy", thing=goods, roles=roles, marks=marks)

    def _made_with(self, fact: Fact) -> Fact | None:
        """Read "made a cake with 3 eggs" as "used 3 eggs to make a cake"."""
        product, makings = fact.thing, phrase_in(fact, "with")
        if not (product and makings and makings.number) or fact.per:
            return None
        is_used = self.fits((makings.of or makings).noun, "makings") and "make" in self.traits(fact)
        is_counted = self.lots.is_counted(product) or product.noun in self.story.counted
        asked = [(q.thing.of or q.thing).noun for q in self.story.questions if q.thing]
        if not is_used or is_counted and (makings.of or makings).noun not in asked:
            return None
        aim = Phrase(fact.span, fact.verb, of=product, marks=(Mark.ACTIVITY, Mark.PURPOSE))
        roles = (*dropping(fact, makings).roles, Role("doing", aim))
        return revised(fact, verb="use", thing=makings, roles=roles)

    def _shared_with(self, fact: Fact) -> Fact | None:
        """Read "has 20, and shares 6 with Bo" as giving him 6, if a stock is asked for."""
        other, thing = phrase_in(fact, "with"), fact.thing
        if fact.verb != "share" or not (other and thing and thing.number) or fact.per:
            return None
        asks_stock = all(q.verb != "share" and not q.per for q in self.story.questions)
        is_held = any(lot.is_count for lot in self.story.told)
        if not (asks_stock and is_held and is_animate(other, self.lexicon)):
            return None
        if has_mark(fact, Mark.EQUAL) or other.number or other.plural or other.others:
            return None
        self.cite(fact.verb)
        return revised(fact, verb="give", roles=(*dropping(fact, other).roles, Role("to", other)))

    def _goal(self, fact: Fact) -> Fact | None:
        """Read "her goal is $50" as a need, and "her goal is to read 9 books" as a plan."""
        goal, aim = fact.subject, phrase_in(fact, "doing")
        if not (fact.verb == "be" and goal and goal.owner and self.fits(goal.noun, "aim")):
            return None
        marks = without(fact.marks, Mark.BE)
        if fact.thing and fact.thing.number and not aim:
            self.cite(goal.noun)
            return revised(fact, subject=goal.owner, verb="need", marks=marks)
        if fact.thing or not (aim and aim.of) or not all(r.phrase for r in aim.roles):
            return None
        self.cite(goal.noun)
        roles = (*dropping(fact, aim).roles, *aim.roles)
        return Fact(fact.span, goal.owner, aim.noun, aim.of, roles, fact.per, (*marks, Mark.PLAN))

    def _under_way(self, fact: Fact) -> Fact | None:
        """Read "is making 100 cards" as a plan, if the question asks how many are to be made."""
        is_counted = Mark.PROGRESSIVE in fact.marks and fact.thing and fact.thing.number
        questions = [
            q for q in self.story.questions if q.verb == fact.verb and Mark.MUST in q.marks
        ]
        if not (is_counted and questions) or fact.per:
            return None
        return revised(fact, marks=(*without(fact.marks, Mark.PROGRESSIVE), Mark.PLAN))

    def _given_to_share(self, fact: Fact) -> Fact | None:
        """Read "gives $36 to 3 children to share equally" as sharing it among them."""
        receivers = phrase_in(fact, "to")
        aim = phrase_in(fact, "doing")
        if not (aim and receivers and aim.noun == "share" and "gives" in self.traits(fact)):
            return None
        if aim.of or [found.name for found in aim.roles] != [Mark.EQUAL]:
            return None
        self.cite(fact.verb)
        roles = (*dropping(fact, aim, receivers).roles, Role("among", receivers))
        return revised(fact, verb="share", roles=roles, marks=(*fact.marks, Mark.EQUAL))

    def _at_a_time(self, fact: Fact) -> Fact | None:
        """Read "a ferry can carry 25 cars" as so many at a time, if the question counts trips."""
        asked = [p for q in self.story.questions for p in (q.thing, q.subject) if p and is_asked(p)]
        is_load = fact.verb == "carry" and Mark.CAN in fact.marks and not (fact.per or fact.roles)
        if not (
            is_load and Mark.QUESTION not in fact.marks and [p.noun for p in asked] == ["trip"]
        ):
            return None
        return revised(fact, per=Phrase(noun="occasion", roles=(Role("per"),)))

    def _a_year_away(self, fact: Fact) -> Fact | None:
        """Read "next year she will be 13" as "in 1 year", and "last year" as "1 year ago"."""
        year, age = phrase_in(fact, "when"), fact.thing
        if not (year and age and fact.verb == "be" and year.noun == "year" and fact.subject):
            return None
        is_age = age.attribute == "age" or age.number and not (age.noun or age.attribute)
        name = {"next": "in", "last": "ago"}.get(" ".join(year.modifiers))
        if not (name and is_age and is_animate(fact.subject, self.lexicon)):
            return None
        self.cite(*year.modifiers)
        one = Phrase(year.span, "year", number=Number(Fraction(1), NOWHERE))
        return revised(fact, roles=(*dropping(fact, year).roles, Role(name, one)))

    def _to_share(self, fact: Fact) -> list[Fact] | None:
        """Read "has 24 figs to share among 4 friends" as a count, and a plan to share them."""
        aim, thing, can = phrase_in(fact, "doing"), fact.thing, self.lexicon.verbs.can
        if not (aim and thing and thing.number and Mark.PURPOSE in aim.marks) or fact.per:
            return None
        adverbs = [found.name for found in aim.roles if not found.phrase]
        is_even = Mark.EQUAL in adverbs and (can(aim.noun, "gives") or can(aim.noun, "put"))
        is_counted = any(map(has_number, role_phrases(aim)))
        if (
            aim.of
            or fact.verb != "have"
            or not (is_counted and (is_even or can(aim.noun, "share")))
        ):
            return None
        them = revised(thing, span=aim.span, number=None, determiner="the")
        roles = tuple(found for found in aim.roles if found.phrase)
        sharing = Fact(aim.span, fact.subject, aim.noun, them, roles, None, (*adverbs, Mark.PLAN))
        return [dropping(fact, aim), sharing]
