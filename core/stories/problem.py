"""One finished problem, and the row that stores it."""

from dataclasses import asdict, dataclass
from fractions import Fraction
from typing import Any

from core.common.seeds import random_for
from core.stories.graph import OPERATION, PERCENT, Amount, Relation
from core.stories.plots import LANE, VERSION, load_wording
from core.stories.prose import Voice, capitalised, written
from core.stories.puzzle import make_puzzle
from core.stories.settings import Settings

SCHEMA_VERSION = 1

_PRINTED = {"+": "+", "-": "-", "*": "×", "/": "÷"}


@dataclass(frozen=True)
class Problem:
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
    """The same seed, index and settings always give the same problem."""
    random = random_for(LANE, VERSION, seed, index)
    puzzle = make_puzzle(settings, random)
    # A question about an earlier moment needs the story to be over.
    past = puzzle.asked is not None or random.random() < 0.55
    voice = Voice(load_wording().language, random, past, spelled=random.random() < 0.25)
    target, missing = puzzle.steps[-1].result, puzzle.missing
    return Problem(
        id=f"{seed}-{index}",
        problem=voice.text(puzzle),
        answer=None if missing else target.value * (100 if target.unit == PERCENT else 1),
        unit=target.unit,
        steps=() if missing else tuple(_step(step, voice) for step in puzzle.steps),
        missing=_label(missing, voice) if missing else None,
        step_count=len(puzzle.steps),
        operations=tuple(sorted({OPERATION[step.sign] for step in puzzle.steps})),
        kinds=puzzle.kinds,
        unknown=puzzle.unknown,
        irrelevant=puzzle.irrelevant,
    )


def _step(step: Relation, voice: Voice) -> str:
    left, right, result = map(written, (step.left, step.right, step.result))
    label = capitalised(_label(step.result, voice))
    return f"{label}: {left} {_PRINTED[step.sign]} {right} = {result}"


def _label(amount: Amount, voice: Voice) -> str:
    return voice.phrase(amount.label, amount.scope)
