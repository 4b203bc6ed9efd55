"""The phrases of a story: names and pronouns, amounts told plainly or vaguely, and verbs.

Whatever a phrase says is true. It may leave out what a listener needs, but never misleads: a
pronoun or an omitted noun is used only where its usual reading is the right one.
"""

from collections.abc import Sequence
from random import Random

from tests.engine.worlds.world import Holder, Item, Person, Place, Sort, nouns_for

_PLURALS = {"child": "children", "person": "people"}
_NUMERALS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_DOZENS = {6: "half a dozen", 12: "a dozen", 24: "2 dozen"}
_IRREGULAR = {
    "have": ("had", "had"),
    "eat": ("ate", "eaten"),
    "lose": ("lost", "lost"),
    "mislay": ("mislaid", "mislaid"),
    "throw": ("threw", "thrown"),
    "give": ("gave", "given"),
    "send": ("sent", "sent"),
    "sell": ("sold", "sold"),
    "find": ("found", "found"),
    "get": ("got", "gotten"),
    "buy": ("bought", "bought"),
    "put": ("put", "put"),
    "take": ("took", "taken"),
    "come": ("came", "come"),
    "go": ("went", "gone"),
    "leave": ("left", "left"),
    "make": ("made", "made"),
    "spend": ("spent", "spent"),
    "pay": ("paid", "paid"),
    "see": ("saw", "seen"),
    "hold": ("held", "held"),
    "do": ("did", "done"),
    "plan": ("planned", "planned"),
    "bin": ("binned", "binned"),
    "transfer": ("transferred", "transferred"),
    "forget": ("forgot", "forgotten"),
    "cost": ("cost", "cost"),
}


def plural(noun: str) -> str:
    return _PLURALS.get(noun) or (f"{noun[:-1]}ies" if noun.endswith("ry") else f"{noun}s")


def past(verb: str, *, participle: bool = False) -> str:
    head, *particles = verb.split()
    regular = f"{head.removesuffix('e')}ed"
    return " ".join([_IRREGULAR.get(head, (regular, regular))[participle], *particles])


def sorts_for(items: Sequence[Item]) -> list[Sort]:
    """Return every description that fits all the items, the narrowest first."""
    sorts = (Sort(n, colour) for n in nouns_for(items[0].kind) for colour in ("", items[0].colour))
    return [sort for sort in sorts if all(map(sort.fits, items))]


class Voice:
    """Words one story, and remembers what a listener would have in mind."""

    def __init__(self, random: Random, uses_colours: bool) -> None:
        self.random, self.uses_colours = random, uses_colours
        self.is_past = random.random() < 0.7
        self.vagueness = random.choice((0.03, 0.1, 0.3))
        self.named: list[Person] = []
        self.subject: Person | None = None
        self.priced: set[str] = set()  # the kinds whose price has been told
        self.sorts: list[Sort] = []  # every description so far
        self.topic: Sort | None = None  # what an omitted noun would mean
        self.them: frozenset[Item] = frozenset()  # what "of them" would mean

    def maybe(self, chance: float) -> bool:
        return self.random.random() < chance

    def vaguely(self) -> bool:
        return self.maybe(self.vagueness)

    def pick(self, *options: str) -> str:
        return self.random.choice(options)

    def verb(self, verb: str, *, many: bool = False) -> str:
        head, *particles = verb.split()
        if head == "be":
            return (("is", "are"), ("was", "were"))[self.is_past][many]
        if self.is_past or many:
            return past(verb) if self.is_past else verb
        ending = "es" if head.endswith(("o", "sh", "ch", "ss")) else "s"
        return " ".join(["has" if head == "have" else head + ending, *particles])

    def name(self, person: Person) -> str:
        if person not in self.named:
            self.named.append(person)
        return person.name

    def _is_only(self, person: Person) -> bool:
        return [other for other in self.named if other.pronoun == person.pronoun] == [person]

    def doer(self, person: Person) -> str:
        """Name the subject of a clause."""
        is_clear, self.subject = person == self.subject or self._is_only(person), person
        return person.pronoun if is_clear and self.maybe(0.6) else self.name(person)

    def both(self, people: Sequence[Person]) -> str:
        self.subject = None
        return " and ".join(map(self.name, people))

    def object(self, holder: Holder) -> str:
        if isinstance(holder, Place):
            return f"{self.whose(holder.owner) if holder.owner else 'the'} {holder.noun}"
        if self._is_only(holder) and holder != self.subject and self.maybe(0.4):
            return {"she": "her", "he": "him"}[holder.pronoun]
        return self.name(holder)

    def whose(self, person: Person) -> str:
        if person == self.subject:
            return {"she": "her", "he": "his"}[person.pronoun]
        return f"{self.name(person)}'s"

    def at(self, place: Place) -> str:
        return f"{place.preposition} {self.object(place)}"

    def number(self, count: int) -> str:
        if count in _DOZENS and self.maybe(0.1):
            return _DOZENS[count]
        return _NUMERALS[count] if count < len(_NUMERALS) and self.maybe(0.15) else str(count)

    def amount(self, count: int) -> str:
        """Give a number, or else blur it. A hedge never has the true number, so that it shows."""
        if count < 3 or not self.vaguely():
            return self.number(count)
        return self.pick(
            *["some"] * 6, "several", "a few" if count < 6 else "many", *_hedges(count)
        )

    def dollars(self, count: int) -> str:
        if count > 2 and self.vaguely():
            return self.pick(*["some money"] * 4, *_hedges(count, "$"))
        return self.pick(f"${count}", f"${count}", f"{count} dollars" if count != 1 else "$1")

    def sort(self, items: Sequence[Item]) -> Sort:
        """Describe some items, most often by their own kind."""
        sorts = [sort for sort in sorts_for(items) if self.uses_colours or not sort.colour]
        narrow = [sort for sort in sorts if sort.noun == sorts[0].noun]
        return self.random.choice(sorts if self.vaguely() else narrow)

    def noun(self, sort: Sort, count: int = 2) -> str:
        self.sorts.append(sort)
        self.topic, self.them = sort, frozenset()
        return f"{sort.colour} {sort.noun if count == 1 else plural(sort.noun)}".strip()

    def things(self, items: Sequence[Item], *, more: bool = False, of: str = "") -> str:
        """Tell some items: "3 red apples", "some more", "2 of them", "4 of her pears"."""
        count, them = len(items), self.them
        amount = self.amount(count)
        if them > set(items) and self.maybe(0.4):
            self.them = frozenset()
            return f"{amount} of them"
        if more and not of and amount not in ("many", "several") and self.maybe(0.5):
            is_plain = amount.isdigit() and count > 1 and not of
            amount = self.pick(*[f"{amount} more"] * 2, *[f"another {amount}"] * is_plain)
        if self.topic and all(map(self.topic.fits, items)) and not of and self.maybe(0.15):
            self.them = frozenset()
            return amount
        if of:
            return f"{amount} of {of} {self.noun(self.sort(items))}"
        noun = self.noun(self.sort(items), count)
        if count == 1 and not more and self.maybe(0.5):
            amount = "an" if noun[0] in "aeiou" else "a"
        return f"{amount} {noun}"


def _hedges(count: int, sign: str = "") -> list[str]:
    below = (f"{hedge} {sign}{count - 1}" for hedge in ("at least", "more than", "over", "about"))
    above = (f"{hedge} {sign}{count + 1}" for hedge in ("up to", "at most", "nearly", "almost"))
    ranges = (f"{sign}{count - 1} or {sign}{count}", f"between {sign}1 and {sign}{count + 1}")
    return [*below, *above, *ranges]
