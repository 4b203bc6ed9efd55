"""Lays out a prompt before any number is drawn: each question's difficulty, language and parent."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

DEEP = 10  # a question deeper than this has difficulty 5

_TWENTIETHS = {1: 6, 2: 5, 3: 4, 4: 3, 5: 2}  # of the questions, by difficulty
_RECENT = 30  # how far back a parent usually lies
_FORMS = {  # by difficulty; a form that is repeated is drawn more often
    2: ("single", "single", "single", "procedure", "conversion"),
    3: ("single", "single", "procedure", "procedure", "combination", "conversion"),
    4: ("branch", "branch", "comparison", "anaphor", "distracted"),
    5: ("inverse", "anaphor", "latest", "deep"),
}


@dataclass(frozen=True, eq=False, repr=False)
class Slot:
    """A question's place in the prompt."""

    id: int
    difficulty: int
    language: str
    form: str  # a method of `Writer`
    parent: "Slot | None" = None
    other: "Slot | None" = None  # a second answer that it uses
    reference: str | None = None  # how it cites its parent, if the form dictates that
    depth: int = 1  # the questions in the longest chain that ends here
    chain: int = 0  # the question from which its line of parents starts


def shares(count: int) -> dict[int, int]:
    """Return how many questions have each difficulty, by the method of largest remainders."""
    found = {level: count * share // 20 for level, share in _TWENTIETHS.items()}
    by_remainder = sorted(_TWENTIETHS, key=lambda level: -(count * _TWENTIETHS[level] % 20))
    for level in by_remainder[: count - sum(found.values())]:
        found[level] += 1
    return found


def lay_out(rng: Random, count: int, languages: Sequence[str], depth: int) -> list[Slot]:
    """Return the slots of a prompt.

    One chain, the spine, is set aside first, so that `depth` is reached if `count` allows.
    """
    levels = [level for level, share in shares(count).items() for _ in range(share)]
    rng.shuffle(levels)
    middle = [level for level in levels if level in (3, 4)][: DEEP - 2]
    spine = [*sorted({1, 2} & {*levels}), *middle, *(level for level in levels if level == 5)]
    spine = spine[:depth]
    rest = _without(levels, spine)
    spine.reverse()
    planner = _Planner(rng, languages, depth)
    tip: Slot | None = None
    while spine or rest:
        # The spine runs a little ahead, so that other chains can branch from its deep end.
        is_due = rng.random() * (len(spine) + len(rest)) < 1.3 * len(spine)
        if is_due or min(rest[-1] - 1, 2) > (tip.depth if tip else 0):
            tip = planner.place(spine.pop(), tip)
        else:
            planner.place(rest.pop(), None)
    return planner.slots


def _without(levels: Sequence[int], taken: Sequence[int]) -> list[int]:
    """Remove the first occurrence of each level that was taken."""
    owed = {level: taken.count(level) for level in _TWENTIETHS}
    kept = []
    for level in levels:
        owed[level] -= 1
        if owed[level] < 0:
            kept.append(level)
    return kept


class _Planner:
    """Places questions one after another, and chooses what each depends on."""

    def __init__(self, rng: Random, languages: Sequence[str], depth: int) -> None:
        self.rng, self.languages, self.depth = rng, languages, depth
        self.slots: list[Slot] = []
        self.continued: set[int] = set()
        self.last_at_depth: dict[int, Slot] = {}
        self.last_in: dict[str, Slot] = {}

    def place(self, level: int, parent: Slot | None) -> Slot:
        """Add a question, which continues `parent` if that is given."""
        number, language = len(self.slots) + 1, self.rng.choice(self.languages)
        if level == 1:
            slot = Slot(number, level, language, "standalone", chain=number)
        else:
            slot = self._dependent(number, level, language, parent)
        self.slots.append(slot)
        self.last_at_depth[slot.depth] = self.last_in[slot.language] = slot
        return slot

    def _dependent(self, number: int, level: int, language: str, parent: Slot | None) -> Slot:
        """Choose the form and parent of a question, falling back where no parent fits the form."""
        # The depths that a parent may have.
        shallow = range(1, min(self.depth, DEEP))
        depths = {2: range(1, 2), 3: shallow[1:], 4: shallow, 5: range(1, self.depth)}[level]
        form, reference = self.rng.choice(_FORMS[level]), None
        if form in ("anaphor", "latest"):
            fitting = [
                slot
                for slot in ([self.slots[-1]] if form == "anaphor" else self.last_in.values())
                if (slot is parent or parent is None) and slot.depth in depths
            ]
            if fitting and (level == 4 or len(self.languages) > 1):
                parent, reference = self.rng.choice(fitting), form
                foreign = [name for name in self.languages if name != parent.language]
                language = parent.language if level == 4 else self.rng.choice(foreign)
                form = self.rng.choice(("single", "procedure", "branch"))
            else:
                form = "branch" if level == 4 else "inverse"
        if form == "deep":
            parent = parent or self._recent(lambda slot: slot.depth in depths[DEEP - 1 :])
            is_deep = parent is not None and parent.depth >= DEEP
            form = self.rng.choice(("procedure", "branch")) if is_deep else "inverse"
        parent = parent or self._parent(depths)
        other = None
        if form in ("combination", "comparison"):
            other = self._recent(lambda slot: slot is not parent and slot.depth <= parent.depth)
            form = form if other else {3: "procedure", 4: "branch"}[level]
        if level == 2 or (not reference and self.rng.random() < 0.3):
            language = parent.language
        self.continued.add(parent.id)
        depth = parent.depth + 1
        return Slot(number, level, language, form, parent, other, reference, depth, parent.chain)

    def _parent(self, depths: range) -> Slot:
        """Choose a recent parent, preferring one that nothing continues yet."""
        recent = [slot for slot in self.slots[-_RECENT:] if slot.depth in depths]
        fresh = [slot for slot in recent if slot.id not in self.continued] or recent
        if not fresh:
            return self.last_at_depth[depths[0]]
        return fresh[-1] if self.rng.random() < 0.5 else self.rng.choice(fresh)

    def _recent(self, fits: Callable[[Slot], bool]) -> Slot | None:
        fitting = list(filter(fits, self.slots[-_RECENT:]))
        return self.rng.choice(fitting) if fitting else None
