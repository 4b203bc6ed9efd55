"""The cues of a whole story, each placed in its clause, and the lots among which they choose."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from core.common.errors import MisreadingError, Span
from core.engine.model.forms import WITHIN, Amount, Overlap
from core.engine.model.statements import Cue
from core.engine.reading.amounts.formulas import add_relation
from core.engine.reading.story import Story

NAMING = ""  # what a cue says if it only names something
_ANYWHERE = (NAMING, "verb", "link", "scene")  # every reader understands these
_AFTER_A_NOUN = ("from", "on", "to")
_OF_A_GROUP = ("each", "alike", "same_size")
_NUMBERED = ("amount", "period", "step", "member")


@dataclass(frozen=True)
class Told(Cue):
    """A cue in its place."""

    index: int = 0
    sentence: int = 0
    clause: int = 0
    verb: str = ""  # of which it is the subject, or else the last before it
    is_aside: bool = False  # that verb only tells a purpose, or describes something


def _placed(sentences: Sequence[Sequence[Cue]]) -> Iterator[Told]:
    """Give each cue its clause and verb. A later member of a list says what the first one does."""
    index, clause, place, size = 0, 0, Cue(), Cue()
    for number, cues in enumerate(sentences):
        verb, last, clause, has_verb = Cue(), Cue(), clause + 1, False
        for at, cue in enumerate(cues):
            is_subject = cue.part == "subject"
            if cue.says == "link" or is_subject and has_verb:
                clause, has_verb = clause + 1, False
            has_verb |= cue.says == "verb" and cue.part != "aside"
            if is_subject or cue.says == "verb":
                verb = next((later for later in cues[at:] if later.says == "verb"), verb)
            fields = vars(cue).copy()
            if cue.part == "also" and not cue.says and last.says in ("equal", "exhaustive"):
                fields["says"] = last.says
            if cue.says == "place" and cue.noun:
                place = cue
            elif cue.says == "place" and place.noun:  # "the first bell ..., and the second"
                fields |= {"noun": place.noun, "words": (*cue.words, place.noun)}
            elif cue.way == "size" and cue.part == "object":  # "6 cards at a time, and 9"
                size = cue if cue.noun else size
                fields |= {"noun": size.noun, "words": size.words}
            last = Told(
                **fields,
                index=index,
                sentence=number,
                clause=clause,
                verb=verb.noun,
                is_aside=verb.part == "aside",
            )
            index += 1
            yield last


def _is_doer(cue: Told) -> bool:
    return bool(cue.name) and cue.part == "subject"


class Outline:
    """One reading of a story in outline."""

    def __init__(self, story: Story, sentences: Sequence[Sequence[Cue]], spans: list[Span]) -> None:
        self.story, self.lexicon, self.units = story, story.lexicon, story.lexicon.units
        self.cues = list(_placed(sentences))
        asked = [cue for cue in self.cues if cue.asked]
        numbered = self.all(*_NUMBERED)
        if len(asked) != 1 or not numbered:
            raise MisreadingError("an outline has amounts, and one question", spans[-1])
        self.asked = asked[0]
        self.question = Span(self.asked.span.start, spans[self.asked.sentence].end)
        self.opening = [cue for cue in self.cues if cue.sentence < numbered[0].sentence]
        self.body = self.cues[len(self.opening) :]
        self.asking = [cue for cue in self.sentence_of(self.asked) if cue.index >= self.asked.index]

    def all(self, *says: str) -> list[Told]:
        """Return the cues that say one of some things."""
        return [cue for cue in self.cues if cue.says in says]

    def sentence_of(self, cue: Told) -> list[Told]:
        return [other for other in self.cues if other.sentence == cue.sentence]

    def beside(self, cue: Told, step: int) -> Told:
        """Return the cue before or after one in its sentence, or else a blank one."""
        return next((c for c in self.sentence_of(cue) if c.index == cue.index + step), Told())

    def require(self, holds: object) -> None:
        """Give up this reading unless something holds."""
        if not holds:
            raise MisreadingError("the story does not tell what this needs", self.question)

    def admit(self, *says: str) -> None:
        """Give up unless every cue is understood. Only the opening may say what things are like."""
        self.require(all(cue.says in (*_ANYWHERE, *says, "quality") for cue in self.cues))
        self.require(all(cue.says != "quality" for cue in self.body))

    def is_in(self, word: str, *classes: str) -> bool:
        return any(word in self.lexicon.nouns.members(name) for name in classes)

    def words(self, cues: Iterable[Cue]) -> set[str]:
        """Return the words of some cues, each as the first of its synonyms."""
        canonical = self.lexicon.nouns.canonical
        words = (word for cue in cues for name in cue.words for word in name.lower().split())
        return {canonical.get(word, word) for word in words}

    def head(self, cue: Cue) -> str:
        return self.lexicon.nouns.canonical.get(cue.noun, cue.noun)

    def unit(self, cue: Cue) -> str:
        """Return the plural of a cue's noun, if it is a unit."""
        return self.units.plural(cue.noun) if cue.noun in self.units.by_word else ""

    def counted(self, cue: Cue) -> str:
        """Return the unit in which the things of a cue are measured or counted."""
        return self.unit(cue) or self.units.counted(cue.noun)

    def stated(self, cue: Told, unit: str = "", *, signed: bool = False) -> Amount:
        """Add the number of a cue to the story."""
        assert cue.number
        following = self.story.text[cue.number.span.end : cue.span.end].lower().split()[:1]
        self.require(self.unit(cue) or self.units.by_word.keys().isdisjoint(following))
        return self.story.number(cue.number, self.unit(cue) or unit, signed=signed)

    def result(self, relation: str, unit: str, label: str, **slots: Sequence[Amount]) -> Amount:
        """Add a relation, and return its number."""
        found = add_relation(self.story, relation, slots, self.question, unit)
        return self.story.name(found, label)

    def tally(self, cues: Iterable[Told], amounts: Sequence[Amount]) -> None:
        """Account for the "two" of "two ropes", which says how many amounts are told."""
        for cue in cues:
            assert cue.number
            self.require(cue.number.value == len(amounts))
            self.story.tally(cue.number, amounts)

    def subjects_of(self, cue: Told) -> list[Told]:
        """Return the subjects of a cue's clause."""
        return [c for c in self.cues if c.clause == cue.clause and c.part == "subject"]

    def group_of(self, amount: Told) -> Told | None:
        """Return the pack of "packs of 6", "6 in each pack" or "a pack holds 6"."""
        before, after = self.beside(amount, -1), self.beside(amount, 1)
        earlier = [cue for cue in self.sentence_of(amount) if cue.index < amount.index]
        if amount.way == "size" or before.way == "size" and not amount.noun:
            return next((cue for cue in reversed(earlier) if cue.says == "pack"), None)
        if after.says == "each" and after.part not in ("also", "subject"):
            return after
        is_pack = after.determiner == "a" and self.is_in(after.noun, "pack")
        holders = (cue for cue in earlier if cue.clause == amount.clause and self._holds(cue))
        return next(holders, after if is_pack and after.part in ("in", "on", "to") else None)

    def _holds(self, cue: Told) -> bool:
        """Say whether a cue is of any one pack: "each box", or the "boxes" of "boxes hold 6"."""
        is_holder = cue.part == "subject" and self.is_in(cue.verb, "holding_so_many")
        is_any = cue.determiner == "a" or not cue.determiner and cue.plural
        return cue.says == "each" or is_holder and is_any and self.is_in(cue.noun, "pack")

    def stretch(self, amount: Told, amounts: Sequence[Told]) -> list[Told]:
        """Return the cues that tell of one of some amounts: those since the one before."""
        cues = self.sentence_of(amount)
        marks = [other.index for other in amounts if other.sentence == amount.sentence]
        if marks[0] == cues[0].index:  # "Every 4 days, Ann swims"
            end = min((mark for mark in marks if mark > amount.index), default=len(self.cues))
            return [cue for cue in cues if amount.index <= cue.index < end]
        start = max((self._end(mark) for mark in marks if mark < amount.index), default=-1)
        return [cue for cue in cues if start < cue.index <= self._end(amount.index)]

    def _end(self, index: int) -> int:
        """Return the last of the phrases that follow a cue, as "from Spain" does "45 stamps"."""
        after = self.beside(self.cues[index], 1)
        return self._end(index + 1) if not after.says and after.part in _AFTER_A_NOUN else index


class Lots:
    """The amounts that a story sets side by side, each known by the words that tell it apart."""

    def __init__(self, outline: Outline, amounts: list[Told]) -> None:
        self.outline, self.amounts, self.everyone = outline, amounts, set(range(len(amounts)))
        stretches = [outline.stretch(amount, amounts) for amount in amounts]
        self.telling = {cue.index for cues in stretches for cue in cues}  # the cues that tell them
        doers = [self._words(*filter(_is_doer, cues)) for cues in stretches]
        if len({frozenset(names) for names in doers if names}) < 2:
            doers = [set()] * len(amounts)  # one person's name tells nothing apart
        own, near, every = zip(*map(self._descriptions, amounts, stretches), strict=True)
        self.kinds = [words or others for words, others in zip(own, near, strict=True)]
        levels = [every] if amounts[0].says == "period" else [own, near, every]
        named = [[a | b for a, b in zip(level, doers, strict=True)] for level in levels]
        telling = [found for found in named if all(found) and len(set(found)) == len(found)]
        # A name alone does not tell of the things, if other words do.
        pairs = zip(levels, named, strict=True)
        telling = [found for level, found in pairs if all(level) and found in telling] or telling
        self.are_one = not telling  # nothing tells them apart
        self.words = telling[0] if telling else near

    def _descriptions(self, amount: Told, cues: list[Told]) -> list[frozenset[str]]:
        """Return ever more of the words that tell of an amount: its own, the nearest, and all."""
        outline, group = self.outline, self.outline.group_of(amount)
        named = [c for c in cues if c.words and c.says in (NAMING, "place") and not _is_doer(c)]
        near = [cue for cue in named if cue.part in ("subject", "object", "also")][-1:]
        idle = {outline.head(group)} if group else set()
        idle |= {amount.noun} if outline.unit(amount) else set()
        own = [amount, group] if group else [amount]
        return [
            frozenset(self._words(*cues) - idle) for cues in ([amount], own + near, own + named)
        ]

    def _words(self, *cues: Told) -> set[str]:
        """Return the words of some cues, with the rank of "the second bell"."""
        ranks = {str(cue.number.value) for cue in cues if cue.says == "place" and cue.number}
        return self.outline.words(cues) | ranks

    def named(self, *cues: Told) -> set[int]:
        """Return the lots that some cues name by their words."""
        found = set[int]()
        for words in map(self._words, cues):
            having = [{n for n in self.everyone if word in self.words[n]} for word in words]
            own = {n for lots in having if len(lots) == 1 for n in lots}
            exact = {n for n in self.everyone if self.words[n] and self.words[n] <= words}
            is_general = own and len(words) == 1 and self._takes_in(min(words))  # "the balls"
            found |= self.everyone if is_general else own or exact or set[int]().union(*having)
        return self.everyone if found and self.are_one else found

    def overlaps(self, cue: Told) -> list[bool | None]:
        """Say for each lot whether a cue's noun takes its things in, or None if that is unknown."""
        outline, found = self.outline, list[bool | None]()
        nouns = [word for word in outline.words([cue]) if not outline.is_in(word, "catch_all")]
        noun = outline.head(cue) if outline.head(cue) in nouns else min(nouns, default="")
        for words in self.kinds:
            relations = {outline.lexicon.relate(word, noun) for word in words}
            is_within = not noun or not relations.isdisjoint(WITHIN)
            found.append(is_within or (False if relations == {Overlap.APART} else None))
        return found

    def are_meant(self, *cues: Told) -> bool:
        """Say whether some cues name every lot: one by one, or by a noun for them all."""
        if named := self.named(*cues):
            return named == self.everyone
        found = [is_within for cue in cues for is_within in self.overlaps(cue)]
        return all(found) or len(self.amounts) == 2 and False not in found

    def touches(self, cue: Told) -> bool:
        """Say whether a cue names some of the lots' things."""
        is_noun = cue.noun and cue.says != "verb"
        return bool(is_noun and (self.named(cue) or any(self.overlaps(cue))))

    def check_holders(self) -> None:
        """Give up if someone is named, after the amounts, who is none of those that have them."""
        outline, last = self.outline, self.amounts[-1]
        holders = {cue.name for one in self.amounts for cue in outline.subjects_of(one)} - {""}
        later = (cue for cue in outline.cues[last.index :] if _is_doer(cue))
        outline.require(not holders or all(cue.name in holders for cue in later))

    def check_untouched(self, own: Iterable[str] = ()) -> None:
        """Give up unless the story only has these things and handles them, and has no others.

        `own` are further verbs that do no harm.
        """
        outline, verbs, first = self.outline, set(own), self.amounts[0]
        for cue in outline.body:
            is_safe = cue.verb in ("", *verbs) or outline.is_in(cue.verb, "having", "handling")
            if cue.says == "verb":
                outline.require(is_safe or cue.is_aside or cue.clause < first.clause)
            elif cue.says != "amount" and self.touches(cue):
                outline.require((is_safe or cue.says != NAMING) and self._is_of_all(cue))
            elif cue.name and cue.index not in self.telling:  # whoever is given things has them
                outline.require(cue.part == "subject" or cue.is_aside or cue.index < first.index)
            else:
                outline.require(not self._is_another_kind(cue))
        self._check_lists()

    @cached_property
    def _known(self) -> set[str]:
        """The words of the things and their groups, and all that come before them."""
        outline = self.outline
        told = outline.all("amount", *_OF_A_GROUP)
        return outline.words([*outline.cues[: self.amounts[0].index], *told]).union(*self.words)

    def _is_of_all(self, cue: Told) -> bool:
        """Say whether a cue that names the things leaves none out, as "the fresh roses" would."""
        outline = self.outline
        new = outline.words([cue]) - self._known - {outline.head(cue)}
        is_group = outline.head(cue) in map(outline.head, outline.all(*_OF_A_GROUP))
        is_whole = all(map(self._takes_in, new)) and not self._is_some(cue)
        return cue.index in self.telling or is_group or is_whole

    def _is_another_kind(self, cue: Told) -> bool:
        """Say whether a cue brings in further things, of which no amount is told."""
        outline = self.outline
        is_had = cue.part == "object" and outline.is_in(cue.verb, "having")
        is_listed = cue.part == "also" and outline.beside(cue, -1).says == "amount"
        is_new = outline.head(cue) not in {"", *self._known, outline.head(outline.asked)}
        return cue.says == NAMING and cue.plural and is_new and (is_had or is_listed)

    def _takes_in(self, noun: str) -> bool:
        return all(self.overlaps(Told(noun=noun, words=(noun,))))

    def _is_some(self, cue: Told) -> bool:
        """Say whether a cue may be of only some of the things, or of others like them."""
        outline = self.outline
        if cue.says != NAMING or cue in outline.asking:
            return False
        if outline.unit(self.amounts[0]) and cue.plural:  # the pieces that are cut
            return False
        is_bare = not cue.determiner and cue.part == "object" and not cue.is_aside
        is_plain = all(c.says in (NAMING, "verb", "link") for c in outline.sentence_of(cue))
        return cue.determiner in ("a", "some") or is_bare and is_plain

    def _check_lists(self) -> None:
        """Give up if the opening lists these things with others, of which no amount is told."""
        outline = self.outline
        for cue in outline.opening:
            before = outline.beside(cue, -1)
            if cue.part == "also" and cue.plural and before.plural:
                outline.require(bool(self.named(cue)) == bool(self.named(before)))

    def check_together(self, besides: Iterable[Told]) -> None:
        """Give up if anything but the telling of a lot is said of only some of them."""
        outline, skipped = self.outline, self.telling | {cue.index for cue in besides}
        rest = [cue for cue in outline.body if cue.index not in skipped]
        for (_, is_naming), run in groupby(rest, lambda c: (c.sentence, bool(self.named(c)))):
            outline.require(not is_naming or self.named(*run) == self.everyone)
