"""Makes one finished problem, and the row that stores it."""

from dataclasses import asdict, dataclass
from fractions import Fraction
from typing import Any

from core.common.seeds import random_for
from core.stories.plots import LANE, VERSION, load_language
from core.stories.prose import Narrator, capitalised, written
from core.stories.puzzle import make_puzzle
from core.stories.settings import Settings
from core.stories.story import OPERATION, PERCENT, Amount, Relation

SCHEMA_VERSION = 1

_PRINTED = {"+": "+", "-": "-", "*": "×", "/": "÷"}


@dataclass(frozen=True)
class Problem:
    """A word problem with its answer, its worked steps and its features."""

    id: str
    problem: str
    answer: Fraction | None
    unit: str
    steps: tuple[str, ...]  # none if there is no answer
    missing: str | None  # what the text would have to give
    step_count: int
    operations: tuple[str, ...]
    kinds: tuple[str, ...]
    unknown: str
    irrelevant: int

    def to_json(self) -> dict[str, Any]:
        answer = None if self.answer is None else str(self.answer)
        return asdict(self) | {"schema_version": SCHEMA_VERSION, "answer": answer}


def make_problem(seed: int, index: int, settings: Settings) -> Problem:
    """Make the problem at an index of a seed. The same arguments always give the same problem.

    >>> make_problem(seed=1, index=0, settings=Settings(steps=(2, 2))).step_count
    2
    """
    rng = random_for(LANE, VERSION, seed, index)
    puzzle = make_puzzle(settings, rng)
    # A question about an earlier moment needs the story to be over.
    past = puzzle.asked is not None or rng.random() < 0.55
    narrator = Narrator(load_language(), rng, past, spelled=rng.random() < 0.25)
    target, missing = puzzle.steps[-1].result, puzzle.missing
    return Problem(
        id=f"{seed}-{index}",
        problem=narrator.text(puzzle),
        answer=None if missing else target.value * (100 if target.unit == PERCENT else 1),
        unit=target.unit,
        steps=() if missing else tuple(_step(step, narrator) for step in puzzle.steps),
        missing=_label(missing, narrator) if missing else None,
        step_count=len(puzzle.steps),
        operations=tuple(sorted({OPERATION[step.sign] for step in puzzle.steps})),
        kinds=puzzle.kinds,
        unknown=puzzle.unknown,
        irrelevant=puzzle.irrelevant,
    )


def _step(step: Relation, narrator: Narrator) -> str:
    """Write a step as "Label: 9 - 4 = 5"."""
    left, right, result = map(written, (step.left, step.right, step.result))
    label = capitalised(_label(step.result, narrator))
    return f"{label}: {left} {_PRINTED[step.sign]} {right} = {result}"


def _label(amount: Amount, narrator: Narrator) -> str:
    return narrator.phrase(amount.label, amount.scope)
